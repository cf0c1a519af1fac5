// Viewpoints as glTF cameras, and light nodes as those of KHR_lights_punctual.
#include "formats/gltf/export.h"
#include "math/matrix.h"

static json_t *camera_of(const double *m)
{
    if (m[15] != 0)
        return json_pack("{ss,s{sf,sf,sf,sf}}", "type", "orthographic", "orthographic", "xmag", 1 / m[0], "ymag",
                         1 / m[5], "znear", fmax((m[14] + 1) / m[10], 0), "zfar", (m[14] - 1) / m[10]);
    return json_pack("{ss,s{sf,sf,sf,sf}}", "type", "perspective", "perspective", "yfov", 2 * atan(1 / m[5]),
                     "aspectRatio", m[5] / m[0], "znear", m[14] / (m[10] - 1), "zfar", m[14] / (m[10] + 1));
}

void lr_gltf_export_camera(lr_gltf_export *export, const lr_stop *stop)
{
    lr_gltf_output *output = &export->output;
    json_t *camera = camera_of(LR_NODE_DATA(const lr_camera_desc, stop->node)->projection.m);
    if (!camera) {
        lr_writer_warn(export->walk.writer, "a camera whose projection has no finite bounds is left out");
        return;
    }
    lr_gltf_set_text(output, camera, "name", stop->node->name);
    lr_gltf_set_index(output, lr_gltf_node_at(export, stop->mark), "camera",
                      lr_gltf_append(output, output->root, "cameras", camera));
}

// glTF's lights fade with the square of the distance. This makes one as bright as before on the way to the scene's
// centre.
static double brightness_at_centre(lr_gltf_export *export, const lr_stop *stop, const lr_light *light, lr_vec3 position)
{
    if (export->bound.radius < 0) export->bound = lr_node_bound(export->walk.stops->node);
    double distance =
        fmax(lr_distance(lr_affine_point(&stop->world, position), export->bound.center), export->bound.radius / 2);
    double fade =
        light->constant_attenuation + (light->linear_attenuation + light->quadratic_attenuation * distance) * distance;
    return fade > 0 ? distance * distance / fade : 1;
}

static json_t *light_of(lr_gltf_output *output, const lr_light *light, double brightness)
{
    bool spot = light->position.w != 0 && light->spot_cutoff <= 90;
    lr_color color = light->diffuse;
    double peak = fmax(fmaxf(color.r, color.g), fmax(color.b, 1e-9));
    json_t *json = json_pack("{ss,sf}", "type",
                             spot                     ? "spot"
                             : light->position.w != 0 ? "point"
                                                      : "directional",
                             "intensity", fmin(peak * brightness * LR_GLTF_WHITE_LIGHT, 1e30));
    lr_gltf_set_numbers(output, json, "color",
                        (double[]){fmax(color.r, 0) / peak, fmax(color.g, 0) / peak, fmax(color.b, 0) / peak}, 3);
    if (light->position.w != 0 && light->range > 0) lr_gltf_set(output, json, "range", json_real(light->range));
    if (!spot) return json;
    double outer = lr_radians(fmax(light->spot_cutoff, 0.01));
    double inner = light->spot_inner >= 0 ? lr_radians(light->spot_inner) : light->spot_exponent > 0 ? 0 : outer;
    lr_gltf_set(output, json, "spot",
                json_pack("{sf,sf}", "innerConeAngle", fmin(inner, outer * 0.99), "outerConeAngle", outer));
    return json;
}

void lr_gltf_export_light(lr_gltf_export *export, const lr_stop *stop)
{
    lr_gltf_output *output = &export->output;
    const lr_light_desc *desc = LR_NODE_DATA(const lr_light_desc, stop->node);
    if (desc->absolute || desc->scope == LR_SCOPE_CHILDREN) {
        lr_writer_warn(export->walk.writer, "lights that follow the eye, or shine on a subtree only, are left out");
        return;
    }
    if (desc->shadows) lr_writer_warn(export->walk.writer, "shadows are left out");
    const lr_light *light = &desc->light;
    lr_vec3 given = {light->position.x, light->position.y, light->position.z};
    bool placed = light->position.w != 0;
    lr_pose pose = lr_default_pose();
    if (placed) pose.position = lr_scale(given, 1 / light->position.w);
    pose.rotation = lr_quat_between((lr_vec3){0, 0, -1}, placed ? light->direction : lr_scale(given, -1));
    int node = lr_gltf_add_node(export, stop->mark);
    lr_gltf_set_pose(export, node, pose);
    json_t *json = light_of(output, light, placed ? brightness_at_centre(export, stop, light, pose.position) : 1);
    lr_gltf_set_text(output, json, "name", stop->node->name);
    int index =
        lr_gltf_append(output, lr_gltf_use_extension(output, output->root, "KHR_lights_punctual"), "lights", json);
    lr_gltf_set_index(output, lr_gltf_use_extension(output, lr_gltf_node_at(export, node), "KHR_lights_punctual"),
                      "light", index);
}
