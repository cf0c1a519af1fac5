// What happens around lighting and texturing: fog, tests, points, lines, blending, changing meshes and reading back.
#include "backdrop.h"

#include "support/models.h"
#include <math.h>

static const lr_color white = {1, 1, 1, 1}, red = {1, 0, 0, 1};

static void fog_thickens_by_each_formula(void **state)
{
    fixture *f = *state;
    lr_node *square = add_backdrop(f);
    lr_state *look = lr_node_state(square);
    unlit(square, red);
    lr_fog fog = {LR_FOG_LINEAR, {0, 0, 1, 1}, 0.1f, 4, 8, false, false};
    lr_state_set_fog(look, &fog);
    assert_draws(f, 0.75f, 0, 0.25f);
    fog.mode = LR_FOG_EXP;
    fog.radial = true;
    lr_state_set_fog(look, &fog);
    assert_draws(f, expf(-0.5f), 0, 1 - expf(-0.5f));
    fog.mode = LR_FOG_EXP2;
    fog.from_mesh = true;
    lr_state_set_fog(look, &fog);
    lr_mesh_set_floats(lr_node_mesh(square), LR_FOG_COORDINATE, (float[]){8, 8, 8, 8}, 4, 1);
    assert_draws(f, expf(-0.64f), 0, 1 - expf(-0.64f));
}

static void the_alpha_test_makes_every_comparison(void **state)
{
    fixture *f = *state;
    lr_node *square = add_backdrop(f);
    unlit(square, white);
    set_texels(square, 0, 3, 1, (uint8_t[]){255, 0, 0, 0, 255, 0, 0, 51, 255, 0, 0, 255});
    for (lr_compare compare = LR_NEVER; compare <= LR_ALWAYS; compare++) {
        lr_state_set_alpha_test(lr_node_state(square), compare, 0.2f);
        draw(f);
        // OpenGL's numbers have a bit each for less, equal and greater.
        for (int i = 0; i < 3; i++) assert_color(f, 0.7 * (i - 1), 0, (float)(compare >> i & 1), 0, 0);
    }
}

static void clip_planes_and_the_scissor_cut(void **state)
{
    fixture *f = *state;
    lr_node *square = add_backdrop(f);
    lr_state *look = lr_node_state(square);
    unlit(square, white);
    lr_clip_desc desc = lr_default_clip_desc();
    desc.planes[3] = (lr_vec4){1, 0, 0, 0};
    desc.used = 1u << 3;
    desc.scope = LR_SCOPE_SCENE;
    lr_add_child(f->root, lr_clip_create(f->context, &desc));
    lr_state_set(look, LR_SETTING_CLIP_PLANE, 0, &(lr_vec4){0, 1, 0, 0});
    lr_state_enable_at(look, LR_MODE_CLIP_PLANE, 0, true);
    draw(f);
    assert_int_equal(count_lit(f), SIDE * SIDE / 4);
    assert_color(f, 0.5, 0.5, 1, 1, 1);
    assert_color(f, -0.5, 0.5, 0, 0, 0);
    lr_state_set_scissor(look, (lr_rect){0, 0, 40, 42});
    draw(f);
    assert_int_equal(count_lit(f), 80);
}

static void points_are_square_round_or_sprites(void **state)
{
    fixture *f = *state;
    lr_node *square = add_backdrop(f);
    lr_state *look = lr_node_state(square);
    lr_mesh *mesh = lr_node_mesh(square);
    lr_mesh_clear(mesh);
    lr_mesh_set_floats(mesh, LR_POSITION, (float[]){0, 0, 0, 3, 3, 0}, 2, 3);
    lr_mesh_add(mesh, LR_POINTS, NULL, 2);
    unlit(square, white);
    lr_state_set_point_size(look, 32);
    draw(f);
    assert_int_equal(count_lit(f), 32 * 32);
    lr_state_enable(look, LR_MODE_POINT_SMOOTH, true);
    assert_draws(f, 1, 1, 1);
    assert_color(f, 0.45, 0.45, 0, 0, 0);

    set_texels(square, 0, 1, 2, (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255});
    lr_state_set_point_sprite(look, 0);
    lr_state_set(look, LR_SETTING_SPRITE, 0, &(lr_sprite_origin){LR_SPRITE_LOWER_LEFT});
    lr_state_set(look, LR_SETTING_POINTS, 0, &(lr_points){80, 1, 100, {0, 0, 1}});
    draw(f);
    assert_int_equal(count_lit(f), 16 * 16);
    assert_color(f, 0, 0.2, 0, 1, 0);
}

static void outlines_of_quads_have_no_diagonals(void **state)
{
    fixture *f = *state;
    f->view = view_from_z(5);
    lr_state *outline = lr_node_state(add_unlit_square(f->root, 0.5f, 0, white));
    lr_state_set_polygon_mode(outline, LR_POLYGON_LINES);
    lr_state_set_line_width(outline, 4);
    assert_draws(f, 0, 0, 0);
    for (int i = -1; i <= 1; i += 2) {
        assert_color(f, 0.54 * i, 0, 1, 1, 1);
        assert_color(f, 0, 0.46 * i, 1, 1, 1);
    }
    lr_state_set(outline, LR_SETTING_POLYGON_MODE, 0, &(lr_polygon_modes){LR_POLYGON_LINES, LR_POLYGON_FILL});
    assert_draws(f, 0, 0, 0);
    f->view = view_from_z(-5);
    assert_draws(f, 1, 1, 1);
}

static void stencil_masks_and_blending_apply_in_order(void **state)
{
    fixture *f = *state;
    lr_node *square = add_backdrop(f);
    lr_state *look = lr_node_state(square);
    unlit(square, (lr_color){0.2f, 0.2f, 0.2f, 1});
    lr_state *mark = lr_node_state(add_unlit_square(f->root, 0.5f, 0, white));
    lr_stencil stencil = lr_default_stencil();
    stencil.reference = 5;
    stencil.on_pass = LR_STENCIL_REPLACE;
    lr_state_set_stencil(mark, &stencil);
    lr_state_set_color_mask(mark, (lr_color_mask){true, true, false, true});
    lr_state_set_bin(mark, -1, LR_SORT_AS_LISTED);
    stencil.compare = LR_EQUAL;
    lr_state_set_stencil(look, &stencil);
    lr_state_set_polygon_offset(look, -1, -8);
    lr_state_set_blend(look, LR_ONE, LR_CONSTANT_COLOR);
    lr_state_set_blend_color(look, (lr_color){1, 0.5f, 1, 1});
    lr_state_set_blend_equation(look, LR_BLEND_REVERSE_SUBTRACT);
    assert_draws(f, 0.8f, 0.3f, 0);
    assert_int_equal(count_lit(f), SIDE * SIDE / 4);
}

static void meshes_change_come_and_go(void **state)
{
    fixture *f = *state;
    lr_node *square = add_backdrop(f);
    lr_mesh *mesh = lr_node_mesh(square);
    unlit(square, white);
    for (int size = 1; size <= 6; size++) {
        float h = (float)size / 8;
        lr_mesh_set_floats(mesh, LR_POSITION, (float[]){-h, -h, 0, h, -h, 0, h, h, 0, -h, h, 0}, 4, 3);
        for (int i = 0; i < 20; i++)
            add_unlit_square(f->root, 0.125f, (float)i / 20 + 0.1f, (lr_color){0, (float)i / 19, 1, 1});
        assert_draws(f, 0, 1, 1);
        assert_int_equal(count_lit(f), 64 * size * size);
        while (lr_child_count(f->root) > 1) lr_remove_child_at(f->root, 1);
    }
    lr_mesh_clear_primitives(mesh);
    lr_mesh_add(mesh, LR_TRIANGLES, NULL, 3);
    lr_mesh_add(mesh, LR_POINTS, NULL, 4);
    draw(f);
    assert_color(f, 0.5, -0.5, 1, 1, 1);
    assert_color(f, -0.5, 0.5, 0, 0, 0);
}

// It is large enough for buffers of its own.
static void a_mesh_finer_than_the_pixels_has_no_holes(void **state)
{
    enum { CELLS = 300, ROW = CELLS + 1 };
    static float positions[ROW * ROW][3];
    static uint32_t indices[CELLS * CELLS][4];
    fixture *f = *state;
    lr_node *square = add_backdrop(f);
    lr_state *look = lr_node_state(square);
    lr_mesh *mesh = lr_node_mesh(square);
    for (int i = 0; i < ROW * ROW; i++) {
        int column = i % ROW, row = i / ROW;
        float x = 4 * (float)column / CELLS - 2, y = 4 * (float)row / CELLS - 2;
        positions[i][0] = x * fabsf(x) + 0.3f * y;
        positions[i][1] = y * fabsf(y) - 0.3f * x;
    }
    for (uint32_t i = 0; i < CELLS * CELLS; i++)
        for (uint32_t k = 0; k < 4; k++) indices[i][k] = i / CELLS * ROW + i % CELLS + (k == 1 || k == 2) + k / 2 * ROW;
    lr_mesh_clear(mesh);
    lr_mesh_set_floats(mesh, LR_POSITION, positions[0], ROW * ROW, 3);
    lr_mesh_add(mesh, LR_QUADS, indices[0], 4 * CELLS * CELLS);
    f->view.params.projection = lr_mat4_perspective(30, 1, 1, 9);
    for (int i = 0; i < 4; i++) {
        lr_state_set_cull_face(look, i & 1 ? LR_FRONT : LR_BACK);
        lr_state_set_front_face(look, i & 2 ? LR_CLOCKWISE : LR_ANTICLOCKWISE);
        draw(f);
        assert_int_equal(count_lit(f), i == 0 || i == 3 ? SIDE * SIDE : 0);
    }
    lr_remove_child(f->root, square);
    lr_release(square);
    assert_draws(f, 0, 0, 0);
}

// The CPU back end skips what is hidden, and must not take a gap for a wall.
static void far_things_show_through_a_gap_among_thousands(void **state)
{
    fixture *f = *state;
    f->view = view_from_z(5);
    lr_node *near = lr_group_create(f->context), *far = lr_group_create(f->context);
    add_unlit_square(near, 0.125f, 0, white);
    add_unlit_square(far, 0.125f, 0, red);
    for (int i = 0; i < 40 * 64; i++) {
        int column = i % 8, row = i / 8 % 8, sheet = i / 64;
        if (column == 5 && row == 2 && sheet < 39) continue;
        lr_mat4 place = lr_mat4_translation((lr_vec3){column / 4.0 - 0.875, row / 4.0 - 0.875, 2 - sheet / 10.0});
        lr_add_child(f->root, lr_place(sheet && sheet < 39 ? near : far, place));
    }
    lr_state_set_transparent(lr_node_state(add_unlit_square(f->root, 0.1f, 3, (lr_color){0, 0, 1, 0.5f})));
    assert_draws(f, 0.5f, 0, 0.5f);
    assert_color(f, 0.375, -0.375, 1, 0, 0);
    assert_int_equal(count_lit(f), SIDE * SIDE);
    assert_ptr_equal(draw_and_find_node(f, 44, 20), lr_child(far, 0));
}

static void pictures_of_every_kind_are_read_back(void **state)
{
    fixture *f = *state;
    f->view = view_from_z(5);
    lr_node *back = add_unlit_square(f->root, 0.75f, -1, (lr_color){1, 0, 0, 0.3f});
    lr_node *front = add_unlit_square(f->root, 0.25f, 2, white);
    lr_render_desc desc = lr_default_render_desc();
    desc.backend = f->backend_kind;
    desc.width = desc.height = SIDE;
    desc.viewpoint = (lr_viewpoint){.eye = {0, 0, 5}, .up = {0, 1, 0}, .fov = 30, .ortho_height = 2};
    desc.picture = LR_PICTURE_DEPTH;
    lr_image *depths = must_render(f->root, &desc);
    assert_pixel(depths, 32, 32, (lr_color){3, 3, 3, 1});
    assert_pixel(depths, 48, 48, (lr_color){6, 6, 6, 1});

    assert_null(draw_and_find_node(f, 0, 0));
    assert_ptr_equal(draw_and_find_node(f, 32, 32), front);
    assert_ptr_equal(draw_and_find_node(f, 48, 32), back);

    desc.picture = LR_PICTURE_TRANSPARENT;
    lr_image *cutout = must_render(f->root, &desc);
    assert_near(lr_image_color_at(cutout, 60, 60).a, 0, 0);
    assert_near(lr_image_color_at(cutout, 48, 48).a, 1, 0);
}

static void samples_smooth_an_edge(void **state)
{
    fixture *f = *state;
    f->view = view_from_z(5);
    add_unlit_square(f->root, 0.5f + 1.0f / SIDE, 0, white);
    f->view.samples = 4;
    assert_draws(f, 1, 1, 1);
    assert_color(f, 0.51, 0, 0.5f, 0.5f, 0.5f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_BACKENDS(fog_thickens_by_each_formula),
        ON_BOTH_BACKENDS(the_alpha_test_makes_every_comparison),
        ON_BOTH_BACKENDS(clip_planes_and_the_scissor_cut),
        ON_BOTH_BACKENDS(points_are_square_round_or_sprites),
        ON_BOTH_BACKENDS(outlines_of_quads_have_no_diagonals),
        ON_BOTH_BACKENDS(stencil_masks_and_blending_apply_in_order),
        ON_BOTH_BACKENDS(meshes_change_come_and_go),
        ON_BOTH_BACKENDS(a_mesh_finer_than_the_pixels_has_no_holes),
        ON_BOTH_BACKENDS(far_things_show_through_a_gap_among_thousands),
        ON_BOTH_BACKENDS(pictures_of_every_kind_are_read_back),
        ON_BOTH_BACKENDS(samples_smooth_an_edge),
    };
    return run_on_both_versions(tests, sizeof tests / sizeof *tests);
}
