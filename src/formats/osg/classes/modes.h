// OpenGL's modes and the names of render bins, as state sets have them.
#pragma once

#include <larch/state.h>

// False for a mode that larch lacks. `index` is a light's or a plane's, and -1 where the texture unit is the index.
bool lr_osg_mode_from_gl(uint32_t gl, lr_setting *mode, int *index);

// 0 for a mode that OpenGL lacks.
uint32_t lr_osg_mode_to_gl(lr_setting mode, int index);

// Whether a mode that larch lacks leaves the picture much as it was.
bool lr_osg_mode_is_harmless(uint32_t gl);

// Whether OpenSceneGraph ignores it in a state set.
bool lr_osg_mode_is_implied(uint32_t gl);

lr_bin_sort lr_osg_sort_of_bin(const char *name);
const char *lr_osg_bin_of_sort(lr_bin_sort sort);

// The values of a state set's RenderBinMode and RenderingHint.
enum { LR_OSG_BIN_USED = 1 };
enum { LR_OSG_HINT_OPAQUE = 1, LR_OSG_HINT_TRANSPARENT, LR_OSG_TRANSPARENT_BIN = 10 };
