// Base64, as in RFC 4648.
#pragma once

#include <larch/core.h>

// Writes at most 3 bytes for every 4 characters, and returns how many. White space and padding are passed over.
// SIZE_MAX if the text holds any other character outside the alphabet.
size_t lr_base64_decode(const char *text, size_t length, uint8_t *bytes);

// Writes 4 characters for every 3 bytes or part of 3, with no terminator, and returns how many.
size_t lr_base64_encode(const uint8_t *bytes, size_t size, char *text);
