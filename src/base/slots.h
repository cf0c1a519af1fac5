// Arrays whose items keep their indices and are reused once freed, and lists threaded through such items.
#pragma once

#include "base/list.h"
#include <string.h>

// Index 0 is never taken, so it can mean none. A free item is zero but for its last four bytes, which name the next.
#define LR_SLOTS(type)          \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
        uint32_t free, used;    \
    }

// The index of a zeroed item, or 0 when memory runs out. It may move the items.
#define LR_TAKE_SLOT(context, slots)                                                                                \
    (((slots)->free || LR_RESERVE(context, slots, (slots)->count + 2))                                              \
         ? ((slots)->used++, lr_take_slot((slots)->items, sizeof *(slots)->items, &(slots)->count, &(slots)->free)) \
         : 0)
#define LR_FREE_SLOT(slots, index) \
    ((slots)->used--, lr_free_slot((slots)->items, sizeof *(slots)->items, index, &(slots)->free))

// The free item after a free one, or 0. The first is at `free`.
#define LR_NEXT_FREE_SLOT(slots, index) lr_next_free_slot((slots)->items, sizeof *(slots)->items, index)

static inline uint32_t lr_next_free_slot(const void *items, size_t size, uint32_t index)
{
    uint32_t next;
    memcpy(&next, (const uint8_t *)items + (index + 1) * size - sizeof next, sizeof next);
    return next;
}

static inline uint32_t lr_take_slot(void *items, size_t size, size_t *count, uint32_t *free)
{
    if (*count == 0) memset(items, 0, size * ++*count);
    uint32_t index = *free ? *free : (uint32_t)(*count)++;
    uint8_t *item = (uint8_t *)items + index * size;
    if (*free) *free = lr_next_free_slot(items, size, index);
    memset(item, 0, size);
    return index;
}

static inline void lr_free_slot(void *items, size_t size, uint32_t index, uint32_t *free)
{
    uint8_t *item = (uint8_t *)items + index * size;
    memset(item, 0, size);
    memcpy(item + size - sizeof *free, free, sizeof *free);
    *free = index;
}

// An item's neighbours in a list, or 0 at either end.
typedef struct lr_neighbours {
    uint32_t next, previous;
} lr_neighbours;

// Each takes the address of the list's first index, and the name of the items' lr_neighbours.
#define LR_LINK(slots, member, first, index) lr_link(&(slots)->items[0].member, sizeof *(slots)->items, first, index)
#define LR_UNLINK(slots, member, first, index) \
    lr_unlink(&(slots)->items[0].member, sizeof *(slots)->items, first, index)

static inline lr_neighbours *lr_neighbours_at(lr_neighbours *base, size_t stride, uint32_t index)
{
    return (lr_neighbours *)(void *)((uint8_t *)base + index * stride);
}

static inline void lr_link(lr_neighbours *base, size_t stride, uint32_t *first, uint32_t index)
{
    *lr_neighbours_at(base, stride, index) = (lr_neighbours){.next = *first};
    if (*first) lr_neighbours_at(base, stride, *first)->previous = index;
    *first = index;
}

static inline void lr_unlink(lr_neighbours *base, size_t stride, uint32_t *first, uint32_t index)
{
    lr_neighbours own = *lr_neighbours_at(base, stride, index);
    *(own.previous ? &lr_neighbours_at(base, stride, own.previous)->next : first) = own.next;
    if (own.next) lr_neighbours_at(base, stride, own.next)->previous = own.previous;
}
