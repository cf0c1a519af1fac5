// Finds where a direction meets a cube, by table 3.19 of the OpenGL 3.3 specification.
#pragma once

#include "cpu/kernels/lanes.h"

// Turns a direction, or its gradient, so that the first two coordinates run along the face and the third out of it.
INLINE void turn_to_face(floats v[3], flags on_x, flags on_y, floats sign)
{
    floats s = choose(on_x, -sign * v[2], choose(on_y, v[0], sign * v[0])), t = choose(on_y, sign * v[2], -v[1]);
    v[2] = sign * choose(on_x, v[0], choose(on_y, v[1], v[2]));
    v[0] = s;
    v[1] = t;
}

// Makes the direction, and its gradients, those of s and t. Returns the face.
INLINE ints project_to_cube(floats v[3], floats gradients[2][3])
{
    floats x = absolute(v[0]), y = absolute(v[1]), z = absolute(v[2]);
    flags on_x = less(most(y, z), x), on_y = ~on_x & less(z, y);
    flags negative = less(choose(on_x, v[0], choose(on_y, v[1], v[2])), splat(0));
    floats sign = choose(negative, splat(-1), splat(1));
    turn_to_face(v, on_x, on_y, sign);
    floats inverse = 1.0f / v[2];
    for (int j = 0; j < 2; j++) {
        turn_to_face(gradients[j], on_x, on_y, sign);
        for (int k = 0; k < 2; k++)
            gradients[j][k] = (gradients[j][k] - v[k] * inverse * gradients[j][2]) * inverse * 0.5f;
    }
    for (int k = 0; k < 2; k++) v[k] = fused(v[k], inverse * 0.5f, splat(0.5f));
    ints face = choose_int(on_x, splat_int(0), choose_int(on_y, splat_int(2), splat_int(4)));
    return choose_int(negative, face + 1, face);
}
