// Growable arrays. A zeroed list is empty. The macros evaluate `list` more than once.
#pragma once

#include "base/memory.h"
#include <string.h>

#define LR_LIST(type)           \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

// `items` is the address of a list's pointer. Growth is geometric.
bool lr_list_grow(lr_context *context, void *items, size_t *capacity, size_t wanted, size_t item_size);

// Each of these is false, and leaves the list as it was, when memory runs out.
#define LR_RESERVE(context, list, wanted)    \
    ((size_t)(wanted) <= (list)->capacity || \
     lr_list_grow(context, &(list)->items, &(list)->capacity, wanted, sizeof(__typeof__(*(list)->items))))
#define LR_RESIZE(context, list, wanted) (LR_RESERVE(context, list, wanted) && ((list)->count = (wanted), true))
// Lengthens a list that is shorter than `wanted`, with zeros.
#define LR_GROW_ZEROED(context, list, wanted)                                                        \
    ((size_t)(wanted) <= (list)->count ||                                                            \
     (LR_RESERVE(context, list, wanted) &&                                                           \
      (memset((list)->items + (list)->count, 0, ((wanted) - (list)->count) * sizeof *(list)->items), \
       (list)->count = (wanted), true)))
#define LR_PUSH(context, list, ...) \
    (LR_RESERVE(context, list, (list)->count + 1) && ((list)->items[(list)->count] = (__VA_ARGS__), ++(list)->count))

#define LR_LIST_FREE(context, list) \
    (lr_free(context, (void *)(list)->items), (list)->items = NULL, (list)->count = (list)->capacity = 0)
