// Surfaces whose order matters: each block meets the depth and stencil tests in turn, and then waits to be shaded.
#include "cpu/kernels/depth_stencil.h"
#include "cpu/kernels/raster.h"

void lr_flush_blocks(lr_screen_tile *tile)
{
    if (tile->block_count) lr_shade_blocks(tile, tile->blocks[0], tile->covers[0], tile->block_count);
    tile->block_count = 0;
}

INLINE void cover_forward(lr_screen_tile *tile, const lr_setup *setup, const lr_visit *visits, size_t count,
                          int samples)
{
    const lr_draw_state state = *tile->state;
    const lr_raster *raster = &state.pipeline->raster;
    const bool clamps = raster->depth_clamp || raster->offset_fill || raster->offset_line || raster->offset_point;
    for (size_t i = 0; i < count; i++) {
        size_t lane = visits[i] >> 16, next = tile->block_count;
        lr_pixel_block block = {.offset = (uint16_t)visits[i], .key = lane_of(&setup->key, lane)[0]};
        block_pixels at = pixels_of(visits[i]);
        floats early_depths[LR_CPU_SAMPLES];
        floats *depths = state.tests_late ? tile->late_depths + next * samples : early_depths;
        uint64_t cover = 0;
        for (int s = 0; s < samples; s++) {
            flags inside = covered(setup, lane, s, at, tile->cropped ? &tile->area : NULL);
            depths[s] = depth_at(setup, lane, s, at);
            if (clamps) depths[s] = clamp(depths[s], state.depth_limits[0], state.depth_limits[1]);
            if (state.tests_late && state.hidable)
                inside &= at_most(depths[s], (floats)*block_of(tile, LR_PLANE_DEPTH, s, block.offset));
            cover |= (uint64_t)bits_of(inside) << 16 * s;
        }
        if (!state.tests_late) cover = test_samples(tile, raster, block, cover, depths, samples);

        block.mask = (uint16_t)(cover | cover >> 16 | cover >> 32 | cover >> 48);
        tile->blocks[0][next] = block;
        if (samples > 1) tile->covers[0][next] = cover;
        tile->block_count = next + (cover && state.shaded);
        if (tile->block_count == FORWARD_BLOCKS) lr_flush_blocks(tile);
    }
}

void lr_cover_forward(lr_screen_tile *tile, const lr_setup *setup, const lr_visit *visits, size_t count)
{
    if (tile->samples == 1)
        cover_forward(tile, setup, visits, count, 1);
    else
        cover_forward(tile, setup, visits, count, LR_CPU_SAMPLES);
}
