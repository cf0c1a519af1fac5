// What the workbench puts around the model: a section, and a grid.
#include "workbench.h"

#include "../report.h"

#include <math.h>

enum { STEPS_ACROSS = 50 };

static const lr_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

// The least and the greatest of the model's box along a direction.
static lr_vec2 range_along(const workbench *bench, lr_vec3 direction)
{
    const lr_box box = bench->box;
    const lr_vec3 shares = {fabs(direction.x), fabs(direction.y), fabs(direction.z)};
    const double middle = lr_vec3_dot(lr_vec3_lerp(box.min, box.max, 0.5), direction);
    const double reach = lr_vec3_dot(lr_vec3_subtract(box.max, box.min), shares) / 2;
    return isfinite(middle + reach) ? (lr_vec2){middle - reach, middle + reach} : (lr_vec2){0, 0};
}

// It lies just under the model, where it does not fight with a flat floor.
void arrange_grid(workbench *bench)
{
    if (lr_child_count(bench->stage) > 1) lr_remove_child_at(bench->stage, 1);
    if (!bench->show_grid) return;
    const lr_vec3 up = lr_vec3_normalize(lr_controller_desc_of(lr_viewer_controller(bench->viewer, 0))->home.up);
    const double size = lr_vec3_length(lr_vec3_subtract(bench->box.max, bench->box.min));
    const double height = range_along(bench, up).x - (isfinite(size) ? size / 2000 : 0);
    lr_node *grid = lr_grid_create(lr_context_of(bench->stage), NULL);
    const lr_mat4 place = lr_mat4_compose(lr_vec3_scale(up, height), lr_quat_between(axes[2], up), (lr_vec3){1, 1, 1});
    checked(lr_give_child(bench->stage, lr_place(grid, place)));
    lr_release(grid);
}

lr_vec2 cut_range(const workbench *bench) { return range_along(bench, axes[bench->cut_axis]); }

static bool place_plane(workbench *bench)
{
    const double side = bench->cut_flipped ? -1 : 1;
    const lr_vec3 normal = lr_vec3_scale(axes[bench->cut_axis], side);
    const lr_vec4 plane = {normal.x, normal.y, normal.z, -side * bench->cut_position};
    if (bench->section) return lr_section_set_plane(bench->section, plane);
    return (bench->section = lr_section_create(bench->model, plane));
}

void arrange_section(workbench *bench)
{
    if (bench->cut_axis != NO_CUT && !place_plane(bench)) {
        lr_viewer_say(bench->viewer, lr_last_error(lr_context_of(bench->stage)).message);
        bench->cut_axis = NO_CUT;
    }
    lr_node *shown = bench->cut_axis == NO_CUT ? bench->model : bench->section;
    if (lr_child(bench->stage, 0) == shown) return;
    checked(lr_insert_child(bench->stage, 0, shown));
    lr_remove_child_at(bench->stage, 1);
}

// It starts in the middle, and takes away the half that is nearer to the eye.
void cut_across(workbench *bench, int axis)
{
    bench->cut_axis = axis;
    if (axis != NO_CUT) {
        const lr_vec2 range = cut_range(bench);
        bench->cut_position = (range.x + range.y) / 2;
        bench->cut_flipped = lr_vec3_dot(current_viewpoint(bench).eye, axes[axis]) > bench->cut_position;
    }
    arrange_section(bench);
}

void slide_cut(workbench *bench, int steps)
{
    if (bench->cut_axis == NO_CUT) return;
    const lr_vec2 range = cut_range(bench);
    bench->cut_position =
        fmin(fmax(bench->cut_position + steps * (range.y - range.x) / STEPS_ACROSS, range.x), range.y);
    arrange_section(bench);
}
