// Turns the maps of older shading models into those that larch draws, and that glTF holds.
#include "formats/assimp/import.h"
#include "image/image.h"
#include <math.h>

// Materials often share their maps, so each image is made once.
typedef struct recipe {
    lr_image *(*make)(const struct recipe *from); // Gives a reference, or refuses.
    lr_image *first, *second;
    float low, high;
} recipe;

static lr_image *made_from(lr_assimp_import *import, const recipe *from)
{
    lr_map_value *known =
        lr_dictionary_insert(import->reader->context, &import->made_images, (lr_bytes_key){from, sizeof *from, 0});
    if (!known) return lr_fail_memory(import->reader->error), NULL;
    if (!known->pointer) known->pointer = from->make(from);
    return known->pointer;
}

// Gives a reference to the mask's opacity, in a format whose one channel lr_image_join_alpha takes.
static lr_image *opacity_of(lr_image *mask, bool white_is_clear)
{
    if (lr_pixel_has_alpha(mask->format)) {
        lr_image *alpha = lr_image_convert(mask, LR_PIXELS_ALPHA);
        if (!alpha) return NULL;
        for (size_t i = 0, count = lr_image_pixel_bytes(alpha); i < count; i++)
            if (alpha->levels[0].pixels[i] < UINT8_MAX) return alpha;
        lr_release(alpha); // A grey picture that was saved with an idle alpha channel.
    }
    return white_is_clear ? lr_image_invert(mask) : lr_retain(mask);
}

static lr_image *make_masked(const recipe *from)
{
    lr_image *opacity = opacity_of(from->second, from->low > from->high);
    lr_image *color = from->first ? lr_retain(from->first) : lr_image_scale_offset(from->second, 0, 1);
    lr_image *masked = opacity && color ? lr_image_join_alpha(color, opacity) : NULL;
    lr_release(opacity);
    lr_release(color);
    return masked;
}

lr_image *lr_assimp_masked_image(lr_assimp_import *import, lr_image *color, lr_image *mask, bool white_is_clear)
{
    return made_from(import, &(recipe){make_masked, color, mask, white_is_clear, !white_is_clear});
}

// Tangent-space normals lean every way about +z, so on average they are (0.5, 0.5, 1). Heights are grey.
static bool holds_normals(lr_image *image)
{
    enum { SIDE = 8 };
    float excess_blue = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        lr_color color = lr_image_color_at(image, image->width * (i % SIDE) / SIDE, image->height * (i / SIDE) / SIDE);
        excess_blue += color.b - (color.r + color.g) / 2;
    }
    return excess_blue > 0.2f * SIDE * SIDE;
}

static lr_image *make_normals(const recipe *from)
{
    // Files give no depth in units of length. This share of the width makes bumps plain without being harsh.
    static const double depth = 1.0 / 128;
    lr_image *bumps = from->first;
    return holds_normals(bumps) ? lr_retain(bumps) : lr_image_normals_from_heights(bumps, depth * bumps->width);
}

lr_image *lr_assimp_normal_image(lr_assimp_import *import, lr_image *bumps)
{
    return made_from(import, &(recipe){.make = make_normals, .first = bumps});
}

// Fills one channel of an RGB image from the grey of another, stretched to fit. NULL is white.
static bool fill_channel(lr_image *target, int channel, lr_image *source, float at_black, float at_white)
{
    lr_image *grey = source ? lr_image_in_format(source, LR_PIXELS_LUMINANCE) : NULL;
    if (source && !grey) return false;
    uint8_t values[UINT8_MAX + 1], *pixel = target->levels[0].pixels + channel;
    for (int i = 0; i <= UINT8_MAX; i++) values[i] = (uint8_t)lroundf(at_black * (UINT8_MAX - i) + at_white * i);
    for (int y = 0; y < target->height; y++) {
        const uint8_t *row =
            grey ? grey->levels[0].pixels + (size_t)(y * grey->height / target->height) * grey->width : NULL;
        for (int x = 0; x < target->width; x++, pixel += 3)
            *pixel = values[row ? row[x * grey->width / target->width] : UINT8_MAX];
    }
    lr_release(grey);
    return true;
}

static lr_image *make_metal(const recipe *from)
{
    lr_image *metalness = from->first, *roughness = from->second;
    lr_image *larger = !metalness || (roughness && roughness->width > metalness->width) ? roughness : metalness;
    lr_image *image = lr_image_create(lr_context_of(larger), larger->width, larger->height, LR_PIXELS_RGB, NULL);
    if (image && fill_channel(image, 1, roughness, from->low, from->high) && fill_channel(image, 2, metalness, 0, 1))
        return image;
    lr_release(image);
    return NULL;
}

lr_image *lr_assimp_metal_image(lr_assimp_import *import, lr_image *metalness, lr_image *roughness, float at_black,
                                float at_white)
{
    return made_from(import, &(recipe){make_metal, metalness, roughness, at_black, at_white});
}
