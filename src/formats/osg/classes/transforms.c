// Transforms, billboards and animation paths.
#include "formats/osg/classes/classes.h"
#include "formats/osg/extras/amendments.h"
#include "math/matrix.h"

#include <float.h>

lr_node *lr_osg_make_transform(lr_osg_import *import, const lr_osg_object *object, lr_mat4 matrix)
{
    double *m = matrix.m, w = m[15];
    if (w != 1 && w != 0)
        for (size_t i = 0; i < 16; i++) m[i] /= w;
    if (fabs(m[3]) + fabs(m[7]) + fabs(m[11]) > 1e-6 || w == 0)
        lr_reader_warn(import->reader, LR_ERROR_UNSUPPORTED, "the perspective part of a transform's matrix is ignored");
    m[3] = m[7] = m[11] = 0;
    m[15] = 1;
    lr_node *node = lr_transform_create(import->context);
    if (!node) return NULL;
    lr_transform_of(node)->absolute = lr_osg_get_bool(object, "ReferenceFrame");
    if (!lr_transform_set_matrix(node, matrix)) {
        lr_reader_warn(import->reader, LR_ERROR_DAMAGED, "a transform whose matrix is not finite is hidden");
        node->mask = 0;
    }
    return node;
}

static lr_node *make_plain_transform(lr_osg_import *import, lr_osg_object *object)
{
    return lr_osg_make_transform(import, object, lr_mat4_identity());
}

lr_node *lr_osg_make_matrix_transform(lr_osg_import *import, lr_osg_object *object)
{
    lr_reader_touch(import->reader, sizeof(lr_mat4));
    return lr_osg_make_transform(import, object, lr_osg_get_mat4(object, "Matrix"));
}

static lr_node *make_posed_transform(lr_osg_import *import, lr_osg_object *object)
{
    lr_pose pose = {
        lr_osg_get_vec3(object, "Position"), lr_quat_normalize(lr_osg_get_quat(object, "Attitude")), {1, 1, 1}};
    if (lr_osg_get(object, "Scale").kind) pose.scale = lr_osg_get_vec3(object, "Scale");
    lr_node *node = make_plain_transform(import, object);
    return lr_osg_unless_refused(node, node && lr_transform_set_pivot(node, lr_osg_get_vec3(object, "PivotPoint")) &&
                                           lr_transform_set_pose(node, pose));
}

static lr_node *make_auto_transform(lr_osg_import *import, lr_osg_object *object)
{
    lr_auto_transform_desc desc = lr_default_auto_transform_desc();
    desc.pose = (lr_pose){lr_osg_get_vec3(object, "Position"), lr_quat_normalize(lr_osg_get_quat(object, "Rotation")),
                          lr_osg_get_vec3(object, "Scale")};
    desc.pivot = lr_osg_get_vec3(object, "PivotPoint");
    desc.rotation = (lr_auto_rotation)lr_osg_get_int(object, "AutoRotateMode");
    desc.scale_to_screen = lr_osg_get_bool(object, "AutoScaleToScreen");
    desc.min_scale = lr_osg_get_number(object, "MinimumScale");
    desc.max_scale = fmin(lr_osg_get_number(object, "MaximumScale"), DBL_MAX);
    desc.transition = lr_osg_get_number(object, "AutoScaleTransitionWidthRatio");
    lr_osg_read_amendment(import, object, &lr_osg_axis_amendment, &desc);
    return lr_auto_transform_create(import->context, &desc);
}

static lr_node *make_billboard(lr_osg_import *import, lr_osg_object *object)
{
    lr_billboard_desc desc = {(lr_billboard_mode)lr_osg_get_int(object, "Mode"), lr_osg_get_vec3(object, "Axis"),
                              lr_osg_get_vec3(object, "Normal")};
    lr_node *node = lr_osg_with_children(import, object, lr_billboard_create(import->context, &desc));
    lr_osg_value positions = lr_osg_get(object, "PositionList");
    for (size_t i = 0; node && i < node->child_count; i++)
        lr_osg_check(import, object, lr_billboard_set_position(node, i, lr_osg_vec3(positions, 3 * i)));
    return node;
}

// NULL also for a path with no keys.
static lr_path *import_path(lr_osg_import *import, lr_osg_object *object)
{
    enum { KEY_NUMBERS = sizeof(lr_path_key) / sizeof(double) };
    static const lr_loop loops[] = {LR_LOOP_SWING, LR_LOOP_REPEAT, LR_LOOP_ONCE};
    lr_osg_value numbers = lr_osg_get(object, "TimeControlPointMap");
    size_t count = numbers.count / KEY_NUMBERS;
    if (!count || object->made) return count ? object->made : NULL;
    const lr_path_key *keys = numbers.numbers;
    if (numbers.kind != LR_OSG_DOUBLE || (uintptr_t)keys % _Alignof(lr_path_key)) {
        double *copy = lr_osg_allocate(import->document, count, sizeof *keys);
        if (!copy) return lr_osg_import_fail_memory(import), NULL;
        lr_osg_doubles(numbers, 0, count * KEY_NUMBERS, copy);
        keys = (const void *)copy;
    }
    lr_loop loop = loops[LR_CLAMP(lr_osg_get_int(object, "LoopMode"), 0, 2)];
    object->made = lr_osg_keep(import, lr_path_create(import->context, keys, count, loop));
    lr_osg_check(import, object, object->made);
    return object->made;
}

static bool follow_path(lr_osg_import *import, lr_osg_object *object, void *target)
{
    lr_node *node = target;
    lr_path *path = import_path(import, lr_osg_get_object(object, "AnimationPath"));
    object->taken = path && !lr_osg_get_bool(object, "Pause");
    if (!object->taken) return true;
    if (!lr_transform_follow(node, path, lr_osg_get_number(object, "TimeMultiplier"),
                             lr_osg_get_number(object, "TimeOffset")))
        return false;
    lr_transform_of(node)->inverse_path = lr_osg_get_bool(object, "UseInverseMatrix");
    return lr_transform_set_pivot(node, lr_osg_get_vec3(object, "PivotPoint"));
}

// The scene has one kind of absolute frame.
static void leave_frame(lr_osg_survey *survey, const lr_osg_object *object)
{
    if (lr_osg_get_bool(object, "ReferenceFrame")) lr_osg_leave_exact(survey, "ReferenceFrame", lr_osg_of_number(1));
}

// clang-format off
const lr_osg_class lr_osg_transform_classes[] = {
    LR_OSG_CLASS("osg::Transform", "osg::Node osg::Group", .make_node = make_plain_transform,
                 .leave = leave_frame, LR_OSG_FIELDS(
        LR_OSG_PLAIN("ReferenceFrame", "enum", .names = LR_OSG_FRAMES))),
    LR_OSG_CLASS("osg::MatrixTransform", "osg::Node osg::Group osg::Transform",
                 .make_node = lr_osg_make_matrix_transform, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Matrix", "matrix", LR_OSG_IDENTITY))),
    LR_OSG_CLASS("osg::PositionAttitudeTransform", "osg::Node osg::Group osg::Transform",
                 .make_node = make_posed_transform, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Position", "double3"),
        LR_OSG_PLAIN("Attitude", "double4", "0 0 0 1"),
        LR_OSG_PLAIN("Scale", "double3", "1 1 1"),
        LR_OSG_PLAIN("PivotPoint", "double3"))),
    LR_OSG_CLASS("osg::CameraView", "osg::Node osg::Group osg::Transform",
                 .make_node = make_posed_transform, .saved_as = "osg::PositionAttitudeTransform", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Position", "double3"),
        LR_OSG_PLAIN("Attitude", "double4", "0 0 0 1"),
        LR_OSG_PLAIN("FieldOfView", "double", "60"),
        LR_OSG_PLAIN("FieldOfViewMode", "enum", "VERTICAL", "UNCONSTRAINED HORIZONTAL VERTICAL"),
        LR_OSG_PLAIN("FocalLength", "double"))),
    LR_OSG_CLASS("osg::AutoTransform", "osg::Node osg::Group osg::Transform",
                 .make_node = make_auto_transform, LR_OSG_FIELDS(
        LR_OSG_PLAIN("MinimumScale", "double"),
        LR_OSG_PLAIN("MaximumScale", "double", "1.7976931348623157e308"),
        LR_OSG_PLAIN("Position", "double3"),
        LR_OSG_PLAIN("Scale", "double3", "1 1 1"),
        LR_OSG_PLAIN("PivotPoint", "double3"),
        LR_OSG_PLAIN("AutoUpdateEyeMovementTolerance", "float"),
        LR_OSG_PLAIN("AutoRotateMode", "enum", .names = "NO_ROTATION ROTATE_TO_SCREEN ROTATE_TO_CAMERA"),
        LR_OSG_PLAIN("AutoScaleToScreen", "bool"),
        LR_OSG_PLAIN("Rotation", "double4", "0 0 0 1"),
        LR_OSG_PLAIN("AutoScaleTransitionWidthRatio", "float", "0.25"))),
    LR_OSG_CLASS("osg::Billboard", "osg::Node osg::Geode", .make_node = make_billboard, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Mode", "enum", "AXIAL_ROT", "POINT_ROT_EYE POINT_ROT_WORLD AXIAL_ROT"),
        LR_OSG_PLAIN("Axis", "float3", "0 0 1"),
        LR_OSG_PLAIN("Normal", "float3", "0 -1 0"),
        LR_OSG_USER("PositionList", "[ double3 ]"))),
    LR_OSG_CLASS("osg::AnimationPath", LR_OSG_FIELDS(
        LR_OSG_USER("TimeControlPointMap", "[? Time double { Position double3 Rotation double4 Scale double3 } ]"),
        LR_OSG_PLAIN("LoopMode", "enum", "LOOP", "SWING LOOP NO_LOOPING"))),
    LR_OSG_CLASS("osg::AnimationPathCallback", "osg::NodeCallback", .apply = follow_path, LR_OSG_FIELDS(
        LR_OSG_PLAIN("AnimationPath", "object?"),
        LR_OSG_PLAIN("PivotPoint", "double3"),
        LR_OSG_PLAIN("UseInverseMatrix", "bool"),
        LR_OSG_PLAIN("TimeOffset", "double"),
        LR_OSG_PLAIN("TimeMultiplier", "double", "1"),
        LR_OSG_PLAIN("Pause", "bool"))),
    {0},
};
// clang-format on
