// Draws one tile through all of a job's passes.
#include "cpu/kernels/tile.h"

// The bin sets are in the order of drawing, and so is each one's list.
static size_t gather_entries(const lr_job *job, size_t number, lr_bin_entry *entries)
{
    size_t count = 0;
    for (const lr_bin_set *set = job->bin_sets; set < job->bin_sets + job->bin_set_count; set++) {
        size_t start = set->starts.items[number], size = set->starts.items[number + 1] - start;
        if (size) memcpy(entries + count, set->entries.items + start, size * sizeof *entries);
        count += size;
    }
    return count;
}

// A pass's start belongs to one job.
INLINE bool job_holds(const lr_job *job, uint64_t cluster)
{
    return cluster >= job->first_cluster && (cluster < job->end_cluster || job->last);
}

// A worker first takes the tiles that it drew last time. Their pixels are still in its cache, and fetching them from
// another's can cost a third of a light frame. There is a task for each tile, so one is always left.
static uint32_t take_tile(const lr_job *job, uint32_t worker_index)
{
    size_t *passed = job->workers[worker_index].passed;
    for (;;) {
        const bool any = passed[0] == (size_t)job->columns * job->rows;
        const uint32_t number = job->tile_order[passed[any]++];
        uint32_t owner = atomic_load_explicit(&job->tile_owners[number], memory_order_relaxed);
        if ((any ? owner < LR_TILE_TAKEN : owner == worker_index) &&
            atomic_compare_exchange_strong(&job->tile_owners[number], &owner, worker_index | LR_TILE_TAKEN))
            return number;
    }
}

// NULL if none touches it.
static const lr_cpu_pass *first_pass_in(const lr_screen_tile *tile)
{
    for (const lr_cpu_pass *pass = tile->job->passes; pass < tile->job->passes + tile->job->pass_count; pass++)
        if (!lr_area_is_empty(area_in_tile(tile, pass->area))) return pass;
    return NULL;
}

static void draw_tile(void *user, size_t index, int worker_index)
{
    (void)index;
    const lr_job *job = user;
    lr_cpu_worker *worker = &job->workers[worker_index];
    lr_screen_tile *tile = begin_task(job, worker);
    const uint32_t number = take_tile(job, worker_index);
    tile->x = (int)(number % job->columns) * LR_SCREEN_TILE_WIDTH;
    tile->y = (int)(number / job->columns) * LR_SCREEN_TILE_HEIGHT;
    tile->origin[0] = (job->middle[0] - tile->x) * LR_SUBPIXELS;
    tile->origin[1] = (job->middle[1] - tile->y) * LR_SUBPIXELS;
    tile->entries = worker->entries.items;
    const lr_cpu_pass *first = first_pass_in(tile);
    if (!first && !((job->stored & ~job->loaded) | job->averaged | job->delivered)) return;
    const size_t count = gather_entries(job, number, worker->entries.items);

    const uint32_t needed = count ? job->used : job->stored | job->averaged | job->delivered;
    const bool starts_afresh =
        first && job_holds(job, first->first_cluster) && fills_tile(tile, first->area) && !first->kept_bits;
    lr_load_tile(tile, needed & ~(starts_afresh ? first->clears : 0));
    const lr_cpu_pass *pass = job->passes;
    for (size_t next = 0; pass < job->passes + job->pass_count; pass++) {
        if (job_holds(job, pass->first_cluster)) lr_clear_tile(tile, pass, pass->clears & needed);
        next = lr_draw_pass(tile, pass, next, count, worker->order.items);
    }
    lr_store_tile(tile);
    if (job->delivered) lr_deliver_tile(tile);
}

const lr_kernels AT_LEVEL(lr_kernels) = {sizeof(lr_screen_tile), lr_bin_clusters, draw_tile};
