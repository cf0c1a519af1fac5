// Names, folders and text files.
#include "files.h"

#include "interrupt.h"
#include "report.h"
#include "system/system.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

bool has_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, suffix) == 0;
}

bool exists(const char *path) { return lr_file_status_of(path).kind != LR_FILE_ABSENT; }
bool is_folder(const char *path) { return lr_file_status_of(path).kind == LR_FILE_FOLDER; }

bool is_same_file(lr_file_status a, lr_file_status b)
{
    return a.kind != LR_FILE_ABSENT && a.kind == b.kind && a.device == b.device && a.inode == b.inode;
}

char *resolve_path(const char *path)
{
    char resolved[LR_MAX_PATH] = "/";
    return strcmp(path, "/") == 0 || lr_real_path(path, resolved) ? checked(strdup(resolved)) : NULL;
}

void add_name(name_list *names, const char *name)
{
    if (names->count == names->capacity)
        names->items = (char **)checked(
            realloc((void *)names->items, (names->capacity = 2 * names->capacity + 16) * sizeof(char *)));
    names->items[names->count++] = checked(strdup(name));
}

void free_names(name_list names)
{
    while (names.count) free(names.items[--names.count]);
    free((void *)names.items);
}

static bool take_name(void *names, const char *name) { return add_name(names, name), true; }
static int compare_names(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

int list_folder(const char *path, name_list *names)
{
    *names = (name_list){0};
    int cause = lr_visit_folder(path, take_name, names);
    if (names->count) qsort((void *)names->items, names->count, sizeof(char *), compare_names);
    return cause;
}

bool lies_under(const char *path, const char *folder)
{
    size_t length = strlen(folder) - !folder[lr_root_length(folder)];
    return !length || (strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]));
}

bool paths_overlap(const char *a, const char *b)
{
    char *first = resolve_path(a), *second = resolve_path(b);
    bool overlap = first && second && (lies_under(first, second) || lies_under(second, first));
    free(first);
    free(second);
    return overlap;
}

char *folder_of(const char *path) { return format_text("%.*s.", (int)(lr_last_part(path) - path), path); }

char *folder_of_input(const char *input) { return is_folder(input) ? format_text("%s", input) : folder_of(input); }

bool is_same_place(const char *a, const char *b)
{
    if (lr_compare_file_names(lr_last_part(a), lr_last_part(b)) != 0) return false;
    char *first = folder_of(a), *second = folder_of(b);
    bool same = lr_compare_file_names(a, b) == 0 || is_same_file(lr_file_status_of(first), lr_file_status_of(second));
    free(first);
    free(second);
    return same;
}

char *format_text(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text;
    int length = vasprintf(&text, format, values);
    va_end(values);
    return checked(length < 0 ? NULL : text);
}

int make_parent_folders(const char *file)
{
    char *path = checked(strdup(file));
    int status = STATUS_OK;
    for (char *end = path + lr_root_length(path); status == STATUS_OK && (end = strpbrk(end, LR_SEPARATORS)); end++) {
        *end = '\0';
        int cause = lr_make_folder(path);
        if (cause && cause != EEXIST && !is_folder(path)) status = system_failure(path, cause);
        *end = '/';
    }
    free(path);
    return status;
}

int check_output(lr_context *context, const char *file)
{
    lr_error error;
    return lr_check_output(context, file, &error) ? STATUS_OK : failure(&error);
}

static int save_bytes(lr_context *context, const char *file, const void *bytes, size_t size)
{
    lr_error error;
    begin_writing();
    bool saved = lr_save_bytes(context, file, bytes, size, &error);
    end_writing();
    return saved ? STATUS_OK : failure(&error);
}

int save_text(lr_context *context, const char *file, const char *text)
{
    return save_bytes(context, file, text, strlen(text));
}

int copy_file(lr_context *context, const char *from, size_t size, const char *to)
{
    FILE *stream = open_stream(from);
    if (!stream) return system_failure(from, errno);
    char *bytes = checked(malloc(size + 1));
    bool whole = fread(bytes, 1, size + 1, stream) == size && !ferror(stream);
    fclose(stream);
    int status = whole ? save_bytes(context, to, bytes, size) : file_failure(from, "cannot be read whole");
    free(bytes);
    return status;
}

int save_scene(lr_node *scene, const char *file, const lr_save_desc *desc)
{
    lr_error error;
    begin_writing();
    bool saved = lr_save(scene, file, desc, &error);
    end_writing();
    return saved ? STATUS_OK : failure(&error);
}

int save_image(lr_image *image, const char *file)
{
    lr_error error;
    begin_writing();
    bool saved = lr_image_save(image, file, &error);
    end_writing();
    return saved ? STATUS_OK : failure(&error);
}

char *read_start(const char *file, size_t most)
{
    char *text = checked(calloc(most + 1, 1));
    FILE *stream = open_stream(file);
    if (stream) text[fread(text, 1, most, stream)] = '\0';
    if (stream) fclose(stream);
    return text;
}
