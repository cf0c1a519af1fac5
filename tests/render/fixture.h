// What the frame's tests share: small meshes, a view, a back end that only counts, and draw lists laid out flat.
#pragma once

#include "math/bounds.h"
#include "support/frames.h"
#include "support/support.h"

// A square in the xy plane, from -half to half, facing +z, with texture coordinates from 0 to 1.
lr_mesh *square_mesh(lr_context *context, float half);
lr_node *square_node(lr_context *context, float half);

// Adds a child under a new transform, which it returns.
lr_node *add_at(lr_node *parent, lr_node *child, double x, double y, double z);

// 200 by 200 pixels, with ids, looking down -z from (0, 0, height) through a 90 degree lens.
test_view view_from(double height);

// Updates and builds, and fails the test on an error.
const lr_draw_list *build_at(lr_frame *frame, const test_view *view, double time);

// The mesh node of one of a list's instances, and the place of its origin in eye space.
lr_node *node_of(const lr_frame *frame, const lr_draw_list *list, size_t instance);
lr_vec3 origin_of(const lr_draw_list *list, size_t instance);

// The names of the mesh nodes, joined in the order of drawing.
const char *drawn_names(lr_frame *frame, const test_view *view, double time);

// Adds a square with this name at depth z, and returns the mesh node.
lr_node *add_named(lr_node *parent, const char *name, double z);

// Makes every record of a list resident, and counts those that are yet to be forgotten.
typedef struct counting_backend {
    lr_backend base;
    int meshes, textures, pipelines;
} counting_backend;

counting_backend make_counting_backend(void);
void count_records(counting_backend *backend, const lr_draw_list *list);

// Seeded, from 0 up to `limit`, and from `low` up to `high`.
uint32_t roll(uint64_t *seed, uint32_t limit);
double between(uint64_t *seed, double low, double high);
