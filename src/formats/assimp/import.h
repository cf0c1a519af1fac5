// What the parts of the import share. They build a scene from the worker's records, and trust none of them: a damaged
// file may have corrupted the worker. Each fails with a refusal, or with the reader's error.
#pragma once

#include "base/dictionary.h"
#include "formats/assimp/session.h"
#include "scene/node.h"

typedef LR_LIST(void *) lr_assimp_objects;

typedef struct lr_assimp_import {
    lr_assimp_session session;
    lr_reader *reader;

    // By their numbers in the stream: references. The first node is the root.
    lr_assimp_objects nodes, meshes, materials, images;

    // By the number of a mesh that is deformed: a reference to a uint32_t for each vertex, its number in the stream.
    LR_LIST(struct lr_blob *) sources;

    LR_LIST(lr_node *) path;   // From the root to the current node.
    lr_dictionary made_images; // By what they were made from: references.
    lr_animation *clip;        // The latest.
    int light_count, warning_count;
    bool starts_morphed; // Some morph target has a weight at rest.
} lr_assimp_import;

// Each reads the rest of one record.
typedef bool lr_assimp_import_fn(lr_assimp_import *import);
lr_assimp_import_fn lr_assimp_import_material, lr_assimp_import_mesh, lr_assimp_import_skin, lr_assimp_import_clip,
    lr_assimp_import_channel;

// Hands a reference, or the NULL of a failure, to one of the numbered lists.
#define LR_ASSIMP_KEEP(import, list, object)                                     \
    ((object) && (LR_PUSH((import)->reader->context, &(import)->list, object) || \
                  (lr_release(object), lr_fail_memory((import)->reader->error))))

// Lends an object from one of them, or fails with NULL.
#define LR_ASSIMP_LOOK_UP(import, list, number) \
    ((number) < (import)->list.count ? (import)->list.items[number] : (lr_assimp_fail_record(&(import)->session), NULL))

// Images that larch's shading can use, from decoded ones that the file has. Each is lent, and lasts for the import.

// `color` with the mask as its alpha. With no `color`, white.
lr_image *lr_assimp_masked_image(lr_assimp_import *import, lr_image *color, lr_image *mask, bool white_is_clear);

// The image itself if it holds normals already.
lr_image *lr_assimp_normal_image(lr_assimp_import *import, lr_image *bumps);

// glTF's metallic-roughness map. Roughness runs from `at_black` to `at_white`. One image may be NULL, for white.
lr_image *lr_assimp_metal_image(lr_assimp_import *import, lr_image *metalness, lr_image *roughness, float at_black,
                                float at_white);
