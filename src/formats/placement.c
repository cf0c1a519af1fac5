// Names that place a file as they name it, such as "cow.osg.(90,0,0).rot.2.scale": OpenSceneGraph's pseudo-loaders.
#include "formats/job.h"

#include "base/number.h"
#include "base/path.h"
#include <larch/node.h>
#include <larch/state.h>

#include <string.h>

// Cuts ".1,2,3" or ".(1.5,2,3)" off the end of the name. Returns how many numbers it held, or 0.
static size_t take_numbers(char *name, lr_vec3 *numbers)
{
    char *end = name + strlen(name);
    bool bracketed = end > name && end[-1] == ')';
    char *mark = strrchr(name, bracketed ? '(' : '.');
    if (!mark || (bracketed && (mark == name || mark[-1] != '.'))) return 0;
    end -= bracketed;

    double values[3] = {0};
    size_t count = 0;
    const char *next = mark;
    while (next && next < end && count < 3 && (count == 0 || *next == ','))
        next = lr_parse_real(next + 1, end, &values[count++]);
    if (next != end) return 0;
    *numbers = count == 1 ? (lr_vec3){values[0], values[0], values[0]} : (lr_vec3){values[0], values[1], values[2]};
    *(mark - bracketed) = 0;
    return count;
}

static lr_mat4 rotation_by(lr_vec3 degrees)
{
    lr_mat4 about_x = lr_mat4_rotation((lr_vec3){1, 0, 0}, degrees.x),
            about_y = lr_mat4_rotation((lr_vec3){0, 1, 0}, degrees.y);
    return lr_mat4_multiply(lr_mat4_rotation((lr_vec3){0, 0, 1}, degrees.z), lr_mat4_multiply(about_y, about_x));
}

static bool take_step(lr_placement *placement)
{
    char *file = placement->file;
    bool scale = lr_path_has_suffix(file, "scale"), turn = lr_path_has_suffix(file, "rot");
    if (!scale && !turn && !lr_path_has_suffix(file, "trans")) return false;
    char *dot = strrchr(file, '.');
    *dot = 0;
    lr_vec3 numbers;
    size_t count = take_numbers(file, &numbers);
    if (!count) return *dot = '.', false;

    lr_mat4 step = scale ? lr_mat4_scaling(numbers) : turn ? rotation_by(numbers) : lr_mat4_translation(numbers);
    placement->matrix = lr_mat4_multiply(placement->matrix, step);
    placement->scaled |= scale;
    return true;
}

void lr_split_placement(const char *name, lr_placement *placement)
{
    placement->matrix = lr_mat4_identity();
    placement->scaled = false;
    if (lr_print(placement->file, sizeof placement->file, "%s", name) >= sizeof placement->file) placement->file[0] = 0;
    while (take_step(placement)) continue;
    placement->ending = placement->file[0] ? name + strlen(placement->file) : "";
}

lr_node *lr_apply_placement(const lr_placement *placement, lr_node *scene, lr_error *error)
{
    if (!scene || !placement->ending[0]) return scene;
    lr_node *placed = lr_place(scene, placement->matrix);
    if (!placed || (placement->scaled && !lr_state_enable(lr_node_state(placed), LR_MODE_NORMALIZE, true))) {
        lr_fail_as_refused(error, lr_context_of(scene));
        lr_release(placed);
        placed = NULL;
    }
    lr_release(scene);
    return placed;
}
