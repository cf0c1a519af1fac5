// Small scenes whose pictures can be worked out by hand.
#pragma once

#include "support/programs.h"
#include <larch/larch.h>

// A square of this side and colour, unlit, that faces -y, with its centre at a point.
lr_node *create_card(lr_context *context, const char *name, double side, lr_vec3 center, lr_color color);

// A red card of side 2 at the origin, "far", and before its upper right a green one of side 1 at y = -2, "near".
lr_node *create_cards(lr_context *context);

// A lit, textured torus beside a box.
lr_node *create_toy(lr_context *context);

// From (0, -10, 0) to the origin, 160x120. At the origin, 20 pixels are one unit.
lr_render_desc front_view(lr_backend_kind backend);

lr_image *must_render(lr_node *scene, const lr_render_desc *desc);
void assert_pixel(lr_image *picture, int x, int y, lr_color expected);
