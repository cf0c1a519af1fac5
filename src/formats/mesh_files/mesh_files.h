// The formats that hold only meshes, in world space. They are read through Assimp.
#pragma once

#include "formats/format.h"

lr_write_fn lr_write_obj, lr_write_stl, lr_write_ply;
