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

typedef struct lr_cpu_texture {
    // Tables that lanes index by level.
    int32_t lasts[3][LR_TEXTURE_LEVELS];    // Each side, less one.
    float scales[3][LR_TEXTURE_LEVELS];     // Each side, times LR_WHOLE_WEIGHT.
    int32_t pitches[LR_TEXTURE_LEVELS];     // The bytes of a row.
    uint32_t offsets[6][LR_TEXTURE_LEVELS]; // For each face, from its level 1.

    const uint8_t *starts[6][2]; // Of each face's levels 0 and 1.
    const lr_texture *sampling;
    lr_cpu_detail detail;
    float sides[3];
    int level_count; // 0: it is white.
    int texel_size;  // In bytes.
    bool floats, bordered;
    bool srgb;          // Its bytes are decoded, and summed as floats.
    int8_t channels[4]; // Which byte or float of a texel is red, green, blue and alpha, or a constant.
    float border[4];    // In the order of a texel's parts. Where those are bytes, from 0 to 255.
} lr_cpu_texture;

// `images` has six for a cube, and otherwise one. They are decoded if need be. With a NULL among them it is white.
// `format` may be a narrower one than theirs, whose channels they hold as red, green, blue and alpha.
void lr_cpu_texture_bind(lr_cpu_texture *texture, const lr_sampler *sampler, lr_image *const *images,
                         lr_pixel_format format);
