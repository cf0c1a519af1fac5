// Vectors, quaternions, matrices and bounds, in doubles. Angles are in degrees throughout larch.
#pragma once

#include "core.h"

typedef struct lr_vec2 {
    double x, y;
} lr_vec2;

typedef struct lr_vec3 {
    double x, y, z;
} lr_vec3;

// A homogeneous point, or the plane of the points p for which dot((p, 1), plane) is 0.
typedef struct lr_vec4 {
    double x, y, z, w;
} lr_vec4;

// A rotation. {0, 0, 0, 1} turns nothing.
typedef struct lr_quat {
    double x, y, z, w;
} lr_quat;

// Column by column, as in OpenGL, glTF and OpenSceneGraph's files: the translation is m[12], m[13], m[14].
typedef struct lr_mat4 {
    double m[16];
} lr_mat4;

// From 0 to 1. Alpha is opacity, and is not multiplied in.
typedef struct lr_color {
    float r, g, b, a;
} lr_color;

// Empty when min.x > max.x.
typedef struct lr_box {
    lr_vec3 min, max;
} lr_box;

// Empty when the radius is negative.
typedef struct lr_sphere {
    lr_vec3 center;
    double radius;
} lr_sphere;

// Arithmetic on vectors.
LR_API lr_vec3 lr_vec3_add(lr_vec3 a, lr_vec3 b);
LR_API lr_vec3 lr_vec3_subtract(lr_vec3 a, lr_vec3 b);
LR_API lr_vec3 lr_vec3_scale(lr_vec3 v, double factor);
LR_API lr_vec3 lr_vec3_cross(lr_vec3 a, lr_vec3 b);
LR_API lr_vec3 lr_vec3_lerp(lr_vec3 a, lr_vec3 b, double t);
LR_API double lr_vec3_dot(lr_vec3 a, lr_vec3 b);
LR_API double lr_vec3_length(lr_vec3 v);

// The zero vector stays zero.
LR_API lr_vec3 lr_vec3_normalize(lr_vec3 v);

// Anticlockwise, as seen from the tip of the axis, which may have any length.
LR_API lr_quat lr_quat_from_axis(lr_vec3 axis, double degrees);

// The shortest turn from one direction to another.
LR_API lr_quat lr_quat_between(lr_vec3 from, lr_vec3 to);

// Turns by b, then by a.
LR_API lr_quat lr_quat_multiply(lr_quat a, lr_quat b);

// From a at t = 0 to b at t = 1, at an even speed, the short way round.
LR_API lr_quat lr_quat_slerp(lr_quat a, lr_quat b, double t);

LR_API lr_vec3 lr_quat_rotate(lr_quat rotation, lr_vec3 v);

// The elementary transforms.
LR_API lr_mat4 lr_mat4_identity(void);
LR_API lr_mat4 lr_mat4_translation(lr_vec3 offset);
LR_API lr_mat4 lr_mat4_rotation(lr_vec3 axis, double degrees);
LR_API lr_mat4 lr_mat4_scaling(lr_vec3 factors);

// Scales, then rotates, then translates.
LR_API lr_mat4 lr_mat4_compose(lr_vec3 translation, lr_quat rotation, lr_vec3 scale);

// Undoes lr_mat4_compose; a mirror gives a negative scale.x. Returns false, with the nearest parts, for a matrix
// that shears or projects.
LR_API bool lr_mat4_decompose(lr_mat4 matrix, lr_vec3 *translation, lr_quat *rotation, lr_vec3 *scale);

// Applies b, then a.
LR_API lr_mat4 lr_mat4_multiply(lr_mat4 a, lr_mat4 b);

// Returns false, and leaves `inverse` alone, for a singular matrix.
LR_API bool lr_mat4_invert(lr_mat4 matrix, lr_mat4 *inverse);

// Transforms a point, and divides by w.
LR_API lr_vec3 lr_mat4_point(lr_mat4 matrix, lr_vec3 point);

// Transforms a direction, which no translation moves.
LR_API lr_vec3 lr_mat4_direction(lr_mat4 matrix, lr_vec3 direction);

// From the world to the space of an eye that looks along -z, with +y up. If `up` lies along the line of sight,
// another is chosen.
LR_API lr_mat4 lr_mat4_look_at(lr_vec3 eye, lr_vec3 center, lr_vec3 up);

// OpenGL's projections. The field of view is vertical, and the aspect is width over height.
LR_API lr_mat4 lr_mat4_perspective(double fov_degrees, double aspect, double z_near, double z_far);
LR_API lr_mat4 lr_mat4_orthographic(double left, double right, double bottom, double top, double z_near, double z_far);
