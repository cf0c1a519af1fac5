// From the views that a program describes to those that a frame culls, and questions about the latest frame's.
#include "render/render.h"

#include "base/error.h"
#include <larch/visit.h>

// Stereographers' rule for a depth that is comfortable to look at.
static const double separation_share = 1.0 / 30;

static void release_requests(lr_view_list *views)
{
    while (views->requests.count) lr_release(views->requests.items[--views->requests.count].branch);
}

void lr_free_views(lr_context *context, lr_view_list *views)
{
    release_requests(views);
    LR_LIST_FREE(context, &views->requests);
    LR_LIST_FREE(context, &views->eyes);
}

static bool check_panorama(const lr_node *root, lr_image *image, lr_error *error)
{
    if (lr_context_of(image) != lr_context_of(root))
        return lr_fail(error, LR_ERROR_ARGUMENT, "the environment's image belongs to another context");
    if (image->depth > 1 || lr_image_is_cube(image))
        lr_fail(error, LR_ERROR_ARGUMENT, "an environment must be an equirectangular picture, not a cube or a volume");
    else if (lr_image_decode(image))
        return true;
    else if (image->stored && !image->damaged)
        return lr_fail_memory(error);
    else
        lr_fail(error, image->damaged ? LR_ERROR_DAMAGED : LR_ERROR_ARGUMENT,
                "the environment's image has no pixels that can be read");
    return lr_error_in_file(error, image->path ? image->path : lr_image_name(image));
}

bool lr_begin_views(lr_view_list *views, lr_node *root, const lr_render_desc *desc, lr_error *error)
{
    if (desc->environment_image && !check_panorama(root, desc->environment_image, error)) return false;
    const size_t count = LR_MAX(desc->view_count, 1);
    if (!LR_RESERVE(lr_context_of(root), &views->requests, count)) return lr_fail_memory(error);
    for (size_t i = 0; i < desc->view_count; i++)
        if (desc->views[i].branch && lr_context_of(desc->views[i].branch) != lr_context_of(root))
            return lr_fail(error, LR_ERROR_ARGUMENT, "the branch of view %zu belongs to another context", i);
    // A branch is held for as long as its view can be picked.
    for (size_t i = 0; i < desc->view_count; i++) lr_retain(desc->views[i].branch);
    release_requests(views);
    views->requests.count = count;
    for (size_t i = 0; i < count; i++) views->requests.items[i] = lr_view_in(desc, i);
    return true;
}

// In the world, by the first path to the node.
static lr_sphere sphere_of_branch(const lr_compiled *scene, lr_node *branch)
{
    const lr_node_instance *instance = lr_node_instance_at(scene, lr_first_instance_of(scene, branch));
    const lr_mat4 world = lr_model_view(scene, NULL, instance->parent);
    const lr_sphere sphere = lr_node_bound(branch);
    return lr_sphere_transform(&sphere, &world);
}

// Neighbouring views mostly frame the same node, whose sphere costs a walk.
typedef struct framing {
    const lr_node *node;
    lr_sphere sphere;
} framing;

// By the scene as it stands at the frame's time, so that what was drawn before makes no difference.
static lr_viewpoint framed(const lr_view_desc *view, const lr_compiled *scene, lr_rect viewport, framing *latest)
{
    if (!lr_viewpoint_is_unset(&view->viewpoint)) return view->viewpoint;
    lr_node *node = view->branch ? view->branch : scene->root;
    if (node != latest->node) *latest = (framing){node, sphere_of_branch(scene, node)};
    return lr_viewpoint_frame(view->viewpoint, latest->sphere, (double)viewport.width / viewport.height);
}

static void apply_settings(lr_view_params *params, const lr_render_desc *desc, const lr_view_desc *view)
{
    const lr_polygon_mode mode = view->polygon_mode == LR_POLYGON_FILL ? desc->polygon_mode : view->polygon_mode;
    params->branch = view->branch;
    params->overlay = view->overlay;
    params->background = view->background.a > 0 ? view->background : desc->background;
    params->mask = desc->mask & view->mask;
    params->lod_scale = desc->lod_scale;
    params->pixel_scale = desc->pixel_scale;
    params->small_feature = desc->small_feature;
    params->overrides.polygon_mode = mode == LR_POLYGON_FILL ? 0 : mode;
    params->overrides.no_lighting = !desc->lighting;
    params->overrides.no_textures = !desc->textures;
    params->overrides.no_headlight = !desc->headlight || !view->headlight;
    params->overrides.shadows = desc->shadows;
    params->shadows = (lr_shadow_params){desc->sun, desc->shadow_distance, desc->shadow_softness, desc->unlit_shadows};
    // Wires and dots have no surfaces to darken or to outline.
    const bool filled = mode == LR_POLYGON_FILL;
    if (!view->overlay)
        params->effects = (lr_effects){desc->ambient_occlusion && filled, desc->depth_peeling,
                                       desc->feature_edges && filled, desc->eye_dome};
    params->light = (lr_light_params){desc->environment,
                                      desc->environment_image,
                                      desc->environment_intensity,
                                      desc->environment_rotation,
                                      desc->show_environment,
                                      desc->environment_blur,
                                      desc->exposure,
                                      desc->tone_mapping};
}

// Moves the eye to the right, and shears its frustum so that what lies at the depth of convergence stays in place.
static lr_view_params moved_eye(lr_view_params view, double offset, double convergence)
{
    lr_mat4 shear = lr_mat4_identity();
    shear.m[8] = -offset / convergence;
    view.view.m[12] -= offset;
    view.projection = lr_mat4_multiply(view.projection, shear);
    return view;
}

// The left eye comes last, so that it is on top.
static void split_eyes(lr_view_params eyes[2], const lr_render_desc *desc, const lr_viewpoint *viewpoint)
{
    const double convergence = lr_convergence_of(desc, viewpoint);
    const double separation = desc->eye_separation > 0 ? desc->eye_separation : separation_share * convergence;
    eyes[1] = moved_eye(eyes[0], -separation / 2, convergence);
    eyes[0] = moved_eye(eyes[0], separation / 2, convergence);
    if (desc->stereo == LR_STEREO_SIDE_BY_SIDE) {
        eyes[0].viewport.x += desc->width / 2;
        return;
    }
    eyes[0].locked_channels = LR_CHANNEL_RED;
    eyes[1].locked_channels = LR_CHANNEL_GREEN | LR_CHANNEL_BLUE;
}

static lr_rect left_half_of(lr_rect box)
{
    return (lr_rect){box.x / 2, box.y, (box.x + box.width) / 2 - box.x / 2, box.height};
}

bool lr_finish_views(lr_view_list *views, const lr_compiled *scene, const lr_render_desc *desc, lr_error *error)
{
    const size_t each = desc->stereo ? 2 : 1;
    if (!LR_RESIZE(scene->context, &views->eyes, each * views->requests.count)) return lr_fail_memory(error);
    framing latest = {0};
    for (size_t i = 0; i < views->requests.count; i++) {
        const lr_view_desc *view = &views->requests.items[i];
        if (view->branch && !lr_first_instance_of(scene, view->branch))
            return lr_fail(error, LR_ERROR_ARGUMENT, "the branch \"%s\" of view %zu is not under the renderer's root",
                           lr_node_name(view->branch), i);
        const lr_rect viewport = desc->stereo == LR_STEREO_SIDE_BY_SIDE ? left_half_of(view->viewport) : view->viewport;
        const lr_viewpoint viewpoint = framed(view, scene, viewport, &latest);
        lr_view_params *eye = &views->eyes.items[each * i];
        *eye = lr_view_through(&viewpoint, viewport.width, viewport.height);
        eye->viewport = viewport;
        eye->flips_normals = viewpoint.convention == LR_CONVENTION_OPENCV;
        apply_settings(eye, desc, view);
        if (desc->stereo) split_eyes(eye, desc, &viewpoint);
    }
    return true;
}

static size_t eyes_in_each(const lr_view_list *views) { return views->eyes.count / views->requests.count; }

const lr_view_params *lr_eye_at(const lr_renderer *renderer, double x, double y)
{
    for (size_t i = renderer && renderer->width ? renderer->views.eyes.count : 0; i-- > 0;) {
        const lr_view_params *eye = &renderer->views.eyes.items[i];
        if (!eye->overlay && lr_rect_contains(eye->viewport, x, y)) return eye;
    }
    return NULL;
}

int lr_renderer_view_at(const lr_renderer *renderer, double x, double y)
{
    const lr_view_params *eye = lr_eye_at(renderer, x, y);
    return eye ? (int)((size_t)(eye - renderer->views.eyes.items) / eyes_in_each(&renderer->views)) : -1;
}

// NULL, with a refusal, for a wrong call.
static const lr_view_params *left_eye_of(const lr_renderer *renderer, int view, lr_vec3 given, const lr_vec3 *result)
{
    if (!renderer) return NULL;
    lr_context *context = renderer->object.context;
    const lr_view_list *views = &renderer->views;
    if (!renderer->width)
        lr_refuse(context, LR_ERROR_ARGUMENT, "no frame has been drawn to project with");
    else if ((size_t)view >= views->requests.count)
        lr_refuse(context, LR_ERROR_ARGUMENT, "the latest frame has no view %d: it has %zu", view,
                  views->requests.count);
    else if (!result || !lr_is_finite(given))
        lr_refuse(context, LR_ERROR_ARGUMENT, "projecting needs a finite point, and a place for the result");
    else
        return &views->eyes.items[((size_t)view + 1) * eyes_in_each(views) - 1];
    return NULL;
}

bool lr_renderer_project(const lr_renderer *renderer, int view, lr_vec3 point, lr_vec3 *pixel)
{
    const lr_view_params *eye = left_eye_of(renderer, view, point, pixel);
    if (eye) *pixel = lr_project_point(eye, point);
    return eye;
}

bool lr_renderer_unproject(const lr_renderer *renderer, int view, lr_vec3 pixel, lr_vec3 *point)
{
    const lr_view_params *eye = left_eye_of(renderer, view, pixel, point);
    if (!eye) return false;
    const lr_view_params *right = eye + 1 - eyes_in_each(&renderer->views);
    const bool in_right_half = right->viewport.x > eye->viewport.x && pixel.x >= right->viewport.x;
    *point = lr_unproject_pixel(in_right_half ? right : eye, pixel);
    return true;
}
