// Draws one tile through all of a job's passes.
#include "cpu/kernels/primitives.h"

enum { SORT_BITS = 10, LOOK_AHEAD = 8 };

// The bin sets are in the order of drawing, and so is each one's list.
static size_t gather_entries(const lr_job *job, size_t number, lr_tile_entry *entries)
{
    size_t count = 0;
    for (const lr_bin_set *set = job->bin_sets; set < job->bin_sets + job->bin_set_count; set++) {
        size_t start = set->starts.items[number], size = set->starts.items[number + 1] - start;
        if (size) memcpy(entries + count, set->entries.items + start, size * sizeof *entries);
        count += size;
    }
    return count;
}

static void finish_drawing(lr_tile *tile)
{
    lr_flush_placed(tile);
    lr_flush_stamps(tile);
}

// Starts to fetch what an entry will need.
INLINE void expect(const lr_tile *tile, const lr_tile_entry *entry)
{
    if (entry->placed) {
        __builtin_prefetch(placed_of(tile->job, entry));
        __builtin_prefetch(placed_of(tile->job, entry) + 1);
        return;
    }
    __builtin_prefetch(&tile->job->instances[entry->instance]);
    __builtin_prefetch(cluster_of(tile->job, entry));
}

static void take_style(lr_tile *tile, const lr_cpu_style *style)
{
    const lr_cpu_style *before = tile->style;
    lr_flush_placed(tile);
    if (before && before->tests_late) lr_flush_stamps(tile); // Later tests need its depths.
    if (style->hidable && (!before || !before->hidable || before->view != style->view)) lr_forget_bounds(tile);
    lr_area area = tile->area = area_in_tile(tile, style->area);
    tile->style = style;
    tile->cropped = (area.x0 | (area.x1 + 1)) % STAMP_WIDTH || (area.y0 | (area.y1 + 1)) % STAMP_HEIGHT;
}

// False if the entry is hidden.
static bool draw_entry(lr_tile *tile, size_t index)
{
    const lr_tile_entry *entry = &tile->entries[index];
    const lr_cpu_style *style = draw_of(tile->job, entry)->style;
    if (style != tile->style) take_style(tile, style);
    if (style->hidable && tile->job->shortcuts & LR_CPU_OCCLUSION && lr_is_hidden(tile, entry)) return false;

    if (entry->placed) {
        lr_draw_placed(tile, entry, (int)index << KEY_ENTRY_SHIFT);
        return true;
    }
    lr_flush_placed(tile);
    lr_vertices vertices;
    lr_transform_cluster(tile->job, entry, tile->origin, tile->area, &vertices);
    if (style->filled)
        lr_draw_triangles(tile, entry, &vertices, entry->primitives, (int)index << KEY_ENTRY_SHIFT);
    else
        lr_draw_outlines(tile, entry, &vertices, (int)index << KEY_ENTRY_SHIFT);
    return true;
}

// It falls as depth grows, about as the logarithm of the distance does.
INLINE uint32_t nearness(const lr_tile_entry *entry)
{
    float left = LR_CLAMP(1 - entry->nearest, 0x1p-24f, 1);
    uint32_t bits;
    memcpy(&bits, &left, sizeof bits);
    return bits;
}

// Roughly nearest first, by one counting pass. Only speed depends on it.
static void order_by_depth(const lr_tile_entry *entries, size_t count, uint32_t *order)
{
    uint32_t nearest = 0, farthest = UINT32_MAX, places[1 << SORT_BITS];
    for (size_t i = 0; i < count; i++) {
        nearest = LR_MAX(nearest, nearness(&entries[i]));
        farthest = LR_MIN(farthest, nearness(&entries[i]));
    }
    const int bits = LR_MIN(33 - __builtin_clz((uint32_t)count), SORT_BITS);
    const int shift = LR_MAX(32 - __builtin_clz((nearest - farthest) | 1) - bits, 0);
    memset(places, 0, sizeof *places << bits);
    for (size_t i = 0; i < count; i++) places[(nearest - nearness(&entries[i])) >> shift]++;
    sum_before(places, (size_t)1 << bits);
    for (size_t i = 0; i < count; i++) order[places[(nearest - nearness(&entries[i])) >> shift]++] = i;
}

static void draw_deferred(lr_tile *tile, size_t first, size_t count, uint32_t *order)
{
    const bool sorts = tile->job->shortcuts & LR_CPU_OCCLUSION;
    lr_area drawn = {LR_TILE_WIDTH, LR_TILE_HEIGHT, -1, -1};
    finish_drawing(tile);
    if (sorts) order_by_depth(tile->entries + first, count, order);
    for (size_t i = 0; i < count; i++) {
        size_t index = first + (sorts ? order[i] : i);
        const lr_tile_entry *entry = &tile->entries[index];
        if (sorts && i + LOOK_AHEAD < count) expect(tile, &tile->entries[first + order[i + LOOK_AHEAD]]);
        if (draw_entry(tile, index))
            drawn = (lr_area){LR_MIN(drawn.x0, entry->x0), LR_MIN(drawn.y0, entry->y0), LR_MAX(drawn.x1, entry->x1),
                              LR_MAX(drawn.y1, entry->y1)};
    }
    lr_flush_placed(tile);
    lr_resolve(tile, drawn, first << KEY_ENTRY_SHIFT, (first + count) << KEY_ENTRY_SHIFT);
}

// Draws the entries from `next` on that belong to the view, and returns the first that does not.
static size_t draw_view(lr_tile *tile, const lr_cpu_view *view, size_t next, size_t count, uint32_t *order)
{
    const lr_tile_entry *entries = tile->entries;
    while (next < count && entries[next].draw < view->end_draw) {
        if (next + LOOK_AHEAD < count) expect(tile, &entries[next + LOOK_AHEAD]);
        size_t end = next;
        while (end < count && entries[end].draw < view->end_draw && draw_of(tile->job, &entries[end])->style->deferred)
            end++;
        if (end > next)
            draw_deferred(tile, next, end - next, order);
        else
            draw_entry(tile, end++);
        next = end;
    }
    finish_drawing(tile);
    return next;
}

// A view's start and its end each belong to one job.
INLINE bool job_holds(const lr_job *job, uint64_t cluster)
{
    return cluster >= job->first_cluster && (cluster < job->end_cluster || job->last);
}

static void draw_tile(void *user, size_t index, int worker_index)
{
    const lr_job *job = user;
    lr_cpu_worker *worker = &job->workers[worker_index];
    lr_tile *tile = begin_task(job, worker);
    const uint32_t number = job->tile_order[index];
    tile->x = (int)(number % job->columns) * LR_TILE_WIDTH;
    tile->y = (int)(number / job->columns) * LR_TILE_HEIGHT;
    tile->origin[0] = (job->middle[0] - tile->x) * LR_SUBPIXELS;
    tile->origin[1] = (job->middle[1] - tile->y) * LR_SUBPIXELS;
    tile->entries = worker->entries.items;
    const size_t count = gather_entries(job, number, worker->entries.items);

    const uint32_t needed = count ? job->used : job->stored | job->shown;
    const lr_cpu_view *view = job->views;
    lr_load_tile(tile, needed & ~(job_holds(job, 0) && fills_tile(tile, view->area) ? view->clears : 0));
    for (size_t next = 0; view < job->views + job->view_count; view++) {
        if (job_holds(job, view->first_cluster)) lr_clear_tile(tile, view, view->clears & needed);
        next = draw_view(tile, view, next, count, worker->order.items);
        if (view->depth_picture && job_holds(job, view->end_cluster))
            lr_copy_out(tile, tile->planes[LR_PLANE_DEPTH][0], view->depth_picture);
    }
    lr_store_tile(tile);
}

const lr_kernels AT_LEVEL(lr_kernels) = {sizeof(lr_tile), REGISTER_FLOATS * sizeof(float), sizeof(floats),
                                         lr_bin_clusters, draw_tile};
