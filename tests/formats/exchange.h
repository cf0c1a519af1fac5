// What the tests of glTF and the other exchange formats share.
#pragma once

#include "formats/export/surface.h"
#include "loading.h"
#include <larch/animation.h>
#include <larch/image.h>

// A lit unit square from the origin in the xy plane, with texture coordinates, in a node of this name.
lr_node *exchange_square(lr_context *context, const char *name);

// A scene with a little of everything that glTF holds.
lr_node *exchange_scene(lr_context *context);

// Saves under a temporary name, and loads again. Both must succeed.
lr_node *exchange_round_trip(lr_node *scene, const char *name, const lr_save_desc *desc);

// The first mesh node at or under a node.
lr_node *exchange_first_mesh(lr_node *root);

void exchange_assert_extent(lr_node *scene, uint64_t triangles, lr_box box, double tolerance);
void exchange_assert_same_triangles(lr_node *a, lr_node *b, double tolerance);
