// Portable float maps: a text header, then rows of floats from the bottom up.
#include "base/number.h"
#include "image/codec.h"
#include <stdio.h>
#include <string.h>

static bool recognize(lr_bytes file)
{
    return file.size >= 3 && file.data[0] == 'P' && (file.data[1] == 'f' || file.data[1] == 'F') && file.data[2] <= ' ';
}

// Reads the width, the height and the scale, whose sign gives the byte order. Returns the header's size, or 0.
static size_t read_numbers(lr_bytes file, double numbers[3])
{
    const char *start = (const char *)file.data, *end = start + file.size, *text = start + 2;
    for (int i = 0; i < 3; i++) {
        while (text < end && (uint8_t)*text <= ' ') text++;
        text = lr_parse_real(text, end, &numbers[i]);
        if (!text || text == end || !(numbers[i] > -1e9 && numbers[i] < 1e9)) return 0;
    }
    return (size_t)(text + 1 - start);
}

static bool describe(lr_bytes file, lr_image_header *header, lr_error *error)
{
    double numbers[3];
    size_t start = read_numbers(file, numbers);
    if (!start) return lr_fail(error, LR_ERROR_DAMAGED, "the PFM header is damaged");
    header->width = (int64_t)numbers[0];
    header->height = (int64_t)numbers[1];
    header->format = file.data[1] == 'F' ? LR_PIXELS_RGB_FLOAT : LR_PIXELS_FLOAT;
    if (!lr_image_check_size(header->width, header->height, 1, error)) return false;
    return file.size - start >= header->width * header->height * lr_pixel_size(header->format) ||
           lr_fail(error, LR_ERROR_DAMAGED, "the PFM image is cut short");
}

static bool decode(const lr_image *image, lr_bytes file, uint8_t *pixels, lr_error *error)
{
    (void)error;
    double numbers[3] = {0};
    memcpy(pixels, file.data + read_numbers(file, numbers), lr_image_pixel_bytes(image));
    if (numbers[2] > 0) lr_swap_bytes(pixels, lr_image_pixel_bytes(image) / sizeof(float), sizeof(float));
    return true;
}

static lr_blob *encode(lr_image *image)
{
    bool colored = lr_pixel_channels(image->format) >= 3 || image->format == LR_PIXELS_ID;
    lr_pixel_format format = colored ? LR_PIXELS_RGB_FLOAT : LR_PIXELS_FLOAT;
    char header[32];
    size_t start =
        (size_t)snprintf(header, sizeof header, "P%c\n%d %d\n-1.0\n", colored ? 'F' : 'f', image->width, image->height);
    size_t count = lr_pixel_count(image);
    lr_blob *blob = lr_blob_create(image->object.context, NULL, start + count * lr_pixel_size(format));
    if (!blob) return NULL;
    memcpy(blob->bytes, header, start);
    lr_convert_pixels(blob->bytes + start, format, image->levels[0].pixels, image->format, count);
    return blob;
}

const lr_codec lr_pfm_codec = {
    .suffix = "pfm", .recognize = recognize, .describe = describe, .decode = decode, .encode = encode};
