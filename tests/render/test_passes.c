// What a frame's passes make, on both back ends: several views, several outputs, floats, long ranges of depth, and the
// material table.
#include "draw_lists.h"

enum { SIDE = 96, ALL_OUTPUTS = (1 << LR_OUTPUT_COUNT) - 1 };

static fixture *square_picture(void **state)
{
    fixture *f = *state;
    f->view = plain_view(SIDE, SIDE);
    f->time = 1;
    return f;
}

static lr_view_params looking(lr_vec3 camera, lr_vec3 center, lr_vec3 up)
{
    lr_view_params view = plain_view(SIDE, SIDE).params;
    view.view = lr_mat4_look_at(camera, center, up);
    view.projection = lr_mat4_perspective(90, 1, 1, 1000);
    view.small_feature = 0;
    return view;
}

static lr_view_params from_above(double height)
{
    return looking((lr_vec3){0, 0, height}, (lr_vec3){0, 0, 0}, (lr_vec3){0, 1, 0});
}

static lr_node *add_square(fixture *f, float half, lr_vec3 at, lr_color color)
{
    lr_node *square = square_node(f->context, half);
    lr_state_set_color(lr_node_state(square), color);
    lr_state_enable(lr_node_state(square), LR_MODE_LIGHTING, false);
    add_at(f->root, square, at.x, at.y, at.z);
    return square;
}

static size_t pixel(int x, int y) { return (size_t)y * SIDE + (size_t)x; }
enum { MIDDLE = SIDE / 2 * SIDE + SIDE / 2 };

// All that has a result for each view: an LOD, a billboard, masks, scoped and shadowing lights, particles, a scissor, a
// camera that draws into a texture, and an overlay.
static void build_busy_scene(fixture *f)
{
    lr_context *context = f->context;
    lr_light_desc light = lr_default_light_desc();
    light.light.position = (lr_vec4){1, 1, 3, 0};
    light.shadows = true;
    lr_add_child(f->root, lr_light_create(context, &light));
    lr_add_child(f->root, lr_quad_create(context, 12, 12, 1));
    lr_node *lod = lr_lod_create(context, NULL), *board = lr_billboard_create(context, NULL);
    lr_lod_add(lod, lr_torus_create(context, 1, 0.3, 16, 8), 0, 7);
    lr_lod_add(lod, lr_box_create(context, (lr_vec3){1, 1, 1}), 7, 100);
    add_at(f->root, lod, 0, 0, 1);
    lr_add_child(board, lr_box_create(context, (lr_vec3){1, 0.1, 2}));
    lr_node_set_mask(add_at(f->root, board, 2, 1, 1), 2);
    light.scope = LR_SCOPE_CHILDREN;
    light.light.diffuse = (lr_color){1, 0, 0, 1};
    lr_node *lit = lr_light_create(context, &light);
    lr_state_set_scissor(lr_node_state(lr_add_child(lit, lr_child(lod, 0))), (lr_rect){4, 4, 30, 22});
    add_at(f->root, lit, -2, -1, 1);
    const lr_preset_desc fire = lr_default_preset_desc(LR_PRESET_FIRE);
    add_at(f->root, lr_preset_create(context, &fire), 1, -2, 0);

    lr_camera_desc camera = lr_default_camera_desc();
    camera.order = LR_CAMERA_BEFORE;
    camera.absolute = false;
    camera.clear.buffers = LR_CLEAR_COLOR | LR_CLEAR_DEPTH;
    camera.color_image = lr_image_create_target(context, 32, 32, LR_PIXELS_RGBA);
    lr_add_child(lr_add_child(f->root, lr_camera_create(context, &camera)), lod);
    lr_state_set_image(lr_node_state(add_square(f, 1, (lr_vec3){-2, 2, 0.5}, (lr_color){1, 1, 1, 1})),
                       camera.color_image);
    lr_camera_desc overlay = lr_default_camera_desc();
    overlay.pixels = true;
    lr_add_child(lr_add_child(f->root, lr_camera_create(context, &overlay)), square_node(context, 5));
}

// Distances may differ in rounding, since one view with a long range makes OpenGL's depth buffer hold floats for all.
static void assert_same_in(const picture *a, const picture *b, lr_rect box)
{
    size_t covered = 0;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++) {
            size_t i = pixel(x, y);
            if (a->colors[i] != b->colors[i] || a->ids[i] != b->ids[i] ||
                fabsf(a->distances[i] - b->distances[i]) > 1e-4f)
                fail_msg("(%d, %d) has %08x, id %u and distance %g, not %08x, %u and %g", x, y, b->colors[i], b->ids[i],
                         b->distances[i], a->colors[i], a->ids[i], a->distances[i]);
            covered += a->ids[i] != 0;
        }
    assert_true(covered > (size_t)(box.width * box.height) / 8);
}

static void each_of_four_views_equals_that_view_alone(void **state)
{
    fixture *f = square_picture(state);
    build_busy_scene(f);
    const lr_vec3 cameras[] = {{0, -5, 4}, {9, 2, 6}, {-3, 3, 3}, {0.5, -4, 12}};
    lr_view_params views[4];
    for (int i = 0; i < 4; i++) {
        views[i] = looking(cameras[i], (lr_vec3){0, 0, 0}, (lr_vec3){0, 0, 1});
        views[i].viewport = (lr_rect){i % 2 * 50, i / 2 * 48, 45, 47};
        views[i].outputs = ALL_OUTPUTS;
        views[i].distances = true;
    }
    views[1].mask = 1;
    views[2].overrides = (lr_overrides){.no_lighting = true, .no_textures = true};
    views[3].background.g = 1;
    draw_views(f, views, 4);
    keep_picture(f);
    assert_int_equal(f->kept.colors[pixel(47, 10)], 0);
    for (int i = 0; i < 4; i++) {
        draw_views(f, &views[i], 1);
        assert_same_in(&f->drawn, &f->kept, views[i].viewport);
        assert_int_equal(f->drawn.colors[pixel(views[3 - i].viewport.x + 20, views[3 - i].viewport.y + 20)], 0);
    }

    draw_views(f, views, 4);
    for (int i = 0; i < 4; i++) {
        lr_hit hit;
        const int x = views[i].viewport.x + 30, y = views[i].viewport.y + 17;
        assert_true(lr_frame_pick_pixel(f->frame, x + 0.5, y + 0.5, &hit, NULL));
        assert_int_equal(hit.id, f->drawn.ids[pixel(x, y)]);
    }
}

#define HASH_OF(list, seed) lr_hash((list).items, (list).count * sizeof *(list).items, seed)

static uint64_t hash_records(const lr_compiled *s)
{
    uint64_t hash = HASH_OF(s->draw_instances, HASH_OF(s->node_instances, HASH_OF(s->conditions, HASH_OF(s->lods, 0))));
    return HASH_OF(s->state_paths, HASH_OF(s->resolved_states, HASH_OF(s->subtrees, HASH_OF(s->meshes, hash))));
}

static void views_write_nothing_into_the_compiled_scene(void **state)
{
    fixture *f = square_picture(state);
    build_busy_scene(f);
    const lr_view_params views[] = {from_above(5), from_above(20),
                                    looking((lr_vec3){4, 4, 1}, (lr_vec3){0, 0, 0}, (lr_vec3){0, 0, 1})};
    draw_views(f, views, 3); // This flattens every mesh.
    const uint64_t before = hash_records(lr_frame_scene(f->frame));
    for (size_t i = 0; i < 3; i++) {
        f->view.params = views[i];
        assert_non_null(try_to_build(f->frame, &f->view, NULL));
        assert_true(hash_records(lr_frame_scene(f->frame)) == before);
    }
}

static void an_override_keeps_the_other_pipelines(void **state)
{
    fixture *f = square_picture(state);
    add_square(f, 1, (lr_vec3){0, 0, 0}, (lr_color){1, 0, 0, 1});
    lr_view_params views[2] = {from_above(5), from_above(5)};
    views[1].overrides.polygon_mode = LR_POLYGON_LINES;
    for (int i = 0; i < 8; i++) {
        if (i == 4) f->allocations = 0;
        draw_views(f, &views[i % 2], 1);
        assert_int_equal(f->drawn.colors[pixel(45, 52)], i % 2 ? 0xFF000000 : 0xFF0000FF);
    }
    assert_int_equal(f->allocations, 0);
}

static void one_pass_fills_every_output(void **state)
{
    fixture *f = square_picture(state);
    lr_node *square = add_square(f, 2, (lr_vec3){0, 0, 0}, (lr_color){0, 1, 0, 1});
    lr_view_params view = from_above(5);
    view.outputs = ALL_OUTPUTS;
    for (int degrees = 30; degrees < 360; degrees += 180) { // The second shows its back.
        lr_transform_set_rotation(lr_child(f->root, 0), lr_quat_from_axis((lr_vec3){0, 1, 0}, degrees));
        const lr_draw_list *list = draw_views(f, &view, 1);
        assert_int_equal(list->pass_count, 1);
        assert_int_equal(f->drawn.colors[MIDDLE], 0xFF00FF00);
        assert_true(f->drawn.ids[MIDDLE] == list->ids[0] && node_of(f, list, 0) == square);
        const double normal[] = {0.5, 0, sqrt(0.75)};
        for (int k = 0; k < 3; k++) assert_near(f->drawn.normals[MIDDLE][k], normal[k], 1e-3);
        assert_true(f->drawn.ids[0] == 0 && f->drawn.normals[0][2] == 0);
    }

    view.outputs = 1u << LR_OUTPUT_NORMAL;
    const lr_program *program = draw_views(f, &view, 1)->states->pipeline->pipeline->program;
    assert_null(lr_frame_picture(f->frame).outputs[LR_OUTPUT_COLOR]);
    for (size_t i = 0; i < lr_program_size(program); i++)
        assert_int_not_equal(program->instructions[i].op, LR_OP_MATERIAL);
    assert_near(f->drawn.normals[MIDDLE][0], 0.5, 1e-3);
}

static void floats_add_up_past_one(void **state)
{
    fixture *f = square_picture(state);
    for (int i = 0; i < 3; i++)
        lr_state_set_blend(lr_node_state(add_square(f, 2, (lr_vec3){0, 0, 0.1 * i}, (lr_color){0.7f, 0.001f, 0, 1})),
                           LR_ONE, LR_ONE);
    lr_view_params view = from_above(5);
    view.background.b = 4;
    f->view.color_format = LR_PIXELS_RGBA_FLOAT;
    for (f->view.samples = 1; f->view.samples <= 4; f->view.samples += 3) {
        draw_views(f, &view, 1);
        const lr_color sum = f->drawn.floats[MIDDLE];
        assert_near(sum.r, 2.1f, 1e-5);
        assert_near(sum.g, 0.003f, 1e-5);
        assert_near(sum.b, 4, 1e-5);
    }
}

static void a_camera_keeps_floats_in_a_float_image(void **state)
{
    fixture *f = square_picture(state);
    lr_camera_desc camera = lr_default_camera_desc();
    camera.order = LR_CAMERA_BEFORE;
    camera.clear = (lr_clear_desc){{6, 0.5f, 0, 1}, LR_CLEAR_COLOR | LR_CLEAR_DEPTH};
    camera.color_image = lr_image_create_target(f->context, 8, 8, LR_PIXELS_RGBA_FLOAT);
    lr_add_child(f->root, lr_camera_create(f->context, &camera));
    lr_state_set_image(lr_node_state(add_square(f, 2, (lr_vec3){0, 0, 0}, (lr_color){0.1f, 1, 1, 1})),
                       camera.color_image);
    lr_view_params view = from_above(5);
    draw_views(f, &view, 1);
    assert_near(color_at(f, SIDE / 2, SIDE / 2).r, 0.6, 0.01);
    assert_near(color_at(f, SIDE / 2, SIDE / 2).g, 0.5, 0.01);
}

static lr_node *add_wall(fixture *f, double distance, float half, lr_color color)
{
    lr_node *wall = add_square(f, half, (lr_vec3){0, distance, 1.7}, color);
    lr_transform_set_rotation(lr_child(f->root, lr_child_count(f->root) - 1),
                              lr_quat_from_axis((lr_vec3){1, 0, 0}, 90));
    return wall;
}

static lr_view_params standing_on_wide_ground(fixture *f)
{
    add_square(f, 40000, (lr_vec3){0, 0, 0}, (lr_color){0, 1, 0, 1});
    lr_view_params view = looking((lr_vec3){0, 0, 1.7}, (lr_vec3){0, 1, 1.7}, (lr_vec3){0, 0, 1});
    view.distances = true;
    return view;
}

static bool can_slice(const fixture *f) { return f->backend_kind == LR_BACKEND_GL; }

static void the_ground_reaches_from_the_feet_to_the_horizon(void **state)
{
    fixture *f = square_picture(state);
    const lr_view_params view = standing_on_wide_ground(f);
    add_wall(f, 0.1, 0.005f, (lr_color){1, 0, 0, 1});
    for (int reverses = 1; reverses >= !can_slice(f); reverses--) {
        f->backend->reverses_depth = reverses;
        const lr_draw_list *list = draw_views(f, &view, 1);
        assert_int_equal(list->passes[0].reversed_depth, reverses);
        for (int y = 0; y < SIDE / 2; y++) {
            const double pixels_below_horizon = 1.7 * (SIDE / 2.0) / f->drawn.distances[pixel(10, y)];
            assert_int_equal(f->drawn.colors[pixel(10, y)], 0xFF00FF00);
            // In a slice, the float z of a corner 40 km away is only good to 4% of the near distance.
            assert_near(pixels_below_horizon / (SIDE / 2.0 - y - 0.5), 1, reverses ? 0.005 : 0.04);
        }
        assert_near(f->drawn.distances[pixel(10, SIDE / 2)], 0, 0);
        assert_int_equal(f->drawn.colors[MIDDLE], 0xFF0000FF);
        assert_near(f->drawn.distances[MIDDLE], 0.1, 1e-5);
        lr_hit hit;
        assert_true(lr_frame_pick_pixel(f->frame, 48.5, 48.5, &hit, NULL));
        assert_near(hit.point.y, 0.1, 1e-9);
    }
}

static void reversed_depth_tells_far_surfaces_apart(void **state)
{
    fixture *f = square_picture(state);
    const lr_view_params view = standing_on_wide_ground(f);
    add_wall(f, 30000.1, 3000, (lr_color){1, 0, 0, 1});
    add_wall(f, 30000, 3000, (lr_color){0, 0, 1, 1});
    lr_node *decal = add_wall(f, 30000, 700, (lr_color){1, 1, 1, 1});
    lr_state_set_polygon_offset(lr_node_state(decal), -1, -1);
    draw_views(f, &view, 1);
    assert_int_equal(f->drawn.colors[pixel(51, 51)], 0xFFFF0000);
    assert_near(f->drawn.distances[pixel(51, 51)], 30000, 0.02);
    assert_int_equal(f->drawn.colors[MIDDLE], 0xFFFFFFFF);
}

static void an_offset_leaves_wide_ground_its_horizon(void **state)
{
    fixture *f = square_picture(state);
    const lr_view_params view = standing_on_wide_ground(f);
    lr_state_set_polygon_offset(lr_node_state(f->root), 0, 40);
    draw_views(f, &view, 1);
    for (int y = 0; y < SIDE / 2; y++) assert_int_equal(f->drawn.colors[pixel(10, y)], 0xFF00FF00);
}

// A sky that stays behind everything, a near wall, and a far label that is drawn last, over everything.
static void long_ranges_keep_the_order_and_each_state_s_depths(void **state)
{
    fixture *f = square_picture(state);
    const lr_view_params view = standing_on_wide_ground(f);
    lr_state_set(lr_node_state(add_wall(f, 1, 5, (lr_color){0, 0, 1, 1})), LR_SETTING_DEPTH, 0,
                 &(lr_depth){LR_LESS_OR_EQUAL, 1, 1, true});
    add_wall(f, 2, 0.5f, (lr_color){1, 0, 0, 1});
    lr_state *label = lr_node_state(add_wall(f, 1000, 50, (lr_color){1, 1, 1, 1}));
    lr_state_enable(label, LR_MODE_DEPTH_TEST, false);
    lr_state_set_bin(label, 1, LR_SORT_BY_STATE);
    for (int reverses = 1; reverses >= !can_slice(f); reverses--) {
        f->backend->reverses_depth = reverses;
        draw_views(f, &view, 1);
        assert_int_equal(f->drawn.colors[MIDDLE], 0xFFFFFFFF);
        assert_int_equal(f->drawn.colors[pixel(55, 55)], 0xFF0000FF);
        assert_int_equal(f->drawn.colors[pixel(5, 47)], 0xFF00FF00);
    }
}

static void use_shader(lr_node *node, lr_stage stage, const char *text)
{
    const lr_shader_desc desc = {.sources = &(lr_shader_source){stage, text, NULL}, .source_count = 1};
    assert_true(lr_state_set_shader(lr_node_state(node), lr_shader_create(lr_context_of(node), &desc)));
}

// The split lies 20 m away. The ground is translucent, so a gap is black and an overlap is brighter.
static void the_slices_meet_on_a_triangle_that_reaches_the_horizon(void **state)
{
    fixture *f = square_picture(state);
    lr_node *ground = add_square(f, 40000, (lr_vec3){0, 0, 0}, (lr_color){0, 0.2f, 0, 1});
    lr_state_set_blend(lr_node_state(ground), LR_ONE, LR_ONE);
    f->backend->reverses_depth = false;
    for (int i = 0; i < 24; i++) {
        if (i == 8) use_shader(ground, LR_STAGE_FRAGMENT, "void main() { gl_FragColor = gl_FrontMaterial.diffuse; }");
        if (i == 16)
            use_shader(ground, LR_STAGE_VERTEX,
                       "void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color; }");
        const lr_vec3 camera = {123.4 * i, -77.7 * i, 1.7}, ahead = {25 * cos(i), 25 * sin(i), -1.7};
        lr_view_params view = looking(camera, lr_add(camera, ahead), (lr_vec3){0, 0, 1});
        view.projection = lr_mat4_perspective(6, 1, 1, 1000);
        assert_true(draw_views(f, &view, 1)->pass_count > 2);
        assert_int_equal(count_rgb(f, 0), 0);
        assert_in_range(count_rgb(f, 0x003300), SIDE * (SIDE - 1), SIDE * SIDE);
    }
}

static void a_depth_range_works_the_same_in_a_long_view(void **state)
{
    fixture *f = square_picture(state);
    const lr_view_params view = standing_on_wide_ground(f);
    const lr_depth in_front = {LR_LESS, 0, 0.5f, true}, behind = {LR_LESS, 0.9999f, 0.9999f, true};
    lr_state_set(lr_node_state(add_wall(f, 30000, 30000, (lr_color){1, 1, 1, 1})), LR_SETTING_DEPTH, 0, &behind);
    lr_state_set(lr_node_state(add_wall(f, 3000, 500, (lr_color){1, 0, 0, 1})), LR_SETTING_DEPTH, 0, &in_front);
    lr_state_set(lr_node_state(add_wall(f, 2000, 500, (lr_color){0, 0, 1, 1})), LR_SETTING_DEPTH, 0, &in_front);
    add_wall(f, 500, 200, (lr_color){1, 1, 0, 1});
    for (int reverses = 1; reverses >= !can_slice(f); reverses--) {
        f->backend->reverses_depth = reverses;
        draw_views(f, &view, 1);
        assert_int_equal(rgb_at(f, 50, 50), 0xFF0000);
        assert_int_equal(rgb_at(f, 64, 50), 0x00FFFF);
        assert_int_equal(rgb_at(f, 90, 50), 0xFFFFFF);
        assert_int_equal(rgb_at(f, 90, 2), 0x00FF00);
    }
}

static void a_shader_s_own_depths_compare_with_the_rest(void **state)
{
    fixture *f = square_picture(state);
    const lr_view_params view = standing_on_wide_ground(f);
    add_wall(f, 300, 100, (lr_color){0, 0, 1, 1});
    use_shader(add_wall(f, 400, 300, (lr_color){1, 0, 0, 1}), LR_STAGE_FRAGMENT,
               "void main() { vec4 clip = gl_ProjectionMatrix * vec4(0.0, 0.0, -400.0, 1.0);"
               " gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w; gl_FragColor = vec4(1.0, 0.0, 0.0, 1.0); }");
    draw_views(f, &view, 1);
    assert_int_equal(rgb_at(f, 50, 50), 0xFF0000);
    assert_int_equal(rgb_at(f, 75, 50), 0x0000FF);
}

static lr_color color_of_cell(int i) { return (lr_color){(float)(i % 32) / 31, (float)(i >> 5) / 31, 0.2f, 1}; }

// Each cell is three pixels wide, and has a mesh and a colour of its own.
static lr_view_params build_palette(fixture *f, bool physical)
{
    for (int i = 0; i < 1024; i++) {
        lr_node *cell = add_square(f, 0.5f, (lr_vec3){i % 32 - 15.5, (i >> 5) - 15.5, 0}, color_of_cell(i));
        lr_pbr_material material = lr_default_pbr_material();
        material.base_color = color_of_cell(i);
        if (physical) lr_state_set_pbr_material(lr_node_state(cell), &material);
    }
    return from_above(16);
}

static void many_colours_make_one_batch(void **state)
{
    fixture *f = square_picture(state);
    const lr_view_params view = build_palette(f, false);
    assert_int_equal(draw_views(f, &view, 1)->batch_count, 1);
    for (int i = 0; i < 1024; i++) {
        const lr_color drawn = color_at(f, i % 32 * 3 + 1, i / 32 * 3 + 1);
        assert_near(drawn.r, color_of_cell(i).r, 0.003);
        assert_near(drawn.g, color_of_cell(i).g, 0.003);
    }
}

// With few enough materials left, each has a batch of its own, and other programs draw them.
static void a_lit_material_looks_the_same_from_the_table(void **state)
{
    fixture *f = square_picture(state);
    for (int physical = 0; physical < 2; physical++) {
        const lr_view_params view = build_palette(f, physical);
        for (size_t i = 0; i < 1024; i++)
            lr_state_enable(lr_node_state(lr_child(lr_child(f->root, i), 0)), LR_MODE_LIGHTING, true);
        assert_non_null(draw_views(f, &view, 1)->material_rows);
        keep_picture(f);
        for (size_t i = 1024; i-- > 0;)
            if (i % 100) lr_remove_child_at(f->root, i);
        assert_null(draw_views(f, &view, 1)->material_rows);
        for (int i = 0; i < 1024; i += 100)
            for (size_t k = 0, at = pixel(i % 32 * 3 + 1, i / 32 * 3 + 1); k < 3; k++)
                assert_near(f->drawn.colors[at] >> 8 * k & 255, f->kept.colors[at] >> 8 * k & 255, 1);
        while (lr_child_count(f->root)) lr_remove_child_at(f->root, 0);
    }
}

// Each light's terms for each face depend on the instance, and are more than OpenGL can pass to a fragment shader.
static void eight_lights_shade_each_pixel_of_a_material_from_the_table(void **state)
{
    fixture *f = square_picture(state);
    const lr_view_params view = build_palette(f, false);
    lr_light_desc light = lr_default_light_desc();
    light.light.ambient = light.light.diffuse = light.light.specular = (lr_color){0.04f, 0.04f, 0.04f, 1};
    light.light.position = (lr_vec4){0, 0, 1, 0};
    for (; light.number < LR_MAX_LIGHTS; light.number++) {
        light.shadows = light.number == 0;
        lr_add_child(f->root, lr_light_create(f->context, &light));
    }
    lr_state_set(lr_node_state(f->root), LR_SETTING_LIGHT_MODEL, 0, &(lr_light_model){.two_sided = true});
    for (int i = 0; i < 1024; i++) {
        lr_state *cell = lr_node_state(lr_child(lr_child(f->root, (size_t)i), 0));
        lr_materials faces = {lr_default_material(), lr_default_material()};
        faces.front.tracking = faces.back.tracking = LR_TRACK_NONE;
        faces.front.ambient = faces.front.diffuse = faces.front.specular = faces.back.specular = color_of_cell(i);
        lr_state_set(cell, LR_SETTING_MATERIAL, 0, &faces);
        lr_state_enable(cell, LR_MODE_LIGHTING, true);
    }
    assert_non_null(draw_views(f, &view, 1)->material_rows);
    for (int i = 0; i < 1024; i += 37)
        assert_near(color_at(f, i % 32 * 3 + 1, i / 32 * 3 + 1).r, 8 * 3 * 0.04 * color_of_cell(i).r, 0.005);
}

static void changing_a_colour_writes_one_row(void **state)
{
    fixture *f = square_picture(state);
    const lr_view_params view = build_palette(f, false);
    lr_state *corner = lr_node_state(lr_child(lr_child(f->root, 0), 0));
    for (int step = 0; step < 40; step++) {
        lr_state_set_color(corner, (lr_color){0, 0, (float)(100 + step) / 255, 1});
        f->allocations = 0;
        const lr_draw_list *list = draw_views(f, &view, 1);
        assert_int_equal(f->drawn.colors[pixel(1, 1)], 0xFF000000 | (100u + step) << 16);
        if (step < 4) continue;
        assert_int_equal(f->allocations, 0);
        assert_int_equal(list->materials.changed_count, 1);
    }
}

// Two views of the ground and of enough colours for the table, with an edit between two frames.
static bool draw_two_long_views_twice(lr_context *context, void *user)
{
    (void)user;
    lr_frame *frame = NULL;
    lr_mesh *mesh = square_mesh(context, 4000);
    lr_node *root = lr_group_create(context), *node = NULL;
    bool done = true;
    for (int i = 0; i < 18 && done; i++)
        done = (node = lr_add_child(root, lr_mesh_node_create(mesh))) &&
               lr_state_set_color(lr_node_state(node), color_of_cell(i));
    lr_view_params views[2] = {looking((lr_vec3){0, 0, 1}, (lr_vec3){0, 1, 1}, (lr_vec3){0, 0, 1}), from_above(5)};
    views[0].distances = views[1].overrides.shadows = views[1].overrides.no_textures = true;
    views[0].outputs = ALL_OUTPUTS;
    const lr_frame_params params = {{SIDE, SIDE, 1, LR_PIXELS_RGBA}, views, 2, true, 0};
    lr_backend slicing = {.reverses_depth = false};
    done = done && (frame = lr_frame_create(root));
    if (done) lr_frame_set_backend(frame, &slicing);
    for (int i = 0; i < 2 && done; i++)
        done = lr_frame_update(frame, 0, NULL) && lr_frame_build(frame, &params, NULL) &&
               lr_state_set_color(lr_node_state(node), color_of_cell(100 + i));
    lr_frame_destroy(frame);
    return done;
}

static void every_allocation_of_several_views_may_fail(void **state)
{
    fail_each_allocation(draw_two_long_views_twice, *state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_BACKENDS(each_of_four_views_equals_that_view_alone),
        ON_BOTH_BACKENDS(views_write_nothing_into_the_compiled_scene),
        ON_BOTH_BACKENDS(an_override_keeps_the_other_pipelines),
        ON_BOTH_BACKENDS(one_pass_fills_every_output),
        ON_BOTH_BACKENDS(floats_add_up_past_one),
        ON_BOTH_BACKENDS(a_camera_keeps_floats_in_a_float_image),
        ON_BOTH_BACKENDS(the_ground_reaches_from_the_feet_to_the_horizon),
        ON_BOTH_BACKENDS(reversed_depth_tells_far_surfaces_apart),
        ON_BOTH_BACKENDS(an_offset_leaves_wide_ground_its_horizon),
        ON_BOTH_BACKENDS(long_ranges_keep_the_order_and_each_state_s_depths),
        ON_OPENGL(the_slices_meet_on_a_triangle_that_reaches_the_horizon),
        ON_BOTH_BACKENDS(a_depth_range_works_the_same_in_a_long_view),
        ON_OPENGL(a_shader_s_own_depths_compare_with_the_rest),
        ON_BOTH_BACKENDS(many_colours_make_one_batch),
        ON_BOTH_BACKENDS(a_lit_material_looks_the_same_from_the_table),
        ON_BOTH_BACKENDS(eight_lights_shade_each_pixel_of_a_material_from_the_table),
        ON_BOTH_BACKENDS(changing_a_colour_writes_one_row),
        cmocka_unit_test(every_allocation_of_several_views_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
