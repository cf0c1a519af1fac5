// Writes a structure's whole program: colour, textures, fog, the size of points, and which pixels are kept.
#include "shading/surface.h"

#include "base/memory.h"

static lr_value eye_distance(const lr_surface *surface, lr_values position)
{
    return lr_emit1(surface->b, LR_OP_SQRT, lr_dot3(surface->b, position, position));
}

static lr_value fog_distance(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    if (surface->structure->fog_from_mesh) {
        lr_value given = lr_surface_attribute(surface, LR_FOG_COORDINATE, lr_constants(b, 0, 0, 0, 0)).at[0];
        return lr_emit_varying(b, LR_OP_INTERPOLATE, given);
    }
    lr_values position = lr_varying4(b, LR_OP_INTERPOLATE, surface->position);
    return surface->structure->fog_radial ? eye_distance(surface, position) : lr_emit1(b, LR_OP_ABS, position.at[2]);
}

static lr_values apply_fog(const lr_surface *surface, lr_values color)
{
    const float log2_e = 1.44269504f;
    lr_builder *b = surface->b;
    lr_fields fog = lr_setting_fields(LR_SETTING_FOG, 0);
    lr_value distance = fog_distance(surface), clear;
    if (surface->structure->fog_mode == LR_FOG_LINEAR) {
        lr_value end = lr_read_float(b, fog, offsetof(lr_fog, end));
        lr_value span = lr_minus(b, end, lr_read_float(b, fog, offsetof(lr_fog, start)));
        clear = lr_over(b, lr_minus(b, end, distance), lr_emit_select(b, span, span, lr_emit_constant(b, 1)));
    } else {
        lr_value depth = lr_times(b, distance, lr_read_float(b, fog, offsetof(lr_fog, density)));
        if (surface->structure->fog_mode == LR_FOG_EXP2) depth = lr_times(b, depth, depth);
        clear = lr_emit1(b, LR_OP_EXP2, lr_affine(b, depth, -log2_e, 0));
    }
    lr_values fog_color = lr_saturate4(b, lr_read_color(b, fog, offsetof(lr_fog, color)));
    fog_color.at[3] = color.at[3];
    return lr_mix3(b, fog_color, color, lr_splat(lr_saturate(b, clear)));
}

static lr_values spot_shape(const lr_surface *surface)
{
    return lr_surface_attribute(surface, LR_SPOT_SHAPE, lr_constants(surface->b, 1, 1, 0, 0));
}

// Premultiplies a light point's colour. One that adds to its background then covers none of it.
static lr_values premultiply_spot(const lr_surface *surface, lr_values color)
{
    lr_builder *b = surface->b;
    lr_values result = lr_scaled3(b, color, color.at[3]);
    result.at[3] = lr_times(b, color.at[3], lr_emit_varying(b, LR_OP_FLAT, spot_shape(surface).at[1]));
    return result;
}

lr_value lr_point_size(const lr_surface *surface)
{
    if (surface->structure->spots) return spot_shape(surface).at[0];
    lr_builder *b = surface->b;
    lr_fields points = lr_setting_fields(LR_SETTING_POINTS, 0);
    lr_value size = lr_read_float(b, points, offsetof(lr_points, size));
    if (surface->structure->attenuated_points) {
        lr_value distance = eye_distance(surface, surface->position), divisor = lr_emit_constant(b, 0);
        for (size_t i = 3; i-- > 0;) {
            lr_value term = lr_read_float(b, points, offsetof(lr_points, attenuation) + i * sizeof(float));
            divisor = lr_plus(b, lr_times(b, divisor, distance), term);
        }
        size = lr_times(b, size, lr_inverse_root(b, divisor));
    }
    size = lr_emit2(b, LR_OP_MAX, size, lr_read_float(b, points, offsetof(lr_points, min_size)));
    size = lr_emit2(b, LR_OP_MIN, size, lr_read_float(b, points, offsetof(lr_points, max_size)));
    lr_value scale = lr_read_float(b, lr_environment_fields(offsetof(lr_environment, pixel_scale)), 0);
    return lr_at_least(b, lr_times(b, lr_at_least(b, size, 1), scale), 1);
}

// The share of the pixel that lies inside a round point.
static lr_value point_coverage(lr_builder *b, lr_value size)
{
    lr_values offset = lr_constants(b, 0, 0, 0, 0);
    for (int i = 0; i < 2; i++)
        offset.at[i] = lr_affine(b, lr_emit_input(b, LR_OP_POINT_COORD, LR_RATE_PIXEL, 0, i), 1, -0.5f);
    lr_value inside = lr_affine(b, lr_emit1(b, LR_OP_SQRT, lr_dot3(b, offset, offset)), -1, 0.5f);
    return lr_saturate(b, lr_affine(b, lr_times(b, inside, lr_emit_varying(b, LR_OP_FLAT, size)), 1, 0.5f));
}

// A spot's soft rim is the larger spot that goes with it, so its own edge is sharp. One of a pixel or two stays square,
// or it would twinkle as it moves.
static lr_value spot_coverage(lr_builder *b, lr_value size)
{
    lr_value small = lr_below(b, lr_emit_varying(b, LR_OP_FLAT, size), lr_emit_constant(b, 2.5f));
    return lr_emit2(b, LR_OP_MAX, small, lr_below(b, lr_emit_constant(b, 0.5f), point_coverage(b, size)));
}

static lr_value passes_alpha_test(lr_builder *b, lr_compare compare, lr_value alpha)
{
    lr_fields test = lr_setting_fields(LR_SETTING_ALPHA_TEST, 0);
    lr_value reference = lr_saturate(b, lr_read_float(b, test, offsetof(lr_alpha_test, reference)));
    // Interpolation must not make an alpha of 1 differ from a reference of 1.
    lr_value less = lr_below(b, alpha, lr_affine(b, reference, 1, -1e-5f));
    lr_value greater = lr_below(b, lr_affine(b, reference, 1, 1e-5f), alpha);
    switch (compare) {
    case LR_LESS: return less;
    case LR_GREATER: return greater;
    case LR_LESS_OR_EQUAL: return lr_one_minus(b, greater);
    case LR_GREATER_OR_EQUAL: return lr_one_minus(b, less);
    case LR_NOT_EQUAL: return lr_plus(b, less, greater);
    case LR_EQUAL: return lr_one_minus(b, lr_plus(b, less, greater));
    default: return lr_emit_constant(b, 0);
    }
}

static lr_value passes_clip_planes(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    lr_value passes = lr_emit_constant(b, 1);
    for (int n = 0; n < LR_MAX_CLIP_PLANES; n++) {
        if (!(surface->structure->planes_on >> n & 1)) continue;
        bool given = surface->structure->planes_given >> n & 1;
        lr_fields plane = given ? lr_environment_fields(offsetof(lr_environment, planes) + n * sizeof(lr_vec4))
                                : lr_setting_fields(LR_SETTING_CLIP_PLANE, n);
        lr_value distance =
            lr_dot4(b, lr_read_vector(b, plane, 0), given ? surface->position : surface->object_position);
        lr_value outside = lr_below(b, lr_emit_varying(b, LR_OP_INTERPOLATE, distance), lr_emit_constant(b, 0));
        passes = lr_emit_select(b, outside, lr_emit_constant(b, 0), passes);
    }
    return passes;
}

// Where the surroundings light a surface, occlusion has dimmed only their light. Elsewhere it dims the whole colour.
static lr_values darken(const lr_surface *surface, lr_values color, bool linear)
{
    lr_builder *b = surface->b;
    lr_value share = lr_eye_dome_share(surface);
    if (!surface->structure->surrounded) share = lr_times(b, share, lr_unoccluded_share(surface));
    return lr_scaled3(b, color, linear ? lr_square(b, share) : share);
}

static lr_values marking_color(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    lr_values color =
        lr_saturate4(b, lr_read_color(b, lr_environment_fields(offsetof(lr_environment, marking_color)), 0));
    if (!surface->structure->feature_edges) return color;
    color.at[3] = lr_times(b, color.at[3], lr_surface_attribute(surface, LR_COLOR, lr_constants(b, 1, 1, 1, 1)).at[3]);
    return surface->structure->fog_mode ? apply_fog(surface, color) : color;
}

// Effects and fog work on colours as they are shown.
static lr_values surface_color(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    const lr_structure *s = surface->structure;
    lr_values color;
    bool linear = s->physical || s->surrounded;
    if (linear) {
        color = lr_physical_color(surface);
        linear = s->linear_color && !s->fog_mode && !s->finish && !s->edges_pass && !s->is_cap;
        if (!linear) color = lr_saturate4(b, lr_to_srgb(b, color));
    } else {
        lr_colors colors = lr_classic_colors(surface);
        color = lr_saturate4(b, lr_each3(b, LR_OP_ADD, lr_apply_textures(surface, colors.primary), colors.secondary));
    }
    if (!s->lit) color = lr_shadow_unlit(surface, color, linear);
    color = darken(surface, lr_apply_effects(surface, color), linear);
    if (s->fog_mode) color = apply_fog(surface, color);
    if (s->linear_color && !linear) color = lr_to_linear(b, color);
    return s->view.holds_light && !s->surrounded ? lr_light_behind(b, &s->view, color) : color;
}

static void shade_pixel(lr_surface *surface, lr_results *results)
{
    lr_builder *b = surface->b;
    const lr_structure *s = surface->structure;
    lr_sample_units(surface);
    results->color = surface_color(surface);

    lr_value *alpha = &results->color.at[3];
    results->keep = lr_times(b, passes_clip_planes(surface), lr_passes_stipples(surface));
    if (s->round_points) {
        lr_value coverage = (s->spots ? spot_coverage : point_coverage)(b, results->point_size);
        *alpha = lr_times(b, *alpha, coverage);
        results->keep = lr_times(b, results->keep, lr_below(b, lr_emit_constant(b, 0), coverage));
    }
    if (s->alpha_compare) results->keep = lr_times(b, results->keep, passes_alpha_test(b, s->alpha_compare, *alpha));
    if (s->spots) results->color = premultiply_spot(surface, results->color);
    if (s->opaque) *alpha = lr_emit_constant(b, 1);
    if (s->has_marking_color) results->color = marking_color(surface);
    if (s->alpha_is_one) *alpha = lr_emit_constant(b, 1);
    if (!(s->outputs >> LR_OUTPUT_COLOR & 1) || s->view.peeling == LR_PEEL_DEPTHS)
        results->color = lr_constants(b, 0, 0, 0, 0);
    if (s->view.peeling == LR_PEEL_BOUND) results->color = lr_splat(lr_layer_bound(surface));
    if (s->outputs >> LR_OUTPUT_NORMAL & 1) results->normal = lr_output_normal(surface);
}

// Each layer draws every transparent surface, so most pixels lie in another one, and need no shading.
static void shade_in_layer(lr_surface *surface, lr_results *results)
{
    lr_builder *b = surface->b;
    const lr_value inside = lr_is_in_layer(surface), skip = lr_begin_skip(b, inside);
    shade_pixel(surface, results);
    lr_end_skip(b, skip);
    const lr_values zeros = lr_constants(b, 0, 0, 0, 0);
    results->color = lr_select_each(b, inside, results->color, zeros);
    results->keep = lr_emit_select(b, inside, results->keep, zeros.at[0]);
    if (results->normal.at[0] != LR_NO_VALUE) results->normal = zeros; // It is written only with depth.
}

lr_results lr_write_program(lr_builder *b, const lr_structure *s)
{
    lr_surface surface = {.b = b, .structure = s};
    lr_results results = lr_no_results();
    b->material_rate = s->materials_vary ? LR_RATE_INSTANCE : LR_RATE_BATCH;
    lr_place_vertex(&surface);
    if (s->points) {
        results.point_size = lr_point_size(&surface);
        b->point_step = lr_emit_varying(b, LR_OP_FLAT, lr_reciprocal(b, results.point_size));
    }
    const bool layered = s->view.peeling == LR_PEEL_BOUND || s->view.peeling == LR_PEEL_COLORS;
    (layered ? shade_in_layer : shade_pixel)(&surface, &results);
    return results;
}

lr_program *lr_program_create(lr_context *context, const lr_structure *structure)
{
    lr_builder *b = lr_builder_create(context, 2 * LR_MAX_VALUES);
    if (!b) return NULL;
    lr_results results = structure->view.screen_program ? lr_write_screen_program(b, structure)
                         : structure->own_stages        ? lr_write_partial_program(b, structure)
                                                        : lr_write_program(b, structure);
    lr_program *program = lr_builder_finish(context, b, results);
    lr_free(context, b);
    if (program) program->outputs = structure->outputs;
    if (!program || lr_program_size(program) <= LR_MAX_VALUES) return program;
    lr_free(context, program);
    return NULL;
}
