// The scenes of a file that are not shown. The root of the one that is shown keeps them, outside the graph, for the
// formats that hold several.
#pragma once

#include "scene/node.h"

typedef struct lr_other_scenes {
    lr_component component;
    LR_LIST(struct lr_other_scene {
        lr_node *root;
        bool is_scene; // Otherwise its children are the nodes that belong to no scene.
    })
    scenes;
    size_t own_index; // The place of the scene that is shown, among the others.
} lr_other_scenes;

// NULL if the node has none.
lr_other_scenes *lr_other_scenes_of(const lr_node *node);

// The owner takes a reference to the root.
bool lr_add_other_scene(lr_node *owner, lr_node *root, bool is_scene);
