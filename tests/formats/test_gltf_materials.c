// glTF's extensions of materials, its variants, node visibility and animation pointers.
#include "base/base64.h"
#include "exchange.h"
#include <larch/ops.h>
#include <larch/variants.h>
#include <stdlib.h>

// Single quotes in the parts stand for double ones. Accessor 0 is a triangle, and 1 has the times 0 and 2. The rest
// are two keys each: 2 of bytes, 0 and 1, and 3 to 6 of one to four floats, which all run from 0.25 to 0.75.
static const char *write_model(const char *nodes, const char *primitive, const char *rest)
{
    static const struct {
        float corners[9], times[2], keys[8];
        uint8_t switches[4];
    } data = {{0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 2}, {0.25f, 0.25f, 0.25f, 0.25f, 0.75f, 0.75f, 0.75f, 0.75f}, {0, 1}};
    char encoded[2 * sizeof data] = "";
    lr_base64_encode((const void *)&data, sizeof data, encoded);
    const char *maps = strstr(rest, "Texture") ? "'images': [{'uri': 'map.png'}], 'textures': [{'source': 0}]," : "";
    const char *keys = "";
    for (int width = 1; width <= 4; width++)
        keys = formatted("%s, {'bufferView': 0, 'byteOffset': %d, 'componentType': 5126, 'count': 2, 'type': '%s'}",
                         keys, 60 - 4 * width, width == 1 ? "SCALAR" : formatted("VEC%d", width));
    char *text = strdup(
        formatted("{'asset': {'version': '2.0'}, %s, %s 'nodes': [%s],"
                  "'meshes': [{'primitives': [{%s 'material': 0, 'attributes': {'POSITION': 0, 'TEXCOORD_0': 7}}]}],"
                  "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
                  "{'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 2, 'type': 'SCALAR'},"
                  "{'bufferView': 0, 'byteOffset': 76, 'componentType': 5121, 'count': 2, 'type': 'SCALAR'} %s,"
                  "{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC2'}],"
                  "'bufferViews': [{'buffer': 0, 'byteLength': 80}],"
                  "'buffers': [{'byteLength': 80, 'uri': 'data:;base64,%s'}]}",
                  rest, maps, nodes, primitive, keys, encoded));
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    const char *path = write_temporary_text("model.gltf", text);
    free(text);
    return path;
}

static int write_map(void **state)
{
    create_context(state);
    const uint8_t pixel[] = {255, 128, 0, 102};
    const bool saved =
        lr_image_save(lr_image_create(*state, 1, 1, LR_PIXELS_RGBA, pixel), temporary_path("map.png"), NULL);
    destroy_context(state);
    *state = NULL;
    return !saved;
}

static bool converts(lr_context *context, void *path)
{
    lr_error error;
    lr_node *scene = lr_load(context, path, NULL, &error);
    return scene && lr_save(scene, temporary_path("converted.glb"), NULL, &error);
}

// What a file shows must also hold for what larch writes of it.
static void check_both_ways(lr_context *context, const char *path, void (*check)(lr_node *scene))
{
    lr_node *again = exchange_round_trip(must_load(context, path, NULL), "again.glb", NULL);
    assert_string_equal(take_warnings(context), "");
    check(must_load(context, path, NULL));
    check(again);
    fail_each_allocation(converts, (void *)path);
}

static const lr_state *look_of(lr_node *scene) { return exchange_first_mesh(scene)->state; }

static int unit_of(const lr_state *state, lr_texture_role role)
{
    for (int unit = 0; unit < LR_MAX_TEXTURE_UNITS; unit++)
        if (lr_state_texture(state, unit) && lr_state_texture(state, unit)->role == role) return unit;
    return -1;
}

// Materials --------------------------------------------------------------------------------------------------------

static void check_layers(lr_node *scene)
{
    const lr_pbr_layers *l = lr_state_pbr_layers(look_of(scene));
    assert_true(l->ior == 2 && l->specular == 0.5f && l->specular_color.g == 3 && l->dispersion == 4);
    assert_true(l->clearcoat == 0.25f && l->clearcoat_roughness == 0.125f);
    assert_true(l->sheen_color.b == 0.75f && l->sheen_roughness == 0.375f);
    assert_true(l->transmission == 1 && l->thickness == 5 && l->attenuation_distance == 6);
    assert_true(l->attenuation_color.r == 0.5f && l->anisotropy == 0.625f);
    assert_near(l->anisotropy_rotation, 90, 1e-3);
    assert_true(l->iridescence == 1 && l->iridescence_ior == 1.75f && l->thinnest_film == 7 && l->thickest_film == 8);
    for (int role = LR_ROLE_SPECULAR; role <= LR_ROLE_IRIDESCENCE_THICKNESS; role++)
        assert_true((unit_of(look_of(scene), role) >= 0) == (role != LR_ROLE_SHEEN_ROUGHNESS));
    assert_true(lr_state_texture(look_of(scene), unit_of(look_of(scene), LR_ROLE_CLEARCOAT_NORMAL))->strength == 2);
}

static void every_layer_is_read_and_written(void **state)
{
    const char *rest =
        "'extensionsRequired': ['KHR_materials_sheen'], 'materials': [{'extensions': {"
        "'KHR_materials_ior': {'ior': 2}, 'KHR_materials_dispersion': {'dispersion': 4},"
        "'KHR_materials_specular': {'specularFactor': 0.5, 'specularColorFactor': [1, 3, 1],"
        "  'specularTexture': {'index': 0}, 'specularColorTexture': {'index': 0}},"
        "'KHR_materials_clearcoat': {'clearcoatFactor': 0.25, 'clearcoatRoughnessFactor': 0.125,"
        "  'clearcoatTexture': {'index': 0}, 'clearcoatRoughnessTexture': {'index': 0},"
        "  'clearcoatNormalTexture': {'index': 0, 'scale': 2}},"
        "'KHR_materials_sheen': {'sheenColorFactor': [0, 0, 0.75], 'sheenRoughnessFactor': 0.375,"
        "  'sheenColorTexture': {'index': 0}},"
        "'KHR_materials_transmission': {'transmissionFactor': 1, 'transmissionTexture': {'index': 0}},"
        "'KHR_materials_volume': {'thicknessFactor': 5, 'attenuationDistance': 6, 'attenuationColor': [0.5, 1, 1],"
        "  'thicknessTexture': {'index': 0}},"
        "'KHR_materials_anisotropy': {'anisotropyStrength': 0.625, 'anisotropyRotation': 1.570796,"
        "  'anisotropyTexture': {'index': 0}},"
        "'KHR_materials_iridescence': {'iridescenceFactor': 1, 'iridescenceIor': 1.75,"
        "  'iridescenceThicknessMinimum': 7, 'iridescenceThicknessMaximum': 8,"
        "  'iridescenceTexture': {'index': 0}, 'iridescenceThicknessTexture': {'index': 0}}}}]";
    const char *path = write_model("{'mesh': 0}", "", rest);
    check_both_ways(*state, path, check_layers);
    check_layers(exchange_round_trip(must_load(*state, path, NULL), "again.osgt", NULL));
    take_warnings(*state);

    path = write_model("{'mesh': 0}", "", "'materials': [{'extensions': {'KHR_materials_ior': {'ior': 'high'}}}]");
    assert_contains(must_not_load(*state, path, NULL).message, "ior has the wrong type");
}

static void check_glossy(lr_node *scene)
{
    const lr_state *look = look_of(scene);
    const lr_pbr_material *factors = lr_state_pbr_material(look);
    assert_true(factors->metallic == 0 && factors->roughness == 1 && factors->base_color.g == 0.25f);
    assert_true(lr_state_pbr_layers(look)->ior == 0 && lr_state_pbr_layers(look)->specular_color.r == 0.75f);
    assert_true(unit_of(look, LR_ROLE_SPECULAR_COLOR) >= 0);
    lr_image *roughness = lr_state_texture(look, unit_of(look, LR_ROLE_METALLIC_ROUGHNESS))->images[0];
    assert_near(lr_image_color_at(roughness, 0, 0).g, 1 - 0.5 * 0.4, 0.005);
}

static void specular_glossiness_becomes_a_coloured_dielectric(void **state)
{
    const char *rest =
        "'extensionsRequired': ['KHR_materials_pbrSpecularGlossiness'], 'materials': [{'extensions': {"
        "'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [1, 0.25, 1, 1], 'glossinessFactor': 0.5,"
        "'specularFactor': [0.75, 1, 1], 'specularGlossinessTexture': {'index': 0}}}}]";
    check_both_ways(*state, write_model("{'mesh': 0}", "", rest), check_glossy);
}

// Variants ---------------------------------------------------------------------------------------------------------

static const char *write_variants(int mapped)
{
    return write_model(
        "{'mesh': 0}",
        formatted("'extensions': {'KHR_materials_variants': {'mappings': [{'material': 1, 'variants': [%d]}]}},",
                  mapped),
        "'extensions': {'KHR_materials_variants': {'variants': [{'name': 'plain'}, {'name': 'polished', 'extras': "
        "{'price': 7}}]}},"
        "'materials': [{}, {'pbrMetallicRoughness': {'roughnessFactor': 0.25}}]");
}

static void check_variants(lr_node *scene)
{
    const char *names[3];
    assert_int_equal(lr_list_variants(scene, names, 3), 2);
    assert_string_equal(names[0], "plain");
    assert_string_equal(names[1], "polished");
    const char *const choices[] = {"polished", "plain", "polished", NULL};
    for (int i = 0; i < 4; i++) {
        assert_true(lr_select_variant(scene, choices[i]));
        assert_near(lr_state_pbr_material(look_of(scene))->roughness, i % 2 ? 1 : 0.25, 0);
    }
    assert_false(lr_select_variant(scene, "gilded"));
}

static void variants_are_listed_chosen_and_kept(void **state)
{
    check_both_ways(*state, write_variants(1), check_variants);
    lr_node *scene = must_load(*state, write_variants(1), NULL);
    assert_true(lr_select_variant(scene, "polished"));
    lr_node *chosen = exchange_round_trip(scene, "chosen.gltf", NULL);
    assert_near(lr_state_pbr_material(look_of(chosen))->roughness, 0.25, 0);
    assert_true(lr_select_variant(chosen, "plain"));
    assert_near(lr_state_pbr_material(look_of(chosen))->roughness, 1, 0);
    assert_contains(read_whole_file(temporary_path("chosen.gltf"), NULL), "price");
    assert_contains(must_not_load(*state, write_variants(2), NULL).message, "a variant that the file lacks");
}

static void a_deep_clone_has_variants_of_its_own(void **state)
{
    for (int is_chosen = 0; is_chosen < 2; is_chosen++) {
        lr_node *scene = must_load(*state, write_variants(1), NULL);
        assert_true(lr_select_variant(scene, is_chosen ? "polished" : NULL));
        lr_node *copy = lr_clone(scene, LR_CLONE_DEEP);
        check_variants(copy);
        for (int i = 0; i < 2; i++) {
            assert_true(lr_select_variant(scene, i ? "polished" : NULL) &&
                        lr_select_variant(copy, i ? "polished" : NULL));
            assert_ptr_not_equal(look_of(scene), look_of(copy));
        }
    }
}

// Pointers ---------------------------------------------------------------------------------------------------------

typedef struct pointer {
    const char *path;
    int width; // 0 for a switch.
} pointer;

static const char *animation_of(const pointer *pointers, size_t count)
{
    const char *channels = "", *samplers = "";
    for (size_t i = 0; i < count; i++) {
        channels = formatted("%s%s{'sampler': %zu, 'target': {'path': 'pointer', 'extensions': "
                             "{'KHR_animation_pointer': {'pointer': '%s'}}}}",
                             channels, i ? "," : "", i, pointers[i].path);
        samplers = formatted("%s%s{'input': 1, 'output': %d, 'interpolation': '%s'}", samplers, i ? "," : "",
                             2 + pointers[i].width, pointers[i].width ? "LINEAR" : "STEP");
    }
    return formatted("'animations': [{'channels': [%s], 'samplers': [%s]}]", channels, samplers);
}

static void pose(lr_node *scene, double time)
{
    lr_animation *animation;
    assert_int_equal(lr_list_animations(scene, &animation, 1), 1);
    assert_true(lr_animation_set_loop(animation, LR_LOOP_ONCE) && lr_play(scene, "0", NULL) && lr_animate(scene, time));
}

static void check_visibility(lr_node *scene)
{
    lr_node *hidden = lr_find(scene, "hidden"), *blinking = lr_find(scene, "blinking");
    assert_true(!lr_node_mask(hidden) && exchange_first_mesh(hidden) && lr_node_mask(blinking));
    pose(scene, 1);
    assert_int_equal(lr_node_mask(blinking), 0);
    pose(scene, 3);
    assert_true(lr_node_mask(blinking) && !lr_node_mask(hidden));
}

static void nodes_hide_and_blink(void **state)
{
    const char *nodes = "{'name': 'hidden', 'mesh': 0, 'extensions': {'KHR_node_visibility': {'visible': false}}},"
                        "{'name': 'blinking', 'mesh': 0, 'extensions': {'KHR_node_visibility': {}}}";
    const pointer blink = {"/nodes/1/extensions/KHR_node_visibility/visible", 0};
    check_both_ways(*state, write_model(nodes, "", formatted("'materials': [{}], %s", animation_of(&blink, 1))),
                    check_visibility);
}

static const void *desc_of_first(lr_node *node, lr_node_kind kind)
{
    const void *found = node->kind == kind ? lr_node_desc(node, kind) : NULL;
    for (size_t i = 0; !found && i < lr_child_count(node); i++) found = desc_of_first(node->children[i], kind);
    return found;
}

// Halfway, every number that is driven is 0.5.
static void check_pointers(lr_node *scene)
{
    pose(scene, 1);
    const lr_state *look = look_of(scene);
    const lr_pbr_material *factors = lr_state_pbr_material(look);
    assert_true(factors->base_color.g == 0.5f && factors->roughness == 0.5f && factors->metallic == 1);
    assert_near(factors->emissive.b, 0.5 * 8, 1e-6);
    assert_near(lr_state_pbr_layers(look)->anisotropy_rotation, lr_degrees(0.5), 1e-4);
    assert_near(lr_state_texture(look, LR_ROLE_OCCLUSION)->strength, 0.5, 0);
    const lr_mat4 *placement = lr_state_texture_matrix(look, LR_ROLE_OCCLUSION);
    assert_true(placement->m[12] == 0.5 && placement->m[0] == 3);
    assert_near(lr_transform_matrix(lr_find(scene, "model"), 0).m[13], 0.5, 1e-6);
    const lr_light_desc *lamp = desc_of_first(scene, LR_NODE_LIGHT);
    const lr_camera_desc *camera = desc_of_first(scene, LR_NODE_CAMERA);
    assert_near(lamp->light.diffuse.r, 0.25 * 0.5 / LR_PI, 1e-6);
    assert_near(lamp->light.spot_cutoff, lr_degrees(0.5), 1e-4);
    assert_near(camera->projection.m[5], 1 / tan(0.25), 1e-5);

    lr_animation *animation;
    assert_true(lr_list_animations(scene, &animation, 1) && lr_animation_stop(animation) && lr_animate(scene, 1));
    assert_near(lr_state_pbr_material(look_of(scene))->roughness, 1, 0);
}

static const char *write_pointers(const pointer *pointers, size_t count)
{
    return write_model(
        "{'name': 'model', 'mesh': 0}, {'camera': 0}, {'extensions': {'KHR_lights_punctual': {'light': 0}}}", "",
        formatted(
            "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}],"
            "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'spot', 'spot': {}, 'color': [0.25, 0, 0]}]}},"
            "'materials': [{'occlusionTexture': {'index': 0, 'extensions': {'KHR_texture_transform': {'scale': [3, "
            "1]}}},"
            "'extensions': {'KHR_materials_emissive_strength': {'emissiveStrength': 8},"
            "'KHR_materials_anisotropy': {}}}], %s",
            animation_of(pointers, count)));
}

static void pointers_drive_materials_lights_and_cameras(void **state)
{
    static const pointer pointers[] = {
        {"/nodes/0/translation", 3},
        {"/materials/0/pbrMetallicRoughness/baseColorFactor", 4},
        {"/materials/0/pbrMetallicRoughness/roughnessFactor", 1},
        {"/materials/0/emissiveFactor", 3},
        {"/materials/0/extensions/KHR_materials_anisotropy/anisotropyRotation", 1},
        {"/materials/0/occlusionTexture/strength", 1},
        {"/materials/0/occlusionTexture/extensions/KHR_texture_transform/offset", 2},
        {"/extensions/KHR_lights_punctual/lights/0/intensity", 1},
        {"/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle", 1},
        {"/cameras/0/perspective/yfov", 1},
    };
    check_both_ways(*state, write_pointers(pointers, LR_COUNT_OF(pointers)), check_pointers);
}

static bool converts_chosen(lr_context *context, void *path)
{
    lr_node *copy = lr_clone(lr_load(context, path, NULL, NULL), LR_CLONE_DEEP);
    return lr_select_variant(copy, "a") && lr_optimize(copy, NULL) &&
           lr_save(copy, temporary_path("all.glb"), NULL, NULL);
}

static void the_extensions_work_together(void **state)
{
    assert_true(converts_chosen(*state, (void *)data_path("gltf/extended.gltf")));
    fail_each_allocation(converts_chosen, (void *)data_path("gltf/extended.gltf"));
}

static void a_pointer_to_nothing_is_told(void **state)
{
    static const pointer wrong[] = {{"", 1},
                                    {"/materials/7/alphaCutoff", 1},
                                    {"/materials/-1/alphaCutoff", 1},
                                    {"/materials/0/", 1},
                                    {"/materials/0/name", 1},
                                    {"/materials/0/normalTexture/scale", 1},
                                    {"/materials/0/emissiveFactor", 1},
                                    {"/nodes/0/weights/3", 1},
                                    {"/nodes/99999999999999999999/scale", 3}};
    for (size_t i = 0; i < LR_COUNT_OF(wrong); i++) {
        lr_error error;
        const bool loaded = lr_load(*state, write_pointers(&wrong[i], 1), NULL, &error);
        if (!*take_warnings(*state) && loaded) fail_msg("nothing was said of \"%s\"", wrong[i].path);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(every_layer_is_read_and_written),
        CONTEXT_TEST(specular_glossiness_becomes_a_coloured_dielectric),
        CONTEXT_TEST(variants_are_listed_chosen_and_kept),
        CONTEXT_TEST(a_deep_clone_has_variants_of_its_own),
        CONTEXT_TEST(nodes_hide_and_blink),
        CONTEXT_TEST(pointers_drive_materials_lights_and_cameras),
        CONTEXT_TEST(the_extensions_work_together),
        CONTEXT_TEST(a_pointer_to_nothing_is_told),
    };
    return cmocka_run_group_tests(tests, write_map, NULL);
}
