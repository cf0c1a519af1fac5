// The clock, the environment, shared libraries and the heap.
#pragma once

#include <larch/core.h>

// From an arbitrary start, never going back.
double lr_clock_seconds(void);

// NULL if unset or empty.
const char *lr_environment_variable(const char *name);

// For dependencies that must cost nothing until they are used. A library stays loaded. `name` is a constant of the
// build, and never comes from a file.
void *lr_library_open(const char *name, lr_error *error);

// Stores the function's address in the function pointer that `destination` points to.
bool lr_library_function(void *library, const char *name, void *destination, lr_error *error);

// Has the C library keep up to 62 MiB of freed memory for reuse, where it would give them back to the system.
void lr_keep_freed_memory(void);
