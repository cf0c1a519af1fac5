// Many allocations that are freed together.
#include "base/arena.h"

#include "base/memory.h"

#include <string.h>

enum { ALIGNMENT = 16, SMALLEST_BLOCK = 8 << 10, LARGEST_STEP = 32 << 20 };

typedef struct lr_arena_block {
    struct lr_arena_block *older;
    size_t size;
    _Alignas(ALIGNMENT) uint8_t bytes[];
} lr_arena_block;

static bool add_block(lr_arena *arena, size_t size)
{
    lr_arena_block *block = lr_allocate(arena->context, sizeof *block + size, 1);
    if (!block) return false;
    block->older = arena->blocks;
    block->size = size;
    arena->blocks = block;
    arena->next = block->bytes;
    arena->end = block->bytes + size;
    return true;
}

void *lr_arena_allocate(lr_arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX) return NULL;
    total = (total + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!arena->blocks || total > (size_t)(arena->end - arena->next)) {
        size_t step = arena->blocks ? LR_MIN(arena->blocks->size * 2, LARGEST_STEP) : SMALLEST_BLOCK;
        if (!add_block(arena, LR_MAX(step, total))) return NULL;
    }
    void *start = arena->next;
    arena->next += total;
    return start;
}

void *lr_arena_allocate_zeroed(lr_arena *arena, size_t count, size_t size)
{
    void *start = lr_arena_allocate(arena, count, size);
    return start ? memset(start, 0, count * size) : NULL;
}

char *lr_arena_copy_substring(lr_arena *arena, const char *text, size_t length)
{
    char *copy = lr_arena_allocate(arena, length + 1, 1);
    if (!copy) return NULL;
    if (length) memcpy(copy, text, length);
    copy[length] = 0;
    return copy;
}

char *lr_arena_adopt_string(lr_arena *arena, char *text)
{
    char *copy = text ? lr_arena_copy_substring(arena, text, strlen(text)) : NULL;
    lr_free(arena->context, text);
    return copy;
}

void lr_arena_reset(lr_arena *arena)
{
    if (!arena->blocks) return;
    arena->next = arena->blocks->bytes;
    if (!arena->blocks->older) return;

    // One block as large as all of them holds the same work next time. Without it the arena is merely empty.
    size_t total = 0;
    for (const lr_arena_block *block = arena->blocks; block; block = block->older) total += block->size;
    lr_arena_free(arena);
    add_block(arena, total);
}

void lr_arena_free(lr_arena *arena)
{
    while (arena->blocks) {
        lr_arena_block *block = arena->blocks;
        arena->blocks = block->older;
        lr_free(arena->context, block);
    }
    arena->next = arena->end = NULL;
}
