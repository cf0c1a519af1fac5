// What is seen through glass. The view's other surfaces are drawn a second time, as light that is not yet tone mapped,
// into a texture that transmitting materials read. So one glass does not show through another.
#include "view/planner.h"

static bool sees_glass(const lr_view_state *view)
{
    const lr_span items = view->cameras.items[0].items;
    if (!view->scene->transmit_count || !(view->findings.params.outputs >> LR_OUTPUT_COLOR & 1)) return false;
    for (uint32_t i = items.first; i < items.first + items.count; i++)
        if (lr_state_at(view, i)->transmits) return true;
    return false;
}

static void hold_light(const lr_view_state *view, lr_environment_record *twin, uint32_t number)
{
    (void)view, (void)number;
    lr_turn_twin_aside(twin, LR_OUTPUT_COLOR);
    twin->values.view.holds_light = true;
}

bool lr_prepare_glass(lr_planner *planner, lr_view_state *view)
{
    const bool wanted = sees_glass(view);
    if (!lr_keep_view_image(planner, view, LR_VIEW_BEHIND, wanted, 1, LR_PIXELS_RGBA_FLOAT) ||
        !lr_make_twins(view, wanted ? LR_SURFACE_ANY : 0, 1, hold_light, &view->glass_twins))
        return false;
    if (!wanted) return true;
    const lr_view_camera *camera = &view->cameras.items[0].camera;
    const int width = camera->viewport.width, height = camera->viewport.height;
    const lr_mat4 to_map = lr_mat4_compose((lr_vec3){0.5, 0.5, 0}, (lr_quat){0, 0, 0, 1}, (lr_vec3){0.5, 0.5, 1});
    const lr_behind behind = {lr_mat4_multiply(to_map, camera->projection),
                              {1.0f / (float)width, 1.0f / (float)height},
                              log2f((float)LR_MAX(width, height))};
    const lr_span items = view->cameras.items[0].items;
    for (uint32_t i = items.first, index; i < items.first + items.count; i++) {
        if (!lr_state_at(view, i)->transmits) continue;
        if (!lr_environment_for(view, &lr_state_at(view, i)->destination, &index)) return false;
        lr_view_environment *environment = &view->environments.items[index];
        environment->key.view.sees_behind = environment->record.values.view.sees_behind = true;
        environment->record.values.behind = behind;
        environment->record.textures[LR_TEXTURE_BEHIND] = view->images[LR_VIEW_BEHIND];
    }
    return true;
}

static bool is_no_glass(const lr_view_state *view, size_t position) { return !lr_state_at(view, position)->transmits; }

bool lr_plan_behind_glass(lr_planner *planner, lr_view_state *view, lr_pass pass)
{
    if (!view->glass_twins) return true;
    const lr_view_params *params = &view->findings.params;
    pass = lr_pass_aside(view, pass, LR_VIEW_BEHIND, LR_OUTPUT_COLOR);
    pass.clear_color = lr_light_of_color(pass.clear_color, params->light.tone_mapping == LR_TONE_MAPPING_NEUTRAL);
    if (params->light.shown || params->transparent) {
        if (!lr_plan_backdrop(planner, view, &pass, view->glass_twins[0])) return false;
        pass.clear = 0;
    }
    lr_span items;
    return lr_relist_items(view, is_no_glass, &items) &&
           lr_add_twin_passes(planner, view, pass, items, view->glass_twins, 0);
}
