// Names of files, and the small files that the command writes itself.
#pragma once

#include <larch/image.h>

// In any letter case. The suffix has its dot.
bool has_suffix(const char *path, const char *suffix);

// The caller frees the text.
__attribute__((format(printf, 1, 2))) char *format_text(const char *format, ...);

// Each returns a status, having said what is wrong.
int make_parent_folders(const char *file);
int save_text(lr_context *context, const char *file, const char *text);
int save_image(lr_image *image, const char *file);

// Refuses a file that the context has read, or a read-only one. Saving checks this too: ask before long work, before
// the first of several files that belong together, and before removing a file.
int check_output(lr_context *context, const char *file);
