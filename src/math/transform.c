// Matrices from their parts and back, views and projections.
#include "math/rotation.h"

static lr_mat4 from_columns(lr_vec3 x, lr_vec3 y, lr_vec3 z, lr_vec3 origin)
{
    return (lr_mat4){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1}};
}

lr_mat4 lr_mat4_translation(lr_vec3 offset)
{
    return from_columns((lr_vec3){1, 0, 0}, (lr_vec3){0, 1, 0}, (lr_vec3){0, 0, 1}, offset);
}

lr_mat4 lr_mat4_rotation(lr_vec3 axis, double degrees)
{
    return lr_mat4_compose((lr_vec3){0, 0, 0}, lr_quat_from_axis(axis, degrees), (lr_vec3){1, 1, 1});
}

lr_mat4 lr_mat4_scaling(lr_vec3 factors)
{
    return (lr_mat4){{[0] = factors.x, [5] = factors.y, [10] = factors.z, [15] = 1}};
}

lr_mat4 lr_mat4_compose(lr_vec3 translation, lr_quat rotation, lr_vec3 scale)
{
    return lr_compose(translation, rotation, scale);
}

// Starts from the largest component: Shepperd, "Quaternion from Rotation Matrix" (1978).
static lr_quat rotation_of_axes(lr_vec3 x, lr_vec3 y, lr_vec3 z)
{
    if (x.x + y.y + z.z > 0) return lr_quat_normalize((lr_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
    if (x.x > y.y && x.x > z.z)
        return lr_quat_normalize((lr_quat){1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y});
    if (y.y > z.z) return lr_quat_normalize((lr_quat){x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z});
    return lr_quat_normalize((lr_quat){z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x});
}

// An axis that is scaled to nothing has no direction, so it gets one at right angles to the others.
static void complete_axes(lr_vec3 axes[3])
{
    for (int i = 0; i < 3; i++) {
        if (lr_dot(axes[i], axes[i]) > 0) continue;
        lr_vec3 next = axes[(i + 1) % 3], last = axes[(i + 2) % 3];
        axes[i] = lr_normalize(lr_cross(next, last));
        if (lr_dot(axes[i], axes[i]) == 0) axes[i] = lr_perpendicular(lr_add(next, last));
        if (lr_dot(axes[i], axes[i]) == 0) axes[i] = (lr_vec3){1, 0, 0};
    }
}

bool lr_mat4_decompose(lr_mat4 matrix, lr_vec3 *translation, lr_quat *rotation, lr_vec3 *scale)
{
    const double tolerance = 1e-5; // Matrices often come from floats, or from six digits of text.
    lr_vec3 axes[3];
    double lengths[3];
    for (int i = 0; i < 3; i++) {
        lengths[i] = lr_length(lr_mat4_column(&matrix, i));
        axes[i] = lr_normalize(lr_mat4_column(&matrix, i));
    }
    if (lr_mat4_determinant3(&matrix) < 0) {
        lengths[0] = -lengths[0];
        axes[0] = lr_scale(axes[0], -1);
    }
    complete_axes(axes);
    if (translation) *translation = lr_mat4_column(&matrix, 3);
    if (rotation) *rotation = rotation_of_axes(axes[0], axes[1], axes[2]);
    if (scale) *scale = (lr_vec3){lengths[0], lengths[1], lengths[2]};

    bool exact = fabs(matrix.m[15] - 1) < tolerance;
    for (int i = 0; i < 3; i++)
        exact = exact && matrix.m[4 * i + 3] == 0 && fabs(lr_dot(axes[i], axes[(i + 1) % 3])) < tolerance;
    return exact;
}

lr_mat4 lr_mat4_look_at(lr_vec3 eye, lr_vec3 center, lr_vec3 up)
{
    lr_vec3 back = lr_normalize(lr_subtract(eye, center));
    if (lr_dot(back, back) == 0) back = (lr_vec3){0, -1, 0};
    lr_vec3 right = lr_cross(lr_normalize(up), back);
    if (lr_length(right) < 1e-12) right = lr_cross(fabs(back.z) > 0.9 ? (lr_vec3){0, 1, 0} : (lr_vec3){0, 0, 1}, back);
    right = lr_normalize(right);
    up = lr_cross(back, right);
    return from_columns((lr_vec3){right.x, up.x, back.x}, (lr_vec3){right.y, up.y, back.y},
                        (lr_vec3){right.z, up.z, back.z},
                        (lr_vec3){-lr_dot(right, eye), -lr_dot(up, eye), -lr_dot(back, eye)});
}

lr_mat4 lr_mat4_perspective(double fov_degrees, double aspect, double z_near, double z_far)
{
    double focal = 1 / tan(lr_radians(fov_degrees) / 2), ratio = z_near / z_far; // 0 for an infinite far plane.
    return (lr_mat4){{[0] = focal / aspect,
                      [5] = focal,
                      [10] = (ratio + 1) / (ratio - 1),
                      [11] = -1,
                      [14] = 2 * z_near / (ratio - 1)}};
}

lr_mat4 lr_mat4_orthographic(double left, double right, double bottom, double top, double z_near, double z_far)
{
    double width = right - left, height = top - bottom, depth = z_far - z_near;
    return from_columns((lr_vec3){2 / width, 0, 0}, (lr_vec3){0, 2 / height, 0}, (lr_vec3){0, 0, -2 / depth},
                        (lr_vec3){-(right + left) / width, -(top + bottom) / height, -(z_far + z_near) / depth});
}
