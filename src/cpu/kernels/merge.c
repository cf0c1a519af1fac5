// Puts shaded pixels into the tile: discards, late tests, blending and masks. Colours stay packed as bytes, and
// arithmetic takes two channels at a time.
#include "cpu/kernels/depth_stencil.h"
#include "cpu/kernels/group.h"

enum { COLOR_BYTES = 0x00FFFFFF };

typedef struct blending {
    lr_blend factors;
    lr_blend_equations equations;
} blending;

typedef struct blend_inputs {
    ints source, destination, constant;
} blend_inputs;

INLINE ints alpha_everywhere(ints colors)
{
    ints top_two = (colors & ~COLOR_BYTES) | (shift_right(colors, 8) & 0xFF0000);
    return top_two | shift_right(top_two, 16);
}

INLINE ints factor_of(lr_blend_factor factor, blend_inputs in)
{
    switch (factor) {
    case LR_ONE: return splat_int(-1);
    case LR_SRC_COLOR: return in.source;
    case LR_ONE_MINUS_SRC_COLOR: return ~in.source;
    case LR_SRC_ALPHA: return alpha_everywhere(in.source);
    case LR_ONE_MINUS_SRC_ALPHA: return ~alpha_everywhere(in.source);
    case LR_DST_ALPHA: return alpha_everywhere(in.destination);
    case LR_ONE_MINUS_DST_ALPHA: return ~alpha_everywhere(in.destination);
    case LR_DST_COLOR: return in.destination;
    case LR_ONE_MINUS_DST_COLOR: return ~in.destination;
    case LR_SRC_ALPHA_SATURATE:
        return least_int(shift_right(in.source, 24), shift_right(~in.destination, 24)) * 0x010101 | ~COLOR_BYTES;
    case LR_CONSTANT_COLOR: return in.constant;
    case LR_ONE_MINUS_CONSTANT_COLOR: return ~in.constant;
    case LR_CONSTANT_ALPHA: return alpha_everywhere(in.constant);
    case LR_ONE_MINUS_CONSTANT_ALPHA: return ~alpha_everywhere(in.constant);
    default: return splat_int(0);
    }
}

INLINE ints with_alpha(ints colors, ints alphas) { return (colors & COLOR_BYTES) | (alphas & ~COLOR_BYTES); }

INLINE ints factors_of(lr_blend_factor color, lr_blend_factor alpha, blend_inputs in)
{
    ints factors = factor_of(color, in);
    return color == alpha ? factors : with_alpha(factors, factor_of(alpha, in));
}

// a * b / 255, rounded.
INLINE halves scaled(halves a, halves b) { return high_products(a * b + 128, (halves){0} + 257); }

// a - b, or 0.
INLINE halves excess(halves a, halves b)
{
    halves difference = a - b;
    return difference & ((difference >> 15) - 1);
}

INLINE halves combine_channels(lr_blend_equation equation, halves source, halves source_factor, halves destination,
                               halves destination_factor)
{
    if (equation == LR_BLEND_MIN) return source - excess(source, destination);
    if (equation == LR_BLEND_MAX) return destination + excess(source, destination);
    source = scaled(source, source_factor);
    destination = scaled(destination, destination_factor);
    if (equation == LR_BLEND_SUBTRACT) return excess(source, destination);
    if (equation == LR_BLEND_REVERSE_SUBTRACT) return excess(destination, source);
    halves sum = source + destination;
    return (sum | -(sum >> 8)) & 255;
}

INLINE ints combine(lr_blend_equation equation, blend_inputs in, ints source_factors, ints destination_factors)
{
    halves a = (halves)in.source, b = (halves)source_factors;
    halves c = (halves)in.destination, d = (halves)destination_factors;
    return (ints)(combine_channels(equation, a & 255, b & 255, c & 255, d & 255) |
                  combine_channels(equation, a >> 8, b >> 8, c >> 8, d >> 8) << 8);
}

INLINE ints blend(blending how, blend_inputs in)
{
    ints source = factors_of(how.factors.source, how.factors.source_alpha, in);
    ints destination = factors_of(how.factors.destination, how.factors.destination_alpha, in);
    ints colors = combine(how.equations.color, in, source, destination);
    if (how.equations.color == how.equations.alpha) return colors;
    return with_alpha(colors, combine(how.equations.alpha, in, source, destination));
}

static void merge_plainly(lr_screen_tile *tile, const lr_pixel_block *blocks, size_t first, size_t end)
{
    const uint32_t *colors = tile->group.colors;
    for (size_t i = first; i < end; i++) {
        lr_pixel_block block = blocks[i];
        ints *stored = block_of(tile, LR_PLANE_COLOR, 0, block.offset);
        store_whole(stored, expand_over(load_ints(colors), block.mask, *stored));
        colors += count_bits(block.mask);
    }
}

// Scales red and blue, and green and alpha, by their factors, which are in the halves.
INLINE ints scaled_colors(ints colors, ints even_factors, ints odd_factors)
{
    return (ints)(scaled((halves)colors & 255, (halves)even_factors) | scaled((halves)colors >> 8, (halves)odd_factors)
                                                                           << 8);
}

INLINE ints alpha_in_halves(ints colors) { return join_halves(shift_right(colors, 24), (ints)((halves)colors >> 8)); }

// Of a block whose pixels start at `next` among the chunk's.
INLINE flags kept_lanes(const lr_group *group, size_t next, unsigned mask)
{
    return differs((floats)expand_over(load_ints(group->kept + next), mask, splat_int(0)), splat(0));
}

// The two usual ways to blend, over or as a glow. The source is scaled while it is packed. Then zeros leave the
// destination as it is, so they can stand for the pixels that are discarded, hidden or not covered.
// Most blended surfaces test `late`, since OpenSceneGraph's transparent bin has an alpha test and writes depths.
INLINE void blend_plainly(lr_screen_tile *tile, const lr_pixel_block *blocks, size_t first, size_t end, bool glows,
                          bool late)
{
    lr_group *group = &tile->group;
    const bool discards = !late && group->state->code->keep != LR_NO_REGISTER;
    const flags wins_ties = flags_of(group->state->pipeline->raster.depth.compare == LR_LESS ? 0 : ALL_LANES);
    uint32_t *colors = group->colors;
    for (size_t i = 0; i < group->pixel_count; i += LANES) {
        ints source = load_ints(colors + i);
        if (discards) source = choose_int(differs(load_floats(group->kept + i), splat(0)), source, splat_int(0));
        store_ints(colors + i, scaled_colors(source, alpha_in_halves(source), alpha_in_halves(source) | 0xFF0000));
    }
    for (size_t i = first, next = 0; i < end; i++) {
        const lr_pixel_block block = blocks[i];
        ints source = expand_over(load_ints(colors + next), block.mask, splat_int(0));
        if (late) {
            floats *depths = (floats *)block_of(tile, LR_PLANE_DEPTH, 0, block.offset), old = *depths;
            const flags passes = kept_lanes(group, next, block.mask) & is_nearer(tile->late_depths[i], old, wins_ties);
            store_whole(depths, (ints)choose(passes, tile->late_depths[i], old));
            source = choose_int(passes, source, splat_int(0));
        }
        ints *stored = block_of(tile, LR_PLANE_COLOR, 0, block.offset), rest = alpha_in_halves(~source);
        *stored =
            add_bytes(source, scaled_colors(*stored, glows ? splat_int(0xFF00FF) : rest, glows ? rest | 0xFF : rest));
        next += count_bits(block.mask);
    }
}

// The late depth test of cut-outs, which come in any order. Returns the samples that they win.
INLINE uint64_t claim_samples(lr_screen_tile *tile, const lr_draw_state *state, lr_pixel_block block, uint64_t cover,
                              const floats *depths, int samples)
{
    const ints claim = claim_of(state, splat_int((int)block.key));
    uint64_t won = 0;
    for (int s = 0; s < samples; s++) {
        const floats depth = choose(flags_of(cover >> 16 * s & ALL_LANES), depths[s], splat(2));
        const ints winners = keep_nearest(tile, s, block.offset, depth, claim, state->pass->shaded);
        won |= (uint64_t)bits_of(equal_int(winners, claim)) << 16 * s;
    }
    return won & cover;
}

INLINE void merge_cut_outs(lr_screen_tile *tile, const lr_pixel_block *blocks, size_t first, size_t end, bool colored)
{
    const lr_group *group = &tile->group;
    for (size_t i = first, next = 0; i < end; next += count_bits(blocks[i++].mask)) {
        const lr_pixel_block block = blocks[i];
        const flags kept = kept_lanes(group, next, block.mask);
        const ints claim = claim_of(group->state, splat_int((int)block.key));
        const ints winners =
            keep_nearest(tile, 0, block.offset, choose(kept, tile->late_depths[i], splat(2)), claim, colored);
        if (!colored) continue;
        ints *stored = block_of(tile, LR_PLANE_COLOR, 0, block.offset);
        store_whole(stored, choose_int(equal_int(winners, claim) & kept,
                                       expand(load_ints(group->colors + next), block.mask), *stored));
    }
}

static void write_id(lr_screen_tile *tile, lr_pixel_block block, unsigned lanes)
{
    ints *stored = block_of(tile, LR_PLANE_ID, 0, block.offset);
    uint32_t id = tile->job->ids[tile->entries[block.key >> KEY_ENTRY_SHIFT].instance];
    *stored = choose_int(flags_of(lanes), splat_int((int32_t)id), *stored);
}

// `how` is NULL for no blending.
INLINE void merge(lr_screen_tile *tile, const lr_pixel_block *blocks, const uint64_t *covers, size_t first, size_t end,
                  const blending *how, int samples)
{
    const lr_group *group = &tile->group;
    const lr_draw_state state = *group->state;
    const bool discards = state.code->keep != LR_NO_REGISTER;
    for (size_t i = first, next = 0; i < end; next += count_bits(blocks[i++].mask)) {
        const lr_pixel_block block = blocks[i];
        uint64_t cover = samples == 1 ? block.mask : covers[i];
        if (discards)
            cover &= bits_of(differs((floats)expand(load_ints(group->kept + next), block.mask), splat(0))) *
                     UINT64_C(0x0001000100010001);
        for (int s = 0; state.code->depth != LR_NO_REGISTER && s < samples; s++)
            tile->late_depths[i * samples + s] = clamp(result_for(group, state.code->depth, next, block.mask), 0, 1);
        if (state.cut_out)
            cover = claim_samples(tile, group->state, block, cover, tile->late_depths + i * samples, samples);
        else if (state.tests_late)
            cover = test_samples(tile, &state.pipeline->raster, block, cover, tile->late_depths + i * samples, samples);
        if (!cover) continue;
        if (state.writes_ids) write_id(tile, block, cover & ALL_LANES);
        if (state.float_planes) lr_merge_floats(tile, block, cover, next);
        if (how && state.pipeline->raster.linear_blend) {
            lr_blend_linearly(tile, block, cover, next);
            continue;
        }

        const ints source = expand(load_ints(group->colors + next), block.mask);
        for (int s = 0; s < samples && state.color_mask; s++) {
            ints *stored = block_of(tile, LR_PLANE_COLOR, s, block.offset), old = *stored;
            ints color = how ? blend(*how, (blend_inputs){source, old, splat_int((int)state.blend_color)}) : source;
            store_whole(stored, choose_int(flags_of(cover >> 16 * s & ALL_LANES),
                                           old ^ ((old ^ color) & (int)state.color_mask), old));
        }
    }
}

// The usual ways to write colours on the screen get loops of their own, with nothing left to choose.
void lr_merge(lr_screen_tile *tile, const lr_pixel_block *blocks, const uint64_t *covers, size_t first, size_t end)
{
    static const blending over = {{LR_SRC_ALPHA, LR_ONE_MINUS_SRC_ALPHA, LR_ONE, LR_ONE_MINUS_SRC_ALPHA},
                                  {LR_BLEND_ADD, LR_BLEND_ADD}};
    static const blending glow = {{LR_SRC_ALPHA, LR_ONE, LR_ONE, LR_ONE_MINUS_SRC_ALPHA}, {LR_BLEND_ADD, LR_BLEND_ADD}};
    const lr_draw_state *state = tile->group.state;
    const lr_raster *raster = &state->pipeline->raster;
    const blending how = {raster->factors, raster->equations};
    const bool plain = tile->samples == 1 && !raster->linear_blend && !state->writes_ids && !state->float_planes &&
                       state->color_mask == UINT32_MAX;
    const bool blends = raster->blend, discards = state->code->keep != LR_NO_REGISTER;
    const bool late = state->tests_late, blends_plainly = plain && blends && (!late || state->hidable);
    if (plain && !blends && !discards && !late)
        merge_plainly(tile, blocks, first, end);
    else if (plain && state->cut_out)
        merge_cut_outs(tile, blocks, first, end, true);
    else if (tile->samples == 1 && state->cut_out && !state->pass->shaded)
        merge_cut_outs(tile, blocks, first, end, false);
    else if (blends_plainly && !memcmp(&how, &over, sizeof how))
        late ? blend_plainly(tile, blocks, first, end, false, true)
             : blend_plainly(tile, blocks, first, end, false, false);
    else if (blends_plainly && !memcmp(&how, &glow, sizeof how))
        blend_plainly(tile, blocks, first, end, true, late);
    else if (tile->samples == 1 && blends && !memcmp(&how, &over, sizeof how))
        merge(tile, blocks, covers, first, end, &over, 1);
    else
        merge(tile, blocks, covers, first, end, raster->blend ? &how : NULL, tile->samples);
}
