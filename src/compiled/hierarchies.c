// Keeps each camera subtree's bounding hierarchy in step with its draw instances, by whichever of editing, refitting
// and rebuilding is cheapest.
#include "compiled/compiler.h"

// How much moving one leaf, and inserting one, adds to a hierarchy's degradation.
enum { REFIT_COST = 1, INSERTION_COST = 16 };

bool lr_subtree_add(lr_compiled *scene, uint32_t index)
{
    lr_draw_instance *draw = &scene->draw_instances.items[index];
    lr_camera_subtree *subtree = subtree_of(scene, draw->state_path);
    if (draw->flags & LR_DRAW_UNBOUNDED) {
        scene->links.items[index] = (uint32_t)subtree->unbounded.count;
        return LR_PUSH(scene->context, &subtree->unbounded, index);
    }
    draw->flags |= LR_DRAW_PENDING;
    return LR_PUSH(scene->context, &subtree->pending, index);
}

void lr_subtree_remove(lr_compiled *scene, uint32_t index)
{
    const lr_draw_instance *draw = &scene->draw_instances.items[index];
    lr_camera_subtree *subtree = subtree_of(scene, draw->state_path);
    uint32_t *links = scene->links.items;
    if (draw->flags & LR_DRAW_UNBOUNDED) {
        uint32_t last = subtree->unbounded.items[--subtree->unbounded.count];
        subtree->unbounded.items[links[index]] = last;
        links[last] = links[index];
    } else if (!(draw->flags & LR_DRAW_PENDING)) {
        lr_hierarchy_remove(&subtree->hierarchy, links[index]);
        subtree->count--;
    }
}

bool lr_is_bulk(const lr_compiled *scene, size_t moves) { return moves > 16 + scene->draw_instances.used / 64; }

bool lr_subtree_move(lr_compiled *scene, uint32_t index)
{
    const lr_draw_instance *draw = &scene->draw_instances.items[index];
    if (draw->flags & (LR_DRAW_UNBOUNDED | LR_DRAW_PENDING)) return true;
    lr_camera_subtree *subtree = subtree_of(scene, draw->state_path);
    subtree->degradation += REFIT_COST;
    subtree->stale |= lr_is_bulk(scene, ++scene->moves);
    return subtree->stale ||
           lr_hierarchy_move(scene->context, &subtree->hierarchy, index, scene->boxes.items[index], scene->links.items);
}

void lr_mark_hierarchies_stale(lr_compiled *scene, size_t moves)
{
    for (size_t i = 1; i < scene->subtrees.count; i++) {
        lr_camera_subtree *subtree = &scene->subtrees.items[i];
        subtree->stale = true;
        subtree->degradation += LR_MIN(moves, subtree->count) * REFIT_COST;
    }
}

static bool build(lr_compiled *scene, lr_camera_subtree *subtree)
{
    if (!LR_RESERVE(scene->context, &scene->words, 2 * (subtree->count + subtree->pending.count) + 1)) return false;
    uint64_t *items = scene->words.items;
    size_t count = 0;
    for (size_t i = 0; i < subtree->hierarchy.branches.count; i++) {
        const uint32_t *children = subtree->hierarchy.branches.items[i].children;
        for (int lane = 0; lane < 4; lane++)
            if (children[lane] & LR_LEAF) items[count++] = children[lane] & ~LR_LEAF;
    }
    for (size_t i = 0; i < subtree->pending.count; i++) items[count++] = subtree->pending.items[i];
    subtree->degradation = 0;
    lr_hierarchy_source source = {items, count, scene->boxes.items, NULL, scene->links.items};
    return lr_hierarchy_build(scene->context, &subtree->hierarchy, &source);
}

// Reduces the pending list to the draw instances that still belong here, each once, and clears their flags.
static void collect_pending(lr_compiled *scene, lr_camera_subtree *subtree)
{
    size_t count = 0;
    for (size_t i = 0; i < subtree->pending.count; i++) {
        lr_draw_instance *draw = &scene->draw_instances.items[subtree->pending.items[i]];
        if (!(draw->flags & LR_DRAW_PENDING) || subtree_of(scene, draw->state_path) != subtree) continue;
        draw->flags &= ~LR_DRAW_PENDING;
        subtree->pending.items[count++] = subtree->pending.items[i];
    }
    subtree->pending.count = count;
}

static bool update_hierarchy(lr_compiled *scene, lr_camera_subtree *subtree, double rebuild_threshold)
{
    collect_pending(scene, subtree);
    subtree->degradation += subtree->pending.count * INSERTION_COST;
    if (subtree->pending.count > subtree->count / 8 ||
        (double)subtree->degradation > rebuild_threshold * subtree->count + 256) {
        if (!build(scene, subtree)) return false;
    } else {
        if (subtree->stale) lr_hierarchy_refit(&subtree->hierarchy, scene->boxes.items);
        for (size_t i = 0; i < subtree->pending.count; i++) {
            uint32_t index = subtree->pending.items[i];
            if (!lr_hierarchy_insert(scene->context, &subtree->hierarchy, index, scene->boxes.items[index],
                                     scene->links.items))
                return false;
        }
    }
    subtree->count += (uint32_t)subtree->pending.count;
    subtree->pending.count = 0;
    subtree->stale = false;
    return true;
}

bool lr_update_hierarchies(lr_compiled *scene, double rebuild_threshold)
{
    for (size_t i = 1; i < scene->subtrees.count; i++)
        if (!update_hierarchy(scene, &scene->subtrees.items[i], rebuild_threshold)) return false;
    scene->moves = 0;
    return true;
}

void lr_free_subtree(lr_compiled *scene, uint32_t index)
{
    lr_camera_subtree *subtree = &scene->subtrees.items[index];
    lr_hierarchy_free(scene->context, &subtree->hierarchy);
    LR_LIST_FREE(scene->context, &subtree->unbounded);
    LR_LIST_FREE(scene->context, &subtree->pending);
    scene->listener.subtree_freed(scene->listener.user, index);
    LR_FREE_SLOT(&scene->subtrees, index);
}
