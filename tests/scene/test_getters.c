// What is set can be read back, and a miss is told from a failure.
#include "support/models.h"
#include "support/refusal.h"

static void never_called(lr_node *node, double time, void *user) { (void)node, (void)time, (void)user; }

static void a_node_gives_back_what_it_was_given(void **state)
{
    lr_node *node = lr_transform_create(*state), *lod = lr_lod_create(*state, NULL);
    lr_node *sequence = lr_sequence_create(*state, NULL), *billboard = lr_billboard_create(*state, NULL);
    lr_path *spin = lr_path_spin(*state, (lr_vec3){0, 0, 1}, 1);
    assert_true(lr_node_culling(node) && lr_node_set_culling(node, false) && !lr_node_culling(node));
    assert_true(!lr_transform_absolute(node) && lr_transform_set_absolute(node, true) && lr_transform_absolute(node));
    assert_true(lr_transform_set_pivot(node, (lr_vec3){1, 2, 3}) && lr_transform_pivot(node).z == 3);
    assert_true(lr_transform_set_position(node, (lr_vec3){4, 5, 6}) && lr_transform_position(node).y == 5);
    assert_true(lr_transform_set_scale(node, (lr_vec3){7, 8, 9}) && lr_transform_scale(node).x == 7);
    assert_true(lr_transform_set_rotation(node, (lr_quat){1, 0, 0, 0}) && lr_transform_rotation(node).x == 1);
    lr_transform_follow(node, spin, 2, 3);
    assert_memory_equal(((lr_followed_path[]){lr_transform_followed_path(node)}), &((lr_followed_path){spin, 2, 3}),
                        sizeof(lr_followed_path));
    void *user;
    lr_node_on_update(node, never_called, state);
    assert_true(lr_node_update_callback(node, &user) == never_called && user == state);

    assert_true(lr_lod_add(lod, node, 2, 9) && lr_lod_range(lod, 0).min == 2 && lr_lod_range(lod, 0).max == 9);
    assert_true(lr_add_child(sequence, node) && lr_sequence_set_seconds(sequence, 0, 4));
    assert_true(lr_add_child(billboard, node) && lr_billboard_set_position(billboard, 0, (lr_vec3){0, 0, 5}));
    assert_true(lr_sequence_seconds(sequence, 0) == 4 && lr_billboard_position(billboard, 0).z == 5);
    assert_true(lr_lod_range(lod, 1).max == 0 && lr_sequence_seconds(lod, 0) == 0 && !lr_transform_absolute(lod));
}

static void a_state_gives_back_its_own_values(void **state)
{
    lr_state *look = lr_state_create(*state);
    assert_true(!lr_state_color(look) && !lr_state_mode(look, LR_MODE_BLEND, 0) && !lr_state_is_transparent(look));
    lr_image *image = lr_image_create(*state, 1, 1, LR_PIXELS_RGB, NULL);
    assert_true(lr_state_set_color(look, (lr_color){0, 0.5f, 0, 1}) && lr_state_set_transparent(look) &&
                lr_state_set_image(look, image) && lr_state_set_point_size(look, 7) &&
                lr_state_set_texture_matrix(look, 2, lr_mat4_translation((lr_vec3){3, 0, 0})) &&
                lr_state_set_priority(look, LR_SETTING_MATERIAL, 0, LR_OVERRIDE) &&
                lr_state_set_vec2(look, "wind", (lr_vec2){1, 2}) && lr_state_set_define(look, "STEPS", "4"));
    lr_state *copy = lr_state_clone(look);
    lr_state_unset(look, LR_SETTING_COUNT, 0);
    assert_true(lr_state_color(copy)->g == 0.5f && lr_state_material(copy)->shininess == 32);
    assert_true(lr_state_is_transparent(copy) && *lr_state_mode(copy, LR_MODE_BLEND, 0));
    assert_true(lr_state_image(copy) == image && *lr_state_point_size(copy) == 7);
    assert_true(lr_state_texture_matrix(copy, 2)->m[12] == 3 && !lr_state_texture_matrix(copy, 1));
    assert_int_equal(lr_state_priority(copy, LR_SETTING_MATERIAL, 0), LR_OVERRIDE);
    assert_true(!lr_state_edges(copy) && lr_state_set_edges(copy, NULL) &&
                lr_state_edges(copy)->style == LR_EDGES_WIREFRAME && lr_state_edges(copy)->width == 1);
    assert_true(lr_state_set_finish(copy, (lr_finish[]){lr_default_finish()}) && lr_state_finish(copy)->exponent == 16);
    lr_uniform shape;
    assert_true(lr_state_uniform(copy, lr_state_uniform_name(copy, 0), &shape)[1] == 2 && shape.components == 2);
    assert_string_equal(lr_state_define(copy, lr_state_define_name(copy, 0)), "4");
    assert_null(lr_state_uniform_name(copy, 1));
}

static void meshes_skins_clips_and_particles_give_back_theirs(void **state)
{
    lr_node *root = lr_group_create(*state), *joint = lr_give_child(root, lr_transform_create(*state));
    lr_node *box = lr_give_child(root, lr_box_create(*state, (lr_vec3){1, 1, 1}));
    lr_mesh *mesh = lr_node_mesh(box);
    lr_color color;
    assert_true(lr_mesh_set_color(mesh, (lr_color){0, 0, 1, 1}) && lr_mesh_color(mesh, &color) && color.b == 1);
    lr_mesh_set_floats(mesh, LR_JOINTS, (float[24]){0}, 24, 1);
    lr_mesh_set_floats(mesh, LR_WEIGHTS, (float[24]){1}, 24, 1);
    lr_transform_set_position(joint, (lr_vec3){2, 0, 0});
    lr_node_set_skin(box, &(lr_skin_desc){root, &joint, NULL, 1});
    assert_true(lr_node_skin_root(box) == root && lr_node_joint(box, 0) == joint && !lr_node_joint(box, 1));
    assert_near(lr_node_inverse_bind(box, 0).m[12], -2, 0);

    lr_animation *clip = lr_add_animation(root, "idle");
    assert_true(!lr_animation_play_desc(clip) && lr_animation_play(clip, NULL));
    assert_near(lr_animation_play_desc(clip)->speed, 1, 0);
    lr_node *smoke = lr_particles_create(*state, NULL);
    lr_particles_add_force(smoke, (lr_force[]){lr_default_force(LR_FORCE_DAMP)});
    assert_true(lr_particles_force(smoke, 0)->kind == LR_FORCE_DAMP && !lr_particles_force(smoke, 1));
}

static void a_wrong_name_is_in_the_message_of_whatever_it_is_passed_to(void **state)
{
    lr_node *root = lr_group_create(*state);
    assert_refused(*state, lr_add_child(root, lr_find(root, "left")), "\"left\"");
    assert_refused(*state, lr_remove_child(root, lr_find(root, "right")), "\"right\"");
    assert_refused(*state, lr_state_set_transparent(lr_node_state(lr_find(root, "glass"))), "\"glass\"");
    assert_refused(*state, lr_add_child(root, lr_clone(lr_find(root, "tree"), LR_CLONE_DEEP)), "\"tree\"");
    lr_error error;
    assert_false(lr_save(lr_find(root, "hull"), temporary_path("hull.osgb"), NULL, &error));
    assert_contains(error.message, "\"hull\"");
    assert_false(lr_image_save(lr_render(lr_find(root, "mast"), NULL, NULL), temporary_path("mast.png"), &error));
    assert_contains(error.message, "\"mast\"");
    assert_null(lr_render(lr_find(root, "keel"), NULL, &error));
    assert_contains(error.message, "\"keel\"");
}

static void a_miss_leaves_no_old_error(void **state)
{
    lr_node *cards = create_cards(*state);
    lr_render_desc desc = front_view(LR_BACKEND_CPU);
    lr_renderer *renderer = lr_renderer_create(cards, &desc, NULL);
    lr_picker *picker = lr_picker_create(cards);
    lr_renderer_draw(renderer, &desc, NULL);
    assert_true(lr_picker_set_time(picker, 2, NULL) && lr_picker_time(picker) == 2);
    lr_hit hit;
    assert_refused(*state, lr_add_child(cards, cards), "cycle");
    assert_false(lr_pick(picker, (lr_vec3){9, -9, 0}, (lr_vec3){9, 9, 0}, &hit));
    assert_int_equal(lr_last_error(*state).code, LR_OK);
    assert_refused(*state, lr_add_child(cards, cards), "cycle");
    assert_false(lr_renderer_pick(renderer, 1, 1, &hit));
    assert_int_equal(lr_last_error(*state).code, LR_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(a_node_gives_back_what_it_was_given),
        CONTEXT_TEST(a_state_gives_back_its_own_values),
        CONTEXT_TEST(meshes_skins_clips_and_particles_give_back_theirs),
        CONTEXT_TEST(a_wrong_name_is_in_the_message_of_whatever_it_is_passed_to),
        CONTEXT_TEST(a_miss_leaves_no_old_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
