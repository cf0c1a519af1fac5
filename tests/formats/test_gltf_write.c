// Writing glTF, checked in its JSON and by reading it back.
#include "exchange.h"
#include "formats/gltf/gltf.h"
#include "image/image.h"
#include "math/vector.h"
#include <jansson.h>
#include <string.h>

// The number at a path such as "meshes/0/primitives/0/mode" in a saved .gltf, or the length of a list. -1 if absent.
static double saved_number(const char *name, const char *path)
{
    json_t *root = json_load_file(temporary_path(name), 0, NULL), *at = root;
    assert_non_null(root);
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        at = json_is_array(at) ? json_array_get(at, (size_t)(*path - '0')) : json_object_getn(at, path, length);
    }
    double number = !at ? -1 : json_is_array(at) ? (double)json_array_size(at) : json_number_value(at);
    json_decref(root);
    return number;
}

static const lr_pbr_material *material_of(lr_node *root)
{
    return lr_state_get(lr_node_peek_state(exchange_first_mesh(root)), LR_SETTING_PBR, 0);
}

static lr_vec4 element_of(lr_node *root, lr_attribute attribute, size_t vertex)
{
    lr_array array = lr_mesh_array(lr_node_mesh(exchange_first_mesh(root)), attribute);
    assert_non_null(array.data);
    return lr_array_element(&array, vertex);
}

static void a_scene_returns_in_every_spelling(void **state)
{
    static const char *const names[] = {"all.glb", "all ö%.gltf"};
    for (int i = 0; i < 4; i++) {
        lr_node *scene = exchange_scene(*state);
        lr_node *loaded = exchange_round_trip(scene, names[i % 2], &(lr_save_desc){.compress = i / 2});
        exchange_assert_same_triangles(scene, loaded, 1e-6);
        assert_true(lr_play(loaded, "bend", NULL) && lr_animate(loaded, 1));
        exchange_assert_extent(loaded, 6, (lr_box){{0, 0, -10}, {4, 1, 15}}, 1e-5);
        assert_string_equal(lr_node_morph_name(exchange_first_mesh(lr_find(loaded, "bending")), 0), "dent");
    }
    assert_near(saved_number(names[1], "meshes"), 2, 0);
    assert_near(saved_number(names[1], "images"), 1, 0);
}

static void a_second_trip_adds_no_nodes(void **state)
{
    lr_node *scene = lr_place(exchange_square(*state, "square"), lr_mat4_scaling((lr_vec3){2, 2, 2}));
    exchange_round_trip(exchange_round_trip(scene, "first.gltf", NULL), "second.gltf", NULL);
    assert_near(saved_number("second.gltf", "nodes"), saved_number("first.gltf", "nodes"), 0);
}

static void strips_and_quads_face_up_and_empty_meshes_go(void **state)
{
    lr_node *root = lr_group_create(*state), *square = lr_add_child(root, exchange_square(*state, ""));
    lr_mesh *mesh = lr_node_mesh(square);
    lr_mesh_add(mesh, LR_TRIANGLES, NULL, 0);
    lr_mesh_add(mesh, LR_TRIANGLE_STRIP, (uint32_t[]){0, 1, 3, 2}, 4);
    lr_mesh_add(mesh, LR_QUAD_STRIP, (uint32_t[]){0, 1, 3, 2}, 4);
    lr_mesh_add(mesh, LR_LINE_LOOP, NULL, 4);
    lr_state_set_cull_face(lr_node_state(root), LR_BACK);
    lr_add_child(root, lr_mesh_node_create(lr_mesh_create(*state)));
    lr_mesh *loaded = lr_node_mesh(exchange_first_mesh(exchange_round_trip(root, "strips.gltf", NULL)));
    assert_near(saved_number("strips.gltf", "meshes"), 1, 0);
    assert_near(saved_number("strips.gltf", "meshes/0/primitives/1/mode"), LR_LINES, 0);
    lr_primitives set = lr_mesh_primitives(loaded, 0);
    const float *positions = lr_mesh_array(loaded, LR_POSITION).data;
    assert_int_equal(set.count, 18);
    for (size_t i = 0; i < set.count; i += 3) {
        lr_vec3 corners[3];
        for (size_t k = 0; k < 3; k++) corners[k] = lr_vec3_of_floats(positions + 3 * (size_t)set.indices[i + k]);
        assert_near(lr_cross(lr_subtract(corners[1], corners[0]), lr_subtract(corners[2], corners[0])).z, 1, 0);
    }
}

static void jpeg_and_png_bytes_are_kept_undecoded(void **state)
{
    static const char *const names[] = {"images/rgb.jpg", "images/palette.png"};
    for (size_t i = 0; i < 2; i++) {
        lr_node *square = exchange_square(*state, "");
        lr_image *image = lr_image_load(*state, data_path(names[i]), NULL);
        lr_state_set_image(lr_node_state(square), image);
        lr_byte_list file = {0};
        assert_true(lr_encode_glb(square, "tile.glb", (lr_glb_options){.unlit = true}, &file, NULL));
        assert_int_equal(image->decoded_levels, 0);
        assert_non_null(memmem(file.items, file.count, image->stored->bytes, image->stored->size));
        assert_non_null(memmem(file.items, file.count, i ? "image/png\"" : "image/jpeg", 10));
        assert_null(memmem(file.items, file.count, "NORMAL", 6));
        assert_true(material_of(lr_load_memory(*state, file.items, file.count, "tile.glb", NULL, NULL))->unlit);
        LR_LIST_FREE(*state, &file);
    }
}

static void shears_and_far_vertices_keep_their_place(void **state)
{
    lr_node *sheared =
        lr_place(exchange_square(*state, ""), (lr_mat4){{1, 2, 0, 0, 3, -1, 1, 0, 0.5, 0, 2, 0, 7, 8, 9, 1}});
    exchange_assert_same_triangles(sheared, exchange_round_trip(sheared, "sheared.glb", NULL), 1e-9);
    lr_mesh *mesh = lr_mesh_create(*state);
    const double far[] = {500000.01, 4000000.02, 10, 500000.11, 4000000.02, 10, 500000.01, 4000000.1, 10.03};
    lr_mesh_set_array(mesh, LR_POSITION, (lr_array){.data = far, .count = 3, .components = 3, .type = LR_DOUBLE});
    lr_mesh_add(mesh, LR_TRIANGLES, NULL, 3);
    lr_node *patch = lr_mesh_node_create(mesh);
    exchange_assert_same_triangles(patch, exchange_round_trip(patch, "far.glb", NULL), 1e-6);
}

static void hidden_children_stay_outside_the_scene(void **state)
{
    lr_node *lod = lr_lod_create(*state, NULL), *choice = lr_switch_create(*state);
    lr_lod_add(lod, exchange_square(*state, "coarse"), 10, 100);
    lr_lod_add(lod, choice, 0, 10);
    lr_node_set_name(choice, "choice");
    lr_add_child(choice, exchange_square(*state, "off"));
    lr_add_child(choice, exchange_square(*state, "on"));
    lr_switch_select(choice, 1);
    lr_node *loaded = exchange_round_trip(lod, "choices.gltf", NULL);
    assert_near(saved_number("choices.gltf", "nodes/1/children"), 1, 0);
    assert_near(saved_number("choices.gltf", "nodes/1/children/0"), 3, 0);
    assert_near(saved_number("choices.gltf", "nodes/3/children/0"), 5, 0);
    exchange_assert_same_triangles(lod, loaded, 0);
    assert_true(!lr_switch_is_on(lr_find(loaded, "choice"), 0) && lr_switch_is_on(lr_find(loaded, "choice"), 1));
    assert_near(lr_child(lr_child(loaded, 0), 0)->slots[0].range.max, 100, 0);
}

static void generated_coordinates_and_matrices_are_baked(void **state)
{
    lr_node *square = exchange_square(*state, "");
    lr_state *look = lr_node_state(square);
    lr_texgen planes = lr_default_texgen();
    planes.mode = LR_TEXGEN_OBJECT_LINEAR;
    planes.planes[0] = (lr_vec4){0, 3, 0, 1};
    lr_state_set_image(look, lr_image_create(*state, 1, 1, LR_PIXELS_RGB, (uint8_t[]){255, 0, 0}));
    lr_state_set_texgen(look, 0, &planes);
    lr_state_set_texture_matrix(look, 0, lr_mat4_translation((lr_vec3){0.5, 0.25, 0}));
    lr_vec4 baked = element_of(exchange_round_trip(square, "baked.glb", NULL), LR_TEXCOORD0, 2);
    assert_true(baked.x == 4.5 && baked.y == 1.25);

    planes.mode = LR_TEXGEN_EYE_LINEAR;
    lr_state_set_texgen(look, 0, &planes);
    lr_node *root = lr_group_create(*state);
    lr_add_child(root, lr_projector_create(*state, &(lr_projector_desc){.texgen = planes}));
    lr_add_child(root, lr_place(square, lr_mat4_translation((lr_vec3){0, 1, 0})));
    assert_near(element_of(exchange_round_trip(root, "projected.glb", NULL), LR_TEXCOORD0, 2).x, 7.5, 0);

    planes.mode = LR_TEXGEN_SPHERE_MAP;
    lr_state_set_texgen(look, 0, &planes);
    baked = element_of(exchange_round_trip(square, "sphere.glb", NULL), LR_TEXCOORD0, 0);
    assert_true(baked.x == 1 && baked.y == 1.25);
    assert_contains(take_warnings(*state), "follow the eye");

    planes.mode = LR_TEXGEN_REFLECTION_MAP;
    lr_state_set_texgen(look, 0, &planes);
    assert_near(material_of(exchange_round_trip(square, "reflection.glb", NULL))->base_color.g, 0, 0);
}

static void classic_state_becomes_a_material(void **state)
{
    lr_node *square = exchange_square(*state, "");
    lr_state *look = lr_node_state(square);
    lr_state_set_color(look, (lr_color){0.5f, 1, 0, 0.25f});
    lr_state_set_transparent(look);
    lr_state_set_fog(look, NULL);
    const lr_pbr_material *material = material_of(exchange_round_trip(square, "classic.glb", NULL));
    assert_near(material->base_color.r, 0.214, 0.001);
    assert_true(material->base_color.a == 0.25f && !material->opaque && material->double_sided &&
                material->metallic == 0);
    assert_contains(take_warnings(*state), "fog");

    lr_state_enable(look, LR_MODE_LIGHTING, false);
    lr_state_set_flat_shading(look, true);
    lr_mesh_set_floats(lr_node_mesh(square), LR_COLOR, (float[]){1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 2, 0}, 4, 3);
    lr_node *loaded = exchange_round_trip(square, "flat.glb", NULL);
    assert_true(material_of(loaded)->unlit && material_of(loaded)->opaque);
    for (size_t i = 0; i < 6; i++) assert_near(element_of(loaded, LR_COLOR, i).y, 1, 0);
}

static void paths_play_as_they_did(void **state)
{
    const lr_path_key keys[] = {{1, {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}}, {2.5, {{6, 0, 0}, {0, 0, 1, 0}, {1, 2, 1}}}};
    for (int i = 0; i < 6; i++) {
        lr_node *root = lr_group_create(*state), *slow = lr_add_child(root, lr_transform_create(*state));
        lr_node *mover = lr_add_child(root, lr_place(exchange_square(*state, ""), lr_mat4_identity()));
        lr_node_set_name(mover, "mover");
        lr_transform_follow(slow, lr_path_spin(*state, (lr_vec3){1, 0, 0}, 45), 1, 0);
        lr_transform_follow(mover, lr_path_create(*state, keys, 2, (lr_loop)(i % 3)), i < 3 ? 2 : -0.5,
                            i < 3 ? 0.3 : 7);
        lr_node *loaded = exchange_round_trip(root, "paths.glb", NULL);
        assert_true(lr_play(loaded, "paths", NULL));
        for (int step = 0; step < 40; step++) {
            double time = 0.013 + step * 0.197;
            lr_animate(loaded, time);
            lr_mat4 played = lr_transform_matrix(lr_find(loaded, "mover"), 0),
                    wanted = lr_transform_matrix(mover, time);
            for (int k = 0; k < 16; k++) assert_near(played.m[k], wanted.m[k], 1e-3);
        }
    }
}

static void names_stay_text(void **state)
{
    lr_node *square = exchange_square(*state, "\"},\n\xe9");
    lr_node_set_property(square, "owner", "城");
    lr_node *loaded = lr_find(exchange_round_trip(square, "names.glb", NULL), "\"},\né");
    assert_string_equal(lr_node_property(loaded, "owner"), "城");
}

static void a_spot_light_keeps_its_cone_and_direction(void **state)
{
    lr_light_desc desc = lr_default_light_desc();
    desc.light.position = (lr_vec4){1, 2, 3, 1};
    desc.light.direction = (lr_vec3){1, 0, 0};
    desc.light.spot_cutoff = 20;
    lr_node *root = lr_group_create(*state);
    lr_add_child(root, lr_light_create(*state, &desc));
    exchange_round_trip(root, "spot.gltf", NULL);
    assert_near(saved_number("spot.gltf", "extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle"),
                lr_radians(20), 1e-9);
    assert_near(saved_number("spot.gltf", "nodes/3/translation/2"), 3, 0);
    assert_near(saved_number("spot.gltf", "nodes/3/rotation/1"), -sqrt(0.5), 1e-9);
}

static void a_cut_file_is_refused(void **state)
{
    size_t size;
    exchange_round_trip(exchange_scene(*state), "whole.glb", NULL);
    const char *bytes = read_whole_file(temporary_path("whole.glb"), &size);
    for (size_t cut = 0; cut < size; cut++) {
        lr_error error;
        assert_null(lr_load_memory(*state, bytes, cut, "cut.glb", NULL, &error));
        assert_string_equal(error.file, "cut.glb");
    }
}

static bool load_and_save(lr_context *context, void *name)
{
    lr_error error;
    size_t objects = lr_living_objects(context);
    lr_node *scene = lr_load(context, temporary_path("source.glb"), NULL, &error);
    bool done = scene && lr_save(scene, temporary_path(name), NULL, &error);
    if (!done) assert_int_equal(error.code, LR_ERROR_MEMORY);
    lr_release(scene);
    assert_int_equal(lr_living_objects(context), objects);
    return done;
}

static void every_allocation_may_fail(void **state)
{
    static const char *const names[] = {"out.glb", "out.gltf", "out.obj", "out.ply", "out.stl"};
    exchange_round_trip(exchange_scene(*state), "source.glb", &(lr_save_desc){.compress = true});
    for (size_t i = 0; i < LR_COUNT_OF(names); i++) fail_each_allocation(load_and_save, (void *)names[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(a_scene_returns_in_every_spelling),
        CONTEXT_TEST(a_second_trip_adds_no_nodes),
        CONTEXT_TEST(strips_and_quads_face_up_and_empty_meshes_go),
        CONTEXT_TEST(jpeg_and_png_bytes_are_kept_undecoded),
        CONTEXT_TEST(shears_and_far_vertices_keep_their_place),
        CONTEXT_TEST(hidden_children_stay_outside_the_scene),
        CONTEXT_TEST(generated_coordinates_and_matrices_are_baked),
        CONTEXT_TEST(classic_state_becomes_a_material),
        CONTEXT_TEST(paths_play_as_they_did),
        CONTEXT_TEST(names_stay_text),
        CONTEXT_TEST(a_spot_light_keeps_its_cone_and_direction),
        CONTEXT_TEST(a_cut_file_is_refused),
        CONTEXT_TEST(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
