// Joins each unit's texture to the colour so far (OpenGL 2.1, section 3.8.13), and draws distance fields.
#include "image/image.h"
#include "shading/surface.h"

// A distance field changes by 1 across this many of its texels.
static const float field_span = 16;

typedef struct texture_unit {
    const lr_surface *surface;
    int n;
    lr_values primary, previous, constant;
} texture_unit;

static lr_values argument(const texture_unit *at, const lr_combiner_structure *combiner, int i)
{
    unsigned source = combiner->sources[i], operand = combiner->operands[i], unit = source - LR_SOURCE_UNIT0;
    lr_values value = at->surface->texels[unit < LR_MAX_TEXTURE_UNITS ? (int)unit : at->n];
    if (source == LR_SOURCE_CONSTANT) value = at->constant;
    if (source == LR_SOURCE_PRIMARY) value = at->primary;
    if (source == LR_SOURCE_PREVIOUS) value = at->previous;
    if (operand == LR_SRC_ALPHA || operand == LR_ONE_MINUS_SRC_ALPHA) value = lr_splat(value.at[3]);
    if (operand == LR_ONE_MINUS_SRC_COLOR || operand == LR_ONE_MINUS_SRC_ALPHA)
        for (int k = 0; k < 4; k++) value.at[k] = lr_one_minus(at->surface->b, value.at[k]);
    return value;
}

static lr_value combine_channel(lr_builder *b, lr_combine function, lr_values in[3], int k)
{
    lr_value x = in[0].at[k], y = in[1].at[k];
    switch (function) {
    case LR_COMBINE_REPLACE: return x;
    case LR_COMBINE_MODULATE: return lr_times(b, x, y);
    case LR_COMBINE_ADD: return lr_plus(b, x, y);
    case LR_COMBINE_ADD_SIGNED: return lr_affine(b, lr_plus(b, x, y), 1, -0.5f);
    case LR_COMBINE_SUBTRACT: return lr_minus(b, x, y);
    case LR_COMBINE_INTERPOLATE: return lr_mix(b, y, x, in[2].at[k]);
    default: break;
    }
    lr_values half = lr_splat(lr_emit_constant(b, 0.5f)), first = lr_each3(b, LR_OP_SUBTRACT, in[0], half);
    return lr_affine(b, lr_dot3(b, first, lr_each3(b, LR_OP_SUBTRACT, in[1], half)), 4, 0);
}

static lr_values combine(const texture_unit *at)
{
    lr_builder *b = at->surface->b;
    const lr_unit_structure *unit = &at->surface->structure->units[at->n];
    lr_values result;
    for (int k = 0; k < 4; k++) {
        bool alpha = k == 3 && unit->rgb.function != LR_COMBINE_DOT3_RGBA;
        const lr_combiner_structure *combiner = alpha ? &unit->alpha : &unit->rgb;
        size_t scale = alpha ? offsetof(lr_texture_env, alpha.scale) : offsetof(lr_texture_env, rgb.scale);
        lr_values in[3];
        for (int i = 0; i < 3; i++) in[i] = argument(at, combiner, i);
        result.at[k] = combine_channel(b, combiner->function, in, k);
        if (combiner->scaled)
            result.at[k] =
                lr_times(b, result.at[k], lr_read_float(b, lr_setting_fields(LR_SETTING_TEXTURE_ENV, at->n), scale));
    }
    return result;
}

// The older modes leave alone whatever the image's format lacks.
static lr_values apply_mode(const texture_unit *at)
{
    lr_builder *b = at->surface->b;
    const lr_unit_structure *unit = &at->surface->structure->units[at->n];
    lr_values texel = at->surface->texels[at->n], color = at->previous;
    if (unit->env_mode == LR_ENV_DECAL)
        return lr_pixel_channels(unit->format) < 3 ? color : lr_mix3(b, color, texel, lr_splat(texel.at[3]));
    for (int k = unit->format == LR_PIXELS_ALPHA ? 3 : 0; k < (lr_pixel_has_alpha(unit->format) ? 4 : 3); k++) {
        bool like_color = k < 3 || unit->format == LR_PIXELS_INTENSITY;
        lr_value *channel = &color.at[k];
        if (unit->env_mode == LR_ENV_REPLACE)
            *channel = texel.at[k];
        else if (unit->env_mode == LR_ENV_ADD && like_color)
            *channel = lr_plus(b, *channel, texel.at[k]);
        else if (unit->env_mode == LR_ENV_BLEND && like_color)
            *channel = lr_mix(b, *channel, at->constant.at[k], texel.at[k]);
        else
            *channel = lr_times(b, *channel, texel.at[k]);
    }
    return color;
}

// How many pixels a change of 1 in a unit's distance field is wide.
static lr_value field_pixels(const lr_surface *surface, int n)
{
    lr_builder *b = surface->b;
    lr_value sum = lr_emit_constant(b, 0);
    for (int i = 0; i < 4; i++) {
        lr_value step = lr_emit_gradient(b, i / 2 ? LR_OP_DY : LR_OP_DX, surface->coordinates[n].at[i % 2]);
        step = lr_times(b, step, lr_image_side(b, n, i % 2));
        sum = lr_plus(b, lr_times(b, step, step), sum);
    }
    return lr_affine(b, lr_inverse_root(b, sum), field_span * 1.41421356f, 0);
}

// Green, "Improved Alpha-Tested Magnification for Vector Textures and Special Effects", 2007.
static lr_values apply_distance_field(const lr_surface *surface, int n, lr_values color)
{
    lr_builder *b = surface->b;
    lr_value field = surface->texels[n].at[surface->structure->units[n].format == LR_PIXELS_ALPHA ? 3 : 0];
    // The field must reach far enough to fade out, however small the shape is drawn.
    lr_value pixels = lr_at_least(b, field_pixels(surface, n), 2), inside = lr_affine(b, field, 1, -0.5f);
    lr_value filled = lr_saturate(b, lr_affine(b, lr_times(b, inside, pixels), 1, 0.5f));
    color.at[3] = lr_times(b, color.at[3], filled);
    if (!surface->structure->outlined) return color;

    lr_fields fields = lr_setting_fields(LR_SETTING_DISTANCE_FIELD, 0);
    lr_values outline = lr_read_color(b, fields, offsetof(lr_distance_field, outline_color));
    inside = lr_plus(b, inside, lr_read_float(b, fields, offsetof(lr_distance_field, outline_width)));
    lr_value covered = lr_saturate(b, lr_affine(b, lr_times(b, inside, pixels), 1, 0.5f));
    covered = lr_emit2(b, LR_OP_MIN, covered, lr_times(b, field, pixels));
    lr_value ring = lr_at_least(b, lr_minus(b, covered, filled), 0);
    lr_value alpha = lr_plus(b, lr_times(b, ring, outline.at[3]), color.at[3]);
    color = lr_mix3(b, outline, color, lr_splat(lr_over(b, color.at[3], lr_at_least(b, alpha, 1e-6f))));
    color.at[3] = alpha;
    return color;
}

lr_values lr_apply_textures(const lr_surface *surface, lr_values primary)
{
    lr_builder *b = surface->b;
    texture_unit at = {.surface = surface, .primary = primary, .previous = primary};
    for (; at.n < LR_MAX_TEXTURE_UNITS; at.n++) {
        const lr_unit_structure *unit = &surface->structure->units[at.n];
        if (!(surface->structure->units_on >> at.n & 1)) continue;
        lr_fields env = lr_setting_fields(LR_SETTING_TEXTURE_ENV, at.n);
        at.constant = lr_saturate4(b, lr_read_color(b, env, offsetof(lr_texture_env, color)));
        if (unit->role == LR_ROLE_DISTANCE_FIELD) at.previous = apply_distance_field(surface, at.n, at.previous);
        if (unit->role == LR_ROLE_COLOR)
            at.previous = unit->env_mode == LR_ENV_COMBINE ? combine(&at) : apply_mode(&at);
        at.previous = lr_saturate4(b, at.previous);
    }
    return at.previous;
}
