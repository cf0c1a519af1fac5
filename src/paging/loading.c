// Loading tiles, on the pager's own threads or on the pool's.
#include "base/fork.h"
#include "formats/format.h"
#include "paging/pager.h"

void lr_empty_tile(lr_context *context, lr_paged_tile *tile)
{
    lr_free_memory_use(context, &tile->use);
    lr_release(tile->scene);
    lr_free(context, tile->failure);
    tile->scene = NULL;
    tile->failure = NULL;
}

// A tile that is left with neither a scene nor a failure ran out of memory.
static void load(lr_context *context, lr_paged_tile *tile, bool decodes)
{
    lr_error error;
    tile->scene = lr_load_paged(context, tile->origin, tile->file, &error);
    if (tile->scene) {
        if (lr_measure_memory(tile->scene, decodes, &tile->use)) return;
        lr_fail_as_refused(&error, context);
        lr_error_in_file(&error, tile->file);
        lr_empty_tile(context, tile);
    }
    if (error.code != LR_ERROR_MEMORY) tile->failure = lr_duplicate(context, &error, 1, sizeof error);
}

// Entered and left with the mutex held.
static void load_next(lr_pager *pager, bool decodes)
{
    lr_paged_tile *tile = pager->queue.items[--pager->queue.count];
    tile->status = LR_PAGED_LOADING;
    pager->loading++;
    lr_unlock(&pager->mutex);
    load(pager->context, tile, decodes);
    lr_lock(&pager->mutex);
    tile->status = LR_PAGED_LOADED;
    if (--pager->loading == 0) lr_wake_all(&pager->changed);
}

// Entered and left with the mutex held. A fork may keep it waiting, and must not keep the frames waiting too.
static void load_between_forks(lr_pager *pager)
{
    lr_unlock(&pager->mutex);
    lr_block_forks();
    lr_lock(&pager->mutex);
    if (pager->queue.count && !pager->stopping) load_next(pager, true);
    lr_unblock_forks();
}

// In the background, images are decoded too, so that no frame has to.
static void run_loader(void *user)
{
    lr_pager *pager = user;
    lr_thread_give_way();
    lr_warning_detour detour;
    lr_begin_warning_detour(&detour, pager->context, &pager->warnings);
    lr_lock(&pager->mutex);
    while (!pager->stopping) {
        if (pager->queue.count)
            load_between_forks(pager);
        else
            lr_wait(&pager->changed, &pager->mutex);
    }
    lr_unlock(&pager->mutex);
    lr_end_warning_detour(&detour);
}

void lr_reset_loaders(lr_pager *pager)
{
    pager->generation = lr_process_generation();
    lr_mutex_init(&pager->mutex);
    lr_condition_variable_init(&pager->changed);
    pager->loader_count = 0;
}

void lr_lock_pager(lr_pager *pager, lr_warning_detour *detour)
{
    // After a fork the loaders are in the parent. None had a tile, but one may have held the mutex or waited for work.
    if (pager->generation != lr_process_generation()) lr_reset_loaders(pager);
    lr_lock(&pager->mutex);
    lr_begin_warning_detour(detour, pager->context, &pager->warnings);
}

void lr_unlock_pager(lr_pager *pager, const lr_warning_detour *detour)
{
    lr_end_warning_detour(detour);
    lr_unlock(&pager->mutex);
    lr_flush_warnings(pager->context, &pager->warnings);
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
    lr_warning_detour detour;
    lr_lock_pager(pager, &detour);
    pager->stopping = true;
    lr_unlock_pager(pager, &detour);
    lr_wake_all(&pager->changed);
    for (int i = 0; i < pager->loader_count; i++) lr_thread_join(&pager->loaders[i]);
    lr_flush_warnings(pager->context, &pager->warnings);
}
