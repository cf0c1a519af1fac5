// Walking, searching and measuring a graph.
#pragma once

#include "node.h"

// One arrival at a node.
typedef struct lr_visit {
    lr_node *node;
    lr_node *const *path; // From the root, path[0], to the node, path[depth].
    size_t depth;
    size_t index;  // Among its parent's children.
    lr_mat4 world; // From the space of the node's children, or of its mesh, to that of the root's parent, at time 0.
} lr_visit;

typedef enum lr_next { LR_CONTINUE, LR_SKIP_CHILDREN, LR_STOP } lr_next;

typedef lr_next (*lr_visitor_fn)(const lr_visit *visit, void *user);

// Visits a node once for each path to it, parents first, hidden children too. The visitor may edit the node that it
// is given, and its children. Refuses a graph with more paths than LR_MAX_PATHS, or deeper than LR_MAX_DEPTH.
LR_API bool lr_visit_paths(lr_node *root, lr_visitor_fn visitor, void *user);

// The same, but visits each node only once, by the first path to it. Any number of paths is allowed.
LR_API bool lr_visit_nodes(lr_node *root, lr_visitor_fn visitor, void *user);

enum { LR_MAX_PATHS = 50000000 };

// Lends the first node of that name, or NULL.
LR_API lr_node *lr_find(lr_node *root, const char *name);

// A sphere around the node, in its parent's space, at time 0: the one that OpenSceneGraph would compute. The
// lights of glTF, FBX, COLLADA and 3DS files do not count.
LR_API lr_sphere lr_node_bound(lr_node *node);

typedef struct lr_totals {
    uint64_t nodes, meshes, states, images;      // Each counted once.
    uint64_t instances;                          // Paths to mesh nodes.
    uint64_t vertices, triangles, lines, points; // Over every instance, hidden ones too.
    lr_box box; // In the space of the root's parent, around the triangles; with none, around the lines and points.
} lr_totals;

// Counts what is under a root. Nodes whose mask is 0 are left out of the figures for instances.
LR_API bool lr_measure(lr_node *root, lr_totals *totals);
