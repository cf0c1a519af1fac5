// Texture lookups of every kind: floats, comparisons, volumes, cubes and anisotropy.
#include "cpu/kernels/texels.h"

// The parts of a texel, in its own order.
typedef struct texel {
    floats parts[4];
} texel;

// Where in a texture each lane reads.
typedef struct site {
    floats coordinates[3];
    floats reference;
    ints face;
} site;

typedef struct gradients {
    floats along[2][3]; // Rightwards and upwards.
} gradients;

INLINE void mix_into(texel *a, const texel *b, ints weight)
{
    UNROLLED for (int k = 0; k < 4; k++) a->parts[k] = mix_floats(a->parts[k], b->parts[k], weight);
}

INLINE texel load_floats_at(const lr_cpu_texture *texture, addresses place, flags outside, floats reference)
{
    texel found = {0};
    for (int part = 0; part < texture->texel_size / 4; part += 2, place = advanced(place, splat_int(8))) {
        ints pair[2];
        load_pairs(&place, 4, pair);
        UNROLLED for (int k = 0; k < 2; k++) found.parts[part + k] =
            choose(outside, splat(texture->border[part + k]), (floats)pair[k]);
    }
    found.parts[0] = compared(texture->sampling, reference, found.parts[0]);
    return found;
}

static texel filter_slice(const lr_cpu_texture *texture, const footprint *at, floats reference)
{
    texel rows[2];
    if (!texture->floats) {
        texel_bytes bytes = filter_bytes(texture, at, true);
        UNROLLED for (int k = 0; k < 4; k++) rows[0].parts[k] = byte_as_float(bytes, k);
        return rows[0];
    }
    for (int k = 0; k < 2; k++) {
        rows[k] = load_floats_at(texture, at->firsts[k], at->outside[0][0] | at->outside[1][k], reference);
        texel second =
            load_floats_at(texture, moved(at->firsts[k], at->seam), at->outside[0][1] | at->outside[1][k], reference);
        mix_into(&rows[k], &second, (ints)at->weights[0]);
    }
    mix_into(&rows[0], &rows[1], (ints)at->weights[1]);
    return rows[0];
}

static addresses level_start(const lr_cpu_texture *texture, ints faces, ints level)
{
    ints low = pick_16(texture->address_low, level), high = pick_16(texture->address_high, level);
    for (int face = 1; texture->sampling->kind == LR_TEXTURE_CUBE && face < 6; face++) {
        flags here = equal_int(faces, splat_int(face));
        low = choose_int(here, pick_16(texture->address_low + face * LR_TEXTURE_LEVELS, level), low);
        high = choose_int(here, pick_16(texture->address_high + face * LR_TEXTURE_LEVELS, level), high);
    }
    return addresses_of(low, high);
}

static texel filter_level(const lr_cpu_texture *texture, const site *at, ints level, flags linear)
{
    const lr_texture *sampling = texture->sampling;
    const lr_wrap wraps[] = {sampling->wrap_s, sampling->wrap_t, sampling->wrap_r};
    const int axes = sampling->kind == LR_TEXTURE_3D ? 3 : 2;
    taps along[3];
    for (int k = 0; k < axes; k++) along[k] = taps_along(texture, k, wraps[k], at->coordinates[k], level, linear);
    footprint flat;
    find_footprint(texture, level_start(texture, at->face, level), level, along[0], along[1], &flat);
    if (axes == 2) return filter_slice(texture, &flat, at->reference);

    ints slice_size = pick_16(texture->pitches, level) * (pick_16(texture->lasts[1], level) + 1);
    texel slices[2];
    for (int k = 0; k < 2; k++) {
        footprint slice = flat;
        for (int j = 0; j < 2; j++) {
            slice.firsts[j] = advanced(flat.firsts[j], along[2].places[k] * slice_size);
            slice.outside[1][j] |= along[2].outside[k];
        }
        slices[k] = filter_slice(texture, &slice, at->reference);
    }
    mix_into(&slices[0], &slices[1], along[2].weight);
    return slices[0];
}

static texel filter_levels(const lr_cpu_texture *texture, const site *at, ints detail)
{
    const ints levels = levels_at(texture, detail);
    const flags linear = linear_at(texture->sampling, detail);
    texel fine = filter_level(texture, at, fine_level(levels), linear);
    if (!blends_levels(levels)) return fine;
    texel coarse = filter_level(texture, at, coarse_level(levels), linear);
    mix_into(&fine, &coarse, levels);
    return fine;
}

// Takes the mean of several finer lookups along the pixel's longer side.
static texel filter_anisotropically(const lr_cpu_texture *texture, site at, const gradients *slopes, floats across,
                                    floats up)
{
    floats longer = most(across, up), ratio = square_root(longer / least(across, up));
    floats count = -floored(0.01f - clamp(least(ratio, square_root(longer)), 1, texture->sampling->anisotropy));
    const site center = at;
    texel sum = {0};
    for (int i = 0; bits_of(less(splat((float)i), count)); i++) {
        floats shift = choose(less(splat(1), count), ((float)i + 0.5f) / count - 0.5f, splat(0));
        for (int k = 0; k < 3; k++)
            at.coordinates[k] =
                fused(choose(less(across, up), slopes->along[1][k], slopes->along[0][k]), shift, center.coordinates[k]);
        texel probe = filter_levels(texture, &at, detail_of(texture, longer / (count * count)));
        floats share = choose(less(splat((float)i), count), 1.0f / count, splat(0));
        for (int k = 0; k < 4; k++) sum.parts[k] = fused(probe.parts[k], share, sum.parts[k]);
    }
    return sum;
}

// Turns a direction, or its gradient, so that the first two coordinates run along the face and the third out of it.
INLINE void turn_to_face(floats v[3], flags on_x, flags on_y, floats sign)
{
    floats s = choose(on_x, -sign * v[2], choose(on_y, v[0], sign * v[0])), t = choose(on_y, sign * v[2], -v[1]);
    v[2] = sign * choose(on_x, v[0], choose(on_y, v[1], v[2]));
    v[0] = s;
    v[1] = t;
}

static void project_to_cube(site *at, gradients *slopes)
{
    floats *v = at->coordinates, x = absolute(v[0]), y = absolute(v[1]), z = absolute(v[2]);
    flags on_x = less(most(y, z), x), on_y = ~on_x & less(z, y);
    flags negative = less(choose(on_x, v[0], choose(on_y, v[1], v[2])), splat(0));
    floats sign = choose(negative, splat(-1), splat(1));
    ints face = choose_int(on_x, splat_int(0), choose_int(on_y, splat_int(2), splat_int(4)));
    at->face = choose_int(negative, face + 1, face);

    turn_to_face(v, on_x, on_y, sign);
    floats inverse = 1.0f / v[2];
    for (int j = 0; j < 2; j++) {
        floats *gradient = slopes->along[j];
        turn_to_face(gradient, on_x, on_y, sign);
        for (int k = 0; k < 2; k++) gradient[k] = (gradient[k] - v[k] * inverse * gradient[2]) * inverse * 0.5f;
    }
    for (int k = 0; k < 2; k++) v[k] = fused(v[k], inverse * 0.5f, splat(0.5f));
}

static bool is_anisotropic(const lr_cpu_texture *texture)
{
    return texture->sampling->anisotropy > 1 && texture->level_count > 1;
}

static texel look_up(const lr_cpu_texture *texture, const lookup_inputs *inputs, size_t vector)
{
    site at = {.reference = clamp(value_at(inputs->reference, vector), 0, 1)};
    gradients slopes;
    UNROLLED for (int k = 0; k < 3; k++)
    {
        at.coordinates[k] = value_at(inputs->coordinates[k], vector);
        UNROLLED for (int j = 0; j < 2; j++) slopes.along[j][k] = value_at(inputs->along[j][k], vector);
    }
    if (texture->sampling->kind == LR_TEXTURE_CUBE) project_to_cube(&at, &slopes);
    const int axes = texture->sampling->kind == LR_TEXTURE_3D ? 3 : 2;
    floats across = span_squared(texture, slopes.along[0], axes), up = span_squared(texture, slopes.along[1], axes);
    if (is_anisotropic(texture)) return filter_anisotropically(texture, at, &slopes, across, up);
    return filter_levels(texture, &at, detail_of(texture, most(across, up)));
}

// A compiled lookup has registers in place of its values.
INLINE operand input_of(const lr_group *group, lr_value value) { return operand_of(group, (lr_register)value); }

static void fill_parts(const lr_group *group, const lr_lookup *lookup, floats *const parts[4], size_t vectors)
{
    const lr_cpu_texture *texture = &group->style->textures[lookup->sampler];
    lookup_inputs inputs;
    inputs.reference = input_of(group, lookup->reference);
    UNROLLED for (int k = 0; k < 3; k++)
    {
        inputs.coordinates[k] = input_of(group, lookup->coordinates[k]);
        inputs.along[0][k] = input_of(group, lookup->dx[k]);
        inputs.along[1][k] = input_of(group, lookup->dy[k]);
    }
    if (texture->texel_size <= 4 && texture->sampling->kind == LR_TEXTURE_2D && !is_anisotropic(texture)) {
        lr_sample_flat(texture, &inputs, parts, vectors);
        return;
    }
    for (size_t i = 0; i < vectors; i++) {
        texel found = look_up(texture, &inputs, i);
        for (int k = 0; k < 4; k++)
            if (parts[k]) parts[k][i] = found.parts[k];
    }
}

void lr_sample(lr_group *group, const lr_step *step, size_t vectors)
{
    const lr_lookup *lookup = &group->style->code->lookups[step->index];
    const lr_cpu_texture *texture = &group->style->textures[lookup->sampler];
    // Each part of a texel goes to the first channel that it is, and the others are filled afterwards.
    floats *parts[4] = {0};
    for (int k = 4; k--;)
        if (texture->channels[k] >= 0 && step->results[k] != LR_REGISTER_UNWANTED)
            parts[texture->channels[k]] = register_at(group, step->results[k]);
    if (texture->level_count) fill_parts(group, lookup, parts, vectors);

    for (int k = 0; k < 4; k++) {
        floats *to = register_at(group, step->results[k]);
        int part = (int)texture->channels[k];
        if (step->results[k] == LR_REGISTER_UNWANTED || (part >= 0 && parts[part] == to)) continue;
        for (size_t i = 0; i < vectors; i++) to[i] = part >= 0 ? parts[part][i] : splat(part == LR_CHANNEL_ONE);
    }
}
