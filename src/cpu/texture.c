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

// How many levels all of the faces have alike.
static int count_levels(lr_mipmapping mipmapping, lr_image *const *images, size_t faces)
{
    int count = mipmapping == LR_MIPMAPS_NONE ? 1 : LR_TEXTURE_LEVELS;
    for (size_t face = 0; face < faces; face++) {
        lr_image *image = images[face];
        if (!image || image->width != images[0]->width || image->height != images[0]->height ||
            image->format != images[0]->format)
            return 0;
        const int prepared = lr_image_prepare(image, mipmapping);
        count = LR_MIN(count, prepared);
    }
    return count;
}

static void describe_border(lr_cpu_texture *texture)
{
    const lr_texture *sampling = texture->sampling;
    const float channels[] = {sampling->border.r, sampling->border.g, sampling->border.b, sampling->border.a};
    for (int k = 4; k--;)
        if (texture->channels[k] >= 0)
            texture->border[texture->channels[k]] =
                texture->floats ? channels[k] : rintf(LR_CLAMP(channels[k], 0, 1) * 255);
    texture->bordered = sampling->wrap_s == LR_WRAP_BORDER || sampling->wrap_t == LR_WRAP_BORDER ||
                        (sampling->wrap_r == LR_WRAP_BORDER && sampling->kind == LR_TEXTURE_3D);
}

static lr_cpu_detail detail_of(const lr_texture *sampling, int level_count)
{
    const bool blends_levels = sampling->min_filter >= LR_NEAREST_MIPMAP_LINEAR;
    return (lr_cpu_detail){.bias = (int)(LR_CLAMP(sampling->lod_bias, -16, 16) * LR_WHOLE_WEIGHT),
                           .rounding = blends_levels ? 0 : LR_WHOLE_WEIGHT / 2,
                           .kept_bits = blends_levels ? -1 : -LR_WHOLE_WEIGHT,
                           .coarsest = (level_count - 1) * LR_WHOLE_WEIGHT,
                           .linear = {-(sampling->mag_filter & 1), -(sampling->min_filter & 1)}};
}

static bool is_unfiltered(const lr_cpu_texture *texture)
{
    const lr_texture *how = texture->sampling;
    return texture->floats && texture->texel_size != sizeof(float[3]) && how->kind == LR_TEXTURE_2D && !how->compares &&
           how->min_filter == LR_NEAREST && how->mag_filter == LR_NEAREST && how->wrap_s == LR_WRAP_BORDER &&
           how->wrap_t == LR_WRAP_BORDER &&
           !memcmp((const char *)&how->border, (const char *)&(lr_color){0}, sizeof how->border);
}

void lr_cpu_texture_bind(lr_cpu_texture *texture, const lr_sampler *sampler, lr_image *const *images,
                         lr_pixel_format format)
{
    const lr_texture *sampling = &sampler->texture;
    const lr_mipmapping mipmapping = lr_mipmapping_of(sampling, sampler->srgb);
    const size_t faces = sampling->kind == LR_TEXTURE_CUBE ? 6 : 1;
    *texture = (lr_cpu_texture){
        .sampling = sampling, .level_count = count_levels(mipmapping, images, faces), .channels = {ONE, ONE, ONE, ONE}};
    if (!texture->level_count) return;

    texture->texel_size = (int)lr_pixel_size(images[0]->format);
    texture->floats = lr_pixel_is_float(images[0]->format);
    texture->srgb = sampler->srgb;
    memcpy(texture->channels, channels_of[format], sizeof texture->channels);
    if (images[0]->format == LR_PIXELS_RGBA && lr_pixel_has_alpha(format) && format != LR_PIXELS_INTENSITY)
        texture->channels[3] = 3;
    texture->detail = detail_of(sampling, texture->level_count);
    describe_border(texture);
    texture->unfiltered = is_unfiltered(texture);
    for (int i = 0; i < texture->level_count; i++) {
        const lr_image_level *level = &lr_image_chain(images[0], mipmapping)[i];
        lr_cpu_level *own = &texture->levels[i];
        *own = (lr_cpu_level){.sides = {level->width, level->height, level->depth},
                              .pitch = level->width * texture->texel_size};
        for (size_t face = 0; face < faces; face++)
            own->faces[face] = lr_image_chain(images[face], mipmapping)[i].pixels;
    }
    for (int k = 0; k < 3; k++) texture->sides[k] = (float)texture->levels[0].sides[k];
}
