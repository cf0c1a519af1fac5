// What a browser tells of the machine. The rest of the system is Emscripten's POSIX.
#include "platform/system.h"
#include "platform/threads.h"

#include <emscripten/threading.h>
#include <malloc.h>

bool lr_has_graphics_device(void) { return false; }

size_t lr_heap_block_size(void *block) { return malloc_usable_size(block); }

void lr_prefer_huge_pages(void *block) { (void)block; }

// It is 1 in a module without threads.
int lr_usable_processors(void) { return emscripten_num_logical_cores(); }

// A browser's workers have no priorities.
void lr_thread_give_way(void) {}
