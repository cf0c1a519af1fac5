// The context's log of edits.
#include "base/context.h"

#include <string.h>

// How far a reader may fall behind.
enum { LEAST_BACKLOG = 4096, BACKLOG_PER_OBJECT = 4 };

static uint64_t end_of(const lr_change_log *log) { return log->start + log->changes.count; }

void lr_changes_follow(lr_context *context, lr_change_reader *reader)
{
    lr_change_log *log = &context->log;
    *reader = (lr_change_reader){.next = log->readers, .position = end_of(log)};
    log->readers = reader;
}

void lr_changes_leave(lr_context *context, lr_change_reader *reader)
{
    lr_change_reader **link = &context->log.readers;
    while (*link && *link != reader) link = &(*link)->next;
    if (*link) *link = reader->next;
}

// Cuts loose the readers that are too far behind, and drops what the rest have seen.
static void drop_old_changes(lr_change_log *log, uint64_t backlog)
{
    uint64_t end = end_of(log), oldest = end;
    for (lr_change_reader *reader = log->readers; reader; reader = reader->next) {
        if (end - reader->position > backlog) reader->lost = true;
        if (!reader->lost) oldest = LR_MIN(oldest, reader->position);
    }
    size_t kept = end - oldest;
    if (kept) memmove(log->changes.items, log->changes.items + (oldest - log->start), kept * sizeof(lr_change));
    log->changes.count = kept;
    log->start = oldest;
}

// Leaves the log at most half full, so that the cost of moving changes is spread over as many appends.
static bool make_room(lr_context *context, lr_change_log *log)
{
    drop_old_changes(log, LEAST_BACKLOG + BACKLOG_PER_OBJECT * (uint64_t)lr_living_objects(context));
    if (LR_RESERVE(context, &log->changes, log->changes.count * 2 + 1)) return true;
    for (lr_change_reader *reader = log->readers; reader; reader = reader->next) reader->lost = true;
    return false;
}

void lr_changes_append(lr_context *context, lr_change change)
{
    lr_change_log *log = &context->log;
    if (context->objects.closing || !log->readers) return;
    if (log->changes.count < log->changes.capacity || make_room(context, log))
        log->changes.items[log->changes.count++] = change;
}

bool lr_changes_read(lr_context *context, lr_change_reader *reader, const lr_change **changes, size_t *count)
{
    const lr_change_log *log = &context->log;
    bool in_place = !reader->lost;
    *count = in_place ? end_of(log) - reader->position : 0;
    *changes = *count ? log->changes.items + (reader->position - log->start) : NULL;
    reader->position = end_of(log);
    reader->lost = false;
    return in_place;
}

bool lr_changes_pending(lr_context *context, const lr_change_reader *reader)
{
    return reader->lost || reader->position != end_of(&context->log);
}
