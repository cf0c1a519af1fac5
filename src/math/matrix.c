// Arithmetic on matrices.
#include "math/matrix.h"

lr_mat4 lr_mat4_identity(void) { return (lr_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}; }

lr_mat4 lr_mat4_multiply(lr_mat4 a, lr_mat4 b)
{
    lr_mat4 product;
    for (int column = 0; column < 16; column += 4)
        for (int row = 0; row < 4; row++)
            product.m[column + row] = a.m[row] * b.m[column] + a.m[4 + row] * b.m[column + 1] +
                                      a.m[8 + row] * b.m[column + 2] + a.m[12 + row] * b.m[column + 3];
    return product;
}

static void store_row(lr_mat4 *matrix, int row, lr_vec3 start, double last)
{
    matrix->m[row] = start.x;
    matrix->m[4 + row] = start.y;
    matrix->m[8 + row] = start.z;
    matrix->m[12 + row] = last;
}

// By cross products of the columns: Lengyel, "Foundations of Game Engine Development", volume 1, section 1.7.5.
bool lr_mat4_invert(lr_mat4 matrix, lr_mat4 *inverse)
{
    lr_vec3 a = lr_mat4_column(&matrix, 0), b = lr_mat4_column(&matrix, 1);
    lr_vec3 c = lr_mat4_column(&matrix, 2), d = lr_mat4_column(&matrix, 3);
    double x = matrix.m[3], y = matrix.m[7], z = matrix.m[11], w = matrix.m[15];
    lr_vec3 s = lr_cross(a, b), t = lr_cross(c, d);
    lr_vec3 u = lr_subtract(lr_scale(a, y), lr_scale(b, x)), v = lr_subtract(lr_scale(c, w), lr_scale(d, z));
    double determinant = lr_dot(s, v) + lr_dot(t, u);
    if (determinant == 0 || !inverse) return false;

    lr_mat4 result;
    store_row(&result, 0, lr_add(lr_cross(b, v), lr_scale(t, y)), -lr_dot(b, t));
    store_row(&result, 1, lr_subtract(lr_cross(v, a), lr_scale(t, x)), lr_dot(a, t));
    store_row(&result, 2, lr_add(lr_cross(d, u), lr_scale(s, w)), -lr_dot(d, s));
    store_row(&result, 3, lr_subtract(lr_cross(u, c), lr_scale(s, z)), lr_dot(c, s));
    // Dividing, not multiplying by a reciprocal, keeps the last element of an affine inverse exactly 1.
    if (x == 0 && y == 0 && z == 0 && w == 1) result.m[15] = determinant;
    for (int i = 0; i < 16; i++) result.m[i] /= determinant;
    if (!lr_mat4_is_finite(&result)) return false;
    *inverse = result;
    return true;
}

lr_vec4 lr_mat4_apply(const lr_mat4 *matrix, lr_vec4 v)
{
    const double *m = matrix->m;
    return (lr_vec4){
        m[0] * v.x + m[4] * v.y + m[8] * v.z + m[12] * v.w, m[1] * v.x + m[5] * v.y + m[9] * v.z + m[13] * v.w,
        m[2] * v.x + m[6] * v.y + m[10] * v.z + m[14] * v.w, m[3] * v.x + m[7] * v.y + m[11] * v.z + m[15] * v.w};
}

lr_vec3 lr_mat4_point(lr_mat4 matrix, lr_vec3 point)
{
    lr_vec4 v = lr_mat4_apply(&matrix, (lr_vec4){point.x, point.y, point.z, 1});
    return (lr_vec3){v.x / v.w, v.y / v.w, v.z / v.w};
}

lr_vec3 lr_mat4_direction(lr_mat4 matrix, lr_vec3 direction) { return lr_affine_direction(&matrix, direction); }

lr_mat4 lr_mat4_transpose(const lr_mat4 *matrix)
{
    lr_mat4 result;
    for (int i = 0; i < 16; i++) result.m[i] = matrix->m[i % 4 * 4 + i / 4];
    return result;
}

bool lr_mat4_is_identity(const lr_mat4 *matrix)
{
    for (int i = 0; i < 16; i++)
        if (matrix->m[i] != (i % 5 == 0)) return false;
    return true;
}

bool lr_mat4_is_finite(const lr_mat4 *matrix)
{
    for (int i = 0; i < 16; i++)
        if (!isfinite(matrix->m[i])) return false;
    return true;
}

double lr_mat4_determinant3(const lr_mat4 *matrix)
{
    return lr_dot(lr_cross(lr_mat4_column(matrix, 0), lr_mat4_column(matrix, 1)), lr_mat4_column(matrix, 2));
}

double lr_mat4_largest_scale(const lr_mat4 *matrix)
{
    double largest = 0;
    for (int i = 0; i < 3; i++) {
        lr_vec3 column = lr_mat4_column(matrix, i);
        double squared = lr_dot(column, column);
        if (squared > largest) largest = squared;
    }
    return sqrt(largest);
}

lr_vec4 lr_plane_transform(lr_vec4 plane, const lr_mat4 *inverse)
{
    lr_mat4 transposed = lr_mat4_transpose(inverse);
    return lr_mat4_apply(&transposed, plane);
}
