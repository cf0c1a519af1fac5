// OBJ, STL and PLY, out and back in.
#include "exchange.h"
#include "image/image.h"
#include <string.h>

static const char *const written[] = {"model.obj", "model.STL", "model.ply"};

static const lr_material *material_of(lr_node *scene)
{
    return &((const lr_materials *)lr_state_get(exchange_first_mesh(scene)->state, LR_SETTING_MATERIAL, 0))->front;
}

static void triangles_return_in_world_space(void **state)
{
    lr_node *scene = lr_place(exchange_scene(*state), lr_mat4_rotation((lr_vec3){1, 2, 3}, 40));
    for (size_t i = 0; i < LR_COUNT_OF(written); i++) {
        exchange_assert_same_triangles(scene, exchange_round_trip(scene, written[i], NULL), 1e-5);
        assert_contains(take_warnings(*state), "animation");
    }
}

static void obj_keeps_materials_and_textures(void **state)
{
    lr_node *square = exchange_square(*state, "two words\nv 9 9 9");
    lr_image *image = lr_image_load(*state, data_path("images/rgb.jpg"), NULL);
    lr_state_set_color(lr_node_state(square), (lr_color){0.25f, 0.5f, 1, 1});
    lr_state_set_image(lr_node_state(square), image);
    lr_node *loaded = exchange_round_trip(square, "textured.obj", NULL);
    assert_non_null(lr_find(loaded, "two_words?v_9_9_9"));
    assert_near(material_of(loaded)->diffuse.r, 0.25, 1e-6);
    const lr_texture *texture = lr_state_get(exchange_first_mesh(loaded)->state, LR_SETTING_TEXTURE, 0);
    assert_memory_equal(texture->images[0]->stored->bytes, image->stored->bytes, image->stored->size);
    assert_contains(read_whole_file(temporary_path("textured.obj"), NULL), "v 1 0 -1\nvn 0 1 0\nvt 1 1\n");
    assert_true(lr_settings_on(&exchange_first_mesh(loaded)->state->settings, LR_MODE_LIGHTING, 0));
    lr_state_enable(lr_node_state(square), LR_MODE_LIGHTING, false);
    loaded = exchange_round_trip(square, "photograph.obj", NULL);
    assert_false(lr_settings_on(&exchange_first_mesh(loaded)->state->settings, LR_MODE_LIGHTING, 0));
}

static void far_coordinates_keep_their_digits(void **state)
{
    lr_node *far = lr_place(exchange_square(*state, ""), lr_mat4_translation((lr_vec3){4000000.01, 0, 0}));
    for (size_t i = 0; i < LR_COUNT_OF(written); i++) assert_true(lr_save(far, temporary_path(written[i]), NULL, NULL));
    assert_contains(read_whole_file(temporary_path("model.obj"), NULL), "v 4000000.01 ");
    assert_contains(read_whole_file(temporary_path("model.ply"), NULL), "property double x");
    assert_contains(take_warnings(*state), "STL");
}

static void a_cloud_of_points_keeps_its_colors(void **state)
{
    lr_node *square = exchange_square(*state, "");
    lr_mesh_clear_primitives(lr_node_mesh(square));
    lr_mesh_add(lr_node_mesh(square), LR_POINTS, NULL, 4);
    lr_mesh_set_color(lr_node_mesh(square), (lr_color){1, 0.2f, 0, 1});
    lr_mesh *cloud = lr_node_mesh(exchange_first_mesh(exchange_round_trip(square, "cloud.ply", NULL)));
    lr_array colors = lr_mesh_array(cloud, LR_COLOR);
    assert_int_equal(lr_mesh_primitives(cloud, 0).count, 4);
    assert_near(lr_array_element(&colors, 3).y, 0.2, 1e-6);
}

static void material_libraries_are_found_within_the_root(void **state)
{
    static const char model[] = "mtllib %s\r\nusemtl red\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n";
    write_temporary_text("outside.mtl", "newmtl red\nKd 1 0 0\n");
    write_temporary_text("inside/Colours.MTL", "\xEF\xBB\xBFnewmtl red\r\nKd 1 0 0\r\n");
    lr_load_desc confined = {.root = temporary_path("inside")};
    lr_node *scene =
        lr_load(*state, write_temporary_text("inside/a.obj", formatted(model, "colours.mtl")), &confined, NULL);
    assert_near(material_of(scene)->diffuse.r, 1, 0);
    assert_non_null(lr_mesh_array(lr_node_mesh(exchange_first_mesh(scene)), LR_NORMAL).data);
    const char *escaping = write_temporary_text("inside/b.obj", formatted(model, "../outside.mtl"));
    assert_near(material_of(lr_load(*state, escaping, &(lr_load_desc){.root = "/"}, NULL))->diffuse.r, 1, 0);
    assert_true(material_of(lr_load(*state, escaping, NULL, NULL))->diffuse.r < 1);
    assert_contains(take_warnings(*state), "outside.mtl");
}

static void an_empty_solid_is_passed_over(void **state)
{
    const char *path =
        write_temporary_text("solids.stl", "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                                           "vertex 0 1 0\nendloop\nendfacet\nendsolid\nsolid b\nendsolid\n");
    exchange_assert_extent(must_load(*state, path, NULL), 1, (lr_box){{0, 0, 0}, {1, 1, 0}}, 0);
}

static void damaged_files_are_refused(void **state)
{
    static const char *const names[] = {"bad.obj", "bad.stl", "bad.ply", "bad.dae", "bad.fbx", "bad.3ds"};
    for (size_t i = 0; i < LR_COUNT_OF(names); i++) {
        lr_error error;
        assert_null(
            lr_load(*state, write_temporary_text(names[i], "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"), NULL, &error));
        assert_contains(error.file, names[i]);
    }
}

static void a_cut_ply_or_stl_file_is_refused(void **state)
{
    exchange_round_trip(exchange_square(*state, ""), "binary.ply", NULL);
    exchange_round_trip(exchange_square(*state, ""), "binary.stl", NULL);
    write_temporary_text("text.ply",
                         "ply\r\nformat ascii 1.0\r\nelement vertex 3\r\nproperty float x\r\nproperty float y\r\n"
                         "property float z\r\nelement face 1\r\nproperty list uchar int vertex_indices\r\n"
                         "end_header\r\n0 0 0\r\n1 0 0\r\n0 1 0\r\n3 0 1 2\r\n");
    exchange_assert_extent(must_load(*state, temporary_path("text.ply"), NULL), 1, (lr_box){{0, 0, 0}, {1, 1, 0}}, 0);
    static const char *const names[] = {"binary.ply", "binary.stl", "text.ply"};
    for (size_t i = 0; i < LR_COUNT_OF(names); i++) {
        size_t size;
        const char *bytes = read_whole_file(temporary_path(names[i]), &size);
        if (i == 2) size -= strlen("\r\n");
        for (size_t cut = 0; cut < size; cut++) assert_null(lr_load_memory(*state, bytes, cut, names[i], NULL, NULL));
    }
}

static bool load(lr_context *context, void *path) { return lr_load(context, path, NULL, NULL); }

static void every_allocation_may_fail(void **state)
{
    exchange_round_trip(exchange_scene(*state), "source.obj", NULL);
    fail_each_allocation(load, (void *)temporary_path("source.obj"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(triangles_return_in_world_space),
        CONTEXT_TEST(obj_keeps_materials_and_textures),
        CONTEXT_TEST(far_coordinates_keep_their_digits),
        CONTEXT_TEST(a_cloud_of_points_keeps_its_colors),
        CONTEXT_TEST(material_libraries_are_found_within_the_root),
        CONTEXT_TEST(an_empty_solid_is_passed_over),
        CONTEXT_TEST(damaged_files_are_refused),
        CONTEXT_TEST(a_cut_ply_or_stl_file_is_refused),
        CONTEXT_TEST(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
