// The optional parts that this build has. Each is named by its CMake option, such as "LARCH_TEXT".
#pragma once

#include <stdbool.h>

bool has_part(const char *option);

// Ends the calling test as skipped, unless the build has the part.
void skip_without(const char *option);
