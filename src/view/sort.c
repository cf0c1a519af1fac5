// The order of drawing. Every step is a stable pass in linear time.
//
// Bins come in OpenSceneGraph's order, and so do the items in each: by state path as first met, or by depth. That order
// decides blending, and which of two surfaces in one plane shows. Only long runs of plain opaque items give it up, to
// be gathered by batch and mesh, since there the number of batches is what costs.
#include "spatial/radix_sort.h"
#include "view/planner.h"

enum { LONGEST_EXACT_RUN = 512 };

typedef enum sort_field { BY_BATCH, BY_MESH, BY_STATE_PATH } sort_field;

static inline uint32_t key_of(const lr_compiled *scene, const lr_item *item, sort_field by)
{
    if (by == BY_MESH) return item->mesh;
    if (by == BY_STATE_PATH) return lr_draw_instance_at(scene, item->draw)->state_path;
    return lr_batch_key(scene, item);
}

static bool make_room(lr_planner *planner, const lr_view_state *view, size_t item_count)
{
    const lr_compiled *scene = view->scene;
    lr_context *context = planner->context;
    size_t count = item_count + 1;
    size_t keys = LR_MAX(LR_MAX(lr_batch_key_count(scene), scene->state_paths.count),
                         scene->meshes.count + view->generated.count);
    planner->runs.count = 0;
    return LR_GROW_ZEROED(context, &planner->groups, keys) && LR_RESERVE(context, &planner->spare, count) &&
           LR_RESERVE(context, &planner->tags, count) && LR_RESERVE(context, &planner->runs, 3 * count) &&
           LR_RESERVE(context, &planner->words, 2 * count);
}

// Brings equal keys together, in the order in which each is first met. Returns the number of runs. They are written
// after the last of the planner's, and the caller adds them to its count if it will group again while it reads them.
static inline uint32_t group(lr_planner *planner, lr_view_state *view, lr_run range, sort_field by)
{
    uint32_t *order = view->order.items + range.first, *groups = planner->groups.items;
    uint32_t *tags = planner->tags.items, *spare = planner->spare.items, count = 0;
    lr_run *runs = planner->runs.items + planner->runs.count;
    // Fetching the keys in a loop of its own lets the cache misses overlap.
    for (uint32_t i = 0; i < range.count; i++) tags[i] = key_of(view->scene, &view->items.items[order[i]], by);
    uint32_t previous = 0, descents = 0;
    for (uint32_t i = 0; i < range.count; i++) {
        const uint32_t key = tags[i];
        if (!groups[key]) {
            runs[count] = (lr_run){.key = key};
            groups[key] = ++count;
        }
        const uint32_t tag = tags[i] = groups[key] - 1;
        runs[tag].count++;
        descents |= tag < previous;
        previous = tag;
    }
    for (uint32_t i = 0, end = range.first; i < count; i++) {
        groups[runs[i].key] = 0;
        end += runs[i].count;
        runs[i].first = descents ? end : end - runs[i].count;
    }
    if (!descents) return count;
    for (uint32_t i = range.count; i-- > 0;) spare[--runs[tags[i]].first - range.first] = order[i];
    memcpy(order, spare, range.count * sizeof *order);
    return count;
}

static void group_by_batch_and_mesh(lr_planner *planner, lr_view_state *view, lr_run range)
{
    size_t base = planner->runs.count;
    uint32_t count = group(planner, view, range, BY_BATCH);
    planner->runs.count += count;
    for (uint32_t i = 0; i < count; i++) group(planner, view, planner->runs.items[base + i], BY_MESH);
    planner->runs.count = base;
}

static uint32_t instance_of_item(const void *user, uint32_t item)
{
    const lr_view_state *view = user;
    return lr_draw_instance_at(view->scene, view->items.items[item].draw)->instance;
}

static void sort_as_listed(lr_planner *planner, lr_view_state *view, lr_run range)
{
    uint32_t *order = view->order.items + range.first;
    uint64_t *words = planner->words.items;
    for (uint32_t i = 0; i < range.count; i++) words[i] = order[i];
    lr_sort_depth_first(view->scene, words, words + range.count, range.count, instance_of_item, view);
    for (uint32_t i = 0; i < range.count; i++) order[i] = (uint32_t)words[i];
}

static void sort_by_depth(lr_planner *planner, lr_view_state *view, lr_run range, float direction)
{
    uint32_t *order = view->order.items + range.first;
    uint64_t *words = planner->words.items;
    for (uint32_t i = 0; i < range.count; i++) {
        const lr_item *item = &view->items.items[order[i]];
        words[i] = lr_sort_word(lr_float_key(direction * (item->nearest + item->farthest)), order[i]);
    }
    lr_radix_sort(words, words + range.count, range.count);
    for (uint32_t i = 0; i < range.count; i++) order[i] = (uint32_t)words[i];
}

static void group_long_runs(lr_planner *planner, lr_view_state *view, lr_run range)
{
    for (uint32_t first = range.first, limit = range.first + range.count, end; first < limit; first = end + 1) {
        for (end = first; end < limit && lr_memo_at(planner, view, end)->regroupable;) end++;
        if (end - first > LONGEST_EXACT_RUN) group_by_batch_and_mesh(planner, view, (lr_run){0, first, end - first});
    }
}

// `runs` are the bin's, by batch, and lie side by side.
static void sort_bin(lr_planner *planner, lr_view_state *view, const lr_run *runs, size_t count)
{
    lr_run range = {.first = runs[0].first, .count = runs[count - 1].first + runs[count - 1].count - runs[0].first};
    bool any_order = range.count > LONGEST_EXACT_RUN;
    for (size_t i = 0; i < count && any_order; i++)
        any_order = lr_memo_at(planner, view, runs[i].first)->regroupable &&
                    lr_state_at(view, runs[i].first)->destination.sort == LR_SORT_BY_STATE;
    if (any_order) {
        for (size_t i = 0; i < count; i++) group(planner, view, runs[i], BY_MESH);
        return;
    }
    sort_as_listed(planner, view, range);
    lr_bin_sort sort = lr_state_at(view, range.first)->destination.sort;
    if (sort == LR_SORT_AS_LISTED) return;
    group(planner, view, range, BY_STATE_PATH);
    if (sort == LR_SORT_BY_STATE)
        group_long_runs(planner, view, range);
    else
        sort_by_depth(planner, view, range, sort == LR_SORT_FAR_TO_NEAR ? -1 : 1);
}

static const int32_t *bins_of(const lr_view_state *view, const lr_run *run)
{
    return lr_state_at(view, run->first)->destination.bins;
}

// Sorts the runs, and their part of the order with them.
static void sort_runs_by_bin(lr_planner *planner, lr_view_state *view, lr_run *runs, uint32_t count)
{
    uint64_t *words = planner->words.items;
    int deepest = 0;
    for (uint32_t i = 0; i < count; i++) {
        words[i] = i;
        while (deepest < LR_BIN_DEPTH && bins_of(view, &runs[i])[deepest]) deepest++;
    }
    if (deepest == 0) return;
    while (deepest-- > 0) {
        for (uint32_t i = 0; i < count; i++)
            words[i] = lr_sort_word((uint32_t)bins_of(view, &runs[(uint32_t)words[i]])[deepest] ^ 1u << 31,
                                    (uint32_t)words[i]);
        lr_radix_sort(words, words + count, count);
    }
    uint32_t first = runs[0].first, moved = 0;
    lr_run *sorted = runs + count;
    for (uint32_t i = 0; i < count; moved += sorted[i++].count) {
        sorted[i] = runs[(uint32_t)words[i]];
        memcpy(planner->spare.items + moved, view->order.items + sorted[i].first, sorted[i].count * sizeof(uint32_t));
        sorted[i].first = first + moved;
    }
    memcpy(view->order.items + first, planner->spare.items, moved * sizeof(uint32_t));
    memcpy(runs, sorted, count * sizeof *runs);
}

// Whether order matters does not depend on the mesh, so one item's pipeline speaks for all of its state's.
static bool fill_memo(lr_planner *planner, lr_view_state *view, const lr_camera_state *owner, uint32_t position)
{
    const lr_item *item = lr_item_at(view, position);
    const lr_destination *destination = &lr_state_at(view, position)->destination;
    lr_state_memo *memo = lr_memo_at(planner, view, position);
    if (!lr_environment_for(view, destination, &memo->environment)) return false;
    const lr_pipeline_record *record =
        lr_pipeline_for(planner, view, item->state, lr_item_mesh(view, item)->layout, memo->environment);
    if (!record) return false;
    memo->drawn_in_tile = view->scene->proxy_count &&
                          lr_node_instance_at(view->scene, instance_of_item(view, view->order.items[position]))->flags &
                              LR_INSTANCE_IN_TILE;
    // Scenes that ask for LR_LESS_OR_EQUAL do so to lay one surface over another.
    memo->regroupable = !record->pipeline->order_matters && record->pipeline->raster.depth.compare == LR_LESS &&
                        destination->subtree == owner->subtree;
    return true;
}

bool lr_sort_items(lr_planner *planner, lr_view_state *view, const lr_camera_state *owner)
{
    if (!make_room(planner, view, owner->items.count)) return false;
    uint32_t count = group(planner, view, (lr_run){0, owner->items.first, owner->items.count}, BY_BATCH);
    lr_run *runs = planner->runs.items;
    planner->runs.count = count;
    for (uint32_t i = 0; i < count; i++)
        if (!fill_memo(planner, view, owner, runs[i].first)) return false;

    sort_runs_by_bin(planner, view, runs, count);
    for (uint32_t first = 0, end; first < count; first = end) {
        const lr_destination *bin = &lr_state_at(view, runs[first].first)->destination;
        for (end = first + 1; end < count && lr_share_a_bin(bin, &lr_state_at(view, runs[end].first)->destination);)
            end++;
        sort_bin(planner, view, runs + first, end - first);
    }
    return true;
}

bool lr_group_items(lr_planner *planner, lr_view_state *view, lr_span items)
{
    if (!make_room(planner, view, items.count)) return false;
    group_by_batch_and_mesh(planner, view, (lr_run){0, items.first, items.count});
    return true;
}
