// Which of the files that the user gave are scenes to show, and which only serve those.
#include "engine.h"
#include "files.h"
#include "host.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct web_input_scene {
    char *path;
    web_file *file;     // NULL for a folder of tiles.
    web_folder guessed; // The folder, if nothing shows it to be tiles but that it holds only .osgb files.
    lr_node *scene;
} web_input_scene;

// There is room for one for each file.
static web_input_scene *inputs;
static size_t count;

static void add_file(web_file *file) { inputs[count++] = (web_input_scene){file->path, file}; }

static void add_folder(web_folder folder, bool guessed)
{
    inputs[count++] = (web_input_scene){folder.skipped ? strndup(folder.first->path, folder.skipped - 1) : ".",
                                        .guessed = guessed ? folder : (web_folder){0}};
}

// Archives from macOS add a hidden twin of each file.
static bool is_scene(const web_file *file)
{
    return file->path[0] != '.' && !strstr(file->path, "/.") && lr_can_load(file->path);
}

static bool is_osgb(const web_file *file)
{
    const char *dot = strrchr(file->path, '.');
    return dot && !strcasecmp(dot, ".osgb");
}

// As in Tile_+001_+002_L15_0.osgb.
static bool is_finer_level(const char *name)
{
    const char *mark = strstr(name, "_L");
    return mark && isdigit((unsigned char)mark[2]) && isdigit((unsigned char)mark[3]);
}

// Loose .osgb files, at the top, are models unless something shows that they are tiles.
static bool holds_tiles(web_folder folder, bool *guessed)
{
    size_t tiles = 0, models = 0;
    bool marked = false;
    for (const web_file *file = folder.first; file < folder.end; file++) {
        const char *name = file->path + folder.skipped;
        if (!strcmp(name, "tileset.json")) return true;
        marked |= !strcasecmp(name, "metadata.xml") || (is_osgb(file) && !strchr(name, '/') && is_finer_level(name));
        if (is_scene(file)) ++*(is_osgb(file) && !file->is_model ? &tiles : &models);
    }
    *guessed = !marked;
    return tiles > 1 && (marked || (folder.skipped && !models));
}

// The scenes nearest the top count, since those below them are likely to be their parts.
static void choose_inputs(web_folder folder)
{
    const size_t before = count;
    bool guessed = false;
    if (holds_tiles(folder, &guessed)) add_folder(folder, guessed);
    if (count > before) return;
    for (web_file *file = folder.first; file < folder.end; file++)
        if (!strchr(file->path + folder.skipped, '/') && is_scene(file)) add_file(file);
    if (count > before) return;
    for (web_file *file = folder.first; file < folder.end;) {
        const web_folder entry = entry_holding(folder, file);
        if (entry.skipped > folder.skipped) choose_inputs(entry);
        file = entry.end;
    }
}

static bool show_progress(void *input, uint64_t done, uint64_t total)
{
    const double share = total ? (double)done / (double)total : 0;
    host_progress(((double)((web_input_scene *)input - inputs) + share) / (double)count);
    return true;
}

static void load_input(lr_context *context, web_input_scene *input)
{
    lr_load_desc desc = lr_default_load_desc();
    desc.root = "/"; // The source has nothing but what the user gave.
    desc.on_progress = show_progress;
    desc.user = input;
    lr_error error = {LR_ERROR_MEMORY};
    if (input->path) input->scene = lr_load_from(context, &given_files, input->path, &desc, &error);
    if (input->file && input->file->too_large) error.code = LR_ERROR_MEMORY;
    if (!input->scene) fail(&error);
}

// A file that another scene has read is part of that scene, and must not show twice.
static void load_each_once(lr_context *context)
{
    for (web_input_scene *input = inputs; input < inputs + count; input++) {
        if (input->file && input->file->reads) continue;
        load_input(context, input);
        if (input->file) input->file->reads = 0;
    }
    size_t kept = 0;
    for (const web_input_scene *input = inputs; input < inputs + count; input++) {
        if (input->scene && !(input->file && input->file->reads))
            inputs[kept++] = *input;
        else
            lr_release(input->scene);
    }
    count = kept;
}

static lr_node *joined_inputs(lr_context *context)
{
    lr_node *group = lr_group_create(context);
    lr_error error;
    for (const web_input_scene *input = inputs; input < inputs + count; input++) {
        lr_node *named = lr_group_create(context);
        const char *slash = strrchr(input->path, '/'); // A panel would cut a whole path off before its name.
        lr_node_set_name(named, slash ? slash + 1 : input->path);
        lr_add_child(named, input->scene);
        if (!lr_add_georeferenced(group, named, &error)) fail(&error);
    }
    return group;
}

// Tiles are drawn unlit, which would flatten ordinary models. Those name no finer levels.
static bool mark_wrong_guesses(void)
{
    bool any = false;
    for (const web_input_scene *input = inputs; input < inputs + count; input++) {
        if (!input->guessed.first || has_proxy(input->scene)) continue;
        for (web_file *file = input->guessed.first; file < input->guessed.end; file++) any = file->is_model = true;
    }
    return any;
}

static void forget_inputs(web_folder top)
{
    while (count) lr_release(inputs[--count].scene);
    for (web_file *file = top.first; file < top.end; file++) file->reads = 0;
}

lr_node *load_inputs(lr_context *context)
{
    const web_folder top = sort_files();
    inputs = calloc((size_t)(top.end - top.first), sizeof *inputs);
    if (!inputs) return fail(&(lr_error){LR_ERROR_MEMORY}), NULL;
    choose_inputs(top);
    if (!count) add_file(top.first); // Its contents may tell its format, and if not larch says what it reads.
    load_each_once(context);
    if (mark_wrong_guesses()) {
        forget_inputs(top);
        choose_inputs(top);
        load_each_once(context);
    }
    return count > 1 ? joined_inputs(context) : count ? inputs[0].scene : NULL;
}

const char *web_input(size_t number) { return number < count ? inputs[number].path : NULL; }
