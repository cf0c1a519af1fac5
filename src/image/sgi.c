// SGI images (.rgb, .rgba, .bw), after Paul Haeberli's "The SGI Image File Format". Each channel is a plane of rows.
#include "image/codec.h"
#include <string.h>

enum { HEADER_SIZE = 512, COMPRESSED = 2, SAMPLE_SIZE = 3, DIMENSIONS = 4, WIDTH = 6, HEIGHT = 8, CHANNELS = 10 };

static bool recognize(lr_bytes file) { return file.size >= 4 && lr_big16(file.data) == 474; }
static size_t channels_of(lr_bytes file) { return LR_MAX(lr_big16(file.data + CHANNELS), 1); }
static bool fail_short(lr_error *error) { return lr_fail(error, LR_ERROR_DAMAGED, "the SGI image is cut short"); }

static bool describe(lr_bytes file, lr_image_header *header, lr_error *error)
{
    if (file.size < HEADER_SIZE) return fail_short(error);
    size_t channels = channels_of(file), sample_size = file.data[SAMPLE_SIZE];
    if (channels > 4 || sample_size < 1 || sample_size > 2 || file.data[COMPRESSED] > 1)
        return lr_fail(error, LR_ERROR_UNSUPPORTED, "this kind of SGI image is not supported");
    header->width = lr_big16(file.data + WIDTH);
    header->height = lr_big16(file.data + DIMENSIONS) == 1 ? 1 : lr_big16(file.data + HEIGHT);
    header->format = lr_byte_format_with((int)channels);
    if (sample_size == 2) lr_describe_16_bits(header);
    size_t row_size = file.data[COMPRESSED] ? 8 : header->width * sample_size; // Two table entries, or the samples.
    return file.size - HEADER_SIZE >= row_size * header->height * channels || fail_short(error);
}

static void copy_sample(uint8_t *to, const uint8_t *from, size_t size)
{
    if (size == 1)
        *to = *from;
    else
        memcpy(to, &(uint16_t){(uint16_t)lr_big16(from)}, 2);
}

// With two-byte samples, a run's length is in the second byte.
static bool expand_row(lr_bytes file, uint64_t at, uint8_t *to, size_t step, size_t width)
{
    size_t sample_size = file.data[SAMPLE_SIZE];
    while (width > 0) {
        if (at + sample_size > file.size) return false;
        at += sample_size;
        size_t run = file.data[at - 1] & 127, advance = file.data[at - 1] & 128 ? sample_size : 0;
        size_t used = advance ? run * sample_size : sample_size;
        if (run == 0 || at + used > file.size) return false;
        run = LR_MIN(run, width);
        for (size_t i = 0; i < run; i++, to += step) copy_sample(to, file.data + at + i * advance, sample_size);
        at += used;
        width -= run;
    }
    return true;
}

static bool decode(const lr_image *image, lr_bytes file, uint8_t *pixels, lr_error *error)
{
    size_t channels = channels_of(file), width = (size_t)image->width, sample_size = file.data[SAMPLE_SIZE];
    size_t step = channels * sample_size;
    for (size_t y = 0; y < (size_t)image->height; y++)
        for (size_t c = 0; c < channels; c++) {
            size_t row = c * image->height + y;
            uint8_t *to = pixels + y * width * step + c * sample_size;
            if (!file.data[COMPRESSED]) {
                const uint8_t *from = file.data + HEADER_SIZE + row * width * sample_size;
                for (size_t x = 0; x < width; x++) copy_sample(to + x * step, from + x * sample_size, sample_size);
            } else if (!expand_row(file, lr_big32(file.data + HEADER_SIZE + 4 * row), to, step, width)) {
                return lr_fail(error, LR_ERROR_DAMAGED, "row %zu of the SGI image is cut short", y);
            }
        }
    if (sample_size == 2) lr_widen_samples(image, pixels, (int)channels);
    return true;
}

const lr_codec lr_sgi_codec = {.suffix = "rgb", .recognize = recognize, .describe = describe, .decode = decode};
