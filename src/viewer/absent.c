// Stands in for the window when LARCH_WINDOW is off.
#include "base/absent.h"
#include "viewer/window.h"

static bool refuse(lr_error *error) { return lr_fail_as_absent(error, "open a window", "LARCH_WINDOW"); }

bool lr_window_open(lr_window *window, const lr_viewer_desc *desc, bool opengl, lr_error *error)
{
    (void)window, (void)desc, (void)opengl;
    return refuse(error);
}

// The rest only ever get a closed window.
void lr_window_close(lr_window *window, lr_context *context) { (void)window, (void)context; }
lr_rect lr_window_place(const lr_window *window) { return (void)window, (lr_rect){0}; }
void lr_window_set_place(lr_window *window, lr_rect place) { (void)window, (void)place; }
bool lr_window_should_close(const lr_window *window) { return (void)window, true; }
bool lr_window_check_process(lr_error *error) { return refuse(error); }
void lr_window_show(lr_window *window) { (void)window; }
void lr_window_set_title(lr_window *window, const char *title) { (void)window, (void)title; }
void lr_window_toggle_full_screen(lr_window *window) { (void)window; }
bool lr_window_is_visible(const lr_window *window) { return (void)window, false; }
void lr_window_hold(lr_window *window) { (void)window; }
void lr_window_let_go(lr_window *window) { (void)window; }
double lr_window_scale(const lr_window *window) { return (void)window, 1; }
void lr_window_listen(lr_window *window) { (void)window; }
void lr_window_take_events(lr_window *window, double wait_seconds) { (void)window, (void)wait_seconds; }

bool lr_window_present(lr_window *window, lr_renderer *renderer, lr_error *error)
{
    (void)window, (void)renderer;
    return refuse(error);
}
void lr_window_wake(void) {}
