// The optimizer makes graphs smaller, and leaves their pictures and their marked nodes alone.
#include "support/fixture.h"

#include "base/object.h"
#include "support/random.h"

static bool one_in(uint64_t *dice, int odds) { return roll(dice, odds) == 0; }
static lr_vec3 any_vector(uint64_t *dice)
{
    return (lr_vec3){between(dice, -1, 1), between(dice, -1, 1), between(dice, -1, 1)};
}

static void dress(lr_node *node, uint64_t *dice)
{
    lr_state *state = lr_node_state(node);
    lr_state_set_color(state, (lr_color){(float)roll(dice, 2), 0.7f, 0.4f, 0.5f});
    if (one_in(dice, 6)) lr_state_set_transparent(state);
    if (one_in(dice, 6)) lr_state_enable(state, LR_MODE_NORMALIZE, false);
    if (one_in(dice, 6)) lr_state_set_cull_face(state, LR_BACK);
    if (one_in(dice, 6))
        lr_state_set_priority(state, LR_SETTING_COUNT, 0, one_in(dice, 2) ? LR_OVERRIDE : LR_PROTECTED);
    if (!one_in(dice, 6)) return;
    lr_state_set_image(state, lr_image_create(lr_context_of(node), 2, 1, LR_PIXELS_LUMINANCE, (uint8_t[]){0, 255}));
    lr_state_set_texgen(state, 0, NULL);
}

static lr_node *random_graph(lr_context *context, uint64_t *dice, int depth, int *named)
{
    lr_node *node;
    if (depth == 0) {
        lr_vec3 size = lr_vec3_add((lr_vec3){1, 1, 1}, lr_vec3_scale(any_vector(dice), one_in(dice, 4) ? 0 : 0.4));
        node = one_in(dice, 2) ? lr_box_create(context, size) : lr_torus_create(context, size.x / 2, size.y / 5, 8, 5);
        if (one_in(dice, 5)) lr_mesh_set_array(lr_node_mesh(node), LR_NORMAL, (lr_array){0});
    } else {
        node = lr_transform_create(context);
        double scale = one_in(dice, 4) ? between(dice, 0.7, 1.4) : 1;
        lr_transform_set_pose(node, (lr_pose){lr_vec3_scale(any_vector(dice), 2),
                                              lr_quat_from_axis(any_vector(dice), between(dice, 0, 360)),
                                              {one_in(dice, 10) ? -scale : scale, scale, scale}});
        if (one_in(dice, 10)) lr_transform_follow(node, lr_path_spin(context, any_vector(dice), 50), 1, 0);
        for (int i = 0; i < 3; i++) lr_release(lr_add_child(node, random_graph(context, dice, depth - 1, named)));
        if (one_in(dice, 8))
            lr_release(lr_add_child(node, lr_place(lr_child(node, 0), lr_mat4_translation(any_vector(dice)))));
    }
    if (one_in(dice, 4)) dress(node, dice);
    if (one_in(dice, 12)) lr_node_set_name(node, formatted("%d", (*named)++));
    return node;
}

static void random_scenes_keep_their_pictures_and_names(void **state)
{
    fixture *f = *state;
    f->view = view_through((lr_viewpoint){.eye = {0, 0, 14}, .up = {0, 1, 0}, .fov = 40}, 128, 128);
    f->time = 1;
    uint64_t nodes_before = 0, nodes_after = 0;
    for (unsigned seed = 0; seed < 40; seed++) {
        uint64_t dice = seed;
        int named = 0;
        lr_node *root = random_graph(f->context, &dice, 3, &named);
        draw_scene(f, root);
        keep_picture(f);
        lr_totals before, after;
        assert_true(lr_measure(root, &before) && lr_optimize(root, NULL) && lr_measure(root, &after));
        assert_int_equal(after.triangles, before.triangles);
        draw(f);
        assert_in_range(count_differences(&f->kept, &f->drawn, 4), 0, 8); // Rounding moves a few edges.
        for (int i = 0; i < named; i++) assert_non_null(lr_find(root, formatted("%d", i)));
        nodes_before += before.nodes;
        nodes_after += after.nodes;
    }
    assert_true(nodes_after < nodes_before);
}

static void plain_parts_become_one_mesh_and_equal_ones_are_shared(void **state)
{
    lr_node *root = lr_group_create(*state);
    for (int i = 0; i < 10; i++) {
        lr_node *box = lr_box_create(*state, (lr_vec3){1, 1, i < 7 ? 2 + i : 1});
        lr_state_set_color(lr_node_state(box), (lr_color){1, 0, 0, 1});
        lr_release(lr_add_child(root, lr_place(box, lr_mat4_translation((lr_vec3){2 * i, 0, 0}))));
        lr_release(box);
    }
    lr_totals totals;
    assert_true(lr_optimize(root, NULL) && lr_measure(root, &totals));
    assert_true(totals.meshes == 2 && totals.states == 1 && totals.instances == 4 && totals.triangles == 120);
    lr_release(root);
    assert_int_equal(lr_living_objects(*state), 0);
}

// Parts 1 and 2 have the state that a channel drives, and parts 0 and 3 each have an equal one.
static void a_driven_state_is_kept_apart_from_its_equals(void **state)
{
    lr_node *root = lr_group_create(*state), *parts[4];
    for (int i = 0; i < 4; i++) {
        parts[i] = lr_add_child(root, lr_box_create(*state, (lr_vec3){1, 1, 1}));
        assert_true(i == 2 ? lr_node_set_state(parts[i], lr_node_state(parts[1]))
                           : lr_state_set_color(lr_node_state(parts[i]), (lr_color){1, 0, 0, 1}));
    }
    const lr_channel tint = {parts[1], LR_ANIMATE_COLOR, .times = (float[]){0}, (float[4]){0}, .key_count = 1};
    assert_true(lr_animation_add_channel(lr_add_animation(root, "tint"), &tint));
    assert_true(lr_optimize(root, &(lr_optimize_desc){.share = true}));
    assert_ptr_equal(lr_node_state(parts[2]), lr_node_state(parts[1]));
    assert_ptr_equal(lr_node_state(parts[3]), lr_node_state(parts[0]));
    assert_ptr_not_equal(lr_node_state(parts[0]), lr_node_state(parts[1]));
}

static void a_far_transform_is_not_baked_into_floats(void **state)
{
    lr_node *root = lr_group_create(*state);
    lr_add_child(root, lr_place(lr_box_create(*state, (lr_vec3){0.1, 0.1, 0.1}),
                                lr_mat4_translation((lr_vec3){500000, 4000000, 0})));
    lr_totals totals;
    assert_true(lr_optimize(root, NULL) && lr_measure(root, &totals));
    assert_near(totals.box.max.y, 4000000.05, 1e-6);
}

static void both_sides_of_a_surface_keep_their_order(void **state)
{
    fixture *f = *state;
    lr_shape_desc desc = lr_default_shape_desc(LR_SHAPE_TORUS);
    desc.parts |= LR_SHAPE_INSIDE;
    lr_node *torus = lr_shape_create(f->context, &desc);
    f->view = view_through((lr_viewpoint){.eye = {0, 0, 2}, .up = {0, 1, 0}, .fov = 90}, 128, 128);
    draw_scene(f, torus);
    keep_picture(f);
    assert_true(lr_optimize(torus, NULL));
    draw(f);
    assert_int_equal(count_differences(&f->kept, &f->drawn, 0), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_CPU(random_scenes_keep_their_pictures_and_names),
        CONTEXT_TEST(plain_parts_become_one_mesh_and_equal_ones_are_shared),
        CONTEXT_TEST(a_driven_state_is_kept_apart_from_its_equals),
        CONTEXT_TEST(a_far_transform_is_not_baked_into_floats),
        ON_BOTH_BACKENDS(both_sides_of_a_surface_keep_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
