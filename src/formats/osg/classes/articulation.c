// osgSim's DOFTransform and MultiSwitch. Their fields stay in the node's properties, so that they are saved as they
// came.
#include "formats/osg/classes/articulation.h"

#include "base/text.h"
#include "formats/osg/classes/classes.h"
#include "formats/osg/extras/properties.h"
#include "math/matrix.h"
#include "scene/dof.h"

#define DOF_PREFIX LR_OSG_SIMULATION_PREFIX "dof:"
#define SET_PREFIX LR_OSG_SIMULATION_PREFIX "switch_set:"

enum { LONGEST_NAME = 64 };

// The limitation flags are in the order of the freedoms, from the highest bit.
static lr_dof dof_of(const lr_osg_object *object)
{
#define FIELDS(part)                                                                                              \
    {                                                                                                             \
        lr_osg_get(object, "Current" part), lr_osg_get(object, "Increment" part), lr_osg_get(object, "Min" part), \
            lr_osg_get(object, "Max" part)                                                                        \
    }
    const lr_osg_value fields[3][4] = {FIELDS("Translate"), FIELDS("HPR"), FIELDS("Scale")};
#undef FIELDS
    lr_dof result = {.put = lr_osg_get_mat4(object, "PutMatrix"),
                     .inverse_put = lr_mat4_identity(),
                     .order = (lr_dof_order)LR_CLAMP(lr_osg_get_int(object, "HPRMultOrder"), LR_DOF_PRH, LR_DOF_RHP)};
    lr_mat4_invert(result.put, &result.inverse_put);
    for (size_t i = 0; i < LR_DOF_FREEDOMS; i++) {
        const lr_osg_value *field = fields[i / 3];
        size_t k = (i + (i / 3 == 1)) % 3;
        result.freedoms[i] =
            (lr_freedom){lr_osg_number(field[0], k), lr_osg_number(field[1], k), lr_osg_number(field[2], k),
                         lr_osg_number(field[3], k), lr_osg_get_integer(object, "LimitationFlags") >> (31 - i) & 1};
    }
    return result;
}

// Those that the class itself declares are its last.
static const lr_osg_member *own_members(const lr_osg_type *type)
{
    const lr_osg_member *first = type->members + type->member_count;
    while (first[-1].owner == type->members[type->member_count - 1].owner) first--;
    return first;
}

lr_node *lr_osg_make_articulation(lr_osg_import *import, lr_osg_object *object)
{
    lr_dof dof = dof_of(object);
    lr_node *node = lr_osg_make_transform(import, object, lr_dof_matrix(&dof, 0));
    if (!node) return NULL;
    node->flags |= LR_NODE_DYNAMIC;
    const lr_osg_type *type = object->type;
    for (const lr_osg_member *member = own_members(type); member < type->members + type->member_count; member++) {
        char name[LONGEST_NAME];
        lr_print(name, sizeof name, DOF_PREFIX "%s", member->field->name);
        lr_osg_value value = lr_osg_get_key(object, member->initial.key);
        if (value.count) lr_osg_set_property(import, node, name, value, false);
    }
    return lr_osg_unless_refused(node, !lr_osg_get_bool(object, "AnimationOn") || lr_dof_animate(node, &dof));
}

// A transform that the program has moved since is no longer what its fields say.
static lr_osg_object *export_articulation(lr_osg_document *document, const lr_node *node)
{
    lr_osg_object *object = lr_osg_create(document, "osgSim::DOFTransform");
    if (!object) return NULL;
    const lr_osg_type *type = object->type;
    for (const lr_osg_member *member = own_members(type); member < type->members + type->member_count; member++) {
        char name[LONGEST_NAME];
        lr_print(name, sizeof name, DOF_PREFIX "%s", member->field->name);
        const char *text = lr_node_property(node, name);
        if (text) lr_osg_set_key(document, object, member->initial.key, lr_osg_parse_numbers(document, text));
    }
    const lr_transform *transform = lr_transform_of(node);
    lr_dof dof = dof_of(object);
    lr_mat4 matrix = lr_dof_matrix(&dof, 0);
    bool moving = lr_node_component(node, &lr_dof_motion_class);
    for (size_t i = 0; i < 16; i++)
        if (transform->path || (!moving && matrix.m[i] != transform->matrix.m[i])) return NULL;
    lr_osg_set_number(document, object, "ReferenceFrame", transform->absolute);
    return object;
}

lr_node *lr_osg_make_multi_switch(lr_osg_import *import, lr_osg_object *object)
{
    lr_osg_value sets = lr_osg_get(object, "Values");
    lr_node *node = lr_osg_make_switch(import, object,
                                       lr_osg_item(sets, (size_t)lr_osg_get_integer(object, "ActiveSwitchSet")), false);
    for (size_t i = 0; node && i < sets.count && !import->failed; i++) {
        lr_osg_value set = lr_osg_item(sets, i);
        char name[LONGEST_NAME], *digits = lr_osg_allocate(import->document, (size_t)set.count + 1, 1);
        if (!digits) break;
        for (size_t k = 0; k < set.count; k++) digits[k] = lr_osg_integer(set, k) ? '1' : '0';
        digits[set.count] = 0;
        lr_print(name, sizeof name, SET_PREFIX "%zu", i);
        lr_osg_set_property(import, node, name,
                            (lr_osg_value){.kind = LR_OSG_STRING, .count = set.count, .string = digits}, false);
    }
    return node;
}

// The active set is the first that the switch now matches, or else a new one.
static lr_osg_object *export_multi_switch(lr_osg_document *document, const lr_node *node)
{
    lr_osg_object *object = lr_osg_create(document, "osgSim::MultiSwitch");
    bool matched = false;
    for (size_t number = 0;; number++) {
        char name[LONGEST_NAME];
        lr_print(name, sizeof name, SET_PREFIX "%zu", number);
        const char *digits = lr_node_property(node, name);
        if (!digits && matched) return object;
        lr_osg_value set = {0};
        bool same = true;
        for (size_t i = 0, length = digits ? strlen(digits) : 0; i < node->child_count; i++) {
            bool on = digits ? i < length && digits[i] == '1' : node->slots[i].on;
            same &= on == node->slots[i].on;
            lr_osg_push(document, &set, lr_osg_of_number(on));
        }
        lr_osg_append(document, object, "Values", set);
        if (same && !matched) lr_osg_set_number(document, object, "ActiveSwitchSet", (double)number);
        if (!digits) return object;
        matched |= same;
    }
}

static lr_osg_object *make_object(lr_osg_export *export, lr_node *node)
{
    if (!node->extras) return NULL;
    if (node->kind == LR_NODE_SWITCH && lr_node_property(node, SET_PREFIX "0"))
        return export_multi_switch(export->document, node);
    bool articulated = node->kind == LR_NODE_TRANSFORM && lr_node_property(node, DOF_PREFIX "PutMatrix");
    lr_osg_object *object = articulated ? export_articulation(export->document, node) : NULL;
    if (articulated && !object && !lr_osg_export_stopped(export))
        lr_writer_warn(export->writer, "an osgSim::DOFTransform that has been moved is saved without its limits");
    return object;
}

static bool saves(const lr_component *component) { return lr_class_of(component) == &lr_dof_motion_class; }

const lr_osg_exporter lr_osg_articulation_exporter = {.make = make_object, .saves = saves};
