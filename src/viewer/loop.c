// The loop of events and frames, for one window or several, by the viewers' clock or the program's.
#include "viewer/viewer.h"

#include "platform/system.h"

// A poll handles the events of every window, and none may close inside its own event. So a viewer that gets one is
// pinned until the poll ends. Windows belong to one thread, so this needs no lock.
static lr_viewer *pinned_viewers;

void lr_receive_window_event(void *user, const lr_event *event)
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

static bool cameras_need_frame(const lr_viewer *viewer)
{
    for (size_t i = 0; i < viewer->panes.count; i++)
        if (lr_controller_needs_frame(viewer->panes.items[i].controller)) return true;
    return false;
}

static bool can_show(const lr_viewer *viewer)
{
    return lr_viewer_is_open(viewer) && (viewer->headless || lr_window_is_visible(&viewer->window));
}

static bool needs_frame(lr_viewer *viewer, bool paused)
{
    bool differs = viewer->changed || viewer->window.exposed || cameras_need_frame(viewer) ||
                   lr_seconds_to_rest(viewer) <= 0 || (!paused && lr_renderer_needs_frame(viewer->renderer));
    return differs && can_show(viewer);
}

// No screen shows frames faster than its own rate. The slack leaves the exact moment to OpenGL, where that waits.
static double seconds_to_next_frame(const lr_viewer *viewer)
{
    return viewer->frame_start + 0.9 * viewer->window.frame_time - lr_clock_seconds();
}

static bool move_cameras(lr_viewer *viewer, double seconds, lr_error *error)
{
    for (size_t i = 0; i < viewer->panes.count; i++)
        if (!lr_controller_update(viewer->panes.items[i].controller, seconds))
            return lr_fail_as_refused(error, viewer->object.context);
    return true;
}

// The cameras move before the program's function, so that it sees them, and after it, as it may move what they follow.
static bool update_scene(lr_viewer *viewer, double seconds, lr_error *error)
{
    double time = viewer->settings.time;
    // Animations would write their poses again, and so keep a paused view from resting.
    const bool stands_still =
        viewer->rest.renderer && viewer->paused && viewer->renderer->width && time == viewer->renderer->time;
    if (!(stands_still || lr_renderer_update(viewer->renderer, time, error)) || !move_cameras(viewer, seconds, error))
        return false;
    if (!viewer->on_frame) return true;
    viewer->changed = viewer->on_frame(viewer, time, viewer->user);
    return move_cameras(viewer, 0, error);
}

// The panels count the pixels of one eye's picture, in the units that the settings' pixel_scale gives to overlays.
bool lr_arrange_panels(lr_viewer *viewer, lr_error *error)
{
    double unit = viewer->settings.pixel_scale > 0.01 ? viewer->settings.pixel_scale : 1;
    double eyes = viewer->settings.stereo == LR_STEREO_SIDE_BY_SIDE ? 2 : 1;
    lr_rect free = viewer->free_area;
    if (free.width <= 0 || free.height <= 0) free = (lr_rect){0, 0, viewer->width, viewer->height};
    lr_rect area = {(int)(free.x / eyes / unit), (int)(free.y / unit), (int)(free.width / eyes / unit),
                    (int)(free.height / unit)};
    viewer->panels.width = viewer->width;
    viewer->panels.height = viewer->height;
    return lr_panels_arrange(&viewer->panels, viewer->overlays, area, fmax(lr_viewer_scale(viewer) / unit, 1)) ||
           lr_fail_as_refused(error, viewer->object.context);
}

bool lr_draw_views(lr_viewer *viewer, double time, int samples, lr_error *error)
{
    lr_render_desc desc = lr_window_frame_desc(viewer);
    desc.time = time;
    desc.samples = samples;
    // Statistics wait for the GPU, so that they hold its time too.
    if (!lr_renderer_submit(viewer->renderer, &desc, viewer->panels.show_statistics, error)) return false;
    if (lr_view_rests(viewer)) return true;
    lr_statistics statistics = lr_renderer_statistics(viewer->renderer);
    // Loading goes on while time stands still, and one more frame takes its progress line away.
    viewer->changed |= statistics.tiles_pending || viewer->panels.statistics.tiles_pending;
    lr_panels_record(&viewer->panels, statistics, viewer->program_overlay, lr_clock_seconds() - viewer->frame_start);
    // The first frame prepares the scene, and that is no part of the scene's time.
    if (statistics.frames == 1) viewer->clock = lr_clock_seconds();
    return true;
}

static bool draw_picture(lr_viewer *viewer, double time, lr_error *error)
{
    if (viewer->rest.renderer && !viewer->headless) return lr_draw_or_rest(viewer, time, error);
    return lr_arrange_panels(viewer, error) && lr_draw_views(viewer, time, viewer->settings.samples, error) &&
           (viewer->headless || lr_window_present(&viewer->window, viewer->renderer, error));
}

// The cameras move by `given_seconds` if that is positive, and otherwise by the time since the last frame. After a
// rest, that time was spent waiting and not moving.
static bool draw_frame(lr_viewer *viewer, double given_seconds, lr_error *error)
{
    double now = lr_clock_seconds(), time = viewer->settings.time;
    double seconds = given_seconds > 0 ? given_seconds : viewer->cameras_moving ? now - viewer->frame_start : 0;
    viewer->frame_start = now;
    viewer->changed = false;
    viewer->in_frame = true;
    bool drawn = update_scene(viewer, seconds, error) && lr_renderer_begin(viewer->renderer, error) &&
                 lr_renderer_end(viewer->renderer, draw_picture(viewer, time, error));
    viewer->in_frame = false;
    viewer->cameras_moving = cameras_need_frame(viewer);
    return drawn;
}

static bool check_viewer(const lr_viewer *viewer, lr_error *error)
{
    if (!viewer) return lr_fail(error, LR_ERROR_ARGUMENT, "there is no viewer");
    if (viewer->in_frame)
        return lr_fail(error, LR_ERROR_ARGUMENT, "a viewer cannot start a frame within its own frame");
    return viewer->headless || lr_window_check_process(error);
}

// Viewers that share one wait for events, and one clock.
typedef struct viewer_set {
    lr_viewer *const *items;
    size_t count;
} viewer_set;

static bool any_is_paused(viewer_set viewers)
{
    for (size_t i = 0; i < viewers.count; i++)
        if (viewers.items[i]->paused && lr_viewer_is_open(viewers.items[i])) return true;
    return false;
}

// Infinite while none needs a frame.
static double seconds_to_first_frame(viewer_set viewers)
{
    double least = INFINITY;
    for (size_t i = 0; i < viewers.count; i++)
        if (needs_frame(viewers.items[i], any_is_paused(viewers)))
            least = fmin(least, seconds_to_next_frame(viewers.items[i]));
    return least;
}

static void wait_for_frame(viewer_set viewers, double wait_seconds)
{
    lr_viewer *windowed = NULL;
    for (size_t i = 0; i < viewers.count; i++) {
        if (viewers.items[i]->headless) continue;
        windowed = viewers.items[i];
        if (can_show(windowed)) wait_seconds = fmin(wait_seconds, lr_seconds_to_rest(windowed));
    }
    if (!windowed) return;
    take_events(windowed, fmin(wait_seconds, seconds_to_first_frame(viewers)));
    for (double left; (left = seconds_to_first_frame(viewers)) > 0 && isfinite(left);) take_events(windowed, left);
}

static bool step_viewers(viewer_set viewers, double wait_seconds, lr_error *error)
{
    lr_viewer *first = viewers.items[0];
    bool was_paused = any_is_paused(viewers);
    wait_for_frame(viewers, wait_seconds);
    bool paused = any_is_paused(viewers);
    double now = lr_clock_seconds();
    double time = first->settings.time + (first->clock == 0 || paused || was_paused ? 0 : now - first->clock);
    // In a pause the time repeats, and what ran in an earlier step has not seen this one's events.
    for (size_t i = 0; i < viewers.count; i++) lr_frame_share_callbacks(viewers.items[i]->renderer->frame);
    for (size_t i = 0; i < viewers.count; i++) {
        lr_viewer *viewer = viewers.items[i];
        viewer->clock = now;
        viewer->settings.time = time;
        if (!lr_viewer_is_open(viewer)) lr_finish_recording(viewer);
        if (needs_frame(viewer, paused) && !draw_frame(viewer, 0, error)) return false;
    }
    return true;
}

bool lr_step_viewers(lr_viewer *const *viewers, size_t count, double wait_seconds, lr_error *error)
{
    if (!viewers || !count) return lr_fail(error, LR_ERROR_ARGUMENT, "there is no viewer");
    for (size_t i = 0; i < count; i++)
        if (!check_viewer(viewers[i], error)) return false;
    // A callback may release a viewer, and then clear its place in the program's array.
    lr_context *context = viewers[0]->object.context;
    lr_viewer **held = lr_allocate(context, count, sizeof(lr_viewer *));
    if (!held) return lr_fail_memory(error);
    for (size_t i = 0; i < count; i++) held[i] = lr_retain(viewers[i]);
    bool stepped = step_viewers((viewer_set){held, count}, wait_seconds, error);
    for (size_t i = 0; i < count; i++) lr_release(held[i]);
    lr_free(context, (void *)held);
    return stepped;
}

bool lr_viewer_step(lr_viewer *viewer, double wait_seconds, lr_error *error)
{
    return lr_step_viewers(&viewer, 1, wait_seconds, error);
}

void lr_viewer_wake(const lr_viewer *viewer)
{
    if (viewer && !viewer->headless) lr_window_wake();
}

// Events come after the picture, so that a program that polls them next has the freshest.
bool lr_viewer_frame(lr_viewer *viewer, double time, lr_error *error)
{
    if (!check_viewer(viewer, error)) return false;
    if (!isfinite(time)) return lr_fail(error, LR_ERROR_ARGUMENT, "the time is not finite");
    lr_retain(viewer);
    double seconds = viewer->frame_start == 0 ? 0 : time - viewer->settings.time;
    viewer->settings.time = time;
    bool shown = can_show(viewer), drawn = !shown || draw_frame(viewer, seconds, error);
    if (!shown) viewer->frame_start = lr_clock_seconds();
    if (!viewer->headless) {
        do take_events(viewer, seconds_to_next_frame(viewer));
        while (seconds_to_next_frame(viewer) > 0);
    }
    if (!lr_viewer_is_open(viewer)) lr_finish_recording(viewer);
    viewer->clock = 0;
    lr_release(viewer);
    return drawn;
}

bool lr_viewer_is_paused(const lr_viewer *viewer) { return viewer && viewer->paused; }

void lr_viewer_set_paused(lr_viewer *viewer, bool paused)
{
    if (!viewer) return;
    viewer->changed |= paused != viewer->paused;
    viewer->paused = paused;
}
