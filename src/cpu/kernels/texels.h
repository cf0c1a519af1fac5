// Finds the texels around a place in one level of a texture, and filters those that are bytes.
#pragma once

#include "cpu/kernels/tile.h"

enum { WEIGHT_BITS = 8, WHOLE_WEIGHT = 1 << WEIGHT_BITS };

// Where in a texture each lane reads.
typedef struct site {
    floats coordinates[3];
    floats reference;
    ints face;    // Times LR_TEXTURE_LEVELS.
    flags linear; // Otherwise the nearest texel is taken.
} site;

// The two neighbouring texels along one axis.
typedef struct taps {
    ints places[2];
    ints weight;      // Of the second, out of WHOLE_WEIGHT.
    flags outside[2]; // In the border.
} taps;

// Addresses are kept apart for even and odd lanes, which spares moving values between lanes.
typedef struct addresses {
    longs even, odd;
} addresses;

// The first and third bytes of each texel, and the second and fourth.
typedef struct texel_bytes {
    halves even, odd;
} texel_bytes;

INLINE taps taps_along(lr_wrap wrap, floats coordinate, ints side, flags linear)
{
    if (wrap == LR_WRAP_REPEAT) coordinate -= floored(coordinate);
    if (wrap == LR_WRAP_MIRROR) coordinate = absolute(coordinate - 2.0f * floored(coordinate * 0.5f + 0.5f));
    coordinate = wrap == LR_WRAP_BORDER ? clamp(coordinate, -1, 2) : clamp(coordinate, 0, 1);
    ints zero = splat_int(0), last = side - 1, fixed = rounded(coordinate * to_floats(side << WEIGHT_BITS));
    fixed = choose_int(linear, fixed - WHOLE_WEIGHT / 2, fixed & -WHOLE_WEIGHT);
    if (wrap != LR_WRAP_REPEAT && wrap != LR_WRAP_BORDER) fixed = clamp_int(fixed, zero, last << WEIGHT_BITS);

    ints first = fixed >> WEIGHT_BITS, second = first + 1;
    taps found = {.weight = fixed & (WHOLE_WEIGHT - 1)};
    if (wrap == LR_WRAP_REPEAT) {
        found.places[0] = choose_int(less_int(first, zero), last, choose_int(less_int(first, side), first, zero));
        found.places[1] = choose_int(less_int(second, side), second, zero);
        return found;
    }
    found.places[0] = clamp_int(first, zero, last);
    found.places[1] = clamp_int(second, zero, last);
    if (wrap == LR_WRAP_BORDER) {
        found.outside[0] = ~equal_int(found.places[0], first);
        found.outside[1] = ~equal_int(found.places[1], second);
    }
    return found;
}

INLINE addresses level_addresses(const lr_cpu_texture *texture, ints face, ints level)
{
    ints low = pick_16(texture->address_low, level), high = pick_16(texture->address_high, level);
    for (int start = LR_TEXTURE_LEVELS; texture->sampling->kind == LR_TEXTURE_CUBE && start < 6 * LR_TEXTURE_LEVELS;
         start += LR_TEXTURE_LEVELS) {
        flags here = equal_int(face, splat_int(start));
        low = choose_int(here, pick_16(texture->address_low + start, level), low);
        high = choose_int(here, pick_16(texture->address_high + start, level), high);
    }
    return (addresses){((longs)low & UINT32_MAX) | (longs)high << 32,
                       (longs)low >> 32 | ((longs)high & ~(uint64_t)UINT32_MAX)};
}

// Reads the 32 bits at each offset, and those that start `gap` bytes later, where the gap is at most 4.
INLINE void load_pairs(addresses starts, ints offsets, int gap, ints pair[2])
{
    longs even = load_longs(starts.even + ((longs)offsets & UINT32_MAX));
    longs odd = load_longs(starts.odd + ((longs)offsets >> 32));
    pair[0] = (ints)((even & UINT32_MAX) | odd << 32);
    pair[1] = (ints)((even >> 8 * gap & UINT32_MAX) | (odd << (32 - 8 * gap) & ~(uint64_t)UINT32_MAX));
}

INLINE texel_bytes bytes_of(ints texels) { return (texel_bytes){(halves)texels & 255, (halves)texels >> 8}; }

INLINE texel_bytes mix_bytes(texel_bytes a, texel_bytes b, ints weight)
{
    halves share = (halves)(weight | weight << 16);
    return (texel_bytes){(a.even + (((b.even - a.even) * share + 128) >> 8)) & 255,
                         (a.odd + (((b.odd - a.odd) * share + 128) >> 8)) & 255};
}

// The four texels around each lane's place, in one slice of one level.
typedef struct footprint {
    addresses starts;
    taps s, t;
    ints rows[2]; // In bytes from the start.
} footprint;

INLINE footprint footprint_of(const lr_cpu_texture *texture, const site *at, ints level)
{
    ints width = pick_16(texture->sides[0], level), height = pick_16(texture->sides[1], level);
    footprint found = {.starts = level_addresses(texture, at->face, level),
                       .s = taps_along(texture->sampling->wrap_s, at->coordinates[0], width, at->linear),
                       .t = taps_along(texture->sampling->wrap_t, at->coordinates[1], height, at->linear)};
    UNROLLED for (int k = 0; k < 2; k++) found.rows[k] = found.t.places[k] * (width * texture->texel_size);
    return found;
}

// Neighbours in a row come in one load, but for where the texture wraps between them.
INLINE texel_bytes filter_bytes(const lr_cpu_texture *texture, const footprint *at)
{
    const taps *s = &at->s, *t = &at->t;
    const ints border = splat_int((int32_t)texture->border_texel);
    if (bits_of((s->outside[0] & s->outside[1]) | (t->outside[0] & t->outside[1])) == ALL_LANES)
        return bytes_of(border);

    const int size = texture->texel_size;
    flags apart = ~(equal_int(s->places[0] + 1, s->places[1]) | equal_int(s->weight, splat_int(0)) | s->outside[1]);
    texel_bytes rows[2];
    UNROLLED for (int k = 0; k < 2; k++)
    {
        ints pair[2], seam[2];
        load_pairs(at->starts, at->rows[k] + s->places[0] * size, size, pair);
        if (bits_of(apart)) {
            load_pairs(at->starts, at->rows[k] + s->places[1] * size, size, seam);
            pair[1] = seam[0];
        }
        UNROLLED for (int j = 0; j < 2; j++) pair[j] = choose_int(s->outside[j] | t->outside[k], border, pair[j]);
        rows[k] = mix_bytes(bytes_of(pair[0]), bytes_of(pair[1]), s->weight);
    }
    return mix_bytes(rows[0], rows[1], t->weight);
}
