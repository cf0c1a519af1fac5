// The component that rewrites a mesh node's vertices: morphs first, then the skin.
#pragma once

#include "scene/animation/target.h"

// What a deformer changes. Each is three floats for a vertex.
enum { LR_DEFORM_POSITIONS, LR_DEFORM_NORMALS, LR_DEFORM_TANGENTS, LR_DEFORM_STREAMS };

typedef struct lr_morph {
    char *name;
    float *offsets[LR_DEFORM_STREAMS]; // Each may be NULL.
    float weight;
} lr_morph;

typedef struct lr_influence {
    uint32_t joint;
    float weight;
} lr_influence;

// One node on the way from a skin's root, which is hop 0, to a joint or to the mesh node. Parents come first. The
// pointers are not counted: they are good while each hop is still that child of its parent.
typedef struct lr_hop {
    lr_node *node;
    uint32_t parent, child;
} lr_hop;

typedef struct lr_skin {
    lr_target *root;
    lr_target **joints;
    lr_mat4 *inverse_binds;
    uint32_t joint_count;
    // Vertex i has influences[starts[i]] up to influences[starts[i + 1]], whose weights add up to 1. With none, it
    // stays where it is.
    uint32_t *starts;
    lr_influence *influences;
    // As in OpenSceneGraph: the transforms above the mesh node do move it, from `place`, its first in the root's space.
    bool carried;
    lr_mat4 place;
    LR_LIST(lr_hop) hops;
    uint32_t *joint_hops; // One for each joint, and then the mesh node's.
    lr_mat4 *matrices;    // For each hop, to the space of the root's children.
    float *palette;       // Sixteen floats for each joint, from the mesh at rest to the mesh posed.
} lr_skin;

typedef struct lr_deformer {
    lr_component component;
    lr_mesh *rest; // What writers save in place of the node's mesh.
    lr_mesh *posed;
    float *sources[LR_DEFORM_STREAMS]; // The rest mesh's values. NULL where it has none for each vertex.
    float *morphed[LR_DEFORM_STREAMS];
    float *outputs[LR_DEFORM_STREAMS]; // In the posed mesh, while they wait to be filled.
    LR_LIST(lr_morph) morphs;
    lr_skin *skin; // Or NULL.
    bool stale;
} lr_deformer;

// NULL if the node has neither a skin nor morphs.
lr_deformer *lr_deformer_of(const lr_node *node);

// NULL if the joint no longer exists.
static inline lr_node *lr_skin_joint(const lr_skin *skin, size_t joint) { return skin->joints[joint]->node; }

// A vertex's four strongest influences, scaled to add up to 1. All the weights are 0 for a vertex with no influence.
void lr_skin_strongest(const lr_skin *skin, size_t vertex, uint16_t joints[4], float weights[4]);

typedef struct lr_vertex_weight {
    uint32_t vertex, joint;
    float weight;
} lr_vertex_weight;

// lr_node_set_skin with any number of influences for a vertex, in any order, in place of the mesh's arrays.
bool lr_node_set_skin_weights(lr_node *node, const lr_skin_desc *desc, const lr_vertex_weight *weights, size_t count);
