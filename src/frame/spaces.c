// Keeping spaces, and the boxes in them, up to date as transforms are edited and follow their paths.
#include "frame/compiled.h"

void lr_compute_space(lr_frame *frame, uint32_t index)
{
    const lr_site *site = lr_site_at(frame, index);
    lr_affine *spaces = frame->scene.spaces.items, own;
    if (site->kind == LR_NODE_MESH) {
        own = lr_affine_translation(
            lr_mesh_origin(&frame->scene.meshes.items[frame->scene.occurrences.items[site->record].mesh]));
    } else if (site->traits & LR_TRAIT_PATH) {
        lr_mat4 matrix = lr_transform_matrix(site->node, frame->time);
        own = lr_affine_of(&matrix);
    } else {
        own = lr_affine_of(&lr_transform_of(site->node)->matrix);
    }
    uint32_t outer = site->traits & LR_TRAIT_ABSOLUTE ? 0 : lr_site_at(frame, site->parent)->space;
    spaces[site->space] = outer ? lr_affine_product(&spaces[outer], &own) : own;
}

static bool move(lr_frame *frame, uint32_t index, bool in_bulk)
{
    lr_site *site = lr_site_at(frame, index);
    if (site->flags & LR_SITE_MOVE) site->flags &= ~LR_SITE_MOVE;
    if (site->traits & LR_TRAIT_OWN_SPACE) lr_compute_space(frame, index);
    if ((site->kind == LR_NODE_MESH || site->traits & LR_TRAIT_DEFERRED) && !frame->scene.unbounded) {
        lr_bound_occurrence(frame, site->record);
        if (!in_bulk && !lr_layer_move(frame, site->record)) return false;
    }
    return !site->child_count || lr_move_children(frame, index, in_bulk);
}

bool lr_move_children(lr_frame *frame, uint32_t index, bool in_bulk)
{
    lr_site *site = lr_site_at(frame, index);
    for (uint32_t i = 0; i < site->child_count; i++)
        if (!move(frame, lr_site_children(site)[i], in_bulk)) return false;
    return true;
}

// An ancestor that is still to move will move this site too.
bool lr_move_site(lr_frame *frame, uint32_t index)
{
    for (uint32_t above = lr_site_at(frame, index)->parent; above; above = lr_site_at(frame, above)->parent)
        if (lr_site_at(frame, above)->flags & LR_SITE_MOVE) return true;
    return move(frame, index, false);
}
