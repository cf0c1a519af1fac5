// Describes a texture's levels and texels for the kernels.
#include "cpu/texture.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { ZERO = LR_CHANNEL_ZERO, ONE = LR_CHANNEL_ONE };

static const int8_t channels_of[][4] = {
    [LR_PIXELS_RGBA] = {0, 1, 2, 3},           [LR_PIXELS_RGB] = {0, 1, 2, ONE},
    [LR_PIXELS_LUMINANCE] = {0, 0, 0, ONE},    [LR_PIXELS_LUMINANCE_ALPHA] = {0, 0, 0, 1},
    [LR_PIXELS_ALPHA] = {ZERO, ZERO, ZERO, 0}, [LR_PIXELS_INTENSITY] = {0, 0, 0, 0},
    [LR_PIXELS_RGBA_FLOAT] = {0, 1, 2, 3},     [LR_PIXELS_RGB_FLOAT] = {0, 1, 2, ONE},
    [LR_PIXELS_FLOAT] = {0, 0, 0, ONE},        [LR_PIXELS_DEPTH] = {0, 0, 0, ONE},
    [LR_PIXELS_ID] = {0, 1, 2, ONE},
};

bool lr_wants_mipmaps(const lr_texture *sampling) { return sampling->min_filter >= LR_NEAREST_MIPMAP_NEAREST; }

// How many levels all of the faces have alike.
static int count_levels(const lr_texture *sampling, lr_image *const *images, size_t faces)
{
    int count = lr_wants_mipmaps(sampling) ? LR_TEXTURE_LEVELS : 1;
    for (size_t face = 0; face < faces; face++) {
        lr_image *image = images[face];
        if (!image || image->width != images[0]->width || image->height != images[0]->height ||
            image->format != images[0]->format)
            return 0;
        int levels = lr_wants_mipmaps(sampling) ? lr_image_mipmap(image) : lr_image_decode(image);
        count = LR_MIN(count, levels);
    }
    return count;
}

static void describe_border(lr_cpu_texture *texture)
{
    const lr_color color = texture->sampling->border;
    const float channels[] = {color.r, color.g, color.b, color.a};
    for (int k = 4; k--;)
        if (texture->channels[k] >= 0) texture->border[texture->channels[k]] = channels[k];
    for (int k = 0; k < 4; k++)
        texture->border_texel |= (uint32_t)lrintf(LR_CLAMP(texture->border[k], 0, 1) * 255) << 8 * k;
    if (texture->floats) memcpy(&texture->border_texel, texture->border, sizeof texture->border_texel);
}

void lr_cpu_texture_bind(lr_cpu_texture *texture, const lr_texture *sampling, lr_image *const *images,
                         lr_pixel_format format)
{
    const size_t faces = sampling->kind == LR_TEXTURE_CUBE ? 6 : 1;
    *texture = (lr_cpu_texture){
        .sampling = sampling, .level_count = count_levels(sampling, images, faces), .channels = {ONE, ONE, ONE, ONE}};
    if (!texture->level_count) return;

    texture->texel_size = (int)lr_pixel_size(images[0]->format);
    texture->floats = lr_pixel_is_float(images[0]->format);
    memcpy(texture->channels, channels_of[format], sizeof texture->channels);
    if (images[0]->format == LR_PIXELS_RGBA && lr_pixel_has_alpha(format) && format != LR_PIXELS_INTENSITY)
        texture->channels[3] = 3;
    texture->detail_bias = (int)(LR_CLAMP(sampling->lod_bias, -16, 16) * LR_WHOLE_WEIGHT);
    describe_border(texture);
    for (int i = 0; i < texture->level_count; i++) {
        const lr_image_level *level = &images[0]->levels[i];
        const int sides[] = {level->width, level->height, level->depth};
        for (int k = 0; k < 3; k++) {
            texture->lasts[k][i] = sides[k] - 1;
            texture->scales[k][i] = (float)(sides[k] * LR_WHOLE_WEIGHT);
        }
        texture->pitches[i] = level->width * texture->texel_size;
        for (size_t face = 0; face < faces; face++) {
            uint64_t address = (uintptr_t)images[face]->levels[i].pixels;
            texture->address_low[face * LR_TEXTURE_LEVELS + i] = (int32_t)address;
            texture->address_high[face * LR_TEXTURE_LEVELS + i] = (int32_t)(address >> 32);
        }
    }
}
