// What the parts of the glTF reader share. Nodes and states that they give are lent, and last for the import.
#pragma once

#include "formats/gltf/document.h"
#include "scene/node.h"

typedef struct lr_gltf_primitive {
    lr_node *node;           // A mesh node, with the material.
    const uint32_t *sources; // For each vertex, its index in the accessors. NULL if they are the same.
    size_t source_count;     // Elements in each accessor.
} lr_gltf_primitive;

typedef struct lr_gltf_import {
    lr_gltf file;
    LR_LIST(void *) held; // References, released at the end.

    // By index in the file, and NULL until first needed.
    lr_node **nodes;
    lr_gltf_primitive **meshes;
    lr_state **materials; // Lit and unlit for each, and then for the default material.
    lr_image **images;
    lr_blob **attributes; // For each accessor: as it is, and as texture coordinates.

    bool own_extras; // larch wrote the file, so the node indices in its extras are right.
    int light_count;
} lr_gltf_import;

// Takes over a new object's reference, and returns the object. NULL counts as a refusal.
void *lr_gltf_hold(lr_gltf_import *import, lr_gltf_item place, void *object);

// One for each of the mesh's primitives. Those without positions have no node.
const lr_gltf_primitive *lr_gltf_import_mesh(lr_gltf_import *import, lr_gltf_item mesh);

// With no item, the default material.
lr_state *lr_gltf_import_material(lr_gltf_import *import, lr_gltf_item material, bool unlit);

lr_node *lr_gltf_import_camera(lr_gltf_import *import, lr_gltf_item camera);

// NULL also for a light past the limit.
lr_node *lr_gltf_import_light(lr_gltf_import *import, lr_gltf_item light);

// Reads one attribute of a primitive or a morph target as floats, one element for each of the mesh's vertices.
float *lr_gltf_import_floats(lr_gltf_import *import, const lr_gltf_primitive *primitive, lr_gltf_item item,
                             int components);

// The mesh node that shows one primitive for a glTF node: one of its own, with the morph targets, if it deforms.
lr_node *lr_gltf_import_instance(lr_gltf_import *import, lr_gltf_item owner, lr_gltf_item mesh, size_t index);

// Adds the skins and the clips, once the nodes under `root` are there.
bool lr_gltf_import_animation(lr_gltf_import *import, lr_node *root);

static inline lr_gltf_item lr_gltf_element(lr_gltf_item list, size_t index)
{
    list.json = json_array_get(list.json, index);
    return list;
}

static inline lr_gltf_item lr_gltf_optional(lr_gltf *gltf, lr_gltf_item from, const char *key, const char *list)
{
    return lr_gltf_follow(gltf, from, json_object_get(from.json, key), list);
}
