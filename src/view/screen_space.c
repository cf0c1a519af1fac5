// The images that effects make of a viewport, and the numbers by which programs read them.
#include "view/planner.h"

// How far ambient occlusion reaches, as a share of the viewport's shorter side.
#define OCCLUSION_REACH 0.2

// More items are likely to fill the viewport, and take long to measure.
enum { MOST_MEASURED = 1024 };

lr_screen_space lr_screen_space_of(const lr_view_state *view)
{
    const lr_view_camera *camera = &view->cameras.items[0].camera;
    const lr_rect corner = view->findings.params.viewport;
    const double *m = camera->projection.m, height = lr_pixel_height_of(camera);
    const int sides[] = {camera->viewport.width, camera->viewport.height};
    lr_screen_space space = {.origin = {(float)corner.x, (float)corner.y},
                             .pixel_size = {(float)(-m[11] * height), (float)(m[15] * height)},
                             .aspect = (float)(2 / (hypot(m[0], m[4]) * sides[0]) / height),
                             .occlusion_radius = (float)(OCCLUSION_REACH * LR_MIN(sides[0], sides[1])),
                             .dome_radius = (float)fmax(round(camera->pixel_scale), 1)};
    for (int i = 0; i < 2; i++) {
        const int half = (sides[i] + 1) / 2;
        space.texel[i] = 1.0f / (float)sides[i];
        space.half_texel[i] = 1.0f / (float)half;
        space.axis[i] = (float)((m[11] != 0 ? 1 + m[8 + i] / m[11] : 1) * sides[i] / 2);
    }
    return space;
}

// Widens a box in normalized device coordinates. False unless the item keeps to its own box, and lies before the eye.
static bool cover_item(const lr_view_state *view, size_t position, lr_box *covered)
{
    const lr_view_camera *camera = &view->cameras.items[0].camera;
    const lr_item *item = lr_item_at(view, position);
    if (lr_state_at(view, position)->has_shader || item->mesh >= view->scene->meshes.count) return false;
    const lr_geometry *geometry = lr_item_mesh(view, item)->record->geometry;
    const lr_box box = {lr_vec3_of_floats(geometry->box_min), lr_vec3_of_floats(geometry->box_max)};
    const lr_affine to_eye = lr_affine_of(&camera->view);
    const lr_instance instance = lr_instance_of_item(view, &to_eye, item);
    const lr_mat4 to_clip = lr_mat4_multiply(camera->projection, lr_instance_matrix(&instance));
    const double *m = to_clip.m;
    for (int i = 0; i < 8; i++) {
        const lr_vec3 corner = lr_box_corner(&box, i), at = lr_mat4_point(to_clip, corner);
        if (!(lr_dot(corner, (lr_vec3){m[3], m[7], m[11]}) + m[15] > 0) || !lr_is_finite(at)) return false;
        lr_box_add_point(covered, at);
    }
    return true;
}

static int pixel_along(double place, int side, int shift)
{
    return (int)LR_CLAMP(floor((place + 1) / 2 * side) + shift, 0, side - 1);
}

lr_rect lr_rect_of_items(const lr_view_state *view, lr_span items, int margin)
{
    const lr_rect viewport = view->cameras.items[0].camera.viewport, whole = {0, 0, viewport.width, viewport.height};
    if (!items.count || items.count > MOST_MEASURED) return whole;
    lr_box box = lr_empty_box();
    for (uint32_t i = items.first; i < items.first + items.count; i++)
        if (!cover_item(view, i, &box)) return whole;
    const int x = pixel_along(box.min.x, whole.width, -margin), y = pixel_along(box.min.y, whole.height, -margin);
    return (lr_rect){x, y, pixel_along(box.max.x, whole.width, margin) + 1 - x,
                     pixel_along(box.max.y, whole.height, margin) + 1 - y};
}

bool lr_keep_view_image(lr_planner *planner, lr_view_state *view, lr_view_image image, bool wanted, int step,
                        lr_pixel_format format)
{
    const lr_rect box = view->cameras.items[0].camera.viewport;
    return wanted ? lr_use_attachment(planner, &view->images[image], (box.width + step - 1) / step,
                                      (box.height + step - 1) / step, format)
                  : lr_use_image(planner, &view->images[image], NULL);
}

lr_pass lr_pass_aside(const lr_view_state *view, lr_pass pass, lr_view_image image, lr_output output)
{
    // Distances from the usual depths would be too coarse to show a surface's slope.
    pass.reversed_depth |= output == LR_OUTPUT_DISTANCE && view->may_reverse_depth && pass.projection.m[11] != 0 &&
                           !view->cameras.items[0].needs_usual_depths;
    const lr_pass whole =
        lr_pass_to_image(view->images[image], output, pass.reversed_depth ? LR_FLOAT_DEPTH : LR_FIXED_DEPTH);
    pass.target = whole.target;
    pass.outputs = whole.outputs;
    pass.region = whole.region;
    pass.locked_channels = 0;
    pass.clear = LR_CLEAR_COLOR | LR_CLEAR_DEPTH | LR_CLEAR_STENCIL;
    return pass;
}

void lr_turn_twin_aside(lr_environment_record *twin, lr_output output)
{
    twin->values.outputs = (uint8_t)(1u << output);
    twin->values.view.blends_linearly = false;
    twin->values.screen_space.origin[0] = twin->values.screen_space.origin[1] = 0;
}
