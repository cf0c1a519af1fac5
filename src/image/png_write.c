// Writing PNG: one filter and one call to libdeflate, which is several times as fast as a PNG library's zlib.
#include "image/codec.h"
#include <libdeflate.h>
#include <math.h>
#include <string.h>

enum { CHUNK_START = 8, CHUNK_FRAME = 12, HEADER_SIZE = 13, FILTER_NONE = 0, FILTER_UP = 2, DEFLATE_LEVEL = 1 };

static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};

static void put_big32(uint8_t *bytes, size_t value)
{
    for (int i = 0; i < 4; i++) bytes[i] = (uint8_t)(value >> (24 - 8 * i));
}

// Frames contents that are already in place, and returns where the next chunk starts.
static uint8_t *frame_chunk(uint8_t *chunk, const char type[4], size_t size)
{
    put_big32(chunk, size);
    memcpy(chunk + 4, type, 4);
    put_big32(chunk + CHUNK_START + size, libdeflate_crc32(0, chunk + 4, size + 4));
    return chunk + CHUNK_FRAME + size;
}

static uint8_t *put_header(uint8_t *chunk, const lr_image *image)
{
    static const uint8_t color_types[] = {[1] = 0, [2] = 4, [3] = 2, [4] = 6};
    uint8_t *contents = chunk + CHUNK_START;
    put_big32(contents, (size_t)image->width);
    put_big32(contents + 4, (size_t)image->height);
    uint8_t bits = lr_pixel_is_float(image->format) ? 16 : 8;
    memcpy(contents + 8, (uint8_t[]){bits, color_types[lr_pixel_channels(image->format)], 0, 0, 0}, 5);
    return frame_chunk(chunk, "IHDR", HEADER_SIZE);
}

static void subtract_row(uint8_t *restrict to, const uint8_t *restrict row, const uint8_t *restrict above, size_t size)
{
    for (size_t i = 0; i < size; i++) to[i] = (uint8_t)(row[i] - above[i]);
}

static void filter_rows(const lr_image *image, const uint8_t *samples, uint8_t *to, size_t row_size)
{
    for (int y = image->height - 1; y >= 0; y--, to += row_size) {
        const uint8_t *row = samples + y * row_size;
        bool first = y == image->height - 1;
        *to++ = first ? FILTER_NONE : FILTER_UP;
        if (first)
            memcpy(to, row, row_size);
        else
            subtract_row(to, row, row + row_size, row_size);
    }
}

static lr_blob *assemble(const lr_image *image, struct libdeflate_compressor *compressor, lr_bytes rows)
{
    size_t room = libdeflate_zlib_compress_bound(compressor, rows.size);
    uint8_t *file =
        lr_allocate(image->object.context, sizeof signature + HEADER_SIZE + 3 * (size_t)CHUNK_FRAME + room, 1);
    if (!file) return NULL;
    memcpy(file, signature, sizeof signature);
    uint8_t *end = put_header(file + sizeof signature, image);
    end = frame_chunk(end, "IDAT", libdeflate_zlib_compress(compressor, rows.data, rows.size, end + CHUNK_START, room));
    end = frame_chunk(end, "IEND", 0);
    lr_blob *blob = lr_blob_create(image->object.context, file, (size_t)(end - file));
    lr_free(image->object.context, file);
    return blob;
}

static lr_blob *encode_samples(const lr_image *image, const uint8_t *samples, size_t pixel_size)
{
    size_t row_size = image->width * pixel_size, size = (row_size + 1) * image->height;
    uint8_t *rows = lr_allocate(image->object.context, size, 1);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    lr_blob *blob = NULL;
    if (rows && compressor) {
        filter_rows(image, samples, rows, row_size);
        blob = assemble(image, compressor, (lr_bytes){rows, size});
    }
    libdeflate_free_compressor(compressor);
    lr_free(image->object.context, rows);
    return blob;
}

static lr_blob *encode_floats(const lr_image *image)
{
    size_t channels = (size_t)lr_pixel_channels(image->format), count = lr_pixel_count(image) * channels;
    uint8_t *samples = lr_allocate(image->object.context, count, 2);
    if (!samples) return NULL;
    const float *values = (const void *)image->levels[0].pixels;
    for (size_t i = 0; i < count; i++) {
        long sample = values[i] > 0 ? lround((double)LR_MIN(values[i], 1) * UINT16_MAX) : 0;
        samples[2 * i] = (uint8_t)(sample >> 8), samples[2 * i + 1] = (uint8_t)sample;
    }
    lr_blob *blob = encode_samples(image, samples, 2 * channels);
    lr_free(image->object.context, samples);
    return blob;
}

lr_blob *lr_png_encode(lr_image *image)
{
    if (lr_pixel_is_float(image->format)) return encode_floats(image);
    bool colored = lr_pixel_channels(image->format) >= 3 || image->format == LR_PIXELS_ID;
    lr_image *bytes =
        lr_image_in_format(image, lr_byte_format_with((colored ? 3 : 1) + lr_pixel_has_alpha(image->format)));
    lr_blob *blob = bytes ? encode_samples(bytes, bytes->levels[0].pixels, lr_pixel_size(bytes->format)) : NULL;
    lr_release(bytes);
    return blob;
}
