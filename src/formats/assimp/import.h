// What the parts of the conversion from Assimp's scene share. Each fails with a refusal, or with the reader's error.
#pragma once

#include "formats/assimp/library.h"
#include "scene/node.h"

typedef struct lr_assimp_import {
    lr_assimp assimp;
    lr_reader *reader;
    const struct aiScene *scene;
    bool own_normals; // The file's normals are not to be trusted.

    // By Assimp's index: references, or NULL until first needed.
    lr_node **meshes;
    lr_state **materials; // For each: without vertex colours, and with them.
    lr_image **images;

    lr_map nodes; // By the hash of a name: the first transform that has it.
    LR_LIST(struct lr_assimp_skinned {
        lr_node *node;
        const struct aiMesh *mesh;
    })
    skinned;
} lr_assimp_import;

// Lent.
lr_state *lr_assimp_material(lr_assimp_import *import, unsigned index, bool vertex_colors);

// Gives a reference to a new mesh node.
lr_node *lr_assimp_mesh(lr_assimp_import *import, const struct aiMesh *given);

// Gives the mesh the four strongest joints of each vertex, if it has bones.
bool lr_assimp_add_influences(lr_mesh *mesh, const struct aiMesh *given);

// Adds the skins and the clips, once the nodes are there.
bool lr_assimp_animate(lr_assimp_import *import, lr_node *root);

lr_mat4 lr_assimp_matrix(const struct aiMatrix4x4 *given);

static inline uint64_t lr_assimp_key(const struct aiString *name) { return lr_hash(name->data, name->length, 0); }
