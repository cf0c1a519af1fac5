// Cascades, cubes, soft edges and further lights, in pictures that follow from geometry, on both back ends.
#include "draw_lists.h"
#include <stdlib.h>

enum { WIDTH = 480, HEIGHT = 270, DARK = 30, BRIGHT = 100 };

static lr_node *add_light(fixture *f, lr_vec4 position)
{
    lr_light_desc desc = lr_default_light_desc();
    desc.light.position = position;
    desc.shadows = true;
    return lr_add_child(f->root, lr_light_create(f->context, &desc));
}

static void add_cube(lr_node *parent, double side, lr_vec3 center)
{
    add_at(parent, lr_box_create(lr_context_of(parent), (lr_vec3){side, side, side}), center.x, center.y, center.z);
}

// 30 km of ground with a cube of 1 m on it, whose shadow runs from x = 0.5 to 1.5, and y = -0.5 to 0.5.
static void build_plain(fixture *f, lr_vec3 origin)
{
    add_light(f, (lr_vec4){-1, 0, 1, 0});
    add_at(f->root, square_node(f->context, 15000), origin.x, origin.y, origin.z);
    add_cube(f->root, 1, lr_add(origin, (lr_vec3){0, 0, 0.5}));
}

static void look(fixture *f, lr_vec3 eye, lr_vec3 center)
{
    const lr_shadow_params shadows = f->view.params.shadows;
    f->view = view_through((lr_viewpoint){.eye = eye, .center = center, .up = {0, 0, 1}, .fov = 50}, WIDTH, HEIGHT);
    f->view.params.shadows = shadows;
    f->view.params.small_feature = 0;
    f->view.params.background = (lr_color){0, 0, 1, 1};
}

static int red_of_pixel(const fixture *f, int x, int y) { return (int)(rgb_at(f, x, y) & 255); }

static int red_at(const fixture *f, lr_vec3 point)
{
    const lr_vec3 at = lr_mat4_point(lr_mat4_multiply(f->view.params.projection, f->view.params.view), point);
    assert_true(fabs(at.x) < 1 && fabs(at.y) < 1);
    return red_of_pixel(f, (int)((at.x + 1) / 2 * WIDTH), (int)((at.y + 1) / 2 * HEIGHT));
}

// Along the ground at y = 0, from x = 0.7 to 2.3: how much is neither lit nor dark, and where the shadow ends.
typedef struct edge {
    double width, place;
} edge;

static edge measure_edge(const fixture *f, lr_vec3 origin)
{
    const int dark = red_at(f, lr_add(origin, (lr_vec3){0.9, 0, 0})),
              lit = red_at(f, lr_add(origin, (lr_vec3){2.3, 0, 0}));
    assert_true(lit - dark > 60);
    edge found = {0, 0.9};
    for (int i = 0; i < 1400; i++) {
        const double share =
            (double)(red_at(f, lr_add(origin, (lr_vec3){0.9 + i / 1000.0, 0, 0})) - dark) / (lit - dark);
        found.width += share > 0.1 && share < 0.9 ? 0.001 : 0;
        found.place += share < 0.5 ? 0.001 : 0;
    }
    return found;
}

static void a_small_cube_has_a_sharp_shadow_on_ground_that_reaches_the_horizon(void **state)
{
    fixture *f = *state;
    const lr_vec3 origins[] = {{0, 0, 0}, {500000, 4000000, 300}};
    for (size_t i = 0; i < LR_COUNT_OF(origins); i++) {
        const lr_vec3 origin = origins[i];
        while (lr_child_count(f->root)) lr_remove_child(f->root, lr_child(f->root, 0));
        build_plain(f, origin);
        add_cube(f->root, 400, lr_add(origin, (lr_vec3){1000, 3000, 400}));
        look(f, lr_add(origin, (lr_vec3){1, -5, 1.7}), lr_add(origin, (lr_vec3){1, 0, 1}));
        draw(f);
        assert_int_equal(rgb_at(f, 0, HEIGHT - 1), 0xFF0000);
        const edge found = measure_edge(f, origin);
        print_message("the edge is %.0f mm wide, at %.3f m\n", 1000 * found.width, found.place);
        assert_true(found.width < 0.06);
        assert_near(found.place, 1.5, 0.04);
        // All the ground on the left is lit alike, through every cascade.
        const int lit = red_at(f, lr_add(origin, (lr_vec3){2.3, 0, 0}));
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH / 4; x++)
                if (rgb_at(f, x, y) != 0xFF0000 && abs(red_of_pixel(f, x, y) - lit) > 2)
                    fail_msg("the ground shades itself at (%d, %d)", x, y);
    }
}

static void an_orthographic_view_of_wide_ground_has_sharp_shadows(void **state)
{
    fixture *f = *state;
    const lr_vec3 origin = {0, 0, 0}, eyes[] = {{4, -20, 15}, {0, 0, 20}};
    build_plain(f, origin);
    for (size_t i = 0; i < LR_COUNT_OF(eyes); i++) {
        f->view = view_through((lr_viewpoint){.eye = eyes[i], .up = {0, 1, 0}, .ortho_height = 5}, WIDTH, HEIGHT);
        draw(f);
        const edge found = measure_edge(f, origin);
        assert_true(found.width < 0.06);
        assert_near(found.place, 1.5, 0.04);
    }
}

static void ground_that_is_out_of_sight_needs_no_cascades(void **state)
{
    fixture *f = *state;
    build_plain(f, (lr_vec3){0, 0, 0});
    look(f, (lr_vec3){1, -3, 6}, (lr_vec3){1, 0, 0});
    assert_true(build_at(f, 0)->passes[1].outputs);
    draw(f);
    assert_true(measure_edge(f, (lr_vec3){0, 0, 0}).width < 0.06);
}

static void a_clip_plane_cuts_only_the_shadows_of_what_it_cuts(void **state)
{
    fixture *f = *state;
    add_light(f, (lr_vec4){-1, 0, 1, 0});
    add_at(f->root, square_node(f->context, 8), 0, 0, 0);
    const lr_clip_desc below = {.planes = {{0, 0, -1, 2}}, .used = 1, .scope = LR_SCOPE_CHILDREN};
    lr_node *clip = lr_add_child(f->root, lr_clip_create(f->context, &below));
    for (int i = 0; i < 4; i++) add_cube(clip, 1, (lr_vec3){-2, 2 * i - 3, i % 2 ? 1 : 2});
    look(f, (lr_vec3){3, 0, 14}, (lr_vec3){0, 0, 0});
    draw(f);
    for (int i = 0; i < 4; i++) {
        assert_true(red_at(f, (lr_vec3){-0.4, 2 * i - 3, 0}) < DARK);
        assert_true(red_at(f, (lr_vec3){0.75, 2 * i - 3, 0}) > BRIGHT);
    }
}

static void a_spot_over_wide_ground_has_its_shadows_in_place_and_no_others(void **state)
{
    fixture *f = *state;
    lr_light_desc spot = lr_default_light_desc();
    spot.light.position = (lr_vec4){-8, 0, 9, 1};
    spot.light.direction = (lr_vec3){6, 3, -9};
    spot.light.spot_cutoff = 50;
    spot.shadows = true;
    lr_add_child(f->root, lr_light_create(f->context, &spot));
    add_at(f->root, lr_quad_create(f->context, 30000, 60000, 1), 700, 0, 0);
    add_cube(f->root, 1, (lr_vec3){0, 0, 0.5});
    for (int turn = -3; turn <= 3; turn++) {
        look(f, (lr_vec3){1 + 6 * cos(turn / 2.0), 6 * sin(turn / 2.0), 9}, (lr_vec3){1, 0, 0});
        draw(f);
        assert_near(measure_edge(f, (lr_vec3){0, 0, 0}).place, 0.5 + 8.5 / 8, 0.1);
        for (int i = 0; i < 400; i++) assert_true(red_at(f, (lr_vec3){1 + 3 * cos(i), 3 * sin(i), 0}) > BRIGHT);
    }
}

static void far_cascades_hold_far_shadows_up_to_the_distance(void **state)
{
    fixture *f = *state;
    build_plain(f, (lr_vec3){0, 0, 0});
    const lr_vec3 shaded[] = {{-20, 100, 0}, {0, 500, 0}, {500, 2000, 0}};
    for (int i = 0; i < 3; i++)
        add_cube(f->root, shaded[i].y / 3, lr_add(shaded[i], (lr_vec3){-shaded[i].y / 2, 0, shaded[i].y / 2}));
    const double distances[] = {0, 1000, 200, 20};
    for (int k = 0; k < 4; k++) {
        f->view.params.shadows.distance = distances[k];
        look(f, (lr_vec3){0, 0, 60}, (lr_vec3){0, 200, 0});
        draw(f);
        for (int i = 0; i < 3; i++)
            assert_true(i + k < 3 ? red_at(f, shaded[i]) < DARK : red_at(f, shaded[i]) > BRIGHT);
    }
}

// From the world to the texels of a pass.
static lr_vec3 in_texels(const lr_pass *pass, lr_vec3 point)
{
    const lr_vec3 at = lr_mat4_point(lr_mat4_multiply(pass->projection, pass->view), point);
    return (lr_vec3){at.x * pass->viewport.width / 2, at.y * pass->viewport.height / 2, 0};
}

static void texels_stay_put_as_the_eye_moves_and_turns(void **state)
{
    fixture *f = *state;
    build_plain(f, (lr_vec3){0, 0, 0});
    const lr_vec3 point = {0.3, 0.7, 0.1};
    lr_vec3 first[LR_MAX_CASCADES];
    int cascades = 0;
    for (int step = 0; step < 20; step++) {
        const lr_vec3 eye = {0.0137 * step, -5 + 0.0291 * step, 1.7};
        look(f, eye, lr_add(eye, (lr_vec3){sin(0.3 * step), cos(0.3 * step), -0.2}));
        const lr_draw_list *list = build_at(f, 0);
        int count = 0;
        for (; !list->passes[count].outputs; count++) {
            const lr_vec3 at = in_texels(&list->passes[count], point);
            if (!step) first[cascades++] = at;
            // The last is fitted to what is left, which may change its size by a step.
            if (count >= cascades - 1) continue;
            assert_near(remainder(at.x - first[count].x, 1), 0, 1e-4);
            assert_near(remainder(at.y - first[count].y, 1), 0, 1e-4);
        }
        assert_true(count > 4);
    }
}

static void a_model_seen_from_outside_needs_one_tile(void **state)
{
    fixture *f = *state;
    add_light(f, (lr_vec4){-1, 0, 1, 0});
    add_at(f->root, square_node(f->context, 4), 0, 0, 0);
    add_unlit_square(f->root, 15000, -1, (lr_color){0, 0, 1, 1});
    look(f, (lr_vec3){0, -12, 8}, (lr_vec3){0, 0, 0});
    const lr_draw_list *list = build_at(f, 0);
    assert_true(!list->passes[0].outputs && list->passes[1].outputs);
}

static void a_sun_without_cascades_has_one_tile_unless_the_view_asks_for_shadows(void **state)
{
    fixture *f = *state;
    build_plain(f, (lr_vec3){0, 0, 0});
    lr_light_desc desc = *(const lr_light_desc *)lr_node_desc(lr_child(f->root, 0), LR_NODE_LIGHT);
    desc.single_map = true;
    assert_true(lr_node_set_desc(lr_child(f->root, 0), LR_NODE_LIGHT, &desc));
    look(f, (lr_vec3){1, -5, 1.7}, (lr_vec3){1, 0, 1});
    assert_true(build_at(f, 0)->passes[1].outputs);
    f->view.params.overrides.shadows = true;
    assert_false(build_at(f, 0)->passes[1].outputs);
}

static void soft_edges_are_as_wide_as_asked_and_stay_in_place(void **state)
{
    fixture *f = *state;
    build_plain(f, (lr_vec3){0, 0, 0});
    for (int i = 1; i <= 2; i++) {
        const double softness = f->view.params.shadows.softness = 0.1 * i;
        look(f, (lr_vec3){1, -5, 1.7}, (lr_vec3){1, 0, 1});
        draw(f);
        // The light's slant stretches it by the root of 2, and a tenth at each end is not counted.
        const edge found = measure_edge(f, (lr_vec3){0, 0, 0});
        assert_near(found.width, 0.8 * M_SQRT2 * softness, 0.3 * softness);
        assert_near(found.place, 1.5, 0.03 + softness / 2);
        assert_int_equal(red_at(f, (lr_vec3){2.3, 0, 0}), red_at(f, (lr_vec3){-2, -1, 0}));
    }
}

// A lamp in the middle of a room, and a small cube halfway to one place on its walls at a time.
static void a_point_light_casts_shadows_every_way(void **state)
{
    fixture *f = *state;
    add_light(f, (lr_vec4){0, 0, 0, 1});
    lr_node *room = lr_add_child(f->root, lr_box_create(f->context, (lr_vec3){20, 20, 20}));
    lr_light_model model = lr_default_light_model();
    model.two_sided = true;
    assert_true(lr_state_set(lr_node_state(room), LR_SETTING_LIGHT_MODEL, 0, &model));
    const lr_vec3 places[] = {{10, 3, 2}, {-10, 3, 2}, {2, 10, 3}, {2, -10, 3}, {3, 2, 10}, {3, 2, -10}, {10, 9.5, 2}};
    for (size_t i = 0; i < LR_COUNT_OF(places); i++) {
        const lr_vec3 aside = lr_scale(lr_normalize(lr_cross(places[i], (lr_vec3){1, 2, 3})), 3);
        look(f, aside, places[i]);
        draw(f);
        assert_true(red_at(f, places[i]) > BRIGHT);
        add_cube(f->root, 0.6, lr_scale(places[i], 0.5));
        draw(f);
        assert_true(red_at(f, places[i]) < DARK);
        lr_remove_child(f->root, lr_child(f->root, 2));
    }
}

// Each of the two pairs alone would fit one tile.
static void a_point_light_between_two_things_shades_both(void **state)
{
    fixture *f = *state;
    add_light(f, (lr_vec4){0, 0, 0, 1});
    const double places[] = {-6, 9};
    for (int i = 0; i < 2; i++) {
        add_cube(f->root, 3, (lr_vec3){places[i] + copysign(1.5, places[i]), 0, 0});
        add_cube(f->root, 0.6, (lr_vec3){places[i] / 2, 0, 0});
    }
    look(f, (lr_vec3){0, -14, 0}, (lr_vec3){0, 0, 0});
    draw(f);
    for (int i = 0; i < 2; i++) {
        assert_true(red_at(f, (lr_vec3){places[i], 0, 0}) < DARK);
        assert_true(red_at(f, (lr_vec3){places[i], 0, 1.1}) > BRIGHT);
    }
}

static void a_lamp_over_wide_ground_shades_what_is_close(void **state)
{
    fixture *f = *state;
    add_light(f, (lr_vec4){-2.5, 0, 4, 1});
    add_at(f->root, square_node(f->context, 15000), 0, 0, 0);
    add_cube(f->root, 1, (lr_vec3){0, 0, 0.5});
    look(f, (lr_vec3){1, -5, 1.7}, (lr_vec3){1, 0, 1});
    draw(f);
    assert_near(measure_edge(f, (lr_vec3){0, 0, 0}).place, 1.5, 0.08);
}

static void unlit_surfaces_receive_shadows_when_asked(void **state)
{
    fixture *f = *state;
    build_plain(f, (lr_vec3){0, 0, 0});
    lr_state_enable(lr_node_state(f->root), LR_MODE_LIGHTING, false);
    look(f, (lr_vec3){1, -5, 1.7}, (lr_vec3){1, 0, 1});
    draw(f);
    const int plain = red_at(f, (lr_vec3){2.3, 0, 0});
    assert_int_equal(red_at(f, (lr_vec3){1, 0, 0}), plain);

    f->view.params.shadows.on_unlit = 0.75;
    draw(f);
    assert_int_equal(red_at(f, (lr_vec3){2.3, 0, 0}), plain);
    assert_near(red_at(f, (lr_vec3){1, 0, 0}), plain / 4.0, 1);
    assert_near(measure_edge(f, (lr_vec3){0, 0, 0}).place, 1.5, 0.04);

    lr_state_enable(lr_node_state(f->root), LR_MODE_RECEIVE_SHADOW, false);
    draw(f);
    assert_int_equal(red_at(f, (lr_vec3){1, 0, 0}), plain);
}

static void a_scan_of_points_shades_its_ground_and_not_itself(void **state)
{
    fixture *f = *state;
    enum { SIDE = 601 };
    static float points[SIDE * SIDE][3];
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int column = i % SIDE - SIDE / 2, row = i / SIDE - SIDE / 2;
        const bool is_roof = abs(column) < 50 && abs(row) < 50;
        memcpy(points[i], (float[]){(float)column / 100, (float)row / 100, is_roof}, sizeof *points);
    }
    const lr_color white = {1, 1, 1, 1};
    unlit(add_shape(f->root, LR_POINTS, *points, (size_t)SIDE * SIDE, white), white);
    add_light(f, (lr_vec4){-2, 0, 1, 0});
    f->view.params.shadows.on_unlit = 0.75;
    look(f, (lr_vec3){0, -6, 14}, (lr_vec3){0, 0, 0});
    draw(f);
    for (int i = -8; i <= 8; i++) {
        assert_near(red_at(f, (lr_vec3){2 + i / 25.0, i / 25.0, 0}), 64, 1);
        assert_int_equal(red_at(f, (lr_vec3){i / 3.0, -2, 0}), 255);
    }
}

static void a_lone_tile_follows_the_size_of_what_it_shades(void **state)
{
    fixture *f = *state;
    add_light(f, (lr_vec4){0, 0, 1, 0});
    add_at(f->root, square_node(f->context, 1), 0, 0, 0);
    // The picture's side, how many pixels the square spans, and the tile's side.
    const int cases[][3] = {{1000, 300, 1024}, {2000, 1200, 1536}, {2000, 2000, 2048}, {4000, 4000, 4096}};
    for (size_t i = 0; i < LR_COUNT_OF(cases); i++) {
        const double height = cases[i][0] / (cases[i][1] * tan(lr_radians(10)));
        f->view = view_through((lr_viewpoint){.eye.z = height, .up.y = 1, .fov = 20}, cases[i][0], cases[i][0]);
        assert_int_equal(build_at(f, 0)->passes[0].viewport.width, cases[i][2]);
    }
}

static void the_added_sun_can_stand_still_in_the_world(void **state)
{
    fixture *f = *state;
    build_plain(f, (lr_vec3){0, 0, 0});
    lr_remove_child(f->root, lr_child(f->root, 0));
    f->view.params.shadows.sun = (lr_vec3){-2, 0, 2};
    for (int side = -1; side <= 1; side += 2) {
        look(f, (lr_vec3){1, 5 * side, 1.7}, (lr_vec3){1, 0, 1});
        f->view.params.overrides.shadows = true;
        draw(f);
        assert_near(measure_edge(f, (lr_vec3){0, 0, 0}).place, 1.5, 0.04);
    }
}

static lr_vec3 under_lamp(int number) { return (lr_vec3){number % 8 * 2 - 7, (number >> 3) * 2 - 3, 0}; }

// Each lights a spot of its own, on a material with every layer that a light has to be worked out for.
static void thirty_two_lights_shine_on_a_physical_material(void **state)
{
    fixture *f = *state;
    lr_node *floor = lr_add_child(f->root, square_node(f->context, 10));
    for (int number = 0; number < LR_MAX_PBR_LIGHTS; number++) {
        lr_light_desc desc = {lr_default_light(), .number = number, .shadows = true};
        desc.light.position = (lr_vec4){under_lamp(number).x, under_lamp(number).y, 1, 1};
        desc.light.direction = (lr_vec3){0, 0, -1};
        desc.light.spot_cutoff = 30;
        desc.light.spot_inner = 20;
        desc.light.range = 5;
        desc.light.quadratic_attenuation = 0.01f;
        lr_add_child(f->root, lr_light_create(f->context, &desc));
    }
    f->view.params.shadows.softness = 0.01;
    look(f, (lr_vec3){0, -1, 12}, (lr_vec3){0, 0, 0});
    draw(f);
    for (int number = 0; number < LR_MAX_PBR_LIGHTS; number++)
        assert_int_equal(red_at(f, under_lamp(number)) > BRIGHT, number < LR_MAX_LIGHTS);

    lr_pbr_material material = lr_default_pbr_material();
    material.metallic = 0;
    lr_pbr_layers layers = lr_default_pbr_layers();
    layers.clearcoat = layers.anisotropy = layers.iridescence = 0.2f;
    layers.sheen_color = (lr_color){0.1f, 0.1f, 0.1f, 1};
    assert_true(lr_state_set(lr_node_state(floor), LR_SETTING_PBR, 0, &material));
    assert_true(lr_state_set(lr_node_state(floor), LR_SETTING_PBR_LAYERS, 0, &layers));
    draw(f);
    for (int number = 0; number < LR_MAX_PBR_LIGHTS; number++)
        assert_true(red_at(f, under_lamp(number)) > red_at(f, lr_add(under_lamp(number), (lr_vec3){1, 1, 0})) + 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_BACKENDS(a_small_cube_has_a_sharp_shadow_on_ground_that_reaches_the_horizon),
        ON_BOTH_BACKENDS(an_orthographic_view_of_wide_ground_has_sharp_shadows),
        ON_CPU(ground_that_is_out_of_sight_needs_no_cascades),
        ON_BOTH_BACKENDS(a_clip_plane_cuts_only_the_shadows_of_what_it_cuts),
        ON_BOTH_BACKENDS(a_spot_over_wide_ground_has_its_shadows_in_place_and_no_others),
        ON_BOTH_BACKENDS(far_cascades_hold_far_shadows_up_to_the_distance),
        ON_CPU(texels_stay_put_as_the_eye_moves_and_turns),
        ON_CPU(a_sun_without_cascades_has_one_tile_unless_the_view_asks_for_shadows),
        ON_CPU(a_model_seen_from_outside_needs_one_tile),
        ON_BOTH_BACKENDS(soft_edges_are_as_wide_as_asked_and_stay_in_place),
        ON_BOTH_BACKENDS(a_point_light_casts_shadows_every_way),
        ON_BOTH_BACKENDS(a_point_light_between_two_things_shades_both),
        ON_BOTH_BACKENDS(a_lamp_over_wide_ground_shades_what_is_close),
        ON_BOTH_BACKENDS(unlit_surfaces_receive_shadows_when_asked),
        ON_BOTH_BACKENDS(a_scan_of_points_shades_its_ground_and_not_itself),
        ON_CPU(a_lone_tile_follows_the_size_of_what_it_shades),
        ON_BOTH_BACKENDS(the_added_sun_can_stand_still_in_the_world),
        ON_BOTH_BACKENDS(thirty_two_lights_shine_on_a_physical_material),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
