// Reading whole files, and asking about files and folders.
#include "base/file.h"

#include "base/context.h"
#include "base/path.h"
#include "base/text.h"
#include "platform/system.h"

#include <stdlib.h>
#include <string.h>

// Below this size, copying costs less than mapping.
enum { SMALLEST_MAPPED_FILE = 256 << 10 };

bool lr_append_bytes(lr_context *context, lr_byte_list *list, const void *bytes, size_t size)
{
    if (size == 0) return true;
    if (size > PTRDIFF_MAX || !LR_RESERVE(context, list, list->count + size)) return false;
    memcpy(list->items + list->count, bytes, size);
    list->count += size;
    return true;
}

bool lr_bytes_start_with(lr_bytes bytes, const char *prefix)
{
    return bytes.size >= strlen(prefix) && !memcmp(bytes.data, prefix, strlen(prefix));
}

lr_bytes lr_without_byte_order_mark(lr_bytes text)
{
    return lr_bytes_start_with(text, "\xEF\xBB\xBF") ? (lr_bytes){text.data + 3, text.size - 3} : text;
}

bool lr_check_system_call(int cause, const char *action, const char *path, lr_error *error)
{
    if (!cause) return true;
    char buffer[128];
    lr_fail(error, LR_ERROR_FILE, "cannot %s: %s", action, lr_error_number_text(cause, buffer, sizeof buffer));
    return lr_error_in_file(error, path);
}

bool lr_fail_as_no_file(lr_error *error, const char *path, bool is_folder)
{
    lr_fail(error, LR_ERROR_FILE, "this is %s, not a file", is_folder ? "a folder" : "a device or pipe");
    return lr_error_in_file(error, path);
}

static bool read_opened(lr_context *context, const lr_file_handle *file, bool is_input, lr_bytes *contents,
                        lr_error *error)
{
    if (is_input && !lr_inputs_add(context, file->status.device, file->status.inode)) return lr_fail_memory(error);
    if (file->status.size >= SMALLEST_MAPPED_FILE)
        return lr_check_system_call(lr_file_handle_map(file, contents), "read the file", NULL, error);
    uint8_t *bytes = lr_allocate(context, file->status.size, 1);
    if (!bytes) return lr_fail_memory(error);
    size_t count;
    if (!lr_check_system_call(lr_file_handle_read(file, bytes, &count), "read the file", NULL, error)) {
        lr_free(context, bytes);
        return false;
    }
    *contents = (lr_bytes){bytes, count};
    return true;
}

static bool open_file(lr_context *context, const char *path, bool is_input, lr_bytes *contents, lr_error *error)
{
    *contents = (lr_bytes){0};
    // Merely opening some devices has effects, so this comes first.
    lr_file_kind kind = lr_file_kind_of(path, NULL);
    if (kind == LR_FILE_FOLDER || kind == LR_FILE_OTHER) return lr_fail_as_no_file(error, path, kind == LR_FILE_FOLDER);
    lr_file_handle file;
    if (!lr_check_system_call(lr_file_handle_open(path, &file), "open the file", path, error)) return false;
    bool done = read_opened(context, &file, is_input, contents, error);
    lr_file_handle_close(&file);
    return done || lr_error_in_file(error, path);
}

bool lr_file_open(lr_context *context, const char *path, lr_bytes *contents, lr_error *error)
{
    return open_file(context, path, true, contents, error);
}

bool lr_file_open_scratch(lr_context *context, const char *path, lr_bytes *contents, lr_error *error)
{
    return open_file(context, path, false, contents, error);
}

void lr_file_close(lr_context *context, lr_bytes *contents)
{
    if (contents->size >= SMALLEST_MAPPED_FILE)
        lr_unmap(*contents);
    else
        lr_free(context, (void *)contents->data);
    *contents = (lr_bytes){0};
}

void lr_file_forget(lr_bytes contents)
{
    if (contents.size >= SMALLEST_MAPPED_FILE) lr_drop_mapped_pages(contents);
}

uint64_t lr_file_time(const char *path, uint64_t *size)
{
    lr_file_status status = lr_file_status_of(path);
    bool regular = status.kind == LR_FILE_REGULAR;
    *size = regular ? status.size : 0;
    return regular ? status.time : 0;
}

lr_file_kind lr_file_kind_of(const char *path, uint64_t *size)
{
    lr_file_status status = lr_file_status_of(path);
    if (size) *size = status.size;
    return status.kind;
}

bool lr_is_same_file(const char *a, const char *b)
{
    lr_file_status first = lr_file_status_of(a);
    if (first.kind == LR_FILE_ABSENT) return false;
    lr_file_status second = lr_file_status_of(b);
    return second.kind != LR_FILE_ABSENT && first.device == second.device && first.inode == second.inode;
}

bool lr_file_rename(const char *from, const char *to, lr_error *error)
{
    return lr_check_system_call(lr_move_file(from, to), "move it", from, error);
}

static int ensure_folder(const char *path)
{
    int cause = lr_make_folder(path);
    return cause && lr_file_kind_of(path, NULL) != LR_FILE_FOLDER ? cause : 0;
}

bool lr_folder_create(lr_context *context, const char *path, lr_error *error)
{
    char *partial = lr_copy_string(context, path);
    if (!partial) return lr_fail_memory(error);
    int cause = 0;
    for (char *end = partial + lr_root_length(partial);
         !cause && *end && *(end += 1 + strcspn(end + 1, LR_SEPARATORS));) {
        *end = 0;
        cause = ensure_folder(partial);
        *end = '/';
    }
    lr_free(context, partial);
    return lr_check_system_call(cause ? cause : ensure_folder(path), "make the folder", path, error);
}

static int compare_names(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

void lr_name_list_sort(lr_name_list *names)
{
    if (names->count) qsort((void *)names->items, names->count, sizeof *names->items, compare_names);
}

typedef struct folder_listing {
    lr_context *context;
    lr_name_list *names;
    bool whole;
} folder_listing;

static bool add_name(void *user, const char *name)
{
    folder_listing *listing = user;
    char *copy = lr_copy_string(listing->context, name);
    listing->whole = copy && LR_PUSH(listing->context, listing->names, copy);
    if (!listing->whole) lr_free(listing->context, copy);
    return listing->whole;
}

bool lr_folder_list(lr_context *context, const char *path, lr_name_list *names, lr_error *error)
{
    *names = (lr_name_list){0};
    folder_listing listing = {context, names, true};
    if (!lr_check_system_call(lr_visit_folder(path, add_name, &listing), "list the folder", path, error)) return false;
    if (!listing.whole) lr_name_list_free(context, names);
    lr_name_list_sort(names);
    return listing.whole || lr_fail_memory(error);
}

void lr_name_list_free(lr_context *context, lr_name_list *names)
{
    for (size_t i = 0; i < names->count; i++) lr_free(context, names->items[i]);
    LR_LIST_FREE(context, names);
}
