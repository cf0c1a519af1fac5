// A window that shows a scene, with camera controls, statistics and help. docs/viewer.md lists its keys.
//
// Windows belong to the program's main thread. Pixels are the screen's own, counted from the lower left corner.
#pragma once

#include "io.h"
#include "render.h"

typedef struct lr_viewer lr_viewer;

// Keys that type no character. Any other is the Unicode number of what it types, such as 'w' or ' '.
typedef enum lr_key {
    LR_KEY_ESCAPE = 0x110000,
    LR_KEY_ENTER,
    LR_KEY_TAB,
    LR_KEY_BACKSPACE,
    LR_KEY_INSERT,
    LR_KEY_DELETE,
    LR_KEY_RIGHT,
    LR_KEY_LEFT,
    LR_KEY_DOWN,
    LR_KEY_UP,
    LR_KEY_PAGE_UP,
    LR_KEY_PAGE_DOWN,
    LR_KEY_HOME,
    LR_KEY_END,
    LR_KEY_F1, // Add up to 11 for the other function keys.
} lr_key;

typedef enum lr_button { LR_BUTTON_NONE, LR_BUTTON_LEFT, LR_BUTTON_RIGHT, LR_BUTTON_MIDDLE } lr_button;

// Flags.
typedef enum lr_modifier { LR_SHIFT = 1, LR_CONTROL = 2, LR_ALT = 4 } lr_modifier;

typedef enum lr_event_kind {
    LR_EVENT_KEY, // Pressed, or repeating.
    LR_EVENT_PRESS,
    LR_EVENT_RELEASE,
    LR_EVENT_CLICK,        // Follows a release where the press was.
    LR_EVENT_DOUBLE_CLICK, // In place of a second click.
    LR_EVENT_MOVE,
    LR_EVENT_SCROLL,
    LR_EVENT_RESIZE,
    LR_EVENT_DROP,
} lr_event_kind;

typedef struct lr_event {
    lr_event_kind kind;
    int key;                  // A character or an lr_key. 0 in other kinds of event.
    lr_button button;         // The one that changed, or in a move the one that is held.
    int modifiers;            // lr_modifier flags.
    double x, y;              // The pointer. In a resize, the new width and height.
    double dx, dy;            // How far the pointer moved, or how many notches the wheel turned.
    const char *const *files; // Dropped on the window. Lent for the call.
    size_t file_count;
} lr_event;

// Returns true if it has dealt with the event, which then goes no further. It may edit the scene.
typedef bool (*lr_event_fn)(lr_viewer *viewer, const lr_event *event, void *user);

typedef enum lr_controls {
    LR_CONTROLS_ORBIT, // Dragging circles the centre, pans and zooms.
    LR_CONTROLS_WALK,  // The arrows walk and turn, and dragging looks around.
    LR_CONTROLS_NONE,
} lr_controls;

typedef struct lr_viewer_desc {
    lr_render_desc
        render; // Its size is the window's, before the desktop's scaling. Its time is where the clock starts.
    const char *title;
    const char *help; // Lines that `h` shows above the viewer's own. May be NULL.
    lr_controls controls;
    double walk_step;     // The scene's units for each press of an arrow. 0: a hundredth of the scene's radius.
    lr_event_fn on_event; // Sees each event before the viewer does. May be NULL.
    void *user;
    lr_load_desc load; // For files that are dropped on the window. Its texts must outlive the viewer.
} lr_viewer_desc;

LR_API lr_viewer_desc lr_default_viewer_desc(void);

// Shows a scene in a window until that is closed. With no root, the window waits for a dropped file.
LR_API bool lr_view(lr_context *context, lr_node *root, const lr_viewer_desc *desc, lr_error *error);

// The same in steps, for a program that keeps its own loop. Releasing the viewer closes the window.
LR_API lr_viewer *lr_viewer_create(lr_context *context, lr_node *root, const lr_viewer_desc *desc, lr_error *error);

// Handles events, and draws a frame if anything has changed. While nothing does, it sleeps for up to `wait_seconds`,
// which may be infinite. Frames keep to the screen's rate. Returns false on failure.
LR_API bool lr_viewer_step(lr_viewer *viewer, double wait_seconds, lr_error *error);

// False once the user, or lr_viewer_close, has asked to close the window.
LR_API bool lr_viewer_is_open(const lr_viewer *viewer);
LR_API void lr_viewer_close(lr_viewer *viewer);

// Adds a handler, which sees events before those that were added earlier.
LR_API bool lr_viewer_add_handler(lr_viewer *viewer, lr_event_fn on_event, void *user);

// Handles an event as if the user had caused it.
LR_API void lr_viewer_send(lr_viewer *viewer, const lr_event *event);

// Lends the settings of the next frame, with its viewpoint and time, for reading and changing. Call it again for each
// change, as that is what asks for the frame. The window keeps the size and the back end.
LR_API lr_render_desc *lr_viewer_settings(lr_viewer *viewer);

// Lends the renderer, for picking, statistics and pictures.
LR_API lr_renderer *lr_viewer_renderer(const lr_viewer *viewer);

// Lends the scene, which a dropped file replaces.
LR_API lr_node *lr_viewer_scene(const lr_viewer *viewer);

// Shows another scene, and frames it.
LR_API bool lr_viewer_set_scene(lr_viewer *viewer, lr_node *root);

// Shows a line of text at the foot of the window, until the next key or click.
LR_API void lr_viewer_say(lr_viewer *viewer, const char *text);
