// The passes of ambient occlusion and of eye-dome lighting. Both start from a picture of the solid surfaces' distances.
// The surfaces then darken themselves as they are drawn, so fog, glass and multisampling need no care.
#include "view/planner.h"

enum { BLUR_MARGIN = 20 }; // In pixels: more than the blur and a face's own lookups reach together.

static lr_topology topology_at(const lr_view_state *view, size_t position)
{
    return lr_item_mesh(view, lr_item_at(view, position))->layout.topology;
}

static bool is_dotted(const lr_view_state *view, size_t position)
{
    const lr_polygon_modes *modes =
        lr_settings_value(&lr_state_at(view, position)->settings, LR_SETTING_POLYGON_MODE, 0);
    return topology_at(view, position) == LR_TOPOLOGY_POINTS || modes->front == LR_POLYGON_POINTS ||
           view->findings.params.overrides.polygon_mode == LR_POLYGON_POINTS;
}

// The effects that were asked for, and that something in sight takes.
static uint8_t find_darkening(const lr_view_state *view)
{
    const lr_effects *effects = &view->findings.params.effects;
    const unsigned wanted =
        effects->ambient_occlusion * LR_DARKEN_BY_OCCLUSION | effects->eye_dome * LR_DARKEN_BY_EYE_DOME;
    const lr_span items = view->cameras.items[0].items;
    unsigned found = 0;
    for (uint32_t i = items.first; found != wanted && i < items.first + items.count; i++)
        if (lr_state_at(view, i)->kind == LR_SURFACE_SOLID)
            found |= wanted & (is_dotted(view, i) ? LR_DARKEN_BY_EYE_DOME : LR_DARKEN_BY_OCCLUSION);
    return (uint8_t)found;
}

static void write_distances(const lr_view_state *view, lr_environment_record *twin, uint32_t number)
{
    (void)view, (void)number;
    lr_turn_twin_aside(twin, LR_OUTPUT_DISTANCE);
}

bool lr_prepare_darkening(lr_planner *planner, lr_view_state *view)
{
    const uint8_t darkening = find_darkening(view);
    const bool occludes = darkening & LR_DARKEN_BY_OCCLUSION;
    const size_t count = view->environments.count;
    if (!lr_keep_view_image(planner, view, LR_VIEW_DISTANCES, darkening, 1, LR_PIXELS_FLOAT) ||
        !lr_keep_view_image(planner, view, LR_VIEW_OCCLUSION, occludes, 2, LR_PIXELS_RGBA_FLOAT) ||
        !lr_keep_view_image(planner, view, LR_VIEW_HALF_BLURRED, occludes, 2, LR_PIXELS_RGBA_FLOAT) ||
        !lr_make_twins(view, darkening ? LR_SURFACE_SOLID : 0, 1, write_distances, &view->distance_twins))
        return false;
    for (size_t i = 0; darkening && i < count; i++) {
        lr_view_environment *environment = &view->environments.items[i];
        environment->key.view.darkening = environment->record.values.view.darkening = darkening;
        environment->record.values.screen_space = lr_screen_space_of(view);
        environment->record.textures[LR_TEXTURE_DISTANCES] = view->images[LR_VIEW_DISTANCES];
        environment->record.textures[LR_TEXTURE_OCCLUSION] = view->images[LR_VIEW_OCCLUSION];
    }
    return true;
}

// Lines have no bulk to block light with. Nor have points, but the dome needs them.
static bool has_distances(const lr_view_state *view, size_t position)
{
    const lr_topology topology = topology_at(view, position);
    return lr_state_at(view, position)->kind == LR_SURFACE_SOLID &&
           (topology == LR_TOPOLOGY_TRIANGLES || lr_item_mesh(view, lr_item_at(view, position))->part_count > 1 ||
            (topology == LR_TOPOLOGY_POINTS && view->findings.params.effects.eye_dome));
}

bool lr_plan_darkening(lr_planner *planner, lr_view_state *view, lr_pass pass)
{
    static const struct {
        lr_screen_program program;
        lr_view_image from, to;
        float axis[2];
    } steps[] = {{LR_SCREEN_OCCLUSION, LR_VIEW_DISTANCES, LR_VIEW_OCCLUSION, {0}},
                 {LR_SCREEN_OCCLUSION_BLUR, LR_VIEW_OCCLUSION, LR_VIEW_HALF_BLURRED, {1, 0}},
                 {LR_SCREEN_OCCLUSION_BLUR, LR_VIEW_HALF_BLURRED, LR_VIEW_OCCLUSION, {0, 1}}};
    if (!view->distance_twins) return true;
    lr_span solids;
    if (!lr_relist_items(view, has_distances, &solids) ||
        !lr_add_twin_passes(planner, view, lr_pass_aside(view, pass, LR_VIEW_DISTANCES, LR_OUTPUT_DISTANCE), solids,
                            view->distance_twins, 0))
        return false;
    if (!view->images[LR_VIEW_OCCLUSION]) return true;
    const lr_rect covered = lr_rect_of_items(view, solids, BLUR_MARGIN);
    const lr_rect halved = {covered.x / 2, covered.y / 2, (covered.x % 2 + covered.width + 1) / 2,
                            (covered.y % 2 + covered.height + 1) / 2};
    for (size_t i = 0; i < LR_COUNT_OF(steps); i++) {
        lr_environment_record inputs = {.values = {.view.screen_program = (uint8_t)steps[i].program,
                                                   .screen_space = lr_screen_space_of(view),
                                                   .screen = {{steps[i].axis[0], steps[i].axis[1]}}},
                                        .textures = {view->images[steps[i].from]}};
        lr_turn_twin_aside(&inputs, LR_OUTPUT_COLOR);
        pass = lr_pass_to_image(view->images[steps[i].to], LR_OUTPUT_COLOR, LR_NO_DEPTH);
        pass.clear = LR_CLEAR_COLOR; // That spares loading what the image held.
        pass.needed = halved;
        if (!lr_add_screen_pass(planner, view, pass, &inputs)) return false;
    }
    return true;
}
