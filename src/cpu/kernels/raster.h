// Triangles that are set up for a tile, and the samples of a block that one covers.
// Pineda, "A parallel algorithm for polygon rasterization", 1988.
#pragma once

#include "cpu/kernels/tile.h"

// One triangle in each lane. A sample is inside where no edge's a * x + b * y + c is negative, with x and y in pixels.
typedef struct lr_setup {
    ints a[3], b[3], c[LR_CPU_SAMPLES][3];
    floats slopes[2], depth[LR_CPU_SAMPLES];
    floats nearest; // Rounding must not bring a sample nearer than its triangle's corners.
    ints key;
} lr_setup;

// A block that a triangle may touch: the triangle's lane in the top half, and the block's offset below.
typedef uint32_t lr_visit;

typedef struct block_pixels {
    ints x, y;
} block_pixels;

INLINE block_pixels pixels_of(lr_visit visit)
{
    ints offsets = lane_numbers() + (int32_t)visit;
    return (block_pixels){pixel_x(offsets), pixel_y(offsets)};
}

// `crop` may be NULL.
INLINE flags covered(const lr_setup *setup, size_t lane, int sample, block_pixels at, const lr_area *crop)
{
    ints signs = splat_int(0);
    UNROLLED for (int k = 0; k < 3; k++) signs |=
        lane_of(&setup->a[k], lane) * at.x + lane_of(&setup->b[k], lane) * at.y + lane_of(&setup->c[sample][k], lane);
    flags inside = less_int(splat_int(-1), signs);
    return crop ? inside & within(at.x, at.y, *crop) : inside;
}

INLINE floats plane_depth(floats slope_x, floats slope_y, floats depth, floats nearest, block_pixels at)
{
    return most(fused(slope_x, to_floats(at.x), fused(slope_y, to_floats(at.y), depth)), nearest);
}

INLINE floats depth_at(const lr_setup *setup, size_t lane, int sample, block_pixels at)
{
    return plane_depth((floats)lane_of(&setup->slopes[0], lane), (floats)lane_of(&setup->slopes[1], lane),
                       (floats)lane_of(&setup->depth[sample], lane), (floats)lane_of(&setup->nearest, lane), at);
}

// forward.c: tests the blocks in order, and queues what passes for shading.
void lr_cover_forward(lr_screen_tile *tile, const lr_setup *setup, const lr_visit *visits, size_t count);
