// The inside of a renderer: a frame joined to a back end.
#pragma once

#include "base/object.h"
#include "render/frame.h"
#include <larch/render.h>

// The viewer that a renderer draws for. Zeroed, there is none.
typedef struct lr_renderer_owner {
    void *object; // Kept alive while the renderer is in use.
    // Make its window's OpenGL context current, and undo that. They nest.
    void (*enter)(void *object), (*leave)(void *object);
    size_t own_depth; // How many nodes at the start of each path are the viewer's, not the user's.
} lr_renderer_owner;

typedef struct lr_view_list {
    LR_LIST(lr_view_desc) requests;
    LR_LIST(lr_view_params) eyes; // One for each request, or in stereo two: the right eye's, and then the left's.
} lr_view_list;

struct lr_renderer {
    lr_object object;
    lr_destroy_hook closing;
    lr_node *root;
    lr_frame *frame;
    lr_backend *backend; // NULL until the choice is made.
    lr_statistics statistics;
    int width, height;                 // Of the latest frame. 0 if there is none.
    lr_texture_record *colors;         // The latest frame's. NULL if that was a picture without them.
    lr_view_list views, picture_views; // Of the latest frame, and of pictures that are drawn aside from it.
    double time;                       // Of the latest frame, or of an update since.
    bool updated;                      // The program has brought the scene to that time, for the next frame.
    bool shows_frames;                 // It has been asked for one, so pictures are drawn aside.
    bool embedded;
    int gpu; // As in lr_render_desc, like the next.
    bool keeps_context;
    bool busy; // Callbacks run while it is.
    lr_renderer_owner owner;

    lr_markings markings;
    lr_table highlight_table; // By path: one more than an index of the markings' highlights.
    bool markings_changed;    // Since the latest frame.
};

// A renderer with no back end yet.
lr_renderer *lr_renderer_prepare(lr_node *root, lr_error *error);

// Whether `auto` should try OpenGL, judged by the scene at the frame's last update. It starts no driver.
bool lr_renderer_may_want_opengl(const lr_renderer *renderer);

// LR_BACKEND_AUTO here means OpenGL, failing where the CPU would do better. An embedded one uses the current context.
bool lr_renderer_start(lr_renderer *renderer, lr_backend_kind kind, bool embedded, lr_error *error);

// Starts the desc's back end with no window, unless the choice is left to the first frame.
bool lr_renderer_start_headless(lr_renderer *renderer, const lr_render_desc *desc, lr_error *error);

// Frees the frame and the back end. From then on the renderer refuses to draw.
void lr_renderer_close(lr_renderer *renderer);

// Every use of the frame or the back end lies between these. They hold the window's context, and keep the renderer and
// its owner alive though a callback releases them. The second passes `result` on, and may free the renderer.
bool lr_renderer_begin(lr_renderer *renderer, lr_error *error);
bool lr_renderer_end(lr_renderer *renderer, bool result);

// lr_renderer_update, between those two.
bool lr_renderer_advance(lr_renderer *renderer, double time, lr_error *error);

// Fails if there is no frame to pick from. Takes the scene back to the frame's time, if a picture has moved it.
bool lr_renderer_prepare_to_pick(lr_renderer *renderer, lr_error *error);

// Starts to draw a frame, with the tiles that are at hand. `awaited`: it returns only when that is finished.
bool lr_renderer_submit(lr_renderer *renderer, const lr_render_desc *desc, bool awaited, lr_error *error);

// What a picture is to hold, and where it goes.
typedef struct lr_picture_request {
    lr_readback outputs[LR_OUTPUT_COUNT];
    bool transparent, labels; // The second: in place of ids.
} lr_picture_request;

// Draws a picture, once its tiles have arrived. The desc has been checked.
bool lr_renderer_expose(lr_renderer *renderer, const lr_render_desc *desc, lr_picture_request request, lr_error *error);

// Copies out the latest frame's colours, with the bottom row first.
bool lr_renderer_read_rgba(lr_renderer *renderer, void *pixels, lr_error *error);

// For OpenGL: copies them into one of the current context's framebuffers.
void lr_renderer_present(lr_renderer *renderer, unsigned framebuffer);

// desc.c
bool lr_render_desc_check(const lr_render_desc *desc, lr_error *error);
// For a view whose viewport has its size. The index is for the message.
bool lr_view_check(const lr_render_desc *desc, lr_view_desc view, size_t index, lr_error *error);
// One of the desc's views, or its own viewpoint as view 0, with the size of its viewport filled in.
lr_view_desc lr_view_in(const lr_render_desc *desc, size_t index);
double lr_convergence_of(const lr_render_desc *desc, const lr_viewpoint *viewpoint);

// views.c. The first comes before the update, so that framing does not follow an animation, and the second after it.
bool lr_begin_views(lr_view_list *views, lr_node *root, const lr_render_desc *desc, lr_error *error);
bool lr_finish_views(lr_view_list *views, const lr_compiled *scene, const lr_render_desc *desc, lr_error *error);
void lr_free_views(lr_context *context, lr_view_list *views);
// The topmost view under a point of the latest frame that is no overlay, or in stereo one of its eyes. Or NULL.
const lr_view_params *lr_eye_at(const lr_renderer *renderer, double x, double y);

// highlights.c. The first refuses what is no path. The second copies one and holds its nodes, or gives NULL.
bool lr_check_path(lr_renderer *renderer, lr_node *const *path, size_t count);
lr_node **lr_hold_path(lr_context *context, lr_node *const *path, size_t count);
void lr_release_path(lr_context *context, lr_node **path, size_t count);

// gizmo.c. Finds their targets, once the scene has been brought to its time.
void lr_locate_gizmos(lr_renderer *renderer);

// viewpoint.c. A viewpoint is unset while it asks for the whole scene to be framed.
bool lr_viewpoint_is_unset(const lr_viewpoint *viewpoint);
// Of the line of sight, in degrees above the level.
double lr_viewpoint_pitch(const lr_viewpoint *viewpoint);
// At its centre, in the scene's units.
double lr_viewpoint_height_shown(const lr_viewpoint *viewpoint);
// The same view, by its eye, centre and up.
lr_viewpoint lr_viewpoint_without_pose(lr_viewpoint viewpoint);

// projection.c
bool lr_matrix_is_given(const lr_mat4 *matrix); // It is not all zeros.
// NULL for a sound viewpoint. Otherwise words that follow "the viewpoint".
const char *lr_viewpoint_fault(const lr_viewpoint *viewpoint);
lr_mat4 lr_viewpoint_eye_to_world(const lr_viewpoint *viewpoint);
// The default view of this size, with the viewpoint's matrices.
lr_view_params lr_view_through(const lr_viewpoint *viewpoint, int width, int height);
// Between the world and the picture's pixels, whose z is a distance along the line of sight.
lr_vec3 lr_project_point(const lr_view_params *view, lr_vec3 point);
lr_vec3 lr_unproject_pixel(const lr_view_params *view, lr_vec3 pixel);
