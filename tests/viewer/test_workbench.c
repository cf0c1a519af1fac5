// The panels and keys of `larch view`.
#include "workbench_window.h"

static void keys_and_menus_give_the_standard_views(void **state)
{
    session *s = open_blocks(state);
    const struct {
        const char *action;
        double right, up;
    } views[] = {{"key 6", 0, 0},
                 {"key 8", 0, 89.9999},
                 {"key 7", 90, 0},
                 {"key ctrl+8", 0, -89.9999},
                 {"key ctrl+6", 180, 0},
                 {"key 9", 35, 25},
                 {"key ctrl+7", -90, 0},
                 {"key space", 35, 25},
                 {"mousemove 130 12 click 1 key Escape click 1 mousemove 150 107 click 1", 0, 0}};
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        s->desc.viewpoint = whole_from(views[i].right, views[i].up);
        expect(s, views[i].action);
    }
    s->desc.viewpoint.ortho_height = -2 * s->desc.viewpoint.eye.y * tan(M_PI / 12);
    expect(s, "key o");
    s->desc.viewpoint.ortho_height = 0;
    expect(s, "key o");
    assert_string_equal(finish(s).err, "");
}

static void the_wheel_zooms_to_the_pointer(void **state)
{
    session *s = open_blocks(state);
    lr_renderer *renderer = lr_renderer_create(s->scene, &s->desc, NULL);
    lr_hit hit;
    assert_true(lr_renderer_draw(renderer, &s->desc, NULL) && lr_renderer_pick(renderer, 430.5, HEIGHT - 120.5, &hit));
    lr_viewpoint *viewpoint = &s->desc.viewpoint;
    viewpoint->eye = lr_vec3_lerp(hit.point, viewpoint->eye, pow(1.15, -3));
    viewpoint->center = lr_vec3_lerp(hit.point, viewpoint->center, pow(1.15, -3));
    expect(s, "mousemove 430 120 click --repeat 3 --delay 1 4");

    open_tree(s, "key Tab");
    s->beside_tree.viewpoint.eye = lr_vec3_lerp(hit.point, viewpoint->eye, 1.15);
    s->beside_tree.viewpoint.center = lr_vec3_lerp(hit.point, viewpoint->center, 1.15);
    expect(s, "mousemove 580 120 click 5");
    finish(s);
}

static void a_screenshot_has_no_gap_for_the_tree(void **state)
{
    session *s = open_blocks(state);
    lr_image *whole = must_render(s->scene, &s->desc);
    open_tree(s, "key Tab");
    remove(temporary_path("larch-001.png"));
    lr_image *before = expect_change(s, "key c", (lr_rect){TREE, 0, 300, 37});
    wait_for_part(s, before, open_part, true);
    assert_near(share_differing(load_picture(s->context, temporary_path("larch-001.png")), whole, 2), 0, 1e-4);
    finish(s);
}

// Without their glyphs, the two names would be the same row of marks.
static void names_show_in_chinese(void **state)
{
    lr_node *blocks = create_blocks(*state, (lr_color){1, 0, 0, 1});
    lr_node_set_name(blocks, "模型");
    session *s = open_scene(state, blocks, "b.osgb");
    open_tree(s, "key Tab");
    lr_image *first = wait_until_still(s->context);
    lr_node_set_name(blocks, "建筑");
    save(s, blocks, "b.osgb");
    wait_for_part(s, first, tree_part, false);
    assert_string_equal(finish(s).err, "");
}

static void a_click_selects_the_tile_that_is_drawn(void **state)
{
    lr_node *fine = create_blocks(*state, (lr_color){0, 0, 1, 1});
    lr_proxy_desc proxy = {temporary_path("fine.osgb"), LR_PROXY_WHEN_SEEN, LR_SPHERE_GIVEN, {.radius = 0.5}};
    assert_true(lr_save(fine, proxy.file, NULL, NULL));
    lr_node *lod =
        lr_lod_create(*state, &(lr_lod_desc){.paged = true, .sphere_source = LR_SPHERE_GIVEN, .sphere.radius = 4});
    assert_non_null(lr_lod_add(lod, create_blocks(*state, (lr_color){1, 0, 0, 1}), 2, 1e6));
    assert_non_null(lr_lod_add(lod, lr_proxy_create(*state, &proxy), 0, 2));
    session *s = open_scene(state, lod, "b.osgb");
    wait_for_part(s, must_render(s->scene, &s->desc), open_part, true);
    expect_outline(s, click(400, 370), lr_find(s->scene, "Lower"));
    xdotool("key Escape");
    assert_string_equal(finish(s).err, "");
    remove(proxy.file);
}

static void clicks_select_and_keys_hide(void **state)
{
    session *s = open_blocks(state);
    lr_node *upper = lr_child(s->scene, 0), *lower = lr_child(s->scene, 1);
    expect_outline(s, click(400, 120), upper);
    expect_outline(s, "key BackSpace BackSpace BackSpace", s->scene);
    expect(s, click(600, 250));
    expect_outline(s, click(400, 370), lower);
    lr_node_set_mask(upper, 0);
    expect(s, "key i Escape");
    lr_node_set_mask(upper, UINT32_MAX);
    lr_node_set_mask(lower, 0);
    expect(s, formatted("key u %s key Delete Escape", click(410, 380)));
    lr_node_set_mask(lower, UINT32_MAX);
    expect_outline(s, formatted("key u %s", click(400, 120)), upper);
    s->desc.viewpoint = fitted((lr_vec3){0, 0, 2}, (lr_vec3){1, 1, 1}, 35, 25);
    expect(s, "key Return Escape");
    assert_string_equal(finish(s).err, "");
}

static void the_tree_folds_selects_hides_and_searches(void **state)
{
    session *s = open_blocks(state);
    lr_node *upper = lr_child(s->scene, 0), *lower = lr_child(s->scene, 1);
    open_tree(s, "key Tab");
    lr_image *whole = wait_until_still(s->context);
    expect_outline(s, click(150, FIRST_ROW + 2 * ROW), lower);
    wait_for_part(s, whole, properties_part, false);
    // Opening the first block moves the second down a row.
    xdotool("%s key Escape", click(27, FIRST_ROW + ROW));
    lr_node_set_mask(lower, 0);
    expect(s, click(EYE, FIRST_ROW + 3 * ROW));
    lr_node_set_mask(lower, UINT32_MAX);
    expect(s, "click 1");

    // The viewer's own `l` and `w` are typed, and do not act.
    expect_outline(s, formatted("key slash l o w Return %s", click(150, FIRST_ROW)), lower);
    expect_outline(s, formatted("key ctrl+f ctrl+a numbersign percent Return %s", click(120, FIRST_ROW)), upper);
    s->beside_tree.viewpoint = fitted((lr_vec3){0, 0, 2}, (lr_vec3){1, 1, 1}, 35, 25);
    expect_outline(s, "mousemove 180 70 click --repeat 2 --delay 1 1", upper);
    xdotool("key Escape");
    assert_string_equal(finish(s).err, "");
}

static void the_grid_the_axes_and_the_panels_come_and_go(void **state)
{
    session *s = open_blocks(state);
    expect_toggle(s, "key g", open_part);
    expect_toggle(s, "key x", axes_part);
    expect_toggle(s, "key F2", menu_part);
    expect_toggle(s, "key e", foot_part);

    // The panels keep their look when the scene's changes, and are in no screenshot.
    lr_image *before = wait_until_still(s->context);
    s->desc.polygon_mode = LR_POLYGON_LINES;
    s->desc.textures = false;
    remove(temporary_path("larch-001.png"));
    assert_int_equal(count_differing(expect(s, "key w t c"), before, menu_part), 0);
    assert_near(
        share_differing(load_picture(s->context, temporary_path("larch-001.png")), must_render(s->scene, &s->desc), 2),
        0, 1e-4);
    finish(s);
}

static void a_section_slides_and_flips(void **state)
{
    session *s = open_blocks(state);
    lr_node *model = s->scene, *section = s->scene = lr_section_create(model, (lr_vec4){-1, 0, 0, 0});
    expect(s, "key k");
    const struct {
        const char *action;
        lr_vec4 plane;
    } steps[] = {
        {"key bracketright bracketright bracketright bracketleft", {-1, 0, 0, 0.08}},
        {"key v", {1, 0, 0, -0.08}},
        {"key k", {0, 1, 0, 0}},
        {click(80, FOOT), {-1, 0, 0, 0}},
        {click(245, FOOT), {1, 0, 0, 0}},
        {"mousemove 500 482 keydown ctrl click 1 keyup ctrl key period 5 Return", {1, 0, 0, -0.5}},
    };
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        lr_section_set_plane(section, steps[i].plane);
        expect(s, steps[i].action);
    }
    s->scene = model;
    expect(s, click(195, FOOT));
    assert_string_equal(finish(s).err, "");
}

static void two_clicks_measure(void **state)
{
    session *s = open_blocks(state);
    s->desc.viewpoint = whole_from(0, 0);
    lr_image *before = expect(s, "key 6");
    xdotool("key m %s %s", click(400, 100), click(400, 400));
    wait_for_part(s, before, (lr_rect){390, 240, 20, 10}, false);
    wait_for_part(s, before, foot_part, false);
    expect(s, "key Escape");
    // The front faces are 6 high, and fill all but the margin.
    assert_string_equal(finish(s).out, "distance 4.3200    x 0.0000   y 0.0000   z -4.3200\n");
}

static void add_clip(lr_node *root, const char *name, float reach)
{
    const float times[] = {0, 100, 1000}, places[] = {0, 0, 2, 0, 0, 2, reach, 0, 2};
    lr_channel channel = {lr_child(root, 0), LR_ANIMATE_POSITION, .times = times, .values = places, .key_count = 3};
    assert_true(lr_animation_add_channel(lr_add_animation(root, name), &channel));
}

static void the_time_line_plays_seeks_and_chooses_clips(void **state)
{
    lr_node *blocks = create_blocks(*state, (lr_color){1, 0, 0, 1});
    add_clip(blocks, "right", 2);
    add_clip(blocks, "left", -1);
    session *s = open_scene(state, blocks, "moving.gltf");
    wait_for_part(s, capture_window(s->context), foot_part, false);
    xdotool("%s", click(40, FOOT));
    wait_for_part(s, must_render(s->scene, &s->desc), open_part, true);
    lr_image *paused = expect_change(s, "key period", foot_part);
    xdotool("key comma");
    wait_for_part(s, paused, foot_part, true);

    const char *to_the_end = "mousemove 500 482 mousedown 1 mousemove 799 482 mouseup 1";
    s->desc.time = 999.999;
    lr_play(s->scene, "right", NULL);
    expect(s, to_the_end);
    lr_play(s->scene, "left", NULL);
    expect(s, formatted("key j %s", to_the_end));
    lr_play(s->scene, "right", NULL);
    expect(s, formatted("%s %s %s", click(150, FOOT), click(150, FOOT - 48), to_the_end));
    assert_string_equal(finish(s).err, "");
}

// The line of its status that counts how often its first thread has gone to sleep.
static void read_sleeps(pid_t process, char line[64])
{
    FILE *status = fopen(formatted("/proc/%d/status", (int)process), "r");
    do assert_non_null(fgets(line, 64, status));
    while (strstr(line, "voluntary_ctxt_switches") != line);
    fclose(status);
}

static void a_still_window_uses_no_processor_time(void **state)
{
    session *s = open_blocks(state);
    lr_node *section = s->scene = lr_section_create(s->scene, (lr_vec4){-1, 0, 0, 0});
    expect_outline(s, formatted("%s key BackSpace BackSpace k", click(380, 120)), section);
    expect_change(s, "key s m e slash", tree_part);
    wait_until_still(s->context);
    usleep(1500000);
    char before[64], after[64];
    read_sleeps(s->viewer.process, before);
    long time = processor_time(s->viewer.process);
    usleep(1500000);
    read_sleeps(s->viewer.process, after);
    assert_string_equal(before, after);
    assert_in_range(processor_time(s->viewer.process) - time, 0, 1);
    xdotool("key Escape Escape Escape");
    finish(s);
}

int main(void)
{
    const struct CMUnitTest on_both[] = {
        WINDOW_TEST(the_tree_folds_selects_hides_and_searches),
        WINDOW_TEST(the_grid_the_axes_and_the_panels_come_and_go),
        WINDOW_TEST(a_still_window_uses_no_processor_time),
    };
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(keys_and_menus_give_the_standard_views),
        WINDOW_TEST(the_wheel_zooms_to_the_pointer),
        WINDOW_TEST(a_screenshot_has_no_gap_for_the_tree),
        WINDOW_TEST(names_show_in_chinese),
        WINDOW_TEST(a_click_selects_the_tile_that_is_drawn),
        WINDOW_TEST(clicks_select_and_keys_hide),
        WINDOW_TEST(a_section_slides_and_flips),
        WINDOW_TEST(two_clicks_measure),
        WINDOW_TEST(the_time_line_plays_seeks_and_chooses_clips),
    };
    if (start_desktop(NULL) != 0) return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL) + cmocka_run_group_tests_name("cpu", on_both, NULL, NULL);
    backend_name = "gl";
    return failures + (has_part("LARCH_OPENGL") ? cmocka_run_group_tests_name("gl", on_both, NULL, NULL) : 0);
}
