// Names of files, and the small files that the command writes itself.
#pragma once

#include <stdbool.h>

// In any letter case. The suffix has its dot.
bool has_suffix(const char *path, const char *suffix);

// The caller frees the text.
__attribute__((format(printf, 1, 2))) char *format_text(const char *format, ...);

// Each returns a status, having said what is wrong.
int make_parent_folders(const char *file);
int save_text(const char *file, const char *text);
