// See files.h.
#include "files.h"

#include "engine.h"
#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// For a moment a file is in memory twice: as it was read, and as larch's copy.
enum { LARGEST_FILE = 1000 * 1000 * 1000 };

static web_file *files;
static size_t count, capacity;

bool web_add_file(char *path, double size) // NOLINT(readability-non-const-parameter)
{
    if (count == capacity) {
        web_file *grown = realloc(files, (2 * capacity + 1) * sizeof *files);
        if (!grown) return fail(&(lr_error){LR_ERROR_MEMORY});
        files = grown;
        capacity = 2 * capacity + 1;
    }
    files[count] = (web_file){path, size, count};
    count++;
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const web_file *)a)->path, ((const web_file *)b)->path);
}

web_folder sort_files(void)
{
    qsort(files, count, sizeof *files, compare_paths);
    return (web_folder){files, files + count, 0};
}

// The first file whose path, cut to this length, compares with the start as `least` or more.
static web_file *bound(const char *start, size_t length, int least)
{
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (strncmp(files[middle].path, start, length) < least)
            low = middle + 1;
        else
            high = middle;
    }
    return files + low;
}

static web_folder starting_with(const char *start, size_t length)
{
    return (web_folder){bound(start, length, 0), bound(start, length, 1), length};
}

web_folder entry_holding(web_folder folder, web_file *file)
{
    const char *slash = strchr(file->path + folder.skipped, '/');
    if (!slash) return (web_folder){file, file + 1, folder.skipped};
    return starting_with(file->path, (size_t)(slash - file->path) + 1);
}

static web_file *file_at(const char *path)
{
    return bsearch(&(web_file){.path = (char *)path}, files, count, sizeof *files, compare_paths);
}

static bool has_file(void *user, const char *path) { return (void)user, file_at(path); }

static bool read_file(void *user, const char *path, lr_take_fn take, void *receiver)
{
    (void)user;
    web_file *file = file_at(path);
    if (!file) return false;
    file->reads++;
    void *bytes = file->size < LARGEST_FILE ? malloc((size_t)file->size + 1) : NULL;
    file->too_large = !bytes;
    const bool read = bytes && host_read(file->number, bytes, (size_t)file->size);
    if (read) take(receiver, bytes, (size_t)file->size);
    free(bytes);
    return read;
}

static bool list_folder(void *user, const char *path, lr_take_fn take, void *receiver)
{
    (void)user;
    char start[4096];
    const size_t length = (size_t)snprintf(start, sizeof start, *path ? "%s/" : "%s", path);
    if (length >= sizeof start) return false;
    const web_folder folder = starting_with(start, length);
    for (web_file *file = folder.first; file < folder.end; file = entry_holding(folder, file).end)
        if (!take(receiver, file->path + length, strcspn(file->path + length, "/"))) break;
    return folder.first < folder.end;
}

const lr_file_source given_files = {.has_file = has_file, .read = read_file, .list = list_folder};
