// Walking a hierarchy along a ray, nearer branches first.
#pragma once

#include "spatial/hierarchy.h"
#include <math.h>

// The points origin + t * way, for t from 0 to `limit`, which each hit brings down.
typedef struct lr_ray {
    lr_vec3 origin, way;
    double limit;
} lr_ray;

// Tests a leaf, and lowers the ray's limit if it is hit.
typedef void (*lr_ray_leaf_fn)(void *user, uint32_t leaf);

// The ray in floats. Each slab is widened by the error of its origin, and the interval by that of the arithmetic.
typedef struct lr_slab_ray {
    lr_float4 from_min[3], from_max[3], inverse[3];
} lr_slab_ray;

static inline lr_slab_ray lr_slab_ray_of(const lr_ray *ray)
{
    const double origin[3] = {ray->origin.x, ray->origin.y, ray->origin.z},
                 way[3] = {ray->way.x, ray->way.y, ray->way.z};
    lr_slab_ray slabs;
    for (int axis = 0; axis < 3; axis++) {
        double error = fabs(origin[axis]) * 0x1p-22 + 1e-18;
        slabs.from_min[axis] = lr_splat4((float)(origin[axis] + error));
        slabs.from_max[axis] = lr_splat4((float)(origin[axis] - error));
        slabs.inverse[axis] = lr_splat4(fabs(way[axis]) > 1e-30 ? (float)(1 / way[axis]) : 1e30f);
    }
    return slabs;
}

// A bit for each lane that the ray enters before `limit`, and where it does.
static inline unsigned lr_enter_lanes(const lr_slab_ray *ray, const lr_branch *branch, float limit, lr_float4 *entries)
{
    lr_float4 enter = lr_splat4(0), leave = lr_splat4(limit);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        lr_float4 a = (branch->min[axis] - ray->from_min[axis]) * ray->inverse[axis];
        lr_float4 b = (branch->max[axis] - ray->from_max[axis]) * ray->inverse[axis];
        enter = lr_max4(lr_min4(a, b), enter);
        leave = lr_min4(lr_max4(a, b), leave);
    }
    *entries = enter * (1 - 0x1p-20f);
    return lr_bits4((*entries <= leave) & (branch->min[0] <= branch->max[0]));
}

// Inline, so that the leaf's function is too.
static inline void lr_hierarchy_cast(const lr_hierarchy *hierarchy, const lr_ray *ray, lr_ray_leaf_fn test, void *user)
{
    struct {
        uint32_t child;
        float entry;
    } stack[LR_HIERARCHY_STACK];
    lr_slab_ray slabs = lr_slab_ray_of(ray);
    stack[0].child = 0;
    stack[0].entry = 0;
    for (size_t height = hierarchy->branches.count > 0; height > 0;) {
        uint32_t child = stack[--height].child;
        if (stack[height].entry > ray->limit) continue;
        if (child & LR_LEAF) {
            test(user, child & ~LR_LEAF);
            continue;
        }
        const lr_branch *branch = &hierarchy->branches.items[child];
        lr_float4 entries;
        size_t base = height;
        for (unsigned lanes = lr_enter_lanes(&slabs, branch, (float)ray->limit, &entries); lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            const lr_branch *next =
                &hierarchy->branches.items[branch->children[lane] & LR_LEAF ? 0 : branch->children[lane]];
            __builtin_prefetch(next);
            __builtin_prefetch(next->children);
            size_t at = height++;
            for (; at > base && stack[at - 1].entry < entries[lane]; at--) stack[at] = stack[at - 1];
            stack[at].child = branch->children[lane];
            stack[at].entry = entries[lane];
        }
    }
}
