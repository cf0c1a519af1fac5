// A planar mirror: the world again, under a reflection.
#include "base/error.h"
#include "math/matrix.h"
#include "ops/compose.h"

#include <larch/effects.h>

// The last that every OpenGL has, so that OpenSceneGraph can show a saved mirror.
enum { MIRROR_PLANE = 5 };

static lr_mat4 reflection_in(lr_vec4 plane)
{
    double terms[4] = {plane.x, plane.y, plane.z, plane.w};
    double squared = plane.x * plane.x + plane.y * plane.y + plane.z * plane.z;
    lr_mat4 matrix = lr_mat4_identity();
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 3; row++) matrix.m[4 * column + row] -= 2 * terms[row] * terms[column] / squared;
    return matrix;
}

lr_node *lr_mirror_create(lr_node *world, lr_vec4 plane)
{
    if (!world) return NULL;
    lr_context *context = lr_context_of(world);
    lr_mat4 reflection = reflection_in(plane);
    if (!lr_mat4_is_finite(&reflection)) {
        lr_refuse(context, LR_ERROR_ARGUMENT, "a mirror's plane needs finite numbers, and a normal that is not zero");
        return NULL;
    }
    lr_clip_desc clip = lr_default_clip_desc();
    clip.planes[MIRROR_PLANE] = (lr_vec4){-plane.x, -plane.y, -plane.z, -plane.w};
    clip.used = 1 << MIRROR_PLANE;
    lr_node *mirror = lr_clip_create(context, &clip), *image = lr_adopt(mirror, lr_place(world, reflection));
    return lr_node_if(lr_state_set_front_face(lr_node_state(image), LR_CLOCKWISE), mirror);
}
