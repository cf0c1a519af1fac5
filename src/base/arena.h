// Many allocations that are freed together. Start one as {.context = context}. One thread uses it at a time.
#pragma once

#include <larch/core.h>

typedef struct lr_arena {
    lr_context *context;
    struct lr_arena_block *blocks;
    uint8_t *next, *end;
} lr_arena;

// On a 16-byte boundary.
void *lr_arena_allocate(lr_arena *arena, size_t count, size_t size);
void *lr_arena_allocate_zeroed(lr_arena *arena, size_t count, size_t size);
char *lr_arena_copy_substring(lr_arena *arena, const char *text, size_t length);

// Moves a text from the heap into the arena. It frees the text even on failure, and passes NULL on.
char *lr_arena_adopt_string(lr_arena *arena, char *text);

// Forgets the allocations and keeps the memory, so that a steady workload soon stops allocating.
void lr_arena_reset(lr_arena *arena);
void lr_arena_free(lr_arena *arena);
