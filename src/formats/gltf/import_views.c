// glTF's cameras, and the lights of KHR_lights_punctual.
#include "formats/gltf/import.h"
#include "math/vector.h"
#include <string.h>

static lr_mat4 projection_of(lr_gltf_item camera)
{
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
    lr_node *node = lr_gltf_hold(import, camera, lr_viewpoint_create(import->file.context, projection_of(camera)));
    return node && lr_node_set_name(node, lr_gltf_text(camera, "name")) ? node : NULL;
}

static float cone_degrees(lr_gltf_item spot, const char *key, double absent)
{
    return (float)fmin(fmax(lr_degrees(lr_gltf_number(spot, key, absent)), 0), 90);
}

static lr_light light_of(lr_gltf *file, lr_gltf_item item)
{
    const char *type = lr_gltf_text(item, "type");
    double color[3] = {1, 1, 1}, strength = lr_gltf_number(item, "intensity", 1) / LR_GLTF_WHITE_LIGHT;
    lr_gltf_numbers(file, item, "color", color, 3);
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
    if (import->light_count == LR_MAX_LIGHTS) {
        lr_reader_warn(file->reader, LR_ERROR_LIMIT, "only the first %d lights are used", LR_MAX_LIGHTS);
        return NULL;
    }
    lr_light_desc desc = {.light = light_of(file, light), .number = import->light_count++, .scope = LR_SCOPE_SCENE};
    lr_node *node = lr_gltf_hold(import, light, lr_light_create(file->context, &desc));
    return node && lr_gltf_check(file, light, lr_node_set_name(node, lr_gltf_text(light, "name"))) ? node : NULL;
}
