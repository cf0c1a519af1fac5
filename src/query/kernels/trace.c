// Tracing segments through the scene's hierarchy, and on into each mesh's.
//
// A single ray spends its time waiting: for memory, and after jumps that cannot be predicted. So 64 rays are in flight,
// and take turns. Each walks its own stack, nearest child first, by one step in a round. A round prefetches what those
// steps read, and then takes all the steps of each kind in one loop, with hardly a jump in it.
#include "query/kernels/ray_tests.h"

enum { RAYS_IN_FLIGHT = 64, FEWEST_IN_FLIGHT = 4 };

typedef struct ray {
    _Alignas(64) waiting_child *top;
    uint32_t index; // Of the child that it visits next, or the place that `candidates` count from.
    float limit;    // No less than the nearest hit's fraction.
    slab_ray in_world;
    slab_ray in_mesh;
    const lr_mesh_hierarchy *mesh;
    const lr_wide_branch *branches;
    uint32_t segment, draw;
    uint32_t candidates; // A bit for each triangle of a leaf that is yet to be tested in doubles.
    sheared_ray sheared;
    waiting_child stack[LR_HIERARCHY_STACK + LR_MESH_HIERARCHY_STACK]; // The first is no child, and marks the end.
} ray;

// What the rays do next, with a bit for each. Lists would need stores whose addresses come late, which stall loads.
typedef struct agenda {
    uint64_t walking, leaf, in_mesh; // The last two are flags of the child.
    uint64_t testing;                // It has candidates, so the others do not count.
} agenda;

// With no candidates, the ray takes its next child.
INLINE void advance(agenda *next, ray *r, int number, waiting_child *top, unsigned candidates)
{
    const uint32_t taken = -(uint32_t)(candidates == 0), child = top[-1].child & taken;
    r->top = top - (taken & 1);
    r->index = (child & LR_CHILD_INDEX) | (r->index & ~taken);
    next->walking |= (uint64_t)(child != 0) << number;
    next->leaf |= (uint64_t)(child / LR_LEAF) << number;
    next->in_mesh |= (uint64_t)(child / LR_IN_MESH & 1) << number;
    next->testing |= (uint64_t)(~taken & 1) << number;
}

INLINE void prefetch(const void *address, size_t size)
{
    UNROLLED for (size_t offset = 0; offset < size; offset += 64) __builtin_prefetch((const char *)address + offset);
    __builtin_prefetch((const char *)address + size - 1);
}

INLINE lr_vec3 way_of(const lr_segment *segment) { return lr_subtract(segment->to, segment->from); }
INLINE float limit_for(double fraction) { return (float)fraction * (1 + 0x1p-22f) + 0x1p-120f; }

INLINE waiting_child *start(const lr_trace *trace, ray *r, size_t segment)
{
    r->segment = (uint32_t)segment;
    r->limit = limit_for(trace->hits[segment].fraction);
    r->in_world = slab_ray_of(trace->segments[segment].from, way_of(&trace->segments[segment]));
    r->stack[0].child = 0;
    return enter_branch(&r->in_world, r->limit, trace->hierarchy->branches.items, r->stack + 1);
}

INLINE lr_vec3 apply_rows(const lr_vec3 rows[3], lr_vec3 v, double scale)
{
    return lr_scale((lr_vec3){lr_dot(rows[0], v), lr_dot(rows[1], v), lr_dot(rows[2], v)}, scale);
}

// The ray keeps its fractions in the mesh's space, so that hits under different scales compare.
INLINE waiting_child *enter_instance(const lr_trace *trace, ray *r)
{
    const lr_draw_instance *draw = lr_draw_instance_at(trace->scene, r->draw = r->index);
    const lr_affine *world = &trace->scene->world_transforms.items[draw->world];
    const lr_mesh_hierarchy *mesh = trace->scene->meshes.items[draw->mesh].hierarchies[LR_TOPOLOGY_TRIANGLES];
    lr_affine placed;
    if (__builtin_expect((draw->flags & LR_DRAW_NEEDS_ADMITTING) | draw->condition | trace->loose | !mesh, 0)) {
        if (!(mesh = lr_admit_draw(trace, r->draw, LR_TOPOLOGY_TRIANGLES, &placed))) return r->top;
        world = &placed;
    }
    lr_vec3 rows[3];
    double determinant = lr_adjugate(world, rows);
    if (__builtin_expect(determinant == 0, 0)) {
        lr_vec3 thickened[3];
        if ((determinant = lr_thickened_adjugate(world, thickened)) == 0) return r->top;
        memcpy(rows, thickened, sizeof rows);
    }
    const lr_segment *segment = &trace->segments[r->segment];
    const lr_vec3 shift = {world->rows[0][1][1], world->rows[1][1][1], world->rows[2][1][1]};
    const lr_vec3 origin = apply_rows(rows, lr_subtract(segment->from, shift), 1 / determinant);
    const lr_vec3 way = apply_rows(rows, way_of(segment), 1 / determinant);
    r->mesh = mesh;
    r->branches = mesh->branches;
    r->in_mesh = slab_ray_of(origin, way);
    shear(&r->sheared, origin, way, mesh->reach);
    r->top[0] = (waiting_child){mesh->roots[0], 0};
    r->top[1] = (waiting_child){mesh->roots[1], 0};
    return r->top + (mesh->roots[0] != 0) + (mesh->roots[1] != 0);
}

// A whole vector of triangles is tested, however short the leaf. The others are as real, and cost nothing more.
INLINE uint32_t first_of_leaf(const ray *r)
{
    return LR_MIN(r->index, LR_MAX(r->mesh->count, LR_LEAF_TRIANGLES) - LR_LEAF_TRIANGLES);
}

INLINE unsigned test_leaf(ray *r)
{
    const lr_mesh_hierarchy *mesh = r->mesh;
    const unsigned real = (1u << LR_MIN(mesh->count, LR_LEAF_TRIANGLES)) - 1, skipped = r->index - first_of_leaf(r);
    return r->candidates =
               (may_hit_triangles(&r->sheared, mesh->positions, mesh->indices + 3 * (size_t)first_of_leaf(r)) & real) >>
               skipped;
}

// Of hits at one distance the first in the scene wins, so that the result does not depend on the order of the walk.
INLINE bool is_better(const lr_ray_hit *hit, const lr_ray_hit *best)
{
    if (__builtin_expect(hit->fraction != best->fraction, 1)) return hit->fraction < best->fraction;
    return !best->draw || hit->draw < best->draw || (hit->draw == best->draw && hit->place < best->place);
}

INLINE void forget_farther(ray *r)
{
    int32_t limit;
    memcpy(&limit, &r->limit, sizeof limit);
    waiting_child *kept = r->stack + 1;
    for (const waiting_child *each = kept; each < r->top; each++) {
        *kept = *each;
        kept += each->key <= limit;
    }
    r->top = kept;
}

INLINE bool keeps_every_hit(const lr_trace *trace, uint32_t draw)
{
    const lr_compiled *scene = trace->scene;
    return trace->rules &&
           trace->rules[scene->state_paths.items[lr_draw_instance_at(scene, draw)->state_path].resolved] ==
               &lr_no_discards;
}

// Returns the candidates that are left.
INLINE unsigned test_triangle(const lr_trace *trace, ray *r)
{
    const uint32_t place = r->index + (uint32_t)__builtin_ctz(r->candidates);
    lr_ray_hit hit = {.mesh = r->mesh, .draw = r->draw, .place = place, .loose = trace->loose};
    if (hits_triangle(&r->sheared, r->mesh->positions, r->mesh->indices + 3 * (size_t)place, &hit) &&
        is_better(&hit, &trace->hits[r->segment]) && (keeps_every_hit(trace, r->draw) || lr_accept_hit(trace, &hit))) {
        trace->hits[r->segment] = hit;
        r->limit = limit_for(hit.fraction);
        forget_farther(r);
    }
    return r->candidates &= r->candidates - 1;
}

INLINE waiting_child *visit_branch(const lr_trace *trace, ray *r)
{
    return enter_branch(&r->in_world, r->limit, trace->hierarchy->branches.items + r->index, r->top);
}

INLINE waiting_child *visit_wide_branch(ray *r)
{
    return enter_wide_branch(&r->in_mesh, r->limit, r->branches + r->index, r->top);
}

// Runs a statement for each ray in a set, as `r`, whose bit is `number`.
#define EACH_RAY(set, ...)                                \
    for (uint64_t left = (set); left; left &= left - 1) { \
        const int number = __builtin_ctzll(left);         \
        ray *const r = &rays[number];                     \
        __VA_ARGS__;                                      \
    }

INLINE void prefetch_instance(const lr_compiled *scene, const lr_draw_instance *draw)
{
    prefetch(&scene->world_transforms.items[draw->world], sizeof(lr_affine));
    __builtin_prefetch(&scene->meshes.items[draw->mesh].hierarchies[LR_TOPOLOGY_TRIANGLES]);
}

// Those of the first and the last triangle, between which the others mostly lie.
INLINE void prefetch_vertices(const ray *r)
{
    const uint32_t *indices = r->mesh->indices + 3 * (size_t)first_of_leaf(r);
    UNROLLED for (size_t i = 0; i < 6; i++)
        __builtin_prefetch(r->mesh->positions + 3 * (size_t)indices[i < 3 ? i : 3 * LR_LEAF_TRIANGLES - 6 + i]);
}

// Work that waits for nothing stands between each prefetch and its use.
INLINE agenda take_round(const lr_trace *trace, ray *rays, agenda now)
{
    const lr_compiled *scene = trace->scene;
    const uint64_t branches = now.walking & ~now.leaf & ~now.in_mesh, wide_branches = now.in_mesh & ~now.leaf;
    const uint64_t instances = now.leaf & ~now.in_mesh, leaves = now.leaf & now.in_mesh;
    agenda next = {0};
    EACH_RAY(instances, prefetch(lr_draw_instance_at(scene, r->index), sizeof(lr_draw_instance)))
    EACH_RAY(leaves, prefetch(r->mesh->indices + 3 * (size_t)r->index, sizeof(uint32_t) * 3 * LR_LEAF_TRIANGLES))
    EACH_RAY(wide_branches, prefetch(r->branches + r->index, sizeof(lr_wide_branch)))
    EACH_RAY(branches, prefetch(trace->hierarchy->branches.items + r->index, offsetof(lr_branch, parent)))
    EACH_RAY(now.testing, const unsigned left_over = test_triangle(trace, r);
             advance(&next, r, number, r->top, left_over))
    EACH_RAY(instances, prefetch_instance(scene, lr_draw_instance_at(scene, r->index)))
    EACH_RAY(leaves, prefetch_vertices(r))
    EACH_RAY(wide_branches, advance(&next, r, number, visit_wide_branch(r), 0))
    EACH_RAY(branches, advance(&next, r, number, visit_branch(trace, r), 0))
    EACH_RAY(leaves, advance(&next, r, number, r->top, test_leaf(r)))
    EACH_RAY(instances, advance(&next, r, number, enter_instance(trace, r), 0))
    return next;
}

// The nearest child is read at once, but the others can be fetched meanwhile.
INLINE void prefetch_pushed(const lr_trace *trace, const ray *r, const waiting_child *pushed)
{
    for (; pushed < r->top; pushed++) {
        const uint32_t index = pushed->child & LR_CHILD_INDEX;
        const bool leaf = pushed->child & LR_LEAF;
        if (pushed->child & LR_IN_MESH)
            prefetch(leaf ? (const void *)lr_corners_at(r->mesh, index) : r->branches + index, sizeof(lr_wide_branch));
        else
            prefetch(leaf ? (const void *)lr_draw_instance_at(trace->scene, index)
                          : trace->hierarchy->branches.items + index,
                     offsetof(lr_branch, parent));
    }
}

// A few rays cannot hide each other's waits, so rounds would only cost them time.
INLINE void finish_alone(const lr_trace *trace, ray *r, agenda now)
{
    while (now.walking | now.testing) {
        const waiting_child *const before = r->top;
        unsigned candidates = 0;
        if (now.testing)
            candidates = test_triangle(trace, r);
        else if (now.leaf & now.in_mesh)
            candidates = test_leaf(r);
        else
            r->top = now.leaf ? enter_instance(trace, r) : now.in_mesh ? visit_wide_branch(r) : visit_branch(trace, r);
        prefetch_pushed(trace, r, before);
        now = (agenda){0};
        advance(&now, r, 0, r->top, candidates);
    }
}

static void run(const lr_trace *given, void *memory)
{
    const lr_trace copy = *given, *trace = &copy;
    ray *rays = memory;
    agenda now = {0};
    for (size_t started = 0;; now = take_round(trace, rays, now)) {
        for (uint64_t idle = ~(now.walking | now.testing); idle && started < trace->count; idle &= idle - 1) {
            const int number = __builtin_ctzll(idle);
            advance(&now, &rays[number], number, start(trace, &rays[number], started++), 0);
        }
        if (started == trace->count && __builtin_popcountll(now.walking | now.testing) < FEWEST_IN_FLIGHT) break;
    }
    EACH_RAY(now.walking | now.testing, const uint64_t bit = 1ull << number;
             finish_alone(trace, r, (agenda){now.walking & bit, now.leaf & bit, now.in_mesh & bit, now.testing & bit}))
}

#define TRACER_AT(level) TRACER_NAMED(level)
#define TRACER_NAMED(level) lr_tracer_##level
const lr_tracer TRACER_AT(LR_LEVEL) = {RAYS_IN_FLIGHT * sizeof(ray), run};
