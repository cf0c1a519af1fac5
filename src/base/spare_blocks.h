// Large blocks that a context keeps for reuse.
#pragma once

// As lr_release, for an object whose like will soon be made again. The context keeps up to 64 MiB of the large blocks
// that this frees, in place of any that it kept before, until allocations of about their sizes take them.
void lr_release_keeping_memory(void *object);
