// Ambient occlusion, depth peeling, feature edges, eye-dome lighting and the studio look, on both back ends.
#include "draw_lists.h"
#include <stdlib.h>

enum { WIDTH = 200, HEIGHT = 160, PIXELS = WIDTH * HEIGHT };

static const lr_color white = {1, 1, 1, 1};

// The top row comes first.
typedef struct shot {
    uint8_t colors[HEIGHT][WIDTH][3];
    lr_viewpoint viewpoint;
} shot;

static lr_render_desc desc_from(const fixture *f, lr_vec3 eye, lr_vec3 center)
{
    lr_render_desc desc = lr_default_render_desc();
    desc.backend = f->backend_kind;
    desc.width = WIDTH;
    desc.height = HEIGHT;
    desc.background = (lr_color){0, 0, 1, 1};
    desc.viewpoint.eye = eye;
    desc.viewpoint.center = center;
    if (eye.x == center.x && eye.y == center.y) desc.viewpoint.up = (lr_vec3){0, 1, 0};
    return desc;
}

static void capture(const fixture *f, const lr_render_desc *desc, lr_sensor_arrays arrays)
{
    lr_error error = {0};
    arrays.width = desc->width, arrays.height = desc->height;
    lr_renderer *renderer = lr_renderer_create(f->root, desc, &error);
    if (!renderer || !lr_renderer_capture(renderer, desc, &arrays, &error)) fail_msg("%s", error.message);
    lr_release(renderer);
}

static shot take(const fixture *f, const lr_render_desc *desc)
{
    shot taken = {.viewpoint = desc->viewpoint};
    capture(f, desc, (lr_sensor_arrays){.color = &taken.colors[0][0][0]});
    return taken;
}

static const uint8_t *color_of(const shot *s, lr_vec3 point)
{
    const lr_vec3 at = lr_viewpoint_project(s->viewpoint, WIDTH, HEIGHT, point);
    assert_true(at.x >= 0 && at.x < WIDTH && at.y >= 0 && at.y < HEIGHT);
    return s->colors[HEIGHT - 1 - (int)at.y][(int)at.x];
}

static int red_of(const shot *s, lr_vec3 point) { return color_of(s, point)[0]; }

// The darkest of the nine pixels there, the background apart.
static int darkest_near(const shot *s, lr_vec3 point)
{
    int least = 255;
    for (int i = 0; i < 9; i++) {
        const uint8_t *color = color_of(s, point) + 3 * ((ptrdiff_t)(i / 3 - 1) * WIDTH + i % 3 - 1);
        least = LR_MIN(least, color[2]);
    }
    return least;
}

static int count_unlike(const shot *a, const shot *b, int tolerance)
{
    int count = 0;
    for (int i = 0; i < PIXELS; i++) {
        const uint8_t *x = a->colors[i / WIDTH][i % WIDTH], *y = b->colors[i / WIDTH][i % WIDTH];
        count += abs(x[0] - y[0]) > tolerance || abs(x[1] - y[1]) > tolerance || abs(x[2] - y[2]) > tolerance;
    }
    return count;
}

static lr_node *add_box(lr_node *parent, lr_vec3 size, lr_vec3 at)
{
    return add_at(parent, unlit(lr_box_create(lr_context_of(parent), size), white), at.x, at.y, at.z);
}

static void empty(fixture *f)
{
    while (lr_child_count(f->root)) lr_remove_child_at(f->root, 0);
}

// Ambient occlusion ---------------------------------------------------------------------------------------------------

// A white floor at z = 0, which meets a wall at y = 2. A block hovers far above it, in front of its left side.
static lr_render_desc build_corner(fixture *f, double scale, bool orthographic)
{
    empty(f);
    lr_node *all = lr_add_child(f->root, lr_transform_create(f->context));
    lr_transform_set_scale(all, (lr_vec3){scale, scale, scale});
    add_box(all, (lr_vec3){40, 40, 1}, (lr_vec3){0, 0, -0.5});
    add_box(all, (lr_vec3){40, 1, 20}, (lr_vec3){0, 2.5, 9});
    add_box(all, (lr_vec3){0.5, 0.5, 0.5}, (lr_vec3){-1, -6, 4});
    lr_render_desc desc = desc_from(f, (lr_vec3){0, -12 * scale, 12 * scale}, (lr_vec3){0});
    desc.viewpoint.ortho_height = orthographic ? 9 * scale : 0;
    desc.ambient_occlusion = true;
    return desc;
}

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

enum { PANES = 6 };

static lr_color color_of_pane(int i)
{
    return (lr_color){(float)((i + 1) & 1), (float)((i + 1) >> 1 & 1), (float)((i + 1) >> 2), 0.4f};
}

// They cross like a star, so that each is in front on one side and behind on the other.
static void add_panes(lr_node *parent, int count, bool backwards, bool writes_depth)
{
    for (int k = 0; k < count; k++) {
        const int i = backwards ? count - 1 - k : k;
        const float rise = 0.3f * (float)i, corners[] = {-2, -1, -rise, 2, -1, rise, -2, 1, -rise, 2, 1, rise};
        lr_state *own = lr_node_state(add_shape(parent, LR_TRIANGLE_STRIP, corners, 4, color_of_pane(i % PANES)));
        lr_state_set_transparent(own);
        lr_state_enable(own, LR_MODE_LIGHTING, false);
        lr_state_set_depth(own, LR_LESS, writes_depth);
    }
}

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

// Level ground of white points, which is a unit higher where x is positive.
static void add_terrace(lr_node *parent)
{
    enum { SIDE = 201 };
    static float points[SIDE * SIDE][3];
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int column = i % SIDE - SIDE / 2, row = i / SIDE - SIDE / 2;
        memcpy(points[i], (float[]){(float)column / 50, (float)row / 50, column > 0}, sizeof *points);
    }
    lr_state_set_point_size(
        lr_node_state(unlit(add_shape(parent, LR_POINTS, *points, (size_t)SIDE * SIDE, white), white)), 2);
}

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

// All together --------------------------------------------------------------------------------------------------------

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

// The studio look -----------------------------------------------------------------------------------------------------

// One renderer judges each scene in turn.
static void assert_look(lr_renderer *renderer, lr_render_desc wanted, const lr_render_desc *plain)
{
    lr_render_desc studio = *plain;
    studio.look = LR_LOOK_STUDIO;
    shot shots[3];
    const lr_render_desc *descs[] = {&studio, &wanted, plain};
    for (int i = 0; i < 3; i++)
        assert_true(lr_renderer_capture(renderer, descs[i],
                                        &(lr_sensor_arrays){WIDTH, HEIGHT, .color = &shots[i].colors[0][0][0]}, NULL));
    assert_int_equal(count_unlike(&shots[0], &shots[1], 0), 0);
    assert_true(count_unlike(&shots[0], &shots[2], 0) > 20);
}

static void the_studio_look_follows_what_the_scene_holds(void **state)
{
    fixture *f = *state;
    const lr_render_desc plain = desc_from(f, (lr_vec3){4, -8, 6}, (lr_vec3){0});
    lr_renderer *renderer = lr_renderer_create(f->root, &plain, NULL);
    lr_render_desc wanted = plain;
    add_terrace(f->root);
    add_panes(f->root, 2, false, true);
    wanted.eye_dome = wanted.depth_peeling = true;
    assert_look(renderer, wanted, &plain);

    // A part with flat faces.
    empty(f);
    lr_add_child(f->root, lr_box_create(f->context, (lr_vec3){2, 2, 2}));
    lr_add_child(f->root, lr_box_create(f->context, (lr_vec3){3, 3, 1}));
    wanted.environment = LR_ENVIRONMENT_STUDIO;
    wanted.environment_intensity = 0.6;
    wanted.shadows = wanted.ambient_occlusion = wanted.feature_edges = true;
    assert_look(renderer, wanted, &plain);

    // It keeps a light of its own.
    lr_add_child(f->root, lr_light_create(f->context, NULL));
    lr_render_desc own = wanted;
    own.environment = LR_ENVIRONMENT_NONE;
    own.environment_intensity = 1;
    own.shadows = false;
    assert_look(renderer, own, &plain);

    // A scan.
    empty(f);
    float heights[16 * 16];
    for (int i = 0; i < 16 * 16; i++) heights[i] = 0.3f * sinf((float)(i * i));
    lr_add_child(f->root, lr_height_field_create(f->context, heights, 16, 16, (lr_vec2){4, 4}));
    wanted.feature_edges = false;
    assert_look(renderer, wanted, &plain);
    lr_release(renderer);
}

static void the_studio_look_sees_tiles_in_the_first_picture(void **state)
{
    fixture *f = *state;
    lr_node *part = lr_group_create(f->context);
    lr_add_child(part, lr_box_create(f->context, (lr_vec3){2, 2, 2}));
    lr_add_child(part, lr_box_create(f->context, (lr_vec3){3, 3, 1}));
    assert_true(lr_save(part, temporary_path("part.osgb"), NULL, NULL));
    const char *paged = write_temporary_text("paged.osg", "PagedLOD { Center 0 0 0 Radius 3 RangeList 1 { 0 100 }\n"
                                                          "FileNameList 1 { part.osgb } num_children 0 }");
    assert_non_null(lr_add_child(f->root, lr_load(f->context, paged, NULL, NULL)));
    const lr_render_desc plain = desc_from(f, (lr_vec3){4, -8, 6}, (lr_vec3){0});
    lr_render_desc wanted = plain;
    wanted.environment = LR_ENVIRONMENT_STUDIO;
    wanted.environment_intensity = 0.6;
    wanted.shadows = wanted.ambient_occlusion = true;
    lr_renderer *renderer = lr_renderer_create(f->root, &plain, NULL);
    assert_look(renderer, wanted, &plain);
    lr_release(renderer);
}

static bool draw_with_effects(lr_context *context, void *user)
{
    (void)user;
    lr_node *root = lr_group_create(context), *glass = lr_box_create(context, (lr_vec3){1, 3, 1});
    lr_render_desc desc = lr_default_render_desc();
    desc.backend = LR_BACKEND_CPU;
    desc.width = desc.height = 24;
    desc.ambient_occlusion = desc.depth_peeling = desc.feature_edges = desc.shadows = true;
    desc.look = LR_LOOK_STUDIO;
    lr_light_desc lamp = lr_default_light_desc();
    lamp.light.position = (lr_vec4){0, -1.2, 0.7, 1};
    return lr_add_child(root, lr_light_create(context, &lamp)) &&
           lr_add_child(root, lr_section_create(lr_box_create(context, (lr_vec3){2, 2, 2}), (lr_vec4){0, 1, 0, 0})) &&
           lr_add_child(root, glass) && lr_state_set_transparent(lr_node_state(glass)) && lr_render(root, &desc, NULL);
}

static void every_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(draw_with_effects, NULL);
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
        ON_CPU(the_studio_look_follows_what_the_scene_holds),
        ON_CPU(the_studio_look_sees_tiles_in_the_first_picture),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
