// What the operations share: reaching each mesh once, and giving values to the corners of its triangles.
#pragma once

#include "scene/node.h"

// One mesh, flattened, while an operation works on it.
typedef struct lr_flat_mesh {
    lr_context *context;
    lr_mesh *mesh;
    const lr_geometry *geometry;
    uint32_t *corners; // The vertices of all its triangles, three by three.
    size_t corner_count;
    bool may_split;     // False where a component, such as a skin, counts on the vertices staying as they are.
    double leaf_radius; // Of the mesh node's bound, or that of the group of meshes that it is in.
} lr_flat_mesh;

typedef bool (*lr_flat_mesh_fn)(const lr_flat_mesh *flat, const void *user);

// For each mesh that has positions and every attribute in `needs`, and, unless `makes` is 0, lacks one of those.
// The function refuses when it returns false, which ends the walk.
bool lr_for_each_flat_mesh(lr_node *root, uint32_t needs, uint32_t makes, lr_flat_mesh_fn operate, const void *user);

// Gives the mesh an attribute from `components` floats for each corner. Vertices whose corners disagree are split
// where that is allowed, which turns the primitives into lists. Vertices in no triangle take their `others`, if any.
bool lr_set_corner_values(const lr_flat_mesh *flat, lr_attribute attribute, int components, const float *values,
                          const float *others);

// Adds flattened parts to a mesh as lists, taking the triangles' indices from `corners`.
bool lr_add_parts(lr_mesh *mesh, const lr_geometry *geometry, const uint32_t *corners);

// Without the geometry's origin.
static inline lr_vec3 lr_flat_mesh_position(const lr_flat_mesh *flat, uint32_t vertex)
{
    const float *p = lr_stream_at(&flat->geometry->streams[0], vertex);
    return (lr_vec3){p[0], p[1], p[2]};
}

// Twice the area long. `corner` is any of the triangle's three.
lr_vec3 lr_face_normal(const lr_flat_mesh *flat, size_t corner);

// Gives the meshes any normals, first coordinates and tangents that they lack.
bool lr_complete_tangent_space(lr_node *root);

// The operations themselves. Their `user` is a double of degrees, an int and an lr_texcoord_desc.
bool lr_flat_mesh_normals(const lr_flat_mesh *flat, const void *crease_degrees);
bool lr_flat_mesh_tangents(const lr_flat_mesh *flat, const void *texcoords);
bool lr_flat_mesh_texcoords(const lr_flat_mesh *flat, const void *desc);
