// Rotations as quaternions.
#include "math/rotation.h"

static double dot(lr_quat a, lr_quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
static lr_quat from_parts(lr_vec3 v, double w) { return (lr_quat){v.x, v.y, v.z, w}; }

lr_quat lr_quat_normalize(lr_quat q)
{
    double length = sqrt(dot(q, q));
    return length > 0 ? (lr_quat){q.x / length, q.y / length, q.z / length, q.w / length} : (lr_quat){0, 0, 0, 1};
}

lr_quat lr_quat_from_axis(lr_vec3 axis, double degrees)
{
    double length = lr_length(axis), half = lr_radians(degrees) / 2;
    return length > 0 ? from_parts(lr_scale(axis, sin(half) / length), cos(half)) : (lr_quat){0, 0, 0, 1};
}

lr_quat lr_quat_between(lr_vec3 from, lr_vec3 to)
{
    from = lr_normalize(from);
    to = lr_normalize(to);
    double w = 1 + lr_dot(from, to);
    return w < 1e-14 ? from_parts(lr_perpendicular(from), 0) : lr_quat_normalize(from_parts(lr_cross(from, to), w));
}

lr_quat lr_quat_multiply(lr_quat a, lr_quat b)
{
    return (lr_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                     a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

lr_quat lr_quat_slerp(lr_quat a, lr_quat b, double t) { return lr_slerp(a, b, t); }

lr_vec3 lr_quat_rotate(lr_quat rotation, lr_vec3 v)
{
    lr_vec3 axis = {rotation.x, rotation.y, rotation.z}, twice = lr_scale(lr_cross(axis, v), 2);
    return lr_add(lr_add(v, lr_scale(twice, rotation.w)), lr_cross(axis, twice));
}
