// glTF's cameras, and the lights of KHR_lights_punctual.
#include "formats/gltf/import.h"
#include "math/vector.h"
#include <string.h>

static json_t *copy_members(lr_gltf *file, const json_t *object)
{
    static const char *const keys[] = {"intensity", "range", "yfov", "aspectRatio",    "xmag",
                                       "ymag",      "znear", "zfar", "innerConeAngle", "outerConeAngle"};
    json_t *copy = json_object();
    for (size_t i = 0; i < LR_COUNT_OF(keys); i++) {
        json_t *value = json_object_get(object, keys[i]);
        if (json_is_real(value)) lr_gltf_note(file, &copy, keys[i], json_incref(value));
    }
    return copy;
}

static json_t *copy_source(lr_gltf *file, lr_gltf_item item)
{
    static const char *const parts[] = {"perspective", "orthographic", "spot"};
    json_t *copy = copy_members(file, item.json);
    double color[3];
    lr_gltf_note(file, &copy, "type", json_string(lr_gltf_text(item, "type")));
    if (lr_gltf_numbers(file, item, "color", color, 3))
        lr_gltf_note(file, &copy, "color", json_pack("[fff]", color[0], color[1], color[2]));
    for (size_t i = 0; i < LR_COUNT_OF(parts); i++)
        if (json_object_get(item.json, parts[i]))
            lr_gltf_note(file, &copy, parts[i], copy_members(file, json_object_get(item.json, parts[i])));
    return copy;
}

// The annotation keeps the object's own numbers, and which of them it left out.
static bool finish_view(lr_gltf *file, lr_gltf_item item, const char *kind, lr_node *node)
{
    json_t *notes = NULL, *own = lr_gltf_gather_notes(file, item, LR_GLTF_VIEW);
    node->flags |= LR_NODE_PART_OF_PARENT;
    lr_gltf_note(file, &notes, "source", copy_source(file, item));
    lr_gltf_note(file, &notes, kind, own ? own : json_object());
    return lr_gltf_annotate(file, &node->leftovers, notes) &&
           lr_gltf_check(file, item, lr_node_set_name(node, lr_gltf_text(item, "name")));
}

lr_mat4 lr_gltf_projection_of(json_t *json)
{
    lr_gltf_item camera = {.json = json};
    lr_gltf_item box = lr_gltf_member(camera, "orthographic"), cone = lr_gltf_member(camera, "perspective");
    if (box.json) {
        double x = lr_gltf_number(box, "xmag", 1), y = lr_gltf_number(box, "ymag", 1);
        return lr_mat4_orthographic(-x, x, -y, y, lr_gltf_number(box, "znear", 0), lr_gltf_number(box, "zfar", 1));
    }
    double z_near = lr_gltf_number(cone, "znear", 0.1);
    return lr_mat4_perspective(lr_degrees(lr_gltf_number(cone, "yfov", 1)), lr_gltf_number(cone, "aspectRatio", 1),
                               z_near, lr_gltf_number(cone, "zfar", z_near * 1e7));
}

lr_node *lr_gltf_import_camera(lr_gltf_import *import, lr_gltf_item camera)
{
    lr_node *node =
        lr_gltf_hold(import, camera, lr_viewpoint_create(import->file.context, lr_gltf_projection_of(camera.json)));
    return node && finish_view(&import->file, camera, "camera", node) &&
                   lr_gltf_add_user(&import->file, &import->camera_users[camera.index], node)
               ? node
               : NULL;
}

static float cone_degrees(lr_gltf_item spot, const char *key, double absent)
{
    return (float)fmin(fmax(lr_degrees(lr_gltf_number(spot, key, absent)), 0), 90);
}

lr_light lr_gltf_light_of(json_t *json)
{
    lr_gltf_item item = {.json = json};
    const char *type = lr_gltf_text(item, "type");
    double color[3] = {1, 1, 1}, strength = lr_gltf_number(item, "intensity", 1) / LR_GLTF_WHITE_LIGHT;
    const json_t *given = json_object_get(json, "color");
    for (size_t i = 0; given && i < 3; i++) color[i] = json_real_value(json_array_get(given, i));
    lr_light light = lr_default_light();
    light.diffuse = light.specular =
        (lr_color){(float)(color[0] * strength), (float)(color[1] * strength), (float)(color[2] * strength), 1};
    if (!strcmp(type, "directional")) return light;
    light.position = (lr_vec4){0, 0, 0, 1};
    light.constant_attenuation = 0;
    light.quadratic_attenuation = 1;
    light.range = (float)fmax(lr_gltf_number(item, "range", 0), 0);
    if (!strcmp(type, "spot")) {
        light.direction = (lr_vec3){0, 0, -1};
        light.spot_cutoff = cone_degrees(lr_gltf_member(item, "spot"), "outerConeAngle", LR_PI / 4);
        light.spot_inner = fminf(cone_degrees(lr_gltf_member(item, "spot"), "innerConeAngle", 0), light.spot_cutoff);
    }
    return light;
}

lr_node *lr_gltf_import_light(lr_gltf_import *import, lr_gltf_item light)
{
    lr_gltf *file = &import->file;
    lr_light_desc desc = {
        .light = lr_gltf_light_of(light.json), .number = import->light_count, .scope = LR_SCOPE_SCENE};
    bool shines = import->light_count < LR_MAX_PBR_LIGHTS;
    if (!shines && import->root == import->default_root)
        lr_reader_warn(file->reader, LR_ERROR_LIMIT, "only the first %d lights shine", LR_MAX_PBR_LIGHTS);
    import->light_count += shines;
    file->reader->has_lamps |= desc.light.position.w != 0;
    lr_node *node =
        lr_gltf_hold(import, light, shines ? lr_light_create(file->context, &desc) : lr_group_create(file->context));
    return node && finish_view(file, light, "light", node) &&
                   (!shines || lr_gltf_add_user(file, &import->light_users[light.index], node))
               ? node
               : NULL;
}
