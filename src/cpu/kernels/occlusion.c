// Finds clusters that are hidden. The tile's own depths decide, so the answer is exact and always up to date. A block
// that has once been found wholly nearer than a cluster keeps a bound, which settles it for most later ones.
#include "cpu/kernels/tile.h"

INLINE float greatest_lane(floats values)
{
    UNROLLED for (int step = 1; step < LANES; step *= 2) values =
        most(values, (floats)permute((ints)values, lane_numbers() ^ step));
    return values[0];
}

// Whether any sample of the block within the area is at least so far away.
INLINE bool has_room(lr_screen_tile *tile, size_t block, floats nearest, lr_area area)
{
    floats farthest = (floats)*block_of(tile, LR_PLANE_DEPTH, 0, block * LANES);
    for (int s = 1; s < tile->samples; s++)
        farthest = most(farthest, (floats)*block_of(tile, LR_PLANE_DEPTH, s, block * LANES));
    ints offsets = lane_numbers() + (int)block * LANES;
    if (bits_of(at_most(nearest, farthest) & within(pixel_x(offsets), pixel_y(offsets), area))) return true;
    tile->bounds[block] = greatest_lane(farthest);
    return false;
}

static void start_bounds(lr_screen_tile *tile)
{
    tile->bounded = true;
    for (size_t i = 0; i < TILE_BLOCKS; i += LANES) store_ints(tile->bounds + i, (ints)splat(2));
}

bool lr_is_hidden(lr_screen_tile *tile, const lr_bin_entry *entry)
{
    const lr_area area = {entry->x0, entry->y0, entry->x1, entry->y1};
    const floats nearest = splat(entry->nearest);
    if (!tile->bounded) start_bounds(tile);
    const size_t columns = entry->x1 / BLOCK_WIDTH - entry->x0 / BLOCK_WIDTH + 1,
                 last = block_offset(area.x0, area.y1) / LANES;
    for (size_t first = block_offset(area.x0, area.y0) / LANES; first <= last; first += BLOCK_ROW / LANES) {
        uint64_t open = 0;
        size_t i = 0;
        do open |= (uint64_t)bits_of(at_most(nearest, load_floats(tile->bounds + first + i))) << i;
        while ((i += LANES) < columns);
        for (open &= low_bits(columns); open; open &= open - 1)
            if (has_room(tile, first + first_bit(open), nearest, area)) return false;
    }
    return true;
}
