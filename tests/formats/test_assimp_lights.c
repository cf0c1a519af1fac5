// The lights and cameras of COLLADA, FBX and 3DS files.
#include "assimp_scenes.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(collada_lights_shine_from_their_nodes),
        CONTEXT_TEST(blenders_lamps_leave_no_black_shadows),
        CONTEXT_TEST(an_fbx_spot_light_keeps_its_cone_and_its_decay),
        CONTEXT_TEST(cameras_keep_their_views),
        CONTEXT_TEST(the_lights_and_cameras_of_3ds_aim_at_their_targets),
        CONTEXT_TEST(a_moving_3ds_camera_gives_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
