// An OBJ file as it is parsed: its arrays, and the statements of each chunk of its text.
#pragma once

#include "formats/mesh_files/mtl.h"
#include "formats/mesh_files/weld.h"

// The first three are the arrays, in the order of a corner's indices.
typedef enum lr_obj_keyword {
    LR_OBJ_POSITION,
    LR_OBJ_TEXCOORD,
    LR_OBJ_NORMAL,
    LR_OBJ_POINTS,
    LR_OBJ_LINES,
    LR_OBJ_FACES,
    LR_OBJ_OBJECT,
    LR_OBJ_GROUP,
    LR_OBJ_SMOOTHING,
    LR_OBJ_MATERIAL,
    LR_OBJ_LIBRARY,
    LR_OBJ_POLYPAINT, // ZBrush's vertex colours.
    LR_OBJ_FREE_FORM,
    LR_OBJ_UNKNOWN,
    LR_OBJ_BLANK,
} lr_obj_keyword;

// Neighbouring points, lines or faces make one statement, as long as they all have normals or all lack them.
typedef struct lr_obj_statement {
    lr_obj_keyword keyword;
    bool has_normals;
    uint64_t line;
    lr_text_span text;                      // What follows the keyword, or an unknown keyword itself.
    size_t first_corner, first_size, count; // In the chunk's lists.
} lr_obj_statement;

typedef struct lr_obj_chunk {
    lr_text_lines lines;
    size_t before[3], own[3]; // How many elements of each array come before the chunk, and in it.
    size_t primitives;
    LR_LIST(lr_obj_statement) statements;
    LR_LIST(lr_vertex_key) corners; // Positions count from 0. The others count from 1, and 0 is none.
    LR_LIST(uint32_t) sizes;        // How many corners each primitive has.
    lr_color *colors;               // For its own positions, if any has one.
    lr_error error;
} lr_obj_chunk;

// The colour of a vertex that has none.
#define LR_OBJ_NO_COLOR ((lr_color){-1, -1, -1, -1})

typedef struct lr_obj_file {
    lr_reader *reader;
    LR_LIST(lr_obj_chunk) chunks;
    size_t counts[3];
    lr_vec3 *positions;
    float *texcoords;       // In pairs, after one of zeros.
    LR_LIST(float) normals; // In threes, after one of zeros. Those that are computed follow the file's.
} lr_obj_file;

bool lr_parse_obj(lr_obj_file *file);
void lr_free_obj(lr_obj_file *file);

// Primitives with the same node, material and smoothing.
typedef struct lr_obj_run {
    lr_vertex_key *corners;
    const uint32_t *sizes;
    size_t count;
    uint32_t smoothing;      // A group, or one of these two.
    struct lr_obj_run *next; // In the same mesh.
    struct lr_obj_run *next_to_smooth;
} lr_obj_run;

#define LR_OBJ_FLAT 0U
#define LR_OBJ_UNSTATED_SMOOTHING UINT32_MAX

// Gives normals to the faces of a list of runs, by their smoothing groups.
bool lr_smooth_obj(lr_obj_file *file, lr_obj_run *runs);

// Gives a colour for each position, from the vertices' own and ZBrush's, for the caller to free. NULL if there are
// none.
bool lr_gather_obj_colors(const lr_obj_file *file, lr_color **colors);

// Gives the vertices of a mesh their final colours, which replace the material's. It passes a NULL mesh on.
lr_mesh *lr_settle_obj_colors(lr_mesh *mesh, const lr_mtl_material *material);
