// Draws scenes on the CPU back end, with any of its settings, and keeps the pictures for tests to look at.
#pragma once

#include "cpu/cpu.h"
#include "support/frames.h"
#include "support/support.h"

typedef struct studio {
    lr_frame *frame;
    lr_backend *backend;
    test_view view;
    uint32_t *colors; // 0xAABBGGRR.
    float *depths;    // These two only where the view asks for them.
    uint32_t *ids;
} studio;

// x and y count pixels, and z runs from -1, far, to 1. The background is black.
test_view flat_view(int width, int height);

// From the origin along -z.
test_view deep_view(int width, int height);

// `desc` may be NULL. It draws the first picture.
studio open_studio(lr_node *root, test_view view, const lr_cpu_desc *desc);
void draw_again(studio *self);
void close_studio(studio *self);

// Without alpha: 0xBBGGRR.
uint32_t color_at(const studio *self, int x, int y);
size_t count_color(const studio *self, uint32_t color);

// Runs `check` on the scene's picture at each instruction-set level that the processor has.
void at_every_level(lr_node *root, test_view view, void (*check)(const studio *picture, void *user), void *user);

// A group with lighting off.
lr_node *unlit_group(lr_context *context);

// Each adds a mesh node, and returns it. A rectangle has texture coordinates from 0 to 1.
lr_node *add_shape(lr_node *parent, lr_primitive_mode mode, const float *positions, size_t count, lr_color color);
lr_node *add_rectangle(lr_node *parent, lr_rect rect, float z, lr_color color);

// From a seed that it advances.
double random_between(uint64_t *seed, double low, double high);

// random_scene.c: overlapping meshes in many states, for deep_view.
lr_node *random_scene(lr_context *context, uint64_t seed);
