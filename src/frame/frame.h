// The compiled frame: follows a scene's edits, and turns it into a draw list for any view.
#pragma once

#include "frame/backend.h"
#include <larch/pick.h>

typedef struct lr_frame lr_frame;

// What a viewer may force on the whole scene. Protected settings resist it.
typedef struct lr_overrides {
    lr_polygon_mode polygon_mode; // 0: the scene's own.
    bool no_lighting, no_textures;
    bool no_headlight;
    bool shadows; // Every directional and spot light casts them. A scene with no such light gets a sun.
} lr_overrides;

typedef struct lr_frame_view {
    lr_mat4 view, projection;
    int width, height, samples;
    lr_color background; // Unless a clear node gives another.
    bool transparent;    // Clears to (0, 0, 0, 0) whatever the background, and keeps coverage in alpha.
    bool fit_depth;      // Moves the projection's near and far planes to fit what is seen.
    bool keep_depth, ids;
    uint32_t mask;
    double lod_scale;     // Multiplies the distances, and divides the sizes, by which LODs choose.
    double small_feature; // Pixels. What is smaller is left out.
    lr_overrides overrides;
    bool wait_for_tiles; // Otherwise they load in the background, and coarser levels stand in.
    size_t tile_memory;  // The most bytes for a paged scene. 0: all tiles in sight, and others up to 1 GiB in all.
} lr_frame_view;

// Of the latest list, but for the totals.
typedef struct lr_frame_statistics {
    uint64_t occurrences, meshes, states; // Totals: paths to meshes, and distinct meshes and resolved states.
    uint64_t instances, batches, passes;
    uint64_t triangles, lines, points;
    uint64_t tiles_pending, tiles_loaded;
    uint64_t tile_bytes, fixed_bytes; // What a paged scene counts for in the budget: its tiles, and the rest.
    double update_seconds, build_seconds;
} lr_frame_statistics;

// OpenSceneGraph's: its background, fitted depth, small features of 2 pixels. The matrices are the identity, and it
// waits for tiles.
lr_frame_view lr_default_frame_view(int width, int height);

// Holds a reference to the root, and compiles it at the first update. NULL when memory runs out.
lr_frame *lr_frame_create(lr_node *root);

// The back end that is told when records retire, and that must outlive the frame. It may be set once, before the
// first list is drawn, so that the choice can depend on the compiled scene.
void lr_frame_set_backend(lr_frame *frame, lr_backend *backend);
void lr_frame_destroy(lr_frame *frame);

// Runs the components, takes in the edits, and moves what follows a path. After a failure, a later call starts afresh.
bool lr_frame_update(lr_frame *frame, double time, lr_error *error);

// Culls and sorts the scene as it stood at the last update, after which it must not have been edited.
const lr_draw_list *lr_frame_build(lr_frame *frame, const lr_frame_view *view, lr_error *error);

// Whether another update could change the picture: something is animated, or a node, state, mesh or image was edited.
bool lr_frame_is_moving(const lr_frame *frame);

// Whether the scene had a user's own shader at the last update.
bool lr_frame_has_shaders(const lr_frame *frame);

// The projection of the latest list's main passes, with its fitted planes: for turning depths into distances.
lr_mat4 lr_frame_projection(const lr_frame *frame);

// Writes the path from the root to the mesh node with this id, if `capacity` is enough, and returns its length, or 0
// for an unknown id. In an unedited scene with nothing to page, ids count the paths to mesh nodes in order, from 1.
size_t lr_frame_path(const lr_frame *frame, uint32_t id, lr_node **path, size_t capacity);

lr_frame_statistics lr_frame_statistics_of(const lr_frame *frame);

// The nearest hit under a point of the latest list's screen, in pixels from its lower left corner, with that view's
// LODs and billboards. A miss leaves hit->node NULL. lr_frame_path gives the path, from hit->id.
bool lr_frame_pick_pixel(lr_frame *frame, double x, double y, lr_hit *hit, lr_error *error);
