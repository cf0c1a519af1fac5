// Bytes with a reference count, shared by the objects that hold them.
#pragma once

#include <larch/core.h>
#include <stdatomic.h>

typedef struct lr_blob {
    atomic_size_t references;
    size_t size;
    _Alignas(16) uint8_t bytes[];
} lr_blob;

// Bytes past `size` that may be read, so that a vector load can overhang the last element. They are zero.
enum { LR_BLOB_SLACK = 16 };

// Copies `bytes`, or leaves the contents undefined if that is NULL.
lr_blob *lr_blob_create(lr_context *context, const void *bytes, size_t size);

// Both ignore NULL.
lr_blob *lr_blob_retain(lr_blob *blob);
void lr_blob_release(lr_context *context, lr_blob *blob);
