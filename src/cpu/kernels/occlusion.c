// Finds clusters that are hidden. The tile's own depths decide, so the answer is exact and always up to date. A stamp
// that has once been found wholly nearer than a cluster keeps a bound, which settles it for most later ones.
#include "cpu/kernels/tile.h"

INLINE float greatest_lane(floats values)
{
    UNROLLED for (int step = 1; step < LANES; step *= 2) values =
        most(values, (floats)permute((ints)values, lane_numbers() ^ step));
    return values[0];
}

// Whether any sample of the stamp within the area is at least so far away.
INLINE bool has_room(lr_tile *tile, size_t stamp, floats nearest, lr_area area)
{
    floats farthest = (floats)*stamp_of(tile, LR_PLANE_DEPTH, 0, stamp * LANES);
    for (int s = 1; s < tile->samples; s++)
        farthest = most(farthest, (floats)*stamp_of(tile, LR_PLANE_DEPTH, s, stamp * LANES));
    ints offsets = lane_numbers() + (int)stamp * LANES;
    if (bits_of(at_most(nearest, farthest) & within(pixel_x(offsets), pixel_y(offsets), area))) return true;
    tile->bounds[stamp] = greatest_lane(farthest);
    return false;
}

static void start_bounds(lr_tile *tile)
{
    tile->bounded = true;
    for (size_t i = 0; i < TILE_STAMPS; i += LANES) store_ints(tile->bounds + i, (ints)splat(2));
}

bool lr_is_hidden(lr_tile *tile, const lr_tile_entry *entry)
{
    const lr_area area = {entry->x0, entry->y0, entry->x1, entry->y1};
    const floats nearest = splat(entry->nearest);
    if (!tile->bounded) start_bounds(tile);
    const size_t columns = entry->x1 / STAMP_WIDTH - entry->x0 / STAMP_WIDTH + 1,
                 last = stamp_offset(area.x0, area.y1) / LANES;
    for (size_t first = stamp_offset(area.x0, area.y0) / LANES; first <= last; first += STAMP_ROW / LANES) {
        uint64_t open = 0;
        size_t i = 0;
        do open |= (uint64_t)bits_of(at_most(nearest, load_floats(tile->bounds + first + i))) << i;
        while ((i += LANES) < columns);
        for (open &= low_bits(columns); open; open &= open - 1)
            if (has_room(tile, first + first_bit(open), nearest, area)) return false;
    }
    return true;
}
