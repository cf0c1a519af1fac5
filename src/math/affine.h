// Affine matrices in three rows of doubles: the form in which transforms are kept and multiplied in bulk.
#pragma once

#include "math/bounds.h"
#include "math/float4.h"

// Each row is two pairs: (x, y) and (z, translation).
typedef struct lr_affine {
    lr_double2 rows[3][2];
} lr_affine;

static inline lr_affine lr_affine_of(const lr_mat4 *matrix)
{
    const double *m = matrix->m;
    return (lr_affine){{{{m[0], m[4]}, {m[8], m[12]}}, {{m[1], m[5]}, {m[9], m[13]}}, {{m[2], m[6]}, {m[10], m[14]}}}};
}

static inline lr_affine lr_affine_translation(lr_vec3 v)
{
    return (lr_affine){{{{1, 0}, {0, v.x}}, {{0, 1}, {0, v.y}}, {{0, 0}, {1, v.z}}}};
}

static inline lr_mat4 lr_affine_matrix(const lr_affine *affine)
{
    lr_mat4 matrix = {.m[15] = 1};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            matrix.m[4 * column + row] = affine->rows[row][column / 2][column % 2];
    return matrix;
}

// Applies b, then a.
static inline lr_affine lr_affine_product(const lr_affine *a, const lr_affine *b)
{
    lr_affine product;
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
        double x = a->rows[row][0][0], y = a->rows[row][0][1], z = a->rows[row][1][0];
        product.rows[row][0] = x * b->rows[0][0] + y * b->rows[1][0] + z * b->rows[2][0];
        product.rows[row][1] =
            x * b->rows[0][1] + y * b->rows[1][1] + z * b->rows[2][1] + (lr_double2){0, a->rows[row][1][1]};
    }
    return product;
}

static inline lr_float4 lr_affine_float_row(const lr_affine *affine, int row)
{
    lr_double2 low = affine->rows[row][0], high = affine->rows[row][1];
    return (lr_float4){(float)low[0], (float)low[1], (float)high[0], (float)high[1]};
}
