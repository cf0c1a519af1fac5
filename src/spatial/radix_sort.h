// A stable sort of 64-bit words by their upper halves, in linear time. The lower halves say what was sorted.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// `spare` has room for `count` words.
void lr_radix_sort(uint64_t *words, uint64_t *spare, size_t count);

static inline uint64_t lr_sort_word(uint32_t key, uint32_t value) { return (uint64_t)key << 32 | value; }

// A key that ascends as the float does.
static inline uint32_t lr_float_key(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1u << 31;
}
