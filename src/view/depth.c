// Near and far planes, and how to keep precision between them.
//
// The usual depth buffer spends nearly all of its precision close to the near plane, so OpenSceneGraph keeps that plane
// at a 2000th of the far one's distance, and cuts away the ground at one's feet. A camera that needs more range is
// called deep here. It gets reversed float depths, whose precision is the same share of any distance (Reed, "Depth
// Precision Visualized", 2015). Where those cannot be had, it is drawn in two slices of the usual range.
#include "view/view_state.h"

// OpenSceneGraph's margins around what is seen, and its least near distance, as a share of the farthest.
#define NEAR_MARGIN 0.98
#define FAR_MARGIN 1.02
#define USUAL_RANGE 0.0005

// A centimetre from an eye that sees the whole Earth.
#define REVERSED_RANGE 0x1p-30

// The near slice ends this much past the start of the far one, since the two round their clipping differently.
#define OVERLAP 1.001

// On a triangle that reaches the horizon, rounding moves the near slice's far plane by a fifth of its distance. So that
// plane is put this many times as far away, and the slice is ended by a limit on w, which is exact enough.
#define SPARE_REACH 2

static bool is_orthographic(const lr_mat4 *projection)
{
    const double *m = projection->m;
    return fabs(m[3]) < 1e-6 && fabs(m[7]) < 1e-6 && fabs(m[11]) < 1e-6;
}

static void fit_orthographic(lr_mat4 *projection, double nearest, double farthest)
{
    double margin = fmax((FAR_MARGIN - 1) * (farthest - nearest), 1), span = farthest - nearest + 2 * margin;
    projection->m[10] = -2 / span;
    projection->m[14] = -(farthest + nearest) / span;
}

// Scales and shifts z alone, so that any perspective keeps its shape.
static lr_mat4 with_planes(lr_mat4 projection, double z_near, double z_far)
{
    double *m = projection.m, planes[2] = {z_near, z_far}, ends[2];
    for (int i = 0; i < 2; i++) ends[i] = (m[14] - planes[i] * m[10]) / (m[15] - planes[i] * m[11]);
    double scale = fabs(2 / (ends[1] - ends[0])), middle = (ends[0] + ends[1]) / 2;
    for (int column = 0; column < 4 && isfinite(scale * middle); column++)
        m[4 * column + 2] = (m[4 * column + 2] - middle * m[4 * column + 3]) * scale;
    return projection;
}

// A depth image is read by the scene's own textures and shaders, and a depth that is cleared to was chosen for them.
static bool needs_usual_depths(const lr_view_state *view, const lr_camera_state *owner)
{
    if (owner->desc && (owner->desc->depth_image || owner->desc->clear_depth != 1)) return true;
    for (uint32_t i = 0; view->scene->usual_depth_count && i < owner->items.count; i++)
        if (lr_state_at(view, owner->items.first + i)->needs_usual_depths) return true;
    return false;
}

static bool is_deep(const lr_view_state *view, const lr_camera_state *state)
{
    const double *m = state->camera.projection.m;
    if (is_orthographic(&state->camera.projection) || view->cameras.items[state->owner].needs_usual_depths)
        return false;
    if (state->camera.fit_depth)
        return state->farthest > 0 && NEAR_MARGIN * state->nearest < USUAL_RANGE * state->farthest;
    return fabs(m[10] - m[11]) < USUAL_RANGE * fabs(m[10] + m[11]);
}

static void fit_perspective(const lr_view_state *view, lr_camera_state *state)
{
    lr_mat4 *projection = &state->camera.projection;
    double nearest = NEAR_MARGIN * state->nearest, z_far = FAR_MARGIN * state->farthest;
    const double usual = USUAL_RANGE * state->farthest;
    double z_near = fmax(nearest, usual);
    if (is_deep(view, state) && view->reversed_depth) {
        z_near = fmax(nearest, REVERSED_RANGE * state->farthest);
        state->usual_near_depth = (1 / z_near - 1 / usual) / (1 / z_near - 1 / z_far);
    } else if (is_deep(view, state)) {
        z_near = fmax(nearest, USUAL_RANGE * usual);
        state->split = OVERLAP * usual;
        state->slices[0] = with_planes(*projection, usual, z_far);
        state->slices[1] = with_planes(*projection, z_near, SPARE_REACH * usual);
    }
    *projection = with_planes(*projection, z_near, z_far);
}

// Cameras can share a depth buffer, so one that is deep reverses them all.
void lr_fit_depth(lr_view_state *view)
{
    lr_camera_state *cameras = view->cameras.items, *end = cameras + view->cameras.count;
    view->reversed_depth = false;
    for (lr_camera_state *state = cameras; state < end; state++) {
        if (state == &cameras[state->owner]) state->needs_usual_depths = needs_usual_depths(view, state);
        view->reversed_depth |= view->may_reverse_depth && is_deep(view, state);
    }
    for (lr_camera_state *state = cameras; state < end; state++) {
        if (!state->camera.fit_depth || !(state->nearest <= state->farthest)) continue;
        if (is_orthographic(&state->camera.projection))
            fit_orthographic(&state->camera.projection, state->nearest, state->farthest);
        else
            fit_perspective(view, state);
    }
}
