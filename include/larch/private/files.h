// Names, files and folders, by the rules that larch itself follows on each system: paths are UTF-8, and on Windows they
// may be long, and name no device. A function that returns an int gives 0, or an error number of <errno.h>.
//
// The library shares these with the command, which holds it statically. They are neither installed nor exported.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define LR_SEPARATORS "/\\"
#define LR_PATH_LIST_SEPARATORS ";"
#else
#define LR_SEPARATORS "/"
#define LR_PATH_LIST_SEPARATORS ":;"
#endif

bool lr_is_separator(char c);

// The length of the "/", the drive or the share that a path starts with, and its separator. 0 for a relative path.
size_t lr_root_length(const char *path);

// What follows the last separator, or the root. It points into the path.
const char *lr_last_part(const char *path);

// As strcmp, but 0 for any two spellings that the system takes for one name.
int lr_compare_file_names(const char *a, const char *b);

// The absolute path of a file that exists, with no links in it, and only slashes.
enum { LR_MAX_PATH = 4096 };
bool lr_real_path(const char *path, char resolved[LR_MAX_PATH]);

typedef enum lr_file_kind { LR_FILE_ABSENT, LR_FILE_REGULAR, LR_FILE_FOLDER, LR_FILE_OTHER, LR_FILE_LINK } lr_file_kind;

typedef struct lr_file_status {
    lr_file_kind kind;
    uint64_t size;
    uint64_t time;          // Of the last change, in nanoseconds.
    uint64_t device, inode; // Together they identify the file, under any of its names.
} lr_file_status;

// Follows links. All zero for an absent file.
lr_file_status lr_file_status_of(const char *path);

// Does not follow a link, but gives the name that it holds. A link whose name does not fit counts as absent.
lr_file_kind lr_file_kind_or_link(const char *path, char *target, size_t target_size);

typedef struct lr_file_handle {
    intptr_t handle; // A descriptor, or on Windows a HANDLE.
    lr_file_status status;
} lr_file_handle;

// For reading. It never blocks, even on a pipe.
int lr_file_handle_open(const char *path, lr_file_handle *file);
void lr_file_handle_close(const lr_file_handle *file);

// Removes a file, a link or an empty folder.
bool lr_file_remove(const char *path);

// Within one file system. It replaces a file in one step, and takes on its permissions.
int lr_move_file(const char *from, const char *to);

// Its parent must exist.
int lr_make_folder(const char *path);

// Calls `visit` with each name but "." and "..", in no set order, until that returns false.
int lr_visit_folder(const char *path, bool (*visit)(void *user, const char *name), void *user);

// Describes an error number. The result may or may not be in the buffer.
const char *lr_error_number_text(int number, char *buffer, size_t size);
