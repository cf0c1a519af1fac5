// Four floats that the processor works on at once, through the compiler's vector extensions.
#pragma once

#include "math/vector.h"

#include <string.h>

// At any float's alignment, so that one can be loaded from the middle of an array.
typedef float lr_float4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t lr_mask4 __attribute__((vector_size(16), aligned(4), may_alias));

static inline lr_float4 lr_splat4(float value) { return (lr_float4){value, value, value, value}; }
static inline lr_float4 lr_load4(const float *values) { return *(const lr_float4 *)values; }
static inline void lr_store3(float *values, lr_float4 v) { memcpy(values, &v, 3 * sizeof *values); }
static inline lr_float4 lr_float4_of(lr_vec3 v) { return (lr_float4){(float)v.x, (float)v.y, (float)v.z, 0}; }
static inline float lr_dot3(lr_float4 a, lr_float4 b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static inline lr_float4 lr_select4(lr_mask4 mask, lr_float4 yes, lr_float4 no)
{
    return (lr_float4)(((lr_mask4)yes & mask) | ((lr_mask4)no & ~mask));
}

// A NaN in `b` gives `a`.
static inline lr_float4 lr_min4(lr_float4 a, lr_float4 b) { return lr_select4(b < a, b, a); }
static inline lr_float4 lr_max4(lr_float4 a, lr_float4 b) { return lr_select4(b > a, b, a); }

static inline lr_float4 lr_sqrt4(lr_float4 v)
{
    return (lr_float4){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])};
}
