// The order of drawing. Every step is a stable pass in linear time.
//
// Bins come in OpenSceneGraph's order, and so do the items in each: by chain of states as first met, or by depth.
// That order decides blending, and which of two surfaces in one plane shows. Only long runs of plain opaque items
// give it up, to be gathered by style and mesh, since there the number of batches is what costs.
#include "frame/builder.h"
#include "spatial/radix_sort.h"

enum { LONGEST_EXACT_RUN = 512 };

typedef enum field { BY_STYLE, BY_MESH, BY_CHAIN } field;

static inline uint32_t key_of(const lr_frame *frame, const lr_item *item, field by)
{
    return by == BY_STYLE  ? item->style
           : by == BY_MESH ? item->mesh
                           : frame->scene.occurrences.items[item->occurrence].chain;
}

static bool make_room(lr_frame *frame)
{
    lr_builder *builder = frame->builder;
    lr_compiled *scene = &frame->scene;
    size_t count = builder->order.count + 1, known = builder->groups.count;
    size_t keys =
        LR_MAX(LR_MAX(scene->styles.count, scene->chains.count), scene->meshes.count + builder->generated.count);
    if (keys > known) {
        if (!LR_RESIZE(frame->context, &builder->groups, keys)) return false;
        memset(builder->groups.items + known, 0, (keys - known) * sizeof *builder->groups.items);
    }
    return LR_RESERVE(frame->context, &builder->spare, count) && LR_RESERVE(frame->context, &builder->tags, count) &&
           LR_RESERVE(frame->context, &builder->runs, builder->runs.count + 3 * count) &&
           LR_RESERVE(frame->context, &scene->words, 2 * count);
}

// Brings equal keys together, in the order in which each is first met. Returns the number of runs, which it leaves
// just past the end of the stack.
static inline uint32_t group(lr_frame *frame, lr_run range, field by)
{
    lr_builder *builder = frame->builder;
    uint32_t *order = builder->order.items + range.first, *groups = builder->groups.items;
    uint32_t *tags = builder->tags.items, *spare = builder->spare.items, count = 0;
    lr_run *runs = builder->runs.items + builder->runs.count;
    for (uint32_t i = 0; i < range.count; i++) {
        uint32_t key = key_of(frame, &builder->items.items[order[i]], by);
        if (!groups[key]) {
            runs[count] = (lr_run){.key = key};
            groups[key] = ++count;
        }
        tags[i] = groups[key] - 1;
        runs[tags[i]].count++;
    }
    for (uint32_t i = 0, end = range.first; i < count; i++) {
        groups[runs[i].key] = 0;
        runs[i].first = end += runs[i].count;
    }
    for (uint32_t i = range.count; i-- > 0;) spare[--runs[tags[i]].first - range.first] = order[i];
    memcpy(order, spare, range.count * sizeof *order);
    return count;
}

static void group_by_style_and_mesh(lr_frame *frame, lr_run range)
{
    size_t base = frame->builder->runs.count;
    uint32_t count = group(frame, range, BY_STYLE);
    frame->builder->runs.count += count;
    for (uint32_t i = 0; i < count; i++) group(frame, frame->builder->runs.items[base + i], BY_MESH);
    frame->builder->runs.count = base;
}

static uint32_t site_of_item(const lr_frame *frame, uint32_t item)
{
    return frame->scene.occurrences.items[frame->builder->items.items[item].occurrence].site;
}

static void sort_as_listed(lr_frame *frame, lr_run range)
{
    uint32_t *order = frame->builder->order.items + range.first;
    uint64_t *words = frame->scene.words.items;
    for (uint32_t i = 0; i < range.count; i++) words[i] = order[i];
    lr_sort_by_order(frame, words, words + range.count, range.count, site_of_item);
    for (uint32_t i = 0; i < range.count; i++) order[i] = (uint32_t)words[i];
}

static void sort_by_depth(lr_frame *frame, lr_run range, float direction)
{
    uint32_t *order = frame->builder->order.items + range.first;
    uint64_t *words = frame->scene.words.items;
    for (uint32_t i = 0; i < range.count; i++) {
        const lr_item *item = &frame->builder->items.items[order[i]];
        words[i] = lr_sort_word(lr_float_key(direction * (item->nearest + item->farthest)), order[i]);
    }
    lr_radix_sort(words, words + range.count, range.count);
    for (uint32_t i = 0; i < range.count; i++) order[i] = (uint32_t)words[i];
}

static void group_long_runs(lr_frame *frame, lr_run range)
{
    for (uint32_t first = range.first, limit = range.first + range.count, end; first < limit; first = end + 1) {
        for (end = first; end < limit && lr_style_at(frame, end)->regroupable;) end++;
        if (end - first > LONGEST_EXACT_RUN) group_by_style_and_mesh(frame, (lr_run){0, first, end - first});
    }
}

// `styles` are the bin's runs, which lie side by side.
static void sort_bin(lr_frame *frame, const lr_run *styles, size_t count)
{
    lr_run range = {.first = styles[0].first,
                    .count = styles[count - 1].first + styles[count - 1].count - styles[0].first};
    bool free = range.count > LONGEST_EXACT_RUN;
    for (size_t i = 0; i < count && free; i++) {
        const lr_style *style = &frame->scene.styles.items[styles[i].key];
        free = style->regroupable && style->destination.sort == LR_SORT_BY_STATE;
    }
    if (free) {
        for (size_t i = 0; i < count; i++) group(frame, styles[i], BY_MESH);
        return;
    }
    sort_as_listed(frame, range);
    lr_bin_sort sort = lr_style_at(frame, range.first)->destination.sort;
    if (sort == LR_SORT_AS_LISTED) return;
    group(frame, range, BY_CHAIN);
    if (sort == LR_SORT_BY_STATE)
        group_long_runs(frame, range);
    else
        sort_by_depth(frame, range, sort == LR_SORT_FAR_TO_NEAR ? -1 : 1);
}

static const int32_t *bins_of(const lr_frame *frame, const lr_run *run)
{
    return frame->scene.styles.items[run->key].destination.bins;
}

// Sorts the styles' runs, and the order with them.
static void sort_styles_by_bin(lr_frame *frame, lr_run *runs, uint32_t count)
{
    lr_builder *builder = frame->builder;
    uint64_t *words = frame->scene.words.items;
    int deepest = 0;
    for (uint32_t i = 0; i < count; i++) {
        words[i] = i;
        while (deepest < LR_BIN_DEPTH && bins_of(frame, &runs[i])[deepest]) deepest++;
    }
    if (deepest == 0) return;
    while (deepest-- > 0) {
        for (uint32_t i = 0; i < count; i++)
            words[i] = lr_sort_word((uint32_t)bins_of(frame, &runs[(uint32_t)words[i]])[deepest] ^ 1u << 31,
                                    (uint32_t)words[i]);
        lr_radix_sort(words, words + count, count);
    }
    uint32_t first = runs[0].first, end = first;
    lr_run *sorted = runs + count;
    for (uint32_t i = 0; i < count; end += sorted[i++].count) {
        sorted[i] = runs[(uint32_t)words[i]];
        memcpy(builder->spare.items + end, builder->order.items + sorted[i].first, sorted[i].count * sizeof(uint32_t));
        sorted[i].first = end;
    }
    memcpy(builder->order.items + first, builder->spare.items + first, (end - first) * sizeof(uint32_t));
    memcpy(runs, sorted, count * sizeof *runs);
}

// The pipeline of a style's first item speaks for all of them.
static bool prepare_style(lr_frame *frame, const lr_eye *stage, lr_run run)
{
    lr_builder *builder = frame->builder;
    lr_style *style = &frame->scene.styles.items[run.key];
    if (!lr_environment_for(frame, &style->destination, &style->environment) ||
        !lr_finish_environment(frame, stage, style->environment))
        return false;
    const lr_mesh_slot *mesh = lr_item_mesh(frame, builder->items.items[builder->order.items[run.first]].mesh);
    const lr_pipeline_record *record =
        lr_pipeline_for(frame, style, mesh->layout, &builder->notes.items[style->environment].key);
    if (!record) return false;
    style->drawn_in_tile =
        frame->scene.proxy_count &&
        lr_site_at(frame, site_of_item(frame, builder->order.items[run.first]))->flags & LR_SITE_PAGED;
    // Scenes that ask for LR_LESS_OR_EQUAL do so to lay one surface over another.
    style->regroupable = !record->pipeline->order_matters && record->pipeline->raster.depth.compare == LR_LESS &&
                         style->destination.layer == stage->layer;
    return true;
}

bool lr_sort_stage(lr_frame *frame, const lr_eye *stage)
{
    lr_builder *builder = frame->builder;
    builder->runs.count = 0;
    if (!make_room(frame)) return false;
    uint32_t count = builder->runs.count = group(frame, (lr_run){.count = (uint32_t)builder->order.count}, BY_STYLE);
    for (uint32_t i = 0; i < count; i++)
        if (!prepare_style(frame, stage, builder->runs.items[i])) return false;

    lr_run *runs = builder->runs.items;
    sort_styles_by_bin(frame, runs, count);
    for (uint32_t first = 0, end; first < count; first = end) {
        const int32_t *bins = bins_of(frame, &runs[first]);
        for (end = first + 1; end < count && !memcmp(bins, bins_of(frame, &runs[end]), LR_BIN_DEPTH * sizeof *bins);)
            end++;
        sort_bin(frame, runs + first, end - first);
    }
    return true;
}

bool lr_group_items(lr_frame *frame, size_t first)
{
    if (!make_room(frame)) return false;
    group_by_style_and_mesh(frame, (lr_run){0, (uint32_t)first, (uint32_t)(frame->builder->order.count - first)});
    return true;
}
