// What depth peeling changes in a pipeline: its raster state, its structure and its program. See view/depth_peeling.c.
#include "shading/surface.h"

void lr_describe_peeling_raster(const lr_pipeline_desc *desc, lr_raster *raster)
{
    const lr_peeling peeling = desc->environment.view.peeling;
    if (peeling == LR_PEEL_COLORS) raster->depth.write = false;
    if (peeling == LR_NO_PEELING || peeling == LR_PEEL_COLORS) return;
    const bool bounds = peeling == LR_PEEL_BOUND;
    raster->blend = raster->linear_blend = false;
    raster->color_mask = (lr_color_mask){bounds, bounds, bounds, bounds};
    raster->depth.write |= bounds;
}

void lr_describe_peeling(const lr_pipeline_desc *desc, lr_structure *s, lr_sampler_list *samplers)
{
    s->view.peeling = desc->environment.view.peeling;
    if (s->view.peeling == LR_PEEL_BOUND || s->view.peeling == LR_PEEL_COLORS)
        s->screen_sampler = lr_add_screen_sampler(samplers, LR_TEXTURE_LAYER_START);
    if (s->view.peeling == LR_PEEL_COLORS) lr_add_screen_sampler(samplers, LR_TEXTURE_LAYER_END);
}

static lr_value bound_in(const lr_surface *surface, int sampler)
{
    lr_builder *b = surface->b;
    const lr_value zero = lr_emit_constant(b, 0);
    return lr_texel_near(b, (uint8_t)(surface->structure->screen_sampler + sampler), false, lr_place_in_viewport(b),
                         zero, zero)
        .at[0];
}

// All layers have one program, so they round alike, and each surface lies in exactly one.
lr_value lr_is_in_layer(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    const lr_value distance = lr_pixel_distance(surface);
    const lr_value started =
        lr_below(b, lr_emit2(b, LR_OP_MIN, bound_in(surface, 0), LR_SCREEN_SPACE(layer_span[0])), distance);
    if (surface->structure->view.peeling == LR_PEEL_BOUND) return started;
    const lr_value ended =
        lr_below(b, lr_emit2(b, LR_OP_MAX, bound_in(surface, 1), LR_SCREEN_SPACE(layer_span[1])), distance);
    return lr_emit_select(b, ended, lr_emit_constant(b, 0), started);
}

// A layer is thick enough to hold surfaces that lie in one plane, which so keep their order. With several samples it
// also holds the neighbouring triangles that cover a part of the pixel.
lr_value lr_layer_bound(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    const lr_value distance = lr_pixel_distance(surface);
    lr_value pixel = lr_pixel_size_at(b, distance);
    for (lr_op op = LR_OP_DX; op <= LR_OP_DY && surface->structure->topology == LR_TOPOLOGY_TRIANGLES; op++)
        pixel = lr_plus(b, pixel, lr_emit1(b, LR_OP_ABS, lr_emit_gradient(b, op, distance)));
    const lr_value rounding = lr_affine(b, lr_emit1(b, LR_OP_ABS, distance), 4e-6f, 0);
    return lr_plus(b, distance, lr_plus(b, lr_times(b, pixel, LR_SCREEN_SPACE(layer_thickness)), rounding));
}
