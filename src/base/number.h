// Numbers to and from text, the same in every locale.
#pragma once

#include <larch/core.h>

// Each reads a number that starts at `text` and returns the byte after it, or NULL if there is none. No terminator
// is needed. Reals include "nan" and "inf"; integers are decimal, or hexadecimal after 0x.
const char *lr_parse_real(const char *text, const char *end, double *value);
const char *lr_parse_integer(const char *text, const char *end, int64_t *value);

enum { LR_NUMBER_TEXT_SIZE = 32 };

// Each writes short text that reads back as the same value, with a terminator, and returns its length.
size_t lr_format_double(char text[LR_NUMBER_TEXT_SIZE], double value);
size_t lr_format_float(char text[LR_NUMBER_TEXT_SIZE], float value);
