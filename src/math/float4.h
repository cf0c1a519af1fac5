// Four floats at once, in the compiler's vector extensions: one register on every processor that larch runs on.
#pragma once

#include "math/vector.h"

#include <stdint.h>
#include <string.h>

typedef float lr_float4 __attribute__((vector_size(16)));
// For a pointer into an array of floats, which need not be aligned for vectors.
typedef float lr_unaligned_float4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t lr_int4 __attribute__((vector_size(16)));
typedef double lr_double2 __attribute__((vector_size(16)));

static inline lr_float4 lr_splat4(float value) { return (lr_float4){value, value, value, value}; }
static inline lr_float4 lr_lerp4(lr_float4 a, lr_float4 b, float share) { return a + (b - a) * share; }
static inline lr_float4 lr_abs4(lr_float4 v) { return (lr_float4)((lr_int4)v & INT32_MAX); }

static inline lr_float4 lr_load4(const float *values)
{
    lr_float4 v;
    memcpy(&v, values, sizeof v);
    return v;
}

static inline void lr_store4(float *values, lr_float4 v) { memcpy(values, &v, sizeof v); }
static inline void lr_store3(float *values, lr_float4 v) { memcpy(values, &v, 3 * sizeof *values); }
static inline lr_float4 lr_float4_of(lr_vec3 v) { return (lr_float4){(float)v.x, (float)v.y, (float)v.z, 0}; }
static inline float lr_float4_dot3(lr_float4 a, lr_float4 b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static inline lr_float4 lr_select4(lr_int4 mask, lr_float4 a, lr_float4 b)
{
    return (lr_float4)(((lr_int4)a & mask) | ((lr_int4)b & ~mask));
}

// Where either is NaN, lr_min4 and lr_max4 give b. lr_bits4 packs a comparison's lanes into four bits.
#ifdef __SSE2__
static inline lr_float4 lr_min4(lr_float4 a, lr_float4 b) { return __builtin_ia32_minps(a, b); }
static inline lr_float4 lr_max4(lr_float4 a, lr_float4 b) { return __builtin_ia32_maxps(a, b); }
static inline unsigned lr_bits4(lr_int4 mask) { return (unsigned)__builtin_ia32_movmskps((lr_float4)mask); }
#elif defined(__wasm_simd128__)
static inline lr_float4 lr_min4(lr_float4 a, lr_float4 b) { return __builtin_wasm_pmin_f32x4(b, a); }
static inline lr_float4 lr_max4(lr_float4 a, lr_float4 b) { return __builtin_wasm_pmax_f32x4(b, a); }
static inline unsigned lr_bits4(lr_int4 mask) { return (unsigned)__builtin_wasm_bitmask_i32x4(mask); }
#else
static inline lr_float4 lr_min4(lr_float4 a, lr_float4 b) { return lr_select4(a < b, a, b); }
static inline lr_float4 lr_max4(lr_float4 a, lr_float4 b) { return lr_select4(a > b, a, b); }
static inline unsigned lr_bits4(lr_int4 mask) { return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8); }
#endif
