// Inline arithmetic for the library's own loops. The public lr_vec3 functions call these.
#pragma once

#include <larch/math.h>
#include <math.h>

#define LR_PI 3.14159265358979323846

static inline double lr_radians(double degrees) { return degrees * (LR_PI / 180); }
static inline double lr_degrees(double radians) { return radians * (180 / LR_PI); }

static inline lr_vec3 lr_add(lr_vec3 a, lr_vec3 b) { return (lr_vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline lr_vec3 lr_subtract(lr_vec3 a, lr_vec3 b) { return (lr_vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline lr_vec3 lr_scale(lr_vec3 v, double s) { return (lr_vec3){v.x * s, v.y * s, v.z * s}; }
static inline lr_vec3 lr_lerp(lr_vec3 a, lr_vec3 b, double t) { return lr_add(a, lr_scale(lr_subtract(b, a), t)); }
static inline double lr_dot(lr_vec3 a, lr_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double lr_length(lr_vec3 v) { return sqrt(lr_dot(v, v)); }
static inline double lr_distance(lr_vec3 a, lr_vec3 b) { return lr_length(lr_subtract(a, b)); }
static inline lr_vec3 lr_vec3_of_floats(const float *v) { return (lr_vec3){v[0], v[1], v[2]}; }

static inline void lr_vec3_to_floats(lr_vec3 v, float *floats)
{
    floats[0] = (float)v.x;
    floats[1] = (float)v.y;
    floats[2] = (float)v.z;
}

static inline lr_vec3 lr_cross(lr_vec3 a, lr_vec3 b)
{
    return (lr_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline lr_vec3 lr_normalize(lr_vec3 v)
{
    double length = lr_length(v);
    return length > 0 ? lr_scale(v, 1 / length) : v;
}

static inline bool lr_is_finite(lr_vec3 v) { return isfinite(v.x) && isfinite(v.y) && isfinite(v.z); }

// Some unit vector at right angles to v, or zero if v is.
lr_vec3 lr_perpendicular(lr_vec3 v);
