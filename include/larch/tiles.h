// Folders of photogrammetry tiles, and 3D Tiles. lr_load opens both; docs/tiles.md describes them.
#pragma once

#include "io.h"

// The reference system of a loaded tile set, as its files spell it, or NULL if it has none. `scene` is the set, or
// any node above it. Lent.
LR_API const char *lr_tiles_srs(lr_node *scene);

// Turns a point of a loaded tile set into that system's coordinates: east, north and height for a folder, and
// Earth-centred metres for 3D Tiles. False if there is no such system.
LR_API bool lr_tiles_coordinates(lr_node *scene, lr_vec3 point, lr_vec3 *coordinates);
