// Casting segments through the same hierarchy that culls, and on into each mesh's own.
#include "base/threads.h"
#include "frame/paging/pager.h"
#include "spatial/mesh_hierarchy.h"

enum { SEGMENTS_IN_A_TASK = 128, LOCKS = 16 };

typedef struct job {
    lr_frame *frame;
    const lr_eye *eye; // Or NULL.
    lr_mat4 from_eye;
    uint32_t mask;
    const lr_segment *segments;
    lr_hit *hits;
    size_t count;
    lr_mutex locks[LOCKS]; // For preparing meshes.
    lr_mutex sighting_lock;
    atomic_bool failed;
} job;

typedef struct casting {
    job *job;
    lr_ray ray;
    uint32_t occurrence; // Of the nearest hit so far.
    lr_triangle_hit hit;
    lr_vec3 inverse[3]; // Of that occurrence's matrix, by rows.
} casting;

static bool prepare_mesh(job *j, uint32_t mesh)
{
    lr_mesh_slot *slot = &j->frame->scene.meshes.items[mesh];
    if (atomic_load_explicit(&slot->ready_for_rays, memory_order_acquire)) return true;
    lr_lock(&j->locks[mesh % LOCKS]);
    bool ready = lr_flatten_mesh(j->frame, slot);
    if (ready && !slot->hierarchy && lr_wants_mesh_hierarchy(slot->record->geometry))
        ready = (slot->hierarchy = lr_mesh_hierarchy_create(j->frame->context, slot->record->geometry));
    atomic_store_explicit(&slot->ready_for_rays, ready, memory_order_release);
    lr_unlock(&j->locks[mesh % LOCKS]);
    if (!ready) j->failed = true;
    return ready;
}

static lr_vec3 apply_rows(const lr_vec3 rows[3], lr_vec3 v)
{
    return (lr_vec3){lr_dot(rows[0], v), lr_dot(rows[1], v), lr_dot(rows[2], v)};
}

// The same points in a mesh's space, at the same values of t, so that hits under different scales compare.
static bool enter_space(const lr_ray *ray, const lr_mat4 *matrix, lr_ray *local, lr_vec3 inverse[3])
{
    lr_vec3 x = lr_mat4_column(matrix, 0), y = lr_mat4_column(matrix, 1), z = lr_mat4_column(matrix, 2);
    double scale = 1 / lr_dot(x, lr_cross(y, z));
    inverse[0] = lr_scale(lr_cross(y, z), scale);
    inverse[1] = lr_scale(lr_cross(z, x), scale);
    inverse[2] = lr_scale(lr_cross(x, y), scale);
    *local = (lr_ray){apply_rows(inverse, lr_subtract(ray->origin, lr_mat4_column(matrix, 3))),
                      apply_rows(inverse, ray->way), ray->limit};
    return isfinite(scale);
}

// An axis that is scaled to nothing, as when a flat mesh is scaled by (w, h, 0), gets a sliver of thickness.
static lr_mat4 thicken(lr_mat4 matrix)
{
    for (size_t axis = 0; axis < 3; axis++) {
        if (lr_length(lr_mat4_column(&matrix, axis)) > 0) continue;
        lr_vec3 normal = lr_cross(lr_mat4_column(&matrix, (axis + 1) % 3), lr_mat4_column(&matrix, (axis + 2) % 3));
        lr_vec3 sliver = lr_scale(lr_normalize(normal), 1e-9 * sqrt(lr_length(normal)));
        memcpy(&matrix.m[4 * axis], &sliver, sizeof sliver);
    }
    return matrix;
}

static lr_mat4 world_matrix(const job *j, const lr_occurrence *occurrence)
{
    if (!(occurrence->flags & (LR_OCCURRENCE_ANCHORED | LR_OCCURRENCE_PLACED)))
        return lr_affine_matrix(&j->frame->scene.spaces.items[occurrence->space]);
    lr_mat4 matrix = lr_placed_model_view(j->frame, j->eye, occurrence);
    return j->eye ? lr_mat4_multiply(j->from_eye, matrix) : matrix;
}

// With no eye, what is placed in eye space or for a view is nowhere.
static bool needs_eye(const lr_frame *frame, const lr_occurrence *occurrence)
{
    for (const lr_site *site = lr_site_at(frame, occurrence->site); site->flags & LR_SITE_ANCHORED;
         site = lr_site_at(frame, site->parent))
        if (site->traits & LR_TRAIT_ABSOLUTE) return true;
    return occurrence->flags & LR_OCCURRENCE_PLACED;
}

static void sight_proxy(job *j, const lr_occurrence *occurrence)
{
    lr_lock(&j->sighting_lock);
    lr_gate *gate = &j->frame->scene.gates.items[occurrence->gate];
    bool own = occurrence->gate && gate->site == occurrence->site;
    if (!(own && gate->sighted) && !lr_sight_proxy(j->frame, occurrence)) j->failed = true;
    if (own) gate->sighted = true;
    lr_unlock(&j->sighting_lock);
}

static void test_occurrence(void *user, uint32_t index)
{
    casting *c = user;
    job *j = c->job;
    const lr_occurrence *occurrence = &j->frame->scene.occurrences.items[index];
    if (occurrence->flags & LR_OCCURRENCE_GENERATED) return;
    if (occurrence->gate && !lr_gate_is_open(j->frame, j->eye, j->mask, occurrence->gate)) return;
    if (occurrence->flags & LR_OCCURRENCE_LOOSE && !j->eye && needs_eye(j->frame, occurrence)) return;
    if (occurrence->flags & LR_OCCURRENCE_PROXY) {
        sight_proxy(j, occurrence);
        return;
    }

    lr_mat4 matrix = world_matrix(j, occurrence);
    lr_ray local;
    lr_vec3 inverse[3];
    if (!enter_space(&c->ray, &matrix, &local, inverse)) {
        matrix = thicken(matrix);
        if (!enter_space(&c->ray, &matrix, &local, inverse)) return;
    }
    const lr_mesh_slot *slot = &j->frame->scene.meshes.items[occurrence->mesh];
    if (!prepare_mesh(j, occurrence->mesh) ||
        !lr_cast_at_mesh(slot->record->geometry, slot->hierarchy, &local, &c->hit))
        return;
    c->ray.limit = local.limit;
    c->occurrence = index;
    memcpy(c->inverse, inverse, sizeof inverse);
}

static lr_vec3 value_at(const lr_stream *stream, uint32_t vertex)
{
    const float *v = lr_stream_at(stream, vertex);
    return (lr_vec3){v[0], stream->components > 1 ? v[1] : 0, stream->components > 2 ? v[2] : 0};
}

static lr_vec3 interpolate(const lr_geometry *geometry, lr_attribute attribute, const lr_triangle_hit *hit)
{
    const lr_stream *stream = lr_geometry_stream(geometry, attribute);
    const double weights[3] = {1 - hit->u - hit->v, hit->u, hit->v};
    lr_vec3 sum = {0, 0, 0};
    for (int i = 0; stream && i < 3; i++) sum = lr_add(sum, lr_scale(value_at(stream, hit->corners[i]), weights[i]));
    return sum;
}

static lr_hit describe_hit(const lr_frame *frame, const casting *c)
{
    const lr_occurrence *occurrence = &frame->scene.occurrences.items[c->occurrence];
    const lr_geometry *geometry = frame->scene.meshes.items[occurrence->mesh].record->geometry;
    lr_vec3 normal = interpolate(geometry, LR_NORMAL, &c->hit), texcoord = interpolate(geometry, LR_TEXCOORD0, &c->hit);
    if (!(lr_dot(normal, normal) > 0)) {
        const lr_stream *positions = lr_geometry_stream(geometry, LR_POSITION);
        lr_vec3 first = value_at(positions, c->hit.corners[0]);
        normal = lr_cross(lr_subtract(value_at(positions, c->hit.corners[1]), first),
                          lr_subtract(value_at(positions, c->hit.corners[2]), first));
    }
    normal = lr_add(lr_add(lr_scale(c->inverse[0], normal.x), lr_scale(c->inverse[1], normal.y)),
                    lr_scale(c->inverse[2], normal.z));
    return (lr_hit){.node = lr_site_at(frame, occurrence->site)->node,
                    .point = lr_add(c->ray.origin, lr_scale(c->ray.way, c->ray.limit)),
                    .normal = lr_normalize(normal),
                    .texcoord = {texcoord.x, texcoord.y},
                    .fraction = c->ray.limit,
                    .triangle = c->hit.triangle,
                    .id = c->occurrence};
}

static void cast_some(void *user, size_t task, int worker)
{
    (void)worker;
    job *j = user;
    const lr_layer *layer = &j->frame->scene.layers.items[LR_ROOT_LAYER];
    for (size_t i = task * SEGMENTS_IN_A_TASK; i < LR_MIN((task + 1) * SEGMENTS_IN_A_TASK, j->count); i++) {
        casting c = {j, {j->segments[i].from, lr_subtract(j->segments[i].to, j->segments[i].from), 1}, .occurrence = 0};
        lr_hierarchy_cast(&layer->hierarchy, &c.ray, test_occurrence, &c);
        for (size_t k = 0; k < layer->loose.count; k++) test_occurrence(&c, layer->loose.items[k]);
        j->hits[i] = c.occurrence ? describe_hit(j->frame, &c) : (lr_hit){0};
    }
}

// Gates remember their answers, so threads can share them only once all have been asked.
static void ask_every_gate(const job *j)
{
    const lr_compiled *scene = &j->frame->scene;
    for (uint32_t gate = 1; gate < scene->gates.count; gate++)
        if (scene->gates.items[gate].site) lr_gate_is_open(j->frame, j->eye, j->mask, gate);
}

static bool cast_all(job *j)
{
    lr_frame *frame = j->frame;
    if (!lr_absorb_edits(frame)) return false;
    lr_bound_everything(frame);
    // Many rays repay a fresh hierarchy much sooner than culling does.
    if (!lr_settle_layers(frame, j->count > frame->scene.occurrences.used / 8 ? 0.5 : LR_CULLING_PATIENCE))
        return false;
    frame->serial++;
    frame->builder->picking = true;
    frame->builder->sightings.count = 0;
    if (j->count > SEGMENTS_IN_A_TASK) ask_every_gate(j);
    lr_parallel_for(frame->context, (j->count + SEGMENTS_IN_A_TASK - 1) / SEGMENTS_IN_A_TASK, cast_some, j);
    return !j->failed && !frame->builder->starved;
}

// The rays are cast again for as long as they reach tiles that bring finer levels.
bool lr_cast_segments(lr_frame *frame, const lr_eye *eye, uint32_t mask, const lr_segment *segments, size_t count,
                      lr_hit *hits, lr_error *error)
{
    job j = {frame, eye, lr_mat4_identity(), mask, segments, hits, count, .failed = false};
    if (eye) lr_mat4_invert(eye->view, &j.from_eye);
    for (bool changed = true; changed;)
        if (!cast_all(&j) || !lr_page_now(frame, true, &changed)) return lr_frame_fail(frame, error);
    return true;
}

bool lr_frame_pick_pixel(lr_frame *frame, double x, double y, lr_hit *hit, lr_error *error)
{
    if (!frame->builder->eyes.count)
        return lr_fail(error, LR_ERROR_ARGUMENT, "nothing has been drawn yet to pick from");
    const lr_eye *eye = frame->builder->eyes.items;
    lr_mat4 from_clip, from_eye;
    *hit = (lr_hit){0};
    if (!lr_mat4_invert(eye->projection, &from_clip) || !lr_mat4_invert(eye->view, &from_eye)) return true;
    lr_vec3 ends[2];
    for (int i = 0; i < 2; i++) {
        // Just short of the far plane, which may be at infinity.
        lr_vec3 clip = {2 * x / eye->viewport.width - 1, 2 * y / eye->viewport.height - 1, i ? 1 - 1e-9 : -1};
        ends[i] = lr_mat4_point(from_clip, clip);
    }
    // Fitted planes hold only what was drawn, and finer tiles may lie beyond them.
    lr_vec3 way = lr_subtract(ends[1], ends[0]);
    bool perspective = eye->projection.m[11] != 0;
    for (int i = 0; i < 2; i++) {
        if (eye->fit_depth)
            ends[i] = perspective ? lr_scale(ends[i], i ? 2 : 0.5) : lr_add(ends[i], lr_scale(way, i ? 1 : -1));
        ends[i] = lr_affine_point(&from_eye, ends[i]);
    }
    return lr_cast_segments(frame, eye, eye->mask, &(lr_segment){ends[0], ends[1]}, 1, hit, error);
}
