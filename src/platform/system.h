// The user, the machine, pages of memory, and text that must not depend on the locale.
#pragma once

#include "platform/files.h"

#include <larch/private/system.h>
#include <stdarg.h>

// The user whose rights the process has.
uint64_t lr_user_id(void);

// Whether there is a sign of a GPU. It loads no driver.
bool lr_has_graphics_device(void);

// Where a library's data is shipped beside larch. False where the system's own copy serves.
bool lr_bundled_folder(const char *name, char path[LR_MAX_PATH]);

// The usable size of a block from malloc.
size_t lr_heap_block_size(void *block);

// For a large block from malloc. A huge page takes one fault in place of hundreds.
void lr_prefer_huge_pages(void *block);

// As vsnprintf and strtod in the "C" locale, whatever the program's.
__attribute__((format(printf, 3, 0))) int lr_c_vsnprintf(char *text, size_t size, const char *format,
                                                         va_list arguments);
double lr_c_strtod(const char *text);

// From an encoding such as "CP1252". Returns the end of the output, or NULL if the text is not valid or does not fit.
char *lr_convert_to_utf8(const char *encoding, lr_bytes text, char *output, size_t size);
