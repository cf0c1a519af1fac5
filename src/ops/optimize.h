// The optimizer's steps, and what it must know of a graph so that the picture stays the same.
#pragma once

#include "base/map.h"
#include "scene/node.h"

#include <larch/ops.h>

// Flags that hold under a node if any path to it gives them.
typedef enum lr_caution {
    LR_KEEP_SPACE = 1,    // The state reads the mesh's own coordinates, or normals' lengths.
    LR_KEEP_ORDER = 2,    // The order of triangles, or of meshes by their centres, shows.
    LR_KEEP_VERTICES = 4, // A shader, a component, a program or a polygon mode counts on the mesh as it is.
    LR_KEEP_BOUND = 8,    // An LOD or a billboard depends on the spheres under it.
    LR_KEEP_SCALE = 16,   // Normals are not normalized, so a scale changes the lighting.
    LR_ORDER_BELOW = 32,  // Not inherited: LR_KEEP_ORDER holds here or somewhere below.
    LR_KEEP_FACETS = 64,  // A physical material shades a mesh without normals by its faces, so it must be given none.
} lr_caution;

typedef struct lr_usage {
    uint32_t users; // A node's places among children, or a mesh's nodes.
    uint32_t cautions;
} lr_usage;

typedef struct lr_survey {
    lr_context *context;
    lr_map usages;            // By the ids of nodes and meshes.
    LR_LIST(lr_node *) nodes; // Each once, parents before their children. Retained.
    bool out_of_memory;
} lr_survey;

// The functions that return false have refused.
bool lr_survey_graph(lr_node *root, lr_survey *survey);
void lr_survey_free(lr_survey *survey);
lr_usage lr_usage_of(const lr_survey *survey, const void *object);

bool lr_share_equals(const lr_survey *survey);

// Replaces the nameless groups, transforms and mesh nodes under one node with as few mesh nodes as will do.
bool lr_merge_children(const lr_survey *survey, lr_node *parent, const lr_optimize_desc *desc);

// Meshes with lines or points stay as they are.
bool lr_tidy_mesh(lr_mesh *mesh, bool welds, bool reorders);
