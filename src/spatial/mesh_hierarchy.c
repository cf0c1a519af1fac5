// A hierarchy over a mesh's triangles, and the test of a ray against one of them.
// Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", Journal of Graphics Tools, 1997.
#include "spatial/mesh_hierarchy.h"
#include "math/vector.h"

enum { FEWEST_TRIANGLES = 25, LONGEST_RUN = 8 };

// A leaf is a run of triangles that follow each other and touch, as they do in most meshes. That leaves an eighth as
// much to sort, and a leaf's indices in one or two cache lines.
struct lr_mesh_hierarchy {
    lr_hierarchy boxes; // A leaf's value is its first triangle.
    uint64_t *starts;   // A bit for each triangle that follows the end of a run.
    const uint32_t *indices;
    uint32_t *joined; // The same, if several parts had to be copied into one.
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

static lr_float_box box_of_triangle(const lr_stream *positions, const uint32_t *corners)
{
    lr_float_box box = lr_empty_float_box();
    for (int corner = 0; corner < 3; corner++) {
        lr_float4 position = lr_load4(lr_stream_at(positions, corners[corner]));
        box = lr_float_box_union((lr_float_box){position, position}, box);
    }
    return box;
}

typedef struct runs {
    LR_LIST(lr_float_box) boxes;
    LR_LIST(uint32_t) firsts;
} runs;

static bool find_runs(lr_context *context, lr_mesh_hierarchy *hierarchy, const lr_stream *positions, size_t count,
                      runs *found)
{
    for (size_t first = 0, end; first < count; first = end) {
        lr_float_box box = box_of_triangle(positions, hierarchy->indices + 3 * first);
        for (end = first + 1; end < LR_MIN(first + LONGEST_RUN, count); end++) {
            lr_float_box next = box_of_triangle(positions, hierarchy->indices + 3 * end);
            if ((lr_bits4((next.min <= box.max) & (box.min <= next.max)) & 7) != 7) break;
            box = lr_float_box_union(next, box);
        }
        hierarchy->starts[end / 64] |= 1ull << end % 64;
        if (!LR_PUSH(context, &found->boxes, box) || !LR_PUSH(context, &found->firsts, (uint32_t)first)) return false;
    }
    return true;
}

static bool build(lr_context *context, lr_mesh_hierarchy *hierarchy, const lr_geometry *geometry, size_t count)
{
    runs found = {0};
    uint64_t *items = NULL;
    bool built = find_runs(context, hierarchy, lr_geometry_stream(geometry, LR_POSITION), count, &found) &&
                 (items = lr_allocate(context, found.boxes.count, 2 * sizeof *items));
    for (size_t i = 0; built && i < found.boxes.count; i++) items[i] = i;
    lr_hierarchy_source source = {items, found.boxes.count, found.boxes.items, found.firsts.items, NULL};
    built = built && lr_hierarchy_build(context, &hierarchy->boxes, &source);
    lr_free(context, items);
    LR_LIST_FREE(context, &found.boxes);
    LR_LIST_FREE(context, &found.firsts);
    return built;
}

lr_mesh_hierarchy *lr_mesh_hierarchy_create(lr_context *context, const lr_geometry *geometry)
{
    size_t count = count_triangles(geometry);
    lr_mesh_hierarchy *hierarchy = lr_allocate_zeroed(context, 1, sizeof *hierarchy);
    if (hierarchy && (hierarchy->starts = lr_allocate_zeroed(context, count / 64 + 1, sizeof(uint64_t))) &&
        join_parts(context, hierarchy, geometry, count) && build(context, hierarchy, geometry, count))
        return hierarchy;
    lr_mesh_hierarchy_free(context, hierarchy);
    return NULL;
}

void lr_mesh_hierarchy_free(lr_context *context, lr_mesh_hierarchy *hierarchy)
{
    if (!hierarchy) return;
    lr_hierarchy_free(context, &hierarchy->boxes);
    lr_free(context, hierarchy->starts);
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
    size_t triangle = leaf;
    do {
        test_triangle(c, (uint32_t)triangle, c->hierarchy->indices + 3 * triangle);
        triangle++;
    } while (!(c->hierarchy->starts[triangle / 64] >> triangle % 64 & 1));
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
