// The .ive records of state sets, programs, and the attributes that belong to no texture unit.
#include "formats/osg/codecs/ive/records.h"

static void read_bin_mode(lr_ive *in, lr_osg_object *state, const lr_ive_step *step)
{
    enum { USE = 1, ENCLOSE = 3 }; // The latter became the former.
    uint8_t code = lr_cursor_u8(&in->cursor);
    lr_ive_store(in, state, step, lr_osg_of_number(code == ENCLOSE ? USE : code));
}

// A count, then attributes or uniforms, each with its switches.
static void read_settings(lr_ive *in, lr_osg_object *state, const lr_ive_step *step)
{
    lr_osg_value list = {0};
    for (uint32_t left = lr_cursor_u32(&in->cursor); left && !lr_ive_stopped(in); left--) {
        lr_osg_value setting = lr_osg_of_object(lr_ive_shared(in, step->argument));
        lr_osg_push(in->document, &list,
                    LR_OSG_RECORD(in->document, setting, lr_osg_of_number(lr_cursor_u32(&in->cursor))));
    }
    lr_ive_store(in, state, step, list);
}

// Whether the faces are alike, then the step's count of floats for each.
static void read_faces(lr_ive *in, lr_osg_object *material, const lr_ive_step *step)
{
    float numbers[9] = {lr_cursor_u8(&in->cursor)};
    lr_cursor_read(&in->cursor, numbers + 1, 2 * (size_t)step->count, sizeof *numbers);
    lr_ive_store(in, material, step,
                 lr_osg_of_numbers(in->document, LR_OSG_FLOAT, numbers, 1 + 2 * (size_t)step->count));
}

static void read_polygon_modes(lr_ive *in, lr_osg_object *attribute, const lr_ive_step *step)
{
    uint32_t numbers[3] = {0};
    lr_cursor_read(&in->cursor, numbers + 1, 2, sizeof *numbers);
    numbers[0] = numbers[1] == numbers[2];
    lr_ive_store(in, attribute, step, lr_osg_of_numbers(in->document, LR_OSG_UINT32, numbers, 3));
}

static void blend_alpha_as_color(lr_ive *in, lr_osg_object *function, const lr_ive_step *step)
{
    (void)step;
    lr_osg_set(in->document, function, "SourceAlpha", lr_osg_get(function, "SourceRGB"));
    lr_osg_set(in->document, function, "DestinationAlpha", lr_osg_get(function, "DestinationRGB"));
}

static void equate_alpha_as_color(lr_ive *in, lr_osg_object *equation, const lr_ive_step *step)
{
    lr_ive_store(in, equation, step, lr_osg_get(equation, "EquationRGB"));
}

static void read_attribute_binding(lr_ive *in, lr_osg_object *program, const lr_ive_step *step)
{
    lr_osg_value name = lr_ive_string(in);
    lr_ive_store(in, program, step, LR_OSG_RECORD(in->document, name, lr_osg_of_number(lr_cursor_u32(&in->cursor))));
}

static void read_local_parameter(lr_ive *in, lr_osg_object *program, const lr_ive_step *step)
{
    lr_ive_store(in, program, step, lr_osg_of_number(lr_cursor_u32(&in->cursor)));
    for (int i = 0; i < 4; i++) lr_ive_store(in, program, step, lr_osg_of_number(lr_cursor_float(&in->cursor)));
}

static void read_elements(lr_ive *in, lr_osg_object *uniform, const lr_ive_step *step)
{
    lr_ive_store(in, uniform, step, lr_osg_of_object(lr_ive_array(in)));
}

// Before uniforms had arrays, the type said how many numbers follow. A 2x2 matrix was padded to nine.
static void read_old_elements(lr_ive *in, lr_osg_object *uniform, const lr_ive_step *step)
{
    enum { FLOAT = 0x1406, VEC2 = 0x8B50, IVEC2 = 0x8B53, MAT2 = 0x8B5A, MAT4 = 0x8B5C };
    static const uint8_t counts[] = {2, 3, 4, 2, 3, 4, 1, 2, 3, 4, 9, 9, 16};
    int64_t type = lr_osg_get_integer(uniform, "Type");
    bool listed = type >= VEC2 && type <= MAT4, real = type == FLOAT || (listed && (type < IVEC2 || type >= MAT2));
    if (!type) return;
    lr_osg_value numbers = lr_ive_numbers(in, real ? LR_OSG_FLOAT : LR_OSG_INT32, listed ? counts[type - VEC2] : 1);
    if (type == MAT2 && numbers.count) numbers.count = 4;
    lr_osg_set_number(in->document, uniform, "NumElements", 1);
    lr_ive_store(in, uniform, step, lr_osg_of_object(lr_osg_create_array(in->document, numbers, 1)));
}

// clang-format off
#define STENCIL(...) INT("Function", __VA_ARGS__), INT("FunctionRef", __VA_ARGS__), UINT("FunctionMask", __VA_ARGS__), \
    INT("StencilFailOperation", __VA_ARGS__), INT("StencilPassAndDepthFailOperation", __VA_ARGS__), \
    INT("StencilPassAndDepthPassOperation", __VA_ARGS__), UINT("WriteMask", __VA_ARGS__)

const lr_ive_record lr_ive_state_records[] = {
    RECORD(LR_IVE_TAG_STATE_SET, STATE_SET, "osg::StateSet", OBJECT,
        CALL(read_bin_mode, "RenderBinMode"), INT("BinNumber"), STRING("BinName"),
        ROWS(UINT32, 2, "ModeList"), CALL(read_settings, "AttributeList", LR_IVE_ATTRIBUTE),
        ROWS(UINT32, 2, "TextureModeList", .many = true),
        CALL(read_settings, "TextureAttributeList", LR_IVE_ATTRIBUTE, .many = true),
        CALL(read_settings, "UniformList", LR_IVE_UNIFORM, .since = 10)),

    RECORD(0x110, ATTRIBUTE, "osg::Material", OBJECT, INT("ColorMode"),
        CALL(read_faces, "Ambient", .count = 4), CALL(read_faces, "Diffuse", .count = 4),
        CALL(read_faces, "Specular", .count = 4), CALL(read_faces, "Emission", .count = 4),
        CALL(read_faces, "Shininess", .count = 1)),
    RECORD(LR_IVE_TAG_LIGHT, ATTRIBUTE, "osg::Light", OBJECT, INT("LightNum"),
        FLOATS(4, "Ambient"), FLOATS(4, "Diffuse"), FLOATS(4, "Specular"), FLOATS(4, "Position"), FLOATS(3, "Direction"),
        FLOATS(1, "ConstantAttenuation"), FLOATS(1, "LinearAttenuation"), FLOATS(1, "QuadraticAttenuation"),
        FLOATS(1, "SpotExponent"), FLOATS(1, "SpotCutoff")),
    RECORD(0x1121, ATTRIBUTE, "osg::LightModel", OBJECT,
        BYTE("TwoSided"), BYTE("LocalViewer"), FLOATS(4, "AmbientIntensity"), INT("ColorControl")),
    RECORD(0x12A, ATTRIBUTE, "osg::ShadeModel", OBJECT, INT("Mode")),
    RECORD(0x1133, ATTRIBUTE, "osg::Fog", OBJECT,
        INT("Mode"), FLOATS(1, "Density"), FLOATS(1, "Start"), FLOATS(1, "End"), FLOATS(4, "Color"),
        INT("FogCoordinateSource")),
    RECORD(LR_IVE_TAG_CLIP_PLANE, ATTRIBUTE, "osg::ClipPlane", OBJECT, DOUBLES(4, "ClipPlane"), UINT("ClipPlaneNum")),

    RECORD(0x101, ATTRIBUTE, "osg::AlphaFunc", OBJECT, INT("Function"), FLOATS(1, "ReferenceValue")),
    RECORD(0x102, ATTRIBUTE, "osg::BlendFunc", OBJECT,
        INT("SourceRGB"), INT("DestinationRGB"), CALL(blend_alpha_as_color, NULL)),
    RECORD(0x103, ATTRIBUTE, "osg::BlendFunc", OBJECT,
        INT("SourceRGB"), INT("DestinationRGB"), INT("SourceAlpha"), INT("DestinationAlpha")),
    RECORD(0x105, ATTRIBUTE, "osg::BlendColor", OBJECT, FLOATS(4, "ConstantColor")),
    RECORD(0x134, ATTRIBUTE, "osg::BlendEquation", OBJECT, INT("EquationRGB"),
        INT("EquationAlpha", .since = 40), CALL(equate_alpha_as_color, "EquationAlpha", .before = 40)),
    RECORD(0x133, ATTRIBUTE, "osg::ColorMask", OBJECT,
        BYTE("RedMask"), BYTE("GreenMask"), BYTE("BlueMask"), BYTE("AlphaMask")),
    RECORD(0x130, ATTRIBUTE, "osg::Depth", OBJECT, INT("Function"), BYTE("WriteMask"), FLOATS(1, "ZNear"), FLOATS(1, "ZFar")),
    RECORD(0x131, ATTRIBUTE, "osg::Stencil", OBJECT, STENCIL()),
    RECORD(0x132, ATTRIBUTE, "osg::StencilTwoSided", OBJECT, STENCIL(.total = 2), STENCIL(.first = 1, .total = 2)),

    RECORD(0x128, ATTRIBUTE, "osg::CullFace", OBJECT, INT("Mode")),
    RECORD(0x1123, ATTRIBUTE, "osg::FrontFace", OBJECT, INT("Mode")),
    RECORD(0x1129, ATTRIBUTE, "osg::PolygonMode", OBJECT, CALL(read_polygon_modes, "Mode")),
    RECORD(0x129, ATTRIBUTE, "osg::PolygonOffset", OBJECT, FLOATS(1, "Factor"), FLOATS(1, "Units")),
    RECORD(0x1135, ATTRIBUTE, "osg::PolygonStipple", OBJECT, ROWS(UINT8, 1, "Mask")),
    RECORD(0x12D, ATTRIBUTE, "osg::LineWidth", OBJECT, FLOATS(1, "Width")),
    RECORD(0x1134, ATTRIBUTE, "osg::LineStipple", OBJECT, NUMBERS(UINT16, 1, "Pattern"), INT("Factor")),
    RECORD(0x12B, ATTRIBUTE, "osg::Point", OBJECT,
        FLOATS(1, "Size"), FLOATS(1, "FadeThresholdSize"), FLOATS(3, "DistanceAttenuation"), FLOATS(1, "MinSize"),
        FLOATS(1, "MaxSize")),
    RECORD(0x1127, ATTRIBUTE, "osg::Viewport", OBJECT, NUMBERS(INT32, 4, "Area")),
    RECORD(0x1128, ATTRIBUTE, "osg::Scissor", OBJECT, NUMBERS(INT32, 4, "Area")),
    RECORD(0x1132, ATTRIBUTE, "osg::Multisample", OBJECT, FLOATS(1, "Coverage"), BYTE("Invert"), INT("Hint")),

    RECORD(0x12E, ATTRIBUTE, "osg::FragmentProgram", OBJECT,
        CALL(read_local_parameter, "LocalParameters", .many = true), STRING("FragmentProgram")),
    RECORD(0x12F, ATTRIBUTE, "osg::VertexProgram", OBJECT, STRING("VertexProgram")),
    RECORD(0x1124, ATTRIBUTE, "osg::Program", OBJECT,
        INT("GeometryVerticesOut", .since = 30), INT("GeometryInputType", .since = 30),
        INT("GeometryOutputType", .since = 30), CALL(read_attribute_binding, "AttribBinding", .many = true),
        SHARED(SHADER, "Shaders", .many = true)),
    RECORD(0x1125, SHADER, "osg::Shader", OBJECT, STRING("Name", .before = 12), INT("Type"), STRING("ShaderSource")),
    RECORD(0x1126, UNIFORM, "osg::Uniform", OBJECT, INT("Type"), STRING("Name", .before = 12),
        UINT("NumElements", .since = 16), CALL(read_elements, "Elements", .since = 16),
        CALL(read_old_elements, "Elements", .before = 16)),
    {0},
};
// clang-format on
