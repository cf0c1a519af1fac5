// OpenGL-style pixel data.
#include "image/opengl.h"
#include "support/support.h"

static lr_raw_layout layout_of(int width, int height, uint32_t internal, uint32_t order, uint32_t type)
{
    return (lr_raw_layout){.width = width,
                           .height = height,
                           .depth = 1,
                           .internal_format = internal,
                           .pixel_format = order,
                           .data_type = type,
                           .packing = 1};
}

static void every_kind_of_pixel_unpacks(void **state)
{
    static const struct {
        uint32_t internal, order, type;
        uint8_t data[16], rgba[4];
    } cases[] = {
        {3, LR_GL_BGR, LR_GL_UNSIGNED_BYTE, {1, 2, 3}, {3, 2, 1, 255}},
        {LR_GL_RGB, LR_GL_BGRA, LR_GL_UNSIGNED_BYTE, {1, 2, 3, 4}, {3, 2, 1, 255}},
        {LR_GL_INTENSITY, LR_GL_RGB, LR_GL_UNSIGNED_BYTE, {1, 2, 3}, {1, 1, 1, 1}},
        {0, LR_GL_RED, LR_GL_UNSIGNED_BYTE, {9}, {9, 0, 0, 255}},
        {0, LR_GL_ALPHA, LR_GL_UNSIGNED_SHORT, {0x80, 0x80}, {0, 0, 0, 128}},
        {0, LR_GL_LUMINANCE_ALPHA, LR_GL_BYTE, {127, 200}, {255, 255, 255, 0}},
        {0, LR_GL_LUMINANCE, LR_GL_SHORT, {0xff, 0x7f}, {255, 255, 255, 255}},
        {0, LR_GL_LUMINANCE, LR_GL_INT, {0, 0, 0, 0x20}, {64, 64, 64, 255}},
        {0, LR_GL_RG, LR_GL_HALF_FLOAT, {0, 0x3c, 0, 0x34}, {255, 64, 0, 255}},
        {LR_GL_LUMINANCE32F, LR_GL_LUMINANCE, LR_GL_FLOAT, {0, 0, 0x80, 0x3e}, {64, 64, 64, 255}},
        {0, LR_GL_RGB, LR_GL_UNSIGNED_SHORT_5_6_5, {0x1f, 0xf8}, {255, 0, 255, 255}},
        {0, LR_GL_BGRA, LR_GL_UNSIGNED_SHORT_4_4_4_4_REV, {0x21, 0x43}, {51, 34, 17, 68}},
        {0, LR_GL_DXT1_RGB, 0, {0, 0xf8, 0x1f, 0, 2}, {170, 0, 85, 255}},
        {0, LR_GL_DXT1_RGBA, 0, {0x1f, 0, 0, 0xf8, 3}, {0, 0, 0, 0}},
        {0, LR_GL_DXT3, 0, {2, [8] = 0x1f, 0, 0, 0xf8, 3}, {170, 0, 85, 34}},
        {0, LR_GL_DXT5, 0, {70, 0, 2, [8] = 0xe0, 7}, {0, 255, 0, 60}},
        {0, LR_GL_RGTC2, 0, {0, 50, 2, [8] = 0, 0, 7}, {10, 255, 0, 255}},
        {0, LR_GL_RGTC1_SIGNED, 0, {127, 129}, {255, 0, 0, 255}},
    };
    for (size_t i = 0; i < LR_COUNT_OF(cases); i++) {
        lr_raw_layout layout = layout_of(1, 1, cases[i].internal, cases[i].order, cases[i].type), kept;
        lr_image *image = lr_image_from_raw(*state, &layout, (lr_bytes){cases[i].data, 16}, NULL);
        assert_memory_equal(lr_image_pixels(lr_image_convert(image, LR_PIXELS_RGBA)), cases[i].rgba, 4);
        lr_bytes data;
        assert_true(lr_image_to_raw(image, &kept, &data));
        assert_int_equal(kept.pixel_format, cases[i].order);
        assert_memory_equal(data.data, cases[i].data, lr_raw_level_size(&kept, 0));
    }
}

static void padded_rows_and_other_byte_orders_unpack(void **state)
{
    lr_raw_layout layout = layout_of(1, 2, 0, LR_GL_LUMINANCE, LR_GL_UNSIGNED_SHORT);
    layout.packing = 4;
    layout.swap_bytes = true;
    lr_image *image = lr_image_from_raw(*state, &layout, (lr_bytes){(uint8_t[]){1, 0, 9, 9, 2, 0, 9, 9}, 8}, NULL);
    assert_memory_equal(lr_image_pixels(image), ((float[]){256.0f / 65535, 512.0f / 65535}), 2 * sizeof(float));
}

static void own_mipmaps_are_used_as_far_as_they_fit(void **state)
{
    uint8_t data[234] = {[180] = 1, [225] = 2, [231] = 3};
    lr_raw_layout layout = layout_of(6, 10, LR_GL_RGB, LR_GL_RGB, LR_GL_UNSIGNED_BYTE);
    layout.level_count = 4;
    memcpy(layout.level_offsets, (uint32_t[]){0, 180, 225, 231}, 16);
    lr_image *image = lr_image_from_raw(*state, &layout, (lr_bytes){data, 234}, NULL);
    assert_int_equal(lr_image_prepare(image, LR_MIPMAPS_PLAIN), 4);
    for (int i = 0; i < 4; i++) assert_int_equal(image->levels[i].pixels[0], i);
    assert_int_equal(lr_image_decode(lr_image_from_raw(*state, &layout, (lr_bytes){data, 233}, NULL)), 3);
    assert_non_null(lr_image_edit(image));
    assert_int_equal(lr_image_decode(image), 1);
}

static void bad_layouts_are_refused(void **state)
{
    lr_error error;
    lr_bytes data = {(uint8_t[11]){0}, 11};
    lr_raw_layout layout = layout_of(2, 2, 0, LR_GL_RGB, LR_GL_UNSIGNED_BYTE);
    assert_null(lr_image_from_raw(*state, &layout, data, &error));
    assert_int_equal(error.code, LR_ERROR_DAMAGED);
    layout = layout_of(1, 1, 0, LR_GL_RGBA, LR_GL_UNSIGNED_SHORT_5_6_5);
    assert_null(lr_image_from_raw(*state, &layout, data, &error));
    assert_int_equal(error.code, LR_ERROR_UNSUPPORTED);
    layout = layout_of(1 << 30, 1 << 30, 0, LR_GL_RGB, LR_GL_UNSIGNED_BYTE);
    assert_null(lr_image_from_raw(*state, &layout, data, &error));
    assert_int_equal(error.code, LR_ERROR_LIMIT);
}

static void every_format_survives_as_raw_data(void **state)
{
    for (lr_pixel_format format = LR_PIXELS_RGBA; format < LR_PIXELS_ID; format++) {
        lr_image *image = lr_image_create(*state, 1, 1, format, (float[]){0.1f, 0.2f, 0.3f, 0.4f});
        lr_raw_layout layout;
        lr_bytes data;
        assert_true(lr_image_to_raw(image, &layout, &data));
        lr_image *copy = lr_image_from_raw(*state, &layout, data, NULL);
        assert_int_equal(copy->format, format);
        assert_memory_equal(lr_image_pixels(copy), lr_image_pixels(image), lr_pixel_size(format));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(every_kind_of_pixel_unpacks),
        CONTEXT_TEST(padded_rows_and_other_byte_orders_unpack),
        CONTEXT_TEST(own_mipmaps_are_used_as_far_as_they_fit),
        CONTEXT_TEST(bad_layouts_are_refused),
        CONTEXT_TEST(every_format_survives_as_raw_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
