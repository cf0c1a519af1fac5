// Pictures and scenes that the tests of the effects share.
#pragma once

#include "draw_lists.h"
#include <stdlib.h>

enum { WIDTH = 200, HEIGHT = 160, PIXELS = WIDTH * HEIGHT };

static const lr_color white = {1, 1, 1, 1};

// The top row comes first.
typedef struct shot {
    uint8_t colors[HEIGHT][WIDTH][3];
    lr_viewpoint viewpoint;
} shot;

static inline lr_render_desc desc_from(const fixture *f, lr_vec3 eye, lr_vec3 center)
{
    lr_render_desc desc = lr_default_render_desc();
    desc.backend = f->backend_kind;
    desc.width = WIDTH;
    desc.height = HEIGHT;
    desc.background = (lr_color){0, 0, 1, 1};
    desc.viewpoint.eye = eye;
    desc.viewpoint.center = center;
    if (eye.x == center.x && eye.y == center.y) desc.viewpoint.up = (lr_vec3){0, 1, 0};
    return desc;
}

static inline void capture(const fixture *f, const lr_render_desc *desc, lr_sensor_arrays arrays)
{
    lr_error error = {0};
    arrays.width = desc->width, arrays.height = desc->height;
    lr_renderer *renderer = lr_renderer_create(f->root, desc, &error);
    if (!renderer || !lr_renderer_capture(renderer, desc, &arrays, &error)) fail_msg("%s", error.message);
    lr_release(renderer);
}

static inline shot take(const fixture *f, const lr_render_desc *desc)
{
    shot taken = {.viewpoint = desc->viewpoint};
    capture(f, desc, (lr_sensor_arrays){.color = &taken.colors[0][0][0]});
    return taken;
}

static inline const uint8_t *color_of(const shot *s, lr_vec3 point)
{
    const lr_vec3 at = lr_viewpoint_project(s->viewpoint, WIDTH, HEIGHT, point);
    assert_true(at.x >= 0 && at.x < WIDTH && at.y >= 0 && at.y < HEIGHT);
    return s->colors[HEIGHT - 1 - (int)at.y][(int)at.x];
}

static inline int red_of(const shot *s, lr_vec3 point) { return color_of(s, point)[0]; }

// The darkest of the nine pixels there, the background apart.
static inline int darkest_near(const shot *s, lr_vec3 point)
{
    int least = 255;
    for (int i = 0; i < 9; i++) {
        const uint8_t *color = color_of(s, point) + 3 * ((ptrdiff_t)(i / 3 - 1) * WIDTH + i % 3 - 1);
        least = LR_MIN(least, color[2]);
    }
    return least;
}

static inline int count_unlike(const shot *a, const shot *b, int tolerance)
{
    int count = 0;
    for (int i = 0; i < PIXELS; i++) {
        const uint8_t *x = a->colors[i / WIDTH][i % WIDTH], *y = b->colors[i / WIDTH][i % WIDTH];
        count += abs(x[0] - y[0]) > tolerance || abs(x[1] - y[1]) > tolerance || abs(x[2] - y[2]) > tolerance;
    }
    return count;
}

static inline lr_node *add_box(lr_node *parent, lr_vec3 size, lr_vec3 at)
{
    return add_at(parent, unlit(lr_box_create(lr_context_of(parent), size), white), at.x, at.y, at.z);
}

static inline void empty(fixture *f)
{
    while (lr_child_count(f->root)) lr_remove_child_at(f->root, 0);
}

enum { PANES = 6 };

// A white floor at z = 0, which meets a wall at y = 2. A block hovers far above it, in front of its left side.
static inline lr_render_desc build_corner(fixture *f, double scale, bool orthographic)
{
    empty(f);
    lr_node *all = lr_add_child(f->root, lr_transform_create(f->context));
    lr_transform_set_scale(all, (lr_vec3){scale, scale, scale});
    add_box(all, (lr_vec3){40, 40, 1}, (lr_vec3){0, 0, -0.5});
    add_box(all, (lr_vec3){40, 1, 20}, (lr_vec3){0, 2.5, 9});
    add_box(all, (lr_vec3){0.5, 0.5, 0.5}, (lr_vec3){-1, -6, 4});
    lr_render_desc desc = desc_from(f, (lr_vec3){0, -12 * scale, 12 * scale}, (lr_vec3){0});
    desc.viewpoint.ortho_height = orthographic ? 9 * scale : 0;
    desc.ambient_occlusion = true;
    return desc;
}

static inline lr_color color_of_pane(int i)
{
    return (lr_color){(float)((i + 1) & 1), (float)((i + 1) >> 1 & 1), (float)((i + 1) >> 2), 0.4f};
}

// They cross like a star, so that each is in front on one side and behind on the other.
static inline void add_panes(lr_node *parent, int count, bool backwards, bool writes_depth)
{
    for (int k = 0; k < count; k++) {
        const int i = backwards ? count - 1 - k : k;
        const float rise = 0.3f * (float)i, corners[] = {-2, -1, -rise, 2, -1, rise, -2, 1, -rise, 2, 1, rise};
        lr_state *own = lr_node_state(add_shape(parent, LR_TRIANGLE_STRIP, corners, 4, color_of_pane(i % PANES)));
        lr_state_set_transparent(own);
        lr_state_enable(own, LR_MODE_LIGHTING, false);
        lr_state_set_depth(own, LR_LESS, writes_depth);
    }
}

// Level ground of white points, which is a unit higher where x is positive.
static inline void add_terrace(lr_node *parent)
{
    enum { SIDE = 201 };
    static float points[SIDE * SIDE][3];
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int column = i % SIDE - SIDE / 2, row = i / SIDE - SIDE / 2;
        memcpy(points[i], (float[]){(float)column / 50, (float)row / 50, column > 0}, sizeof *points);
    }
    lr_state_set_point_size(
        lr_node_state(unlit(add_shape(parent, LR_POINTS, *points, (size_t)SIDE * SIDE, white), white)), 2);
}
