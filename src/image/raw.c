// Images from OpenGL-style data, and back.
#include "image/encode.h"
#include "image/opengl.h"

#include <math.h>

bool lr_raw_is_compressed(const lr_raw_layout *layout) { return lr_gl_block_size(layout->pixel_format) != 0; }

size_t lr_raw_pixel_size(const lr_raw_layout *layout)
{
    const lr_gl_type *type = lr_gl_type_of(layout->data_type);
    return (size_t)type->size * (type->bits[0] ? 1 : lr_gl_order_of(layout->pixel_format)->components);
}

size_t lr_raw_row_size(const lr_raw_layout *layout, int width)
{
    size_t packing = (size_t)LR_MAX(layout->packing, 1);
    return (width * lr_raw_pixel_size(layout) + packing - 1) / packing * packing;
}

size_t lr_raw_level_size(const lr_raw_layout *layout, int level)
{
    int width = LR_MAX(layout->width >> level, 1), height = LR_MAX(layout->height >> level, 1);
    int depth = LR_MAX(layout->depth >> level, 1);
    size_t block_size = lr_gl_block_size(layout->pixel_format);
    if (block_size) return block_size * ((width + 3) / 4) * ((height + 3) / 4) * depth;
    // In 32 bits the largest image would wrap round, and seem to fit any file.
    return (size_t)LR_MIN((uint64_t)lr_raw_row_size(layout, width) * height * depth, PTRDIFF_MAX);
}

size_t lr_raw_chain_size(const lr_raw_layout *layout)
{
    size_t size = 0;
    for (int i = 0; i < layout->level_count; i++) size += lr_raw_level_size(layout, i);
    return size;
}

void lr_raw_settle_byte_order(lr_raw_layout *layout, lr_blob *data)
{
    if (layout->swap_bytes && !lr_raw_is_compressed(layout)) {
        size_t word_size = (size_t)lr_gl_type_of(layout->data_type)->size;
        lr_swap_bytes(data->bytes, data->size / word_size, word_size);
    }
    layout->swap_bytes = false;
}

bool lr_raw_check_format(const lr_raw_layout *layout, lr_pixel_format *format, lr_error *error)
{
    *format = lr_pixel_format_of_internal(layout->pixel_format);
    if (lr_raw_is_compressed(layout)) return true;
    const lr_gl_order *order = lr_gl_order_of(layout->pixel_format);
    const lr_gl_type *type = lr_gl_type_of(layout->data_type);
    if (!order || !type || (type->bits[0] && order->components != (type->bits[3] ? 4 : 3)))
        return lr_fail(error, LR_ERROR_UNSUPPORTED, "pixel format 0x%X with data type 0x%X is not supported",
                       layout->pixel_format, layout->data_type);
    if (layout->packing < 0 || layout->packing > 8)
        return lr_fail(error, LR_ERROR_DAMAGED, "an image's rows are packed to %d bytes", layout->packing);
    lr_gl_sampled_format(layout->internal_format, format);
    if (layout->data_type == LR_GL_UNSIGNED_SHORT) *format = lr_float_format_like(*format);
    return true;
}

static bool level_fits(const lr_raw_layout *layout, int level, size_t size)
{
    uint64_t offset = layout->level_offsets[level];
    return (level == 0 || offset > layout->level_offsets[level - 1]) &&
           offset + lr_raw_level_size(layout, level) <= size;
}

bool lr_raw_check(lr_raw_layout *layout, size_t size, lr_pixel_format *format, lr_error *error)
{
    if (!lr_image_check_size(layout->width, layout->height, layout->depth, error)) return false;
    if (!lr_raw_check_format(layout, format, error)) return false;
    layout->level_offsets[0] = 0;
    if (!level_fits(layout, 0, size))
        return lr_fail(error, LR_ERROR_DAMAGED, "an image of %d x %d x %d needs %zu bytes, and has %zu", layout->width,
                       layout->height, layout->depth, lr_raw_level_size(layout, 0), size);
    int most = LR_MIN(layout->level_count, lr_full_level_count(layout->width, layout->height, layout->depth));
    int count = 1;
    while (count < most && level_fits(layout, count, size)) count++;
    layout->level_count = count;
    return true;
}

lr_bytes lr_raw_data(const lr_image *image)
{
    lr_bytes stored = lr_stored_bytes(image);
    size_t start = image->source == LR_IMAGE_DDS ? lr_dds_header_size(stored) : 0;
    return (lr_bytes){stored.data + start, stored.size - start};
}

lr_image *lr_image_from_raw(lr_context *context, const lr_raw_layout *layout, lr_bytes data, lr_error *error)
{
    lr_raw_layout raw = *layout;
    lr_image_info shape = {.width = raw.width, .height = raw.height, .depth = raw.depth};
    if (!lr_raw_check(&raw, data.size, &shape.format, error)) return NULL;
    lr_image *image = lr_image_create_empty(context, shape, LR_IMAGE_RAW);
    size_t size = 0;
    for (int i = 0; i < raw.level_count; i++) size = LR_MAX(size, raw.level_offsets[i] + lr_raw_level_size(&raw, i));
    if (!image || !(image->stored = lr_blob_create(context, data.data, size))) {
        lr_release(image);
        lr_fail_memory(error);
        return NULL;
    }
    lr_raw_settle_byte_order(&raw, image->stored);
    image->raw = raw;
    return image;
}

static lr_raw_layout layout_of_pixels(const lr_image *image)
{
    static const uint32_t internal_and_pixel_formats[][2] = {
        [LR_PIXELS_RGBA] = {LR_GL_RGBA, LR_GL_RGBA},
        [LR_PIXELS_RGB] = {LR_GL_RGB, LR_GL_RGB},
        [LR_PIXELS_LUMINANCE] = {LR_GL_LUMINANCE, LR_GL_LUMINANCE},
        [LR_PIXELS_LUMINANCE_ALPHA] = {LR_GL_LUMINANCE_ALPHA, LR_GL_LUMINANCE_ALPHA},
        [LR_PIXELS_ALPHA] = {LR_GL_ALPHA, LR_GL_ALPHA},
        [LR_PIXELS_INTENSITY] = {LR_GL_INTENSITY, LR_GL_LUMINANCE},
        [LR_PIXELS_RGBA_FLOAT] = {LR_GL_RGBA32F, LR_GL_RGBA},
        [LR_PIXELS_RGB_FLOAT] = {LR_GL_RGB32F, LR_GL_RGB},
        [LR_PIXELS_FLOAT] = {LR_GL_LUMINANCE32F, LR_GL_LUMINANCE},
        [LR_PIXELS_DEPTH] = {LR_GL_DEPTH_COMPONENT, LR_GL_DEPTH_COMPONENT},
        [LR_PIXELS_ID] = {LR_GL_RGB, LR_GL_RGBA},
    };
    return (lr_raw_layout){.width = image->width,
                           .height = image->height,
                           .depth = image->depth,
                           .internal_format = internal_and_pixel_formats[image->format][0],
                           .pixel_format = internal_and_pixel_formats[image->format][1],
                           .data_type = lr_pixel_is_float(image->format) ? LR_GL_FLOAT : LR_GL_UNSIGNED_BYTE,
                           .packing = 1,
                           .level_count = 1};
}

// OpenSceneGraph cannot size BPTC's blocks, and few desktop drivers take ETC's.
static bool keeps_its_data(const lr_image *image)
{
    uint32_t format = image->raw.pixel_format;
    return lr_image_is_raw(image) && !image->corrections.orientation && format != LR_GL_ETC1 && format < LR_GL_BC7;
}

bool lr_image_to_raw(lr_image *image, lr_raw_layout *layout, lr_bytes *data)
{
    if (keeps_its_data(image)) {
        *layout = image->raw;
        *data = lr_raw_data(image);
        return true;
    }
    *layout = layout_of_pixels(image);
    *data = (lr_bytes){0};
    if (image->source == LR_IMAGE_TARGET) return true;
    if (!lr_image_require_pixels(image)) return false;
    layout->level_count = image->decoded_levels;
    for (int i = 1; i < layout->level_count; i++)
        layout->level_offsets[i] = (uint32_t)(image->levels[i].pixels - image->levels[0].pixels);
    *data = (lr_bytes){image->levels[0].pixels, lr_raw_chain_size(layout)};
    return true;
}

void lr_describe_16_bits(lr_image_header *header)
{
    header->format = lr_float_format_like(header->format);
    header->raw.data_type = LR_GL_UNSIGNED_SHORT;
}

bool lr_image_to_samples(lr_image *image, lr_arena *arena, lr_raw_layout *layout, lr_bytes *data)
{
    const uint32_t type = image->raw.data_type;
    if (!lr_image_to_raw(image, layout, data)) return false;
    if (image->source == LR_IMAGE_MEMORY || layout->data_type != LR_GL_FLOAT || layout->level_count > 1 ||
        (type != LR_GL_UNSIGNED_SHORT && type != LR_GL_SHORT))
        return true;
    const float *values = (const float *)data->data, white = type == LR_GL_SHORT ? INT16_MAX : UINT16_MAX;
    const size_t count = data->size / sizeof *values;
    uint16_t *samples = lr_arena_allocate(arena, count, sizeof *samples);
    if (!samples) return lr_refuse_memory(image->object.context);
    for (size_t i = 0; i < count; i++) samples[i] = (uint16_t)lrintf(values[i] * white);
    layout->internal_format = layout->pixel_format;
    layout->data_type = type;
    *data = (lr_bytes){(const uint8_t *)samples, count * sizeof *samples};
    return true;
}
