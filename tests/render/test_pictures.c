// Pictures whose every checked pixel follows from geometry: shadows, depths, ids and targets, on both back ends.
#include "draw_lists.h"
#include "support/models.h"

// From above, with no perspective: 10 pixels to the unit, and the origin in the middle.
static void draw_from_above(fixture *f, lr_node *scene)
{
    f->view = view_through((lr_viewpoint){.eye = {0, 0, 30}, .up = {0, 1, 0}, .ortho_height = 20}, 200, 200);
    f->view.params.background = (lr_color){0.2f, 0.2f, 0.4f, 1};
    draw_scene(f, scene);
}

static lr_color color_over(const fixture *f, double x, double y)
{
    return color_at(f, (int)floor(100 + 10 * x), (int)floor(100 + 10 * y));
}

// A floor, and a square of side 2 that hovers at (0, 0, 4).
static lr_node *floor_and_blocker(lr_node *parent)
{
    add_at(parent, square_node(lr_context_of(parent), 10), 0, 0, 0);
    return add_named(parent, "blocker", 4);
}

static lr_node *lamp(lr_context *context, lr_vec4 position, lr_scope scope)
{
    lr_light_desc desc = lr_default_light_desc();
    desc.light.position = position;
    desc.light.direction = (lr_vec3){-position.x, -position.y, -position.z};
    desc.light.spot_cutoff = position.w ? 55 : 180;
    desc.scope = scope;
    desc.shadows = true;
    return lr_light_create(context, &desc);
}

// Every pixel of the area is dark inside the shadow and lit outside it, but for a pixel and a half at its edge.
static void assert_shadow(fixture *f, lr_node *scene, lr_box shadow, double reach)
{
    draw_from_above(f, scene);
    for (int row = 0; row < 200; row++)
        for (int column = 0; column < 200; column++) {
            double x = (column - 99.5) / 10, y = (row - 99.5) / 10, red = color_over(f, x, y).r;
            double outside = fmax(fmax(shadow.min.x - x, x - shadow.max.x), fmax(shadow.min.y - y, y - shadow.max.y));
            if (hypot(x, y) > reach || fabs(outside) < 0.15 || (outside < 0 ? red < 0.12 : red > 0.25)) continue;
            fail_msg("red is %g at (%g, %g), which is %g outside the shadow", red, x, y, outside);
        }
}

static void a_directional_light_casts_a_shifted_square(void **state)
{
    fixture *f = *state;
    lr_node *root = lamp(f->context, (lr_vec4){-1, 0.5, 1, 0}, LR_SCOPE_SCENE), *blocker = floor_and_blocker(root);
    assert_shadow(f, root, (lr_box){{3, -3, 0}, {5, -1, 0}}, 99);

    lr_transform_set_position(lr_child(root, 1), (lr_vec3){-44, 20, 40});
    assert_shadow(f, root, (lr_box){{-5, -1, 0}, {-3, 1, 0}}, 99);
    lr_state_enable(lr_node_state(blocker), LR_MODE_CAST_SHADOW, false);
    assert_shadow(f, root, lr_empty_box(), 99);
}

static void a_spot_casts_a_larger_square(void **state)
{
    fixture *f = *state;
    lr_node *root = lamp(f->context, (lr_vec4){-4, 0, 8, 1}, LR_SCOPE_SCENE);
    floor_and_blocker(root);
    assert_shadow(f, root, (lr_box){{2, -2, 0}, {6, 2, 0}}, 7.5);
}

static void a_scoped_light_is_blocked_by_its_children_alone(void **state)
{
    fixture *f = *state;
    lr_node *root = lr_group_create(f->context);
    floor_and_blocker(lr_add_child(root, lamp(f->context, (lr_vec4){1, 0, 1, 0}, LR_SCOPE_CHILDREN)));
    add_at(root, square_node(f->context, 1), 0, 5, 4);
    assert_shadow(f, root, (lr_box){{-5, -1, 0}, {-3, 1, 0}}, 99);
}

static void what_is_clipped_away_casts_no_shadow(void **state)
{
    fixture *f = *state;
    lr_node *root = lamp(f->context, (lr_vec4){1, 0, 1, 0}, LR_SCOPE_SCENE);
    lr_clip_desc clip = {.planes = {{0, 0, -1, 3}}, .used = 1, .scope = LR_SCOPE_CHILDREN};
    add_at(lr_add_child(root, lr_clip_create(f->context, &clip)), square_node(f->context, 1), 0, 5, 4);
    floor_and_blocker(root);
    assert_shadow(f, root, (lr_box){{-5, -1, 0}, {-3, 1, 0}}, 99);
}

static void depths_and_ids_are_those_of_the_nearest_surface(void **state)
{
    fixture *f = *state;
    lr_node *root = lr_group_create(f->context), *blocker = floor_and_blocker(root);
    lr_render_desc desc = lr_default_render_desc();
    desc.backend = f->backend_kind;
    desc.width = desc.height = 200;
    desc.viewpoint = (lr_viewpoint){.eye = {0, 0, 20}, .up = {0, 1, 0}, .fov = 90};
    desc.picture = LR_PICTURE_DEPTH;
    const float *depths = lr_image_pixels(must_render(root, &desc));
    desc.picture = LR_PICTURE_IDS;
    lr_renderer *renderer = lr_renderer_create(root, &desc, NULL);
    const uint32_t *ids = lr_image_pixels(lr_renderer_picture(renderer, &desc, NULL));
    // The blocker ends 6.25 pixels from the middle, and the floor 50.
    const lr_node *floor = lr_child(lr_child(root, 0), 0), *nodes[] = {blocker, floor, floor, NULL};
    const int offsets[] = {5, 6, 49, 50}, expected[] = {16, 20, 20, 0};
    for (int i = 0; i < 4; i++) {
        assert_near(depths[100 * 200 + 100 + offsets[i]], expected[i], 1e-3);
        lr_node *path[3] = {0};
        lr_renderer_path(renderer, ids[(100 + offsets[i]) * 200 + 100], path, 3);
        assert_ptr_equal(path[2], nodes[i]);
    }
    lr_release(renderer);
}

// A camera that comes before, and sees from -2 to 2 on each axis.
static lr_node *add_camera(lr_node *root, lr_image *color, lr_image *depth, int number)
{
    lr_camera_desc desc = lr_default_camera_desc();
    desc.order = LR_CAMERA_BEFORE;
    desc.order_number = number;
    desc.projection = lr_mat4_orthographic(-2, 2, -2, 2, -2, 2);
    desc.fit_depth = false;
    desc.clear = (lr_clear_desc){{0, 1, 0, 1}, LR_CLEAR_COLOR | LR_CLEAR_DEPTH};
    desc.color_image = color;
    desc.depth_image = depth;
    return lr_add_child(root, lr_camera_create(lr_context_of(root), &desc));
}

static lr_node *show(lr_image *image, float half)
{
    lr_node *square = square_node(lr_context_of(image), half);
    lr_texture texture = lr_default_texture(image);
    texture.min_filter = texture.mag_filter = LR_NEAREST;
    lr_state_set_texture(lr_node_state(square), 0, &texture);
    lr_mesh_set_color(lr_node_mesh(square), (lr_color){1, 1, 1, 1});
    return square;
}

static void cameras_draw_into_textures_in_order(void **state)
{
    fixture *f = *state;
    lr_image *first = lr_image_create_target(f->context, 64, 64, LR_PIXELS_RGBA);
    lr_image *depth = lr_image_create_target(f->context, 64, 64, LR_PIXELS_DEPTH);
    lr_image *second = lr_image_create_target(f->context, 32, 32, LR_PIXELS_RGB);
    lr_node *root = lr_group_create(f->context), *red = square_node(f->context, 1);
    lr_state_enable(lr_node_state(root), LR_MODE_LIGHTING, false);
    lr_mesh_set_color(lr_node_mesh(red), (lr_color){1, 0, 0, 1});
    add_at(root, show(second, 4), -5, 0, 0);
    add_at(root, show(depth, 4), 5, 0, 0);
    lr_add_child(add_camera(root, second, NULL, 2), show(first, 2));
    add_at(add_camera(root, first, depth, 1), red, 1, 1, 1);
    draw_from_above(f, root);
    assert_true(color_over(f, -4.8, 0.2).r == 1 && color_over(f, -4.8, 0.2).g == 0);
    assert_true(color_over(f, -5.2, 0.2).g == 1 && color_over(f, -4.8, -0.2).g == 1);
    assert_near(color_over(f, 5.2, 0.2).r, 0.25, 0.01);
    assert_near(color_over(f, 4.8, 0.2).r, 1, 0.01);
}

static void the_first_of_two_surfaces_in_one_plane_shows(void **state)
{
    fixture *f = *state;
    lr_node *root = lr_group_create(f->context);
    lr_state_enable(lr_node_state(root), LR_MODE_LIGHTING, false);
    for (int i = 0; i < 3; i++)
        lr_mesh_set_color(lr_node_mesh(add_named(root, "", 0)), (lr_color){(float)i / 2, 0, 0, 1});
    draw_from_above(f, root);
    assert_near(color_over(f, 0.3, 0).r, 0, 0);
    lr_state_set_depth(lr_node_state(root), LR_LESS_OR_EQUAL, true);
    draw_from_above(f, root);
    assert_near(color_over(f, 0.3, 0).r, 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_BACKENDS(a_directional_light_casts_a_shifted_square),
        ON_BOTH_BACKENDS(a_spot_casts_a_larger_square),
        ON_BOTH_BACKENDS(a_scoped_light_is_blocked_by_its_children_alone),
        ON_BOTH_BACKENDS(what_is_clipped_away_casts_no_shadow),
        ON_BOTH_BACKENDS(depths_and_ids_are_those_of_the_nearest_surface),
        ON_BOTH_BACKENDS(cameras_draw_into_textures_in_order),
        ON_BOTH_BACKENDS(the_first_of_two_surfaces_in_one_plane_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
