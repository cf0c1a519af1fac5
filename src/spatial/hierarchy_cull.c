// Finding the leaves of a hierarchy that a frustum's four sides enclose. Below a box that is wholly inside, nothing
// more is tested.
#include "spatial/hierarchy.h"

typedef struct frustum {
    lr_float4 normals[4][3], offsets[4]; // Each in all four lanes, and relative to the eye.
    lr_float4 eye[3];
} frustum;

static frustum prepare(const lr_vec4 planes[4], lr_vec3 eye)
{
    // The planes move by the eye as it is rounded, so that subtracting it from a box nearby is exact.
    float x = (float)eye.x, y = (float)eye.y, z = (float)eye.z;
    frustum f = {.eye = {lr_splat4(x), lr_splat4(y), lr_splat4(z)}};
    for (int i = 0; i < 4; i++) {
        lr_vec4 plane = planes[i];
        f.normals[i][0] = lr_splat4((float)plane.x);
        f.normals[i][1] = lr_splat4((float)plane.y);
        f.normals[i][2] = lr_splat4((float)plane.z);
        f.offsets[i] = lr_splat4((float)(plane.w + plane.x * x + plane.y * y + plane.z * z));
    }
    return f;
}

// Gives a bit for each lane that touches the frustum, and in `inside` for each that it encloses.
static unsigned classify(const frustum *f, const lr_branch *branch, unsigned *inside)
{
    lr_float4 low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = branch->min[axis] - f->eye[axis];
        high[axis] = branch->max[axis] - f->eye[axis];
    }
    lr_int4 touching = low[0] <= high[0], enclosed = touching;
    for (int i = 0; i < 4; i++) {
        lr_float4 most = f->offsets[i], least = most;
        for (int axis = 0; axis < 3; axis++) {
            lr_float4 a = low[axis] * f->normals[i][axis], b = high[axis] * f->normals[i][axis];
            most += lr_max4(a, b);
            least += lr_min4(a, b);
        }
        touching &= most >= 0;
        enclosed &= least >= 0;
    }
    *inside = lr_bits4(enclosed);
    return lr_bits4(touching);
}

static void mark(uint64_t *bits, uint32_t child) { bits[(child & ~LR_LEAF) / 64] |= 1ull << child % 64; }

// Whether a child is a leaf cannot be predicted, so both outcomes are written, and arithmetic picks the one that
// counts.
static void mark_all(const lr_branch *branches, uint32_t index, uint64_t *bits)
{
    uint32_t stack[LR_HIERARCHY_STACK];
    stack[0] = index;
    for (size_t height = 1; height > 0;) {
        const uint32_t *children = branches[stack[--height]].children;
#pragma GCC unroll 4
        for (int lane = 4; lane-- > 0;) {
            uint32_t child = children[lane], is_leaf = child >> 31, leaf = child & ~LR_LEAF & -is_leaf;
            bits[leaf / 64] |= (uint64_t)is_leaf << leaf % 64;
            stack[height] = child;
            height += (int32_t)child > 0;
        }
    }
}

void lr_hierarchy_cull(const lr_hierarchy *hierarchy, const lr_vec4 planes[4], lr_vec3 eye, uint64_t *bits)
{
    const lr_branch *branches = hierarchy->branches.items;
    frustum f = prepare(planes, eye);
    uint32_t stack[LR_HIERARCHY_STACK];
    stack[0] = 0;
    for (size_t height = hierarchy->branches.count > 0; height > 0;) {
        const lr_branch *branch = &branches[stack[--height]];
        unsigned inside;
        for (unsigned lanes = classify(&f, branch, &inside); lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            uint32_t child = branch->children[lane];
            if (child & LR_LEAF)
                mark(bits, child);
            else if (inside >> lane & 1)
                mark_all(branches, child, bits);
            else
                stack[height++] = child;
        }
    }
}
