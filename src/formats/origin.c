// Where a scene file was, and the options that it was loaded with.
#include "formats/job.h"

#include "base/path.h"
#include "base/system.h"

#include <string.h>

static void dispose(lr_object *object)
{
    lr_origin *origin = (lr_origin *)object;
    lr_free(object->context, origin->path);
    lr_free(object->context, origin->folder);
    lr_release(origin->document);
    lr_release(origin->parent);
    if (origin->parent) return;
    lr_free(object->context, origin->root);
    lr_name_list_free(object->context, &origin->search_folders);
}

static const lr_class origin_class = {.name = "origin", .dispose = dispose};

// An absent file gives NULL, and is no failure.
static bool resolve(lr_context *context, const char *path, char **resolved)
{
    *resolved = lr_path_resolve(context, path);
    return *resolved || lr_file_kind_of(path, NULL) == LR_FILE_ABSENT;
}

static bool set_place(lr_origin *origin, const char *path)
{
    lr_context *context = origin->object.context;
    if (lr_file_kind_of(path, NULL) == LR_FILE_FOLDER) return resolve(context, path, &origin->folder);
    char *folder = lr_path_folder(context, path);
    bool done = folder && resolve(context, folder, &origin->folder) && resolve(context, path, &origin->path);
    lr_free(context, folder);
    return done;
}

// The folders are resolved now, since the working folder may have changed by the time that a tile is paged in.
static bool add_search_folders(lr_origin *origin, const char *list)
{
    lr_context *context = origin->object.context;
    while (list && *list) {
        size_t length = strcspn(list, ":;");
        char *name = lr_copy_substring(context, list, length), *folder = NULL;
        bool done =
            name && resolve(context, name, &folder) && (!folder || LR_PUSH(context, &origin->search_folders, folder));
        lr_free(context, name);
        if (!done) {
            lr_free(context, folder);
            return false;
        }
        list += length + (list[length] != 0);
    }
    return true;
}

lr_origin *lr_origin_create(lr_context *context, const char *path, const lr_load_desc *desc, lr_error *error)
{
    if (desc->root && lr_file_kind_of(desc->root, NULL) != LR_FILE_FOLDER) {
        lr_fail(error, LR_ERROR_FILE, "the root '%s' is not a folder", desc->root);
        return NULL;
    }
    const char *search_path = desc->search_path ? desc->search_path : lr_environment_variable("OSG_FILE_PATH");
    lr_origin *origin = lr_object_create(context, &origin_class, sizeof *origin);
    if (origin && desc->root) origin->root = lr_path_resolve(context, desc->root);
    if (!origin || (desc->root && !origin->root) || !set_place(origin, path) ||
        !add_search_folders(origin, search_path)) {
        lr_release(origin);
        lr_fail_memory(error);
        return NULL;
    }
    origin->unpacked_limit = LR_MIN(desc->unpacked_limit, PTRDIFF_MAX);
    return origin;
}

static bool check_chain(const lr_origin *parent, const char *path, lr_error *error)
{
    for (const lr_origin *above = parent; above; above = above->parent)
        if (above->path && !strcmp(above->path, path))
            return lr_fail(error, LR_ERROR_DAMAGED, "a cycle of files: '%s' refers back to this one",
                           lr_path_name(parent->path ? parent->path : path));
    return parent->depth < LR_MAX_REFERENCE_DEPTH ||
           lr_fail(error, LR_ERROR_LIMIT, "files refer to files past the reference depth limit of %d",
                   LR_MAX_REFERENCE_DEPTH);
}

lr_origin *lr_origin_create_child(lr_origin *parent, const char *path, lr_error *error)
{
    if (!check_chain(parent, path, error)) return NULL;
    lr_context *context = parent->object.context;
    lr_origin *origin = lr_object_create(context, &origin_class, sizeof *origin);
    if (origin) {
        origin->parent = lr_retain(parent);
        origin->depth = parent->depth + 1;
        origin->root = parent->root;
        origin->search_folders = parent->search_folders;
        origin->unpacked_limit = parent->unpacked_limit;
        origin->path = lr_copy_string(context, path);
        origin->folder = lr_path_folder(context, path);
        if (origin->path && origin->folder) return origin;
    }
    lr_release(origin);
    lr_fail_memory(error);
    return NULL;
}

bool lr_origin_allows(const lr_origin *origin, const char *path)
{
    return !origin->root || lr_path_is_inside(origin->root, path);
}

bool lr_origin_find(lr_context *context, lr_origin *origin, const char *name, char **path)
{
    *path = NULL;
    lr_origin *start = origin ? lr_retain(origin) : lr_origin_create(context, ".", &(lr_load_desc){0}, NULL);
    if (!start) return false;
    lr_finder finder = {.arena.context = context};
    const char *found = lr_finder_find(&finder, start, name);
    if (found) *path = lr_copy_string(context, found);
    bool done = found ? *path != NULL : !finder.failed;
    lr_finder_free(&finder);
    lr_release(start);
    return done;
}
