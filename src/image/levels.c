// Decoding and mipmapping on first use, once, whichever thread asks.
#include "image/codec.h"

int lr_full_level_count(int width, int height, int depth)
{
    return 32 - __builtin_clz((unsigned)(width | height | depth));
}

static size_t level_bytes(const lr_image *image, int index)
{
    const lr_image_level *level = &image->levels[index];
    return (size_t)level->width * level->height * level->depth * lr_pixel_size(image->format);
}

size_t lr_image_size_levels(lr_image *image, int first, int count)
{
    size_t total = 0;
    for (int i = first; i < count; i++) {
        image->levels[i] = (lr_image_level){NULL, LR_MAX(image->width >> i, 1), LR_MAX(image->height >> i, 1),
                                            LR_MAX(image->depth >> i, 1)};
        total += level_bytes(image, i);
    }
    return total;
}

static void place_levels(lr_image *image, int first, int count, uint8_t *memory)
{
    for (int i = first; i < count; i++) {
        image->levels[i].pixels = memory;
        memory += level_bytes(image, i);
    }
}

static bool allocate_levels(lr_image *image, lr_blob **blob, int first, int count)
{
    size_t size = lr_image_size_levels(image, first, count);
    if (!*blob) {
        if (!(*blob = lr_blob_create(image->object.context, NULL, size))) return false;
        image->pixel_memory += size;
    }
    place_levels(image, first, count, (*blob)->bytes);
    return true;
}

static void free_levels(lr_image *image, lr_blob **blob)
{
    if (*blob) image->pixel_memory -= (*blob)->size;
    lr_blob_release(image->object.context, *blob);
    *blob = NULL;
}

static int decode_raw(lr_image *image, lr_error *error)
{
    int count = image->raw.level_count;
    if (lr_raw_is_direct(image)) {
        lr_image_size_levels(image, 0, count);
        for (int i = 0; i < count; i++)
            image->levels[i].pixels = (uint8_t *)lr_raw_data(image).data + image->raw.level_offsets[i];
        return count;
    }
    if (!allocate_levels(image, &image->pixels, 0, count)) return lr_fail_memory(error);
    for (int i = 0; i < count; i++) lr_raw_unpack(image, i);
    return count;
}

static int decode_file(lr_image *image, lr_error *error)
{
    if (!allocate_levels(image, &image->pixels, 0, 1)) return lr_fail_memory(error);
    if (lr_codec_of(image->source)->decode(image, lr_stored_bytes(image), image->pixels->bytes, error)) return 1;
    free_levels(image, &image->pixels);
    return 0;
}

int lr_image_decode(lr_image *image)
{
    if (!image) return 0;
    int count = image->decoded_levels;
    if (count || !image->stored || image->damaged) return count;
    lr_error error = {0};
    lr_lock(&image->mutex);
    if (!image->decoded_levels && !image->damaged) {
        count = lr_image_is_raw(image) ? decode_raw(image, &error) : decode_file(image, &error);
        image->damaged = !count && error.code != LR_ERROR_MEMORY;
        image->decoded_levels = count;
    }
    bool warn = error.code && !image->warned;
    image->warned |= warn;
    lr_unlock(&image->mutex);
    if (warn) {
        lr_error_in_file(&error, image->path ? image->path : lr_image_name(image));
        lr_warn_of(image->object.context, &error);
    }
    return image->decoded_levels;
}

int lr_image_mipmap(lr_image *image)
{
    int decoded = lr_image_decode(image);
    if (decoded != 1) return decoded;
    if (image->mipmap_levels) return image->mipmap_levels;
    int count = lr_full_level_count(image->width, image->height, image->depth);
    lr_lock(&image->mutex);
    if (!image->mipmap_levels && allocate_levels(image, &image->mipmaps, 1, count)) {
        for (int i = 1; i < count; i++) lr_shrink_level(image->format, &image->levels[i - 1], &image->levels[i]);
        image->mipmap_levels = count;
    }
    count = image->mipmap_levels;
    lr_unlock(&image->mutex);
    return LR_MAX(count, 1);
}

static void decode_task(void *user, size_t index, int worker)
{
    (void)worker;
    lr_image_decode(((lr_image *const *)user)[index]);
}

static void mipmap_task(void *user, size_t index, int worker)
{
    (void)worker;
    lr_image_mipmap(((lr_image *const *)user)[index]);
}

void lr_images_decode(lr_context *context, lr_image *const *images, size_t count, bool mipmap)
{
    lr_parallel_for(context, count, mipmap ? mipmap_task : decode_task, (void *)images);
}

void lr_image_discard(lr_image *image)
{
    lr_lock(&image->mutex);
    image->mipmap_levels = 0;
    free_levels(image, &image->mipmaps);
    if (image->stored && !image->lent) {
        image->decoded_levels = 0;
        free_levels(image, &image->pixels);
    }
    lr_unlock(&image->mutex);
}
