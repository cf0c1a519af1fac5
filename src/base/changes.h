// The context's log of edits. Each reader follows it from a position of its own. Only the editing thread uses it.
#pragma once

#include <larch/core.h>

typedef struct lr_change {
    uint32_t object; // An lr_object id. The object may since have died, and its id be in use again.
    uint32_t kind;   // The writer's own.
    uint32_t index;
} lr_change;

// The log keeps the address of each reader, from lr_changes_follow to lr_changes_leave.
typedef struct lr_change_reader {
    struct lr_change_reader *next;
    uint64_t position;
    bool lost;
} lr_change_reader;

void lr_changes_follow(lr_context *context, lr_change_reader *reader);
void lr_changes_leave(lr_context *context, lr_change_reader *reader);

// Never fails. A reader that falls behind by more changes than a few times the living objects, or for which there
// is no memory, loses its place.
void lr_changes_append(lr_context *context, lr_change change);

// Lends the changes since the last read, oldest first, until the next append. Returns false if the reader lost its
// place: it must then take everything as changed.
bool lr_changes_read(lr_context *context, lr_change_reader *reader, const lr_change **changes, size_t *count);
bool lr_changes_pending(lr_context *context, const lr_change_reader *reader);
