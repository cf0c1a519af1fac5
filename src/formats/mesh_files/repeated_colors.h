// Scanning programs write a model's colours twice: as a texture, and at the vertices. Such colours must not tint it.
#pragma once

#include <larch/image.h>
#include <larch/mesh.h>

// Finds whether a mesh's colours only repeat its texture, or are MeshLab's grey for none. False when memory runs out.
bool lr_find_repeated_colors(const lr_mesh *mesh, lr_image *texture, bool *repeated);
