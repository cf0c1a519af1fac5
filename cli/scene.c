// From a request to a scene, and to the way to draw it.
#include "scene.h"

#include "crop.h"
#include "operations.h"
#include "report.h"

#include <string.h>

static void print_warning_in_file(void *file, const lr_error *warning)
{
    print_warning(file ? *(void **)file : NULL, warning);
}

lr_context *create_context(const cli_request *request, int threads, const char **file)
{
    lr_context_desc desc = lr_default_context_desc();
    desc.threads = threads;
    desc.instruction_set = request->instruction_set;
    desc.on_warning = print_warning_in_file;
    desc.user = (void *)file;
    desc.protect_inputs = true;
    return checked(lr_context_create(&desc));
}

lr_context *main_context(const cli_request *request)
{
    static lr_context *context;
    if (!context) context = create_context(request, request->threads, NULL);
    return context;
}

lr_load_desc load_desc_of(const cli_request *request)
{
    lr_load_desc desc = lr_default_load_desc();
    // A window shows a file only to the user, who could read it anyway.
    desc.root = !request->root && request->command->id == VIEW ? "/" : request->root;
    desc.unpacked_limit = request->unpack_limit;
    return desc;
}

lr_save_desc save_desc_of(const cli_request *request)
{
    lr_save_desc desc = lr_default_save_desc();
    desc.compress = request->compress;
    desc.lossy = request->lossy;
    desc.quality = request->quality;
    desc.tolerance = request->tolerance;
    desc.max_texture = request->max_texture;
    desc.link_textures = request->link_textures;
    return desc;
}

enum { MOST_NAMES = 12 };

// `names` has the first of the `count` that the file has instead.
static int refuse_name(const char *file, const char *kind, const char *wanted, const char *const *names, size_t count)
{
    char list[300] = "";
    for (size_t i = 0; i < count && i < MOST_NAMES; i++) {
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s\"%s\"", i ? ", " : "", names[i]);
    }
    return wrong_call("%s has no %s \"%s\": it has %s%s", file, kind, wanted, count ? list : "none",
                      count > MOST_NAMES ? " and more" : "");
}

static int select_variant(const cli_request *request, const char *file, lr_node *scene)
{
    if (!request->variant || lr_select_variant(scene, request->variant)) return STATUS_OK;
    const char *variants[MOST_NAMES];
    const size_t count = lr_list_variants(scene, variants, MOST_NAMES);
    // Of several files in one picture, only some need have variants.
    if (!count && request->input_count > 1) return STATUS_OK;
    return refuse_name(file, "variant", request->variant, variants, count);
}

int load_file(lr_context *context, const cli_request *request, const char *file, const lr_load_desc *desc,
              lr_node **scene)
{
    lr_error error;
    *scene = lr_load(context, file, desc, &error);
    if (!*scene) return failure(&error);
    int status = select_variant(request, file, *scene);
    if (status == STATUS_OK && request->command->id == CONVERT) status = extract_model(request, file, *scene);
    return status == STATUS_OK ? apply_operations(request, file, scene) : status;
}

static int refuse_animation(const cli_request *request, lr_node *scene)
{
    lr_animation *animations[MOST_NAMES];
    const char *names[MOST_NAMES];
    const size_t count = lr_list_animations(scene, animations, MOST_NAMES);
    for (size_t i = 0; i < count && i < MOST_NAMES; i++) names[i] = lr_animation_name(animations[i]);
    return refuse_name(request->inputs[0], "animation", request->animation, names, count);
}

static lr_environment_kind built_in_environment(const cli_request *request)
{
    if (!request->environment) return LR_ENVIRONMENT_NONE;
    if (!strcmp(request->environment, "studio")) return LR_ENVIRONMENT_STUDIO;
    return !strcmp(request->environment, "sky") ? LR_ENVIRONMENT_SKY : LR_ENVIRONMENT_NONE;
}

// The file that --environment names, in the main context.
static lr_image *panorama;

int load_panorama(const cli_request *request)
{
    lr_error error;
    if (!request->environment || built_in_environment(request)) return STATUS_OK;
    panorama = lr_image_load(main_context(request), request->environment, &error);
    return panorama ? STATUS_OK : failure(&error);
}

int load_inputs(const cli_request *request, lr_node **scene)
{
    lr_context *context = main_context(request);
    if (load_panorama(request) != STATUS_OK) return STATUS_FAILED;
    lr_node *group = request->input_count > 1 ? checked(lr_group_create(context)) : NULL;
    lr_load_desc desc = load_desc_of(request);
    int status = STATUS_OK;
    for (int i = 0; i < request->input_count && status == STATUS_OK; i++) {
        status = load_file(context, request, request->inputs[i], &desc, scene);
        lr_error error;
        if (group && status == STATUS_OK && !lr_add_georeferenced(group, *scene, &error))
            status = file_failure(request->inputs[i], "%s", error.message);
        if (group) lr_release(*scene);
    }
    if (group) *scene = group;
    if (status == STATUS_OK && request->input_count) status = crop_scene(request, request->inputs[0], *scene);
    if (status != STATUS_OK) lr_release(*scene);
    if (status != STATUS_OK || !request->animation) return status;
    if (!lr_play(*scene, request->animation, NULL)) return refuse_animation(request, *scene);
    // Framing measures the pose, and a character may have walked away from where it rests.
    return lr_animate(*scene, request->time) ? STATUS_OK : refusal(context, request->inputs[0]);
}

int check_viewpoint(const cli_request *request)
{
    lr_vec3 sight = lr_vec3_subtract(request->center.point, request->eye.point);
    if (request->eye.given && request->center.given && lr_vec3_length(sight) == 0)
        return wrong_call("--eye and --center are the same point");
    if (request->up.given && lr_vec3_length(request->up.point) == 0) return wrong_call("--up has no direction");
    if (request->path && (request->eye.given || request->center.given || request->up.given || request->turntable))
        return wrong_call("--path gives the viewpoint, so it cannot go with --eye, --center, --up or --turntable");
    if (request->pose.m[15] != 0 &&
        (request->eye.given || request->center.given || request->up.given || request->turntable || request->path))
        return wrong_call(
            "--pose gives the viewpoint, so it cannot go with --eye, --center, --up, --path or --turntable");
    if (request->from >= 0 &&
        (request->eye.given || request->center.given || request->path || request->follow || request->pose.m[15] != 0))
        return wrong_call(
            "--from gives the viewpoint, so it cannot go with --eye, --center, --path, --pose or --follow");
    if (request->fov > 0 && request->intrinsics.fx > 0) return wrong_call("--fov cannot go with --intrinsics");
    return STATUS_OK;
}

int drawing_failure(const cli_request *request, lr_error *error)
{
    if (!error->file[0] && error->code != LR_ERROR_DEVICE && request->input_count == 1)
        snprintf(error->file, sizeof error->file, "%s", request->inputs[0]);
    return failure(error);
}

static lr_viewpoint viewpoint_of(const cli_request *request, lr_node *scene)
{
    lr_viewpoint viewpoint = lr_default_viewpoint();
    if (request->fov > 0) viewpoint.fov = request->fov;
    viewpoint.intrinsics = request->intrinsics;
    viewpoint.pose = request->pose;
    viewpoint.convention = (lr_convention)request->convention;
    if (request->up.given) viewpoint.up = request->up.point;
    const double aspect = (request->stereo == LR_STEREO_SIDE_BY_SIDE ? 0.5 : 1) * request->size[0] / request->size[1];
    if (request->from >= 0 && scene)
        return lr_viewpoint_fit(lr_viewpoint_look_from(viewpoint, request->from),
                                lr_node_shown_box(scene, lr_mat4_identity()), aspect, 1.04);
    if (request->eye.given != request->center.given) {
        lr_sphere sphere = scene ? lr_node_bound(scene) : (lr_sphere){.radius = 1};
        if (request->center.given) sphere.center = request->center.point;
        viewpoint = lr_viewpoint_frame(viewpoint, sphere, aspect);
    }
    if (request->eye.given) viewpoint.eye = request->eye.point;
    if (request->center.given) viewpoint.center = request->center.point;
    return viewpoint;
}

enum { STUDIO_SAMPLES = 4 };
static const lr_color studio_background = {0.4f, 0.42f, 0.46f, 1};

lr_render_desc render_desc_of(const cli_request *request, lr_node *scene)
{
    lr_render_desc desc = lr_default_render_desc();
    desc.backend = (lr_backend_kind)request->backend;
    desc.gpu = request->gpu;
    desc.keeps_context = true;
    desc.width = request->size[0];
    desc.height = request->size[1];
    // A window smooths its picture once that rests.
    if (request->look == LR_LOOK_STUDIO && request->command->id != VIEW) desc.samples = STUDIO_SAMPLES;
    if (request->look == LR_LOOK_STUDIO) desc.background = studio_background;
    if (request->samples) desc.samples = request->samples;
    desc.viewpoint = viewpoint_of(request, scene);
    desc.stereo = (lr_stereo)request->stereo;
    desc.eye_separation = request->eye_separation;
    desc.convergence = request->convergence;
    desc.pixel_scale = request->pixel_scale;
    desc.memory = request->memory;
    desc.time = request->time;
    desc.shadows = request->shadows || request->sun.given;
    desc.sun = request->sun.point;
    desc.shadow_distance = request->shadow_distance;
    desc.shadow_softness = request->shadow_softness;
    desc.unlit_shadows = request->unlit_shadows;
    desc.lighting = !request->unlit;
    desc.environment = built_in_environment(request);
    desc.environment_image = panorama;
    desc.environment_intensity = request->environment_intensity;
    desc.environment_rotation = request->environment_rotation;
    desc.show_environment = request->show_environment || request->environment_blur > 0;
    desc.environment_blur = request->environment_blur;
    desc.exposure = request->exposure;
    desc.tone_mapping = (lr_tone_mapping)request->tone_mapping;
    desc.ambient_occlusion = request->ambient_occlusion;
    desc.depth_peeling = request->depth_peeling;
    desc.feature_edges = request->feature_edges;
    desc.eye_dome = request->eye_dome;
    desc.look = (lr_look)request->look;
    if (request->wireframe) desc.polygon_mode = LR_POLYGON_LINES;
    if (request->background.given) {
        lr_vec3 color = lr_vec3_scale(request->background.point, 1.0 / 255);
        desc.background = (lr_color){(float)color.x, (float)color.y, (float)color.z, 1};
    }
    return desc;
}
