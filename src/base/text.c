// Text, treated alike in every locale.
#include "base/text.h"

#include "platform/system.h"

#include <string.h>

size_t lr_print_list(char *text, size_t size, const char *format, va_list arguments)
{
    int length = lr_c_vsnprintf(text, size, format, arguments);
    return length > 0 ? (size_t)length : 0;
}

size_t lr_print(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = lr_print_list(text, size, format, arguments);
    va_end(arguments);
    return length;
}

size_t lr_utf8_decode(const char *text, const char *end, uint32_t *character)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text >= end) return 0;
    uint32_t value = (uint8_t)*text;
    size_t length = value < 0x80 ? 1 : (size_t)__builtin_clz(~(value << 24));
    if ((value & 0xC0) == 0x80 || length > 4 || length > (size_t)(end - text)) return 0;
    if (length > 1) value &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) return 0;
        value = value << 6 | (text[i] & 0x3F);
    }
    if (value < least[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF)) return 0;
    *character = value;
    return length;
}

bool lr_recode(const char *encoding, const char *text, char *recoded, size_t size)
{
    return lr_convert_to_utf8(encoding, (lr_bytes){(const uint8_t *)text, strlen(text) + 1}, recoded, size) != NULL;
}

bool lr_decode_text(lr_context *context, lr_bytes *text, lr_byte_list *recoded, lr_error *error)
{
    if (!lr_bytes_start_with(*text, "\xFF\xFE") && !lr_bytes_start_with(*text, "\xFE\xFF")) {
        *text = lr_without_byte_order_mark(*text);
        return true;
    }
    if (!LR_RESERVE(context, recoded, text->size / 2 * 3)) return lr_fail_memory(error);
    const char *end = lr_convert_to_utf8("UTF-16", *text, (char *)recoded->items, recoded->capacity);
    if (!end) return lr_fail(error, LR_ERROR_DAMAGED, "the text starts as UTF-16, but is not valid UTF-16");
    recoded->count = (size_t)(end - (char *)recoded->items);
    *text = (lr_bytes){recoded->items, recoded->count};
    return true;
}

// Beyond the control characters: Unicode's line breaks, and the marks that reorder what follows them.
static bool is_printable(uint32_t c)
{
    return c >= 0x20 && !(c >= 0x7F && c < 0xA0) && !(c >= 0x2028 && c <= 0x202E) && !(c >= 0x2066 && c <= 0x2069);
}

// The length of the bytes past ASCII that start here, if they are not UTF-8 and look like everyday Chinese in GB 2312:
// pairs from 0xA1 up, most of them led by a byte of its first level. Runs of accented or Cyrillic letters rarely are.
static size_t chinese_run(const char *text, const char *end)
{
    size_t length = 0, valid = 0, common = 0;
    for (; (uint8_t)text[length] >= 0x80; length++) {
        if ((uint8_t)text[length] < 0xA1) return 0;
        common += length % 2 == 0 && (uint8_t)text[length] <= 0xD7;
        if (valid == length) valid += lr_utf8_decode(text + length, end, &(uint32_t){0});
    }
    return valid < length && length % 2 == 0 && 4 * common > length ? length : 0;
}

typedef struct character {
    char bytes[4]; // UTF-8.
    size_t length, taken;
    bool printable;
} character;

static character next_character(const char *text, const char *end, bool chinese)
{
    character next = {.taken = 2, .printable = true};
    const char *stop =
        chinese ? lr_convert_to_utf8("GB18030", (lr_bytes){(const uint8_t *)text, 2}, next.bytes, 4) : NULL;
    if (stop) {
        next.length = (size_t)(stop - next.bytes);
        return next;
    }
    uint32_t number;
    next.length = next.taken = lr_utf8_decode(text, end, &number);
    if (!next.length)
        return (character){{(char)(0xC0 | (uint8_t)*text >> 6), (char)(0x80 | (*text & 63))}, 2, 1, false};
    memcpy(next.bytes, text, next.length);
    next.printable = is_printable(number);
    return next;
}

static void copy_characters(char *destination, size_t size, const char *text, bool only_printable)
{
    if (size == 0) return;
    size_t used = 0;
    for (const char *start = text, *end = text + strlen(text), *chinese_end = text; text < end;) {
        if (text == start || (uint8_t)text[-1] < 0x80) chinese_end = text + chinese_run(text, end);
        character next = next_character(text, end, text < chinese_end);
        if (only_printable && !next.printable) next = (character){"?", 1, next.taken, true};
        if (used + next.length >= size) break;
        memcpy(destination + used, next.bytes, next.length);
        used += next.length;
        text += next.taken;
    }
    destination[used] = 0;
}

void lr_copy_as_utf8(char *destination, size_t size, const char *text)
{
    copy_characters(destination, size, text, false);
}

void lr_copy_printable(char *destination, size_t size, const char *text)
{
    copy_characters(destination, size, text, true);
}
