// Keeping front faces in front under mirrors (glTF 2.0, section 3.7.4). A state's front face replaces the inherited
// one, so each mirror has to know of those above it.
#include "math/matrix.h"
#include "scene/animation/animation.h"

typedef struct orientation {
    bool clockwise[LR_MAX_DEPTH + 1]; // By depth, along the path in hand.
    bool refused;
} orientation;

static bool mirrors(const lr_node *node)
{
    if (node->kind != LR_NODE_TRANSFORM) return false;
    const lr_transform *transform = lr_transform_of(node);
    if (!transform->pose) return lr_mat4_determinant3(&transform->matrix) < 0;
    return transform->pose->scale.x * transform->pose->scale.y * transform->pose->scale.z < 0;
}

static lr_next orient_node(const lr_visit *visit, void *user)
{
    orientation *job = user;
    lr_node *node = visit->node;
    bool mirror = mirrors(node);
    bool clockwise = job->clockwise[visit->depth] = (visit->depth && job->clockwise[visit->depth - 1]) != mirror;
    if (mirror) {
        job->refused = !lr_state_set_front_face(lr_node_state(node), clockwise ? LR_CLOCKWISE : LR_ANTICLOCKWISE);
        if (!job->refused) node->flags |= LR_NODE_MIRRORS;
    } else if (node->flags & LR_NODE_MIRRORS) {
        lr_state_unset(node->state, LR_SETTING_FRONT_FACE, 0);
        node->flags &= ~LR_NODE_MIRRORS;
    }
    return job->refused ? LR_STOP : LR_CONTINUE;
}

bool lr_orient_front_faces(lr_node *root)
{
    orientation job = {.refused = false};
    return lr_visit_nodes(root, orient_node, &job) && !job.refused;
}
