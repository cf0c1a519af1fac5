// A frame over time: animation, components, records, memory and limits.
#include "base/object.h"
#include "draw_lists.h"
#include "platform/system.h"
#include "scene/node.h"
#include <stdlib.h>

static lr_path *path_along_x(lr_context *context, double distance)
{
    lr_path_key keys[2] = {{0, lr_default_pose()}, {10, lr_default_pose()}};
    keys[1].pose.position.x = distance;
    keys[1].pose.rotation = lr_quat_from_axis((lr_vec3){0, 0, 1}, 150);
    return lr_path_create(context, keys, 2, LR_LOOP_SWING);
}

// Enough to move in bulk and on all threads. Mover i ends at x = i.
static lr_node *make_swarm(lr_context *context)
{
    lr_node *root = lr_group_create(context), *square = square_node(context, 0.2f);
    for (int i = 0; i < 3000; i++) lr_transform_follow(add_at(root, square, 0, 0, 0), path_along_x(context, i), 1, 0);
    return root;
}

static void a_swarm_is_culled_where_it_is(void **state)
{
    lr_node *root = make_swarm(*state);
    fixture *f = open_fixture(root, view_from(20.4), NULL);
    assert_int_equal(build_at(f, 0)->instance_count, 3000);
    assert_int_equal(build_at(f, 10)->instance_count, 21);
    const lr_draw_list *list = build_at(f, 3);
    lr_mat4 expected = lr_transform_matrix(lr_child(root, 7), 3);
    for (int i = 0; i < 8; i++) assert_near(list->instances[7].rows[i % 2][i / 2], expected.m[i / 2 * 4 + i % 2], 1e-6);

    lr_remove_child_at(root, 5);
    assert_int_equal(build_at(f, 10)->instance_count, 20);
    lr_hit hit;
    assert_true(pick_pixel(f->frame, 100 + 100 * 7 / 20.4, 100, &hit));
    assert_near(hit.point.x, 7, 1e-6);
    for (int i = 0; i < 4000; i++) add_at(root, hit.node, -500, 0, 0);
    assert_int_equal(build_at(f, 15)->instance_count, 41);
    close_fixture(f);
}

static void a_path_that_has_ended_needs_no_more_frames(void **state)
{
    lr_node *root = lr_group_create(*state);
    lr_path_key keys[2] = {{0, lr_default_pose()}, {1, lr_default_pose()}};
    lr_path *path = lr_path_create(*state, keys, 2, LR_LOOP_ONCE);
    lr_node *outer = add_at(root, lr_transform_create(*state), 0, 0, 0);
    lr_transform_follow(outer, path, 1, 0);
    lr_transform_follow(lr_child(outer, 0), path, 0.5, 0);
    fixture *f = open_fixture(root, view_from(10), NULL);
    for (int time = 0; time < 4; time++) {
        build_at(f, time);
        assert_int_equal(lr_frame_is_moving(f->frame), time < 2);
    }
    close_fixture(f);
}

static void slide(lr_node *node, double time, void *user)
{
    (void)user;
    lr_transform_set_position(node, (lr_vec3){5 * time, 0, 0});
}

static void framing_does_not_depend_on_earlier_frames(void **state)
{
    lr_node *root = lr_group_create(*state);
    lr_node_on_update(add_at(root, square_node(*state, 1), 0, 0, 0), slide, NULL);
    lr_render_desc desc = lr_default_render_desc();
    desc.backend = LR_BACKEND_CPU;
    desc.width = desc.height = 32;
    lr_renderer *renderer = lr_renderer_create(root, &desc, NULL);
    for (int time = 10; time >= 0; time -= 5) {
        desc.time = time;
        lr_vec3 pixel;
        assert_true(lr_renderer_draw(renderer, &desc, NULL) &&
                    lr_renderer_project(renderer, 0, (lr_vec3){5 * time, 0, 0}, &pixel));
        assert_near(pixel.x, 16, 1e-3);
    }
    lr_release(renderer);
}

static void a_steady_frame_allocates_nothing(void **state)
{
    (void)state;
    _Atomic size_t allocations = 0;
    lr_context *context = create_counting_context(2, &allocations);
    lr_node *root = make_swarm(context), *glass = add_named(root, "glass", 1);
    lr_state_set_transparent(lr_node_state(glass));
    fixture *f = open_fixture(root, view_from(20), NULL);
    f->view.params.overrides.shadows = true;
    for (int step = 0; step < 400; step++) {
        if (step == 200) allocations = 0;
        lr_transform_set_position(lr_child(root, 3000), (lr_vec3){step % 5, 0, 0});
        build_at(f, step % 20 * 0.01);
    }
    assert_int_equal(allocations, 0);
    close_fixture(f);
    lr_context_destroy(context);
}

static void *measured_reallocate(void *total, void *block, size_t size)
{
    *(size_t *)total -= block ? lr_heap_block_size(block) : 0;
    if (!size) free(block);
    block = size ? realloc(block, size) : NULL;
    *(size_t *)total += block ? lr_heap_block_size(block) : 0;
    return block;
}

static void memory_stays_flat_as_nodes_come_and_go(void **state)
{
    (void)state;
    size_t total = 0, early = 0;
    lr_context *context =
        lr_context_create(&(lr_context_desc){.threads = 1, .reallocate = measured_reallocate, .user = &total});
    lr_node *root = lr_group_create(context);
    counting_backend backend = make_counting_backend();
    fixture *f = open_fixture(root, view_from(30), &backend.base);
    for (uint64_t step = 0, seed = 1; step < 10000; step++) {
        lr_node *node = square_node(context, 1);
        lr_image *image = lr_image_create(context, 1, 1, LR_PIXELS_RGB, NULL);
        lr_state_set_image(lr_node_state(node), image);
        add_at(root, node, between(&seed, -9, 9), between(&seed, -9, 9), 0);
        lr_release(image);
        lr_release(node);
        if (step >= 20) lr_remove_child_at(root, roll(&seed, 20));
        count_records(&backend, build_at(f, 0));
        if (step == 1000) early = total;
    }
    assert_true(total < early + 8192);
    assert_true(backend.meshes == 20 && backend.textures == 20 && backend.pipelines == 20);
    close_fixture(f);
    lr_context_destroy(context);
}

static void records_follow_edits_and_survive_a_move(void **state)
{
    lr_node *root = lr_group_create(*state), *square = add_named(root, "a", 0);
    lr_image *image = lr_image_create(*state, 1, 1, LR_PIXELS_RGB, NULL);
    lr_state_set_image(lr_node_state(square), image);
    fixture *f = open_fixture(root, view_from(10), NULL);
    const lr_draw_list *list = build_at(f, 0);
    lr_mesh_draw before = list->draws[0];
    const lr_pipeline_record *pipeline = list->states->pipeline;
    assert_int_equal(list->new_texture_count, 1);
    assert_false(lr_frame_is_moving(f->frame));

    add_at(root, square, 1, 0, 0);
    lr_remove_child_at(root, 0);
    lr_mesh_set_floats(lr_node_mesh(square), LR_POSITION, (float[]){0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 2, 0}, 4, 3);
    assert_true(lr_frame_is_moving(f->frame));
    list = build_at(f, 0);
    assert_true(list->draws->mesh == before.mesh && list->states->pipeline == pipeline);
    assert_true(before.mesh->version == 2 && before.mesh->layout_version == 1 && list->new_texture_count == 0);
    lr_mesh_add(lr_node_mesh(square), LR_POINTS, NULL, 4);
    assert_int_equal(build_at(f, 0)->draw_count, 2);
    assert_int_equal(before.mesh->layout_version, 2);

    assert_false(lr_frame_is_moving(f->frame));
    lr_image_edit(image);
    assert_true(lr_frame_is_moving(f->frame));
    close_fixture(f);
}

static void a_frame_that_falls_behind_starts_afresh(void **state)
{
    lr_node *root = lr_group_create(*state);
    add_named(root, "a", 0);
    fixture *f = open_fixture(root, view_from(10), NULL);
    build_at(f, 0);
    for (int i = 0; i < 200000; i++) lr_node_set_mask(root, 1 + i % 2);
    add_named(root, "b", 0);
    assert_string_equal(drawn_names(f, 0), "ab");
    close_fixture(f);
}

typedef struct spy {
    lr_component component;
    int updates, works;
    double x_now, x_later;
    bool on;
    lr_geometry *geometry;
} spy;

static void update_spy(lr_component *component, const lr_tick *tick)
{
    spy *own = (spy *)component;
    own->updates++;
    own->on = tick->is_on(tick);
    own->x_now = tick->world.m[12];
    own->x_later = tick->world_at(tick, tick->time + 1).m[12];
}

static void work_spy(lr_component *component) { ((spy *)component)->works++; }

static void place_spy(const lr_component *component, const lr_node_in_view *seen, lr_mat4 *model_view)
{
    (void)component;
    model_view->m[13] = seen->viewport.width / 100.0;
}

static const lr_geometry *generate_spy(lr_component *component, const lr_node_in_view *seen, const lr_mat4 *model_view,
                                       lr_arena *arena)
{
    (void)seen, (void)arena;
    return model_view->m[12] > 0 ? ((spy *)component)->geometry : NULL;
}

static void components_update_once_and_shape_each_view(void **state)
{
    static const lr_component_class type = {
        {"spy", NULL}, .update = update_spy, .work = work_spy, .place = place_spy, .generate = generate_spy};
    spy *own = lr_object_create(*state, &type.base, sizeof *own);
    own->geometry = lr_geometry_create(square_mesh(*state, 3));
    lr_node *root = lr_switch_create(*state), *square = square_node(*state, 1);
    lr_transform_follow(add_at(root, square, 0, 0, 0), path_along_x(*state, 10), 1, 0);
    add_at(root, square, -1, 0, 0);
    fixture *f = open_fixture(root, view_from(10), NULL);
    build_at(f, 0);
    lr_node_add_component(square, &own->component);
    const lr_draw_list *list = build_at(f, 2);
    assert_true(own->updates == 1 && own->works == 1 && own->on);
    assert_near(own->x_now, 2, 1e-9);
    assert_near(own->x_later, 3, 1e-9);
    assert_int_equal(list->instance_count, 1);
    assert_near(origin_of(list, 0).y, 2, 0);
    assert_true(list->draws->mesh->transient && list->draws->mesh->geometry == own->geometry);
    lr_switch_set(root, 0, false);
    assert_int_equal(build_at(f, 2)->instance_count, 0);
    assert_false(own->on);
    close_fixture(f);
    lr_geometry_free(*state, own->geometry);
}

static void remove_self(lr_node *node, double time, void *parent)
{
    if (time > 1) lr_remove_child(parent, node);
}

static void a_callback_may_remove_its_own_node(void **state)
{
    lr_node *root = lr_group_create(*state);
    add_named(root, "a", 0);
    add_named(root, "b", 0);
    lr_node_on_update(lr_child(root, 0), remove_self, root);
    fixture *f = open_fixture(root, view_from(10), NULL);
    assert_string_equal(drawn_names(f, 0), "ab");
    assert_true(lr_frame_is_moving(f->frame));
    assert_string_equal(drawn_names(f, 2), "b");
    assert_false(lr_frame_is_moving(f->frame));
    close_fixture(f);
}

static lr_node *stack_on(lr_node *node, int levels, int copies)
{
    for (; levels > 0; levels--) {
        lr_node *child = node;
        node = lr_place(child, lr_mat4_translation((lr_vec3){0.001, 0, 0}));
        for (int i = 1; i < copies; i++) lr_add_child(node, child);
    }
    return node;
}

static void limits_are_refused_until_the_scene_is_mended(void **state)
{
    lr_node *root = lr_group_create(*state), *square = square_node(*state, 1);
    lr_lod_add(lr_add_child(root, lr_lod_create(*state, NULL)), stack_on(square, 1000, 1), 0, 100);
    fixture *f = open_fixture(root, view_from(10), NULL);
    lr_node *excesses[] = {stack_on(square, 60, 2), stack_on(square, LR_MAX_DEPTH, 1)};
    for (int i = 0; i < 2; i++) {
        lr_error error;
        lr_add_child(root, excesses[i]);
        assert_false(lr_frame_update(f->frame, 0, &error));
        assert_int_equal(error.code, LR_ERROR_LIMIT);
        assert_null(try_to_build(f->frame, &f->view, &error));
        lr_remove_child(root, excesses[i]);
        assert_near(origin_of(build_at(f, 0), 0).x, 1, 1e-6);
    }
    close_fixture(f);
}

static bool build_some_scene(lr_node *root)
{
    lr_context *context = lr_context_of(root);
    lr_light_desc light = lr_default_light_desc();
    light.scope = LR_SCOPE_CHILDREN;
    light.shadows = true;
    lr_camera_desc camera = lr_default_camera_desc();
    camera.color_image = lr_image_create_target(context, 4, 4, LR_PIXELS_RGBA);
    lr_texture cube = lr_default_texture(lr_image_create(context, 1, 1, LR_PIXELS_RGB, NULL));
    cube.kind = LR_TEXTURE_CUBE;
    for (int i = 1; i < 6; i++) cube.images[i] = cube.images[0];
    lr_node *square = square_node(context, 1);
    return square && camera.color_image && cube.images[0] && lr_state_set_texture(lr_node_state(square), 0, &cube) &&
           lr_state_set_transparent(lr_node_state(square)) &&
           lr_lod_add(lr_add_child(root, lr_lod_create(context, NULL)), square, 0, 100) &&
           lr_add_child(lr_add_child(root, lr_light_create(context, &light)), square) &&
           lr_add_child(lr_add_child(root, lr_camera_create(context, &camera)), square) &&
           add_at(root, square, 1, 0, 0);
}

static bool draw_and_edit(lr_context *context, void *user)
{
    (void)user;
    lr_node *root = lr_group_create(context);
    lr_frame *frame = root ? lr_frame_create(root) : NULL;
    test_view view = view_from(10);
    view.params.overrides.polygon_mode = LR_POLYGON_LINES;
    lr_hit hit;
    bool done = frame;
    for (int round = 0; round < 2 && done; round++)
        done = build_some_scene(root) && lr_remove_child_at(root, 3) && lr_frame_update(frame, 0, NULL) &&
               try_to_build(frame, &view, NULL) && pick_pixel(frame, 100, 100, &hit);
    lr_frame_destroy(frame);
    return done;
}

static void every_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(draw_and_edit, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(a_swarm_is_culled_where_it_is),
        CONTEXT_TEST(a_path_that_has_ended_needs_no_more_frames),
        CONTEXT_TEST(framing_does_not_depend_on_earlier_frames),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(memory_stays_flat_as_nodes_come_and_go),
        CONTEXT_TEST(records_follow_edits_and_survive_a_move),
        CONTEXT_TEST(a_frame_that_falls_behind_starts_afresh),
        CONTEXT_TEST(components_update_once_and_shape_each_view),
        CONTEXT_TEST(a_callback_may_remove_its_own_node),
        CONTEXT_TEST(limits_are_refused_until_the_scene_is_mended),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
