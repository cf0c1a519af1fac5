// Fuzzes the reader of MTL, and the states that it makes, through a model that uses the seeds' materials.
#include "common.h"

#include <larch/io.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char model[] = "mtllib input.mtl\nv 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvt 0 1\n"
                                "usemtl plain\nf 1 2 3\nl 2 3\nusemtl old paint\nf 2/1 3/1 4/1\n"
                                "usemtl metal\nf 1/1 2/1 3/1\n";
    write_input("input.mtl", bytes, size);
    lr_context *context = begin_run();
    lr_error error = {LR_OK};
    lr_load_desc desc = {.search_path = "", .root = "."};
    end_run(context, lr_load_memory(context, model, sizeof model - 1, "input.obj", &desc, &error), &error);
    return 0;
}
