// Saving a scene, with the files that go with it.
#include "formats/job.h"

#include "base/path.h"
#include "image/encode.h"
#include "scene/node.h"

#include <string.h>

enum { LONGEST_STEM = 160, MOST_NAMES_TRIED = 16 };

lr_save_desc lr_default_save_desc(void) { return (lr_save_desc){0}; }

static const char *keep(lr_writer *writer, char *text)
{
    const char *kept = lr_arena_adopt_string(&writer->arena, text);
    if (!kept) lr_fail_memory(writer->error);
    return kept;
}

bool lr_writer_finish(lr_writer *writer, const lr_bytes *pieces, size_t count)
{
    return lr_writer_progress(writer, 1, 1) &&
           lr_file_write(writer->context, writer->path, pieces, count, writer->error);
}

// A name's last part without its suffix, safe in a folder of any system and on a line of any format.
static void plain_stem(const char *name, char stem[LONGEST_STEM])
{
    lr_copy_printable(stem, LONGEST_STEM, lr_path_name(name));
    char *dot = strrchr(stem, '.');
    if (dot) *dot = 0;
    for (char *c = stem; *c; c++)
        if (strchr("<>:\"|?*#% ", *c) || (c == stem && strchr(".-", *c))) *c = '_';
    if (!stem[0]) lr_print(stem, LONGEST_STEM, "image");
}

static bool holds(lr_context *context, const char *path, const lr_bytes *pieces, size_t count)
{
    lr_bytes contents;
    if (!lr_file_open(context, path, &contents, NULL)) return false;
    size_t offset = 0, i = 0;
    for (; i < count && pieces[i].size <= contents.size - offset; offset += pieces[i++].size)
        if (pieces[i].size && memcmp(contents.data + offset, pieces[i].data, pieces[i].size) != 0) break;
    bool same = i == count && offset == contents.size;
    lr_file_close(context, &contents);
    return same;
}

// A file that is in the way may belong to the input, or to an older output, so the new one takes another name.
static const char *place_file(lr_writer *writer, const char *model, const char *suffix, const lr_bytes *pieces,
                              size_t count)
{
    char stem[LONGEST_STEM], mark[16] = "";
    plain_stem(model, stem);
    uint64_t hash = 0;
    for (int tries = 0; tries < MOST_NAMES_TRIED; tries++) {
        const char *path =
            keep(writer, lr_format_string(writer->context, "%s/%s%s.%s", writer->folder, stem, mark, suffix));
        if (!path) return NULL;
        if (!LR_RESERVE(writer->context, &writer->created, writer->created.count + 1)) return keep(writer, NULL);
        lr_creation result = lr_file_create(writer->context, path, pieces, count, writer->error);
        if (result == LR_CREATION_FAILED) return NULL;
        if (result == LR_CREATED) writer->created.items[writer->created.count++] = path;
        if (result == LR_CREATED || holds(writer->context, path, pieces, count)) return lr_path_name(path);
        for (size_t i = 0; i < count; i++) hash = lr_hash(pieces[i].data, pieces[i].size, hash);
        lr_print(mark, sizeof mark, "-%08x", (unsigned)hash);
    }
    lr_fail(writer->error, LR_ERROR_FILE, "there is no free name for '%s.%s' beside the output", stem, suffix);
    return NULL;
}

const char *lr_writer_add_file(lr_writer *writer, const char *suffix, const lr_bytes *pieces, size_t count)
{
    return place_file(writer, writer->path, suffix, pieces, count);
}

static const char *copy_image(lr_writer *writer, lr_image *image, bool as_it_is)
{
    lr_error failure;
    lr_blob *file = as_it_is ? lr_blob_retain(image->stored) : lr_image_encode(image, LR_IMAGE_PNG, &failure);
    if (!file && failure.code == LR_ERROR_MEMORY) return keep(writer, NULL);
    if (!file) {
        lr_writer_warn(writer, "the image '%s' is not written: %s", lr_image_name(image), failure.message);
        return lr_image_name(image);
    }
    const char *name = place_file(writer, lr_image_name(image), as_it_is ? lr_image_file_suffix(image) : "png",
                                  &(lr_bytes){file->bytes, file->size}, 1);
    lr_blob_release(writer->context, file);
    return name;
}

static const char *place_image(lr_writer *writer, lr_image *image, bool portable)
{
    if (image->source == LR_IMAGE_MISSING || image->source == LR_IMAGE_TARGET) return lr_image_name(image);
    bool as_it_is = portable ? image->source == LR_IMAGE_PNG || image->source == LR_IMAGE_JPEG
                             : lr_image_file_suffix(image) != NULL;
    if (as_it_is && image->path && lr_file_kind_of(image->path, NULL) == LR_FILE_REGULAR) {
        const char *path = keep(writer, lr_path_resolve(writer->context, image->path));
        if (!path) return NULL;
        if (writer->desc.link_textures || lr_path_is_inside(writer->folder, path))
            return keep(writer, lr_path_relative(writer->context, writer->folder, path));
    }
    return copy_image(writer, image, as_it_is);
}

const char *lr_writer_image(lr_writer *writer, lr_image *image, bool portable)
{
    // The writer keeps a reference, lest a format free an image that it made and get the same address again.
    uint64_t key = lr_pointer_key(image) + portable;
    const lr_map_value *known = lr_map_find(&writer->placed, key);
    if (known) return known->pointer;
    const char *name = place_image(writer, image, portable);
    if (!name) return NULL;
    lr_map_value *entry = lr_map_insert(writer->context, &writer->placed, key);
    if (!entry || !LR_PUSH(writer->context, &writer->images, image)) return keep(writer, NULL);
    lr_retain(image);
    entry->pointer = (void *)name;
    return name;
}

const char *lr_writer_reference(lr_writer *writer, lr_origin *origin, const char *name)
{
    char *path;
    lr_placement placement;
    lr_split_placement(name, &placement);
    if (!lr_origin_find(writer->context, origin, placement.file, &path)) return keep(writer, NULL);
    if (!path) return name;
    const char *relative = keep(writer, lr_path_relative(writer->context, writer->folder, path));
    lr_free(writer->context, path);
    return relative ? keep(writer, lr_format_string(writer->context, "%s%s", relative, placement.ending)) : NULL;
}

static bool find_folder(lr_writer *writer)
{
    const char *folder = keep(writer, lr_path_folder(writer->context, writer->path));
    if (!folder) return false;
    if (lr_file_kind_of(folder, NULL) != LR_FILE_FOLDER)
        return lr_fail(writer->error, LR_ERROR_FILE, "cannot write the file: there is no folder '%s'", folder);
    writer->folder = keep(writer, lr_path_resolve(writer->context, folder));
    return writer->folder != NULL;
}

static lr_next look_for_output(const lr_visit *visit, void *user)
{
    lr_writer *writer = user;
    const lr_proxy *proxy = visit->node->kind == LR_NODE_PROXY ? lr_proxy_of(visit->node) : NULL;
    if (!proxy || !proxy->desc.file) return LR_CONTINUE;
    char *path;
    lr_placement placement;
    lr_split_placement(proxy->desc.file, &placement);
    if (!lr_origin_find(writer->context, proxy->origin, placement.file, &path))
        lr_fail_memory(writer->error);
    else if (path && lr_is_same_file(path, writer->path))
        lr_fail(writer->error, LR_ERROR_FILE, "the output would replace a file that the scene names");
    lr_free(writer->context, path);
    return writer->error->code == LR_OK ? LR_CONTINUE : LR_STOP;
}

// A proxy's file is part of the input, and an output in its place would name itself.
static bool spares_named_files(lr_writer *writer, lr_node *scene)
{
    if (lr_file_kind_of(writer->path, NULL) == LR_FILE_ABSENT) return true;
    if (!lr_visit_nodes(scene, look_for_output, writer)) return lr_fail_as_refused(writer->error, writer->context);
    return writer->error->code == LR_OK;
}

static void end_write(lr_writer *writer, bool done)
{
    for (size_t i = 0; !done && i < writer->created.count; i++) lr_file_remove(writer->created.items[i]);
    for (size_t i = 0; i < writer->images.count; i++) lr_release(writer->images.items[i]);
    LR_LIST_FREE(writer->context, &writer->created);
    LR_LIST_FREE(writer->context, &writer->images);
    lr_map_free(writer->context, &writer->warned);
    lr_map_free(writer->context, &writer->placed);
    lr_arena_free(&writer->arena);
}

bool lr_save(lr_node *scene, const char *path, const lr_save_desc *desc, lr_error *error)
{
    if (!scene || !path) return lr_fail(error, LR_ERROR_ARGUMENT, "saving needs a scene and a path");
    if (!lr_can_save(path)) {
        char known[256];
        lr_list_suffixes(true, known, sizeof known);
        lr_fail(error, LR_ERROR_UNSUPPORTED, "the suffix names no format that can be written (%s)", known);
        return lr_error_in_file(error, path);
    }
    lr_context *context = lr_context_of(scene);
    lr_error failure = {LR_OK};
    lr_writer writer = {context, path, desc ? *desc : lr_default_save_desc(), &failure, .arena.context = context};
    bool done = find_folder(&writer) && spares_named_files(&writer, scene) &&
                lr_check_output(context, path, &failure) &&
                lr_format_of_suffix(lr_path_suffix(path))->write(&writer, scene);
    end_write(&writer, done);
    if (!done && error) *error = failure;
    return done || lr_error_in_file(error, path);
}
