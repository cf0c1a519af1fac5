// A small square picture, with views of it and squares to draw in it.
#pragma once

#include "draw_lists.h"

enum { SIDE = 96, ALL_OUTPUTS = (1 << LR_OUTPUT_COUNT) - 1 };

static inline fixture *square_picture(void **state)
{
    fixture *f = *state;
    f->view = plain_view(SIDE, SIDE);
    f->time = 1;
    return f;
}

static inline lr_view_params looking(lr_vec3 camera, lr_vec3 center, lr_vec3 up)
{
    lr_view_params view = plain_view(SIDE, SIDE).params;
    view.view = lr_mat4_look_at(camera, center, up);
    view.projection = lr_mat4_perspective(90, 1, 1, 1000);
    view.small_feature = 0;
    return view;
}

static inline lr_view_params from_above(double height)
{
    return looking((lr_vec3){0, 0, height}, (lr_vec3){0, 0, 0}, (lr_vec3){0, 1, 0});
}

static inline lr_node *add_square(fixture *f, float half, lr_vec3 at, lr_color color)
{
    lr_node *square = square_node(f->context, half);
    lr_state_set_color(lr_node_state(square), color);
    lr_state_enable(lr_node_state(square), LR_MODE_LIGHTING, false);
    add_at(f->root, square, at.x, at.y, at.z);
    return square;
}

static inline size_t pixel(int x, int y) { return (size_t)y * SIDE + (size_t)x; }
enum { MIDDLE = SIDE / 2 * SIDE + SIDE / 2 };

static inline lr_color color_of_cell(int i) { return (lr_color){(float)(i % 32) / 31, (float)(i >> 5) / 31, 0.2f, 1}; }
