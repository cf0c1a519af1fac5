// The text of an MTL file, which grows as an OBJ file is written.
#pragma once

#include "base/dictionary.h"
#include "formats/mesh_files/flatten.h"
#include "formats/mesh_files/text_output.h"

// Start one with its writer, and its text's context.
typedef struct lr_mtl_output {
    lr_writer *writer;
    lr_text_output text;
    lr_dictionary materials, names, files;
} lr_mtl_output;

// Gives the name of the mesh's material, which is written if it is new.
const char *lr_add_mtl_material(lr_mtl_output *output, const lr_placed_mesh *mesh);
void lr_free_mtl_output(lr_mtl_output *output);
