// Reading numbers from a bounded span of bytes. A read past the end gives zero, as does every read after it, and sets
// `overrun`: a reader checks that once a record, not once a field.
#pragma once

#include "base/file.h"

#include <string.h>

typedef struct lr_cursor {
    const uint8_t *start, *next, *end;
    bool swapped; // Whether the bytes of a number are in the other order than this machine's.
    bool overrun;
} lr_cursor;

static inline lr_cursor lr_cursor_over(lr_bytes bytes)
{
    return (lr_cursor){.start = bytes.data, .next = bytes.data, .end = bytes.data + bytes.size};
}

static inline size_t lr_cursor_offset(const lr_cursor *cursor) { return (size_t)(cursor->next - cursor->start); }
static inline size_t lr_cursor_left(const lr_cursor *cursor) { return (size_t)(cursor->end - cursor->next); }

// Steps over `count` items and lends them, or returns NULL if they are not all there. An overrun leaves the offset
// where it happened.
static inline const uint8_t *lr_cursor_take(lr_cursor *cursor, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > lr_cursor_left(cursor)) {
        cursor->end = cursor->next;
        cursor->overrun = true;
        return NULL;
    }
    cursor->next += total;
    return cursor->next - total;
}

// Reverses the bytes of each item.
static inline void lr_swap_bytes(void *items, size_t count, size_t size)
{
    for (uint8_t *item = items; count--; item += size) {
        for (size_t low = 0, high = size - 1; low < high; low++, high--) {
            uint8_t kept = item[low];
            item[low] = item[high];
            item[high] = kept;
        }
    }
}

// Copies `count` numbers of `size` bytes each, in this machine's order. Writes nothing if they are not all there.
static inline bool lr_cursor_read(lr_cursor *cursor, void *numbers, size_t count, size_t size)
{
    const uint8_t *bytes = lr_cursor_take(cursor, count, size);
    if (!bytes) return false;
    if (count) memcpy(numbers, bytes, count * size);
    if (cursor->swapped) lr_swap_bytes(numbers, count, size);
    return true;
}

#define LR_CURSOR_READER(name, type)                     \
    static inline type name(lr_cursor *cursor)           \
    {                                                    \
        type value = 0;                                  \
        lr_cursor_read(cursor, &value, 1, sizeof value); \
        return value;                                    \
    }

LR_CURSOR_READER(lr_cursor_u8, uint8_t)
LR_CURSOR_READER(lr_cursor_u16, uint16_t)
LR_CURSOR_READER(lr_cursor_u32, uint32_t)
LR_CURSOR_READER(lr_cursor_u64, uint64_t)
LR_CURSOR_READER(lr_cursor_i32, int32_t)
LR_CURSOR_READER(lr_cursor_float, float)
LR_CURSOR_READER(lr_cursor_double, double)
