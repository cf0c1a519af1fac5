// Draws primitives that were put on the screen when they were binned. They come a few to an entry, so they wait
// until they fill a vector.
#include "cpu/kernels/primitives.h"

void lr_flush_projected(lr_screen_tile *tile)
{
    if (!tile->waiting_count) return;
    const lr_topology topology = tile->state->pipeline->topology;
    const unsigned lanes = low_bits(tile->waiting_count);
    floats columns[3][4];
    UNROLLED for (int k = 0; k < 3; k++) transpose(tile->waiting[k], columns[k]);
    lr_triangles triangles = {.key = load_ints(tile->waiting_keys)};
    UNROLLED for (int k = 0; k < 3; k++)
    {
        triangles.x[k] = (ints)columns[k][0] - tile->x * LR_SUBPIXELS;
        triangles.y[k] = (ints)columns[k][1] - tile->y * LR_SUBPIXELS;
        triangles.z[k] = columns[k][2];
    }
    tile->waiting_count = 0;
    if (topology == LR_TOPOLOGY_TRIANGLES)
        lr_rasterize(tile, &triangles, lanes, true);
    else
        lr_draw_pairs(tile, &triangles, lanes, topology, splat(tile->state->point_size));
}

void lr_draw_projected(lr_screen_tile *tile, const lr_bin_entry *entry, int key)
{
    const lr_projected *projected = projected_of(tile->job, entry);
    const int copies = tile->state->filled ? 1 : 2;
    for (uint64_t left = entry->primitives; left; left &= left - 1, projected++) {
        for (int copy = 0; copy < copies; copy++) {
            size_t lane = tile->waiting_count++;
            UNROLLED for (int k = 0; k < 3; k++) tile->waiting[k][lane] = load_quad(&projected->corners[k]);
            tile->waiting_keys[lane] = key + (first_bit(left) << KEY_PRIMITIVE_SHIFT);
        }
        if (tile->waiting_count == LANES) lr_flush_projected(tile);
    }
}
