// Creating and editing images, mipmaps, and the operations.
#include "image/image.h"
#include "support/support.h"
#include <math.h>
#include <string.h>

static void assert_pixels(lr_image *image, const uint8_t *expected)
{
    assert_non_null(lr_image_pixels(image));
    assert_memory_equal(lr_image_pixels(image), expected, lr_image_pixel_bytes(image));
}

static void wrong_calls_are_refused(void **state)
{
    lr_context *context = *state;
    assert_null(lr_image_create(context, 0, 1, LR_PIXELS_RGB, NULL));
    assert_int_equal(lr_last_error(context).code, LR_ERROR_ARGUMENT);
    assert_null(lr_image_create(context, 32768, 32768, LR_PIXELS_RGB, NULL));
    assert_int_equal(lr_last_error(context).code, LR_ERROR_LIMIT);
    assert_null(lr_image_create(context, 1, 1, LR_PIXELS_ID + 1, NULL));
    assert_null(lr_image_invert(NULL));
    assert_null(lr_image_pixels(lr_image_create_target(context, 4, 4, LR_PIXELS_DEPTH)));
    assert_non_null(strstr(lr_last_error(context).message, "render target"));
    assert_null(lr_image_edit(lr_image_create_missing(context, "lost.png")));
    assert_non_null(strstr(lr_last_error(context).message, "lost.png"));
    lr_image *image = lr_image_create(context, 1, 1, LR_PIXELS_RGB, NULL);
    assert_null(lr_image_scale_offset(image, NAN, 0));
    assert_null(lr_image_normals_from_heights(image, INFINITY));
    assert_null(lr_image_join_alpha(image, NULL));
    assert_false(lr_image_fill(image, NULL, NULL));
}

static void an_edit_raises_the_version_and_renews_mipmaps(void **state)
{
    lr_image *image = lr_image_create(*state, 2, 2, LR_PIXELS_LUMINANCE, (uint8_t[]){0, 40, 80, 120});
    assert_int_equal(lr_image_prepare(image, LR_MIPMAPS_PLAIN), 2);
    assert_int_equal(image->levels[1].pixels[0], 60);
    uint32_t version = image->version;
    *(uint8_t *)lr_image_edit(image) = 200;
    assert_true(image->version > version);
    assert_int_equal(lr_image_prepare(image, LR_MIPMAPS_PLAIN), 2);
    assert_int_equal(image->levels[1].pixels[0], 110);
}

// A linear sample of a ramp is the ramp's value at that place.
static void mipmaps_sample_at_pixel_centres(void **state)
{
    for (lr_pixel_format format = LR_PIXELS_RGBA; format < LR_PIXELS_ID; format++)
        for (int width = 6; width <= 7; width++) {
            float ramp[7 * 4 * 4];
            for (int i = 0; i < width * 4 * 4; i++) ramp[i] = ((float)(i / 4 % width) + 0.5f) / (float)width;
            lr_image *image = lr_image_convert(lr_image_create(*state, width, 4, LR_PIXELS_RGBA_FLOAT, ramp), format);
            assert_int_equal(lr_image_prepare(image, LR_MIPMAPS_PLAIN), 3);
            lr_image *level = lr_image_create(*state, 3, 2, format, image->levels[1].pixels);
            for (int x = 0; x < 3; x++) {
                lr_color color = lr_image_color_at(level, x, 1);
                assert_true(fabs((format == LR_PIXELS_ALPHA ? color.a : color.r) - (x + 0.5) / 3) < 0.006);
            }
        }
}

static void volumes_shrink_in_depth(void **state)
{
    lr_image *image = lr_image_create_3d(*state, 1, 1, 4, LR_PIXELS_ALPHA, (uint8_t[]){0, 20, 100, 200});
    assert_int_equal(lr_image_prepare(image, LR_MIPMAPS_PLAIN), 3);
    assert_memory_equal(image->levels[1].pixels, ((uint8_t[]){10, 150}), 2);
    assert_int_equal(image->levels[2].pixels[0], 80);
}

static void formats_convert_by_their_sampled_colors(void **state)
{
    lr_image *color = lr_image_create(*state, 1, 1, LR_PIXELS_RGBA, (uint8_t[]){0, 255, 0, 9});
    assert_pixels(lr_image_convert(color, LR_PIXELS_LUMINANCE_ALPHA), (uint8_t[]){182, 9});
    assert_pixels(lr_image_convert(color, LR_PIXELS_ALPHA), (uint8_t[]){9});
    assert_pixels(lr_image_convert(color, LR_PIXELS_ID), (uint8_t[]){0, 255, 0, 0});
    lr_image *intensity = lr_image_create(*state, 1, 1, LR_PIXELS_INTENSITY, (uint8_t[]){7});
    assert_pixels(lr_image_convert(intensity, LR_PIXELS_RGBA), (uint8_t[]){7, 7, 7, 7});
    assert_pixels(lr_image_convert(intensity, LR_PIXELS_LUMINANCE_ALPHA), (uint8_t[]){7, 7});
    assert_int_equal(lr_image_describe(color).pixel_size, 4);
}

static void scaling_and_inverting_leave_alpha(void **state)
{
    lr_image *image = lr_image_create(*state, 1, 1, LR_PIXELS_RGBA, (uint8_t[]){0, 100, 254, 30});
    assert_pixels(lr_image_invert(image), (uint8_t[]){255, 155, 1, 30});
    assert_pixels(lr_image_scale_offset(image, 2, -0.2), (uint8_t[]){0, 149, 255, 30});
    lr_image *floats = lr_image_create(*state, 1, 1, LR_PIXELS_FLOAT, (float[]){3});
    assert_true(lr_image_color_at(lr_image_invert(floats), 0, 0).r == -2);
}

static void alpha_is_stretched_to_the_color(void **state)
{
    lr_image *color = lr_image_create(*state, 4, 1, LR_PIXELS_LUMINANCE, (uint8_t[]){1, 2, 3, 4});
    lr_image *alpha = lr_image_create(*state, 2, 1, LR_PIXELS_RGB, (uint8_t[]){0, 0, 0, 200, 200, 200});
    assert_pixels(lr_image_join_alpha(color, alpha), (uint8_t[]){1, 1, 1, 0, 2, 2, 2, 50, 3, 3, 3, 150, 4, 4, 4, 200});
}

static lr_color rise_upwards(void *user, double s, double t)
{
    (void)user, (void)s;
    return (lr_color){.r = (float)t};
}

static void normals_lean_away_from_a_rise(void **state)
{
    lr_image *heights = lr_image_create(*state, 8, 8, LR_PIXELS_FLOAT, NULL);
    assert_true(lr_image_fill(heights, rise_upwards, NULL));
    lr_color normal = lr_image_color_at(lr_image_normals_from_heights(heights, 8), 4, 4);
    assert_true(fabs(normal.r - 0.5) < 0.005);
    assert_true(fabs(normal.g - (1 - sqrt(0.5)) / 2) < 0.005);
    assert_true(fabs(normal.b - (1 + sqrt(0.5)) / 2) < 0.005);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(wrong_calls_are_refused),
        CONTEXT_TEST(an_edit_raises_the_version_and_renews_mipmaps),
        CONTEXT_TEST(mipmaps_sample_at_pixel_centres),
        CONTEXT_TEST(volumes_shrink_in_depth),
        CONTEXT_TEST(formats_convert_by_their_sampled_colors),
        CONTEXT_TEST(scaling_and_inverting_leave_alpha),
        CONTEXT_TEST(alpha_is_stretched_to_the_color),
        CONTEXT_TEST(normals_lean_away_from_a_rise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
