// The pieces from which a structure's program is written. Vectors are in eye space unless their names say otherwise.
#pragma once

#include "shading/builder.h"
#include "shading/structure.h"

// Everything is written whether or not it is needed: what no result uses drops out at the end.
typedef struct lr_surface {
    lr_builder *b;
    const lr_structure *structure;
    lr_values object_position, position, normal, tangent, bitangent; // Of the vertex.
    lr_values coordinates[LR_MAX_TEXTURE_UNITS];                     // Of the pixel, from 0 to 1 across the image.
    lr_values texels[LR_MAX_TEXTURE_UNITS];                          // What each unit samples there.
} lr_surface;

// A surface's colour before its textures, and what is added after them.
typedef struct lr_colors {
    lr_values primary, secondary;
} lr_colors;

// One light, as it arrives at a point.
typedef struct lr_arrival {
    lr_fields light;
    lr_values direction; // Towards the light, of unit length.
    lr_value reach;      // What distance and the cone leave of it.
    lr_value direct;     // And what shadows then leave.
} lr_arrival;

// vertex.c. An attribute that the mesh lacks has the value `absent`.
lr_values lr_surface_attribute(const lr_surface *surface, lr_attribute attribute, lr_values absent);
void lr_place_vertex(lr_surface *surface);

// The unit normal at the pixel, bent by the map with that role if there is one.
lr_values lr_pixel_normal(const lr_surface *surface, lr_texture_role role);

// The tangent and the bitangent. A mesh without tangents gets them from a unit's coordinates, or with -1 its first.
void lr_tangent_axes(const lr_surface *surface, int unit, lr_values axes[2]);

// 1 on front faces, and -1 on back faces.
lr_value lr_facing_sign(lr_builder *b);

// What LR_OUTPUT_NORMAL gets.
lr_values lr_output_normal(const lr_surface *surface);

// lookups.c
lr_values lr_vertex_coordinates(const lr_surface *surface, int n);
void lr_sample_units(lr_surface *surface);
lr_value lr_image_side(lr_builder *b, int unit, int axis);

// The first unit that is on and has this role, or -1.
int lr_unit_with_role(const lr_structure *structure, lr_texture_role role);

// combiners.c
lr_values lr_apply_textures(const lr_surface *surface, lr_values primary);

// lights.c
lr_arrival lr_light_arrival(const lr_surface *surface, int n, lr_values position);
lr_values lr_direction_to(lr_builder *b, lr_values homogeneous, lr_values position);

// shadow_lookups.c. The share of light n that no caster blocks, and an unlit colour with any shadow that it receives.
lr_value lr_unshadowed_share(const lr_surface *surface, int n);
lr_values lr_shadow_unlit(const lr_surface *surface, lr_values color, bool linear);

// surface.c
lr_results lr_write_program(lr_builder *b, const lr_structure *structure);
lr_value lr_point_size(const lr_surface *surface);

// stipples.c. A mask of the pixels that are kept.
lr_value lr_passes_stipples(const lr_surface *surface);

// effects.c
lr_values lr_apply_effects(const lr_surface *surface, lr_values color);
lr_values lr_anisotropic_coordinates(const lr_surface *surface);

// partial.c
lr_results lr_write_partial_program(lr_builder *b, const lr_structure *structure);
void lr_write_exports(lr_builder *b, lr_structure structure, lr_results *results);

// What is left to do once the vertices have been lit and their coordinates made.
lr_structure lr_pixel_stage_of(lr_structure structure);

// classic.c
typedef struct lr_classic_material {
    lr_values ambient, diffuse, specular, emission;
    lr_value shininess;
} lr_classic_material;

// At the pixel, with the mesh's colour in what tracks it.
lr_classic_material lr_front_material(const lr_surface *surface);

// The front's colours and the back's, before they are interpolated.
void lr_face_colors(const lr_surface *surface, lr_colors faces[2]);
lr_colors lr_classic_colors(const lr_surface *surface);

// physical.c. In linear light, and tone mapped if it is lit.
lr_values lr_physical_color(const lr_surface *surface);

// surroundings.c. The light is exposed. `alpha2` is the fourth power of a roughness. Only a normal needs unit length.
lr_values lr_radiance_from(const lr_surface *surface, lr_values direction, lr_value alpha2);
lr_values lr_irradiance_at(const lr_surface *surface, lr_values normal);
lr_lookup lr_panorama_lookup(lr_builder *b, uint8_t sampler, lr_values direction, lr_value level);

// display.c
lr_values lr_to_linear(lr_builder *b, lr_values color);
lr_values lr_to_srgb(lr_builder *b, lr_values color);
lr_values lr_expose(lr_builder *b, lr_values light);
// Blending will multiply the result by `share`, which is above 0. It is that product whose highlights are eased.
lr_values lr_tone_map(lr_builder *b, const lr_view_traits *view, lr_values light, lr_value share);
// The light that tone mapping turns into a linear colour, unless that is a highlight.
lr_values lr_light_behind(lr_builder *b, const lr_view_traits *view, lr_values shown);

// screen_space.c. Places are in pixels from the viewport's corner, and distances along the line of sight.
#define LR_SCREEN_SPACE(name) \
    lr_read_float(b, lr_environment_fields(offsetof(lr_environment, screen_space)), offsetof(lr_screen_space, name))
lr_values lr_place_in_viewport(lr_builder *b);
lr_value lr_pixel_distance(const lr_surface *surface);
lr_value lr_pixel_size_at(lr_builder *b, lr_value distance);
// The texel that lies x and y from a place, in an image of the viewport or in one that is `halved`.
lr_values lr_texel_near(lr_builder *b, uint8_t sampler, bool halved, lr_values place, lr_value x, lr_value y);
// The same in LR_TEXTURE_DISTANCES. Where there is nothing it gives LR_FAR_AWAY.
lr_value lr_distance_near(lr_builder *b, uint8_t sampler, lr_values place, lr_value x, lr_value y);

// ambient_occlusion.c. The first two are screen programs. The last is the share of ambient light that arrives, as a
// factor for colours in sRGB. Its square is near enough to that for linear light.
lr_values lr_find_occlusion(lr_builder *b);
lr_values lr_blur_occlusion(lr_builder *b);
lr_value lr_unoccluded_share(const lr_surface *surface);

// eye_dome.c. A factor for colours in sRGB.
lr_value lr_eye_dome_share(const lr_surface *surface);

// peeling.c. The first gives a mask of the pixels that lie in the layer, and the second LR_PEEL_BOUND's colour.
lr_value lr_is_in_layer(const lr_surface *surface);
lr_value lr_layer_bound(const lr_surface *surface);

// screen.c
lr_results lr_write_screen_program(lr_builder *b, const lr_structure *structure);
