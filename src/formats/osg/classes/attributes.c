// The state attributes that govern rasterizing and the frame buffer.
#include "formats/osg/classes/names.h"

#define EQUATIONS                                                                                              \
    "FUNC_ADD=0x8006 RGBA_MIN RGBA_MAX FUNC_SUBTRACT=0x800A FUNC_REVERSE_SUBTRACT ALPHA_MIN=0x8320 ALPHA_MAX " \
    "LOGIC_OP=0xBF1"
#define OPERATIONS "ZERO KEEP=0x1E00 REPLACE INCR DECR INVERT=0x150A INCR_WRAP=0x8507 DECR_WRAP"

// clang-format off
const lr_osg_class lr_osg_attribute_classes[] = {
    LR_OSG_CLASS("osg::AlphaFunc", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Function", "enum", "ALWAYS", LR_OSG_COMPARISONS),
        LR_OSG_PLAIN("ReferenceValue", "float", "1"))),
    LR_OSG_CLASS("osg::BlendFunc", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("SourceRGB", "gl", "SRC_ALPHA"),
        LR_OSG_PLAIN("SourceAlpha", "gl", "SRC_ALPHA"),
        LR_OSG_PLAIN("DestinationRGB", "gl", "ONE_MINUS_SRC_ALPHA"),
        LR_OSG_PLAIN("DestinationAlpha", "gl", "ONE_MINUS_SRC_ALPHA"))),
    LR_OSG_CLASS("osg::BlendColor", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("ConstantColor", "float4", "1 1 1 1"))),
    LR_OSG_CLASS("osg::BlendEquation", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("EquationRGB", "enum", "FUNC_ADD", EQUATIONS),
        LR_OSG_PLAIN("EquationAlpha", "enum", "FUNC_ADD", EQUATIONS))),
    LR_OSG_CLASS("osg::ColorMask", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("RedMask", "bool", "1"),
        LR_OSG_PLAIN("GreenMask", "bool", "1"),
        LR_OSG_PLAIN("BlueMask", "bool", "1"),
        LR_OSG_PLAIN("AlphaMask", "bool", "1"))),
    LR_OSG_CLASS("osg::CullFace", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Mode", "enum", "BACK", "FRONT=0x404 BACK FRONT_AND_BACK=0x408"))),
    LR_OSG_CLASS("osg::FrontFace", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Mode", "enum", "COUNTER_CLOCKWISE", "CLOCKWISE=0x900 COUNTER_CLOCKWISE"))),
    LR_OSG_CLASS("osg::Depth", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Function", "enum", "LESS", LR_OSG_COMPARISONS),
        LR_OSG_PLAIN("ZNear", "double"),
        LR_OSG_PLAIN("ZFar", "double", "1"),
        LR_OSG_PLAIN("WriteMask", "bool", "1"))),
    LR_OSG_CLASS("osg::Stencil", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Function", "enum", "ALWAYS", LR_OSG_COMPARISONS),
        LR_OSG_PLAIN("FunctionRef", "int"),
        LR_OSG_PLAIN("FunctionMask", "hex", "4294967295"),
        LR_OSG_PLAIN("StencilFailOperation", "enum", "KEEP", OPERATIONS),
        LR_OSG_PLAIN("StencilPassAndDepthFailOperation", "enum", "KEEP", OPERATIONS),
        LR_OSG_PLAIN("StencilPassAndDepthPassOperation", "enum", "KEEP", OPERATIONS),
        LR_OSG_PLAIN("WriteMask", "hex", "4294967295"))),
    LR_OSG_CLASS("osg::StencilTwoSided", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_USER("Function", "Front enum Back enum", "ALWAYS ALWAYS", LR_OSG_COMPARISONS),
        LR_OSG_USER("FunctionRef", "Front int Back int"),
        LR_OSG_USER("FunctionMask", "Front uint Back uint", "4294967295 4294967295"),
        LR_OSG_USER("StencilFailOperation", "Front enum Back enum", "KEEP KEEP", OPERATIONS),
        LR_OSG_USER("StencilPassAndDepthFailOperation", "Front enum Back enum", "KEEP KEEP", OPERATIONS),
        LR_OSG_USER("StencilPassAndDepthPassOperation", "Front enum Back enum", "KEEP KEEP", OPERATIONS),
        LR_OSG_USER("WriteMask", "Front uint Back uint", "4294967295 4294967295"))),
    LR_OSG_CLASS("osg::PolygonMode", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_USER("Mode", "UseFrontAndBack bool Front enum Back enum", "1 FILL FILL", "POINT=0x1B00 LINE FILL"))),
    LR_OSG_CLASS("osg::PolygonOffset", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Factor", "float"),
        LR_OSG_PLAIN("Units", "float"))),
    LR_OSG_CLASS("osg::LineWidth", "osg::StateAttribute", LR_OSG_FIELDS(LR_OSG_PLAIN("Width", "float", "1"))),
    LR_OSG_CLASS("osg::Point", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Size", "float", "1"),
        LR_OSG_PLAIN("FadeThresholdSize", "float", "1"),
        LR_OSG_PLAIN("DistanceAttenuation", "float3", "1 0 0"),
        LR_OSG_PLAIN("MinSize", "float"),
        LR_OSG_PLAIN("MaxSize", "float", "100"))),
    LR_OSG_CLASS("osg::PointSprite", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("CoordOriginMode", "enum", "UPPER_LEFT", "LOWER_LEFT=0x8CA1 UPPER_LEFT"))),
    LR_OSG_CLASS("osg::Scissor", "osg::StateAttribute", LR_OSG_FIELDS(LR_OSG_USER("Area", "int4", "0 0 800 600"))),
    LR_OSG_CLASS("osg::Viewport", "osg::StateAttribute", LR_OSG_FIELDS(LR_OSG_USER("Area", "double4", "0 0 800 600"))),
    {0},
};
// clang-format on
