// The camera controls: orbiting and walking.
#include "viewer/viewer.h"

#include "math/vector.h"
#include <larch/tiles.h>

const char lr_camera_help[] = "drag          orbit, or look around\n"
                              "middle drag   pan (or Shift and drag)\n"
                              "wheel         zoom (or right drag)\n"
                              "click         show the point\n"
                              "double click  centre on the point\n"
                              "arrows        orbit, or walk and turn\n"
                              "Page Up/Down  zoom, or rise and sink\n"
                              "1, 2          orbit, walk\n"
                              "Space, Home   back to the start\n";

static const double key_degrees = 5;
static const double zoom_for_notch = 1.15;
static const double steps_for_notch = 3;

// A drag over the window's whole height does this much.
static const double drag_degrees = 180, drag_notches = 20;

static lr_viewpoint advanced(const lr_viewer *viewer, double notches)
{
    lr_viewpoint viewpoint = viewer->settings.viewpoint;
    if (viewer->controls == LR_CONTROLS_ORBIT) return lr_viewpoint_zoom(viewpoint, pow(zoom_for_notch, -notches));
    return lr_viewpoint_walk(viewpoint, notches * steps_for_notch * viewer->walk_step, 0, 0);
}

// What is under the pointer goes with it.
static lr_viewpoint dragged(const lr_viewer *viewer, const lr_event *event)
{
    lr_viewpoint viewpoint = viewer->settings.viewpoint;
    double right = event->dx / viewer->settings.height, up = event->dy / viewer->settings.height;
    if (event->button == LR_BUTTON_MIDDLE || (event->modifiers & (LR_SHIFT | LR_CONTROL)))
        return lr_viewpoint_pan(viewpoint, -right, -up);
    if (event->button == LR_BUTTON_RIGHT) return advanced(viewer, up * drag_notches);
    if (viewer->controls == LR_CONTROLS_WALK)
        return lr_viewpoint_turn(viewpoint, -right * viewpoint.fov, -up * viewpoint.fov);
    return lr_viewpoint_orbit(viewpoint, -right * drag_degrees, -up * drag_degrees);
}

static bool steer(lr_viewer *viewer, const lr_event *event)
{
    int right = (event->key == LR_KEY_RIGHT) - (event->key == LR_KEY_LEFT);
    int up = (event->key == LR_KEY_UP) - (event->key == LR_KEY_DOWN);
    int page = (event->key == LR_KEY_PAGE_UP) - (event->key == LR_KEY_PAGE_DOWN);
    if (!right && !up && !page) return false;

    lr_viewpoint *viewpoint = &viewer->settings.viewpoint;
    double step = viewer->walk_step;
    if (viewer->controls == LR_CONTROLS_ORBIT)
        *viewpoint =
            page ? advanced(viewer, page) : lr_viewpoint_orbit(*viewpoint, right * key_degrees, up * key_degrees);
    else if (right && !(event->modifiers & LR_SHIFT))
        *viewpoint = lr_viewpoint_turn(*viewpoint, right * key_degrees, 0);
    else
        *viewpoint = lr_viewpoint_walk(*viewpoint, up * step, right * step, page * step);
    return true;
}

static bool handle_key(lr_viewer *viewer, const lr_event *event)
{
    if (event->key == ' ' || event->key == LR_KEY_HOME) {
        viewer->settings.viewpoint = viewer->home;
    } else if (event->key == '1' || event->key == '2') {
        viewer->controls = event->key == '1' ? LR_CONTROLS_ORBIT : LR_CONTROLS_WALK;
        lr_viewer_say(viewer, event->key == '1' ? "Orbiting" : "Walking");
    } else {
        return steer(viewer, event);
    }
    return true;
}

// The innermost name on the way to the hit.
static const char *name_of(const lr_viewer *viewer, const lr_hit *hit)
{
    lr_node *path[LR_MAX_DEPTH + 1];
    for (size_t i = lr_renderer_path(viewer->renderer, hit->id, path, LR_COUNT_OF(path)); i-- > 0;)
        if (*lr_node_name(path[i])) return lr_node_name(path[i]);
    return "";
}

static bool handle_click(lr_viewer *viewer, const lr_event *event)
{
    lr_hit hit;
    if (event->button != LR_BUTTON_LEFT || !lr_renderer_pick(viewer->renderer, event->x, event->y, &hit)) return false;
    lr_vec3 place;
    if (!lr_tiles_coordinates(lr_viewer_scene(viewer), hit.point, &place)) place = hit.point;
    lr_viewer_print(viewer, "%.3f, %.3f, %.3f  %s", place.x, place.y, place.z, name_of(viewer, &hit));
    if (event->kind == LR_EVENT_CLICK) return true;

    // The view slides sideways, so that the point comes to the centre and nothing turns or grows.
    lr_viewpoint *viewpoint = &viewer->settings.viewpoint;
    lr_vec3 sight = lr_normalize(lr_subtract(viewpoint->center, viewpoint->eye));
    double depth = lr_dot(lr_subtract(hit.point, viewpoint->eye), sight);
    if (!(depth > 0)) return true;
    viewpoint->center = hit.point;
    viewpoint->eye = lr_subtract(hit.point, lr_scale(sight, depth));
    return true;
}

bool lr_handle_camera(lr_viewer *viewer, const lr_event *event)
{
    if (viewer->controls == LR_CONTROLS_NONE) return false;
    switch (event->kind) {
    case LR_EVENT_KEY: return handle_key(viewer, event);
    case LR_EVENT_CLICK:
    case LR_EVENT_DOUBLE_CLICK: return handle_click(viewer, event);
    case LR_EVENT_SCROLL: viewer->settings.viewpoint = advanced(viewer, event->dy); return true;
    case LR_EVENT_MOVE:
        if (event->button != LR_BUTTON_NONE) viewer->settings.viewpoint = dragged(viewer, event);
        return event->button != LR_BUTTON_NONE;
    default: return false;
    }
}
