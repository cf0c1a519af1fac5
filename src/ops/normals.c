// Smooth normals with a crease angle. Each face counts by its angle at the vertex, so that the result does not depend
// on how a surface was cut into triangles.
#include "base/arena.h"
#include "base/error.h"
#include "base/threads.h"
#include "math/vector.h"
#include "ops/corners.h"

#include <larch/ops.h>
#include <meshoptimizer.h>

// More faces than this at one place are sampled, which keeps a cone's tip from costing their square.
enum { MOST_NEIGHBOURS = 128, BATCH = 8192 };

typedef struct smoothing {
    const lr_flat_mesh *flat;
    double least_cosine;
    size_t place_count;
    uint32_t *place_of; // For each vertex: those at one position share a place.
    uint32_t *starts;   // For each place, where its corners begin in `around`.
    uint32_t *around;
    float *faces;   // Unit normals.
    float *angles;  // For each corner.
    float *normals; // For each corner.
} smoothing;

static bool find_places(smoothing *job, lr_arena *arena)
{
    const lr_flat_mesh *flat = job->flat;
    size_t vertex_count = flat->mesh->vertex_count;
    float *positions = lr_arena_allocate(arena, 3 * vertex_count, sizeof(float));
    job->place_of = lr_arena_allocate(arena, vertex_count, sizeof(uint32_t));
    job->starts = lr_arena_allocate_zeroed(arena, vertex_count + 2, sizeof(uint32_t));
    job->around = lr_arena_allocate(arena, flat->corner_count, sizeof(uint32_t));
    if (!positions || !job->place_of || !job->starts || !job->around) return false;

    // Adding zero turns -0 into 0, which the comparison of bytes would tell apart.
    for (size_t i = 0; i < 3 * vertex_count; i++) positions[i] = flat->geometry->streams[0].values[i] + 0.0f;
    job->place_count = meshopt_generateVertexRemap(job->place_of, flat->corners, flat->corner_count, positions,
                                                   vertex_count, 3 * sizeof(float));
    for (size_t corner = 0; corner < flat->corner_count; corner++)
        job->starts[job->place_of[flat->corners[corner]] + 2]++;
    for (size_t place = 2; place < job->place_count + 2; place++) job->starts[place] += job->starts[place - 1];
    for (size_t corner = 0; corner < flat->corner_count; corner++)
        job->around[job->starts[job->place_of[flat->corners[corner]] + 1]++] = (uint32_t)corner;
    return true;
}

static void measure_faces(void *user, size_t batch, int worker)
{
    (void)worker;
    const smoothing *job = user;
    const lr_flat_mesh *flat = job->flat;
    for (size_t first = 3 * batch * BATCH; first < LR_MIN(3 * (batch + 1) * BATCH, flat->corner_count); first += 3) {
        lr_vec3 normal = lr_face_normal(flat, first);
        double area = lr_length(normal);
        bool sound = area > 0 && isfinite(area);
        lr_vec3_to_floats(sound ? lr_scale(normal, 1 / area) : (lr_vec3){0}, job->faces + first);
        for (size_t k = 0; k < 3; k++) {
            lr_vec3 at = lr_flat_mesh_position(flat, flat->corners[first + k]);
            lr_vec3 next = lr_subtract(lr_flat_mesh_position(flat, flat->corners[first + (k + 1) % 3]), at);
            lr_vec3 previous = lr_subtract(lr_flat_mesh_position(flat, flat->corners[first + (k + 2) % 3]), at);
            job->angles[first + k] = sound ? (float)atan2(area, lr_dot(next, previous)) : 0;
        }
    }
}

static lr_vec3 face_of(const smoothing *job, uint32_t corner)
{
    return lr_vec3_of_floats(job->faces + corner - corner % 3);
}

// Corners with the same neighbours add them in the same order, so they get the same bits and share a vertex.
static lr_vec3 smoothed(const smoothing *job, uint32_t corner, const uint32_t *around, size_t count)
{
    lr_vec3 own = face_of(job, corner), sum = {0};
    double least_cosine = job->angles[corner] > 0 ? job->least_cosine : -2;
    for (size_t i = 0; i < count; i += 1 + count / MOST_NEIGHBOURS) {
        lr_vec3 face = face_of(job, around[i]);
        if (lr_dot(own, face) >= least_cosine) sum = lr_add(sum, lr_scale(face, job->angles[around[i]]));
    }
    return lr_dot(sum, sum) > 1e-20 ? lr_normalize(sum) : job->angles[corner] > 0 ? own : (lr_vec3){0, 0, 1};
}

static void smooth_places(void *user, size_t batch, int worker)
{
    (void)worker;
    const smoothing *job = user;
    for (size_t place = batch * BATCH; place < LR_MIN((batch + 1) * BATCH, job->place_count); place++) {
        const uint32_t *around = job->around + job->starts[place];
        size_t count = job->starts[place + 1] - job->starts[place];
        for (size_t i = 0; i < count; i++)
            lr_vec3_to_floats(smoothed(job, around[i], around, count), job->normals + (size_t)3 * around[i]);
    }
}

bool lr_flat_mesh_normals(const lr_flat_mesh *flat, const void *crease_degrees)
{
    size_t count = flat->corner_count;
    if (count == 0) return true;
    lr_arena arena = {.context = flat->context};
    double crease = flat->may_split ? *(const double *)crease_degrees : 180;
    smoothing job = {.flat = flat, .least_cosine = cos(lr_radians(crease)) - 1e-6};
    job.faces = lr_arena_allocate(&arena, count, sizeof(float));
    job.angles = lr_arena_allocate(&arena, count, sizeof(float));
    job.normals = lr_arena_allocate(&arena, count, 3 * sizeof(float));
    bool done =
        (job.faces && job.angles && job.normals && find_places(&job, &arena)) || lr_refuse_memory(flat->context);
    if (done) {
        lr_parallel_for(flat->context, count / 3 / BATCH + 1, measure_faces, &job);
        lr_parallel_for(flat->context, job.place_count / BATCH + 1, smooth_places, &job);
        done = lr_set_corner_values(flat, LR_NORMAL, 3, job.normals, NULL);
    }
    lr_arena_free(&arena);
    return done;
}

bool lr_generate_normals(lr_node *root, double crease_degrees)
{
    if (root && !(crease_degrees >= 0 && crease_degrees <= 180))
        return lr_refuse(lr_context_of(root), LR_ERROR_ARGUMENT, "the crease angle is not from 0 to 180 degrees");
    return lr_for_each_flat_mesh(root, 0, 0, lr_flat_mesh_normals, &crease_degrees);
}
