// Unpacking gzip and zlib streams, with libdeflate.
#include "base/inflate.h"

#include "base/error.h"

#include <libdeflate.h>

// Deflate cannot shrink anything by more than the first. Everyday data stays below the second.
enum { GREATEST_RATIO = 1032, USUAL_RATIO = 4 };

static bool is_gzip(lr_bytes packed) { return packed.size >= 18 && packed.data[0] == 0x1F && packed.data[1] == 0x8B; }

// A gzip stream ends with its unpacked size, which a damaged one may overstate.
static uint64_t likely_size(lr_bytes packed)
{
    if (is_gzip(packed)) {
        const uint8_t *tail = packed.data + packed.size - 4;
        size_t stated = tail[0] | (size_t)tail[1] << 8 | (size_t)tail[2] << 16 | (size_t)tail[3] << 24;
        if (stated > packed.size / 2 && stated / GREATEST_RATIO <= packed.size) return stated;
    }
    return (uint64_t)packed.size * USUAL_RATIO + 64;
}

static bool unpack(lr_context *context, struct libdeflate_decompressor *engine, lr_bytes packed, uint64_t limit,
                   lr_byte_list *unpacked, lr_error *error)
{
    for (uint64_t room = LR_MIN(likely_size(packed), limit);; room = LR_MIN(room * USUAL_RATIO, limit)) {
        LR_LIST_FREE(context, unpacked);
        if (room >= PTRDIFF_MAX || !LR_RESERVE(context, unpacked, (size_t)room + 1)) return lr_fail_memory(error);
        enum libdeflate_result result = (is_gzip(packed) ? libdeflate_gzip_decompress : libdeflate_zlib_decompress)(
            engine, packed.data, packed.size, unpacked->items, (size_t)room, &unpacked->count);
        if (result == LIBDEFLATE_SUCCESS) return true;
        if (result != LIBDEFLATE_INSUFFICIENT_SPACE || room / GREATEST_RATIO > packed.size)
            return lr_fail(error, LR_ERROR_DAMAGED, "the compressed data is damaged or cut short");
        if (room == limit)
            return lr_fail(error, LR_ERROR_LIMIT, "the unpacked size is past the limit of %llu bytes",
                           (unsigned long long)limit);
    }
}

bool lr_inflate(lr_context *context, lr_bytes packed, uint64_t limit, lr_byte_list *unpacked, lr_error *error)
{
    struct libdeflate_decompressor *engine = libdeflate_alloc_decompressor();
    if (!engine) return lr_fail_memory(error);
    bool done = unpack(context, engine, packed, limit, unpacked, error);
    libdeflate_free_decompressor(engine);
    if (!done) LR_LIST_FREE(context, unpacked);
    return done;
}
