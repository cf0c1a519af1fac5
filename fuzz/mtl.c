// Fuzzes the reader of MTL, and the states that it makes, through a triangle that uses one of the seed's materials.
#include "common.h"

#include <larch/io.h>

#include <string.h>

#define VERTICES "\nv 1 0 0\nv 0 1 0\nvt 0 1\nvn 0 0 1\n"
#define MODEL(color, name) "mtllib input.mtl\nv 0 0 0 " color VERTICES "usemtl " name "\nf 1/1/1 2//1 3//1\n"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const models[] = {MODEL("1 0 0", "plain"), MODEL("", "old paint"), MODEL("", "metal")};
    const char *model = models[size % 3];
    write_input("input.mtl", bytes, size);
    lr_context *context = begin_run();
    lr_error error = {LR_OK};
    lr_load_desc desc = {.search_path = "", .root = "."};
    end_run(context, lr_load_memory(context, model, strlen(model), "input.obj", &desc, &error), &error);
    return 0;
}
