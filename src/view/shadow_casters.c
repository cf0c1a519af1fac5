// Finds what casts shadows into a tile of a shadow map.
#include "view/shadow_maps.h"

// A light that shines on its children alone is blocked by them alone: a mirror's copy must not shade the original.
static void keep_casters_in_scope(lr_view_state *view, size_t first, uint32_t source)
{
    if (!(lr_node_instance_at(view->scene, source)->traits & LR_TRAIT_SCOPED)) return;
    size_t count = first;
    for (size_t i = first; i < view->order.count; i++) {
        uint32_t scope = lr_state_at(view, i)->destination.scope;
        while (scope && scope != source)
            scope = lr_resolved_state_of(
                        view->scene,
                        lr_node_instance_at(view->scene, lr_node_instance_at(view->scene, scope)->parent)->state_path)
                        ->destination.scope;
        if (scope) view->order.items[count++] = view->order.items[i];
    }
    view->order.count = count;
}

// A caster keeps its clip planes, since what they cut away casts no shadow. Where any is on, the next environment is
// the same with them off.
static bool environment_for_caster(lr_view_state *view, uint32_t lit, const lr_mat4 *to_eye, uint32_t *index)
{
    *index = view->environments.items[lit].caster;
    if (view->environments.items[lit].caster_view == view->light_views) return true;
    if (!lr_add_environment(view, LR_NO_ENVIRONMENT, index)) return false;
    lr_view_environment *original = &view->environments.items[lit], *added = &view->environments.items[*index];
    lr_environment *values = &added->record.values;
    // Texels are finer than pixels, so a scan that looks solid would let a sun through on to itself.
    if (view->findings.params.shadows.on_unlit > 0) values->pixel_scale = 2;
    values->planes_given = original->record.values.planes_given;
    values->planes_on = original->record.values.planes_on;
    for (int i = 0; i < LR_MAX_CLIP_PLANES; i++)
        values->planes[i] = lr_plane_transform(original->record.values.planes[i], to_eye);
    added->key = lr_environment_key_of(values);
    original->caster = *index;
    original->caster_view = view->light_views;
    if (!values->planes_on) return true;
    uint32_t next;
    if (!lr_add_environment(view, *index, &next)) return false;
    added = &view->environments.items[next];
    added->record.values.planes_on = 0;
    added->key = lr_environment_key_of(&added->record.values);
    return true;
}

// Clipping takes a test at each pixel, which most casters can do without. Moves those to the end, and returns the
// first.
static uint32_t set_aside_uncut(lr_view_state *view, const lr_environment *lit, uint32_t first, uint32_t end)
{
    while (lit->planes_on && first < end)
        if (lr_may_be_clipped(view, lr_item_at(view, first), lit)) {
            first++;
        } else {
            const uint32_t uncut = view->order.items[first];
            view->order.items[first] = view->order.items[--end];
            view->order.items[end] = uncut;
        }
    return end;
}

static bool add_group(lr_view_state *view, uint32_t first, uint32_t end, uint32_t environment)
{
    const lr_caster_group group = {{first, end - first}, environment};
    return first == end || LR_PUSH(view->context, &view->caster_groups, group);
}

// Takes the casters from `first` to the end of the order.
static bool group_casters(lr_view_state *view, uint32_t first, const lr_mat4 *to_light, lr_span *groups)
{
    lr_mat4 to_eye = lr_mat4_identity();
    lr_mat4_invert(*to_light, &to_eye);
    view->light_views++;
    *groups = (lr_span){(uint32_t)view->caster_groups.count, 0};
    for (uint32_t limit = (uint32_t)view->order.count, end; first < limit; first = end) {
        const lr_resolved_state *state = lr_state_at(view, first);
        for (end = first + 1; end < limit && lr_state_at(view, end)->destination.scope == state->destination.scope;)
            end++;
        uint32_t lit, clipped;
        if (!lr_environment_for(view, &state->destination, &lit) ||
            !environment_for_caster(view, lit, &to_eye, &clipped))
            return false;
        const uint32_t uncut = set_aside_uncut(view, &view->environments.items[lit].record.values, first, end);
        if (!add_group(view, first, uncut, clipped) || !add_group(view, uncut, end, clipped + 1)) return false;
    }
    groups->count = (uint32_t)view->caster_groups.count - groups->first;
    return true;
}

bool lr_add_shadow_tile(lr_view_state *view, const lr_camera_state *owner, lr_shadow_map *map,
                        const lr_light_frustum *fit, double depths[2])
{
    const uint32_t first = (uint32_t)view->order.count;
    lr_cull_query query = {
        owner, &fit->to_light, lr_light_projection(fit, 1, 2), {0, 0, map->side, map->side}, .small_feature = 1};
    if (!lr_cull(view, &query)) return false;
    keep_casters_in_scope(view, first, map->source);
    depths[0] = query.nearest;
    depths[1] = query.farthest;
    lr_shadow_tile tile = {.view = lr_mat4_multiply(fit->to_light, owner->camera.view)};
    map->tiles.count++;
    return group_casters(view, first, &fit->to_light, &tile.groups) &&
           LR_PUSH(view->context, &view->shadow_tiles, tile);
}
