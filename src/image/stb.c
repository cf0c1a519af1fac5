// BMP, GIF and TGA, through stb_image, with the channels that OpenSceneGraph gives them.
#include "image/codec.h"
#include <limits.h>
#include <stb_image.h>
#include <string.h>

enum { TGA_HEADER_SIZE = 18, TGA_HAS_PALETTE = 1, TGA_TYPE = 2, TGA_BITS = 16, TGA_RUNS = 8, TGA_FOOTER_SIZE = 26 };

static bool recognize_bmp(lr_bytes file) { return file.size >= 2 && !memcmp(file.data, "BM", 2); }
static bool recognize_gif(lr_bytes file) { return file.size >= 4 && !memcmp(file.data, "GIF8", 4); }

// TGA has no signature, so its header must make sense.
static bool recognize_tga(lr_bytes file)
{
    if (file.size < TGA_HEADER_SIZE || file.data[TGA_HAS_PALETTE] > 1) return false;
    int type = file.data[TGA_TYPE] & ~TGA_RUNS, bits = file.data[TGA_BITS];
    return type >= 1 && type <= 3 && (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32);
}

static bool read_header(lr_bytes file, lr_image_header *header, int *channels, lr_error *error)
{
    int width, height;
    if (file.size > INT_MAX || !stbi_info_from_memory(file.data, (int)file.size, &width, &height, channels))
        return lr_fail(error, LR_ERROR_DAMAGED, "the image's header is damaged, or of a kind that is not supported");
    header->width = width;
    header->height = height < 0 ? -(int64_t)height : height;
    return true;
}

// stb_image reads zeros past the end, so the lengths are checked here.
static bool fail_short(lr_error *error) { return lr_fail(error, LR_ERROR_DAMAGED, "the image is cut short"); }

static bool describe_bmp(lr_bytes file, lr_image_header *header, lr_error *error)
{
    int channels;
    if (file.size < 30) return fail_short(error);
    if (!read_header(file, header, &channels, error) || !lr_image_check_size(header->width, header->height, 1, error))
        return false;
    header->format = LR_PIXELS_RGB;
    size_t bits = lr_little16(file.data + (lr_little32(file.data + 14) == 12 ? 24 : 28));
    size_t row_size = (header->width * bits + 31) / 32 * 4;
    return lr_little32(file.data + 10) + row_size * header->height <= file.size || fail_short(error);
}

static void skip_gif_palette(lr_cursor *cursor, uint8_t flags)
{
    if (flags & 128) lr_cursor_take(cursor, 2u << (flags & 7), 3);
}

// Walks the blocks to the end of the first frame.
static bool gif_is_whole(lr_bytes file)
{
    lr_cursor cursor = lr_cursor_over(file);
    const uint8_t *screen = lr_cursor_take(&cursor, 13, 1);
    if (screen) skip_gif_palette(&cursor, screen[10]);
    for (bool frame = false; !frame && !cursor.overrun;) {
        frame = lr_cursor_u8(&cursor) == ',';
        const uint8_t *descriptor = frame ? lr_cursor_take(&cursor, 9, 1) : NULL;
        if (descriptor) skip_gif_palette(&cursor, descriptor[8]);
        lr_cursor_u8(&cursor); // The code size, or an extension's label.
        for (uint8_t size; (size = lr_cursor_u8(&cursor));) lr_cursor_take(&cursor, size, 1);
    }
    return !cursor.overrun;
}

static bool describe_gif(lr_bytes file, lr_image_header *header, lr_error *error)
{
    int channels;
    header->format = LR_PIXELS_RGBA;
    return gif_is_whole(file) ? read_header(file, header, &channels, error) : fail_short(error);
}

// An extension area can say that the fourth channel is not alpha.
static bool tga_disowns_alpha(lr_bytes file)
{
    enum { ATTRIBUTE_TYPE = 494, USEFUL_ALPHA = 3 };
    if (file.size < TGA_FOOTER_SIZE || memcmp(file.data + file.size - 18, "TRUEVISION-XFILE.", 17) != 0) return false;
    uint64_t extension = lr_little32(file.data + file.size - TGA_FOOTER_SIZE);
    return extension && extension + ATTRIBUTE_TYPE < file.size && file.data[extension + ATTRIBUTE_TYPE] < USEFUL_ALPHA;
}

static bool tga_is_whole(lr_bytes file, size_t pixels)
{
    size_t pixel_size = (file.data[TGA_BITS] + 7u) / 8, at = TGA_HEADER_SIZE + file.data[0];
    if (file.data[TGA_HAS_PALETTE]) at += (size_t)lr_little16(file.data + 5) * ((file.data[7] + 7u) / 8);
    if (!(file.data[TGA_TYPE] & TGA_RUNS)) return at + pixels * pixel_size <= file.size;
    while (pixels > 0 && at < file.size) {
        size_t run = LR_MIN((file.data[at] & 127u) + 1, pixels);
        at += 1 + (file.data[at] & 128 ? 1 : run) * pixel_size;
        pixels -= run;
    }
    return pixels == 0 && at <= file.size;
}

static bool describe_tga(lr_bytes file, lr_image_header *header, lr_error *error)
{
    int channels = 0;
    if (!read_header(file, header, &channels, error)) return false;
    if (channels % 2 == 0 && tga_disowns_alpha(file)) channels--;
    header->format = lr_byte_format_with(channels);
    return tga_is_whole(file, (size_t)(header->width * header->height)) || fail_short(error);
}

static bool decode(const lr_image *image, lr_bytes file, uint8_t *pixels, lr_error *error)
{
    int width, height, channels;
    uint8_t *decoded =
        stbi_load_from_memory(file.data, (int)file.size, &width, &height, &channels, lr_pixel_channels(image->format));
    bool whole = decoded && width == image->width && height == image->height;
    size_t row_size = image->width * lr_pixel_size(image->format);
    for (int y = 0; whole && y < height; y++)
        memcpy(pixels + y * row_size, decoded + (height - 1 - y) * row_size, row_size);
    stbi_image_free(decoded);
    return whole || lr_fail(error, LR_ERROR_DAMAGED, "the image's pixels are damaged");
}

const lr_codec lr_bmp_codec = {.suffix = "bmp", .recognize = recognize_bmp, .describe = describe_bmp, .decode = decode};
const lr_codec lr_gif_codec = {.suffix = "gif", .recognize = recognize_gif, .describe = describe_gif, .decode = decode};
const lr_codec lr_tga_codec = {.suffix = "tga", .recognize = recognize_tga, .describe = describe_tga, .decode = decode};
