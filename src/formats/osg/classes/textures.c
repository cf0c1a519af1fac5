// Images, textures, and what else belongs to a texture unit.
#include "formats/osg/classes/classes.h"
#include "formats/osg/extras/amendments.h"
#include "formats/osg/extras/leftovers.h"
#include "image/image.h"

#include <math.h>

const char *const lr_osg_faces[6] = {"PosX", "NegX", "PosY", "NegY", "PosZ", "NegZ"};

static bool put_on_unit(void *target, lr_setting setting, const void *value)
{
    return lr_osg_put_setting(target, setting, ((lr_osg_state_target *)target)->unit, value);
}

// The texture names the format, or leaves that to its image.
static bool is_srgb(const lr_osg_object *texture)
{
    const int64_t mode = lr_osg_get_integer(texture, "InternalFormatMode");
    const lr_osg_object *image = lr_osg_first_image(texture);
    const uint32_t format = (uint32_t)(mode == LR_OSG_FORMAT_GIVEN ? lr_osg_get_integer(texture, "InternalFormat")
                                       : !mode && image            ? lr_osg_get_integer(image, "InternalTextureFormat")
                                                                   : 0);
    return lr_without_srgb(format) != format;
}

// A texture may ask to be stored with fewer channels than its image has, or as intensity.
static lr_image *in_stored_format(lr_osg_import *import, lr_osg_object *texture, lr_image *image)
{
    uint32_t internal = (uint32_t)lr_osg_get_integer(texture, "InternalFormat");
    if (lr_osg_get_integer(texture, "InternalFormatMode") != LR_OSG_FORMAT_GIVEN || image->source <= LR_IMAGE_TARGET)
        return image;
    lr_pixel_format format = lr_pixel_format_of_internal(internal);
    bool same_look = format == LR_PIXELS_RGBA || lr_pixel_is_float(format) ||
                     (format == LR_PIXELS_LUMINANCE && image->format == LR_PIXELS_FLOAT) ||
                     (format == LR_PIXELS_RGB && !lr_pixel_has_alpha(image->format));
    if (is_srgb(texture) && lr_pixel_is_float(image->format)) same_look = false;
    if (same_look || format == image->format) return image;
    if (!texture->made) texture->made = lr_osg_keep(import, lr_image_in_format(image, format));
    lr_osg_check(import, texture, texture->made);
    return texture->made ? texture->made : image;
}

// An array copies its images, at the size of the largest, so a few names of one image could ask for any amount.
static bool can_afford_array(lr_osg_import *import, lr_image *const *layers, size_t count)
{
    lr_image_info shape;
    if (!lr_find_array_shape(import->context, layers, count, &shape)) return false;
    uint64_t bytes = (uint64_t)shape.width * shape.height * shape.depth * lr_pixel_size(shape.format);
    for (size_t i = 0; i < count; i++) {
        lr_map_value *uses = lr_map_insert(import->context, &import->notes, lr_pointer_key(&layers[i]->layered));
        if (!uses) return lr_osg_import_fail_memory(import);
        if (!uses->number++) bytes -= LR_MIN(bytes, lr_image_pixel_bytes(layers[i]));
    }
    const uint64_t limit = lr_reader_growth_limit(import->reader, import->reader->bytes.size);
    return (import->repeated_texels += bytes) <= limit ||
           lr_osg_import_fail(import, LR_ERROR_LIMIT,
                              "texture arrays repeat or enlarge images past the limit of %llu bytes",
                              (unsigned long long)limit);
}

// NULL if it has none.
static lr_image *stack_layers(lr_osg_import *import, lr_osg_object *texture)
{
    const lr_osg_value objects = lr_osg_get(texture, "Images");
    lr_image **layers = objects.count ? lr_osg_allocate(import->document, objects.count, sizeof(lr_image *)) : NULL;
    for (size_t i = 0; layers && i < objects.count; i++) {
        layers[i] = lr_osg_import_image(import, lr_osg_object_of(lr_osg_item(objects, i)));
        if (!layers[i]) layers[i] = lr_osg_keep(import, lr_image_create_missing(import->context, NULL));
        if (!layers[i]) return lr_osg_import_fail_memory(import), NULL;
    }
    if (!layers || import->failed) return NULL;
    lr_image *array = can_afford_array(import, layers, objects.count)
                          ? lr_osg_keep(import, lr_image_create_array(import->context, layers, objects.count))
                          : NULL;
    lr_osg_check(import, texture, array);
    return array;
}

static void find_images(lr_osg_import *import, lr_osg_object *object, lr_texture *texture)
{
    if (texture->kind == LR_TEXTURE_CUBE) {
        lr_image *const *targets = lr_osg_import_cube_target(import, object, (lr_rect){0}, false);
        for (size_t i = 0; i < 6; i++)
            texture->images[i] =
                targets ? targets[i] : lr_osg_import_image(import, lr_osg_get_object(object, lr_osg_faces[i]));
        return;
    }
    if (texture->kind == LR_TEXTURE_ARRAY) {
        if (!object->made) object->made = stack_layers(import, object);
        texture->images[0] = object->made;
        return;
    }
    lr_image *image = object->made ? object->made : lr_osg_import_image(import, lr_osg_get_object(object, "Image"));
    if (image)
        texture->images[0] = in_stored_format(import, object, image);
    else if (texture->kind == LR_TEXTURE_2D || texture->kind == LR_TEXTURE_RECTANGLE)
        texture->images[0] = lr_osg_import_target(import, object, (lr_rect){0}, false);
}

static lr_wrap wrap_of(int64_t gl)
{
    return gl == LR_WRAP_CLAMP || gl == LR_WRAP_BORDER || gl == LR_WRAP_EDGE || gl == LR_WRAP_MIRROR ? (lr_wrap)gl
                                                                                                     : LR_WRAP_REPEAT;
}

static float anisotropy_of(const lr_osg_object *object)
{
    return fminf(fmaxf(lr_osg_get_float(object, "MaxAnisotropy"), 1), 16);
}

static bool is_swizzled(const lr_osg_object *object)
{
    const char *swizzle = lr_osg_get_string(object, "Swizzle");
    return *swizzle && strcmp(swizzle, "RGBA") != 0;
}

static lr_texture_kind kind_of(const lr_osg_object *object)
{
    if (lr_osg_is(object, "osg::Texture2D")) return LR_TEXTURE_2D;
    if (lr_osg_is(object, "osg::Texture1D")) return LR_TEXTURE_1D;
    if (lr_osg_is(object, "osg::Texture3D")) return LR_TEXTURE_3D;
    if (lr_osg_is(object, "osg::Texture2DArray")) return LR_TEXTURE_ARRAY;
    return lr_osg_is(object, "osg::TextureCubeMap") ? LR_TEXTURE_CUBE : LR_TEXTURE_RECTANGLE;
}

static bool apply_texture(lr_osg_import *import, lr_osg_object *object, void *target);

static bool apply_if_drawn_into(lr_osg_import *import, lr_osg_object *object, void *target)
{
    return !object->made || apply_texture(import, object, target);
}

// A texture with neither an image nor a size may yet get both from a camera.
static bool look_again_later(lr_osg_import *import, lr_osg_object *object, const lr_osg_state_target *target)
{
    lr_osg_state_target *kept = lr_osg_allocate(import->document, 1, sizeof *kept);
    if (kept) *kept = *target;
    return kept && lr_osg_defer(import, apply_if_drawn_into, object, kept);
}

static bool apply_texture(lr_osg_import *import, lr_osg_object *object, void *target)
{
    lr_texture texture = lr_default_texture(NULL);
    texture.kind = kind_of(object);
    texture.wrap_s = wrap_of(lr_osg_get_integer(object, "WRAP_S"));
    texture.wrap_t = wrap_of(lr_osg_get_integer(object, "WRAP_T"));
    texture.wrap_r = wrap_of(lr_osg_get_integer(object, "WRAP_R"));
    texture.min_filter = (lr_filter)lr_osg_get_int(object, "MIN_FILTER");
    texture.mag_filter = lr_osg_get_integer(object, "MAG_FILTER") == LR_NEAREST ? LR_NEAREST : LR_LINEAR;
    texture.border = lr_osg_get_color(object, "BorderColor");
    texture.anisotropy = anisotropy_of(object);
    texture.lod_bias = lr_osg_get_float(object, "LODBias");
    texture.compares = lr_osg_get_bool(object, "ShadowComparison");
    texture.depth_compare = (lr_compare)lr_osg_get_int(object, "ShadowCompareFunc");
    texture.stays_bound = true;
    texture.srgb = is_srgb(object);
    texture.compressed = lr_osg_get_integer(object, "InternalFormatMode") >= LR_OSG_FORMAT_COMPRESSED;
    if (is_swizzled(object) || lr_osg_get_number(object, "MaxLOD") >= lr_osg_get_number(object, "MinLOD"))
        lr_reader_warn(import->reader, LR_ERROR_UNSUPPORTED, "a texture's swizzle and its range of levels are ignored");
    lr_osg_read_amendment(import, object, &lr_osg_texture_amendment, &texture);
    find_images(import, object, &texture);
    if (!texture.images[0] && !object->made && !look_again_later(import, object, target)) return false;
    return !import->failed && put_on_unit(target, LR_SETTING_TEXTURE, &texture);
}

// larch keeps the bias with the texture, which a state set lists first.
static bool apply_bias(lr_osg_import *import, lr_osg_object *object, void *target)
{
    lr_osg_state_target unit = *(lr_osg_state_target *)target;
    const lr_entry *entry = lr_settings_entry(&unit.state->settings, LR_SETTING_TEXTURE, unit.unit);
    if (!entry) return lr_refuse(import->context, LR_ERROR_UNSUPPORTED, "its state set has no texture");
    lr_texture texture = *(const lr_texture *)lr_state_get(unit.state, LR_SETTING_TEXTURE, unit.unit);
    texture.lod_bias += lr_osg_get_float(object, "LodBias");
    unit.priority = entry->priority;
    return put_on_unit(&unit, LR_SETTING_TEXTURE, &texture);
}

static bool apply_environment(lr_osg_import *import, lr_osg_object *object, void *target)
{
    (void)import;
    lr_texture_env env = lr_default_texture_env();
    env.mode = (lr_env_mode)lr_osg_get_int(object, "Mode");
    env.color = lr_osg_get_color(object, "Color");
    return put_on_unit(target, LR_SETTING_TEXTURE_ENV, &env);
}

#define COMBINER(part)                                                                           \
    {                                                                                            \
        lr_osg_get_int(object, "Combine_" part),                                                 \
            {lr_osg_get_int(object, "Source0_" part), lr_osg_get_int(object, "Source1_" part),   \
             lr_osg_get_int(object, "Source2_" part)},                                           \
            {lr_osg_get_int(object, "Operand0_" part), lr_osg_get_int(object, "Operand1_" part), \
             lr_osg_get_int(object, "Operand2_" part)},                                          \
            lr_osg_get_float(object, "Scale_" part)                                              \
    }

static bool apply_combiner(lr_osg_import *import, lr_osg_object *object, void *target)
{
    (void)import;
    lr_texture_env env = {LR_ENV_COMBINE, lr_osg_get_color(object, "ConstantColor"), COMBINER("RGB"),
                          COMBINER("Alpha")};
    // OpenGL ignores these for alpha, and keeps its defaults.
    if (env.alpha.function >= LR_COMBINE_DOT3_RGB) env.alpha.function = LR_COMBINE_MODULATE;
    for (size_t i = 0; i < 3; i++)
        if (env.alpha.operands[i] != LR_ONE_MINUS_SRC_ALPHA) env.alpha.operands[i] = LR_SRC_ALPHA;
    return put_on_unit(target, LR_SETTING_TEXTURE_ENV, &env);
}

static bool apply_matrix(lr_osg_import *import, lr_osg_object *object, void *target)
{
    (void)import;
    lr_texture_matrix matrix = {lr_osg_get_mat4(object, "Matrix"),
                                lr_osg_get_bool(object, "ScaleByTextureRectangleSize")};
    return put_on_unit(target, LR_SETTING_TEXTURE_MATRIX, &matrix);
}

static lr_texgen texgen_of(lr_osg_import *import, const lr_osg_object *object)
{
    lr_texgen texgen = {.planes = {lr_osg_get_vec4(object, "PlaneS"), lr_osg_get_vec4(object, "PlaneT"),
                                   lr_osg_get_vec4(object, "PlaneR"), lr_osg_get_vec4(object, "PlaneQ")},
                        .mode = (lr_texgen_mode)lr_osg_get_int(object, "Mode")};
    lr_osg_read_amendment(import, object, &lr_osg_texgen_amendment, &texgen);
    return texgen;
}

static bool apply_texgen(lr_osg_import *import, lr_osg_object *object, void *target)
{
    lr_texgen texgen = texgen_of(import, object);
    return put_on_unit(target, LR_SETTING_TEXGEN, &texgen);
}

static lr_node *make_projector(lr_osg_import *import, lr_osg_object *object)
{
    const lr_osg_object *texgen = lr_osg_get_object(object, "TexGen");
    if (!lr_osg_is(texgen, "osg::TexGen")) texgen = lr_osg_create(import->document, "osg::TexGen");
    lr_projector_desc desc = {texgen_of(import, texgen), lr_osg_get_int(object, "TextureUnit"), LR_SCOPE_ENABLED,
                              lr_osg_get_bool(object, "ReferenceFrame")};
    lr_osg_read_amendment(import, object, &lr_osg_scope_amendment, &desc.scope);
    return lr_projector_create(import->context, &desc);
}

// Of a texture's format, the scene knows only whether it is compressed, or sRGB.
static void leave_format(lr_osg_survey *survey, const lr_osg_object *object)
{
    int64_t mode = lr_osg_get_integer(object, "InternalFormatMode");
    if (mode >= LR_OSG_FORMAT_COMPRESSED) {
        lr_osg_leave_exact(survey, "InternalFormatMode", lr_osg_of_number(LR_OSG_FORMAT_COMPRESSED));
    } else if (mode == LR_OSG_FORMAT_GIVEN && !is_srgb(object)) {
        lr_osg_leave_exact(survey, "InternalFormatMode", lr_osg_of_number(0));
        lr_osg_leave_exact(survey, "InternalFormat", lr_osg_of_number(0));
    }
    if (is_swizzled(object)) lr_osg_leave(survey, "Swizzle", lr_osg_get(object, "Swizzle"));
    lr_osg_leave_exact(survey, "MaxAnisotropy", lr_osg_of_number(anisotropy_of(object)));
}

#define FORMAT_MODES                                                                                                   \
    "USE_IMAGE_DATA_FORMAT USE_USER_DEFINED_FORMAT USE_ARB_COMPRESSION USE_S3TC_DXT1_COMPRESSION "                     \
    "USE_S3TC_DXT3_COMPRESSION USE_S3TC_DXT5_COMPRESSION USE_PVRTC_2BPP_COMPRESSION USE_PVRTC_4BPP_COMPRESSION "       \
    "USE_ETC_COMPRESSION USE_ETC2_COMPRESSION USE_RGTC1_COMPRESSION USE_RGTC2_COMPRESSION USE_S3TC_DXT1c_COMPRESSION " \
    "USE_S3TC_DXT1a_COMPRESSION"

// clang-format off
const lr_osg_class lr_osg_texture_classes[] = {
    LR_OSG_CLASS("osg::Image", "osg::BufferData@154", LR_OSG_FIELDS(
        LR_OSG_PLAIN("FileName", "string", .since = 112),
        LR_OSG_PLAIN("WriteHint", "enum", .names = "NO_PREFERENCE STORE_INLINE EXTERNAL_FILE", .since = 112,
                     .hint = true),
        LR_OSG_PLAIN("AllocationMode", "enum", "1", "NO_DELETE USE_NEW_DELETE USE_MALLOC_FREE", .since = 112,
                     .modelled = true),
        LR_OSG_PLAIN("InternalTextureFormat", "gl", .since = 112),
        LR_OSG_PLAIN("DataType", "gl", .since = 112),
        LR_OSG_PLAIN("PixelFormat", "gl", .since = 112),
        LR_OSG_PLAIN("RowLength", "int", .since = 112),
        LR_OSG_PLAIN("Packing", "uint", "4", .since = 112),
        LR_OSG_PLAIN("Origin", "enum", .names = "BOTTOM_LEFT TOP_LEFT", .since = 112, .hint = true))),
    LR_OSG_CLASS("osg::Texture", "osg::StateAttribute", .leave = leave_format, LR_OSG_FIELDS(
        LR_OSG_USER("WRAP_S", "gl", "CLAMP"),
        LR_OSG_USER("WRAP_T", "gl", "CLAMP"),
        LR_OSG_USER("WRAP_R", "gl", "CLAMP"),
        LR_OSG_USER("MIN_FILTER", "gl", "LINEAR_MIPMAP_LINEAR"),
        LR_OSG_USER("MAG_FILTER", "gl", "LINEAR"),
        LR_OSG_PLAIN("MaxAnisotropy", "float", "1"),
        LR_OSG_PLAIN("UseHardwareMipMapGeneration", "bool", "1", .hint = true),
        LR_OSG_PLAIN("UnRefImageDataAfterApply", "bool", .hint = true),
        LR_OSG_PLAIN("ClientStorageHint", "bool", .hint = true),
        LR_OSG_PLAIN("ResizeNonPowerOfTwoHint", "bool", "1", .modelled = true),
        LR_OSG_PLAIN("BorderColor", "double4"),
        LR_OSG_PLAIN("BorderWidth", "int"),
        LR_OSG_PLAIN("InternalFormatMode", "enum", .names = FORMAT_MODES),
        LR_OSG_USER("InternalFormat", "gl", .modelled = true),
        LR_OSG_USER("SourceFormat", "gl"),
        LR_OSG_USER("SourceType", "gl"),
        LR_OSG_PLAIN("ShadowComparison", "bool"),
        LR_OSG_PLAIN("ShadowCompareFunc", "enum", "LEQUAL", LR_OSG_COMPARISONS),
        LR_OSG_PLAIN("ShadowTextureMode", "enum", "LUMINANCE", "NONE ALPHA=0x1906 LUMINANCE=0x1909 INTENSITY=0x8049"),
        LR_OSG_PLAIN("ShadowAmbient", "float"),
        LR_OSG_USER("ImageAttachment", "uint int ubyte int uint2", .since = 95, .before = 154),
        LR_OSG_USER("Swizzle", "word", .since = 98),
        LR_OSG_PLAIN("MinLOD", "float", .since = 155, .carried = true),
        LR_OSG_PLAIN("MaxLOD", "float", "-1", .since = 155, .carried = true),
        LR_OSG_PLAIN("LODBias", "float", .since = 155))),
    LR_OSG_CLASS("osg::Texture1D", "osg::StateAttribute osg::Texture", .apply = apply_texture, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Image", "image?"),
        LR_OSG_PLAIN("TextureWidth", "int", .hint = true))),
    LR_OSG_CLASS("osg::Texture2D", "osg::StateAttribute osg::Texture", .apply = apply_texture, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Image", "image?"),
        LR_OSG_PLAIN("TextureWidth", "int", .hint = true),
        LR_OSG_PLAIN("TextureHeight", "int", .hint = true))),
    LR_OSG_CLASS("osg::TextureRectangle", "osg::StateAttribute osg::Texture", .apply = apply_texture,
                 .initials = "MIN_FILTER=0x2601", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Image", "image?"),
        LR_OSG_PLAIN("TextureWidth", "int", .hint = true),
        LR_OSG_PLAIN("TextureHeight", "int", .hint = true))),
    LR_OSG_CLASS("osg::Texture3D", "osg::StateAttribute osg::Texture", .apply = apply_texture, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Image", "image?"),
        LR_OSG_PLAIN("TextureWidth", "int", .hint = true),
        LR_OSG_PLAIN("TextureHeight", "int", .hint = true),
        LR_OSG_PLAIN("TextureDepth", "int", .hint = true))),
    LR_OSG_CLASS("osg::Texture2DArray", "osg::StateAttribute osg::Texture", .apply = apply_texture, LR_OSG_FIELDS(
        LR_OSG_USER("Images", "[ image ]"),
        LR_OSG_PLAIN("TextureWidth", "int", .hint = true),
        LR_OSG_PLAIN("TextureHeight", "int", .hint = true),
        LR_OSG_PLAIN("TextureDepth", "int", .hint = true))),
    LR_OSG_CLASS("osg::TextureCubeMap", "osg::StateAttribute osg::Texture", .apply = apply_texture,
                 .initials = "UseHardwareMipMapGeneration=0", LR_OSG_FIELDS(
        LR_OSG_USER("PosX", "( { image } )"),
        LR_OSG_USER("NegX", "( { image } )"),
        LR_OSG_USER("PosY", "( { image } )"),
        LR_OSG_USER("NegY", "( { image } )"),
        LR_OSG_USER("PosZ", "( { image } )"),
        LR_OSG_USER("NegZ", "( { image } )"),
        LR_OSG_PLAIN("TextureWidth", "int", .hint = true),
        LR_OSG_PLAIN("TextureHeight", "int", .hint = true))),
    LR_OSG_CLASS("osg::TexEnv", "osg::StateAttribute", .apply = apply_environment, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Mode", "enum", "MODULATE", "MODULATE=0x2100 DECAL BLEND=0xBE2 REPLACE=0x1E01 ADD=0x104"),
        LR_OSG_PLAIN("Color", "float4"))),
    LR_OSG_CLASS("osg::TexEnvCombine", "osg::StateAttribute", .apply = apply_combiner, LR_OSG_FIELDS(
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
    LR_OSG_CLASS("osg::TexEnvFilter", "osg::StateAttribute",
                 .apply = apply_bias, LR_OSG_FIELDS(LR_OSG_PLAIN("LodBias", "float"))),
    LR_OSG_CLASS("osg::TexMat", "osg::StateAttribute", .apply = apply_matrix, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Matrix", "matrix", LR_OSG_IDENTITY),
        LR_OSG_PLAIN("ScaleByTextureRectangleSize", "bool"))),
    LR_OSG_CLASS("osg::TexGen", "osg::StateAttribute", .apply = apply_texgen, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Mode", "enum", "OBJECT_LINEAR",
                     "EYE_LINEAR=0x2400 OBJECT_LINEAR SPHERE_MAP NORMAL_MAP=0x8511 REFLECTION_MAP"),
        LR_OSG_USER("PlaneS", "double4", "1 0 0 0"),
        LR_OSG_USER("PlaneT", "double4", "0 1 0 0"),
        LR_OSG_USER("PlaneR", "double4", "0 0 1 0"),
        LR_OSG_USER("PlaneQ", "double4", "0 0 0 1"))),
    LR_OSG_CLASS("osg::TexGenNode", "osg::Node osg::Group",
                 .make_node = make_projector, .initials = "CullingActive=0", LR_OSG_FIELDS(
        LR_OSG_PLAIN("TextureUnit", "uint"),
        LR_OSG_PLAIN("TexGen", "object?"),
        LR_OSG_PLAIN("ReferenceFrame", "enum", .names = LR_OSG_FRAMES))),
    {0},
};
// clang-format on
