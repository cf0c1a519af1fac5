// What the fuzzing targets share.
#include "common.h"

#include "base/object.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_BLOCK = 64 << 20 };

// Counting them finds a leak at once, where a search of the heap after each input would be slow.
static size_t living_blocks;

static void *reallocate(void *user, void *block, size_t size)
{
    (void)user;
    if (!size) {
        living_blocks -= block != NULL;
        free(block);
        return NULL;
    }
    bool is_new = !block;
    void *resized = size <= LARGEST_BLOCK ? realloc(block, size) : NULL;
    living_blocks += resized && is_new;
    return resized;
}

static void ignore_warning(void *user, const lr_error *warning) { (void)user, (void)warning; }

lr_context *begin_run(void)
{
    return lr_context_create(&(lr_context_desc){.threads = 1, .reallocate = reallocate, .on_warning = ignore_warning});
}

void write_input(const char *name, const uint8_t *bytes, size_t size)
{
    // Replacing a file's contents makes some file systems wait for the disk.
    remove(name);
    FILE *file = fopen(name, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) abort();
}

void end_run(lr_context *context, void *result, const lr_error *error)
{
    if (!result && (error->code == LR_OK || !error->message[0])) abort();
    lr_release(result);
    if (lr_living_objects(context)) abort();
    lr_context_destroy(context);
    if (living_blocks) abort();
}

// Fontconfig keeps some of its blocks by offsets, in which LeakSanitizer sees no pointer.
const char *__lsan_default_suppressions(void) { return "leak:libfontconfig\n"; }
