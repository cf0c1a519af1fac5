// Inline forms of lr_quat_slerp and lr_mat4_compose, for loops over many poses.
#pragma once

#include "math/matrix.h"

// The weights of the two ends of an arc, given its cosine, which is not negative. Between neighbouring keys a series
// gives them to ten digits, at a fraction of the cost of acos and three sines.
// Eberly, "A Fast and Accurate Algorithm for Computing SLERP", Journal of Graphics, GPU, and Game Tools, 2011.
static inline lr_vec2 lr_arc_weights(double cosine, double t)
{
    if (cosine < 0.7) {
        double angle = acos(cosine), sine = sin(angle);
        return (lr_vec2){sin((1 - t) * angle) / sine, sin(t * angle) / sine};
    }
    typedef double pair __attribute__((vector_size(16)));
    pair shares = {1 - t, t}, term = shares, sum = shares, squares = shares * shares * (cosine - 1);
#pragma GCC unroll 12
    for (int i = 1; i <= 12; i++) {
        term *= squares * (1.0 / (i * (2 * i + 1))) - (cosine - 1) * (i / (2.0 * i + 1));
        sum += term;
        if (i == 7 && cosine > 0.9) break;
    }
    return (lr_vec2){sum[0], sum[1]};
}

static inline lr_quat lr_slerp(lr_quat a, lr_quat b, double t)
{
    double cosine = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    lr_vec2 weights = lr_arc_weights(fabs(cosine) < 1 ? fabs(cosine) : 1, t);
    double from = weights.x, to = cosine < 0 ? -weights.y : weights.y;
    return (lr_quat){a.x * from + b.x * to, a.y * from + b.y * to, a.z * from + b.z * to, a.w * from + b.w * to};
}

static inline lr_mat4 lr_compose(lr_vec3 translation, lr_quat rotation, lr_vec3 scale)
{
    double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    double squared = x * x + y * y + z * z + w * w, s = squared > 0 ? 2 / squared : 0;
    lr_vec3 a = lr_scale((lr_vec3){1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)}, scale.x);
    lr_vec3 b = lr_scale((lr_vec3){s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)}, scale.y);
    lr_vec3 c = lr_scale((lr_vec3){s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)}, scale.z);
    return (lr_mat4){
        {a.x, a.y, a.z, 0, b.x, b.y, b.z, 0, c.x, c.y, c.z, 0, translation.x, translation.y, translation.z, 1}};
}
