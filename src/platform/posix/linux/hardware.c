// Graphics devices and pages of memory.
#include "platform/system.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

// The device files of Mesa's drivers, of NVIDIA's, and of Windows' for Linux.
bool lr_has_graphics_device(void)
{
    static const char *const devices[] = {"/dev/dri/renderD128", "/dev/dri/renderD129", "/dev/nvidiactl", "/dev/dxg"};
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++)
        if (access(devices[i], F_OK) == 0) return true;
    return false;
}

size_t lr_heap_block_size(void *block) { return malloc_usable_size(block); }

// The advice covers the block's whole mapping, which realloc could not move if it were split.
void lr_prefer_huge_pages(void *block)
{
    size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((uint8_t *)block - lead, lead + malloc_usable_size(block), MADV_HUGEPAGE);
}
