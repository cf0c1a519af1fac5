// osgAnimation's classes.
#include "formats/osg/classes/classes.h"
#include "formats/osg/classes/animation/import.h"

#define BONE "osg::Node osg::Group osg::Transform osg::MatrixTransform"
#define GEOMETRY "osg::Node@154 osg::Drawable osg::Geometry"
#define UPDATER "osg::Callback osg::NodeCallback"
#define MANAGER "osg::NodeCallback osgAnimation::AnimationManagerBase"
#define ELEMENT "osgAnimation::StackedTransformElement"
#define ACTION "osgAnimation::Action"
#define STILL_UNIFORM "the uniform keeps its first value"

// A clip that plays once holds its last pose, as STAY does.
static void leave_play_mode(lr_osg_survey *survey, const lr_osg_object *object)
{
    enum { ONCE, STAY };
    if (lr_osg_get_integer(object, "PlayMode") == ONCE) lr_osg_leave_exact(survey, "PlayMode", lr_osg_of_number(STAY));
}

static void leave_unbound(lr_osg_survey *survey, const lr_osg_object *rig)
{
    lr_osg_leave(survey, "InfluenceMap", lr_osg_get(rig, "UnboundInfluences"));
}

// Each channel is a list of its type, name, target's name and keys. A key is a time and a value, and then for a cubic
// channel the two control points that lead to the next key.
#define KEYS(pattern, value) pattern " ( [ double " value " ] ) "
// clang-format off
#define CHANNELS "[ Type ?word { Name string TargetName string KeyFrameContainer " \
    KEYS("<DoubleCubic*", "double3") KEYS("|FloatCubic*", "float3") KEYS("|Vec2Cubic*", "float6") \
    KEYS("|Vec3Cubic*", "float9") KEYS("|Vec4Cubic*", "float12") KEYS("|Double*", "double") KEYS("|Float*", "float") \
    KEYS("|Vec2*", "float2") KEYS("|Vec3*", "float3") KEYS("|Vec4*", "float4") KEYS("|Quat*", "double4") \
    KEYS("|Matrix*", "matrix") "> } ]"

const lr_osg_class lr_osg_animation_classes[] = {
    LR_OSG_CLASS("osgAnimation::Animation", .leave = leave_play_mode, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Duration", "double"),
        LR_OSG_PLAIN("Weight", "float"),
        LR_OSG_PLAIN("StartTime", "double"),
        LR_OSG_PLAIN("PlayMode", "enum", "LOOP", "ONCE STAY LOOP PPONG"),
        LR_OSG_USER("Channels", CHANNELS))),
    LR_OSG_CLASS("osgAnimation::AnimationManagerBase", "osg::NodeCallback", .apply = lr_osg_apply_manager, LR_OSG_FIELDS(
        LR_OSG_USER("Animations", "[ object ]"),
        LR_OSG_PLAIN("AutomaticLink", "bool", "1"))),
    LR_OSG_CLASS("osgAnimation::BasicAnimationManager", MANAGER),
    LR_OSG_CLASS("osgAnimation::TimelineAnimationManager", MANAGER),
    LR_OSG_CLASS("osgAnimation::Skeleton", BONE, .make_node = lr_osg_make_skeleton, .saved_as = "osg::MatrixTransform"),
    LR_OSG_CLASS("osgAnimation::Bone", BONE, .make_node = lr_osg_make_bone, .saved_as = "osg::MatrixTransform", LR_OSG_FIELDS(
        LR_OSG_PLAIN("InvBindMatrixInSkeletonSpace", "matrix", LR_OSG_IDENTITY),
        LR_OSG_PLAIN("MatrixInSkeletonSpace", "matrix", LR_OSG_IDENTITY, .modelled = true))),
    LR_OSG_CLASS("osgAnimation::RigGeometry", GEOMETRY, .make_node = lr_osg_make_rig, .leave = leave_unbound, LR_OSG_FIELDS(
        LR_OSG_USER("InfluenceMap", "[ VertexInfluence string [ int float ] ]", .modelled = true),
        LR_OSG_PLAIN("SourceGeometry", "object?"),
        LR_OSG_PLAIN("RigTransformImplementation", "object?", .since = 145))),
    LR_OSG_CLASS("osgAnimation::MorphGeometry", GEOMETRY, .make_node = lr_osg_make_morphed, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Method", "enum", .names = "NORMALIZED RELATIVE"),
        LR_OSG_USER("MorphTargets", "[ MorphTarget float object ]"),
        LR_OSG_PLAIN("MorphNormals", "bool", "1"),
        LR_OSG_USER("VertexSource", "{ array }", .spelling = "VertexData", .modelled = true),
        LR_OSG_USER("NormalSource", "{ array }", .spelling = "NormalData", .modelled = true),
        LR_OSG_PLAIN("MorphTransformImplementation", "object?", .since = 147))),
    LR_OSG_CLASS("osgAnimation::UpdateMatrixTransform", UPDATER, .apply = lr_osg_apply_stack, LR_OSG_FIELDS(
        LR_OSG_USER("StackedTransforms", "[ object ]"))),
    LR_OSG_CLASS("osgAnimation::UpdateBone", UPDATER " osgAnimation::UpdateMatrixTransform"),
    LR_OSG_CLASS("osgAnimation::UpdateMorph", UPDATER, .apply = lr_osg_apply_morph_updater, LR_OSG_FIELDS(
        LR_OSG_PLAIN("TargetNames", "[- string ]"))),
    LR_OSG_CLASS("osgAnimation::UpdateSkeleton", UPDATER, .implied = true),
    LR_OSG_CLASS("osgAnimation::UpdateMaterial", "osg::Callback", .apply = lr_osg_apply_material_updater, .for_states = true),
    LR_OSG_CLASS("osgAnimation::UpdateRigGeometry", "osg::Callback osg::UpdateCallback", .implied = true),
    LR_OSG_CLASS("osgAnimation::UpdateMorphGeometry", "osg::Callback osg::UpdateCallback", .implied = true),
    LR_OSG_CLASS("osgAnimation::UpdateFloatUniform", "osg::Callback osg::UniformCallback", .loss = STILL_UNIFORM),
    LR_OSG_CLASS("osgAnimation::UpdateVec2fUniform", "osg::Callback osg::UniformCallback", .loss = STILL_UNIFORM),
    LR_OSG_CLASS("osgAnimation::UpdateVec3fUniform", "osg::Callback osg::UniformCallback", .loss = STILL_UNIFORM),
    LR_OSG_CLASS("osgAnimation::UpdateVec4fUniform", "osg::Callback osg::UniformCallback", .loss = STILL_UNIFORM),
    LR_OSG_CLASS("osgAnimation::UpdateMatrixfUniform", "osg::Callback osg::UniformCallback", .loss = STILL_UNIFORM),
    LR_OSG_CLASS(ELEMENT),
    LR_OSG_CLASS("osgAnimation::StackedTranslateElement", ELEMENT, LR_OSG_FIELDS(LR_OSG_PLAIN("Translate", "float3"))),
    LR_OSG_CLASS("osgAnimation::StackedScaleElement", ELEMENT, LR_OSG_FIELDS(LR_OSG_PLAIN("Scale", "float3", "1 1 1"))),
    LR_OSG_CLASS("osgAnimation::StackedQuaternionElement", ELEMENT, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Quaternion", "double4", "0 0 0 1"))),
    LR_OSG_CLASS("osgAnimation::StackedRotateAxisElement", ELEMENT, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Axis", "float3", "1 0 0"),
        LR_OSG_PLAIN("Angle", "double"))),
    LR_OSG_CLASS("osgAnimation::StackedMatrixElement", ELEMENT, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Matrix", "matrix", LR_OSG_IDENTITY))),
    LR_OSG_CLASS("osgAnimation::RigComputeBoundingBoxCallback", "osg::ComputeBoundingBoxCallback", .implied = true),
    LR_OSG_CLASS("osgAnimation::RigTransform"),
    LR_OSG_CLASS("osgAnimation::RigTransformSoftware", "osgAnimation::RigTransform", .implied = true),
    LR_OSG_CLASS("osgAnimation::RigTransformHardware", "osgAnimation::RigTransform", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Shader", "object?", .since = 152),
        LR_OSG_PLAIN("FirstVertexAttributeTarget", "uint", "11", .since = 152))),
    LR_OSG_CLASS("osgAnimation::MorphTransform"),
    LR_OSG_CLASS("osgAnimation::MorphTransformSoftware", "osgAnimation::MorphTransform", .implied = true),
    LR_OSG_CLASS("osgAnimation::MorphTransformHardware", "osgAnimation::MorphTransform", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Shader", "object?", .since = 152),
        LR_OSG_PLAIN("ReservedTextureUnit", "uint", "7", .since = 152))),
    LR_OSG_CLASS(ACTION, LR_OSG_FIELDS(LR_OSG_PLAIN("NumFrames", "uint", "25"), LR_OSG_PLAIN("Loop", "uint", "1"))),
    LR_OSG_CLASS("osgAnimation::ActionAnimation", ACTION),
    LR_OSG_CLASS("osgAnimation::ActionBlendIn", ACTION),
    LR_OSG_CLASS("osgAnimation::ActionBlendOut", ACTION),
    LR_OSG_CLASS("osgAnimation::ActionStripAnimation", ACTION),
    LR_OSG_CLASS("osgAnimation::Timeline", ACTION),
    {0},
};
// clang-format on
