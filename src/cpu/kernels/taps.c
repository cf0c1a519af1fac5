// Reads a chunk's taps one level at a time, so that all lanes share its sides and its place in memory. All footprints
// are found before any is read: short loops let the processor work on many vectors at once, which hides the wait for
// memory. Most lie clear of the texture's edges, where the wrap does not matter. Those are found here, to the bit as
// footprints.c would find them.
#include "cpu/kernels/taps.h"

enum { CACHED_BYTES = 1 << 18 }; // A level of up to this size is likely to stay in the cache.

typedef struct folded {
    floats places[2][CHUNK_VECTORS];
} folded;

// Whatever lay outside a texture that does not repeat still does, but no further than its side. A NaN ends up
// outside under any wrap.
static void fold(const lr_taps *taps, int axis, lr_wrap wrap, floats *restrict to)
{
    const operand from = taps->coordinates[axis];
    const floats *at = from.at, *end = to + 64 - __builtin_clzll(taps->vectors);
    if (wrap == LR_WRAP_REPEAT)
        for (; to < end; to++, at += from.step) *to = most(*at - floored(*at), splat(-1));
    else
        for (; to < end; to++, at += from.step) *to = clamp(*at, -1, 1);
}

// Returns the vectors that touch an edge, and are left out.
INLINE uint64_t find_inner_footprints(const lr_taps *taps, const folded *from, int index, uint64_t vectors, bool plain,
                                      lr_footprints *restrict found)
{
    const lr_cpu_level *level = &taps->texture->levels[index];
    const lr_wrap wraps[] = {taps->texture->sampling->wrap_s, taps->texture->sampling->wrap_t};
    const floats scales[] = {splat((float)(level->sides[0] * LR_WHOLE_WEIGHT)),
                             splat((float)(level->sides[1] * LR_WHOLE_WEIGHT))};
    const ints limits = pair_of(splat_int(level->sides[0] - 2), splat_int(level->sides[1] - 2));
    const ints steps = pair_of(splat_int(taps->texture->texel_size), splat_int(level->pitch));
    lr_footprint *at = found->items;
    uint64_t left = 0;
    for (; vectors; vectors &= vectors - 1) {
        const size_t i = first_bit(vectors);
        const flags *linear = plain || taps->all_linear ? NULL : &taps->linear[i];
        const ints x = place_of(from->places[0][i], scales[0], wraps[0], linear);
        const ints y = place_of(from->places[1][i], scales[1], wraps[1], linear);
        const ints texels = join_halves(x >> LR_WEIGHT_BITS, y << (16 - LR_WEIGHT_BITS));
        const bool inside = !bits_of(negative(either_sign((halves)texels | ((halves)limits - (halves)texels))));
        at->rows[0] = add_short_products(texels, steps);
        weigh_texels(x, y, weight_in_level(taps, i, index, !plain && taps->weighted), at);
        at->vector = i;
        at += inside;
        left |= (uint64_t)!inside << i;
    }
    found->count = at - found->items;
    found->pitch = level->pitch;
    return left;
}

// The filter's loop is too long for the processor to wait on many vectors' texels at once. This pays where a texture is
// shrunk, since pixels then share few lines of the cache.
static void expect_texels(const lr_footprints *found)
{
    for (const lr_footprint *at = found->items; at < found->items + found->count; at++)
        UNROLLED for (int lane = 0; lane < LANES; lane++)
        {
            const uint8_t *texel = found->start + ((const uint32_t *)at->rows)[lane];
            __builtin_prefetch(texel);
            __builtin_prefetch(texel + found->pitch);
        }
}

// Those in which the level has any weight.
static uint64_t vectors_in_level(const lr_taps *taps, int level)
{
    if (taps->finest > (level - 1) * LR_WHOLE_WEIGHT && taps->coarsest < (level + 1) * LR_WHOLE_WEIGHT)
        return taps->vectors;
    uint64_t found = 0;
    for (size_t i = 64 - __builtin_clzll(taps->vectors); i--;)
        found = 2 * found + (bits_of(less_int(splat_int(0), share_of_level(taps->levels[i], level))) != 0);
    return found & taps->vectors;
}

void lr_add_taps(lr_taps *taps)
{
    const lr_cpu_texture *texture = taps->texture;
    const bool simple = texture->texel_size <= 4 && !has_slices(texture->sampling) && !has_offsets(taps->lookup);
    folded places;
    lr_footprints found;
    if (!taps->vectors) return;
    for (int k = 0; k < 2 && simple; k++)
        fold(taps, k, k ? texture->sampling->wrap_t : texture->sampling->wrap_s, places.places[k]);
    for (int i = taps->finest >> LR_WEIGHT_BITS; (i - 1) * LR_WHOLE_WEIGHT < taps->coarsest; i++) {
        const lr_cpu_level *level = &texture->levels[i];
        uint64_t vectors = vectors_in_level(taps, i);
        found.start = level->faces[taps->face];
        if (vectors && simple && level->pitch <= INT16_MAX && level->sides[1] <= INT16_MAX) {
            vectors = taps->all_linear && !taps->weighted
                          ? find_inner_footprints(taps, &places, i, vectors, true, &found)
                          : find_inner_footprints(taps, &places, i, vectors, false, &found);
            if (taps->coarsest && level->pitch * level->sides[1] > CACHED_BYTES) expect_texels(&found);
            lr_filter_texels(taps, &found);
        }
        if (!vectors) continue;
        lr_find_footprints(taps, i, vectors, &found);
        lr_filter_texels(taps, &found);
    }
}
