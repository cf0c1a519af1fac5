// A folder of tiles as a scene: its root tiles, which page in the rest.
#include "base/path.h"
#include "base/threads.h"
#include "formats/job.h"
#include "formats/tiles/folder.h"
#include "formats/tiles/projection.h"
#include "formats/tiles/tiles.h"
#include <math.h>

// How many roots are read in parallel between two reports of progress.
enum { BATCH_SIZE = 32 };

typedef struct batch {
    const lr_tile_folder *folder;
    size_t first;
    lr_node *tiles[BATCH_SIZE];
    lr_error errors[BATCH_SIZE];
} batch;

static void read_root(void *user, size_t index, int worker)
{
    (void)worker;
    batch *work = user;
    const lr_tile_folder *folder = work->folder;
    work->tiles[index] = lr_load_paged(folder->arena.context, folder->origin, folder->roots.items[work->first + index],
                                       &work->errors[index]);
}

// A damaged root is only a hole, unless there is nothing else.
static bool add_root(lr_reader *reader, lr_node *scene, lr_node *tile, const lr_error *failure, bool last)
{
    if (tile) return lr_add_child(scene, tile) || lr_fail_as_refused(reader->error, reader->context);
    if (failure->code == LR_ERROR_MEMORY || (last && !scene->child_count)) {
        *reader->error = *failure;
        return false;
    }
    lr_warn_of(reader->context, failure);
    return true;
}

static bool add_roots(lr_reader *reader, const lr_tile_folder *folder, lr_node *scene)
{
    batch *work = lr_allocate_zeroed(reader->context, 1, sizeof *work);
    if (!work) return lr_fail_memory(reader->error);
    work->folder = folder;
    bool done = true;
    for (size_t total = folder->roots.count; done && work->first < total; work->first += BATCH_SIZE) {
        size_t count = LR_MIN(total - work->first, BATCH_SIZE);
        lr_parallel_for(reader->context, count, read_root, work);
        for (size_t i = 0; i < count; i++) {
            done = done && add_root(reader, scene, work->tiles[i], &work->errors[i], work->first + i + 1 == total);
            lr_release(work->tiles[i]);
        }
        done = done && lr_reader_progress(reader, work->first + count, total);
    }
    lr_free(reader->context, work);
    return done;
}

// Photographs hold their own light.
static lr_node *create_root(lr_reader *reader, const lr_tile_folder *folder)
{
    lr_node *scene = lr_group_create(reader->context);
    lr_state *state = lr_node_state(scene);
    lr_mat4 to_srs = lr_mat4_translation(folder->srs_origin);
    if (lr_state_enable(state, LR_MODE_LIGHTING, false) &&
        lr_state_set_priority(state, LR_MODE_LIGHTING, 0, LR_OVERRIDE) &&
        (!folder->srs || lr_set_reference_system(scene, folder->srs, &to_srs)))
        return scene;
    lr_fail_memory(reader->error);
    lr_release(scene);
    return NULL;
}

// Tiles about a longitude and a latitude are in metres, east and north of it.
static bool restate_geographic(lr_tile_folder *folder, lr_error *error)
{
    lr_vec3 origin = folder->srs_origin;
    lr_context *context = folder->arena.context;
    bool like_degrees = fabs(origin.x) <= 360 && fabs(origin.y) <= 90 && (origin.x != 0 || origin.y != 0);
    if (!folder->srs || !like_degrees || !lr_srs_is_geographic(context, folder->srs)) return true;
    folder->srs =
        lr_arena_adopt_string(&folder->arena, lr_format_string(context, "ENU:%.12g,%.12g", origin.y, origin.x));
    folder->srs_origin = (lr_vec3){0, 0, origin.z};
    return folder->srs || lr_fail_memory(error);
}

static lr_node *read_tiles_in(lr_reader *reader)
{
    lr_tile_folder folder = {.arena.context = reader->context};
    bool opened =
        lr_tile_folder_open(&folder, reader->origin, reader->error) && restate_geographic(&folder, reader->error);
    lr_node *scene = opened ? create_root(reader, &folder) : NULL;
    if (scene && !add_roots(reader, &folder, scene)) {
        lr_release(scene);
        scene = NULL;
    }
    lr_tile_folder_close(&folder);
    return scene;
}

// A folder with no .osgb tiles may hold 3D Tiles.
lr_node *lr_read_tile_folder(lr_reader *reader)
{
    lr_node *scene = read_tiles_in(reader);
    if (scene || reader->error->code != LR_ERROR_FILE) return scene;
    lr_trail trail;
    lr_follow_name(reader->origin, NULL, reader->origin->folder, "tileset.json", &trail);
    if (trail.outside) lr_fail_outside_root(reader->error, reader->origin, NULL, "link", "tileset.json", trail.path);
    return trail.kind == LR_FILE_REGULAR ? lr_read_named_file(reader, trail.path, reader->error) : NULL;
}
