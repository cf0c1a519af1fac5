// What effects share to read the images that earlier passes have made of the viewport.
#include "shading/surface.h"

uint8_t lr_add_screen_sampler(lr_sampler_list *samplers, int slot)
{
    lr_texture texture = lr_default_texture(NULL);
    texture.wrap_s = texture.wrap_t = LR_WRAP_BORDER;
    texture.min_filter = texture.mag_filter = LR_NEAREST;
    texture.border = (lr_color){0};
    samplers->items[samplers->count] =
        (lr_sampler){.texture = texture, .unit = -1, .environment_texture = (int8_t)slot};
    return (uint8_t)samplers->count++;
}

// Faces are occluded, and points are lit by the dome.
void lr_describe_darkening(const lr_pipeline_desc *desc, const lr_raster *raster, lr_structure *s,
                           lr_sampler_list *samplers)
{
    const bool has_shader = lr_settings_shader(desc->settings);
    const bool faces = s->topology == LR_TOPOLOGY_TRIANGLES && raster->polygon_modes.front == LR_POLYGON_FILL;
    if (!(s->outputs >> LR_OUTPUT_COLOR & 1) || desc->environment.marking || has_shader || s->spots) return;
    s->view.darkening = desc->environment.view.darkening & (faces       ? LR_DARKEN_BY_OCCLUSION
                                                            : s->points ? LR_DARKEN_BY_EYE_DOME
                                                                        : 0);
    if (s->view.darkening)
        s->screen_sampler = lr_add_screen_sampler(samplers, faces ? LR_TEXTURE_OCCLUSION : LR_TEXTURE_DISTANCES);
}

lr_values lr_place_in_viewport(lr_builder *b)
{
    lr_values place = lr_constants(b, 0, 0, 0, 0);
    for (int i = 0; i < 2; i++)
        place.at[i] = lr_minus(b, lr_emit_input(b, LR_OP_PIXEL, LR_RATE_PIXEL, 0, i), LR_SCREEN_SPACE(origin[i]));
    return place;
}

lr_value lr_pixel_distance(const lr_surface *surface)
{
    return lr_emit_varying(surface->b, LR_OP_INTERPOLATE, lr_affine(surface->b, surface->position.at[2], -1, 0));
}

lr_value lr_pixel_size_at(lr_builder *b, lr_value distance)
{
    return lr_plus(b, lr_times(b, distance, LR_SCREEN_SPACE(pixel_size[0])), LR_SCREEN_SPACE(pixel_size[1]));
}

lr_values lr_texel_near(lr_builder *b, uint8_t sampler, bool halved, lr_values place, lr_value x, lr_value y)
{
    const lr_value offsets[] = {x, y};
    for (int i = 0; i < 2; i++) {
        const lr_value texel = halved ? LR_SCREEN_SPACE(half_texel[i]) : LR_SCREEN_SPACE(texel[i]);
        place.at[i] = lr_plus(b, lr_times(b, offsets[i], texel), lr_times(b, place.at[i], texel));
    }
    return lr_emit_lookup(b, lr_lookup_at_level(sampler, place.at[0], place.at[1], lr_emit_constant(b, 0)), false);
}

lr_value lr_distance_near(lr_builder *b, uint8_t sampler, lr_values place, lr_value x, lr_value y)
{
    const lr_value distance = lr_texel_near(b, sampler, false, place, x, y).at[0];
    return lr_emit_select(b, distance, distance, lr_emit_constant(b, LR_FAR_AWAY));
}
