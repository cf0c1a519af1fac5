// Surfaces whose order matters: each stamp meets the depth and stencil tests in turn, and then waits to be shaded.
#include "cpu/kernels/compare.h"
#include "cpu/kernels/raster.h"

static ints stencil_after(lr_stencil_operation operation, ints stencil, int reference)
{
    switch (operation) {
    case LR_STENCIL_ZERO: return splat_int(0);
    case LR_STENCIL_INVERT: return ~stencil;
    case LR_STENCIL_REPLACE: return splat_int(reference);
    case LR_STENCIL_INCREMENT: return least_int(stencil + 1, splat_int(255));
    case LR_STENCIL_DECREMENT: return most_int(stencil - 1, splat_int(0));
    case LR_STENCIL_INCREMENT_WRAP: return stencil + 1;
    case LR_STENCIL_DECREMENT_WRAP: return stencil - 1;
    default: return stencil;
    }
}

// Returns the samples that pass the stencil test.
static flags apply_stencil(const lr_stencil *rule, ints *stencil, flags inside, flags passes_depth)
{
    const int reference = LR_CLAMP(rule->reference, 0, 255), read = rule->compare_mask & 255;
    flags passes = compare(rule->compare, splat((float)(reference & read)), to_floats(*stencil & read));
    ints after = choose_int(passes_depth, stencil_after(rule->on_pass, *stencil, reference),
                            stencil_after(rule->on_depth_fail, *stencil, reference));
    after = choose_int(passes, after, stencil_after(rule->on_stencil_fail, *stencil, reference));
    *stencil = choose_int(inside, *stencil ^ ((*stencil ^ after) & (int)(rule->write_mask & 255)), *stencil);
    return passes;
}

INLINE uint64_t test_samples(lr_tile *tile, const lr_raster *raster, lr_stamp stamp, uint64_t cover,
                             const floats *depths, int samples)
{
    uint64_t passed = 0;
    for (int s = 0; s < samples; s++) {
        floats *stored = (floats *)stamp_of(tile, LR_PLANE_DEPTH, s, stamp.offset);
        flags inside = flags_of(cover >> 16 * s & ALL_LANES);
        flags passes = compare(raster->depth_test ? raster->depth.compare : LR_ALWAYS, depths[s], *stored);
        if (raster->stencil_test)
            passes &= apply_stencil(stamp.key & KEY_BACK ? &raster->stencils.back : &raster->stencils.front,
                                    stamp_of(tile, LR_PLANE_STENCIL, s, stamp.offset), inside, passes);
        passes &= inside;
        if (raster->depth_test && raster->depth.write) store_whole(stored, (ints)choose(passes, depths[s], *stored));
        passed |= (uint64_t)bits_of(passes) << 16 * s;
    }
    return passed;
}

uint64_t lr_test_samples(lr_tile *tile, const lr_cpu_style *style, lr_stamp stamp, uint64_t cover, const floats *depths)
{
    const lr_raster *raster = &style->pipeline->raster;
    if (tile->samples == 1) return test_samples(tile, raster, stamp, cover, depths, 1);
    return test_samples(tile, raster, stamp, cover, depths, LR_CPU_SAMPLES);
}

void lr_flush_stamps(lr_tile *tile)
{
    if (tile->stamp_count) lr_shade_stamps(tile, tile->stamps[0], tile->covers[0], tile->stamp_count);
    tile->stamp_count = 0;
}

INLINE void cover_forward(lr_tile *tile, const lr_setup *setup, const lr_visit *visits, size_t count, int samples)
{
    const lr_cpu_style style = *tile->style;
    const lr_raster *raster = &style.pipeline->raster;
    const float half_range = raster->depth_clamp ? __builtin_fabsf(style.depth_scale) : 0.5f;
    const float middle = raster->depth_clamp ? style.depth_offset : 0.5f;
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
            if (clamps) depths[s] = clamp(depths[s], middle - half_range, middle + half_range);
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
