// Keeps each mesh's vertices and indices in a pool, as they now are.
#include "gl/device.h"

#include <string.h>

// A larger mesh gains nothing by sharing a call, and gives its memory back when it goes.
enum { MOST_SHARED_VERTICES = 1 << 16, MOST_SHARED_INDICES = 1 << 19 };

typedef struct placement {
    lr_gl_span span;
    uint32_t version, layout_version;
} placement;

typedef struct resident {
    placement indexed;
    placement *unshared; // For outlines of quads and polygons: every corner has a vertex of its own.
    uint32_t part_count;
    uint32_t starts[]; // Of each part's indices, and of their end.
} resident;

static void write_buffer(GLuint buffer, size_t first, size_t count, size_t size, const void *data)
{
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)(first * size), (GLsizeiptr)(count * size), data);
}

static float *scratch_floats(lr_gl *gl, size_t count)
{
    return LR_RESERVE(gl->context, &gl->scratch, count * sizeof(float) + 1) ? (float *)gl->scratch.items : NULL;
}

static void gather_corners(const lr_geometry *geometry, const lr_stream *stream, float *to)
{
    for (const lr_part *part = geometry->parts; part < geometry->parts + geometry->part_count; part++)
        for (uint32_t i = 0; i < part->index_count; i++, to += stream->components)
            memcpy(to, lr_stream_at(stream, part->indices[i]), stream->components * sizeof(float));
}

// Component k is 0 all along edge k where that edge is hidden, and nowhere else along the triangle's outline.
static void mark_hidden_edges(const lr_geometry *geometry, float *to)
{
    for (const lr_part *part = geometry->parts; part < geometry->parts + geometry->part_count; part++)
        for (uint32_t i = 0; i < part->index_count; i++)
            for (uint32_t k = 0; k < 3; k++)
                *to++ = !part->edges || part->edges[i / 3] >> k & 1 || i % 3 == (k + 2) % 3 ? 1.0f : 0.0f;
}

static bool write_vertices(lr_gl *gl, const lr_geometry *geometry, const lr_gl_span *span)
{
    const lr_gl_pool *pool = span->pool;
    bool unshared = pool->layout.components[LR_GL_EDGES];
    for (int attribute = 0; attribute < LR_GL_STREAMS; attribute++) {
        size_t components = pool->layout.components[attribute];
        if (!components) continue;
        const lr_stream *stream = attribute == LR_GL_EDGES ? NULL : lr_geometry_stream(geometry, attribute);
        const float *values = stream ? stream->values : NULL;
        if (!stream || unshared || !stream->stride) {
            float *made = scratch_floats(gl, span->vertex_count * components);
            if (!made) return false;
            if (!stream)
                mark_hidden_edges(geometry, made);
            else if (unshared)
                gather_corners(geometry, stream, made);
            else
                for (size_t i = 0; i < span->vertex_count * components; i++)
                    made[i] = i < components ? values[i] : made[i - components];
            values = made;
        }
        write_buffer(pool->buffers[attribute], span->first_vertex, span->vertex_count, components * sizeof(float),
                     values);
    }
    return true;
}

static bool write_indices(lr_gl *gl, const lr_geometry *geometry, const lr_gl_span *span)
{
    uint32_t first = span->first_index;
    if (span->pool->layout.components[LR_GL_EDGES]) {
        uint32_t *indices = (uint32_t *)scratch_floats(gl, span->index_count);
        if (!indices) return false;
        for (uint32_t i = 0; i < span->index_count; i++) indices[i] = i;
        write_buffer(span->pool->index_buffer, first, span->index_count, sizeof *indices, indices);
        return true;
    }
    for (const lr_part *part = geometry->parts; part < geometry->parts + geometry->part_count; part++) {
        write_buffer(span->pool->index_buffer, first, part->index_count, sizeof(uint32_t), part->indices);
        first += part->index_count;
    }
    return true;
}

static uint32_t first_index_of(const lr_geometry *geometry, uint32_t part)
{
    uint32_t first = 0;
    for (uint32_t i = 0; i < part; i++) first += geometry->parts[i].index_count;
    return first;
}

static bool place_anew(lr_gl *gl, const lr_mesh_record *record, bool unshared, lr_gl_span *span)
{
    const lr_geometry *geometry = record->geometry;
    span->index_count = first_index_of(geometry, geometry->part_count);
    span->vertex_count = unshared ? span->index_count : geometry->vertex_count;
    bool large = span->vertex_count > MOST_SHARED_VERTICES || span->index_count > MOST_SHARED_INDICES;
    lr_gl_layout layout = {.sharing = record->transient ? LR_GL_TRANSIENT : large ? LR_GL_DEDICATED : LR_GL_SHARED};
    for (uint32_t left = geometry->present, i = 0; left; left &= left - 1)
        layout.components[__builtin_ctz(left)] = (uint8_t)geometry->streams[i++].components;
    layout.components[LR_GL_EDGES] = unshared ? 3 : 0;
    return lr_gl_take_span(gl, &layout, span) && write_vertices(gl, geometry, span) &&
           write_indices(gl, geometry, span);
}

static bool has_layout(const lr_gl_span *span, const lr_geometry *geometry)
{
    for (uint32_t left = geometry->present, i = 0; left; left &= left - 1)
        if (span->pool->layout.components[__builtin_ctz(left)] != geometry->streams[i++].components) return false;
    return true;
}

static bool refresh(lr_gl *gl, const lr_mesh_record *record, bool unshared, placement *place)
{
    if (place->layout_version == record->layout_version && has_layout(&place->span, record->geometry)) {
        if (!write_vertices(gl, record->geometry, &place->span)) return false;
    } else {
        place->layout_version = 0;
        lr_gl_give_span(gl, &place->span);
        if (!place_anew(gl, record, unshared, &place->span)) return false;
    }
    place->version = record->version;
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

const lr_gl_pool *lr_gl_place_part(lr_gl *gl, const lr_batch *batch, bool hiding_edges, lr_gl_command *command)
{
    lr_mesh_record *record = batch->mesh;
    if (record->transient) {
        lr_gl_span span;
        if (!place_anew(gl, record, hiding_edges, &span)) return NULL;
        command->first_vertex = span.first_vertex;
        command->first_index = span.first_index + first_index_of(record->geometry, batch->part);
        command->index_count = record->geometry->parts[batch->part].index_count;
        return span.pool;
    }
    const resident *mesh = record->resident;
    const placement *place = !mesh ? NULL : hiding_edges ? mesh->unshared : &mesh->indexed;
    if (!place || place->version != record->version) {
        if (!(mesh = refresh_resident(gl, record, hiding_edges))) return NULL;
        place = hiding_edges ? mesh->unshared : &mesh->indexed;
    }
    command->first_vertex = place->span.first_vertex;
    command->first_index = place->span.first_index + mesh->starts[batch->part];
    command->index_count = mesh->starts[batch->part + 1] - mesh->starts[batch->part];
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
