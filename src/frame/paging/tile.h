// The inside of a pager: its tiles, and the queue that it shares with its threads.
#pragma once

#include "base/threads.h"
#include "base/warnings.h"
#include "frame/paging/pager.h"

typedef enum lr_tile_status {
    LR_TILE_WANTED,
    LR_TILE_QUEUED,
    LR_TILE_LOADING,
    LR_TILE_LOADED, // Or it failed to, and has no scene.
    LR_TILE_JOINED,
} lr_tile_status;

// The bytes that a scene holds, and those that its images take while they can be drawn.
typedef struct lr_weight {
    size_t stored, drawn;
    LR_LIST(lr_image *) images; // Held.
} lr_weight;

static inline size_t lr_total_weight(const lr_weight *weight) { return weight->stored + weight->drawn; }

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
    lr_weight weight;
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
    lr_weight fixed;    // Of the part of the scene that is not paged.
    size_t fixed_bytes; // What that counts for now.
    bool has_driver;    // The back end keeps copies of images.
    bool warned_of_absence, warned_of_budget;
    LR_LIST(uint64_t) requests, victims; // Sorting words: a key, and an index of `tiles`.
    lr_warning_queue warnings; // Raised by the loaders or under the mutex, where the program's handler must not run.
    unsigned generation;       // Of the process that the loaders run in.

    // The mutex guards what follows, and every tile's status.
    lr_mutex mutex;
    lr_condition changed;
    lr_tile_list queue; // The most needed comes last.
    size_t loading;
    size_t discarded; // Bytes of pixels, since free pages were last returned.
    bool stopping, wants_trim;
    lr_thread loaders[LR_MOST_LOADERS];
    int loader_count;
};

// loading.c. The frame's thread takes the mutex with these. Unlocking passes on the warnings that have waited.
void lr_lock_pager(lr_pager *pager, lr_warning_detour *detour);
void lr_unlock_pager(lr_pager *pager, const lr_warning_detour *detour);
// The caller holds the mutex for these two, and the second lets go of it while it waits.
void lr_wake_loaders(lr_pager *pager);
void lr_load_queue_now(lr_pager *pager);
void lr_stop_loaders(lr_pager *pager);
// Releases what was loaded, or the failure.
void lr_empty_tile(lr_context *context, lr_tile *tile);

// weight.c
// Leaves out what is inside deferred proxies. False with a refusal.
bool lr_weigh(lr_node *scene, bool decodes, lr_weight *weight);
void lr_free_weight(lr_context *context, lr_weight *weight);
// Once a back end has a copy of an image, the decoded pixels are only a second one.
void lr_discard_copied_pixels(const lr_frame *frame, const lr_weight *weight);
// Finds `fixed_bytes`, and keeps its textures to an eighth of the limit, or to those that the latest list drew.
bool lr_tend_fixed_part(lr_frame *frame, size_t limit);

// budget.c
// Fills the queue from this round's requests, with about `lead` bytes. The caller holds the mutex.
bool lr_plan_tiles(lr_frame *frame, size_t lead, bool *refused);
void lr_evict_tile(lr_pager *pager, lr_tile *tile);
