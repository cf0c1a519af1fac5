// Fuzzes the reader of the scene format that FUZZ_SUFFIX names, and the walk over what it makes.
#include "common.h"

#include <larch/io.h>
#include <larch/visit.h>

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char name[64];
    snprintf(name, sizeof name, "input.%s", getenv("FUZZ_SUFFIX"));
    lr_context *context = begin_run();
    lr_error error = {LR_OK};
    lr_load_desc desc = {.search_path = "", .root = ".", .unpacked_limit = 16 << 20};
    lr_node *scene = lr_load_memory(context, bytes, size, name, &desc, &error);
    lr_totals totals;
    if (scene) lr_measure(scene, &totals);
    end_run(context, scene, &error);
    return 0;
}
