// Degree-of-freedom transforms, the joints of simulators' models: each of nine values moves between its limits.
#pragma once

#include "scene/node.h"

// Pitch turns about x, roll about y and heading about z.
enum { LR_DOF_MOVE_X, LR_DOF_PITCH = 3, LR_DOF_ROLL, LR_DOF_HEADING, LR_DOF_SCALE_X, LR_DOF_FREEDOMS = 9 };

// The order in which pitch, roll and heading are multiplied.
typedef enum lr_dof_order { LR_DOF_PRH, LR_DOF_PHR, LR_DOF_HPR, LR_DOF_HRP, LR_DOF_RPH, LR_DOF_RHP } lr_dof_order;

// Angles are in radians.
typedef struct lr_freedom {
    double start, speed, min, max;
    bool limited; // It goes to and fro between its limits. Otherwise it never turns back.
} lr_freedom;

typedef struct lr_dof {
    lr_mat4 put, inverse_put; // From the node's space to the joint's own, and back.
    lr_freedom freedoms[LR_DOF_FREEDOMS];
    lr_dof_order order;
} lr_dof;

lr_mat4 lr_dof_matrix(const lr_dof *dof, double time);

// Makes a transform node follow a copy of the joint, by a component of this class.
bool lr_dof_animate(lr_node *transform, const lr_dof *dof);
extern const lr_component_class lr_dof_motion_class;
