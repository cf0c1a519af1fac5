// The materials and maps of COLLADA and FBX files.
#include "assimp_scenes.h"

#define MAP(name, image) "<" name "><texture texture='" image "' texcoord='CHANNEL1'/></" name ">"
#define SCALAR(name, value) "<" name "><float>" #value "</float></" name ">"

static const void *setting_of(lr_node *scene, lr_setting setting, int index)
{
    const void *value = lr_state_get(exchange_first_mesh(scene)->state, setting, index);
    assert_non_null(value);
    return value;
}

static lr_material material_of(lr_node *scene) { return *classic_material_of(exchange_first_mesh(scene)); }

static lr_image *map_of(lr_node *scene, lr_texture_role role)
{
    return texture_of(exchange_first_mesh(scene), role)->images[0];
}

static void an_unbound_mesh_borrows_no_material(void **state)
{
    const char *nodes =
        "<node><instance_geometry url='#g'/></node><node><translate>3 0 0</translate>" COLLADA_SQUARE "</node>";
    lr_node *scene = collada(state, (collada_parts){.shading = RED_LAMBERT, .nodes = nodes});
    assert_color(color_seen_at(scene, 0, 0), 0.72, 0.72, 0.72);
    assert_color(color_seen_at(scene, 3, 0), 0.72, 0, 0);
}

static void only_a_double_sided_material_shows_its_back(void **state)
{
    collada_parts parts = {.shading = RED_LAMBERT,
                           .nodes = "<node><rotate>0 0 1 180</rotate>" COLLADA_SQUARE "</node>"};
    assert_color(color_seen_at(collada(state, parts), 0, 0), 0, 0, 1);
    parts.shading = RED_LAMBERT "<extra><technique><double_sided>1</double_sided></technique></extra>";
    assert_color(color_seen_at(collada(state, parts), 0, 0), 0.72, 0, 0);
}

static void each_collada_model_has_its_own_terms(void **state)
{
    collada_parts parts = {.shading = "<phong>" TERM("diffuse", "\n 0.8 0 0") SCALAR("shininess", 30) "</phong>"};
    assert_color(material_of(collada(state, parts)).specular, 0, 0, 0);
    parts.shading = "<blinn>" TERM("specular", "0 0.5 0") SCALAR("shininess", 30) "</blinn>";
    assert_color(material_of(collada(state, parts)).specular, 0, 0.5, 0);
    parts.shading = "<constant>" TERM("emission", "0.2 0.4 0") "</constant>";
    assert_color(color_seen_at(collada(state, parts), 0, 0), 0.2, 0.4, 0);
    write_two_pixels(*state, "a.png", red, green);
    parts.shading = "<constant>" MAP("emission", "a") "</constant>";
    assert_color(color_seen_at(collada(state, parts), 0.5, 0), 0, 1, 0);
}

static void each_fbx_model_has_its_own_terms(void **state)
{
    fbx_parts parts = {.material = FBX_VECTOR("SpecularColor", 1, 0.5, 0) FBX_NUMBER("SpecularFactor", 0.5)};
    assert_color(material_of(fbx(state, parts)).specular, 0.5, 0.25, 0);
    parts.shading = "lambert";
    assert_color(material_of(fbx(state, parts)).specular, 0, 0, 0);
    parts.material = FBX_VECTOR("Maya|baseColor", 0, 0.5, 0) FBX_NUMBER("Maya|metalness", 0.75);
    const lr_pbr_material *physical = setting_of(fbx(state, parts), LR_SETTING_PBR, 0);
    assert_color(physical->base_color, 0, 0.5, 0);
    assert_near(physical->metallic, 0.75, 0);
}

static double opacity_in(void **state, const char *tool, const char *mode, double transparency)
{
    collada_parts parts = {
        .asset = formatted("<contributor><authoring_tool>%s</authoring_tool></contributor>", tool),
        .shading = formatted("<lambert><transparent opaque='%s'><color>1 1 1 1</color></transparent><transparency>"
                             "<float>%g</float></transparency></lambert>",
                             mode, transparency)};
    return material_of(collada(state, parts)).diffuse.a;
}

static void transparency_is_read_as_its_exporter_meant(void **state)
{
    assert_near(opacity_in(state, "SketchUp 15.3", "A_ONE", 0.25), 0.25, 1e-6);
    assert_near(opacity_in(state, "", "RGB_ZERO", 0.25), 0.75, 1e-5);
    assert_near(opacity_in(state, "Google SketchUp 6.0.515", "A_ONE", 0.25), 0.75, 1e-6);
    assert_near(opacity_in(state, "", "A_ONE", 0), 1, 0);
}

static lr_node *fbx_with_maps(void **state, const char *first, const char *second)
{
    fbx_parts parts = {.material = FBX_VECTOR("DiffuseColor", 0.1, 0.1, 0.1),
                       .objects = "Texture: 4, \"Texture::a\", \"\" {\nRelativeFilename: \"a.png\"\n}\n"
                                  "Texture: 5, \"Texture::b\", \"\" {\nRelativeFilename: \"b.png\"\n}\n",
                       .connections = formatted("C: \"OP\",4,3,\"%s\"\nC: \"OP\",5,3,\"%s\"\n", first, second)};
    return fbx(state, parts);
}

static void a_mask_cuts_the_color_map(void **state)
{
    write_two_pixels(*state, "a.png", red, green);
    write_two_pixels(*state, "b.png", black, white);
    lr_node *scene = fbx_with_maps(state, "DiffuseColor", "TransparentColor");
    assert_color(color_seen_at(scene, -0.5, 0), 0, 0, 1);
    assert_color(color_seen_at(scene, 0.5, 0), 0, 0.9, 0);
    assert_color(color_seen_at(exchange_round_trip(scene, "masked.glb", NULL), -0.5, 0), 0, 0, 1);
    collada_parts parts = {.shading =
                               "<lambert>" TERM("diffuse", "0.8 0 0") "<transparent opaque='RGB_ZERO'>"
                                                                      "<texture texture='b'/></transparent></lambert>"};
    scene = collada(state, parts);
    assert_color(color_seen_at(scene, -0.5, 0), 0.72, 0, 0);
    assert_color(color_seen_at(scene, 0.5, 0), 0, 0, 1);
}

static void other_maps_take_their_roles(void **state)
{
    write_two_pixels(*state, "a.png", (lr_color){0.6f, 0.5f, 1, 1}, (lr_color){0.4f, 0.5f, 1, 1});
    write_two_pixels(*state, "b.png", black, white);
    lr_node *scene = fbx_with_maps(state, "Bump", "EmissiveColor");
    assert_string_equal(lr_image_name(map_of(scene, LR_ROLE_NORMAL)), "a.png");
    assert_non_null(lr_mesh_array(lr_node_mesh(exchange_first_mesh(scene)), LR_TANGENT).data);
    assert_color(color_seen_at(scene, 0.5, 0), 1, 1, 1);
    assert_true(color_seen_at(scene, -0.5, 0).g < 0.5);

    scene = fbx_with_maps(state, "AmbientColor", "Bump");
    assert_string_equal(lr_image_name(map_of(scene, LR_ROLE_OCCLUSION)), "a.png");
    assert_color(lr_image_color_at(map_of(scene, LR_ROLE_NORMAL), 0, 0), 0.5, 0.5, 1);

    lr_image *metal = map_of(fbx_with_maps(state, "ReflectionFactor", "SpecularColor"), LR_ROLE_METALLIC_ROUGHNESS);
    assert_color(lr_image_color_at(metal, 0, 0), 1, 1, 0.56);
    assert_color(lr_image_color_at(metal, 1, 0), 1, pow(2.0 / 22, 0.25), 0.52);

    write_two_pixels(*state, "b.png", green, green);
    assert_color(color_seen_at(fbx_with_maps(state, "DiffuseColor", "ReflectionColor"), 0, 0), 0, 1, 0);

    write_row_of_pixels(*state, "a.png", LR_PIXELS_RGB_FLOAT, 1, (const uint8_t *)(float[]){0.5f, 0.5f, 1});
    scene = fbx_with_maps(state, "Bump", "EmissiveColor");
    assert_int_equal(lr_image_describe(map_of(scene, LR_ROLE_NORMAL)).format, LR_PIXELS_RGB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(an_unbound_mesh_borrows_no_material),
        CONTEXT_TEST(only_a_double_sided_material_shows_its_back),
        CONTEXT_TEST(each_collada_model_has_its_own_terms),
        CONTEXT_TEST(each_fbx_model_has_its_own_terms),
        CONTEXT_TEST(transparency_is_read_as_its_exporter_meant),
        CONTEXT_TEST(a_mask_cuts_the_color_map),
        CONTEXT_TEST(other_maps_take_their_roles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
