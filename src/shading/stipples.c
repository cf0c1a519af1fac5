// Line and polygon stipples (OpenGL 2.1, sections 3.4.2 and 3.5.2). A float holds 16 bits of a pattern.
#include "shading/surface.h"

enum { FRONT = 1, BACK = 2 };

static uint8_t faces_in_mode(const lr_raster *raster, lr_polygon_mode mode)
{
    return (raster->polygon_modes.front == mode ? FRONT : 0) | (raster->polygon_modes.back == mode ? BACK : 0);
}

void lr_describe_stipples(const lr_pipeline_desc *desc, const lr_raster *raster, lr_structure *s)
{
    const lr_settings *settings = desc->settings;
    const bool polygons = s->topology == LR_TOPOLOGY_TRIANGLES;
    if (!desc->stippled || desc->environment.marking || s->topology == LR_TOPOLOGY_POINTS) return;
    if (polygons && lr_settings_on(settings, LR_MODE_POLYGON_STIPPLE, 0))
        s->polygon_stipple = faces_in_mode(raster, LR_POLYGON_FILL);
    // A shader would not hand the counts on, and a cap has another use for their attributes.
    const bool has_shader = lr_settings_shader(settings);
    if (has_shader || s->is_cap || !lr_settings_on(settings, LR_MODE_LINE_STIPPLE, 0)) return;
    s->line_stipple = polygons ? faces_in_mode(raster, LR_POLYGON_LINES) : FRONT | BACK;
    if (s->line_stipple) s->present |= 1u << LR_STIPPLE_COUNTS | (uint32_t)polygons << LR_STIPPLE_CORNER;
}

// A mask of one binary digit of a number, which may be negative or have a fraction.
static lr_value digit_of(lr_builder *b, lr_value number, int digit)
{
    const lr_value halves = lr_affine(b, number, 0.5f / (float)(1 << digit), 0);
    return lr_one_minus(b,
                        lr_below(b, lr_minus(b, halves, lr_emit1(b, LR_OP_FLOOR, halves)), lr_emit_constant(b, 0.5f)));
}

// The bit whose number is `place`, modulo 16.
static lr_value bit_at(lr_builder *b, lr_value bits, lr_value place)
{
    for (int digit = 0; digit < 4; digit++)
        bits = lr_emit_select(b, digit_of(b, place, digit), lr_affine(b, bits, 1.0f / (float)(1 << (1 << digit)), 0),
                              bits);
    return digit_of(b, bits, 0);
}

static lr_value pattern_bits(lr_builder *b, lr_setting setting, lr_parameter_kind half, size_t offset)
{
    return lr_emit_parameter(b, (lr_parameter_source){(uint8_t)setting, 0, (uint8_t)half, (uint8_t)offset});
}

static lr_values at_pixel(const lr_surface *surface, lr_attribute attribute)
{
    return lr_varying4(surface->b, LR_OP_INTERPOLATE, lr_surface_attribute(surface, attribute, (lr_values){0}));
}

static lr_value passes_line_stipple(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    const lr_values counts = at_pixel(surface, LR_STIPPLE_COUNTS);
    lr_value count = counts.at[0];
    if (surface->structure->topology == LR_TOPOLOGY_TRIANGLES) {
        // The pixel is on the edge that faces the corner of least weight.
        const lr_values weights = at_pixel(surface, LR_STIPPLE_CORNER);
        const lr_value later = lr_emit_select(b, lr_below(b, weights.at[0], weights.at[1]), counts.at[1], counts.at[2]);
        const lr_value on_first = lr_below(b, weights.at[2], lr_emit2(b, LR_OP_MIN, weights.at[0], weights.at[1]));
        count = lr_emit_select(b, on_first, count, later);
    }
    const lr_value pattern =
        pattern_bits(b, LR_SETTING_LINE_STIPPLE, LR_PARAMETER_LOW_BITS, offsetof(lr_line_stipple, pattern));
    return bit_at(b, pattern, lr_over(b, count, counts.at[3]));
}

static lr_value passes_polygon_stipple(lr_builder *b)
{
    const lr_value scale = lr_read_float(b, lr_environment_fields(offsetof(lr_environment, pixel_scale)), 0);
    const lr_value step = lr_reciprocal(b, lr_at_least(b, scale, 1));
    // A row's bits are numbered from the right.
    const lr_value place = lr_affine(
        b, lr_emit1(b, LR_OP_FLOOR, lr_times(b, lr_emit_input(b, LR_OP_PIXEL, LR_RATE_PIXEL, 0, 0), step)), -1, 31);
    const lr_value row = lr_times(b, lr_emit_input(b, LR_OP_PIXEL, LR_RATE_PIXEL, 0, 1), step);
    lr_value halves[2];
    for (int half = 0; half < 2; half++) {
        lr_value rows[32];
        for (size_t i = 0; i < 32; i++)
            rows[i] = pattern_bits(b, LR_SETTING_POLYGON_STIPPLE, half ? LR_PARAMETER_HIGH_BITS : LR_PARAMETER_LOW_BITS,
                                   i * sizeof(uint32_t));
        // Each digit of the row's number rules out half of those that are left.
        for (int digit = 0; digit < 5; digit++)
            for (size_t i = 0; i < (size_t)16 >> digit; i++)
                rows[i] = lr_emit_select(b, digit_of(b, row, digit), rows[2 * i + 1], rows[2 * i]);
        halves[half] = rows[0];
    }
    return bit_at(b, lr_emit_select(b, digit_of(b, place, 4), halves[1], halves[0]), place);
}

static lr_value on_faces(lr_builder *b, uint8_t faces, lr_value passes)
{
    if (faces == (FRONT | BACK)) return passes;
    const lr_value front = lr_emit_input(b, LR_OP_FACING, LR_RATE_PIXEL, 0, 0);
    return lr_emit2(b, LR_OP_MAX, passes, faces == FRONT ? lr_one_minus(b, front) : front);
}

lr_value lr_passes_stipples(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    const lr_structure *s = surface->structure;
    lr_value passes = lr_emit_constant(b, 1);
    if (s->line_stipple) passes = on_faces(b, s->line_stipple, passes_line_stipple(surface));
    if (s->polygon_stipple) passes = lr_times(b, passes, on_faces(b, s->polygon_stipple, passes_polygon_stipple(b)));
    return passes;
}
