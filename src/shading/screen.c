// The programs of passes that cover a viewport. Each draws one triangle whose positions are in clip space.
#include "shading/surface.h"

void lr_describe_screen_program(lr_screen_program program, lr_sampler_list *samplers)
{
    if (program == LR_SCREEN_OCCLUSION || program == LR_SCREEN_OCCLUSION_BLUR)
        lr_add_screen_sampler(samplers, 0);
    else
        samplers->items[samplers->count++] = lr_panorama_sampler(0, program == LR_SCREEN_BLURRED_PANORAMA);
}

static lr_values vector_of(lr_builder *b, size_t index)
{
    return lr_read_color(b, lr_environment_fields(offsetof(lr_environment, screen)), index * sizeof(float[4]));
}

static lr_values show_panorama(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    const lr_view_traits *view = &surface->structure->view;
    lr_values direction = vector_of(b, 2), numbers = vector_of(b, 3);
    for (size_t i = 0; i < 2; i++)
        direction = lr_add_scaled3(b, direction, vector_of(b, i), surface->object_position.at[i]);
    direction = lr_varying4(b, LR_OP_INTERPOLATE, direction);
    lr_values light = lr_emit_lookup(b, lr_panorama_lookup(b, 0, direction, numbers.at[1]), false);
    if (view->screen_program == LR_SCREEN_SRGB_PANORAMA) light = lr_to_linear(b, light);
    for (int i = 0; i < 3; i++) light.at[i] = lr_at_most(b, lr_at_least(b, light.at[i], 0), LR_BRIGHTEST);
    light = lr_tone_map(b, view, lr_scaled3(b, light, numbers.at[0]), lr_emit_constant(b, 1));
    light.at[3] = lr_emit_constant(b, 1);
    return view->holds_light ? light : lr_to_srgb(b, light);
}

lr_results lr_write_screen_program(lr_builder *b, const lr_structure *structure)
{
    lr_surface surface = {.b = b, .structure = structure};
    lr_results results = lr_no_results();
    lr_place_vertex(&surface);
    switch (structure->view.screen_program) {
    case LR_SCREEN_OCCLUSION: results.color = lr_find_occlusion(b); break;
    case LR_SCREEN_OCCLUSION_BLUR: results.color = lr_blur_occlusion(b); break;
    default: results.color = show_panorama(&surface);
    }
    return results;
}
