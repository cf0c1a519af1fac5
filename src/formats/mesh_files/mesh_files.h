// The formats that hold only meshes, in world space.
#pragma once

#include "formats/format.h"

lr_read_fn lr_read_obj, lr_read_ply, lr_read_stl;
lr_write_fn lr_write_obj, lr_write_ply, lr_write_stl;

// Whether the size is what the count of facets says.
bool lr_fits_binary_stl(lr_bytes contents);
