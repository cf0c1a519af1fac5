// The formats that are read through Assimp.
#pragma once

#include "formats/format.h"

lr_read_fn lr_read_obj, lr_read_fbx, lr_read_collada, lr_read_stl, lr_read_ply, lr_read_3ds;
