// What the fuzzing targets share.
#include "common.h"

#include "base/object.h"

#include <stdlib.h>

enum { LARGEST_BLOCK = 64 << 20 };

static void *reallocate(void *user, void *block, size_t size)
{
    (void)user;
    if (size) return size <= LARGEST_BLOCK ? realloc(block, size) : NULL;
    free(block);
    return NULL;
}

lr_context *begin_run(void) { return lr_context_create(&(lr_context_desc){.threads = 1, .reallocate = reallocate}); }

void end_run(lr_context *context, void *result, const lr_error *error)
{
    if (!result && (error->code == LR_OK || !error->message[0])) abort();
    lr_release(result);
    if (lr_living_objects(context)) abort();
    lr_context_destroy(context);
}

// Fontconfig keeps some of its blocks by offsets, in which LeakSanitizer sees no pointer.
const char *__lsan_default_suppressions(void) { return "leak:libfontconfig\n"; }
