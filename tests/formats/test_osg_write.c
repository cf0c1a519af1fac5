// What is saved as .osgb or .osgt comes back the same.
#include "base/object.h"
#include "formats/osg/classes/modes.h"
#include "image/encode.h"
#include "scene/node.h"
#include "support/support.h"
#include <larch/io.h>

#include <math.h>
#include <string.h>

static const char *const suffixes[] = {"osgb", "osgt"};

static lr_node *saved_and_loaded(lr_node *scene, const char *suffix, const lr_save_desc *desc)
{
    lr_error error;
    const char *path = temporary_path(formatted("copy.%s", suffix));
    lr_node *copy = lr_save(scene, path, desc, &error) ? lr_load(lr_context_of(scene), path, NULL, &error) : NULL;
    if (!copy || lr_take_warning(lr_context_of(scene), &error))
        fail_msg("%s: %s: %s", suffix, error.place, error.message);
    return copy;
}

static void assert_same_images(lr_image *a, lr_image *b)
{
    assert_true(!a == !b);
    if (!a) return;
    lr_image_info first = lr_image_describe(a), second = lr_image_describe(b);
    assert_memory_equal(&first, &second, sizeof first);
    if (lr_image_pixels(a))
        assert_memory_equal(lr_image_pixels(a), lr_image_pixels(b),
                            (size_t)(first.width * first.height * first.depth * first.pixel_size));
}

static void assert_same_textures(const lr_texture *a, const lr_texture *b)
{
    for (size_t i = 0; i < 6; i++) assert_same_images(a->images[i], b->images[i]);
    assert_memory_equal(&a->kind, &b->kind, offsetof(lr_texture, compressed) + 1 - offsetof(lr_texture, kind));
}

static void assert_same_shaders(const lr_shader_desc *a, const lr_shader_desc *b)
{
    assert_int_equal(a->source_count, b->source_count);
    assert_int_equal(a->input_count, b->input_count);
    for (size_t i = 0; i < a->source_count; i++) {
        assert_int_equal(a->sources[i].stage, b->sources[i].stage);
        assert_string_equal(a->sources[i].text, b->sources[i].text);
    }
    for (size_t i = 0; i < a->input_count; i++) assert_int_equal(a->inputs[i].attribute, b->inputs[i].attribute);
}

static void assert_same_states(const lr_state *a, const lr_state *b)
{
    assert_int_equal(a ? a->settings.count : 0, b ? b->settings.count : 0);
    for (size_t i = 0; a && i < a->settings.count; i++) {
        const lr_entry *first = a->settings.entries[i], *second = b->settings.entries[i];
        const void *x = first->value, *y = second->value;
        assert_int_equal(first->priority, second->priority);
        if (first->setting == LR_SETTING_TEXTURE)
            assert_same_textures(x, y);
        else if (first->setting == LR_SETTING_SHADER)
            assert_same_shaders(lr_shader_desc_of(*(lr_shader *const *)x), lr_shader_desc_of(*(lr_shader *const *)y));
        else if (first->hash != second->hash)
            fail_msg("setting %d at %d differs", first->setting, first->index);
    }
}

static void assert_same_meshes(const lr_mesh *a, const lr_mesh *b)
{
    assert_int_equal(a->present, b->present);
    assert_int_equal(a->vertex_count, b->vertex_count);
    assert_int_equal(a->set_count, b->set_count);
    for (lr_attribute attribute = 0; attribute < LR_ATTRIBUTE_COUNT; attribute++) {
        lr_array first = lr_mesh_array(a, attribute), second = lr_mesh_array(b, attribute);
        for (size_t i = 0; first.data && i < a->vertex_count; i++) {
            lr_vec4 x = lr_array_element(&first, i), y = lr_array_element(&second, i);
            assert_near(fabs(x.x - y.x) + fabs(x.y - y.y) + fabs(x.z - y.z) + fabs(x.w - y.w), 0,
                        first.normalized ? 1e-6 : 0);
        }
    }
    for (size_t i = 0; i < a->set_count; i++) {
        lr_primitives x = lr_mesh_primitives(a, i), y = lr_mesh_primitives(b, i);
        assert_true(x.mode == y.mode && x.count == y.count && x.instances == y.instances && !x.indices == !y.indices);
        if (x.indices)
            assert_memory_equal(x.indices, y.indices, x.count * sizeof *x.indices);
        else
            assert_int_equal(x.first, y.first);
    }
}

#define SAME(type, member)                                                              \
    assert_memory_equal(&LR_NODE_DATA(type, a)->member, &LR_NODE_DATA(type, b)->member, \
                        sizeof LR_NODE_DATA(type, a)->member)

static void assert_same_descs(const lr_node *a, const lr_node *b)
{
    lr_mat4 first = lr_transform_matrix(a, 0.7), second = lr_transform_matrix(b, 0.7);
    for (size_t i = 0; i < 16; i++) assert_near(first.m[i], second.m[i], 1e-12);
    switch (a->kind) {
    case LR_NODE_MESH: assert_same_meshes(lr_mesh_of(a), lr_mesh_of(b)); break;
    case LR_NODE_LOD:
        SAME(lr_lod_desc, measure);
        SAME(lr_lod_desc, sphere);
        SAME(lr_lod_desc, paged);
        SAME(lr_lod_desc, sphere_source);
        break;
    case LR_NODE_SEQUENCE:
        for (int tenth = 0; tenth < 50; tenth++)
            assert_int_equal(lr_sequence_child_at(a, tenth / 10.0), lr_sequence_child_at(b, tenth / 10.0));
        break;
    case LR_NODE_BILLBOARD:
        SAME(lr_billboard_desc, mode);
        SAME(lr_billboard_desc, axis);
        break;
    case LR_NODE_AUTO_TRANSFORM:
        SAME(lr_auto_transform_desc, pose);
        SAME(lr_auto_transform_desc, rotation);
        SAME(lr_auto_transform_desc, axis);
        break;
    case LR_NODE_PROXY:
        assert_string_equal(lr_proxy_of(a)->desc.file, lr_proxy_of(b)->desc.file);
        SAME(lr_proxy, desc.loading);
        break;
    case LR_NODE_LIGHT:
        SAME(lr_light_desc, light.diffuse);
        SAME(lr_light_desc, light.range);
        SAME(lr_light_desc, number);
        SAME(lr_light_desc, scope);
        SAME(lr_light_desc, shadows);
        SAME(lr_light_desc, single_map);
        break;
    case LR_NODE_PROJECTOR:
        SAME(lr_projector_desc, texgen.planes);
        SAME(lr_projector_desc, texgen.forward_only);
        SAME(lr_projector_desc, scope);
        SAME(lr_projector_desc, unit);
        break;
    case LR_NODE_CLIP:
        SAME(lr_clip_desc, planes);
        SAME(lr_clip_desc, used);
        SAME(lr_clip_desc, scope);
        break;
    case LR_NODE_CLEAR:
        SAME(lr_clear_desc, color);
        SAME(lr_clear_desc, buffers);
        break;
    case LR_NODE_CAMERA:
        SAME(lr_camera_desc, view);
        if (!LR_NODE_DATA(lr_camera_desc, a)->keep_view) SAME(lr_camera_desc, clear);
        SAME(lr_camera_desc, pixels);
        SAME(lr_camera_desc, anchor);
        SAME(lr_camera_desc, order);
        SAME(lr_camera_desc, keep_view);
        SAME(lr_camera_desc, mask);
        assert_same_images(LR_NODE_DATA(lr_camera_desc, a)->color_image, LR_NODE_DATA(lr_camera_desc, b)->color_image);
        assert_same_images(LR_NODE_DATA(lr_camera_desc, a)->depth_image, LR_NODE_DATA(lr_camera_desc, b)->depth_image);
        break;
    default: break;
    }
}

static void assert_same_scenes(const lr_node *a, const lr_node *b)
{
    assert_int_equal(a->kind, b->kind);
    assert_int_equal(a->mask, b->mask);
    assert_int_equal(a->flags & ~LR_NODE_HAS_PARENT, b->flags & ~LR_NODE_HAS_PARENT);
    assert_string_equal(lr_node_name(a), lr_node_name(b));
    for (size_t i = 0; lr_node_property_name(a, i); i++)
        assert_string_equal(lr_node_property(a, lr_node_property_name(a, i)),
                            lr_node_property(b, lr_node_property_name(a, i)));
    assert_same_states(a->state, b->state);
    assert_same_descs(a, b);
    assert_int_equal(a->child_count, b->child_count);
    for (size_t i = 0; i < a->child_count; i++) {
        if (a->kind == LR_NODE_SWITCH) assert_int_equal(a->slots[i].on, b->slots[i].on);
        if (a->kind == LR_NODE_LOD)
            assert_memory_equal(&a->slots[i].range, &b->slots[i].range, sizeof a->slots[i].range);
        if (a->kind == LR_NODE_BILLBOARD) assert_near(a->slots[i].position.x, b->slots[i].position.x, 0);
        assert_same_scenes(a->children[i], b->children[i]);
    }
}

static void assert_survives(lr_node *scene)
{
    for (size_t i = 0; i < 2; i++) assert_same_scenes(scene, saved_and_loaded(scene, suffixes[i], NULL));
    assert_same_scenes(scene, saved_and_loaded(scene, "osgb", &(lr_save_desc){.compress = true}));
}

static lr_node *make_quad(lr_context *context)
{
    lr_mesh *mesh = lr_mesh_create(context);
    const double corners[] = {500000.01, 0, 0, 500001, 0, 0, 500001, 1, 0, 500000, 1, 0.1};
    const uint8_t bytes[] = {1, 2, 3, 4, 50, 60, 70, 80, 90, 100, 110, 120, 255, 0, 128, 7};
    lr_mesh_set_array(mesh, LR_POSITION, (lr_array){corners, 4, 3, .type = LR_DOUBLE});
    lr_mesh_set_array(mesh, LR_NORMAL, (lr_array){(float[]){0, 0.1f, 1}, 1, 3, .binding = LR_OVERALL});
    lr_mesh_set_array(mesh, LR_COLOR, (lr_array){bytes, 4, 4, LR_UINT8, .normalized = true});
    lr_mesh_set_array(mesh, LR_TEXCOORD0 + 1, (lr_array){bytes, 4, 2, LR_UINT8, .normalized = true});
    lr_mesh_set_array(mesh, LR_TANGENT, (lr_array){bytes, 4, 4, LR_INT8, .normalized = true});
    lr_mesh_set_array(mesh, LR_GENERIC0 + 2, (lr_array){bytes, 4, 1, .type = LR_UINT32});
    lr_mesh_add_primitives(mesh,
                           (lr_primitives){LR_TRIANGLES, (uint32_t[]){0, 1, 2, 0, 2, 3}, .count = 6, .instances = 3});
    lr_mesh_add_primitives(mesh, (lr_primitives){LR_LINE_STRIP, .first = 0, .count = 2});
    lr_mesh_add_primitives(mesh, (lr_primitives){LR_LINE_STRIP, .first = 2, .count = 2});
    lr_mesh_add(mesh, LR_QUADS, NULL, 4);
    return lr_mesh_node_create(mesh);
}

static void set_raster_state(lr_state *state)
{
    lr_color color = {0.1f, 0.2f, 0.3f, 0.4f};
    lr_stencils stencils = {lr_default_stencil(),
                            {LR_EQUAL, 3, 15, 7, LR_STENCIL_INVERT, LR_STENCIL_ZERO, LR_STENCIL_INCREMENT_WRAP}};
    lr_state_set(state, LR_SETTING_STENCIL, 0, &stencils);
    lr_state_set(state, LR_SETTING_POLYGON_MODE, 0, &(lr_polygon_modes){LR_POLYGON_LINES, LR_POLYGON_POINTS});
    lr_state_set(state, LR_SETTING_CLIP_PLANE, 3, &(lr_vec4){1, 2, 3, 4});
    lr_state_set_fog(state, &(lr_fog){LR_FOG_LINEAR, color, 0.5f, 2, 9, true, true});
    lr_state_set_light_model(state, &(lr_light_model){color, true, false, true});
    lr_state_set_flat_shading(state, true);
    lr_state_set_blend(state, LR_DST_COLOR, LR_CONSTANT_ALPHA);
    lr_state_set_blend_equation(state, LR_BLEND_MAX);
    lr_state_set_blend_color(state, color);
    lr_state_set_alpha_test(state, LR_GREATER, 0.3f);
    lr_state_set_depth(state, LR_LESS_OR_EQUAL, false);
    lr_state_set_scissor(state, (lr_rect){1, 2, 30, 40});
    lr_state_set_color_mask(state, (lr_color_mask){true, false, true, false});
    lr_state_set_priority(state, LR_SETTING_COUNT, 0, LR_OVERRIDE | LR_PROTECTED);
    lr_state_set_cull_face(state, LR_FRONT);
    lr_state_set_front_face(state, LR_CLOCKWISE);
    lr_state_set_polygon_offset(state, 1.5f, -2);
    lr_state_set_point_size(state, 5);
    lr_state_set_point_sprite(state, 1);
    lr_state_set_line_width(state, 3);
    lr_state_set_bin(state, -4, LR_SORT_AS_LISTED);
}

static void set_textures(lr_context *context, lr_state *state)
{
    const char *pixels = "twenty-four bytes of it.";
    for (lr_texture_kind kind = LR_TEXTURE_1D; kind <= LR_TEXTURE_RECTANGLE; kind++) {
        lr_texture texture =
            lr_default_texture(lr_image_create_3d(context, kind == LR_TEXTURE_CUBE ? 2 : 3, kind ? 2 : 1,
                                                  kind == LR_TEXTURE_3D ? 2 : 1, LR_PIXELS_LUMINANCE_ALPHA, pixels));
        for (size_t face = 1; kind == LR_TEXTURE_CUBE && face < 6; face++) texture.images[face] = texture.images[0];
        texture.kind = kind;
        texture.wrap_s = texture.wrap_t = kind == LR_TEXTURE_RECTANGLE ? LR_WRAP_EDGE : LR_WRAP_MIRROR;
        texture.min_filter = LR_NEAREST;
        texture.role = kind == LR_TEXTURE_2D ? LR_ROLE_NORMAL : LR_ROLE_COLOR;
        texture.compressed = kind == LR_TEXTURE_3D;
        assert_true(lr_state_set_texture(state, (int)kind, &texture));
    }
    lr_texture_env env = lr_default_texture_env();
    env.mode = LR_ENV_DECAL;
    lr_state_set_texture_env(state, 0, &env);
    env.mode = LR_ENV_COMBINE;
    env.rgb = (lr_combiner){LR_COMBINE_DOT3_RGB,
                            {LR_SOURCE_UNIT0 + 1, LR_SOURCE_PRIMARY, LR_SOURCE_CONSTANT},
                            {LR_SRC_ALPHA, LR_ONE_MINUS_SRC_COLOR, LR_SRC_COLOR},
                            2};
    lr_state_set_texture_env(state, 2, &env);
    lr_state_set_texture_matrix(state, 1, lr_mat4_rotation((lr_vec3){1, 2, 3}, 40));
    lr_state_set_texgen(state, 3, NULL);
    lr_state_set(state, LR_SETTING_EMBOSS, 1, &(lr_emboss_shift){{1, 2, 3, 0}, 0.01f});
}

static void set_shader(lr_context *context, lr_state *state)
{
    lr_shader_source sources[] = {{LR_STAGE_VERTEX, "// \"a\" \\ }\n\nvoid main() {}\n", NULL},
                                  {LR_STAGE_GEOMETRY, "void main() {}\n", "g"}};
    lr_shader_input inputs[] = {{"at", LR_POSITION}, {"paint", LR_COLOR + 7}, {"own", LR_GENERIC0 + 2}};
    lr_state_set_shader(state,
                        lr_shader_create(context, &(lr_shader_desc){"test", sources, 2, inputs, 3, 4, 5, 9, NULL, 0}));
    lr_state_set_int(state, "unit", -3);
    lr_state_set_vec3(state, "tint", (lr_vec3){0.5, 2, 3});
    lr_state_set_mat4(state, "turn", lr_mat4_translation((lr_vec3){1, 2, 3}));
    lr_state_set_define(state, "FAST", "1");
    lr_state_set_define(state, "SLOW", NULL);
}

static void every_setting_survives(void **state)
{
    lr_node *root = lr_group_create(*state);
    lr_state *states[6];
    for (size_t i = 0; i < 6; i++) states[i] = lr_node_state(lr_add_child(root, make_quad(*state)));
    set_raster_state(states[0]);
    set_textures(*state, states[1]);
    set_shader(*state, states[2]);
    lr_state_set_pbr_material(states[3],
                              &(lr_pbr_material){{0.1f, 0.2f, 0.3f, 1}, {1, 0, 0, 1}, 0.3f, 0.7f, true, true, true});
    lr_state_set(states[3], LR_SETTING_DISTANCE_FIELD, 0, &(lr_distance_field){{1, 0, 0, 1}, 0.2f});
    lr_materials materials = {lr_default_material(), lr_default_material()};
    materials.back.diffuse.g = 0.25f;
    lr_light light = lr_default_light();
    lr_state_set(states[4], LR_SETTING_MATERIAL, 0, &materials);
    lr_state_set(states[4], LR_SETTING_LIGHT, 5, &light);
    lr_state_set_stencil(states[4], NULL);
    lr_state_set_transparent(states[4]);
    for (lr_setting mode = 0; mode < LR_SETTING_MATERIAL; mode++) lr_state_enable(states[5], mode, mode % 3);
    assert_int_equal(lr_last_error(*state).code, LR_OK);
    assert_survives(root);
}

static void add_choosers(lr_context *context, lr_node *root, lr_node *quad)
{
    lr_node *choice = lr_add_child(root, lr_switch_create(context));
    lr_node *lod = lr_add_child(
        root, lr_lod_create(context, &(lr_lod_desc){LR_LOD_PIXELS, LR_SPHERE_GIVEN, {{1, 2, 3}, 4}, true}));
    lr_node *film = lr_add_child(
        root, lr_sequence_create(context, &(lr_sequence_desc){LR_LOOP_SWING, 0, -1, 2, 1, -2, true, true}));
    lr_node *board = lr_add_child(root, lr_billboard_create(context, NULL));
    for (size_t i = 0; i < 3; i++) lr_add_child(choice, quad), lr_add_child(film, quad), lr_add_child(board, quad);
    lr_switch_select(choice, 1);
    lr_sequence_set_seconds(film, 1, 0.25);
    lr_billboard_set_position(board, 2, (lr_vec3){7, 8, 9});
    lr_lod_add(lod, quad, 0, 100);
    lr_proxy_desc proxy = lr_default_proxy_desc();
    proxy.file = "finer.osgb";
    proxy.loading = LR_PROXY_WHEN_SEEN;
    lr_lod_add(lod, lr_add_child(root, lr_proxy_create(context, &proxy)), 100, 1024);
}

static void add_stage_nodes(lr_context *context, lr_node *root, lr_node *quad)
{
    for (lr_scope scope = LR_SCOPE_SCENE; scope <= LR_SCOPE_ENABLED; scope++) {
        lr_light_desc light = {lr_default_light(), (int)scope + 1, scope, false, scope == LR_SCOPE_SCENE, false};
        light.light.range = 5;
        lr_projector_desc projector = {lr_default_texgen(), (int)scope, scope, false};
        projector.texgen.forward_only = true;
        lr_add_child(lr_add_child(root, lr_light_create(context, &light)), quad);
        lr_add_child(lr_add_child(root, lr_projector_create(context, &projector)), quad);
        lr_add_child(
            lr_add_child(root,
                         lr_clip_create(context, &(lr_clip_desc){{[2] = {0, 0, 1, 2}}, 4, scope, .absolute = false})),
            quad);
    }
    lr_add_child(root, lr_background_create(context, (lr_color){0, 0.5f, 1, 1}));
    for (int kind = 0; kind < 4; kind++) {
        lr_camera_desc camera = lr_default_camera_desc();
        if (kind == 0) camera.pixels = true, camera.anchor.x = 1, camera.mask = 0x80000001;
        if (kind == 1) camera.keep_view = true, camera.order = LR_CAMERA_NESTED;
        if (kind == 2)
            camera.color_image = lr_image_create_target(context, 8, 4, LR_PIXELS_RGBA),
            camera.depth_image = lr_image_create_target(context, 8, 4, LR_PIXELS_DEPTH);
        if (kind == 3) camera.view = lr_mat4_translation((lr_vec3){1, 2, 3});
        lr_node *node = lr_add_child(root, lr_camera_create(context, &camera));
        if (kind == 2)
            lr_state_set_image(lr_node_state(lr_add_child(root, lr_group_create(context))), camera.color_image);
        if (kind == 3) node->flags |= LR_NODE_VIEWPOINT;
    }
}

static lr_node *make_every_kind(lr_context *context)
{
    lr_node *root = lr_group_create(context), *quad = make_quad(context);
    lr_node_set_name(quad, "a \"quoted\" \\ name\nof \xE4\xB8\xA4 lines }");
    lr_node_set_property(quad, "owner", "the { town");
    lr_node_set_mask(lr_add_child(root, lr_place(quad, lr_mat4_rotation((lr_vec3){1, 1, 0}, 33))), 0xF0);
    lr_node *posed = lr_add_child(root, lr_transform_create(context)),
            *moving = lr_add_child(root, lr_transform_create(context));
    lr_transform_set_pivot(posed, (lr_vec3){1, 0, 2});
    lr_transform_set_scale(posed, (lr_vec3){1, 2, 3});
    lr_transform_follow(moving, lr_path_spin(context, (lr_vec3){0, 0, 1}, 90), 1.5, 0.25);
    lr_auto_transform_desc turning = lr_default_auto_transform_desc();
    turning.rotation = LR_AUTO_TO_AXIS;
    turning.axis = (lr_vec3){0, 1, 0};
    lr_add_child(root, lr_auto_transform_create(context, &turning));
    add_choosers(context, root, quad);
    add_stage_nodes(context, root, quad);
    return root;
}

static void every_kind_of_node_survives(void **state)
{
    lr_node *root = make_every_kind(*state);
    assert_int_equal(lr_last_error(*state).code, LR_OK);
    for (size_t i = 0; i < 2; i++) {
        lr_error error;
        const char *path = temporary_path(formatted("kinds.%s", suffixes[i]));
        assert_true(lr_save(root, path, NULL, &error));
        assert_same_scenes(root, lr_load(*state, path, NULL, &error));
    }
}

static void image_files_keep_their_bytes(void **state)
{
    lr_image *plain = lr_image_create(*state, 2, 2, LR_PIXELS_RGB, "twelve bytes");
    for (size_t i = 0; i < 4; i++) {
        lr_blob *file = lr_image_encode(plain, i / 2 ? LR_IMAGE_JPEG : LR_IMAGE_PNG, NULL);
        lr_node *node = make_quad(*state);
        lr_state_set_image(lr_node_state(node), lr_image_load_memory(*state, file->bytes, file->size, NULL));
        const lr_texture *texture =
            lr_state_get(saved_and_loaded(node, suffixes[i % 2], NULL)->state, LR_SETTING_TEXTURE, 0);
        assert_int_equal(texture->images[0]->stored->size, file->size);
        assert_memory_equal(texture->images[0]->stored->bytes, file->bytes, file->size);
        lr_blob_release(*state, file);
    }
}

static void each_path_to_a_light_gets_its_own_number(void **state)
{
    lr_node *root = lr_group_create(*state),
            *lamp = lr_light_create(*state, &(lr_light_desc){lr_default_light(), .scope = LR_SCOPE_CHILDREN});
    lr_add_child(lamp, make_quad(*state));
    lr_add_child(root, lamp);
    lr_add_child(root, lr_place(lamp, lr_mat4_scaling((lr_vec3){1, -1, 1})));
    lr_node *copy = saved_and_loaded(root, "osgt", NULL);
    assert_same_scenes(root, copy);
    assert_ptr_equal(lr_child(lr_child(copy, 0), 0), lr_child(lr_child(lr_child(copy, 1), 0), 0));
    const char *text = read_whole_file(temporary_path("copy.osgt"), NULL);
    assert_contains(text, "LightNum 7");
    assert_contains(text, "LightNum 6");
}

static void a_billboard_of_groups_still_turns(void **state)
{
    lr_node *board = lr_billboard_create(*state, &(lr_billboard_desc){LR_BILLBOARD_EYE, {0, 0, 1}, {0, -1, 0}});
    lr_add_child(lr_add_child(board, lr_group_create(*state)), make_quad(*state));
    const lr_auto_transform_desc *desc =
        lr_node_desc(lr_child(saved_and_loaded(board, "osgb", NULL), 0), LR_NODE_AUTO_TRANSFORM);
    assert_int_equal(desc->rotation, LR_AUTO_TO_SCREEN);
}

static bool save_every_kind(lr_context *context, void *user)
{
    lr_error error;
    lr_node *scene = lr_load(context, temporary_path("whole.osgb"), NULL, &error);
    bool saved = scene && lr_save(scene, temporary_path(user), NULL, &error);
    if (!saved) assert_int_equal(error.code, LR_ERROR_MEMORY);
    lr_release(scene);
    assert_int_equal(lr_living_objects(context), 0);
    return saved;
}

static void lights_past_the_eighth_are_left_out_with_a_warning(void **state)
{
    lr_node *lamp = lr_light_create(*state, &(lr_light_desc){lr_default_light(), .number = LR_MAX_LIGHTS});
    lr_add_child(lamp, lr_group_create(*state));
    lr_error error;
    assert_true(lr_save(lamp, temporary_path("lamp.osgt"), NULL, NULL) && lr_take_warning(*state, &error));
    assert_contains(error.message, "past 7");
    const lr_node *copy = lr_load(*state, temporary_path("lamp.osgt"), NULL, NULL);
    assert_true(copy && copy->kind == LR_NODE_GROUP && copy->child_count == 1);
}

static void a_sun_has_a_single_map_unless_its_file_says_otherwise(void **state)
{
    const char *path = temporary_path("sun.osgt");
    assert_true(
        lr_save(lr_light_create(*state, &(lr_light_desc){lr_default_light(), .shadows = true}), path, NULL, NULL));
    assert_false(LR_NODE_DATA(lr_light_desc, lr_load(*state, path, NULL, NULL))->single_map);
    size_t size;
    const char *text = read_whole_file(path, &size), *part = strstr(text, " single_map=0");
    assert_non_null(part);
    path = write_temporary_text("sun.osgt", formatted("%.*s%s", (int)(part - text), text, strchr(part, '"')));
    assert_true(LR_NODE_DATA(lr_light_desc, lr_load(*state, path, NULL, NULL))->single_map);
}

static void every_allocation_may_fail(void **state)
{
    lr_node *root = make_every_kind(*state);
    set_textures(*state, lr_node_state(root));
    set_shader(*state, lr_node_state(root));
    assert_true(lr_save(root, temporary_path("whole.osgb"), NULL, NULL));
    fail_each_allocation(save_every_kind, "again.osgt");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(every_setting_survives),
        CONTEXT_TEST(every_kind_of_node_survives),
        CONTEXT_TEST(image_files_keep_their_bytes),
        CONTEXT_TEST(each_path_to_a_light_gets_its_own_number),
        CONTEXT_TEST(lights_past_the_eighth_are_left_out_with_a_warning),
        CONTEXT_TEST(a_sun_has_a_single_map_unless_its_file_says_otherwise),
        CONTEXT_TEST(a_billboard_of_groups_still_turns),
        CONTEXT_TEST(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
