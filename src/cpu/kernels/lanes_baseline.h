// Four lanes, on any processor. See lanes.h.
#pragma once

typedef ints flags;

INLINE flags less(floats a, floats b) { return a < b; }
INLINE flags at_most(floats a, floats b) { return a <= b; }
INLINE flags differs(floats a, floats b) { return a != b; }
INLINE flags less_int(ints a, ints b) { return a < b; }
INLINE flags equal_int(ints a, ints b) { return a == b; }
INLINE flags negative(ints a) { return a >> 31; }
INLINE flags flags_of(unsigned bits) { return (splat_int(bits) & (ints){1, 2, 4, 8}) != 0; }

INLINE ints choose_int(flags which, ints yes, ints no) { return (which & yes) | (~which & no); }
INLINE ints least_int(ints a, ints b) { return choose_int(a < b, a, b); }
INLINE ints most_int(ints a, ints b) { return choose_int(a > b, a, b); }
INLINE ints pick_modulo(const void *table, ints index, int size)
{
    int32_t picked[4];
    UNROLLED for (int i = 0; i < 4; i++) memcpy(&picked[i], (const int32_t *)table + (index[i] & (size - 1)), 4);
    return (ints){picked[0], picked[1], picked[2], picked[3]};
}

INLINE ints pick_64(const void *table, ints index) { return pick_modulo(table, index, 64); }

#ifdef __aarch64__
#include "cpu/kernels/lanes_neon.h"
#elif defined(__SSE2__)
#include "cpu/kernels/lanes_sse2.h"
#elif defined(__wasm_simd128__)
#include "cpu/kernels/lanes_wasm.h"
#else
#include "cpu/kernels/lanes_plain.h"
#endif

// The table has a nibble for each lane.
INLINE ints compress(ints a, unsigned bits)
{
    static const uint16_t table[] = {0,   0,    0x1,  0x10,  0x2,  0x20,  0x21,  0x210,
                                     0x3, 0x30, 0x31, 0x310, 0x32, 0x320, 0x321, 0x3210};
    int lanes = table[bits];
    return permute(a, (ints){lanes, lanes >> 4, lanes >> 8, lanes >> 12});
}

INLINE ints expand(ints a, unsigned bits)
{
    int second = bits & 1, third = second + (bits >> 1 & 1);
    return permute(a, (ints){0, second, third, third + (bits >> 2 & 1)});
}

INLINE ints expand_over(ints a, unsigned bits, ints others)
{
    return choose_int(flags_of(bits), expand(a, bits), others);
}

INLINE ints load_bytes(const uint8_t *from) { return (ints){from[0], from[1], from[2], from[3]}; }

INLINE ints least_unsigned(ints a, ints b) { return choose_int((words)a < (words)b, a, b); }
INLINE floats join_quads(const quad *rows) { return rows[0]; }
INLINE floats interleave_low(floats a, floats b) { return __builtin_shufflevector(a, b, 0, 4, 1, 5); }
INLINE floats interleave_high(floats a, floats b) { return __builtin_shufflevector(a, b, 2, 6, 3, 7); }
