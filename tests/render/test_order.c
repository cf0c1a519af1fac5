// The order of drawing, and what is gathered into batches.
#include "draw_lists.h"

static void assert_order(lr_node *root, const char *expected)
{
    fixture *f = open_fixture(root, view_from(20), NULL);
    assert_string_equal(drawn_names(f, 0), expected);
    close_fixture(f);
}

static lr_node *in_bin(lr_node *node, int number, lr_bin_sort sort, bool nested)
{
    assert_true(lr_state_set(lr_node_state(node), LR_SETTING_BIN, 0, &(lr_bin){number, sort, nested}));
    return node;
}

static lr_node *add_group(lr_node *parent) { return lr_add_child(parent, lr_group_create(lr_context_of(parent))); }

static void states_are_drawn_together_as_first_met(void **state)
{
    lr_node *root = lr_group_create(*state);
    lr_state *first = lr_state_create(*state), *equal = lr_state_create(*state);
    lr_node_set_state(add_named(root, "a", 0), first);
    add_named(root, "b", 0);
    lr_node_set_state(add_named(root, "c", 0), equal);
    lr_node_set_state(add_named(root, "d", 0), first);
    add_named(root, "e", 0);
    assert_order(root, "adbec");
}

static void bins_nest(void **state)
{
    lr_node *root = lr_group_create(*state), *five = in_bin(add_group(root), 5, LR_SORT_BY_STATE, true);
    in_bin(add_named(five, "f", 0), 0, LR_SORT_BY_STATE, true);
    add_named(five, "e", 0);
    in_bin(add_named(five, "d", 0), -9, LR_SORT_BY_STATE, true);
    in_bin(add_named(five, "c", 0), 2, LR_SORT_BY_STATE, false);
    in_bin(add_named(root, "g", 0), 6, LR_SORT_BY_STATE, true);
    add_named(root, "b", 0);
    in_bin(add_named(root, "a", 0), -1, LR_SORT_BY_STATE, true);
    assert_order(root, "abcdefg");
    lr_state_set_priority(lr_node_state(five), LR_SETTING_BIN, 0, LR_OVERRIDE);
    assert_order(root, "abfedcg");
}

static void bins_sort_by_depth_or_as_listed(void **state)
{
    lr_node *root = lr_group_create(*state);
    add_named(root, "a", 1);
    lr_state_set_color(lr_node_state(add_named(root, "b", -2)), (lr_color){1, 0, 0, 1});
    add_named(root, "c", 3);
    assert_order(in_bin(root, 1, LR_SORT_FAR_TO_NEAR, true), "bac");
    assert_order(in_bin(root, 1, LR_SORT_NEAR_TO_FAR, true), "cab");
    assert_order(in_bin(root, 1, LR_SORT_AS_LISTED, true), "abc");
    assert_order(in_bin(root, 1, LR_SORT_BY_STATE, true), "acb");
}

static void far_to_near_bin_tests_alpha_unless_told_not_to(void **state)
{
    lr_node *root = in_bin(lr_group_create(*state), 10, LR_SORT_FAR_TO_NEAR, true);
    add_named(root, "a", 0);
    lr_state_enable(lr_node_state(add_named(root, "b", 1)), LR_MODE_ALPHA_TEST, false);
    fixture *f = open_fixture(root, view_from(20), NULL);
    const lr_draw_list *list = build_at(f, 0);
    assert_true(lr_settings_on(&state_of_draw(list, 0)->pipeline->pipeline->settings, LR_MODE_ALPHA_TEST, 0));
    assert_false(lr_settings_on(&state_of_draw(list, 1)->pipeline->pipeline->settings, LR_MODE_ALPHA_TEST, 0));
    close_fixture(f);
}

// Two meshes in two colours, each with a state object of its own.
static void add_crowd(lr_node *parent, lr_node *const meshes[2], int count)
{
    for (int i = 0; i < count; i++)
        lr_state_set_color(lr_node_state(add_at(parent, meshes[i % 2], i % 7, i % 5, 0)),
                           (lr_color){(float)(i / 2 % 2), 0, 0, 1});
}

static void long_opaque_runs_are_instanced_around_what_blends(void **state)
{
    lr_node *root = lr_group_create(*state), *meshes[2] = {square_node(*state, 1), square_node(*state, 2)};
    fixture *f = open_fixture(root, view_from(20), NULL);
    add_crowd(root, meshes, 3000);
    const lr_draw_list *list = build_at(f, 0);
    assert_int_equal(list->batch_count, 2);
    assert_int_equal(list->draw_count, 4);
    assert_int_equal(list->draws[0].instance_count, 750);
    assert_int_equal(lr_frame_statistics_of(f->frame).triangles, 6000);

    lr_node *glass = add_named(root, "glass", 0);
    lr_state_set_blend(lr_node_state(glass), LR_ONE, LR_ONE);
    add_crowd(root, meshes, 1000);
    list = build_at(f, 0);
    assert_int_equal(list->draw_count, 9);
    assert_ptr_equal(node_of(f, list, 3000), glass);
    close_fixture(f);
}

static void order_survives_many_insertions_at_one_place(void **state)
{
    lr_node *root = in_bin(lr_group_create(*state), 1, LR_SORT_AS_LISTED, true);
    fixture *f = open_fixture(root, view_from(20), NULL);
    for (size_t count = 0; count < 300; count++) {
        size_t places[3] = {count ? 1 : 0, 0, count};
        lr_insert_child(root, places[count / 100], square_node(*state, 1));
        const lr_draw_list *list = build_at(f, 0);
        for (size_t i = 0; i <= count; i++) assert_ptr_equal(node_of(f, list, i), lr_child(root, i));
    }
    close_fixture(f);
}

static lr_node *add_camera(lr_node *parent, lr_camera_order order, int number)
{
    lr_camera_desc desc = lr_default_camera_desc();
    desc.absolute = false;
    desc.order = order;
    desc.order_number = number;
    return lr_add_child(parent, lr_camera_create(lr_context_of(parent), &desc));
}

static void cameras_come_before_within_and_after(void **state)
{
    lr_node *root = lr_group_create(*state), *late = add_camera(root, LR_CAMERA_AFTER, 2);
    add_named(late, "i", 0);
    add_named(add_camera(late, LR_CAMERA_BEFORE, 9), "h", 0);
    add_named(add_camera(root, LR_CAMERA_AFTER, -1), "g", 0);
    in_bin(add_named(root, "f", 0), 3, LR_SORT_BY_STATE, true);
    lr_node *nested = add_camera(root, LR_CAMERA_NESTED, 0);
    in_bin(add_named(nested, "e", 0), 2, LR_SORT_BY_STATE, true);
    in_bin(add_named(nested, "c", 0), -2, LR_SORT_BY_STATE, true);
    add_named(add_camera(nested, LR_CAMERA_BEFORE, 1), "b", 0);
    add_named(root, "d", 0);
    add_named(add_camera(root, LR_CAMERA_BEFORE, 0), "a", 0);
    assert_order(root, "abcdefghi");
    lr_node_set_mask(late, 0);
    assert_order(root, "abcdefg");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(states_are_drawn_together_as_first_met),
        CONTEXT_TEST(bins_nest),
        CONTEXT_TEST(bins_sort_by_depth_or_as_listed),
        CONTEXT_TEST(far_to_near_bin_tests_alpha_unless_told_not_to),
        CONTEXT_TEST(long_opaque_runs_are_instanced_around_what_blends),
        CONTEXT_TEST(order_survives_many_insertions_at_one_place),
        CONTEXT_TEST(cameras_come_before_within_and_after),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
