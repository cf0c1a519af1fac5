// The files that the user gave. Only their names are kept here: each is read from the browser when larch asks for it.
#pragma once

#include <larch/larch.h>

#include <stdatomic.h>

typedef struct web_file {
    char *path; // With slashes, and none at its start.
    double size;
    size_t number;
    bool is_model; // It is an .osgb file whose folder turned out not to page.
    atomic_uint reads;
    atomic_bool too_large; // There was no memory to read it.
} web_file;

// A folder is a run of the files, which are sorted by path.
typedef struct web_folder {
    web_file *first, *end;
    size_t skipped; // The length of its own path and slash, with which each of theirs starts.
} web_folder;

// Call it once, after the last file is added. Returns the top folder.
web_folder sort_files(void);

// The subfolder that holds one of a folder's files. For a file of the folder itself, it has that alone, and skips no
// more than the folder does.
web_folder entry_holding(web_folder folder, web_file *file);

extern const lr_file_source given_files;
