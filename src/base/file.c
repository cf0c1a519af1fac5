// Reading whole files, and asking about files and folders, on POSIX.
#include "base/file.h"

#include "base/context.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool lr_fail_as_system(lr_error *error, const char *action, const char *path)
{
    char buffer[128];
    lr_fail(error, LR_ERROR_FILE, "cannot %s: %s", action, strerror_r(errno, buffer, sizeof buffer));
    return lr_error_in_file(error, path);
}

static bool read_contents(lr_context *context, int file, size_t size, lr_bytes *contents, lr_error *error)
{
    if (size >= SMALLEST_MAPPED_FILE) {
        void *mapped = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
        if (mapped == MAP_FAILED) return lr_fail_as_system(error, "read the file", NULL);
        *contents = (lr_bytes){mapped, size};
        return true;
    }
    uint8_t *bytes = lr_allocate(context, size, 1);
    if (!bytes) return lr_fail_memory(error);
    size_t done = 0;
    for (ssize_t got; done < size && (got = read(file, bytes + done, size - done)) != 0;) {
        if (got > 0) done += (size_t)got;
        if (got > 0 || errno == EINTR) continue;
        lr_fail_as_system(error, "read the file", NULL);
        lr_free(context, bytes);
        return false;
    }
    *contents = (lr_bytes){bytes, done};
    return true;
}

bool lr_fail_as_no_file(lr_error *error, const char *path, bool is_folder)
{
    lr_fail(error, LR_ERROR_FILE, "this is %s, not a file", is_folder ? "a folder" : "a device or pipe");
    return lr_error_in_file(error, path);
}

static bool read_opened(lr_context *context, int file, bool is_input, lr_bytes *contents, lr_error *error)
{
    struct stat status;
    if (fstat(file, &status) != 0) return lr_fail_as_system(error, "open the file", NULL);
    if (is_input && !lr_inputs_add(context, status.st_dev, status.st_ino)) return lr_fail_memory(error);
    return read_contents(context, file, (size_t)status.st_size, contents, error);
}

static bool open_file(lr_context *context, const char *path, bool is_input, lr_bytes *contents, lr_error *error)
{
    *contents = (lr_bytes){0};
    // Merely opening some devices has effects, so this comes first.
    lr_file_kind kind = lr_file_kind_of(path, NULL);
    if (kind == LR_FILE_FOLDER || kind == LR_FILE_OTHER) return lr_fail_as_no_file(error, path, kind == LR_FILE_FOLDER);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0) return lr_fail_as_system(error, "open the file", path);
    bool done = read_opened(context, file, is_input, contents, error);
    close(file);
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
        munmap((void *)contents->data, contents->size);
    else
        lr_free(context, (void *)contents->data);
    *contents = (lr_bytes){0};
}

void lr_file_forget(lr_bytes contents)
{
    if (contents.size >= SMALLEST_MAPPED_FILE) (void)madvise((void *)contents.data, contents.size, MADV_DONTNEED);
}

uint64_t lr_file_time(const char *path, uint64_t *size)
{
    struct stat status;
    bool regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    *size = regular ? (uint64_t)status.st_size : 0;
    return regular ? (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec : 0;
}

static lr_file_kind kind_of_mode(mode_t mode)
{
    return S_ISREG(mode) ? LR_FILE_REGULAR : S_ISDIR(mode) ? LR_FILE_FOLDER : LR_FILE_OTHER;
}

lr_file_kind lr_file_kind_of(const char *path, uint64_t *size)
{
    struct stat status;
    bool present = stat(path, &status) == 0;
    if (size) *size = present ? (uint64_t)status.st_size : 0;
    return present ? kind_of_mode(status.st_mode) : LR_FILE_ABSENT;
}

lr_file_kind lr_file_kind_or_link(const char *path, char *target, size_t target_size)
{
    struct stat status;
    if (lstat(path, &status) != 0) return LR_FILE_ABSENT;
    if (!S_ISLNK(status.st_mode)) return kind_of_mode(status.st_mode);
    ssize_t length = readlink(path, target, target_size);
    if (length <= 0 || (size_t)length == target_size) return LR_FILE_ABSENT;
    target[length] = 0;
    return LR_FILE_LINK;
}

bool lr_is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool lr_file_remove(const char *path) { return remove(path) == 0; }

bool lr_file_rename(const char *from, const char *to, lr_error *error)
{
    return rename(from, to) == 0 || lr_fail_as_system(error, "move it", from);
}

static bool make_one_folder(const char *path)
{
    return mkdir(path, 0777) == 0 || lr_file_kind_of(path, NULL) == LR_FILE_FOLDER;
}

bool lr_folder_create(lr_context *context, const char *path, lr_error *error)
{
    char *partial = lr_copy_string(context, path);
    if (!partial) return lr_fail_memory(error);
    bool made = true;
    for (char *slash = partial; made && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        made = make_one_folder(partial);
        *slash = '/';
    }
    made = (made && make_one_folder(path)) || lr_fail_as_system(error, "make the folder", path);
    lr_free(context, partial);
    return made;
}

static int compare_names(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

bool lr_folder_list(lr_context *context, const char *path, lr_name_list *names, lr_error *error)
{
    *names = (lr_name_list){0};
    DIR *folder = opendir(path);
    if (!folder) return lr_fail_as_system(error, "list the folder", path);
    bool whole = true;
    for (const struct dirent *entry; whole && (entry = readdir(folder));) {
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
        char *name = lr_copy_string(context, entry->d_name);
        whole = name && LR_PUSH(context, names, name);
        if (!whole) lr_free(context, name);
    }
    closedir(folder);
    if (!whole) lr_name_list_free(context, names);
    if (names->count) qsort((void *)names->items, names->count, sizeof *names->items, compare_names);
    return whole || lr_fail_memory(error);
}

void lr_name_list_free(lr_context *context, lr_name_list *names)
{
    for (size_t i = 0; i < names->count; i++) lr_free(context, names->items[i]);
    LR_LIST_FREE(context, names);
}
