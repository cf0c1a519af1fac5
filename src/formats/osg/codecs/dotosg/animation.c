// The .osg spelling of osgAnimation's and osgText's classes.
#include "formats/osg/codecs/dotosg/rules.h"

static lr_osg_value text_value(lr_dotosg *in, const char *text)
{
    return lr_osg_of_string(in->document, text, strlen(text));
}

// How many numbers a key of this type of channel has, with its time.
static size_t key_length(const char *type)
{
    if (!strncmp(type, "Vec", 3)) return 1 + (size_t)(type[3] - '0');
    return !strncmp(type, "Quat", 4) ? 5 : 2;
}

// The target is the channel's type. The oldest files give it with the keys.
static bool read_channel(lr_dotosg *in, lr_osg_object *animation, const char *type)
{
    lr_osg_value name = {0}, target = {0}, keys = {0};
    if (!lr_dotosg_enter(in)) return false;
    while (lr_dotosg_more(in)) {
        if (lr_dotosg_accept(in, "name")) {
            name = lr_dotosg_string(in);
        } else if (lr_dotosg_accept(in, "target")) {
            target = lr_dotosg_string(in);
        } else if (lr_dotosg_accept(in, "weight")) {
            lr_dotosg_token(in);
        } else if (lr_dotosg_accept(in, "Keyframes")) {
            if (lr_dotosg_upcoming(in) == '"')
                type = !strcmp(lr_osg_string(lr_dotosg_string(in)), "Quat") ? "QuatSphericalLinearChannel"
                                                                            : "Vec3LinearChannel";
            keys = lr_dotosg_rows(in, LR_OSG_DOUBLE, key_length(type), "key");
        } else {
            lr_dotosg_pass_over(in, animation);
        }
    }
    lr_osg_append(in->document, animation, "Channels",
                  LR_OSG_RECORD(in->document, text_value(in, type), name, target, keys));
    return true;
}

static bool read_influence(lr_dotosg *in, lr_osg_object *geometry, const char *field)
{
    lr_osg_value bone = lr_dotosg_string(in), weights = lr_dotosg_rows(in, LR_OSG_DOUBLE, 2, NULL);
    lr_osg_append(in->document, geometry, field, LR_OSG_RECORD(in->document, bone, weights));
    return true;
}

static bool read_morph_target(lr_dotosg *in, lr_osg_object *geometry, const char *field)
{
    double weight = 1;
    lr_osg_object *shape;
    if (!lr_dotosg_enter(in)) return false;
    while (lr_dotosg_more(in)) {
        if (lr_dotosg_accept(in, "weight"))
            lr_dotosg_number(in, &weight);
        else if (!lr_dotosg_object(in, &shape))
            lr_dotosg_pass_over(in, geometry);
        else if (shape)
            lr_osg_append(in->document, geometry, field,
                          LR_OSG_RECORD(in->document, lr_osg_of_number(weight), lr_osg_of_object(shape)));
    }
    return true;
}

// A string with a byte for each character, or a count and a block of code points.
static bool read_text(lr_dotosg *in, lr_osg_object *text, const char *field)
{
    const char *before = in->next;
    bool wide = lr_dotosg_enter(in);
    if (!in->failed) in->next = before;
    lr_osg_value characters = wide ? lr_dotosg_rows(in, LR_OSG_UINT32, 1, NULL) : lr_dotosg_string(in);
    if (!wide) characters = lr_osg_of_packed(LR_OSG_UINT8, lr_osg_string(characters), characters.count);
    lr_osg_set(in->document, text, field, lr_osg_of_characters(in->document, characters));
    return true;
}

// The target is the corner's number, as a digit.
static bool read_gradient_corner(lr_dotosg *in, lr_osg_object *text, const char *target)
{
    double color[4];
    if (lr_dotosg_numbers(in, color, 4) < 4) return false;
    lr_osg_set_part(in->document, text, lr_osg_key("ColorGradientCorners"), 16, 4 * (size_t)(target[0] - '0'), color,
                    4);
    return true;
}

#define CHANNEL(type)                                       \
    {                                                       \
        "osgAnimation::Animation", type, type, read_channel \
    }

static const lr_dotosg_rule words[] = {
    CHANNEL("DoubleLinearChannel"),
    CHANNEL("FloatLinearChannel"),
    CHANNEL("Vec2LinearChannel"),
    CHANNEL("Vec3LinearChannel"),
    CHANNEL("Vec4LinearChannel"),
    CHANNEL("QuatSphericalLinearChannel"),
    {"osgAnimation::Animation", "Channel", "Vec3LinearChannel", read_channel},
    {"osgAnimation::Animation", "num_channels", .target = ""},
    {"osgAnimation::AnimationManagerBase", "num_animations", .target = ""},
    {"osgAnimation::RigGeometry", "num_influences", .target = ""},
    {"osgAnimation::RigGeometry", "osgAnimation::VertexInfluence", "InfluenceMap", read_influence},
    {"osgAnimation::MorphGeometry", "num_morphTargets", .target = ""},
    {"osgAnimation::MorphGeometry", "MorphTarget", "MorphTargets", read_morph_target},

    {"osgText::TextBase", "text", "Text", read_text},
    {"osgText::TextBase", "fontResolution", .target = "FontSize"},
    {"osgText::Text", "backdropHorizontalOffset", .target = "BackdropOffset[0]"},
    {"osgText::Text", "backdropVerticalOffset", .target = "BackdropOffset[1]"},
    {"osgText::Text", "colorGradientTopLeft", "0", read_gradient_corner},
    {"osgText::Text", "colorGradientBottomLeft", "1", read_gradient_corner},
    {"osgText::Text", "colorGradientBottomRight", "2", read_gradient_corner},
    {"osgText::Text", "colorGradientTopRight", "3", read_gradient_corner},
    {0},
};

static const lr_dotosg_place places[] = {
    {"osgAnimation::AnimationManagerBase", "osgAnimation::Animation", "Animations", true},
    {"osgAnimation::UpdateMatrixTransform", "osgAnimation::StackedTransformElement", "StackedTransforms", true},
    {"osgAnimation::RigGeometry", "osg::Geometry", "SourceGeometry", false},
    {0},
};

const lr_dotosg_rules lr_dotosg_animation_rules = {words, places};
