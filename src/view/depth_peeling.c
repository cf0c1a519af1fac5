// Transparency that does not depend on order, after Everitt, "Interactive Order-Independent Transparency", 2001.
//
// Only distances are peeled. They cut space into layers with one surface each, and the transparent items are then drawn
// into the picture itself once for each layer, from the back. So each keeps its own way of blending and its smooth
// edges, and none is lost: those that are not peeled off share the last layer, in their sorted order.
#include "view/planner.h"

// The numbers of an environment's twins. There is one more layer than there are bounds.
enum { FIRST_BOUND = 0, FIRST_LAYER = LR_PEELS, DEPTHS = FIRST_LAYER + LR_PEELS + 1, TWINS };

static void edit_twin(const lr_view_state *view, lr_environment_record *twin, uint32_t number)
{
    lr_texture_record *const *bounds = view->images + LR_VIEW_LAYER_BOUNDS;
    const uint32_t layer = number < FIRST_LAYER ? number : number - FIRST_LAYER;
    twin->values.view.peeling = number < FIRST_LAYER ? LR_PEEL_BOUND
                                : number < DEPTHS    ? LR_PEEL_COLORS
                                                     : LR_PEEL_DEPTHS;
    if (number == DEPTHS) return;
    // The first layer has no start, and the last no end. Any image does for those, since the span overrules it.
    twin->textures[LR_TEXTURE_LAYER_START] = bounds[(layer + LR_PEELS - 1) % LR_PEELS];
    twin->textures[LR_TEXTURE_LAYER_END] = bounds[layer % LR_PEELS];
    lr_screen_space *space = &twin->values.screen_space;
    *space = lr_screen_space_of(view);
    space->layer_span[0] = layer == 0 ? -INFINITY : INFINITY;
    space->layer_span[1] = layer == LR_PEELS ? INFINITY : -INFINITY;
    if (number < FIRST_LAYER) lr_turn_twin_aside(twin, LR_OUTPUT_COLOR);
}

static bool is_transparent(const lr_view_state *view, size_t position)
{
    return lr_state_at(view, position)->kind == LR_SURFACE_TRANSPARENT;
}

bool lr_prepare_layers(lr_planner *planner, lr_view_state *view)
{
    const lr_span items = view->cameras.items[0].items;
    bool wanted = false;
    for (uint32_t i = 0; view->findings.params.effects.depth_peeling && i < items.count && !wanted; i++)
        wanted = is_transparent(view, items.first + i);
    for (int i = 0; i < LR_PEELS; i++)
        if (!lr_keep_view_image(planner, view, LR_VIEW_LAYER_BOUNDS + i, wanted, 1, LR_PIXELS_FLOAT)) return false;
    const size_t first = view->environments.count;
    if (!lr_make_twins(view, wanted ? LR_SURFACE_TRANSPARENT : 0, TWINS, edit_twin, &view->layer_twins)) return false;
    for (size_t i = first; i < view->environments.count; i++)
        view->environments.items[i].record.values.screen_space.layer_thickness =
            planner->picture.samples > 1 ? 0.25f : 0.01f;
    return true;
}

// What hides others comes first in its bin, and what cannot be peeled last.
static bool gather_in_bins(lr_planner *planner, lr_view_state *view)
{
    static const unsigned turns[] = {LR_SURFACE_SOLID | LR_SURFACE_GLASS, LR_SURFACE_TRANSPARENT, LR_SURFACE_OTHER};
    const lr_span items = view->cameras.items[0].items;
    if (!LR_RESERVE(planner->context, &planner->spare, items.count)) return false;
    for (uint32_t first = items.first, limit = first + items.count, end; first < limit; first = end) {
        const lr_destination *bin = &lr_state_at(view, first)->destination;
        unsigned kinds = 0;
        for (end = first; end < limit && lr_share_a_bin(bin, &lr_state_at(view, end)->destination); end++)
            kinds |= lr_state_at(view, end)->kind;
        if (!(kinds & LR_SURFACE_TRANSPARENT)) continue;
        uint32_t *next = planner->spare.items;
        for (size_t turn = 0; turn < LR_COUNT_OF(turns); turn++)
            for (uint32_t i = first; i < end; i++)
                if (lr_state_at(view, i)->kind & turns[turn]) *next++ = view->order.items[i];
        memcpy(view->order.items + first, planner->spare.items, (end - first) * sizeof *next);
    }
    return true;
}

// In pixels. Points and lines reach past their boxes.
static int margin_of(const lr_view_state *view, lr_span items)
{
    for (uint32_t i = items.first; i < items.first + items.count; i++) {
        const lr_mesh_slot *mesh = lr_item_mesh(view, lr_item_at(view, i));
        const lr_polygon_modes *modes = lr_settings_value(&lr_state_at(view, i)->settings, LR_SETTING_POLYGON_MODE, 0);
        if (mesh->layout.topology != LR_TOPOLOGY_TRIANGLES || mesh->part_count > 1 || modes->front != LR_POLYGON_FILL ||
            modes->back != LR_POLYGON_FILL || view->findings.params.overrides.polygon_mode)
            return LR_MAX_WIDTH;
    }
    return 2;
}

bool lr_plan_layer_bounds(lr_planner *planner, lr_view_state *view, lr_pass pass)
{
    if (!view->layer_twins) return true;
    lr_span items;
    if (!gather_in_bins(planner, view) || !lr_relist_items(view, is_transparent, &items)) return false;
    pass.clear_color = (lr_color){.r = LR_FAR_AWAY};
    pass.needed = lr_rect_of_items(view, items, margin_of(view, items));
    for (uint32_t i = 0; i < LR_PEELS; i++)
        if (!lr_add_twin_passes(planner, view, lr_pass_aside(view, pass, LR_VIEW_LAYER_BOUNDS + i, LR_OUTPUT_COLOR),
                                items, view->layer_twins, FIRST_BOUND + i))
            return false;
    return true;
}

bool lr_plan_layers(lr_planner *planner, lr_view_state *view, lr_pass pass, lr_span items)
{
    for (uint32_t layer = LR_PEELS + 1; layer--;)
        if (!lr_add_twin_passes(planner, view, pass, items, view->layer_twins, FIRST_LAYER + layer)) return false;
    return true;
}

static bool writes_depth(const lr_view_state *view, size_t position)
{
    const lr_depth *depth = lr_settings_value(&lr_state_at(view, position)->settings, LR_SETTING_DEPTH, 0);
    return is_transparent(view, position) && depth->write;
}

// Depths, ids and normals end up as they would without peeling.
bool lr_plan_layer_depths(lr_planner *planner, lr_view_state *view, lr_pass pass)
{
    if (!view->layer_twins) return true;
    lr_span items;
    return lr_relist_items(view, writes_depth, &items) &&
           (!items.count || lr_add_twin_passes(planner, view, pass, items, view->layer_twins, DEPTHS));
}
