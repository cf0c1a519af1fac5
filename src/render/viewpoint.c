// Viewpoints, and the moves that camera controls are made of.

#include "render/render.h"

#include "base/error.h"
#include "base/memory.h"
#include "math/bounds.h"

static const double frame_margin = 1.01;
static const double steepest_degrees = 89.5;

lr_viewpoint lr_default_viewpoint(void) { return (lr_viewpoint){.up = {0, 0, 1}, .fov = 30}; }

static lr_vec3 sight_of(const lr_viewpoint *viewpoint) { return lr_subtract(viewpoint->center, viewpoint->eye); }

bool lr_viewpoint_is_unset(const lr_viewpoint *viewpoint) { return lr_length(sight_of(viewpoint)) == 0; }

static lr_vec3 right_of(const lr_viewpoint *viewpoint)
{
    lr_mat4 view = lr_mat4_look_at(viewpoint->eye, viewpoint->center, viewpoint->up);
    return (lr_vec3){view.m[0], view.m[4], view.m[8]};
}

static lr_viewpoint moved(lr_viewpoint viewpoint, lr_vec3 offset)
{
    viewpoint.eye = lr_add(viewpoint.eye, offset);
    viewpoint.center = lr_add(viewpoint.center, offset);
    return viewpoint;
}

static lr_vec3 sight_from_the_front(lr_vec3 up)
{
    return fabs(up.y) > LR_MAX(fabs(up.x), fabs(up.z)) ? (lr_vec3){0, 0, -1} : (lr_vec3){0, 1, 0};
}

lr_viewpoint lr_viewpoint_frame(lr_viewpoint viewpoint, lr_sphere sphere, double aspect)
{
    if (lr_sphere_is_empty(&sphere) || !isfinite(sphere.radius) || !lr_is_finite(sphere.center))
        sphere = (lr_sphere){.radius = 1};
    double radius = frame_margin * (sphere.radius > 0 ? sphere.radius : 1);
    double narrowing = aspect > 0 ? LR_MIN(aspect, 1) : 1;
    double half_angle = atan(tan(lr_radians(viewpoint.fov / 2)) * narrowing);
    lr_vec3 sight =
        lr_viewpoint_is_unset(&viewpoint) ? sight_from_the_front(viewpoint.up) : lr_normalize(sight_of(&viewpoint));
    viewpoint.center = sphere.center;
    viewpoint.eye = lr_subtract(sphere.center, lr_scale(sight, radius / sin(half_angle)));
    if (viewpoint.ortho_height > 0) viewpoint.ortho_height = 2 * radius / narrowing;
    return viewpoint;
}

// The line of sight, tilted upwards and then swung anticlockwise about `up`.
static lr_vec3 turned_sight(const lr_viewpoint *viewpoint, double anticlockwise_degrees, double up_degrees)
{
    lr_vec3 sight = sight_of(viewpoint);
    double pitch = lr_degrees(asin(LR_CLAMP(lr_dot(lr_normalize(sight), lr_normalize(viewpoint->up)), -1, 1)));
    double tilt = LR_CLAMP(pitch + up_degrees, -steepest_degrees, steepest_degrees) - pitch;
    sight = lr_quat_rotate(lr_quat_from_axis(right_of(viewpoint), tilt), sight);
    return lr_quat_rotate(lr_quat_from_axis(viewpoint->up, anticlockwise_degrees), sight);
}

lr_viewpoint lr_viewpoint_orbit(lr_viewpoint viewpoint, double right_degrees, double up_degrees)
{
    viewpoint.eye = lr_subtract(viewpoint.center, turned_sight(&viewpoint, right_degrees, -up_degrees));
    return viewpoint;
}

lr_viewpoint lr_viewpoint_turn(lr_viewpoint viewpoint, double right_degrees, double up_degrees)
{
    viewpoint.center = lr_add(viewpoint.eye, turned_sight(&viewpoint, -right_degrees, up_degrees));
    return viewpoint;
}

lr_viewpoint lr_viewpoint_pan(lr_viewpoint viewpoint, double right, double up)
{
    lr_vec3 sight = sight_of(&viewpoint), rightwards = right_of(&viewpoint);
    lr_vec3 upwards = lr_cross(rightwards, lr_normalize(sight));
    double height = viewpoint.ortho_height;
    if (height <= 0) height = 2 * lr_length(sight) * tan(lr_radians(viewpoint.fov / 2));
    return moved(viewpoint, lr_add(lr_scale(rightwards, right * height), lr_scale(upwards, up * height)));
}

lr_viewpoint lr_viewpoint_zoom(lr_viewpoint viewpoint, double factor)
{
    // Any nearer, and rounding would lose the direction of the line of sight.
    double least = 1e-12 * LR_MAX(lr_length(viewpoint.center), 1e-18), greatest = 1e30;
    double distance = factor * lr_length(sight_of(&viewpoint));
    if (!(distance > least && distance < greatest)) return viewpoint;
    viewpoint.eye = lr_lerp(viewpoint.center, viewpoint.eye, factor);
    viewpoint.ortho_height *= factor;
    return viewpoint;
}

lr_viewpoint lr_viewpoint_walk(lr_viewpoint viewpoint, double forward, double right, double up)
{
    lr_vec3 upwards = lr_normalize(viewpoint.up), rightwards = right_of(&viewpoint);
    lr_vec3 level = lr_add(lr_scale(lr_cross(upwards, rightwards), forward), lr_scale(rightwards, right));
    return moved(viewpoint, lr_add(level, lr_scale(upwards, up)));
}

lr_viewpoint lr_viewpoint_at_pose(lr_viewpoint viewpoint, lr_pose pose)
{
    double distance = lr_viewpoint_is_unset(&viewpoint) ? 1 : lr_length(sight_of(&viewpoint));
    viewpoint.eye = pose.position;
    viewpoint.center = lr_add(pose.position, lr_quat_rotate(pose.rotation, (lr_vec3){0, 0, -distance}));
    viewpoint.up = lr_quat_rotate(pose.rotation, (lr_vec3){0, 1, 0});
    return viewpoint;
}

bool lr_viewpoint_check(const lr_viewpoint *viewpoint, lr_error *error)
{
    const char *fault = NULL;
    double nearest = viewpoint->ortho_height > 0 ? -INFINITY : 0;
    if (!lr_is_finite(viewpoint->eye) || !lr_is_finite(viewpoint->center) || !lr_is_finite(viewpoint->up) ||
        !isfinite(viewpoint->ortho_height) || !isfinite(viewpoint->z_far))
        fault = "has a number that is not finite";
    else if (lr_length(viewpoint->up) == 0)
        fault = "has no direction for up";
    else if (!(viewpoint->fov > 0 && viewpoint->fov < 180))
        fault = "needs a field of view between 0 and 180 degrees";
    else if (viewpoint->z_far != 0 && !(viewpoint->z_near > nearest && viewpoint->z_near < viewpoint->z_far))
        fault = "needs its near plane between the eye and the far plane";
    return !fault || lr_fail(error, LR_ERROR_ARGUMENT, "the viewpoint %s", fault);
}

lr_mat4 lr_viewpoint_projection(const lr_viewpoint *viewpoint, double aspect)
{
    // Planes that will be fitted start as OpenSceneGraph's do.
    bool fitted = viewpoint->z_far == 0;
    double z_near = fitted ? 1 : viewpoint->z_near, z_far = fitted ? 10000 : viewpoint->z_far;
    double top = viewpoint->ortho_height / 2;
    if (top > 0) return lr_mat4_orthographic(-top * aspect, top * aspect, -top, top, z_near, z_far);
    return lr_mat4_perspective(viewpoint->fov, aspect, z_near, z_far);
}
