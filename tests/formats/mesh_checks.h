// What the tests of OBJ, PLY and STL share.
#pragma once

#include "exchange.h"

// Loads text as a temporary file of this name. It must load, or be refused with this reason at this place.
lr_node *load_model_text(lr_context *context, const char *name, const char *text);
void assert_model_refused(lr_context *context, const char *name, const char *text, const char *reason,
                          const char *place);

// The mesh node with this number, in the order of the graph.
lr_node *mesh_node_at(lr_node *scene, size_t number);

// An attribute at a corner of a mesh node's primitives.
lr_vec4 corner_value(lr_node *node, lr_attribute attribute, size_t corner);
#define assert_corner(node, attribute, corner, ...) \
    assert_near(distance_between(corner_value(node, attribute, corner), (lr_vec4){__VA_ARGS__}), 0, 1e-6)
double distance_between(lr_vec4 a, lr_vec4 b);

const lr_material *classic_material_of(const lr_node *node);
const lr_texture *texture_of(const lr_node *node, int unit);

// Saves a temporary PNG of one row of pixels.
void write_row_of_pixels(lr_context *context, const char *name, lr_pixel_format format, int width,
                         const uint8_t *pixels);
