// Transforms, billboards and animation paths.
#include "formats/osg/classes/names.h"

// clang-format off
const lr_osg_class lr_osg_transform_classes[] = {
    LR_OSG_CLASS("osg::Transform", "osg::Node osg::Group", LR_OSG_FIELDS(
        LR_OSG_PLAIN("ReferenceFrame", "enum", .names = LR_OSG_FRAMES))),
    LR_OSG_CLASS("osg::MatrixTransform", "osg::Node osg::Group osg::Transform", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Matrix", "matrix", LR_OSG_IDENTITY))),
    LR_OSG_CLASS("osg::PositionAttitudeTransform", "osg::Node osg::Group osg::Transform", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Position", "double3"),
        LR_OSG_PLAIN("Attitude", "double4", "0 0 0 1"),
        LR_OSG_PLAIN("Scale", "double3", "1 1 1"),
        LR_OSG_PLAIN("PivotPoint", "double3"))),
    LR_OSG_CLASS("osg::CameraView", "osg::Node osg::Group osg::Transform", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Position", "double3"),
        LR_OSG_PLAIN("Attitude", "double4", "0 0 0 1"),
        LR_OSG_PLAIN("FieldOfView", "double", "60"),
        LR_OSG_PLAIN("FieldOfViewMode", "enum", "VERTICAL", "UNCONSTRAINED HORIZONTAL VERTICAL"),
        LR_OSG_PLAIN("FocalLength", "double"))),
    LR_OSG_CLASS("osg::AutoTransform", "osg::Node osg::Group osg::Transform", LR_OSG_FIELDS(
        LR_OSG_PLAIN("MinimumScale", "double"),
        LR_OSG_PLAIN("MaximumScale", "double", "1.7976931348623157e308"),
        LR_OSG_PLAIN("Position", "double3"),
        LR_OSG_PLAIN("Scale", "double3", "1 1 1"),
        LR_OSG_PLAIN("PivotPoint", "double3"),
        LR_OSG_PLAIN("AutoUpdateEyeMovementTolerance", "float"),
        LR_OSG_PLAIN("AutoRotateMode", "enum", .names = "NO_ROTATION ROTATE_TO_SCREEN ROTATE_TO_CAMERA ROTATE_TO_AXIS"),
        LR_OSG_PLAIN("AutoScaleToScreen", "bool"),
        LR_OSG_PLAIN("Rotation", "double4", "0 0 0 1"),
        LR_OSG_PLAIN("AutoScaleTransitionWidthRatio", "float", "0.25"))),
    LR_OSG_CLASS("osg::Billboard", "osg::Node osg::Geode", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Mode", "enum", "AXIAL_ROT", "POINT_ROT_EYE POINT_ROT_WORLD AXIAL_ROT"),
        LR_OSG_PLAIN("Axis", "float3", "0 0 1"),
        LR_OSG_PLAIN("Normal", "float3", "0 -1 0"),
        LR_OSG_USER("PositionList", "[ double3 ]"))),
    LR_OSG_CLASS("osg::AnimationPath", LR_OSG_FIELDS(
        LR_OSG_USER("TimeControlPointMap", "[? Time double { Position double3 Rotation double4 Scale double3 } ]"),
        LR_OSG_PLAIN("LoopMode", "enum", "LOOP", "SWING LOOP NO_LOOPING"))),
    LR_OSG_CLASS("osg::AnimationPathCallback", "osg::NodeCallback", LR_OSG_FIELDS(
        LR_OSG_PLAIN("AnimationPath", "object?"),
        LR_OSG_PLAIN("PivotPoint", "double3"),
        LR_OSG_PLAIN("UseInverseMatrix", "bool"),
        LR_OSG_PLAIN("TimeOffset", "double"),
        LR_OSG_PLAIN("TimeMultiplier", "double", "1"),
        LR_OSG_PLAIN("Pause", "bool"))),
    {0},
};
// clang-format on
