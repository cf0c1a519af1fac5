// Paging: loading the files of deferred proxies as views and rays reach them, and letting them go again.
//
// Each view lists the proxies that it reached. The pager asks for the absent ones, most needed first, and forgets
// every request that the next view does not repeat. What has been loaded joins the scene at the start of an update.
#pragma once

#include "frame/builder.h"

// Makes the frame's sightings the pager's requests, and evicts what the view's budget has no room for.
bool lr_page_in_background(lr_frame *frame);

// Adds what has been loaded to the scene: only so much that preparing it does not hold up the next frame.
bool lr_join_tiles(lr_frame *frame);

// Loads and joins the sighted tiles before it returns. `changed` says whether looking again could find more.
// For rays, the budget does not apply, and the requests of the last view stand.
bool lr_page_now(lr_frame *frame, bool for_rays, bool *changed);

// For a frame that is never drawn: evicts the tiles that were least lately used, down to the default budget.
bool lr_trim_tiles(lr_frame *frame);

size_t lr_pending_tiles(const lr_frame *frame);
void lr_count_tiles(const lr_frame *frame, lr_frame_statistics *statistics);

// Stops the threads, and takes the pager's tiles out of the scene.
void lr_free_pager(lr_frame *frame);
