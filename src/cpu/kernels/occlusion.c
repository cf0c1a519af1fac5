// Finds clusters that are hidden. The tile's own depths decide, so the answer is exact and always up to date.
#include "cpu/kernels/tile.h"

bool lr_is_hidden(lr_tile *tile, const lr_tile_entry *entry)
{
    const lr_area area = {entry->x0, entry->y0, entry->x1, entry->y1};
    const floats nearest = splat(entry->nearest);
    for (int y = area.y0 & -STAMP_HEIGHT; y <= area.y1; y += STAMP_HEIGHT) {
        flags seen = flags_of(0);
        for (int x = area.x0 & -STAMP_WIDTH; x <= area.x1; x += STAMP_WIDTH) {
            floats farthest = (floats)*stamp_of(tile, LR_PLANE_DEPTH, 0, stamp_offset(x, y));
            for (int s = 1; s < tile->samples; s++)
                farthest = most(farthest, (floats)*stamp_of(tile, LR_PLANE_DEPTH, s, stamp_offset(x, y)));
            seen |= at_most(nearest, farthest) & within((lane_numbers() & 3) + x, (lane_numbers() >> 2) + y, area);
        }
        if (bits_of(seen)) return false;
    }
    return true;
}
