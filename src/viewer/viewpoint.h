// From a viewpoint to matrices.
#pragma once

#include <larch/render.h>

// Whether it still asks for the whole scene to be framed.
bool lr_viewpoint_is_unset(const lr_viewpoint *viewpoint);
bool lr_viewpoint_check(const lr_viewpoint *viewpoint, lr_error *error);
lr_mat4 lr_viewpoint_projection(const lr_viewpoint *viewpoint, double aspect);
