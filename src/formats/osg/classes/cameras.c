// Cameras, projections and clear nodes.
#include "formats/osg/classes/names.h"

#define BUFFER_BITS "COLOR=0x4000 DEPTH=0x100 ACCUM=0x200 STENCIL=0x400"
#define SAMPLES "MultisampleSamples uint MultisampleColorSamples uint"
#define ATTACHMENTS                                                                \
    "[ Attachment enum { Type ?byte <0 InternalFormat gl |1 Image object " SAMPLES \
    " |2 Texture object Level uint Face uint MipMapGeneration bool " SAMPLES " > } ]"
#define BUFFERS                                                                                                       \
    "DEPTH_BUFFER STENCIL_BUFFER PACKED_DEPTH_STENCIL_BUFFER COLOR_BUFFER COLOR_BUFFER0 COLOR_BUFFER1 COLOR_BUFFER2 " \
    "COLOR_BUFFER3 COLOR_BUFFER4 COLOR_BUFFER5 COLOR_BUFFER6 COLOR_BUFFER7 COLOR_BUFFER8 COLOR_BUFFER9 "              \
    "COLOR_BUFFER10 COLOR_BUFFER11 COLOR_BUFFER12 COLOR_BUFFER13 COLOR_BUFFER14 COLOR_BUFFER15"
#define INHERITED_SETTINGS                                                                                             \
    "NO_VARIABLES COMPUTE_NEAR_FAR_MODE=0x1 CULLING_MODE=0x2 LOD_SCALE=0x4 SMALL_FEATURE_CULLING_PIXEL_SIZE=0x8 "      \
    "CLAMP_PROJECTION_MATRIX_CALLBACK=0x10 NEAR_FAR_RATIO=0x20 IMPOSTOR_ACTIVE=0x40 DEPTH_SORT_IMPOSTOR_SPRITES=0x80 " \
    "IMPOSTOR_PIXEL_ERROR_THRESHOLD=0x100 NUM_FRAMES_TO_KEEP_IMPOSTORS_SPRITES=0x200 CULL_MASK=0x400 "                 \
    "CULL_MASK_LEFT=0x800 CULL_MASK_RIGHT=0x1000 CLEAR_COLOR=0x2000 CLEAR_MASK=0x4000 LIGHTING_MODE=0x8000 "           \
    "LIGHT=0x10000 DRAW_BUFFER=0x20000 READ_BUFFER=0x40000"
#define IMPLICIT_BUFFERS                                                                                        \
    "IMPLICIT_DEPTH_BUFFER_ATTACHMENT=1 IMPLICIT_STENCIL_BUFFER_ATTACHMENT IMPLICIT_COLOR_BUFFER_ATTACHMENT=4 " \
    "USE_DISPLAY_SETTINGS_MASK=0xFFFFFFFF"

// clang-format off
const lr_osg_class lr_osg_camera_classes[] = {
    LR_OSG_CLASS("osg::Camera", "osg::Node osg::Group osg::Transform", LR_OSG_FIELDS(
        LR_OSG_PLAIN("AllowEventFocus", "bool", "1"),
        LR_OSG_USER("ClearMask", "flags", "16640", BUFFER_BITS, .before = 123),
        LR_OSG_PLAIN("ClearMask", "flags", "16640", BUFFER_BITS, .since = 123),
        LR_OSG_PLAIN("ClearColor", "float4", "0 0 0 1"),
        LR_OSG_PLAIN("ClearAccum", "float4", "0 0 0 1"),
        LR_OSG_PLAIN("ClearDepth", "double", "1"),
        LR_OSG_PLAIN("ClearStencil", "int"),
        LR_OSG_PLAIN("ColorMask", "object?"),
        LR_OSG_PLAIN("Viewport", "object?"),
        LR_OSG_PLAIN("TransformOrder", "enum", .names = "PRE_MULTIPLY POST_MULTIPLY"),
        LR_OSG_PLAIN("ProjectionResizePolicy", "enum", "HORIZONTAL", "FIXED HORIZONTAL VERTICAL"),
        LR_OSG_PLAIN("ProjectionMatrix", "matrix", LR_OSG_IDENTITY),
        LR_OSG_PLAIN("ViewMatrix", "matrix", LR_OSG_IDENTITY),
        LR_OSG_USER("RenderOrder", "enum int", "POST_RENDER 0", "PRE_RENDER NESTED_RENDER POST_RENDER"),
        LR_OSG_PLAIN("DrawBuffer", "gl"),
        LR_OSG_PLAIN("ReadBuffer", "gl"),
        LR_OSG_PLAIN("RenderTargetImplementation", "enum", "FRAME_BUFFER",
                     "FRAME_BUFFER_OBJECT PIXEL_BUFFER_RTT PIXEL_BUFFER FRAME_BUFFER SEPARATE_WINDOW"),
        LR_OSG_USER("BufferAttachmentMap", ATTACHMENTS, .names = BUFFERS),
        LR_OSG_PLAIN("InitialDrawCallback", "object?"),
        LR_OSG_PLAIN("PreDrawCallback", "object?"),
        LR_OSG_PLAIN("PostDrawCallback", "object?"),
        LR_OSG_PLAIN("FinalDrawCallback", "object?"),
        LR_OSG_PLAIN("InheritanceMaskActionOnAttributeSetting", "enum",
                     .names = "DISABLE_ASSOCIATED_INHERITANCE_MASK_BIT DO_NOT_MODIFY_INHERITANCE_MASK", .since = 123),
        LR_OSG_PLAIN("InheritanceMask", "flags", "2147483647", INHERITED_SETTINGS, .since = 123),
        LR_OSG_PLAIN("ImplicitBufferAttachmentRenderMask", "flags", "4294967295", IMPLICIT_BUFFERS, .since = 140),
        LR_OSG_PLAIN("ImplicitBufferAttachmentResolveMask", "flags", "4294967295", IMPLICIT_BUFFERS, .since = 140))),
    LR_OSG_CLASS("osg::Projection", "osg::Node osg::Group", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Matrix", "matrix", LR_OSG_IDENTITY))),
    LR_OSG_CLASS("osg::ClearNode", "osg::Node osg::Group", .initials = "CullingActive=0", LR_OSG_FIELDS(
        LR_OSG_PLAIN("RequiresClear", "bool", "1"),
        LR_OSG_PLAIN("ClearColor", "float4", "0 0 0 1"),
        LR_OSG_USER("ClearMask", "flags", "16640", BUFFER_BITS, .before = 123),
        LR_OSG_PLAIN("ClearMask", "flags", "16640", BUFFER_BITS, .since = 123))),
    {0},
};
// clang-format on
