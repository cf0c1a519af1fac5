// Shared libraries, for dependencies that must cost nothing until they are used.
#pragma once

#include <larch/core.h>

// As lr_load_shared_library. `name` is a constant of the build, and never comes from a file.
void *lr_library_open(const char *name, int version, lr_error *error);

// Stores the function's address in the function pointer that `destination` points to.
bool lr_library_function(void *library, const char *name, void *destination, lr_error *error);
