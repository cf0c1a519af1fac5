// A lookup is a weighted sum of taps, each a filtered read of one face of a texture. Most lookups need just one.
// The rules are those of the OpenGL 3.3 specification, section 3.8.
#pragma once

#include "cpu/kernels/group.h"

// A weight is a signed 16-bit share of FULL_WEIGHT, in both halves of its lane. It is negative since 32768 would not
// fit.
enum { FULL_WEIGHT = -32768, BYTE_MIDDLE = 128 };

// The first and third bytes of texels, and the second and fourth. Each is 255 times the middle value less the byte.
typedef struct byte_sums {
    halves parts[2];
} byte_sums;

// One for each pixel of a chunk.
typedef struct lr_taps {
    ints levels[CHUNK_VECTORS];  // In both halves: a level, and in the low bits the weight of the next.
    flags linear[CHUNK_VECTORS]; // Otherwise the nearest texel is taken. They are not set if `all_linear`.
    ints weights[CHUNK_VECTORS];
    floats places[2][CHUNK_VECTORS]; // For coordinates that are not the lookup's own.
    byte_sums bytes[CHUNK_VECTORS];
    floats *sums[4]; // The results, for each part of a texel. NULL where one is not wanted.
    operand coordinates[3], reference, level;
    const lr_lookup *lookup;
    int finest, coarsest; // The least and the greatest of the levels, with their weights.
    bool all_linear;
    bool weighted;    // Otherwise their weights are full.
    uint64_t vectors; // A bit for each that is wanted.
    int face;
    const lr_cpu_texture *texture;
} lr_taps;

// The four texels around each lane's place, in one slice of one level.
typedef struct lr_footprint {
    ints rows[2];   // Where the first texel of each starts, in bytes.
    ints across;    // The shares of the two columns, out of 255: a byte each, twice over.
    ints down[2];   // The weights of the rows, in the whole sum.
    ints seam;      // If `apart`: the bytes from the first column to the second.
    ints in_border; // If the texture has one: its weight.
    uint32_t vector;
    bool apart; // Some second column is wanted, and does not follow its first.
} lr_footprint;

// Footprints in one level of one face.
typedef struct lr_footprints {
    lr_footprint items[2 * CHUNK_VECTORS];
    size_t count;
    const uint8_t *start;
    // If they are all clear of the edges, the level's pitch, and otherwise 0. With it they have no second row, no seam
    // and no border.
    size_t pitch;
} lr_footprints;

INLINE bool has_slices(const lr_texture *sampling)
{
    return sampling->kind == LR_TEXTURE_3D || sampling->kind == LR_TEXTURE_ARRAY;
}

INLINE bool has_offsets(const lr_lookup *lookup)
{
    return lookup->offsets[0] | lookup->offsets[1] | lookup->offsets[2];
}

INLINE ints fraction_of(ints fixed) { return fixed & (LR_WHOLE_WEIGHT - 1); }
INLINE ints whole_below(ints fixed) { return fixed >> LR_WEIGHT_BITS; }
INLINE ints whole_above(ints fixed) { return (fixed + (LR_WHOLE_WEIGHT - 1)) >> LR_WEIGHT_BITS; }

INLINE ints in_both_halves(ints low) { return (low & 0xFFFF) | low << 16; }
INLINE ints weight_of(ints fraction)
{
    return (ints)((halves)(fraction | fraction << 16) * (uint16_t)(FULL_WEIGHT / LR_WHOLE_WEIGHT));
}
INLINE ints rest_of(ints weight) { return (ints)((uint16_t)FULL_WEIGHT - (halves)weight); }
INLINE ints times_weight(ints a, ints b) { return (ints)-scale_shorts(a, b); }
INLINE floats share_of(ints weight) { return to_floats(weight >> 16) * (1.0f / FULL_WEIGHT); }

// Out of LR_WHOLE_WEIGHT, in both halves. It falls to 0 a whole level away.
INLINE ints share_of_level(ints levels, int level)
{
    const halves below = (halves)levels - (uint16_t)((level - 1) * LR_WHOLE_WEIGHT);
    return most_shorts(least_shorts((ints)below, (ints)(2 * LR_WHOLE_WEIGHT - below)), splat_int(0));
}

INLINE ints weight_in_level(const lr_taps *taps, size_t vector, int level, bool weighted)
{
    const halves share = (halves)share_of_level(taps->levels[vector], level);
    const ints weight = (ints)(share * (uint16_t)(FULL_WEIGHT / LR_WHOLE_WEIGHT));
    return weighted ? times_weight(weight, taps->weights[vector]) : weight;
}

// Where the first texel is, in steps of weight. `scale` is the side in those steps.
INLINE ints place_of(floats coordinate, floats scale, lr_wrap wrap, const flags *linear)
{
    const floats half = splat(-LR_WHOLE_WEIGHT / 2.0f);
    if (!linear) return rounded(fused(coordinate, scale, half));
    // A coordinate that was clamped to just under 1 must not round up into the border.
    const floats shift = choose(*linear, half, splat(wrap == LR_WRAP_BORDER ? -0.5f : 0));
    return rounded(fused(coordinate, scale, shift)) & choose_int(*linear, splat_int(-1), splat_int(-LR_WHOLE_WEIGHT));
}

// Shares the weight among the four texels, by the fractions of the places.
INLINE void weigh_texels(ints x, ints y, ints weight, lr_footprint *found)
{
    found->across = lowest_bytes(x) ^ 0x00FF00FF;
    found->down[1] = (ints)scale_shorts((ints)((halves)lowest_bytes(y) >> 8 << 7), weight);
    found->down[0] = (ints)((halves)weight - (halves)found->down[1]);
}

INLINE byte_sums border_bytes(const lr_cpu_texture *texture)
{
    byte_sums sums;
    UNROLLED for (int k = 0; k < 2; k++) sums.parts[k] =
        (BYTE_MIDDLE - (halves)splat_int((int)texture->border[k] | (int)texture->border[k + 2] << 16)) * 255;
    return sums;
}

// taps.c: adds the taps to their sums.
void lr_add_taps(lr_taps *taps);

// fetch.c: fills the sums from a texture that is `unfiltered`.
void lr_fetch_texels(const lr_taps *taps, operand s, operand t, size_t vectors);

// footprints.c: finds those of some vectors in a level, wherever they lie.
void lr_find_footprints(const lr_taps *taps, int level, uint64_t vectors, lr_footprints *found);

// filter.c: adds their texels to the sums.
void lr_filter_texels(lr_taps *taps, const lr_footprints *footprints);
