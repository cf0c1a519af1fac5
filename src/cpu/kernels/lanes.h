// Vectors as wide as the instruction set's, in the compiler's own extensions. Each instruction set adds the few
// operations that those cannot express.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512BW__)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#else
#define LANES 4
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

enum { ALL_LANES = (1 << LANES) - 1 };

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t words __attribute__((vector_size(4 * LANES)));
typedef uint16_t halves __attribute__((vector_size(4 * LANES)));
typedef int16_t shorts __attribute__((vector_size(4 * LANES)));
typedef uint64_t longs __attribute__((vector_size(4 * LANES)));
typedef float quad __attribute__((vector_size(16)));

INLINE ints splat_int(int32_t value) { return (ints){0} + value; }
INLINE floats splat(float value) { return value - (floats){0}; }
INLINE floats to_floats(ints values) { return __builtin_convertvector(values, floats); }
INLINE ints truncated(floats values) { return __builtin_convertvector(values, ints); }

// These need no alignment.
INLINE ints load_ints(const void *from)
{
    ints values;
    memcpy(&values, from, sizeof values);
    return values;
}
INLINE floats load_floats(const void *from) { return (floats)load_ints(from); }
INLINE void store_ints(void *to, ints values) { memcpy(to, &values, sizeof values); }

INLINE quad load_quad(const void *from)
{
    quad values;
    memcpy(&values, from, sizeof values);
    return values;
}

INLINE ints lane_numbers(void)
{
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_ints(numbers);
}

// Each of the three defines the following. `flags` is a truth for each lane, which & | and ~ combine.
//
//   less, at_most, differs; less_int, equal_int   compare floats and ints. A NaN gives false, but for differs.
//   negative                                      tests the signs of ints.
//   bits_of, flags_of, choose_int                 go between flags and a bit for each lane, and select by flags.
//   least, most; least_int, most_int              give the second operand where either is a NaN.
//   fused, square_root, rounded, floored          a * b + c, and so on. `rounded` gives ints, with ties to even.
//   compress, expand                              move the lanes whose bits are set to the front, and back again.
//   expand_over                                   expands, and takes the other lanes from a second vector.
//   permute                                       picks lanes by number, modulo their count.
//   pick_64                                       indexes a table of so many 32-bit values, modulo that number.
//   load_bytes, least_unsigned                    widen bytes, and compare as if unsigned.
//   scale_shorts                                  multiplies signed 16-bit halves, in rounded units of 1/32768.
//   add_short_products                            multiplies signed halves, and adds each lane's two products.
//   least_shorts, most_shorts                     compare signed halves.
//   high_products, add_bytes                      give the top 16 bits of unsigned products; add bytes, up to 255.
//   join_quads, interleave_low, interleave_high   are the parts of `transpose`.
//   join_halves                                   takes the low halves of the first, and the high ones of the second.
//   pack_bytes                                    puts four numbers of at most 255 into bytes. Negative ones give 0.
//   lane_of                                       spreads one lane, read as memory, which is quicker than a register.
#if LANES == 16
#include "cpu/kernels/lanes_avx512.h"
#include "cpu/kernels/lanes_generic.h"
#elif LANES == 8
#include "cpu/kernels/lanes_avx2.h"
#else
#include "cpu/kernels/lanes_baseline.h"
#include "cpu/kernels/lanes_generic.h"
#endif

INLINE floats choose(flags which, floats yes, floats no) { return (floats)choose_int(which, (ints)yes, (ints)no); }
INLINE floats absolute(floats values) { return (floats)((ints)values & INT32_MAX); }
INLINE ints absolute_int(ints values) { return most_int(values, -values); }
INLINE ints shift_right(ints values, int count) { return (ints)((words)values >> count); }
INLINE ints clamp_int(ints values, ints low, ints high) { return least_int(most_int(values, low), high); }

// Two 16-bit numbers in each lane.
INLINE ints pair_of(ints low, ints high) { return (low & 0xFFFF) | high << 16; }

// Negative where either half is.
INLINE ints either_sign(halves pairs) { return (ints)pairs | (ints)pairs << 16; }

// Each lane's lowest byte, four times over.
INLINE ints lowest_bytes(ints values)
{
#if LANES > 4
    return shuffle_bytes(values, (lane_numbers() & 3) * 0x04040404);
#else
    return (ints)((halves)pair_of(values & 255, values & 255) * 257);
#endif
}

// A NaN becomes `low`.
INLINE floats clamp(floats values, float low, float high) { return least(most(values, splat(low)), splat(high)); }

INLINE int count_bits(uint64_t bits) { return __builtin_popcountll(bits); }
INLINE int first_bit(uint64_t bits) { return __builtin_ctzll(bits); }
INLINE uint64_t low_bits(size_t count) { return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1; }

// Within each four lanes.
INLINE void transpose_fours(floats a, floats b, floats c, floats d, floats columns[4])
{
    floats low_ac = interleave_low(a, c), high_ac = interleave_high(a, c);
    floats low_bd = interleave_low(b, d), high_bd = interleave_high(b, d);
    columns[0] = interleave_low(low_ac, low_bd);
    columns[1] = interleave_high(low_ac, low_bd);
    columns[2] = interleave_low(high_ac, high_bd);
    columns[3] = interleave_high(high_ac, high_bd);
}

// From four floats for each lane to a vector for each of the four.
INLINE void transpose(const quad rows[LANES], floats columns[4])
{
    transpose_fours(join_quads(rows), join_quads(rows + 1), join_quads(rows + 2), join_quads(rows + 3), columns);
}

// And back.
INLINE void store_rows(quad rows[LANES], floats a, floats b, floats c, floats d)
{
    floats joined[4];
    transpose_fours(a, b, c, d, joined);
    UNROLLED for (int i = 0; i < LANES; i++)
    {
        const floats from = joined[i % 4];
        rows[i] = (quad){from[i & ~3], from[(i & ~3) + 1], from[(i & ~3) + 2], from[(i & ~3) + 3]};
    }
}

// Reads four floats, `offset` bytes past each lane's address.
INLINE void load_columns(const void *const addresses[LANES], size_t offset, floats columns[4])
{
    quad rows[LANES];
    UNROLLED for (int i = 0; i < LANES; i++) rows[i] = load_quad((const char *)addresses[i] + offset);
    transpose(rows, columns);
}

// The same address, which the compiler must then keep in one register and not work out afresh for each use.
INLINE const void *unforeseen(const void *address)
{
    __asm__("" : "+r"(address));
    return address;
}

// Stores every lane, even those that keep their values. The compiler would store only the others, and a load that
// soon follows such a store has to wait for it to reach the cache.
INLINE void store_whole(void *to, ints values) { *(volatile ints *)to = values; }
