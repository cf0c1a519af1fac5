// Loading tiles, on the pager's own threads or on the pool's.
#include "formats/format.h"
#include "frame/paging/tile.h"
#include "image/image.h"

// Beside its meshes and images: a node, its state, and the frame's records of both.
enum { BYTES_FOR_A_NODE = 1024 };

typedef struct weighing {
    lr_context *context;
    lr_tile *tile;
    lr_map met;
    bool decodes, failed;
} weighing;

static bool is_new(weighing *job, const void *object)
{
    lr_map_value *met = lr_map_insert(job->context, &job->met, lr_pointer_key(object));
    job->failed |= !met;
    return met && !met->number++;
}

// An image counts as it will be drawn: its file, and one copy of four bytes or more a texel, with mipmaps.
static void weigh_image(weighing *job, lr_image *image, bool mipmaps)
{
    if (!image || !is_new(job, image)) return;
    size_t texels = (size_t)image->width * (size_t)image->height * (size_t)image->depth;
    job->tile->measured += lr_image_memory(image) + LR_MAX(4 * texels, lr_image_pixel_bytes(image)) / 3 * 4;
    if (LR_PUSH(job->context, &job->tile->images, image))
        lr_retain(image);
    else
        job->failed = true;
    if (job->decodes) (mipmaps ? lr_image_mipmap : lr_image_decode)(image);
}

// A mesh counts twice, for what is flattened and what a back end keeps.
static lr_next weigh_node(const lr_visit *visit, void *user)
{
    weighing *job = user;
    const lr_mesh *mesh = lr_node_mesh(visit->node);
    job->tile->measured += BYTES_FOR_A_NODE;
    if (mesh && is_new(job, mesh)) {
        lr_mesh_box(mesh);
        job->tile->measured += mesh->indices ? 2 * mesh->indices->size : 0;
        for (int i = 0; i < __builtin_popcount(mesh->present); i++)
            job->tile->measured += 2 * mesh->buffers[i].blob->size;
    }
    for (int unit = 0; visit->node->state && unit < LR_MAX_TEXTURE_UNITS; unit++) {
        const lr_texture *texture = lr_settings_find(&visit->node->state->settings, LR_SETTING_TEXTURE, unit);
        for (int face = 0; texture && face < 6; face++)
            weigh_image(job, texture->images[face], texture->min_filter >= LR_NEAREST_MIPMAP_NEAREST);
    }
    return job->failed ? LR_STOP : LR_CONTINUE;
}

void lr_empty_tile(lr_context *context, lr_tile *tile)
{
    for (size_t i = 0; i < tile->images.count; i++) lr_release(tile->images.items[i]);
    LR_LIST_FREE(context, &tile->images);
    lr_release(tile->scene);
    lr_free(context, tile->failure);
    tile->scene = NULL;
    tile->failure = NULL;
    tile->measured = 0;
}

// A tile that is left with neither a scene nor a failure ran out of memory.
static void load(lr_context *context, lr_tile *tile, bool decodes)
{
    lr_error error;
    tile->scene = lr_load_paged(context, tile->origin, tile->file, &error);
    if (tile->scene) {
        weighing job = {context, tile, .decodes = decodes};
        bool walked = lr_visit_nodes(tile->scene, weigh_node, &job);
        lr_map_free(context, &job.met);
        if (walked && !job.failed) return;
        walked ? lr_fail_memory(&error) : lr_fail_as_refused(&error, context);
        lr_error_in_file(&error, tile->file);
        lr_empty_tile(context, tile);
    }
    if (error.code != LR_ERROR_MEMORY) tile->failure = lr_duplicate(context, &error, 1, sizeof error);
}

// Entered and left with the mutex held.
static void load_next(lr_pager *pager, bool decodes)
{
    lr_tile *tile = pager->queue.items[--pager->queue.count];
    tile->status = LR_TILE_LOADING;
    pager->loading++;
    lr_unlock(&pager->mutex);
    load(pager->context, tile, decodes);
    lr_lock(&pager->mutex);
    tile->status = LR_TILE_LOADED;
    if (--pager->loading == 0) lr_wake_all(&pager->changed);
}

// In the background, images are decoded too, so that no frame has to.
static void run_loader(void *user)
{
    lr_pager *pager = user;
    lr_lock(&pager->mutex);
    while (!pager->stopping) {
        if (pager->queue.count)
            load_next(pager, true);
        else
            lr_wait(&pager->changed, &pager->mutex);
    }
    lr_unlock(&pager->mutex);
}

// Half of the processors are left to the frames. If no thread will start, each frame loads one tile itself.
void lr_wake_loaders(lr_pager *pager)
{
    if (!pager->queue.count) return;
    int wanted = LR_CLAMP(lr_context_threads(pager->context) / 2, 1, LR_MOST_LOADERS);
    while (pager->loader_count < wanted && lr_thread_start(&pager->loaders[pager->loader_count], run_loader, pager))
        pager->loader_count++;
    if (pager->loader_count)
        lr_wake_all(&pager->changed);
    else
        load_next(pager, true);
}

// Most of what is loaded on the way to the finest level is never drawn, so its images stay as they are.
static void drain_queue(void *user, size_t index, int worker)
{
    (void)index, (void)worker;
    lr_pager *pager = user;
    lr_lock(&pager->mutex);
    while (pager->queue.count) load_next(pager, false);
    lr_unlock(&pager->mutex);
}

void lr_load_queue_now(lr_pager *pager)
{
    size_t tasks = pager->queue.count;
    lr_unlock(&pager->mutex);
    lr_parallel_for(pager->context, tasks, drain_queue, pager);
    lr_lock(&pager->mutex);
    while (pager->loading) lr_wait(&pager->changed, &pager->mutex);
}

void lr_stop_loaders(lr_pager *pager)
{
    lr_lock(&pager->mutex);
    pager->stopping = true;
    lr_unlock(&pager->mutex);
    lr_wake_all(&pager->changed);
    for (int i = 0; i < pager->loader_count; i++) lr_thread_join(&pager->loaders[i]);
}
