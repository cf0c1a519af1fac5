// Boxes and spheres.
#include "math/bounds.h"

// Unlike fmin and fmax, these compile to one instruction.
static double least(double a, double b) { return b < a ? b : a; }
static double greatest(double a, double b) { return b > a ? b : a; }
static bool has_nan(lr_vec3 v) { return isnan(v.x) || isnan(v.y) || isnan(v.z); }

static void grow(lr_box *box, lr_vec3 low, lr_vec3 high)
{
    if (has_nan(low) || has_nan(high)) return;
    if (lr_box_is_empty(box)) *box = lr_empty_box();
    box->min = (lr_vec3){least(box->min.x, low.x), least(box->min.y, low.y), least(box->min.z, low.z)};
    box->max = (lr_vec3){greatest(box->max.x, high.x), greatest(box->max.y, high.y), greatest(box->max.z, high.z)};
}

lr_vec3 lr_box_corner(const lr_box *box, int corner)
{
    return (lr_vec3){corner & 1 ? box->max.x : box->min.x, corner & 2 ? box->max.y : box->min.y,
                     corner & 4 ? box->max.z : box->min.z};
}

void lr_box_add_point(lr_box *box, lr_vec3 point) { grow(box, point, point); }

void lr_box_add_box(lr_box *box, const lr_box *other)
{
    if (!lr_box_is_empty(other)) grow(box, other->min, other->max);
}

void lr_box_add_sphere(lr_box *box, const lr_sphere *sphere)
{
    lr_vec3 reach = {sphere->radius, sphere->radius, sphere->radius};
    if (!lr_sphere_is_empty(sphere)) grow(box, lr_subtract(sphere->center, reach), lr_add(sphere->center, reach));
}

// Arvo, "Transforming Axis-Aligned Bounding Boxes", Graphics Gems (1990).
lr_box lr_box_transform(const lr_box *box, const lr_mat4 *affine)
{
    if (lr_box_is_empty(box)) return lr_empty_box();
    const double low[] = {box->min.x, box->min.y, box->min.z}, high[] = {box->max.x, box->max.y, box->max.z};
    lr_box result = {lr_mat4_column(affine, 3), lr_mat4_column(affine, 3)};
    for (int i = 0; i < 3; i++) {
        lr_vec3 a = lr_scale(lr_mat4_column(affine, i), low[i]), b = lr_scale(lr_mat4_column(affine, i), high[i]);
        result.min = lr_add(result.min, (lr_vec3){least(a.x, b.x), least(a.y, b.y), least(a.z, b.z)});
        result.max = lr_add(result.max, (lr_vec3){greatest(a.x, b.x), greatest(a.y, b.y), greatest(a.z, b.z)});
    }
    return result;
}

lr_sphere lr_sphere_of_box(const lr_box *box)
{
    if (lr_box_is_empty(box)) return lr_empty_sphere();
    return (lr_sphere){lr_box_center(box), lr_distance(box->min, box->max) / 2};
}

void lr_sphere_add_sphere(lr_sphere *sphere, const lr_sphere *other)
{
    if (lr_sphere_is_empty(other) || has_nan(other->center)) return;
    double distance = lr_distance(sphere->center, other->center);
    if (lr_sphere_is_empty(sphere) || distance + sphere->radius <= other->radius) {
        *sphere = *other;
    } else if (distance + other->radius > sphere->radius) {
        double radius = (sphere->radius + distance + other->radius) / 2;
        *sphere = (lr_sphere){lr_lerp(sphere->center, other->center, (radius - sphere->radius) / distance), radius};
    }
}

lr_sphere lr_sphere_transform(const lr_sphere *sphere, const lr_mat4 *affine)
{
    if (lr_sphere_is_empty(sphere)) return lr_empty_sphere();
    return (lr_sphere){lr_affine_point(affine, sphere->center), sphere->radius * lr_mat4_largest_scale(affine)};
}

double lr_rounded_box_distance(const lr_rounded_box *box, lr_vec3 point)
{
    lr_vec3 offset = lr_subtract(point, box->center), outside = offset;
    for (int i = 0; i < 3; i++) {
        lr_vec3 axis = box->half_axes[i];
        double square = lr_dot(axis, axis);
        if (square > 0)
            outside = lr_subtract(outside, lr_scale(axis, fmax(fmin(lr_dot(offset, axis) / square, 1), -1)));
    }
    return fmax(lr_length(outside) - box->radius, 0);
}
