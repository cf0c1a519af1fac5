// Finding a file by the name that a scene gives it, which was often written on another machine.
#include "formats/job.h"

#include "base/path.h"

#include <string.h>

// Leading folders are dropped one at a time from the last few of a name.
enum { LONGEST_TAIL = 8, PATH_SIZE = 2 * LR_MAX_FILE_NAME };

static const char *keep(lr_finder *finder, char *text)
{
    const char *kept = lr_arena_adopt_string(&finder->arena, text);
    finder->failed |= !kept;
    return kept;
}

static const char *accept(lr_finder *finder, const lr_origin *origin, const char *path)
{
    if (lr_file_kind_of(path, NULL) != LR_FILE_REGULAR) return NULL;
    const char *resolved = keep(finder, lr_path_resolve(finder->arena.context, path));
    return resolved && lr_origin_allows(origin, resolved) ? resolved : NULL;
}

static uint64_t folded_key(uint64_t folder_key, const char *name, size_t length)
{
    char folded[256];
    length = LR_MIN(length, sizeof folded);
    for (size_t i = 0; i < length; i++) folded[i] = lr_lower_case(name[i]);
    return lr_hash(folded, length, folder_key);
}

static bool may_list(lr_finder *finder, const lr_origin *origin, const char *folder)
{
    if (lr_file_kind_of(folder, NULL) != LR_FILE_FOLDER) return false;
    const char *resolved = origin->root ? keep(finder, lr_path_resolve(finder->arena.context, folder)) : folder;
    return resolved && lr_origin_allows(origin, resolved);
}

static void list_folder(lr_finder *finder, const lr_origin *origin, const char *folder, uint64_t folder_key)
{
    lr_context *context = finder->arena.context;
    lr_name_list names = {0};
    lr_error error = {LR_OK};
    finder->failed |= !lr_map_insert(context, &finder->listed, folder_key);
    if (may_list(finder, origin, folder)) lr_folder_list(context, folder, &names, &error);
    finder->failed |= error.code == LR_ERROR_MEMORY;
    for (size_t i = 0; i < names.count && !finder->failed; i++) {
        size_t length = strlen(names.items[i]);
        lr_map_value *entry = lr_map_insert(context, &finder->names, folded_key(folder_key, names.items[i], length));
        if (entry && !entry->pointer) entry->pointer = lr_arena_copy_substring(&finder->arena, names.items[i], length);
        finder->failed |= !entry || !entry->pointer;
    }
    lr_name_list_free(context, &names);
}

// Gives each part of the path, from `start` on, the letter case that it has on disk.
static bool correct_case(lr_finder *finder, const lr_origin *origin, char *path, size_t start)
{
    for (size_t length; path[start]; start += length + (path[start + length] != 0)) {
        length = strcspn(path + start, "/");
        char folder[PATH_SIZE];
        lr_print(folder, sizeof folder, "%.*s", (int)(start + length), path);
        if (lr_file_kind_of(folder, NULL) != LR_FILE_ABSENT) continue;
        folder[start] = 0;
        uint64_t folder_key = lr_hash(folder, start, 0);
        if (!lr_map_find(&finder->listed, folder_key)) list_folder(finder, origin, folder, folder_key);
        const lr_map_value *entry = lr_map_find(&finder->names, folded_key(folder_key, path + start, length));
        if (!entry || !entry->pointer || strlen(entry->pointer) != length) return false;
        memcpy(path + start, entry->pointer, length);
    }
    return true;
}

static const char *try_folder(lr_finder *finder, const lr_origin *origin, const char *folder, const char *name)
{
    char path[PATH_SIZE];
    if (!folder || finder->failed || lr_print(path, sizeof path, "%s/%s", folder, name) >= sizeof path) return NULL;
    const char *found = accept(finder, origin, path);
    return found || !correct_case(finder, origin, path, strlen(folder) + 1) ? found : accept(finder, origin, path);
}

static const char *try_folders(lr_finder *finder, const lr_origin *origin, const char *name)
{
    const char *found = try_folder(finder, origin, origin->folder, name);
    for (size_t i = 0; !found && i < origin->search_folders.count; i++)
        found = try_folder(finder, origin, origin->search_folders.items[i], name);
    return found;
}

static const char *search(lr_finder *finder, const lr_origin *origin, const char *spelling)
{
    char name[LR_MAX_FILE_NAME];
    if (lr_print(name, sizeof name, "%s", spelling) >= sizeof name) return NULL;
    size_t slashes = 0;
    for (char *c = name; *c; c++) {
        if (*c == '\\') *c = '/';
        slashes += *c == '/';
    }

    const char *found = name[0] == '/' ? try_folder(finder, origin, "", name + 1) : try_folders(finder, origin, name);
    // A file that was named from the folder of a scene further up.
    for (const lr_origin *above = origin->parent; !found && above && slashes && name[0] != '/'; above = above->parent)
        if (above->folder && strcmp(above->folder, origin->folder) != 0)
            found = try_folder(finder, origin, above->folder, name);
    for (const char *slash = name; !found && (slash = strchr(slash, '/'));) {
        slash++;
        if (slashes-- <= LONGEST_TAIL && *slash != '/') found = try_folders(finder, origin, slash);
    }
    return found;
}

static bool is_ascii(const char *text)
{
    while (*text && (uint8_t)*text < 0x80) text++;
    return !*text;
}

const char *lr_finder_find(lr_finder *finder, const lr_origin *origin, const char *name)
{
    // Windows programs wrote names in the machine's code page, and unpacking an archive makes the files' UTF-8.
    static const char *const code_pages[] = {"GB18030", "CP1252", "CP932", "CP1251"};
    if (!name[0]) return NULL;
    const char *found = search(finder, origin, name);
    for (size_t i = 0; !found && i < LR_COUNT_OF(code_pages) && !is_ascii(name); i++) {
        char recoded[LR_MAX_FILE_NAME];
        if (lr_recode(code_pages[i], name, recoded, sizeof recoded)) found = search(finder, origin, recoded);
    }
    return finder->failed ? NULL : found;
}

void lr_finder_free(lr_finder *finder)
{
    lr_map_free(finder->arena.context, &finder->listed);
    lr_map_free(finder->arena.context, &finder->names);
    lr_arena_free(&finder->arena);
}
