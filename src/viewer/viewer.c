// A viewer's life: opening, the loop of events and frames, and closing.
#include "viewer/viewer.h"

#include "base/text.h"
#include "platform/system.h"
#include <larch/visit.h>
#include <math.h>

lr_viewer_desc lr_default_viewer_desc(void)
{
    return (lr_viewer_desc){.render = lr_default_render_desc(), .title = "larch", .load = lr_default_load_desc()};
}

// The renderer's OpenGL objects must go while the window's context lives, even if a user still holds the renderer.
static void close_viewer(void *user)
{
    lr_viewer *viewer = user;
    if (viewer->renderer) lr_renderer_close(viewer->renderer);
    lr_window_close(&viewer->window, viewer->object.context);
}

static void dispose_viewer(lr_object *object)
{
    lr_viewer *viewer = (lr_viewer *)object;
    lr_cancel_on_destroy(object->context, &viewer->closing);
    close_viewer(viewer);
    lr_release(viewer->renderer);
    lr_release(viewer->top);
    lr_free(object->context, viewer->help);
    LR_LIST_FREE(object->context, &viewer->handlers);
}

static const lr_class viewer_class = {"viewer", dispose_viewer};

// A poll handles the events of every window, and none may close inside its own event. So a viewer that gets one is
// pinned until the poll ends. Windows belong to one thread, so this needs no lock.
static lr_viewer *pinned_viewers;

static void receive_event(void *user, const lr_event *event)
{
    lr_viewer *viewer = user;
    if (!viewer->pinned) {
        viewer->pinned = true;
        viewer->next_pinned = pinned_viewers;
        pinned_viewers = lr_retain(viewer);
    }
    lr_viewer_send(viewer, event);
}

static void take_events(lr_viewer *viewer, double wait_seconds)
{
    const lr_viewer *earlier = pinned_viewers; // A handler may run a viewer of its own.
    lr_window_take_events(&viewer->window, wait_seconds);
    while (pinned_viewers != earlier) {
        lr_viewer *pinned = pinned_viewers;
        pinned_viewers = pinned->next_pinned;
        pinned->pinned = false;
        lr_release(pinned);
    }
}

// Keeps the viewpoint if it is set and `keep` says so, and otherwise frames the scene.
static void go_to_scene(lr_viewer *viewer, bool keep)
{
    lr_sphere sphere = lr_node_bound(lr_viewer_scene(viewer));
    if (!keep) viewer->home.eye = viewer->home.center;
    if (lr_viewpoint_is_unset(&viewer->home))
        viewer->home =
            lr_viewpoint_frame(viewer->home, sphere, (double)viewer->settings.width / viewer->settings.height);
    viewer->settings.viewpoint = viewer->home;
    viewer->walk_step = viewer->given_walk_step;
    if (viewer->walk_step == 0) viewer->walk_step = sphere.radius > 0 ? sphere.radius / 100 : 0.1;
    viewer->changed = true;
}

static bool make_top(lr_viewer *viewer, lr_node *root, const lr_viewer_desc *desc)
{
    lr_context *context = viewer->object.context;
    lr_node *scene = root ? lr_retain(root) : lr_group_create(context);
    viewer->top = lr_group_create(context);
    bool added = lr_add_child(viewer->top, scene) &&
                 (!desc->on_event || lr_viewer_add_handler(viewer, desc->on_event, desc->user));
    lr_release(scene);
    if (!added) return false;
    viewer->help = lr_format_string(context, "%s%s%s%s", desc->help ? desc->help : "", desc->help ? "\n\n" : "",
                                    desc->controls == LR_CONTROLS_NONE ? "" : lr_camera_help, lr_action_help);
    viewer->panels.help = viewer->help;
    if (!root) lr_viewer_say(viewer, "Drop a scene here. Press h for help.");
    return viewer->help || lr_refuse_memory(context);
}

static bool open_window_for(lr_viewer *viewer, lr_backend_kind kind, lr_error *error)
{
    const lr_render_desc *settings = &viewer->settings;
    bool opened = lr_window_open(&viewer->window, settings->width, settings->height, kind != LR_BACKEND_CPU, error);
    lr_window_hold(&viewer->window);
    opened = opened && lr_renderer_start(viewer->renderer, kind, true, error);
    lr_window_let_go(&viewer->window);
    if (!opened) lr_window_close(&viewer->window, viewer->object.context);
    return opened;
}

static bool open_window(lr_viewer *viewer, lr_error *error)
{
    if (viewer->settings.backend != LR_BACKEND_AUTO) return open_window_for(viewer, viewer->settings.backend, error);
    if (!lr_frame_update(viewer->renderer->frame, viewer->settings.time, error)) return false;
    return (lr_renderer_may_want_opengl(viewer->renderer) && open_window_for(viewer, LR_BACKEND_AUTO, NULL)) ||
           open_window_for(viewer, LR_BACKEND_CPU, error);
}

static void hold_window(void *viewer) { lr_window_hold(&((lr_viewer *)viewer)->window); }
static void let_go_of_window(void *viewer) { lr_window_let_go(&((lr_viewer *)viewer)->window); }

static bool open_viewer(lr_viewer *viewer, lr_node *root, const lr_viewer_desc *desc, lr_error *error)
{
    viewer->window = (lr_window){.on_event = receive_event, .user = viewer};
    viewer->settings = desc->render;
    viewer->home = desc->render.viewpoint;
    viewer->controls = desc->controls;
    viewer->given_walk_step = desc->walk_step;
    viewer->load = desc->load;
    if (!make_top(viewer, root, desc)) return lr_fail_as_refused(error, viewer->object.context);
    go_to_scene(viewer, true);

    viewer->renderer = lr_renderer_prepare(viewer->top, error);
    if (!viewer->renderer) return false;
    viewer->renderer->owner = (lr_renderer_owner){viewer, hold_window, let_go_of_window, .own_depth = 1};
    // Hooks run latest first, so this one precedes the renderer's.
    viewer->closing = (lr_destroy_hook){.run = close_viewer, .user = viewer};
    lr_on_destroy(viewer->object.context, &viewer->closing);

    if (!open_window(viewer, error)) return false;
    if (desc->title) lr_window_set_title(&viewer->window, desc->title);
    lr_window_listen(&viewer->window);
    lr_window_show(&viewer->window);
    return true;
}

static bool check_call(lr_context *context, const lr_node *root, const lr_viewer_desc *desc, lr_error *error)
{
    if (!context) return lr_fail(error, LR_ERROR_ARGUMENT, "a viewer needs a context");
    if (root && lr_context_of(root) != context)
        return lr_fail(error, LR_ERROR_ARGUMENT, "the scene belongs to another context");
    if ((unsigned)desc->controls > LR_CONTROLS_NONE) return lr_fail(error, LR_ERROR_ARGUMENT, "unknown controls");
    if (!(desc->walk_step >= 0 && isfinite(desc->walk_step)))
        return lr_fail(error, LR_ERROR_ARGUMENT, "the walk_step must be finite, and not negative");
    return lr_render_desc_check(&desc->render, error);
}

lr_viewer *lr_viewer_create(lr_context *context, lr_node *root, const lr_viewer_desc *desc, lr_error *error)
{
    lr_viewer_desc chosen = desc ? *desc : lr_default_viewer_desc();
    if (!check_call(context, root, &chosen, error)) return NULL;
    lr_viewer *viewer = lr_object_create(context, &viewer_class, sizeof *viewer);
    if (viewer ? open_viewer(viewer, root, &chosen, error) : lr_fail_memory(error)) return viewer;
    lr_release(viewer);
    return NULL;
}

static bool needs_frame(lr_viewer *viewer)
{
    bool differs =
        viewer->changed || viewer->window.exposed || (!viewer->paused && lr_renderer_needs_frame(viewer->renderer));
    return differs && lr_window_is_visible(&viewer->window);
}

// No screen shows frames faster than its own rate. The slack leaves the exact moment to OpenGL, where that waits.
static double seconds_to_next_frame(const lr_viewer *viewer)
{
    return viewer->frame_start + 0.9 * viewer->window.frame_time - lr_clock_seconds();
}

static void move_time_on(lr_viewer *viewer)
{
    double now = lr_clock_seconds();
    if (viewer->clock != 0 && !viewer->paused) viewer->settings.time += now - viewer->clock;
    viewer->clock = now;
}

static bool draw_frame(lr_viewer *viewer, lr_error *error)
{
    lr_context *context = viewer->object.context;
    lr_window *window = &viewer->window;
    int width = viewer->settings.width = LR_MIN(window->width, LR_MAX_PICTURE_SIDE);
    int height = viewer->settings.height = LR_MIN(window->height, LR_MAX_PICTURE_SIDE);
    viewer->frame_start = lr_clock_seconds();
    viewer->changed = false;
    if (!lr_panels_arrange(&viewer->panels, viewer->top, width, height, lr_window_scale(window)))
        return lr_fail_as_refused(error, context);

    if (!lr_renderer_submit(viewer->renderer, &viewer->settings, false, error)) return false;
    // Statistics wait for the GPU, so that they hold its time too.
    if (viewer->panels.show_statistics) lr_renderer_finish(viewer->renderer);
    lr_statistics statistics = lr_renderer_statistics(viewer->renderer);
    // Loading goes on while time stands still, and one more frame takes its progress line away.
    viewer->changed |= statistics.tiles_pending || viewer->panels.statistics.tiles_pending;
    lr_panels_record(&viewer->panels, statistics, lr_clock_seconds() - viewer->frame_start);
    // The first frame prepares the scene, and that is no part of the scene's time.
    if (statistics.frames == 1) viewer->clock = lr_clock_seconds();
    return lr_window_present(window, viewer->renderer, error);
}

static bool step(lr_viewer *viewer, double wait_seconds, lr_error *error)
{
    bool was_paused = viewer->paused;
    take_events(viewer, needs_frame(viewer) ? fmin(wait_seconds, seconds_to_next_frame(viewer)) : wait_seconds);
    while (needs_frame(viewer) && lr_viewer_is_open(viewer) && seconds_to_next_frame(viewer) > 0)
        take_events(viewer, seconds_to_next_frame(viewer));
    if (was_paused) viewer->clock = 0;
    move_time_on(viewer);
    if (!lr_viewer_is_open(viewer) || !needs_frame(viewer)) return true;
    return lr_renderer_begin(viewer->renderer, error) && lr_renderer_end(viewer->renderer, draw_frame(viewer, error));
}

bool lr_viewer_step(lr_viewer *viewer, double wait_seconds, lr_error *error)
{
    if (!viewer) return lr_fail(error, LR_ERROR_ARGUMENT, "there is no viewer");
    if (!lr_window_check_process(error)) return false;
    bool stepped = step(lr_retain(viewer), wait_seconds, error);
    lr_release(viewer);
    return stepped;
}

bool lr_view(lr_context *context, lr_node *root, const lr_viewer_desc *desc, lr_error *error)
{
    lr_viewer *viewer = lr_viewer_create(context, root, desc, error);
    bool working = viewer;
    while (working && lr_viewer_is_open(viewer)) working = lr_viewer_step(viewer, INFINITY, error);
    lr_release(viewer);
    return working;
}

bool lr_viewer_is_open(const lr_viewer *viewer) { return viewer && !lr_window_should_close(&viewer->window); }

void lr_viewer_close(lr_viewer *viewer)
{
    if (viewer) lr_window_request_close(&viewer->window);
}

bool lr_viewer_add_handler(lr_viewer *viewer, lr_event_fn on_event, void *user)
{
    if (!viewer) return false;
    lr_context *context = viewer->object.context;
    if (!on_event) return lr_refuse(context, LR_ERROR_ARGUMENT, "a handler needs a function");
    return LR_PUSH(context, &viewer->handlers, (lr_handler){on_event, user}) || lr_refuse_memory(context);
}

void lr_viewer_send(lr_viewer *viewer, const lr_event *event)
{
    if (!viewer || !event) return;
    if (event->kind == LR_EVENT_KEY || event->kind == LR_EVENT_PRESS) lr_viewer_say(viewer, "");
    bool handled = false;
    lr_retain(viewer);
    for (size_t i = viewer->handlers.count; i-- > 0 && !handled;)
        handled = viewer->handlers.items[i].on_event(viewer, event, viewer->handlers.items[i].user);
    if (handled || lr_handle_camera(viewer, event) || lr_handle_action(viewer, event)) viewer->changed = true;
    lr_release(viewer);
}

lr_render_desc *lr_viewer_settings(lr_viewer *viewer)
{
    if (!viewer) return NULL;
    viewer->changed = true;
    return &viewer->settings;
}

lr_renderer *lr_viewer_renderer(const lr_viewer *viewer) { return viewer ? viewer->renderer : NULL; }
lr_node *lr_viewer_scene(const lr_viewer *viewer) { return viewer ? lr_child(viewer->top, 0) : NULL; }

bool lr_viewer_set_scene(lr_viewer *viewer, lr_node *root)
{
    if (!viewer || !lr_insert_child(viewer->top, 0, root) || !lr_remove_child_at(viewer->top, 1)) return false;
    go_to_scene(viewer, false);
    return true;
}

void lr_viewer_say(lr_viewer *viewer, const char *text)
{
    if (!viewer) return;
    viewer->changed |= viewer->panels.message[0] || (text && *text);
    lr_copy_printable(viewer->panels.message, sizeof viewer->panels.message, text ? text : "");
}

void lr_viewer_print(lr_viewer *viewer, const char *format, ...)
{
    char text[sizeof viewer->panels.message];
    va_list values;
    va_start(values, format);
    lr_print_list(text, sizeof text, format, values);
    va_end(values);
    lr_viewer_say(viewer, text);
}
