// What COLLADA, FBX and 3DS files become.
#include "documents.h"
#include "mesh_checks.h"
#include <math.h>
#include <stdlib.h>

#define TERM(name, color) "<" name "><color>" color " 1</color></" name ">"
#define MAP(name, image) "<" name "><texture texture='" image "' texcoord='CHANNEL1'/></" name ">"
#define SCALAR(name, value) "<" name "><float>" #value "</float></" name ">"
#define RED_LAMBERT "<lambert>" TERM("diffuse", "0.8 0 0") "</lambert>"

#define assert_color(color, red, green, blue) \
    do {                                      \
        lr_color seen = color;                \
        assert_near(seen.r, red, 0.02);       \
        assert_near(seen.g, green, 0.02);     \
        assert_near(seen.b, blue, 0.02);      \
    } while (0)

static const lr_color black = {0, 0, 0, 1}, white = {1, 1, 1, 1}, red = {1, 0, 0, 1}, green = {0, 1, 0, 1};

static lr_node *collada(void **state, collada_parts parts) { return must_load(*state, write_collada(parts), NULL); }
static lr_node *fbx(void **state, fbx_parts parts) { return must_load(*state, write_fbx(parts), NULL); }

static const void *setting_of(lr_node *scene, lr_setting setting, int index)
{
    const void *value = lr_state_get(exchange_first_mesh(scene)->state, setting, index);
    assert_non_null(value);
    return value;
}

static lr_material material_of(lr_node *scene)
{
    return ((const lr_materials *)setting_of(scene, LR_SETTING_MATERIAL, 0))->front;
}

static lr_image *map_of(lr_node *scene, lr_texture_role role)
{
    return ((const lr_texture *)setting_of(scene, LR_SETTING_TEXTURE, role))->images[0];
}

typedef struct placed_node {
    lr_node_kind kind;
    size_t count;
    const void *desc; // Of the last.
    lr_mat4 world;
} placed_node;

static lr_next note_kind(const lr_visit *visit, void *user)
{
    placed_node *found = user;
    const void *desc = lr_node_desc(visit->node, found->kind);
    if (desc) *found = (placed_node){found->kind, found->count + 1, desc, visit->world};
    return LR_CONTINUE;
}

static placed_node find_kind(lr_node *scene, lr_node_kind kind, size_t count)
{
    placed_node found = {.kind = kind};
    lr_visit_paths(scene, note_kind, &found);
    assert_int_equal(found.count, count);
    return found;
}

static void assert_vector(lr_vec3 vector, double x, double y, double z)
{
    assert_near(lr_vec3_length(lr_vec3_subtract(vector, (lr_vec3){x, y, z})), 0, 1e-5);
}

// Checks the camera's place, its line of sight, and the halves of its view's width and height at a distance of 1.
static void assert_camera(lr_node *scene, lr_vec3 eye, lr_vec3 forward, double half_width, double half_height)
{
    placed_node camera = find_kind(scene, LR_NODE_CAMERA, 1);
    assert_vector(lr_mat4_point(camera.world, (lr_vec3){0}), eye.x, eye.y, eye.z);
    assert_vector(lr_vec3_normalize(lr_mat4_direction(camera.world, (lr_vec3){0, 0, -1})), forward.x, forward.y,
                  forward.z);
    const double *projection = ((const lr_camera_desc *)camera.desc)->projection.m;
    assert_near(1 / projection[0], half_width, 1e-4);
    assert_near(1 / projection[5], half_height, 1e-4);
}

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

static void an_unbound_mesh_borrows_no_material(void **state)
{
    const char *nodes =
        "<node><instance_geometry url='#g'/></node><node><translate>3 0 0</translate>" COLLADA_SQUARE "</node>";
    lr_node *scene = collada(state, (collada_parts){.shading = RED_LAMBERT, .nodes = nodes});
    assert_color(color_seen_at(scene, 0, 0), 0.72, 0.72, 0.72);
    assert_color(color_seen_at(scene, 3, 0), 0.72, 0, 0);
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

static void collada_lights_shine_from_their_nodes(void **state)
{
    collada_parts parts = {
        .shading = "<lambert>" TERM("ambient", "0 0 0.5") TERM("diffuse", "1 1 1") "</lambert>",
        .libraries = "<library_lights><light id='sun'><technique_common><directional><color>0.25 0 0</color>"
                     "</directional></technique_common></light><light id='sky'><technique_common><ambient><color>"
                     "0.5 0.5 0.5</color></ambient></technique_common></light></library_lights><library_nodes>"
                     "<node id='lamp'><instance_light url='#sun'/></node></library_nodes>",
        .nodes =
            "<node>" COLLADA_SQUARE "<instance_light url='#sky'/></node><node><rotate>1 0 0 90</rotate>"
            "<instance_node url='#lamp'/></node><node><rotate>1 0 0 30</rotate><instance_node url='#lamp'/></node>"};
    lr_node *scene = collada(state, parts);
    find_kind(scene, LR_NODE_LIGHT, 2);
    assert_color(color_seen_at(scene, 0, 0), 0.375, 0, 0.25);
}

static void blenders_lamps_leave_no_black_shadows(void **state)
{
    collada_parts parts = {
        .asset = "<contributor><authoring_tool>Blender 3.4.1</authoring_tool></contributor>",
        .shading = RED_LAMBERT,
        .libraries = "<library_lights><light id='lamp'><technique_common><point><color>1000 1000 1000</color></point>"
                     "</technique_common></light></library_lights>",
        .nodes = "<node>" COLLADA_SQUARE "</node><node id='n'><translate>4 1 6</translate>"
                 "<instance_light url='#lamp'/></node>"};
    assert_color(color_seen_at(collada(state, parts), 0, 0), 0.24, 0, 0);
    assert_true(lr_node_bound(collada(state, parts)).radius < 2);
}

static lr_node *fbx_with_attribute(void **state, const char *kind, const char *properties)
{
    fbx_parts parts = {
        .settings = FBX_NUMBER("UnitScaleFactor", 1),
        .model = FBX_VECTOR("Lcl Translation", 0, 300, 0),
        .objects =
            formatted("NodeAttribute: 4, \"NodeAttribute::\", \"%s\" {\nProperties70: {\n%s}\n}\n", kind, properties),
        .connections = "C: \"OO\",4,2\n"};
    return fbx(state, parts);
}

static void an_fbx_spot_light_keeps_its_cone_and_its_decay(void **state)
{
    const char *properties = FBX_INTEGER("LightType", 2) FBX_NUMBER("Intensity", 50) FBX_NUMBER("InnerAngle", 20)
        FBX_NUMBER("OuterAngle", 60) FBX_INTEGER("DecayType", 2) FBX_NUMBER("DecayStart", 200);
    placed_node found = find_kind(fbx_with_attribute(state, "Light", properties), LR_NODE_LIGHT, 1);
    const lr_light *light = &((const lr_light_desc *)found.desc)->light;
    assert_vector(lr_vec3_normalize(lr_mat4_direction(found.world, light->direction)), 0, 0, -1);
    assert_color(light->diffuse, 0.5, 0.5, 0.5);
    assert_near(light->spot_inner, 10, 1e-4);
    assert_near(light->spot_cutoff, 30, 1e-4);
    assert_near(light->quadratic_attenuation, 0.25, 1e-6);
}

static void cameras_keep_their_views(void **state)
{
    static const struct {
        const char *optics;
        double half_width, half_height;
    } cases[] = {{"<perspective><xfov>90</xfov><aspect_ratio>2</aspect_ratio></perspective>", 1, 0.5},
                 {"<perspective><yfov sid='y'>90,0</yfov></perspective>", 1, 1},
                 {"<perspective><xfov>90</xfov><yfov>60</yfov></perspective>", 1, 0.57735},
                 {"<orthographic><ymag>200</ymag><aspect_ratio>1.5</aspect_ratio></orthographic>", 300, 200}};
    for (size_t i = 0; i < LR_COUNT_OF(cases); i++) {
        collada_parts parts = {.libraries = formatted("<library_cameras><camera id='c'><optics><technique_common>%s"
                                                      "</technique_common></optics></camera></library_cameras>",
                                                      cases[i].optics),
                               .nodes = "<node><translate>1 2 3</translate><instance_camera url='#c'/></node>"};
        assert_camera(collada(state, parts), (lr_vec3){1, 2, 3}, (lr_vec3){0, 0, -1}, cases[i].half_width,
                      cases[i].half_height);
    }
    const char *lens = FBX_NUMBER("FieldOfView", 90) FBX_NUMBER("AspectWidth", 200) FBX_NUMBER("AspectHeight", 100);
    assert_camera(fbx_with_attribute(state, "Camera", lens), (lr_vec3){0, 0, 3}, (lr_vec3){1, 0, 0}, 1, 0.5);
}

static void open_3ds(chunk_writer *file)
{
    open_chunk(file, 0x4D4D, NULL, 0);
    open_chunk(file, 0x3D3D, NULL, 0);
    put_chunk(file, 0x0100, &(float){40}, 4); // The master scale.
    open_chunk(file, 0xAFFF, NULL, 0);
    put_chunk(file, 0xA000, "paint", 6);
    close_chunk(file);
    open_chunk(file, 0x4000, "roof", 5);
    open_chunk(file, 0x4100, NULL, 0);

    // Three faces around the origin, that face -y, +z and -x. The second is flat, and alone has no material.
    struct __attribute__((packed)) {
        uint16_t count;
        float positions[12];
    } vertices = {4, {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, -1}};
    put_chunk(file, 0x4110, &vertices, sizeof vertices);
    open_chunk(file, 0x4120, (uint16_t[]){3, 0, 3, 1, 0, 0, 1, 2, 0, 0, 2, 3, 0}, 26);
    put_chunk(file, 0x4130, "paint\0\2\0\0\0\2", 12);
    put_chunk(file, 0x4150, (uint32_t[]){1, 0, 1}, 12);
    for (int i = 0; i < 3; i++) close_chunk(file);
}

static lr_node *load_3ds(void **state, chunk_writer *file)
{
    while (file->depth) close_chunk(file);
    return must_load(*state, write_temporary("model.3ds", file->bytes, file->size), NULL);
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

static void the_lights_and_cameras_of_3ds_aim_at_their_targets(void **state)
{
    chunk_writer file = {0};
    open_3ds(&file);
    open_chunk(&file, 0x4000, "camera", 7);
    put_chunk(&file, 0x4700, (float[]){1, -5, 2, 1, 0, 2, 0, 2400.0f / 90}, 32);
    close_chunk(&file);
    for (int off = 0; off < 2; off++) {
        open_chunk(&file, 0x4000, off ? "dark" : "spot", 5);
        open_chunk(&file, 0x4600, (float[]){0, 0, 9}, 12);
        put_chunk(&file, 0x4610, (float[]){0, 0, 1, 40, 50}, 20);
        if (off) put_chunk(&file, 0x4620, NULL, 0);
        close_chunk(&file);
        close_chunk(&file);
    }
    lr_node *scene = load_3ds(state, &file);
    assert_camera(scene, (lr_vec3){1, -5, 2}, (lr_vec3){0, 1, 0}, 1, 0.75);
    const lr_light *light = &((const lr_light_desc *)find_kind(scene, LR_NODE_LIGHT, 1).desc)->light;
    assert_vector(lr_vec3_normalize(light->direction), 0, 0, -1);
    assert_near(light->position.z, 9, 0);
    assert_near(light->spot_cutoff, 25, 1e-4);
}

static void a_moving_3ds_camera_gives_a_warning(void **state)
{
    chunk_writer file = {0};
    open_3ds(&file);
    open_chunk(&file, 0x4000, "camera", 7);
    put_chunk(&file, 0x4700, (float[]){1, -5, 2, 1, 0, 2, 0, 50}, 32);
    close_chunk(&file);
    close_chunk(&file);
    open_chunk(&file, 0xB000, NULL, 0);
    open_chunk(&file, 0xB003, NULL, 0);
    put_chunk(&file, 0xB010, "camera\0\0\0\0\0\xFF\xFF", 13);
    struct __attribute__((packed)) {
        uint8_t flags[10];
        uint32_t count;
        struct __attribute__((packed)) {
            uint32_t frame;
            uint16_t flags;
            float position[3];
        } keys[2];
    } track = {.count = 2, .keys = {{0, 0, {1, -5, 2}}, {30, 0, {9, -5, 2}}}};
    put_chunk(&file, 0xB020, &track, sizeof track);
    load_3ds(state, &file);
    assert_contains(take_warnings(*state), "animation of lights and cameras");
}

static void bones_follow_their_animation(void **state)
{
    lr_node *scene = must_load(*state, data_path("exchange/rig.dae"), NULL);
    assert_true(lr_play(scene, "0", NULL) && lr_animate(scene, 0.5));
    exchange_assert_extent(scene, 1, (lr_box){{0, 0, 2}, {1, 0, 4}}, 1e-5);
}

// A clip whose one curve runs from 0 to `last` in a second, and drives a property of object 6.
#define FBX_CLIP_OBJECTS(last)                                                                              \
    "AnimationStack: 10, \"AnimStack::clip\", \"\" {\n}\nAnimationLayer: 11, \"AnimLayer::\", \"\" {\n}\n"  \
    "AnimationCurveNode: 12, \"AnimCurveNode::\", \"\" {\n}\nAnimationCurve: 13, \"AnimCurve::\", \"\" {\n" \
    "KeyTime: *2 {\na: 0,46186158000\n}\nKeyValueFloat: *2 {\na: 0," #last "\n}\n}\n"
#define FBX_CLIP_CONNECTIONS(property, part) \
    "C: \"OO\",11,10\nC: \"OO\",12,11\nC: \"OP\",12,6,\"" property "\"\nC: \"OP\",13,12,\"d|" part "\"\n"

static void an_fbx_skin_is_bound_where_its_mesh_stands(void **state)
{
    fbx_parts parts = {
        .model = FBX_VECTOR("Lcl Translation", 5, 0, 0) FBX_VECTOR("GeometricTranslation", 0, 2, 0),
        .objects = "Deformer: 4, \"Deformer::\", \"Skin\" {\n}\nDeformer: 5, \"SubDeformer::\", \"Cluster\" {\n"
                   "Indexes: *4 {\na: 0,1,2,3\n}\nWeights: *4 {\na: 1,1,1,1\n}\n"
                   "Transform: *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,5,0,0,1\n}\n"
                   "TransformLink: *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n}\n}\n"
                   "Model: 6, \"Model::bone\", \"LimbNode\" {\n}\n" FBX_CLIP_OBJECTS(120),
        .connections =
            "C: \"OO\",4,1\nC: \"OO\",5,4\nC: \"OO\",6,5\nC: \"OO\",6,0\n" FBX_CLIP_CONNECTIONS("Lcl Rotation", "Z")};
    lr_node *scene = fbx(state, parts);
    assert_true(lr_animate(scene, 0));
    exchange_assert_extent(scene, 2, (lr_box){{4, 0, 1}, {6, 0, 3}}, 1e-5);
    assert_true(lr_play(scene, "clip", NULL) && lr_animate(scene, 0.75));
    exchange_assert_extent(scene, 2, (lr_box){{-3, 0, 4}, {-1, 0, 6}}, 1e-4);
}

// Of five bones with equal shares, one stands 5 m to the side of where it was bound.
static void a_vertex_follows_more_than_four_bones(void **state)
{
    fbx_parts parts = {.objects = "Deformer: 4, \"Deformer::\", \"Skin\" {\n}\n", .connections = "C: \"OO\",4,1\n"};
    for (int i = 0; i < 5; i++) {
        parts.objects = formatted(
            "%1$sDeformer: 1%2$d, \"SubDeformer::\", \"Cluster\" {\nIndexes: *4 {\na: 0,1,2,3\n}\n"
            "Weights: *4 {\na: 0.2,0.2,0.2,0.2\n}\nTransform: *16 {\na: %3$s\n}\n"
            "TransformLink: *16 {\na: %3$s\n}\n}\n"
            "Model: 2%2$d, \"Model::bone%2$d\", \"LimbNode\" {\nProperties70: {\n%4$s}\n}\n",
            parts.objects, i, "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1", i == 2 ? FBX_VECTOR("Lcl Translation", 5, 0, 0) : "");
        parts.connections =
            formatted("%1$sC: \"OO\",1%2$d,4\nC: \"OO\",2%2$d,1%2$d\nC: \"OO\",2%2$d,0\n", parts.connections, i);
    }
    exchange_assert_extent(fbx(state, parts), 2, (lr_box){{0, 0, -1}, {2, 0, 1}}, 1e-5);
}

static void fbx_morph_targets_rest_and_follow_their_animation(void **state)
{
    fbx_parts parts = {
        .objects = "Deformer: 4, \"Deformer::\", \"BlendShape\" {\n}\nGeometry: 5, \"Geometry::peak\", \"Shape\" {\n"
                   "Indexes: *1 {\na: 2\n}\nVertices: *3 {\na: 0,4,0\n}\nNormals: *3 {\na: 0,0,0\n}\n}\n"
                   "Deformer: 6, \"SubDeformer::peak\", \"BlendShapeChannel\" {\n}\n" FBX_CLIP_OBJECTS(100),
        .connections =
            "C: \"OO\",4,1\nC: \"OO\",6,4\nC: \"OO\",5,6\n" FBX_CLIP_CONNECTIONS("DeformPercent", "DeformPercent")};
    lr_node *scene = fbx(state, parts);
    assert_string_equal(lr_node_morph_name(exchange_first_mesh(scene), 0), "peak");
    exchange_assert_extent(scene, 2, (lr_box){{-1, 0, -1}, {1, 0, 1}}, 1e-5);
    assert_true(lr_play(scene, "clip", NULL) && lr_animate(scene, 0.5));
    exchange_assert_extent(scene, 2, (lr_box){{-1, 0, -1}, {1, 0, 3}}, 1e-5);

    parts.model = FBX_NUMBER("Visibility", 0);
    scene = exchange_round_trip(fbx(state, parts), "hidden.glb", NULL);
    assert_true(lr_switch_set(lr_find(scene, "Visibility"), 0, true));
    assert_true(lr_play(scene, "clip", NULL) && lr_animate(scene, 0.5));
    exchange_assert_extent(scene, 2, (lr_box){{-1, 0, -1}, {1, 0, 3}}, 1e-5);
}

static void fbx_morph_targets_of_one_name_keep_their_own_weights(void **state)
{
    fbx_parts parts = {.objects =
                           "Deformer: 4, \"Deformer::\", \"BlendShape\" {\n}\n"
                           "Geometry: 5, \"Geometry::rig:key\", \"Shape\" {\n"
                           "Indexes: *1 {\na: 2\n}\nVertices: *3 {\na: 0,4,0\n}\nNormals: *3 {\na: 0,0,0\n}\n}\n"
                           "Deformer: 6, \"SubDeformer::rig:key\", \"BlendShapeChannel\" {\nDeformPercent: 50\n}\n"
                           "Deformer: 7, \"SubDeformer::rig:key\", \"BlendShapeChannel\" {\nDeformPercent: 12.5\n}\n",
                       .connections = "C: \"OO\",4,1\nC: \"OO\",6,4\nC: \"OO\",7,4\nC: \"OO\",5,6\nC: \"OO\",5,7\n"};
    lr_node *scene = fbx(state, parts);
    assert_string_equal(lr_node_morph_name(exchange_first_mesh(scene), 1), "rig:key");
    exchange_assert_extent(scene, 2, (lr_box){{-1, 0, -1}, {1, 0, 3.5}}, 1e-5);
    assert_string_equal(take_warnings(*state), "");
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

static void vertices_without_weights_take_the_bind_shape(void **state)
{
    collada_parts parts = {
        .libraries =
            "<library_controllers><controller id='c'><skin source='#g'><bind_shape_matrix>2 0 0 10 0 1 0 0 0 0 1 0 0 0 "
            "0 1"
            "</bind_shape_matrix><source id='j'><Name_array id='ja' count='1'>bone</Name_array><technique_common>"
            "<accessor source='#ja' count='1'><param type='name'/></accessor></technique_common></source>"
            "<source id='i'><float_array id='ia' count='16'>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</float_array>"
            "<technique_common><accessor source='#ia' count='1' stride='16'><param type='float4x4'/></accessor>"
            "</technique_common></source><source id='w'><float_array id='wa' count='1'>1</float_array>"
            "<technique_common><accessor source='#wa' count='1'><param type='float'/></accessor></technique_common>"
            "</source><joints><input semantic='JOINT' source='#j'/><input semantic='INV_BIND_MATRIX' source='#i'/>"
            "</joints><vertex_weights count='4'><input semantic='JOINT' source='#j' offset='0'/>"
            "<input semantic='WEIGHT' source='#w' offset='1'/><vcount>0 0 1 1</vcount><v>0 0 0 0</v></vertex_weights>"
            "</skin></controller></library_controllers>",
        .nodes = "<node id='bone' sid='bone' type='JOINT'><translate>0 0 3</translate></node>"
                 "<node id='n'><translate>10 0 0</translate><instance_controller url='#c'/></node>"};
    lr_node *scene = collada(state, parts);
    exchange_assert_extent(scene, 2, (lr_box){{8, 0, -1}, {12, 0, 4}}, 1e-5);
    scene = exchange_round_trip(scene, "skin.glb", NULL);
    assert_true(lr_animate(scene, 0));
    exchange_assert_extent(scene, 2, (lr_box){{8, 0, -1}, {12, 0, 4}}, 1e-5);

    // The joint -1 stands for the bind shape.
    parts.libraries = formatted("%.*s<vcount>1 1 1 1</vcount><v>-1 0 -1 0 0 0 0 0%s",
                                (int)(strstr(parts.libraries, "<vcount>") - parts.libraries), parts.libraries,
                                strstr(parts.libraries, "</v>"));
    exchange_assert_extent(collada(state, parts), 2, (lr_box){{8, 0, -1}, {12, 0, 4}}, 1e-5);
}

static void collada_morph_targets_keep_their_weights(void **state)
{
    collada_parts parts = {
        .libraries = formatted(
            "<library_geometries>%s%s</library_geometries><library_controllers><controller id='c'><morph source='#g'>"
            "<source id='t'><IDREF_array id='ta' count='2'>wide tall</IDREF_array><technique_common>"
            "<accessor source='#ta' count='2'><param type='IDREF'/></accessor></technique_common></source>"
            "<source id='w'><float_array id='wa' count='2'> 0 1</float_array><technique_common>"
            "<accessor source='#wa' count='2'><param type='float'/></accessor></technique_common></source><targets>"
            "<input semantic='MORPH_TARGET' source='#t'/><input semantic='MORPH_WEIGHT' source='#w'/></targets></morph>"
            "</controller></library_controllers>",
            collada_geometry("wide", "-1 0 -1 9 0 -1 9 0 1 -1 0 1"),
            collada_geometry("tall", "-1 0 -1 1 0 -1 1 0 3 -1 0 3")),
        .nodes = "<node id='n'><instance_controller url='#c'/></node>"};
    lr_node *scene = collada(state, parts);
    assert_int_equal(lr_node_morph_count(exchange_first_mesh(scene)), 2);
    exchange_assert_extent(scene, 2, (lr_box){{-1, 0, -1}, {1, 0, 3}}, 1e-5);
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
        CONTEXT_TEST(an_unbound_mesh_borrows_no_material),
        CONTEXT_TEST(what_assimp_skips_gives_a_warning),
        CONTEXT_TEST(a_mirrored_node_keeps_its_front),
        CONTEXT_TEST(only_a_double_sided_material_shows_its_back),
        CONTEXT_TEST(each_collada_model_has_its_own_terms),
        CONTEXT_TEST(each_fbx_model_has_its_own_terms),
        CONTEXT_TEST(transparency_is_read_as_its_exporter_meant),
        CONTEXT_TEST(a_mask_cuts_the_color_map),
        CONTEXT_TEST(other_maps_take_their_roles),
        CONTEXT_TEST(collada_lights_shine_from_their_nodes),
        CONTEXT_TEST(blenders_lamps_leave_no_black_shadows),
        CONTEXT_TEST(an_fbx_spot_light_keeps_its_cone_and_its_decay),
        CONTEXT_TEST(cameras_keep_their_views),
        CONTEXT_TEST(a_3ds_face_outside_the_smoothing_groups_is_flat),
        CONTEXT_TEST(the_lights_and_cameras_of_3ds_aim_at_their_targets),
        CONTEXT_TEST(a_moving_3ds_camera_gives_a_warning),
        CONTEXT_TEST(bones_follow_their_animation),
        CONTEXT_TEST(an_fbx_skin_is_bound_where_its_mesh_stands),
        CONTEXT_TEST(a_vertex_follows_more_than_four_bones),
        CONTEXT_TEST(fbx_morph_targets_rest_and_follow_their_animation),
        CONTEXT_TEST(fbx_morph_targets_of_one_name_keep_their_own_weights),
        CONTEXT_TEST(hidden_fbx_objects_are_switched_off),
        CONTEXT_TEST(binary_fbx_hides_its_lights_too),
        CONTEXT_TEST(further_layers_of_colors_are_kept),
        CONTEXT_TEST(vertices_without_weights_take_the_bind_shape),
        CONTEXT_TEST(collada_morph_targets_keep_their_weights),
        CONTEXT_TEST(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
