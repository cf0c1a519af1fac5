// Components: behaviour and data that a node carries, and that the frame runs without knowing what they are.
#pragma once

#include "base/arena.h"
#include "scene/geometry.h"
#include <larch/node.h>

typedef struct lr_component lr_component;
typedef struct lr_cloning lr_cloning;

// One frame's update, as it reaches a node.
typedef struct lr_tick {
    double time;
    lr_node *node;
    lr_mat4 world; // Of the node's children or its mesh, by the first path to it.
    // The same at another time, with animation paths followed. Valid only during the hook.
    lr_mat4 (*world_at)(const struct lr_tick *tick, double time);
    // False if a mask of 0, or a switch, hides the node on that path. Valid only during the hook.
    bool (*is_on)(const struct lr_tick *tick);
    const void *caller; // For those two.
    bool for_picking;   // Nothing will be drawn.
    // Windows share one run of a user's callback. These order this update, and the start of the runs that it may share,
    // among all such updates. Both are 0 in any other.
    uint64_t turn, shares_since;
} lr_tick;

// One instance of a node, as one view sees it.
typedef struct lr_node_in_view {
    const lr_node *node;
    const lr_mat4 *view, *projection;
    lr_rect viewport;
    double time;
    bool defer_streams; // Generated geometry with no `edges` may have a `write` function, which saves a copy.
    double pixel_scale; // Multiplies sizes that are given in pixels.
} lr_node_in_view;

// A component's lr_object.type points to the start of one of these. Every hook may be NULL.
typedef struct lr_component_class {
    lr_class base;
    // Once a frame, however many paths lead to the node, in the order of a walk, parents first. It may edit the
    // scene, and the frame sees the edits. It may be called again with the same time, or an earlier one.
    void (*update)(lr_component *component, const lr_tick *tick);
    // After every update of that frame: for work that depends on other components', such as skinning.
    void (*finish)(lr_component *component, const lr_tick *tick);
    // After every finish, for all components at once on the pool's threads: for filling vertices. It must not edit
    // the scene, and the component must be on one node only.
    void (*work)(lr_component *component);
    // Whether a later time would look different. With an update hook and none here, always.
    bool (*is_moving)(const lr_component *component);
    // On a mesh node: changes the model-view matrix for this view. Any thread may call it.
    void (*place)(const lr_component *component, const lr_node_in_view *seen, lr_mat4 *model_view);
    // On a mesh node: what to draw in this view in place of the mesh, built in the arena. NULL draws nothing.
    // Several views may call it at once.
    const lr_geometry *(*generate)(lr_component *component, const lr_node_in_view *seen, const lr_mat4 *model_view,
                                   lr_arena *arena);
    // On a mesh node: the box to use in place of the mesh's. When it changes, call lr_node_changed(LR_CHANGED_DESC).
    lr_box (*box)(const lr_component *component);
    // Gives the copy of its node a component like it, which acts on copies: see scene/clone.h. False if refused.
    // Without this hook, the node cannot be cloned.
    bool (*clone)(const lr_component *component, lr_node *copy, lr_cloning *cloning);
    bool is_backdrop;  // A sky or a grid.
    bool ignores_mesh; // So operations may split, weld, simplify or cut its node's mesh.
} lr_component_class;

struct lr_component {
    lr_object object;
};

static inline const lr_component_class *lr_class_of(const lr_component *component)
{
    return (const lr_component_class *)component->object.type;
}

// The node takes a reference. A component must not hold one to its own node, or to that node's ancestors.
bool lr_node_add_component(lr_node *node, lr_component *component);
void lr_node_remove_component(lr_node *node, lr_component *component);

// Adds a new component of `size` bytes, zeroed, and lends it. NULL if refused, or for a NULL node.
void *lr_node_attach(lr_node *node, const lr_component_class *type, size_t size);

// Whether a component, such as a skin, counts on the vertices of the node's mesh staying as they are.
bool lr_node_needs_its_vertices(const lr_node *node);

// The first of that class, or NULL.
void *lr_node_component(const lr_node *node, const lr_component_class *type);
