// Drives `larch view` with a real mouse in a real window. A test waits until the part of the window that no panel
// covers is just what the renderer draws, smoothed, for the scene that it expects.
#pragma once

#include "support/desktop.h"
#include "support/models.h"
#include "support/parts.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// The pointer's y counts downwards, and a picture's upwards.
enum { WIDTH = 800, HEIGHT = 500, FIRST_ROW = 70, TREE = 300, ROW = 21, EYE = 281, FOOT = HEIGHT - 18 };

static const lr_rect open_part = {305, 130, 385, 340}, tree_part = {0, 230, 300, 210},
                     properties_part = {0, 0, 300, 200}, axes_part = {700, 5, 95, 95}, foot_part = {0, 0, 690, 37},
                     menu_part = {0, HEIGHT - 25, WIDTH, 25};

static const char *backend_name = "cpu";

typedef struct session {
    lr_context *context;
    lr_node *scene;
    lr_render_desc desc;
    lr_view_desc beside_tree;
    program viewer;
} session;

static session current;

static inline lr_node *create_block(lr_context *context, const char *name, lr_vec3 place, lr_color color)
{
    lr_node *box = lr_box_create(context, (lr_vec3){2, 2, 2}), *block = lr_place(box, lr_mat4_translation(place));
    lr_state_set_color(lr_node_state(box), color);
    lr_node_set_name(block, name);
    return block;
}

// Their box reaches from (-1, -1, -3) to (1, 1, 3).
static inline lr_node *create_blocks(lr_context *context, lr_color upper)
{
    lr_node *root = lr_group_create(context);
    lr_add_child(root, create_block(context, "Upper ##%s", (lr_vec3){0, 0, 2}, upper));
    lr_add_child(root, create_block(context, "Lower", (lr_vec3){0, 0, -2}, (lr_color){0, 1, 0, 1}));
    return root;
}

// Seen from a direction, the box's corners come to within 1.2 of the picture's edge.
static inline lr_viewpoint fitted(lr_vec3 center, lr_vec3 half, double right_degrees, double up_degrees)
{
    const lr_vec3 back =
        lr_quat_rotate(lr_quat_from_axis((lr_vec3){0, 0, 1}, right_degrees),
                       lr_quat_rotate(lr_quat_from_axis((lr_vec3){1, 0, 0}, -up_degrees), (lr_vec3){0, -1, 0}));
    const int width = current.desc.view_count ? WIDTH - TREE : WIDTH;
    lr_viewpoint viewpoint = lr_default_viewpoint();
    viewpoint.center = center;
    for (double near = 0, far = 100; far - near > 1e-12;) {
        const double distance = (near + far) / 2;
        viewpoint.eye = lr_vec3_add(center, lr_vec3_scale(back, distance));
        bool fits = true;
        for (int i = 0; i < 8; i++) {
            lr_vec3 corner = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
            lr_vec3 pixel = lr_viewpoint_project(viewpoint, width, HEIGHT, lr_vec3_add(center, corner));
            fits &= pixel.z > 0 && 1.2 * fmax(fabs(2 * pixel.x / width - 1), fabs(2 * pixel.y / HEIGHT - 1)) <= 1;
        }
        *(fits ? &far : &near) = distance;
    }
    return viewpoint;
}

static inline lr_viewpoint whole_from(double right_degrees, double up_degrees)
{
    return fitted((lr_vec3){0, 0, 0}, (lr_vec3){1, 1, 3}, right_degrees, up_degrees);
}

static inline int count_differing(lr_image *a, lr_image *b, lr_rect part)
{
    const uint8_t *first = lr_image_pixels(a), *second = lr_image_pixels(b);
    int count = 0;
    for (size_t y = (size_t)part.y; y < (size_t)part.y + (size_t)part.height; y++)
        for (size_t i = 3 * (y * WIDTH + (size_t)part.x), end = i + 3 * (size_t)part.width; i < end; i++)
            count += abs(first[i] - second[i]) > 2;
    return count;
}

// Rounding may move a sample or two across an edge.
static inline lr_image *wait_for_part(session *s, lr_image *picture, lr_rect part, bool same)
{
    for (time_t start = time(NULL);; usleep(20000)) {
        lr_image *now = capture_window(s->context);
        const int count = count_differing(now, picture, part);
        if ((count < 20) == same) return now;
        if (time(NULL) - start > 30) fail_msg("%d values differ in the part at %d, %d", count, part.x, part.y);
        lr_release(now);
    }
}

// The picture must be a new one.
static inline lr_image *expect_picture(session *s, const char *action, lr_image *picture)
{
    assert_true(count_differing(capture_window(s->context), picture, open_part) >= 20);
    if (action) xdotool("%s", action);
    return wait_for_part(s, picture, open_part, true);
}

static inline lr_image *expect(session *s, const char *action)
{
    return expect_picture(s, action, must_render(s->scene, &s->desc));
}

static inline lr_image *expect_outline(session *s, const char *action, lr_node *node)
{
    lr_renderer *renderer = lr_renderer_create(s->scene, &s->desc, NULL);
    assert_true(lr_renderer_highlight(renderer, &node, 1, NULL));
    return expect_picture(s, action, lr_renderer_picture(renderer, &s->desc, NULL));
}

// Gives the picture from before.
static inline lr_image *expect_change(session *s, const char *action, lr_rect part)
{
    lr_image *before = wait_until_still(s->context);
    xdotool("%s", action);
    wait_for_part(s, before, part, false);
    return before;
}

static inline void expect_toggle(session *s, const char *action, lr_rect part)
{
    lr_image *before = expect_change(s, action, part);
    xdotool("%s", action);
    wait_for_part(s, before, part, true);
}

// The scene moves over, with the same viewpoint.
static inline void open_tree(session *s, const char *action)
{
    s->beside_tree = lr_default_view_desc();
    s->beside_tree.viewport = (lr_rect){TREE, 0, WIDTH - TREE, HEIGHT};
    s->beside_tree.viewpoint = s->desc.viewpoint;
    s->desc.views = &s->beside_tree;
    s->desc.view_count = 1;
    expect(s, action);
}

static inline const char *click(int x, int y) { return formatted("mousemove %d %d click 1", x, y); }

static inline void save(session *s, lr_node *scene, const char *name)
{
    assert_true(lr_save(scene, temporary_path(name), NULL, NULL));
    s->scene = lr_load(s->context, temporary_path(name), NULL, NULL);
}

static inline session *open_scene(void **state, lr_node *scene, const char *name)
{
    session s = current = (session){.context = *state, .desc = lr_default_render_desc()};
    save(&s, scene, name);
    s.desc.backend = strcmp(backend_name, "gl") == 0 ? LR_BACKEND_GL : LR_BACKEND_CPU;
    s.desc.width = WIDTH;
    s.desc.height = HEIGHT;
    s.desc.samples = 4;
    s.desc.viewpoint = whole_from(35, 25);
    s.viewer = open_window(s.context,
                           WORDS(build_path("larch"), "view", name, "--size", "800x500", "--backend", backend_name));
    current = s;
    return &current;
}

static inline session *open_blocks(void **state)
{
    session *s = open_scene(state, create_blocks(*state, (lr_color){1, 0, 0, 1}), "b.osgb");
    wait_for_part(s, must_render(s->scene, &s->desc), open_part, true);
    return s;
}

static inline outcome finish(session *s)
{
    outcome result = close_window(s->viewer);
    s->viewer.process = 0;
    assert_int_equal(result.status, 0);
    return result;
}

// A test that has failed must not leave its window to the next.
static inline int clean_up(void **state)
{
    if (current.viewer.process && kill(current.viewer.process, SIGKILL) == 0) finish_program(current.viewer);
    current.viewer.process = 0;
    return destroy_context(state);
}

#define WINDOW_TEST(function) cmocka_unit_test_setup_teardown(function, create_context, clean_up)
