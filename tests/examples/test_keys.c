// Every key of the examples, pressed in a real window.
#include "support/desktop.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static lr_image *press(lr_context *context, const char *keys, lr_image *before)
{
    xdotool("key %s", keys);
    wait_for_change(context, before);
    return wait_until_still(context);
}

static void press_and_expect(lr_context *context, const char *keys, lr_image *expected)
{
    xdotool("key %s", keys);
    wait_for_picture(context, expected);
}

static void globe_cycles_its_polygons_and_shows_statistics(void **state)
{
    program globe = open_window(*state, WORDS(build_path("examples/globe"), "--size", "400x300"));
    lr_image *filled = wait_until_still(*state);
    press(*state, "w", press(*state, "w", filled));
    press_and_expect(*state, "w", filled);
    xdotool("key s");
    wait_for_change(*state, filled);
    assert_int_equal(close_window(globe).status, 0);
}

static void emboss_follows_its_keys(void **state)
{
    program emboss = open_window(*state, WORDS(build_path("examples/emboss"), "--spin", "0"));
    lr_image *first = wait_until_still(*state);
    press(*state, "space", press(*state, "space space", first));
    press_and_expect(*state, "space", first);
    press(*state, "e", first);
    press_and_expect(*state, "e", first);
    press(*state, "f", press(*state, "f", first));
    press_and_expect(*state, "f", first);
    assert_true(share_differing(press(*state, "Prior Prior Prior", first), first, 12) > 0.02);
    press_and_expect(*state, "Next Next Next", first);

    // One arrow starts a spin, and the opposite one stops it.
    const char *arrows[][2] = {{"Up", "Down"}, {"Left", "Right"}};
    for (int axis = 0; axis < 2; axis++) {
        lr_image *still = wait_until_still(*state);
        xdotool("key %s", arrows[axis][0]);
        wait_for_change(*state, wait_for_change(*state, still));
        press(*state, arrows[axis][1], still);
    }
    assert_int_equal(close_window(emboss).status, 0);
}

// The scene always moves, but the floor in the lower left corner changes only with the viewpoint.
static lr_image *corner(lr_context *context)
{
    enum { SIDE = 48 };
    lr_image *window = capture_window(context), *part = lr_image_create(context, SIDE, SIDE, LR_PIXELS_RGB, NULL);
    size_t pitch = (size_t)3 * (size_t)lr_image_describe(window).width, row = (size_t)3 * SIDE;
    for (size_t y = 0; y < SIDE; y++)
        memcpy((uint8_t *)lr_image_edit(part) + y * row, (const uint8_t *)lr_image_pixels(window) + y * pitch, row);
    return part;
}

static void wait_for_corner(lr_context *context, lr_image *home, bool at_home)
{
    for (int tries = 0; (share_differing(corner(context), home, 2) < 0.01) != at_home; tries++) {
        assert_true(tries < 600);
        usleep(50000);
    }
}

static void sphereworld_walks_and_turns(void **state)
{
    program world =
        open_window(*state, WORDS(build_path("examples/sphereworld"), "--size", "400x300", "--backend", "gl"));
    lr_image *home = corner(*state);
    const char *keys[] = {"Up", "Down", "Left", "Right"};
    for (int i = 0; i < 4; i++) {
        xdotool("key %s", keys[i]);
        wait_for_corner(*state, home, i % 2);
    }
    assert_int_equal(close_window(world).status, 0);
}

static void the_qt_example_follows_its_controls(void **state)
{
    const char *path = build_path("examples/qt_emboss");
    if (access(path, X_OK) != 0) skip();
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1); // Qt leaves blocks in D-Bus, and in plugins that it has unloaded.
    program qt = open_window(*state, WORDS(path, "--spin", "0"));
    lr_image *bricks = wait_until_still(*state);
    int width = lr_image_describe(bricks).width, height = lr_image_describe(bricks).height;
    lr_color brick = lr_image_color_at(bricks, 345, height / 2);
    assert_true(brick.r > brick.b + 0.02);

    xdotool("windowfocus %s mousemove %d 20 key shift+Tab space", window_id(),
            width - 5); // "Relief alone" is the last control.
    wait_for_change(*state, bricks);
    lr_color relief = lr_image_color_at(wait_until_still(*state), 345, height / 2);
    assert_near(relief.r, relief.b, 0);
    assert_int_equal(close_window(qt).status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(globe_cycles_its_polygons_and_shows_statistics),
        CONTEXT_TEST(emboss_follows_its_keys),
        CONTEXT_TEST(sphereworld_walks_and_turns),
        CONTEXT_TEST(the_qt_example_follows_its_controls),
    };
    return cmocka_run_group_tests(tests, start_desktop, NULL);
}
