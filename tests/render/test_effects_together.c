// What holds for all the effects: any scale, any viewport, any thread, and no trace in other outputs.
#include "effect_shots.h"

static lr_render_desc build_everything(fixture *f, double scale, bool orthographic)
{
    lr_render_desc desc = build_corner(f, scale, orthographic);
    lr_node *all = lr_child(f->root, 0);
    add_panes(lr_child(add_at(all, lr_group_create(f->context), 2, -1, 1.6), 0), PANES, false, true);
    add_terrace(lr_child(add_at(all, lr_group_create(f->context), -3, -1, 0.1), 0));
    desc.depth_peeling = desc.feature_edges = desc.eye_dome = true;
    return desc;
}

static lr_render_desc without_effects(lr_render_desc desc)
{
    desc.ambient_occlusion = desc.depth_peeling = desc.feature_edges = desc.eye_dome = false;
    return desc;
}

static void the_picture_is_the_same_from_millimetres_to_kilometres(void **state)
{
    fixture *f = *state;
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        lr_render_desc desc = build_everything(f, 1, orthographic);
        const shot usual = take(f, &desc);
        for (int large = 0; large < 2; large++) {
            desc = build_everything(f, large ? 4096 : 1.0 / 1024, orthographic);
            const shot scaled = take(f, &desc);
            assert_in_range(count_unlike(&usual, &scaled, 4), 0, PIXELS / 200);
        }
    }
}

// Such a view has reversed depths, or where OpenGL lacks those, slices.
static void ground_that_reaches_the_horizon_changes_nothing_nearby(void **state)
{
    fixture *f = *state;
    lr_render_desc desc = build_everything(f, 1, false);
    const shot without = take(f, &desc);
    add_box(f->root, (lr_vec3){60000, 60000, 1}, (lr_vec3){0, 0, -2});
    const shot with = take(f, &desc);
    assert_in_range(count_unlike(&with, &without, 6), 0, PIXELS / 200);

    // Open ground is not occluded, however flat the view.
    lr_remove_child_at(f->root, 0);
    desc.viewpoint.eye = (lr_vec3){0, 0, 0};
    desc.viewpoint.center = (lr_vec3){0, 100, 0};
    desc.feature_edges = false;
    const lr_render_desc plain = without_effects(desc);
    const shot open = take(f, &desc), bare = take(f, &plain);
    assert_int_equal(count_unlike(&open, &bare, 1), 0);
}

static void depths_normals_and_ids_stay_as_they_are(void **state)
{
    fixture *f = *state;
    static struct {
        shot s;
        float depth[PIXELS], normals[PIXELS][3];
        uint32_t ids[PIXELS];
    } taken[2];
    const lr_render_desc with = build_everything(f, 1, false), descs[] = {with, without_effects(with)};
    for (int i = 0; i < 2; i++)
        capture(f, &descs[i],
                (lr_sensor_arrays){.color = &taken[i].s.colors[0][0][0],
                                   .depth = taken[i].depth,
                                   .normals = *taken[i].normals,
                                   .ids = taken[i].ids});
    assert_memory_equal(taken[0].depth, taken[1].depth, sizeof taken[0].depth);
    assert_memory_equal(taken[0].normals, taken[1].normals, sizeof taken[0].normals);
    assert_memory_equal(taken[0].ids, taken[1].ids, sizeof taken[0].ids);
    const shot alone = take(f, &with);
    assert_int_equal(count_unlike(&taken[0].s, &alone, 1), 0);
    assert_true(count_unlike(&taken[0].s, &taken[1].s, 10) > PIXELS / 10);
}

static void each_viewport_is_as_if_it_were_alone(void **state)
{
    fixture *f = *state;
    enum { LEFT = WIDTH + 13, BOTTOM = 7 };
    static uint8_t wide[BOTTOM + HEIGHT][LEFT + WIDTH][3];
    lr_render_desc desc = build_everything(f, 1, false);
    const shot alone = take(f, &desc);
    lr_view_desc views[] = {lr_default_view_desc(), lr_default_view_desc()};
    views[0].viewport = (lr_rect){0, 0, LEFT, HEIGHT - 9};
    views[1].viewport = (lr_rect){LEFT, BOTTOM, WIDTH, HEIGHT};
    views[1].viewpoint = desc.viewpoint;
    desc.views = views, desc.view_count = 2;
    desc.width += LEFT, desc.height += BOTTOM;
    capture(f, &desc, (lr_sensor_arrays){.color = &wide[0][0][0]});
    shot part;
    for (int y = 0; y < HEIGHT; y++) memcpy(part.colors[y], wide[y][LEFT], sizeof part.colors[y]);
    assert_in_range(count_unlike(&alone, &part, 2), 0, PIXELS / 200);
}

static void occlusion_shows_through_glass_in_any_viewport(void **state)
{
    fixture *f = *state;
    lr_render_desc desc = build_corner(f, 1, false);
    lr_node *pane = square_node(f->context, 1.5f);
    lr_pbr_material clear = lr_default_pbr_material();
    lr_pbr_layers layers = lr_default_pbr_layers();
    clear.metallic = clear.roughness = 0;
    layers.transmission = 1;
    assert_true(lr_state_set_pbr_material(lr_node_state(pane), &clear) &&
                lr_state_set_pbr_layers(lr_node_state(pane), &layers));
    add_at(f->root, pane, 0, -1, 2);
    lr_view_desc view = lr_default_view_desc();
    view.viewport = (lr_rect){0, HEIGHT / 4, WIDTH, HEIGHT / 2};
    view.viewpoint = desc.viewpoint;
    desc.views = &view, desc.view_count = 1;
    const shot s = take(f, &desc);
    const lr_vec3 corner = lr_viewpoint_project(view.viewpoint, WIDTH, HEIGHT / 2, (lr_vec3){0, 1.9, 0});
    const int row = HEIGHT - 1 - view.viewport.y - (int)corner.y;
    assert_true(s.colors[row][WIDTH / 2][0] < s.colors[row + 18][WIDTH / 2][0] - 40);
}

static void overlays_are_left_alone(void **state)
{
    fixture *f = *state;
    for (int nested = 0; nested < 2; nested++) {
        const lr_render_desc desc = build_everything(f, 1, false), plain = without_effects(desc);
        lr_node *overlay = lr_add_child(f->root, lr_overlay_create(f->context, (lr_vec2){0, 0}));
        lr_camera_desc camera = *(const lr_camera_desc *)lr_node_desc(overlay, LR_NODE_CAMERA);
        if (nested) camera.order = LR_CAMERA_NESTED;
        assert_true(lr_node_set_desc(overlay, LR_NODE_CAMERA, &camera));
        lr_state_set_bin(lr_node_state(overlay), 11, LR_SORT_AS_LISTED);
        add_rectangle(overlay, (lr_rect){-1, -1, WIDTH + 2, HEIGHT + 2}, 0, white);
        add_rectangle(overlay, (lr_rect){20, 20, 50, 100}, 0, (lr_color){1, 0, 0, 1});
        const shot with = take(f, &desc), without = take(f, &plain);
        assert_int_equal(count_unlike(&with, &without, 0), 0);
    }
    lr_render_desc desc = build_everything(f, 1, false);
    lr_view_desc view = lr_default_view_desc();
    view.viewpoint = desc.viewpoint;
    view.overlay = true;
    desc.views = &view, desc.view_count = 1;
    const lr_render_desc plain = without_effects(desc);
    const shot with = take(f, &desc), without = take(f, &plain);
    assert_int_equal(count_unlike(&with, &without, 0), 0);
}

static void both_back_ends_agree(void **state)
{
    fixture *f = *state;
    lr_render_desc desc = build_everything(f, 1, false);
    const shot opengl = take(f, &desc);
    desc.backend = LR_BACKEND_CPU;
    const shot cpu = take(f, &desc);
    assert_in_range(count_unlike(&opengl, &cpu, 6), 0, PIXELS / 50);
}

// Effects work only where their surfaces lie, so their images keep an earlier frame's values elsewhere.
static void earlier_frames_leave_no_trace(void **state)
{
    fixture *f = *state;
    enum { SIDE = 600 };
    static uint8_t used[SIDE][SIDE][3], fresh[SIDE][SIDE][3];
    add_panes(f->root, 3, false, true);
    add_box(f->root, (lr_vec3){3, 3, 0.2}, (lr_vec3){0, 0, -1});
    add_box(f->root, (lr_vec3){1, 1, 1}, (lr_vec3){1, 1, -0.5});
    lr_node *dot = add_shape(f->root, LR_POINTS, (float[]){-3, 0, 1, -3, 0, 0}, 2, color_of_pane(0));
    lr_state_set_transparent(lr_node_state(dot));
    lr_state_enable(lr_node_state(dot), LR_MODE_LIGHTING, false);
    lr_mesh_set_floats(lr_node_mesh(dot), LR_COLOR, (float[]){1, 0, 0, 0.4f, 0, 1, 0, 0.4f}, 2, 4);
    lr_state_set_point_size(lr_node_state(dot), 60);
    lr_render_desc desc = desc_from(f, (lr_vec3){0, 0, 4}, (lr_vec3){0});
    desc.width = desc.height = SIDE;
    desc.ambient_occlusion = desc.depth_peeling = true;
    lr_renderer *renderer = lr_renderer_create(f->root, &desc, NULL);
    const lr_sensor_arrays arrays = {SIDE, SIDE, .color = **used};
    for (int i = 0; i < 12; i++) {
        lr_node_set_mask(dot, i % 2 ? UINT32_MAX : 0);
        desc.viewpoint.ortho_height = 3;
        assert_true(lr_renderer_capture(renderer, &desc, &arrays, NULL));
        desc.viewpoint.ortho_height = 12;
        desc.viewpoint.eye.x = desc.viewpoint.center.x = desc.viewpoint.eye.y = desc.viewpoint.center.y = 0.2 * i;
        assert_true(lr_renderer_capture(renderer, &desc, &arrays, NULL));
        capture(f, &desc, (lr_sensor_arrays){.color = **fresh});
        assert_memory_equal(used, fresh, sizeof used);
        // The red dot is in front, even where it reaches far past its box.
        const uint8_t *rim = used[SIDE / 2 + 10 * i][125 - 10 * i];
        if (i % 2) assert_near(rim[0], 255 * 0.4, 2);
    }
    lr_release(renderer);
}

// At this size the last column of occlusion starts a tile of its own. A box in the far corner makes every tile needed.
static void occlusion_reaches_the_pictures_edge(void **state)
{
    fixture *f = *state;
    enum { SIDE = 513 };
    static uint8_t alone[SIDE][SIDE][3], whole[SIDE][SIDE][3];
    add_box(f->root, (lr_vec3){10, 10, 0.2}, (lr_vec3){5, 5, -1});
    add_box(f->root, (lr_vec3){0.2, 4, 1}, (lr_vec3){2.4, 2, -0.5});
    lr_node *corner = add_box(f->root, (lr_vec3){1, 1, 0.2}, (lr_vec3){-2.5, -2.5, -1});
    lr_render_desc desc = desc_from(f, (lr_vec3){0, 0, 4}, (lr_vec3){0});
    desc.width = desc.height = SIDE;
    desc.viewpoint.ortho_height = 5.13;
    desc.ambient_occlusion = true;
    for (int pixel = 0; pixel < 2; pixel++) {
        desc.viewpoint.eye.x = desc.viewpoint.center.x = 0.01 * pixel;
        lr_node_set_mask(corner, 0);
        capture(f, &desc, (lr_sensor_arrays){.color = **alone});
        lr_node_set_mask(corner, UINT32_MAX);
        capture(f, &desc, (lr_sensor_arrays){.color = **whole});
        assert_near(alone[100][SIDE - 1][0], whole[100][SIDE - 1][0], 1);
    }
}

static void the_bytes_do_not_depend_on_the_threads(void **state)
{
    fixture *f = *state;
    lr_render_desc desc = build_everything(f, 1, false);
    desc.samples = 4;
    assert_true(lr_context_set_threads(f->context, 1));
    const shot one = take(f, &desc);
    assert_true(lr_context_set_threads(f->context, 5));
    const shot five = take(f, &desc);
    assert_int_equal(count_unlike(&one, &five, 0), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_BACKENDS(the_picture_is_the_same_from_millimetres_to_kilometres),
        ON_BOTH_BACKENDS(ground_that_reaches_the_horizon_changes_nothing_nearby),
        ON_BOTH_BACKENDS(depths_normals_and_ids_stay_as_they_are),
        ON_BOTH_BACKENDS(each_viewport_is_as_if_it_were_alone),
        ON_BOTH_BACKENDS(occlusion_shows_through_glass_in_any_viewport),
        ON_BOTH_BACKENDS(overlays_are_left_alone),
        ON_OPENGL(both_back_ends_agree),
        ON_CPU(earlier_frames_leave_no_trace),
        ON_CPU(occlusion_reaches_the_pictures_edge),
        ON_CPU(the_bytes_do_not_depend_on_the_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
