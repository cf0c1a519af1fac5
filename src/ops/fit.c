// Bringing a model to a known place and size.
#include "base/error.h"
#include "math/vector.h"

#include <larch/ops.h>
#include <larch/visit.h>

lr_node *lr_fit(lr_node *model, double radius)
{
    if (!(radius > 0)) {
        lr_refuse(lr_context_of(model), LR_ERROR_ARGUMENT, "a model can only be fitted to a positive radius");
        return NULL;
    }
    lr_sphere bound = lr_node_bound(model);
    double scale = bound.radius > 0 ? radius / bound.radius : 1;
    lr_vec3 offset = bound.radius >= 0 ? lr_scale(bound.center, -scale) : (lr_vec3){0};
    return lr_place(model, lr_mat4_compose(offset, (lr_quat){0, 0, 0, 1}, (lr_vec3){scale, scale, scale}));
}
