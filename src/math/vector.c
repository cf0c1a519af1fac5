// The public arithmetic on vectors.
#include "math/vector.h"

lr_vec3 lr_vec3_add(lr_vec3 a, lr_vec3 b) { return lr_add(a, b); }
lr_vec3 lr_vec3_subtract(lr_vec3 a, lr_vec3 b) { return lr_subtract(a, b); }
lr_vec3 lr_vec3_scale(lr_vec3 v, double factor) { return lr_scale(v, factor); }
lr_vec3 lr_vec3_cross(lr_vec3 a, lr_vec3 b) { return lr_cross(a, b); }
lr_vec3 lr_vec3_lerp(lr_vec3 a, lr_vec3 b, double t) { return lr_lerp(a, b, t); }
double lr_vec3_dot(lr_vec3 a, lr_vec3 b) { return lr_dot(a, b); }
double lr_vec3_length(lr_vec3 v) { return lr_length(v); }
lr_vec3 lr_vec3_normalize(lr_vec3 v) { return lr_normalize(v); }

lr_vec3 lr_perpendicular(lr_vec3 v)
{
    return lr_normalize(fabs(v.x) > fabs(v.z) ? (lr_vec3){-v.y, v.x, 0} : (lr_vec3){0, -v.z, v.y});
}
