// The limits on input. docs/formats.md states them. Those on images are in image/raw.h.
#pragma once

#include <stdint.h>

enum {
    LR_MAX_NESTING = 2048,       // Objects inside objects, counted through the files that refer to one another.
    LR_MAX_REFERENCE_DEPTH = 64, // Files that are named by files, paged ones too.
    LR_MAX_FILE_NAME = 4096,     // Bytes.
    LR_MAX_SHADER_FILE = 16 << 20,
};

#define LR_DEFAULT_UNPACKED_LIMIT (UINT64_C(4) << 30)
