// The .osg spelling of the core nodes, their callbacks, and shapes.
#include "formats/osg/codecs/dotosg/rules.h"

#include "base/number.h"
#include "base/text.h"

enum { LAST_SWITCH_CHILD = 65535 };

static bool read_description(lr_dotosg *in, lr_osg_object *node, const char *target)
{
    (void)target;
    bool several = lr_dotosg_upcoming(in) == '{';
    lr_osg_value lines = several ? lr_dotosg_strings(in) : LR_OSG_RECORD(in->document, lr_dotosg_string(in));
    for (size_t i = 0; i < lines.count; i++) lr_osg_append(in->document, node, "Descriptions", lines.items[i]);
    return true;
}

// The target is the part of UserCenter that follows.
static bool read_bound_part(lr_dotosg *in, lr_osg_object *node, const char *target)
{
    if (!lr_osg_get(node, "UserCenter").count) {
        lr_osg_reset_user_center(in->document, node);
        if (lr_osg_is(node, "osg::ProxyNode")) lr_osg_set_number(in->document, node, "CenterMode", 0);
    }
    if (strchr(target, '0')) lr_osg_set_number(in->document, node, "CenterMode", 1);
    return lr_dotosg_read_fields(in, node, target);
}

// The oldest files list the distances between the levels.
static bool read_range_edges(lr_dotosg *in, lr_osg_object *lod, const char *target)
{
    (void)target;
    lr_osg_value edges = lr_dotosg_rows(in, LR_OSG_DOUBLE, 1, NULL), ranges = {0};
    for (size_t i = 1; i + 1 < 2 * (size_t)edges.count; i++)
        lr_osg_push(in->document, &ranges, lr_osg_of_number(lr_osg_number(edges, i / 2)));
    lr_osg_set(in->document, lod, "RangeList", ranges);
    return true;
}

static bool read_file_names(lr_dotosg *in, lr_osg_object *node, const char *target)
{
    (void)target;
    lr_osg_set_file_names(in->document, node, lr_dotosg_strings(in));
    return true;
}

// The oldest files name the one child that is on.
static bool read_switch_value(lr_dotosg *in, lr_osg_object *node, const char *target)
{
    (void)target;
    bool all = lr_dotosg_accept(in, "ALL_CHILDREN_ON");
    lr_osg_value values = {0};
    if (!all && !lr_dotosg_accept(in, "ALL_CHILDREN_OFF") && lr_dotosg_upcoming(in) != '-') {
        size_t chosen = lr_dotosg_index(in, LAST_SWITCH_CHILD);
        values = lr_osg_of_numbers(in->document, LR_OSG_UINT8, NULL, chosen + 1);
        if (values.count) ((uint8_t *)values.numbers)[chosen] = 1;
    }
    lr_osg_set(in->document, node, "ValueList", values);
    lr_osg_set_number(in->document, node, "NewChildDefaultValue", all);
    return true;
}

static bool read_attachment(lr_dotosg *in, lr_osg_object *camera, const char *target)
{
    lr_osg_attachment attachment = {0};
    lr_osg_object *texture;
    if (!lr_dotosg_value(in, lr_osg_field_of(camera, target)->names, &attachment.component) || !lr_dotosg_enter(in))
        return false;
    while (lr_dotosg_more(in)) {
        if (lr_dotosg_accept(in, "internalFormat"))
            lr_dotosg_number(in, &attachment.internal_format);
        else if (lr_dotosg_accept(in, "level"))
            lr_dotosg_number(in, &attachment.level);
        else if (lr_dotosg_accept(in, "face"))
            lr_dotosg_number(in, &attachment.face);
        else if (lr_dotosg_accept(in, "mipMapGeneration"))
            lr_dotosg_value(in, NULL, &attachment.mipmaps);
        else if (lr_dotosg_object(in, &texture))
            attachment.texture = texture;
        else
            lr_dotosg_pass_over(in, camera);
    }
    lr_osg_add_attachment(in->document, camera, &attachment);
    return true;
}

// It is hexadecimal, with no mark of that.
static bool read_buffer(lr_dotosg *in, lr_osg_object *camera, const char *field)
{
    char text[32];
    int64_t buffer;
    lr_token digits = lr_dotosg_token(in);
    const char *end = text + lr_print(text, sizeof text, "0x%.*s", LR_TOKEN_TEXT(digits));
    if (lr_parse_integer(text, end, &buffer) != end) return false;
    lr_osg_set_number(in->document, camera, field, (double)buffer);
    return true;
}

static bool read_hole(lr_dotosg *in, lr_osg_object *occluder, const char *target)
{
    (void)target;
    lr_osg_append(in->document, occluder, "Holes", lr_dotosg_rows(in, LR_OSG_DOUBLE, 3, NULL));
    return true;
}

static bool read_heights(lr_dotosg *in, lr_osg_object *field, const char *target)
{
    (void)target;
    lr_osg_object *heights = lr_osg_create_array(in->document, lr_dotosg_rows(in, LR_OSG_FLOAT, 1, NULL), 1);
    lr_osg_set_object(in->document, field, "Heights", heights);
    return true;
}

static const lr_dotosg_rule words[] = {
    {"osg::Node", "description", .read = read_description},
    {"osg::Node", "UpdateCallbacks", .target = "UpdateCallback"},
    {"osg::Node", "EventCallbacks", .target = "EventCallback"},
    {"osg::Node", "CullCallbacks", .target = "CullCallback"},
    {"osg::Node", "num_children", .target = ""},
    {"osg::Geode", "num_drawables", .target = ""},
    {"osg::Geode", "num_geosets", .target = ""},
    {"osg::Transform", "Type", .target = "DataVariance"},
    {"osg::AutoTransform", "autoRotateToScreen", .target = "AutoRotateMode"},
    {"osg::AutoTransform", "autoScaleTransistionWidthRatio", .target = "AutoScaleTransitionWidthRatio"},
    {"osg::Billboard", "Positions", .target = "PositionList"},
    {"osg::Switch", "value", .read = read_switch_value},

    {"osg::LOD", "Center", "UserCenter[0] UserCenter[1] UserCenter[2]", read_bound_part},
    {"osg::LOD", "Radius", "UserCenter[3]", read_bound_part},
    {"osg::LOD", "Ranges", .read = read_range_edges},
    {"osg::PagedLOD", "FileNameList", .read = read_file_names},
    {"osg::ProxyNode", "Center", "UserCenter[0] UserCenter[1] UserCenter[2]", read_bound_part},
    {"osg::ProxyNode", "Radius", "UserCenter[3]", read_bound_part},
    {"osg::ProxyNode", "ExtRefMode", .target = "LoadingExternalReferenceMode"},
    {"osg::ProxyNode", "FileNameList", .read = read_file_names},

    {"osg::Sequence", "frameTime", .target = "TimeList"},
    {"osg::Sequence", "interval", .target = "LoopMode Begin End"},
    {"osg::Sequence", "duration", .target = "Speed NumRepeats"},
    {"osg::AnimationPath", "ControlPoints", .target = "TimeControlPointMap"},

    {"osg::Camera", "renderOrder", .target = "RenderOrder[0]"},
    {"osg::Camera", "bufferComponent", "BufferAttachmentMap", read_attachment},
    {"osg::Camera", "renderTargetFallback", .target = ""},
    {"osg::Camera", "drawBuffer", "DrawBuffer", read_buffer},
    {"osg::Camera", "readBuffer", "ReadBuffer", read_buffer},
    {"osg::ConvexPlanarOccluder", "Hole", .read = read_hole},

    {"osg::HeightField", "NumColumnsAndRows", .target = "Area"},
    {"osg::HeightField", "Heights", .read = read_heights},
    {"osg::TessellationHints", "createFaces", .target = "CreateFrontFace CreateBackFace"},
    {"osg::TessellationHints", "createParts", .target = "CreateTop CreateBody CreateBottom"},
    {0},
};

static const lr_dotosg_place places[] = {
    {"osg::LightSource", "osg::Light", "Light", false},
    {"osg::TexGenNode", "osg::TexGen", "TexGen", false},
    {"osg::ClipNode", "osg::ClipPlane", "ClipPlaneList", true},
    {"osg::Camera", "osg::Viewport", "Viewport", false},
    {"osg::Camera", "osg::ColorMask", "ColorMask", false},
    {"osg::CoordinateSystemNode", "osg::EllipsoidModel", "EllipsoidModel", false},
    {"osg::OccluderNode", "osg::ConvexPlanarOccluder", "Occluder", false},
    {"osg::AnimationPathCallback", "osg::AnimationPath", "AnimationPath", false},
    {"osg::NodeCallback", "osg::NodeCallback", "NestedCallback", false},
    {"osg::Drawable", "osg::Shape", "Shape", false},
    {"osg::Drawable", "osg::ClusterCullingCallback", "CullCallback", false},
    {"osg::ShapeDrawable", "osg::TessellationHints", "TessellationHints", false},
    {"osg::CompositeShape", "osg::Shape", "Children", true},
    {0},
};

const lr_dotosg_rules lr_dotosg_node_rules = {words, places};
