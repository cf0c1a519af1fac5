// What the engine asks of the worker that it runs in. host.js passes each call on to module/worker.js.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Any thread may call these two.
bool host_read(size_t file_number, void *bytes, size_t size);
void host_progress(double share);

void host_fail(const char *message);

// Copies a file that was saved.
void host_keep(const void *bytes, size_t size);
