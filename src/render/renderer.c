// Renderers: the choice of a back end, and the steps of a frame.
#include "render/render.h"

#include "base/error.h"
#include "base/file.h"
#include "base/instruction_sets.h"
#include "cpu/cpu.h"
#include "gl/gl.h"
#include "platform/system.h"
#include <string.h>

const char *lr_cpu_instruction_set(void) { return lr_instruction_set_name(lr_best_instruction_set()); }

void lr_renderer_close(lr_renderer *renderer)
{
    if (renderer->owner.object) renderer->owner.enter(renderer->owner.object);
    if (renderer->frame) lr_frame_destroy(renderer->frame);
    if (renderer->backend) renderer->backend->type->destroy(renderer->backend);
    if (renderer->owner.object) renderer->owner.leave(renderer->owner.object);
    renderer->owner = (lr_renderer_owner){0};
    renderer->frame = NULL;
    renderer->backend = NULL;
    renderer->width = renderer->height = 0;
}

// The frame reads the scene as it goes, so this runs before a dying context disposes of any object.
static void close_renderer(void *user) { lr_renderer_close(user); }

static void dispose_renderer(lr_object *object)
{
    lr_renderer *renderer = (lr_renderer *)object;
    lr_cancel_on_destroy(object->context, &renderer->closing);
    lr_renderer_close(renderer);
    lr_renderer_clear_highlights(renderer);
    lr_free_views(object->context, &renderer->views);
    lr_free_views(object->context, &renderer->picture_views);
}

static const lr_class renderer_class = {"renderer", dispose_renderer};

lr_renderer *lr_renderer_prepare(lr_node *root, lr_error *error)
{
    if (!root) {
        lr_fail_null(error, "scene to draw");
        return NULL;
    }
    lr_context *context = lr_context_of(root);
    lr_renderer *renderer = lr_object_create(context, &renderer_class, sizeof *renderer);
    if (!renderer || !(renderer->frame = lr_frame_create(root))) {
        lr_release(renderer);
        lr_fail_memory(error);
        return NULL;
    }
    renderer->root = root;
    renderer->statistics.device = "";
    renderer->closing = (lr_destroy_hook){.run = close_renderer, .user = renderer};
    lr_on_destroy(context, &renderer->closing);
    return renderer;
}

bool lr_renderer_may_want_opengl(const lr_renderer *renderer)
{
    return lr_frame_scene(renderer->frame)->opengl_shader_count || lr_has_graphics_device();
}

// A device file is no promise of a driver, and the CPU back end is faster than any of Mesa's software ones.
static bool is_worth_using(const lr_renderer *renderer, const lr_backend *opengl)
{
    const char *name = lr_gl_device_name(opengl);
    return lr_frame_scene(renderer->frame)->opengl_shader_count ||
           !(strstr(name, "llvmpipe") || strstr(name, "softpipe"));
}

bool lr_renderer_start(lr_renderer *renderer, lr_backend_kind kind, bool embedded, lr_error *error)
{
    lr_context *context = renderer->object.context;
    bool opengl = kind != LR_BACKEND_CPU;
    lr_backend *backend =
        !opengl    ? lr_cpu_create(context, NULL, error)
        : embedded ? lr_gl_create_on_current(context, !renderer->owner.object, error)
                   : lr_gl_create_headless(
                         context, (lr_gl_options){renderer->gpu, .keeps_context = renderer->keeps_context}, error);
    if (!backend) return false;
    if (kind == LR_BACKEND_AUTO && !is_worth_using(renderer, backend)) {
        backend->type->destroy(backend);
        return lr_fail(error, LR_ERROR_DEVICE, "OpenGL has only a software driver");
    }
    renderer->backend = backend;
    renderer->embedded = embedded && !renderer->owner.object;
    renderer->statistics.backend = opengl ? LR_BACKEND_GL : LR_BACKEND_CPU;
    renderer->statistics.device =
        opengl ? lr_gl_device_name(backend) : lr_instruction_set_name(lr_instruction_set_of(context));
    lr_frame_set_backend(renderer->frame, backend);
    lr_frame_set_outer_depth(renderer->frame, renderer->owner.own_depth);
    return true;
}

static bool start_automatically(lr_renderer *renderer, lr_error *error)
{
    return (lr_renderer_may_want_opengl(renderer) && lr_renderer_start(renderer, LR_BACKEND_AUTO, false, NULL)) ||
           lr_renderer_start(renderer, LR_BACKEND_CPU, false, error);
}

bool lr_renderer_start_headless(lr_renderer *renderer, const lr_render_desc *desc, lr_error *error)
{
    renderer->gpu = desc->gpu;
    renderer->keeps_context = desc->keeps_context;
    const lr_backend_kind kind = desc->gpu && desc->backend == LR_BACKEND_AUTO ? LR_BACKEND_GL : desc->backend;
    return kind == LR_BACKEND_AUTO || lr_renderer_start(renderer, kind, false, error);
}

lr_renderer *lr_renderer_create(lr_node *root, const lr_render_desc *desc, lr_error *error)
{
    if (desc && !lr_render_desc_check(desc, error)) return NULL;
    lr_renderer *renderer = lr_renderer_prepare(root, error);
    if (!renderer || !desc || lr_renderer_start_headless(renderer, desc, error)) return renderer;
    lr_release(renderer);
    return NULL;
}

lr_renderer *lr_renderer_create_embedded(lr_node *root, lr_error *error)
{
    lr_renderer *renderer = lr_renderer_prepare(root, error);
    if (!renderer || lr_renderer_start(renderer, LR_BACKEND_GL, true, error)) return renderer;
    lr_release(renderer);
    return NULL;
}

static double milliseconds_since(double start) { return 1e3 * (lr_clock_seconds() - start); }

bool lr_renderer_begin(lr_renderer *renderer, lr_error *error)
{
    if (!renderer || !renderer->frame)
        return lr_fail(error, LR_ERROR_ARGUMENT, "there is no renderer, or its window has closed");
    if (renderer->busy)
        return lr_fail(error, LR_ERROR_ARGUMENT,
                       "a renderer cannot be used from an update callback or a warning handler that it is running");
    lr_retain(renderer);
    lr_retain(renderer->owner.object);
    if (renderer->owner.object) renderer->owner.enter(renderer->owner.object);
    return renderer->busy = true;
}

bool lr_renderer_end(lr_renderer *renderer, bool result)
{
    renderer->busy = false;
    if (renderer->owner.object) renderer->owner.leave(renderer->owner.object);
    lr_release(renderer->owner.object);
    lr_release(renderer);
    return result;
}

bool lr_renderer_advance(lr_renderer *renderer, double time, lr_error *error)
{
    renderer->time = time;
    return renderer->updated = lr_frame_update(renderer->frame, time, error);
}

bool lr_renderer_update(lr_renderer *renderer, double time, lr_error *error)
{
    if (!isfinite(time)) return lr_fail(error, LR_ERROR_ARGUMENT, "the time is not finite");
    return lr_renderer_begin(renderer, error) && lr_renderer_end(renderer, lr_renderer_advance(renderer, time, error));
}

// Callbacks run for every frame, but only once where the program has updated first, or takes a picture of the frame.
static bool bring_to_time(lr_renderer *renderer, double time, bool for_picture, lr_error *error)
{
    const lr_compiled *scene = lr_frame_scene(renderer->frame);
    const bool aside = for_picture && renderer->shows_frames;
    const bool there = (renderer->updated || aside) && scene->valid && time == scene->time && time == renderer->time;
    if (!aside) {
        renderer->time = time;
        renderer->updated = there && for_picture;
    }
    return lr_frame_update_for(renderer->frame, there ? LR_UPDATE_EDITS : LR_UPDATE_FRAME, time, error);
}

static lr_view_list *views_for(lr_renderer *renderer, bool for_picture)
{
    return for_picture && renderer->shows_frames ? &renderer->picture_views : &renderer->views;
}

static lr_frame_params params_of(const lr_renderer *renderer, const lr_view_list *views, const lr_render_desc *desc,
                                 bool for_picture)
{
    return (lr_frame_params){
        .picture = {desc->width, desc->height, desc->samples, LR_PIXELS_RGBA, views != &renderer->views},
        .views = views->eyes.items,
        .view_count = views->eyes.count,
        .wait_for_tiles = for_picture,
        .tile_memory = (size_t)LR_MIN(desc->memory, SIZE_MAX)};
}

// A look goes by what the scene holds, so a picture's tiles must be there first.
static bool load_tiles_for_look(lr_renderer *renderer, lr_view_list *views, const lr_render_desc *desc, lr_error *error)
{
    const lr_compiled *scene = lr_frame_scene(renderer->frame);
    if (desc->look == LR_LOOK_PLAIN || !scene->proxy_count) return true;
    if (!lr_finish_views(views, scene, desc, error)) return false;
    const lr_frame_params params = params_of(renderer, views, desc, true);
    return lr_frame_prepare(renderer->frame, &params, error);
}

static bool prepare_views(lr_renderer *renderer, const lr_render_desc *desc, bool for_picture, lr_error *error)
{
    lr_view_list *views = views_for(renderer, for_picture);
    if (views == &renderer->views) renderer->width = renderer->height = 0;
    lr_render_desc applied = *desc;
    return lr_begin_views(views, renderer->root, desc, error) &&
           bring_to_time(renderer, desc->time, for_picture, error) &&
           (renderer->backend || start_automatically(renderer, error)) &&
           (!for_picture || load_tiles_for_look(renderer, views, desc, error)) &&
           lr_frame_apply_look(renderer->frame, &applied, error) &&
           lr_finish_views(views, lr_frame_scene(renderer->frame), &applied, error);
}

// A frame has no readbacks.
static bool draw_views(lr_renderer *renderer, const lr_render_desc *desc, const lr_readback *readbacks, bool awaited,
                       lr_error *error)
{
    const lr_view_list *views = views_for(renderer, readbacks);
    const bool aside = views != &renderer->views;
    lr_frame_params params = params_of(renderer, views, desc, readbacks);
    params.picture.readbacks = readbacks;
    params.picture.awaited = awaited;
    if (!aside) renderer->width = renderer->height = 0;
    if (!aside) renderer->markings_changed = false;
    lr_locate_gizmos(renderer);
    for (size_t i = 0; i < views->eyes.count; i++) views->eyes.items[i].markings = &renderer->markings;
    const lr_draw_list *list = lr_frame_build(renderer->frame, &params, error);
    double start = lr_clock_seconds();
    if (!list || !renderer->backend->type->draw(renderer->backend, list, error)) return false;
    if (awaited) renderer->backend->type->finish(renderer->backend);
    const lr_device_work *work = &renderer->backend->work;
    renderer->statistics.draw_ms = milliseconds_since(start);
    renderer->statistics.draw_calls = work->draw_calls;
    renderer->statistics.uploaded_bytes = work->uploaded_bytes;
    renderer->statistics.device_ms = 1e3 * work->seconds;
    renderer->statistics.frames++;
    if (aside) return true;
    renderer->width = desc->width;
    renderer->height = desc->height;
    renderer->colors = lr_frame_picture(renderer->frame)->outputs[LR_OUTPUT_COLOR];
    return true;
}

bool lr_renderer_submit(lr_renderer *renderer, const lr_render_desc *given, bool awaited, lr_error *error)
{
    const lr_render_desc desc = given ? *given : lr_default_render_desc();
    if (!lr_render_desc_check(&desc, error)) return false;
    renderer->shows_frames = true;
    return prepare_views(renderer, &desc, false, error) && draw_views(renderer, &desc, NULL, awaited, error);
}

static bool draw_outputs(lr_renderer *renderer, const lr_render_desc *desc, lr_picture_request request,
                         uint32_t outputs, lr_error *error)
{
    lr_view_list *views = views_for(renderer, true);
    for (int i = 0; i < LR_OUTPUT_COUNT; i++)
        if (!(outputs >> i & 1)) request.outputs[i].pixels = NULL;
    request.outputs[LR_OUTPUT_COLOR].keeps_attachment = views == &renderer->views;
    for (size_t i = 0; i < views->eyes.count; i++) views->eyes.items[i].outputs = outputs;
    return draw_views(renderer, desc, request.outputs, false, error);
}

bool lr_renderer_expose(lr_renderer *renderer, const lr_render_desc *desc, lr_picture_request request, lr_error *error)
{
    if (!prepare_views(renderer, desc, true, error)) return false;
    const uint32_t color = 1u << LR_OUTPUT_COLOR;
    uint32_t outputs = 0;
    for (int i = 0; i < LR_OUTPUT_COUNT; i++) outputs |= (request.outputs[i].pixels != NULL) << i;
    lr_view_list *views = views_for(renderer, true);
    for (lr_view_params *eye = views->eyes.items; eye < views->eyes.items + views->eyes.count; eye++) {
        eye->transparent = request.transparent;
        eye->labels = request.labels;
        if (outputs != color) eye->small_feature = 0;
    }
    // Only colours can be averaged.
    if (desc->samples > 1 && outputs & color && outputs != color)
        return draw_outputs(renderer, desc, request, outputs & ~color, error) &&
               draw_outputs(renderer, desc, request, color, error);
    return draw_outputs(renderer, desc, request, outputs, error);
}

bool lr_renderer_draw(lr_renderer *renderer, const lr_render_desc *desc, lr_error *error)
{
    if (!lr_renderer_begin(renderer, error)) return false;
    return lr_renderer_end(renderer, lr_renderer_submit(renderer, desc, true, error));
}

void lr_renderer_present(lr_renderer *renderer, unsigned framebuffer)
{
    lr_gl_present(renderer->backend, renderer->colors, framebuffer);
}

bool lr_renderer_draw_into(lr_renderer *renderer, const lr_render_desc *desc, unsigned framebuffer, lr_error *error)
{
    if (renderer && !renderer->embedded)
        return lr_fail(error, LR_ERROR_ARGUMENT, "only an embedded renderer can draw into a host's framebuffer");
    if (!lr_renderer_begin(renderer, error)) return false;
    bool drawn = lr_renderer_submit(renderer, desc, false, error);
    if (drawn) lr_renderer_present(renderer, framebuffer);
    return lr_renderer_end(renderer, drawn);
}

bool lr_renderer_needs_frame(lr_renderer *renderer)
{
    return renderer && (!renderer->width || renderer->markings_changed || lr_frame_is_moving(renderer->frame));
}

bool lr_renderer_prepare_to_pick(lr_renderer *renderer, lr_error *error)
{
    if (!renderer->width) return lr_fail(error, LR_ERROR_ARGUMENT, "no frame has been drawn to pick from");
    return lr_frame_scene(renderer->frame)->time == renderer->time ||
           lr_frame_update_for(renderer->frame, LR_UPDATE_PICKING, renderer->time, error);
}

size_t lr_renderer_path(const lr_renderer *renderer, uint32_t id, lr_node **path, size_t capacity)
{
    if (!renderer || !renderer->frame) return 0;
    lr_node *whole[LR_MAX_DEPTH + 1];
    size_t length = lr_compiled_node_path(lr_frame_scene(renderer->frame), id, whole, LR_COUNT_OF(whole));
    if (length <= renderer->owner.own_depth || length > LR_COUNT_OF(whole)) return 0;
    length -= renderer->owner.own_depth;
    if (path && length <= capacity) memcpy(path, whole + renderer->owner.own_depth, length * sizeof *path);
    return length;
}

lr_statistics lr_renderer_statistics(const lr_renderer *renderer)
{
    if (!renderer || !renderer->frame) return (lr_statistics){.device = ""};
    lr_frame_statistics frame = lr_frame_statistics_of(renderer->frame);
    lr_statistics statistics = renderer->statistics;
    statistics.instances = frame.instances;
    statistics.batches = frame.batches;
    statistics.triangles = frame.triangles;
    statistics.tiles_pending = frame.tiles.pending;
    statistics.tiles_loaded = frame.tiles.loaded;
    statistics.memory = frame.tiles.tile_bytes + frame.tiles.fixed_bytes;
    statistics.update_ms = 1e3 * frame.update_seconds;
    statistics.cull_ms = 1e3 * frame.build_seconds;
    return statistics;
}
