// Between linear light and the colours that a display shows.
#include "math/vector.h"
#include "shading/surface.h"

// Of the Khronos PBR Neutral tone mapper: what a dielectric mirrors head on, where highlights start to be compressed,
// and how quickly they then turn white.
static const float gloss = 0.04f, knee = 0.76f, whitening = 0.15f;

lr_values lr_to_linear(lr_builder *b, lr_values color)
{
    for (int i = 0; i < 3; i++) {
        lr_value x = color.at[i], base = lr_affine(b, x, 1 / 1.055f, 0.055f / 1.055f);
        lr_value curve = lr_emit2(b, LR_OP_POWER, base, lr_emit_constant(b, 2.4f));
        lr_value dark = lr_below(b, x, lr_emit_constant(b, 0.04045f));
        color.at[i] = lr_emit_select(b, dark, lr_affine(b, x, 1 / 12.92f, 0), curve);
    }
    return color;
}

lr_values lr_to_srgb(lr_builder *b, lr_values color)
{
    for (int i = 0; i < 3; i++) color.at[i] = lr_emit1(b, LR_OP_TO_SRGB, color.at[i]);
    return color;
}

lr_values lr_expose(lr_builder *b, lr_values light)
{
    return lr_scaled3(b, light, lr_read_float(b, lr_environment_fields(offsetof(lr_environment, exposure)), 0));
}

lr_values lr_tone_map(lr_builder *b, const lr_view_traits *view, lr_values light, lr_value share)
{
    if (!view->tone_maps || view->holds_light) return light;
    lr_value low = lr_at_most(b, lr_reduce3(b, LR_OP_MIN, light), 2 * gloss);
    light = lr_add_scaled3(b, light, lr_splat(low), lr_affine(b, low, 1 / (4 * gloss), -1));

    lr_value peak = lr_at_least(b, lr_times(b, lr_reduce3(b, LR_OP_MAX, light), share), knee);
    lr_value room = lr_over(b, lr_emit_constant(b, (1 - knee) * (1 - knee)), lr_affine(b, peak, 1, 1 - 2 * knee));
    lr_value new_peak = lr_one_minus(b, room);
    lr_value colored = lr_reciprocal(b, lr_affine(b, lr_minus(b, peak, new_peak), whitening, 1));
    lr_value white = lr_over(b, lr_times(b, lr_one_minus(b, colored), new_peak), share);
    return lr_add_scaled3(b, lr_splat(white), light, lr_times(b, lr_over(b, new_peak, peak), colored));
}

lr_values lr_light_behind(lr_builder *b, const lr_view_traits *view, lr_values shown)
{
    if (!view->tone_maps) return shown;
    lr_value low = lr_at_most(b, lr_at_least(b, lr_reduce3(b, LR_OP_MIN, shown), 0), gloss);
    lr_value lost = lr_minus(b, lr_emit1(b, LR_OP_SQRT, lr_affine(b, low, 4 * gloss, 0)), low);
    return lr_each3(b, LR_OP_ADD, shown, lr_splat(lost));
}

lr_color lr_light_of_color(lr_color shown, bool tone_maps)
{
    float rgb[] = {shown.r, shown.g, shown.b}, low = gloss;
    for (int i = 0; i < 3; i++) {
        rgb[i] = lr_srgb_to_linear(LR_CLAMP(rgb[i], 0.0f, 1.0f));
        low = LR_MIN(low, rgb[i]);
    }
    const float lost = tone_maps ? sqrtf(4 * gloss * low) - low : 0;
    return (lr_color){rgb[0] + lost, rgb[1] + lost, rgb[2] + lost, 1};
}
