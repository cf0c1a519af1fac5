// Pixel formats, and conversion between them.
#include "image/codec.h"
#include <math.h>
#include <string.h>

static const struct format {
    uint8_t channels, size;
    bool floats;
    uint8_t sampled[4]; // The channel that gives red, green, blue and alpha.
    uint8_t stored[4];  // The part of a colour that each channel holds.
} formats[] = {
    [LR_PIXELS_RGBA] = {4, 4, false, {0, 1, 2, 3}, {0, 1, 2, 3}},
    [LR_PIXELS_RGB] = {3, 3, false, {0, 1, 2, LR_CHANNEL_ONE}, {0, 1, 2}},
    [LR_PIXELS_LUMINANCE] = {1, 1, false, {0, 0, 0, LR_CHANNEL_ONE}, {0}},
    [LR_PIXELS_LUMINANCE_ALPHA] = {2, 2, false, {0, 0, 0, 1}, {0, 3}},
    [LR_PIXELS_ALPHA] = {1, 1, false, {LR_CHANNEL_ZERO, LR_CHANNEL_ZERO, LR_CHANNEL_ZERO, 0}, {3}},
    [LR_PIXELS_INTENSITY] = {1, 1, false, {0, 0, 0, 0}, {0}},
    [LR_PIXELS_RGBA_FLOAT] = {4, 16, true, {0, 1, 2, 3}, {0, 1, 2, 3}},
    [LR_PIXELS_RGB_FLOAT] = {3, 12, true, {0, 1, 2, LR_CHANNEL_ONE}, {0, 1, 2}},
    [LR_PIXELS_FLOAT] = {1, 4, true, {0, 0, 0, LR_CHANNEL_ONE}, {0}},
    [LR_PIXELS_DEPTH] = {1, 4, true, {0, 0, 0, LR_CHANNEL_ONE}, {0}},
    [LR_PIXELS_ID] = {1, 4, false, {0, 1, 2, LR_CHANNEL_ONE}, {0, 1, 2, LR_CHANNEL_ZERO}},
};

int lr_pixel_channels(lr_pixel_format format) { return formats[format].channels; }
size_t lr_pixel_size(lr_pixel_format format) { return formats[format].size; }
bool lr_pixel_is_float(lr_pixel_format format) { return formats[format].floats; }
bool lr_pixel_has_alpha(lr_pixel_format format) { return formats[format].sampled[3] != LR_CHANNEL_ONE; }
int lr_pixel_stored_part(lr_pixel_format format, int channel) { return formats[format].stored[channel]; }

static bool is_colored(const struct format *format) { return format->sampled[0] != format->sampled[1]; }

void lr_read_colors(lr_color *colors, const void *pixels, lr_pixel_format format, size_t count)
{
    const struct format *from = &formats[format];
    const uint8_t *pixel = pixels;
    for (size_t i = 0; i < count; i++, pixel += from->size) {
        float values[6] = {[LR_CHANNEL_ONE] = 1};
        if (from->floats)
            memcpy(values, pixel, from->size);
        else
            for (int c = 0; c < from->size; c++) values[c] = (float)pixel[c] / 255;
        const uint8_t *sampled = from->sampled;
        colors[i] = (lr_color){values[sampled[0]], values[sampled[1]], values[sampled[2]], values[sampled[3]]};
    }
}

void lr_write_colors(void *pixels, lr_pixel_format format, const lr_color *colors, size_t count)
{
    const struct format *to = &formats[format];
    uint8_t *pixel = pixels;
    for (size_t i = 0; i < count; i++, pixel += to->size) {
        float values[6] = {colors[i].r, colors[i].g, colors[i].b, colors[i].a};
        if (to->floats)
            memcpy(pixel, values, to->size);
        else
            for (int c = 0; c < to->size; c++) pixel[c] = lr_unit_to_byte(values[to->stored[c]]);
    }
}

static inline void swizzle(uint8_t *restrict to, int to_size, const uint8_t *restrict from, int from_size,
                           const uint8_t sources[4], size_t count)
{
    uint8_t index[4], keep[4], set[4];
    for (int c = 0; c < to_size; c++) {
        index[c] = sources[c] < LR_CHANNEL_ZERO ? sources[c] : 0;
        keep[c] = sources[c] < LR_CHANNEL_ZERO ? 255 : 0;
        set[c] = sources[c] == LR_CHANNEL_ONE ? 255 : 0;
    }
    for (size_t i = 0; i < count; i++, to += to_size, from += from_size)
        for (int c = 0; c < to_size; c++) to[c] = (from[index[c]] & keep[c]) | set[c];
}

// Constant sizes let the compiler unroll the inner loop.
void lr_swizzle_bytes(uint8_t *to, int to_size, const uint8_t *from, int from_size, const uint8_t sources[4],
                      size_t count)
{
    switch (to_size) {
    case 1: swizzle(to, 1, from, from_size, sources, count); break;
    case 2: swizzle(to, 2, from, from_size, sources, count); break;
    case 3: swizzle(to, 3, from, from_size, sources, count); break;
    default: swizzle(to, 4, from, from_size, sources, count);
    }
}

static void convert_through_colors(uint8_t *to, lr_pixel_format to_format, const uint8_t *from,
                                   lr_pixel_format from_format, size_t count)
{
    bool to_grey = is_colored(&formats[from_format]) && !is_colored(&formats[to_format]);
    lr_color colors[256];
    for (size_t done = 0; done < count; done += LR_COUNT_OF(colors)) {
        size_t run = LR_MIN(count - done, LR_COUNT_OF(colors));
        lr_read_colors(colors, from + done * formats[from_format].size, from_format, run);
        for (size_t i = 0; to_grey && i < run; i++) colors[i].r = lr_luma(colors[i]);
        lr_write_colors(to + done * formats[to_format].size, to_format, colors, run);
    }
}

void lr_convert_pixels(void *to, lr_pixel_format to_format, const void *from, lr_pixel_format from_format, size_t count)
{
    const struct format *target = &formats[to_format], *source = &formats[from_format];
    if (to_format == from_format) {
        memcpy(to, from, count * source->size);
    } else if (target->floats || source->floats || (is_colored(source) && !is_colored(target))) {
        convert_through_colors(to, to_format, from, from_format, count);
    } else {
        uint8_t sources[4];
        for (int c = 0; c < 4; c++)
            sources[c] = target->stored[c] == LR_CHANNEL_ZERO ? LR_CHANNEL_ZERO : source->sampled[target->stored[c]];
        lr_swizzle_bytes(to, target->size, from, source->size, sources, count);
    }
}

void lr_flip_rows(uint8_t *pixels, size_t row_size, int rows)
{
    uint8_t held[4096];
    for (int y = 0; y < rows / 2; y++) {
        uint8_t *low = pixels + y * row_size, *high = pixels + (rows - 1 - y) * row_size;
        for (size_t done = 0; done < row_size; done += sizeof held) {
            size_t run = LR_MIN(row_size - done, sizeof held);
            memcpy(held, low + done, run);
            memcpy(low + done, high + done, run);
            memcpy(high + done, held, run);
        }
    }
}

lr_pixel_format lr_byte_format_with(int channels)
{
    static const lr_pixel_format by_count[] = {LR_PIXELS_LUMINANCE, LR_PIXELS_LUMINANCE_ALPHA, LR_PIXELS_RGB,
                                               LR_PIXELS_RGBA};
    return by_count[LR_CLAMP(channels, 1, 4) - 1];
}

lr_pixel_format lr_float_format_like(lr_pixel_format format)
{
    if (format == LR_PIXELS_RGBA || format == LR_PIXELS_LUMINANCE_ALPHA) return LR_PIXELS_RGBA_FLOAT;
    return format == LR_PIXELS_RGB ? LR_PIXELS_RGB_FLOAT : format == LR_PIXELS_LUMINANCE ? LR_PIXELS_FLOAT : format;
}

void lr_widen_samples(const lr_image *image, uint8_t *pixels, int channels)
{
    const uint8_t *sampled = formats[lr_byte_format_with(channels)].sampled;
    size_t size = lr_pixel_size(image->format), count = (size_t)lr_pixel_channels(image->format);
    // From the end, so that no sample is overwritten before it is read.
    for (size_t i = lr_pixel_count(image); i-- > 0;) {
        uint16_t samples[4];
        memcpy(samples, pixels + i * channels * sizeof *samples, sizeof samples); // A blob has slack.
        float *values = (void *)(pixels + i * size);
        for (size_t c = 0; c < count; c++) values[c] = (float)samples[sampled[c]] / UINT16_MAX;
    }
}

float lr_srgb_to_linear(float value)
{
    return value <= 0.04045f ? value / 12.92f : LR_MIN(powf((value + 0.055f) / 1.055f, 2.4f), 1);
}

float lr_linear_to_srgb(float value)
{
    return value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}
