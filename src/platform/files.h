// Reading and writing files. The rules, and the rest, are in <larch/private/files.h>.
#pragma once

#include <larch/private/files.h>

typedef struct lr_bytes {
    const uint8_t *data;
    size_t size;
} lr_bytes;

bool lr_file_is_read_only(const char *path);

// Reading -------------------------------------------------------------------------------------------------------------

// `bytes` has room for the size in the status. Fewer are read from a file that has shrunk since.
int lr_file_handle_read(const lr_file_handle *file, uint8_t *bytes, size_t *count);

// The mapping outlives the open file.
int lr_file_handle_map(const lr_file_handle *file, lr_bytes *mapping);
void lr_unmap(lr_bytes mapping);

// Lets the pages stop counting as the process's memory. They come back when they are next read.
void lr_drop_mapped_pages(lr_bytes mapping);

// Writing -------------------------------------------------------------------------------------------------------------

// A file on its way to `path`, which is in `folder`. `part` is a name there that it may have until then.
typedef struct lr_pending_file {
    const char *path, *folder, *part;
    const lr_bytes *pieces;
    size_t count;
    bool replaces;
} lr_pending_file;

// The file appears whole or not at all. Writers of one `part` take turns, and remove what a killed one left.
// Gives EEXIST if the name is taken and the file replaces nothing.
int lr_write_atomically(const lr_pending_file *pending);

// A pending file with no pieces, which is written and read in any order. One that is closed unpublished leaves nothing.
typedef struct lr_draft_file {
    intptr_t handle;
    bool is_part; // It has that name.
} lr_draft_file;

int lr_draft_file_open(const lr_pending_file *pending, lr_draft_file *file);
int lr_draft_file_write(const lr_draft_file *file, uint64_t offset, lr_bytes bytes);
int lr_draft_file_read(const lr_draft_file *file, uint64_t offset, uint8_t *bytes, size_t size);
int lr_draft_file_publish(const lr_pending_file *pending, lr_draft_file *file);
void lr_draft_file_close(const lr_pending_file *pending, const lr_draft_file *file);

// Gives EEXIST if the name is taken. A killed process may leave part of the file.
int lr_write_new_file(const char *path, lr_bytes contents);
