// A hidden folder beside an output, in which another program writes that until it is whole.
#pragma once

#include "files.h"

typedef struct part_folder {
    char *path, *file;   // The second is the name to write, in the first.
    lr_file_handle lock; // Of another file there. While it is held, the folder's maker lives.
} part_folder;

// Also removes those that killed commands have left beside it. Returns a status, having said what is wrong.
int create_part_folder(lr_context *context, const char *output, part_folder *part);

void remove_part_folder(part_folder *part);
