// Putting off the program's warning handler, which may call the library, until a place where that is safe.
#pragma once

#include "base/list.h"

// Zeroed, it is empty. Several threads may fill one at once.
typedef struct lr_warning_queue {
    LR_LIST(lr_error) warnings;
    size_t taken, dropped;
} lr_warning_queue;

// Sends a thread's warnings to a queue, with those of the pool's threads while they work for it.
typedef struct lr_warning_detour {
    lr_context *context;
    lr_warning_queue *queue;
    const struct lr_warning_detour *outer;
} lr_warning_detour;

// They nest, and the detour keeps its address until its end. A context with no handler keeps its warnings as ever.
void lr_begin_warning_detour(lr_warning_detour *detour, lr_context *context, lr_warning_queue *queue);
void lr_end_warning_detour(const lr_warning_detour *detour);

// The calling thread's innermost detour, or NULL.
const lr_warning_detour *lr_current_warning_detour(void);
void lr_set_warning_detour(const lr_warning_detour *detour);

// Raises the queue's warnings on the calling thread, and leaves the queue with no memory to free.
void lr_flush_warnings(lr_context *context, lr_warning_queue *queue);
