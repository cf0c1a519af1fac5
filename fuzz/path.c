// Fuzzes the reader of camera paths, which also reads other rows of numbers.
#include "common.h"

#include <larch/io.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    write_input("input.path", bytes, size);
    lr_context *context = begin_run();
    lr_error error = {LR_OK};
    lr_path *path = lr_load_path(context, "input.path", &error);
    if (path) lr_path_pose(path, 1.5);
    end_run(context, path, &error);
    return 0;
}
