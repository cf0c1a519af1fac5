// Bytes with a reference count.
#include "base/blob.h"

#include "base/memory.h"

#include <string.h>

lr_blob *lr_blob_create(lr_context *context, const void *bytes, size_t size)
{
    lr_blob *blob = size <= PTRDIFF_MAX ? lr_allocate(context, sizeof *blob + size + LR_BLOB_SLACK, 1) : NULL;
    if (!blob) return NULL;
    atomic_init(&blob->references, 1);
    blob->size = size;
    if (bytes) memcpy(blob->bytes, bytes, size);
    memset(blob->bytes + size, 0, LR_BLOB_SLACK);
    return blob;
}

lr_blob *lr_blob_retain(lr_blob *blob)
{
    if (blob) atomic_fetch_add_explicit(&blob->references, 1, memory_order_relaxed);
    return blob;
}

void lr_blob_release(lr_context *context, lr_blob *blob)
{
    if (blob && atomic_fetch_sub_explicit(&blob->references, 1, memory_order_acq_rel) == 1) lr_free(context, blob);
}
