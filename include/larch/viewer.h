// A window that shows a scene, with camera controls, statistics and help. docs/viewer.md lists its keys.
//
// Windows belong to the program's main thread. Pixels are the screen's own, counted from the lower left corner.
#pragma once

#include "controls.h"
#include "io.h"

typedef struct lr_viewer lr_viewer;

// Returns true if it has dealt with the event, which then goes no further. It may edit the scene.
typedef bool (*lr_event_fn)(lr_viewer *viewer, const lr_event *event, void *user);

// Called in each frame once the scene and the cameras have been brought to `time`, and before anything is drawn: the
// place to aim a camera at what has moved. It may edit and pick. Returns true to ask for another frame after this one.
typedef bool (*lr_frame_fn)(lr_viewer *viewer, double time, void *user);

enum { LR_ANYWHERE = -1000000 };

typedef struct lr_viewer_desc {
    // Its size is the window's, before the desktop's scaling. Its time is where the clock starts. Its views are copied.
    lr_render_desc render;
    const char *title;
    const char *help;     // Lines that `h` shows above the viewer's own. May be NULL.
    lr_controls controls; // This and the next are what each view starts with.
    double walk_step;     // The scene's units for each press of an arrow. 0: a hundredth of the scene's radius.
    lr_event_fn on_event; // Sees each event before the viewer does. May be NULL.
    void *user;           // Passed to on_event and on_frame.
    lr_load_desc load;    // For files that are dropped on the window. Its texts must outlive the viewer.
    lr_frame_fn on_frame; // May be NULL.
    // Of the window's picture, from the desktop's upper left corner. Both start as LR_ANYWHERE: the desktop chooses.
    int left, top;
    bool borderless; // It has no title bar and no frame, as for a wall of screens.
    // It has no window, and needs no display. The program sends it events, resizes among them, and reads its renderer.
    bool headless;
    // If more than 1, a window whose picture has been still for a moment draws it again with this many samples. It then
    // keeps that picture, so that a change in its overlay does not draw the scene. It starts as 0. Stereo ignores it.
    int resting_samples;
} lr_viewer_desc;

LR_API lr_viewer_desc lr_default_viewer_desc(void);

// Shows a scene in a window until that is closed. With no root, the window waits for a dropped file.
LR_API bool lr_view(lr_context *context, lr_node *root, const lr_viewer_desc *desc, lr_error *error);

// The same in steps, for a program that keeps its own loop. Releasing the viewer closes the window.
LR_API lr_viewer *lr_viewer_create(lr_context *context, lr_node *root, const lr_viewer_desc *desc, lr_error *error);

// Handles events, and draws a frame if anything has changed. While nothing does, it sleeps for up to `wait_seconds`,
// which may be infinite. Frames keep to the screen's rate. Returns false on failure.
LR_API bool lr_viewer_step(lr_viewer *viewer, double wait_seconds, lr_error *error);

// The same for several windows, which share the wait and the first one's clock. Those that are closed are passed over.
LR_API bool lr_step_viewers(lr_viewer *const *viewers, size_t count, double wait_seconds, lr_error *error);

// In place of a step, for a program that owns the clock: draws one frame at this time, in seconds, and then handles
// events until the screen can show another. The controls move by this clock too, unless it stands still.
LR_API bool lr_viewer_frame(lr_viewer *viewer, double time, lr_error *error);

// The `p` key stops the viewer's clock. A program that owns the clock may ask, and stop its own.
LR_API bool lr_viewer_is_paused(const lr_viewer *viewer);
LR_API void lr_viewer_set_paused(lr_viewer *viewer, bool paused);

// False once the user, or lr_viewer_close, has asked to close the window.
LR_API bool lr_viewer_is_open(const lr_viewer *viewer);
LR_API void lr_viewer_close(lr_viewer *viewer);

// Ends the wait of a step, or else of the next. It is the one call that any thread may make on a viewer.
LR_API void lr_viewer_wake(const lr_viewer *viewer);

// Adds a handler, which sees events before those that were added earlier.
LR_API bool lr_viewer_add_handler(lr_viewer *viewer, lr_event_fn on_event, void *user);

// Handles an event as if the user had caused it.
LR_API void lr_viewer_send(lr_viewer *viewer, const lr_event *event);

// As the events so far have left things, whatever handlers made of them. A key is named as an event's `plain_key` is.
LR_API bool lr_viewer_is_key_down(const lr_viewer *viewer, int key);
LR_API bool lr_viewer_is_button_down(const lr_viewer *viewer, lr_button button);
LR_API lr_vec2 lr_viewer_pointer_position(const lr_viewer *viewer);

// Lends the settings of the next frame, with view 0's viewpoint and the time, for reading and changing. Call it again
// for each change, as that is what asks for the frame. The window keeps the size, the back end and the list of views.
LR_API lr_render_desc *lr_viewer_settings(lr_viewer *viewer);

// Adds a view over the others, and lends its controller, whose home is the view's viewpoint. The viewport is in pixels
// of the window as it is now, and keeps its share of the window through every resize.
LR_API lr_controller *lr_viewer_add_view(lr_viewer *viewer, const lr_view_desc *desc);

// Later views move down by one. View 0, which a window starts with, stays.
LR_API bool lr_viewer_remove_view(lr_viewer *viewer, int index);

LR_API int lr_viewer_view_count(const lr_viewer *viewer);

// A view as it is now, with the viewpoint that its controller has brought it to.
LR_API bool lr_viewer_get_view(const lr_viewer *viewer, int index, lr_view_desc *view);
LR_API bool lr_viewer_set_view(lr_viewer *viewer, int index, lr_view_desc view);

// Lends a view's controller.
LR_API lr_controller *lr_viewer_controller(const lr_viewer *viewer, int index);

// The window's picture on the desktop, in the desktop's units and from its upper left corner. A desktop may overrule a
// place, and takes a moment to grant one.
LR_API lr_rect lr_viewer_place(const lr_viewer *viewer);
LR_API bool lr_viewer_set_place(lr_viewer *viewer, lr_rect place);

LR_API void lr_viewer_set_title(lr_viewer *viewer, const char *title);

// The desktop's scaling: 2 on a typical high-density display.
LR_API double lr_viewer_scale(const lr_viewer *viewer);

// Lends a node for a program's own panels. Its children are drawn over all the views, as those of lr_overlay_create
// are, from the lower left corner. They are no part of the scene or of a screenshot.
LR_API lr_node *lr_viewer_overlay(lr_viewer *viewer);

// Keeps the statistics, the help and messages within the part of the window that such panels leave free. With no size,
// as it starts, that is the whole window.
LR_API void lr_viewer_set_free_area(lr_viewer *viewer, lr_rect area);

// Lends the renderer, for picking, statistics and pictures.
LR_API lr_renderer *lr_viewer_renderer(const lr_viewer *viewer);

// Lends the scene, which a dropped file replaces.
LR_API lr_node *lr_viewer_scene(const lr_viewer *viewer);

// Shows another scene, and frames it in every view. No view keeps a branch, or a node to follow.
LR_API bool lr_viewer_set_scene(lr_viewer *viewer, lr_node *root);

// Shows a line of text at the foot of the window, until the next key or click.
LR_API void lr_viewer_say(lr_viewer *viewer, const char *text);
