// Texture lookups: chooses levels of detail, and the taps that anisotropy and cubes need.
#include "cpu/kernels/cube.h"
#include "cpu/kernels/taps.h"

// Rightwards and upwards.
typedef struct gradients {
    operand along[2][3];
} gradients;

// The square of how many texels a pixel spans, in one direction.
INLINE floats span_squared(const lr_cpu_texture *texture, const operand gradient[3], size_t vector, int axes)
{
    floats sum = splat(0);
    UNROLLED for (int k = 0; k < axes; k++)
    {
        floats texels = value_at(gradient[k], vector) * texture->sides[k];
        sum = k ? fused(texels, texels, sum) : texels * texels;
    }
    return sum;
}

INLINE void find_spans(const lr_cpu_texture *texture, gradients slopes, size_t vectors, int axes, floats *spans)
{
    for (size_t i = 0; i < vectors; i++)
        spans[i] =
            most(span_squared(texture, slopes.along[0], i, axes), span_squared(texture, slopes.along[1], i, axes));
}

INLINE void choose_levels_for(lr_taps *restrict taps, const lr_cpu_detail rule, const floats *spans, size_t vectors,
                              lr_level_use use, bool all_linear)
{
    ints finest = splat_int(INT32_MAX), coarsest = splat_int(0);
    for (size_t i = 0; i < vectors; i++) {
        // A float's bits are a logarithm that is straight between powers of two, which is also Mesa's.
        ints detail = (((ints)absolute(spans[i]) - (ints)splat(1)) >> (24 - LR_WEIGHT_BITS)) + rule.bias;
        if (use != LR_LEVEL_NONE) {
            const ints given = rounded(clamp(value_at(taps->level, i), -64, 64) * (float)LR_WHOLE_WEIGHT);
            detail = given + (use == LR_LEVEL_BIAS ? detail : splat_int(use == LR_LEVEL_GIVEN ? rule.bias : 0));
        }
        const flags shrunk = less_int(splat_int(0), detail);
        if (!all_linear)
            taps->linear[i] =
                (shrunk & flags_of(rule.linear[1] & ALL_LANES)) | (~shrunk & flags_of(rule.linear[0] & ALL_LANES));
        const ints level = clamp_int((detail + rule.rounding) & rule.kept_bits, splat_int(0), splat_int(rule.coarsest));
        taps->levels[i] = level | level << 16;
        finest = least_int(finest, level);
        coarsest = most_int(coarsest, level);
    }
    UNROLLED for (int step = 1; step < LANES; step *= 2)
    {
        finest = least_int(finest, permute(finest, lane_numbers() ^ step));
        coarsest = most_int(coarsest, permute(coarsest, lane_numbers() ^ step));
    }
    taps->finest = finest[0];
    taps->coarsest = coarsest[0];
}

// From the squares of how many texels the pixels span.
static void choose_levels(lr_taps *taps, const floats *spans, size_t vectors)
{
    lr_cpu_detail rule = taps->texture->detail;
    if (taps->lookup->level_use == LR_LEVEL_EXACT) rule.linear[0] = rule.linear[1] = 0;
    taps->all_linear = rule.linear[0] && rule.linear[1];
    if (taps->all_linear && taps->lookup->level_use == LR_LEVEL_NONE)
        choose_levels_for(taps, rule, spans, vectors, LR_LEVEL_NONE, true);
    else
        choose_levels_for(taps, rule, spans, vectors, taps->lookup->level_use, false);
}

// Whether all that lies well past its edges is just the border's bytes.
static bool is_surrounded(const lr_cpu_texture *texture, const lr_lookup *lookup)
{
    return texture->sampling->wrap_s == LR_WRAP_BORDER && texture->sampling->wrap_t == LR_WRAP_BORDER &&
           !lookup->clamped && !texture->floats && !texture->srgb && !has_offsets(lookup);
}

// Leaves out the vectors whose every lane lies more than half a texel past an edge. It serves the chunks that a
// beam crosses, and lr_is_out_of_beam those that it misses, which then need no coordinates at all.
static void skip_border(lr_taps *restrict taps, size_t vectors)
{
    const int32_t *sides = taps->texture->levels[(taps->coarsest + LR_WHOLE_WEIGHT - 1) >> LR_WEIGHT_BITS].sides;
    const floats reach = splat(0.5f + 0.51f / (float)LR_MIN(sides[0], sides[1]));
    const byte_sums border = border_bytes(taps->texture);
    const operand s = taps->coordinates[0], t = taps->coordinates[1];
    for (size_t i = 0; i < vectors; i++) {
        if (bits_of(less(reach, most(absolute(value_at(s, i) - 0.5f), absolute(value_at(t, i) - 0.5f)))) != ALL_LANES)
            continue;
        taps->bytes[i] = border;
        taps->vectors ^= (uint64_t)1 << i;
    }
}

static void take_own_places(lr_taps *taps)
{
    for (int k = 0; k < 2; k++) taps->coordinates[k] = (operand){taps->places[k], 1};
    taps->weighted = true;
}

static bool is_anisotropic(const lr_cpu_texture *texture, const lr_lookup *lookup)
{
    return texture->sampling->anisotropy > 1 && texture->sampling->kind != LR_TEXTURE_3D && texture->level_count > 1 &&
           lookup->level_use < LR_LEVEL_GIVEN;
}

// Several finer taps along the pixel's longer side.
static void sample_anisotropically(lr_taps *taps, const gradients *slopes, size_t vectors)
{
    const lr_cpu_texture *texture = taps->texture;
    floats spans[CHUNK_VECTORS], counts[CHUNK_VECTORS], steps[2][CHUNK_VECTORS];
    for (size_t i = 0; i < vectors; i++) {
        floats across = span_squared(texture, slopes->along[0], i, 2),
               up = span_squared(texture, slopes->along[1], i, 2);
        floats longer = most(across, up), most_taps = splat(texture->sampling->anisotropy);
        floats ratio = square_root(least(longer / least(across, up), longer));
        counts[i] = -floored(0.01f - least(most(ratio * LR_TAP_SPREAD, splat(1)), most_taps));
        ratio = least(most(ratio, splat(1)), most_taps);
        floats share = 1.0f / counts[i];
        taps->weights[i] = in_both_halves(rounded(share * FULL_WEIGHT));
        spans[i] = longer / (ratio * ratio);
        for (int k = 0; k < 2; k++) {
            floats side = choose(less(across, up), value_at(slopes->along[1][k], i), value_at(slopes->along[0][k], i));
            steps[k][i] = choose(less(splat(1), counts[i]), side * share * LR_TAP_SPREAD, splat(0));
            taps->places[k][i] = fused(steps[k][i], 0.5f - 0.5f * counts[i], value_at(taps->coordinates[k], i));
        }
    }
    choose_levels(taps, spans, vectors);
    take_own_places(taps);
    for (int done = 1; taps->vectors; done++) {
        lr_add_taps(taps);
        for (uint64_t left = taps->vectors; left; left &= left - 1) {
            const size_t i = first_bit(left);
            flags more = less(splat((float)done), counts[i]);
            taps->weights[i] = choose_int(more, taps->weights[i], splat_int(0));
            for (int k = 0; k < 2; k++) taps->places[k][i] += steps[k][i];
            if (!bits_of(more)) taps->vectors &= ~((uint64_t)1 << i);
        }
    }
}

static void sample_cube(lr_taps *taps, const gradients *slopes, size_t vectors)
{
    ints faces[CHUNK_VECTORS];
    floats spans[CHUNK_VECTORS];
    for (size_t i = 0; i < vectors; i++) {
        floats direction[3], along[2][3], lengths[2];
        for (int k = 0; k < 3; k++) {
            direction[k] = value_at(taps->coordinates[k], i);
            for (int j = 0; j < 2; j++) along[j][k] = value_at(slopes->along[j][k], i);
        }
        faces[i] = project_to_cube(direction, along);
        for (int k = 0; k < 2; k++) {
            taps->places[k][i] = direction[k];
            lengths[k] = span_squared(taps->texture, (operand[3]){{&along[k][0], 0}, {&along[k][1], 0}}, 0, 2);
        }
        spans[i] = most(lengths[0], lengths[1]);
    }
    choose_levels(taps, spans, vectors);
    take_own_places(taps);
    for (taps->face = 0; taps->face < 6; taps->face++) {
        taps->vectors = 0;
        for (size_t i = 0; i < vectors; i++) {
            flags here = equal_int(faces[i], splat_int(taps->face));
            taps->weights[i] = choose_int(here, rest_of(splat_int(0)), splat_int(0));
            taps->vectors |= (uint64_t)(bits_of(here) != 0) << i;
        }
        lr_add_taps(taps);
    }
}

// A compiled lookup has registers in place of its values.
INLINE operand input_of(const lr_group *group, lr_value value) { return operand_of(group, (lr_register)value); }

// Makes the places the lookup's coordinates, with the clamp that the program would have applied.
static void take_places(lr_taps *taps, const floats places[2][CHUNK_VECTORS], size_t vectors)
{
    for (int k = 0; k < 2; k++) {
        const bool clamped = taps->lookup->clamped >> k & 1;
        for (size_t i = 0; i < vectors && clamped; i++) taps->places[k][i] = clamp(places[k][i], 0, LR_CLAMPED_END);
        taps->coordinates[k] = (operand){clamped ? taps->places[k] : places[k], 1};
    }
}

static void sample_once(lr_group *group, lr_taps *taps, const gradients *slopes, size_t vectors)
{
    const lr_cpu_texture *texture = taps->texture;
    const lr_texture *sampling = texture->sampling;
    if (taps->lookup->sources[0] != LR_NO_VALUE) {
        const lr_located *located = lr_locate(group, taps->lookup, texture->sides, vectors);
        take_places(taps, located->places, vectors);
        choose_levels(taps, located->spans, vectors);
    } else {
        floats spans[CHUNK_VECTORS];
        if (sampling->kind == LR_TEXTURE_3D)
            find_spans(texture, *slopes, vectors, 3, spans);
        else
            find_spans(texture, *slopes, vectors, 2, spans);
        choose_levels(taps, spans, vectors);
    }
    if (is_surrounded(taps->texture, taps->lookup)) skip_border(taps, vectors);
    lr_add_taps(taps);
}

static void add_up(lr_group *group, const lr_lookup *lookup, lr_taps *taps, size_t vectors)
{
    const lr_texture *sampling = taps->texture->sampling;
    gradients slopes;
    UNROLLED for (int k = 0; k < 3; k++)
    {
        taps->coordinates[k] = input_of(group, lookup->coordinates[k]);
        slopes.along[0][k] = input_of(group, lookup->dx[k]);
        slopes.along[1][k] = input_of(group, lookup->dy[k]);
    }
    taps->reference = input_of(group, lookup->reference);
    taps->level = input_of(group, lookup->level);
    taps->lookup = lookup;
    taps->weighted = false;
    taps->vectors = low_bits(vectors);
    taps->face = 0;
    if (sampling->kind == LR_TEXTURE_CUBE) {
        sample_cube(taps, &slopes, vectors);
    } else if (is_anisotropic(taps->texture, lookup)) {
        floats along[2][2][CHUNK_VECTORS];
        if (lookup->sources[0] != LR_NO_VALUE) {
            lr_locate_with_gradients(group, lookup, taps->places, along, vectors);
            take_places(taps, taps->places, vectors);
            for (int k = 0; k < 4; k++) slopes.along[k / 2][k % 2] = (operand){along[k / 2][k % 2], 1};
        }
        sample_anisotropically(taps, &slopes, vectors);
    } else {
        sample_once(group, taps, &slopes, vectors);
    }
}

// Rounding to a quarter of a byte's step removes the noise of the sum, so that an alpha of 0 or 1 is exactly that.
INLINE floats byte_as_float(ints sums, int half)
{
    const ints quarters = in_both_halves(splat_int(4 * FULL_WEIGHT / 255));
    const ints both = (ints)(scale_shorts(sums, quarters) + 4 * BYTE_MIDDLE);
    return to_floats(half ? both >> 16 : both & 0xFFFF) * (1.0f / (4 * 255));
}

INLINE void finish_bytes(const lr_taps *taps, floats *const to[4], int parts, size_t vectors)
{
    for (size_t i = 0; i < vectors; i++) {
        const byte_sums sums = taps->bytes[i];
        UNROLLED for (int part = 0; part < parts; part++) to[part][i] =
            byte_as_float((ints)sums.parts[part % 2], part / 2);
    }
}

static void find_parts(lr_group *group, const lr_lookup *lookup, lr_taps *taps, size_t vectors)
{
    if (taps->texture->unfiltered && lookup->sources[0] == LR_NO_VALUE && !has_offsets(lookup)) {
        lr_fetch_texels(taps, input_of(group, lookup->coordinates[0]), input_of(group, lookup->coordinates[1]),
                        vectors);
        return;
    }
    if (taps->texture->floats || taps->texture->srgb) {
        for (int part = 0; part < 4; part++)
            if (taps->sums[part]) memset(taps->sums[part], 0, vectors * sizeof(floats));
        add_up(group, lookup, taps, vectors);
        return;
    }
    // Anisotropic taps may reach into the beam from any distance.
    if (lookup->sources[2] != LR_NO_VALUE && is_surrounded(taps->texture, lookup) &&
        !is_anisotropic(taps->texture, lookup) && lr_is_out_of_beam(group, lookup)) {
        const byte_sums border = border_bytes(taps->texture);
        for (int part = 0; part < 4; part++) {
            floats *const to = taps->sums[part], value = byte_as_float((ints)border.parts[part % 2], part / 2);
            for (size_t i = 0; to && i < vectors; i++) to[i] = value;
        }
        return;
    }
    for (size_t i = 0; i < vectors; i++)
        UNROLLED for (int k = 0; k < 2; k++) store_whole(&taps->bytes[i].parts[k], splat_int(0));
    add_up(group, lookup, taps, vectors);
    floats *to[4];
    UNROLLED for (int k = 0; k < 4; k++) to[k] =
        taps->sums[k] ? taps->sums[k] : register_at(group, LR_REGISTER_UNWANTED);
    if (taps->sums[3])
        finish_bytes(taps, to, 4, vectors);
    else
        finish_bytes(taps, to, 3, vectors);
}

void lr_sample(lr_group *group, const lr_step *step, size_t vectors)
{
    const lr_lookup *lookup = &group->state->code->lookups[step->index];
    const lr_cpu_texture *texture = &group->state->textures[lookup->sampler];
    lr_taps taps;
    taps.texture = texture;
    // Each part of a texel goes to the first channel that it is, and the others are filled afterwards.
    memset(taps.sums, 0, sizeof taps.sums);
    for (int k = 4; k--;)
        if (texture->channels[k] >= 0 && step->results[k] != LR_REGISTER_UNWANTED)
            taps.sums[texture->channels[k]] = register_at(group, step->results[k]);
    if (texture->level_count) find_parts(group, lookup, &taps, vectors);

    for (int k = 0; k < 4; k++) {
        floats *to = register_at(group, step->results[k]);
        int part = (int)texture->channels[k];
        if (step->results[k] == LR_REGISTER_UNWANTED || (part >= 0 && taps.sums[part] == to)) continue;
        for (size_t i = 0; i < vectors; i++) to[i] = part >= 0 ? taps.sums[part][i] : splat(part == LR_CHANNEL_ONE);
    }
}
