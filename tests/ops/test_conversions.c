// What a conversion may do to a model: simplify it, compress its textures, and reorient it.
#include "base/object.h"
#include "image/image.h"
#include "image/opengl.h"
#include "support/support.h"
#include <larch/larch.h>

#include <math.h>

static uint64_t triangles_of(lr_node *node)
{
    lr_totals totals;
    assert_true(lr_measure(node, &totals));
    return totals.triangles;
}

static void assert_is_round(lr_node *ball)
{
    lr_array positions = lr_mesh_array(lr_node_mesh(ball), LR_POSITION),
             normals = lr_mesh_array(lr_node_mesh(ball), LR_NORMAL);
    assert_true(positions.count < triangles_of(ball));
    for (size_t i = 0; i < positions.count; i++) {
        lr_vec4 p = lr_array_element(&positions, i), n = lr_array_element(&normals, i);
        assert_near(p.x * n.x + p.y * n.y + p.z * n.z, 1, 0.05);
    }
}

static void a_share_of_the_triangles_stays_even_of_facets(void **state)
{
    for (int faceted = 0; faceted < 2; faceted++) {
        lr_node *ball = lr_sphere_create(*state, 1, 64, 32);
        double before = (double)triangles_of(ball);
        assert_true((!faceted || lr_generate_normals(ball, 0)) && lr_simplify(ball, 0.25));
        assert_near((double)triangles_of(ball) / before, 0.25, 0.01);
        assert_is_round(ball);
        assert_non_null(lr_mesh_array(lr_node_mesh(ball), LR_TEXCOORD0).data);
    }
}

static void variants_and_driven_materials_do_not_hold_a_mesh_back(void **state)
{
    lr_node *ball = lr_sphere_create(*state, 1, 64, 32);
    const size_t before = triangles_of(ball);
    const lr_channel tint = {ball, LR_ANIMATE_COLOR, .times = (float[]){0}, (float[4]){0}, .key_count = 1};
    assert_true(lr_node_add_variant(ball, "bare", lr_state_create(*state)) &&
                lr_animation_add_channel(lr_add_animation(ball, "tint"), &tint) && lr_simplify(ball, 0.25));
    assert_in_range(triangles_of(ball), 1, before / 3);
}

static void small_parts_and_open_borders_keep_their_shape(void **state)
{
    lr_node *box = lr_box_create(*state, (lr_vec3){1, 2, 3});
    assert_true(lr_simplify(box, 0));
    assert_int_equal(triangles_of(box), 12);
    assert_false(lr_simplify(box, 1.5));

    lr_shape_desc desc = lr_default_shape_desc(LR_SHAPE_HEIGHT_FIELD);
    desc.segments = desc.rows = 9;
    desc.heights = (float[81]){0};
    lr_node *field = lr_shape_create(*state, &desc);
    assert_true(lr_simplify(field, 0));
    assert_in_range(lr_mesh_vertex_count(lr_node_mesh(field)), 32, 34);
}

static lr_color shade(void *user, double s, double t)
{
    (void)user;
    return (lr_color){(float)s, 0.5f, (float)(1 - s), (float)t};
}

static lr_image *create_gradient(lr_context *context, lr_pixel_format format)
{
    lr_image *image = lr_image_create(context, 30, 18, format, NULL);
    if (lr_image_fill(image, shade, NULL)) return image;
    lr_release(image);
    return NULL;
}

static void blocks_come_near_the_pixels(void **state)
{
    const uint32_t formats[] = {LR_GL_DXT5, LR_GL_DXT3, LR_GL_DXT1_RGBA, LR_GL_DXT1_RGB};
    for (int kind = 0; kind < 4; kind++) {
        lr_image *image = create_gradient(*state, kind == 3 ? LR_PIXELS_RGB : LR_PIXELS_RGBA),
                 *small = lr_image_compress(image, (lr_compression)(kind % 3));
        assert_true(small->raw.pixel_format == formats[kind] && lr_image_decode(small) == 5);
        for (int i = 0; i < 30 * 18; i++) {
            lr_color was = lr_image_color_at(image, i % 30, i / 30), is = lr_image_color_at(small, i % 30, i / 30);
            assert_near(is.a, kind == LR_COMPRESSION_DXT1 ? roundf(was.a) : was.a, 0.04);
            if (is.a > 0) assert_near(fabsf(is.r - was.r) + fabsf(is.g - was.g) + fabsf(is.b - was.b), 0, 0.09);
        }
        assert_null(lr_image_compress(small, LR_COMPRESSION_DXT5));
    }
}

static const lr_texture *texture_of(lr_node *node, int unit)
{
    return lr_state_get(lr_node_state(node), LR_SETTING_TEXTURE, unit);
}

static void textures_share_a_compressed_image_and_keep_their_settings(void **state)
{
    lr_node *root = lr_group_create(*state), *ball = lr_add_child(root, lr_sphere_create(*state, 1, 8, 4));
    lr_texture color = lr_default_texture(create_gradient(*state, LR_PIXELS_RGB)), bumps = color;
    color.wrap_s = LR_WRAP_MIRROR;
    bumps.role = LR_ROLE_NORMAL;
    assert_true(
        lr_state_set_texture(lr_node_state(root), 0, &color) && lr_state_set_texture(lr_node_state(ball), 2, &color) &&
        lr_state_set_texture(lr_node_state(ball), 1, &bumps) && lr_compress_textures(root, LR_COMPRESSION_DXT5));
    assert_ptr_equal(texture_of(root, 0)->images[0], texture_of(ball, 2)->images[0]);
    assert_ptr_equal(texture_of(ball, 1)->images[0], color.images[0]);
    assert_true(lr_save(root, temporary_path("small.osgb"), NULL, NULL));
    const lr_texture *saved = texture_of(lr_child(lr_load(*state, temporary_path("small.osgb"), NULL, NULL), 0), 2);
    assert_true(saved->wrap_s == LR_WRAP_MIRROR && saved->images[0]->raw.pixel_format == LR_GL_DXT1_RGB);
}

static void a_variants_textures_are_compressed_but_for_directions(void **state)
{
    static const lr_texture_role roles[] = {LR_ROLE_COLOR, LR_ROLE_CLEARCOAT_NORMAL, LR_ROLE_ANISOTROPY};
    lr_node *ball = lr_sphere_create(*state, 1, 8, 4);
    lr_state *look = lr_state_create(*state);
    lr_texture map = lr_default_texture(create_gradient(*state, LR_PIXELS_RGB));
    for (int unit = 0; unit < 3; unit++) {
        map.role = roles[unit];
        assert_true(lr_state_set_texture(look, unit, &map));
    }
    assert_true(lr_node_add_variant(ball, "other", look) && lr_compress_textures(ball, LR_COMPRESSION_DXT5));
    for (int unit = 0; unit < 3; unit++)
        assert_true((lr_state_texture(look, unit)->images[0] == map.images[0]) == (unit > 0));
}

static lr_color color_at_centre(lr_node *scene)
{
    lr_render_desc desc = lr_default_render_desc();
    desc.backend = LR_BACKEND_CPU;
    desc.width = desc.height = 33;
    return lr_image_color_at(lr_render(scene, &desc, NULL), 16, 16);
}

static void a_scaled_or_mirrored_model_is_lit_and_culled_as_before(void **state)
{
    lr_node *ball = lr_sphere_create(*state, 1, 32, 16);
    lr_state_enable(lr_node_state(ball), LR_MODE_NORMALIZE, false);
    lr_state_enable(lr_node_state(ball), LR_MODE_CULL_FACE, true);
    float before = color_at_centre(ball).r;
    assert_near(color_at_centre(lr_reorient(ball, lr_mat4_scaling((lr_vec3){-5, 5, 5}))).r, before, 0.01);
}

static bool convert_a_ball(lr_context *context, void *user)
{
    (void)user;
    lr_node *ball = lr_sphere_create(context, 1, 12, 6), *moved = NULL;
    lr_texture texture = lr_default_texture(create_gradient(context, LR_PIXELS_RGBA));
    bool done = texture.images[0] && lr_state_set_texture(lr_node_state(ball), 0, &texture) &&
                lr_generate_normals(ball, 0) && lr_simplify(ball, 0.5) &&
                lr_compress_textures(ball, LR_COMPRESSION_DXT1) &&
                (moved = lr_reorient(ball, lr_mat4_scaling((lr_vec3){-2, 1, 1})));
    lr_release(moved);
    lr_release(ball);
    lr_release(texture.images[0]);
    assert_int_equal(lr_living_objects(context), 0);
    return done;
}

static void every_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(convert_a_ball, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(a_share_of_the_triangles_stays_even_of_facets),
        CONTEXT_TEST(variants_and_driven_materials_do_not_hold_a_mesh_back),
        CONTEXT_TEST(small_parts_and_open_borders_keep_their_shape),
        CONTEXT_TEST(blocks_come_near_the_pixels),
        CONTEXT_TEST(a_variants_textures_are_compressed_but_for_directions),
        CONTEXT_TEST(textures_share_a_compressed_image_and_keep_their_settings),
        CONTEXT_TEST(a_scaled_or_mirrored_model_is_lit_and_culled_as_before),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
