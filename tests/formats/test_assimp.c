// The geometry and the nodes that COLLADA, FBX and 3DS files become.
#include "assimp_scenes.h"

// Each file holds one triangle, 1 m wide and 2 m high.
static void each_format_stands_upright_in_metres(void **state)
{
    static const char *const names[] = {"exchange/rig.dae", "exchange/triangle.fbx", "exchange/triangle.3ds"};
    for (size_t i = 0; i < LR_COUNT_OF(names); i++)
        exchange_assert_extent(must_load(*state, data_path(names[i]), NULL), 1, (lr_box){{0, 0, 0}, {1, 0, 2}}, 1e-5);
}

static void fbx_units_and_axes_apply(void **state)
{
    fbx_parts parts = {.settings = FBX_NUMBER("UnitScaleFactor", 2.54),
                       .model = FBX_VECTOR("Lcl Translation", 1, 2, 3)};
    exchange_assert_extent(fbx(state, parts), 2, (lr_box){{0, -0.0762, 0.0254}, {0.0508, -0.0762, 0.0762}}, 1e-6);
    parts.settings = FBX_NUMBER("UnitScaleFactor", 100) FBX_INTEGER("UpAxis", 2) FBX_INTEGER("FrontAxis", 0)
        FBX_INTEGER("CoordAxis", 1);
    exchange_assert_extent(fbx(state, parts), 2, (lr_box){{1, -2, 3}, {3, 0, 3}}, 1e-6);
}

static void no_geometry_is_invented(void **state)
{
    lr_node *scene = collada(state, (collada_parts){.nodes = "<node id='a'><node id='b'><translate>0 0 5</translate>"
                                                             "</node></node>"});
    assert_int_equal(totals_of(scene).meshes, 0);
    assert_non_null(lr_find(scene, "b"));
}

static void what_assimp_skips_gives_a_warning(void **state)
{
    collada(state, (collada_parts){.shading = RED_LAMBERT});
    assert_string_equal(take_warnings(*state), "");
    collada(state, (collada_parts){.nodes = "<node><instance_geometry url='#absent'/></node>"});
    assert_contains(take_warnings(*state), "absent");
}

static void a_mirrored_node_keeps_its_front(void **state)
{
    const char *nodes = "<node><translate>2 0 0</translate><scale>-1 1 1</scale>" COLLADA_SQUARE
                        "<node><translate>-2 0 0</translate><scale>-1 1 1</scale>" COLLADA_SQUARE "</node></node>";
    lr_node *scene = collada(state, (collada_parts){.shading = RED_LAMBERT, .nodes = nodes});
    assert_color(color_seen_at(scene, 2, 0), 0.72, 0, 0);
    assert_color(color_seen_at(scene, 4, 0), 0.72, 0, 0);
}

static lr_vec3 first_normal(lr_node *scene, const char *name)
{
    lr_array normals = lr_mesh_array(lr_node_mesh(exchange_first_mesh(lr_find(scene, name))), LR_NORMAL);
    lr_vec4 normal = lr_array_element(&normals, 0);
    return (lr_vec3){normal.x, normal.y, normal.z};
}

static void a_3ds_face_outside_the_smoothing_groups_is_flat(void **state)
{
    chunk_writer file = {0};
    open_3ds(&file);
    lr_node *scene = load_3ds(state, &file);
    exchange_assert_extent(scene, 3, (lr_box){{0, 0, -1}, {1, 1, 0}}, 1e-6);
    assert_vector(first_normal(scene, "3DSMesh_0"), -sqrt(0.5), -sqrt(0.5), 0);
    assert_vector(first_normal(scene, "3DSMesh_1"), 0, 0, 1);
}

static void hidden_fbx_objects_are_switched_off(void **state)
{
    const char *hidden = "P: \"Visibility\", \"Visibility\", \"\", \"A\",0\n";
    lr_node *scene = fbx(state, (fbx_parts){.model = hidden, .material = FBX_VECTOR("DiffuseColor", 1, 0, 0)});
    assert_color(color_seen_at(scene, 0, 0), 0, 0, 1);
    assert_true(lr_switch_set(lr_find(scene, "Visibility"), 0, true));
    assert_color(color_seen_at(scene, 0, 0), 0.9, 0, 0);
    assert_true(
        color_seen_at(fbx(state, (fbx_parts){.model = "P: \"Visibility\", \"Visibility\", \"\", \"A\",1\n"}), 0, 0).r >
        0.1);

    for (int inherits = 0; inherits < 2; inherits++) {
        fbx_parts parts = {
            .model = hidden,
            .objects =
                formatted("Model: 6, \"Model::child\", \"Mesh\" {\nProperties70: {\nP: \"Visibility Inheritance\", "
                          "\"Visibility Inheritance\", \"\", \"\",%d\n}\n}\n",
                          inherits),
            .connections = "C: \"OO\",6,2\nC: \"OO\",1,6\nC: \"OO\",3,6\n"};
        scene = exchange_round_trip(fbx(state, parts), "hidden.glb", NULL);
        assert_int_equal(color_seen_at(scene, 0, 0).r < 0.1, inherits);
        assert_non_null(exchange_first_mesh(lr_find(scene, "child")));
    }
}

typedef struct binary_fbx {
    uint8_t bytes[2048];
    uint32_t size;
} binary_fbx;

static void put_bytes(binary_fbx *file, const void *bytes, size_t size)
{
    memcpy(file->bytes + file->size, bytes, size);
    file->size += (uint32_t)size;
}

// `types` has FBX's letter for each value that follows. Returns the record's start, for end_record.
static uint32_t begin_record(binary_fbx *file, const char *name, const char *types, const char *const *values)
{
    uint32_t start = file->size;
    put_bytes(file, (uint32_t[]){0, (uint32_t)strlen(types), 0}, 12);
    put_bytes(file, &(uint8_t){(uint8_t)strlen(name)}, 1);
    put_bytes(file, name, strlen(name));
    uint32_t first = file->size;
    for (size_t i = 0; types[i]; i++) {
        double number = strtod(values[i], NULL);
        put_bytes(file, &types[i], 1);
        if (types[i] == 'D') put_bytes(file, &number, 8);
        if (types[i] == 'L') put_bytes(file, &(int64_t){(int64_t)number}, 8);
        if (types[i] == 'I') put_bytes(file, &(int32_t){(int32_t)number}, 4);
        if (types[i] == 'S') put_bytes(file, &(uint32_t){(uint32_t)strlen(values[i])}, 4);
        if (types[i] == 'S') put_bytes(file, values[i], strlen(values[i]));
    }
    memcpy(file->bytes + start + 8, &(uint32_t){file->size - first}, 4);
    memcpy(file->bytes + start, &file->size, 4);
    return start;
}
#define RECORD(name, types, ...) begin_record(&file, name, types, (const char *[]){__VA_ARGS__})

// Only for one that holds others.
static void end_record(binary_fbx *file, uint32_t start)
{
    file->size += 13;
    memcpy(file->bytes + start, &file->size, 4);
}

static void binary_fbx_hides_its_lights_too(void **state)
{
    for (int visible = 0; visible < 2; visible++) {
        binary_fbx file = {"Kaydara FBX Binary  \0\x1A\0\xE8\x1C", 27};
        uint32_t section = RECORD("FBXHeaderExtension", "", "");
        RECORD("FBXVersion", "I", "7400");
        end_record(&file, section);
        section = RECORD("Objects", "", "");
        end_record(&file, RECORD("NodeAttribute", "LSS", "1", "", "Light"));
        uint32_t model = RECORD("Model", "LSS", "2", "lamp", "Light"), properties = RECORD("Properties70", "", "");
        RECORD("P", "SSSSD", "Visibility", "Visibility", "", "A", visible ? "1" : "0");
        RECORD("P", "SSSSI", "Visibility Inheritance", "Visibility Inheritance", "", "", "1");
        end_record(&file, properties);
        end_record(&file, model);
        end_record(&file, section);
        section = RECORD("Connections", "", "");
        RECORD("C", "SLL", "OO", "2", "0");
        RECORD("C", "SLL", "OO", "1", "2");
        end_record(&file, section);
        lr_node *scene = must_load(*state, write_temporary("model.fbx", file.bytes, file.size + 32), NULL);
        assert_int_equal(lr_child(lr_find(scene, "lamp"), 0)->kind, visible ? LR_NODE_LIGHT : LR_NODE_SWITCH);
    }
}

static void further_layers_of_colors_are_kept(void **state)
{
    fbx_parts parts = {.geometry = ""};
    static const char *const colors[] = {"1,0,0,1", "0,1,0,1", "1,1,1,1", "1,1,1,0.5"};
    for (int i = 0; i < 4; i++)
        parts.geometry =
            formatted("%1$sLayerElementColor: %2$d {\nMappingInformationType: \"ByPolygonVertex\"\n"
                      "ReferenceInformationType: \"Direct\"\nColors: *16 {\na: %3$s,%3$s,%3$s,%3$s\n}\n}\n"
                      "Layer: %2$d {\nLayerElement: {\nType: \"LayerElementColor\"\nTypedIndex: %2$d\n}\n}\n",
                      parts.geometry, i, colors[i]);
    lr_node *node = exchange_first_mesh(fbx(state, parts));
    assert_corner(node, LR_COLOR, 0, 1, 0, 0, 1);
    assert_corner(node, LR_ATTRIBUTE_COUNT - 1, 0, 0, 1, 0, 1);
    assert_corner(node, LR_ATTRIBUTE_COUNT - 2, 5, 1, 1, 1, 0.5);
}

static bool load(lr_context *context, void *path)
{
    lr_error error;
    lr_node *scene = lr_load(context, path, NULL, &error);
    if (!scene && error.code != LR_ERROR_MEMORY) fail_msg("%s", error.message);
    return scene;
}

static void every_allocation_may_fail(void **state)
{
    write_two_pixels(*state, "a.png", red, green);
    write_two_pixels(*state, "b.png", black, white);
    fbx_parts parts = {
        .objects = "Texture: 4, \"Texture::a\", \"\" {\nRelativeFilename: \"a.png\"\n}\n"
                   "Texture: 5, \"Texture::b\", \"\" {\nRelativeFilename: \"b.png\"\n}\n"
                   "Deformer: 6, \"Deformer::\", \"BlendShape\" {\n}\nGeometry: 7, \"Geometry::\", \"Shape\" {\n"
                   "Indexes: *1 {\na: 2\n}\nVertices: *3 {\na: 0,4,0\n}\nNormals: *3 {\na: 0,0,0\n}\n}\n"
                   "Deformer: 8, \"SubDeformer::\", \"BlendShapeChannel\" {\n}\n"
                   "NodeAttribute: 9, \"NodeAttribute::\", \"Light\" {\n}\n"
                   "NodeAttribute: 10, \"NodeAttribute::\", \"Camera\" {\n}\n",
        .connections = "C: \"OP\",4,3,\"DiffuseColor\"\nC: \"OP\",5,3,\"TransparentColor\"\nC: \"OP\",5,3,\"Bump\"\n"
                       "C: \"OP\",5,3,\"SpecularColor\"\nC: \"OO\",6,1\nC: \"OO\",8,6\nC: \"OO\",7,8\nC: \"OO\",9,2\n"
                       "C: \"OO\",10,2\n"};
    fail_each_allocation(load, (void *)write_fbx(parts));
    fail_each_allocation(load, (void *)data_path("exchange/rig.dae"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(each_format_stands_upright_in_metres),
        CONTEXT_TEST(fbx_units_and_axes_apply),
        CONTEXT_TEST(no_geometry_is_invented),
        CONTEXT_TEST(what_assimp_skips_gives_a_warning),
        CONTEXT_TEST(a_mirrored_node_keeps_its_front),
        CONTEXT_TEST(a_3ds_face_outside_the_smoothing_groups_is_flat),
        CONTEXT_TEST(hidden_fbx_objects_are_switched_off),
        CONTEXT_TEST(binary_fbx_hides_its_lights_too),
        CONTEXT_TEST(further_layers_of_colors_are_kept),
        CONTEXT_TEST(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
