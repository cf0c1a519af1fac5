// A texture as the kernels sample it: in place, from its images' own levels.
#pragma once

#include "image/image.h"
#include "shading/shading.h"

// Filters weigh texels and levels in steps of one part in LR_WHOLE_WEIGHT.
enum { LR_WEIGHT_BITS = 8, LR_WHOLE_WEIGHT = 1 << LR_WEIGHT_BITS };
enum { LR_TEXTURE_LEVELS = 16, LR_CHANNEL_ZERO = -1, LR_CHANNEL_ONE = -2 };

// From a level of detail, in steps of weight, to levels and a filter.
typedef struct lr_cpu_detail {
    int32_t bias;
    int32_t rounding, kept_bits; // To add and to mask with, where only the nearest level is read.
    int32_t coarsest;
    uint32_t linear[2]; // All ones or none: when magnified, and when shrunk.
} lr_cpu_detail;

typedef struct lr_cpu_level {
    const uint8_t *faces[6];
    int32_t sides[3];
    int32_t pitch; // The bytes of a row.
} lr_cpu_level;

typedef struct lr_cpu_texture {
    lr_cpu_level levels[LR_TEXTURE_LEVELS];
    const lr_texture *sampling;
    lr_cpu_detail detail;
    float sides[3];  // Of the first level.
    int level_count; // 0: it is white.
    int texel_size;  // In bytes.
    bool floats, bordered;
    bool unfiltered;    // One level of one or four floats, of which the nearest is taken, and 0 past the edges.
    bool srgb;          // Its bytes are decoded, and summed as floats.
    int8_t channels[4]; // Which byte or float of a texel is red, green, blue and alpha, or a constant.
    float border[4];    // In the order of a texel's parts. Where those are bytes, from 0 to 255.
} lr_cpu_texture;

// `images` has six for a cube, and otherwise one. They are decoded if need be. With a NULL among them it is white.
// `format` may be a narrower one than theirs, whose channels they hold as red, green, blue and alpha.
void lr_cpu_texture_bind(lr_cpu_texture *texture, const lr_sampler *sampler, lr_image *const *images,
                         lr_pixel_format format);
