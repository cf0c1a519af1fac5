// Keeps each mesh's vertices and indices in a pool, as they now are.
#include "gl/device.h"

// A larger mesh gains nothing by sharing a call, and gives its memory back when it goes.
enum { MOST_SHARED_VERTICES = 1 << 16, MOST_SHARED_INDICES = 1 << 19 };

typedef struct placement {
    lr_gl_span span;
    uint32_t version, layout_version, lost_uploads;
} placement;

typedef struct resident {
    placement indexed;
    placement *unshared; // For outlines of quads and polygons: every corner has a vertex of its own.
    uint32_t part_count;
    uint32_t starts[]; // Of each part's indices, and of their end.
} resident;

static uint32_t first_index_of(const lr_geometry *geometry, uint32_t part)
{
    uint32_t first = 0;
    for (uint32_t i = 0; i < part; i++) first += geometry->parts[i].index_count;
    return first;
}

static bool place_anew(lr_gl *gl, const lr_mesh_record *record, bool unshared, lr_gl_span *span)
{
    const lr_geometry *geometry = record->geometry;
    span->indices.count = first_index_of(geometry, geometry->part_count);
    span->vertices.count = unshared ? span->indices.count : geometry->vertex_count;
    bool large = span->vertices.count > MOST_SHARED_VERTICES || span->indices.count > MOST_SHARED_INDICES;
    lr_gl_layout layout = {.sharing = record->transient ? LR_GL_TRANSIENT : large ? LR_GL_DEDICATED : LR_GL_SHARED};
    for (uint32_t left = geometry->present, i = 0; left; left &= left - 1)
        layout.components[__builtin_ctz(left)] = (uint8_t)geometry->streams[i++].components;
    layout.components[LR_GL_EDGES] = unshared ? 3 : 0;
    return lr_gl_take_span(gl, &layout, span) && lr_gl_queue_upload(gl, geometry, span, true);
}

static bool has_layout(const lr_gl_span *span, const lr_geometry *geometry)
{
    for (uint32_t left = geometry->present, i = 0; left; left &= left - 1)
        if (span->pool->layout.components[__builtin_ctz(left)] != geometry->streams[i++].components) return false;
    return true;
}

static bool refresh(lr_gl *gl, const lr_mesh_record *record, bool unshared, placement *place)
{
    if (place->layout_version == record->layout_version && place->lost_uploads == gl->lost_uploads &&
        has_layout(&place->span, record->geometry)) {
        if (!lr_gl_queue_upload(gl, record->geometry, &place->span, false)) return false;
    } else {
        place->version = place->layout_version = 0;
        lr_gl_give_span(gl, &place->span);
        if (!place_anew(gl, record, unshared, &place->span)) return false;
    }
    place->version = record->version;
    place->lost_uploads = gl->lost_uploads;
    place->layout_version = record->layout_version;
    return true;
}

static resident *refresh_resident(lr_gl *gl, lr_mesh_record *record, bool unshared)
{
    const lr_geometry *geometry = record->geometry;
    resident *mesh = record->resident;
    if (mesh && mesh->part_count != geometry->part_count) {
        lr_gl_forget_mesh(gl, record);
        mesh = NULL;
    }
    if (!mesh) mesh = lr_allocate_zeroed(gl->context, 1, sizeof *mesh + (geometry->part_count + 1) * sizeof(uint32_t));
    if (!(record->resident = mesh)) return NULL;
    mesh->part_count = geometry->part_count;
    for (uint32_t i = 0; i < mesh->part_count; i++)
        mesh->starts[i + 1] = mesh->starts[i] + geometry->parts[i].index_count;
    if (unshared && !mesh->unshared && !(mesh->unshared = lr_allocate_zeroed(gl->context, 1, sizeof(placement))))
        return NULL;
    return refresh(gl, record, unshared, unshared ? mesh->unshared : &mesh->indexed) ? mesh : NULL;
}

const lr_gl_pool *lr_gl_place_part(lr_gl *gl, const lr_mesh_draw *draw, bool hiding_edges, lr_gl_command *command)
{
    lr_mesh_record *record = draw->mesh;
    if (record->transient) {
        lr_gl_span span;
        if (!place_anew(gl, record, hiding_edges, &span)) return NULL;
        command->first_vertex = span.vertices.first;
        command->first_index = span.indices.first + first_index_of(record->geometry, draw->part);
        command->index_count = record->geometry->parts[draw->part].index_count;
        return span.pool;
    }
    const resident *mesh = record->resident;
    const placement *place = !mesh ? NULL : hiding_edges ? mesh->unshared : &mesh->indexed;
    if (!place || place->version != record->version || place->lost_uploads != gl->lost_uploads) {
        if (!(mesh = refresh_resident(gl, record, hiding_edges))) return NULL;
        place = hiding_edges ? mesh->unshared : &mesh->indexed;
    }
    command->first_vertex = place->span.vertices.first;
    command->first_index = place->span.indices.first + mesh->starts[draw->part];
    command->index_count = mesh->starts[draw->part + 1] - mesh->starts[draw->part];
    return place->span.pool;
}

void lr_gl_forget_mesh(lr_gl *gl, lr_mesh_record *record)
{
    resident *mesh = record->resident;
    lr_gl_give_span(gl, &mesh->indexed.span);
    if (mesh->unshared) lr_gl_give_span(gl, &mesh->unshared->span);
    lr_free(gl->context, mesh->unshared);
    lr_free(gl->context, mesh);
    record->resident = NULL;
}
