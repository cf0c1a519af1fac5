// The frame's interface.
#include "base/system.h"
#include "frame/paging/pager.h"

lr_frame_view lr_default_frame_view(int width, int height)
{
    return (lr_frame_view){.view = lr_mat4_identity(),
                           .projection = lr_mat4_identity(),
                           .width = width,
                           .height = height,
                           .samples = 1,
                           .background = {0.2f, 0.2f, 0.4f, 1},
                           .fit_depth = true,
                           .mask = UINT32_MAX,
                           .lod_scale = 1,
                           .small_feature = 2,
                           .wait_for_tiles = true};
}

lr_frame *lr_frame_create(lr_node *root)
{
    lr_context *context = lr_context_of(root);
    lr_frame *frame = lr_allocate_zeroed(context, 1, sizeof *frame);
    lr_builder *builder = frame ? lr_allocate_zeroed(context, 1, sizeof *builder) : NULL;
    if (!builder) {
        lr_free(context, frame);
        return NULL;
    }
    frame->context = frame->programs.context = builder->arena.context = context;
    frame->root = lr_retain(root);
    frame->builder = builder;
    lr_changes_follow(context, &frame->reader);
    return frame;
}

void lr_frame_set_backend(lr_frame *frame, lr_backend *backend) { frame->backend = backend; }

void lr_frame_destroy(lr_frame *frame)
{
    if (!frame) return;
    lr_context *context = frame->context;
    lr_changes_leave(context, &frame->reader);
    lr_free_pager(frame);
    lr_clear_compiled(frame);
    lr_free_builder(frame);
    lr_program_cache_free(&frame->programs);
    lr_map_free(context, &frame->textures);
    LR_LIST_FREE(context, &frame->new_textures);
    LR_LIST_FREE(context, &frame->workers);
    lr_release(frame->forced);
    lr_release(frame->sorted);
    lr_release(frame->root);
    lr_free(context, frame);
}

bool lr_frame_fail(lr_frame *frame, lr_error *error)
{
    frame->compiled = frame->builder->starved = false;
    frame->builder->unflattened.count = 0;
    return frame->refused ? lr_fail_as_refused(error, frame->context) : lr_fail_memory(error);
}

bool lr_frame_update(lr_frame *frame, double time, lr_error *error)
{
    double start = lr_clock_seconds();
    bool moved = frame->compiled && time != frame->time;
    frame->time = time;
    frame->refused = false;
    if (!lr_join_tiles(frame) || !lr_absorb_edits(frame) || !lr_run_components(frame) ||
        (lr_changes_pending(frame->context, &frame->reader) && !lr_absorb_edits(frame)) ||
        (moved && !lr_follow_paths(frame)) || !lr_settle_layers(frame, LR_CULLING_PATIENCE))
        return lr_frame_fail(frame, error);
    frame->statistics.update_seconds = lr_clock_seconds() - start;
    return true;
}

// Level by level, since each tile names the next. Components that arrive with them must run before they are drawn.
static bool wait_for_tiles(lr_frame *frame)
{
    size_t callers = frame->scene.callers.count;
    for (bool changed = frame->scene.proxy_count || frame->pager; changed;)
        if (!lr_survey(frame) || !lr_page_now(frame, false, &changed) || !lr_absorb_edits(frame) ||
            !lr_settle_layers(frame, LR_CULLING_PATIENCE))
            return false;
    return frame->scene.callers.count <= callers || lr_frame_update(frame, frame->time, NULL);
}

const lr_draw_list *lr_frame_build(lr_frame *frame, const lr_frame_view *view, lr_error *error)
{
    if (!frame->compiled) {
        lr_fail(error, LR_ERROR_ARGUMENT, "a frame must be updated before it is built");
        return NULL;
    }
    double start = lr_clock_seconds();
    frame->builder->view = *view;
    const lr_draw_list *list = !view->wait_for_tiles || wait_for_tiles(frame) ? lr_build_list(frame) : NULL;
    if (!list || (!view->wait_for_tiles && !lr_page_in_background(frame))) {
        lr_frame_fail(frame, error);
        return NULL;
    }
    frame->edited_unseen = false;
    frame->image_versions = lr_sum_image_versions(frame);
    frame->statistics.build_seconds = lr_clock_seconds() - start;
    return list;
}

bool lr_frame_is_moving(const lr_frame *frame)
{
    const lr_compiled *scene = &frame->scene;
    if (!frame->compiled || frame->edited_unseen || lr_changes_pending(frame->context, &frame->reader)) return true;
    const lr_indices *sequences = &scene->rosters[LR_ROSTER_SEQUENCES].sites;
    for (size_t i = 0; i < sequences->count; i++)
        if (LR_NODE_DATA(lr_sequence_desc, lr_site_at(frame, sequences->items[i])->node)->playing) return true;
    return lr_pending_tiles(frame) || lr_paths_are_moving(frame) || scene->clock_count ||
           lr_components_are_moving(frame) || lr_sum_image_versions(frame) != frame->image_versions;
}

bool lr_frame_has_shaders(const lr_frame *frame) { return frame->scene.shader_count; }

lr_mat4 lr_frame_projection(const lr_frame *frame)
{
    return frame->builder->eyes.count ? frame->builder->eyes.items[0].projection : lr_mat4_identity();
}

size_t lr_frame_path(const lr_frame *frame, uint32_t id, lr_node **path, size_t capacity)
{
    if (!frame->compiled || id >= frame->scene.occurrences.count) return 0;
    const lr_site *site = lr_site_at(frame, frame->scene.occurrences.items[id].site);
    size_t length = site->depth;
    for (; site->node && length <= capacity; site = lr_site_at(frame, site->parent)) path[site->depth - 1] = site->node;
    return length;
}

lr_frame_statistics lr_frame_statistics_of(const lr_frame *frame)
{
    const lr_builder *builder = frame->builder;
    lr_frame_statistics statistics = frame->statistics;
    statistics.occurrences = frame->scene.occurrences.used;
    statistics.meshes = frame->scene.meshes.used;
    statistics.states = frame->scene.styles.used;
    statistics.instances = builder->instances.count;
    statistics.batches = builder->batches.count;
    statistics.passes = builder->passes.count;
    statistics.triangles = builder->primitives[LR_TOPOLOGY_TRIANGLES];
    statistics.lines = builder->primitives[LR_TOPOLOGY_LINES];
    statistics.points = builder->primitives[LR_TOPOLOGY_POINTS];
    lr_count_tiles(frame, &statistics);
    return statistics;
}
