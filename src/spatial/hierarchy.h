// A hierarchy of boxes, four to a branch, for culling and for rays. It is built in bulk, and can then be edited.
#pragma once

#include "base/list.h"
#include "math/float4.h"
#include <larch/math.h>

// The fourth lanes mean nothing. It is empty where min > max, and always finite.
typedef struct lr_float_box {
    lr_float4 min, max;
} lr_float_box;

// A child is 0 for none, a branch's index, or this flag and a leaf's value.
#define LR_LEAF 0x80000000u

// No walk needs a deeper stack: building limits the height, and editing splits branches as a B-tree does.
enum { LR_HIERARCHY_STACK = 512 };

// A link names a lane: four times the branch's index, plus the lane's.
typedef struct lr_branch {
    lr_float4 min[3], max[3]; // Of each child, by axis.
    uint32_t children[4];
    uint32_t parent; // A link. In a free branch, the next free one.
} lr_branch;

// Zeroed, it is empty. After running out of memory it is fit only to be built again or freed.
typedef struct lr_hierarchy {
    LR_LIST(lr_branch) branches; // The root is the first.
    uint32_t first_free;
} lr_hierarchy;

// What to build a hierarchy of.
typedef struct lr_hierarchy_source {
    uint64_t *items; // Indices of the boxes, followed by room for as many again. Building overwrites them.
    size_t count;
    const lr_float_box *boxes;
    const uint32_t *values; // Of the leaves, beside the boxes. NULL: their indices.
    uint32_t *links;        // If not NULL, receives each leaf's link, at its value.
} lr_hierarchy_source;

bool lr_hierarchy_build(lr_context *context, lr_hierarchy *hierarchy, const lr_hierarchy_source *source);
void lr_hierarchy_free(lr_context *context, lr_hierarchy *hierarchy);

// `links` is kept up to date for every leaf that changes its lane.
bool lr_hierarchy_insert(lr_context *context, lr_hierarchy *hierarchy, uint32_t leaf, lr_float_box box,
                         uint32_t *links);
void lr_hierarchy_remove(lr_hierarchy *hierarchy, uint32_t link);

// Gives a leaf another box, and a better place if it has left its branch's.
bool lr_hierarchy_move(lr_context *context, lr_hierarchy *hierarchy, uint32_t leaf, lr_float_box box, uint32_t *links);

// Gives every leaf the box at its value, and keeps the shape.
void lr_hierarchy_refit(lr_hierarchy *hierarchy, const lr_float_box *boxes);

// Sets bit `value` for each leaf that is not wholly behind one of four planes, whose normals have unit length or
// none. It may set those of empty leaves too. Far from the origin, the tests keep their precision near `eye`.
void lr_hierarchy_cull(const lr_hierarchy *hierarchy, const lr_vec4 planes[4], lr_vec3 eye, uint64_t *bits);

// Beyond any real coordinate, and small enough that areas do not overflow.
#define LR_FLOAT_BOX_LIMIT 1e18f

static inline lr_float_box lr_empty_float_box(void)
{
    return (lr_float_box){lr_splat4(LR_FLOAT_BOX_LIMIT), lr_splat4(-LR_FLOAT_BOX_LIMIT)};
}

static inline lr_float_box lr_float_box_union(lr_float_box a, lr_float_box b)
{
    return (lr_float_box){lr_min4(a.min, b.min), lr_max4(a.max, b.max)};
}

// Around a centre, with half-sides that are widened to cover rounding. Empty unless both are within the limit.
static inline lr_float_box lr_float_box_around(lr_float4 center, lr_float4 extent)
{
    lr_float4 reach = lr_abs4(center) + extent, wider = extent + reach * 0x1p-22f;
    if ((lr_bits4((reach < LR_FLOAT_BOX_LIMIT) & (extent >= 0)) & 7) != 7) return lr_empty_float_box();
    return (lr_float_box){center - wider, center + wider};
}

static inline lr_float_box lr_lane_box(const lr_branch *branch, unsigned lane)
{
    return (lr_float_box){{branch->min[0][lane], branch->min[1][lane], branch->min[2][lane]},
                          {branch->max[0][lane], branch->max[1][lane], branch->max[2][lane]}};
}

// Sets all four lanes, and returns the box around them.
static inline lr_float_box lr_set_lane_boxes(lr_branch *branch, const lr_float_box b[4])
{
    for (int axis = 0; axis < 3; axis++) {
        branch->min[axis] = (lr_float4){b[0].min[axis], b[1].min[axis], b[2].min[axis], b[3].min[axis]};
        branch->max[axis] = (lr_float4){b[0].max[axis], b[1].max[axis], b[2].max[axis], b[3].max[axis]};
    }
    return lr_float_box_union(lr_float_box_union(b[0], b[1]), lr_float_box_union(b[2], b[3]));
}
