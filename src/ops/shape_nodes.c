// The short ways to make a shape's node.
#include "base/error.h"

#include <larch/shapes.h>

lr_node *lr_shape_create(lr_context *context, const lr_shape_desc *desc)
{
    // Files may hold such a shape, which is inside out, but a program means something else.
    if (desc && desc->radius < 0) {
        lr_refuse(context, LR_ERROR_ARGUMENT,
                  "wrong shape: its radius is negative; for its inside, use LR_SHAPE_INSIDE");
        return NULL;
    }
    lr_mesh *mesh = lr_shape_mesh(context, desc);
    lr_node *node = lr_mesh_node_create(mesh);
    lr_release(mesh);
    return node;
}

static lr_shape_desc tessellated(lr_shape_kind kind, int segments, int rows)
{
    lr_shape_desc desc = lr_default_shape_desc(kind);
    desc.segments = segments;
    desc.rows = rows;
    return desc;
}

lr_node *lr_sphere_create(lr_context *context, double radius, int segments, int rows)
{
    lr_shape_desc desc = tessellated(LR_SHAPE_SPHERE, segments, rows);
    desc.radius = radius;
    return lr_shape_create(context, &desc);
}

lr_node *lr_torus_create(lr_context *context, double radius, double tube_radius, int segments, int rows)
{
    lr_shape_desc desc = tessellated(LR_SHAPE_TORUS, segments, rows);
    desc.radius = radius;
    desc.tube_radius = tube_radius;
    return lr_shape_create(context, &desc);
}

lr_node *lr_height_field_create(lr_context *context, const float *heights, int columns, int rows, lr_vec2 size)
{
    lr_shape_desc desc = tessellated(LR_SHAPE_HEIGHT_FIELD, columns, rows);
    desc.heights = heights;
    desc.size = (lr_vec3){size.x, size.y, 0};
    return lr_shape_create(context, &desc);
}

static lr_node *create_flat(lr_context *context, lr_shape_kind kind, lr_vec3 size, double repeats)
{
    lr_shape_desc desc = lr_default_shape_desc(kind);
    desc.size = size;
    desc.repeats = repeats;
    return lr_shape_create(context, &desc);
}

lr_node *lr_box_create(lr_context *context, lr_vec3 size) { return create_flat(context, LR_SHAPE_BOX, size, 1); }

lr_node *lr_quad_create(lr_context *context, double width, double height, double repeats)
{
    return create_flat(context, LR_SHAPE_QUAD, (lr_vec3){width, height, 0}, repeats);
}

static lr_node *create_upright(lr_context *context, lr_shape_kind kind, double radius, double height)
{
    lr_shape_desc desc = lr_default_shape_desc(kind);
    desc.radius = radius;
    desc.height = height;
    return lr_shape_create(context, &desc);
}

lr_node *lr_cylinder_create(lr_context *context, double radius, double height)
{
    return create_upright(context, LR_SHAPE_CYLINDER, radius, height);
}
lr_node *lr_cone_create(lr_context *context, double radius, double height)
{
    return create_upright(context, LR_SHAPE_CONE, radius, height);
}
lr_node *lr_capsule_create(lr_context *context, double radius, double height)
{
    return create_upright(context, LR_SHAPE_CAPSULE, radius, height);
}
