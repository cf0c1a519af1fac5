// Finds which faces meet at each edge, and at what angle.
#include "spatial/feature_edges.h"

#include "base/memory.h"
#include "math/vector.h"
#include "spatial/radix_sort.h"

#include <meshoptimizer.h>

// The cosines of the angles between faces. A crease is sharper than 35 degrees, or than 80 where the mesh's normals are
// smooth across it, as on a coarse cylinder.
static const double flat_cosine = 0.999999, crease_cosine = 0.82, smoothed_crease_cosine = 0.17;

// Seams that were computed twice differ in their last bits, so places are this many halvings of the mesh's size apart.
enum { PLACE_BITS = 20 };

typedef struct finding {
    const lr_geometry *geometry;
    uint32_t *place_of;  // For each vertex.
    uint32_t *corners;   // The vertices of the triangles that have an area.
    float (*normals)[3]; // For each of those.
    uint32_t corner_count;
    double volume; // Six times.
    lr_feature_edges *found;
} finding;

static lr_vec3 position_of(const finding *f, uint32_t vertex)
{
    return lr_vec3_of_floats(lr_stream_at(f->geometry->streams, vertex));
}

static bool find_places(finding *f, lr_arena *arena)
{
    const lr_geometry *geometry = f->geometry;
    const size_t count = geometry->vertex_count;
    float *rounded = lr_arena_allocate(arena, count, sizeof(float[3]));
    if (!rounded || !(f->place_of = lr_arena_allocate(arena, count, sizeof *f->place_of))) return false;
    const double size = lr_distance(lr_vec3_of_floats(geometry->box_min), lr_vec3_of_floats(geometry->box_max));
    const double scale = size > 0 && isfinite(size) ? ldexp(1, PLACE_BITS - ilogb(size)) : 1;
    // Adding zero turns -0 into 0, which the comparison of bytes would tell apart.
    for (size_t i = 0; i < 3 * count; i++)
        rounded[i] = (float)rint(lr_stream_at(geometry->streams, i / 3)[i % 3] * scale) + 0.0f;
    meshopt_generateVertexRemap(f->place_of, NULL, count, rounded, count, sizeof(float[3]));
    return true;
}

static void add_triangle(finding *f, const uint32_t vertices[3])
{
    for (int k = 0; k < 3; k++)
        if (f->place_of[vertices[k]] == f->place_of[vertices[(k + 1) % 3]]) return;
    const lr_vec3 first = position_of(f, vertices[0]);
    const lr_vec3 normal =
        lr_cross(lr_subtract(position_of(f, vertices[1]), first), lr_subtract(position_of(f, vertices[2]), first));
    const double area = lr_length(normal);
    if (!isfinite(area)) return;
    // A triangle whose corners are in line still joins its neighbours, and has a normal of 0.
    lr_vec3_to_floats(lr_scale(normal, area > 0 ? 1 / area : 0), f->normals[f->corner_count / 3]);
    f->volume += lr_dot(normal, lr_subtract(first, lr_vec3_of_floats(f->geometry->box_min)));
    memcpy(f->corners + f->corner_count, vertices, 3 * sizeof *vertices);
    f->corner_count += 3;
}

// A corner stands for the edge that starts at it. These give the vertex and the place so many corners on.
static uint32_t vertex_after(const finding *f, uint32_t corner, uint32_t steps)
{
    return f->corners[corner - corner % 3 + (corner + steps) % 3];
}

static uint32_t place_after(const finding *f, uint32_t corner, uint32_t steps)
{
    return f->place_of[vertex_after(f, corner, steps)];
}

// The lesser or the greater of the edge's places.
static uint32_t end_of(const finding *f, uint32_t corner, bool greater)
{
    const uint32_t from = place_after(f, corner, 0), to = place_after(f, corner, 1);
    return (from > to) == greater ? from : to;
}

static bool is_smoothed(const finding *f, uint32_t corner, uint32_t other, bool same_way)
{
    const lr_stream *normals = lr_geometry_stream(f->geometry, LR_NORMAL);
    if (!normals || !normals->stride || normals->components < 3) return false;
    for (uint32_t end = 0; end < 2; end++) {
        const lr_vec3 a = lr_vec3_of_floats(lr_stream_at(normals, vertex_after(f, corner, end)));
        const lr_vec3 b = lr_vec3_of_floats(lr_stream_at(normals, vertex_after(f, other, same_way ? end : 1 - end)));
        if (!(lr_dot(a, b) > 0.99 * lr_length(a) * lr_length(b))) return false;
    }
    return true;
}

// The words name the corners of all the faces at one edge. A face that is there twice, to be seen from both sides,
// counts once.
static void add_edge(finding *f, const uint64_t *words, size_t count)
{
    const uint32_t first = (uint32_t)words[0];
    uint32_t second = first;
    bool branches = false;
    for (size_t i = 1; i < count; i++) {
        const uint32_t tip = place_after(f, (uint32_t)words[i], 2);
        if (tip == place_after(f, first, 2) || tip == place_after(f, second, 2)) continue;
        branches |= second != first;
        second = (uint32_t)words[i];
    }
    const bool is_border = second == first, same_way = place_after(f, first, 0) == place_after(f, second, 0);
    const bool two_sided = is_border ? count > 1 : count > 2 || same_way;
    const lr_vec3 normals[] = {lr_vec3_of_floats(f->normals[first / 3]),
                               lr_scale(lr_vec3_of_floats(f->normals[second / 3]), same_way && !is_border ? -1 : 1)};
    const double cosine = lr_dot(normals[0], normals[1]);
    f->found->solid &= !is_border && !two_sided;
    if (!is_border && !branches && (cosine > flat_cosine || lr_length(normals[0]) * lr_length(normals[1]) == 0)) {
        f->found->flat_count++;
        return;
    }
    const bool sharp = is_border || branches || cosine < smoothed_crease_cosine ||
                       (cosine < crease_cosine && !is_smoothed(f, first, second, same_way));
    const lr_vec3 across = lr_subtract(position_of(f, vertex_after(f, second, 2)), position_of(f, f->corners[first]));
    f->found->sharp_count += sharp;
    lr_feature_edge *edge = &f->found->items[f->found->count++];
    *edge = (lr_feature_edge){{vertex_after(f, first, 0), vertex_after(f, first, 1)},
                              .hollow = lr_dot(normals[0], across) > 0,
                              .sharp = sharp,
                              .two_sided = two_sided};
    for (int k = 0; k < 2; k++) {
        const lr_vec3 n = lr_scale(normals[k], INT16_MAX);
        memcpy(edge->normals[k], (int16_t[]){(int16_t)n.x, (int16_t)n.y, (int16_t)n.z}, sizeof edge->normals[k]);
    }
}

static void add_edges(finding *f, uint64_t *words)
{
    const size_t count = f->corner_count;
    for (size_t i = 0; i < count; i++) words[i] = i;
    for (int greater = 2; greater--;) {
        for (size_t i = 0; i < count; i++)
            words[i] = lr_sort_word(end_of(f, (uint32_t)words[i], greater), (uint32_t)words[i]);
        lr_radix_sort(words, words + count, count);
    }
    for (size_t first = 0, end; first < count; first = end) {
        const uint32_t greater = end_of(f, (uint32_t)words[first], true);
        for (end = first + 1;
             end < count && words[end] >> 32 == words[first] >> 32 && end_of(f, (uint32_t)words[end], true) == greater;)
            end++;
        add_edge(f, words + first, end - first);
    }
}

static bool find(finding *f, lr_arena *arena)
{
    const lr_part *parts = f->geometry->parts, *end = parts + f->geometry->part_count;
    size_t most = 0;
    for (const lr_part *part = parts; part < end; part++)
        if (part->topology == LR_TOPOLOGY_TRIANGLES) most += part->index_count;
    f->found = most > UINT32_MAX ? NULL : lr_arena_allocate(arena, most + 1, sizeof(lr_feature_edge));
    if (!f->found) return false;
    *f->found = (lr_feature_edges){.solid = true};
    if (!most) return true;
    uint64_t *words = lr_arena_allocate(arena, most, 2 * sizeof *words);
    f->corners = lr_arena_allocate(arena, most, sizeof *f->corners);
    f->normals = lr_arena_allocate(arena, most / 3, sizeof *f->normals);
    if (!words || !f->corners || !f->normals || !find_places(f, arena)) return false;
    for (const lr_part *part = parts; part < end; part++)
        for (uint32_t i = 0; part->topology == LR_TOPOLOGY_TRIANGLES && i < part->index_count; i += 3)
            add_triangle(f, part->indices + i);
    add_edges(f, words);
    f->found->solid &= f->volume > 0;
    return true;
}

lr_feature_edges *lr_find_feature_edges(lr_context *context, const lr_geometry *geometry)
{
    lr_arena arena = {.context = context};
    finding f = {.geometry = geometry};
    const size_t size = find(&f, &arena) ? sizeof *f.found + f.found->count * sizeof *f.found->items : 0;
    lr_feature_edges *edges = size ? lr_allocate(context, 1, size) : NULL;
    if (edges) memcpy(edges, f.found, size);
    lr_arena_free(&arena);
    return edges;
}
