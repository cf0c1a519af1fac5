// The .ive records of osgSim's and osgFX's classes.
#include "formats/osg/codecs/ive/records.h"

enum { BLINK_SEQUENCE = 0x100001, LIGHT_POINT = 0x100006, EFFECT = 0x1000002 };

static void read_switch_sets(lr_ive *in, lr_osg_object *node, const lr_ive_step *step)
{
    uint32_t children = lr_osg_get(node, "Children").count;
    for (uint32_t left = lr_cursor_u32(&in->cursor); left && children && !lr_ive_stopped(in); left--)
        lr_osg_append(in->document, node, step->field, lr_ive_numbers(in, LR_OSG_UINT8, children));
}

static void read_light_point(lr_ive *in, lr_osg_object *node, const lr_ive_step *step)
{
    (void)step;
    lr_ive_expect(in, LIGHT_POINT);
    lr_osg_light_point point = {.on = lr_cursor_u8(&in->cursor)};
    lr_osg_doubles(lr_ive_numbers(in, LR_OSG_FLOAT, 3), 0, 3, point.position);
    lr_osg_doubles(lr_ive_numbers(in, LR_OSG_FLOAT, 4), 0, 4, point.color);
    point.intensity = lr_cursor_float(&in->cursor);
    point.radius = lr_cursor_float(&in->cursor);
    if (lr_cursor_u8(&in->cursor)) point.sector = lr_ive_record_of_family(in, LR_IVE_SECTOR);
    if (lr_cursor_u8(&in->cursor)) point.blinks = lr_ive_record_of_tag(in, BLINK_SEQUENCE);
    point.blending = lr_cursor_i32(&in->cursor);
    lr_osg_add_light_point(in->document, node, &point);
}

static void read_pulse(lr_ive *in, lr_osg_object *sequence, const lr_ive_step *step)
{
    lr_ive_store(in, sequence, step, lr_osg_of_number(lr_cursor_double(&in->cursor)));
    for (int i = 0; i < 4; i++) lr_ive_store(in, sequence, step, lr_osg_of_number(lr_cursor_float(&in->cursor)));
}

static void read_base_time(lr_ive *in, lr_osg_object *sequence, const lr_ive_step *step)
{
    double time = lr_cursor_double(&in->cursor);
    lr_osg_object *group = time != 0 ? lr_osg_create(in->document, "osgSim::SequenceGroup") : NULL;
    lr_osg_set_number(in->document, group, "BaseTime", time);
    lr_ive_store(in, sequence, step, lr_osg_of_object(group));
}

// Other formats hold only the image's name.
static void read_lighting_map(lr_ive *in, lr_osg_object *effect, const lr_ive_step *step)
{
    lr_ive_read_image(in, effect, step);
    lr_osg_object *image = lr_osg_object_of(lr_osg_peek_field(effect, step->field));
    lr_osg_set(in->document, effect, step->field, lr_osg_get(image, "FileName"));
}

static void read_shape_attribute(lr_ive *in, lr_osg_object *list, const lr_ive_step *step)
{
    enum { INTEGER = 1, REAL, TEXT };
    lr_osg_value name = lr_ive_string(in), value = {0};
    int32_t type = lr_cursor_i32(&in->cursor);
    if (type == INTEGER) value = lr_osg_of_number(lr_cursor_i32(&in->cursor));
    if (type == REAL) value = lr_osg_of_number(lr_cursor_double(&in->cursor));
    if (type == TEXT && lr_cursor_u8(&in->cursor)) value = lr_ive_string(in);
    lr_ive_store(in, list, step, LR_OSG_RECORD(in->document, name, lr_osg_of_number(type), value));
}

// clang-format off
const lr_ive_record lr_ive_simulation_records[] = {
    RECORD(0x100008, NODE, "osgSim::MultiSwitch", BASE(LR_IVE_TAG_GROUP),
        BYTE("NewChildDefaultValue"), UINT("ActiveSwitchSet"), CALL(read_switch_sets, "Values")),
    RECORD(0x100009, NODE, "osgSim::VisibilityGroup", BASE(LR_IVE_TAG_GROUP),
        SHARED(NODE, "VisibilityVolume"), UINT("VolumeIntersectionMask"), FLOATS(1, "SegmentLength")),
    RECORD(0x100007, NODE, "osgSim::LightPointNode", BASE(LR_IVE_TAG_NODE),
        FLOATS(1, "MinPixelSize"), FLOATS(1, "MaxPixelSize"), FLOATS(1, "MaxVisibleDistance2"),
        BYTE("PointSprite", .since = 24), CALL(read_light_point, NULL, .many = true)),
    RECORD(BLINK_SEQUENCE, OTHER, "osgSim::BlinkSequence", OBJECT,
        CALL(read_pulse, "PulseData", .many = true), DOUBLES(1, "PhaseShift"), CALL(read_base_time, "SequenceGroup")),
    RECORD(0x100002, SECTOR, "osgSim::AzimElevationSector", FLOATS(3, "ElevationRange"), FLOATS(3, "AzimRange")),
    RECORD(0x100003, SECTOR, "osgSim::ElevationSector", FLOATS(3, "ElevationRange")),
    RECORD(0x100004, SECTOR, "osgSim::AzimSector", FLOATS(3, "AzimRange")),
    RECORD(0x100005, SECTOR, "osgSim::ConeSector", FLOATS(3, "Axis"), FLOATS(2, "Angle")),
    RECORD(0x10000A, SECTOR, "osgSim::DirectionalSector", FLOATS(3, "Direction"),
        FLOATS(1, "HorizLobeAngle"), FLOATS(1, "VertLobeAngle"), FLOATS(1, "LobeRollAngle"), FLOATS(1, "FadeAngle")),
    RECORD(LR_IVE_TAG_SHAPE_ATTRIBUTES, OTHER, "osgSim::ShapeAttributeList",
        CALL(read_shape_attribute, "Attributes", .many = true)),

    RECORD(0x1000001, NODE, "osgFX::MultiTextureControl", BASE(LR_IVE_TAG_GROUP), ROWS(FLOAT, 1, "TextureWeights")),
    RECORD(EFFECT, BASE, NULL, BASE(LR_IVE_TAG_GROUP), BYTE("Enabled"), INT("SelectedTechnique")),
    RECORD(0x1000003, NODE, "osgFX::AnisotropicLighting", BASE(EFFECT),
        CALL(read_lighting_map, "LightingMap"), INT("LightNumber")),
    RECORD(0x1000004, NODE, "osgFX::BumpMapping", BASE(EFFECT),
        INT("LightNumber"), INT("DiffuseTextureUnit"), INT("NormalMapTextureUnit"),
        INNER(LR_IVE_TAG_TEXTURE_2D, "OverrideDiffuseTexture"), INNER(LR_IVE_TAG_TEXTURE_2D, "OverrideNormalMapTexture")),
    RECORD(0x1000005, NODE, "osgFX::Cartoon", BASE(EFFECT),
        FLOATS(4, "OutlineColor"), FLOATS(1, "OutlineLineWidth"), INT("LightNumber")),
    RECORD(0x1000006, NODE, "osgFX::Scribe", BASE(EFFECT), FLOATS(4, "WireframeColor"), FLOATS(1, "WireframeLineWidth")),
    {0},
};
// clang-format on
