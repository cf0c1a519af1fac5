// Programs that run once for each pixel of a target, and read other targets at the same pixel.
#include "shading/surface.h"

// The environment's constants for LR_FULL_SCREEN_DISTANCES. In them, q is a depth's distance from 1.
enum {
    TEXEL_SCALE, // q = |texel * scale + offset|.
    TEXEL_OFFSET,
    NEAR_SLICE_START, // The q above which the near slice's terms apply.
    FAR_TERMS,        // distance = (terms[0] + terms[1] * q) / (terms[2] + terms[3] * q).
    NEAR_TERMS = FAR_TERMS + 4,
    DISTANCE_CONSTANTS = NEAR_TERMS + 4,
};
_Static_assert((int)DISTANCE_CONSTANTS <= LR_ENVIRONMENT_CONSTANTS, "the environment has room for them");

// The sums cancel almost wholly for a long range, so they are made here, in doubles.
static void set_terms(float *terms, const lr_mat4 *projection, double low, double high)
{
    const double *m = projection->m, slope = -2 / (high - low), start = 2 * (1 - low) / (high - low) - 1;
    const double exact[] = {m[14] - start * m[15], -slope * m[15], m[10] - start * m[11], -slope * m[11]};
    for (int i = 0; i < 4; i++) terms[i] = (float)exact[i];
}

void lr_set_depth_encoding(lr_environment *environment, const lr_depth_encoding *encoding)
{
    float *constants = environment->constants;
    constants[TEXEL_SCALE] = encoding->reversed ? 1 : -1;
    constants[TEXEL_OFFSET] = encoding->reversed ? 0 : 1;
    constants[NEAR_SLICE_START] = 1 - encoding->near_share;
    set_terms(constants + FAR_TERMS, &encoding->projection, encoding->near_share, 1);
    if (encoding->near_share > 0)
        set_terms(constants + NEAR_TERMS, &encoding->near_projection, 0, encoding->near_share);
}

static lr_value constant(lr_builder *b, size_t index)
{
    return lr_read_float(b, lr_environment_fields(offsetof(lr_environment, constants)), index * sizeof(float));
}

static lr_values read_input(lr_builder *b, uint8_t sampler)
{
    lr_lookup lookup = {.sampler = sampler, .reference = LR_NO_VALUE};
    for (int i = 0; i < 3; i++) lookup.coordinates[i] = lookup.dx[i] = lookup.dy[i] = LR_NO_VALUE;
    for (int i = 0; i < 2; i++)
        lookup.coordinates[i] =
            lr_affine(b, lr_emit_input(b, LR_OP_ATTRIBUTE, LR_RATE_VERTEX, LR_POSITION, i), 0.5f, 0.5f);
    return lr_emit_lookup(b, lookup, false);
}

static lr_values distance_at_pixel(lr_builder *b)
{
    lr_value scaled = lr_times(b, read_input(b, 0).at[0], constant(b, TEXEL_SCALE));
    lr_value q = lr_emit1(b, LR_OP_ABS, lr_plus(b, scaled, constant(b, TEXEL_OFFSET)));
    lr_value is_near = lr_below(b, constant(b, NEAR_SLICE_START), q), terms[4];
    for (size_t i = 0; i < 4; i++)
        terms[i] = lr_emit_select(b, is_near, constant(b, NEAR_TERMS + i), constant(b, FAR_TERMS + i));
    lr_value above = lr_plus(b, lr_times(b, terms[1], q), terms[0]);
    lr_values color = lr_constants(b, 0, 0, 0, 1);
    color.at[0] = lr_emit_select(b, q, lr_over(b, above, lr_plus(b, lr_times(b, terms[3], q), terms[2])), color.at[0]);
    return color;
}

lr_results lr_write_full_screen_program(lr_builder *b, lr_full_screen_program program)
{
    static lr_values (*const writers[])(lr_builder *) = {[LR_FULL_SCREEN_DISTANCES] = distance_at_pixel};
    lr_results results = lr_no_results();
    results.color = writers[program](b);
    return results;
}
