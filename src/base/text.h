// Text, treated alike in every locale.
#pragma once

#include "base/error.h"
#include "base/file.h"

// As snprintf, with a decimal point. Each returns the length that the whole text needs.
LR_PRINTF(3, 4) size_t lr_print(char *text, size_t size, const char *format, ...);
LR_PRINTF(3, 0) size_t lr_print_list(char *text, size_t size, const char *format, va_list arguments);

// Only ASCII letters have a case here.
static inline char lr_lower_case(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }

static inline bool lr_starts_ignoring_case(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++)
        if (lr_lower_case(*text) != lr_lower_case(*prefix)) return false;
    return true;
}

static inline bool lr_equal_ignoring_case(const char *a, const char *b)
{
    for (; lr_lower_case(*a) == lr_lower_case(*b); a++, b++)
        if (!*a) return true;
    return false;
}

// Reads one character of UTF-8 from before `end`, and returns its length, or 0 if the bytes are not valid.
size_t lr_utf8_decode(const char *text, const char *end, uint32_t *character);

// Converts from an encoding such as "CP1252" to UTF-8. Fails if the text is not valid there, or does not fit.
bool lr_recode(const char *encoding, const char *text, char *recoded, size_t size);

// Drops a byte-order mark from a file's contents. If that says UTF-16, they become UTF-8, in an empty list that the
// caller frees.
bool lr_decode_text(lr_context *context, lr_bytes *text, lr_byte_list *recoded, lr_error *error);

// Copies as much as fits, as valid UTF-8, which needs at most twice the bytes. What is not UTF-8 already is taken as
// Chinese in the Windows code page where it looks so, and otherwise as Latin-1.
void lr_copy_as_utf8(char *destination, size_t size, const char *text);

// The same on one line, for showing: control characters, and the bytes that would be taken as Latin-1, become '?'.
void lr_copy_printable(char *destination, size_t size, const char *text);
