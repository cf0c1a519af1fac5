// The standard views, fitted to what a scene holds. docs/cameras.md has the recipe.
#pragma once

#include "view.h"

typedef enum lr_standard_view {
    LR_FROM_THREE_QUARTER, // 35 degrees to the right of the front, and 25 above it.
    LR_FROM_FRONT,         // Along +y, or along -z where y is up.
    LR_FROM_BACK,
    LR_FROM_RIGHT,
    LR_FROM_LEFT,
    LR_FROM_TOP,
    LR_FROM_BOTTOM,
} lr_standard_view;

// A box around the meshes under a node, and around files that are not yet loaded, at time 0. It leaves out skies,
// grids, camera nodes, absolute transforms and nodes whose mask is 0. Where that leaves nothing, it is around the
// node's bound, and with no bound its min exceeds its max. `outer` leads from the space of the node's parent to the
// box's.
LR_API lr_box lr_node_shown_box(lr_node *node, lr_mat4 outer);

// A copy that looks at its centre from that side, as `up` defines it, and from one unit away.
LR_API lr_viewpoint lr_viewpoint_look_from(lr_viewpoint viewpoint, lr_standard_view side);

// As lr_viewpoint_frame, but it comes as near as shows a box, in a picture `margin` times as large as that needs. It
// stays outside the box's sphere, and with intrinsics or a projection it frames that.
LR_API lr_viewpoint lr_viewpoint_fit(lr_viewpoint viewpoint, lr_box box, double aspect, double margin);
