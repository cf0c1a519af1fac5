// Primitive assembly, and the measures of a mesh that rest on it.
#include "scene/primitives.h"
#include "math/float4.h"

#include "base/memory.h"
#include "math/bounds.h"

lr_topology lr_topology_of(lr_primitive_mode mode)
{
    if (mode == LR_POINTS || mode == LR_PATCHES) return LR_TOPOLOGY_POINTS;
    bool lines = mode <= LR_LINE_STRIP || mode == LR_LINES_ADJACENCY || mode == LR_LINE_STRIP_ADJACENCY;
    return lines ? LR_TOPOLOGY_LINES : LR_TOPOLOGY_TRIANGLES;
}

static uint32_t beyond(uint32_t count, uint32_t start) { return count > start ? count - start : 0; }

uint32_t lr_simple_primitive_count(const lr_primitives *set)
{
    uint32_t count = set->count;
    switch (set->mode) {
    case LR_POINTS: return count;
    case LR_LINES: return count / 2;
    case LR_LINE_LOOP: return count > 1 ? count : 0;
    case LR_LINE_STRIP: return beyond(count, 1);
    case LR_TRIANGLES: return count / 3;
    case LR_TRIANGLE_STRIP:
    case LR_TRIANGLE_FAN:
    case LR_POLYGON: return beyond(count, 2);
    case LR_QUADS: return count / 4 * 2;
    case LR_QUAD_STRIP: return beyond(count, 2) / 2 * 2;
    case LR_LINES_ADJACENCY: return count / 4;
    case LR_LINE_STRIP_ADJACENCY: return beyond(count, 3);
    case LR_TRIANGLES_ADJACENCY: return count / 6;
    case LR_TRIANGLE_STRIP_ADJACENCY: return beyond(count, 4) / 2;
    default: return 0;
    }
}

static lr_corners line(uint32_t a, uint32_t b) { return (lr_corners){{a, b, b}, LR_ALL_EDGES}; }
static lr_corners triangle(uint32_t a, uint32_t b, uint32_t c) { return (lr_corners){{a, b, c}, LR_ALL_EDGES}; }

// Both halves end in d, which gives a flat-shaded quad its colour.
static lr_corners half_of_quad(uint32_t half, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return half ? (lr_corners){{b, c, d}, 3} : (lr_corners){{a, b, d}, 5};
}

lr_corners lr_simple_primitive_places(const lr_primitives *set, uint32_t i)
{
    uint32_t odd = i % 2, even = i - odd;
    switch (set->mode) {
    case LR_LINES: return line(2 * i, 2 * i + 1);
    case LR_LINE_LOOP: return line(i, (i + 1) % set->count);
    case LR_LINE_STRIP: return line(i, i + 1);
    case LR_TRIANGLES: return triangle(3 * i, 3 * i + 1, 3 * i + 2);
    case LR_TRIANGLE_STRIP: return triangle(i + odd, i + 1 - odd, i + 2);
    case LR_TRIANGLE_FAN: return triangle(0, i + 1, i + 2);
    case LR_QUADS: return half_of_quad(odd, 2 * even, 2 * even + 1, 2 * even + 2, 2 * even + 3);
    case LR_QUAD_STRIP: return half_of_quad(odd, even + 2, even, even + 1, even + 3);
    case LR_POLYGON: return (lr_corners){{i + 1, i + 2, 0}, (uint8_t)(1 | (i + 3 == set->count) << 1 | (i == 0) << 2)};
    case LR_LINES_ADJACENCY: return line(4 * i + 1, 4 * i + 2);
    case LR_LINE_STRIP_ADJACENCY: return line(i + 1, i + 2);
    case LR_TRIANGLES_ADJACENCY: return triangle(6 * i, 6 * i + 2, 6 * i + 4);
    case LR_TRIANGLE_STRIP_ADJACENCY: return triangle(2 * (i + odd), 2 * (i + 1 - odd), 2 * i + 4);
    default: return line(i, i);
    }
}

lr_corners lr_simple_primitive(const lr_primitives *set, uint32_t i)
{
    lr_corners corners = lr_simple_primitive_places(set, i);
    for (int k = 0; k < 3; k++) corners.at[k] = lr_set_vertex(set, corners.at[k]);
    return corners;
}

static bool is_packed_xyz(const lr_array *array)
{
    return array->type == LR_FLOAT && array->components == 3 && !array->stride;
}

lr_vec3 lr_position_at(const lr_array *positions, size_t vertex)
{
    if (is_packed_xyz(positions)) return lr_vec3_of_floats((const float *)positions->data + 3 * vertex);
    if (positions->type == LR_DOUBLE && positions->components == 3 && vertex < positions->count) {
        lr_vec3 at;
        size_t stride = positions->stride ? positions->stride : sizeof at;
        return *(lr_vec3 *)memcpy(&at, (const uint8_t *)positions->data + vertex * stride, sizeof at);
    }
    lr_vec4 v = lr_array_element(positions, vertex);
    return lr_scale((lr_vec3){v.x, v.y, v.z}, v.w != 0 ? 1 / v.w : 1);
}

static bool coincide(lr_vec3 a, lr_vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

bool lr_triangle_has_three_corners(const lr_array *positions, const lr_corners *triangle)
{
    lr_vec3 a = lr_position_at(positions, triangle->at[0]), b = lr_position_at(positions, triangle->at[1]);
    lr_vec3 c = lr_position_at(positions, triangle->at[2]);
    return !coincide(a, b) && !coincide(b, c) && !coincide(a, c);
}

size_t lr_mesh_triangle_count(const lr_mesh *mesh)
{
    lr_array positions = lr_mesh_array(mesh, LR_POSITION);
    size_t count = 0;
    for (size_t s = 0; positions.data && s < mesh->set_count; s++) {
        lr_primitives set = lr_mesh_primitives(mesh, s);
        if (lr_topology_of(set.mode) != LR_TOPOLOGY_TRIANGLES) continue;
        for (uint32_t i = 0, end = lr_simple_primitive_count(&set); i < end; i++) {
            lr_corners corners = lr_simple_primitive(&set, i);
            count += lr_triangle_has_three_corners(&positions, &corners);
        }
    }
    return count;
}

// Reads four floats a vertex, which a blob's slack allows, so that each bound is one vector instruction.
static void add_float_vertices(lr_box *box, const float *positions, const lr_primitives *set)
{
    lr_float4 low = lr_splat4(INFINITY), high = -low;
    for (uint32_t i = 0; i < set->count; i++) {
        lr_float4 position = lr_load4(positions + (size_t)3 * lr_set_vertex(set, i));
        low = lr_min4(position, low);
        high = lr_max4(position, high);
    }
    lr_box found = {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
    if (lr_is_finite(found.min) && lr_is_finite(found.max))
        lr_box_add_box(box, &found);
    else
        for (uint32_t i = 0; i < set->count; i++) {
            lr_vec3 position = lr_vec3_of_floats(positions + (size_t)3 * lr_set_vertex(set, i));
            if (lr_is_finite(position)) lr_box_add_point(box, position);
        }
}

static lr_box compute_box(const lr_mesh *mesh)
{
    lr_array positions = lr_mesh_array(mesh, LR_POSITION);
    lr_box box = lr_empty_box();
    for (size_t s = 0; positions.data && s < mesh->set_count; s++) {
        lr_primitives set = lr_mesh_primitives(mesh, s);
        if (is_packed_xyz(&positions)) {
            add_float_vertices(&box, positions.data, &set);
            continue;
        }
        for (uint32_t i = 0; i < set.count; i++) {
            lr_vec3 position = lr_position_at(&positions, lr_set_vertex(&set, i));
            if (lr_is_finite(position)) lr_box_add_point(&box, position);
        }
    }
    return box;
}

enum { UNKNOWN, BEING_STORED, KNOWN };

void lr_mesh_know_box(lr_mesh *mesh, lr_box box)
{
    mesh->box = box;
    atomic_store_explicit(&mesh->box_status, KNOWN, memory_order_release);
}

lr_box lr_mesh_box(const lr_mesh *mesh)
{
    if (!mesh) return lr_empty_box();
    lr_mesh *cache = (lr_mesh *)mesh;
    if (atomic_load_explicit(&cache->box_status, memory_order_acquire) == KNOWN) return mesh->box;
    lr_box box = compute_box(mesh);
    if (atomic_compare_exchange_strong(&cache->box_status, &(unsigned char){UNKNOWN}, BEING_STORED)) {
        cache->box = box;
        atomic_store_explicit(&cache->box_status, KNOWN, memory_order_release);
    }
    return box;
}
