// Lookups in the usual kind of texture. Each stage goes through the whole chunk before the next starts: short loops
// let the processor work on many vectors at once, which hides the wait for texels.
#include "cpu/kernels/texels.h"

enum { CHUNK_VECTORS = CHUNK_PIXELS / LANES };

// Some of a chunk's vectors, to be filtered in one level each.
typedef struct level_work {
    ints levels[CHUNK_VECTORS];
    uint8_t vectors[CHUNK_VECTORS];
    size_t count;
} level_work;

typedef struct flat_lookup {
    ints levels[CHUNK_VECTORS];
    flags linear[CHUNK_VECTORS];
    texel_bytes texels[CHUNK_VECTORS];
    floats *values; // In place of `texels`, where those are floats.
    const lr_cpu_texture *texture;
    const lookup_inputs *inputs;
} flat_lookup;

// A wrap of 0 is whatever the texture has.
INLINE void find_footprints(const flat_lookup *lookup, const level_work *work, lr_wrap wrap, footprint *found)
{
    const lr_cpu_texture *texture = lookup->texture;
    const lr_wrap wraps[] = {wrap ? wrap : texture->sampling->wrap_s, wrap ? wrap : texture->sampling->wrap_t};
    const operand coordinates[] = {lookup->inputs->coordinates[0], lookup->inputs->coordinates[1]};
    for (size_t i = 0, count = work->count; i < count; i++) {
        const size_t vector = work->vectors[i];
        const ints level = work->levels[i];
        taps along[2];
        UNROLLED for (int k = 0; k < 2; k++) along[k] =
            taps_along(texture, k, wraps[k], value_at(coordinates[k], vector), level, lookup->linear[vector]);
        addresses start = addresses_of(pick_16(texture->address_low, level), pick_16(texture->address_high, level));
        find_footprint(texture, start, level, along[0], along[1], &found[i]);
    }
}

INLINE void filter_footprints(flat_lookup *lookup, const level_work *work, const footprint *found, bool coarse,
                              bool bordered)
{
    for (size_t i = 0, count = work->count; i < count; i++) {
        const size_t vector = work->vectors[i];
        texel_bytes texels = filter_bytes(lookup->texture, &found[i], bordered);
        if (coarse)
            texels = mix_bytes(lookup->texels[vector], texels, in_both_halves(weight_of(lookup->levels[vector])));
        lookup->texels[vector] = texels;
    }
}

static void filter_float_footprints(flat_lookup *lookup, const level_work *work, const footprint *found, bool coarse)
{
    const lr_texture *sampling = lookup->texture->sampling;
    for (size_t i = 0, count = work->count; i < count; i++) {
        const size_t vector = work->vectors[i];
        floats reference = clamp(value_at(lookup->inputs->reference, vector), 0, 1), rows[2];
        UNROLLED for (int k = 0; k < 2; k++)
        {
            ints pair[2];
            load_row(lookup->texture, &found[i], k, true, pair);
            rows[k] = mix_floats(compared(sampling, reference, (floats)pair[0]),
                                 compared(sampling, reference, (floats)pair[1]), (ints)found[i].weights[0]);
        }
        floats value = mix_floats(rows[0], rows[1], (ints)found[i].weights[1]);
        lookup->values[vector] = coarse ? mix_floats(lookup->values[vector], value, lookup->levels[vector]) : value;
    }
}

static void filter_level(flat_lookup *lookup, const level_work *work, bool coarse)
{
    const lr_wrap s = lookup->texture->sampling->wrap_s, t = lookup->texture->sampling->wrap_t;
    footprint found[CHUNK_VECTORS];
    if (s == LR_WRAP_REPEAT && t == s)
        find_footprints(lookup, work, LR_WRAP_REPEAT, found);
    else if (s == LR_WRAP_EDGE && t == s)
        find_footprints(lookup, work, LR_WRAP_EDGE, found);
    else
        find_footprints(lookup, work, 0, found);

    if (lookup->texture->floats)
        filter_float_footprints(lookup, work, found, coarse);
    else if (s == LR_WRAP_BORDER || t == LR_WRAP_BORDER)
        filter_footprints(lookup, work, found, coarse, true);
    else
        filter_footprints(lookup, work, found, coarse, false);
}

// Whether every lane lies more than a texel of its coarser level past an edge. A projected beam mostly does.
INLINE bool is_all_border(const flat_lookup *lookup, size_t vector)
{
    const lr_cpu_texture *texture = lookup->texture;
    const ints level = coarse_level(lookup->levels[vector]);
    flags outside = flags_of(0);
    UNROLLED for (int k = 0; k < 2; k++)
    {
        floats past = absolute(value_at(lookup->inputs->coordinates[k], vector) - 0.5f) - 0.5f;
        outside |= less(splat(LR_WHOLE_WEIGHT * 0.51f), past * (floats)pick_16(texture->scales[k], level));
    }
    return bits_of(outside) == ALL_LANES;
}

INLINE void add_work(level_work *work, size_t vector, ints level, bool needed)
{
    work->levels[work->count] = level;
    work->vectors[work->count] = vector;
    work->count += needed;
}

void lr_sample_flat(const lr_cpu_texture *texture, const lookup_inputs *inputs, floats *const parts[4], size_t vectors)
{
    if (texture->floats && !parts[0]) return;
    const bool bordered =
        !texture->floats && texture->sampling->wrap_s == LR_WRAP_BORDER && texture->sampling->wrap_t == LR_WRAP_BORDER;
    flat_lookup lookup;
    level_work fine, coarse;
    lookup.texture = texture;
    lookup.inputs = inputs;
    lookup.values = parts[0];
    fine.count = coarse.count = 0;
    for (size_t i = 0; i < vectors; i++) {
        floats spans[2];
        UNROLLED for (int k = 0; k < 2; k++) spans[k] =
            span_squared(texture, (floats[3]){value_at(inputs->along[k][0], i), value_at(inputs->along[k][1], i)}, 2);
        ints detail = detail_of(texture, most(spans[0], spans[1])), levels = levels_at(texture, detail);
        lookup.levels[i] = levels;
        lookup.linear[i] = linear_at(texture->sampling, detail);
        if (bordered) lookup.texels[i] = bytes_of(splat_int((int32_t)texture->border_texel));
        bool needed = !bordered || !is_all_border(&lookup, i);
        add_work(&fine, i, fine_level(levels), needed);
        add_work(&coarse, i, coarse_level(levels), needed & blends_levels(levels));
    }
    if (fine.count) filter_level(&lookup, &fine, false);
    if (coarse.count) filter_level(&lookup, &coarse, true);
    if (texture->floats) return;
    UNROLLED for (int k = 0; k < 4; k++) for (size_t i = 0; parts[k] && i < vectors; i++) parts[k][i] =
        byte_as_float(lookup.texels[i], k);
}
