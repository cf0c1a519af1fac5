// The inside of a viewer.
#pragma once

#include "base/error.h"
#include "render/render.h"
#include "viewer/panels.h"
#include "viewer/window.h"

typedef struct lr_handler {
    lr_event_fn on_event;
    void *user;
} lr_handler;

struct lr_viewer {
    lr_object object;
    lr_destroy_hook closing;
    lr_window window;
    lr_renderer *renderer;
    lr_node *top; // What the renderer draws: the scene, which is its first child, and the panels.
    lr_panels panels;
    char *help;
    LR_LIST(lr_handler) handlers;
    lr_load_desc load;

    lr_render_desc settings;
    lr_viewpoint home;
    lr_controls controls;
    double given_walk_step, walk_step;

    double clock;       // When the scene's time was last moved on.
    double frame_start; // Of the latest frame.
    bool changed;       // The next frame would differ, whatever the scene does.
    bool paused;
    bool pinned; // Has had an event in a poll that is still running, whose list holds a reference.
    lr_viewer *next_pinned;
};

LR_PRINTF(2, 3) void lr_viewer_print(lr_viewer *viewer, const char *format, ...);

// Each returns whether it dealt with the event.
bool lr_handle_camera(lr_viewer *viewer, const lr_event *event);
bool lr_handle_action(lr_viewer *viewer, const lr_event *event);

// The keys of both, for the help panel.
extern const char lr_camera_help[], lr_action_help[];
