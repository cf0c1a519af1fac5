// Four lanes, with AArch64's NEON. See lanes.h.
#pragma once

#include <arm_neon.h>

INLINE unsigned bits_of(flags which) { return vaddvq_u32((uint32x4_t)(which & (ints){1, 2, 4, 8})); }
INLINE floats fused(floats a, floats b, floats c) { return vfmaq_f32(c, a, b); }
INLINE floats square_root(floats a) { return vsqrtq_f32(a); }
INLINE ints rounded(floats a) { return vcvtnq_s32_f32(a); }
INLINE floats floored(floats a) { return vrndmq_f32(a); }

INLINE uint8x16_t byte_places(ints index) { return (uint8x16_t)(index * 0x04040404 + 0x03020100); }
INLINE ints permute(ints a, ints lanes) { return (ints)vqtbl1q_u8((uint8x16_t)a, byte_places(lanes & 3)); }
INLINE ints pick_16(const void *table, ints index)
{
    return (ints)vqtbl4q_u8(vld1q_u8_x4(table), byte_places(index & 15));
}

// The one product that does not fit must wrap, where the instruction saturates.
INLINE halves scale_shorts(ints a, ints b)
{
    int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return (halves)vqrdmulhq_s16(x, y) - (halves)((x == INT16_MIN) & (y == INT16_MIN));
}
