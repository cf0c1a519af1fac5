// osgSim's articulated transforms, switches and light points.
#include "formats/osg/classes/articulation.h"
#include "formats/osg/classes/classes.h"

#include <math.h>

enum { POSITION, COLOR, ON, BLENDED, INTENSITY, RADIUS, SECTOR, BLINKS };

// A point's size is its radius over its distance, times this, in a view of 800 by 600 pixels and 30 degrees.
#define PIXELS_PER_RADIAN 2348.0

// A squared distance that sets no limit. Text rounds the greatest float.
#define FAR_ENOUGH 3.4e38

static double radius_of(const lr_osg_object *object, lr_osg_value point)
{
    const lr_osg_object *system = lr_osg_get_object(object, "LightPointSystem");
    double intensity = system ? lr_osg_get_number(system, "Intensity") : lr_osg_number(point, INTENSITY);
    return lr_osg_integer(point, ON) && intensity > 1.0 / 256 ? lr_osg_number(point, RADIUS) * sqrt(intensity) : 0;
}

static bool set_point_state(lr_state *state, const lr_osg_object *object, double radius, bool blended)
{
    float smallest = fmaxf(lr_osg_get_float(object, "MinPixelSize"), 1),
          largest = fmaxf(lr_osg_get_float(object, "MaxPixelSize"), smallest);
    double reach = radius * PIXELS_PER_RADIAN;
    lr_points points = {1, smallest, largest, {0, 0, (float)(1 / (reach * reach))}};
    return state && lr_state_set(state, LR_SETTING_POINTS, 0, &points) &&
           lr_state_enable(state, LR_MODE_POINT_SMOOTH, true) && lr_state_enable(state, LR_MODE_LIGHTING, false) &&
           lr_state_enable(state, LR_MODE_TEXTURE_2D, false) && lr_state_set_depth(state, LR_LESS, false) &&
           lr_state_set_blend(state, LR_SRC_ALPHA, blended ? LR_ONE_MINUS_SRC_ALPHA : LR_ONE);
}

// One mesh for `count` points that are drawn alike.
static bool add_points(lr_osg_import *import, const lr_osg_object *object, lr_node *group, const lr_osg_value *points,
                       size_t count)
{
    float *positions = lr_osg_allocate(import->document, count, 7 * sizeof(float)),
          *colors = positions ? positions + 3 * count : NULL;
    if (!positions) return false;
    for (size_t i = 0; i < count; i++) {
        lr_osg_floats(lr_osg_item(points[i], POSITION), 0, 3, positions + 3 * i);
        lr_osg_floats(lr_osg_item(points[i], COLOR), 0, 4, colors + 4 * i);
        if (lr_osg_item(points[i], SECTOR).kind || lr_osg_item(points[i], BLINKS).kind)
            lr_reader_warn(import->reader, LR_ERROR_UNSUPPORTED,
                           "osgSim::LightPointNode: its points shine steadily, and in every direction");
    }
    lr_node *node = lr_osg_keep(import, lr_osg_mesh_node(lr_mesh_create(import->context)));
    lr_mesh *mesh = node ? lr_mesh_of(node) : NULL;
    return mesh && lr_mesh_set_floats(mesh, LR_POSITION, positions, count, 3) &&
           lr_mesh_set_floats(mesh, LR_COLOR, colors, count, 4) && lr_mesh_add(mesh, LR_POINTS, NULL, count) &&
           lr_node_set_culling(node, false) &&
           set_point_state(lr_node_state(node), object, radius_of(object, points[0]),
                           lr_osg_integer(points[0], BLENDED)) &&
           lr_add_child(group, node);
}

static lr_node *make_light_points(lr_osg_import *import, lr_osg_object *object)
{
    lr_osg_value list = lr_osg_get(object, "LightPointList");
    if (lr_osg_number(lr_osg_peek_field(object, "MaxVisibleDistance2"), 0) < FAR_ENOUGH)
        lr_reader_warn(import->reader, LR_ERROR_UNSUPPORTED,
                       "osgSim::LightPointNode: its points show from any distance");
    lr_node *group = lr_group_create(import->context);
    for (size_t first = 0, end; group && list.kind == LR_OSG_LIST && first < list.count; first = end) {
        double radius = radius_of(object, list.items[first]);
        for (end = first + 1; end < list.count; end++)
            if (radius_of(object, list.items[end]) != radius ||
                lr_osg_integer(list.items[end], BLENDED) != lr_osg_integer(list.items[first], BLENDED))
                break;
        if (radius > 0)
            group = lr_osg_unless_refused(group, add_points(import, object, group, list.items + first, end - first));
    }
    return group;
}

// The attributes are: whether it is on, how it blends, its intensity and its radius.
#define LIGHT_POINTS                                                                                                   \
    "[ LightPoint { Position float3 Color float4 Attributes bool int float float Sector ( { object } ) BlinkSequence " \
    "( { object } ) } ]"

// clang-format off
const lr_osg_class lr_osg_simulation_classes[] = {
    LR_OSG_CLASS("osgSim::DOFTransform", "osg::Node osg::Group osg::Transform",
                 .make_node = lr_osg_make_articulation, LR_OSG_FIELDS(
        LR_OSG_PLAIN("MinHPR", "float3"),
        LR_OSG_PLAIN("MaxHPR", "float3"),
        LR_OSG_PLAIN("CurrentHPR", "float3"),
        LR_OSG_PLAIN("IncrementHPR", "float3"),
        LR_OSG_PLAIN("MinTranslate", "float3"),
        LR_OSG_PLAIN("MaxTranslate", "float3"),
        LR_OSG_PLAIN("CurrentTranslate", "float3"),
        LR_OSG_PLAIN("IncrementTranslate", "float3"),
        LR_OSG_PLAIN("MinScale", "float3"),
        LR_OSG_PLAIN("MaxScale", "float3"),
        LR_OSG_PLAIN("CurrentScale", "float3"),
        LR_OSG_PLAIN("IncrementScale", "float3"),
        LR_OSG_USER("PutMatrix", "matrix", LR_OSG_IDENTITY),
        LR_OSG_USER("LimitationFlags", "uint"),
        LR_OSG_PLAIN("AnimationOn", "bool"),
        LR_OSG_PLAIN("HPRMultOrder", "enum", .names = "PRH PHR HPR HRP RPH RHP"))),
    LR_OSG_CLASS("osgSim::MultiSwitch", "osg::Node osg::Group", .make_node = lr_osg_make_multi_switch, LR_OSG_FIELDS(
        LR_OSG_PLAIN("NewChildDefaultValue", "bool", "1"),
        LR_OSG_PLAIN("ActiveSwitchSet", "uint"),
        LR_OSG_USER("Values", "[ SwitchSet [ bool ] ]"),
        LR_OSG_USER("ValueNames", "[ word ]", .since = 200))),
    LR_OSG_CLASS("osgSim::Impostor", "osg::Node osg::Group osg::LOD", .saved_as = "osg::LOD", LR_OSG_FIELDS(
        LR_OSG_PLAIN("ImpostorThreshold", "float", "-1"))),
    LR_OSG_CLASS("osgSim::VisibilityGroup", "osg::Node osg::Group",
                 .loss = "its children show from everywhere", LR_OSG_FIELDS(
        LR_OSG_PLAIN("VisibilityVolume", "object?"),
        LR_OSG_PLAIN("VolumeIntersectionMask", "uint", "4294967295"),
        LR_OSG_PLAIN("SegmentLength", "float"))),
    LR_OSG_CLASS("osgSim::LightPointNode", "osg::Node", .make_node = make_light_points,
                 .saved_as = "osg::Group", .makes_children = true, LR_OSG_FIELDS(
        LR_OSG_USER("LightPointList", LIGHT_POINTS, .carried = true),
        LR_OSG_PLAIN("MinPixelSize", "float", .carried = true),
        LR_OSG_PLAIN("MaxPixelSize", "float", "30", .carried = true),
        LR_OSG_PLAIN("MaxVisibleDistance2", "float", "3.4028234663852886e38"),
        LR_OSG_PLAIN("LightPointSystem", "object?", .carried = true),
        LR_OSG_PLAIN("PointSprite", "bool"))),
    LR_OSG_CLASS("osgSim::LightPointSystem", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Intensity", "float", "1"),
        LR_OSG_PLAIN("AnimationState", "enum", .names = "ANIMATION_ON ANIMATION_OFF ANIMATION_RANDOM"))),
    LR_OSG_CLASS("osgSim::BlinkSequence", LR_OSG_FIELDS(
        LR_OSG_PLAIN("PhaseShift", "double"),
        LR_OSG_USER("PulseData", "[ double float4 ]"),
        LR_OSG_PLAIN("SequenceGroup", "object?"))),
    LR_OSG_CLASS("osgSim::SequenceGroup", LR_OSG_FIELDS(LR_OSG_PLAIN("BaseTime", "double"))),
    LR_OSG_CLASS("osgSim::Sector"),
    LR_OSG_CLASS("osgSim::AzimSector", "osgSim::Sector", LR_OSG_FIELDS(LR_OSG_USER("AzimRange", "float3"))),
    LR_OSG_CLASS("osgSim::ElevationSector", "osgSim::Sector", LR_OSG_FIELDS(LR_OSG_USER("ElevationRange", "float3"))),
    LR_OSG_CLASS("osgSim::AzimElevationSector", "osgSim::Sector", LR_OSG_FIELDS(
        LR_OSG_USER("AzimRange", "float3"),
        LR_OSG_USER("ElevationRange", "float3"))),
    LR_OSG_CLASS("osgSim::ConeSector", "osgSim::Sector", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Axis", "float3", "0 0 1"),
        LR_OSG_USER("Angle", "float2"))),
    LR_OSG_CLASS("osgSim::DirectionalSector", "osgSim::Sector", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Direction", "float3", "0 0 1"),
        LR_OSG_PLAIN("LobeRollAngle", "float"),
        LR_OSG_PLAIN("HorizLobeAngle", "float", "-1"),
        LR_OSG_PLAIN("VertLobeAngle", "float", "-1"),
        LR_OSG_PLAIN("FadeAngle", "float", "-1"))),
    {0},
};
// clang-format on
