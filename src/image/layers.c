// Stacks images into the layers of a texture array.
#include "image/codec.h"

enum { MOST_LAYERS = 2048 }; // The least that OpenGL 4.5 allows a device.

static bool has_pixels(const lr_image *image) { return image->source != LR_IMAGE_MISSING && !image->damaged; }

static lr_pixel_format format_for_both(lr_pixel_format a, lr_pixel_format b)
{
    return a == b ? a : lr_pixel_is_float(a) || lr_pixel_is_float(b) ? LR_PIXELS_RGBA_FLOAT : LR_PIXELS_RGBA;
}

bool lr_find_array_shape(lr_context *context, lr_image *const *images, size_t count, lr_image_info *shape)
{
    *shape = (lr_image_info){.width = 1, .height = 1, .format = LR_PIXELS_RGB};
    bool first = true;
    for (size_t i = 0; i < count && shape->depth <= MOST_LAYERS; i++) {
        const lr_image *image = images[i];
        if (!image || image->object.context != context || image->source == LR_IMAGE_TARGET)
            return lr_refuse(context, LR_ERROR_ARGUMENT, "layer %zu is NULL, a render target or of another context", i);
        shape->depth += LR_MAX(image->depth, 1);
        if (image->source == LR_IMAGE_MISSING) continue;
        shape->width = LR_MAX(shape->width, image->width);
        shape->height = LR_MAX(shape->height, image->height);
        shape->format = first ? image->format : format_for_both(shape->format, image->format);
        first = false;
    }
    return shape->depth <= MOST_LAYERS ||
           lr_refuse(context, LR_ERROR_LIMIT, "an array may have %d layers", MOST_LAYERS);
}

static bool copy_slices(const lr_image *array, uint8_t *to, lr_image *image)
{
    const size_t pixels = (size_t)array->width * array->height * LR_MAX(image->depth, 1);
    if (!has_pixels(image)) {
        for (size_t i = 0; i < pixels; i++)
            lr_write_colors(to + i * lr_pixel_size(array->format), array->format, &(lr_color){1, 1, 1, 1}, 1);
        return true;
    }
    const bool fits = image->width == array->width && image->height == array->height;
    if (!fits && image->depth > 1)
        return lr_refuse(array->object.context, LR_ERROR_ARGUMENT,
                         "an image of several layers must have the array's size");
    lr_image *fitted = fits ? lr_retain(image) : lr_image_resize(image, array->width, array->height, false);
    const bool ready = lr_image_require_pixels(fitted);
    if (ready) lr_convert_pixels(to, array->format, fitted->levels[0].pixels, fitted->format, pixels);
    lr_release(fitted);
    return ready;
}

static bool is_file(const lr_image *image) { return image->source != LR_IMAGE_MEMORY && image->depth <= 1; }

// So that saving keeps their names and their bytes.
static bool keep_files(lr_image *array, lr_image *const *images, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!is_file(images[i])) return true;
    if (!(array->layer_files = lr_allocate(array->object.context, count, sizeof(lr_image *))))
        return lr_refuse_memory(array->object.context);
    for (size_t i = 0; i < count; i++) array->layer_files[i] = lr_retain(images[i]);
    return true;
}

lr_image *lr_image_create_array(lr_context *context, lr_image *const *images, size_t count)
{
    lr_image_info shape;
    if (!context || !lr_find_array_shape(context, images, images ? count : 0, &shape)) return NULL;
    lr_image *array = lr_image_allocate(context, shape.width, shape.height, shape.depth, shape.format);
    if (!array) return NULL;
    array->layered = true;
    lr_images_decode(context, images, count, LR_MIPMAPS_NONE);
    const size_t layer_size = lr_image_pixel_bytes(array) / (size_t)shape.depth;
    bool made = true;
    for (size_t i = 0, layer = 0; made && i < count; layer += LR_MAX(images[i]->depth, 1), i++)
        made = copy_slices(array, array->levels[0].pixels + layer * layer_size, images[i]);
    if (made && keep_files(array, images, count)) return array;
    lr_release(array);
    return NULL;
}

lr_image *const *lr_image_layer_files(const lr_image *array)
{
    for (int i = 0; array->layer_files && i < array->depth; i++)
        if (!is_file(array->layer_files[i])) return NULL;
    return array->version == 1 ? array->layer_files : NULL;
}
