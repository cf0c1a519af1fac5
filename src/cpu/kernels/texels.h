// Chooses a texture's levels, finds the texels around a place in one, and filters those that are bytes. It follows
// the OpenGL 3.3 specification, section 3.8.
#pragma once

#include "cpu/kernels/compare.h"
#include "cpu/kernels/group.h"

// The two neighbouring texels along one axis.
typedef struct taps {
    ints places[2];
    ints weight;      // Of the second.
    flags outside[2]; // In the border.
} taps;

// Kept apart for even and odd lanes, which spares moving values between lanes.
typedef struct addresses {
    longs even, odd;
} addresses;

// The first and third bytes of each texel, and the second and fourth.
typedef struct texel_bytes {
    halves even, odd;
} texel_bytes;

// The four texels around each lane's place, in one slice of one level.
typedef struct footprint {
    addresses firsts[2]; // Of the first texel of each row.
    halves weights[2];   // Of the second column, and of the second row.
    ints seam;           // The bytes from the first column to the second.
    flags outside[2][2]; // For each axis.
    bool apart;          // Some second column is wanted, and does not follow its first.
} footprint;

// Where a lookup's operands are. Those that it lacks read as zeros.
typedef struct lookup_inputs {
    operand coordinates[3], along[2][3], reference;
} lookup_inputs;

// The level of detail, in steps of weight, from the square of how many texels a pixel spans.
INLINE ints detail_of(const lr_cpu_texture *texture, floats span_squared)
{
    // A float's bits are a logarithm that is straight between powers of two, which is also Mesa's.
    return (((ints)absolute(span_squared) - (ints)splat(1)) >> (24 - LR_WEIGHT_BITS)) + texture->detail_bias;
}

INLINE floats span_squared(const lr_cpu_texture *texture, const floats gradient[3], int axes)
{
    floats sum = splat(0);
    UNROLLED for (int k = 0; k < axes; k++)
    {
        floats texels = gradient[k] * (texture->scales[k][0] * (1.0f / LR_WHOLE_WEIGHT));
        sum = fused(texels, texels, sum);
    }
    return sum;
}

// Where the filter is linear, and not nearest.
INLINE flags linear_at(const lr_texture *sampling, ints detail)
{
    flags shrunk = less_int(splat_int(0), detail);
    return (sampling->min_filter & 1 ? shrunk : flags_of(0)) | (sampling->mag_filter & 1 ? ~shrunk : flags_of(0));
}

// A level, and in the low bits the weight of the next.
INLINE ints levels_at(const lr_cpu_texture *texture, ints detail)
{
    if (texture->sampling->min_filter < LR_NEAREST_MIPMAP_LINEAR)
        detail = (detail + LR_WHOLE_WEIGHT / 2) & -LR_WHOLE_WEIGHT;
    return clamp_int(detail, splat_int(0), splat_int((texture->level_count - 1) << LR_WEIGHT_BITS));
}

INLINE ints fine_level(ints levels) { return levels >> LR_WEIGHT_BITS; }
INLINE ints coarse_level(ints levels) { return (levels + (LR_WHOLE_WEIGHT - 1)) >> LR_WEIGHT_BITS; }
INLINE ints weight_of(ints fixed) { return fixed & (LR_WHOLE_WEIGHT - 1); }
INLINE bool blends_levels(ints levels) { return bits_of(less_int(splat_int(0), weight_of(levels))); }

// Whatever the coordinate, even a NaN, the places are within the level.
INLINE taps taps_along(const lr_cpu_texture *texture, int axis, lr_wrap wrap, floats coordinate, ints level,
                       flags linear)
{
    if (wrap == LR_WRAP_REPEAT)
        coordinate -= floored(coordinate);
    else if (wrap == LR_WRAP_MIRROR)
        coordinate = absolute(coordinate - 2.0f * floored(coordinate * 0.5f + 0.5f));
    else
        coordinate = clamp(coordinate, -1, 2);
    const ints zero = splat_int(0), last = pick_16(texture->lasts[axis], level);
    ints fixed = rounded(coordinate * (floats)pick_16(texture->scales[axis], level));
    fixed = choose_int(linear, fixed - LR_WHOLE_WEIGHT / 2, fixed & -LR_WHOLE_WEIGHT);
    if (wrap == LR_WRAP_REPEAT) {
        ints first = least_unsigned(fixed >> LR_WEIGHT_BITS, last);
        return (taps){{first, choose_int(equal_int(first, last), zero, first + 1)}, .weight = weight_of(fixed)};
    }
    if (wrap != LR_WRAP_BORDER) {
        fixed = clamp_int(fixed, zero, last << LR_WEIGHT_BITS);
        return (taps){{fine_level(fixed), coarse_level(fixed)}, .weight = weight_of(fixed)};
    }
    ints first = fixed >> LR_WEIGHT_BITS, places[] = {clamp_int(first, zero, last), clamp_int(first + 1, zero, last)};
    return (taps){
        {places[0], places[1]}, weight_of(fixed), {~equal_int(places[0], first), ~equal_int(places[1], first + 1)}};
}

INLINE addresses addresses_of(ints low, ints high)
{
    return (addresses){((longs)low & UINT32_MAX) | (longs)high << 32,
                       (longs)low >> 32 | ((longs)high & ~(uint64_t)UINT32_MAX)};
}

// The offsets are unsigned.
INLINE addresses advanced(addresses from, ints offsets)
{
    return (addresses){from.even + ((longs)offsets & UINT32_MAX), from.odd + ((longs)offsets >> 32)};
}

// The offsets are signed.
INLINE addresses moved(addresses from, ints offsets)
{
    addresses by = addresses_of(offsets, offsets >> 31);
    return (addresses){from.even + by.even, from.odd + by.odd};
}

INLINE halves in_both_halves(ints weight) { return (halves)(weight | weight << 16); }

INLINE void find_footprint(const lr_cpu_texture *texture, addresses start, ints level, taps s, taps t, footprint *found)
{
    const ints pitch = pick_16(texture->pitches, level), column = s.places[0] * texture->texel_size;
    UNROLLED for (int k = 0; k < 2; k++)
    {
        found->firsts[k] = advanced(start, t.places[k] * pitch + column);
        found->weights[k] = in_both_halves(k ? t.weight : s.weight);
        found->outside[0][k] = s.outside[k];
        found->outside[1][k] = t.outside[k];
    }
    found->seam = s.places[1] * texture->texel_size - column;
    found->apart = bits_of(~less_int(splat_int(0), found->seam) & less_int(splat_int(0), s.weight) & ~s.outside[1]);
}

// Reads the 32 bits at each address, and those that start `gap` bytes later, where the gap is at most 4.
INLINE void load_pairs(const addresses *from, int gap, ints pair[2])
{
    longs even = load_longs((const uint64_t *)&from->even), odd = load_longs((const uint64_t *)&from->odd);
    const flags odd_lanes = flags_of(0xAAAA & ALL_LANES);
    pair[0] = choose_int(odd_lanes, (ints)(odd << 32), (ints)even);
    pair[1] = choose_int(odd_lanes, (ints)(odd << (32 - 8 * gap)), (ints)(even >> 8 * gap));
}

INLINE texel_bytes bytes_of(ints texels) { return (texel_bytes){(halves)texels & 255, (halves)texels >> 8}; }

INLINE texel_bytes mix_bytes(texel_bytes a, texel_bytes b, halves weight)
{
    halves rest = LR_WHOLE_WEIGHT - weight;
    return (texel_bytes){(a.even * rest + b.even * weight + 128) >> 8, (a.odd * rest + b.odd * weight + 128) >> 8};
}

// One row of texels of at most four bytes. Both come in one load, but for where the texture wraps between them.
INLINE void load_row(const lr_cpu_texture *texture, const footprint *at, int row, bool bordered, ints pair[2])
{
    load_pairs(&at->firsts[row], texture->texel_size, pair);
    if (at->apart) {
        ints across[2];
        addresses seconds = moved(at->firsts[row], at->seam);
        load_pairs(&seconds, 0, across);
        pair[1] = across[0];
    }
    if (!bordered) return;
    const ints border = splat_int((int32_t)texture->border_texel);
    UNROLLED for (int k = 0; k < 2; k++) pair[k] = choose_int(at->outside[0][k] | at->outside[1][row], border, pair[k]);
}

INLINE texel_bytes filter_bytes(const lr_cpu_texture *texture, const footprint *at, bool bordered)
{
    texel_bytes rows[2];
    UNROLLED for (int k = 0; k < 2; k++)
    {
        ints pair[2];
        load_row(texture, at, k, bordered, pair);
        rows[k] = mix_bytes(bytes_of(pair[0]), bytes_of(pair[1]), at->weights[0]);
    }
    return mix_bytes(rows[0], rows[1], at->weights[1]);
}

INLINE floats mix_floats(floats a, floats b, ints weight)
{
    return fused(b - a, to_floats(weight_of(weight)) * (1.0f / LR_WHOLE_WEIGHT), a);
}

// The value itself, unless the texture compares.
INLINE floats compared(const lr_texture *sampling, floats reference, floats value)
{
    return sampling->compares ? choose(compare(sampling->depth_compare, reference, value), splat(1), splat(0)) : value;
}

INLINE floats byte_as_float(texel_bytes bytes, int part)
{
    ints pair = (ints)(part % 2 ? bytes.odd : bytes.even);
    return to_floats(part < 2 ? pair & 255 : pair >> 16) * (1.0f / 255);
}

// sample_flat.c: the quick way, for two dimensions of texels of at most four bytes. It fills a register for each part
// of a texel.
void lr_sample_flat(const lr_cpu_texture *texture, const lookup_inputs *inputs, floats *const parts[4], size_t vectors);
