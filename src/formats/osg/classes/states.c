// State sets.
#include "formats/osg/classes/names.h"

#define BIN_MODES                                                                                               \
    "INHERIT_RENDERBIN_DETAILS USE_RENDERBIN_DETAILS OVERRIDE_RENDERBIN_DETAILS PROTECTED_RENDERBIN_DETAILS=4 " \
    "OVERRIDE_PROTECTED_RENDERBIN_DETAILS=6"

// clang-format off
const lr_osg_class lr_osg_state_classes[] = {
    LR_OSG_CLASS("osg::StateSet", LR_OSG_FIELDS(
        LR_OSG_USER("ModeList", "[? gl switches ]"),
        LR_OSG_USER("AttributeList", "[? object Value switches ]"),
        LR_OSG_USER("TextureModeList", "[ Data [? gl switches ] ]"),
        LR_OSG_USER("TextureAttributeList", "[ Data [? object Value switches ] ]"),
        LR_OSG_USER("UniformList", "[ object Value switches ]"),
        LR_OSG_PLAIN("RenderingHint", "int"),
        LR_OSG_PLAIN("RenderBinMode", "enum", .names = BIN_MODES),
        LR_OSG_PLAIN("BinNumber", "int"),
        LR_OSG_PLAIN("BinName", "string"),
        LR_OSG_PLAIN("NestRenderBins", "bool", "1"),
        LR_OSG_PLAIN("UpdateCallback", "object?"),
        LR_OSG_PLAIN("EventCallback", "object?"),
        LR_OSG_USER("DefineList", "[ string string Value switches ]", .since = 151))),
    LR_OSG_CLASS("osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("UpdateCallback", "object?"),
        LR_OSG_PLAIN("EventCallback", "object?"))),
    {0},
};
// clang-format on
