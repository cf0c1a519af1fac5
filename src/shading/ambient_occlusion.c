// Ambient occlusion from the horizons that a picture of distances shows (Bavoil, Sainz and Dimitrov, "Image-Space
// Horizon-Based Ambient Occlusion", 2008).
//
// The sixteen pixels of a 4x4 block look in different directions, and a blur that weighs them alike joins them, so no
// noise is left. Each surface then takes the result from the texels that lie in its own plane. That keeps it from
// bleeding over silhouettes, for each sample of a pixel.
#include "math/vector.h"
#include "shading/surface.h"

enum { DIRECTIONS = 4, STEPS = 4, BLOCK = 4 };

// The channels of the image.
enum { BLOCKED, DISTANCE, SLOPE };

// What rises less than this sine above a surface does not occlude it, or the facets of a curved one would show.
static const float least_sine = 0.15f;

// Distances show only the front of what blocks the light, so they find too little of it.
static const float strength = 1.35f;

static lr_value fraction_of(lr_builder *b, lr_value x) { return lr_minus(b, x, lr_emit1(b, LR_OP_FLOOR, x)); }
static lr_value apart(lr_builder *b, lr_value x, lr_value y) { return lr_emit1(b, LR_OP_ABS, lr_minus(b, x, y)); }

// The pixel whose occlusion is being found. Space around it is measured in radii of the effect.
typedef struct centre {
    lr_values place;
    lr_value distance, scale;
} centre;

// From the centre to what lies at a distance, so many whole pixels away. z grows with distance.
static lr_values way_to(lr_builder *b, const centre *c, lr_value x, lr_value y, lr_value distance)
{
    const lr_value deeper = lr_times(b, lr_minus(b, distance, c->distance), c->scale), offsets[] = {x, y};
    const lr_value size = lr_plus(b, lr_times(b, deeper, LR_SCREEN_SPACE(pixel_size[0])),
                                  lr_reciprocal(b, LR_SCREEN_SPACE(occlusion_radius)));
    lr_values way = lr_splat(deeper);
    for (int i = 0; i < 2; i++) {
        const lr_value ray =
            lr_times(b, lr_minus(b, c->place.at[i], LR_SCREEN_SPACE(axis[i])), LR_SCREEN_SPACE(pixel_size[0]));
        way.at[i] = lr_plus(b, lr_times(b, offsets[i], size), lr_times(b, ray, deeper));
    }
    way.at[0] = lr_times(b, way.at[0], LR_SCREEN_SPACE(aspect));
    return way;
}

// A tangent along one axis, from the side on which two neighbours are more nearly in line with the centre. The other
// side may lie past a crease or a silhouette.
static lr_values find_tangent(lr_builder *b, const centre *c, int axis, lr_value *slope)
{
    lr_value next[2], errors[2];
    for (int side = 0; side < 2; side++) {
        lr_value found[2];
        for (int k = 0; k < 2; k++) {
            const float offset = (float)((2 * side - 1) * (k + 1));
            found[k] = lr_distance_near(b, 0, c->place, lr_emit_constant(b, axis ? 0 : offset),
                                        lr_emit_constant(b, axis ? offset : 0));
        }
        next[side] = found[0];
        errors[side] = apart(b, lr_minus(b, found[1], found[0]), lr_minus(b, found[0], c->distance));
    }
    const lr_value forwards = lr_below(b, errors[1], errors[0]), sign = lr_affine(b, forwards, 2, -1);
    const lr_value zero = lr_emit_constant(b, 0);
    // What is one pixel wide has no neighbour, and is taken to face the eye.
    lr_value neighbour = lr_emit_select(b, forwards, next[1], next[0]);
    const lr_value joined =
        lr_below(b, lr_times(b, apart(b, neighbour, c->distance), c->scale), lr_emit_constant(b, 4));
    neighbour = lr_emit_select(b, joined, neighbour, c->distance);
    *slope = lr_times(b, lr_minus(b, neighbour, c->distance), sign);
    return lr_scaled3(b, way_to(b, c, axis ? zero : sign, axis ? sign : zero, neighbour), sign);
}

// The share of the light from one direction that lies under the horizon. Weighted by its cosine, that is the square of
// the horizon's sine. What is far counts for less, so that nothing darkens a background that is well behind it.
static lr_value blocked_towards(lr_builder *b, const centre *c, lr_values normal, const lr_value direction[2],
                                lr_value jitter)
{
    lr_value most = lr_emit_constant(b, 0);
    for (int step = 0; step < STEPS; step++) {
        const lr_value share = lr_square(b, lr_affine(b, jitter, 1.0f / STEPS, (float)step / STEPS));
        const lr_value reach = lr_affine(b, lr_times(b, share, LR_SCREEN_SPACE(occlusion_radius)), 1, 1.5f);
        lr_value offsets[2];
        for (int i = 0; i < 2; i++)
            offsets[i] = lr_emit1(b, LR_OP_FLOOR, lr_affine(b, lr_times(b, direction[i], reach), 1, 0.5f));
        lr_values way = way_to(b, c, offsets[0], offsets[1], lr_distance_near(b, 0, c->place, offsets[0], offsets[1]));
        const lr_value square = lr_dot3(b, way, way), height = lr_at_least(b, lr_dot3(b, way, normal), 0);
        const lr_value blocked = lr_times(b, lr_over(b, lr_square(b, height), square), lr_one_minus(b, square));
        most = lr_emit_select(b, lr_below(b, most, blocked), blocked, most); // What overflows is no number, and loses.
    }
    return lr_at_least(b, lr_affine(b, most, 1, -least_sine * least_sine), 0);
}

// From 0 to 1: Bayer's order of the block's pixels.
static lr_value rank_in_block(lr_builder *b, lr_values pixel)
{
    lr_value rank = lr_emit_constant(b, 0.5f / (BLOCK * BLOCK));
    for (int bit = 0; bit < 2; bit++) {
        const float halved = bit ? 0.5f : 1;
        const lr_value x = lr_emit1(b, LR_OP_FLOOR, lr_affine(b, pixel.at[0], halved, 0));
        const lr_value y = lr_emit1(b, LR_OP_FLOOR, lr_affine(b, pixel.at[1], halved, 0));
        const lr_value quarter = fraction_of(
            b, lr_plus(b, lr_affine(b, x, 0.5f, 0), lr_affine(b, fraction_of(b, lr_affine(b, y, 0.5f, 0)), 1.5f, 0)));
        rank = lr_plus(b, lr_affine(b, quarter, bit ? 0.25f : 1, 0), rank);
    }
    return rank;
}

static lr_value blocked_all_round(lr_builder *b, const centre *c, lr_values normal, lr_value rank)
{
    const lr_value angle = lr_affine(b, rank, (float)(2 * LR_PI / DIRECTIONS), 0);
    lr_value direction[2], sum = lr_emit_constant(b, 0);
    for (int i = 0; i < 2; i++) direction[i] = lr_emit2(b, LR_OP_SINE, angle, lr_emit_constant(b, i ? 0 : 0.5f));
    for (int turn = 0; turn < DIRECTIONS; turn++) {
        // Multiplying by 7 spreads the steps of neighbouring directions evenly.
        const lr_value jitter = fraction_of(b, lr_affine(b, rank, 7, (float)turn * 17 / (DIRECTIONS * BLOCK * BLOCK)));
        sum = lr_plus(b, sum, blocked_towards(b, c, normal, direction, jitter));
        memcpy(direction, (lr_value[]){lr_affine(b, direction[1], -1, 0), direction[0]}, sizeof direction);
    }
    return lr_affine(b, sum, 1.0f / DIRECTIONS, 0);
}

lr_values lr_find_occlusion(lr_builder *b)
{
    const lr_values pixel = lr_place_in_viewport(b), zeros = lr_constants(b, 0, 0, 0, 0);
    centre c = {.place = pixel};
    for (int i = 0; i < 2; i++) c.place.at[i] = lr_affine(b, pixel.at[i], 2, -0.5f);
    c.distance = lr_texel_near(b, 0, false, c.place, zeros.at[0], zeros.at[0]).at[0];
    const lr_value skip = lr_begin_skip(b, c.distance);
    c.scale = lr_reciprocal(b, lr_times(b, lr_pixel_size_at(b, c.distance), LR_SCREEN_SPACE(occlusion_radius)));
    lr_values result = lr_splat(c.distance), tangents[2];
    for (int axis = 0; axis < 2; axis++) tangents[axis] = find_tangent(b, &c, axis, &result.at[SLOPE + axis]);
    const lr_values normal = lr_unit3(b, lr_cross3(b, tangents[1], tangents[0]));
    result.at[BLOCKED] = blocked_all_round(b, &c, normal, rank_in_block(b, pixel));
    lr_end_skip(b, skip);
    return lr_select_each(b, c.distance, result, zeros);
}

// How far a distance is from the plane of a texel that lies x and y pixels back.
static lr_value off_plane(lr_builder *b, lr_values texel, lr_value x, lr_value y, lr_value distance)
{
    const lr_value across = lr_plus(b, lr_times(b, texel.at[SLOPE], x), texel.at[DISTANCE]);
    return apart(b, lr_plus(b, lr_times(b, texel.at[SLOPE + 1], y), across), distance);
}

lr_values lr_blur_occlusion(lr_builder *b)
{
    const lr_values place = lr_place_in_viewport(b), zeros = lr_constants(b, 0, 0, 0, 0);
    const lr_values axis = lr_read_color(b, lr_environment_fields(offsetof(lr_environment, screen)), 0);
    lr_values own = lr_texel_near(b, 0, true, place, zeros.at[0], zeros.at[0]);
    const lr_value skip = lr_begin_skip(b, own.at[DISTANCE]);
    // A surface is let bend by a few pixels, and by more where it is steep.
    const lr_value steepness =
        lr_plus(b, lr_emit1(b, LR_OP_ABS, own.at[SLOPE]), lr_emit1(b, LR_OP_ABS, own.at[SLOPE + 1]));
    const lr_value strictness = lr_reciprocal(
        b, lr_plus(b, lr_affine(b, lr_pixel_size_at(b, own.at[DISTANCE]), 3, 0), lr_affine(b, steepness, 0.5f, 0)));
    lr_value sum = own.at[BLOCKED], weights = lr_emit_constant(b, 1);
    for (int i = 1 - BLOCK; i < BLOCK; i++) {
        if (!i) continue;
        const lr_values way = lr_scaled3(b, axis, lr_emit_constant(b, (float)i));
        const lr_values texel = lr_texel_near(b, 0, true, place, way.at[0], way.at[1]);
        const lr_value error =
            off_plane(b, own, lr_affine(b, way.at[0], 2, 0), lr_affine(b, way.at[1], 2, 0), texel.at[DISTANCE]);
        // Under a tent, each place in a block has the same weight in all.
        const lr_value weight = lr_affine(b, lr_saturate(b, lr_affine(b, lr_times(b, error, strictness), -1, 2)),
                                          1 - fabsf((float)i) / BLOCK, 0);
        sum = lr_plus(b, lr_times(b, texel.at[BLOCKED], weight), sum);
        weights = lr_plus(b, weights, weight);
    }
    const lr_value mean = lr_over(b, sum, weights);
    lr_end_skip(b, skip);
    own.at[BLOCKED] = lr_emit_select(b, own.at[DISTANCE], mean, zeros.at[0]);
    return own;
}

lr_value lr_unoccluded_share(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    if (!(surface->structure->view.darkening & LR_DARKEN_BY_OCCLUSION)) return lr_emit_constant(b, 1);
    const lr_value distance = lr_pixel_distance(surface), per_pixel = lr_reciprocal(b, lr_pixel_size_at(b, distance));
    const lr_values place = lr_place_in_viewport(b);
    lr_values corner = place;
    lr_value offsets[2][2], shares[2][2]; // For each axis, of the texel before the pixel and of the one after.
    for (int i = 0; i < 2; i++) {
        corner.at[i] = lr_affine(b, place.at[i], 0.5f, 0);
        offsets[i][0] = lr_affine(b, fraction_of(b, corner.at[i]), 2, -0.5f);
        offsets[i][1] = lr_affine(b, offsets[i][0], 1, -2);
        shares[i][1] = lr_affine(b, offsets[i][0], 0.45f, 0.05f); // Never 0, since the other may be of another surface.
        shares[i][0] = lr_one_minus(b, shares[i][1]);
    }
    // Where no texel is near, this weight of no occlusion prevails.
    lr_value sum = lr_emit_constant(b, 0), weights = lr_emit_constant(b, 1e-4f);
    for (int k = 0; k < 4; k++) {
        const int x = k % 2, y = k / 2;
        const lr_values texel = lr_texel_near(b, surface->structure->screen_sampler, true, corner,
                                              lr_emit_constant(b, (float)x), lr_emit_constant(b, (float)y));
        const lr_value error = lr_times(b, off_plane(b, texel, offsets[0][x], offsets[1][y], distance), per_pixel);
        const lr_value weight =
            lr_over(b, lr_times(b, shares[0][x], shares[1][y]), lr_affine(b, lr_square(b, error), 1, 1));
        sum = lr_plus(b, lr_times(b, texel.at[BLOCKED], weight), sum);
        weights = lr_plus(b, weights, weight);
    }
    return lr_reciprocal(b, lr_affine(b, lr_over(b, sum, weights), 2 * strength, 1));
}
