// What the files of this folder share, and formats do not see.
#pragma once

#include "base/object.h"
#include "base/text.h"
#include "formats/format.h"

struct lr_origin {
    lr_object object;
    lr_origin *parent; // The file that named this one. The first of a chain owns the texts of the options.
    int depth;
    char *path;   // Resolved. NULL for bytes from memory.
    char *folder; // Resolved. NULL if there is no such folder.
    char *root;   // Resolved. May be NULL.
    lr_name_list search_folders;
    size_t unpacked_limit; // 0: the default.

    // For a file whose proxies stand for parts of itself. Its reader sets both, and the origin owns the reference.
    lr_node *(*read_part)(lr_reader *reader, const char *name);
    void *document;
};

// Finds files, and remembers the folders that it had to list. Start one as {.arena.context = context}.
typedef struct lr_finder {
    lr_arena arena;
    lr_map listed, names;
    bool failed;
} lr_finder;

typedef struct lr_load_job {
    lr_finder finder;
    lr_map found;          // By folder and name: resolved paths.
    lr_map images, scenes; // By resolved path: references.
    lr_map shaders;        // By resolved path: sources.
    lr_map warned;
    lr_progress_fn on_progress;
    void *user;
    uint64_t steps_done;
    const lr_reader *first;
} lr_load_job;

// `path` is the scene's file, or a folder of tiles, and need not exist.
lr_origin *lr_origin_create(lr_context *context, const char *path, const lr_load_desc *desc, lr_error *error);

// Refuses a cycle, and a chain that is too long. `path` is resolved.
lr_origin *lr_origin_create_child(lr_origin *parent, const char *path, lr_error *error);

// Takes a resolved path.
bool lr_origin_allows(const lr_origin *origin, const char *path);

// A resolved path in the finder's arena, or NULL. Running out of memory sets `failed`.
const char *lr_finder_find(lr_finder *finder, const lr_origin *origin, const char *name);
void lr_finder_free(lr_finder *finder);

// Reads a file that `parent` names, given its resolved path.
lr_node *lr_read_named_file(const lr_reader *parent, const char *path, lr_error *error);

// The same, but once for each load.
lr_node *lr_read_shared_file(lr_reader *reader, const char *path);

// Warns, unless the map shows that it has done so already.
LR_PRINTF(5, 0)
void lr_warn_once(lr_context *context, lr_map *warned, lr_error_code code, const char *file, const char *format,
                  va_list arguments);

// The suffix, or for a gzip file (.osg.gz, .osgz) that of its contents.
enum { LR_SUFFIX_SIZE = 16 };
const char *lr_unpacked_suffix(const char *path, char buffer[LR_SUFFIX_SIZE]);

// ".osgb, .osgt" and so on, for a message.
void lr_list_suffixes(bool written, char *text, size_t size);

// A file's name, split from the ending that moves, turns or scales its scene.
typedef struct lr_placement {
    char file[LR_MAX_FILE_NAME];
    const char *ending; // Within the whole name. "" if there is none.
    lr_mat4 matrix;
    bool scaled;
} lr_placement;

void lr_split_placement(const char *name, lr_placement *placement);

// Takes over the reference to `scene`, which may be NULL, and gives one.
lr_node *lr_apply_placement(const lr_placement *placement, lr_node *scene, lr_error *error);
