// Assimp, which is loaded when first needed and sees only the files that larch hands it.
#pragma once

#include "formats/format.h"
#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>

typedef struct lr_assimp {
    __typeof__(aiImportFileEx) *import;
    __typeof__(aiReleaseImport) *release;
    __typeof__(aiGetErrorString) *last_error;
    __typeof__(aiGetMaterialFloatArray) *material_floats;
    __typeof__(aiGetMaterialIntegerArray) *material_integers;
    __typeof__(aiGetMaterialString) *material_text;
} lr_assimp;

// Parses the reader's bytes as the format with this suffix. Give the result to `assimp->release`.
const struct aiScene *lr_assimp_parse(lr_assimp *assimp, lr_reader *reader, const char *suffix);

// Each fails unless the reader's bytes are a whole file.
bool lr_check_ply(lr_reader *reader);
bool lr_check_stl(lr_reader *reader);

// Fails for the kinds of damage that are known to hang or crash Assimp.
bool lr_check_collada(lr_reader *reader);
