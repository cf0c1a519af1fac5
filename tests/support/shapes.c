// See shapes.h.
#include "support/shapes.h"

static const float texcoords[] = {0, 0, 1, 0, 1, 1, 0, 1};

lr_mesh *square_mesh(lr_context *context, float half)
{
    const float positions[] = {-half, -half, 0, half, -half, 0, half, half, 0, -half, half, 0};
    lr_mesh *mesh = lr_mesh_create(context);
    if (lr_mesh_set_floats(mesh, LR_POSITION, positions, 4, 3) &&
        lr_mesh_set_floats(mesh, LR_TEXCOORD0, texcoords, 4, 2) && lr_mesh_add(mesh, LR_QUADS, NULL, 4))
        return mesh;
    lr_release(mesh);
    return NULL;
}

lr_node *square_node(lr_context *context, float half)
{
    lr_mesh *mesh = square_mesh(context, half);
    lr_node *node = lr_mesh_node_create(mesh);
    lr_release(mesh);
    return node;
}

lr_node *add_at(lr_node *parent, lr_node *child, double x, double y, double z)
{
    lr_node *transform = lr_place(child, lr_mat4_translation((lr_vec3){x, y, z})),
            *added = lr_add_child(parent, transform);
    lr_release(transform);
    return added;
}

lr_node *unlit_group(lr_context *context)
{
    lr_node *group = lr_group_create(context);
    lr_state_enable(lr_node_state(group), LR_MODE_LIGHTING, false);
    return group;
}

lr_node *unlit(lr_node *node, lr_color color)
{
    assert_true(lr_mesh_set_color(lr_node_mesh(node), color) &&
                lr_state_enable(lr_node_state(node), LR_MODE_LIGHTING, false));
    return node;
}

lr_node *add_shape(lr_node *parent, lr_primitive_mode mode, const float *positions, size_t count, lr_color color)
{
    lr_mesh *mesh = lr_mesh_create(lr_context_of(parent));
    assert_true(lr_mesh_set_floats(mesh, LR_POSITION, positions, count, 3));
    assert_true(lr_mesh_set_color(mesh, color) && lr_mesh_add(mesh, mode, NULL, count));
    return lr_add_child(parent, lr_mesh_node_create(mesh));
}

static lr_node *add_quad(lr_node *parent, float x0, float y0, float x1, float y1, float z, lr_color color)
{
    lr_node *node = add_shape(parent, LR_QUADS, (float[]){x0, y0, z, x1, y0, z, x1, y1, z, x0, y1, z}, 4, color);
    assert_true(lr_mesh_set_floats(lr_node_mesh(node), LR_TEXCOORD0, texcoords, 4, 2));
    return node;
}

lr_node *add_rectangle(lr_node *parent, lr_rect rect, float z, lr_color color)
{
    return add_quad(parent, rect.x, rect.y, rect.x + rect.width, rect.y + rect.height, z, color);
}

lr_node *add_unlit_square(lr_node *parent, float half, float z, lr_color color)
{
    return unlit(add_quad(parent, -half, -half, half, half, z, color), color);
}
