// Tangents: the direction in which s grows along the surface, averaged as in MikkTSpace (Mikkelsen, "Simulation of
// Wrinkled Surfaces Revisited", 2008): by the angles at a vertex, and apart for triangles whose texture is mirrored.
#include "base/dictionary.h"
#include "base/error.h"
#include "math/matrix.h"
#include "ops/corners.h"

#include <larch/ops.h>

typedef struct directions {
    lr_vec3 s, t;
    double sign; // Of the triangle's area in the texture: -1, 0 or 1.
} directions;

// For the triangles of one sign at one vertex.
typedef struct tangent_sum {
    float s[3];
    float handedness; // Its sign is the tangent's.
} tangent_sum;

typedef struct averaging {
    const lr_flat_mesh *flat;
    const lr_stream *normals, *texcoords;
    uint32_t *firsts;       // For each vertex, the first that equals it. NULL where indices already say so.
    tangent_sum (*sums)[2]; // By vertex: plain, and mirrored.
    bool *mirrored;         // By triangle.
} averaging;

static lr_vec2 texcoord_at(const lr_stream *stream, uint32_t vertex)
{
    const float *value = lr_stream_at(stream, vertex);
    return (lr_vec2){value[0], stream->components > 1 ? value[1] : 0};
}

static directions directions_in(const lr_flat_mesh *flat, const lr_stream *texcoords, const uint32_t *triangle)
{
    lr_vec3 origin = lr_flat_mesh_position(flat, triangle[0]);
    lr_vec3 b = lr_subtract(lr_flat_mesh_position(flat, triangle[1]), origin);
    lr_vec3 c = lr_subtract(lr_flat_mesh_position(flat, triangle[2]), origin);
    lr_vec2 at = texcoord_at(texcoords, triangle[0]), at_b = texcoord_at(texcoords, triangle[1]),
            at_c = texcoord_at(texcoords, triangle[2]);
    lr_vec2 to_b = {at_b.x - at.x, at_b.y - at.y}, to_c = {at_c.x - at.x, at_c.y - at.y};
    double area = to_b.x * to_c.y - to_c.x * to_b.y, sign = (area > 0) - (area < 0);
    directions found = {lr_normalize(lr_subtract(lr_scale(b, sign * to_c.y), lr_scale(c, sign * to_b.y))),
                        lr_normalize(lr_subtract(lr_scale(c, sign * to_b.x), lr_scale(b, sign * to_c.x))), sign};
    return lr_is_finite(found.s) && lr_is_finite(found.t) ? found : (directions){0};
}

static lr_vec3 normal_at(const averaging *job, uint32_t vertex)
{
    lr_vec3 normal = {0};
    if (job->normals->components >= 3) normal = lr_normalize(lr_vec3_of_floats(lr_stream_at(job->normals, vertex)));
    return lr_dot(normal, normal) > 0.5 ? normal : (lr_vec3){0, 0, 1};
}

static lr_vec3 unit_across(lr_vec3 normal, lr_vec3 v)
{
    return lr_normalize(lr_subtract(v, lr_scale(normal, lr_dot(normal, v))));
}

static bool find_equal_vertices(averaging *job, lr_arena *arena)
{
    const lr_flat_mesh *flat = job->flat;
    lr_dictionary seen = {0};
    bool done = (job->firsts = lr_arena_allocate(arena, flat->mesh->vertex_count, sizeof *job->firsts));
    for (uint32_t v = 0; done && v < flat->mesh->vertex_count; v++) {
        lr_vec2 at = texcoord_at(job->texcoords, v);
        float key[8] = {(float)at.x, (float)at.y};
        lr_vec3_to_floats(lr_flat_mesh_position(flat, v), key + 2);
        lr_vec3_to_floats(normal_at(job, v), key + 5);
        lr_map_value *first = lr_dictionary_insert(flat->context, &seen, (lr_bytes_key){key, sizeof key, 0});
        if (first && !first->number) first->number = v + 1;
        if ((done = first)) job->firsts[v] = (uint32_t)first->number - 1;
    }
    lr_dictionary_free(flat->context, &seen);
    return done;
}

static tangent_sum *sums_at(const averaging *job, uint32_t vertex)
{
    return job->sums[job->firsts ? job->firsts[vertex] : vertex];
}

// Returns whether one of its vertices now has triangles of both signs.
static bool add_triangle(const averaging *job, size_t index)
{
    const uint32_t *triangle = job->flat->corners + 3 * index;
    directions own = directions_in(job->flat, job->texcoords, triangle);
    bool mirrored = job->mirrored[index] = own.sign < 0, on_seam = false;
    lr_vec3 edges[3];
    for (size_t k = 0; k < 3; k++)
        edges[k] = lr_normalize(lr_subtract(lr_flat_mesh_position(job->flat, triangle[(k + 1) % 3]),
                                            lr_flat_mesh_position(job->flat, triangle[k])));
    for (size_t k = 0; k < 3 && own.sign != 0; k++) {
        lr_vec3 normal = normal_at(job, triangle[k]), along = unit_across(normal, own.s);
        float angle = acosf((float)LR_CLAMP(-lr_dot(edges[k], edges[(k + 2) % 3]), -1, 1));
        tangent_sum *sums = sums_at(job, triangle[k]), *sum = &sums[mirrored];
        lr_vec3_to_floats(lr_add(lr_vec3_of_floats(sum->s), lr_scale(along, angle)), sum->s);
        sum->handedness += lr_dot(lr_cross(normal, along), own.t) < 0 ? -angle : angle;
        on_seam |= sums[!mirrored].handedness != 0;
    }
    return on_seam;
}

// From the other sign's triangles, if the vertex has none of this one.
static void store_tangent(const averaging *job, uint32_t vertex, bool mirrored, float *tangent)
{
    const tangent_sum *sums = sums_at(job, vertex), *sum = &sums[sums[mirrored].handedness != 0 ? mirrored : !mirrored];
    lr_vec3 normal = normal_at(job, vertex), along = unit_across(normal, lr_vec3_of_floats(sum->s));
    lr_vec3_to_floats(lr_dot(along, along) > 0.5 ? along : lr_normalize(lr_perpendicular(normal)), tangent);
    tangent[3] = sum->handedness < 0 ? -1.0f : 1.0f;
}

static bool store_by_vertex(const averaging *job)
{
    float *tangents = lr_mesh_edit_floats(job->flat->mesh, LR_TANGENT, 4);
    for (size_t v = 0; tangents && v < job->flat->mesh->vertex_count; v++)
        store_tangent(job, (uint32_t)v, false, tangents + 4 * v);
    return tangents;
}

static bool store_by_corner(const averaging *job, lr_arena *arena)
{
    const lr_flat_mesh *flat = job->flat;
    float *tangents = lr_arena_allocate(arena, flat->corner_count, 4 * sizeof *tangents);
    if (!tangents) return lr_refuse_memory(flat->context);
    for (size_t i = 0; i < flat->corner_count; i++)
        store_tangent(job, flat->corners[i], job->mirrored[i / 3], tangents + 4 * i);
    return lr_set_corner_values(flat, LR_TANGENT, 4, tangents, NULL);
}

bool lr_flat_mesh_tangents(const lr_flat_mesh *flat, const void *texcoords)
{
    size_t vertex_count = flat->mesh->vertex_count, triangle_count = flat->corner_count / 3;
    lr_arena arena = {.context = flat->context};
    averaging job = {.flat = flat,
                     .normals = lr_geometry_stream(flat->geometry, LR_NORMAL),
                     .texcoords = lr_geometry_stream(flat->geometry, LR_TEXCOORD0 + *(const int *)texcoords),
                     .sums = lr_arena_allocate_zeroed(&arena, vertex_count, sizeof *job.sums),
                     .mirrored = lr_arena_allocate(&arena, triangle_count, sizeof *job.mirrored)};
    bool unindexed = flat->corner_count == vertex_count, has_seam = false;
    bool done = (job.sums && job.mirrored && (!unindexed || find_equal_vertices(&job, &arena))) ||
                lr_refuse_memory(flat->context);
    for (size_t i = 0; done && i < triangle_count; i++) has_seam |= add_triangle(&job, i);
    done = done && (has_seam ? store_by_corner(&job, &arena) : store_by_vertex(&job));
    lr_arena_free(&arena);
    return done;
}

bool lr_generate_tangents(lr_node *root, int texcoords)
{
    if ((unsigned)texcoords >= LR_MAX_TEXCOORDS)
        return root && lr_refuse(lr_context_of(root), LR_ERROR_ARGUMENT, "the set of coordinates is not from 0 to 7");
    return lr_for_each_flat_mesh(root, 1u << LR_NORMAL | 1u << (LR_TEXCOORD0 + texcoords), 0, lr_flat_mesh_tangents,
                                 &texcoords);
}

bool lr_complete_tangent_space(lr_node *root)
{
    lr_texcoord_desc box = lr_default_texcoord_desc();
    box.split = true;
    return lr_for_each_flat_mesh(root, 0, 1u << LR_NORMAL, lr_flat_mesh_normals, &(double){45}) &&
           lr_for_each_flat_mesh(root, 0, 1u << LR_TEXCOORD0, lr_flat_mesh_texcoords, &box) &&
           lr_for_each_flat_mesh(root, 1u << LR_NORMAL | 1u << LR_TEXCOORD0, 1u << LR_TANGENT, lr_flat_mesh_tangents,
                                 &(int){0});
}
