// Rules of glTF 2.0 that show in pictures, on both back ends, before and after saving.
#include "exchange.h"
#include "support/parts.h"
#include <larch/ops.h>
#include <larch/render.h>

// A square that faces +z, and what the cases do to it.
static const float numbers[] = {
    -1, -1, 0,  1,  -1, 0,  -1, 1, 0, 1,  1, 0,             // 0: positions.
    0,  0,  -1, 0,  0,  -1, 0,  0, 1, 0,  0, 1,             // 1: offsets that tilt it.
    -1, -1, -1, 1,  -1, -1, -1, 1, 1, 1,  1, 1,             // 2: positions, tilted.
    1,  0,  0,  1,  0,  0,  1,  0, 0, 1,  0, 0,             // 3: red.
    -1, 2,  0,  -1, 2,  0,  -1, 2, 0, -1, 2, 0,             // 4: offsets to green, and past it.
    1,  1,  1,  -1, 1,  1,  -1, 1, 1, 1,  1, 1,             // 5: scales that mirror from time 1 to 2.
    0,  1,  2,  3,                                          // 6: their times.
    1,  0,  0,  0,  1,  0,  0,  0, 1, 0,  0, 0, 1, 0, 0, 0, // 7: weights. 8 is the joints, which are zeros.
};

static const char *accessor_at(int first, const char *type)
{
    return formatted("{'bufferView': 0, 'byteOffset': %d, 'componentType': 5126, 'count': 4, 'type': '%s'}", 4 * first,
                     type);
}

// The scene is node 0. JSON is given with single quotation marks.
static lr_node *load_square(lr_context *context, const char *nodes, const char *primitive, const char *material,
                            const char *more)
{
    const char *accessors = "";
    for (int i = 0; i < 6; i++) accessors = formatted("%s%s, ", accessors, accessor_at(12 * i, "VEC3"));
    char *text = (char *)formatted(
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [%s], %s 'materials': [{%s}],"
        "'meshes': [{'primitives': [{'mode': 5, 'material': 0, %s}]}],"
        "'accessors': [%s%s, %s, {'componentType': 5121, 'count': 4, 'type': 'VEC4'}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': %zu}], 'buffers': [{'uri': 'square.bin', 'byteLength': %zu}]}",
        nodes, more, material, primitive, accessors, accessor_at(72, "SCALAR"), accessor_at(76, "VEC4"), sizeof numbers,
        sizeof numbers);
    for (char *at = text; (at = strchr(at, '\''));) *at = '"';
    write_temporary("square.bin", numbers, sizeof numbers);
    return must_load(context, write_temporary_text("square.gltf", text), NULL);
}

static lr_color middle_of(lr_node *scene, lr_backend_kind backend, double time)
{
    lr_render_desc desc = lr_default_render_desc();
    desc.backend = backend;
    desc.width = desc.height = 16;
    desc.time = time;
    desc.background = (lr_color){0, 0, 0, 1};
    desc.viewpoint = (lr_viewpoint){.eye = {0, -6, 0}, .up = {0, 0, 1}, .fov = 30};
    if (lr_list_animations(scene, NULL, 0)) assert_true(lr_play(scene, NULL, NULL));
    lr_image *picture = lr_render(scene, &desc, NULL);
    assert_non_null(picture);
    return lr_image_color_at(picture, 8, 8);
}

static void assert_shows(lr_node *scene, double time, lr_color expected)
{
    for (int i = has_part("LARCH_OPENGL") ? 0 : 1; i < 3; i++) {
        if (i == 2) scene = exchange_round_trip(scene, "square.glb", NULL);
        lr_color found = middle_of(scene, i ? LR_BACKEND_CPU : LR_BACKEND_GL, time);
        assert_near(found.r, expected.r, 0.005);
        assert_near(found.g, expected.g, 0.005);
    }
}

#define UNLIT "'extensions': {'KHR_materials_unlit': {}}"
#define PLAIN "'attributes': {'POSITION': 0}"
#define SCALING(node)                                                       \
    "'animations': [{'channels': [{'sampler': 0, 'target': {'node': " #node \
    ", 'path': 'scale'}}], 'samplers': [{'input': 6, 'output': 5}]}],"

static const lr_color white = {1, 1, 1, 1}, nothing = {0};

static void the_front_stays_in_front_while_mirrors_come_and_go(void **state)
{
    static const char *const nodes[] = {"{'mesh': 0}", "{'mesh': 0, 'scale': [-1, 1, 1]}",
                                        "{'children': [1]}, {'mesh': 0, 'scale': [1, -1, 1]}"};
    for (size_t i = 0; i < LR_COUNT_OF(nodes); i++) {
        lr_node *scene = load_square(*state, nodes[i], PLAIN, UNLIT, SCALING(0));
        assert_shows(scene, 1.5, white);
        assert_shows(scene, 0, white);
    }
    const char *hidden_at_rest = "{'children': [1], 'scale': [1, -1, 1]}, {'mesh': 0, 'scale': [0, 0, 0]}";
    assert_shows(exchange_round_trip(load_square(*state, hidden_at_rest, PLAIN, UNLIT, SCALING(1)), "hidden.glb", NULL),
                 0, white);
}

static void only_joints_move_a_skinned_mesh(void **state)
{
    static const char *const cases[][3] = {{"1, 1, 1", "0, 0, 0", ""},
                                           {"1, 1, 1", "-1, 1, 1", ""},
                                           {"-1, 1, 1", "1, 1, 1", ""},
                                           {"-1, 1, 1", "1, -1, 1", ""},
                                           {"1, 1, 1", "1, 1, 1", SCALING(1)}};
    for (size_t i = 0; i < LR_COUNT_OF(cases); i++) {
        const char *nodes = formatted("{'children': [1, 2], 'scale': [%s]}, {'mesh': 0, 'skin': 0, 'scale': [%s]}, {}",
                                      cases[i][0], cases[i][1]);
        assert_shows(load_square(*state, nodes, "'attributes': {'POSITION': 0, 'JOINTS_0': 8, 'WEIGHTS_0': 7}", UNLIT,
                                 formatted("'skins': [{'joints': [2]}], %s", cases[i][2])),
                     1.5, white);
    }
}

static void flat_normals_follow_a_morph(void **state)
{
    const char *matt = "'pbrMetallicRoughness': {'metallicFactor': 0}";
    lr_color level = middle_of(load_square(*state, "{'mesh': 0}", PLAIN, matt, ""), LR_BACKEND_CPU, 0);
    lr_color tilted =
        middle_of(load_square(*state, "{'mesh': 0}", "'attributes': {'POSITION': 2}", matt, ""), LR_BACKEND_CPU, 0);
    assert_true(level.g > tilted.g + 0.1);
    assert_shows(load_square(*state, "{'mesh': 0, 'weights': [1]}", PLAIN ", 'targets': [{'POSITION': 1}]", matt, ""),
                 0, tilted);
}

static void flat_normals_survive_the_optimizer(void **state)
{
    const char *nodes = "{'mesh': 0, 'rotation': [0, 0.1, 0, 0.995]}";
    lr_node *scene = load_square(*state, nodes, "'attributes': {'POSITION': 2}",
                                 "'pbrMetallicRoughness': {'metallicFactor': 0}", "");
    lr_color before = middle_of(scene, LR_BACKEND_CPU, 0);
    assert_true(lr_optimize(scene, NULL));
    assert_int_equal(totals_of(scene).nodes, 2);
    assert_shows(scene, 0, before);
}

static void openscenegraph_is_given_the_flat_normals(void **state)
{
    lr_node *scene = load_square(*state, "{'mesh': 0}", PLAIN, "", "");
    assert_int_equal(lr_mesh_vertex_count(lr_node_mesh(exchange_first_mesh(scene))), 4);
    lr_array normals =
        lr_mesh_array(lr_node_mesh(exchange_first_mesh(exchange_round_trip(scene, "square.osgb", NULL))), LR_NORMAL);
    assert_near(lr_array_element(&normals, 0).z, 1, 1e-6);
}

static void openscenegraph_is_given_flat_normals_that_deform(void **state)
{
    lr_node *scene =
        load_square(*state, "{'children': [1, 2]}, {'mesh': 0, 'skin': 0}, {'translation': [5, 0, 0]}",
                    "'attributes': {'POSITION': 0, 'JOINTS_0': 8, 'WEIGHTS_0': 7}, 'targets': [{'POSITION': 1}]", "",
                    "'skins': [{'joints': [2]}],");
    lr_node *copy = exchange_round_trip(scene, "square.osgb", NULL), *node = exchange_first_mesh(copy);
    assert_string_equal(take_warnings(*state), "");
    for (int weight = 0; weight < 2; weight++) {
        assert_true(lr_node_set_morph_weight(node, 0, (float)weight) && lr_animate(copy, 0));
        lr_array normals = lr_mesh_array(lr_node_mesh(node), LR_NORMAL);
        lr_array positions = lr_mesh_array(lr_node_mesh(node), LR_POSITION);
        assert_int_equal(normals.count, 6);
        for (size_t i = 0; i < 6; i++) {
            assert_near(lr_array_element(&normals, i).y, -weight * sqrt(0.5), 1e-6);
            assert_near(fabs(lr_array_element(&positions, i).x - 5), 1, 1e-6);
        }
    }
}

static void colors_morph(void **state)
{
    const char *primitive = "'attributes': {'POSITION': 0, 'COLOR_0': 3}, 'targets': [{'COLOR_0': 4}]";
    assert_shows(load_square(*state, "{'mesh': 0, 'weights': [1]}", primitive, UNLIT, ""), 0, (lr_color){0, 1, 0, 1});
}

static void no_alpha_reaches_a_cutoff_above_one(void **state)
{
    const char *mask = UNLIT ", 'alphaMode': 'MASK', 'alphaCutoff': ";
    assert_shows(load_square(*state, "{'mesh': 0}", PLAIN, formatted("%s 1", mask), ""), 0, white);
    assert_shows(load_square(*state, "{'mesh': 0}", PLAIN, formatted("%s 1.01", mask), ""), 0, nothing);
    const char *clear = formatted("%s 0, 'pbrMetallicRoughness': {'baseColorFactor': [1, 1, 1, 0]}", mask);
    assert_shows(load_square(*state, "{'mesh': 0}", PLAIN, clear, ""), 0, white);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(the_front_stays_in_front_while_mirrors_come_and_go),
        CONTEXT_TEST(only_joints_move_a_skinned_mesh),
        CONTEXT_TEST(flat_normals_follow_a_morph),
        CONTEXT_TEST(flat_normals_survive_the_optimizer),
        CONTEXT_TEST(openscenegraph_is_given_the_flat_normals),
        CONTEXT_TEST(openscenegraph_is_given_flat_normals_that_deform),
        CONTEXT_TEST(colors_morph),
        CONTEXT_TEST(no_alpha_reaches_a_cutoff_above_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
