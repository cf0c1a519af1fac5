// The error of an optional part that the build left out.
#pragma once

#include "base/error.h"

// `action` is what cannot be done, and `option` is CMake's.
static inline bool lr_fail_as_absent(lr_error *error, const char *action, const char *option)
{
    return lr_fail(error, LR_ERROR_UNSUPPORTED, "this build of larch cannot %s, because %s is off", action, option);
}
