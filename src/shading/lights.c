// How much of a light reaches a point, for every kind of material: distance, the spot's cone and shadows.
#include "shading/surface.h"

#define FIELD(name) lr_read_float(b, light, offsetof(lr_light, name))

// A point is looked up this many shadow texels off its surface, and towards the light, so that it cannot shade itself.
static const float normal_bias = 2, light_bias = 1;

lr_values lr_direction_to(lr_builder *b, lr_values homogeneous, lr_values position)
{
    return lr_add_scaled3(b, homogeneous, position, lr_affine(b, homogeneous.at[3], -1, 0));
}

static lr_value distance_falloff(lr_builder *b, lr_fields light, uint8_t terms, lr_value square)
{
    lr_value share = lr_emit_constant(b, 1);
    if (terms & LR_TERM_ATTENUATION) {
        lr_value distance = lr_times(b, square, lr_inverse_root(b, square));
        lr_value divisor = lr_plus(b, lr_times(b, distance, FIELD(linear_attenuation)), FIELD(constant_attenuation));
        divisor = lr_plus(b, lr_times(b, square, FIELD(quadratic_attenuation)), divisor);
        share = lr_reciprocal(b, lr_at_least(b, divisor, 1e-12f));
    }
    if (terms & LR_TERM_RANGE) {
        lr_value ratio = lr_over(b, square, lr_times(b, FIELD(range), FIELD(range)));
        share = lr_times(b, share, lr_saturate(b, lr_one_minus(b, lr_times(b, ratio, ratio))));
    }
    return share;
}

static lr_value cone_falloff(lr_builder *b, lr_fields light, uint8_t terms, lr_values direction)
{
    lr_values axis = lr_unit3(b, lr_read_vector(b, light, offsetof(lr_light, direction)));
    lr_value cosine = lr_dot3(b, direction, lr_scaled3(b, axis, lr_emit_constant(b, -1)));
    lr_value edge = lr_emit1(b, LR_OP_COSINE, FIELD(spot_cutoff));
    if (!(terms & LR_TERM_INNER_CONE))
        return lr_times(b, lr_below(b, edge, cosine), lr_power(b, cosine, FIELD(spot_exponent)));
    lr_value width = lr_at_least(b, lr_minus(b, lr_emit1(b, LR_OP_COSINE, FIELD(spot_inner)), edge), 0.001f);
    lr_value share = lr_saturate(b, lr_over(b, lr_minus(b, cosine, edge), width));
    return lr_times(b, share, share);
}

// The vertex in the shadow map's space, after the offsets of Holbert, "Saying Goodbye to Shadow Acne", 2011.
static lr_values shadow_coordinates(const lr_surface *surface, lr_fields shadow, lr_fields light)
{
    lr_builder *b = surface->b;
    lr_values source = lr_read_vector(b, light, offsetof(lr_light, position));
    lr_values direction = lr_unit3(b, lr_direction_to(b, source, surface->position));
    lr_values normal = lr_unit3(b, surface->normal);
    lr_value side = lr_below(b, lr_dot3(b, normal, direction), lr_emit_constant(b, 0));
    lr_values offset = lr_scaled3(b, normal, lr_affine(b, side, -2 * normal_bias, normal_bias));
    offset = lr_add_scaled3(b, offset, direction, lr_emit_constant(b, light_bias));

    lr_value w = lr_apply_matrix(b, shadow, offsetof(lr_shadow, matrix), UINT16_MAX, surface->position).at[3];
    lr_value texel = lr_times(b, w, lr_read_float(b, shadow, offsetof(lr_shadow, texel_size)));
    lr_values moved = lr_add_scaled3(b, surface->position, offset, texel);
    return lr_apply_matrix(b, shadow, offsetof(lr_shadow, matrix), UINT16_MAX, moved);
}

// Four bilinear comparisons, which together filter three texels by three.
static lr_value unshadowed_share(const lr_surface *surface, int n, lr_fields light)
{
    lr_builder *b = surface->b;
    lr_fields shadow = lr_environment_fields(offsetof(lr_environment, shadows) + n * sizeof(lr_shadow));
    lr_values at = lr_varying4(b, LR_OP_INTERPOLATE, shadow_coordinates(surface, shadow, light));
    at = lr_scaled3(b, at, lr_reciprocal(b, lr_at_least(b, at.at[3], 1e-20f)));
    lr_value step = lr_read_float(b, shadow, offsetof(lr_shadow, texel_step)), sum = lr_emit_constant(b, 0);
    for (int tap = 0; tap < 4; tap++) {
        lr_lookup lookup = {.sampler = surface->structure->shadow_samplers[n], .reference = lr_saturate(b, at.at[2])};
        for (int i = 0; i < 3; i++) lookup.coordinates[i] = lookup.dx[i] = lookup.dy[i] = LR_NO_VALUE;
        for (int i = 0; i < 2; i++)
            lookup.coordinates[i] = lr_plus(b, at.at[i], lr_affine(b, step, tap >> i & 1 ? 0.5f : -0.5f, 0));
        sum = lr_plus(b, sum, lr_emit_lookup(b, lookup, true).at[0]);
    }
    return lr_affine(b, sum, 0.25f, 0);
}

lr_arrival lr_light_arrival(const lr_surface *surface, int n, lr_values position)
{
    lr_builder *b = surface->b;
    const lr_structure *s = surface->structure;
    uint8_t terms = s->light_terms[n];
    lr_fields light = lr_setting_fields(LR_SETTING_LIGHT, n);
    if (s->lights_given >> n & 1)
        light = lr_environment_fields(offsetof(lr_environment, lights) + n * sizeof(lr_light));

    lr_values towards = lr_read_vector(b, light, offsetof(lr_light, position));
    if (terms & LR_TERM_FROM_EYE) towards = lr_constants(b, 0, 0, 1, 0);
    if (terms & LR_TERM_POSITION)
        towards = lr_each3(b, LR_OP_SUBTRACT, lr_scaled3(b, towards, lr_reciprocal(b, towards.at[3])), position);
    lr_arrival arrival = {.light = light, .direction = lr_unit3(b, towards)};
    arrival.reach = distance_falloff(b, light, terms, lr_dot3(b, towards, towards));
    if (terms & LR_TERM_SPOT)
        arrival.reach = lr_times(b, arrival.reach, cone_falloff(b, light, terms, arrival.direction));
    arrival.direct = arrival.reach;
    if (s->lights_shadowed >> n & 1) arrival.direct = lr_times(b, arrival.reach, unshadowed_share(surface, n, light));
    return arrival;
}
