// Names of files, and the small files that the command writes itself.
#pragma once

#include <larch/image.h>
#include <larch/io.h>
#include <larch/private/files.h>

// In any letter case. The suffix has its dot.
bool has_suffix(const char *path, const char *suffix);

bool exists(const char *path);
bool is_folder(const char *path);
bool is_same_file(lr_file_status a, lr_file_status b);

// Absolute and with no links, or NULL if it is absent. "/" stays, since it stands for every drive. The caller frees it.
char *resolve_path(const char *path);

typedef struct name_list {
    char **items;
    size_t count, capacity;
} name_list;

void add_name(name_list *names, const char *name);
void free_names(name_list names);

// In byte order. Returns 0, or an error number.
int list_folder(const char *path, name_list *names);

// Both are resolved.
bool lies_under(const char *path, const char *folder);

// Whether both exist, and one is the other or lies under it, with links resolved.
bool paths_overlap(const char *a, const char *b);

// Whether two names, in any spelling, give one place to a file that need not exist.
bool is_same_place(const char *a, const char *b);

// The caller frees it.
char *folder_of(const char *path);

// The input if it is a folder, and else the folder that it is in. The caller frees it.
char *folder_of_input(const char *input);

// Up to `most` bytes, and "" for an absent file. The caller frees the text.
char *read_start(const char *file, size_t most);

// The caller frees the text.
__attribute__((format(printf, 1, 2))) char *format_text(const char *format, ...);

// Each returns a status, having said what is wrong.
int make_parent_folders(const char *file);
int save_text(lr_context *context, const char *file, const char *text);
int save_image(lr_image *image, const char *file);
int save_scene(lr_node *scene, const char *file, const lr_save_desc *desc);
int copy_file(lr_context *context, const char *from, size_t size, const char *to);

// Refuses a file that the context has read, or a read-only one. Saving checks this too: ask before long work, before
// the first of several files that belong together, and before removing a file.
int check_output(lr_context *context, const char *file);
