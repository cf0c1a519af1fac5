// Surfaces whose order matters: each stamp meets the depth and stencil tests in turn, and then waits to be shaded.
#include "cpu/kernels/depth_stencil.h"
#include "cpu/kernels/raster.h"

void lr_flush_stamps(lr_tile *tile)
{
    if (tile->stamp_count) lr_shade_stamps(tile, tile->stamps[0], tile->covers[0], tile->stamp_count);
    tile->stamp_count = 0;
}

INLINE void cover_forward(lr_tile *tile, const lr_setup *setup, const lr_visit *visits, size_t count, int samples)
{
    const lr_cpu_style style = *tile->style;
    const lr_raster *raster = &style.pipeline->raster;
    const bool clamps = raster->depth_clamp || raster->offset_fill || raster->offset_line || raster->offset_point;
    for (size_t i = 0; i < count; i++) {
        size_t lane = visits[i] >> 16, next = tile->stamp_count;
        lr_stamp stamp = {.offset = (uint16_t)visits[i], .key = lane_of(&setup->key, lane)[0]};
        stamp_pixels at = pixels_of(visits[i]);
        floats early_depths[LR_CPU_SAMPLES];
        floats *depths = style.tests_late ? tile->late_depths + next * samples : early_depths;
        uint64_t cover = 0;
        for (int s = 0; s < samples; s++) {
            flags inside = covered(setup, lane, s, at, tile->cropped ? &tile->area : NULL);
            depths[s] = depth_at(setup, lane, s, at);
            if (clamps) depths[s] = clamp(depths[s], style.depth_limits[0], style.depth_limits[1]);
            if (style.tests_late && style.hidable)
                inside &= at_most(depths[s], (floats)*stamp_of(tile, LR_PLANE_DEPTH, s, stamp.offset));
            cover |= (uint64_t)bits_of(inside) << 16 * s;
        }
        if (!style.tests_late) cover = test_samples(tile, raster, stamp, cover, depths, samples);

        stamp.mask = (uint16_t)(cover | cover >> 16 | cover >> 32 | cover >> 48);
        tile->stamps[0][next] = stamp;
        if (samples > 1) tile->covers[0][next] = cover;
        tile->stamp_count = next + (cover && style.shaded);
        if (tile->stamp_count == FORWARD_STAMPS) lr_flush_stamps(tile);
    }
}

void lr_cover_forward(lr_tile *tile, const lr_setup *setup, const lr_visit *visits, size_t count)
{
    if (tile->samples == 1)
        cover_forward(tile, setup, visits, count, 1);
    else
        cover_forward(tile, setup, visits, count, LR_CPU_SAMPLES);
}
