// Reaching each mesh once, and giving values to the corners of its triangles.
#include "ops/corners.h"

#include "base/error.h"
#include "base/map.h"
#include "math/vector.h"

#include <string.h>

lr_vec3 lr_face_normal(const lr_flat_mesh *flat, size_t corner)
{
    const uint32_t *triangle = flat->corners + corner - corner % 3;
    lr_vec3 a = lr_flat_mesh_position(flat, triangle[0]);
    return lr_cross(lr_subtract(lr_flat_mesh_position(flat, triangle[1]), a),
                    lr_subtract(lr_flat_mesh_position(flat, triangle[2]), a));
}

static bool list_corners(lr_flat_mesh *flat)
{
    const lr_part *parts = flat->geometry->parts, *end = parts + flat->geometry->part_count;
    size_t count = 0;
    for (const lr_part *part = parts; part < end; part++)
        count += part->topology == LR_TOPOLOGY_TRIANGLES ? part->index_count : 0;
    if (!(flat->corners = lr_allocate(flat->context, count, sizeof(uint32_t)))) return false;
    for (const lr_part *part = parts; part < end; part++) {
        if (part->topology != LR_TOPOLOGY_TRIANGLES) continue;
        memcpy(flat->corners + flat->corner_count, part->indices, part->index_count * sizeof(uint32_t));
        flat->corner_count += part->index_count;
    }
    return true;
}

typedef struct search {
    lr_context *context;
    uint32_t needs, makes;
    LR_LIST(lr_flat_mesh) found;
    lr_map places;       // By mesh id: its place in `found`, plus one.
    const lr_node *leaf; // The latest, which the next mesh often shares.
    double leaf_radius;
    bool out_of_memory;
} search;

static lr_next note_mesh(const lr_visit *visit, void *user)
{
    search *job = user;
    lr_node *node = visit->node, *parent = visit->depth ? visit->path[visit->depth - 1] : node;
    lr_mesh *mesh = lr_node_mesh(node);
    if (!mesh || (mesh->present & job->needs) != job->needs ||
        (job->makes && (mesh->present & job->makes) == job->makes))
        return LR_CONTINUE;

    lr_node *leaf = parent->flags & LR_NODE_LEAF_GROUP ? parent : node;
    if (leaf != job->leaf) job->leaf_radius = lr_node_bound(leaf).radius;
    job->leaf = leaf;

    lr_map_value *place = lr_map_insert(job->context, &job->places, mesh->object.id);
    lr_flat_mesh flat = {.context = job->context, .mesh = mesh, .may_split = true, .leaf_radius = job->leaf_radius};
    job->out_of_memory = !place || (!place->number && !LR_PUSH(job->context, &job->found, flat));
    if (job->out_of_memory) return LR_STOP;
    if (!place->number) place->number = job->found.count;
    if (lr_node_needs_its_vertices(node)) job->found.items[place->number - 1].may_split = false;
    return LR_CONTINUE;
}

static bool operate_on(lr_flat_mesh flat, lr_flat_mesh_fn operate, const void *user)
{
    lr_geometry *geometry = lr_geometry_create(flat.mesh);
    flat.geometry = geometry;
    bool done = geometry && list_corners(&flat) ? operate(&flat, user) : lr_refuse_memory(flat.context);
    lr_free(flat.context, flat.corners);
    lr_geometry_free(flat.context, geometry);
    return done;
}

bool lr_for_each_flat_mesh(lr_node *root, uint32_t needs, uint32_t makes, lr_flat_mesh_fn operate, const void *user)
{
    if (!root) return false;
    search job = {.context = root->object.context, .needs = needs | 1u << LR_POSITION, .makes = makes};
    bool done = lr_visit_nodes(root, note_mesh, &job) && (!job.out_of_memory || lr_refuse_memory(job.context));
    for (size_t i = 0; done && i < job.found.count; i++) done = operate_on(job.found.items[i], operate, user);
    LR_LIST_FREE(job.context, &job.found);
    lr_map_free(job.context, &job.places);
    return done;
}

bool lr_add_parts(lr_mesh *mesh, const lr_geometry *geometry, const uint32_t *corners)
{
    static const lr_primitive_mode MODES[] = {LR_POINTS, LR_LINES, LR_TRIANGLES};
    for (const lr_part *part = geometry->parts; part < geometry->parts + geometry->part_count; part++) {
        bool triangles = part->topology == LR_TOPOLOGY_TRIANGLES;
        lr_primitives set = {MODES[part->topology], triangles ? corners : part->indices, 0, part->index_count,
                             part->instances > 1 ? part->instances : 0};
        if (!lr_mesh_add_primitives(mesh, set)) return false;
        if (triangles) corners += part->index_count;
    }
    return true;
}

enum { NO_CORNER = -1 };

typedef struct splitter {
    const lr_flat_mesh *flat;
    const float *values;
    size_t components;
    uint32_t *sources;      // For each new vertex, the old one.
    uint32_t *first_corner; // For each new vertex, the corner whose value it has.
    uint32_t *corners;
    size_t vertex_count;
    lr_map copies;
} splitter;

static bool has_value_of(const splitter *job, uint32_t vertex, size_t corner)
{
    return memcmp(job->values + job->first_corner[vertex] * job->components, job->values + corner * job->components,
                  job->components * sizeof(float)) == 0;
}

static bool choose_vertex(splitter *job, size_t corner)
{
    uint32_t vertex = job->corners[corner] = job->flat->corners[corner];
    if (job->first_corner[vertex] == (uint32_t)NO_CORNER) job->first_corner[vertex] = (uint32_t)corner;
    if (!job->flat->may_split || has_value_of(job, vertex, corner)) return true;

    uint64_t key = lr_hash(job->values + corner * job->components, job->components * sizeof(float), vertex);
    lr_map_value *copy = lr_map_insert(job->flat->context, &job->copies, key);
    if (!copy) return false;
    if (!copy->number || job->sources[copy->number] != vertex || !has_value_of(job, (uint32_t)copy->number, corner)) {
        copy->number = job->vertex_count++;
        job->sources[copy->number] = vertex;
        job->first_corner[copy->number] = (uint32_t)corner;
    }
    job->corners[corner] = (uint32_t)copy->number;
    return true;
}

static bool store_values(const splitter *job, lr_mesh *mesh, lr_attribute attribute, const float *others)
{
    static const float UP[] = {0, 0, 1, 1};
    float *values = lr_mesh_edit_floats(mesh, attribute, (int)job->components);
    for (size_t v = 0; values && v < job->vertex_count; v++) {
        uint32_t corner = job->first_corner[v];
        const float *value = corner != (uint32_t)NO_CORNER ? job->values + corner * job->components
                             : others                      ? others + v * job->components
                                                           : UP;
        memcpy(values + v * job->components, value, job->components * sizeof(float));
    }
    return values;
}

static bool store_split(const splitter *job, lr_attribute attribute, const float *others)
{
    lr_mesh *mesh = job->flat->mesh;
    if (job->vertex_count == mesh->vertex_count) return store_values(job, mesh, attribute, others);
    lr_mesh *split = lr_mesh_gather(mesh, job->sources, job->vertex_count);
    bool stored =
        split && store_values(job, split, attribute, others) && lr_add_parts(split, job->flat->geometry, job->corners);
    if (stored)
        lr_mesh_take(mesh, split);
    else
        lr_release(split);
    return stored;
}

bool lr_set_corner_values(const lr_flat_mesh *flat, lr_attribute attribute, int components, const float *values,
                          const float *others)
{
    lr_context *context = flat->context;
    splitter job = {
        .flat = flat, .values = values, .components = (size_t)components, .vertex_count = flat->mesh->vertex_count};
    size_t most = job.vertex_count + flat->corner_count;
    uint32_t *memory = most < UINT32_MAX ? lr_allocate(context, 2 * most + flat->corner_count, sizeof(uint32_t)) : NULL;
    if (!memory) return lr_refuse_memory(context);
    job.sources = memory;
    job.first_corner = memory + most;
    job.corners = memory + 2 * most;
    for (uint32_t v = 0; v < job.vertex_count; v++) {
        job.sources[v] = v;
        job.first_corner[v] = (uint32_t)NO_CORNER;
    }
    bool done = true;
    for (size_t corner = 0; done && corner < flat->corner_count; corner++) done = choose_vertex(&job, corner);
    done = done ? store_split(&job, attribute, others) : lr_refuse_memory(context);
    lr_map_free(context, &job.copies);
    lr_free(context, memory);
    return done;
}
