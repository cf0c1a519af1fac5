// Base64, as in RFC 4648.
#include "base/base64.h"

#include <string.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

enum { PASSED_OVER = 64, INVALID };

size_t lr_base64_decode(const char *text, size_t length, uint8_t *bytes)
{
    uint8_t values[256];
    memset(values, INVALID, sizeof values);
    for (uint8_t i = 0; i < 64; i++) values[(uint8_t)alphabet[i]] = i;
    for (const char *c = " \t\r\n="; *c; c++) values[(uint8_t)*c] = PASSED_OVER;

    size_t size = 0;
    uint32_t bits = 0, held = 0;
    for (size_t i = 0; i < length; i++) {
        uint32_t value = values[(uint8_t)text[i]];
        if (value == INVALID) return SIZE_MAX;
        if (value == PASSED_OVER) continue;
        bits = bits << 6 | value;
        held += 6;
        if (held >= 8) bytes[size++] = (uint8_t)(bits >> (held -= 8));
    }
    return size;
}

size_t lr_base64_encode(const uint8_t *bytes, size_t size, char *text)
{
    size_t length = 0;
    for (size_t i = 0; i < size; i += 3) {
        size_t left = size - i;
        uint32_t bits = (uint32_t)bytes[i] << 16 | (left > 1 ? bytes[i + 1] << 8 : 0) | (left > 2 ? bytes[i + 2] : 0);
        for (size_t k = 0; k < 4; k++) text[length++] = (char)(k <= left ? alphabet[bits >> (18 - 6 * k) & 63] : '=');
    }
    return length;
}
