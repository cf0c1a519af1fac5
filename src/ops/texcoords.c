// Texture coordinates, by projecting a mesh on a box, a plane, a cylinder or a sphere.
#include "base/error.h"
#include "math/bounds.h"
#include "ops/corners.h"

#include <larch/ops.h>

typedef struct projection {
    const lr_flat_mesh *flat;
    lr_mapping mapping;
    double scale;
    lr_vec3 center; // Without the geometry's origin.
    lr_vec3 offset; // Of that origin, less whole repeats, so that far meshes keep their precision.
    lr_vec3 *normals;
} projection;

static int largest_axis(lr_vec3 normal)
{
    double x = fabs(normal.x), y = fabs(normal.y), z = fabs(normal.z);
    return x > y && x > z ? 0 : y > z ? 1 : 2;
}

static void project(const projection *job, uint32_t vertex, int axis, float *texcoord)
{
    lr_vec3 position = lr_flat_mesh_position(job->flat, vertex), out = lr_subtract(position, job->center);
    lr_vec3 at = lr_add(lr_scale(position, job->scale), job->offset);
    lr_vec2 result = {axis == 0 ? at.y : at.x, axis == 2 ? at.y : at.z};
    if (job->mapping >= LR_MAPPING_CYLINDRICAL) {
        double turns = atan2(out.y, out.x) / (2 * LR_PI);
        result.x = turns < 0 ? turns + 1 : turns;
        result.y = job->mapping == LR_MAPPING_CYLINDRICAL ? at.z : 0.5 + atan2(out.z, hypot(out.x, out.y)) / LR_PI;
    }
    texcoord[0] = (float)result.x;
    texcoord[1] = (float)result.y;
}

static int axis_at(const projection *job, uint32_t vertex)
{
    return job->mapping == LR_MAPPING_BOX ? largest_axis(job->normals[vertex]) : 2;
}

// Without normals of its own, a vertex takes the sum of its faces'.
static void find_normals(const projection *job)
{
    const lr_flat_mesh *flat = job->flat;
    lr_array normals = lr_mesh_array(flat->mesh, LR_NORMAL);
    for (size_t v = 0; normals.data && v < flat->mesh->vertex_count; v++) {
        lr_vec4 normal = lr_array_element(&normals, v);
        job->normals[v] = (lr_vec3){normal.x, normal.y, normal.z};
    }
    for (size_t corner = 0; !normals.data && corner < flat->corner_count; corner++) {
        lr_vec3 *sum = &job->normals[flat->corners[corner]];
        *sum = lr_add(*sum, lr_face_normal(flat, corner));
    }
}

static bool is_on_axis(const projection *job, uint32_t vertex)
{
    lr_vec3 out = lr_subtract(lr_flat_mesh_position(job->flat, vertex), job->center);
    return hypot(out.x, out.y) <= 1e-6 * fabs(out.z);
}

// A triangle across the seam goes on past 1, and a corner on the axis takes the longitude of the other two.
static void mend_seam(const projection *job, const uint32_t *triangle, float *texcoords)
{
    bool on_axis[3];
    float greatest = 0, sum = 0, count = 0;
    for (size_t k = 0; k < 3; k++) {
        on_axis[k] = is_on_axis(job, triangle[k]);
        if (!on_axis[k]) greatest = fmaxf(greatest, texcoords[2 * k]);
    }
    for (size_t k = 0; k < 3; k++) {
        if (on_axis[k]) continue;
        if (greatest - texcoords[2 * k] > 0.5f) texcoords[2 * k] += 1;
        sum += texcoords[2 * k];
        count++;
    }
    for (size_t k = 0; k < 3; k++)
        if (on_axis[k] && count > 0) texcoords[2 * k] = sum / count;
}

static void project_triangle(const projection *job, size_t first, float *texcoords)
{
    const uint32_t *triangle = job->flat->corners + first;
    int axis = axis_at(job, triangle[0]);
    if (axis != axis_at(job, triangle[1]) || axis != axis_at(job, triangle[2]))
        axis = largest_axis(lr_face_normal(job->flat, first));
    for (size_t k = 0; k < 3; k++) project(job, triangle[k], axis, texcoords + 2 * k);
    if (job->mapping >= LR_MAPPING_CYLINDRICAL) mend_seam(job, triangle, texcoords);
}

static bool project_all(const projection *job, lr_attribute attribute, bool split)
{
    const lr_flat_mesh *flat = job->flat;
    size_t vertex_count = flat->mesh->vertex_count, corner_count = split ? flat->corner_count : 0;
    float *by_vertex = lr_allocate(flat->context, vertex_count + corner_count, 2 * sizeof(float));
    if (!by_vertex) return lr_refuse_memory(flat->context);
    float *by_corner = by_vertex + 2 * vertex_count;
    for (uint32_t v = 0; v < vertex_count; v++) project(job, v, axis_at(job, v), by_vertex + (size_t)2 * v);
    for (size_t first = 0; first < corner_count; first += 3) project_triangle(job, first, by_corner + 2 * first);
    bool done = split ? lr_set_corner_values(flat, attribute, 2, by_corner, by_vertex)
                      : lr_mesh_set_floats(flat->mesh, attribute, by_vertex, vertex_count, 2);
    lr_free(flat->context, by_vertex);
    return done;
}

static lr_vec3 fractions_of(lr_vec3 v) { return (lr_vec3){v.x - trunc(v.x), v.y - trunc(v.y), v.z - trunc(v.z)}; }

bool lr_flat_mesh_texcoords(const lr_flat_mesh *flat, const void *user)
{
    const lr_texcoord_desc *desc = user;
    const lr_geometry *geometry = flat->geometry;
    lr_box box = {lr_vec3_of_floats(geometry->box_min), lr_vec3_of_floats(geometry->box_max)};
    double radius = flat->leaf_radius;
    projection job = {.flat = flat,
                      .mapping = desc->mapping,
                      .scale = desc->scale != 0 ? desc->scale
                               : radius > 0     ? 5 / radius
                                                : 10,
                      .center = lr_box_is_empty(&box) ? (lr_vec3){0} : lr_box_center(&box)};
    job.offset = fractions_of(lr_scale(geometry->origin, job.scale));
    if (job.mapping == LR_MAPPING_BOX) {
        job.normals = lr_allocate_zeroed(flat->context, flat->mesh->vertex_count, sizeof *job.normals);
        if (!job.normals) return lr_refuse_memory(flat->context);
        find_normals(&job);
    }
    bool split = flat->may_split && (job.mapping == LR_MAPPING_BOX ? desc->split : job.mapping != LR_MAPPING_PLANAR);
    bool done = project_all(&job, LR_TEXCOORD0 + desc->unit, split);
    lr_free(flat->context, job.normals);
    return done;
}

lr_texcoord_desc lr_default_texcoord_desc(void) { return (lr_texcoord_desc){.mapping = LR_MAPPING_BOX}; }

bool lr_generate_texcoords(lr_node *root, const lr_texcoord_desc *given)
{
    lr_texcoord_desc desc = given ? *given : lr_default_texcoord_desc();
    if ((unsigned)desc.mapping > LR_MAPPING_SPHERICAL || (unsigned)desc.unit >= LR_MAX_TEXCOORDS ||
        !isfinite(desc.scale))
        return root && lr_refuse(lr_context_of(root), LR_ERROR_ARGUMENT,
                                 "texture coordinates need a known mapping, a unit from 0 to 7 and a finite scale");
    return lr_for_each_flat_mesh(root, 0, 0, lr_flat_mesh_texcoords, &desc);
}
