// Eight lanes, with AVX2. See lanes.h.
#pragma once

#include <immintrin.h>

typedef ints flags; // Only the signs count.

INLINE flags less(floats a, floats b) { return a < b; }
INLINE flags at_most(floats a, floats b) { return a <= b; }
INLINE flags differs(floats a, floats b) { return a != b; }
INLINE flags less_int(ints a, ints b) { return a < b; }
INLINE flags equal_int(ints a, ints b) { return a == b; }
INLINE flags negative(ints a) { return a; }
INLINE unsigned bits_of(flags which) { return _mm256_movemask_ps((floats)which); }
INLINE flags flags_of(unsigned bits) { return splat_int(bits) << (31 - lane_numbers()); }

INLINE ints choose_int(flags which, ints yes, ints no)
{
    return (ints)_mm256_blendv_ps((floats)no, (floats)yes, (floats)which);
}

INLINE floats least(floats a, floats b) { return _mm256_min_ps(a, b); }
INLINE floats most(floats a, floats b) { return _mm256_max_ps(a, b); }
INLINE ints least_int(ints a, ints b) { return (ints)_mm256_min_epi32((__m256i)a, (__m256i)b); }
INLINE ints most_int(ints a, ints b) { return (ints)_mm256_max_epi32((__m256i)a, (__m256i)b); }
INLINE floats fused(floats a, floats b, floats c) { return _mm256_fmadd_ps(a, b, c); }
INLINE floats square_root(floats a) { return _mm256_sqrt_ps(a); }
INLINE ints rounded(floats a) { return (ints)_mm256_cvtps_epi32(a); }
INLINE floats floored(floats a) { return _mm256_floor_ps(a); }
INLINE ints permute(ints a, ints lanes) { return (ints)_mm256_permutevar8x32_epi32((__m256i)a, (__m256i)lanes); }

// Permutations, with a nibble for each lane. Entry n of a table is for the lanes whose bits are set in n, and in
// an expansion those have their nibbles' top bits set.
#define COMPRESSED(bits, lane) ((((bits) >> (lane)) & 1u) * (lane) << 4 * __builtin_popcount((bits) % (1 << (lane))))
#define EXPANDED(bits, lane) \
    ((__builtin_popcount((bits) % (1 << (lane))) | (((bits) >> (lane)) & 1u) << 3) << 4 * (lane))
#define ENTRY(f, n) (f(n, 0) | f(n, 1) | f(n, 2) | f(n, 3) | f(n, 4) | f(n, 5) | f(n, 6) | f(n, 7))
#define ENTRIES_4(f, n) ENTRY(f, n), ENTRY(f, n + 1), ENTRY(f, n + 2), ENTRY(f, n + 3)
#define ENTRIES_16(f, n) ENTRIES_4(f, n), ENTRIES_4(f, n + 4), ENTRIES_4(f, n + 8), ENTRIES_4(f, n + 12)
#define ENTRIES_64(f, n) ENTRIES_16(f, n), ENTRIES_16(f, n + 16), ENTRIES_16(f, n + 32), ENTRIES_16(f, n + 48)
#define ENTRIES(f) ENTRIES_64(f, 0), ENTRIES_64(f, 64), ENTRIES_64(f, 128), ENTRIES_64(f, 192)

INLINE ints compress(ints a, unsigned bits)
{
    static const uint32_t table[] = {ENTRIES(COMPRESSED)};
    return permute(a, splat_int(table[bits]) >> 4 * lane_numbers());
}

INLINE ints expansion_of(unsigned bits)
{
    static const uint32_t table[] = {ENTRIES(EXPANDED)};
    return splat_int(table[bits]) >> 4 * lane_numbers();
}

INLINE ints expand(ints a, unsigned bits) { return permute(a, expansion_of(bits)); }
INLINE ints expand_over(ints a, unsigned bits, ints others)
{
    return choose_int(expansion_of(bits) << 28, expand(a, bits), others);
}

INLINE ints pick_16(const void *table, ints index)
{
    const int32_t *values = table;
    return choose_int(index << 28, permute(load_ints(values + 8), index), permute(load_ints(values), index));
}

INLINE ints pick_64(const void *table, ints index)
{
    const int32_t *values = table;
    ints low = choose_int(index << 27, pick_16(values + 16, index), pick_16(values, index));
    ints high = choose_int(index << 27, pick_16(values + 48, index), pick_16(values + 32, index));
    return choose_int(index << 26, high, low);
}

INLINE ints load_bytes(const uint8_t *from) { return (ints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from)); }
INLINE ints least_unsigned(ints a, ints b) { return (ints)_mm256_min_epu32((__m256i)a, (__m256i)b); }
INLINE floats join_quads(const quad *rows) { return _mm256_set_m128(rows[4], rows[0]); }
INLINE floats interleave_low(floats a, floats b) { return _mm256_unpacklo_ps(a, b); }
INLINE floats interleave_high(floats a, floats b) { return _mm256_unpackhi_ps(a, b); }

INLINE halves scale_shorts(ints a, ints b) { return (halves)_mm256_mulhrs_epi16((__m256i)a, (__m256i)b); }
INLINE ints add_short_products(ints a, ints b) { return (ints)_mm256_madd_epi16((__m256i)a, (__m256i)b); }
INLINE ints least_shorts(ints a, ints b) { return (ints)_mm256_min_epi16((__m256i)a, (__m256i)b); }
INLINE ints most_shorts(ints a, ints b) { return (ints)_mm256_max_epi16((__m256i)a, (__m256i)b); }
INLINE halves high_products(halves a, halves b) { return (halves)_mm256_mulhi_epu16((__m256i)a, (__m256i)b); }
INLINE ints add_bytes(ints a, ints b) { return (ints)_mm256_adds_epu8((__m256i)a, (__m256i)b); }

// Four lanes do without these three. Bytes move within groups of sixteen, and -1 picks zero.
INLINE ints shuffle_bytes(ints a, ints places) { return (ints)_mm256_shuffle_epi8((__m256i)a, (__m256i)places); }

INLINE ints interleave_longs(ints a, ints b, bool high)
{
    return (ints)(high ? _mm256_unpackhi_epi64((__m256i)a, (__m256i)b) : _mm256_unpacklo_epi64((__m256i)a, (__m256i)b));
}

INLINE ints add_byte_products(ints unsigned_bytes, ints signed_bytes)
{
    return (ints)_mm256_maddubs_epi16((__m256i)unsigned_bytes, (__m256i)signed_bytes);
}

INLINE ints join_halves(ints low, ints high) { return (ints)_mm256_blend_epi16((__m256i)low, (__m256i)high, 0xAA); }

INLINE ints pack_bytes(const ints values[4])
{
    const __m256i *v = (const __m256i *)values;
    const ints planar = (ints)_mm256_packus_epi16(_mm256_packs_epi32(v[0], v[1]), _mm256_packs_epi32(v[2], v[3]));
    return shuffle_bytes(planar, (lane_numbers() & 3) * 0x01010101 + 0x0C080400);
}

// In plain C, GCC goes by way of an integer register.
INLINE ints lane_of(const void *vector, size_t lane) { return (ints)_mm256_broadcast_ss((const float *)vector + lane); }
