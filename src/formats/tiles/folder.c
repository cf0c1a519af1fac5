// Finding the root tiles of a folder, however its maker laid it out.
#include "formats/tiles/folder.h"
#include "base/path.h"
#include "base/threads.h"
#include "formats/job.h"
#include <stdlib.h>
#include <string.h>

// One folder of the set.
typedef struct listing {
    const char *name; // Relative to the set, and empty or ending in a slash.
    const char *path; // Resolved.
    lr_name_list entries;
    bool outside; // Of the root.
} listing;

// The search for files that no other file names.
typedef struct census {
    lr_tile_folder *folder;
    const char **candidates;
    lr_mutex mutex;
    lr_map named; // By resolved path.
    atomic_bool failed;
} census;

typedef struct deferred_search {
    lr_deferred_file_fn *on_file;
    void *user;
    bool failed;
} deferred_search;

static lr_next find_deferred(const lr_visit *visit, void *user)
{
    deferred_search *search = user;
    if (!lr_is_deferred(visit->node)) return LR_CONTINUE;
    const lr_proxy *proxy = lr_proxy_of(visit->node);
    if (proxy->desc.loading != LR_PROXY_WHEN_SEEN) return LR_CONTINUE;
    lr_context *context = lr_context_of(visit->node);
    char *path;
    search->failed =
        !lr_origin_find(context, proxy->origin, proxy->desc.file, &path) || !search->on_file(search->user, path);
    lr_free(context, path);
    return search->failed ? LR_STOP : LR_CONTINUE;
}

bool lr_list_deferred_files(lr_node *scene, lr_deferred_file_fn *on_file, void *user, lr_error *error)
{
    deferred_search search = {on_file, user, false};
    if (!lr_visit_nodes(scene, find_deferred, &search)) return lr_fail_as_refused(error, lr_context_of(scene));
    return !search.failed || lr_fail_memory(error);
}

// What leads out of the root gives a warning, and counts as absent.
static void follow(const lr_origin *origin, const char *parent, const char *name, const char *kind, lr_trail *trail)
{
    lr_follow_name(origin, NULL, parent, name, trail);
    if (trail->outside) lr_warn_outside_root(origin, NULL, (lr_refused_name){parent, kind, name, trail->path});
}

// A folder that is absent, or outside the root, is left with no path.
static bool open_listing(lr_tile_folder *folder, const char *parent, const char *name, listing *list, lr_error *error)
{
    lr_arena *arena = &folder->arena;
    *list = (listing){.name = lr_arena_adopt_string(
                          arena, lr_format_string(arena->context, "%s%s%s", parent, name, *name ? "/" : ""))};
    if (!list->name) return lr_fail_memory(error);
    lr_trail trail;
    lr_follow_name(folder->origin, NULL, folder->origin->folder, list->name, &trail);
    list->outside = trail.outside;
    if (trail.kind != LR_FILE_FOLDER) return true;
    if (!(list->path = lr_arena_copy_substring(arena, trail.path, strlen(trail.path)))) return lr_fail_memory(error);
    return lr_folder_list(arena->context, list->path, &list->entries, error);
}

// For a listing that is outside the root.
static void warn_of_listing(const lr_tile_folder *folder, const listing *list)
{
    follow(folder->origin, folder->origin->folder, list->name, "link", &(lr_trail){0});
}

static const char *entry_named(const listing *list, const char *name)
{
    for (size_t i = 0; i < list->entries.count; i++)
        if (lr_equal_ignoring_case(list->entries.items[i], name)) return list->entries.items[i];
    return NULL;
}

// Archives from macOS add a hidden twin of each file.
static bool is_tile(const char *name) { return name[0] != '.' && lr_path_has_suffix(name, "osgb"); }

static bool add_root(lr_tile_folder *folder, const listing *list, const char *file)
{
    lr_context *context = folder->arena.context;
    const char *name = lr_arena_adopt_string(&folder->arena, lr_format_string(context, "%s%s", list->name, file));
    return name && LR_PUSH(context, &folder->roots, name);
}

static int compare_with_entry(const void *name, const void *entry) { return strcmp(name, *(char *const *)entry); }

// NAME_L15_0.osgb is a level of NAME.osgb, which saves reading it.
static bool is_level_of_another(const listing *list, const char *name)
{
    for (const char *mark = name; (mark = strstr(mark, "_L")); mark++) {
        char root[LR_MAX_FILE_NAME];
        lr_print(root, sizeof root, "%.*s.%s", (int)(mark - name), name, lr_path_suffix(name));
        if (mark[2] >= '0' && mark[2] <= '9' &&
            bsearch(root, (void *)list->entries.items, list->entries.count, sizeof(char *), compare_with_entry))
            return true;
    }
    return false;
}

static bool note_named(void *user, const char *path)
{
    census *count = user;
    lr_lock(&count->mutex);
    bool noted = !path || lr_map_insert(count->folder->arena.context, &count->named, lr_hash(path, strlen(path), 0));
    lr_unlock(&count->mutex);
    return noted;
}

// A damaged file is reported later, by whatever needs it.
static void read_candidate(void *user, size_t index, int worker)
{
    (void)worker;
    census *count = user;
    lr_error error = {LR_OK};
    lr_node *scene =
        lr_load_paged(count->folder->arena.context, count->folder->origin, count->candidates[index], &error);
    if (scene) lr_list_deferred_files(scene, note_named, count, &error);
    if (error.code == LR_ERROR_MEMORY) count->failed = true;
    lr_release(scene);
}

static bool drop_named_roots(lr_tile_folder *folder, size_t first)
{
    lr_context *context = folder->arena.context;
    census count = {.folder = folder, .candidates = folder->roots.items + first};
    lr_parallel_for(context, folder->roots.count - first, read_candidate, &count);
    size_t kept = first;
    for (size_t i = first; i < folder->roots.count && !count.failed; i++) {
        char *path;
        count.failed = !lr_origin_find(context, folder->origin, folder->roots.items[i], &path);
        if (!path || !lr_map_find(&count.named, lr_hash(path, strlen(path), 0)))
            folder->roots.items[kept++] = folder->roots.items[i];
        lr_free(context, path);
    }
    folder->roots.count = kept;
    lr_map_free(context, &count.named);
    return !count.failed;
}

static bool add_flat_roots(lr_tile_folder *folder, const listing *list)
{
    size_t first = folder->roots.count;
    for (size_t i = 0; i < list->entries.count; i++) {
        const char *name = list->entries.items[i];
        if (is_tile(name) && !is_level_of_another(list, name) && !add_root(folder, list, name)) return false;
    }
    return folder->roots.count < first + 2 || drop_named_roots(folder, first);
}

// With `named`, only NAME/NAME.osgb counts; without, only folders that lack such a file do.
static bool add_subfolder_roots(lr_tile_folder *folder, const listing *list, bool named, lr_error *error)
{
    bool done = true;
    for (size_t i = 0; done && i < list->entries.count; i++) {
        const char *name = list->entries.items[i];
        if (name[0] == '.' || is_tile(name)) continue;
        listing inner;
        char wanted[LR_MAX_FILE_NAME];
        lr_print(wanted, sizeof wanted, "%s.osgb", name);
        done = open_listing(folder, list->name, name, &inner, error);
        if (named && inner.outside && !lr_equal_ignoring_case(name, "metadata.xml")) warn_of_listing(folder, &inner);
        const char *root = entry_named(&inner, wanted);
        if (done && named && root) done = add_root(folder, &inner, root) || lr_fail_memory(error);
        // A folder with metadata of its own is another set, with another origin.
        if (done && !named && !root && !entry_named(&inner, "metadata.xml"))
            done = add_flat_roots(folder, &inner) || lr_fail_memory(error);
        lr_name_list_free(folder->arena.context, &inner.entries);
    }
    return done;
}

// Files beside the tiles' own folders, such as Model.osgb, only gather those tiles.
static bool add_roots(lr_tile_folder *folder, const listing *list, lr_error *error)
{
    if (!add_subfolder_roots(folder, list, true, error)) return false;
    if (!folder->roots.count) {
        if (!add_flat_roots(folder, list)) return lr_fail_memory(error);
        if (folder->roots.count) return true;
    }
    return add_subfolder_roots(folder, list, false, error);
}

static bool read_metadata(lr_tile_folder *folder, const lr_origin *origin, const char *parent, const char *name,
                          lr_error *error)
{
    lr_trail trail;
    follow(origin, parent, name, "file", &trail);
    return trail.kind == LR_FILE_ABSENT || lr_read_tile_metadata(folder, trail.path, error);
}

static bool read_metadata_in(lr_tile_folder *folder, const listing *list, lr_error *error)
{
    const char *name = entry_named(list, "metadata.xml");
    return !name || read_metadata(folder, folder->origin, list->path, name, error);
}

// The metadata beside a Data folder belongs to it. So by default that one file is read from outside the input.
static bool read_metadata_above(lr_tile_folder *folder, lr_error *error)
{
    lr_context *context = folder->arena.context;
    const lr_origin *origin = folder->origin;
    const char *parent = lr_arena_adopt_string(&folder->arena, lr_path_folder(context, origin->folder));
    if (!parent) return lr_fail_memory(error);
    lr_load_desc desc = {.search_path = "", .root = origin->root_given ? origin->root : NULL};
    lr_origin *above = lr_origin_create(context, parent, &desc, error);
    if (!above) return false;
    lr_finder finder = {.arena.context = context};
    lr_trail trail;
    lr_follow_name(above, &finder, parent, "metadata.xml", &trail);
    if (trail.outside) follow(above, parent, "metadata.xml", "file", &trail);
    bool done = finder.failed ? lr_fail_memory(error)
                              : trail.kind == LR_FILE_ABSENT || lr_read_tile_metadata(folder, trail.path, error);
    lr_finder_free(&finder);
    lr_release(above);
    return done;
}

bool lr_tile_folder_open(lr_tile_folder *folder, lr_origin *origin, lr_error *error)
{
    lr_context *context = folder->arena.context;
    folder->origin = lr_retain(origin);
    listing top = {0}, data = {0};
    bool done = open_listing(folder, "", "", &top, error);
    const char *data_name = entry_named(&top, "Data");
    if (done && data_name) done = open_listing(folder, "", data_name, &data, error);
    if (done && entry_named(&data, "metadata.xml")) done = read_metadata_in(folder, &data, error);
    if (done && lr_equal_ignoring_case(lr_path_name(origin->folder), "Data") && !entry_named(&top, "metadata.xml"))
        done = read_metadata_above(folder, error);
    done = done && read_metadata_in(folder, &top, error) && add_roots(folder, &data, error) &&
           (folder->roots.count || add_roots(folder, &top, error));
    lr_name_list_free(context, &top.entries);
    lr_name_list_free(context, &data.entries);
    return done && (folder->roots.count ||
                    lr_fail(error, LR_ERROR_FILE,
                            "the folder holds no tiles: no .osgb file in it, in its folders or in those of Data"));
}

bool lr_tile_folder_open_path(lr_tile_folder *folder, const char *path, const lr_load_desc *desc, lr_error *error)
{
    lr_origin *origin = lr_origin_create(folder->arena.context, path, desc, error);
    bool found = origin && !origin->path && lr_origin_allows(origin, origin->folder);
    if (origin && !found)
        lr_fail(error, LR_ERROR_FILE, "there is no such folder%s", desc->root ? " inside the root" : "");
    bool done = found && lr_tile_folder_open(folder, origin, error);
    lr_release(origin);
    return done || lr_error_in_file(error, path);
}

void lr_tile_folder_close(lr_tile_folder *folder)
{
    lr_release(folder->origin);
    LR_LIST_FREE(folder->arena.context, &folder->roots);
    lr_arena_free(&folder->arena);
}
