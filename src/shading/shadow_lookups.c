// Reads shadow maps: finds a point's tile and its place there, and filters the comparisons around it.
#include "shading/surface.h"

#define FIELD(name) lr_read_float(b, r->shadow, offsetof(lr_shadow, name))

// A point is looked up this many texels off its surface, and towards the light, so that it cannot shade itself
// (Holbert, "Saying Goodbye to Shadow Acne", 2011).
static const float normal_bias = 2, light_bias = 1;

// What has no normal can only be moved towards the light. This clears its neighbours on ground under a low sun.
static const float bias_without_normal = 12;

// The taps along each side of a soft filter, and the steepest slope that its bias allows for.
enum { SOFT_TAPS = 4, STEEPEST = 8 };

// A point that may be in shadow. Its values are the vertex's wherever they can be, since that costs least.
typedef struct receiver {
    lr_builder *b;
    lr_fields shadow;
    bool soft;
    bool has_normal;
    bool at_vertices; // It is a lamp's, and is biased before it is interpolated.
    lr_values position;
    lr_values direction; // Towards the light, of unit length.
    lr_values to_lamp;   // The whole way, if `at_vertices`.
    lr_values normal;    // On the light's side, of unit length. Zeros if it has none.
} receiver;

// Where to read.
typedef struct place {
    lr_values at;     // The tile's s, t and depth.
    lr_value tile[2]; // Its column and row.
    lr_value spacing; // Of the taps, in texels.
    lr_value counts;  // How much of the shadow applies.
} place;

static lr_values transformed(const receiver *r, lr_values x)
{
    return lr_apply_matrix(r->b, r->shadow, offsetof(lr_shadow, matrix), UINT16_MAX, x);
}

// Taps less than half a texel apart would make an edge sharper than the plain filter does.
static lr_value tap_spacing(const receiver *r, lr_value texel)
{
    lr_builder *b = r->b;
    if (!r->soft) return lr_emit_constant(b, 1);
    lr_value spacing = lr_over(b, lr_affine(b, FIELD(softness), 1.0f / SOFT_TAPS, 0), lr_at_least(b, texel, 1e-20f));
    return lr_at_most(b, lr_at_least(b, spacing, 0.5f), (float)LR_SOFT_TEXELS / SOFT_TAPS);
}

// The point after the offsets, through the shadow's matrix. A soft filter reaches further up a sloping surface. That is
// made up for towards the light, which does not move the shadow's edge.
static lr_values biased(const receiver *r, lr_value texel, lr_value depth_bias)
{
    lr_builder *b = r->b;
    lr_value lift = lr_emit_constant(b, r->has_normal ? light_bias : bias_without_normal);
    if (r->soft) {
        lr_value cosine = lr_at_least(b, lr_dot3(b, r->normal, r->direction), 1.0f / STEEPEST);
        lr_value sine = lr_emit1(b, LR_OP_SQRT, lr_at_least(b, lr_one_minus(b, lr_square(b, cosine)), 0));
        lift = lr_plus(b, lift, lr_times(b, lr_affine(b, tap_spacing(r, texel), 2, -1), lr_over(b, sine, cosine)));
    }
    lr_values moved = lr_add_scaled3(b, r->position, r->normal, lr_affine(b, texel, normal_bias, 0));
    // A share of the way is linear, as a unit vector is not, so it cannot shift the shadows on a large triangle.
    if (r->at_vertices)
        return transformed(r, lr_add_scaled3(b, moved, r->to_lamp, lr_times(b, lift, FIELD(texel_size))));
    return transformed(r, lr_add_scaled3(b, moved, r->direction, lr_plus(b, lr_times(b, lift, texel), depth_bias)));
}

static place in_single_tile(const receiver *r)
{
    lr_builder *b = r->b;
    const lr_value texel = lr_times(b, transformed(r, r->position).at[3], FIELD(texel_size));
    const lr_value zero = lr_emit_constant(b, 0);
    lr_values at = lr_varying4(b, LR_OP_INTERPOLATE, biased(r, texel, FIELD(depth_bias)));
    at = lr_scaled3(b, at, lr_reciprocal(b, lr_at_least(b, at.at[3], 1e-20f)));
    // A lamp's texels grow with the distance, which only a pixel knows well enough.
    return (place){
        at, {zero, zero}, tap_spacing(r, lr_emit_varying(b, LR_OP_INTERPOLATE, texel)), lr_emit_constant(b, 1)};
}

static lr_values absolute3(lr_builder *b, lr_values x)
{
    for (int i = 0; i < 3; i++) x.at[i] = lr_emit1(b, LR_OP_ABS, x.at[i]);
    return x;
}

static place in_cube(const receiver *r)
{
    lr_builder *b = r->b;
    const lr_value zero = lr_emit_constant(b, 0);
    const lr_value texel =
        lr_times(b, lr_reduce3(b, LR_OP_MAX, absolute3(b, transformed(r, r->position))), FIELD(texel_size));
    const lr_values point = biased(r, texel, zero);

    // The coordinates are rotated so that the largest comes first. The fourth says which that was.
    lr_values turned = {{point.at[0], point.at[1], point.at[2], zero}};
    for (int axis = 1; axis < 3; axis++) {
        const lr_values other = {
            {point.at[axis], point.at[(axis + 1) % 3], point.at[(axis + 2) % 3], lr_emit_constant(b, (float)axis)}};
        const lr_value larger = lr_below(b, absolute3(b, turned).at[0], absolute3(b, other).at[0]);
        turned = lr_select_each(b, larger, other, turned);
    }
    const lr_value back = lr_below(b, turned.at[0], zero);
    const lr_value inverse = lr_reciprocal(b, lr_at_least(b, absolute3(b, turned).at[0], 1e-20f));
    const lr_value scale = lr_times(b, inverse, FIELD(face_scale));
    place found = {.tile = {turned.at[3], back}, tap_spacing(r, texel), lr_emit_constant(b, 1)};
    found.at.at[0] = lr_affine(b, lr_times(b, turned.at[1], scale), 1, 0.5f);
    found.at.at[1] = lr_affine(b, lr_times(b, lr_times(b, turned.at[2], scale), lr_affine(b, back, 2, -1)), 1, 0.5f);
    found.at.at[2] = lr_plus(b, lr_times(b, inverse, FIELD(depth[1])), FIELD(depth[0]));
    return found;
}

// A field of the first cascade that reaches as far as the point.
static lr_value of_cascade(const receiver *r, int count, lr_value distance, size_t field)
{
    lr_builder *b = r->b;
    size_t cascade = offsetof(lr_shadow, cascades) + (size_t)(count - 1) * sizeof(lr_cascade);
    lr_value chosen = lr_read_float(b, r->shadow, cascade + field);
    while (--count) {
        cascade -= sizeof(lr_cascade);
        const lr_value within =
            lr_below(b, distance, lr_read_float(b, r->shadow, cascade + offsetof(lr_cascade, reach)));
        chosen = lr_emit_select(b, within, lr_read_float(b, r->shadow, cascade + field), chosen);
    }
    return chosen;
}

static place in_cascades(const receiver *r, int count)
{
#define CHOSEN(name, i) of_cascade(r, count, distance, offsetof(lr_cascade, name) + (i) * sizeof(float))
    lr_builder *b = r->b;
    const lr_value distance = lr_emit1(b, LR_OP_SQRT, lr_dot3(b, r->position, r->position));
    const lr_value texel = CHOSEN(texel_size, 0);
    place found = {biased(r, texel, CHOSEN(depth_bias, 0)),
                   {CHOSEN(corner, 0), CHOSEN(corner, 1)},
                   tap_spacing(r, texel),
                   lr_one_minus(b, lr_saturate(b, lr_plus(b, lr_times(b, distance, FIELD(fade[0])), FIELD(fade[1]))))};
    for (int i = 0; i < 3; i++)
        found.at.at[i] = lr_plus(b, lr_times(b, found.at.at[i], CHOSEN(scale, i)), CHOSEN(offset, i));
    // What has no bounds may lie outside its tile, and must not read the next one.
    for (int i = 0; i < 2; i++) {
        const lr_value out = lr_emit1(b, LR_OP_ABS, lr_affine(b, found.at.at[i], 1, -0.5f));
        found.counts = lr_times(b, found.counts, lr_below(b, out, lr_emit_constant(b, 0.5f)));
    }
    return found;
#undef CHOSEN
}

// The mean of a square of bilinear comparisons. The plain filter's four cover three texels by three.
static lr_value filtered(const receiver *r, const place *found, uint8_t sampler, bool tiled)
{
    lr_builder *b = r->b;
    const int taps = r->soft ? SOFT_TAPS : 2;
    lr_value sum = lr_emit_constant(b, 0);
    for (int tap = 0; tap < taps * taps; tap++) {
        lr_lookup lookup = {.sampler = sampler, .reference = lr_saturate(b, found->at.at[2])};
        for (int i = 0; i < 3; i++) lookup.coordinates[i] = lookup.dx[i] = lookup.dy[i] = LR_NO_VALUE;
        for (size_t i = 0; i < 2; i++) {
            const lr_value texel = lr_read_float(b, r->shadow, offsetof(lr_shadow, texel_step) + i * sizeof(float));
            const lr_value tile = lr_read_float(b, r->shadow, offsetof(lr_shadow, tile_step) + i * sizeof(float));
            const lr_value middle =
                tiled ? lr_times(b, lr_plus(b, found->at.at[i], found->tile[i]), tile) : found->at.at[i];
            const float steps = (float)(i ? tap / taps : tap % taps) - (float)(taps - 1) / 2;
            lookup.coordinates[i] = lr_plus(b, middle, lr_times(b, found->spacing, lr_affine(b, texel, steps, 0)));
        }
        sum = lr_plus(b, sum, lr_emit_lookup(b, lookup, true).at[0]);
    }
    return lr_affine(b, sum, 1.0f / (float)(taps * taps), 0);
}

static lr_fields shadow_of(int n)
{
    return lr_environment_fields(offsetof(lr_environment, shadows) + n * sizeof(lr_shadow));
}

// Unlit meshes often have no normals, or meaningless ones.
static void find_normal(const lr_surface *surface, receiver *r)
{
    lr_builder *b = surface->b;
    const lr_structure *s = surface->structure;
    const bool is_given = s->lit && s->present >> LR_NORMAL & 1;
    r->has_normal = is_given || (s->topology == LR_TOPOLOGY_TRIANGLES && !s->points);
    if (!r->has_normal)
        r->normal = lr_constants(b, 0, 0, 0, 0);
    else if (is_given)
        r->normal = lr_unit3(b, surface->normal);
    else
        r->normal = lr_unit3(b, lr_cross3(b, lr_unit3(b, lr_gradient3(b, LR_OP_DX, surface->position)),
                                          lr_unit3(b, lr_gradient3(b, LR_OP_DY, surface->position))));
}

lr_value lr_unshadowed_share(const lr_surface *surface, int n)
{
    lr_builder *b = surface->b;
    const uint8_t kind = surface->structure->shadow_kinds[n], layout = kind & LR_SHADOW_LAYOUT_MASK;
    receiver r = {b, shadow_of(n), kind & LR_SHADOW_SOFT, .position = surface->position};
    find_normal(surface, &r);
    if (layout != LR_SHADOW_SINGLE || r.soft) r.position = lr_varying4(b, LR_OP_INTERPOLATE, r.position);
    const lr_fields light = lr_environment_fields(offsetof(lr_environment, lights) + n * sizeof(lr_light));
    r.direction = lr_read_vector(b, light, offsetof(lr_light, position));
    if (surface->structure->light_terms[n] & LR_TERM_POSITION) {
        const lr_value weight = r.direction.at[3];
        r.direction = lr_direction_to(b, r.direction, r.position);
        r.to_lamp = lr_scaled3(b, r.direction, lr_reciprocal(b, weight));
        r.at_vertices = layout == LR_SHADOW_SINGLE && !r.soft;
    }
    r.direction = lr_unit3(b, r.direction);
    const lr_value away = lr_below(b, lr_dot3(b, r.normal, r.direction), lr_emit_constant(b, 0));
    r.normal = lr_scaled3(b, r.normal, lr_affine(b, away, -2, 1));

    const place found = layout == LR_SHADOW_SINGLE ? in_single_tile(&r)
                        : layout == LR_SHADOW_CUBE
                            ? in_cube(&r)
                            : in_cascades(&r, layout == LR_SHADOW_FEW_CASCADES ? LR_FEW_CASCADES : LR_MAX_CASCADES);
    const lr_value share = filtered(&r, &found, surface->structure->shadow_samplers[n], layout != LR_SHADOW_SINGLE);
    return lr_mix(b, lr_emit_constant(b, 1), share, found.counts);
}

// The share is of the colour as it is shown, so that every kind of material darkens alike.
lr_values lr_shadow_unlit(const lr_surface *surface, lr_values color, bool linear)
{
    lr_builder *b = surface->b;
    for (int n = 0; n < LR_MAX_LIGHTS; n++) {
        if (!(surface->structure->lights_shadowed >> n & 1)) continue;
        const lr_value taken = lr_read_float(b, shadow_of(n), offsetof(lr_shadow, unlit_share));
        lr_value left = lr_one_minus(b, lr_times(b, taken, lr_one_minus(b, lr_unshadowed_share(surface, n))));
        if (linear) left = lr_power(b, left, lr_emit_constant(b, 2.2f));
        color = lr_scaled3(b, color, left);
    }
    return color;
}
