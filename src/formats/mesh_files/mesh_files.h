// The formats that hold only meshes, in world space.
#pragma once

#include "formats/format.h"

lr_read_fn lr_read_obj, lr_read_ply, lr_read_stl;
lr_write_fn lr_write_obj, lr_write_ply, lr_write_stl;
