// Dials, their blending, and the way their values reach a node.
#include "scene/animation/target.h"

#include "base/error.h"
#include "math/matrix.h"
#include "scene/animation/deformer.h"
#include "scene/clone.h"
#include "scene/kind.h"
#include "scene/variants.h"

#include <string.h>

// Only the node holds its link, so the link's end tells the target that the node is gone.
typedef struct link {
    lr_component component;
    lr_target *target;
} link;

static void dispose_target(lr_object *object)
{
    lr_target *target = (lr_target *)object;
    for (size_t i = 0; i < target->dials.count; i++) lr_free(object->context, target->dials.items[i].rest);
    LR_LIST_FREE(object->context, &target->dials);
}

static void dispose_link(lr_object *object)
{
    lr_target *target = ((link *)object)->target;
    if (target) target->node = NULL;
    lr_release(target);
}

static const lr_class target_class = {"animation target", dispose_target};

lr_target *lr_target_clone(lr_cloning *cloning, const lr_target *target)
{
    lr_target *copy = lr_copy_of(cloning, target);
    if (copy) return copy;
    copy = lr_note_copy(cloning, target, lr_object_create(target->object.context, &target_class, sizeof *copy));
    if (!copy) return NULL;
    copy->stacked = target->stacked;
    for (size_t i = 0; i < target->dials.count; i++) {
        lr_dial dial = target->dials.items[i];
        if (lr_target_add_dial(copy, dial.kind, dial.rest) < 0) return NULL;
        dial.rest = copy->dials.items[i].rest;
        dial.value = memcpy(copy->dials.items[i].value, dial.value, lr_dial_width(dial.kind) * sizeof *dial.value);
        copy->dials.items[i] = dial;
    }
    return copy;
}

bool lr_target_moves(const lr_target *target)
{
    for (size_t i = 0; target && i < target->dials.count; i++)
        if (lr_dial_moves(target->dials.items[i].kind)) return true;
    return false;
}

bool lr_dial_edits_state(const lr_dial *dial)
{
    return dial->kind == LR_DIAL_COLOR || (dial->field && (dial->field->group->owner == LR_FIELD_OF_MATERIAL ||
                                                           dial->field->group->owner == LR_FIELD_OF_TEXTURE));
}

// Materials are written to the node's state, and so is the front face when a scale starts or stops mirroring.
static bool clone_link(const lr_component *component, lr_node *copy, lr_cloning *cloning)
{
    lr_target *target = lr_target_clone(cloning, ((const link *)component)->target);
    link *made = target ? lr_duplicate_component(component, sizeof *made, copy) : NULL;
    if (!made) return false;
    made->target = lr_retain(target);
    target->node = copy;
    bool edits_state = false;
    for (size_t i = 0; i < target->dials.count; i++)
        edits_state |= lr_dial_edits_state(&target->dials.items[i]) || target->dials.items[i].kind == LR_DIAL_SCALE;
    return !edits_state ||
           lr_clone_state_too(cloning, lr_state_without_variant(((const link *)component)->target->node));
}

static const lr_component_class link_class = {
    .base = {"animation link", dispose_link}, .clone = clone_link, .ignores_mesh = true};

lr_target *lr_target_find(const lr_node *node)
{
    const link *found = lr_node_component(node, &link_class);
    return found ? found->target : NULL;
}

lr_target *lr_target_of(lr_node *node)
{
    lr_target *target = lr_target_find(node);
    if (target) return target;
    link *made = lr_object_create(node->object.context, &link_class.base, sizeof *made);
    if (!made) return NULL;
    made->target = lr_object_create(node->object.context, &target_class, sizeof *made->target);
    if (made->target && lr_node_add_component(node, &made->component)) {
        target = made->target;
        target->node = node;
    }
    lr_release(made);
    return target;
}

size_t lr_dial_width(lr_dial_kind kind)
{
    static const uint8_t widths[] = {3, 4, 3, 1, 4, LR_FIELD_WIDTH, 1, 16};
    return widths[kind];
}

int lr_target_add_dial(lr_target *target, lr_dial_kind kind, const double *rest)
{
    lr_context *context = target->object.context;
    size_t width = lr_dial_width(kind);
    double *block = lr_allocate(context, 2 * width, sizeof *block);
    if (!block || !LR_PUSH(context, &target->dials, (lr_dial){.kind = kind, .rest = block, .value = block + width})) {
        lr_free(context, block);
        lr_refuse_memory(context);
        return -1;
    }
    memcpy(block, rest, width * sizeof *block);
    memcpy(block + width, rest, width * sizeof *block);
    return (int)target->dials.count - 1;
}

lr_pose lr_present_pose(const lr_node *node)
{
    const lr_transform *transform = lr_transform_of(node);
    if (transform->pose) return *transform->pose;
    lr_pose pose;
    lr_mat4_decompose(transform->matrix, &pose.position, &pose.rotation, &pose.scale);
    return pose;
}

static void *part_of(lr_pose *pose, lr_dial_kind kind)
{
    if (kind == LR_DIAL_ROTATION) return &pose->rotation;
    return kind == LR_DIAL_POSITION ? &pose->position : &pose->scale;
}

static lr_color present_color(const lr_node *node)
{
    const lr_color *color = lr_state_color(lr_state_without_variant(node));
    return color ? *color : lr_default_material().diffuse;
}

static void read_property(const lr_node *node, lr_dial_kind kind, uint32_t morph, double *value)
{
    if (kind == LR_DIAL_MORPH) {
        const lr_deformer *deformer = lr_morphed_under(node);
        value[0] = deformer && morph < deformer->morphs.count ? deformer->morphs.items[morph].weight : 0;
    } else if (kind == LR_DIAL_COLOR) {
        lr_color color = present_color(node);
        memcpy(value, (double[]){color.r, color.g, color.b, color.a}, 4 * sizeof *value);
    } else {
        lr_pose pose = lr_present_pose(node);
        memcpy(value, part_of(&pose, kind), lr_dial_width(kind) * sizeof *value);
    }
}

int lr_target_dial_for(lr_target *target, lr_animated property, uint32_t morph)
{
    lr_dial_kind kind = (lr_dial_kind)property;
    for (size_t i = 0; i < target->dials.count; i++)
        if (target->dials.items[i].kind == kind && target->dials.items[i].morph == morph) return (int)i;
    double rest[4] = {0};
    if (!target->stacked || !lr_dial_moves(kind))
        read_property(target->node, kind, morph, rest);
    else // A new step at the inner end of a stack changes nothing at rest.
        memcpy(rest, part_of((lr_pose[]){lr_default_pose()}, kind), lr_dial_width(kind) * sizeof *rest);
    int dial = lr_target_add_dial(target, kind, rest);
    if (dial >= 0) target->dials.items[dial].morph = morph;
    return dial;
}

lr_dial *lr_find_field_dial(const lr_target *target, const lr_field *field, int unit)
{
    if (field->group->owner != LR_FIELD_OF_TEXTURE) unit = 0;
    for (size_t i = 0; target && i < target->dials.count; i++)
        if (target->dials.items[i].field == field && target->dials.items[i].unit == unit)
            return &target->dials.items[i];
    return NULL;
}

int lr_target_dial_for_field(lr_target *target, const lr_field *field, int unit)
{
    const lr_dial *known = lr_find_field_dial(target, field, unit);
    if (known) return (int)(known - target->dials.items);
    if (field->group->owner != LR_FIELD_OF_TEXTURE) unit = 0;
    const lr_field *first = field - field->place;
    const size_t start = target->dials.count;
    lr_field_values rest = {0};
    field->group->read(first, target->node, unit, rest);
    for (size_t i = 0; i < field->group->count; i++)
        if (lr_target_add_dial(target, LR_DIAL_FIELD, rest[i]) < 0) return -1;
    for (size_t i = 0; i < field->group->count; i++) {
        target->dials.items[start + i].field = first + i;
        target->dials.items[start + i].unit = unit;
    }
    return (int)(start + field->place);
}

void lr_dial_blend(lr_dial *dial, const double *value, float weight)
{
    size_t width = lr_dial_width(dial->kind);
    double *sum = dial->value, factor = weight;
    if (dial->weight == 0) {
        for (size_t i = 0; i < width; i++) sum[i] = value[i] * factor;
    } else {
        // q and -q are one rotation: take the one on the side of the sum.
        if (dial->kind == LR_DIAL_ROTATION &&
            sum[0] * value[0] + sum[1] * value[1] + sum[2] * value[2] + sum[3] * value[3] < 0)
            factor = -factor;
        for (size_t i = 0; i < width; i++) sum[i] += value[i] * factor;
    }
    dial->weight += weight;
}

// Returns whether the node needs the value: it is driven, or has just been let go.
static bool settle(lr_dial *dial)
{
    if (!dial->driven && dial->weight == 0) return false;
    dial->driven = dial->weight > 0;
    if (dial->weight < 1) lr_dial_blend(dial, dial->rest, 1 - dial->weight);
    if (dial->weight != 1)
        for (size_t i = 0; i < lr_dial_width(dial->kind); i++) dial->value[i] /= dial->weight;
    dial->weight = 0;
    return true;
}

// The columns of an affine matrix.
typedef struct frame {
    lr_vec3 x, y, z, origin;
} frame;

static inline lr_vec3 along(const frame *outer, double x, double y, double z)
{
    return lr_add(lr_add(lr_scale(outer->x, x), lr_scale(outer->y, y)), lr_scale(outer->z, z));
}

// The quaternion may have any length.
static inline frame turned(const frame *outer, lr_quat q)
{
    double square = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w, s = square > 0 ? 2 / square : 0;
    double xx = s * q.x * q.x, yy = s * q.y * q.y, zz = s * q.z * q.z, xy = s * q.x * q.y, xz = s * q.x * q.z;
    double yz = s * q.y * q.z, wx = s * q.w * q.x, wy = s * q.w * q.y, wz = s * q.w * q.z;
    return (frame){along(outer, 1 - yy - zz, xy + wz, xz - wy), along(outer, xy - wz, 1 - xx - zz, yz + wx),
                   along(outer, xz + wy, yz - wx, 1 - xx - yy), outer->origin};
}

static inline frame stacked_on(frame f, const lr_dial *dial)
{
    const double *v = dial->value;
    if (dial->kind == LR_DIAL_POSITION)
        f.origin = lr_add(f.origin, along(&f, v[0], v[1], v[2]));
    else if (dial->kind == LR_DIAL_SCALE)
        f = (frame){lr_scale(f.x, v[0]), lr_scale(f.y, v[1]), lr_scale(f.z, v[2]), f.origin};
    else if (dial->kind == LR_DIAL_ROTATION || dial->kind == LR_DIAL_ANGLE)
        f = turned(&f, dial->kind == LR_DIAL_ANGLE ? lr_quat_from_axis(dial->axis, lr_degrees(v[0]))
                                                   : (lr_quat){v[0], v[1], v[2], v[3]});
    else if (dial->kind == LR_DIAL_MATRIX)
        f = (frame){along(&f, v[0], v[1], v[2]), along(&f, v[4], v[5], v[6]), along(&f, v[8], v[9], v[10]),
                    lr_add(f.origin, along(&f, v[12], v[13], v[14]))};
    return f;
}

static lr_mat4 matrix_of(frame f)
{
    return (lr_mat4){{f.x.x, f.x.y, f.x.z, 0, f.y.x, f.y.y, f.y.z, 0, f.z.x, f.z.y, f.z.z, 0, f.origin.x, f.origin.y,
                      f.origin.z, 1}};
}

lr_mat4 lr_target_matrix(const lr_target *target)
{
    frame f = {.x.x = 1, .y.y = 1, .z.z = 1};
    for (size_t i = 0; i < target->dials.count; i++) f = stacked_on(f, &target->dials.items[i]);
    return matrix_of(f);
}

void lr_target_predict(const lr_target *target, lr_dial_blender *blend, const void *user, lr_mat4 *matrix)
{
    frame f = {.x.x = 1, .y.y = 1, .z.z = 1};
    lr_pose pose = lr_present_pose(target->node);
    bool moved = false;
    for (uint32_t i = 0; i < target->dials.count; i++) {
        lr_dial dial = target->dials.items[i];
        if (!lr_dial_moves(dial.kind)) continue;
        double value[16];
        size_t size = lr_dial_width(dial.kind) * sizeof *value;
        dial.value = memcpy(value, dial.value, size);
        bool needed = blend(user, i, &dial) && settle(&dial);
        if (target->stacked)
            f = stacked_on(f, &dial);
        else if (needed)
            memcpy(part_of(&pose, dial.kind), value, size);
        moved |= needed;
    }
    pose.rotation = lr_quat_normalize(pose.rotation);
    if (moved) *matrix = target->stacked ? matrix_of(f) : lr_transform_posed(target->node, pose);
}

static void apply_morph(lr_node *node, const lr_dial *dial)
{
    lr_deformer_set_weight(lr_deformer_of(node), dial->morph, (float)dial->value[0]);
    for (size_t i = 0; i < node->child_count; i++)
        lr_deformer_set_weight(lr_deformer_of(node->children[i]), dial->morph, (float)dial->value[0]);
}

static void apply_color(lr_node *node, const double *value)
{
    lr_color color = {(float)value[0], (float)value[1], (float)value[2], (float)value[3]}, old = present_color(node);
    if (color.r == old.r && color.g == old.g && color.b == old.b && color.a == old.a) return;
    lr_state *state = lr_state_without_variant(node) ? lr_state_without_variant(node) : lr_node_state(node);
    if (!state) return;
    const lr_pbr_material *pbr = lr_state_get(state, LR_SETTING_PBR, 0);
    const lr_materials *classic = lr_state_get(state, LR_SETTING_MATERIAL, 0);
    if (pbr) {
        lr_pbr_material changed = *pbr;
        changed.base_color = color;
        lr_state_set(state, LR_SETTING_PBR, 0, &changed);
    } else {
        lr_materials changed = classic ? *classic : (lr_materials){lr_default_material(), lr_default_material()};
        changed.front.diffuse = changed.back.diffuse = color;
        lr_state_set(state, LR_SETTING_MATERIAL, 0, &changed);
    }
}

// Settles the dials of a whole group. What lies past a field's width stays as it is at rest.
static void apply_fields(lr_node *node, lr_dial *dials)
{
    const lr_field *first = dials->field;
    lr_field_values values;
    bool needed = false;
    for (size_t i = 0; i < first->group->count; i++) {
        needed |= settle(&dials[i]);
        memcpy(values[i], dials[i].rest, sizeof values[i]);
        memcpy(values[i], dials[i].value, first[i].width * sizeof(double));
    }
    if (needed && node && lr_node_has_field(node, first, dials->unit))
        first->group->write(first, node, dials->unit, values);
}

bool lr_target_apply(lr_target *target)
{
    lr_node *node = target->node;
    lr_pose pose;
    bool moved = false;
    for (size_t i = 0; i < target->dials.count; i++) {
        lr_dial *dial = &target->dials.items[i];
        if (dial->field && !dial->field->place) apply_fields(node, dial);
        if (dial->field || !settle(dial) || !node) continue;
        if (dial->kind == LR_DIAL_MORPH) apply_morph(node, dial);
        if (dial->kind == LR_DIAL_COLOR) apply_color(node, dial->value);
        if (!lr_dial_moves(dial->kind)) continue;
        if (!target->stacked) {
            if (!moved) pose = lr_present_pose(node);
            memcpy(part_of(&pose, dial->kind), dial->value, lr_dial_width(dial->kind) * sizeof *dial->value);
        }
        moved = true;
    }
    if (moved && target->stacked) lr_transform_set_matrix(node, lr_target_matrix(target));
    if (!moved || target->stacked) return false;
    pose.rotation = lr_quat_normalize(pose.rotation);
    lr_transform_set_pose(node, pose);
    return (pose.scale.x * pose.scale.y * pose.scale.z < 0) != !!(node->flags & LR_NODE_MIRRORS);
}
