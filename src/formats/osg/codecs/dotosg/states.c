// The .osg spelling of state sets, programs and uniforms.
#include "formats/osg/codecs/dotosg/rules.h"

enum { BLEND = 0xBE2, TEXTURE_GEN_S = 0xC60, TEXTURE_GEN_Q = 0xC63, CLIP_PLANE0 = 0x3000 };

static const char switch_names[] =
    "OFF ON OVERRIDE|OFF OVERRIDE|ON PROTECTED|OFF PROTECTED|ON PROTECTED|OVERRIDE|OFF PROTECTED|OVERRIDE|ON INHERIT "
    "OVERRIDE_OFF=2 OVERRIDE_ON OVERRIDE|PROTECTED|OFF=6 OVERRIDE|PROTECTED|ON";

static void append_for_unit(lr_dotosg *in, lr_osg_object *state, uint32_t key, size_t unit, lr_osg_value item)
{
    lr_osg_value units = lr_osg_get_key(state, key), list = lr_osg_item(units, unit);
    lr_osg_push(in->document, &list, item);
    lr_osg_put(in->document, &units, unit, list);
    lr_osg_set_key(in->document, state, key, units);
}

static bool is_texture_mode(double mode)
{
    static const double targets[] = {0xDE0, 0xDE1, 0x806F, 0x84F5, 0x8513, 0x8C1A};
    for (size_t i = 0; i < LR_COUNT_OF(targets); i++)
        if (mode == targets[i]) return true;
    return mode >= TEXTURE_GEN_S && mode <= TEXTURE_GEN_Q;
}

static void add_mode(lr_dotosg *in, lr_osg_object *state, double mode, double switches, size_t unit)
{
    const double pair[] = {mode, switches};
    for (size_t i = 0; i < 2; i++) {
        if (is_texture_mode(mode))
            append_for_unit(in, state, lr_osg_key("TextureModeList"), unit, lr_osg_of_number(pair[i]));
        else
            lr_osg_append(in->document, state, "ModeList", lr_osg_of_number(pair[i]));
    }
}

// A clip node turns on each plane that it is given.
static bool read_clip_plane(lr_dotosg *in, lr_osg_object *node, const char *field)
{
    lr_osg_object *plane = lr_osg_create(in->document, "osg::ClipPlane"), *state = lr_osg_get_object(node, "StateSet");
    if (!plane || !lr_dotosg_enter(in)) return false;
    lr_dotosg_contents(in, plane);
    lr_osg_append(in->document, node, field, lr_osg_of_object(plane));
    if (!state) state = lr_osg_create(in->document, "osg::StateSet");
    lr_osg_set_object(in->document, node, "StateSet", state);
    add_mode(in, state, CLIP_PLANE0 + lr_osg_get_number(plane, "ClipPlaneNum"), LR_OSG_ON, 0);
    return true;
}

void lr_dotosg_add_to_state(lr_dotosg *in, lr_osg_object *state, lr_osg_object *part, size_t unit)
{
    lr_osg_value entry = LR_OSG_RECORD(in->document, lr_osg_of_object(part), lr_osg_of_number(LR_OSG_ON));
    if (lr_osg_is(part, "osg::Texture") || lr_osg_is(part, "osg::TexEnv") || lr_osg_is(part, "osg::TexGen") ||
        lr_osg_is(part, "osg::TexMat") || lr_osg_is(part, "osg::TexEnvCombine") ||
        lr_osg_is(part, "osg::TexEnvFilter") || lr_osg_is(part, "osg::PointSprite"))
        append_for_unit(in, state, lr_osg_key("TextureAttributeList"), unit, entry);
    else if (lr_osg_is(part, "osg::StateAttribute"))
        lr_osg_append(in->document, state, "AttributeList", entry);
    else if (lr_osg_is(part, "osg::Uniform"))
        lr_osg_append(in->document, state, "UniformList", entry);
    else if (part)
        lr_reader_warn(in->reader, LR_ERROR_DAMAGED, "%s in a state set is skipped", lr_osg_class_name(part));
}

static bool read_mode_of_unit(lr_dotosg *in, lr_osg_object *state, size_t unit)
{
    const char *before = in->next;
    double mode, switches;
    if (lr_dotosg_value(in, lr_osg_gl_names, &mode) && lr_dotosg_value(in, switch_names, &switches)) {
        add_mode(in, state, mode, switches, unit);
        return true;
    }
    if (!in->failed) in->next = before;
    return false;
}

static bool read_mode(lr_dotosg *in, lr_osg_object *state, const char *target)
{
    (void)target;
    return read_mode_of_unit(in, state, 0);
}

static bool read_texture_unit(lr_dotosg *in, lr_osg_object *state, const char *target)
{
    (void)target;
    size_t unit = lr_dotosg_index(in, LR_DOTOSG_LAST_UNIT);
    if (!lr_dotosg_enter(in)) return false;
    while (lr_dotosg_more(in)) {
        lr_osg_object *attribute;
        if (lr_dotosg_object(in, &attribute))
            lr_dotosg_add_to_state(in, state, attribute, unit);
        else if (!read_mode_of_unit(in, state, unit))
            lr_dotosg_pass_over(in, state);
    }
    return true;
}

// A hint chooses a bin, which the fields after it may change.
static void set_hint(lr_dotosg *in, lr_osg_object *state, double hint)
{
    enum { OPAQUE = 1, TRANSPARENT };
    lr_osg_set_number(in->document, state, "RenderingHint", hint);
    if (hint != OPAQUE && hint != TRANSPARENT) return;
    lr_osg_set_number(in->document, state, "RenderBinMode", 1);
    lr_osg_set_number(in->document, state, "BinNumber", hint == TRANSPARENT ? 10 : 0);
    lr_osg_set_string(in->document, state, "BinName", hint == TRANSPARENT ? "DepthSortedBin" : "RenderBin");
}

static bool read_hint(lr_dotosg *in, lr_osg_object *state, const char *target)
{
    (void)target;
    double hint;
    if (!lr_dotosg_value(in, "DEFAULT_BIN OPAQUE_BIN TRANSPARENT_BIN", &hint)) return false;
    set_hint(in, state, hint);
    return true;
}

// GeoState, which came before StateSet, has words of its own for a few modes. The target is the mode's usual name.
static bool read_old_mode(lr_dotosg *in, lr_osg_object *state, const char *target)
{
    int64_t mode = 0;
    double switches;
    lr_osg_name_value(in->document, lr_osg_gl_names, target, strlen(target), &mode);
    if (!lr_dotosg_value(in, switch_names, &switches)) return false;
    add_mode(in, state, (double)mode, switches, 0);
    if (mode == TEXTURE_GEN_S) add_mode(in, state, TEXTURE_GEN_S + 1, switches, 0);
    if (mode == BLEND && (switches == LR_OSG_ON || switches == (LR_OSG_ON | LR_OSG_OVERRIDE))) set_hint(in, state, 2);
    return true;
}

static const char uniform_types[] =
    "int=0x1404 uint float double=0x140A vec2=0x8B50 vec3 vec4 ivec2 ivec3 ivec4 bool bvec2 bvec3 bvec4 mat2 mat3 mat4 "
    "sampler1D sampler2D sampler3D samplerCube sampler1DShadow sampler2DShadow sampler2DRect sampler2DRectShadow "
    "mat2x3 mat2x4 mat3x2 mat3x4 mat4x2 mat4x3 sampler1DArray=0x8DC0 sampler2DArray samplerBuffer sampler1DArrayShadow "
    "sampler2DArrayShadow samplerCubeShadow uvec2 uvec3 uvec4 isampler1D isampler2D isampler3D isamplerCube "
    "usampler1D=0x8DD1 usampler2D usampler3D usamplerCube dmat2=0x8F46 dmat3 dmat4 dvec2=0x8FFC dvec3 dvec4";

static bool read_uniform(lr_dotosg *in, lr_osg_object *uniform, const char *target)
{
    (void)target;
    double type = 0x1405, count = 1;
    if (lr_dotosg_accept(in, "unsigned") ? !lr_dotosg_accept(in, "int") : !lr_dotosg_value(in, uniform_types, &type))
        return false;
    lr_dotosg_number(in, &count);
    lr_osg_set_number(in->document, uniform, "Type", type);
    lr_osg_set_number(in->document, uniform, "NumElements", count);
    if (lr_dotosg_upcoming(in) != '}') lr_osg_set_object(in->document, uniform, "Elements", lr_dotosg_array(in));
    return true;
}

// Before uniforms had arrays, the numbers followed the type.
static bool read_old_uniform(lr_dotosg *in, lr_osg_object *uniform, const char *target)
{
    (void)target;
    double type, numbers[16];
    char first = lr_dotosg_upcoming(in);
    if (first < 'a' || !lr_dotosg_value(in, uniform_types, &type)) return false;
    bool in_block = lr_dotosg_accept(in, "Matrix") && lr_dotosg_enter(in);
    size_t count = lr_dotosg_numbers(in, numbers, LR_COUNT_OF(numbers));
    while (in_block && lr_dotosg_more(in)) lr_dotosg_pass_over(in, uniform);

    lr_osg_kind kind = strchr("fvm", first) ? LR_OSG_FLOAT : LR_OSG_INT32;
    lr_osg_value elements = lr_osg_of_numbers(in->document, kind, NULL, count);
    for (size_t i = 0; i < elements.count; i++)
        lr_osg_store_number(kind, numbers[i], (uint8_t *)elements.numbers + 4 * i);
    lr_osg_set_number(in->document, uniform, "Type", type);
    lr_osg_set_number(in->document, uniform, "NumElements", 1);
    lr_osg_set_object(in->document, uniform, "Elements", lr_osg_create_array(in->document, elements, 1));
    return true;
}

// The name and the index come in either order.
static bool read_attribute_binding(lr_dotosg *in, lr_osg_object *program, const char *target)
{
    (void)target;
    double index;
    bool index_first = lr_dotosg_number(in, &index);
    lr_osg_value name = lr_dotosg_string(in);
    if (!index_first && !lr_dotosg_number(in, &index)) return false;
    lr_osg_append(in->document, program, "AttribBinding", LR_OSG_RECORD(in->document, name, lr_osg_of_number(index)));
    return true;
}

static bool read_primitive_mode(lr_dotosg *in, lr_osg_object *program, const char *field)
{
    const lr_osg_field *modes = lr_osg_field_of(lr_osg_create(in->document, "osg::DrawArrays"), "Mode");
    double mode;
    if (!modes || !lr_dotosg_value(in, modes->names, &mode)) return false;
    lr_osg_set(in->document, program, field, lr_osg_of_number(mode));
    return true;
}

static bool read_text(lr_dotosg *in, lr_osg_object *object, const char *field)
{
    lr_osg_set(in->document, object, field,
               lr_dotosg_upcoming(in) == '{' ? lr_dotosg_strings(in) : lr_dotosg_string(in));
    return true;
}

static bool read_assembly(lr_dotosg *in, lr_osg_object *program, const char *field)
{
    const char *text = lr_osg_join_lines(in->document, lr_dotosg_strings(in));
    if (text) lr_osg_set_string(in->document, program, field, text);
    return true;
}

static const lr_dotosg_rule words[] = {
    {"osg::StateSet", "rendering_hint", .read = read_hint},
    {"osg::StateSet", "textureUnit", .read = read_texture_unit},
    {"osg::StateSet", "*", .read = read_mode},
    {"osg::StateSet", "transparency", "GL_BLEND", read_old_mode},
    {"osg::StateSet", "face_culling", "GL_CULL_FACE", read_old_mode},
    {"osg::StateSet", "lighting", "GL_LIGHTING", read_old_mode},
    {"osg::StateSet", "texturing", "GL_TEXTURE_2D", read_old_mode},
    {"osg::StateSet", "texgening", "GL_TEXTURE_GEN_S", read_old_mode},
    {"osg::StateSet", "fogging", "GL_FOG", read_old_mode},
    {"osg::StateSet", "point_smoothing", "GL_POINT_SMOOTH", read_old_mode},
    {"osg::StateSet", "alpha_test", "GL_ALPHA_TEST", read_old_mode},

    {"osg::ClipNode", "ClipPlane", "ClipPlaneList", read_clip_plane},

    {"osg::Uniform", "type", .read = read_uniform},
    {"osg::Uniform", "*", .read = read_old_uniform},
    {"osg::Program", "num_shaders", .target = ""},
    {"osg::Program", "AttribBindingLocation", .read = read_attribute_binding},
    {"osg::Program", "GeometryInputType", "GeometryInputType", read_primitive_mode},
    {"osg::Program", "GeometryOutputType", "GeometryOutputType", read_primitive_mode},
    {"osg::Shader", "file", "FileName", read_text},
    {"osg::Shader", "code", "ShaderSource", read_text},
    {"osg::VertexProgram", "code", "VertexProgram", read_assembly},
    {"osg::VertexProgram", "ProgramLocalParameter", "LocalParameters", lr_dotosg_append_row},
    {"osg::FragmentProgram", "code", "FragmentProgram", read_assembly},
    {"osg::FragmentProgram", "ProgramLocalParameter", "LocalParameters", lr_dotosg_append_row},
    {0},
};

static const lr_dotosg_place places[] = {{"osg::Program", "osg::Shader", "Shaders", true}, {0}};

const lr_dotosg_rules lr_dotosg_state_rules = {words, places};
