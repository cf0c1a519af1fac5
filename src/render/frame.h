// A frame joins the parts that turn a scene into draw lists: one compiled scene, one pager, one planner, and any number
// of views.
#pragma once

#include "paging/paging.h"
#include "query/query.h"

typedef struct lr_frame lr_frame;

typedef struct lr_frame_params {
    lr_picture_params picture;
    const lr_view_params *views; // A view's caches go by its place here.
    size_t view_count;           // At least 1.
    bool wait_for_tiles;         // Otherwise they load in the background, and coarser levels stand in.
    size_t tile_memory;          // The pager's budget.
} lr_frame_params;

typedef struct lr_frame_statistics {
    uint64_t instances, batches, triangles; // Of the latest list.
    lr_paging_totals tiles;
    double update_seconds, build_seconds;
} lr_frame_statistics;

// Holds a reference to the root, and compiles it at the first update. NULL when memory runs out.
lr_frame *lr_frame_create(lr_node *root);
void lr_frame_destroy(lr_frame *frame);

// The back end must outlive the frame. It may be set once, after an update, so that the choice can depend on the scene.
void lr_frame_set_backend(lr_frame *frame, lr_backend *backend);

// For a caller that draws again when the statistics say that the tiles were over budget.
void lr_frame_omit_budget_warning(lr_frame *frame);

// See `outer_depth` in lr_compiled.
void lr_frame_set_outer_depth(lr_frame *frame, size_t depth);

// From now on, an update leaves out each user's callback that another frame that shares them has run for the same time,
// after this call and after this frame's last update.
void lr_frame_share_callbacks(lr_frame *frame);

// Runs the components, takes in the edits, and moves what follows a path. After a failure, a later call starts afresh.
bool lr_frame_update_for(lr_frame *frame, lr_update_kind kind, double time, lr_error *error);

static inline bool lr_frame_update(lr_frame *frame, double time, lr_error *error)
{
    return lr_frame_update_for(frame, LR_UPDATE_FRAME, time, error);
}

// After an update: turns on what the desc's look asks for in this scene.
bool lr_frame_apply_look(lr_frame *frame, lr_render_desc *desc, lr_error *error);

// studio_look.c. False when memory runs out.
bool lr_add_studio_look(lr_compiled *scene, lr_render_desc *desc);

// The first step of a build, which loads the tiles that it waits for. It may be taken before, to see what they hold.
bool lr_frame_prepare(lr_frame *frame, const lr_frame_params *params, lr_error *error);

// Culls and sorts the scene as it stood at the last update, after which it must not have been edited.
const lr_draw_list *lr_frame_build(lr_frame *frame, const lr_frame_params *params, lr_error *error);

// Whether another update could change the picture: something is animated, or a node, state, mesh or image was edited.
bool lr_frame_is_moving(const lr_frame *frame);

// Whether what the updates have taken in differs from the latest list, or tiles are on their way.
bool lr_frame_is_outdated(const lr_frame *frame);

const lr_compiled *lr_frame_scene(const lr_frame *frame);
const lr_render_target *lr_frame_picture(const lr_frame *frame);
lr_frame_statistics lr_frame_statistics_of(const lr_frame *frame);

// Both take in any edits first, and load the finest tiles along the way, except for an outline.

// With no view, after an update. Tiles that earlier calls loaded may be evicted.
bool lr_frame_pick_segments(lr_frame *frame, const lr_segment_query *query, lr_error *error);

// From the latest picture that was not drawn aside. It fills in the query's views: those that show at its first point,
// or with none there, all.
bool lr_frame_pick_picture(lr_frame *frame, lr_picture_query_fn *find, lr_picture_query query, lr_error *error);

// Meets the finest of the tiles that are at hand, and so never waits for a file.
bool lr_frame_pick_loaded(lr_frame *frame, const lr_segment_query *query, lr_error *error);

// Lends what the latest pick listed.
const lr_hit *lr_frame_hits(const lr_frame *frame, size_t *count);
