// The kinds of amendment, and their text.
#include "formats/osg/extras/amendments.h"

#include "base/number.h"
#include "base/text.h"
#include "formats/osg/document/type.h"

#include <larch/tools.h>

enum { VERSION = 1 };

#define PART(owner, name, member, type, ...)                                    \
    {                                                                           \
        name, LR_OSG_PART_##type, offsetof(owner, member), .count = __VA_ARGS__ \
    }
#define AMENDMENT(name, ...)                                                           \
    const lr_osg_amendment lr_osg_##name##_amendment = {LR_OSG_AMENDMENT_PREFIX #name, \
                                                        (const lr_osg_part[]){__VA_ARGS__, {0}}}

#define SCOPES "scene children enabled"
#define PRIORITIES "normal override=2 protected=4 override_protected=6"
#define MODES                                                                                                      \
    "lighting light depth_test blend alpha_test cull_face fog normalize rescale_normal stencil_test scissor_test " \
    "clip_plane offset_fill offset_line offset_point point_smooth point_sprite program_point_size color_sum "      \
    "depth_clamp cast_shadow receive_shadow line_stipple polygon_stipple texture_1d texture_2d texture_3d "        \
    "texture_cube texture_rectangle texture_array generate_s generate_t generate_r generate_q"
_Static_assert(LR_MODE_CAST_SHADOW == 20 && LR_MODE_GENERATE_Q == 33 && LR_SETTING_MATERIAL == 34,
               "MODES lists the modes in order");
_Static_assert(LR_TANGENT == 5 && LR_TEXCOORD0 == 8 && LR_GENERIC0 == 16, "files store these numbers");

// clang-format off
AMENDMENT(wrapper, {0});
AMENDMENT(model,
    PART(lr_osg_model, "scales", root, INT, 1, "none with_node under_node"));
AMENDMENT(mode,
    PART(lr_osg_true_setting, "mode", setting, INT, 1, MODES),
    PART(lr_osg_true_setting, "index", index, INT, 1),
    PART(lr_osg_true_setting, "priority", priority, INT, 1, PRIORITIES),
    PART(lr_osg_true_setting, "inherited", inherited, BOOL, 1),
    PART(lr_osg_true_setting, "on", on, BOOL, 1));
AMENDMENT(emboss,
    PART(lr_osg_true_setting, "unit", index, INT, 1),
    PART(lr_osg_true_setting, "priority", priority, INT, 1, PRIORITIES),
    PART(lr_osg_true_setting, "light", emboss.light, DOUBLE, 4),
    PART(lr_osg_true_setting, "shift", emboss.shift, FLOAT, 1));
AMENDMENT(distance_field,
    PART(lr_osg_true_setting, "priority", priority, INT, 1, PRIORITIES),
    PART(lr_osg_true_setting, "outline_color", distance_field.outline_color, FLOAT, 4),
    PART(lr_osg_true_setting, "outline_width", distance_field.outline_width, FLOAT, 1));
AMENDMENT(edges,
    PART(lr_osg_true_setting, "priority", priority, INT, 1, PRIORITIES),
    PART(lr_osg_true_setting, "style", edges.style, INT, 1, "none wireframe silhouette outline"),
    PART(lr_osg_true_setting, "color", edges.color, FLOAT, 4),
    PART(lr_osg_true_setting, "width", edges.width, FLOAT, 1));
AMENDMENT(finish,
    PART(lr_osg_true_setting, "priority", priority, INT, 1, PRIORITIES),
    PART(lr_osg_true_setting, "kind", finish.kind, INT, 1, "none highlights cartoon anisotropic bumps"),
    PART(lr_osg_true_setting, "light", finish.light, INT, 1),
    PART(lr_osg_true_setting, "unit", finish.unit, INT, 1),
    PART(lr_osg_true_setting, "color", finish.color, FLOAT, 4),
    PART(lr_osg_true_setting, "exponent", finish.exponent, FLOAT, 1));
AMENDMENT(pbr,
    PART(lr_pbr_material, "base_color", base_color, FLOAT, 4),
    PART(lr_pbr_material, "emissive", emissive, FLOAT, 4),
    PART(lr_pbr_material, "metallic", metallic, FLOAT, 1),
    PART(lr_pbr_material, "roughness", roughness, FLOAT, 1),
    PART(lr_pbr_material, "unlit", unlit, BOOL, 1),
    PART(lr_pbr_material, "opaque", opaque, BOOL, 1),
    PART(lr_pbr_material, "double_sided", double_sided, BOOL, 1));
AMENDMENT(pbr_layers,
    PART(lr_osg_true_setting, "priority", priority, INT, 1, PRIORITIES),
    PART(lr_osg_true_setting, "ior", layers.ior, FLOAT, 1),
    PART(lr_osg_true_setting, "specular", layers.specular, FLOAT, 1),
    PART(lr_osg_true_setting, "specular_color", layers.specular_color, FLOAT, 4),
    PART(lr_osg_true_setting, "clearcoat", layers.clearcoat, FLOAT, 1),
    PART(lr_osg_true_setting, "clearcoat_roughness", layers.clearcoat_roughness, FLOAT, 1),
    PART(lr_osg_true_setting, "sheen_color", layers.sheen_color, FLOAT, 4),
    PART(lr_osg_true_setting, "sheen_roughness", layers.sheen_roughness, FLOAT, 1),
    PART(lr_osg_true_setting, "transmission", layers.transmission, FLOAT, 1),
    PART(lr_osg_true_setting, "thickness", layers.thickness, FLOAT, 1),
    PART(lr_osg_true_setting, "attenuation_color", layers.attenuation_color, FLOAT, 4),
    PART(lr_osg_true_setting, "attenuation_distance", layers.attenuation_distance, FLOAT, 1),
    PART(lr_osg_true_setting, "dispersion", layers.dispersion, FLOAT, 1),
    PART(lr_osg_true_setting, "anisotropy", layers.anisotropy, FLOAT, 1),
    PART(lr_osg_true_setting, "anisotropy_rotation", layers.anisotropy_rotation, FLOAT, 1),
    PART(lr_osg_true_setting, "iridescence", layers.iridescence, FLOAT, 1),
    PART(lr_osg_true_setting, "iridescence_ior", layers.iridescence_ior, FLOAT, 1),
    PART(lr_osg_true_setting, "thinnest_film", layers.thinnest_film, FLOAT, 1),
    PART(lr_osg_true_setting, "thickest_film", layers.thickest_film, FLOAT, 1));
AMENDMENT(texture,
    PART(lr_texture, "role", role, INT, 1, "color normal metallic_roughness occlusion emissive distance_field "
        "specular specular_color clearcoat clearcoat_roughness clearcoat_normal sheen_color sheen_roughness "
        "transmission thickness anisotropy iridescence iridescence_thickness"),
    PART(lr_texture, "texcoords", texcoords, INT, 1),
    PART(lr_texture, "strength", strength, FLOAT, 1),
    PART(lr_texture, "stays_bound", stays_bound, BOOL, 1));
AMENDMENT(texgen,
    PART(lr_texgen, "forward_only", forward_only, BOOL, 1));
AMENDMENT(light,
    PART(lr_light, "spot_inner", spot_inner, FLOAT, 1),
    PART(lr_light, "range", range, FLOAT, 1));
AMENDMENT(lamp,
    PART(lr_light_desc, "number", number, INT, 1),
    PART(lr_light_desc, "scope", scope, INT, 1, SCOPES),
    PART(lr_light_desc, "shadows", shadows, BOOL, 1),
    PART(lr_light_desc, "single_map", single_map, BOOL, 1));
AMENDMENT(scope,
    {"scope", LR_OSG_PART_INT, 0, 1, SCOPES});
AMENDMENT(caps,
    PART(lr_clip_desc, "color", cap_color, FLOAT, 4));
AMENDMENT(sky,
    PART(lr_sky_desc, "zenith", zenith, FLOAT, 4),
    PART(lr_sky_desc, "horizon", horizon, FLOAT, 4),
    PART(lr_sky_desc, "ground", ground, FLOAT, 4));
AMENDMENT(grid,
    PART(lr_grid_desc, "spacing", spacing, DOUBLE, 1),
    PART(lr_grid_desc, "color", color, FLOAT, 4),
    PART(lr_grid_desc, "axes", axes, BOOL, 1));
AMENDMENT(camera,
    PART(lr_camera_desc, "keep_view", keep_view, BOOL, 1),
    PART(lr_camera_desc, "pixels", pixels, BOOL, 1),
    PART(lr_camera_desc, "anchor", anchor, DOUBLE, 2),
    PART(lr_camera_desc, "fit_depth", fit_depth, BOOL, 1),
    PART(lr_camera_desc, "mask", mask, INT, 1));
AMENDMENT(viewpoint,
    PART(lr_camera_desc, "view", view, DOUBLE, 16),
    PART(lr_camera_desc, "projection", projection, DOUBLE, 16));
AMENDMENT(sequence,
    PART(lr_sequence_desc, "loop", loop, INT, 1, "repeat swing once"),
    PART(lr_sequence_desc, "first", first, INT, 1),
    PART(lr_sequence_desc, "last", last, INT, 1),
    PART(lr_sequence_desc, "repeats", repeats, INT, 1),
    PART(lr_sequence_desc, "still", still, INT, 1),
    PART(lr_sequence_desc, "speed", speed, DOUBLE, 1));
AMENDMENT(axis,
    PART(lr_auto_transform_desc, "rotation", rotation, INT, 1, "none screen camera axis"),
    PART(lr_auto_transform_desc, "axis", axis, DOUBLE, 3),
    PART(lr_auto_transform_desc, "normal", normal, DOUBLE, 3));
AMENDMENT(inputs,
    {"classic", LR_OSG_PART_INT, 0, 1, NULL});
// clang-format on

static lr_osg_kind kind_of(const lr_osg_part *part)
{
    static const lr_osg_kind kinds[] = {LR_OSG_UINT8, LR_OSG_INT32, LR_OSG_FLOAT, LR_OSG_DOUBLE};
    return kinds[part->type];
}

bool lr_osg_is_amendment(const lr_osg_object *user_value)
{
    const char *name = lr_osg_get_string(user_value, "Name");
    return !strncmp(name, LR_OSG_AMENDMENT_PREFIX, strlen(LR_OSG_AMENDMENT_PREFIX)) &&
           strstr(lr_osg_get_string(user_value, "Value"), "version=");
}

lr_osg_value lr_osg_user_values(const lr_osg_object *object)
{
    return lr_osg_get(lr_osg_get_object(object, "UserDataContainer"), "UserObjects");
}

lr_osg_object *lr_osg_user_container(lr_osg_document *document, lr_osg_object *object)
{
    lr_osg_object *container = lr_osg_get_object(object, "UserDataContainer");
    if (container) return container;
    container = lr_osg_create(document, "osg::DefaultUserDataContainer");
    lr_osg_set_object(document, object, "UserDataContainer", container);
    return container;
}

static void parse_part(lr_osg_document *document, const lr_osg_part *part, const char *text, uint8_t *value)
{
    for (size_t i = 0; i < part->count; i++) {
        size_t length = strcspn(text, ", ");
        double number = 0;
        int64_t named;
        if (part->names && lr_osg_name_value(document, part->names, text, length, &named))
            number = (double)named;
        else if (!lr_parse_real(text, text + length, &number))
            return;
        if (part->type == LR_OSG_PART_BOOL) number = number != 0;
        lr_osg_store_number(kind_of(part), number, value + part->offset + i * lr_osg_size_of(kind_of(part)));
        text += length + (text[length] == ',');
    }
}

// What follows "name=" at the start of a word, or NULL.
static const char *find_part(const char *text, const char *name)
{
    for (size_t length = strlen(name); *text; text += strcspn(text, " "), text += *text == ' ')
        if (!strncmp(text, name, length) && text[length] == '=') return text + length + 1;
    return NULL;
}

bool lr_osg_parse_amendment(lr_osg_import *import, const lr_osg_object *user_value, const lr_osg_amendment *amendment,
                            void *value)
{
    if (strcmp(lr_osg_get_string(user_value, "Name"), amendment->name) != 0) return false;
    const char *text = lr_osg_get_string(user_value, "Value"), *found = find_part(text, "version");
    int64_t version = 0;
    if (!found || !lr_parse_integer(found, found + strlen(found), &version) || version != VERSION) {
        lr_reader_warn(import->reader, LR_ERROR_UNSUPPORTED,
                       "the user data \"%s\" is of an unknown version, and is ignored", amendment->name);
        return false;
    }
    for (const lr_osg_part *part = amendment->parts; part->name; part++)
        if ((found = find_part(text, part->name))) parse_part(import->document, part, found, value);
    return true;
}

bool lr_osg_read_amendment(lr_osg_import *import, const lr_osg_object *object, const lr_osg_amendment *amendment,
                           void *value)
{
    lr_osg_value values = lr_osg_user_values(object);
    for (size_t i = 0; i < values.count; i++)
        if (lr_osg_parse_amendment(import, lr_osg_object_of(lr_osg_item(values, i)), amendment, value)) return true;
    return false;
}

static size_t format_number(char *text, const lr_osg_part *part, double number)
{
    for (lr_osg_name name = {.rest = part->names, .value = -1}; name.rest && lr_osg_next_name(&name);)
        if ((double)name.value == number)
            return lr_print(text, LR_NUMBER_TEXT_SIZE, "%.*s", (int)name.length, name.text);
    return part->type == LR_OSG_PART_FLOAT ? lr_format_float(text, (float)number) : lr_format_double(text, number);
}

void lr_osg_write_amendment(lr_osg_document *document, lr_osg_object *object, const lr_osg_amendment *amendment,
                            const void *value)
{
    char text[64 * LR_NUMBER_TEXT_SIZE];
    size_t length = lr_print(text, sizeof text, "version=%d", VERSION);
    for (const lr_osg_part *part = amendment->parts; part->name; part++) {
        lr_osg_value numbers =
            lr_osg_of_packed(kind_of(part), (const uint8_t *)value + part->offset, (uint32_t)part->count);
        length += lr_print(text + length, sizeof text - length, " %s", part->name);
        for (size_t i = 0; i < part->count; i++) {
            text[length++] = i ? ',' : '=';
            length += format_number(text + length, part, lr_osg_number(numbers, i));
        }
    }
    lr_osg_object *user_value = lr_osg_create(document, "osg::StringValueObject");
    lr_osg_set_string(document, user_value, "Name", amendment->name);
    lr_osg_set(document, user_value, "Value", lr_osg_of_string(document, text, length));
    lr_osg_append(document, lr_osg_user_container(document, object), "UserObjects", lr_osg_of_object(user_value));
}
