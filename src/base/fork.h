// Living through a fork, whose child has all of the memory and only one of the threads.
#pragma once

// Never 0, and greater in a child than in its parent. What has threads or a driver behind it notes the generation in
// which it was made, and is of no use in another.
unsigned lr_process_generation(void);

// The library's background threads do all their work between these two. A fork waits until none does, so the child
// finds no lock taken and no edit half made. They do not nest, and no callback of the program may run between them.
void lr_block_forks(void);
void lr_unblock_forks(void);

// The same on behalf of a thread that is about to start, which unblocks. It never waits, so its caller may be blocking.
void lr_block_forks_for_start(void);

// Between these, as during a fork, no background thread works.
void lr_pause_background(void);
void lr_resume_background(void);
