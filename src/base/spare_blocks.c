// Large blocks that a context keeps for reuse. The C library would return their pages to the system, and faulting
// fresh ones in costs more than drawing a simple scene.
#include "base/spare_blocks.h"

#include "base/context.h"
#include "platform/system.h"

enum { MOST_SPARE_BYTES = 64 << 20 };

void lr_free_spare_blocks(lr_context *context)
{
    lr_spare_blocks *spares = &context->spares;
    lr_lock(&spares->mutex);
    while (spares->count) lr_system_reallocate(NULL, spares->items[--spares->count].start, 0);
    spares->bytes = 0;
    lr_unlock(&spares->mutex);
}

// A program's own allocator has its own policy, and does not tell a block's size.
void lr_release_keeping_memory(void *object)
{
    lr_context *context = lr_context_of(object);
    bool keeps = context && context->desc.reallocate == lr_system_reallocate;
    if (keeps) {
        lr_free_spare_blocks(context);
        context->spares.keepers++;
    }
    lr_release(object);
    if (keeps) context->spares.keepers--;
}

bool lr_keep_spare_block(lr_context *context, void *block)
{
    size_t size = lr_heap_block_size(block);
    if (size < LR_SMALLEST_SPARE_BLOCK) return false;
    lr_spare_blocks *spares = &context->spares;
    lr_lock(&spares->mutex);
    bool kept = spares->count < LR_COUNT_OF(spares->items) && spares->bytes + size <= MOST_SPARE_BYTES;
    if (kept) {
        spares->items[spares->count++] = (lr_spare_block){block, size};
        spares->bytes += size;
    }
    lr_unlock(&spares->mutex);
    return kept;
}

void *lr_take_spare_block(lr_context *context, size_t size)
{
    lr_spare_blocks *spares = &context->spares;
    void *block = NULL;
    lr_lock(&spares->mutex);
    for (size_t i = 0; i < spares->count && !block; i++) {
        lr_spare_block spare = spares->items[i];
        if (spare.size < size || spare.size - size > size / 8) continue;
        block = spare.start;
        spares->bytes -= spare.size;
        spares->items[i] = spares->items[--spares->count];
    }
    lr_unlock(&spares->mutex);
    return block;
}
