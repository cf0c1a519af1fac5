// The .ive records of objects, the core nodes, and their callbacks.
#include "formats/osg/codecs/ive/records.h"

enum {
    GEODE = 0x6,
    TRANSFORM = 0x13,
    ANIMATION_PATH = 0x15,
    OCCLUDER = 0x19,
    POLYGON = 0x20,
    ELLIPSOID = 0x24,
    PATH_CALLBACK = 0x51,
};

static void read_variance(lr_ive *in, lr_osg_object *object, const lr_ive_step *step)
{
    uint8_t code = lr_cursor_u8(&in->cursor); // Static and dynamic are the other way round in a document.
    if (code < 2) lr_ive_store(in, object, step, lr_osg_of_number(1 - code));
}

static void read_user_data(lr_ive *in, lr_osg_object *object, const lr_ive_step *step)
{
    lr_osg_object *data = NULL;
    switch (lr_cursor_u32(&in->cursor)) {
    case LR_IVE_TAG_NODE: data = lr_ive_shared(in, LR_IVE_NODE); break;
    case LR_IVE_TAG_STATE_SET: data = lr_ive_shared(in, LR_IVE_STATE_SET); break;
    case LR_IVE_TAG_ATTRIBUTE: data = lr_ive_shared(in, LR_IVE_ATTRIBUTE); break;
    case LR_IVE_TAG_DRAWABLE: data = lr_ive_shared(in, LR_IVE_DRAWABLE); break;
    case LR_IVE_TAG_SHAPE_ATTRIBUTES: data = lr_ive_record_of_tag(in, LR_IVE_TAG_SHAPE_ATTRIBUTES); break;
    default: break; // The writer could not store it.
    }
    lr_ive_store(in, object, step, lr_osg_of_object(data));
}

// Most nodes have the usual value, and a million of them should not each store it.
static void read_unless_usual(lr_ive *in, lr_osg_object *node, const lr_ive_step *step)
{
    lr_osg_value value = lr_ive_numbers(in, step->argument, 1);
    if (lr_osg_number(value, 0) != lr_osg_get_number(node, step->field)) lr_ive_store(in, node, step, value);
}

static void refuse_event_callback(lr_ive *in, lr_osg_object *node, const lr_ive_step *step)
{
    (void)node, (void)step;
    lr_ive_fail(in, LR_ERROR_UNSUPPORTED, "osgVolume callbacks are not supported, and this format cannot skip them");
}

static void read_switch_values(lr_ive *in, lr_osg_object *node, const lr_ive_step *step)
{
    lr_ive_store(in, node, step, lr_ive_numbers(in, LR_OSG_UINT8, lr_osg_get(node, "Children").count));
}

static void reset_center(lr_ive *in, lr_osg_object *node, const lr_ive_step *step)
{
    (void)step;
    lr_osg_reset_user_center(in->document, node);
}

static void read_file_names(lr_ive *in, lr_osg_object *node, const lr_ive_step *step)
{
    (void)step;
    lr_osg_value names = {0};
    for (uint32_t left = lr_cursor_u32(&in->cursor); left && !lr_ive_stopped(in); left--)
        lr_osg_push(in->document, &names, lr_ive_string(in));
    lr_osg_set_file_names(in->document, node, names);
}

// All the offsets, then all the scales. A document has them in pairs.
static void read_priorities(lr_ive *in, lr_osg_object *node, const lr_ive_step *step)
{
    (void)step;
    lr_osg_value offsets = lr_ive_rows(in, LR_OSG_FLOAT, 1), scales = lr_ive_rows(in, LR_OSG_FLOAT, 1), pairs = {0};
    for (size_t i = 0; i < LR_MIN(offsets.count, scales.count); i++) {
        lr_osg_push(in->document, &pairs, lr_osg_of_number(lr_osg_number(offsets, i)));
        lr_osg_push(in->document, &pairs, lr_osg_of_number(lr_osg_number(scales, i)));
    }
    lr_osg_value names = lr_osg_item(lr_osg_get(node, "RangeDataList"), 0);
    lr_osg_set(in->document, node, "RangeDataList", LR_OSG_RECORD(in->document, names, pairs));
}

static void read_attachment(lr_ive *in, lr_osg_object *camera, const lr_ive_step *step)
{
    enum { PACKED_DEPTH_STENCIL = 2 }; // Version 36 put it in the middle of the list.
    (void)step;
    lr_osg_attachment attachment = {.component = lr_cursor_i32(&in->cursor)};
    attachment.component += in->version < 36 && attachment.component >= PACKED_DEPTH_STENCIL;
    attachment.internal_format = lr_cursor_u32(&in->cursor);
    if (lr_cursor_u8(&in->cursor)) attachment.image = lr_ive_record_of_tag(in, LR_IVE_TAG_IMAGE);
    if (lr_cursor_u8(&in->cursor)) attachment.texture = lr_ive_shared(in, LR_IVE_ATTRIBUTE);
    attachment.level = lr_cursor_u32(&in->cursor);
    attachment.face = lr_cursor_u32(&in->cursor);
    attachment.mipmaps = lr_cursor_u8(&in->cursor);
    lr_osg_add_attachment(in->document, camera, &attachment);
}

static void read_polygon(lr_ive *in, lr_osg_object *occluder, const lr_ive_step *step)
{
    lr_ive_expect(in, POLYGON);
    lr_ive_store(in, occluder, step, lr_ive_rows(in, LR_OSG_FLOAT, 3));
}

// Here the flag has four bytes.
static void read_path(lr_ive *in, lr_osg_object *callback, const lr_ive_step *step)
{
    if (lr_cursor_u32(&in->cursor))
        lr_ive_store(in, callback, step, lr_osg_of_object(lr_ive_record_of_tag(in, ANIMATION_PATH)));
}

// clang-format off
#define GROUP BASE(LR_IVE_TAG_GROUP)
#define CHILDREN SHARED(NODE, "Children", .many = true)
#define CENTER FLOATS(3, "UserCenter", .total = 4)
#define RADIUS(...) FLOATS(1, "UserCenter", .first = 3, .total = 4, __VA_ARGS__)

const lr_ive_record lr_ive_node_records[] = {
    RECORD(LR_IVE_TAG_OBJECT, BASE, NULL,
        STRING("Name", .since = 12), CALL(read_variance, "DataVariance"),
        CALL(read_user_data, "UserData", .optional = true, .since = 31)),
    RECORD(LR_IVE_TAG_NODE, NODE, "osg::Node", OBJECT,
        STRING("Name", .before = 12), CALL(read_unless_usual, "CullingActive", LR_OSG_UINT8),
        STRING("Descriptions", .many = true), SHARED(STATE_SET, "StateSet", .optional = true),
        INNER(PATH_CALLBACK, "UpdateCallback", .optional = true),
        INNER(LR_IVE_TAG_CLUSTER_CULLING, "CullCallback", .optional = true, .since = 6),
        CALL(refuse_event_callback, NULL, .optional = true, .since = 39),
        FLOATS(4, "InitialBound", .optional = true, .since = 10), CALL(read_unless_usual, "NodeMask", LR_OSG_UINT32)),
    RECORD(LR_IVE_TAG_GROUP, NODE, "osg::Group", BASE(LR_IVE_TAG_NODE), CHILDREN),
    RECORD(GEODE, NODE, "osg::Geode", BASE(LR_IVE_TAG_NODE), SHARED(DRAWABLE, "Children", .many = true)),
    RECORD(0x10, NODE, "osg::Billboard", BASE(GEODE),
        INT("Mode"), FLOATS(3, "Axis"), FLOATS(3, "Normal"), ROWS(FLOAT, 3, "PositionList")),

    RECORD(0x4, NODE, "osg::MatrixTransform", GROUP, DOUBLES(16, "Matrix")),
    RECORD(TRANSFORM, NODE, "osg::Transform", GROUP, INT("ReferenceFrame")),
    RECORD(0x14, NODE, "osg::PositionAttitudeTransform", BASE(TRANSFORM),
        FLOATS(3, "Position"), FLOATS(4, "Attitude"), FLOATS(3, "Scale"), FLOATS(3, "PivotPoint")),
    RECORD(0x30, NODE, "osg::AutoTransform", BASE(TRANSFORM),
        FLOATS(3, "Position"), FLOATS(3, "PivotPoint"), FLOATS(1, "AutoUpdateEyeMovementTolerance"),
        INT("AutoRotateMode"), BYTE("AutoScaleToScreen"), FLOATS(1, "MinimumScale", .since = 25),
        FLOATS(1, "MaximumScale", .since = 25), FLOATS(1, "AutoScaleTransitionWidthRatio", .since = 25),
        FLOATS(4, "Rotation"), FLOATS(3, "Scale")),
    RECORD(0x22, NODE, "osgSim::DOFTransform", BASE(TRANSFORM), DOUBLES(16, "PutMatrix"),
        FLOATS(3, "MinHPR"), FLOATS(3, "MaxHPR"), FLOATS(3, "IncrementHPR"), FLOATS(3, "CurrentHPR"),
        FLOATS(3, "MinTranslate"), FLOATS(3, "MaxTranslate"), FLOATS(3, "IncrementTranslate"),
        FLOATS(3, "CurrentTranslate"),
        FLOATS(3, "MinScale"), FLOATS(3, "MaxScale"), FLOATS(3, "IncrementScale"), FLOATS(3, "CurrentScale"),
        BYTE("HPRMultOrder", .since = 11), UINT("LimitationFlags"), BYTE("AnimationOn")),
    RECORD(0x28, NODE, "osg::Camera", BASE(TRANSFORM),
        FLOATS(4, "ClearColor"), UINT("ClearMask"), SHARED(ATTRIBUTE, "ColorMask", .optional = true),
        SHARED(ATTRIBUTE, "Viewport", .optional = true), INT("TransformOrder"), DOUBLES(16, "ProjectionMatrix"),
        DOUBLES(16, "ViewMatrix"), INT("RenderOrder", .total = 2), INT("RenderTargetImplementation"), INT(NULL),
        UINT("DrawBuffer"), UINT("ReadBuffer"), CALL(read_attachment, NULL, .many = true)),
    RECORD(0x29, NODE, "osg::CameraView", BASE(TRANSFORM),
        FLOATS(3, "Position"), FLOATS(4, "Attitude"), DOUBLES(1, "FieldOfView"), INT("FieldOfViewMode"),
        DOUBLES(1, "FocalLength")),

    RECORD(0x16, NODE, "osg::Switch", GROUP, CALL(read_switch_values, "ValueList")),
    RECORD(0x12, NODE, "osg::Sequence", GROUP,
        FLOATS(1, "DefaultTime", .since = 22), ROWS(FLOAT, 1, "TimeList"), FLOATS(1, "LastFrameTime", .since = 22),
        INT("LoopMode"), INT("Begin"), INT("End"), FLOATS(1, "Speed"), INT("NumRepeats"), INT("Mode"),
        INT("Sync", .since = 22), INT("ClearOnStop", .since = 22)),
    RECORD(0x11, NODE, "osg::LOD", GROUP, CALL(reset_center, NULL),
        RADIUS(.since = 3), INT("CenterMode"), CENTER, INT("RangeMode", .since = 3), ROWS(FLOAT, 2, "RangeList")),
    RECORD(0x18, NODE, "osgSim::Impostor", BASE(0x11), FLOATS(1, "ImpostorThreshold")),
    RECORD(0x21, NODE, "osg::PagedLOD", BASE(LR_IVE_TAG_NODE),
        STRING("DatabasePath", .since = 6), RADIUS(), UINT("NumChildrenThatCannotBeExpired"),
        BYTE("DisableExternalChildrenPaging", .since = 41), CHILDREN, INT("CenterMode"), CENTER, INT("RangeMode"),
        ROWS(FLOAT, 2, "RangeList"), CALL(read_file_names, NULL),
        CALL(read_priorities, NULL, .since = 15)),
    RECORD(0x27, NODE, "osg::ProxyNode", BASE(LR_IVE_TAG_NODE),
        RADIUS(), INT("CenterMode"), CENTER, INT("LoadingExternalReferenceMode", .since = 45),
        CALL(read_file_names, NULL), CHILDREN),

    RECORD(0x8, NODE, "osg::LightSource", GROUP,
        INNER(LR_IVE_TAG_LIGHT, "Light", .optional = true), INT("ReferenceFrame")),
    RECORD(0x25, NODE, "osg::TexGenNode", GROUP,
        UINT("TextureUnit"), INNER(LR_IVE_TAG_TEXGEN, "TexGen", .optional = true)),
    RECORD(0x26, NODE, "osg::ClipNode", GROUP,
        INT("ReferenceFrame", .since = 37), INNER(LR_IVE_TAG_CLIP_PLANE, "ClipPlaneList", .many = true)),
    RECORD(0x23, NODE, "osg::CoordinateSystemNode", GROUP,
        STRING("Format"), STRING("CoordinateSystem"), INNER(ELLIPSOID, "EllipsoidModel", .optional = true)),
    RECORD(ELLIPSOID, OTHER, "osg::EllipsoidModel", OBJECT, DOUBLES(1, "RadiusEquator"), DOUBLES(1, "RadiusPolar")),
    RECORD(0x17, NODE, "osg::OccluderNode", GROUP, INNER(OCCLUDER, "Occluder", .optional = true)),
    RECORD(OCCLUDER, OTHER, "osg::ConvexPlanarOccluder", OBJECT,
        CALL(read_polygon, "Occluder"), CALL(read_polygon, "Holes", .many = true)),
    RECORD(0x31, NODE, "osg::OcclusionQueryNode", GROUP,
        BYTE("QueriesEnabled"), UINT("VisibilityThreshold"), INT("QueryFrameCount"), BYTE("DebugDisplay")),

    RECORD(PATH_CALLBACK, OTHER, "osg::AnimationPathCallback", OBJECT,
        FLOATS(3, "PivotPoint"), DOUBLES(1, "TimeOffset"), DOUBLES(1, "TimeMultiplier"),
        DOUBLES(2, NULL), CALL(read_path, "AnimationPath")), // The writer's own clock is dropped.
    RECORD(ANIMATION_PATH, OTHER, "osg::AnimationPath", OBJECT, INT("LoopMode"), ROWS(FLOAT, 11, "TimeControlPointMap")),
    RECORD(LR_IVE_TAG_CLUSTER_CULLING, OTHER, "osg::ClusterCullingCallback", OBJECT,
        FLOATS(3, "ControlPoint"), FLOATS(3, "Normal"), FLOATS(1, "Radius"), FLOATS(1, "Deviation")),
    {0},
};
// clang-format on
