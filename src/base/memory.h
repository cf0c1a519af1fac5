// Memory from the context's allocator. Every function that allocates returns NULL when it cannot, or when a size
// overflows. A request for no bytes succeeds.
#pragma once

#include <larch/core.h>

#define LR_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define LR_MAX(a, b) ((a) > (b) ? (a) : (b))
#define LR_CLAMP(value, low, high) LR_MIN(LR_MAX(value, low), high)

void *lr_allocate(lr_context *context, size_t count, size_t size);
void *lr_allocate_zeroed(lr_context *context, size_t count, size_t size);

// On failure the block is still the caller's.
void *lr_reallocate(lr_context *context, void *block, size_t count, size_t size);
void lr_free(lr_context *context, void *block);

// On a 64-byte boundary, for vector loads and to keep threads off each other's cache lines.
void *lr_allocate_aligned(lr_context *context, size_t count, size_t size);
void lr_free_aligned(lr_context *context, void *block);

void *lr_duplicate(lr_context *context, const void *items, size_t count, size_t size);
char *lr_copy_string(lr_context *context, const char *text);
char *lr_copy_substring(lr_context *context, const char *text, size_t length);
__attribute__((format(printf, 2, 3))) char *lr_format_string(lr_context *context, const char *format, ...);
