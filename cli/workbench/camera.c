// The workbench's ways to move the camera.
#include "workbench.h"

static const double margin = 1.2; // Clears the bars at the top and at the foot.

static lr_controller *camera_of(const workbench *bench) { return lr_viewer_controller(bench->viewer, 0); }

lr_viewpoint current_viewpoint(const workbench *bench) { return lr_controller_viewpoint(camera_of(bench)); }

lr_rect scene_viewport(const workbench *bench)
{
    lr_view_desc view;
    const lr_render_desc *window = lr_viewer_settings(bench->viewer);
    const bool is_narrowed = lr_viewer_get_view(bench->viewer, 0, &view) && view.viewport.width;
    return is_narrowed ? view.viewport : (lr_rect){0, 0, window->width, window->height};
}

void start_scene_at(workbench *bench, int left)
{
    lr_view_desc view;
    if (scene_viewport(bench).x == left || !lr_viewer_get_view(bench->viewer, 0, &view)) return;
    const lr_render_desc *window = lr_viewer_settings(bench->viewer);
    view.viewport = left ? (lr_rect){left, 0, window->width - left, window->height} : (lr_rect){0};
    lr_viewer_set_view(bench->viewer, 0, view);
}

void follow_reloaded_node(workbench *bench)
{
    lr_controller_desc controls = *lr_controller_desc_of(camera_of(bench));
    if (!controls.follow) return;
    controls.follow = lr_find(bench->model, bench->request->follow);
    lr_controller_set_desc(camera_of(bench), &controls);
}

static lr_viewpoint fitted_in_window(const workbench *bench, lr_viewpoint viewpoint, lr_box box)
{
    const lr_rect area = scene_viewport(bench);
    return lr_viewpoint_fit(viewpoint, box, (double)area.width / area.height, margin);
}

static void move_camera(const workbench *bench, lr_viewpoint viewpoint)
{
    lr_controller_play(camera_of(bench), NULL);
    lr_controller_set_viewpoint(camera_of(bench), viewpoint);
}

// Walking and driving start on the level.
void take_opening_view(workbench *bench)
{
    lr_controller_desc controls = *lr_controller_desc_of(camera_of(bench));
    const int from = bench->request->from;
    if (from < 0 && (controls.controls == LR_CONTROLS_WALK || controls.controls == LR_CONTROLS_DRIVE)) return;
    controls.home = fitted_in_window(
        bench, lr_viewpoint_look_from(controls.home, from < 0 ? LR_FROM_THREE_QUARTER : from), bench->box);
    lr_controller_set_desc(camera_of(bench), &controls);
}

// A path or a bank may have left the camera tilted.
void look_from(workbench *bench, int view)
{
    lr_viewpoint viewpoint = current_viewpoint(bench);
    viewpoint.up = lr_controller_desc_of(camera_of(bench))->home.up;
    move_camera(bench, fitted_in_window(bench, lr_viewpoint_look_from(viewpoint, view), selection_box(bench)));
}

void fit_selection(workbench *bench, int unused)
{
    (void)unused;
    const lr_box box = selection_box(bench);
    if (box.min.x <= box.max.x) move_camera(bench, fitted_in_window(bench, current_viewpoint(bench), box));
}

// What is at the centre keeps its size.
void toggle_orthographic(workbench *bench, int unused)
{
    (void)unused;
    lr_viewpoint viewpoint = current_viewpoint(bench);
    const double focal_length = lr_mat4_perspective(viewpoint.fov, 1, 1, 2).m[5]; // In half heights of the picture.
    const double height = 2 * lr_vec3_length(lr_vec3_subtract(viewpoint.eye, viewpoint.center)) / focal_length;
    if (viewpoint.ortho_height > 0) viewpoint = lr_viewpoint_zoom(viewpoint, viewpoint.ortho_height / height);
    viewpoint.ortho_height = viewpoint.ortho_height > 0 ? 0 : height;
    move_camera(bench, viewpoint);
}

// The controls zoom towards the centre. That is first moved to the depth of what is under the pointer, so that zooming
// neither stalls before a surface nor passes through it. A pick among paged tiles could wait for files.
bool zoom_to_pointer(workbench *bench, const lr_event *event)
{
    lr_controller *camera = camera_of(bench);
    const lr_controller_desc *controls = lr_controller_desc_of(camera);
    if (controls->controls != LR_CONTROLS_ORBIT || controls->follow || lr_controller_is_playing(camera)) return false;
    lr_renderer *renderer = lr_viewer_renderer(bench->viewer);
    const lr_rect area = scene_viewport(bench);
    lr_viewpoint viewpoint = current_viewpoint(bench);
    const lr_vec3 sight = lr_vec3_subtract(viewpoint.center, viewpoint.eye);
    lr_vec3 pixel = {event->x - area.x, event->y, lr_vec3_length(sight)};
    lr_hit hit;
    if (!viewpoint.ortho_height && !lr_renderer_statistics(renderer).tiles_loaded &&
        lr_renderer_pick(renderer, event->x, event->y, &hit)) {
        const double depth = lr_viewpoint_project(viewpoint, area.width, area.height, hit.point).z;
        if (depth > 0) viewpoint.center = lr_vec3_add(viewpoint.eye, lr_vec3_scale(sight, depth / pixel.z));
        if (depth > 0) pixel.z = depth;
    }
    const lr_vec3 before = lr_viewpoint_unproject(viewpoint, area.width, area.height, pixel);
    if (!lr_controller_set_viewpoint(camera, viewpoint) || !lr_controller_send(camera, event)) return false;

    viewpoint = current_viewpoint(bench);
    pixel.z = lr_vec3_length(lr_vec3_subtract(viewpoint.center, viewpoint.eye));
    const lr_vec3 shift = lr_vec3_subtract(before, lr_viewpoint_unproject(viewpoint, area.width, area.height, pixel));
    viewpoint.eye = lr_vec3_add(viewpoint.eye, shift);
    viewpoint.center = lr_vec3_add(viewpoint.center, shift);
    return lr_controller_set_viewpoint(camera, viewpoint);
}
