// What the fuzzing targets share.
#pragma once

#include <larch/core.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// A one-thread context that refuses very large blocks, as a small machine would.
lr_context *begin_run(void);

// For a reader that takes only files. It goes in the working folder.
void write_input(const char *name, const uint8_t *bytes, size_t size);

// Releases the result and destroys the context. Aborts if a failure gave no reason, or if anything has leaked.
void end_run(lr_context *context, void *result, const lr_error *error);
