// Operations for which only AVX2 has anything better than the compiler's own. See lanes.h.
#pragma once

INLINE ints join_halves(ints low, ints high) { return (low & 0xFFFF) | (high & ~0xFFFF); }

INLINE ints pack_bytes(const ints values[4])
{
    ints packed = splat_int(0);
    UNROLLED for (int k = 0; k < 4; k++) packed |= (values[k] & ~(values[k] >> 31)) << 8 * k;
    return packed;
}

INLINE ints lane_of(const void *vector, size_t lane)
{
    int32_t value;
    memcpy(&value, (const int32_t *)vector + lane, sizeof value);
    return splat_int(value);
}
