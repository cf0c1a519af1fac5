// Allocators that count, and that fail on demand.
#include "support/support.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct failing_allocator {
    atomic_size_t requests, living;
    size_t refused_request;
} failing_allocator;

static void *reallocate_or_fail(void *user, void *block, size_t size)
{
    failing_allocator *allocator = user;
    if (size == 0) {
        allocator->living -= block != NULL;
        free(block);
        return NULL;
    }
    if (allocator->requests++ == allocator->refused_request) return NULL;
    allocator->living += block == NULL;
    return realloc(block, size);
}

void fail_each_allocation(bool (*attempt)(lr_context *context, void *user), void *user)
{
    for (size_t refused = 0;; refused++) {
        failing_allocator allocator = {.refused_request = refused};
        lr_context *context =
            lr_context_create(&(lr_context_desc){.threads = 1, .reallocate = reallocate_or_fail, .user = &allocator});
        bool succeeded = context && attempt(context, user);
        if (context) lr_context_destroy(context);
        if (allocator.living) fail_msg("refusing allocation %zu leaked %zu blocks", refused, (size_t)allocator.living);
        if (allocator.requests <= refused) {
            assert_true(succeeded);
            return;
        }
    }
}

static void *reallocate_and_count(void *user, void *block, size_t size)
{
    if (size == 0) {
        free(block);
        return NULL;
    }
    atomic_fetch_add((atomic_size_t *)user, 1);
    return realloc(block, size);
}

lr_context *create_counting_context(int threads, _Atomic size_t *count)
{
    return lr_context_create(
        &(lr_context_desc){.threads = threads, .reallocate = reallocate_and_count, .user = (void *)count});
}
