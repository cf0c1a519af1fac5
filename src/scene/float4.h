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

// A NaN in `b` gives `a`. GCC does not find the instructions for these by itself.
#ifdef __SSE__
static inline lr_float4 lr_min4(lr_float4 a, lr_float4 b) { return __builtin_ia32_minps(b, a); }
static inline lr_float4 lr_max4(lr_float4 a, lr_float4 b) { return __builtin_ia32_maxps(b, a); }
#else
static inline lr_float4 lr_min4(lr_float4 a, lr_float4 b)
{
    lr_mask4 less = b < a;
    return (lr_float4)(((lr_mask4)b & less) | ((lr_mask4)a & ~less));
}

static inline lr_float4 lr_max4(lr_float4 a, lr_float4 b) { return -lr_min4(-a, -b); }
#endif
