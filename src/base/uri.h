// URIs, as in RFC 3986.
#pragma once

#include <larch/core.h>

// Undoes the percent escapes in the first `length` characters, and adds a terminator. Returns the new length, which
// is no greater. A percent sign that starts no escape stays.
size_t lr_uri_unescape(const char *uri, size_t length, char *text);
