// Building a hierarchy by sorting along a Morton curve.
// Lauterbach et al., "Fast BVH Construction on GPUs", Eurographics 2009.
#include "spatial/hierarchy.h"
#include "spatial/radix_sort.h"

// Items that share a cell are sorted again on a finer grid, down to this depth. Below it, halving bounds the height.
enum { CELLS = 1024, DEEPEST_GRID = 40 };

typedef struct builder {
    lr_context *context;
    lr_hierarchy *hierarchy;
    const lr_hierarchy_source *source;
} builder;

typedef struct range {
    uint64_t *items;
    size_t count;
} range;

static uint32_t morton_code(lr_float4 cell)
{
    lr_int4 bits = __builtin_convertvector(lr_min4(lr_max4(cell, lr_splat4(0)), lr_splat4(CELLS - 1)), lr_int4);
    bits = (bits | bits << 16) & 0x030000FF;
    bits = (bits | bits << 8) & 0x0300F00F;
    bits = (bits | bits << 4) & 0x030C30C3;
    bits = (bits | bits << 2) & 0x09249249;
    return (uint32_t)(bits[0] << 2 | bits[1] << 1 | bits[2]);
}

static lr_float4 center_of(const lr_hierarchy_source *source, uint32_t item)
{
    return (source->boxes[item].min + source->boxes[item].max) * 0.5f;
}

static void sort_along_curve(const lr_hierarchy_source *source, range all)
{
    lr_float_box box = lr_empty_float_box();
    for (size_t i = 0; i < all.count; i++) {
        lr_float4 center = center_of(source, (uint32_t)all.items[i]);
        box = lr_float_box_union((lr_float_box){center, center}, box);
    }
    lr_float4 sides = box.max - box.min;
    float longest = LR_MAX(LR_MAX(sides[0], sides[1]), sides[2]), scale = longest > 0 ? CELLS / longest : 0;
    for (size_t i = 0; i < all.count; i++) {
        uint32_t item = (uint32_t)all.items[i];
        all.items[i] = lr_sort_word(morton_code((center_of(source, item) - box.min) * scale), item);
    }
    lr_radix_sort(all.items, source->items + source->count, all.count);
}

static uint32_t differing_bits(range all) { return (uint32_t)((all.items[0] ^ all.items[all.count - 1]) >> 32); }

// Cuts where the highest bit that differs turns on, and returns the second part.
static range split(range *all)
{
    uint32_t differing = differing_bits(*all);
    size_t cut = all->count / 2;
    if (differing) {
        uint64_t bit = 1ull << (63 - __builtin_clz(differing));
        size_t low = 0;
        for (size_t left = all->count; left > 1; left -= left / 2)
            low += all->items[low + left / 2] & bit ? 0 : left / 2;
        cut = low + 1;
    }
    range second = {all->items + cut, all->count - cut};
    all->count = cut;
    return second;
}

// Into at most four parts, always splitting the one that spans the largest cell.
static int divide(range all, range parts[4])
{
    if (all.count <= 4) {
        for (size_t i = 0; i < all.count; i++) parts[i] = (range){all.items + i, 1};
        return (int)all.count;
    }
    int count = 1;
    parts[0] = all;
    for (; count < 4; count++) {
        int widest = 0;
        uint64_t most = 0;
        for (int i = 0; i < count; i++) {
            uint64_t width = (uint64_t)differing_bits(parts[i]) << 32 | parts[i].count;
            if (parts[i].count > 1 && width > most) most = width, widest = i;
        }
        parts[count] = split(&parts[widest]);
    }
    return count;
}

static bool build_branch(builder *b, range all, uint32_t parent, int depth, lr_float_box *box)
{
    const lr_hierarchy_source *source = b->source;
    size_t index = b->hierarchy->branches.count;
    if (!LR_RESIZE(b->context, &b->hierarchy->branches, index + 1)) return false;
    if (depth == 0 || (depth < DEEPEST_GRID && all.count > 4 && !differing_bits(all))) sort_along_curve(source, all);

    range parts[4];
    lr_float_box boxes[4];
    uint32_t children[4] = {0};
    int count = divide(all, parts);
    for (int lane = 0; lane < 4; lane++) {
        uint32_t link = (uint32_t)(4 * index + lane);
        if (lane >= count) {
            boxes[lane] = lr_empty_float_box();
        } else if (parts[lane].count == 1) {
            uint32_t item = (uint32_t)*parts[lane].items, leaf = source->values ? source->values[item] : item;
            boxes[lane] = source->boxes[item];
            if (source->links) source->links[leaf] = link;
            children[lane] = LR_LEAF | leaf;
        } else {
            children[lane] = (uint32_t)b->hierarchy->branches.count;
            if (!build_branch(b, parts[lane], link, depth + 1, &boxes[lane])) return false;
        }
    }
    lr_branch *branch = &b->hierarchy->branches.items[index];
    memcpy(branch->children, children, sizeof children);
    branch->parent = parent;
    *box = lr_set_lane_boxes(branch, boxes);
    return true;
}

bool lr_hierarchy_build(lr_context *context, lr_hierarchy *hierarchy, const lr_hierarchy_source *source)
{
    builder b = {context, hierarchy, source};
    lr_float_box box;
    hierarchy->branches.count = 0;
    hierarchy->first_free = 0;
    return source->count == 0 || build_branch(&b, (range){source->items, source->count}, 0, 0, &box);
}

void lr_hierarchy_free(lr_context *context, lr_hierarchy *hierarchy)
{
    LR_LIST_FREE(context, &hierarchy->branches);
    hierarchy->first_free = 0;
}
