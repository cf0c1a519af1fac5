// Fuzzes the image decoders. The seeds choose which.
#include "common.h"

#include <larch/image.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    lr_context *context = begin_run();
    lr_error error = {LR_OK};
    lr_image *image = lr_image_load_memory(context, bytes, size, &error);
    if (image) lr_image_pixels(image);
    end_run(context, image, &error);
    return 0;
}
