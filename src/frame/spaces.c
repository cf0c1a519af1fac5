// Keeping spaces, and the boxes in them, up to date as transforms are edited and follow their paths.
#include "base/threads.h"
#include "frame/compiled.h"

enum { MOVERS_IN_A_TASK = 512 };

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

// With `in_bulk` it touches nothing outside the subtree, and leaves the hierarchies to be refitted.
static bool move(lr_frame *frame, uint32_t index, bool in_bulk)
{
    for (;;) {
        lr_site *site = lr_site_at(frame, index);
        if (site->flags & LR_SITE_MOVE) site->flags &= ~LR_SITE_MOVE;
        if (site->traits & LR_TRAIT_OWN_SPACE) lr_compute_space(frame, index);
        if (site->kind == LR_NODE_MESH || site->traits & LR_TRAIT_DEFERRED) {
            lr_bound_occurrence(frame, site->record);
            if (!in_bulk && !lr_layer_move(frame, site->record)) return false;
        }
        if (!site->child_count) return true;
        const uint32_t *children = lr_site_children(site);
        for (uint32_t i = 0; i + 1 < site->child_count; i++)
            if (!move(frame, children[i], in_bulk)) return false;
        index = children[site->child_count - 1];
    }
}

// An ancestor that is still to move will move this site too.
bool lr_move_site(lr_frame *frame, uint32_t index)
{
    for (uint32_t above = lr_site_at(frame, index)->parent; above; above = lr_site_at(frame, above)->parent)
        if (lr_site_at(frame, above)->flags & LR_SITE_MOVE) return true;
    return move(frame, index, false);
}

static void follow_some_paths(void *user, size_t task, int worker)
{
    (void)worker;
    lr_frame *frame = user;
    const lr_indices *movers = &frame->scene.rosters[LR_ROSTER_MOVERS].sites;
    for (size_t i = task * MOVERS_IN_A_TASK; i < LR_MIN((task + 1) * MOVERS_IN_A_TASK, movers->count); i++)
        move(frame, movers->items[i], true);
}

bool lr_follow_paths(lr_frame *frame)
{
    const lr_indices *movers = &frame->scene.rosters[LR_ROSTER_MOVERS].sites;
    if (movers->count > MOVERS_IN_A_TASK && lr_is_bulk(frame, movers->count)) {
        lr_parallel_for(frame->context, (movers->count + MOVERS_IN_A_TASK - 1) / MOVERS_IN_A_TASK, follow_some_paths,
                        frame);
        lr_mark_layers_stale(frame, movers->count);
        return true;
    }
    for (size_t i = 0; i < movers->count; i++)
        if (!move(frame, movers->items[i], false)) return false;
    return true;
}
