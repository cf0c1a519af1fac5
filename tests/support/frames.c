// See frames.h.
#include "frames.h"

test_view default_view(int width, int height) { return (test_view){lr_default_view_params(width, height), 1, true, 0}; }

const lr_draw_list *build_view(lr_frame *frame, const test_view *view, lr_error *error)
{
    lr_picture_params picture = {view->params.viewport.width, view->params.viewport.height, view->samples,
                                 LR_PIXELS_RGBA};
    return lr_frame_build(frame, &(lr_frame_params){picture, &view->params, 1, view->wait_for_tiles, view->tile_memory},
                          error);
}

const lr_batch_state *state_of_draw(const lr_draw_list *list, size_t draw)
{
    const lr_batch *batch = list->batches;
    while (draw >= batch->first_draw + batch->draw_count) batch++;
    return &list->states[batch->state];
}
