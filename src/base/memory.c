// Memory from the context's allocator, and the default allocator.
#include "base/context.h"
#include "base/text.h"
#include "platform/system.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, HUGE_BLOCK = 4 << 20 };

void *lr_system_reallocate(void *user, void *block, size_t size)
{
    (void)user;
    if (size == 0) {
        free(block);
        return NULL;
    }
    void *resized = block ? realloc(block, size) : malloc(size);
    if (resized && size >= HUGE_BLOCK) lr_prefer_huge_pages(resized);
    return resized;
}

static bool total_size(size_t count, size_t size, size_t *total)
{
    return !__builtin_mul_overflow(count, size, total) && *total <= PTRDIFF_MAX;
}

void *lr_reallocate(lr_context *context, void *block, size_t count, size_t size)
{
    size_t total;
    if (!total_size(count, size, &total)) return NULL;
    void *spare = !block && total >= LR_SMALLEST_SPARE_BLOCK && context->spares.count
                      ? lr_take_spare_block(context, total)
                      : NULL;
    return spare ? spare : context->desc.reallocate(context->desc.user, block, total ? total : 1);
}

void *lr_allocate(lr_context *context, size_t count, size_t size) { return lr_reallocate(context, NULL, count, size); }

void *lr_allocate_zeroed(lr_context *context, size_t count, size_t size)
{
    void *block = lr_allocate(context, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void lr_free(lr_context *context, void *block)
{
    if (!block || (context->spares.keepers && lr_keep_spare_block(context, block))) return;
    context->desc.reallocate(context->desc.user, block, 0);
}

// The byte before an aligned block holds its distance from the allocation's start.
void *lr_allocate_aligned(lr_context *context, size_t count, size_t size)
{
    size_t total;
    uint8_t *start = total_size(count, size, &total) ? lr_allocate(context, total + CACHE_LINE, 1) : NULL;
    if (!start) return NULL;
    size_t lead = CACHE_LINE - (uintptr_t)start % CACHE_LINE;
    start[lead - 1] = (uint8_t)lead;
    return start + lead;
}

void lr_free_aligned(lr_context *context, void *block)
{
    uint8_t *bytes = block;
    if (bytes) lr_free(context, bytes - bytes[-1]);
}

void *lr_duplicate(lr_context *context, const void *items, size_t count, size_t size)
{
    void *copy = lr_allocate(context, count, size);
    if (copy && count && size) memcpy(copy, items, count * size);
    return copy;
}

char *lr_copy_string(lr_context *context, const char *text) { return lr_duplicate(context, text, strlen(text) + 1, 1); }

char *lr_copy_substring(lr_context *context, const char *text, size_t length)
{
    char *copy = lr_allocate(context, length + 1, 1);
    if (!copy) return NULL;
    if (length) memcpy(copy, text, length);
    copy[length] = 0;
    return copy;
}

char *lr_format_string(lr_context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = lr_print_list(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = lr_allocate(context, size, 1);
    if (!text) return NULL;
    va_start(arguments, format);
    lr_print_list(text, size, format, arguments);
    va_end(arguments);
    return text;
}

bool lr_list_grow(lr_context *context, void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    size_t grown = LR_MAX(wanted, LR_MAX(*capacity * 2, 4));
    void *block;
    memcpy((void *)&block, items, sizeof block);
    block = lr_reallocate(context, block, grown, item_size);
    if (!block) return false;
    memcpy(items, (void *)&block, sizeof block);
    *capacity = grown;
    return true;
}
