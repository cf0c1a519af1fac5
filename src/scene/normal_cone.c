// Cluster culling: a node whose faces all look one way is hidden from an eye that lies behind them.
#include "scene/normal_cone.h"

#include "base/error.h"
#include "math/vector.h"
#include "scene/clone.h"

typedef struct cone_component {
    lr_component component;
    lr_normal_cone cone;
    double least_cosine;
} cone_component;

const lr_component_class lr_normal_cone_class = {
    .base.name = "normal cone", .clone = lr_share_component, .ignores_mesh = true};

bool lr_node_set_normal_cone(lr_node *node, const lr_normal_cone *cone)
{
    if (!node) return false;
    if (cone && !(lr_is_finite(cone->apex) && lr_is_finite(cone->axis) && isfinite(cone->angle + cone->radius)))
        return lr_refuse(node->object.context, LR_ERROR_ARGUMENT, "a number in the normal cone is not finite");
    lr_component *old = lr_node_component(node, &lr_normal_cone_class);
    if (cone) {
        cone_component *fresh = lr_node_attach(node, &lr_normal_cone_class, sizeof *fresh);
        if (!fresh) return false;
        fresh->cone = *cone;
        fresh->least_cosine = cone->angle >= 180 ? -2 : cos(lr_radians(cone->angle));
    }
    if (old) lr_node_remove_component(node, old);
    return true;
}

const lr_normal_cone *lr_node_normal_cone(const lr_node *node)
{
    const cone_component *own = lr_node_component(node, &lr_normal_cone_class);
    return own ? &own->cone : NULL;
}

bool lr_faces_eye(const lr_node *node, lr_vec3 eye)
{
    const cone_component *own = lr_node_component(node, &lr_normal_cone_class);
    lr_vec3 to_eye = lr_subtract(eye, own->cone.apex);
    double distance = lr_length(to_eye);
    return distance < own->cone.radius ||
           lr_dot(to_eye, own->cone.axis) >= own->least_cosine * distance * lr_length(own->cone.axis);
}
