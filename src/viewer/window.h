// A window on the desktop: its events, and the way for either back end's picture to reach it.
#pragma once

#include "base/file.h"
#include "platform/display.h"
#include "render/render.h"
#include <larch/viewer.h>

struct lr_backend;

typedef struct lr_pointer {
    double x, y;
    lr_button held;
    int modifiers;
    double travel;     // Pixels since the press.
    lr_button clicked; // In a click that may yet become a double one, at this time and place.
    double click_time, click_x, click_y;
} lr_pointer;

// Zeroed but for the first two fields, it is closed. It must stay at its address while it is open.
typedef struct lr_window {
    void (*on_event)(void *user, const lr_event *event);
    void *user;
    struct GLFWwindow *handle;
    bool opengl;
    int holds;
    struct GLFWwindow *previous; // Whose context was current before the first hold.
    bool exposed;                // What it showed has been lost.
    int width, height;           // In the screen's own pixels.
    lr_rect windowed;            // Its place, while it fills the screen.
    double frame_time;           // Of the screen, in seconds.
    lr_pointer pointer;
    lr_painter painter; // This and the next are for the CPU back end.
    lr_byte_list pixels;
} lr_window;

// It starts hidden. With `opengl` it has a context.
bool lr_window_open(lr_window *window, const lr_viewer_desc *desc, bool opengl, lr_error *error);
void lr_window_close(lr_window *window, lr_context *context);
void lr_window_show(lr_window *window);
void lr_window_set_title(lr_window *window, const char *title);
void lr_window_toggle_full_screen(lr_window *window);
bool lr_window_is_visible(const lr_window *window);

// As lr_viewer_place.
lr_rect lr_window_place(const lr_window *window);
void lr_window_set_place(lr_window *window, lr_rect place);

// The user has asked by the window's button. The window stays until lr_window_close.
bool lr_window_should_close(const lr_window *window);

// Fails in a process that was forked after a window was opened.
bool lr_window_check_process(lr_error *error);

// Its context is current only between these two. They nest, and ignore NULL.
void lr_window_hold(lr_window *window);
void lr_window_let_go(lr_window *window);

// The desktop's scaling: 2 on a typical high-density display.
double lr_window_scale(const lr_window *window);

// Shows the renderer's latest picture. The window must be held.
bool lr_window_present(lr_window *window, lr_renderer *renderer, lr_error *error);

// Starts passing events on.
void lr_window_listen(lr_window *window);

// Handles the events that have come. With none, it first waits for up to this long.
void lr_window_take_events(lr_window *window, double wait_seconds);

// Ends that wait, from any thread.
void lr_window_wake(void);
