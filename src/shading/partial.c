// Programs that do what OpenGL's fixed pipeline did around a user's shader.
#include "shading/surface.h"

void lr_write_exports(lr_builder *b, lr_structure s, lr_results *results)
{
    // With neither shadows nor a normal map, lighting stays at the vertices.
    s.lights_shadowed = 0;
    s.units_on = 0;
    lr_surface surface = {.b = b, .structure = &s};
    lr_colors faces[2];
    lr_place_vertex(&surface);
    lr_face_colors(&surface, faces);
    results->exports[LR_EXPORT_POSITION] = surface.position;
    results->exports[LR_EXPORT_FRONT_COLOR] = faces[0].primary;
    results->exports[LR_EXPORT_FRONT_SECONDARY] = faces[0].secondary;
    results->exports[LR_EXPORT_BACK_COLOR] = faces[1].primary;
    results->exports[LR_EXPORT_BACK_SECONDARY] = faces[1].secondary;
    for (int n = 0; n < LR_MAX_TEXCOORDS; n++)
        results->exports[LR_EXPORT_TEXCOORD0 + n] = lr_vertex_coordinates(&surface, n);
    if (s.points) results->point_size = lr_point_size(&surface);
}

lr_structure lr_pixel_stage_of(lr_structure s)
{
    const uint8_t vertex_and_fragment = 1u << LR_STAGE_VERTEX | 1u << LR_STAGE_FRAGMENT;
    s.handed = true;
    s.present = UINT32_MAX;
    s.projective = UINT8_MAX;
    s.color_sum |= s.separate_specular;
    s.lit = s.points = s.round_points = s.spots = false;
    s.lights_shadowed = 0;
    s.fog_from_mesh = true;
    s.planes_on = s.own_stages & ~vertex_and_fragment ? 0 : s.planes_given;
    for (int n = 0; n < LR_MAX_TEXTURE_UNITS; n++) {
        lr_unit_structure *unit = &s.units[n];
        unit->set = (uint8_t)n;
        unit->generated = 0;
        unit->emboss = unit->to_texels = unit->transformed = false;
    }
    if (s.own_stages >> LR_STAGE_FRAGMENT & 1) {
        s.units_on = s.fog_mode = 0;
        s.color_sum = false;
    }
    return s;
}

lr_results lr_write_partial_program(lr_builder *b, const lr_structure *structure)
{
    lr_structure pixels = lr_pixel_stage_of(*structure);
    lr_results results = lr_write_program(b, &pixels);
    if (!(structure->own_stages >> LR_STAGE_VERTEX & 1)) lr_write_exports(b, *structure, &results);
    return results;
}
