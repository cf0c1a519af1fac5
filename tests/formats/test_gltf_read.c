// Reading glTF, on tests/data/gltf/features.gltf and on changed copies of it.
#include "exchange.h"
#include <math.h>
#include <string.h>

static lr_node *load_changed(lr_context *context, const char *old, const char *new, lr_error *error)
{
    const char *text = read_whole_file(data_path("gltf/features.gltf"), NULL), *at = strstr(text, old);
    assert_non_null(at);
    const char *changed = formatted("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
    return lr_load(context, write_temporary_text("changed.gltf", changed), NULL, error);
}

static lr_node *load_features(lr_context *context) { return load_changed(context, "{", "\xEF\xBB\xBF{\r\n", NULL); }

static void accessors_give_a_triangle_with_z_up(void **state)
{
    lr_node *scene = load_features(*state);
    exchange_assert_extent(scene, 1, (lr_box){{-1, 0, 0}, {1, 0, 3}}, 0);
    lr_mesh *mesh = lr_node_mesh(exchange_first_mesh(scene));
    assert_memory_equal(lr_mesh_array(mesh, LR_TEXCOORD0).data, ((float[]){0, 0, 1, 0, 0, 1}), 6 * sizeof(float));
    assert_int_equal(*(const lr_winding *)lr_state_get(lr_find(scene, "mirrored")->state, LR_SETTING_FRONT_FACE, 0),
                     LR_CLOCKWISE);
    assert_string_equal(lr_node_property(lr_find(scene, "turner"), "mass"), "2.5");
    assert_string_equal(take_warnings(*state), "");
}

static void assert_material(lr_node *scene)
{
    const lr_state *look = exchange_first_mesh(scene)->state;
    const lr_pbr_material *factors = lr_state_get(look, LR_SETTING_PBR, 0);
    assert_true(factors->roughness == 0.5f && factors->metallic == 1 && factors->emissive.g == 2 && !factors->opaque);
    assert_true(((const lr_alpha_test *)lr_state_get(look, LR_SETTING_ALPHA_TEST, 0))->reference == 0.25f);
    for (int role = 0; role < LR_SURFACE_MAPS; role++) {
        const lr_texture *texture = lr_state_get(look, LR_SETTING_TEXTURE, role);
        assert_true((int)texture->role == role && texture->wrap_s == LR_WRAP_MIRROR &&
                    texture->mag_filter == LR_NEAREST);
        assert_near(texture->strength, role == LR_ROLE_NORMAL ? 2 : role == LR_ROLE_OCCLUSION ? 0.5 : 1, 0);
    }
}

static void a_material_has_all_its_maps(void **state)
{
    lr_node *scene = load_features(*state);
    assert_material(scene);
    assert_material(exchange_round_trip(scene, "again.glb", NULL));
    // The extension's own example: this transform shows the lower left quarter, with u running up the image.
    const lr_texture_matrix *matrix = lr_state_get(exchange_first_mesh(scene)->state, LR_SETTING_TEXTURE_MATRIX, 0);
    lr_vec3 top_right = lr_mat4_point(matrix->matrix, (lr_vec3){1, 1, 0});
    assert_near(top_right.x, 0, 1e-6);
    assert_near(top_right.y, 0.5, 1e-6);
}

static void cameras_lights_and_clips_are_read_and_written(void **state)
{
    lr_node *scene = load_features(*state);
    for (int trip = 0; trip < 2; trip++, scene = exchange_round_trip(scene, "views.glb", NULL)) {
        const lr_camera_desc *eye = lr_node_desc(lr_find(scene, "eye"), LR_NODE_CAMERA);
        const lr_camera_desc *plan = lr_node_desc(lr_find(scene, "plan"), LR_NODE_CAMERA);
        const lr_light_desc *lamp = lr_node_desc(lr_find(scene, "lamp"), LR_NODE_LIGHT);
        assert_near(eye->projection.m[5], 1 / tan(0.5), 1e-9);
        assert_near(plan->projection.m[14], -1.5, 1e-9);
        assert_near(lamp->light.diffuse.r, 2, 1e-6);
        assert_true(lamp->light.range == 9 && fabs(lamp->light.spot_cutoff - 28.648) < 0.001);
        assert_true(lr_play(scene, "turn", NULL) && lr_animate(scene, 0.5));
        exchange_assert_extent(scene, 1, (lr_box){{-2, 0, -2}, {1, 0, 0}}, 1e-6);
    }
}

static void a_file_without_scenes_shows_its_nodes(void **state)
{
    lr_node *scene = load_changed(*state, "\"scene\": 0,\n \"scenes\"", "\"other\"", NULL);
    exchange_assert_same_triangles(scene, load_features(*state), 0);
}

static void faults_are_named_with_their_place(void **state)
{
    static const struct {
        const char *old, *new, *place, *message;
    } faults[] = {
        {"Required\": [", "Required\": [\"KHR_texture_basisu\", ", "", "KHR_texture_basisu"},
        {"2.0", "1.0", "", "glTF 1.0"},
        {"2.0\"", "2.1\", \"minVersion\": \"2.1\"", "", "requires glTF 2.1"},
        {"\"scene\": 0,", "\"scene\": 0", "line 8", "JSON"},
        {"\"children\": [1]", "\"children\": [0]", "nodes[0]", "ancestor"},
        {"\"mesh\": 0", "\"mesh\": 7", "nodes[1]", "meshes"},
        {"[1, 0, 0]", "[1, 0]", "nodes[0]", "translation"},
        {"\"count\": 3", "\"count\": 4000000000", "accessors[0]", "past the end"},
        {"\"count\": 3", "\"count\": -1", "accessors[0]", "whole number"},
        {"\"bufferView\": 0, \"componentType\": 5122, \"count\": 3", "\"count\": 4000000000", "", "limit"},
        {"true, \"count\": 3", "true, \"count\": 2", "accessors[1]", "3 positions"},
        {"\"byteOffset\": 36", "\"byteOffset\": 40", "accessors[2]", "past the 3 vertices"},
        {"\"byteOffset\": 39", "\"byteOffset\": 42", "accessors[0]", "sparse index"},
        {"\"byteLength\": 40", "\"byteLength\": 41", "bufferViews[4]", "past the end"},
        {"\"byteLength\": 88", "\"byteLength\": 89", "buffers[0]", "89 bytes"},
        {"2, \"type\": \"VEC4\"", "1, \"type\": \"VEC4\"", "animations[0]", "times"},
        {"88, \"uri\"", "8, \"uri\": \"private%20notes.txt\", \"old\"", "buffers[0]", "private notes.txt"},
    };
    write_temporary_text("private notes.txt", "Not a buffer.");
    for (size_t i = 0; i < LR_COUNT_OF(faults); i++) {
        lr_error error;
        if (load_changed(*state, faults[i].old, faults[i].new, &error)) fail_msg("%s was accepted", faults[i].new);
        assert_contains(error.message, faults[i].message);
        assert_string_equal(error.place, faults[i].place);
        assert_contains(error.file, "changed.gltf");
    }
}

static lr_node *load_unstored(lr_context *context, int points, const char *attribute, int instances, lr_error *error)
{
    const char *text =
        formatted("{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"mesh\": 0, \"extensions\": "
                  "{\"EXT_mesh_gpu_instancing\": {\"attributes\": {\"%s\": 1}}}}], "
                  "\"meshes\": [{\"primitives\": [{\"mode\": 0, \"attributes\": {\"POSITION\": 0}}]}], \"accessors\": ["
                  "{\"componentType\": 5126, \"type\": \"VEC3\", \"count\": %d}, "
                  "{\"componentType\": 5126, \"type\": \"VEC3\", \"count\": %d}]}",
                  attribute, points, instances);
    return lr_load_memory(context, text, strlen(text), "unstored.gltf", NULL, error);
}

static void a_count_without_data_has_a_low_limit(void **state)
{
    lr_totals totals;
    assert_true(lr_measure(load_unstored(*state, 1000, "TRANSLATION", 10, NULL), &totals));
    assert_int_equal(totals.points, 10000);
    lr_error errors[3];
    assert_null(load_unstored(*state, 190000000, "TRANSLATION", 1, &errors[0]));
    assert_null(load_unstored(*state, 1, "TRANSLATION", 5000000, &errors[1]));
    assert_null(load_unstored(*state, 1, "_ID", 5000000, &errors[2]));
    for (size_t i = 0; i < LR_COUNT_OF(errors); i++) assert_contains(errors[i].message, "limit of 536870912 bytes");
}

static void a_zero_byte_is_no_json(void **state)
{
    const char text[] = "{\"asset\": {\"version\": \"2.0\"}, \"extras\": [9\0]}";
    lr_error error;
    assert_null(lr_load_memory(*state, text, sizeof text - 1, "zero.gltf", NULL, &error));
    assert_contains(error.message, "zero byte");
}

static void what_is_skipped_gives_a_warning(void **state)
{
    assert_non_null(load_changed(*state, "Used\": [", "Used\": [\"EXT_unheard_of\", ", NULL));
    assert_contains(take_warnings(*state), "EXT_unheard_of");
    assert_non_null(load_changed(*state, "[{\"uri\"", "[{\"uri\": \"lost.png\", \"old\"", NULL));
    assert_contains(take_warnings(*state), "lost.png");
}

static void a_changed_digit_or_a_cut_does_no_harm(void **state)
{
    size_t size;
    const char *text = read_whole_file(data_path("gltf/features.gltf"), &size);
    char *copy = lr_duplicate(*state, text, size, 1);
    for (size_t i = 0; i + 1 < size; i++) {
        lr_error error = {LR_OK};
        assert_null(lr_load_memory(*state, text, i, "cut.gltf", NULL, NULL));
        if (text[i] < '0' || text[i] > '9') continue;
        copy[i] = (char)('0' + (text[i] - '0' + 1 + i % 9) % 10);
        lr_node *scene = lr_load_memory(*state, copy, size, "changed.gltf", NULL, &error);
        assert_true(scene ? lr_save(scene, temporary_path("changed.glb"), NULL, NULL) : error.code != LR_OK);
        lr_release(scene);
        copy[i] = text[i];
    }
    lr_free(*state, copy);
}

static bool load(lr_context *context, void *path) { return lr_load(context, path, NULL, NULL); }

static void every_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(load, (void *)data_path("gltf/features.gltf"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(accessors_give_a_triangle_with_z_up),
        CONTEXT_TEST(a_material_has_all_its_maps),
        CONTEXT_TEST(cameras_lights_and_clips_are_read_and_written),
        CONTEXT_TEST(a_file_without_scenes_shows_its_nodes),
        CONTEXT_TEST(faults_are_named_with_their_place),
        CONTEXT_TEST(a_count_without_data_has_a_low_limit),
        CONTEXT_TEST(a_zero_byte_is_no_json),
        CONTEXT_TEST(what_is_skipped_gives_a_warning),
        CONTEXT_TEST(a_changed_digit_or_a_cut_does_no_harm),
        CONTEXT_TEST(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
