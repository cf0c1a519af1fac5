// Where receivers and casters lie, as a light sees them.
#include "view/shadow_maps.h"

lr_mat4 lr_light_space(const lr_camera_state *owner, lr_vec3 origin, lr_vec3 way)
{
    lr_vec3 up = lr_normalize(lr_mat4_column(&owner->camera.view, 2));
    if (fabs(lr_dot(up, way)) > 0.99) up = lr_mat4_column(&owner->camera.view, 1);
    return lr_mat4_look_at(origin, lr_add(origin, way), up);
}

// Adds a box in the light's space. For a lamp, one that reaches beside or behind the lamp may need every slope.
static void cover(lr_box *covered, const lr_box *box, bool is_lamp)
{
    lr_vec3 low = {box->min.x, box->min.y, -box->max.z}, high = {box->max.x, box->max.y, -box->min.z};
    if (is_lamp) {
        if (!(high.z > 0)) return;
        double close = fmax(low.z, high.z * 1e-9);
        low.x /= low.x < 0 ? close : high.z;
        low.y /= low.y < 0 ? close : high.z;
        high.x /= high.x > 0 ? close : high.z;
        high.y /= high.y > 0 ? close : high.z;
    }
    lr_box_add_box(covered, &(lr_box){low, high});
}

void lr_narrow_box(lr_box *box, const lr_box *limit)
{
    box->min =
        (lr_vec3){fmax(box->min.x, limit->min.x), fmax(box->min.y, limit->min.y), fmax(box->min.z, limit->min.z)};
    box->max =
        (lr_vec3){fmin(box->max.x, limit->max.x), fmin(box->max.y, limit->max.y), fmin(box->max.z, limit->max.z)};
}

static lr_mat4 model_view_of(const lr_view_state *view, const lr_item *item)
{
    if (item->placement & LR_OWN_MATRIX)
        return lr_instance_matrix(&view->matrices.items[item->placement & ~LR_OWN_MATRIX]);
    const lr_draw_instance *draw = lr_draw_instance_at(view->scene, item->draw);
    return lr_model_view(view->scene, &lr_camera_of(view, draw->state_path)->camera, draw->instance);
}

// An unlit sky or sea must not call for cascades that nothing reads.
static bool receives(const lr_view_state *view, size_t position, bool with_unlit)
{
    const lr_resolved_state *state = lr_state_at(view, position);
    return state->receives_shadow && (with_unlit || lr_settings_on(&state->settings, LR_MODE_LIGHTING, 0));
}

void lr_cover_receivers(const lr_view_state *view, const lr_camera_state *owner, lr_light_frustum *fit)
{
    fit->box = lr_empty_box();
    for (size_t i = owner->items.first; i < owner->items.first + owner->items.count; i++) {
        const lr_item *item = lr_item_at(view, i);
        const lr_draw_instance *draw = lr_draw_instance_at(view->scene, item->draw);
        if (draw->extent[0] < 0 || !receives(view, i, fit->with_unlit)) continue;
        lr_vec3 center = lr_vec3_of_floats(draw->center), extent = lr_vec3_of_floats(draw->extent);
        lr_mat4 matrix = lr_mat4_multiply(fit->to_light, model_view_of(view, item));
        lr_box box = lr_box_transform(&(lr_box){lr_subtract(center, extent), lr_add(center, extent)}, &matrix);
        cover(&fit->box, &box, fit->is_lamp);
    }
}

// The four edges of a frustum: each has the point start + depth * step.
typedef struct edges {
    lr_vec3 starts[4], steps[4];
} edges;

// Narrows the depths to those at which some edge is on the inner side of a plane, where dot(normal, point) <= limit.
static void narrow_depths(const edges *frustum, lr_vec3 normal, double limit, double depths[2])
{
    double first = INFINITY, last = -INFINITY;
    for (int i = 0; i < 4; i++) {
        const double rate = lr_dot(normal, frustum->steps[i]),
                     crossing = (limit - lr_dot(normal, frustum->starts[i])) / rate;
        first = fmin(first, rate < 0 ? crossing : -INFINITY);
        last = fmax(last, rate > 0 ? crossing : INFINITY);
    }
    depths[0] = LR_MAX(depths[0], first);
    depths[1] = LR_MIN(depths[1], last);
}

// By the faces of the draw's own box, since wide ground that is seen at a slant spans far more depth than is in sight.
static void narrow_depths_to_box(const edges *frustum, const lr_mat4 *model_view, const lr_draw_instance *draw,
                                 double depths[2])
{
    const lr_vec3 center = lr_affine_point(model_view, lr_vec3_of_floats(draw->center));
    double half_depth = 0;
    for (int i = 0; i < 3; i++) {
        half_depth += draw->extent[i] * fabs(lr_mat4_column(model_view, i).z);
        const lr_vec3 normal =
            lr_cross(lr_mat4_column(model_view, (i + 1) % 3), lr_mat4_column(model_view, (i + 2) % 3));
        const double reach = draw->extent[i] * fabs(lr_dot(normal, lr_mat4_column(model_view, i)));
        narrow_depths(frustum, normal, reach + lr_dot(normal, center), depths);
        narrow_depths(frustum, lr_scale(normal, -1), reach - lr_dot(normal, center), depths);
    }
    depths[0] = fmax(depths[0], -center.z - half_depth);
    depths[1] = fmin(depths[1], -center.z + half_depth);
}

static bool find_edges(const lr_camera_state *owner, edges *frustum, double depths[2])
{
    lr_mat4 inverse;
    if (!lr_mat4_invert(owner->camera.projection, &inverse)) return false;
    depths[0] = INFINITY;
    depths[1] = -INFINITY;
    for (int i = 0; i < 4; i++) {
        lr_vec3 points[3]; // On the near plane, further on, and on the far plane, which may lie at infinity.
        for (int k = 0; k < 3; k++)
            points[k] = lr_mat4_point(inverse, (lr_vec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, k - 1});
        frustum->steps[i] = lr_scale(lr_subtract(points[1], points[0]), 1 / (points[0].z - points[1].z));
        frustum->starts[i] = lr_add(points[0], lr_scale(frustum->steps[i], points[0].z));
        if (!lr_is_finite(frustum->starts[i])) return false;
        const double farthest = lr_is_finite(points[2]) ? -points[2].z : INFINITY;
        depths[0] = fmin(depths[0], fmin(-points[0].z, farthest));
        depths[1] = fmax(depths[1], fmax(-points[0].z, farthest));
    }
    return true;
}

bool lr_frustum_of_receivers(const lr_view_state *view, const lr_camera_state *owner, bool with_unlit,
                             lr_vec3 corners[8])
{
    edges frustum;
    double whole[2], held[2] = {INFINITY, -INFINITY};
    if (!find_edges(owner, &frustum, whole)) return false;
    for (size_t i = owner->items.first; i < owner->items.first + owner->items.count; i++) {
        const lr_item *item = lr_item_at(view, i);
        const lr_draw_instance *draw = lr_draw_instance_at(view->scene, item->draw);
        if ((item->nearest >= held[0] && item->farthest <= held[1]) || draw->extent[0] < 0 ||
            !receives(view, i, with_unlit))
            continue;
        const lr_mat4 model_view = model_view_of(view, item);
        double depths[2] = {whole[0], whole[1]};
        narrow_depths_to_box(&frustum, &model_view, draw, depths);
        const double slack = 1e-5 * fabs(depths[0]); // A flat box that faces the eye has just one depth.
        if (!(depths[0] - slack <= depths[1] + slack)) continue;
        held[0] = fmin(held[0], depths[0] - slack);
        held[1] = fmax(held[1], depths[1] + slack);
    }
    for (int i = 0; i < 8; i++) corners[i] = lr_add(frustum.starts[i % 4], lr_scale(frustum.steps[i % 4], held[i / 4]));
    return isfinite(held[1] - held[0]);
}

void lr_narrow_to_frustum(const lr_view_state *view, const lr_camera_state *owner, lr_light_frustum *fit)
{
    lr_vec3 corners[8];
    if (!lr_frustum_of_receivers(view, owner, fit->with_unlit, corners)) return;
    lr_box frustum = lr_empty_box(), covered = lr_empty_box();
    for (int i = 0; i < 8; i++) lr_box_add_point(&frustum, lr_affine_point(&fit->to_light, corners[i]));
    cover(&covered, &frustum, fit->is_lamp);
    lr_narrow_box(&fit->box, &covered);
}

// The gap is the widest along any of the box's own axes, so that a floor is as far away as the point is above it.
static void approach(lr_closeness *closeness, const lr_mat4 *model_view, const lr_draw_instance *draw, lr_vec3 point)
{
    const lr_vec3 center = lr_subtract(lr_affine_point(model_view, lr_vec3_of_floats(draw->center)), point);
    double gap = 0, radius = 0;
    for (int i = 0; i < 3; i++) {
        const lr_vec3 column = lr_mat4_column(model_view, i), axis = lr_normalize(column);
        double along = fabs(lr_dot(axis, center));
        for (int k = 0; k < 3; k++) along -= draw->extent[k] * fabs(lr_dot(axis, lr_mat4_column(model_view, k)));
        gap = fmax(gap, along);
        radius = fmax(radius, draw->extent[i] * lr_length(column));
    }
    closeness->least = fmin(closeness->least, gap);
    if (radius > 0) closeness->likely = fmin(closeness->likely, gap > 0 ? fmax(gap, radius / 16384) : radius / 256);
}

lr_closeness lr_closeness_of_receivers(const lr_view_state *view, const lr_camera_state *owner, bool with_unlit)
{
    lr_closeness closeness = {INFINITY, INFINITY};
    for (size_t i = owner->items.first; i < owner->items.first + owner->items.count; i++) {
        const lr_item *item = lr_item_at(view, i);
        const lr_draw_instance *draw = lr_draw_instance_at(view->scene, item->draw);
        if (item->nearest >= closeness.likely || draw->extent[0] < 0 || !receives(view, i, with_unlit)) continue;
        const lr_mat4 model_view = model_view_of(view, item);
        approach(&closeness, &model_view, draw, (lr_vec3){0, 0, 0});
    }
    return closeness;
}

lr_closeness lr_closeness_of_casters(const lr_view_state *view, size_t first, lr_vec3 point)
{
    lr_closeness closeness = {INFINITY, INFINITY};
    for (size_t i = first; i < view->order.count; i++) {
        const lr_item *item = lr_item_at(view, i);
        const lr_draw_instance *draw = lr_draw_instance_at(view->scene, item->draw);
        if (item->nearest >= closeness.likely || draw->extent[0] < 0) continue;
        const lr_mat4 model_view =
            lr_model_view(view->scene, &lr_camera_of(view, draw->state_path)->camera, draw->instance);
        approach(&closeness, &model_view, draw, point);
    }
    return closeness;
}

bool lr_may_be_clipped(const lr_view_state *view, const lr_item *caster, const lr_environment *by)
{
    const lr_draw_instance *draw = lr_draw_instance_at(view->scene, caster->draw);
    if (draw->extent[0] < 0 || caster->placement & LR_OWN_MATRIX) return true;
    const lr_mat4 model_view = model_view_of(view, caster);
    for (int i = 0; i < LR_MAX_CLIP_PLANES; i++) {
        if (!(by->planes_on >> i & 1)) continue;
        const lr_vec4 plane = lr_plane_transform(by->planes[i], &model_view);
        const lr_vec3 normal = {plane.x, plane.y, plane.z}, steepness = {fabs(plane.x), fabs(plane.y), fabs(plane.z)};
        if (!(lr_dot(normal, lr_vec3_of_floats(draw->center)) + plane.w >
              lr_dot(steepness, lr_vec3_of_floats(draw->extent))))
            return true;
    }
    return false;
}

lr_mat4 lr_light_projection(const lr_light_frustum *fit, double nearest, double farthest)
{
    const lr_box *box = &fit->box;
    lr_mat4 matrix = lr_mat4_orthographic(box->min.x, box->max.x, box->min.y, box->max.y, nearest, farthest);
    if (!fit->is_lamp) return matrix;
    double *m = matrix.m;
    m[8] = -m[12];
    m[9] = -m[13];
    m[10] = (nearest + farthest) / (nearest - farthest);
    m[11] = -1;
    m[12] = m[13] = m[15] = 0;
    m[14] = 2 * nearest * farthest / (nearest - farthest);
    return matrix;
}

lr_mat4 lr_matrix_to_tile(const lr_mat4 *projection, const lr_mat4 *to_light)
{
    const lr_vec3 half = {0.5, 0.5, 0.5};
    return lr_mat4_multiply(lr_mat4_compose(half, (lr_quat){0, 0, 0, 1}, half),
                            lr_mat4_multiply(*projection, *to_light));
}
