// A small orthographic view of a square, drawn by both back ends, for tests that know their pixels.
#pragma once

#include "support/support.h"
#include <larch/render.h>
#include <larch/shader.h>

// The picture shows x and y from -1 to 1, from an eye at z = 5.
enum { SIDE = 64 };

typedef struct stage {
    lr_context *context;
    lr_node *root, *square; // The square fills the picture. It faces +z, and has coordinates from 0 to 1 in set 0.
    lr_mesh *mesh;
    lr_state *state; // The square's.
    lr_render_desc desc;
    bool gl_only;
    lr_renderer *renderers[2];
    lr_image *pictures[2];
} stage;

#define STAGE_TEST(function) cmocka_unit_test_setup_teardown(function, create_stage, destroy_stage)
int create_stage(void **state);
int destroy_stage(void **state);

// Runs the tests on the driver as it is, and then held to OpenGL 3.3.
int run_on_both_versions(const struct CMUnitTest *tests, size_t count);

lr_mesh *create_square(lr_context *context, float half_side, float z);
lr_node *add_square(stage *s, lr_node *parent, float half_side, float z, lr_color color);
void unlit(stage *s, lr_color color);

// Sets a texture of RGBA bytes that is sampled at the nearest texel.
lr_texture set_texels(stage *s, int unit, int width, int height, const uint8_t *rgba);

void draw(stage *s);

// About the latest pictures, at a point of the view.
#define assert_pixel(s, x, y, ...) check_pixel(s, x, y, (lr_color){__VA_ARGS__, 0}, 0.012, __FILE__, __LINE__)
void check_pixel(const stage *s, double x, double y, lr_color color, double tolerance, const char *file, int line);
lr_color pixel_of(const stage *s, int backend, double x, double y);

// Draws, and checks the middle.
#define assert_draws(s, ...) (draw(s), assert_pixel(s, 0, 0, __VA_ARGS__))

// How many pixels of OpenGL's picture are not black.
int count_lit(const stage *s);

// The mesh node at a pixel of OpenGL's picture of ids, or NULL.
lr_node *node_at(const stage *s, int x, int y);
