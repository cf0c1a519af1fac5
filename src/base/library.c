// Shared libraries.
#include "base/library.h"

#include "base/error.h"
#include "platform/system.h"

void *lr_library_open(const char *name, int version, lr_error *error)
{
    const char *cause = NULL;
    void *library = lr_load_shared_library(name, version, &cause);
    if (!library) lr_fail(error, LR_ERROR_UNSUPPORTED, "cannot load a library: %s", cause);
    return library;
}

bool lr_library_function(void *library, const char *name, void *destination, lr_error *error)
{
    return lr_find_function(library, name, destination) ||
           lr_fail(error, LR_ERROR_UNSUPPORTED, "a library lacks the function %s", name);
}
