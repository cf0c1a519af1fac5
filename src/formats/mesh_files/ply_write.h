// A scene gathered into PLY's elements, before they are packed.
#pragma once

#include "base/dictionary.h"
#include "formats/mesh_files/flatten.h"
#include "formats/mesh_files/text_output.h"

typedef struct lr_ply_vertex {
    lr_vec3 position;
    float normal[3], texcoord[2];
    uint16_t color[4];
} lr_ply_vertex;

// A property from a generic array. It has a value for each vertex, and a primitive takes that of its first.
typedef struct lr_ply_extra {
    const char *name;
    int topology; // Of the element that it belongs to, or -1 for the vertices.
    lr_scalar type;
    LR_LIST(double) values; // Those that are missing at the end are 0.
} lr_ply_extra;

typedef struct lr_ply_output {
    lr_flattening flattening;
    lr_writer *writer;
    LR_LIST(lr_ply_vertex) vertices;
    LR_LIST(uint32_t) indices[3];   // By topology.
    LR_LIST(int32_t) face_textures; // -1 for none. Those that are missing at the end have none.
    lr_dictionary textures;         // By image: its number, plus one.
    lr_dictionary extras;           // By name, in the scope of the topology: an lr_ply_extra.
    lr_text_output comments;
    bool has_doubles, has_normals, has_texcoords, has_colors, has_wide_colors;
    bool faces_lack_normals; // Then none are written. Lines and points that lack them get zeros.
} lr_ply_output;

// Writes the file.
bool lr_pack_ply(const lr_ply_output *file);
