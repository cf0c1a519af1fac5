// Texture lookups, by the rules of the OpenGL 3.3 specification, section 3.8.
#include "cpu/kernels/compare.h"
#include "cpu/kernels/group.h"
#include "cpu/kernels/texels.h"

// The parts of a texel, in its own order.
typedef struct texel {
    floats parts[4];
} texel;

typedef struct gradients {
    floats along[2][3]; // Rightwards and upwards.
} gradients;

typedef struct mip_choice {
    ints level;
    ints weight; // Of the next level.
} mip_choice;

INLINE texel texel_of(texel_bytes bytes)
{
    ints even = (ints)bytes.even, odd = (ints)bytes.odd;
    const float scale = 1.0f / 255;
    return (texel){{to_floats(even & 255) * scale, to_floats(odd & 255) * scale, to_floats(even >> 16) * scale,
                    to_floats(odd >> 16) * scale}};
}

static texel mix(texel a, texel b, ints weight)
{
    floats share = to_floats(weight) * (1.0f / WHOLE_WEIGHT);
    UNROLLED for (int k = 0; k < 4; k++) a.parts[k] = fused(b.parts[k] - a.parts[k], share, a.parts[k]);
    return a;
}

static texel filter_floats(const lr_cpu_texture *texture, const footprint *at, floats reference)
{
    texel rows[2];
    for (int k = 0; k < 2; k++) {
        texel ends[2] = {0};
        for (int j = 0; j < 2; j++) {
            ints offsets = at->rows[k] + at->s.places[j] * texture->texel_size, pair[2];
            for (int part = 0; part < texture->texel_size / 4; part++) {
                if (part % 2 == 0) load_pairs(at->starts, offsets + 4 * part, 4, pair);
                ends[j].parts[part] =
                    choose(at->s.outside[j] | at->t.outside[k], splat(texture->border[part]), (floats)pair[part % 2]);
            }
            if (texture->sampling->compares)
                ends[j].parts[0] =
                    choose(compare(texture->sampling->depth_compare, reference, ends[j].parts[0]), splat(1), splat(0));
        }
        rows[k] = mix(ends[0], ends[1], at->s.weight);
    }
    return mix(rows[0], rows[1], at->t.weight);
}

static texel filter_slice(const lr_cpu_texture *texture, const footprint *at, floats reference)
{
    return texture->floats ? filter_floats(texture, at, reference) : texel_of(filter_bytes(texture, at));
}

static texel filter_level(const lr_cpu_texture *texture, const site *at, ints level)
{
    footprint flat = footprint_of(texture, at, level);
    floats reference = clamp(at->reference, 0, 1);
    if (texture->sampling->kind != LR_TEXTURE_3D) return filter_slice(texture, &flat, reference);

    taps r = taps_along(texture->sampling->wrap_r, at->coordinates[2], pick_16(texture->sides[2], level), at->linear);
    ints slice_size = pick_16(texture->sides[0], level) * pick_16(texture->sides[1], level) * texture->texel_size;
    texel slices[2];
    for (int k = 0; k < 2; k++) {
        footprint slice = flat;
        for (int j = 0; j < 2; j++) {
            slice.rows[j] += r.places[k] * slice_size;
            slice.t.outside[j] |= r.outside[k];
        }
        slices[k] = filter_slice(texture, &slice, reference);
    }
    return mix(slices[0], slices[1], r.weight);
}

INLINE ints next_level(mip_choice mip) { return mip.level + least_int(mip.weight, splat_int(1)); }
INLINE bool blends_levels(mip_choice mip) { return bits_of(less_int(splat_int(0), mip.weight)); }

static texel filter_any(const lr_cpu_texture *texture, const site *at, mip_choice mip)
{
    texel fine = filter_level(texture, at, mip.level);
    return blends_levels(mip) ? mix(fine, filter_level(texture, at, next_level(mip)), mip.weight) : fine;
}

// The usual kind: two dimensions of bytes, which stay bytes to the end.
INLINE texel filter_flat_bytes(const lr_cpu_texture *texture, const site *at, mip_choice mip)
{
    footprint place = footprint_of(texture, at, mip.level);
    texel_bytes fine = filter_bytes(texture, &place);
    if (!blends_levels(mip)) return texel_of(fine);
    place = footprint_of(texture, at, next_level(mip));
    return texel_of(mix_bytes(fine, filter_bytes(texture, &place), mip.weight));
}

// Chooses levels and filters from the square of how many texels a pixel spans.
INLINE mip_choice choose_levels(const lr_cpu_texture *texture, floats span_squared, site *at)
{
    const lr_texture *sampling = texture->sampling;
    const lr_filter filter = sampling->min_filter;
    // A float's bits are a logarithm that is straight between powers of two, which is also Mesa's.
    ints detail = ((ints)absolute(span_squared) - (ints)splat(1)) >> (24 - WEIGHT_BITS);
    detail += (int)(LR_CLAMP(sampling->lod_bias, -16, 16) * WHOLE_WEIGHT);
    flags shrunk = less_int(splat_int(0), detail);
    at->linear = (filter & 1 ? shrunk : flags_of(0)) | (sampling->mag_filter == LR_LINEAR ? ~shrunk : flags_of(0));
    if (filter < LR_NEAREST_MIPMAP_LINEAR) detail = (detail + WHOLE_WEIGHT / 2) & -WHOLE_WEIGHT;
    detail = clamp_int(detail, splat_int(0), splat_int((texture->level_count - 1) << WEIGHT_BITS));
    return (mip_choice){detail >> WEIGHT_BITS, detail & (WHOLE_WEIGHT - 1)};
}

INLINE floats span_squared(const lr_cpu_texture *texture, const floats gradient[3], int axes)
{
    floats sum = splat(0);
    UNROLLED for (int k = 0; k < axes; k++)
    {
        floats texels = gradient[k] * (float)texture->sides[k][0];
        sum = fused(texels, texels, sum);
    }
    return sum;
}

// Takes the mean of several finer lookups along the pixel's longer side.
static texel filter_anisotropically(const lr_cpu_texture *texture, site at, const gradients *slopes, int axes)
{
    floats across = span_squared(texture, slopes->along[0], axes), up = span_squared(texture, slopes->along[1], axes);
    floats longer = most(across, up), ratio = square_root(longer / least(across, up));
    floats count = -floored(0.01f - clamp(least(ratio, square_root(longer)), 1, texture->sampling->anisotropy));
    mip_choice mip = choose_levels(texture, longer / (count * count), &at);
    const site center = at;
    texel sum = {0};
    for (int i = 0; bits_of(less(splat((float)i), count)); i++) {
        floats shift = choose(less(splat(1), count), ((float)i + 0.5f) / count - 0.5f, splat(0));
        for (int k = 0; k < axes; k++)
            at.coordinates[k] =
                fused(choose(less(across, up), slopes->along[1][k], slopes->along[0][k]), shift, center.coordinates[k]);
        texel probe = filter_any(texture, &at, mip);
        for (int k = 0; k < 4; k++)
            sum.parts[k] += choose(less(splat((float)i), count), probe.parts[k] / count, splat(0));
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
    at->face = choose_int(negative, face + 1, face) * LR_TEXTURE_LEVELS;

    turn_to_face(v, on_x, on_y, sign);
    floats inverse = 1.0f / v[2];
    for (int j = 0; j < 2; j++) {
        floats *gradient = slopes->along[j];
        turn_to_face(gradient, on_x, on_y, sign);
        for (int k = 0; k < 2; k++) gradient[k] = (gradient[k] - v[k] * inverse * gradient[2]) * inverse * 0.5f;
    }
    for (int k = 0; k < 2; k++) v[k] = fused(v[k], inverse * 0.5f, splat(0.5f));
}

static texel look_up_any(const lr_cpu_texture *texture, site at, gradients slopes)
{
    if (!texture->level_count) return (texel){0};
    const int axes = texture->sampling->kind == LR_TEXTURE_3D ? 3 : 2;
    if (texture->sampling->kind == LR_TEXTURE_CUBE) project_to_cube(&at, &slopes);
    if (texture->sampling->anisotropy > 1 && texture->level_count > 1)
        return filter_anisotropically(texture, at, &slopes, axes);
    floats span = most(span_squared(texture, slopes.along[0], axes), span_squared(texture, slopes.along[1], axes));
    mip_choice mip = choose_levels(texture, span, &at);
    return filter_any(texture, &at, mip);
}

INLINE texel look_up_flat_bytes(const lr_cpu_texture *texture, site at, gradients slopes)
{
    floats span = most(span_squared(texture, slopes.along[0], 2), span_squared(texture, slopes.along[1], 2));
    mip_choice mip = choose_levels(texture, span, &at);
    return filter_flat_bytes(texture, &at, mip);
}

// An absent operand reads as zeros.
INLINE operand optional_operand(const lr_group *group, lr_register number)
{
    static const floats zeros;
    return number == LR_NO_REGISTER ? (operand){&zeros, 0} : operand_of(group, number);
}

INLINE void sample(lr_group *group, const lr_step *step, size_t vectors, bool flat_bytes)
{
    const lr_lookup *lookup = &group->style->code->lookups[step->index];
    const lr_cpu_texture *texture = &group->style->textures[lookup->sampler];
    operand coordinates[3], along[2][3], reference = optional_operand(group, lookup->reference);
    UNROLLED for (int k = 0; k < 3; k++)
    {
        coordinates[k] = optional_operand(group, lookup->coordinates[k]);
        along[0][k] = optional_operand(group, lookup->dx[k]);
        along[1][k] = optional_operand(group, lookup->dy[k]);
    }
    // Each part of a texel goes to the first channel that it is, and the others are filled afterwards.
    floats *parts[4];
    for (int k = 0; k < 4; k++) parts[k] = register_at(group, LR_REGISTER_UNWANTED);
    for (int k = 4; k--;)
        if (texture->channels[k] >= 0 && step->results[k] != LR_REGISTER_UNWANTED)
            parts[texture->channels[k]] = register_at(group, step->results[k]);

    for (size_t i = 0; i < vectors; i++) {
        site at = {.reference = value_at(reference, i)};
        gradients slopes;
        UNROLLED for (int k = 0; k < 3; k++)
        {
            at.coordinates[k] = value_at(coordinates[k], i);
            slopes.along[0][k] = value_at(along[0][k], i);
            slopes.along[1][k] = value_at(along[1][k], i);
        }
        texel found = flat_bytes ? look_up_flat_bytes(texture, at, slopes) : look_up_any(texture, at, slopes);
        UNROLLED for (int k = 0; k < 4; k++) parts[k][i] = found.parts[k];
    }
    for (int k = 0; k < 4; k++) {
        floats *to = register_at(group, step->results[k]);
        int part = texture->channels[k];
        if (step->results[k] == LR_REGISTER_UNWANTED || (part >= 0 && parts[part] == to)) continue;
        for (size_t i = 0; i < vectors; i++) to[i] = part >= 0 ? parts[part][i] : splat(part == LR_CHANNEL_ONE);
    }
}

void lr_sample(lr_group *group, const lr_step *step, size_t vectors)
{
    const lr_cpu_texture *texture = &group->style->textures[group->style->code->lookups[step->index].sampler];
    const lr_texture *sampling = texture->sampling;
    if (texture->level_count && !texture->floats && sampling->kind == LR_TEXTURE_2D &&
        (sampling->anisotropy <= 1 || texture->level_count == 1))
        sample(group, step, vectors, true);
    else
        sample(group, step, vectors, false);
}
