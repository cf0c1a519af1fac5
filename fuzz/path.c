// Fuzzes the reader of camera paths, which also reads other rows of numbers.
#include "common.h"

#include <larch/io.h>

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    FILE *file = fopen("input.path", "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) abort();
    lr_context *context = begin_run();
    lr_error error = {LR_OK};
    lr_path *path = lr_load_path(context, "input.path", &error);
    if (path) lr_path_pose(path, 1.5);
    end_run(context, path, &error);
    return 0;
}
