// Shapes, and the drawable that shows one.
#include "formats/osg/classes/classes.h"

// clang-format off
const lr_osg_class lr_osg_shape_classes[] = {
    LR_OSG_CLASS("osg::ShapeDrawable", "osg::Node@154 osg::Drawable", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Color", "float4", "1 1 1 1"),
        LR_OSG_PLAIN("TessellationHints", "object?"))),
    LR_OSG_CLASS("osg::TessellationHints", LR_OSG_FIELDS(
        LR_OSG_PLAIN("TessellationMode", "enum", .names = "USE_SHAPE_DEFAULTS USE_TARGET_NUM_FACES"),
        LR_OSG_PLAIN("DetailRatio", "float", "1"),
        LR_OSG_PLAIN("TargetNumFaces", "uint", "100"),
        LR_OSG_PLAIN("CreateFrontFace", "bool", "1"),
        LR_OSG_PLAIN("CreateBackFace", "bool"),
        LR_OSG_PLAIN("CreateNormals", "bool", "1"),
        LR_OSG_PLAIN("CreateTextureCoords", "bool"),
        LR_OSG_PLAIN("CreateTop", "bool", "1"),
        LR_OSG_PLAIN("CreateBody", "bool", "1"),
        LR_OSG_PLAIN("CreateBottom", "bool", "1"))),
    LR_OSG_CLASS("osg::Shape"),
    LR_OSG_CLASS("osg::Sphere", "osg::Shape", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Center", "float3"),
        LR_OSG_PLAIN("Radius", "float", "1"))),
    LR_OSG_CLASS("osg::Box", "osg::Shape", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Center", "float3"),
        LR_OSG_PLAIN("HalfLengths", "float3", "0.5 0.5 0.5"),
        LR_OSG_PLAIN("Rotation", "double4", "0 0 0 1"))),
    LR_OSG_CLASS("osg::Cone", "osg::Shape", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Center", "float3"),
        LR_OSG_PLAIN("Radius", "float", "1"),
        LR_OSG_PLAIN("Height", "float", "1"),
        LR_OSG_PLAIN("Rotation", "double4", "0 0 0 1"))),
    LR_OSG_CLASS("osg::Cylinder", "osg::Shape", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Center", "float3"),
        LR_OSG_PLAIN("Radius", "float", "1"),
        LR_OSG_PLAIN("Height", "float", "1"),
        LR_OSG_PLAIN("Rotation", "double4", "0 0 0 1"))),
    LR_OSG_CLASS("osg::Capsule", "osg::Shape", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Center", "float3"),
        LR_OSG_PLAIN("Radius", "float", "1"),
        LR_OSG_PLAIN("Height", "float", "1"),
        LR_OSG_PLAIN("Rotation", "double4", "0 0 0 1"))),
    LR_OSG_CLASS("osg::HeightField", "osg::Shape", LR_OSG_FIELDS(
        LR_OSG_USER("Area", "uint2"),
        LR_OSG_PLAIN("Origin", "float3"),
        LR_OSG_PLAIN("XInterval", "float", "1"),
        LR_OSG_PLAIN("YInterval", "float", "1"),
        LR_OSG_PLAIN("SkirtHeight", "float"),
        LR_OSG_PLAIN("BorderWidth", "uint"),
        LR_OSG_PLAIN("Rotation", "double4", "0 0 0 1"),
        LR_OSG_USER("Heights", "array"))),
    LR_OSG_CLASS("osg::TriangleMesh", "osg::Shape", LR_OSG_FIELDS(
        LR_OSG_USER("Vertices", "array"),
        LR_OSG_USER("Indices", "array"))),
    LR_OSG_CLASS("osg::ConvexHull", "osg::Shape osg::TriangleMesh"),
    LR_OSG_CLASS("osg::CompositeShape", "osg::Shape", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Shape", "object?"),
        LR_OSG_USER("Children", "[ object ]"))),
    {0},
};
// clang-format on
