// For the tests that read draw lists, and draw nothing.
#pragma once

#include "math/bounds.h"
#include "support/fixture.h"
#include "support/random.h"

// 200 by 200 pixels, with ids, looking down -z from (0, 0, height) with a field of view of 90 degrees.
test_view view_from(double height);

// Adds a square with this name at depth z, and returns the mesh node.
lr_node *add_named(lr_node *parent, const char *name, double z);

// Builds a list, and joins the names of its mesh nodes in the order of drawing.
const char *drawn_names(fixture *f, double time);

// The mesh node of one of a list's instances, and the place of its origin in eye space.
lr_node *node_of(const fixture *f, const lr_draw_list *list, size_t instance);
lr_vec3 origin_of(const lr_draw_list *list, size_t instance);

// What one of a list's draws is drawn with.
const lr_batch_state *state_of_draw(const lr_draw_list *list, size_t index);

// Makes every record of a list resident, and counts those that are yet to be forgotten.
typedef struct counting_backend {
    lr_backend base;
    int meshes, textures, pipelines;
} counting_backend;

counting_backend make_counting_backend(void);
void count_records(counting_backend *backend, const lr_draw_list *list);
