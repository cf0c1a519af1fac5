// Meshes whose vertices are picked from other arrays: gathered by a list, or expanded to one for each corner.
#include "base/error.h"
#include "base/memory.h"
#include "scene/primitives.h"

static bool add_picked(lr_mesh *mesh, lr_attribute attribute, const lr_array *array, const uint32_t *picks,
                       size_t count)
{
    lr_context *context = mesh->object.context;
    lr_mesh_buffer buffer = {.attribute = (uint8_t)attribute,
                             .type = (uint8_t)array->type,
                             .components = (uint8_t)array->components,
                             .normalized = array->normalized,
                             .overall = array->binding == LR_OVERALL};
    buffer.blob = lr_blob_create(context, NULL, count * lr_element_size(&buffer));
    if (!buffer.blob) return lr_refuse_memory(context);
    lr_pack_elements(buffer.blob->bytes, array, picks, count);
    bool added = lr_mesh_share_buffer(mesh, buffer);
    lr_blob_release(context, buffer.blob);
    return added;
}

static lr_mesh *unless_failed(lr_mesh *mesh, bool done)
{
    if (!done) lr_release(mesh);
    return done ? mesh : NULL;
}

lr_mesh *lr_mesh_gather(const lr_mesh *mesh, const uint32_t *sources, size_t count)
{
    lr_mesh *gathered = lr_mesh_create(mesh->object.context);
    bool done = gathered;
    for (int i = 0; done && i < __builtin_popcount(mesh->present); i++) {
        const lr_mesh_buffer *buffer = &mesh->buffers[i];
        lr_array array = lr_mesh_array(mesh, buffer->attribute);
        done = buffer->overall ? lr_mesh_share_buffer(gathered, *buffer)
                               : add_picked(gathered, buffer->attribute, &array, sources, count);
    }
    return unless_failed(gathered, done);
}

typedef struct expansion {
    lr_context *context;
    const lr_primitives *sets;
    const uint32_t *set_numbers;
    size_t set_count, corner_count;
} expansion;

// A strip, a fan, a loop or a polygon counts as one primitive.
static uint32_t corners_per_primitive(const lr_primitives *set)
{
    static const uint8_t CORNERS[LR_PATCHES + 1] = {
        [LR_POINTS] = 1, [LR_LINES] = 2, [LR_TRIANGLES] = 3, [LR_QUADS] = 4};
    return CORNERS[set->mode] ? CORNERS[set->mode] : LR_MAX(set->count, 1);
}

static void list_elements(const expansion *job, lr_binding binding, uint32_t *picks)
{
    uint32_t primitives = 0;
    for (size_t s = 0; s < job->set_count; s++) {
        const lr_primitives *set = &job->sets[s];
        uint32_t corners = corners_per_primitive(set), number = job->set_numbers ? job->set_numbers[s] : (uint32_t)s;
        for (uint32_t i = 0; i < set->count; i++)
            *picks++ = binding == LR_PER_VERTEX      ? lr_set_vertex(set, i)
                       : binding == LR_PER_PRIMITIVE ? primitives + i / corners
                                                     : number;
        primitives += set->count / corners + (set->count % corners != 0);
    }
}

static bool refuse_short(lr_context *context, double element, size_t count)
{
    return lr_refuse(context, LR_ERROR_ARGUMENT, "the primitives need element %.0f of an array of %zu", element, count);
}

static bool follow_indices(lr_context *context, const lr_bound_array *bound, uint32_t *picks, size_t count)
{
    lr_array indices = bound->indices;
    indices.binding = LR_PER_VERTEX;
    indices.normalized = false;
    for (size_t i = 0; i < count; i++) {
        if (indices.data && picks[i] >= indices.count) return refuse_short(context, picks[i], indices.count);
        double element = indices.data ? lr_array_element(&indices, picks[i]).x : picks[i];
        if (!(element >= 0 && element < (double)bound->array.count))
            return refuse_short(context, element, bound->array.count);
        picks[i] = (uint32_t)element;
    }
    return true;
}

static bool expand_array(const expansion *job, lr_mesh *mesh, const lr_bound_array *bound, uint32_t *picks)
{
    if (!lr_check_array(job->context, bound->attribute, &bound->array)) return false;
    size_t count = bound->array.binding == LR_OVERALL ? 1 : job->corner_count;
    if (bound->array.binding == LR_OVERALL)
        picks[0] = 0;
    else
        list_elements(job, bound->array.binding, picks);
    return follow_indices(job->context, bound, picks, count) &&
           add_picked(mesh, bound->attribute, &bound->array, picks, count);
}

// Sets without indices cost a file nothing to repeat, so their sum needs a limit of its own.
static bool count_corners(expansion *job)
{
    enum { MOST_CORNERS = 1 << 28 };
    for (size_t s = 0; s < job->set_count; s++) {
        if ((unsigned)job->sets[s].mode > LR_PATCHES)
            return lr_refuse(job->context, LR_ERROR_ARGUMENT, "primitive mode %d is unknown", job->sets[s].mode);
        job->corner_count += job->sets[s].count;
    }
    return job->corner_count <= MOST_CORNERS ||
           lr_refuse(job->context, LR_ERROR_LIMIT, "a mesh with indexed or per-primitive arrays has over 2^28 corners");
}

static bool check_runs(const expansion *job, const lr_bound_array *positions)
{
    size_t count = positions->indices.data ? positions->indices.count : positions->array.count;
    for (size_t s = 0; s < job->set_count; s++) {
        const lr_primitives *set = &job->sets[s];
        uint64_t end = (uint64_t)set->first + set->count;
        if (!set->indices && set->count && end > count) return refuse_short(job->context, (double)end - 1, count);
    }
    return true;
}

static bool add_runs(const expansion *job, lr_mesh *mesh)
{
    uint32_t first = 0;
    for (size_t s = 0; s < job->set_count; first += job->sets[s++].count) {
        lr_primitives run = {job->sets[s].mode, NULL, first, job->sets[s].count, job->sets[s].instances};
        if (!lr_mesh_add_primitives(mesh, run)) return false;
    }
    return true;
}

lr_mesh *lr_mesh_expand(lr_context *context, const lr_bound_array *arrays, size_t array_count,
                        const lr_primitives *sets, const uint32_t *set_numbers, size_t set_count, uint32_t **origins)
{
    expansion job = {context, sets, set_numbers, set_count, 0};
    if (!check_runs(&job, &arrays[0]) || !count_corners(&job)) return NULL;
    lr_mesh *mesh = lr_mesh_create(context);
    uint32_t *position_picks = lr_allocate(context, job.corner_count + 1, sizeof(uint32_t));
    uint32_t *picks = lr_allocate(context, job.corner_count + 1, sizeof(uint32_t));
    bool done = (mesh && position_picks && picks) || lr_refuse_memory(context);
    for (size_t i = 0; done && i < array_count; i++)
        done = expand_array(&job, mesh, &arrays[i], i ? picks : position_picks);
    done = done && add_runs(&job, mesh);
    lr_free(context, picks);
    if (done && origins)
        *origins = position_picks;
    else
        lr_free(context, position_picks);
    return unless_failed(mesh, done);
}
