// The scene of the tests that know their pixels: a square that fills a small orthographic view.
#pragma once

#include "support/fixture.h"

enum { SIDE = 64 };

// It shows x and y from -1 to 1, from a camera on the z axis.
test_view view_from_z(double z);

// Sets the view from z = 5, and adds the square. It faces +z, and has normals and texture coordinates from 0 to 1.
lr_node *add_backdrop(fixture *f);

// Sets a texture of RGBA bytes that is sampled at the nearest texel.
lr_texture set_texels(lr_node *node, int unit, int width, int height, const uint8_t *rgba);

// The colour at a point of the view.
lr_color color_in_view(const fixture *f, double x, double y);
#define assert_color(f, x, y, ...) check_color(f, x, y, (lr_color){__VA_ARGS__, 0}, 0.012, __FILE__, __LINE__)
void check_color(const fixture *f, double x, double y, lr_color color, double tolerance, const char *file, int line);

// Draws, and checks the middle.
#define assert_draws(f, ...) (draw(f), assert_color(f, 0, 0, __VA_ARGS__))

// How many pixels are not black.
size_t count_lit(const fixture *f);

// Draws with ids, and gives the mesh node at a pixel, or NULL.
lr_node *draw_and_find_node(fixture *f, int x, int y);

// Runs the tests on the driver as it is, and then held to OpenGL 3.3.
int run_on_both_versions(const struct CMUnitTest *tests, size_t count);
