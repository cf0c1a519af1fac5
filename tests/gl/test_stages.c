// What happens around lighting and texturing: fog, tests, points, lines, blending, changing meshes and reading back.
#include "stage.h"

#include <math.h>

static const lr_color white = {1, 1, 1, 1}, red = {1, 0, 0, 1};

static void fog_thickens_by_each_formula(void **state)
{
    stage *s = *state;
    unlit(s, red);
    lr_fog fog = {LR_FOG_LINEAR, {0, 0, 1, 1}, 0.1f, 4, 8, false, false};
    lr_state_set_fog(s->state, &fog);
    assert_draws(s, 0.75f, 0, 0.25f);
    fog.mode = LR_FOG_EXP;
    fog.radial = true;
    lr_state_set_fog(s->state, &fog);
    assert_draws(s, expf(-0.5f), 0, 1 - expf(-0.5f));
    fog.mode = LR_FOG_EXP2;
    fog.from_mesh = true;
    lr_state_set_fog(s->state, &fog);
    lr_mesh_set_floats(s->mesh, LR_FOG_COORDINATE, (float[]){8, 8, 8, 8}, 4, 1);
    assert_draws(s, expf(-0.64f), 0, 1 - expf(-0.64f));
}

static void the_alpha_test_makes_every_comparison(void **state)
{
    stage *s = *state;
    unlit(s, white);
    set_texels(s, 0, 3, 1, (uint8_t[]){255, 0, 0, 0, 255, 0, 0, 51, 255, 0, 0, 255});
    for (lr_compare compare = LR_NEVER; compare <= LR_ALWAYS; compare++) {
        lr_state_set_alpha_test(s->state, compare, 0.2f);
        draw(s);
        // OpenGL's numbers have a bit each for less, equal and greater.
        for (int i = 0; i < 3; i++) assert_pixel(s, 0.7 * (i - 1), 0, (float)(compare >> i & 1), 0, 0);
    }
}

static void clip_planes_and_the_scissor_cut(void **state)
{
    stage *s = *state;
    unlit(s, white);
    lr_clip_desc desc = lr_default_clip_desc();
    desc.planes[3] = (lr_vec4){1, 0, 0, 0};
    desc.used = 1u << 3;
    desc.scope = LR_SCOPE_SCENE;
    lr_add_child(s->root, lr_clip_create(s->context, &desc));
    lr_state_set(s->state, LR_SETTING_CLIP_PLANE, 0, &(lr_vec4){0, 1, 0, 0});
    lr_state_enable_at(s->state, LR_MODE_CLIP_PLANE, 0, true);
    draw(s);
    assert_int_equal(count_lit(s), SIDE * SIDE / 4);
    assert_pixel(s, 0.5, 0.5, 1, 1, 1);
    assert_pixel(s, -0.5, 0.5, 0, 0, 0);
    lr_state_set_scissor(s->state, (lr_rect){0, 0, 40, 42});
    draw(s);
    assert_int_equal(count_lit(s), 80);
}

static void points_are_square_round_or_sprites(void **state)
{
    stage *s = *state;
    lr_mesh_clear(s->mesh);
    lr_mesh_set_floats(s->mesh, LR_POSITION, (float[]){0, 0, 0, 3, 3, 0}, 2, 3);
    lr_mesh_add(s->mesh, LR_POINTS, NULL, 2);
    unlit(s, white);
    lr_state_set_point_size(s->state, 32);
    draw(s);
    assert_int_equal(count_lit(s), 32 * 32);
    lr_state_enable(s->state, LR_MODE_POINT_SMOOTH, true);
    assert_draws(s, 1, 1, 1);
    assert_pixel(s, 0.45, 0.45, 0, 0, 0);

    set_texels(s, 0, 1, 2, (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255});
    lr_state_set_point_sprite(s->state, 0);
    lr_state_set(s->state, LR_SETTING_SPRITE, 0, &(lr_sprite_origin){LR_SPRITE_LOWER_LEFT});
    lr_state_set(s->state, LR_SETTING_POINTS, 0, &(lr_points){80, 1, 100, {0, 0, 1}});
    draw(s);
    assert_int_equal(count_lit(s), 16 * 16);
    assert_pixel(s, 0, 0.2, 0, 1, 0);
}

static void outlines_of_quads_have_no_diagonals(void **state)
{
    stage *s = *state;
    lr_remove_child(s->root, s->square);
    lr_state *outline = lr_node_state(add_square(s, s->root, 0.5f, 0, white));
    lr_state_set_polygon_mode(outline, LR_POLYGON_LINES);
    lr_state_set_line_width(outline, 4);
    assert_draws(s, 0, 0, 0);
    for (int i = -1; i <= 1; i += 2) {
        assert_pixel(s, 0.54 * i, 0, 1, 1, 1);
        assert_pixel(s, 0, 0.46 * i, 1, 1, 1);
    }
    lr_state_set(outline, LR_SETTING_POLYGON_MODE, 0, &(lr_polygon_modes){LR_POLYGON_LINES, LR_POLYGON_FILL});
    assert_draws(s, 0, 0, 0);
    s->desc.viewpoint.eye.z = -5;
    assert_draws(s, 1, 1, 1);
}

static void stencil_masks_and_blending_apply_in_order(void **state)
{
    stage *s = *state;
    unlit(s, (lr_color){0.2f, 0.2f, 0.2f, 1});
    lr_state *mark = lr_node_state(add_square(s, s->root, 0.5f, 0, white));
    lr_stencil stencil = lr_default_stencil();
    stencil.reference = 5;
    stencil.on_pass = LR_STENCIL_REPLACE;
    lr_state_set_stencil(mark, &stencil);
    lr_state_set_color_mask(mark, (lr_color_mask){true, true, false, true});
    lr_state_set_bin(mark, -1, LR_SORT_AS_LISTED);
    stencil.compare = LR_EQUAL;
    lr_state_set_stencil(s->state, &stencil);
    lr_state_set_polygon_offset(s->state, -1, -8);
    lr_state_set_blend(s->state, LR_ONE, LR_CONSTANT_COLOR);
    lr_state_set_blend_color(s->state, (lr_color){1, 0.5f, 1, 1});
    lr_state_set_blend_equation(s->state, LR_BLEND_REVERSE_SUBTRACT);
    assert_draws(s, 0.8f, 0.3f, 0);
    assert_int_equal(count_lit(s), SIDE * SIDE / 4);
}

static void meshes_change_come_and_go(void **state)
{
    stage *s = *state;
    unlit(s, white);
    for (int size = 1; size <= 6; size++) {
        float h = (float)size / 8;
        lr_mesh_set_floats(s->mesh, LR_POSITION, (float[]){-h, -h, 0, h, -h, 0, h, h, 0, -h, h, 0}, 4, 3);
        for (int i = 0; i < 20; i++)
            add_square(s, s->root, 0.125f, (float)i / 20 + 0.1f, (lr_color){0, (float)i / 19, 1, 1});
        assert_draws(s, 0, 1, 1);
        assert_int_equal(count_lit(s), 64 * size * size);
        while (lr_child_count(s->root) > 1) lr_remove_child_at(s->root, 1);
    }
    lr_mesh_clear_primitives(s->mesh);
    lr_mesh_add(s->mesh, LR_TRIANGLES, NULL, 3);
    lr_mesh_add(s->mesh, LR_POINTS, NULL, 4);
    draw(s);
    assert_pixel(s, 0.5, -0.5, 1, 1, 1);
    assert_pixel(s, -0.5, 0.5, 0, 0, 0);
}

// It is large enough for buffers of its own, and a software driver is given only some of its triangles, in portions.
static void a_mesh_finer_than_the_pixels_has_no_holes(void **state)
{
    enum { CELLS = 300, ROW = CELLS + 1 };
    static float positions[ROW * ROW][3];
    static uint32_t indices[CELLS * CELLS][4];
    stage *s = *state;
    for (int i = 0; i < ROW * ROW; i++) {
        int column = i % ROW, row = i / ROW;
        float x = 4 * (float)column / CELLS - 2, y = 4 * (float)row / CELLS - 2;
        positions[i][0] = x * fabsf(x) + 0.3f * y;
        positions[i][1] = y * fabsf(y) - 0.3f * x;
    }
    for (uint32_t i = 0; i < CELLS * CELLS; i++)
        for (uint32_t k = 0; k < 4; k++) indices[i][k] = i / CELLS * ROW + i % CELLS + (k == 1 || k == 2) + k / 2 * ROW;
    lr_mesh_clear(s->mesh);
    lr_mesh_set_floats(s->mesh, LR_POSITION, positions[0], ROW * ROW, 3);
    lr_mesh_add(s->mesh, LR_QUADS, indices[0], 4 * CELLS * CELLS);
    s->desc.viewpoint.ortho_height = 0;
    for (int i = 0; i < 4; i++) {
        lr_state_set_cull_face(s->state, i & 1 ? LR_FRONT : LR_BACK);
        lr_state_set_front_face(s->state, i & 2 ? LR_CLOCKWISE : LR_ANTICLOCKWISE);
        draw(s);
        assert_int_equal(count_lit(s), i == 0 || i == 3 ? SIDE * SIDE : 0);
    }
    lr_remove_child(s->root, s->square);
    lr_release(s->square);
    assert_draws(s, 0, 0, 0);
}

// A software driver draws so many in waves, and leaves out those that the first waves hide.
static void far_things_show_through_a_gap_among_thousands(void **state)
{
    stage *s = *state;
    lr_remove_child(s->root, s->square);
    lr_node *near = lr_group_create(s->context), *far = lr_group_create(s->context);
    add_square(s, near, 0.125f, 0, white);
    add_square(s, far, 0.125f, 0, red);
    for (int i = 0; i < 40 * 64; i++) {
        int column = i % 8, row = i / 8 % 8, layer = i / 64;
        if (column == 5 && row == 2 && layer < 39) continue;
        lr_mat4 place = lr_mat4_translation((lr_vec3){column / 4.0 - 0.875, row / 4.0 - 0.875, 2 - layer / 10.0});
        lr_add_child(s->root, lr_place(layer && layer < 39 ? near : far, place));
    }
    lr_state_set_transparent(lr_node_state(add_square(s, s->root, 0.1f, 3, (lr_color){0, 0, 1, 0.5f})));
    assert_draws(s, 0.5f, 0, 0.5f);
    assert_pixel(s, 0.375, -0.375, 1, 0, 0);
    assert_int_equal(count_lit(s), SIDE * SIDE);
    s->desc.picture = LR_PICTURE_IDS;
    draw(s);
    assert_ptr_equal(node_at(s, 44, 20), lr_child(far, 0));
}

static void pictures_of_every_kind_are_read_back(void **state)
{
    stage *s = *state;
    lr_remove_child(s->root, s->square);
    lr_node *back = add_square(s, s->root, 0.75f, -1, (lr_color){1, 0, 0, 0.3f});
    lr_node *front = add_square(s, s->root, 0.25f, 2, white);
    s->desc.picture = LR_PICTURE_DEPTH;
    assert_draws(s, 3, 3, 3);
    assert_pixel(s, 0.5, 0.5, 6, 6, 6);

    s->desc.picture = LR_PICTURE_IDS;
    draw(s);
    assert_null(node_at(s, 0, 0));
    assert_ptr_equal(node_at(s, 32, 32), front);
    assert_ptr_equal(node_at(s, 48, 32), back);

    s->desc.picture = LR_PICTURE_TRANSPARENT;
    draw(s);
    assert_near(pixel_of(s, 0, 0.9, 0.9).a, 0, 0);
    assert_near(pixel_of(s, 0, 0.5, 0.5).a, 1, 0);
}

static void samples_smooth_an_edge(void **state)
{
    stage *s = *state;
    lr_remove_child(s->root, s->square);
    add_square(s, s->root, 0.5f + 1.0f / SIDE, 0, white);
    s->desc.samples = 4;
    assert_draws(s, 1, 1, 1);
    assert_pixel(s, 0.51, 0, 0.5f, 0.5f, 0.5f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(fog_thickens_by_each_formula),
        STAGE_TEST(the_alpha_test_makes_every_comparison),
        STAGE_TEST(clip_planes_and_the_scissor_cut),
        STAGE_TEST(points_are_square_round_or_sprites),
        STAGE_TEST(outlines_of_quads_have_no_diagonals),
        STAGE_TEST(stencil_masks_and_blending_apply_in_order),
        STAGE_TEST(meshes_change_come_and_go),
        STAGE_TEST(a_mesh_finer_than_the_pixels_has_no_holes),
        STAGE_TEST(far_things_show_through_a_gap_among_thousands),
        STAGE_TEST(pictures_of_every_kind_are_read_back),
        STAGE_TEST(samples_smooth_an_edge),
    };
    return run_on_both_versions(tests, sizeof tests / sizeof *tests);
}
