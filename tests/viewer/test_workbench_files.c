// How `larch view` reloads a file, and steps through a folder.
#include "workbench_window.h"

static void the_camera_follows_its_node_through_a_reload(void **state)
{
    session *s = open_blocks(state);
    finish(s);
    s->viewer = open_window(s->context, WORDS(build_path("larch"), "view", "b.osgb", "--follow", "Lower", "--eye",
                                              "0,-20,0", "--center", "0,0,0", "--size", "800x500", "--backend", "cpu"));
    for (int step = 0; step < 2; step++) {
        s->desc.viewpoint.eye = (lr_vec3){2 * step, -20, -2};
        s->desc.viewpoint.center = (lr_vec3){2 * step, 0, -2};
        wait_for_part(s, must_render(s->scene, &s->desc), open_part, true);
        lr_transform_set_position(lr_find(s->scene, "Lower"), (lr_vec3){2, 0, -2});
        if (!step) save(s, s->scene, "b.osgb");
    }
    finish(s);
}

static void files_are_reloaded_and_stepped_through(void **state)
{
    session *s = open_blocks(state);
    s->desc.viewpoint = whole_from(0, 0);
    lr_image *good = expect(s, "key 6");

    // A damaged file leaves the model in sight, under its error. The camera stays through a reload.
    write_temporary_text("b.osgb", "damaged");
    wait_for_part(s, good, (lr_rect){0, 80, 300, 40}, false);
    wait_for_part(s, good, open_part, true);
    save(s, create_blocks(s->context, (lr_color){0, 0, 1, 1}), "b.osgb");
    expect(s, NULL);
    wait_for_part(s, good, (lr_rect){0, 80, 300, 40}, true);
    for (int i = 0; i < 2; i++) {
        // A reload takes away the ruler.
        expect_change(s, formatted("%s%s %s", i ? "" : "key m ", click(400, 100), click(400, 400)),
                      (lr_rect){390, 240, 20, 10});
        expect(s, i ? "key F5 Escape" : "key r");
    }

    lr_node *blue = s->scene;
    save(s, create_blocks(s->context, (lr_color){1, 1, 0, 1}), "c.osgb");
    write_temporary_text("bb.txt", "no scene");
    s->desc.viewpoint = whole_from(35, 25);
    expect(s, "key n");
    s->scene = blue;
    expect(s, "key b");
    assert_contains(finish(s).err, "b.osgb");
}

static void a_reload_keeps_what_is_selected_and_hidden(void **state)
{
    session *s = open_blocks(state);
    lr_node *upper = lr_child(s->scene, 0), *lower = lr_child(s->scene, 1);
    lr_node_set_mask(lower, 0);
    expect_outline(s, formatted("%s key Delete %s", click(400, 370), click(400, 120)), upper);

    // Both move down the list of children.
    lr_node_set_mask(lower, UINT32_MAX);
    lr_insert_child(s->scene, 0, create_block(s->context, "New", (lr_vec3){3, 0, 0}, (lr_color){0, 0, 1, 1}));
    save(s, s->scene, "b.osgb");
    upper = lr_child(s->scene, 1), lower = lr_child(s->scene, 2);
    lr_node_set_mask(lower, 0);
    expect_outline(s, NULL, upper);
    lr_node_set_mask(lower, UINT32_MAX);
    expect_outline(s, "key u", upper);

    lr_node_set_name(upper, "Another");
    save(s, s->scene, "b.osgb");
    expect(s, NULL);
    assert_string_equal(finish(s).err, "");
}

static void the_next_file_need_not_have_the_variant(void **state)
{
    lr_node *blocks = create_blocks(*state, (lr_color){1, 0, 0, 1});
    lr_state *blue = lr_state_create(*state);
    assert_true(lr_state_set_color(blue, (lr_color){0, 0, 1, 1}));
    assert_true(lr_node_add_variant(lr_child(lr_child(blocks, 0), 0), "blue", blue));
    assert_true(lr_save(blocks, temporary_path("a.glb"), NULL, NULL));
    session *s = open_blocks(state);
    finish(s);
    s->viewer = open_window(s->context, WORDS(build_path("larch"), "view", "a.glb", "--variant", "blue", "--size",
                                              "800x500", "--backend", "cpu"));
    lr_node *chosen = lr_load(s->context, temporary_path("a.glb"), NULL, NULL);
    assert_true(lr_select_variant(chosen, "blue"));
    lr_image *first = must_render(chosen, &s->desc);
    wait_for_part(s, first, open_part, true);
    expect(s, "key n");
    expect_picture(s, "key b", first);
    assert_string_equal(finish(s).err, "");
    remove(temporary_path("a.glb"));
}

static void keys_switch_the_effects_and_the_look_judges_each_file(void **state)
{
    lr_node *unlit = create_blocks(*state, (lr_color){0, 0, 1, 1});
    assert_true(lr_state_enable(lr_node_state(unlit), LR_MODE_LIGHTING, false));
    assert_true(lr_save(unlit, temporary_path("c.osgb"), NULL, NULL));
    session *s = open_blocks(state);
    s->desc.feature_edges = true;
    expect(s, "key ctrl+3");
    s->desc.feature_edges = false;
    s->desc.look = LR_LOOK_STUDIO;
    expect(s, "key ctrl+3 ctrl+l");
    s->desc.look = LR_LOOK_PLAIN; // Nothing suits the next file.
    expect_picture(s, "key n", must_render(unlit, &s->desc));
    assert_string_equal(finish(s).err, "");
    remove(temporary_path("c.osgb"));
}

static void warnings_are_counted_and_listed(void **state)
{
    session *s = open_blocks(state);
    lr_image *before = wait_until_still(s->context);
    write_temporary_text("ba.obj", "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    expect_change(s, "key n", open_part);
    expect_change(s, click(320, 12), (lr_rect){0, 80, 300, 40});
    lr_image *listed = wait_until_still(s->context);
    int amber = 0;
    for (int x = 0; x < 300; x++)
        for (int y = 90; y < 120; y++) amber += lr_image_color_at(listed, x, y).r > 0.8;
    assert_true(amber > 50);
    xdotool("key b");
    wait_for_part(s, before, (lr_rect){0, 0, WIDTH, 470}, true);
    assert_contains(finish(s).err, "absent.mtl");
    remove(temporary_path("ba.obj"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(the_camera_follows_its_node_through_a_reload),
        WINDOW_TEST(files_are_reloaded_and_stepped_through),
        WINDOW_TEST(a_reload_keeps_what_is_selected_and_hidden),
        WINDOW_TEST(the_next_file_need_not_have_the_variant),
        WINDOW_TEST(keys_switch_the_effects_and_the_look_judges_each_file),
        WINDOW_TEST(warnings_are_counted_and_listed),
    };
    return cmocka_run_group_tests(tests, start_desktop, NULL);
}
