// Nodes that hold children and choose among them.
#include "formats/osg/classes/names.h"

#define CENTER_MODES "USE_BOUNDING_SPHERE_CENTER USER_DEFINED_CENTER UNION_OF_BOUNDING_SPHERE_AND_USER_DEFINED"

// clang-format off
const lr_osg_class lr_osg_group_classes[] = {
    LR_OSG_CLASS("osg::Node", LR_OSG_FIELDS(
        LR_OSG_USER("InitialBound", "{ Center double3 Radius double }"),
        LR_OSG_PLAIN("ComputeBoundingSphereCallback", "object?"),
        LR_OSG_PLAIN("UpdateCallback", "object?"),
        LR_OSG_PLAIN("EventCallback", "object?"),
        LR_OSG_PLAIN("CullCallback", "object?"),
        LR_OSG_PLAIN("CullingActive", "bool", "1"),
        LR_OSG_PLAIN("NodeMask", "hex", "4294967295"),
        LR_OSG_USER("Descriptions", "[ string ]", .before = 77),
        LR_OSG_PLAIN("StateSet", "object?"))),
    LR_OSG_CLASS("osg::Group", "osg::Node", LR_OSG_FIELDS(LR_OSG_USER("Children", "[ object ]"))),
    LR_OSG_CLASS("osg::Geode", "osg::Node", LR_OSG_FIELDS(
        LR_OSG_USER("Children", "[ object ]", .spelling = "Drawables"))),
    LR_OSG_CLASS("osg::Switch", "osg::Node osg::Group", LR_OSG_FIELDS(
        LR_OSG_PLAIN("NewChildDefaultValue", "bool", "1"),
        LR_OSG_PLAIN("ValueList", "[- bool ]"))),
    LR_OSG_CLASS("osg::Sequence", "osg::Node osg::Group", LR_OSG_FIELDS(
        LR_OSG_PLAIN("TimeList", "[- double ]"),
        LR_OSG_PLAIN("LoopMode", "enum", .names = "LOOP SWING"),
        LR_OSG_PLAIN("Begin", "int"),
        LR_OSG_PLAIN("End", "int", "-1"),
        LR_OSG_PLAIN("Speed", "float"),
        LR_OSG_PLAIN("NumRepeats", "int", "-1"),
        LR_OSG_PLAIN("DefaultTime", "double", "1"),
        LR_OSG_PLAIN("LastFrameTime", "double"),
        LR_OSG_PLAIN("Mode", "enum", "STOP", "START STOP PAUSE RESUME"),
        LR_OSG_PLAIN("Sync", "bool"),
        LR_OSG_PLAIN("ClearOnStop", "bool"))),
    LR_OSG_CLASS("osg::LOD", "osg::Node osg::Group", LR_OSG_FIELDS(
        LR_OSG_PLAIN("CenterMode", "enum", .names = CENTER_MODES),
        LR_OSG_USER("UserCenter", "double4"),
        LR_OSG_PLAIN("RangeMode", "enum", .names = "DISTANCE_FROM_EYE_POINT PIXEL_SIZE_ON_SCREEN"),
        LR_OSG_USER("RangeList", "[ float2 ]"))),
    LR_OSG_CLASS("osg::PagedLOD", "osg::Node osg::LOD", .initials = "CenterMode=1", LR_OSG_FIELDS(
        LR_OSG_USER("DatabasePath", "( string )"),
        LR_OSG_PLAIN("FrameNumberOfLastTraversal", "uint", .before = 70),
        LR_OSG_PLAIN("NumChildrenThatCannotBeExpired", "uint"),
        LR_OSG_PLAIN("DisableExternalChildrenPaging", "bool"),
        LR_OSG_USER("RangeDataList", "[ string ] PriorityList [ float2 ]"),
        LR_OSG_USER("Children", "[? object ]"))),
    LR_OSG_CLASS("osg::ProxyNode", "osg::Node", LR_OSG_FIELDS(
        LR_OSG_USER("FileNames", "[ string ]"),
        LR_OSG_USER("Children", "[? object ]"),
        LR_OSG_PLAIN("DatabasePath", "string"),
        LR_OSG_PLAIN("LoadingExternalReferenceMode", "enum",
                     .names = "LOAD_IMMEDIATELY DEFER_LOADING_TO_DATABASE_PAGER NO_AUTOMATIC_LOADING"),
        LR_OSG_PLAIN("CenterMode", "enum", "1", CENTER_MODES),
        LR_OSG_USER("UserCenter", "double4"))),
    LR_OSG_CLASS("osg::CoordinateSystemNode", "osg::Node osg::Group", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Format", "string"),
        LR_OSG_PLAIN("CoordinateSystem", "string"),
        LR_OSG_PLAIN("EllipsoidModel", "object?"))),
    LR_OSG_CLASS("osg::EllipsoidModel", LR_OSG_FIELDS(
        LR_OSG_PLAIN("RadiusEquator", "double", "6378137"),
        LR_OSG_PLAIN("RadiusPolar", "double", "6356752.3142"))),
    LR_OSG_CLASS("osg::OccluderNode", "osg::Node osg::Group", LR_OSG_FIELDS(LR_OSG_PLAIN("Occluder", "object?"))),
    LR_OSG_CLASS("osg::ConvexPlanarOccluder", LR_OSG_FIELDS(
        LR_OSG_USER("Occluder", "[ double3 ]"),
        LR_OSG_USER("Holes", "[ Polygon [ double3 ] ]"))),
    LR_OSG_CLASS("osg::OcclusionQueryNode", "osg::Node osg::Group", LR_OSG_FIELDS(
        LR_OSG_PLAIN("QueriesEnabled", "bool", "1"),
        LR_OSG_PLAIN("VisibilityThreshold", "uint", "500"),
        LR_OSG_PLAIN("QueryFrameCount", "uint", "5"),
        LR_OSG_PLAIN("DebugDisplay", "bool"))),
    {0},
};
// clang-format on
