// Numbers to and from text. The fast path of reading is from Clinger, "How to Read Floating Point Numbers
// Accurately" (1990). Numbers of unusual size go to the C library.
#include "base/number.h"

#include "base/text.h"
#include "platform/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 wide;

// 10^22 is the last power that a double holds exactly, and 19 digits are the most that always fit in 64 bits.
enum { LAST_EXACT_POWER = 22, MOST_DIGITS = 19, LONGEST_NUMBER = 1100 };
#define EXACT_INTEGERS (UINT64_C(1) << 53)

static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static const char *skip_sign(const char *text, const char *end, bool *negative)
{
    *negative = text < end && *text == '-';
    return text + (*negative || (text < end && *text == '+'));
}

static const char *add_digits(const char *text, const char *end, uint64_t *digits)
{
    uint64_t sum = *digits;
    for (; text < end && is_digit(*text); text++) sum = sum * 10 + (uint64_t)(*text - '0');
    *digits = sum;
    return text;
}

static const char *add_exponent(const char *text, const char *end, int64_t *exponent)
{
    bool negative;
    const char *next = skip_sign(text + 1, end, &negative);
    if (next == end || !is_digit(*next)) return text;
    int64_t size = 0;
    for (; next < end && is_digit(*next); next++)
        if (size < 100000) size = size * 10 + (*next - '0');
    *exponent += negative ? -size : size;
    return next;
}

static const char *parse_word(const char *text, const char *end, bool negative, double *value)
{
    static const char *const words[] = {"nan", "infinity", "inf"};
    for (size_t i = 0; i < 3; i++) {
        const char *word = words[i], *next = text;
        while (*word && next < end && lr_lower_case(*next) == *word) word++, next++;
        if (*word) continue;
        *value = copysign(i == 0 ? NAN : INFINITY, negative ? -1 : 1);
        return next;
    }
    return NULL;
}

static const char *parse_slowly(const char *text, const char *end, double *value)
{
    char copy[LONGEST_NUMBER + 1];
    if (end - text > LONGEST_NUMBER) return NULL;
    memcpy(copy, text, (size_t)(end - text));
    copy[end - text] = 0;
    *value = lr_c_strtod(copy);
    return end;
}

// The quotient has 64 bits or more, and its last stands for the remainder, so it is rounded only once.
static double divide_long_digits(uint64_t digits, int decimals)
{
    uint64_t divisor = (uint64_t)powers_of_ten[decimals];
    int shift = __builtin_clzll(digits);
    wide scaled = (wide)(digits << shift) << 64, quotient = scaled / divisor;
    return (double)(quotient | (quotient * divisor != scaled)) * 0x1p-64 / (double)(UINT64_C(1) << shift);
}

const char *lr_parse_real(const char *text, const char *end, double *value)
{
    bool negative;
    uint64_t digits = 0;
    const char *first = skip_sign(text, end, &negative), *next = add_digits(first, end, &digits);
    int64_t count = next - first, exponent = 0;
    if (next < end && *next == '.') {
        const char *fraction = next + 1;
        next = add_digits(fraction, end, &digits);
        exponent = fraction - next;
        count -= exponent;
    }
    if (count == 0) return parse_word(first, end, negative, value);
    if (next < end && (*next == 'e' || *next == 'E')) next = add_exponent(next, end, &exponent);

    if (count > MOST_DIGITS || llabs(exponent) > LAST_EXACT_POWER) return parse_slowly(text, next, value);
    double size;
    if (digits <= EXACT_INTEGERS)
        size = exponent <= 0 ? (double)(int64_t)digits / powers_of_ten[-exponent]
                             : (double)(int64_t)digits * powers_of_ten[exponent];
    else if (exponent <= 0 && exponent >= -MOST_DIGITS)
        size = divide_long_digits(digits, (int)-exponent);
    else
        return parse_slowly(text, next, value);
    *value = negative ? -size : size;
    return next;
}

// 16 for what is no digit.
static unsigned digit_value(char c)
{
    if (is_digit(c)) return (unsigned)(c - '0');
    c = lr_lower_case(c);
    return c >= 'a' && c <= 'f' ? (unsigned)(c - 'a' + 10) : 16;
}

const char *lr_parse_integer(const char *text, const char *end, int64_t *value)
{
    bool negative;
    text = skip_sign(text, end, &negative);
    bool hexadecimal = end - text > 2 && text[0] == '0' && lr_lower_case(text[1]) == 'x' && digit_value(text[2]) < 16;
    unsigned base = hexadecimal ? 16 : 10;
    const char *first = hexadecimal ? text + 2 : text, *next = first;
    uint64_t size = 0;
    for (; next < end && digit_value(*next) < base; next++)
        if (__builtin_mul_overflow(size, base, &size) || __builtin_add_overflow(size, digit_value(*next), &size))
            return NULL;
    if (next == first || size > (uint64_t)INT64_MAX + negative) return NULL;
    *value = (int64_t)(negative ? 0 - size : size);
    return next;
}

// Writes digits / 10^decimals without trailing zeros.
static size_t write_decimal(char *text, bool negative, uint64_t digits, int decimals)
{
    while (decimals > 0 && digits % 10 == 0) digits /= 10, decimals--;
    char buffer[LR_NUMBER_TEXT_SIZE], *end = buffer + sizeof buffer, *start = end;
    for (int place = 0; digits || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place) *--start = '.';
        *--start = (char)('0' + digits % 10);
    }
    if (negative) *--start = '-';
    size_t length = (size_t)(end - start);
    memcpy(text, start, length);
    text[length] = 0;
    return length;
}

// size * 10^decimals, rounded to the nearest integer with no error on the way. The size is from 10^-5 to 10^15.
static uint64_t scale_exactly(double size, int decimals)
{
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    int shift = 1075 - (int)(bits >> 52), half = decimals / 2;
    wide product = (wide)((bits & (EXACT_INTEGERS / 2 - 1)) | EXACT_INTEGERS / 2) * (uint64_t)powers_of_ten[half] *
                   (uint64_t)powers_of_ten[decimals - half];
    return (uint64_t)((product + ((wide)1 << (shift - 1))) >> shift);
}

static bool is_same(double read, double value, bool single) { return (single ? (float)read : read) == value; }

static size_t format_slowly(char *text, double value, int fewest, int most, bool single)
{
    for (int precision = fewest;; precision++) {
        size_t length = lr_print(text, LR_NUMBER_TEXT_SIZE, "%.*g", precision, value);
        double read = 0;
        lr_parse_real(text, text + length, &read);
        if (precision == most || is_same(read, value, single)) return length;
    }
}

// Tries ever more significant digits. Any text shorter than `fewest` is found as trailing zeros, and `most` always do.
static size_t format_real(char *text, double value, int fewest, int most, bool single)
{
    double size = fabs(value);
    bool negative = signbit(value);
    if (size < 1e15 && size == (double)(int64_t)size) return write_decimal(text, negative, (uint64_t)size, 0);
    if (!(size >= 1e-4 && size < 1e15)) return format_slowly(text, value, fewest, most, single);

    int whole_digits = -3;
    while (size * 1e3 >= powers_of_ten[whole_digits + 3]) whole_digits++;
    for (int precision = fewest > whole_digits ? fewest : whole_digits;; precision++) {
        int decimals = precision - whole_digits;
        uint64_t digits = scale_exactly(size, decimals);
        double read = digits <= EXACT_INTEGERS  ? (double)digits / powers_of_ten[decimals]
                      : decimals <= MOST_DIGITS ? divide_long_digits(digits, decimals)
                                                : 0;
        if (precision >= most || is_same(read, size, single)) return write_decimal(text, negative, digits, decimals);
    }
}

size_t lr_format_double(char text[LR_NUMBER_TEXT_SIZE], double value)
{
    return format_real(text, value, 15, 17, false);
}

size_t lr_format_float(char text[LR_NUMBER_TEXT_SIZE], float value) { return format_real(text, value, 6, 9, true); }
