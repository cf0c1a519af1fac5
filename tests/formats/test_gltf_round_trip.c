// What glTF keeps on its way through a scene, on tests/data/gltf/annotated.gltf.
#include "exchange.h"
#include <jansson.h>
#include <stdlib.h>

static lr_node *load_sample(lr_context *context) { return must_load(context, data_path("gltf/annotated.gltf"), NULL); }

static const char *save_as_text(lr_node *scene)
{
    static int count;
    const char *path = temporary_path(formatted("trip%d.gltf", count++));
    assert_true(lr_save(scene, path, NULL, NULL));
    return read_whole_file(path, NULL);
}

// After two trips, one of them through a .glb.
static const char *trip_text(lr_context *context)
{
    return save_as_text(exchange_round_trip(load_sample(context), "trip.glb", &(lr_save_desc){.compress = true}));
}

// The compact JSON at a path such as "nodes/0/name", or "absent". A "*" before a list's name follows an index into it.
static const char *json_at(const char *text, const char *path)
{
    json_t *root = json_loads(text, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL), *json = root;
    assert_non_null(root);
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (*path == '*')
            json = json_array_get(json_object_getn(root, path + 1, length - 1), (size_t)json_real_value(json));
        else
            json = json_is_array(json) ? json_array_get(json, strtoul(path, NULL, 10))
                                       : json_object_getn(json, path, length);
    }
    char *dump = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_SORT_KEYS);
    const char *found = formatted("%s", dump ? dump : "absent");
    free(dump);
    json_decref(root);
    return found;
}

#define TOP_NODE(number) "scenes/1/nodes/" #number "/*nodes/"
#define PRIMITIVE(number) TOP_NODE(0) "mesh/*meshes/primitives/" #number "/"
#define COLOR_MAP PRIMITIVE(0) "material/*materials/pbrMetallicRoughness/baseColorTexture/"

static void every_object_keeps_its_extras_and_its_members(void **state)
{
    static const char *const paths[] = {"asset/copyright",
                                        "asset/extras",
                                        "extras",
                                        "scene",
                                        "scenes/0/name",
                                        "scenes/0/extras",
                                        "scenes/1/name",
                                        "scenes/1/extras",
                                        "scenes/0/nodes/1/*nodes/translation",
                                        "cameras",
                                        "extensions",
                                        "buffers/0/extras",
                                        TOP_NODE(0) "extras",
                                        TOP_NODE(0) "children",
                                        TOP_NODE(1) "extras",
                                        TOP_NODE(1) "camera",
                                        TOP_NODE(1) "extensions",
                                        TOP_NODE(1) "children",
                                        TOP_NODE(3) "extras",
                                        TOP_NODE(3) "skin",
                                        "skins/0/name",
                                        "skins/0/skeleton/*nodes/name",
                                        "skins/0/extras",
                                        "skins/1",
                                        TOP_NODE(0) "mesh/*meshes/name",
                                        TOP_NODE(0) "mesh/*meshes/extras",
                                        PRIMITIVE(0) "extras",
                                        PRIMITIVE(1) "extras",
                                        PRIMITIVE(0) "attributes/POSITION/*accessors/name",
                                        PRIMITIVE(0) "attributes/POSITION/*accessors/extras",
                                        PRIMITIVE(0) "attributes/POSITION/*accessors/bufferView/*bufferViews/extras",
                                        PRIMITIVE(0) "material/*materials/extras",
                                        PRIMITIVE(0) "material/*materials/alphaCutoff",
                                        PRIMITIVE(0) "material/*materials/pbrMetallicRoughness/extras",
                                        PRIMITIVE(1) "material/*materials/alphaCutoff",
                                        PRIMITIVE(1) "material/*materials/emissiveTexture/index/*textures/extras",
                                        COLOR_MAP "extras",
                                        COLOR_MAP "texCoord",
                                        COLOR_MAP "extensions",
                                        COLOR_MAP "index/*textures/name",
                                        COLOR_MAP "index/*textures/extras",
                                        COLOR_MAP "index/*textures/sampler/*samplers/name",
                                        COLOR_MAP "index/*textures/sampler/*samplers/extras",
                                        "images/0/name",
                                        "images/0/extras",
                                        "images/1",
                                        "animations/0/extras",
                                        "animations/0/samplers/0/extras",
                                        "animations/0/channels/0/extras",
                                        "animations/0/channels/0/target/extras",
                                        "nodes/12"};
    const char *before = read_whole_file(data_path("gltf/annotated.gltf"), NULL), *after = trip_text(*state);
    for (size_t i = 0; i < LR_COUNT_OF(paths); i++)
        if (strcmp(json_at(before, paths[i]), json_at(after, paths[i])) != 0)
            fail_msg("%s was %s, and is %s", paths[i], json_at(before, paths[i]), json_at(after, paths[i]));
    assert_contains(after, "node of no scene");
    assert_string_equal(json_at(after, "scenes/0/nodes/0"), json_at(after, "scenes/1/nodes/0"));
    assert_string_equal(take_warnings(*state), "");
}

static void numbers_keep_their_digits(void **state)
{
    const char *text = trip_text(*state);
    assert_contains(text, "\"id\": 123456789012345678901234567890,");
    assert_contains(text, "\"mass\": 1.50,");
    assert_contains(text, "[\"a b\",{\"extras\":9007199254740993}]");
}

static void extras_are_found_under_escaped_and_repeated_keys(void **state)
{
    const char *text =
        "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"\\u0065xtras\": {\"a\": [1], \"b\": true,\r\n\t"
        "\"\\u0061\": {\"c\" :\t[2.50, \"]\\\"\"]}}}]}";
    lr_node *scene = must_load(*state, write_temporary_text("keys.gltf", text), NULL);
    assert_contains(save_as_text(scene), "\"a\": {\"c\":[2.50,\"]\\\"\"]},");
}

static void properties_show_extras_and_edits_reach_the_file(void **state)
{
    lr_node *scene = load_sample(*state), *door = lr_find(scene, "door");
    assert_string_equal(lr_node_property(door, "id"), "123456789012345678901234567890");
    assert_string_equal(lr_node_property(door, "code"), "42");
    assert_string_equal(lr_node_property(scene, "of"), "scene");
    assert_true(lr_node_set_property(door, "mass", "heavy]") && lr_node_set_property(door, "solid", NULL));
    lr_camera_desc lens = *(const lr_camera_desc *)lr_node_desc(lr_find(scene, "lens"), LR_NODE_CAMERA);
    lens.projection = lr_mat4_perspective(90, 2, 1, 3);
    assert_true(lr_node_set_desc(lr_find(scene, "lens"), LR_NODE_CAMERA, &lens));
    const char *text = save_as_text(scene);
    assert_string_equal(json_at(text, TOP_NODE(0) "extras/mass"), "\"heavy]\"");
    assert_string_equal(json_at(text, TOP_NODE(0) "extras/solid"), "absent");
    assert_string_equal(json_at(text, "cameras/0/perspective/aspectRatio"), "2.0");
    assert_string_equal(json_at(text, "cameras/0/extras/of"), "\"camera\"");
}

static void a_skeleton_is_named_only_while_it_is_above_the_joints(void **state)
{
    lr_node *scene = load_sample(*state), *hand = lr_find(scene, "hand");
    assert_true(lr_add_child(scene, hand) && lr_remove_child(lr_find(scene, "hips"), hand));
    const char *text = save_as_text(scene);
    assert_string_equal(json_at(text, "skins/0/name"), "\"rig\"");
    assert_string_equal(json_at(text, "skins/0/skeleton"), "absent");
}

static void only_the_default_scene_is_in_the_graph(void **state)
{
    lr_node *scene = load_sample(*state);
    assert_null(lr_find(scene, "far"));
    exchange_assert_extent(scene, 4, (lr_box){{0, 0, 0}, {1, 0, 1}}, 0);
    static const char *const names[] = {"one.obj", "one.osgb"};
    for (size_t i = 0; i < LR_COUNT_OF(names); i++) {
        assert_true(lr_save(scene, temporary_path(names[i]), NULL, NULL));
        const char *warnings = take_warnings(*state);
        assert_contains(warnings, "scenes");
        assert_contains(warnings, "user data");
    }
}

static void a_fault_in_another_scene_spares_the_default_one(void **state)
{
    const char *file =
        "{\"asset\": {\"version\": \"2.0\"}, \"scene\": %d, \"scenes\": [{\"nodes\": [0]}, {\"nodes\": [1]}],"
        "\"nodes\": [{\"name\": \"sound\"}, {\"mesh\": 0}], \"meshes\": [{\"primitives\": [{\"attributes\": "
        "{\"POSITION\": 0}}]}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}], \"buffers\": [{\"uri\": \"absent.bin\", "
        "\"byteLength\": 36}]}";
    assert_non_null(lr_find(must_load(*state, write_temporary_text("first.gltf", formatted(file, 0)), NULL), "sound"));
    assert_contains(take_warnings(*state), "only the default scene is read: the file 'absent.bin'");
    assert_null(lr_load(*state, write_temporary_text("second.gltf", formatted(file, 1)), NULL, NULL));
}

static void joined_models_keep_every_copyright(void **state)
{
    const char *text = "{\"asset\": {\"version\": \"2.0\", \"copyright\": \"B\"}, \"materials\": [{}]}";
    lr_node *both = lr_group_create(*state);
    lr_add_child(both, load_sample(*state));
    lr_add_child(both, load_sample(*state));
    lr_add_child(both, must_load(*state, write_temporary_text("b.gltf", text), NULL));
    assert_string_equal(json_at(save_as_text(both), "asset/copyright"), "\"© A. Maker; B\"");
    assert_contains(take_warnings(*state), "no node of the original file used");
}

static double first_value(lr_node *node, lr_attribute attribute, size_t vertex, int component)
{
    lr_array array = lr_mesh_array(lr_node_mesh(exchange_first_mesh(node)), attribute);
    lr_vec4 value = lr_array_element(&array, vertex);
    return (double[]){value.x, value.y, value.z}[component];
}

static void custom_attributes_morphs_and_a_fifth_joint_survive(void **state)
{
    lr_node *scene = load_sample(*state);
    for (int trip = 0; trip < 2; trip++, scene = exchange_round_trip(scene, "vertices.glb", NULL)) {
        lr_node *door = lr_find(scene, "door");
        const char *text = save_as_text(scene);
        assert_string_equal(json_at(text, PRIMITIVE(0) "attributes/_BATCHID/*accessors/type"), "\"SCALAR\"");
        assert_string_equal(json_at(text, PRIMITIVE(0) "attributes/COLOR_1/*accessors/type"), "\"VEC3\"");
        assert_string_not_equal(json_at(text, PRIMITIVE(1) "attributes/NORMAL"), "absent");
        assert_near(first_value(door, LR_GENERIC0 + 14, 2, 0), 9, 0);
        assert_true(lr_node_set_morph_weight(exchange_first_mesh(door), 0, 0.5f));
        assert_true(lr_play(scene, "wave", NULL) && lr_animate(scene, 0.5));
        assert_near(first_value(door, LR_TEXCOORD0 + 1, 1, 0), 1.5, 0);
        assert_near(first_value(door, LR_TEXCOORD0 + 1, 1, 1), -0.5, 0);
        assert_near(first_value(door, LR_COLOR, 0, 2), 1, 0); // Clamped.
        assert_near(first_value(lr_find(scene, "body"), LR_POSITION, 0, 1), 2, 1e-6);
        assert_true(lr_node_set_morph_weight(exchange_first_mesh(door), 0, 0));
    }
}

static void generic_arrays_keep_their_numbers_and_the_names_of_columns(void **state)
{
    const char *text = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
                       "property float quality\nelement face 1\nproperty list uchar int vertex_indices\n"
                       "property float quality\nend_header\n0 0 0 1\n1 0 0 2\n0 1 0 3\n3 0 1 2 4\n";
    lr_node *scene = must_load(*state, write_temporary_text("columns.ply", text), NULL);
    assert_true(
        lr_mesh_set_floats(lr_node_mesh(exchange_first_mesh(scene)), LR_GENERIC0 + 5, (float[]){7, 8, 9}, 3, 1));
    for (int trip = 0; trip < 2; trip++, scene = exchange_round_trip(scene, "columns.glb", NULL)) {
        const char *saved = save_as_text(scene);
        assert_contains(saved, "\"_quality\"");
        assert_contains(saved, "\"_face_quality\"");
        assert_contains(saved, "\"_GENERIC_5\"");
        assert_near(first_value(scene, LR_GENERIC0 + 5, 1, 0), 8, 0);
    }
}

static void lights_past_the_limit_are_saved(void **state)
{
    const char *nodes = "{}";
    for (int i = 0; i <= LR_MAX_PBR_LIGHTS; i++)
        nodes = formatted("%s, {\"extensions\": {\"KHR_lights_punctual\": {\"light\": 0}}}", nodes);
    const char *text = formatted("{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [%s], \"extensions\": "
                                 "{\"KHR_lights_punctual\": {\"lights\": [{\"type\": \"point\"}]}}}",
                                 nodes);
    const char *saved = save_as_text(must_load(*state, write_temporary_text("lights.gltf", text), NULL));
    assert_string_equal(json_at(saved, "nodes"), json_at(text, "nodes"));
}

// The first byte names the encoding. EXT_meshopt_compression knows only this one.
static void compressed_attributes_are_in_the_first_encoding(void **state)
{
    const char *path = temporary_path("packed.gltf");
    assert_true(lr_save(exchange_square(*state, "square"), path, &(lr_save_desc){.compress = true}, NULL));
    assert_int_equal((uint8_t)read_whole_file(temporary_path("packed.bin"), NULL)[0], 0xa0);
}

static bool convert(lr_context *context, void *path)
{
    lr_node *scene = lr_load(context, path, NULL, NULL);
    return scene && lr_save(scene, temporary_path("failing.glb"), NULL, NULL);
}

static void every_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(convert, (void *)data_path("gltf/annotated.gltf"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(every_object_keeps_its_extras_and_its_members),
        CONTEXT_TEST(numbers_keep_their_digits),
        CONTEXT_TEST(extras_are_found_under_escaped_and_repeated_keys),
        CONTEXT_TEST(properties_show_extras_and_edits_reach_the_file),
        CONTEXT_TEST(a_skeleton_is_named_only_while_it_is_above_the_joints),
        CONTEXT_TEST(only_the_default_scene_is_in_the_graph),
        CONTEXT_TEST(a_fault_in_another_scene_spares_the_default_one),
        CONTEXT_TEST(joined_models_keep_every_copyright),
        CONTEXT_TEST(custom_attributes_morphs_and_a_fifth_joint_survive),
        CONTEXT_TEST(generic_arrays_keep_their_numbers_and_the_names_of_columns),
        CONTEXT_TEST(lights_past_the_limit_are_saved),
        CONTEXT_TEST(compressed_attributes_are_in_the_first_encoding),
        CONTEXT_TEST(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
