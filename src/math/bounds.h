// Boxes and spheres. Growing by something empty, or by a NaN, changes nothing.
#pragma once

#include "math/matrix.h"

static inline lr_box lr_empty_box(void)
{
    return (lr_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline lr_sphere lr_empty_sphere(void) { return (lr_sphere){.radius = -1}; }
static inline bool lr_box_is_empty(const lr_box *box) { return !(box->min.x <= box->max.x); }
static inline bool lr_sphere_is_empty(const lr_sphere *sphere) { return !(sphere->radius >= 0); }
static inline lr_vec3 lr_box_center(const lr_box *box) { return lr_scale(lr_add(box->min, box->max), 0.5); }

// Bits 0, 1 and 2 of `corner` choose the greater x, y and z.
lr_vec3 lr_box_corner(const lr_box *box, int corner);
void lr_box_add_point(lr_box *box, lr_vec3 point);
void lr_box_add_box(lr_box *box, const lr_box *other);
void lr_box_add_sphere(lr_box *box, const lr_sphere *sphere);
lr_box lr_box_transform(const lr_box *box, const lr_mat4 *affine);

// The sphere through the corners.
lr_sphere lr_sphere_of_box(const lr_box *box);

// Becomes the smallest sphere around both.
void lr_sphere_add_sphere(lr_sphere *sphere, const lr_sphere *other);

// The radius grows by lr_mat4_largest_scale, as OpenSceneGraph's does.
lr_sphere lr_sphere_transform(const lr_sphere *sphere, const lr_mat4 *affine);

// An oriented box, widened by a radius. With no size, it is a sphere.
typedef struct lr_rounded_box {
    lr_vec3 center, half_axes[3]; // The axes are at right angles, and any may be zero.
    double radius;
} lr_rounded_box;

// 0 for a point inside.
double lr_rounded_box_distance(const lr_rounded_box *box, lr_vec3 point);
