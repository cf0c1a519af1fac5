// Drawing on the CPU back end, with any of its settings and at each instruction-set level.
#pragma once

#include "cpu/cpu.h"
#include "support/fixture.h"
#include "support/random.h"

// x and y count pixels, and z runs from -1, far, to 1.
test_view flat_view(int width, int height);

// In perspective, from the origin along -z.
test_view deep_view(int width, int height);

// Opens a fixture, and draws its first picture. `desc` may be NULL.
fixture *draw_on_cpu(lr_node *root, test_view view, const lr_cpu_desc *desc);

// Runs `check` on the scene's picture at each level that the processor has.
void at_every_level(lr_node *root, test_view view, void (*check)(const fixture *f, void *user), void *user);

// random_scene.c: overlapping meshes in many states, for deep_view.
lr_node *random_scene(lr_context *context, uint64_t seed);
