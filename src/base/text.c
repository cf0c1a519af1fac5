// Text, treated alike in every locale.
#include "base/text.h"

#include <iconv.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

size_t lr_print_list(char *text, size_t size, const char *format, va_list arguments)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL); // Built in, so it allocates nothing.
    locale_t previous = uselocale(plain);
    int length = vsnprintf(text, size, format, arguments);
    uselocale(previous);
    freelocale(plain);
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

bool lr_equal_ignoring_case(const char *a, const char *b)
{
    for (; lr_lower_case(*a) == lr_lower_case(*b); a++, b++)
        if (!*a) return true;
    return false;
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

// Returns the end of the output, or NULL.
static char *convert(const char *encoding, lr_bytes text, char *output, size_t size)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return NULL;
    char *input = (char *)text.data;
    bool done = iconv(converter, &input, &text.size, &output, &size) == 0;
    iconv_close(converter);
    return done ? output : NULL;
}

bool lr_recode(const char *encoding, const char *text, char *recoded, size_t size)
{
    return convert(encoding, (lr_bytes){(const uint8_t *)text, strlen(text) + 1}, recoded, size) != NULL;
}

bool lr_decode_text(lr_context *context, lr_bytes *text, lr_byte_list *recoded, lr_error *error)
{
    if (!lr_bytes_start_with(*text, "\xFF\xFE") && !lr_bytes_start_with(*text, "\xFE\xFF")) {
        *text = lr_without_byte_order_mark(*text);
        return true;
    }
    if (!LR_RESERVE(context, recoded, text->size / 2 * 3)) return lr_fail_memory(error);
    const char *end = convert("UTF-16", *text, (char *)recoded->items, recoded->capacity);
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

void lr_copy_printable(char *destination, size_t size, const char *text)
{
    if (size == 0) return;
    size_t used = 0;
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t character = 0;
        size_t length = lr_utf8_decode(text, end, &character);
        bool kept = is_printable(character);
        size_t written = kept ? length : 1;
        if (used + written >= size) break;
        memcpy(destination + used, kept ? text : "?", written);
        used += written;
        text += length ? length : 1;
    }
    destination[used] = 0;
}
