// The callbacks through which channels reach transforms, morphs and materials.
#include "formats/osg/classes/animation/elements.h"
#include "formats/osg/classes/animation/import.h"

enum { LONGEST_STACK = 256 };

const lr_osg_element lr_osg_elements[] = {
    [LR_DIAL_POSITION] = {"osgAnimation::StackedTranslateElement", "Translate", "translate", "Vec3"},
    [LR_DIAL_ROTATION] = {"osgAnimation::StackedQuaternionElement", "Quaternion", "quaternion", "Quat"},
    [LR_DIAL_SCALE] = {"osgAnimation::StackedScaleElement", "Scale", "scale", "Vec3"},
    [LR_DIAL_MORPH] = {.channel = "Float"},
    [LR_DIAL_COLOR] = {.name = "diffuse", .channel = "Vec4"},
    [LR_DIAL_ANGLE] = {"osgAnimation::StackedRotateAxisElement", "Angle", "rotateaxis", "Float"},
    [LR_DIAL_MATRIX] = {"osgAnimation::StackedMatrixElement", "Matrix", "matrix", "Matrix"},
};

lr_osg_animated *lr_osg_find_animated(const lr_osg_import *import, const lr_node *node)
{
    const lr_map_value *found = lr_map_find(&import->notes, lr_pointer_key(&node->extras));
    return found ? found->pointer : NULL;
}

lr_osg_animated *lr_osg_animated_of(lr_osg_import *import, const lr_node *node)
{
    lr_map_value *slot = lr_map_insert(import->context, &import->notes, lr_pointer_key(&node->extras));
    if (slot && !slot->pointer)
        slot->pointer = lr_arena_allocate_zeroed(&import->document->arena, 1, sizeof(lr_osg_animated));
    if (slot && slot->pointer) return slot->pointer;
    return lr_osg_import_fail_memory(import), NULL;
}

static bool add_updater(lr_osg_import *import, const lr_osg_object *callback, lr_node *node, size_t first_dial)
{
    lr_osg_animated *notes = lr_osg_animated_of(import, node);
    lr_osg_updater *updater = notes ? lr_osg_allocate(import->document, 1, sizeof *updater) : NULL;
    if (!updater) return false;
    *updater = (lr_osg_updater){callback, node, first_dial, notes->updaters};
    notes->updaters = updater;
    return true;
}

// An element of an unknown class becomes an identity, so that elements and dials stay in step.
static bool add_element(lr_target *target, const lr_osg_object *element)
{
    lr_mat4 rest = lr_mat4_identity();
    lr_dial_kind kind = LR_DIAL_MATRIX;
    for (lr_dial_kind other = 0; other <= LR_DIAL_MATRIX; other++) {
        if (!lr_dial_moves(other) || !lr_osg_is(element, lr_osg_elements[other].class_name)) continue;
        kind = other;
        lr_osg_doubles(lr_osg_get(element, lr_osg_elements[kind].field), 0, lr_dial_width(kind), rest.m);
    }
    int dial = lr_target_add_dial(target, kind, rest.m);
    if (dial >= 0) target->dials.items[dial].axis = lr_osg_get_vec3(element, "Axis");
    return dial >= 0;
}

bool lr_osg_apply_stack(lr_osg_import *import, lr_osg_object *callback, void *node)
{
    callback->taken = lr_node_kind_of(node) == LR_NODE_TRANSFORM;
    if (!callback->taken) return true;
    lr_target *target = lr_target_of(node);
    if (!target || target->stacked) return target != NULL;
    lr_osg_value elements = lr_osg_get(callback, "StackedTransforms");
    if (elements.count > LONGEST_STACK)
        return lr_osg_import_fail(import, LR_ERROR_LIMIT, "a stack has over %d transforms", LONGEST_STACK);
    size_t first_dial = target->dials.count;
    target->stacked = true;
    for (size_t i = 0; i < elements.count; i++)
        if (!add_element(target, lr_osg_object_of(lr_osg_item(elements, i)))) return false;
    return add_updater(import, callback, node, first_dial) && lr_transform_set_matrix(node, lr_target_matrix(target));
}

bool lr_osg_apply_morph_updater(lr_osg_import *import, lr_osg_object *callback, void *node)
{
    return add_updater(import, callback, node, 0);
}

// In OpenSceneGraph this callback holds the diffuse colour at magenta until a channel drives it.
static bool start_magenta(lr_osg_import *import, lr_osg_object *callback, void *node)
{
    lr_reader_warn(import->reader, LR_ERROR_UNSUPPORTED,
                   "the material \"%s\" is magenta until its animation plays, as in OpenSceneGraph",
                   lr_osg_get_string(callback, "Name"));
    lr_target *target = lr_target_of(node);
    int index = target ? lr_target_dial_for(target, LR_ANIMATE_COLOR, 0) : -1;
    if (index < 0) return false;
    lr_dial *dial = &target->dials.items[index];
    memcpy(dial->rest, (double[]){1, 0, 1, 1}, 4 * sizeof(double));
    dial->driven = true;
    lr_target_apply(target);
    return true;
}

bool lr_osg_apply_material_updater(lr_osg_import *import, lr_osg_object *callback, void *state_target)
{
    lr_node *node = ((lr_osg_state_target *)state_target)->node;
    return !node || (add_updater(import, callback, node, 0) && lr_osg_defer(import, start_magenta, callback, node));
}
