// Casting rays at the triangles of one mesh.
#pragma once

#include "scene/geometry.h"
#include "spatial/ray.h"

typedef struct lr_mesh_hierarchy lr_mesh_hierarchy;

typedef struct lr_triangle_hit {
    uint32_t triangle;   // Among all of the geometry's.
    uint32_t corners[3]; // Its vertices.
    double u, v;         // The weights of the second and the third.
} lr_triangle_hit;

// Whether the geometry has enough triangles for a hierarchy to pay.
bool lr_wants_mesh_hierarchy(const lr_geometry *geometry);

// It lasts as long as the geometry's positions and parts stay as they are. NULL when memory runs out.
lr_mesh_hierarchy *lr_mesh_hierarchy_create(lr_context *context, const lr_geometry *geometry);
void lr_mesh_hierarchy_free(lr_context *context, lr_mesh_hierarchy *hierarchy);

// True, with a lower limit, if the ray hits either face of a triangle. With no hierarchy it tries each one. The ray
// is in the space of the positions, without the geometry's origin.
bool lr_cast_at_mesh(const lr_geometry *geometry, const lr_mesh_hierarchy *hierarchy, lr_ray *ray,
                     lr_triangle_hit *hit);
