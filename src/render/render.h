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

struct lr_renderer {
    lr_object object;
    lr_destroy_hook closing;
    lr_node *root;
    lr_frame *frame;
    lr_backend *backend; // NULL until the choice is made.
    lr_statistics statistics;
    int width, height; // Of the latest frame. 0 if there is none.
    bool embedded;
    bool busy; // Callbacks run while it is.
    lr_renderer_owner owner;
};

// A renderer with no back end yet.
lr_renderer *lr_renderer_prepare(lr_node *root, lr_error *error);

// Whether `auto` should try OpenGL, judged by the scene at the frame's last update. It starts no driver.
bool lr_renderer_may_want_opengl(const lr_renderer *renderer);

// LR_BACKEND_AUTO here means OpenGL, failing where the CPU would do better. An embedded one uses the current context.
bool lr_renderer_start(lr_renderer *renderer, lr_backend_kind kind, bool embedded, lr_error *error);

// Frees the frame and the back end. From then on the renderer refuses to draw.
void lr_renderer_close(lr_renderer *renderer);

bool lr_render_desc_check(const lr_render_desc *desc, lr_error *error);

// Every use of the frame or the back end lies between these. They hold the window's context, and keep the renderer and
// its owner alive though a callback releases them. The second passes `result` on, and may free the renderer.
bool lr_renderer_begin(lr_renderer *renderer, lr_error *error);
bool lr_renderer_end(lr_renderer *renderer, bool result);

// Starts to draw a frame. One for a picture is of the desc's kind, and waits for its tiles.
bool lr_renderer_submit(lr_renderer *renderer, const lr_render_desc *desc, bool for_picture, lr_error *error);

// Waits until the frame has been drawn.
void lr_renderer_finish(lr_renderer *renderer);

// Copies out the latest frame's colours, with the bottom row first.
bool lr_renderer_read_rgba(lr_renderer *renderer, void *pixels, lr_error *error);

// For OpenGL: copies them into one of the current context's framebuffers.
void lr_renderer_present(lr_renderer *renderer, unsigned framebuffer);

// viewpoint.c. A viewpoint is unset while it asks for the whole scene to be framed.
bool lr_viewpoint_is_unset(const lr_viewpoint *viewpoint);
bool lr_viewpoint_check(const lr_viewpoint *viewpoint, lr_error *error);
lr_mat4 lr_viewpoint_projection(const lr_viewpoint *viewpoint, double aspect);
