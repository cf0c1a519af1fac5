// Fuzzes the reader of OpenFlight's texture attributes, through a sample that names the image.
#include "common.h"

#include <larch/io.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    write_input("dot.tga.attr", bytes, size);
    lr_context *context = begin_run();
    lr_error error = {LR_OK};
    end_run(context, lr_load(context, "sample.flt", &(lr_load_desc){.search_path = ""}, &error), &error);
    return 0;
}
