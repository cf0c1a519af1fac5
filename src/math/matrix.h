// Matrix and quaternion work beyond the public header's.
#pragma once

#include "math/vector.h"

// Both ignore the last row.
static inline lr_vec3 lr_affine_direction(const lr_mat4 *matrix, lr_vec3 v)
{
    const double *m = matrix->m;
    return (lr_vec3){m[0] * v.x + m[4] * v.y + m[8] * v.z, m[1] * v.x + m[5] * v.y + m[9] * v.z,
                     m[2] * v.x + m[6] * v.y + m[10] * v.z};
}

static inline lr_vec3 lr_affine_point(const lr_mat4 *matrix, lr_vec3 v)
{
    return lr_add(lr_affine_direction(matrix, v), (lr_vec3){matrix->m[12], matrix->m[13], matrix->m[14]});
}

// Without its last row.
static inline lr_vec3 lr_mat4_column(const lr_mat4 *matrix, size_t column)
{
    return (lr_vec3){matrix->m[4 * column], matrix->m[4 * column + 1], matrix->m[4 * column + 2]};
}

lr_vec4 lr_mat4_apply(const lr_mat4 *matrix, lr_vec4 v);
lr_mat4 lr_mat4_transpose(const lr_mat4 *matrix);
bool lr_mat4_is_identity(const lr_mat4 *matrix);
bool lr_mat4_is_finite(const lr_mat4 *matrix);

// Of the upper 3x3 part: negative for a mirror.
double lr_mat4_determinant3(const lr_mat4 *matrix);

// The length of the longest of the first three columns.
double lr_mat4_largest_scale(const lr_mat4 *matrix);

// The plane in the space that a matrix leads to, given the inverse of that matrix.
lr_vec4 lr_plane_transform(lr_vec4 plane, const lr_mat4 *inverse);

// A zero quaternion becomes the identity.
lr_quat lr_quat_normalize(lr_quat q);
