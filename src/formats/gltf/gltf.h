// glTF 2.0, in and out. glTF is +Y up, and larch is +Z up: a rotation at the root turns one into the other.
#pragma once

#include "formats/format.h"

// Reads .gltf and .glb.
lr_read_fn lr_read_gltf;
lr_write_fn lr_write_gltf, lr_write_glb;

typedef struct lr_glb_options {
    bool unlit;    // Every material is unlit, and normals are left out.
    bool compress; // EXT_meshopt_compression, which loses nothing.
} lr_glb_options;

// Appends a whole .glb file to `file`. JPEG and PNG images are copied without being decoded. Threads may write
// different scenes at once. `name` is for messages.
bool lr_encode_glb(lr_node *scene, const char *name, lr_glb_options options, lr_byte_list *file, lr_error *error);
