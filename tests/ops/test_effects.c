// The effects, checked against where geometry puts things.
#include "support/fixture.h"

#include <math.h>

static const lr_rect WHOLE = {0, 0, 128, 128};

// From the origin along -z, with a field of view of 90 degrees.
static void draw_ahead(fixture *f, lr_node *scene)
{
    f->view = view_through((lr_viewpoint){.center = {0, 0, -1}, .up = {0, 1, 0}, .fov = 90}, 128, 128);
    draw_scene(f, scene);
}

// The mean place of the pixels whose red is at least `least_red`. There must be some.
static lr_vec2 center_of_red(const fixture *f, double least_red, lr_rect region)
{
    lr_vec3 sum = {0};
    for (int y = region.y; y < region.y + region.height; y++)
        for (int x = region.x; x < region.x + region.width; x++)
            if (color_at(f, x, y).r >= least_red) sum = lr_vec3_add(sum, (lr_vec3){x + 0.5, y + 0.5, 1});
    assert_true(sum.z > 0);
    return (lr_vec2){sum.x / sum.z, sum.y / sum.z};
}

static lr_node *moved(lr_node *node, double x, double y, double z)
{
    return lr_place(node, lr_mat4_translation((lr_vec3){x, y, z}));
}

static void assert_seen_at(lr_vec2 pixel, lr_vec3 point)
{
    assert_near(pixel.x, 64 + 64 * point.x / -point.z, 0.5);
    assert_near(pixel.y, 64 + 64 * point.y / -point.z, 0.5);
}

static void the_beam_is_centred_on_its_axis_and_goes_only_forwards(void **state)
{
    fixture *f = *state;
    for (int backwards = 0; backwards < 2; backwards++) {
        lr_node *root = lr_group_create(f->context);
        lr_add_child(root, moved(unlit(lr_quad_create(f->context, 30, 30, 1), (lr_color){1, 1, 1, 1}), 0, 0, -10));
        lr_spotlight_desc desc = lr_default_spotlight_desc();
        if (backwards) desc.direction = (lr_vec3){0, -1, 1};
        lr_add_child(root, moved(lr_spotlight_create(root, &desc), 3, -2, -4));
        draw_ahead(f, root);
        assert_near(color_at(f, 5, 5).r, 0.5, 0.01);
        if (backwards)
            assert_near(color_at(f, 83, 89).r, 0.5, 0.01);
        else
            assert_seen_at(center_of_red(f, 0.94, WHOLE), (lr_vec3){3, 4, -10});
    }
}

static lr_color mound(void *user, double s, double t)
{
    (void)user;
    float height = (float)fmax(0, 1 - 2.5 * hypot(s - 0.5, t - 0.5));
    return (lr_color){height, height, height, 1};
}

static lr_image *mound_picture(lr_context *context)
{
    lr_image *image = lr_image_create(context, 64, 64, LR_PIXELS_RGB, NULL);
    assert_true(lr_image_fill(image, mound, NULL));
    return image;
}

static lr_node *cube_ahead(lr_node *model, lr_quat turn)
{
    return lr_place(model, lr_mat4_compose((lr_vec3){0, 0, -2.5}, turn, (lr_vec3){1, 1, 1}));
}

static void both_emboss_methods_give_one_picture(void **state)
{
    fixture *f = *state;
    lr_emboss_desc desc = lr_default_emboss_desc(mound_picture(f->context));
    desc.base = lr_image_invert(desc.heights);
    desc.light = (lr_vec4){5, 0, 0, 1};
    lr_node *cube = lr_box_create(f->context, (lr_vec3){2, 2, 2});
    for (int i = 0; i < 3; i++) {
        desc.method = i ? LR_EMBOSS_MULTITEXTURE : LR_EMBOSS_THREE_PASSES;
        desc.shift = i == 2 ? 0 : 0.05;
        keep_picture(f);
        draw_ahead(f, cube_ahead(lr_emboss_create(cube, &desc), lr_quat_from_axis((lr_vec3){1, 1, 0}, 40)));
        if (i == 1) assert_int_equal(count_differences(&f->kept, &f->drawn, 3), 0);
    }
    assert_true(count_differences(&f->kept, &f->drawn, 3) > 500);
}

// The mound's slope towards the light must be brighter than the slope away from it.
static void assert_lit_from(const fixture *f, int x, int y)
{
    assert_true(color_at(f, 64 + 16 * x, 64 + 16 * y).r > color_at(f, 64 - 16 * x, 64 - 16 * y).r + 0.05);
}

static void relief_follows_the_light_on_all_six_faces(void **state)
{
    fixture *f = *state;
    static const lr_vec3 FACES[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    lr_emboss_desc desc = lr_default_emboss_desc(mound_picture(f->context));
    desc.shift = 0.05;
    for (int i = 0; i < 12; i++) {
        int x = i % 2, y = x - 1;
        lr_quat turn = lr_quat_between(FACES[i / 2], (lr_vec3){0, 0, 1});
        desc.light = (lr_vec4){10 * x, 10 * y, 0, 1};
        lr_node *cube = lr_box_create(f->context, (lr_vec3){2, 2, 2}), *emboss = lr_emboss_create(cube, &desc);
        assert_true(lr_switch_set(emboss, LR_EMBOSS_BASE, false));
        draw_ahead(f, cube_ahead(emboss, turn));
        assert_lit_from(f, x, y);

        lr_light_desc lamp = lr_default_light_desc();
        lamp.light.position = (lr_vec4){x, y, 1, 0};
        lr_node *root = lr_light_create(f->context, &lamp);
        assert_true(lr_set_normal_map(cube, lr_image_normals_from_heights(desc.heights, 10)));
        lr_add_child(root, cube_ahead(cube, turn));
        draw_ahead(f, root);
        assert_lit_from(f, x, y);
    }
}

static void a_reflection_lies_opposite_with_its_winding_and_light(void **state)
{
    fixture *f = *state;
    lr_light_desc lamp = lr_default_light_desc();
    lamp.scope = LR_SCOPE_CHILDREN;
    lamp.light.position = (lr_vec4){0, 9, -2, 1};
    lr_node *root = lr_group_create(f->context), *world = lr_add_child(root, lr_light_create(f->context, &lamp));
    lr_add_child(world, moved(lr_sphere_create(f->context, 0.6, 24, 12), 2, 2, -8));
    lr_state_set_cull_face(lr_node_state(root), LR_BACK);
    lr_node *mirror = lr_add_child(root, lr_mirror_create(world, (lr_vec4){0, 2, 0, 0}));
    draw_ahead(f, root);
    for (int y = 0; y < 64; y++)
        for (int x = 0; x < 128; x++) assert_near(color_at(f, x, y).r, color_at(f, x, 127 - y).r, 0.03);

    lr_remove_child(root, mirror);
    lr_add_child(root, lr_mirror_create(world, (lr_vec4){0, 1, 0, 0.4}));
    lr_add_child(world, moved(lr_sphere_create(f->context, 0.2, 8, 4), -5, -3, -8)); // Behind the mirror.
    draw_ahead(f, root);
    assert_seen_at(center_of_red(f, 0.01, (lr_rect){64, 0, 64, 64}), (lr_vec3){2, -2.8, -8});
    assert_near(color_at(f, 24, 81).r, 0, 0);
}

static void an_overlay_picture_is_exact_to_the_texel(void **state)
{
    fixture *f = *state;
    uint8_t texels[15][31][3];
    for (size_t i = 0; i < sizeof texels; i++) ((uint8_t *)texels)[i] = (uint8_t)(i * 37 + 11);
    lr_node *root = lr_group_create(f->context);
    lr_add_child(root, moved(lr_box_create(f->context, (lr_vec3){9, 9, 1}), 0, 0, -2));
    lr_add_child(root, lr_spotlight_create(root, NULL));
    lr_node *overlay = lr_add_child(root, lr_overlay_create(f->context, (lr_vec2){1, 0}));
    lr_add_child(overlay, lr_picture_create(lr_image_create(f->context, 31, 15, LR_PIXELS_RGB, texels), -33, 2));
    f->view = view_through((lr_viewpoint){.center = {0, 0, -1}, .up = {0, 1, 0}, .fov = 90}, 101, 128);
    draw_scene(f, root);
    for (int y = 0; y < 15; y++)
        for (int x = 0; x < 31; x++) assert_memory_equal(&f->drawn.colors[(y + 2) * 101 + 68 + x], texels[y][x], 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_BACKENDS(the_beam_is_centred_on_its_axis_and_goes_only_forwards),
        ON_BOTH_BACKENDS(both_emboss_methods_give_one_picture),
        ON_BOTH_BACKENDS(relief_follows_the_light_on_all_six_faces),
        ON_BOTH_BACKENDS(a_reflection_lies_opposite_with_its_winding_and_light),
        ON_BOTH_BACKENDS(an_overlay_picture_is_exact_to_the_texel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
