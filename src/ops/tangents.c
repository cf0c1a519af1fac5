// Tangents: the direction in which s grows along the surface, averaged over the triangles at each vertex.
#include "base/error.h"
#include "math/matrix.h"
#include "ops/corners.h"

#include <larch/ops.h>

typedef struct directions {
    lr_vec3 s, t;
} directions;

static lr_vec2 texcoord_at(const lr_stream *stream, uint32_t vertex)
{
    const float *value = lr_stream_at(stream, vertex);
    return (lr_vec2){value[0], stream->components > 1 ? value[1] : 0};
}

static directions directions_in(const lr_surface *surface, const lr_stream *texcoords, const uint32_t *triangle)
{
    lr_vec3 origin = lr_surface_position(surface, triangle[0]);
    lr_vec3 b = lr_subtract(lr_surface_position(surface, triangle[1]), origin);
    lr_vec3 c = lr_subtract(lr_surface_position(surface, triangle[2]), origin);
    lr_vec2 at = texcoord_at(texcoords, triangle[0]), at_b = texcoord_at(texcoords, triangle[1]),
            at_c = texcoord_at(texcoords, triangle[2]);
    lr_vec2 to_b = {at_b.x - at.x, at_b.y - at.y}, to_c = {at_c.x - at.x, at_c.y - at.y};
    double area = to_b.x * to_c.y - to_c.x * to_b.y, sign = (area > 0) - (area < 0);
    directions found = {lr_normalize(lr_subtract(lr_scale(b, sign * to_c.y), lr_scale(c, sign * to_b.y))),
                        lr_normalize(lr_subtract(lr_scale(c, sign * to_b.x), lr_scale(b, sign * to_c.x)))};
    return lr_is_finite(found.s) && lr_is_finite(found.t) ? found : (directions){0};
}

static void store_tangent(float *tangent, lr_vec4 stored_normal, const directions *sum)
{
    lr_vec3 normal = lr_normalize((lr_vec3){stored_normal.x, stored_normal.y, stored_normal.z});
    if (!(lr_dot(normal, normal) > 0.5)) normal = (lr_vec3){0, 0, 1};
    lr_vec3 along = lr_subtract(sum->s, lr_scale(normal, lr_dot(normal, sum->s)));
    if (!(lr_dot(along, along) > 1e-12)) along = lr_perpendicular(normal);
    lr_vec3_to_floats(lr_normalize(along), tangent);
    tangent[3] = lr_dot(lr_cross(normal, along), sum->t) < 0 ? -1.0f : 1.0f;
}

bool lr_surface_tangents(const lr_surface *surface, const void *texcoords)
{
    const lr_stream *stream = lr_geometry_stream(surface->geometry, LR_TEXCOORD0 + *(const int *)texcoords);
    size_t vertex_count = surface->mesh->vertex_count;
    directions *sums = lr_allocate_zeroed(surface->context, vertex_count, sizeof *sums);
    if (!sums) return lr_refuse_memory(surface->context);
    for (size_t first = 0; first < surface->corner_count; first += 3) {
        directions own = directions_in(surface, stream, surface->corners + first);
        for (size_t k = 0; k < 3; k++) {
            directions *sum = &sums[surface->corners[first + k]];
            *sum = (directions){lr_add(sum->s, own.s), lr_add(sum->t, own.t)};
        }
    }
    float *tangents = lr_mesh_edit_floats(surface->mesh, LR_TANGENT, 4);
    lr_array normals = lr_mesh_array(surface->mesh, LR_NORMAL);
    for (size_t v = 0; tangents && v < vertex_count; v++)
        store_tangent(tangents + 4 * v, lr_array_element(&normals, v), &sums[v]);
    lr_free(surface->context, sums);
    return tangents;
}

bool lr_generate_tangents(lr_node *root, int texcoords)
{
    if ((unsigned)texcoords >= LR_MAX_TEXCOORDS)
        return root && lr_refuse(lr_context_of(root), LR_ERROR_ARGUMENT, "the set of coordinates is not from 0 to 7");
    return lr_for_each_surface(root, 1u << LR_NORMAL | 1u << (LR_TEXCOORD0 + texcoords), 0, lr_surface_tangents,
                               &texcoords);
}

bool lr_complete_tangent_space(lr_node *root)
{
    lr_texcoord_desc box = lr_default_texcoord_desc();
    box.split = true;
    return lr_for_each_surface(root, 0, 1u << LR_NORMAL, lr_surface_normals, &(double){45}) &&
           lr_for_each_surface(root, 0, 1u << LR_TEXCOORD0, lr_surface_texcoords, &box) &&
           lr_for_each_surface(root, 1u << LR_NORMAL | 1u << LR_TEXCOORD0, 1u << LR_TANGENT, lr_surface_tangents,
                               &(int){0});
}
