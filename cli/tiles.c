// Converting and describing folders of tiles.
#include "tiles.h"

#include "crop.h"
#include "files.h"
#include "operations.h"
#include "report.h"
#include "scene.h"
#include "system/system.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHARDS = 1000000 };

static bool read_shard(const char *text, lr_tiles_desc *desc)
{
    char *end;
    long shard = strtol(text, &end, 10), shards = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    desc->shard = (int)shard;
    desc->shards = (int)shards;
    return !*end && shard >= 1 && shard <= shards && shards <= MOST_SHARDS;
}

static void list_damaged(void *user, const lr_error *error)
{
    (void)user;
    failure(error);
}

int check_no_tile_options(const cli_request *request)
{
    if (!request->srs && !request->origin.given && request->height_offset == 0 && !request->shard && !request->merge)
        return STATUS_OK;
    return wrong_call("--srs, --origin, --height-offset, --shard and --merge are for converting to tileset.json");
}

// The region is left to the conversion, which knows the origin.
static int load_and_edit(const cli_request *request, const char *file, lr_node **scene)
{
    lr_error error;
    lr_load_desc load = load_desc_of(request);
    lr_crop_desc levels = {.max_depth = request->levels + 1};
    *scene = lr_load(main_context(request), file, &load, &error);
    if (!*scene || (levels.max_depth && !lr_crop(*scene, &levels, &error)) || !lr_load_finest(*scene, &error))
        return failure(&error);
    if (moves(request) && lr_tiles_srs(*scene) && !request->origin.given)
        return wrong_call("%s says itself where it lies: to move it, give --origin or --height-offset", file);
    return apply_operations(request, file, scene);
}

int convert_tiles(const cli_request *request, int input_count, const char *output)
{
    const char *folder = request->inputs[0];
    bool is_tileset = has_suffix(folder, ".json") && !is_folder(folder);
    if (is_tileset && !request->overwrite && exists(output))
        return wrong_call("%s exists and has the input's suffix; to replace it, add --overwrite", output);
    if ((has_operations(request) && (is_tileset || input_count > 1 || is_folder(folder))) || request->link_textures)
        return wrong_call(
            "tiles keep their meshes and textures: operations such as --optimize, --simplify and --scale, "
            "and --link-textures, do not apply");
    lr_tiles_desc desc = lr_default_tiles_desc();
    if (request->shard && !read_shard(request->shard, &desc))
        return wrong_call("--shard takes I/N, with I from 1 to N, not \"%s\"", request->shard);
    lr_crop_desc crop;
    int status = load_crop_desc(main_context(request), request, &crop);
    if (status != STATUS_OK) return status;
    desc.region = crop.region;
    desc.max_depth = crop.max_depth;
    desc.srs = request->srs;
    desc.origin = request->origin.given ? &request->origin.point : NULL;
    desc.height_offset = request->height_offset;
    desc.compress = request->compress;
    desc.lossy = request->lossy;
    desc.quality = request->quality;
    desc.tolerance = request->tolerance;
    desc.max_texture = request->max_texture;
    desc.more_inputs = (const char *const *)request->inputs + 1;
    desc.more_input_count = (size_t)input_count - 1;
    desc.merge = request->merge;
    desc.root = request->root;
    desc.on_progress = show_progress;
    desc.on_damaged = list_damaged;
    desc.user = "files";

    tune_heap(HEAP_FOR_MANY_FILES);
    lr_tiles_report report;
    lr_error error;
    lr_node *edited = NULL;
    if (has_operations(request)) status = load_and_edit(request, folder, &edited);
    if (status != STATUS_OK) return status;
    if (!(edited ? lr_save_tiles(edited, output, &desc, &report, &error)
                 : lr_convert_tiles(main_context(request), folder, output, &desc, &report, &error)))
        return error.code == LR_ERROR_ARGUMENT ? wrong_call("%s", error.message) : failure(&error);
    if (is_tileset) return STATUS_OK;
    char earlier[64] = "";
    if (report.reused) snprintf(earlier, sizeof earlier, ", and found %" PRIu64 " done already", report.reused);
    note("converted %" PRIu64 " %s%s%s", report.converted, report.converted == 1 ? "file" : "files", earlier,
         desc.shards ? "; when all shards are done, run --merge" : "");
    if (report.unused) note("left out %" PRIu64 " that no root tile leads to", report.unused);
    return STATUS_OK;
}

static void print_reference_system(const char *srs, const lr_box *extent)
{
    const char *quote = strchr(srs, '"'); // WKT starts with the system's name.
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(quote ? quote + 1 : srs, "\""), quote ? quote + 1 : srs);
    printf("reference system: %s\n", printable_name(name).text);
    if (extent)
        printf("extent there: from (%.3f, %.3f, %.3f) to (%.3f, %.3f, %.3f)\n", extent->min.x, extent->min.y,
               extent->min.z, extent->max.x, extent->max.y, extent->max.z);
}

static void include_point(lr_box *box, lr_vec3 point)
{
    box->min = (lr_vec3){fmin(box->min.x, point.x), fmin(box->min.y, point.y), fmin(box->min.z, point.z)};
    box->max = (lr_vec3){fmax(box->max.x, point.x), fmax(box->max.y, point.y), fmax(box->max.z, point.z)};
}

// The box around a box of the scene, in its reference system, which may be turned.
static bool find_extent(lr_node *scene, lr_box box, lr_box *extent)
{
    for (int corner = 0; corner < 8; corner++) {
        lr_vec3 point = {(corner & 1 ? box.max : box.min).x, (corner & 2 ? box.max : box.min).y,
                         (corner & 4 ? box.max : box.min).z};
        if (!lr_tiles_coordinates(scene, point, &point)) return false;
        if (!corner) *extent = (lr_box){point, point};
        include_point(extent, point);
    }
    return true;
}

void describe_tiles(const cli_request *request, lr_node *scene, lr_box box, json_t *result)
{
    lr_tile_folder_info info;
    lr_load_desc desc = load_desc_of(request);
    const char *srs = lr_tiles_srs(scene);
    bool is_set = lr_describe_tile_folder(lr_context_of(scene), request->inputs[0], &desc, &info, NULL);
    bool placed = is_set && box.min.x <= box.max.x && find_extent(scene, box, &box);
    if (result) {
        if (is_set)
            json_object_update_new(result, json_pack("{sI sI sI si sb}", "root_tiles", (json_int_t)info.roots, "tiles",
                                                     (json_int_t)info.files, "bytes", (json_int_t)info.bytes, "levels",
                                                     info.levels, "levels_sampled", info.sampled));
        if (is_set || srs) json_object_set_new(result, "srs", srs ? json_name(srs) : json_null());
        if (placed)
            json_object_set_new(result, "extent",
                                json_pack("{so so}", "min", json_point(box.min), "max", json_point(box.max)));
        return;
    }
    if (is_set)
        printf("\n%" PRIu64 " tiles in %s%d levels, %.1f MB; the totals above are of the roots (%" PRIu64 ")\n",
               info.files, info.sampled ? "at least " : "", info.levels, (double)info.bytes / 1e6, info.roots);
    if (is_set || srs) print_reference_system(srs ? srs : "none", placed ? &box : NULL);
}
