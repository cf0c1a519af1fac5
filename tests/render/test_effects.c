// Ambient occlusion, depth peeling, feature edges and eye-dome lighting, each alone, on both back ends.
#include "effect_shots.h"

// Ambient occlusion ---------------------------------------------------------------------------------------------------

static void occlusion_darkens_a_corner_smoothly_and_nothing_else(void **state)
{
    fixture *f = *state;
    for (int variant = 0; variant < 4; variant++) {
        lr_render_desc desc = build_corner(f, 1, variant & 1);
        desc.samples = variant & 2 ? 4 : 1;
        const shot s = take(f, &desc);
        assert_in_range(red_of(&s, (lr_vec3){0, 1.9, 0}), 100, 200);
        assert_in_range(red_of(&s, (lr_vec3){0, 2, 0.1}), 100, 200);
        for (int step = 1; step < 25; step++)
            assert_true(red_of(&s, (lr_vec3){0, 1.9 - 0.1 * step, 0}) + 1 >=
                        red_of(&s, (lr_vec3){0, 2 - 0.1 * step, 0}));
        // Each row of the corner is even, and all that is clear of it is white, around the hovering block too.
        const int clear = HEIGHT - (int)lr_viewpoint_project(s.viewpoint, WIDTH, HEIGHT, (lr_vec3){0, -0.3, 0}).y;
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 1; x < WIDTH; x++)
                if (y > clear ? s.colors[y][x][0] < 254
                              : abs(x - WIDTH / 2) < 60 && abs(s.colors[y][x][0] - s.colors[y][x - 1][0]) > 2)
                    fail_msg("variant %d has %d at (%d, %d)", variant, s.colors[y][x][0], x, y);
    }
}

static void occlusion_dims_only_the_light_from_all_around(void **state)
{
    fixture *f = *state;
    lr_render_desc desc = build_corner(f, 1, false);
    lr_pbr_material material = lr_default_pbr_material();
    material.metallic = 0;
    material.emissive = (lr_color){0, 0.3f, 0, 1};
    material.base_color = (lr_color){0.8f, 0, 0, 1};
    lr_state_set_pbr_material(lr_node_state(f->root), &material);
    lr_state_enable(lr_node_state(f->root), LR_MODE_LIGHTING, true);
    lr_state_set_priority(lr_node_state(f->root), LR_MODE_LIGHTING, 0, LR_OVERRIDE);
    const shot with = take(f, &desc);
    desc.ambient_occlusion = false;
    const shot without = take(f, &desc);
    const lr_vec3 corner = {0, 1.9, 0};
    assert_true(red_of(&with, corner) < red_of(&without, corner) - 30);
    assert_near(color_of(&with, corner)[1], color_of(&without, corner)[1], 8);
}

// Depth peeling -------------------------------------------------------------------------------------------------------

static void assert_blend_of_panes(const shot *s, int count, bool last_in_front)
{
    double expected[] = {0, 0, 1};
    for (int k = 0; k < count; k++) {
        const lr_color pane = color_of_pane((last_in_front ? k : count - 1 - k) % PANES);
        for (int c = 0; c < 3; c++)
            expected[c] += pane.a * ((c == 0 ? pane.r : c == 1 ? pane.g : pane.b) - expected[c]);
    }
    // The row crosses the panes' diagonals, which must not show.
    for (int i = 0; i < 40; i++)
        for (int c = 0; c < 3; c++)
            assert_near(color_of(s, (lr_vec3){(last_in_front ? 1 : -1) * (0.4 + i / 40.0), 0.4, 0})[c],
                        255 * expected[c], 2);
}

static void crossing_panes_blend_in_their_true_order(void **state)
{
    fixture *f = *state;
    for (int variant = 0; variant < 16; variant++) {
        empty(f);
        add_panes(f->root, PANES, variant & 1, variant & 2);
        lr_render_desc desc = desc_from(f, (lr_vec3){0, 0, 10}, (lr_vec3){0});
        desc.viewpoint.ortho_height = variant & 4 ? 5 : 0;
        desc.samples = variant & 8 ? 4 : 1;
        desc.depth_peeling = true;
        const shot s = take(f, &desc);
        assert_blend_of_panes(&s, PANES, true);
        assert_blend_of_panes(&s, PANES, false);
    }
}

static void surfaces_past_the_last_peel_are_still_drawn(void **state)
{
    fixture *f = *state;
    for (int i = 0; i < 20; i++)
        lr_state_set_transparent(
            lr_node_state(add_unlit_square(f->root, 1, 0.1f * (float)i, (lr_color){1, 0, 0, 0.1f})));
    // An opaque square hides the three lowest on one side.
    add_box(f->root, (lr_vec3){1, 2, 0.01}, (lr_vec3){0.5, 0, 0.25});
    lr_render_desc desc = desc_from(f, (lr_vec3){0, 0, 10}, (lr_vec3){0});
    desc.depth_peeling = true;
    const shot s = take(f, &desc);
    assert_near(color_of(&s, (lr_vec3){-0.5, 0, 0})[2], 255 * pow(0.9, 20), 4);
    assert_near(color_of(&s, (lr_vec3){0.5, 0, 0})[1], 255 * pow(0.9, 17), 4);
}

// Feature edges -------------------------------------------------------------------------------------------------------

static bool has_line(const shot *s, lr_vec3 point) { return darkest_near(s, point) < 190; }

static void lines_follow_creases_boundaries_and_silhouettes(void **state)
{
    fixture *f = *state;
    add_box(f->root, (lr_vec3){2, 2, 2}, (lr_vec3){0});
    add_at(f->root, unlit(lr_sphere_create(f->context, 1, 48, 24), white), -2.5, 0, 0);
    add_at(f->root, unlit(square_node(f->context, 0.7f), white), 2.6, 0, 0);
    for (int variant = 0; variant < 4; variant++) {
        lr_render_desc desc = desc_from(f, (lr_vec3){0, -12, 9}, (lr_vec3){0});
        desc.viewpoint.ortho_height = variant & 1 ? 7 : 0;
        desc.samples = variant & 2 ? 4 : 1;
        desc.feature_edges = true;
        const shot s = take(f, &desc);
        for (int i = -9; i <= 9; i++) {
            assert_true(has_line(&s, (lr_vec3){i / 10.0, -1, 1}));
            assert_true(has_line(&s, (lr_vec3){2.6 + i / 15.0, 0.7, 0}));
        }
        assert_true(has_line(&s, (lr_vec3){-2.5, 0.57, 0.82}) && has_line(&s, (lr_vec3){-2.5, -0.63, -0.77}));
        // None on a face's diagonal, on a hidden edge, or on the ball's facets and seam.
        const lr_vec3 clear[] = {{0, 0, 1},         {0, -1, 0},   {2.6, 0, 0},        {0, 1, -1},
                                 {-2.5, -0.8, 0.6}, {-2.5, 0, 1}, {-1.9, -0.48, 0.64}};
        for (size_t i = 0; i < LR_COUNT_OF(clear); i++) assert_int_equal(darkest_near(&s, clear[i]), 255);
    }
}

static void lines_follow_edits_sections_and_the_pixel_scale(void **state)
{
    fixture *f = *state;
    lr_node *box = unlit(lr_box_create(f->context, (lr_vec3){2, 2, 2}), white);
    lr_add_child(f->root, lr_section_create(box, (lr_vec4){0, 0, -1, 0}));
    lr_render_desc desc = desc_from(f, (lr_vec3){0, -9, 4}, (lr_vec3){0});
    const shot plain = take(f, &desc);
    desc.feature_edges = true;
    const shot cut = take(f, &desc);
    assert_true(darkest_near(&cut, (lr_vec3){0, -1, 0}) < darkest_near(&plain, (lr_vec3){0, -1, 0}) / 2);
    assert_false(has_line(&cut, (lr_vec3){0, 1, 1}));
    desc.pixel_scale = 3;
    const shot wide = take(f, &desc);
    assert_true(count_unlike(&wide, &plain, 20) > 2 * count_unlike(&cut, &plain, 20));

    empty(f);
    lr_mesh *mesh = lr_node_mesh(add_unlit_square(f->root, 1, 0, white));
    desc = desc_from(f, (lr_vec3){0, 0, 10}, (lr_vec3){0});
    desc.feature_edges = true;
    lr_renderer *renderer = lr_renderer_create(f->root, &desc, NULL);
    shot s = {.viewpoint = desc.viewpoint};
    const lr_sensor_arrays arrays = {WIDTH, HEIGHT, .color = &s.colors[0][0][0]};
    assert_true(lr_renderer_capture(renderer, &desc, &arrays, NULL));
    assert_true(has_line(&s, (lr_vec3){1, 0, 0}) && !has_line(&s, (lr_vec3){0, 0, 0}));
    assert_true(lr_mesh_clear_primitives(mesh) && lr_mesh_add(mesh, LR_TRIANGLES, (uint32_t[]){0, 1, 2}, 3));
    assert_true(lr_renderer_capture(renderer, &desc, &arrays, NULL));
    assert_true(has_line(&s, (lr_vec3){0, 0, 0}));
    lr_release(renderer);
}

static void lines_fade_as_a_mesh_shrinks(void **state)
{
    fixture *f = *state;
    const double sides[] = {50, 16, 4}; // In pixels.
    int darkest[3];
    add_unlit_square(f->root, 0.5f, 0, white);
    for (int i = 0; i < 3; i++) {
        lr_render_desc desc = desc_from(f, (lr_vec3){0, 0, 10}, (lr_vec3){0.003, 0.003, 0});
        desc.viewpoint.up = (lr_vec3){0, 1, 0};
        desc.viewpoint.ortho_height = HEIGHT / sides[i];
        desc.feature_edges = true;
        const shot s = take(f, &desc);
        darkest[i] = darkest_near(&s, (lr_vec3){0.5, 0, 0});
    }
    assert_in_range(darkest[0], 0, 60);
    assert_in_range(darkest[1], 120, 220);
    assert_int_equal(darkest[2], 255);
}

// Eye-dome lighting ---------------------------------------------------------------------------------------------------

static void the_dome_darkens_points_at_the_foot_of_a_step(void **state)
{
    fixture *f = *state;
    add_terrace(f->root);
    for (int variant = 0; variant < 4; variant++) {
        lr_render_desc desc = desc_from(f, (lr_vec3){0, 0, 10}, (lr_vec3){0});
        desc.viewpoint.ortho_height = variant & 1 ? 5 : 0;
        desc.samples = variant & 2 ? 4 : 1;
        desc.eye_dome = true;
        const shot s = take(f, &desc);
        assert_in_range(darkest_near(&s, (lr_vec3){-0.03, 0, 0}), 40, 150);
        assert_true(darkest_near(&s, (lr_vec3){-0.3, 0, 0}) > 250 && darkest_near(&s, (lr_vec3){0.1, 0, 1}) > 250);
    }
}

static void a_slope_of_points_has_no_bright_rim(void **state)
{
    fixture *f = *state;
    add_terrace(f->root);
    lr_state_set_point_size(lr_node_state(lr_child(f->root, 0)), 1);
    lr_render_desc desc = desc_from(f, (lr_vec3){0, -8, 4}, (lr_vec3){0});
    desc.viewpoint.ortho_height = 5;
    desc.eye_dome = true;
    const shot s = take(f, &desc);
    const int slope = red_of(&s, (lr_vec3){-1, -1, 0});
    assert_in_range(slope, 120, 220);
    assert_near(red_of(&s, (lr_vec3){-1, -1.99, 0}), slope, 25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_BACKENDS(occlusion_darkens_a_corner_smoothly_and_nothing_else),
        ON_BOTH_BACKENDS(occlusion_dims_only_the_light_from_all_around),
        ON_BOTH_BACKENDS(crossing_panes_blend_in_their_true_order),
        ON_BOTH_BACKENDS(surfaces_past_the_last_peel_are_still_drawn),
        ON_BOTH_BACKENDS(lines_follow_creases_boundaries_and_silhouettes),
        ON_BOTH_BACKENDS(lines_follow_edits_sections_and_the_pixel_scale),
        ON_BOTH_BACKENDS(lines_fade_as_a_mesh_shrinks),
        ON_BOTH_BACKENDS(a_slope_of_points_has_no_bright_rim),
        ON_BOTH_BACKENDS(the_dome_darkens_points_at_the_foot_of_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
