// A hierarchy over a mesh's triangles, and the test of a ray against one of them.
// Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", Journal of Graphics Tools, 1997.
#include "spatial/mesh_hierarchy.h"
#include "math/vector.h"

enum { FEWEST_TRIANGLES = 25, LEAF_SIZE = 8 };

// In the list of triangles, this marks the last of a leaf.
#define LAST_IN_LEAF 0x80000000u

struct lr_mesh_hierarchy {
    lr_hierarchy boxes;  // A leaf's value is its place in `triangles`.
    uint32_t *triangles; // Their numbers.
    const uint32_t *indices;
    uint32_t *joined; // The same, if several parts had to be copied into one.
    const lr_stream *positions;
    const uint64_t *items; // While it is being built.
};

static size_t count_triangles(const lr_geometry *geometry)
{
    size_t count = 0;
    for (uint32_t i = 0; i < geometry->part_count; i++)
        if (geometry->parts[i].topology == LR_TOPOLOGY_TRIANGLES) count += geometry->parts[i].index_count / 3;
    return count;
}

bool lr_wants_mesh_hierarchy(const lr_geometry *geometry) { return count_triangles(geometry) >= FEWEST_TRIANGLES; }

static bool join_parts(lr_context *context, lr_mesh_hierarchy *hierarchy, const lr_geometry *geometry, size_t count)
{
    hierarchy->indices = geometry->parts[0].indices;
    if (geometry->part_count == 1) return true;
    uint32_t *next = hierarchy->joined = lr_allocate(context, count, 3 * sizeof *next);
    hierarchy->indices = next;
    for (uint32_t i = 0; next && i < geometry->part_count; i++) {
        const lr_part *part = &geometry->parts[i];
        if (part->topology != LR_TOPOLOGY_TRIANGLES) continue;
        memcpy(next, part->indices, part->index_count * sizeof *next);
        next += part->index_count;
    }
    return next;
}

static lr_float4 corner_of(const lr_mesh_hierarchy *hierarchy, uint32_t triangle, int corner)
{
    return lr_load4(lr_stream_at(hierarchy->positions, hierarchy->indices[3 * (size_t)triangle + corner]));
}

static lr_float4 center_of(const void *user, uint32_t triangle)
{
    return (corner_of(user, triangle, 0) + corner_of(user, triangle, 1) + corner_of(user, triangle, 2)) * (1.0f / 3);
}

static uint32_t make_leaf(const void *user, const uint64_t *items, size_t count, lr_float_box *box)
{
    const lr_mesh_hierarchy *hierarchy = user;
    size_t first = (size_t)(items - hierarchy->items);
    lr_float_box around = lr_empty_float_box();
    for (size_t i = 0; i < count; i++) {
        uint32_t triangle = hierarchy->triangles[first + i] = (uint32_t)items[i];
        for (int corner = 0; corner < 3; corner++) {
            lr_float4 position = corner_of(hierarchy, triangle, corner);
            around = lr_float_box_union((lr_float_box){position, position}, around);
        }
    }
    hierarchy->triangles[first + count - 1] |= LAST_IN_LEAF;
    *box = around;
    return (uint32_t)first;
}

lr_mesh_hierarchy *lr_mesh_hierarchy_create(lr_context *context, const lr_geometry *geometry)
{
    size_t count = count_triangles(geometry);
    lr_mesh_hierarchy *hierarchy = lr_allocate_zeroed(context, 1, sizeof *hierarchy);
    uint64_t *items = lr_allocate(context, count, 2 * sizeof *items);
    bool built = hierarchy && items && (hierarchy->triangles = lr_allocate(context, count, sizeof(uint32_t))) &&
                 join_parts(context, hierarchy, geometry, count);
    if (built) {
        for (size_t i = 0; i < count; i++) items[i] = i;
        hierarchy->positions = lr_geometry_stream(geometry, LR_POSITION);
        hierarchy->items = items;
        lr_hierarchy_source source = {items, items + count, count, LEAF_SIZE, center_of, make_leaf, hierarchy, NULL};
        built = lr_hierarchy_build(context, &hierarchy->boxes, &source);
    }
    lr_free(context, items);
    if (built) return hierarchy;
    lr_mesh_hierarchy_free(context, hierarchy);
    return NULL;
}

void lr_mesh_hierarchy_free(lr_context *context, lr_mesh_hierarchy *hierarchy)
{
    if (!hierarchy) return;
    lr_hierarchy_free(context, &hierarchy->boxes);
    lr_free(context, hierarchy->triangles);
    lr_free(context, hierarchy->joined);
    lr_free(context, hierarchy);
}

typedef struct casting {
    const lr_mesh_hierarchy *hierarchy;
    const lr_stream *positions;
    lr_ray *ray;
    lr_triangle_hit *hit;
    bool found;
} casting;

// In doubles, and a hair wider than the triangle, so that no ray slips between two that share an edge.
static inline void test_triangle(casting *c, uint32_t triangle, const uint32_t *corners)
{
    const double hair = 1e-9;
    lr_vec3 a = lr_vec3_of_floats(lr_stream_at(c->positions, corners[0]));
    lr_vec3 ab = lr_subtract(lr_vec3_of_floats(lr_stream_at(c->positions, corners[1])), a);
    lr_vec3 ac = lr_subtract(lr_vec3_of_floats(lr_stream_at(c->positions, corners[2])), a);
    lr_vec3 from_a = lr_subtract(c->ray->origin, a), p = lr_cross(c->ray->way, ac), q = lr_cross(from_a, ab);
    double scale = 1 / lr_dot(ab, p), u = lr_dot(from_a, p) * scale, v = lr_dot(c->ray->way, q) * scale;
    if (!((u >= -hair) & (v >= -hair) & (u + v <= 1 + hair))) return;
    double t = lr_dot(ac, q) * scale;
    if (!(t >= 0 && t <= c->ray->limit)) return;
    c->ray->limit = t;
    *c->hit = (lr_triangle_hit){triangle, {corners[0], corners[1], corners[2]}, u, v};
    c->found = true;
}

static void test_leaf(void *user, uint32_t leaf)
{
    casting *c = user;
    for (const uint32_t *entry = c->hierarchy->triangles + leaf;; entry++) {
        uint32_t triangle = *entry & ~LAST_IN_LEAF;
        test_triangle(c, triangle, c->hierarchy->indices + 3 * (size_t)triangle);
        if (*entry & LAST_IN_LEAF) return;
    }
}

bool lr_cast_at_mesh(const lr_geometry *geometry, const lr_mesh_hierarchy *hierarchy, lr_ray *ray, lr_triangle_hit *hit)
{
    casting c = {hierarchy, lr_geometry_stream(geometry, LR_POSITION), ray, hit, false};
    if (hierarchy) {
        lr_hierarchy_cast(&hierarchy->boxes, ray, test_leaf, &c);
        return c.found;
    }
    for (uint32_t i = 0, triangle = 0; i < geometry->part_count; i++) {
        const lr_part *part = &geometry->parts[i];
        for (uint32_t k = 0; part->topology == LR_TOPOLOGY_TRIANGLES && k < part->index_count; k += 3)
            test_triangle(&c, triangle++, part->indices + k);
    }
    return c.found;
}
