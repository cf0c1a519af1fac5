// The formats that hold only meshes, in world space.
#pragma once

#include "formats/format.h"

lr_read_fn lr_read_obj_file, lr_read_ply_file, lr_read_stl_file;
lr_write_fn lr_write_obj, lr_write_ply, lr_write_stl;
