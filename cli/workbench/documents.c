// The files in the window: opening them, their neighbours, watching them, and their warnings.
#include "workbench.h"

#include "../report.h"
#include "../scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double seconds_between_looks = 0.5;

enum { MOST_WARNINGS = 200 };

static bool has_name(name_list names, const char *name)
{
    for (size_t i = 0; i < names.count; i++)
        if (strcmp(names.items[i], name) == 0) return true;
    return false;
}

void keep_warning(void *user, const char *text)
{
    name_list *warnings = &((documents *)user)->warnings;
    if (warnings->count <= MOST_WARNINGS && !has_name(*warnings, text))
        add_name(warnings, warnings->count < MOST_WARNINGS ? text : "Further warnings go only to the terminal.");
}

static void note_statuses(documents *shown)
{
    for (size_t i = 0; i < shown->files.count; i++)
        shown->loaded[i] = shown->found[i] = lr_file_status_of(shown->files.items[i]);
}

static void add_folder_of(name_list *folders, const char *file)
{
    char *folder = folder_of(file);
    if (!has_name(*folders, folder)) add_name(folders, folder);
    free(folder);
}

static void wake(void *viewer) { lr_viewer_wake(viewer); }

// Programs save by replacing a file, so its folder is watched. For a link, so is that of its target.
void watch_documents(workbench *bench)
{
    documents *shown = &bench->documents;
    name_list folders = {0};
    for (size_t i = 0; i < shown->files.count; i++) {
        if (shown->loaded[i].kind == LR_FILE_FOLDER) continue;
        char *target = resolve_path(shown->files.items[i]);
        add_folder_of(&folders, shown->files.items[i]);
        if (target) add_folder_of(&folders, target);
        free(target);
    }
    end_watch(shown->watch);
    shown->watch = folders.count ? watch_folders(folders.items, folders.count, wake, bench->viewer) : NULL;
    free_names(folders);
}

void free_documents(documents *shown)
{
    end_watch(shown->watch);
    free_names(shown->files);
    free_names(shown->warnings);
    free(shown->loaded);
    free(shown->found);
}

void open_documents(workbench *bench, const char *const *files, size_t count)
{
    documents opened = {.wanted = true, .are_new = true};
    for (size_t i = 0; i < count; i++) add_name(&opened.files, files[i]);
    opened.loaded = checked(calloc(count + 1, sizeof *opened.loaded));
    opened.found = checked(calloc(count + 1, sizeof *opened.found));
    note_statuses(&opened);
    free_documents(&bench->documents);
    bench->documents = opened;
}

void reload_documents(workbench *bench, int unused)
{
    (void)unused;
    bench->documents.wanted = bench->documents.files.count;
}

// Goes by names, so the file that shows may have gone. After the last comes the first.
void open_neighbour(workbench *bench, int step)
{
    if (!bench->documents.files.count) return;
    const char *file = bench->documents.files.items[0], *own = lr_last_part(file);
    char *folder = folder_of(file);
    name_list names = {0};
    const char *chosen = NULL, *first = NULL;
    if (*own && list_folder(folder, &names) == 0)
        for (size_t i = 0; i < names.count && !chosen; i++) {
            const char *name = names.items[step > 0 ? i : names.count - 1 - i];
            if (*name == '.' || !lr_can_load(name) || strcmp(name, own) == 0) continue;
            if (!first) first = name;
            if ((strcmp(name, own) > 0) == (step > 0)) chosen = name;
        }
    if (first) {
        char *path = format_text("%.*s%s", (int)(own - file), file, chosen ? chosen : first);
        open_documents(bench, (const char *const *)&path, 1);
        free(path);
    } else {
        lr_viewer_say(bench->viewer, "This folder has no other scene.");
    }
    free_names(names);
    free(folder);
}

// A file that no longer loads leaves the last good model in sight.
void load_documents(workbench *bench)
{
    documents *shown = &bench->documents;
    const bool is_new = shown->are_new;
    shown->wanted = shown->are_new = false;
    free_names(shown->warnings);
    shown->warnings = (name_list){0};
    note_statuses(shown);
    watch_documents(bench);

    cli_request request = *bench->request;
    request.inputs = shown->files.items;
    request.input_count = (int)shown->files.count;
    // Another file need not have the clip or the variant, and the window has the environment already.
    request.animation = request.variant = request.environment = NULL;
    lr_node *model = NULL;
    const bool loaded = load_inputs(&request, &model) == STATUS_OK;
    if (loaded && bench->request->variant) lr_select_variant(model, bench->request->variant);
    if (loaded || is_new) show_model(bench, loaded ? model : checked(lr_group_create(main_context(&request))), is_new);
    bench->show_warnings = !loaded || (bench->show_warnings && shown->warnings.count);
    lr_viewer_set_title(bench->viewer, shown->files.count ? shown->files.items[0] : NULL);
}

static bool is_unchanged(lr_file_status a, lr_file_status b)
{
    return a.kind == b.kind && a.size == b.size && a.time == b.time && a.inode == b.inode;
}

// A file is taken once two looks agree, as it may still be being written. A folder changes for many other reasons.
double check_documents(workbench *bench)
{
    documents *shown = &bench->documents;
    if (!shown->files.count) return INFINITY;
    const double now = lr_clock_seconds();
    if (now < shown->next_look) return shown->next_look - now;
    shown->next_look = now + seconds_between_looks;
    bool changed = false, settled = true;
    for (size_t i = 0; i < shown->files.count; i++) {
        const lr_file_status status = lr_file_status_of(shown->files.items[i]);
        if (status.kind == LR_FILE_FOLDER) continue;
        settled &= status.kind == LR_FILE_REGULAR && is_unchanged(status, shown->found[i]);
        changed |= !is_unchanged(status, shown->loaded[i]);
        shown->found[i] = status;
    }
    shown->wanted |= changed && settled;
    return changed ? seconds_between_looks : INFINITY;
}
