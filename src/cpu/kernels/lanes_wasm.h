// Four lanes, with WebAssembly's SIMD. See lanes.h.
#pragma once

#include <wasm_simd128.h>

INLINE unsigned bits_of(flags which) { return wasm_i32x4_bitmask(which); }
INLINE floats least(floats a, floats b) { return (floats)wasm_f32x4_pmin((v128_t)b, (v128_t)a); }
INLINE floats most(floats a, floats b) { return (floats)wasm_f32x4_pmax((v128_t)b, (v128_t)a); }
INLINE floats fused(floats a, floats b, floats c) { return a * b + c; }
INLINE floats square_root(floats a) { return (floats)wasm_f32x4_sqrt((v128_t)a); }
INLINE ints rounded(floats a) { return wasm_i32x4_trunc_sat_f32x4(wasm_f32x4_nearest((v128_t)a)); }
INLINE floats floored(floats a) { return (floats)wasm_f32x4_floor((v128_t)a); }
INLINE ints permute(ints a, ints lanes) { return wasm_i8x16_swizzle(a, (lanes & 3) * 0x04040404 + 0x03020100); }

// The one product that does not fit must wrap, where the instruction saturates.
INLINE halves scale_shorts(ints a, ints b)
{
    return (halves)wasm_i16x8_q15mulr_sat(a, b) - (halves)(((shorts)a == INT16_MIN) & ((shorts)b == INT16_MIN));
}

INLINE halves high_products(halves a, halves b)
{
    const halves low = (halves)wasm_u32x4_extmul_low_u16x8((v128_t)a, (v128_t)b);
    const halves high = (halves)wasm_u32x4_extmul_high_u16x8((v128_t)a, (v128_t)b);
    return __builtin_shufflevector(low, high, 1, 3, 5, 7, 9, 11, 13, 15);
}

INLINE ints add_short_products(ints a, ints b) { return wasm_i32x4_dot_i16x8(a, b); }
INLINE ints least_shorts(ints a, ints b) { return wasm_i16x8_min(a, b); }
INLINE ints most_shorts(ints a, ints b) { return wasm_i16x8_max(a, b); }
INLINE ints add_bytes(ints a, ints b) { return wasm_u8x16_add_sat(a, b); }
