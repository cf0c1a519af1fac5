// Pictures of distances and of ids, as colours that the eye can tell apart.
#include "image/visualize.h"

#include "image/codec.h"

#include <math.h>

enum { WHITE = 255, FARTHEST_GREY = 32 };

// Odd, so that no two ids of 24 bits share a colour. It is 2^24 over the golden ratio, which sets neighbours far apart.
enum { ID_SCATTER = 0x9E3779 };

static bool is_surface(float distance) { return distance != 0 && isfinite(distance); }

static void shade_distances(const float *distances, size_t count, uint8_t *greys)
{
    double nearest = INFINITY, farthest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (!is_surface(distances[i])) continue;
        nearest = fmin(nearest, distances[i]);
        farthest = fmax(farthest, distances[i]);
    }
    double scale = farthest > nearest ? (WHITE - FARTHEST_GREY) / (farthest - nearest) : 0;
    for (size_t i = 0; i < count; i++)
        greys[i] = is_surface(distances[i]) ? (uint8_t)(WHITE - lround((distances[i] - nearest) * scale)) : 0;
}

static void color_ids(const uint32_t *ids, size_t count, uint8_t *colors)
{
    for (size_t i = 0; i < count; i++)
        for (int channel = 0; channel < 3; channel++) *colors++ = (uint8_t)(ids[i] * ID_SCATTER >> 8 * channel);
}

// A .pfm does not say what it holds, but greys would not pass 1.
static bool is_saved_depth(lr_image *image)
{
    if (image->source != LR_IMAGE_PFM || image->format != LR_PIXELS_FLOAT || !lr_image_decode(image)) return false;
    const float *values = (const void *)image->levels[0].pixels;
    for (size_t i = 0, count = lr_pixel_count(image); i < count; i++)
        if (values[i] > 1) return true;
    return false;
}

lr_image *lr_image_visualize(lr_image *image)
{
    bool ids = image->format == LR_PIXELS_ID;
    if (!ids && !image->holds_distances && !is_saved_depth(image)) return lr_retain(image);
    const void *values = lr_image_pixels(image);
    lr_image *shown = values ? lr_image_allocate(image->object.context, image->width, image->height, image->depth,
                                                 ids ? LR_PIXELS_RGB : LR_PIXELS_LUMINANCE)
                             : NULL;
    if (!shown) return NULL;
    size_t count = lr_pixel_count(image);
    if (ids)
        color_ids(values, count, shown->levels[0].pixels);
    else
        shade_distances(values, count, shown->levels[0].pixels);
    return shown;
}
