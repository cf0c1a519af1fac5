// The clock, the environment and shared libraries. As with files.h, only the library and the command have them.
#pragma once

#include <stdbool.h>

// From an arbitrary start, never going back.
double lr_clock_seconds(void);

// NULL if unset or empty. The result may or may not be in the buffer.
enum { LR_MAX_VARIABLE = 16 << 10 };
const char *lr_environment_variable(const char *name, char buffer[LR_MAX_VARIABLE]);

// `name` has no prefix or suffix, as in "proj", and `version` is that of the binary interface. The library stays
// loaded. On failure `cause` lasts until the thread's next call.
void *lr_load_shared_library(const char *name, int version, const char **cause);

// Stores the function's address in the function pointer that `destination` points to. False if there is none.
bool lr_find_function(void *library, const char *name, void *destination);
