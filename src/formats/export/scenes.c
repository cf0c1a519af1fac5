// The component that keeps a file's other scenes.
#include "formats/export/scenes.h"
#include "base/error.h"

static void dispose_scenes(lr_object *object)
{
    lr_other_scenes *others = (lr_other_scenes *)object;
    for (size_t i = 0; i < others->scenes.count; i++) lr_release(others->scenes.items[i].root);
    LR_LIST_FREE(object->context, &others->scenes);
}

static const lr_component_class other_scenes_class = {
    .base = {"list of the scenes that are not shown", dispose_scenes}};

lr_other_scenes *lr_other_scenes_of(const lr_node *node) { return lr_node_component(node, &other_scenes_class); }

bool lr_add_other_scene(lr_node *owner, lr_node *root, bool is_scene)
{
    lr_context *context = owner->object.context;
    lr_other_scenes *others = lr_other_scenes_of(owner);
    if (!others) {
        others = lr_object_create(context, &other_scenes_class.base, sizeof *others);
        bool added = others && lr_node_add_component(owner, &others->component);
        lr_release(others);
        if (!added) return false;
    }
    if (!LR_PUSH(context, &others->scenes, (struct lr_other_scene){root, is_scene})) return lr_refuse_memory(context);
    lr_retain(root);
    return true;
}
