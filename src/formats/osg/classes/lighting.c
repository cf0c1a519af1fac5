// Materials, lights, fog and clip planes.
#include "formats/osg/classes/names.h"

// clang-format off
const lr_osg_class lr_osg_lighting_classes[] = {
    LR_OSG_CLASS("osg::Material", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("ColorMode", "enum", "OFF",
                     "AMBIENT=0x1200 DIFFUSE SPECULAR EMISSION=0x1600 AMBIENT_AND_DIFFUSE=0x1602 OFF"),
        LR_OSG_USER("Ambient", "bool Front float4 Back float4", "1 0.2 0.2 0.2 1 0.2 0.2 0.2 1"),
        LR_OSG_USER("Diffuse", "bool Front float4 Back float4", "1 0.8 0.8 0.8 1 0.8 0.8 0.8 1"),
        LR_OSG_USER("Specular", "bool Front float4 Back float4", "1 0 0 0 1 0 0 0 1"),
        LR_OSG_USER("Emission", "bool Front float4 Back float4", "1 0 0 0 1 0 0 0 1"),
        LR_OSG_USER("Shininess", "bool Front float Back float", "1 0 0"))),
    LR_OSG_CLASS("osg::Light", "osg::StateAttribute", LR_OSG_FIELDS(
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
    LR_OSG_CLASS("osg::LightSource", "osg::Node osg::Group", .initials = "CullingActive=0", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Light", "object?"),
        LR_OSG_PLAIN("ReferenceFrame", "enum", .names = LR_OSG_FRAMES))),
    LR_OSG_CLASS("osg::LightModel", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("AmbientIntensity", "float4", "0.2 0.2 0.2 1"),
        LR_OSG_PLAIN("ColorControl", "enum", "SINGLE_COLOR", "SEPARATE_SPECULAR_COLOR SINGLE_COLOR"),
        LR_OSG_PLAIN("LocalViewer", "bool"),
        LR_OSG_PLAIN("TwoSided", "bool"))),
    LR_OSG_CLASS("osg::ShadeModel", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Mode", "enum", "SMOOTH", "FLAT=0x1D00 SMOOTH"))),
    LR_OSG_CLASS("osg::Fog", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Mode", "enum", "EXP", "LINEAR=0x2601 EXP=0x800 EXP2"),
        LR_OSG_PLAIN("Start", "float"),
        LR_OSG_PLAIN("End", "float", "1"),
        LR_OSG_PLAIN("Density", "float", "1"),
        LR_OSG_PLAIN("Color", "float4"),
        LR_OSG_PLAIN("FogCoordinateSource", "gl", "0x8452"),
        LR_OSG_PLAIN("UseRadialFog", "bool"))),
    LR_OSG_CLASS("osg::ClipPlane", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("ClipPlane", "double4"),
        LR_OSG_PLAIN("ClipPlaneNum", "uint"))),
    LR_OSG_CLASS("osg::ClipNode", "osg::Node osg::Group", LR_OSG_FIELDS(
        LR_OSG_PLAIN("ClipPlaneList", "[- object ]"),
        LR_OSG_PLAIN("ReferenceFrame", "enum", .names = LR_OSG_FRAMES))),
    {0},
};
// clang-format on
