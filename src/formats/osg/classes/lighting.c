// Materials, lights, fog and clip planes.
#include "formats/osg/classes/classes.h"
#include "formats/osg/classes/modes.h"
#include "formats/osg/extras/amendments.h"

// Each field has a bool that gives the front's value to both faces, and then the two values.
static lr_material material_face(const lr_osg_object *object, bool back)
{
    lr_osg_value fields[] = {lr_osg_get(object, "Ambient"), lr_osg_get(object, "Diffuse"),
                             lr_osg_get(object, "Specular"), lr_osg_get(object, "Emission")};
    lr_color colors[4];
    for (size_t i = 0; i < 4; i++) colors[i] = lr_osg_color(fields[i], back && !lr_osg_integer(fields[i], 0) ? 5 : 1);
    lr_osg_value shininess = lr_osg_get(object, "Shininess");
    float exponent = (float)lr_osg_number(shininess, back && !lr_osg_integer(shininess, 0) ? 2 : 1);
    int tracking = lr_osg_get_int(object, "ColorMode");
    return (lr_material){colors[0],
                         colors[1],
                         colors[2],
                         colors[3],
                         exponent > 0 ? LR_MIN(exponent, 128) : 0,
                         tracking == LR_OSG_TRACKING_OFF ? LR_TRACK_NONE : (lr_color_tracking)tracking};
}

static bool apply_material(lr_osg_import *import, lr_osg_object *object, void *target)
{
    lr_pbr_material pbr = lr_default_pbr_material();
    if (lr_osg_read_amendment(import, object, &lr_osg_pbr_amendment, &pbr))
        return lr_osg_put_setting(target, LR_SETTING_PBR, 0, &pbr);
    return lr_osg_put_setting(target, LR_SETTING_MATERIAL, 0,
                              &(lr_materials){material_face(object, false), material_face(object, true)});
}

// OpenGL ignores a value that is out of range, which leaves its own default.
static lr_light light_of(lr_osg_import *import, const lr_osg_object *object)
{
    lr_light light = lr_default_light();
    float cutoff = lr_osg_get_float(object, "SpotCutoff"), exponent = lr_osg_get_float(object, "SpotExponent");
    light.position = lr_osg_get_vec4(object, "Position");
    light.direction = lr_osg_get_vec3(object, "Direction");
    light.ambient = lr_osg_get_color(object, "Ambient");
    light.diffuse = lr_osg_get_color(object, "Diffuse");
    light.specular = lr_osg_get_color(object, "Specular");
    light.constant_attenuation = lr_osg_get_float(object, "ConstantAttenuation");
    light.linear_attenuation = lr_osg_get_float(object, "LinearAttenuation");
    light.quadratic_attenuation = lr_osg_get_float(object, "QuadraticAttenuation");
    light.spot_exponent = exponent >= 0 && exponent <= 128 ? exponent : 0;
    light.spot_cutoff = cutoff >= 0 && cutoff <= 90 ? cutoff : 180;
    lr_osg_read_amendment(import, object, &lr_osg_light_amendment, &light);
    return light;
}

static bool apply_light(lr_osg_import *import, lr_osg_object *object, void *target)
{
    lr_light light = light_of(import, object);
    return lr_osg_put_setting(target, LR_SETTING_LIGHT, lr_osg_get_int(object, "LightNum"), &light);
}

// Loading its light makes OpenSceneGraph drop the node's state, and turn that light on there.
static void replace_state(lr_osg_document *document, lr_osg_object *object, int number)
{
    lr_osg_object *state_set = lr_osg_create(document, "osg::StateSet");
    lr_osg_set_numbers(document, state_set, "ModeList", lr_osg_mode_to_gl(LR_MODE_LIGHT, number), LR_OSG_ON);
    lr_osg_set_object(document, object, "StateSet", state_set);
}

static lr_node *make_light_source(lr_osg_import *import, lr_osg_object *object)
{
    const lr_osg_object *light = lr_osg_get_object(object, "Light");
    if (!lr_osg_is(light, "osg::Light")) light = lr_osg_create(import->document, "osg::Light");
    lr_light_desc desc = {.light = light_of(import, light),
                          .number = lr_osg_get_int(light, "LightNum"),
                          .scope = LR_SCOPE_ENABLED,
                          .absolute = lr_osg_get_bool(object, "ReferenceFrame"),
                          .single_map = true}; // Where an amendment asks for shadows and says no more.
    const bool amended = lr_osg_read_amendment(import, object, &lr_osg_lamp_amendment, &desc);
    desc.single_map &= desc.shadows;
    if (!amended && lr_osg_get_object(object, "Light") && (unsigned)desc.number < LR_MAX_LIGHTS)
        replace_state(import->document, object, desc.number);
    return lr_light_create(import->context, &desc);
}

static bool apply_light_model(lr_osg_import *import, lr_osg_object *object, void *target)
{
    (void)import;
    lr_light_model model = {lr_osg_get_color(object, "AmbientIntensity"), lr_osg_get_bool(object, "TwoSided"),
                            lr_osg_get_bool(object, "LocalViewer"), !lr_osg_get_bool(object, "ColorControl")};
    return lr_osg_put_setting(target, LR_SETTING_LIGHT_MODEL, 0, &model);
}

static bool apply_shade_model(lr_osg_import *import, lr_osg_object *object, void *target)
{
    (void)import;
    return lr_osg_put_setting(target, LR_SETTING_FLAT_SHADING, 0,
                              &(bool){lr_osg_get_integer(object, "Mode") == LR_OSG_FLAT});
}

static bool apply_fog(lr_osg_import *import, lr_osg_object *object, void *target)
{
    (void)import;
    lr_fog fog = {.mode = (lr_fog_mode)lr_osg_get_int(object, "Mode"),
                  .color = lr_osg_get_color(object, "Color"),
                  .density = lr_osg_get_float(object, "Density"),
                  .start = lr_osg_get_float(object, "Start"),
                  .end = lr_osg_get_float(object, "End"),
                  .from_mesh = lr_osg_get_integer(object, "FogCoordinateSource") == LR_OSG_FOG_COORDINATE,
                  .radial = lr_osg_get_bool(object, "UseRadialFog")};
    return lr_osg_put_setting(target, LR_SETTING_FOG, 0, &fog);
}

static bool apply_clip_plane(lr_osg_import *import, lr_osg_object *object, void *target)
{
    (void)import;
    lr_vec4 plane = lr_osg_get_vec4(object, "ClipPlane");
    return lr_osg_put_setting(target, LR_SETTING_CLIP_PLANE, lr_osg_get_int(object, "ClipPlaneNum"), &plane);
}

static lr_node *make_clip_node(lr_osg_import *import, lr_osg_object *object)
{
    lr_clip_desc desc = {.scope = LR_SCOPE_ENABLED, .absolute = lr_osg_get_bool(object, "ReferenceFrame")};
    lr_osg_value planes = lr_osg_get(object, "ClipPlaneList");
    for (size_t i = 0; i < planes.count; i++) {
        const lr_osg_object *plane = lr_osg_object_of(lr_osg_item(planes, i));
        uint32_t number = (uint32_t)lr_osg_get_integer(plane, "ClipPlaneNum");
        if (number >= LR_MAX_CLIP_PLANES)
            lr_reader_warn(import->reader, LR_ERROR_LIMIT, "clip planes past the first %d are ignored",
                           LR_MAX_CLIP_PLANES);
        if (!plane || number >= LR_MAX_CLIP_PLANES) continue;
        desc.planes[number] = lr_osg_get_vec4(plane, "ClipPlane");
        desc.used |= 1u << number;
    }
    lr_osg_read_amendment(import, object, &lr_osg_scope_amendment, &desc.scope);
    desc.caps = lr_osg_read_amendment(import, object, &lr_osg_caps_amendment, &desc) &&
                desc.scope == LR_SCOPE_CHILDREN && !desc.absolute;
    return lr_clip_create(import->context, &desc);
}

// clang-format off
const lr_osg_class lr_osg_lighting_classes[] = {
    LR_OSG_CLASS("osg::Material", "osg::StateAttribute", .apply = apply_material, LR_OSG_FIELDS(
        LR_OSG_PLAIN("ColorMode", "enum", "OFF",
                     "AMBIENT=0x1200 DIFFUSE SPECULAR EMISSION=0x1600 AMBIENT_AND_DIFFUSE=0x1602 OFF"),
        LR_OSG_USER("Ambient", "bool Front float4 Back float4", "1 0.2 0.2 0.2 1 0.2 0.2 0.2 1"),
        LR_OSG_USER("Diffuse", "bool Front float4 Back float4", "1 0.8 0.8 0.8 1 0.8 0.8 0.8 1"),
        LR_OSG_USER("Specular", "bool Front float4 Back float4", "1 0 0 0 1 0 0 0 1"),
        LR_OSG_USER("Emission", "bool Front float4 Back float4", "1 0 0 0 1 0 0 0 1"),
        LR_OSG_USER("Shininess", "bool Front float Back float", "1 0 0"))),
    LR_OSG_CLASS("osg::Light", "osg::StateAttribute", .apply = apply_light, LR_OSG_FIELDS(
        LR_OSG_PLAIN("LightNum", "int"),
        LR_OSG_PLAIN("Ambient", "float4", "0.05 0.05 0.05 1"),
        LR_OSG_PLAIN("Diffuse", "float4", "0.8 0.8 0.8 1"),
        LR_OSG_PLAIN("Specular", "float4", "0.05 0.05 0.05 1"),
        LR_OSG_PLAIN("Position", "float4", "0 0 1 0"),
        LR_OSG_PLAIN("Direction", "float3", "0 0 -1"),
        LR_OSG_PLAIN("ConstantAttenuation", "float", "1"),
        LR_OSG_PLAIN("LinearAttenuation", "float"),
        LR_OSG_PLAIN("QuadraticAttenuation", "float"),
        LR_OSG_PLAIN("SpotExponent", "float"),
        LR_OSG_PLAIN("SpotCutoff", "float", "180"))),
    LR_OSG_CLASS("osg::LightSource", "osg::Node osg::Group",
                 .make_node = make_light_source, .initials = "CullingActive=0", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Light", "object?"),
        LR_OSG_PLAIN("ReferenceFrame", "enum", .names = LR_OSG_FRAMES))),
    LR_OSG_CLASS("osg::LightModel", "osg::StateAttribute", .apply = apply_light_model, LR_OSG_FIELDS(
        LR_OSG_PLAIN("AmbientIntensity", "float4", "0.2 0.2 0.2 1"),
        LR_OSG_PLAIN("ColorControl", "enum", "SINGLE_COLOR", "SEPARATE_SPECULAR_COLOR SINGLE_COLOR"),
        LR_OSG_PLAIN("LocalViewer", "bool"),
        LR_OSG_PLAIN("TwoSided", "bool"))),
    LR_OSG_CLASS("osg::ShadeModel", "osg::StateAttribute", .apply = apply_shade_model, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Mode", "enum", "SMOOTH", "FLAT=0x1D00 SMOOTH"))),
    LR_OSG_CLASS("osg::Fog", "osg::StateAttribute", .apply = apply_fog, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Mode", "enum", "EXP", "LINEAR=0x2601 EXP=0x800 EXP2"),
        LR_OSG_PLAIN("Start", "float"),
        LR_OSG_PLAIN("End", "float", "1"),
        LR_OSG_PLAIN("Density", "float", "1"),
        LR_OSG_PLAIN("Color", "float4"),
        LR_OSG_PLAIN("FogCoordinateSource", "gl", "0x8452"),
        LR_OSG_PLAIN("UseRadialFog", "bool"))),
    LR_OSG_CLASS("osg::ClipPlane", "osg::StateAttribute", .apply = apply_clip_plane, LR_OSG_FIELDS(
        LR_OSG_PLAIN("ClipPlane", "double4"),
        LR_OSG_PLAIN("ClipPlaneNum", "uint"))),
    LR_OSG_CLASS("osg::ClipNode", "osg::Node osg::Group", .make_node = make_clip_node, LR_OSG_FIELDS(
        LR_OSG_PLAIN("ClipPlaneList", "[- object ]"),
        LR_OSG_PLAIN("ReferenceFrame", "enum", .names = LR_OSG_FRAMES))),
    {0},
};
// clang-format on
