// Drawing small pictures and comparing them.
#pragma once

#include "support/support.h"

#include <larch/larch.h>

// A test whose `*state` is a studio, once for each back end.
#define ON_BOTH_BACKENDS(function)                                       \
    {#function " (cpu)", function, open_cpu_studio, close_studio, NULL}, \
    {                                                                    \
#function " (gl)", function, open_gl_studio, close_studio, NULL  \
    }

typedef struct studio {
    lr_context *context;
    lr_render_desc desc; // 128 pixels square, on black, with a 90 degree view along -z from the origin.
} studio;

int open_cpu_studio(void **state);
int open_gl_studio(void **state);
int close_studio(void **state);

lr_image *shoot(const studio *place, lr_node *root);

// Pixels in which a channel differs by more than `tolerance` 255ths.
int count_differences(lr_image *a, lr_image *b, int tolerance);

// The mean place of the pixels whose red is at least `least_red`, from the lower left corner. There must be some.
lr_vec2 center_of_red(lr_image *picture, double least_red, lr_rect region);
