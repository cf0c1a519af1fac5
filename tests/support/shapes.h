// Flat shapes to build scenes from.
#pragma once

#include "support/support.h"
#include <larch/node.h>

// In the xy plane, from -half to half, facing +z, with texture coordinates from 0 to 1. NULL when memory runs out.
lr_mesh *square_mesh(lr_context *context, float half);
lr_node *square_node(lr_context *context, float half);

// Adds a child under a new transform, which it returns.
lr_node *add_at(lr_node *parent, lr_node *child, double x, double y, double z);

lr_node *unlit_group(lr_context *context);

// Gives a mesh node's mesh one colour, turns its lighting off, and returns it.
lr_node *unlit(lr_node *node, lr_color color);

// Each adds a mesh node, and returns it. The last two have texture coordinates from 0 to 1.
lr_node *add_shape(lr_node *parent, lr_primitive_mode mode, const float *positions, size_t count, lr_color color);
lr_node *add_rectangle(lr_node *parent, lr_rect rect, float z, lr_color color);
lr_node *add_unlit_square(lr_node *parent, float half, float z, lr_color color);
