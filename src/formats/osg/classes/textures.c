// Images, textures, and what else belongs to a texture unit.
#include "formats/osg/classes/names.h"

#define FORMAT_MODES                                                                                                   \
    "USE_IMAGE_DATA_FORMAT USE_USER_DEFINED_FORMAT USE_ARB_COMPRESSION USE_S3TC_DXT1_COMPRESSION "                     \
    "USE_S3TC_DXT3_COMPRESSION USE_S3TC_DXT5_COMPRESSION USE_PVRTC_2BPP_COMPRESSION USE_PVRTC_4BPP_COMPRESSION "       \
    "USE_ETC_COMPRESSION USE_ETC2_COMPRESSION USE_RGTC1_COMPRESSION USE_RGTC2_COMPRESSION USE_S3TC_DXT1c_COMPRESSION " \
    "USE_S3TC_DXT1a_COMPRESSION"

// clang-format off
const lr_osg_class lr_osg_texture_classes[] = {
    LR_OSG_CLASS("osg::Image", "osg::BufferData@154", LR_OSG_FIELDS(
        LR_OSG_PLAIN("FileName", "string", .since = 112),
        LR_OSG_PLAIN("WriteHint", "enum", .names = "NO_PREFERENCE STORE_INLINE EXTERNAL_FILE", .since = 112),
        LR_OSG_PLAIN("AllocationMode", "enum", "1", "NO_DELETE USE_NEW_DELETE USE_MALLOC_FREE", .since = 112),
        LR_OSG_PLAIN("InternalTextureFormat", "gl", .since = 112),
        LR_OSG_PLAIN("DataType", "gl", .since = 112),
        LR_OSG_PLAIN("PixelFormat", "gl", .since = 112),
        LR_OSG_PLAIN("RowLength", "int", .since = 112),
        LR_OSG_PLAIN("Packing", "uint", "4", .since = 112),
        LR_OSG_PLAIN("Origin", "enum", .names = "BOTTOM_LEFT TOP_LEFT", .since = 112))),
    LR_OSG_CLASS("osg::Texture", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_USER("WRAP_S", "gl", "CLAMP"),
        LR_OSG_USER("WRAP_T", "gl", "CLAMP"),
        LR_OSG_USER("WRAP_R", "gl", "CLAMP"),
        LR_OSG_USER("MIN_FILTER", "gl", "LINEAR_MIPMAP_LINEAR"),
        LR_OSG_USER("MAG_FILTER", "gl", "LINEAR"),
        LR_OSG_PLAIN("MaxAnisotropy", "float", "1"),
        LR_OSG_PLAIN("UseHardwareMipMapGeneration", "bool", "1"),
        LR_OSG_PLAIN("UnRefImageDataAfterApply", "bool"),
        LR_OSG_PLAIN("ClientStorageHint", "bool"),
        LR_OSG_PLAIN("ResizeNonPowerOfTwoHint", "bool", "1"),
        LR_OSG_PLAIN("BorderColor", "double4"),
        LR_OSG_PLAIN("BorderWidth", "int"),
        LR_OSG_PLAIN("InternalFormatMode", "enum", .names = FORMAT_MODES),
        LR_OSG_USER("InternalFormat", "gl"),
        LR_OSG_USER("SourceFormat", "gl"),
        LR_OSG_USER("SourceType", "gl"),
        LR_OSG_PLAIN("ShadowComparison", "bool"),
        LR_OSG_PLAIN("ShadowCompareFunc", "enum", "LEQUAL", LR_OSG_COMPARISONS),
        LR_OSG_PLAIN("ShadowTextureMode", "enum", "LUMINANCE", "NONE ALPHA=0x1906 LUMINANCE=0x1909 INTENSITY=0x8049"),
        LR_OSG_PLAIN("ShadowAmbient", "float"),
        LR_OSG_USER("ImageAttachment", "uint int ubyte int uint2", .since = 95, .before = 154),
        LR_OSG_USER("Swizzle", "word", .since = 98),
        LR_OSG_PLAIN("MinLOD", "float", .since = 155),
        LR_OSG_PLAIN("MaxLOD", "float", "-1", .since = 155),
        LR_OSG_PLAIN("LODBias", "float", .since = 155))),
    LR_OSG_CLASS("osg::Texture1D", "osg::StateAttribute osg::Texture", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Image", "image?"),
        LR_OSG_PLAIN("TextureWidth", "int"))),
    LR_OSG_CLASS("osg::Texture2D", "osg::StateAttribute osg::Texture", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Image", "image?"),
        LR_OSG_PLAIN("TextureWidth", "int"),
        LR_OSG_PLAIN("TextureHeight", "int"))),
    LR_OSG_CLASS("osg::TextureRectangle", "osg::StateAttribute osg::Texture", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Image", "image?"),
        LR_OSG_PLAIN("TextureWidth", "int"),
        LR_OSG_PLAIN("TextureHeight", "int"))),
    LR_OSG_CLASS("osg::Texture3D", "osg::StateAttribute osg::Texture", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Image", "image?"),
        LR_OSG_PLAIN("TextureWidth", "int"),
        LR_OSG_PLAIN("TextureHeight", "int"),
        LR_OSG_PLAIN("TextureDepth", "int"))),
    LR_OSG_CLASS("osg::TextureCubeMap", "osg::StateAttribute osg::Texture", LR_OSG_FIELDS(
        LR_OSG_USER("PosX", "( { image } )"),
        LR_OSG_USER("NegX", "( { image } )"),
        LR_OSG_USER("PosY", "( { image } )"),
        LR_OSG_USER("NegY", "( { image } )"),
        LR_OSG_USER("PosZ", "( { image } )"),
        LR_OSG_USER("NegZ", "( { image } )"),
        LR_OSG_PLAIN("TextureWidth", "int"),
        LR_OSG_PLAIN("TextureHeight", "int"))),
    LR_OSG_CLASS("osg::TexEnv", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Mode", "enum", "MODULATE", "MODULATE=0x2100 DECAL BLEND=0xBE2 REPLACE=0x1E01 ADD=0x104"),
        LR_OSG_PLAIN("Color", "float4"))),
    LR_OSG_CLASS("osg::TexEnvCombine", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Combine_RGB", "gl", "MODULATE"),
        LR_OSG_PLAIN("Combine_Alpha", "gl", "MODULATE"),
        LR_OSG_PLAIN("Source0_RGB", "gl", "TEXTURE"),
        LR_OSG_PLAIN("Source1_RGB", "gl", "PREVIOUS"),
        LR_OSG_PLAIN("Source2_RGB", "gl", "CONSTANT"),
        LR_OSG_PLAIN("Source0_Alpha", "gl", "TEXTURE"),
        LR_OSG_PLAIN("Source1_Alpha", "gl", "PREVIOUS"),
        LR_OSG_PLAIN("Source2_Alpha", "gl", "CONSTANT"),
        LR_OSG_PLAIN("Operand0_RGB", "gl", "SRC_COLOR"),
        LR_OSG_PLAIN("Operand1_RGB", "gl", "SRC_COLOR"),
        LR_OSG_PLAIN("Operand2_RGB", "gl", "SRC_ALPHA"),
        LR_OSG_PLAIN("Operand0_Alpha", "gl", "SRC_ALPHA"),
        LR_OSG_PLAIN("Operand1_Alpha", "gl", "SRC_ALPHA"),
        LR_OSG_PLAIN("Operand2_Alpha", "gl", "SRC_ALPHA"),
        LR_OSG_PLAIN("Scale_RGB", "float", "1"),
        LR_OSG_PLAIN("Scale_Alpha", "float", "1"),
        LR_OSG_PLAIN("ConstantColor", "float4"))),
    LR_OSG_CLASS("osg::TexEnvFilter", "osg::StateAttribute", LR_OSG_FIELDS(LR_OSG_PLAIN("LodBias", "float"))),
    LR_OSG_CLASS("osg::TexMat", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Matrix", "matrix", LR_OSG_IDENTITY),
        LR_OSG_PLAIN("ScaleByTextureRectangleSize", "bool"))),
    LR_OSG_CLASS("osg::TexGen", "osg::StateAttribute", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Mode", "enum", "OBJECT_LINEAR",
                     "EYE_LINEAR=0x2400 OBJECT_LINEAR SPHERE_MAP NORMAL_MAP=0x8511 REFLECTION_MAP"),
        LR_OSG_USER("PlaneS", "double4", "1 0 0 0"),
        LR_OSG_USER("PlaneT", "double4", "0 1 0 0"),
        LR_OSG_USER("PlaneR", "double4", "0 0 1 0"),
        LR_OSG_USER("PlaneQ", "double4", "0 0 0 1"))),
    LR_OSG_CLASS("osg::TexGenNode", "osg::Node osg::Group", .initials = "CullingActive=0", LR_OSG_FIELDS(
        LR_OSG_PLAIN("TextureUnit", "uint"),
        LR_OSG_PLAIN("TexGen", "object?"),
        LR_OSG_PLAIN("ReferenceFrame", "enum", .names = LR_OSG_FRAMES))),
    {0},
};
// clang-format on
