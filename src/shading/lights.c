// How much of a light reaches a point, for every kind of material: distance, the spot's cone and shadows.
#include "shading/surface.h"

#define FIELD(name) lr_read_float(b, light, offsetof(lr_light, name))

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

lr_arrival lr_light_arrival(const lr_surface *surface, int n, lr_values position)
{
    lr_builder *b = surface->b;
    const lr_structure *s = surface->structure;
    uint8_t terms = s->light_terms[n];
    lr_fields light = lr_setting_fields(LR_SETTING_LIGHT, n);
    if (n >= LR_MAX_LIGHTS || s->lights_given >> n & 1)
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
    if (s->lights_shadowed >> n & 1) arrival.direct = lr_times(b, arrival.reach, lr_unshadowed_share(surface, n));
    return arrival;
}
