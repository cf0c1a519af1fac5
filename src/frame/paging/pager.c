// The pager's side of a frame: from sightings to tiles, and from loaded tiles to the scene.
#include "frame/paging/tile.h"

// In bytes. The first tile joins whatever its size. Loading further ahead would only take room from what is drawn.
enum { JOINED_IN_A_FRAME = 6 << 20, LOADED_AHEAD = 2 * JOINED_IN_A_FRAME };

static void free_tile(lr_pager *pager, lr_tile *tile)
{
    if (tile->status == LR_TILE_JOINED) lr_evict_tile(pager, tile);
    lr_empty_tile(pager->context, tile);
    lr_map_remove(&pager->by_proxy, tile->proxy->object.id);
    lr_release(tile->proxy);
    lr_release(tile->origin);
    lr_free(pager->context, tile->file);
    lr_free(pager->context, tile);
}

static lr_tile *add_tile(lr_pager *pager, const lr_sighting *sighting)
{
    const lr_proxy *proxy = lr_proxy_of(sighting->proxy);
    lr_tile *tile = lr_allocate(pager->context, 1, sizeof *tile);
    if (!tile) return NULL;
    *tile = (lr_tile){.proxy = lr_retain(sighting->proxy),
                      .outer = sighting->outer,
                      .file = lr_copy_string(pager->context, proxy->desc.file),
                      .origin = lr_retain(proxy->origin)};
    lr_map_value *entry = tile->file ? lr_map_insert(pager->context, &pager->by_proxy, tile->proxy->object.id) : NULL;
    if (entry && LR_PUSH(pager->context, &pager->tiles, tile)) return entry->pointer = tile;
    free_tile(pager, tile);
    return NULL;
}

static bool wants_file(const lr_node *node)
{
    const lr_proxy *proxy = lr_proxy_of(node);
    return !node->child_count && !proxy->failed && proxy->desc.file && *proxy->desc.file;
}

static bool note_sighting(lr_pager *pager, const lr_sighting *sighting)
{
    lr_map_value *found = lr_map_find(&pager->by_proxy, sighting->proxy->object.id);
    if (!found && !wants_file(sighting->proxy)) return true;
    lr_tile *tile = found ? found->pointer : add_tile(pager, sighting);
    if (!tile) return false;
    tile->priority = tile->seen == pager->round ? fmaxf(tile->priority, sighting->priority) : sighting->priority;
    tile->seen = pager->round;
    return true;
}

static bool is_in_scene(const lr_frame *frame, const lr_tile *tile)
{
    return tile->proxy->object.id < frame->scene.by_object.count &&
           frame->scene.by_object.items[tile->proxy->object.id];
}

// The program, or another frame's pager, may have filled or emptied the proxy, or taken it out of the scene.
static bool is_obsolete(const lr_frame *frame, const lr_tile *tile)
{
    if (tile->status == LR_TILE_LOADING) return false;
    if (tile->status == LR_TILE_JOINED) return !tile->proxy->child_count || !is_in_scene(frame, tile);
    return tile->seen != frame->pager->round || !wants_file(tile->proxy);
}

static void take_back_queue(lr_pager *pager)
{
    while (pager->queue.count) pager->queue.items[--pager->queue.count]->status = LR_TILE_WANTED;
}

static void drop_obsolete(lr_frame *frame)
{
    lr_pager *pager = frame->pager;
    size_t count = 0;
    for (size_t i = 0; i < pager->tiles.count; i++) {
        lr_tile *tile = pager->tiles.items[i];
        if (is_obsolete(frame, tile))
            free_tile(pager, tile);
        else
            pager->tiles.items[count++] = tile;
    }
    pager->tiles.count = count;
}

// The caller holds the mutex.
static bool note_sightings(lr_frame *frame)
{
    const lr_builder *builder = frame->builder;
    take_back_queue(frame->pager);
    for (size_t i = 0; i < builder->sightings.count; i++)
        if (!note_sighting(frame->pager, &builder->sightings.items[i])) return false;
    return true;
}

static bool plan_for_view(lr_frame *frame, size_t lead, bool *refused)
{
    frame->pager->round++;
    if (!note_sightings(frame)) return false;
    drop_obsolete(frame);
    return lr_plan_tiles(frame, lead, refused);
}

static void report_failure(lr_pager *pager, lr_tile *tile)
{
    const lr_error *failure = tile->failure;
    lr_proxy_of(tile->proxy)->failed = true;
    if (failure->code != LR_ERROR_FILE)
        lr_warn_of(pager->context, failure);
    else if (!pager->warned_of_absence)
        lr_warn(pager->context, LR_ERROR_FILE, failure->file,
                "%s; coarser levels stand in for this and any other missing tile", failure->message);
    pager->warned_of_absence |= failure->code == LR_ERROR_FILE;
}

static bool join(lr_frame *frame, lr_tile *tile)
{
    lr_pager *pager = frame->pager;
    bool wanted = wants_file(tile->proxy), starved = !tile->scene && !tile->failure;
    frame->edited_unseen = true;
    if (wanted && tile->scene && lr_add_child(tile->proxy, tile->scene)) {
        tile->status = LR_TILE_JOINED;
        pager->joined++;
        pager->bytes += tile->bytes = lr_total_weight(&tile->weight);
        pager->typical_bytes = pager->typical_bytes ? (3 * pager->typical_bytes + tile->bytes) / 4 : tile->bytes;
        return true;
    }
    starved |= wanted && tile->scene;
    if (wanted && tile->failure) report_failure(pager, tile);
    lr_empty_tile(pager->context, tile);
    tile->status = LR_TILE_WANTED;
    return !starved;
}

// Most needed first, until the next would pass the allowance.
static bool join_within(lr_frame *frame, size_t allowance)
{
    const lr_pager *pager = frame->pager;
    for (size_t spent = 0;;) {
        lr_tile *best = NULL;
        for (size_t i = 0; i < pager->tiles.count; i++) {
            lr_tile *tile = pager->tiles.items[i];
            if (tile->status == LR_TILE_LOADED && (!best || tile->priority > best->priority)) best = tile;
        }
        if (!best || (spent && spent + lr_total_weight(&best->weight) > allowance)) return true;
        spent += lr_total_weight(&best->weight);
        if (!join(frame, best)) return false;
    }
}

bool lr_join_tiles(lr_frame *frame)
{
    if (!frame->pager) return true;
    lr_warning_detour detour;
    lr_lock_pager(frame->pager, &detour);
    lr_discard_copied_pixels(frame, &frame->pager->fixed);
    for (size_t i = 0; i < frame->pager->tiles.count; i++) {
        const lr_tile *tile = frame->pager->tiles.items[i];
        if (tile->status == LR_TILE_JOINED) lr_discard_copied_pixels(frame, &tile->weight);
    }
    bool joined = join_within(frame, JOINED_IN_A_FRAME);
    lr_unlock_pager(frame->pager, &detour);
    return joined;
}

// False when memory runs out. A scene with no deferred proxy needs no pager.
static bool start_pager(lr_frame *frame)
{
    if (frame->pager || !frame->scene.proxy_count) return true;
    if ((frame->pager = lr_allocate_zeroed(frame->context, 1, sizeof *frame->pager))) {
        frame->pager->context = frame->context;
        frame->pager->round = 1;
    }
    return frame->pager;
}

bool lr_page_in_background(lr_frame *frame)
{
    if (!start_pager(frame)) return false;
    if (!frame->pager) return true;
    lr_warning_detour detour;
    lr_lock_pager(frame->pager, &detour);
    bool refused, planned = plan_for_view(frame, LOADED_AHEAD, &refused);
    lr_wake_loaders(frame->pager);
    lr_unlock_pager(frame->pager, &detour);
    return planned;
}

static bool queue_for_rays(lr_frame *frame)
{
    lr_pager *pager = frame->pager;
    if (!note_sightings(frame) || !LR_RESERVE(pager->context, &pager->queue, pager->tiles.count)) return false;
    for (size_t i = 0; i < frame->builder->sightings.count; i++) {
        lr_map_value *found = lr_map_find(&pager->by_proxy, frame->builder->sightings.items[i].proxy->object.id);
        lr_tile *tile = found ? found->pointer : NULL;
        if (!tile || tile->status != LR_TILE_WANTED || !wants_file(tile->proxy)) continue;
        tile->status = LR_TILE_QUEUED;
        pager->queue.items[pager->queue.count++] = tile;
    }
    return true;
}

bool lr_page_now(lr_frame *frame, bool for_rays, bool *changed)
{
    *changed = false;
    if (!start_pager(frame)) return false;
    lr_pager *pager = frame->pager;
    if (!pager) return true;
    lr_warning_detour detour;
    lr_lock_pager(pager, &detour);
    bool refused = false, done = for_rays ? queue_for_rays(frame) : plan_for_view(frame, SIZE_MAX, &refused);
    lr_load_queue_now(pager);
    for (size_t i = 0; done && i < pager->tiles.count; i++) {
        if (pager->tiles.items[i]->status != LR_TILE_LOADED) continue;
        *changed = true;
        done = join(frame, pager->tiles.items[i]);
    }
    lr_unlock_pager(pager, &detour);
    *changed |= lr_changes_pending(frame->context, &frame->reader);
    if (refused && !*changed && !pager->warned_of_budget) {
        lr_warn(frame->context, LR_ERROR_LIMIT, NULL,
                "the memory budget has no room for every tile in sight, so coarser levels stand in");
        pager->warned_of_budget = true;
    }
    return done;
}

bool lr_trim_tiles(lr_frame *frame)
{
    if (!frame->pager) return true;
    frame->builder->sightings.count = 0;
    lr_warning_detour detour;
    lr_lock_pager(frame->pager, &detour);
    bool refused, planned = plan_for_view(frame, 0, &refused);
    lr_unlock_pager(frame->pager, &detour);
    return planned;
}

size_t lr_pending_tiles(const lr_frame *frame) { return frame->pager ? frame->pager->pending : 0; }

void lr_count_tiles(const lr_frame *frame, lr_frame_statistics *statistics)
{
    if (!frame->pager) return;
    statistics->tiles_pending = frame->pager->pending;
    statistics->tiles_loaded = frame->pager->joined;
    statistics->tile_bytes = frame->pager->bytes;
    statistics->fixed_bytes = frame->pager->fixed_bytes;
}

void lr_free_pager(lr_frame *frame)
{
    lr_pager *pager = frame->pager;
    if (!pager) return;
    lr_stop_loaders(pager);
    for (size_t i = 0; i < pager->tiles.count; i++) free_tile(pager, pager->tiles.items[i]);
    LR_LIST_FREE(frame->context, &pager->tiles);
    LR_LIST_FREE(frame->context, &pager->queue);
    LR_LIST_FREE(frame->context, &pager->requests);
    LR_LIST_FREE(frame->context, &pager->victims);
    lr_map_free(frame->context, &pager->by_proxy);
    lr_free_weight(frame->context, &pager->fixed);
    lr_free(frame->context, pager);
}
