// Drawing a camera's items again for an effect: in twins of their environments, which keep the clip planes and lights.
#include "view/planner.h"

static bool add_twins(lr_view_state *view, uint32_t original, uint32_t count, lr_twin_edit_fn *edit)
{
    for (uint32_t number = 0, index; number < count; number++) {
        if (!lr_add_environment(view, original, &index)) return false;
        lr_view_environment *twin = &view->environments.items[index];
        twin->record.values.lights_shadowed = view->environments.items[original].record.values.lights_shadowed;
        edit(view, &twin->record, number);
        twin->key = lr_environment_key_of(&twin->record.values);
    }
    return true;
}

bool lr_make_twins(lr_view_state *view, unsigned kinds, uint32_t count, lr_twin_edit_fn *edit, lr_twins *twins)
{
    const lr_span items = view->cameras.items[0].items;
    const size_t originals = view->environments.count;
    uint32_t *firsts = NULL;
    for (uint32_t i = items.first, index; kinds && i < items.first + items.count; i++) {
        if (!(lr_state_at(view, i)->kind & kinds)) continue;
        if (!firsts) {
            // The camera's own always has twins, which a backdrop is drawn in.
            if (!(firsts = lr_arena_allocate_zeroed(&view->arena, originals, sizeof *firsts))) return false;
            firsts[0] = (uint32_t)originals;
            if (!add_twins(view, 0, count, edit)) return false;
        }
        if (!view->scene->scope_count) break;
        if (!lr_environment_for(view, &lr_state_at(view, i)->destination, &index)) return false;
        if (firsts[index]) continue;
        firsts[index] = (uint32_t)view->environments.count;
        if (!add_twins(view, index, count, edit)) return false;
    }
    *twins = firsts;
    return true;
}

bool lr_add_twin_passes(lr_planner *planner, lr_view_state *view, lr_pass pass, lr_span items, lr_twins twins,
                        uint32_t number)
{
    const lr_camera_state *latest = &view->cameras.items[0];
    if (!lr_add_pass(planner, &pass)) return false;
    pass.clear = 0;
    for (uint32_t first = items.first, limit = first + items.count, end; first < limit; first = end) {
        const uint32_t subtree = lr_state_at(view, first)->destination.subtree;
        const uint32_t environment = lr_memo_at(planner, view, first)->environment;
        for (end = first + 1; end < limit && lr_state_at(view, end)->destination.subtree == subtree &&
                              lr_memo_at(planner, view, end)->environment == environment;)
            end++;
        const lr_camera_state *camera = lr_camera_of_subtree(view, subtree);
        lr_look_through(&pass, camera);
        if ((camera != latest && !lr_add_pass(planner, &pass)) ||
            !lr_add_items(planner, view, camera, (lr_span){first, end - first}, twins[environment] + number))
            return false;
        latest = camera;
    }
    return true;
}

bool lr_relist_items(lr_view_state *view, lr_item_filter_fn *is_wanted, lr_span *listed)
{
    const lr_span items = view->cameras.items[0].items;
    lr_indices *order = &view->order;
    if (!LR_RESERVE(view->context, order, order->count + items.count)) return false;
    listed->first = (uint32_t)order->count;
    for (uint32_t i = items.first; i < items.first + items.count; i++)
        if (is_wanted(view, i)) order->items[order->count++] = order->items[i];
    listed->count = (uint32_t)order->count - listed->first;
    return true;
}
