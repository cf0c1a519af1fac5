// The steps of culling one view.
#include "view/planner.h"

lr_view_params lr_default_view_params(int width, int height)
{
    return (lr_view_params){.view = lr_mat4_identity(),
                            .projection = lr_mat4_identity(),
                            .viewport = {0, 0, width, height},
                            .outputs = 1u << LR_OUTPUT_COLOR,
                            .background = {0.2f, 0.2f, 0.4f, 1},
                            .fit_depth = true,
                            .mask = UINT32_MAX,
                            .lod_scale = 1,
                            .small_feature = 2,
                            .light.intensity = 1,
                            .pixel_scale = 1};
}

lr_view_state *lr_view_state_create(lr_context *context)
{
    lr_view_state *view = lr_allocate_zeroed(context, 1, sizeof *view);
    if (view) view->context = view->arena.context = context;
    return view;
}

void lr_view_state_destroy(lr_view_state *view, lr_planner *planner)
{
    for (size_t i = 0; i < view->shadow_targets.count; i++) lr_release_texture(planner, view->shadow_targets.items[i]);
    for (int i = 0; i < LR_VIEW_IMAGES; i++) lr_release_texture(planner, view->images[i]);
    void *arrays[] = {view->findings.unflattened.items,
                      view->findings.without_edges.items,
                      view->findings.tiles.items,
                      view->cameras.items,
                      view->camera_of_subtree.items,
                      view->items.items,
                      view->matrices.items,
                      view->order.items,
                      view->generated.items,
                      view->candidates.items,
                      view->blocks.items,
                      view->environments.items,
                      view->shadow_maps.items,
                      view->shadow_tiles.items,
                      view->caster_groups.items,
                      view->highlight_groups.items,
                      (void *)view->shadow_targets.items};
    for (size_t i = 0; i < LR_COUNT_OF(arrays); i++) lr_free(view->context, arrays[i]);
    lr_map_free(view->context, &view->scope_environments);
    lr_visibility_free(view->context, &view->visibility);
    lr_arena_free(&view->arena);
    lr_free(view->context, view);
}

const lr_view_findings *lr_findings_of(const lr_view_state *view) { return &view->findings; }

bool lr_begin_view(lr_view_state *view, const lr_compiled *scene, const lr_view_params *params)
{
    view->scene = scene;
    view->findings.params = *params;
    if (!(params->outputs >> LR_OUTPUT_COLOR & 1)) view->findings.params.effects = (lr_effects){0};
    view->findings.error.code = LR_OK;
    view->visibility.finest_tiles = params->finest_tiles;
    view->findings.unflattened.count = view->findings.without_edges.count = view->findings.tiles.count = 0;
    view->items.count = view->order.count = view->generated.count = 0;
    view->environments.count = view->shadow_maps.count = view->shadow_tiles.count = view->caster_groups.count = 0;
    view->matrices.count = view->highlight_groups.count = view->handles.count = 0;
    lr_map_clear(&view->scope_environments);
    lr_arena_reset(&view->arena);
    return LR_RESERVE(view->context, &view->order, 1) && lr_visibility_begin(&view->visibility, scene) &&
           lr_find_cameras(view);
}

static bool end(lr_view_state *view, bool done)
{
    if (done && !view->visibility.out_of_memory) return true;
    return view->findings.error.code ? false : lr_fail_memory(&view->findings.error);
}

static lr_cull_query query_for(const lr_camera_state *camera)
{
    return (lr_cull_query){camera, NULL, camera->camera.projection, camera->camera.viewport, .small_feature = 0};
}

static bool cull_owner(lr_view_state *view, uint32_t index)
{
    lr_camera_state *owner = &view->cameras.items[index];
    owner->items.first = (uint32_t)view->order.count;
    for (uint32_t inner = index; lr_is_under_camera(view, inner, index); inner++) {
        lr_camera_state *camera = &view->cameras.items[inner];
        if (camera->owner != index) continue;
        lr_cull_query query = query_for(camera);
        query.small_feature = view->findings.params.small_feature;
        if (!lr_cull(view, &query)) return false;
        camera->nearest = query.nearest;
        camera->farthest = query.farthest;
        owner->has_nested |= inner != index;
    }
    owner->items.count = (uint32_t)view->order.count - owner->items.first;
    return true;
}

static bool for_each_owner(lr_view_state *view, bool (*step)(lr_view_state *view, uint32_t owner))
{
    for (uint32_t index = 0; index < view->cameras.count; index++)
        if (lr_owns_passes(view, index) && !step(view, index)) return false;
    return true;
}

bool lr_cull_view(lr_view_state *view, const lr_compiled *scene, const lr_view_params *params,
                  const lr_backend *backend)
{
    view->defers_streams = backend && backend->writes_streams;
    // A user's shader makes clip coordinates, and reads depths, in OpenGL's usual convention.
    view->may_reverse_depth = backend && backend->reverses_depth && !scene->shader_count;
    if (!lr_begin_view(view, scene, params) || !lr_light_cameras(view) || !for_each_owner(view, cull_owner))
        return end(view, false);
    lr_fit_depth(view);
    view->findings.camera = view->cameras.items[0].camera;
    return end(view, for_each_owner(view, lr_finish_environments) && lr_ask_for_edges(view) && lr_find_markings(view));
}

bool lr_find_view_tiles(lr_view_state *view, const lr_compiled *scene, const lr_view_params *params)
{
    bool done = lr_begin_view(view, scene, params);
    for (size_t i = 0; done && i < view->cameras.count; i++) {
        lr_cull_query query = query_for(&view->cameras.items[i]);
        query.tiles_only = true;
        view->items.count = view->order.count = 0;
        done = lr_cull(view, &query);
    }
    return end(view, done);
}
