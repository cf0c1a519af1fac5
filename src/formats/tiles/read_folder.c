// A folder of tiles as a scene: its root tiles, which page in the rest.
#include "base/threads.h"
#include "formats/tiles/folder.h"
#include "formats/tiles/tiles.h"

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

lr_node *lr_read_tile_folder(lr_reader *reader)
{
    lr_tile_folder folder = {.arena.context = reader->context};
    lr_node *scene = lr_tile_folder_open(&folder, reader->origin, reader->error) ? create_root(reader, &folder) : NULL;
    if (scene && !add_roots(reader, &folder, scene)) {
        lr_release(scene);
        scene = NULL;
    }
    lr_tile_folder_close(&folder);
    return scene;
}
