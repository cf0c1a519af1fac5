// Nodes: children, cycles, descs, walking and measuring.
#include "support/refusal.h"

#include "scene/node.h"

#include <larch/larch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool reaches(const lr_node *from, const lr_node *to)
{
    for (size_t i = 0; i < lr_child_count(from); i++)
        if (reaches(lr_child(from, i), to)) return true;
    return from == to;
}

static void exactly_the_edges_that_close_a_cycle_are_refused(void **state)
{
    for (unsigned seed = 0; seed < 40; seed++) {
        lr_node *nodes[12];
        for (int i = 0; i < 12; i++) nodes[i] = lr_group_create(*state);
        unsigned dice = seed;
        for (int edit = 0; edit < 60; edit++) {
            lr_node *parent = nodes[rand_r(&dice) % 12], *child = nodes[rand_r(&dice) % 12];
            if (edit % 5 == 4 && lr_child_count(parent))
                assert_true(lr_remove_child_at(parent, 0));
            else if (reaches(child, parent))
                assert_refused(*state, lr_add_child(parent, child), "cycle");
            else
                assert_ptr_equal(lr_add_child(parent, child), child);
        }
        for (int i = 0; i < 12; i++) lr_release(nodes[i]);
        assert_int_equal(lr_living_objects(*state), 0);
    }
}

static void wrong_calls_say_what_is_wrong(void **state)
{
    lr_context *context = *state, *other = lr_context_create(NULL);
    lr_node *group = lr_group_create(context), *transform = lr_transform_create(context),
            *box = lr_box_create(context, (lr_vec3){1, 1, 1});
    assert_refused(context, lr_add_child(box, group), "cannot have children");
    assert_refused(context, lr_add_child(group, NULL), "NULL");
    assert_refused(context, lr_add_child(group, lr_group_create(other)), "another context");
    assert_refused(context, lr_insert_child(group, 1, box), "index 1");
    assert_refused(context, lr_remove_child(group, box), "not a child");
    assert_refused(context, lr_switch_set(group, 0, true), "for a switch, and this node is a group");
    assert_refused(context, lr_transform_set_position(transform, (lr_vec3){0, NAN, 0}), "not finite");
    assert_refused(context, lr_transform_set_matrix(transform, lr_mat4_perspective(30, 1, 1, 2)), "last row");
    assert_refused(context, lr_transform_follow(transform, NULL, INFINITY, 0), "not finite");
    assert_refused(context, lr_lod_add(lr_lod_create(context, NULL), box, 0, NAN), "range");
    assert_refused(context, lr_light_create(context, &(lr_light_desc){.light = lr_default_light(), .number = 32}),
                   "0 to 31");
    assert_refused(context,
                   lr_light_create(context, &(lr_light_desc){lr_default_light(), 8, .scope = LR_SCOPE_ENABLED}),
                   "no mode");
    assert_refused(context, lr_clip_create(context, &(lr_clip_desc){.used = 256}), "8 planes");
    assert_refused(context, lr_node_set_desc(group, LR_NODE_GROUP, NULL), "no desc");
    assert_refused(context, lr_path_create(context, NULL, 0, LR_LOOP_ONCE), "keys");
    lr_camera_desc camera = lr_default_camera_desc();
    camera.color_image = lr_image_create(context, 1, 1, LR_PIXELS_RGB, NULL);
    assert_refused(context, lr_camera_create(context, &camera), "lr_image_create_target");
    assert_false(lr_state_set_color(lr_node_state(lr_add_child(NULL, NULL)), (lr_color){0}));
    lr_context_destroy(other);
}

static void slots_stay_with_their_children(void **state)
{
    lr_node *choice = lr_switch_create(*state), *child = lr_group_create(*state);
    for (int i = 0; i < 3; i++) lr_add_child(choice, child);
    assert_true(lr_switch_select(choice, 1));
    lr_insert_child(choice, 0, child);
    lr_remove_child_at(choice, 1);
    assert_true(lr_switch_is_on(choice, 0) && lr_switch_is_on(choice, 1) && !lr_switch_is_on(choice, 2));
}

static void assert_sequence(lr_node *node, lr_sequence_desc desc, const char *expected)
{
    assert_true(lr_node_set_desc(node, LR_NODE_SEQUENCE, &desc));
    char shown[32] = "";
    for (size_t i = 0; expected[i]; i++) shown[i] = "-012"[lr_sequence_child_at(node, (double)i + 0.25) + 1];
    assert_string_equal(shown, expected);
}

static void sequences_loop_swing_and_end(void **state)
{
    lr_node *node = lr_sequence_create(*state, NULL);
    for (int i = 0; i < 3; i++) lr_add_child(node, lr_group_create(*state));
    lr_sequence_desc desc = lr_default_sequence_desc();
    assert_sequence(node, desc, "0120120");
    desc.speed = -1;
    assert_sequence(node, desc, "2102102");
    desc.speed = 1;
    desc.repeats = 2;
    assert_sequence(node, desc, "01201222");
    desc.loop = LR_LOOP_SWING;
    assert_sequence(node, desc, "01210000");
    desc.loop = LR_LOOP_ONCE;
    desc.clear_at_end = true;
    lr_sequence_set_seconds(node, 1, 2);
    assert_sequence(node, desc, "0112--");
    assert_sequence(node, (lr_sequence_desc){.still = 2}, "222");
}

static void paths_sort_their_keys_and_loop(void **state)
{
    lr_path_key keys[] = {
        {3, lr_default_pose()}, {1, lr_default_pose()}, {2, lr_default_pose()}, {3, lr_default_pose()}};
    double places[] = {99, 0, 10, 30};
    for (int i = 0; i < 4; i++) keys[i].pose.position.x = places[i];
    double at_3_5[] = {[LR_LOOP_REPEAT] = 5, [LR_LOOP_SWING] = 20, [LR_LOOP_ONCE] = 30};
    for (lr_loop loop = LR_LOOP_REPEAT; loop <= LR_LOOP_ONCE; loop++) {
        lr_path *path = lr_path_create(*state, keys, 4, loop);
        assert_near(lr_path_period(path), 2, 0);
        assert_near(lr_path_pose(path, 2.5).position.x, 20, 1e-12);
        assert_near(lr_path_pose(path, 3.5).position.x, at_3_5[loop], 1e-12);
    }
    lr_node *transform = lr_transform_create(*state);
    lr_transform_set_pivot(transform, (lr_vec3){-1, 0, 0});
    lr_transform_follow(transform, lr_path_spin(*state, (lr_vec3){0, 0, 1}, -45), 2, 1);
    assert_near(lr_mat4_point(lr_transform_matrix(transform, 6), (lr_vec3){0}).y, -1, 1e-12);
}

static void a_pose_can_be_changed_part_by_part(void **state)
{
    lr_node *transform = lr_place(lr_group_create(*state), lr_mat4_scaling((lr_vec3){2, 2, 2}));
    lr_transform_set_position(transform, (lr_vec3){0, 0, 5});
    lr_transform_set_rotation(transform, lr_quat_from_axis((lr_vec3){0, 0, 1}, 90));
    lr_vec3 point = lr_mat4_point(lr_transform_matrix(transform, 0), (lr_vec3){1, 0, 0});
    assert_near(lr_vec3_length(lr_vec3_subtract(point, (lr_vec3){0, 2, 5})), 0, 1e-12);
}

static void properties_keep_their_order(void **state)
{
    lr_node *node = lr_group_create(*state);
    const char *edits[][2] = {{"a", "1"}, {"b", "2"}, {"c", "3"}, {"b", "4"}, {"a", NULL}};
    for (int i = 0; i < 5; i++) assert_true(lr_node_set_property(node, edits[i][0], edits[i][1]));
    assert_null(lr_node_property(node, "a"));
    assert_string_equal(lr_node_property(node, lr_node_property_name(node, 0)), "4");
    assert_null(lr_node_property_name(node, 2));
}

static lr_node *doubled(lr_node *node, int times)
{
    for (int i = 0; i < times; i++) {
        lr_node *pair = lr_group_create(lr_context_of(node));
        lr_add_child(pair, node);
        lr_add_child(pair, lr_place(node, lr_mat4_translation((lr_vec3){ldexp(1, i), 0, 0})));
        node = pair;
    }
    return node;
}

static void measuring_counts_every_instance(void **state)
{
    lr_node *box = lr_box_create(*state, (lr_vec3){1, 1, 1}), *root = doubled(box, 3);
    lr_state_set_image(lr_node_state(box), lr_image_create(*state, 1, 1, LR_PIXELS_RGB, NULL));
    lr_totals totals;
    assert_true(lr_measure(root, &totals));
    assert_true(totals.nodes == 7 && totals.meshes == 1 && totals.states == 1 && totals.images == 1);
    assert_true(totals.instances == 8 && totals.triangles == 96);
    assert_true(totals.box.min.x == -0.5 && totals.box.max.x == 7.5);
    lr_sphere bound = lr_node_bound(root);
    assert_true(bound.center.x - bound.radius <= -0.5 && bound.center.x + bound.radius >= 7.5 && bound.radius < 5);
}

static void too_many_paths_are_refused_but_nodes_can_be_searched(void **state)
{
    lr_node *box = lr_box_create(*state, (lr_vec3){1, 1, 1}), *root = doubled(box, 60);
    lr_node_set_name(box, "needle");
    assert_refused(*state, lr_measure(root, &(lr_totals){0}), "limit");
    assert_ptr_equal(lr_find(root, "needle"), box);
    assert_null(lr_find(root, "thread"));
    assert_true(lr_node_bound(root).radius > 1e17);
}

static void a_very_long_chain_is_refused_and_freed(void **state)
{
    lr_node *root = lr_group_create(*state), *last = root;
    for (int i = 0; i < 200000; i++) {
        last = lr_add_child(last, lr_group_create(*state));
        lr_release(last);
    }
    assert_refused(*state, lr_add_child(last, root), "cycle");
    assert_refused(*state, lr_measure(root, &(lr_totals){0}), "nested deeper");
    assert_true(lr_node_bound(root).radius < 0);
    lr_release(root);
    assert_int_equal(lr_living_objects(*state), 0);
}

static void stand_still(lr_node *node, double time, void *user) { (void)node, (void)time, (void)user; }

static bool build_every_kind(lr_context *context, void *user)
{
    (void)user;
    lr_node *root = lr_switch_create(context), *box = lr_box_create(context, (lr_vec3){1, 1, 1});
    lr_node *parents[] = {lr_lod_create(context, NULL),
                          lr_billboard_create(context, NULL),
                          lr_auto_transform_create(context, NULL),
                          lr_proxy_create(context, NULL),
                          lr_light_create(context, NULL),
                          lr_projector_create(context, NULL),
                          lr_clip_create(context, NULL),
                          lr_background_create(context, (lr_color){0}),
                          lr_transform_create(context)};
    for (size_t i = 0; i < sizeof parents / sizeof(lr_node *); i++)
        if (!lr_add_child(lr_add_child(root, parents[i]), box)) return false;
    lr_totals totals;
    return lr_node_set_name(root, "root") && lr_node_set_property(root, "a", "b") &&
           lr_node_on_update(root, stand_still, NULL) && lr_measure(root, &totals) && totals.triangles == 108 &&
           lr_node_bound(root).radius > 0;
}

static void every_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(build_every_kind, NULL);
}

static void a_chain_of_calls_keeps_its_first_reason(void **state)
{
    lr_node *root = lr_group_create(*state);
    assert_refused(*state, lr_add_child(root, lr_load(*state, "absent.osg", NULL, NULL)), "absent.osg: cannot open");
    for (int i = 0; i < 20; i++) assert_refused(*state, lr_add_child(root, NULL), "absent.osg: cannot open");
    assert_refused(*state, lr_state_set_image(lr_node_state(root), lr_image_load(*state, "absent.png", NULL)),
                   "absent.png: cannot open");
    assert_refused(*state, lr_add_child(root, lr_fit(lr_group_create(*state), -1)), "positive radius");
    assert_refused(*state, lr_path_spin(*state, (lr_vec3){0}, 10), "axis");
    assert_refused(*state, lr_measure(root, NULL), "totals");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(exactly_the_edges_that_close_a_cycle_are_refused),
        CONTEXT_TEST(wrong_calls_say_what_is_wrong),
        CONTEXT_TEST(slots_stay_with_their_children),
        CONTEXT_TEST(sequences_loop_swing_and_end),
        CONTEXT_TEST(paths_sort_their_keys_and_loop),
        CONTEXT_TEST(a_pose_can_be_changed_part_by_part),
        CONTEXT_TEST(properties_keep_their_order),
        CONTEXT_TEST(measuring_counts_every_instance),
        CONTEXT_TEST(too_many_paths_are_refused_but_nodes_can_be_searched),
        CONTEXT_TEST(a_very_long_chain_is_refused_and_freed),
        cmocka_unit_test(every_allocation_may_fail),
        CONTEXT_TEST(a_chain_of_calls_keeps_its_first_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
