// What is seen through glass: the view's other surfaces, where the refracted ray leaves the volume, blurred by the
// roughness. Where the view has not drawn those, it is the surroundings.
#include "shading/physical.h"

#define FIELD(name) lr_environment_fields(offsetof(lr_environment, behind) + offsetof(lr_behind, name))

// Snell's law. An index of 0 stands for an infinite one.
static lr_values refracted(lr_builder *b, const lr_matter *m, lr_value ior)
{
    lr_value ratio = lr_emit_select(b, ior, lr_reciprocal(b, lr_at_least(b, ior, 1)), lr_emit_constant(b, 0));
    lr_value sine2 = lr_times(b, lr_one_minus(b, lr_square(b, m->facets.facing)), lr_square(b, ratio));
    lr_value cosine = lr_emit1(b, LR_OP_SQRT, lr_at_least(b, lr_one_minus(b, sine2), 0));
    return lr_add_scaled3(b, lr_scaled3(b, m->view, lr_affine(b, ratio, -1, 0)), m->facets.normal,
                          lr_minus(b, lr_times(b, m->facets.facing, ratio), cosine));
}

// The root mean square of the model-view matrix's scales.
static lr_value mesh_scale(lr_builder *b)
{
    lr_value sum = lr_emit_constant(b, 0);
    for (uint32_t row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            sum = lr_plus(b, lr_square(b, lr_emit_input(b, LR_OP_MATRIX, LR_RATE_INSTANCE, row, column)), sum);
    return lr_emit1(b, LR_OP_SQRT, lr_affine(b, sum, 1.0f / 3, 0));
}

// Four taps, a texel of their level apart, hide the squares of the mipmaps.
static lr_values look_behind(const lr_surface *surface, lr_values point, lr_value blur)
{
    static const float taps[4][2] = {{0.6f, 0.2f}, {-0.2f, 0.6f}, {-0.6f, -0.2f}, {0.2f, -0.6f}};
    lr_builder *b = surface->b;
    point.at[3] = lr_emit_constant(b, 1);
    lr_values at = lr_apply_matrix(b, FIELD(matrix), 0, UINT16_MAX, point), sum = lr_constants(b, 0, 0, 0, 0);
    at = lr_scaled3(b, at, lr_reciprocal(b, lr_at_least(b, at.at[3], 1e-20f)));
    lr_value level = lr_times(b, blur, lr_read_float(b, FIELD(levels), 0));
    lr_value reach = lr_affine(b, lr_emit1(b, LR_OP_EXP2, level), 1, -1);
    for (size_t tap = 0; tap < LR_COUNT_OF(taps); tap++) {
        lr_value place[2];
        for (size_t i = 0; i < 2; i++) {
            lr_value step = lr_affine(b, lr_read_float(b, FIELD(texel), i * sizeof(float)), taps[tap][i], 0);
            place[i] = lr_plus(b, lr_times(b, reach, step), at.at[i]);
        }
        lr_lookup lookup = lr_lookup_at_level(surface->structure->behind_sampler, place[0], place[1], level);
        sum = lr_add_scaled3(b, sum, lr_emit_lookup(b, lookup, false), lr_emit_constant(b, 0.25f));
    }
    return sum;
}

static lr_values light_along(const lr_surface *surface, const lr_matter *m, lr_value ior, lr_value length)
{
    lr_builder *b = surface->b;
    lr_values ray = refracted(b, m, ior);
    // A surface between equal media bends nothing, however rough it is.
    lr_value blur = lr_times(b, m->facets.roughness, lr_saturate(b, lr_affine(b, ior, 2, -2)));
    if (surface->structure->view.sees_behind)
        return look_behind(surface, lr_add_scaled3(b, m->position, ray, length), blur);
    ray = lr_select_each(b, length, ray, lr_scaled3(b, m->view, lr_emit_constant(b, -1)));
    return lr_radiance_from(surface, ray, lr_square(b, lr_square(b, blur)));
}

lr_values lr_transmitted_light(const lr_surface *surface, const lr_matter *m)
{
    lr_builder *b = surface->b;
    lr_value length = lr_times(b, m->thickness, mesh_scale(b));
    lr_values light = light_along(surface, m, m->ior, length);
    if (surface->structure->layers & LR_LAYER_DISPERSION) {
        // `dispersion` is 20 over Abbe's number, which compares the spread from red to blue with the index less 1.
        lr_value spread = lr_times(b, lr_affine(b, m->ior, 0.025f, -0.025f), LR_LAYER(dispersion));
        light.at[0] = light_along(surface, m, lr_minus(b, m->ior, spread), length).at[0];
        light.at[2] = light_along(surface, m, lr_plus(b, m->ior, spread), length).at[2];
    }
    if (!(surface->structure->layers & LR_LAYER_ATTENUATION)) return light;
    lr_value depth = lr_over(b, length, LR_LAYER(attenuation_distance));
    lr_values color = LR_LAYER_COLOR(attenuation_color);
    for (int i = 0; i < 3; i++) light.at[i] = lr_times(b, light.at[i], lr_power(b, color.at[i], depth));
    return light;
}

lr_sampler lr_behind_sampler(void)
{
    lr_texture texture = lr_default_texture(NULL);
    texture.wrap_s = texture.wrap_t = LR_WRAP_EDGE;
    return (lr_sampler){.texture = texture, .unit = -1, .environment_texture = LR_TEXTURE_BEHIND};
}
