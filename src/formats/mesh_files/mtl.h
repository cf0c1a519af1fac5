// Materials in the terms of MTL, which cover PLY's and STL's too.
#pragma once

#include "base/dictionary.h"
#include "formats/export/surface.h"
#include "formats/mesh_files/lines.h"

typedef enum lr_mtl_slot {
    LR_MTL_COLOR,
    LR_MTL_OPACITY,
    LR_MTL_NORMAL,
    LR_MTL_BUMP,
    LR_MTL_EMISSION,
    LR_MTL_ROUGHNESS,
    LR_MTL_METALLIC,
    LR_MTL_AMBIENT, // From here on they are not drawn, but for a physical material's occlusion in this one.
    LR_MTL_SPECULAR,
    LR_MTL_SHININESS,
    LR_MTL_SHEEN,
    LR_MTL_DISPLACEMENT,
    LR_MTL_DECAL,
    LR_MTL_REFLECTION,
    LR_MTL_SLOTS,
} lr_mtl_slot;

extern const char *const lr_mtl_map_keywords[LR_MTL_SLOTS];

// A map that is not drawn stays in the state for the writer, on a unit of its own whose mode is off.
static inline int lr_unit_of_undrawn_map(lr_mtl_slot slot) { return 8 + (int)slot - LR_MTL_AMBIENT; }

typedef enum lr_mtl_channel {
    LR_MTL_UNSTATED,
    LR_MTL_RED,
    LR_MTL_GREEN,
    LR_MTL_BLUE,
    LR_MTL_ALPHA,
    LR_MTL_LUMINANCE,
} lr_mtl_channel;

typedef struct lr_mtl_map {
    const char *file; // NULL if there is no such map.
    double scale[2], offset[2], strength;
    lr_mtl_channel channel;
    bool clamps;
} lr_mtl_map;

// A number that the file does not give is NaN.
typedef struct lr_mtl_material {
    const char *name;
    lr_color diffuse, specular, emission, filter;
    float shininess, opacity, transparency, roughness, metallic, illumination, refraction;
    lr_mtl_map maps[LR_MTL_SLOTS];
    bool defined;
    lr_state *states[3][2]; // By the use of the mesh's colours, and whether it has normals. Made when first needed.
} lr_mtl_material;

// The materials of one file. Start one with lr_begin_materials. Functions that fail leave a refusal or an error.
typedef struct lr_mtl_library {
    lr_reader *reader;
    lr_arena arena;
    lr_dictionary materials, files, made_images;
    LR_LIST(void *) held; // References.
    bool incomplete;      // An MTL file was not found.
} lr_mtl_library;

static inline lr_mtl_library lr_begin_materials(lr_reader *reader)
{
    return (lr_mtl_library){.reader = reader, .arena.context = reader->context};
}

void lr_end_materials(lr_mtl_library *library);

// Keeps a reference until the end, and lends the object. It passes NULL on.
void *lr_mtl_hold(lr_mtl_library *library, void *object);

// The material of this name, which is made if need be, or with NULL a new one without a name.
lr_mtl_material *lr_mtl_material_named(lr_mtl_library *library, const char *name);
lr_mtl_map lr_mtl_plain_map(const char *file);

// Reads the files that a "mtllib" line names.
bool lr_read_mtl_files(lr_mtl_library *library, lr_text_span names);

// What the material's statements come to. The colour is as it is shown, with the opacity as its alpha.
lr_color lr_mtl_base_color(const lr_mtl_material *material);
bool lr_mtl_is_physical(const lr_mtl_material *material);

// Sets the textures. `has_alpha` says whether the colour map has.
bool lr_mtl_add_maps(lr_mtl_library *library, const lr_mtl_material *material, lr_state *state, bool *has_alpha);

// Shows a mesh under `parent`, with the normals and tangents that it lacks, and lends the new node. It takes over
// the reference to the mesh, which may be NULL. A mesh without primitives is dropped, and `parent` is returned.
lr_node *lr_add_material_mesh(lr_mtl_library *library, lr_mtl_material *material, lr_node *parent, lr_mesh *mesh);

// A new grey image of one channel.
lr_image *lr_image_of_channel(lr_image *image, lr_mtl_channel channel);
