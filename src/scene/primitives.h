// How each of OpenGL's modes breaks into points, lines or triangles.
#pragma once

#include "scene/geometry.h"

enum { LR_ALL_EDGES = 7 };

// In the order and with the edge bits that lr_part describes. A line or a point repeats its last corner.
typedef struct lr_corners {
    uint32_t at[3];
    uint8_t edges;
} lr_corners;

static inline uint32_t lr_set_vertex(const lr_primitives *set, uint32_t i)
{
    return set->indices ? set->indices[i] : set->first + i;
}

lr_topology lr_topology_of(lr_primitive_mode mode);

// Patches make none.
uint32_t lr_simple_primitive_count(const lr_primitives *set);

// The corners' places within the set, and their vertices.
lr_corners lr_simple_primitive_places(const lr_primitives *set, uint32_t i);
lr_corners lr_simple_primitive(const lr_primitives *set, uint32_t i);

// A position of any layout, divided by its w.
lr_vec3 lr_position_at(const lr_array *positions, size_t vertex);

// False if two corners are in one place.
bool lr_triangle_has_three_corners(const lr_array *positions, const lr_corners *triangle);
