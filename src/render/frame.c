// The steps of a frame: update, page, cull, flatten and plan.
#include "render/frame.h"

#include "base/error.h"
#include "platform/system.h"

typedef LR_LIST(lr_view_state *) view_states;

struct lr_frame {
    lr_context *context;
    lr_compiled scene;
    lr_planner *planner;
    lr_pager *pager; // NULL until the scene has something to page.
    const lr_backend *backend;
    view_states views, views_aside;
    size_t view_count;         // In the latest list that was not drawn aside.
    lr_tile_requests requests; // Of all the views.
    lr_queries *queries;       // NULL until something is picked.
    LR_LIST(lr_view_params) picked_views;
    uint64_t drawn_version, drawn_images; // When the latest list was built.
    lr_frame_statistics statistics;
    bool has_warned_of_budget;
};

lr_frame *lr_frame_create(lr_node *root)
{
    lr_context *context = lr_context_of(root);
    lr_frame *frame = lr_allocate_zeroed(context, 1, sizeof *frame);
    if (!frame || !(frame->planner = lr_planner_create(context))) {
        lr_free(context, frame);
        return NULL;
    }
    frame->context = context;
    lr_compiled_init(&frame->scene, root, lr_planner_listener(frame->planner));
    return frame;
}

static void destroy_views(lr_frame *frame, view_states *views)
{
    for (size_t i = 0; i < views->count; i++) lr_view_state_destroy(views->items[i], frame->planner);
    LR_LIST_FREE(frame->context, views);
}

void lr_frame_destroy(lr_frame *frame)
{
    if (!frame) return;
    if (frame->pager) lr_pager_destroy(frame->pager);
    lr_compiled_free(&frame->scene);
    destroy_views(frame, &frame->views);
    destroy_views(frame, &frame->views_aside);
    lr_planner_destroy(frame->planner);
    lr_queries_destroy(frame->queries);
    LR_LIST_FREE(frame->context, &frame->picked_views);
    LR_LIST_FREE(frame->context, &frame->requests);
    lr_free(frame->context, frame);
}

void lr_frame_set_backend(lr_frame *frame, lr_backend *backend)
{
    frame->backend = backend;
    lr_planner_set_backend(frame->planner, backend);
}

void lr_frame_set_outer_depth(lr_frame *frame, size_t depth) { frame->scene.outer_depth = depth; }

void lr_frame_share_callbacks(lr_frame *frame) { lr_share_callbacks(&frame->scene); }

void lr_frame_omit_budget_warning(lr_frame *frame) { frame->has_warned_of_budget = true; }

// Has the next update compile the scene afresh, since a failed step may have lost edits.
static bool fail(lr_frame *frame, lr_error *error)
{
    frame->scene.valid = false;
    frame->view_count = 0;
    return frame->scene.refused ? lr_fail_as_refused(error, frame->context) : lr_fail_memory(error);
}

bool lr_frame_update_for(lr_frame *frame, lr_update_kind kind, double time, lr_error *error)
{
    double start = lr_clock_seconds();
    frame->scene.refused = false;
    if ((frame->pager && !lr_join_tiles(frame->pager)) || !lr_compiled_update(&frame->scene, kind, time))
        return fail(frame, error);
    if (kind == LR_UPDATE_FRAME) frame->statistics.update_seconds = lr_clock_seconds() - start;
    return true;
}

bool lr_frame_apply_look(lr_frame *frame, lr_render_desc *desc, lr_error *error)
{
    return desc->look == LR_LOOK_PLAIN || lr_add_studio_look(&frame->scene, desc) || fail(frame, error);
}

static bool start_pager(lr_frame *frame)
{
    return frame->pager || !frame->scene.proxy_count || (frame->pager = lr_pager_create(&frame->scene, frame->planner));
}

static view_states *views_for(lr_frame *frame, const lr_frame_params *params)
{
    return params->picture.aside ? &frame->views_aside : &frame->views;
}

static bool add_views(lr_frame *frame, view_states *views, size_t count)
{
    if (!LR_RESERVE(frame->context, views, count)) return false;
    for (; views->count < count; views->count++)
        if (!(views->items[views->count] = lr_view_state_create(frame->context))) return false;
    return true;
}

typedef struct culling {
    const lr_frame *frame;
    lr_view_state **views;
    const lr_view_params *params;
    bool tiles_only;
} culling;

static void cull_one_view(void *user, size_t index, int worker)
{
    (void)worker;
    const culling *c = user;
    lr_view_state *view = c->views[index];
    if (c->tiles_only)
        lr_find_view_tiles(view, &c->frame->scene, &c->params[index]);
    else
        lr_cull_view(view, &c->frame->scene, &c->params[index], c->frame->backend);
}

// Each thread takes whole views where there are enough to go round. Otherwise the threads share the work of each.
static bool cull_views(lr_frame *frame, const lr_frame_params *params, bool tiles_only, lr_error *error)
{
    culling c = {frame, views_for(frame, params)->items, params->views, tiles_only};
    if (params->view_count >= (size_t)lr_context_threads(frame->context))
        lr_parallel_for(frame->context, params->view_count, cull_one_view, &c);
    else
        for (size_t i = 0; i < params->view_count; i++) cull_one_view(&c, i, 0);

    frame->requests.count = 0;
    for (size_t i = 0; i < params->view_count; i++) {
        const lr_view_findings *found = lr_findings_of(c.views[i]);
        if (found->error.code) return lr_fail(error, found->error.code, "%s", found->error.message);
        for (size_t k = 0; k < found->tiles.count; k++)
            if (!LR_PUSH(frame->context, &frame->requests, found->tiles.items[k])) return lr_fail_memory(error);
    }
    return true;
}

// Level by level, since each tile names the next. Components that arrive with them must run before they are drawn.
static bool wait_for_tiles(lr_frame *frame, const lr_frame_params *params, lr_error *error)
{
    size_t live_nodes = frame->scene.live_nodes.count;
    for (bool changed = frame->pager; changed;) {
        if (!cull_views(frame, params, true, error)) return false;
        if (!lr_page_for_views(frame->pager, &frame->requests, params->tile_memory, &changed) ||
            !lr_compiled_refresh(&frame->scene))
            return fail(frame, error);
    }
    if (lr_paging_totals_of(frame->pager).over_budget && !frame->has_warned_of_budget) {
        frame->has_warned_of_budget = true;
        lr_warn(frame->context, LR_ERROR_LIMIT, NULL,
                "the memory budget has no room for every tile in sight, so coarser levels stand in");
    }
    return frame->scene.live_nodes.count <= live_nodes || lr_frame_update(frame, frame->scene.time, error);
}

static const lr_draw_list *plan(lr_frame *frame, const lr_frame_params *params)
{
    lr_view_state **views = views_for(frame, params)->items;
    for (size_t i = 0; i < params->view_count; i++) {
        const lr_indices *draws = &lr_findings_of(views[i])->unflattened;
        if (params->views[i].outputs >> LR_OUTPUT_ID & 1 && !lr_compiled_identify(&frame->scene)) return NULL;
        if (draws->count && !lr_compiled_flatten(&frame->scene, draws->items, draws->count)) return NULL;
        draws = &lr_findings_of(views[i])->without_edges;
        if (draws->count && !lr_compiled_find_edges(&frame->scene, draws->items, draws->count)) return NULL;
    }
    const lr_draw_list *list = lr_plan_passes(frame->planner, &frame->scene, lr_compiled_take_materials(&frame->scene),
                                              &params->picture, views, params->view_count);
    if (!list || params->wait_for_tiles || !frame->pager) return list;
    return lr_page_in_background(frame->pager, &frame->requests, params->tile_memory) ? list : NULL;
}

// It grows whenever edits are taken in, or a tile's loading ends.
static uint64_t version_of(const lr_frame *frame)
{
    return frame->scene.version + lr_paging_totals_of(frame->pager).arrivals;
}

bool lr_frame_prepare(lr_frame *frame, const lr_frame_params *params, lr_error *error)
{
    if (!frame->scene.valid) return lr_fail(error, LR_ERROR_ARGUMENT, "a frame must be updated before it is built");
    if (!params->picture.aside) frame->view_count = 0;
    if (!start_pager(frame) || !add_views(frame, views_for(frame, params), params->view_count))
        return lr_fail_memory(error);
    return !params->wait_for_tiles || wait_for_tiles(frame, params, error);
}

const lr_draw_list *lr_frame_build(lr_frame *frame, const lr_frame_params *params, lr_error *error)
{
    double start = lr_clock_seconds();
    if (!lr_frame_prepare(frame, params, error) || !cull_views(frame, params, false, error)) return NULL;
    const lr_draw_list *list = plan(frame, params);
    if (!list) {
        fail(frame, error);
        return NULL;
    }
    if (!params->picture.aside) {
        frame->view_count = params->view_count;
        frame->drawn_version = version_of(frame);
        frame->drawn_images = lr_sum_image_versions(frame->planner);
    }
    frame->statistics.instances = list->instance_count;
    frame->statistics.batches = list->batch_count;
    frame->statistics.triangles = lr_planned_triangles(frame->planner);
    frame->statistics.build_seconds = lr_clock_seconds() - start;
    return list;
}

bool lr_frame_is_outdated(const lr_frame *frame)
{
    return version_of(frame) != frame->drawn_version || lr_paging_totals_of(frame->pager).pending ||
           lr_sum_image_versions(frame->planner) != frame->drawn_images;
}

bool lr_frame_is_moving(const lr_frame *frame)
{
    return lr_frame_is_outdated(frame) || lr_compiled_is_moving(&frame->scene);
}

const lr_compiled *lr_frame_scene(const lr_frame *frame) { return &frame->scene; }
const lr_render_target *lr_frame_picture(const lr_frame *frame) { return lr_planned_picture(frame->planner); }

lr_frame_statistics lr_frame_statistics_of(const lr_frame *frame)
{
    lr_frame_statistics statistics = frame->statistics;
    statistics.tiles = lr_paging_totals_of(frame->pager);
    return statistics;
}

static bool prepare_queries(lr_frame *frame, size_t ray_count)
{
    return (frame->queries || (frame->queries = lr_queries_create(&frame->scene, frame->planner))) &&
           lr_compiled_prepare_for_rays(&frame->scene, ray_count);
}

bool lr_frame_pick_loaded(lr_frame *frame, const lr_segment_query *query, lr_error *error)
{
    return (prepare_queries(frame, query->count) && lr_cast_segments(frame->queries, query)) || fail(frame, error);
}

// The segments are cast again for as long as they reach tiles that bring finer levels.
bool lr_frame_pick_segments(lr_frame *frame, const lr_segment_query *query, lr_error *error)
{
    // In a frame that is drawn, the views decide what stays.
    if (frame->pager && !frame->views.count && !frame->backend && !lr_trim_tiles(frame->pager))
        return lr_fail_memory(error);
    for (bool changed = true; changed;) {
        changed = false;
        if (!lr_frame_pick_loaded(frame, query, error)) return false;
        if (!start_pager(frame) ||
            (frame->pager && !lr_page_for_rays(frame->pager, lr_tiles_reached(frame->queries), &changed)))
            return fail(frame, error);
    }
    return true;
}

static bool load_tiles_behind(lr_frame *frame, const lr_view_findings *view, lr_vec2 point, uint32_t mask,
                              lr_error *error)
{
    const lr_rect box = view->params.viewport;
    lr_segment segment;
    lr_hit unused;
    return !frame->scene.proxy_count ||
           !lr_segment_under_pixel(&view->camera, point.x - box.x, point.y - box.y, &segment) ||
           lr_frame_pick_segments(frame, &(lr_segment_query){&segment, 1, &unused, .mask = view->camera.mask & mask},
                                  error);
}

// The lowest view that shows at a point, or the number of views if none does.
static size_t lowest_view_at(const lr_frame *frame, lr_vec2 point)
{
    size_t lowest = frame->view_count;
    for (size_t i = frame->view_count; i-- > 0;) {
        const lr_view_params *view = &lr_findings_of(frame->views.items[i])->params;
        if (!lr_rect_contains(view->viewport, point.x, point.y)) continue;
        lowest = i;
        if (!view->overlay) break;
    }
    return lowest;
}

bool lr_frame_pick_picture(lr_frame *frame, lr_picture_query_fn *find, lr_picture_query query, lr_error *error)
{
    if (!frame->view_count) return lr_fail(error, LR_ERROR_ARGUMENT, "nothing has been drawn yet to pick from");
    const lr_vec2 point = query.points[0];
    const size_t lowest = lowest_view_at(frame, point);
    const bool outside = lowest == frame->view_count;
    frame->picked_views.count = 0;
    for (size_t i = outside ? 0 : lowest; i < frame->view_count; i++) {
        const lr_view_findings *view = lr_findings_of(frame->views.items[i]);
        if (!outside && !lr_rect_contains(view->params.viewport, point.x, point.y)) continue;
        if (!LR_PUSH(frame->context, &frame->picked_views, view->params)) return lr_fail_memory(error);
        if (!outside && find != lr_find_in_outline && !load_tiles_behind(frame, view, point, query.desc.mask, error))
            return false;
    }
    query.views = frame->picked_views.items;
    query.view_count = frame->picked_views.count;
    return prepare_queries(frame, 1) ? find(frame->queries, &query, error) : fail(frame, error);
}

const lr_hit *lr_frame_hits(const lr_frame *frame, size_t *count) { return lr_listed_hits(frame->queries, count); }
