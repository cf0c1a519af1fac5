// The inside of a pager: its tiles, and the queue that it shares with its threads.
#pragma once

#include "base/threads.h"
#include "frame/paging/pager.h"

typedef enum lr_tile_status {
    LR_TILE_WANTED,
    LR_TILE_QUEUED,
    LR_TILE_LOADING,
    LR_TILE_LOADED, // Or it failed to, and has no scene.
    LR_TILE_JOINED,
} lr_tile_status;

// A proxy that has been sighted. While it is loading, the second half belongs to the thread that loads it.
typedef struct lr_tile {
    lr_node *proxy; // Held.
    uint32_t outer; // The id of the proxy whose tile it is in, or 0.
    uint64_t seen;  // The round in which it last was.
    float priority; // In that round.
    bool has_inner; // For a moment, while victims are chosen.
    lr_tile_status status;
    size_t bytes; // What it counts for in the budget. Until it has once been loaded, 0.

    char *file;
    void *origin;
    lr_node *scene;
    LR_LIST(lr_image *) images; // Held.
    size_t measured;
    lr_error *failure;
} lr_tile;

typedef LR_LIST(lr_tile *) lr_tile_list;

enum { LR_MOST_LOADERS = 4 };

struct lr_pager {
    lr_context *context;
    lr_tile_list tiles;
    lr_map by_proxy;
    uint64_t round;
    size_t joined, bytes; // How many tiles are, and what they count for.
    size_t typical_bytes; // Of recent tiles: the guess for one that has never been loaded.
    size_t pending;
    bool warned_of_absence, warned_of_budget;
    LR_LIST(uint64_t) requests, victims; // Sorting words: a key, and an index of `tiles`.

    // The mutex guards what follows, and every tile's status.
    lr_mutex mutex;
    lr_condition changed;
    lr_tile_list queue; // The most needed comes last.
    size_t loading;
    bool stopping;
    lr_thread loaders[LR_MOST_LOADERS];
    int loader_count;
};

// loading.c. The caller holds the mutex for these two, and the second lets go of it while it waits.
void lr_wake_loaders(lr_pager *pager);
void lr_load_queue_now(lr_pager *pager);
void lr_stop_loaders(lr_pager *pager);
// Releases what was loaded, or the failure.
void lr_empty_tile(lr_context *context, lr_tile *tile);

// budget.c
// Fills the queue with at most `most` of this round's requests. The caller holds the mutex.
bool lr_plan_tiles(lr_pager *pager, size_t budget, size_t most, bool *refused);
void lr_evict_tile(lr_pager *pager, lr_tile *tile);
