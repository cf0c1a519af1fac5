// Converting a folder of tiles to 3D Tiles: the steps, in order.
#include "base/path.h"
#include "formats/tiles/conversion.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct outputs {
    const char *complete, *incomplete;
    const char *prefix; // Leads from either to the folder of files.
} outputs;

lr_tiles_desc lr_default_tiles_desc(void) { return (lr_tiles_desc){0}; }

static bool check_call(const char *output, const lr_tiles_desc *desc, lr_error *error)
{
    if (!lr_path_has_suffix(output, "json") || strlen(output) >= LR_MAX_FILE_NAME)
        return lr_fail(error, LR_ERROR_ARGUMENT, "the output of tiles must be a .json file, such as tileset.json");
    if ((desc->shards || desc->shard) && (desc->shard < 1 || desc->shard > desc->shards))
        return lr_fail(error, LR_ERROR_ARGUMENT, "there is no shard %d/%d: shards count from 1 to their number",
                       desc->shard, desc->shards);
    if (desc->shards && desc->merge)
        return lr_fail(error, LR_ERROR_ARGUMENT, "a merge comes after the shards, and is not one of them");
    return (isfinite(desc->height_offset) && (!desc->origin || lr_is_finite(*desc->origin))) ||
           lr_fail(error, LR_ERROR_ARGUMENT, "the origin and the height offset must be finite");
}

static bool name_outputs(lr_conversion *conversion, const char *output, outputs *names)
{
    lr_context *context = conversion->context;
    lr_arena *arena = &conversion->folder.arena;
    char stem[LR_TILE_NAME_SIZE], distinction[16] = "";
    const char *name = lr_path_name(output);
    lr_plain_name(output, stem, sizeof stem);
    if (strlen(stem) + strlen(".json") != strlen(name))
        lr_print(distinction, sizeof distinction, "-%08" PRIx32, (uint32_t)lr_hash(name, strlen(name), 0));
    names->complete = output;
    names->incomplete = lr_arena_adopt_string(
        arena, lr_format_string(context, "%.*sincomplete.json", (int)(lr_path_suffix(output) - output), output));
    names->prefix = lr_arena_adopt_string(arena, lr_format_string(context, "%s%s-files/", stem, distinction));
    if (!names->incomplete || !names->prefix) return false;
    int folder_length = (int)(name - output), prefix_length = (int)strlen(names->prefix) - 1;
    conversion->files_folder = lr_arena_adopt_string(
        arena, lr_format_string(context, "%.*s%.*s", folder_length, output, prefix_length, names->prefix));
    conversion->records_folder = lr_arena_adopt_string(
        arena, lr_format_string(context, "%.*s%sunfinished", folder_length, output, names->prefix));
    return conversion->files_folder && conversion->records_folder;
}

// The centre of the first root that can be read.
static bool find_sample(const lr_tile_folder *folder, lr_vec3 *sample, lr_error *error)
{
    lr_sphere sphere = lr_empty_sphere();
    for (size_t i = 0; i < folder->roots.count && lr_sphere_is_empty(&sphere); i++) {
        lr_error failure = {LR_OK};
        lr_node *root = lr_load_paged(folder->arena.context, folder->origin, folder->roots.items[i], &failure);
        if (failure.code == LR_ERROR_MEMORY) return lr_fail_memory(error);
        if (root) sphere = lr_node_bound(root);
        lr_release(root);
    }
    *sample = lr_is_finite(sphere.center) ? sphere.center : (lr_vec3){0};
    return true;
}

static bool place_on_earth(lr_conversion *conversion, const char *path, lr_error *error)
{
    const lr_tiles_desc *desc = &conversion->desc;
    const lr_tile_folder *folder = &conversion->folder;
    const char *srs = !desc->srs ? folder->srs : lr_srs_is_local(desc->srs) ? NULL : desc->srs;
    lr_vec3 origin = desc->origin ? *desc->origin : folder->srs_origin, sample = {0};
    if (!srs && desc->origin)
        return lr_fail(error, LR_ERROR_ARGUMENT, "an origin needs a reference system, and there is none");
    if (!srs && !desc->srs)
        lr_warn(conversion->context, LR_ERROR_UNSUPPORTED, path,
                "the folder names no reference system, so the tiles stay local and have no place on the Earth");
    lr_georeference *reference = &conversion->reference;
    if ((srs && !find_sample(folder, &sample, error)) ||
        !lr_georeference_start(reference, conversion->context, srs, origin, desc->height_offset, sample, error))
        return false;

    // The frame is rounded, since machines with other mathematical libraries may share the work.
    const double *frame = reference->to_earth.m;
    const double settings[] = {origin.x,       origin.y,         origin.z,         desc->height_offset,
                               desc->compress, round(frame[12]), round(frame[13]), round(frame[14])};
    uint64_t stamp =
        lr_hash(settings, sizeof settings, lr_hash(LARCH_VERSION, strlen(LARCH_VERSION), folder->roots.count));
    conversion->stamp = srs ? lr_hash(srs, strlen(srs), stamp) : stamp;
    return true;
}

// The files that an old tileset names are about to change.
static bool prepare_outputs(const lr_conversion *conversion, const outputs *names, lr_error *error)
{
    if (!lr_folder_create(conversion->context, conversion->records_folder, error)) return false;
    const char *const old[] = {names->complete, names->incomplete};
    for (size_t i = 0; i < LR_COUNT_OF(old); i++) {
        if (lr_file_kind_of(old[i], NULL) == LR_FILE_REGULAR) lr_file_remove(old[i]);
        if (lr_file_kind_of(old[i], NULL) != LR_FILE_ABSENT)
            return lr_fail(error, LR_ERROR_FILE, "cannot replace it") || lr_error_in_file(error, old[i]);
    }
    return true;
}

static bool write_tileset(lr_conversion *conversion, const outputs *names, lr_error *error)
{
    lr_nesting never = {.context = conversion->context, .most = SIZE_MAX};
    bool damaged = conversion->totals.files.damaged;
    if (!lr_tiles_settle(&conversion->roots, &never, error)) return false;
    if (!conversion->roots.count) return damaged || lr_fail(error, LR_ERROR_FILE, "the tiles hold nothing to draw");
    if (!lr_gather_roots(conversion, error)) return false;
    const lr_tile *root = conversion->roots.items[0];
    const lr_georeference *reference = &conversion->reference;
    double until_one_pixel = LR_REFINING_PIXELS * lr_distance(root->box.min, root->box.max);
    char *text = lr_tileset_text(root, names->prefix, reference->on_earth ? &reference->to_earth : NULL,
                                 fmax(root->error, until_one_pixel));
    bool done = text ? lr_file_write(conversion->context, damaged ? names->incomplete : names->complete,
                                     &(lr_bytes){(const uint8_t *)text, strlen(text)}, 1, error)
                     : lr_fail_memory(error);
    free(text);
    if (done && !damaged) lr_remove_records(conversion);
    return done;
}

static int compare_files(const void *a, const void *b)
{
    return strcmp(((const lr_error *)a)->file, ((const lr_error *)b)->file);
}

static bool report_losses(lr_conversion *conversion, const char *path, const outputs *names, lr_error *error)
{
    const lr_tiles_desc *desc = &conversion->desc;
    lr_tiles_report *files = &conversion->totals.files;
    uint64_t reached = files->converted + files->reused + files->damaged;
    if (!desc->shards && conversion->survey.files > reached) files->unused = conversion->survey.files - reached;
    if (desc->on_progress) desc->on_progress(desc->user, files->converted, files->converted);
    if (files->absent && !desc->shards)
        lr_warn(conversion->context, LR_ERROR_FILE, path,
                "%" PRIu64 " finer %s absent, such as %s; the coarser ones stay", files->absent,
                files->absent == 1 ? "tile is" : "tiles are", conversion->totals.first_absent);
    if (!files->damaged) return true;
    qsort(conversion->damaged.items, conversion->damaged.count, sizeof(lr_error), compare_files);
    for (size_t i = 0; i < conversion->damaged.count; i++) {
        if (desc->on_damaged)
            desc->on_damaged(desc->user, &conversion->damaged.items[i]);
        else
            lr_warn_of(conversion->context, &conversion->damaged.items[i]);
    }
    bool written = !desc->shards && conversion->roots.count;
    return lr_fail(error, LR_ERROR_DAMAGED, "%" PRIu64 " %s damaged%s%s", files->damaged,
                   files->damaged == 1 ? "tile is" : "tiles are", written ? "; the rest is in " : "",
                   written ? names->incomplete : "");
}

static bool convert(lr_conversion *conversion, const char *path, const char *output, lr_error *error)
{
    const lr_tiles_desc *desc = &conversion->desc;
    outputs names;
    if (!name_outputs(conversion, output, &names)) return lr_fail_memory(error);
    return lr_tile_folder_open_path(&conversion->folder, path, &(lr_load_desc){.root = desc->root}, error) &&
           place_on_earth(conversion, path, error) && (!desc->merge || lr_check_shards(conversion, error)) &&
           lr_survey_tiles(&conversion->folder, &conversion->survey, error) &&
           prepare_outputs(conversion, &names, error) && lr_convert_all_files(conversion, error) &&
           (desc->shards ? lr_record_shard(conversion, error) : write_tileset(conversion, &names, error)) &&
           report_losses(conversion, path, &names, error);
}

bool lr_convert_tiles(lr_context *context, const char *folder, const char *output, const lr_tiles_desc *desc,
                      lr_tiles_report *report, lr_error *error)
{
    if (report) *report = (lr_tiles_report){0};
    if (!context || !folder || !output)
        return lr_fail(error, LR_ERROR_ARGUMENT, "converting tiles needs a context, a folder and an output");
    lr_conversion conversion = {
        .context = context, .desc = desc ? *desc : lr_default_tiles_desc(), .folder.arena.context = context};
    if (!check_call(output, &conversion.desc, error)) return false;
    lr_error failure = {LR_OK};
    bool done = convert(&conversion, folder, output, &failure);
    if (report) *report = conversion.totals.files;
    if (!done && error) *error = failure;
    LR_LIST_FREE(context, &conversion.damaged);
    lr_tiles_free(context, &conversion.roots);
    lr_map_free(context, &conversion.survey.fingerprints);
    lr_georeference_end(&conversion.reference);
    lr_tile_folder_close(&conversion.folder);
    return done || lr_error_in_file(error, folder);
}
