// A folder of tiles: which of its files are roots, and where it lies.
#pragma once

#include "formats/format.h"
#include "scene/node.h"

// Start one as {.arena.context = context}.
typedef struct lr_tile_folder {
    lr_arena arena;
    lr_origin *origin;           // Retained. Its folder is this one.
    LR_LIST(const char *) roots; // Relative to the folder, in an order that their names decide.
    const char *srs;             // NULL if there is none.
    lr_vec3 srs_origin;
} lr_tile_folder;

// Fails for a folder that holds no tiles.
bool lr_tile_folder_open(lr_tile_folder *folder, lr_origin *origin, lr_error *error);
bool lr_tile_folder_open_path(lr_tile_folder *folder, const char *path, const lr_load_desc *desc, lr_error *error);
void lr_tile_folder_close(lr_tile_folder *folder);

// Fills `srs` and `srs_origin` from a metadata.xml.
bool lr_read_tile_metadata(lr_tile_folder *folder, const char *path, lr_error *error);

// Whether this is one of the spellings of "no reference system".
bool lr_srs_is_local(const char *srs);

// What is on disk under a folder. A zeroed one is empty.
typedef struct lr_tile_survey {
    uint64_t files, bytes;
    lr_map fingerprints; // By the hash of a folder's resolved path. Each changes with any tile under that folder.
} lr_tile_survey;

bool lr_survey_tiles(const lr_tile_folder *folder, lr_tile_survey *survey, lr_error *error);

// Reads finite numbers with commas, semicolons or spaces between them. Gives how many, or 0 for any other text.
size_t lr_parse_coordinates(const char *text, double *numbers, size_t most);

// Marks a scene with its reference system, and the matrix from its own space to that system's.
bool lr_set_reference_system(lr_node *scene, const char *srs, const lr_mat4 *matrix);

static inline bool lr_is_deferred(const lr_node *node) { return node->kind == LR_NODE_PROXY && !node->child_count; }

// Given the resolved path of a file that a scene defers, or NULL if it is missing. False means no memory.
typedef bool lr_deferred_file_fn(void *user, const char *path);
bool lr_list_deferred_files(lr_node *scene, lr_deferred_file_fn *on_file, void *user, lr_error *error);
