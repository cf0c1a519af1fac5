// Each mesh that a scene shows at time 0, placed in the world.
#pragma once

#include "formats/export/surface.h"

typedef struct lr_placed_mesh {
    const char *name; // Its own, or else its nearest ancestor's, or "".
    const lr_stop *stop;
    const lr_geometry *geometry;
    lr_array positions;                // The mesh's own, which may be doubles.
    const lr_stream *normals, *colors; // NULL where they do not show.
    lr_exported_surface surface;
    const lr_surface_coordinates *texcoords; // The first map's, or else the mesh's first set. NULL if it has neither.
    bool repeats_texture;                    // The colours do not show, but are a copy of the texture worth keeping.
    lr_mat4 world, normal_matrix;
} lr_placed_mesh;

typedef struct lr_flattening {
    lr_walk walk;
    bool (*add)(struct lr_flattening *flattening, const lr_placed_mesh *mesh); // Fills the writer's error if it fails.
} lr_flattening;

bool lr_flatten_scene(lr_flattening *flattening, lr_writer *writer, lr_node *scene);

lr_vec3 lr_placed_position(const lr_placed_mesh *mesh, size_t vertex);

// Of unit length, or zero if there is none.
lr_vec3 lr_placed_normal(const lr_placed_mesh *mesh, size_t vertex);

// The material's colour times the vertex's, as it is shown.
lr_color lr_placed_color(const lr_placed_mesh *mesh, size_t vertex);

// One primitive's vertices. A triangle's run anticlockwise as seen from its front.
void lr_placed_corners(const lr_placed_mesh *mesh, const lr_part *part, size_t first_index, uint32_t corners[3]);

// For the formats that have no place for them.
void lr_warn_of_generic_arrays(lr_writer *writer, const lr_placed_mesh *mesh);

// Whether the positions need doubles, since they are doubles or lie far from the origin.
bool lr_placed_needs_doubles(const lr_placed_mesh *mesh);

// Whether floats hold the points of a box to a hundred-thousandth of its size.
bool lr_floats_suffice(const lr_box *box);
