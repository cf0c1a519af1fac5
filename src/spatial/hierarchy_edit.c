// Inserting, removing and moving the leaves of a hierarchy.
// Guttman, "R-trees: A Dynamic Index Structure for Spatial Searching", SIGMOD 1984.
#include "spatial/hierarchy.h"
#include <math.h>

typedef struct entry {
    lr_float_box box;
    uint32_t child;
} entry;

static void set_lane_box(lr_branch *branch, unsigned lane, lr_float_box box)
{
    for (int axis = 0; axis < 3; axis++) {
        branch->min[axis][lane] = box.min[axis];
        branch->max[axis][lane] = box.max[axis];
    }
}

static lr_float_box branch_box(const lr_branch *branch)
{
    lr_float_box box = lr_lane_box(branch, 0);
    for (unsigned lane = 1; lane < 4; lane++) box = lr_float_box_union(box, lr_lane_box(branch, lane));
    return box;
}

static bool contains(lr_float_box outer, lr_float_box inner)
{
    return (lr_bits4((outer.min <= inner.min) & (inner.max <= outer.max)) & 7) == 7;
}

static void put(lr_hierarchy *hierarchy, uint32_t link, entry value, uint32_t *links)
{
    lr_branch *branches = hierarchy->branches.items;
    branches[link / 4].children[link % 4] = value.child;
    set_lane_box(&branches[link / 4], link % 4, value.box);
    if (value.child & LR_LEAF)
        links[value.child & ~LR_LEAF] = link;
    else if (value.child)
        branches[value.child].parent = link;
}

// Replaces a branch's children, and returns it as an entry for its parent.
static entry fill(lr_hierarchy *hierarchy, uint32_t index, const entry *entries, unsigned count, uint32_t *links)
{
    for (unsigned lane = 0; lane < 4; lane++)
        put(hierarchy, 4 * index + lane, lane < count ? entries[lane] : (entry){lr_empty_float_box(), 0}, links);
    return (entry){branch_box(&hierarchy->branches.items[index]), index};
}

static void refit_above(lr_hierarchy *hierarchy, uint32_t index)
{
    for (lr_branch *branches = hierarchy->branches.items; index; index = branches[index].parent / 4) {
        uint32_t link = branches[index].parent;
        set_lane_box(&branches[link / 4], link % 4, branch_box(&branches[index]));
    }
}

static uint32_t take_branch(lr_hierarchy *hierarchy)
{
    uint32_t index = hierarchy->first_free;
    if (!index) return (uint32_t)hierarchy->branches.count++;
    hierarchy->first_free = hierarchy->branches.items[index].parent;
    return index;
}

static float size_of(lr_float_box box)
{
    lr_float4 sides = lr_max4(box.max - box.min, lr_splat4(0));
    return sides[0] + sides[1] + sides[2];
}

// Descends by least growth, with a bias towards small boxes, to a branch that holds only leaves.
static uint32_t choose_branch(const lr_hierarchy *hierarchy, lr_float_box box)
{
    for (uint32_t index = 0;;) {
        const lr_branch *branch = &hierarchy->branches.items[index];
        uint32_t best = 0;
        float least = INFINITY;
        for (unsigned lane = 0; lane < 4; lane++) {
            if (!branch->children[lane] || branch->children[lane] & LR_LEAF) continue;
            lr_float_box old = lr_lane_box(branch, lane);
            float cost = size_of(lr_float_box_union(old, box)) - 0.95f * size_of(old);
            if (cost < least) least = cost, best = branch->children[lane];
        }
        if (!best) return index;
        index = best;
    }
}

static void sort_along_longest_axis(entry entries[5])
{
    lr_float_box centers = lr_empty_float_box();
    for (int i = 0; i < 5; i++) {
        lr_float4 center = entries[i].box.min + entries[i].box.max;
        centers = lr_float_box_union(centers, (lr_float_box){center, center});
    }
    lr_float4 sides = centers.max - centers.min;
    int axis = sides[0] >= sides[1] ? 0 : 1;
    if (sides[2] > sides[axis]) axis = 2;
    for (int i = 1; i < 5; i++) {
        entry moved = entries[i];
        float key = moved.box.min[axis] + moved.box.max[axis];
        int at = i;
        for (; at > 0 && entries[at - 1].box.min[axis] + entries[at - 1].box.max[axis] > key; at--)
            entries[at] = entries[at - 1];
        entries[at] = moved;
    }
}

bool lr_hierarchy_insert(lr_context *context, lr_hierarchy *hierarchy, uint32_t leaf, lr_float_box box, uint32_t *links)
{
    if (hierarchy->branches.count == 0) {
        if (!LR_RESIZE(context, &hierarchy->branches, 1)) return false;
        fill(hierarchy, 0, NULL, 0, links);
    }
    entry added = {box, LR_LEAF | leaf};
    for (uint32_t index = choose_branch(hierarchy, box);;) {
        entry entries[5] = {added};
        unsigned count = 1;
        lr_branch old = hierarchy->branches.items[index];
        for (unsigned lane = 0; lane < 4; lane++)
            if (old.children[lane]) entries[count++] = (entry){lr_lane_box(&old, lane), old.children[lane]};
        if (count <= 4) {
            fill(hierarchy, index, entries, count, links);
            refit_above(hierarchy, index);
            return true;
        }
        if (!LR_RESERVE(context, &hierarchy->branches, hierarchy->branches.count + 2)) return false;
        sort_along_longest_axis(entries);
        entry halves[2] = {fill(hierarchy, index ? index : take_branch(hierarchy), entries, 3, links)};
        halves[1] = added = fill(hierarchy, take_branch(hierarchy), entries + 3, 2, links);
        if (index == 0) {
            fill(hierarchy, 0, halves, 2, links);
            return true;
        }
        put(hierarchy, old.parent, halves[0], links);
        index = old.parent / 4;
    }
}

void lr_hierarchy_remove(lr_hierarchy *hierarchy, uint32_t link)
{
    for (;;) {
        uint32_t index = link / 4;
        lr_branch *branch = &hierarchy->branches.items[index];
        put(hierarchy, link, (entry){lr_empty_float_box(), 0}, NULL);
        if (!index || branch->children[0] | branch->children[1] | branch->children[2] | branch->children[3]) break;
        link = branch->parent;
        branch->parent = hierarchy->first_free;
        hierarchy->first_free = index;
    }
    refit_above(hierarchy, link / 4);
}

bool lr_hierarchy_move(lr_context *context, lr_hierarchy *hierarchy, uint32_t leaf, lr_float_box box, uint32_t *links)
{
    uint32_t link = links[leaf];
    lr_branch *branch = &hierarchy->branches.items[link / 4];
    if (link / 4 && !contains(branch_box(branch), box)) {
        lr_hierarchy_remove(hierarchy, link);
        return lr_hierarchy_insert(context, hierarchy, leaf, box, links);
    }
    set_lane_box(branch, link % 4, box);
    refit_above(hierarchy, link / 4);
    return true;
}

static lr_float_box refit_branch(lr_branch *branches, uint32_t index, const lr_float_box *boxes)
{
    lr_float_box lanes[4];
    for (int lane = 0; lane < 4; lane++) {
        uint32_t child = branches[index].children[lane];
        lanes[lane] = child & LR_LEAF ? boxes[child & ~LR_LEAF]
                      : child         ? refit_branch(branches, child, boxes)
                                      : lr_empty_float_box();
    }
    return lr_set_lane_boxes(&branches[index], lanes);
}

void lr_hierarchy_refit(lr_hierarchy *hierarchy, const lr_float_box *boxes)
{
    if (hierarchy->branches.count) refit_branch(hierarchy->branches.items, 0, boxes);
}
