// Unpacking gzip and zlib streams.
#pragma once

#include "base/file.h"

// Fills an empty list, which the caller frees, from a stream of either kind. Whatever follows the stream is ignored.
// Fails with LR_ERROR_LIMIT if the contents are larger than `limit` bytes.
bool lr_inflate(lr_context *context, lr_bytes packed, uint64_t limit, lr_byte_list *unpacked, lr_error *error);
