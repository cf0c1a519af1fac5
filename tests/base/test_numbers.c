// Numbers and text, held against the C library.
#include "base/map.h"
#include "base/number.h"
#include "base/text.h"
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRIALS = 40000 };

static uint64_t random_bits(uint64_t index) { return lr_hash(&index, sizeof index, 7); }

static void assert_reads_as_strtod(const char *text)
{
    char *expected_end;
    double expected = strtod(text, &expected_end), value = 0;
    assert_ptr_equal(lr_parse_real(text, text + strlen(text), &value), expected_end);
    assert_memory_equal(&value, &expected, sizeof value);
}

static void reals_read_exactly(void **state)
{
    (void)state;
    const char *edges[] = {"0",
                           "-0",
                           "+.5",
                           "5.",
                           "1e",
                           "1e+",
                           "1e22",
                           "1e23",
                           "9007199254740993",
                           "4.9e-324",
                           "1e999",
                           "-INF",
                           "infinity",
                           "0.00000000000000000000000000001",
                           "1e99999999999",
                           "2.5x"};
    for (size_t i = 0; i < sizeof edges / sizeof *edges; i++) assert_reads_as_strtod(edges[i]);
    for (uint64_t i = 0; i < TRIALS; i++) {
        char text[64];
        double value = ldexp((double)(int64_t)random_bits(i), (int)(i % 97) - 110);
        lr_print(text, sizeof text, "%.*g", (int)(i % 21) + 1, value);
        assert_reads_as_strtod(text);
    }
}

static void what_is_no_number_is_refused(void **state)
{
    (void)state;
    const char *texts[] = {"", "-", ".", "e5", "na", " 1"};
    double real;
    int64_t integer;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        assert_null(lr_parse_real(texts[i], texts[i] + strlen(texts[i]), &real));
        assert_null(lr_parse_integer(texts[i], texts[i] + strlen(texts[i]), &integer));
    }
    const char *digits = "123456";
    assert_ptr_equal(lr_parse_real(digits, digits + 2, &real), digits + 2);
    assert_true(real == 12);
}

static void integers_read_to_their_limits(void **state)
{
    (void)state;
    const struct {
        const char *text;
        int64_t value;
    } cases[] = {{"-9223372036854775808", INT64_MIN},
                 {"9223372036854775807", INT64_MAX},
                 {"0xFFffFFff", UINT32_MAX},
                 {"0x", 0},
                 {"010", 10}};
    int64_t value;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_non_null(lr_parse_integer(cases[i].text, cases[i].text + strlen(cases[i].text), &value));
        assert_true(value == cases[i].value);
    }
    const char *large = "92233720368547758080";
    assert_null(lr_parse_integer(large, large + 19, &value));
    assert_null(lr_parse_integer(large, large + 20, &value));
}

static void written_numbers_read_back(void **state)
{
    (void)state;
    char text[LR_NUMBER_TEXT_SIZE];
    for (uint64_t i = 0; i < TRIALS; i++) {
        double value = ldexp((double)(int64_t)random_bits(i), i % 4 ? (int)(i % 75) - 82 : (int)(i % 1900) - 1000);
        size_t length = lr_format_double(text, value);
        assert_int_equal(length, strlen(text));
        assert_true(strtod(text, NULL) == value);
        if (fabs(value) > 1e38) continue;
        lr_format_float(text, (float)value);
        assert_true(strtof(text, NULL) == (float)value);
    }
}

static void written_numbers_are_short(void **state)
{
    (void)state;
    const char *texts[] = {"0", "-0", "0.1", "-2.5", "100", "0.0001", "0.001", "1e-05", "123.456", "1e+20", "inf"};
    char text[LR_NUMBER_TEXT_SIZE];
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        lr_format_double(text, strtod(texts[i], NULL));
        assert_string_equal(text, texts[i]);
        lr_format_float(text, strtof(texts[i], NULL));
        assert_string_equal(text, texts[i]);
    }
}

static void printable_text_is_one_valid_line(void **state)
{
    (void)state;
    char text[16];
    lr_copy_printable(text, sizeof text, "a\n\x1B[\xFF\xC2\x9B\xE2\x80\xAE\xC0\xAF");
    assert_string_equal(text, "a??[?????");
    lr_copy_printable(text, 6, "模型");
    assert_string_equal(text, "模");
}

static void code_pages_become_utf8(void **state)
{
    (void)state;
    char text[16];
    assert_true(lr_recode("GB18030", "\xC4\xA3\xD0\xCD", text, sizeof text));
    assert_string_equal(text, "模型");
    assert_false(lr_recode("GB18030", "\xC4\xA3\xD0\xCD", text, 4));
}

static void chinese_names_are_told_from_other_stray_bytes(void **state)
{
    (void)state;
    char text[32];
    lr_copy_printable(text, sizeof text, "\xC4\xA3\xD0\xCD_1 模型");
    assert_string_equal(text, "模型_1 模型");
    lr_copy_as_utf8(text, sizeof text,
                    "Gr\xF6\xDF"
                    "e\n\xD6\xD0\xCE\xC4");
    assert_string_equal(text, "Größe\n中文");
    lr_copy_as_utf8(text, 6, "\xD6\xD0\xCE\xC4");
    assert_string_equal(text, "中");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reals_read_exactly),
        cmocka_unit_test(what_is_no_number_is_refused),
        cmocka_unit_test(integers_read_to_their_limits),
        cmocka_unit_test(written_numbers_read_back),
        cmocka_unit_test(written_numbers_are_short),
        cmocka_unit_test(printable_text_is_one_valid_line),
        cmocka_unit_test(code_pages_become_utf8),
        cmocka_unit_test(chinese_names_are_told_from_other_stray_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
