// What edges, finishes, markings and caps change in a pipeline: its raster state, its structure and its program.
#include "shading/surface.h"

// Edges -----------------------------------------------------------------------------------------------------------

// An outline is what its surfaces have not marked in the stencil buffer.
static void use_stencil(bool edges_pass, lr_raster *raster)
{
    lr_stencil stencil = lr_default_stencil();
    stencil.compare = edges_pass ? LR_NOT_EQUAL : LR_ALWAYS;
    stencil.reference = 1;
    stencil.on_pass = LR_STENCIL_REPLACE;
    raster->stencil_test = true;
    raster->stencils = (lr_stencils){stencil, stencil};
}

void lr_describe_edges(const lr_pipeline_desc *desc, lr_raster *raster)
{
    const lr_edges *edges = lr_settings_value(desc->settings, LR_SETTING_EDGES, 0);
    const bool triangles = desc->layout.topology == LR_TOPOLOGY_TRIANGLES;
    // What has no outputs is a shadow map.
    if (edges->style == LR_EDGES_NONE || !desc->environment.outputs) return;
    if (edges->style == LR_EDGES_OUTLINE) use_stencil(desc->edges_pass, raster);
    if (desc->edges_pass) raster->line_width = edges->width;
    if (desc->edges_pass && triangles) {
        raster->polygon_modes = (lr_polygon_modes){LR_POLYGON_LINES, LR_POLYGON_LINES};
        if (edges->style != LR_EDGES_WIREFRAME) raster->cull_front = true, raster->cull_back = false;
    } else if (triangles && edges->style != LR_EDGES_OUTLINE) {
        raster->offset = (lr_polygon_offset){1, 1};
        raster->offset_fill = true;
    }
}

// Markings --------------------------------------------------------------------------------------------------------

void lr_describe_marking(const lr_pipeline_desc *desc, lr_raster *raster)
{
    const lr_marking marking = desc->environment.marking;
    if (!marking) return;
    const bool shows = marking != LR_MARKING_SILHOUETTE;
    raster->blend = true;
    raster->factors = (lr_blend){LR_SRC_ALPHA, LR_ONE_MINUS_SRC_ALPHA, LR_ONE, LR_ONE_MINUS_SRC_ALPHA};
    raster->equations = (lr_blend_equations){LR_BLEND_ADD, LR_BLEND_ADD};
    raster->color_mask = (lr_color_mask){shows, shows, shows, shows};
    raster->depth.write = false;
    if (marking == LR_MARKING_EDGES) {
        // The lines are pulled towards the eye, which may take them past an orthographic view's near plane.
        raster->depth_clamp |= desc->environment.view.orthographic;
        raster->line_width = 1;
    }
    if (marking == LR_MARKING_TINT || marking == LR_MARKING_EDGES) {
        if (raster->depth_test) raster->depth.compare = LR_LESS_OR_EQUAL;
        raster->stencil_test = false;
        return;
    }
    raster->depth_test = raster->cull_front = raster->cull_back = false;
    raster->depth.compare = LR_ALWAYS;
    raster->polygon_modes = (lr_polygon_modes){LR_POLYGON_FILL, LR_POLYGON_FILL};
    if (marking != LR_MARKING_HANDLES) use_stencil(shows, raster);
}

// Finishes --------------------------------------------------------------------------------------------------------

void lr_describe_finish(const lr_pipeline_desc *desc, lr_structure *s)
{
    const lr_finish *finish = lr_settings_value(desc->settings, LR_SETTING_FINISH, 0);
    s->edges_pass = desc->edges_pass;
    if (s->edges_pass) s->lit = false;
    if (finish->kind == LR_FINISH_NONE || s->edges_pass || s->own_stages || desc->layout.spots) return;
    s->finish = (uint8_t)finish->kind;
    s->finish_unit = (int8_t)finish->unit;
    s->finish_light = (uint8_t)finish->light;
    s->finish_light_given = desc->environment.lights_given >> finish->light & 1;
    if (finish->kind == LR_FINISH_CARTOON || finish->kind == LR_FINISH_ANISOTROPIC) s->lit = false;
}

static lr_fields finish_light(const lr_structure *s)
{
    if (!s->finish_light_given) return lr_setting_fields(LR_SETTING_LIGHT, s->finish_light);
    return lr_environment_fields(offsetof(lr_environment, lights) + s->finish_light * sizeof(lr_light));
}

// From the vertex, and of unit length.
static lr_values towards_light(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    lr_values light = lr_read_vector(b, finish_light(surface->structure), offsetof(lr_light, position));
    return lr_unit3(b, lr_direction_to(b, light, surface->position));
}

lr_values lr_anisotropic_coordinates(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    lr_values light = towards_light(surface), normal = lr_unit3(b, surface->normal), at = lr_constants(b, 0, 0, 0, 1);
    lr_values halfway = lr_unit3(b, lr_each3(b, LR_OP_SUBTRACT, light, lr_unit3(b, surface->position)));
    at.at[0] = lr_at_least(b, lr_dot3(b, normal, halfway), 0);
    at.at[1] = lr_at_least(b, lr_dot3(b, normal, light), 0);
    return at;
}

// Phong's term, at each pixel.
static lr_values add_highlight(const lr_surface *surface, lr_values color)
{
    lr_builder *b = surface->b;
    lr_fields finish = lr_setting_fields(LR_SETTING_FINISH, 0);
    lr_values reflected = lr_reflect3(b, lr_unit3(b, surface->position), lr_unit3(b, surface->normal));
    reflected = lr_unit3(b, lr_varying4(b, LR_OP_INTERPOLATE, reflected));
    lr_value cosine = lr_dot3(b, reflected, towards_light(surface));
    lr_value share = lr_power(b, cosine, lr_read_float(b, finish, offsetof(lr_finish, exponent)));
    return lr_saturate4(b, lr_add_scaled3(b, color, lr_read_color(b, finish, offsetof(lr_finish, color)), share));
}

// Four tones, from one fifth to four, which change where the square root of the cosine passes a quarter.
static lr_values shade_in_bands(const lr_surface *surface, lr_values color)
{
    lr_builder *b = surface->b;
    lr_value cosine = lr_dot3(b, lr_unit3(b, surface->normal), towards_light(surface)), tone = lr_emit_constant(b, 1);
    cosine = lr_emit_varying(b, LR_OP_INTERPOLATE, lr_at_least(b, cosine, 0));
    for (int band = 1; band < 4; band++)
        tone = lr_plus(b, tone, lr_below(b, lr_emit_constant(b, (float)(band * band) / 16), cosine));
    lr_values light = lr_read_color(b, finish_light(surface->structure), offsetof(lr_light, diffuse));
    return lr_saturate4(b, lr_scaled3(b, lr_each3(b, LR_OP_MULTIPLY, color, light), lr_affine(b, tone, 0.2f, 0)));
}

lr_values lr_apply_effects(const lr_surface *surface, lr_values color)
{
    lr_builder *b = surface->b;
    if (surface->structure->edges_pass)
        return lr_saturate4(b, lr_read_color(b, lr_setting_fields(LR_SETTING_EDGES, 0), offsetof(lr_edges, color)));
    if (surface->structure->is_cap) {
        const lr_values cap = lr_saturate4(b, lr_surface_attribute(surface, LR_CAP_COLOR, color));
        return lr_mix3(b, color, cap, lr_splat(cap.at[3]));
    }
    switch (surface->structure->finish) {
    case LR_FINISH_HIGHLIGHTS: return add_highlight(surface, color);
    case LR_FINISH_CARTOON: return shade_in_bands(surface, color);
    default: return color;
    }
}
