// Frames of one view, for tests that look at draw lists or drive a back end themselves.
#pragma once

#include "render/frame.h"

typedef struct test_view {
    lr_view_params params; // The picture has the size of its viewport.
    int samples;
    bool wait_for_tiles;
    size_t tile_memory;
} test_view;

// It has one sample, and waits for tiles.
test_view default_view(int width, int height);

const lr_draw_list *build_view(lr_frame *frame, const test_view *view, lr_error *error);

// What one of a list's draws is drawn with.
const lr_batch_state *state_of_draw(const lr_draw_list *list, size_t draw);
