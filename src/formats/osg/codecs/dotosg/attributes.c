// The .osg spelling of materials, textures and the other fixed-function attributes.
#include "formats/osg/codecs/dotosg/rules.h"

// A field for two faces holds whether they are alike, then the front's numbers, then the back's.
typedef enum face { BOTH, FRONT, BACK } face;

static face read_face(lr_dotosg *in)
{
    if (lr_dotosg_accept(in, "FRONT")) return FRONT;
    if (lr_dotosg_accept(in, "BACK")) return BACK;
    lr_dotosg_accept(in, "FRONT_AND_BACK");
    return BOTH;
}

static void set_faces(lr_dotosg *in, lr_osg_object *object, const char *field, face side, const double *numbers,
                      size_t count)
{
    double whole[9];
    lr_osg_doubles(lr_osg_get(object, field), 0, 1 + 2 * count, whole);
    whole[0] = side == BOTH;
    if (side != BACK) memcpy(whole + 1, numbers, count * sizeof *numbers);
    if (side != FRONT) memcpy(whole + 1 + count, numbers, count * sizeof *numbers);
    lr_osg_set_doubles(in->document, object, field, whole, 1 + 2 * count);
}

static bool read_material_color(lr_dotosg *in, lr_osg_object *material, const char *field)
{
    double color[4] = {0, 0, 0, 1};
    face side = read_face(in);
    if (lr_dotosg_numbers(in, color, 4) < 3) return false;
    set_faces(in, material, field, side, color, 4);
    return true;
}

static bool read_shininess(lr_dotosg *in, lr_osg_object *material, const char *field)
{
    double shininess;
    face side = read_face(in);
    if (!lr_dotosg_number(in, &shininess)) return false;
    set_faces(in, material, field, side, &(double){LR_CLAMP(shininess, 0, 128)}, 1);
    return true;
}

static bool read_transparency(lr_dotosg *in, lr_osg_object *material, const char *target)
{
    static const char *const colors[] = {"Ambient", "Diffuse", "Specular", "Emission"};
    (void)target;
    double transparency;
    if (!lr_dotosg_number(in, &transparency)) return false;
    for (size_t i = 0; i < LR_COUNT_OF(colors); i++)
        for (size_t alpha = 4; alpha <= 8; alpha += 4)
            lr_osg_set_part(in->document, material, lr_osg_key(colors[i]), 9, alpha, &(double){1 - transparency}, 1);
    return true;
}

static bool read_polygon_mode(lr_dotosg *in, lr_osg_object *attribute, const char *field)
{
    double mode;
    face side = read_face(in);
    if (!lr_dotosg_value(in, lr_osg_gl_names, &mode)) return false;
    set_faces(in, attribute, field, side, &mode, 1);
    return true;
}

// Gives the name of the first image.
static lr_osg_value read_image_sequence(lr_dotosg *in)
{
    lr_osg_value names = {0};
    lr_reader_warn(in->reader, LR_ERROR_UNSUPPORTED, "an image sequence shows only its first image");
    for (bool entered = lr_dotosg_enter(in); entered && lr_dotosg_more(in);) {
        if (lr_dotosg_accept(in, "FileNames") || lr_dotosg_accept(in, "Images"))
            names = lr_dotosg_strings(in);
        else
            lr_dotosg_skip(in);
    }
    return lr_osg_item(names, 0);
}

static bool read_moving_image(lr_dotosg *in, lr_osg_object *texture, const char *field)
{
    lr_osg_set_object(in->document, texture, field, lr_osg_named_image(in->document, read_image_sequence(in)));
    return true;
}

static bool read_layer(lr_dotosg *in, lr_osg_object *texture, const char *field)
{
    lr_osg_append(in->document, texture, field,
                  lr_osg_of_object(lr_osg_named_image(in->document, lr_dotosg_string(in))));
    return true;
}

static bool read_cube_face(lr_dotosg *in, lr_osg_object *texture, const char *target)
{
    static const char *const faces[][2] = {{"POSITIVE_X", "PosX"}, {"NEGATIVE_X", "NegX"}, {"POSITIVE_Y", "PosY"},
                                           {"NEGATIVE_Y", "NegY"}, {"POSITIVE_Z", "PosZ"}, {"NEGATIVE_Z", "NegZ"}};
    (void)target;
    for (size_t i = 0; i < LR_COUNT_OF(faces); i++)
        if (lr_dotosg_accept(in, faces[i][0]))
            return (lr_dotosg_accept(in, "ImageSequence") ? read_moving_image : lr_dotosg_read_fields)(in, texture,
                                                                                                       faces[i][1]);
    return false;
}

static const lr_dotosg_rule words[] = {
    {"osg::Material", "ambientColor", "Ambient", read_material_color},
    {"osg::Material", "diffuseColor", "Diffuse", read_material_color},
    {"osg::Material", "specularColor", "Specular", read_material_color},
    {"osg::Material", "emissionColor", "Emission", read_material_color},
    {"osg::Material", "emissiveColor", "Emission", read_material_color},
    {"osg::Material", "shininess", "Shininess", read_shininess},
    {"osg::Material", "transparency", .read = read_transparency},

    {"osg::TextureCubeMap", "image", .read = read_cube_face},
    {"osg::Texture2DArray", "file", "Images", read_layer},
    {"osg::Texture", "file", .target = "Image"},
    {"osg::Texture", "ImageSequence", "Image", read_moving_image},
    {"osg::Texture", "resizeNonPowerOfTwo", .target = "ResizeNonPowerOfTwoHint"},
    {"osg::Texture", "subloadMode", .target = ""},
    {"osg::TexMat", "*", .target = "Matrix"},

    {"osg::AlphaFunc", "comparisonFunc", .target = "Function"},
    {"osg::BlendFunc", "source", .target = "SourceRGB+SourceAlpha"},
    {"osg::BlendFunc", "destination", .target = "DestinationRGB+DestinationAlpha"},
    {"osg::BlendEquation", "equation", .target = "EquationRGB+EquationAlpha"},
    {"osg::ClipPlane", "plane", .target = "ClipPlane"},
    {"osg::Depth", "range", .target = "ZNear ZFar"},
    {"osg::PolygonMode", "mode", "Mode", read_polygon_mode},
    {"osg::Scissor", "x", .target = "Area[0]"},
    {"osg::Scissor", "y", .target = "Area[1]"},
    {"osg::Scissor", "width", .target = "Area[2]"},
    {"osg::Scissor", "height", .target = "Area[3]"},
    {"osg::Viewport", "x", .target = "Area[0]"},
    {"osg::Viewport", "y", .target = "Area[1]"},
    {"osg::Viewport", "width", .target = "Area[2]"},
    {"osg::Viewport", "height", .target = "Area[3]"},
    {0},
};

const lr_dotosg_rules lr_dotosg_attribute_rules = {words, NULL};
