// What depends on the camera: culling, depth ranges, selectors, facing and positional state.
#include "draw_lists.h"

#define assert_vec3(v, ex, ey, ez) \
    (assert_near((v).x, ex, 1e-4), assert_near((v).y, ey, 1e-4), assert_near((v).z, ez, 1e-4))

static const char *names_from(fixture *f, double height)
{
    f->view = view_from(height);
    return drawn_names(f, 0);
}

static lr_node *add_plain(lr_node *parent, const char *name)
{
    lr_node *node = lr_add_child(parent, square_node(lr_context_of(parent), 1));
    lr_node_set_name(node, name);
    return node;
}

static void culling_agrees_with_geometry_far_from_the_origin(void **state)
{
    lr_node *root = lr_group_create(*state), *square = square_node(*state, 0.1f);
    for (int y = -40; y <= 40; y++)
        for (int x = -40; x <= 40; x++) add_at(root, square, 500000.01 + x, 4000000.02 + y, 0);
    fixture *f = open_fixture(root, view_from(0), NULL);
    f->view.params.view = lr_mat4_translation((lr_vec3){-500000, -4000000, -20.5});
    f->view.params.small_feature = 0;
    const lr_draw_list *list = build_at(f, 0);
    assert_int_equal(list->instance_count, 41 * 41);
    assert_int_equal(list->draw_count, 1);
    assert_vec3(origin_of(list, 0), -19.99, -19.98, -20.5);
    close_fixture(f);
}

static double depth_at(const lr_mat4 *projection, double ndc)
{
    lr_mat4 inverse;
    assert_true(lr_mat4_invert(*projection, &inverse));
    return -lr_mat4_point(inverse, (lr_vec3){0, 0, ndc}).z;
}

static void near_and_far_follow_what_is_seen(void **state)
{
    lr_node *root = lr_group_create(*state);
    add_named(root, "a", 0);
    add_named(root, "b", -90);
    add_named(root, "behind", 20);
    counting_backend backend = make_counting_backend();
    backend.base.reverses_depth = true;
    fixture *f = open_fixture(root, view_from(0), &backend.base);
    const double expected[][3] = {{10, 9.8, 102}, {0.001, 0.98 * 0.001, 1.02 * 90.001}};
    for (size_t i = 0; i < 2; i++) {
        f->view = view_from(expected[i][0]);
        assert_string_equal(drawn_names(f, 0), "ab");
        lr_mat4 projection = build_at(f, 0)->passes[0].projection;
        assert_near(depth_at(&projection, -1), expected[i][1], 1e-5);
        assert_near(depth_at(&projection, 1), expected[i][2], 1e-3);
    }
    f->view = view_from(10);
    f->view.params.projection = lr_mat4_orthographic(-5, 5, -5, 5, 0, 1);
    const lr_draw_list *list = build_at(f, 0);
    assert_near(depth_at(&list->passes[0].projection, -1), 8.2, 1e-3);
    assert_near(depth_at(&list->passes[0].projection, 1), 101.8, 1e-3);
    close_fixture(f);
}

// The measure is r / d * sqrt(2 (4 * 100 * 100)), which is 400 / d for this square.
static void small_features_go_at_two_pixels(void **state)
{
    lr_node *root = lr_group_create(*state), *square = add_named(root, "a", 0);
    fixture *f = open_fixture(root, view_from(0), NULL);
    assert_string_equal(names_from(f, 199), "a");
    assert_string_equal(names_from(f, 201), "");
    lr_node_set_culling(square, false);
    lr_transform_set_position(lr_child(root, 0), (lr_vec3){9000, 0, 0});
    assert_string_equal(names_from(f, 201), "a");
    close_fixture(f);
}

static void lods_choose_by_local_distance_or_by_size(void **state)
{
    lr_node *lod = lr_lod_create(*state, NULL), *root = lr_place(lod, lr_mat4_scaling((lr_vec3){2, 2, 2}));
    add_plain(lod, "a");
    add_plain(lod, "b");
    lr_lod_set_range(lod, 0, 0, 10);
    lr_lod_set_range(lod, 1, 8, 20);
    fixture *f = open_fixture(root, view_from(0), NULL);
    assert_string_equal(names_from(f, 15), "a");
    assert_string_equal(names_from(f, 19), "ab");
    assert_string_equal(names_from(f, 21), "b");
    assert_string_equal(names_from(f, 41), "");
    lr_lod_desc desc = lr_default_lod_desc();
    desc.measure = LR_LOD_PIXELS;
    lr_node_set_desc(lod, LR_NODE_LOD, &desc);
    assert_string_equal(names_from(f, 39), "");
    assert_string_equal(names_from(f, 41), "b");
    assert_string_equal(names_from(f, 101), "a");
    close_fixture(f);
}

static void the_nearest_level_stands_in_for_one_that_is_absent(void **state)
{
    lr_node *lod = lr_lod_create(*state, &(lr_lod_desc){LR_LOD_DISTANCE, LR_SPHERE_GIVEN, {{0, 0, 0}, 2}, true}),
            *levels[3];
    for (int i = 0; i < 3; i++)
        levels[i] =
            lr_lod_add(lod, lr_proxy_create(*state, &(lr_proxy_desc){"later", LR_PROXY_NEVER, .sphere.radius = -1}),
                       20 - 10 * i, 30 - 10 * i);
    fixture *f = open_fixture(lod, view_from(0), NULL);
    add_plain(levels[1], "middle");
    assert_string_equal(names_from(f, 25), "middle");
    assert_string_equal(names_from(f, 35), "");
    add_plain(levels[0], "coarse");
    assert_string_equal(names_from(f, 25), "coarse");
    assert_string_equal(names_from(f, 5), "middle");
    add_plain(levels[2], "fine");
    assert_string_equal(names_from(f, 5), "fine");
    lr_remove_child_at(levels[1], 0);
    assert_string_equal(names_from(f, 15), "coarse");
    close_fixture(f);
}

static void switches_sequences_and_masks_hide(void **state)
{
    lr_node *root = lr_group_create(*state), *choice = lr_add_child(root, lr_switch_create(*state));
    lr_node *sequence = lr_add_child(root, lr_sequence_create(*state, NULL));
    add_plain(choice, "a");
    lr_node_set_mask(add_plain(choice, "b"), 2);
    add_plain(sequence, "1");
    add_plain(sequence, "2");
    lr_node_set_mask(choice, 1);
    fixture *f = open_fixture(root, view_from(10), NULL);
    assert_string_equal(drawn_names(f, 0.5), "ab1");
    assert_true(lr_frame_is_moving(f->frame));
    lr_switch_select(choice, 1);
    assert_string_equal(drawn_names(f, 1.5), "b2");
    f->view.params.mask = 2;
    assert_string_equal(drawn_names(f, 2.5), "1");
    close_fixture(f);
}

static lr_vec3 axis_of(const lr_draw_list *list, int axis)
{
    return (lr_vec3){list->instances->rows[0][axis], list->instances->rows[1][axis], list->instances->rows[2][axis]};
}

static void billboards_face_the_camera(void **state)
{
    lr_billboard_desc desc = lr_default_billboard_desc();
    lr_node *board = lr_billboard_create(*state, &desc);
    add_plain(board, "a");
    lr_billboard_set_position(board, 0, (lr_vec3){100, 0, 0});
    fixture *f = open_fixture(board, view_from(0), NULL);
    f->view.params.view = lr_mat4_look_at((lr_vec3){104, 0, 3}, (lr_vec3){100, 0, 0}, (lr_vec3){0, 0, 1});
    for (desc.mode = LR_BILLBOARD_EYE; desc.mode <= LR_BILLBOARD_AXIS; desc.mode++) {
        lr_node_set_desc(board, LR_NODE_BILLBOARD, &desc);
        const lr_draw_list *list = build_at(f, 0);
        bool upright = desc.mode == LR_BILLBOARD_AXIS;
        assert_vec3(origin_of(list, 0), 0, 0, -5);
        assert_vec3(axis_of(list, 0), 1, 0, 0);
        assert_vec3(axis_of(list, 2), 0, upright ? 0.8 : 1, upright ? 0.6 : 0);
    }
    desc = (lr_billboard_desc){LR_BILLBOARD_WORLD, {0, 0, 1}, {0, 0, 1}};
    lr_node_set_desc(board, LR_NODE_BILLBOARD, &desc);
    assert_vec3(axis_of(build_at(f, 0), 2), 0, 0, 1);
    close_fixture(f);
}

static void auto_transforms_keep_their_size_within_limits(void **state)
{
    lr_auto_transform_desc desc = lr_default_auto_transform_desc();
    desc.scale_to_screen = true;
    lr_node *node = lr_auto_transform_create(*state, &desc);
    lr_add_child(node, square_node(*state, 20));
    fixture *f = open_fixture(node, view_from(0), NULL);
    f->view.params.view = lr_mat4_look_at((lr_vec3){40, 0, 30}, (lr_vec3){0, 0, 0}, (lr_vec3){0, 0, 1});
    double scale = 50 / (0.48 * 200 * sqrt(2));
    // The least scale, the greatest, the transition, and the result.
    const double cases[][4] = {
        {0, 9, 0, scale}, {1, 9, 0, 1}, {0, 0.25, 0, 0.25}, {2, 3, 0.25, 2}, {scale, 4 + scale, 0.25, scale + 0.25}};
    for (size_t i = 0; i < 5; i++) {
        desc.rotation = i % 2 ? LR_AUTO_TO_SCREEN : LR_AUTO_TO_CAMERA;
        desc.min_scale = cases[i][0];
        desc.max_scale = cases[i][1];
        desc.transition = cases[i][2];
        assert_true(lr_node_set_desc(node, LR_NODE_AUTO_TRANSFORM, &desc));
        const lr_draw_list *list = build_at(f, 0);
        assert_vec3(axis_of(list, 0), cases[i][3], 0, 0);
        assert_vec3(axis_of(list, 2), 0, 0, cases[i][3]);
    }
    close_fixture(f);
}

static lr_node *point_light(lr_context *context, lr_scope scope, double height)
{
    lr_light_desc desc = lr_default_light_desc();
    desc.light.position = (lr_vec4){0, 0, height, 1};
    desc.scope = scope;
    return lr_light_create(context, &desc);
}

static lr_vec4 light_of(const lr_draw_list *list, size_t batch)
{
    return state_of_draw(list, batch)->environment->values.lights[0].position;
}

static void the_last_light_wins_and_a_scoped_one_goes_with_each_path(void **state)
{
    lr_node *root = lr_group_create(*state), *lit = point_light(*state, LR_SCOPE_CHILDREN, 3);
    add_plain(root, "a");
    add_at(root, point_light(*state, LR_SCOPE_SCENE, 1), 0, 0, 0);
    lr_node *last = add_at(root, point_light(*state, LR_SCOPE_SCENE, 2), 5000, 0, 0);
    add_plain(lit, "b");
    lr_add_child(root, lit);
    lr_add_child(root, lr_place(lit, lr_mat4_scaling((lr_vec3){1, 1, -1})));
    fixture *f = open_fixture(root, view_from(10), NULL);
    const lr_draw_list *list = build_at(f, 0);
    assert_vec3(light_of(list, 0), 5000, 0, -8);
    assert_vec3(light_of(list, 1), 0, 0, -7);
    assert_vec3(light_of(list, 2), 0, 0, -13);
    lr_node_set_mask(last, 0);
    assert_vec3(light_of(build_at(f, 0), 0), 0, 0, -9);
    close_fixture(f);
}

static void a_camera_has_its_own_target_and_inherits_positional_state(void **state)
{
    lr_camera_desc desc = lr_default_camera_desc();
    desc.order = LR_CAMERA_BEFORE;
    desc.view = lr_mat4_translation((lr_vec3){0, 0, -0.5});
    desc.color_image = lr_image_create_target(*state, 32, 16, LR_PIXELS_RGBA);
    lr_node *root = lr_background_create(*state, (lr_color){1, 0, 0, 1});
    lr_add_child(root, point_light(*state, LR_SCOPE_SCENE, 2));
    lr_add_child(root, lr_clip_create(*state, &(lr_clip_desc){.planes[2] = {0, 0, 1, 1}, .used = 4}));
    add_plain(lr_add_child(root, lr_camera_create(*state, &desc)), "a");
    lr_state_set_image(lr_node_state(add_plain(root, "b")), desc.color_image);
    fixture *f = open_fixture(root, view_from(10), NULL);
    const lr_draw_list *list = build_at(f, 0);
    assert_int_equal(list->pass_count, 2);
    assert_ptr_equal(list->passes[0].target.outputs[LR_OUTPUT_COLOR], state_of_draw(list, 1)->pipeline->textures[0]);
    assert_int_equal(list->passes[0].viewport.width, 32);
    assert_true(list->passes[1].target.is_picture && list->passes[1].clear_color.r == 1);
    assert_vec3(light_of(list, 0), 0, 0, 1.5);
    assert_near(state_of_draw(list, 0)->environment->values.planes[2].w, 1.5, 1e-9);
    assert_near(state_of_draw(list, 1)->environment->values.planes[2].w, 11, 1e-9);
    lr_remove_child_at(root, 0);
    list = build_at(f, 0);
    assert_near(state_of_draw(list, 0)->environment->values.lights[0].diffuse.r, 0.8, 1e-6);
    close_fixture(f);
}

static void overrides_spare_what_is_protected(void **state)
{
    lr_node *root = lr_group_create(*state);
    lr_state_set_image(lr_node_state(root), lr_image_create(*state, 2, 2, LR_PIXELS_RGB, NULL));
    add_plain(root, "a");
    lr_state *kept = lr_node_state(add_plain(root, "b"));
    lr_state_set_polygon_mode(kept, LR_POLYGON_FILL);
    lr_state_set_priority(kept, LR_SETTING_COUNT, 0, LR_PROTECTED);
    fixture *f = open_fixture(root, view_from(10), NULL);
    assert_int_equal(build_at(f, 0)->states->pipeline->pipeline->sampler_count, 1);
    f->view.params.overrides =
        (lr_overrides){LR_POLYGON_LINES, .no_lighting = true, .no_textures = true, .no_headlight = true};
    const lr_draw_list *list = build_at(f, 0);
    const lr_pipeline *forced = state_of_draw(list, 0)->pipeline->pipeline;
    assert_int_equal(forced->sampler_count, 0);
    assert_false(lr_settings_on(&forced->settings, LR_MODE_LIGHTING, 0));
    assert_int_equal(forced->raster.polygon_modes.front, LR_POLYGON_LINES);
    assert_int_equal(state_of_draw(list, 1)->pipeline->pipeline->raster.polygon_modes.front, LR_POLYGON_FILL);
    assert_true(list->states->environment->values.lights_given == 1 &&
                list->states->environment->values.lights[0].diffuse.r == 0);
    close_fixture(f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(culling_agrees_with_geometry_far_from_the_origin),
        CONTEXT_TEST(near_and_far_follow_what_is_seen),
        CONTEXT_TEST(small_features_go_at_two_pixels),
        CONTEXT_TEST(lods_choose_by_local_distance_or_by_size),
        CONTEXT_TEST(the_nearest_level_stands_in_for_one_that_is_absent),
        CONTEXT_TEST(switches_sequences_and_masks_hide),
        CONTEXT_TEST(billboards_face_the_camera),
        CONTEXT_TEST(auto_transforms_keep_their_size_within_limits),
        CONTEXT_TEST(the_last_light_wins_and_a_scoped_one_goes_with_each_path),
        CONTEXT_TEST(a_camera_has_its_own_target_and_inherits_positional_state),
        CONTEXT_TEST(overrides_spare_what_is_protected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
