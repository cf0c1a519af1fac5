// The readers of tile sets.
#pragma once

#include "formats/format.h"

lr_read_fn lr_read_tile_folder, lr_read_tileset;
