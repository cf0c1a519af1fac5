// The settings of the GNU C library's heap.
#include "../system.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static bool is_unlimited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

// Blocks from the first size up are mapped on their own, and the heap keeps the second size of free memory.
static void set_thresholds(int mapped_from, int kept)
{
    mallopt(M_MMAP_THRESHOLD, mapped_from);
    if (kept) mallopt(M_TRIM_THRESHOLD, kept);
}

// A quarter of a short run can go to the system's handing out small pages. The heap is grown beforehand, which costs
// nothing unless untouched memory counts against a limit.
static void start_on_huge_pages(void)
{
    enum { BLOCK = 30 << 20, BLOCKS = 6, MAPPED_FROM = 4 << 20 };
    if (!is_unlimited(RLIMIT_AS) || !is_unlimited(RLIMIT_DATA)) return;
    set_thresholds(BLOCK + (1 << 20), (BLOCKS + 1) * BLOCK);
    char *blocks[BLOCKS];
    for (int i = 0; i < BLOCKS; i++) {
        blocks[i] = malloc(BLOCK);
        const size_t lead = (uintptr_t)blocks[i] % (size_t)getpagesize();
        if (blocks[i]) madvise(blocks[i] - lead, lead + BLOCK, MADV_HUGEPAGE);
    }
    for (int i = 0; i < BLOCKS; i++) free(blocks[i]);
    set_thresholds(MAPPED_FROM, 0);
}

void tune_heap(heap_use use)
{
    enum { KEPT_BETWEEN_FILES = 32 << 20 };
    switch (use) {
    case HEAP_FOR_A_SHORT_RUN: start_on_huge_pages(); break;
    // Otherwise each file's memory goes back to the system, which must clear it again for the next.
    case HEAP_FOR_MANY_FILES: set_thresholds(KEPT_BETWEEN_FILES / 2, KEPT_BETWEEN_FILES); break;
    // A driver's textures leave holes in the heap, which would count against the budget. Mapped blocks leave none.
    case HEAP_FOR_A_BUDGET: set_thresholds(512 << 10, 0); break;
    }
}
