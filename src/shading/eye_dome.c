// Eye-dome lighting (Boucheny, "Visualisation scientifique de grands volumes de données", 2009): a point is darker the
// farther it lies behind its neighbours on the screen. That is measured in pixels, so it suits any scale and
// projection.
#include "shading/surface.h"

// How often a colour is halved when all neighbours are in front by their distance on the screen.
static const float strength = 0.9f;

// No neighbour counts as more, so that what shows through the gaps of a sparse cloud is not black.
static const float steepest = 4;

lr_value lr_eye_dome_share(const lr_surface *surface)
{
    static const float axes[][2] = {{2, 0}, {1, 1}, {0, 2}, {-1, 1}};
    lr_builder *b = surface->b;
    if (!(surface->structure->view.darkening & LR_DARKEN_BY_EYE_DOME)) return lr_emit_constant(b, 1);
    const lr_values place = lr_place_in_viewport(b);
    const lr_value distance = lr_pixel_distance(surface), radius = LR_SCREEN_SPACE(dome_radius);
    const lr_value unit =
        lr_reciprocal(b, lr_times(b, lr_pixel_size_at(b, distance), lr_affine(b, radius, 2 * steepest, 0)));
    lr_value sum = lr_emit_constant(b, 0);
    for (size_t i = 0; i < LR_COUNT_OF(axes); i++) {
        lr_value ahead[2];
        for (int side = 0; side < 2; side++) {
            const float sign = side ? -1 : 1;
            const lr_value other = lr_distance_near(b, surface->structure->screen_sampler, place,
                                                    lr_affine(b, radius, sign * axes[i][0], 0),
                                                    lr_affine(b, radius, sign * axes[i][1], 0));
            ahead[side] = lr_times(b, lr_minus(b, distance, other), unit);
        }
        // At a slope's near rim no neighbour is in front. The one behind tells the slope, or the rim would be bright.
        lr_value behind = lr_affine(b, lr_emit2(b, LR_OP_MAX, ahead[0], ahead[1]), -1, 0);
        behind = lr_emit_select(b, lr_below(b, behind, lr_emit_constant(b, 1)), behind, lr_emit_constant(b, 0));
        sum = lr_plus(b, sum,
                      lr_emit2(b, LR_OP_MAX, behind, lr_plus(b, lr_saturate(b, ahead[0]), lr_saturate(b, ahead[1]))));
    }
    const size_t neighbours = 2 * LR_COUNT_OF(axes);
    return lr_emit1(b, LR_OP_EXP2, lr_affine(b, sum, -strength * steepest / (float)neighbours, 0));
}
