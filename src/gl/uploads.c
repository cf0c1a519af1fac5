// Sends data to the device without waiting for it. Nothing is ever written into a buffer that a draw may still be
// reading: a stream's old contents are given up whole, and meshes travel through one, from which the device copies.
#include "base/threads.h"
#include "gl/device.h"

#include <string.h>

// Leaves the stream bound for reading copies. NULL when memory runs out.
static uint8_t *map_stream(lr_gl *gl, lr_gl_stream *stream, size_t size)
{
    if (!stream->name) glGenBuffers(1, &stream->name);
    glBindBuffer(GL_COPY_READ_BUFFER, stream->name);
    if (size > stream->capacity || size < stream->capacity / 64) {
        stream->capacity = size + size / 2;
        glBufferData(GL_COPY_READ_BUFFER, (GLsizeiptr)stream->capacity, NULL, GL_STREAM_DRAW);
        gl->allocated = true;
    }
    uint8_t *bytes =
        glMapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)size, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (!bytes) stream->capacity = 0;
    return bytes;
}

bool lr_gl_fill_stream(lr_gl *gl, lr_gl_stream *stream, const void *bytes, size_t size)
{
    if (!size) return true;
    uint8_t *mapped = map_stream(gl, stream, size);
    if (!mapped) return false;
    memcpy(mapped, bytes, size);
    return glUnmapBuffer(GL_COPY_READ_BUFFER);
}

bool lr_gl_queue_upload(lr_gl *gl, const lr_geometry *geometry, const lr_gl_span *span, bool with_indices)
{
    lr_gl_pool *pool = span->pool;
    if (!pool->changed) {
        pool->changed = true;
        pool->next_changed = gl->changed_pools;
        gl->changed_pools = pool;
    }
    return LR_PUSH(gl->context, &pool->vertices.uploads, (lr_gl_upload){geometry, span->vertices}) &&
           (!with_indices || LR_PUSH(gl->context, &pool->indices.uploads, (lr_gl_upload){geometry, span->indices}));
}

static void write_indices(const lr_geometry *geometry, bool unshared, uint32_t *to)
{
    uint32_t first = 0;
    for (const lr_part *part = geometry->parts; part < geometry->parts + geometry->part_count; part++) {
        if (!unshared) memcpy(to + first, part->indices, part->index_count * sizeof *to);
        for (uint32_t i = first; unshared && i < first + part->index_count; i++) to[i] = i;
        first += part->index_count;
    }
}

// Component k is 0 all along edge k where that edge is hidden, and nowhere else along the triangle's outline.
static void mark_hidden_edges(const lr_geometry *geometry, float *to)
{
    for (const lr_part *part = geometry->parts; part < geometry->parts + geometry->part_count; part++)
        for (uint32_t i = 0; i < part->index_count; i++)
            for (uint32_t k = 0; k < 3; k++)
                *to++ = !part->edges || part->edges[i / 3] >> k & 1 || i % 3 == (k + 2) % 3 ? 1.0f : 0.0f;
}

static void write_attribute(const lr_geometry *geometry, const lr_stream *stream, bool unshared, float *to)
{
    size_t components = stream->components, size = components * sizeof *to;
    if (unshared) {
        for (const lr_part *part = geometry->parts; part < geometry->parts + geometry->part_count; part++)
            for (uint32_t i = 0; i < part->index_count; i++, to += components)
                memcpy(to, lr_stream_at(stream, part->indices[i]), size);
    } else if (stream->stride) {
        memcpy(to, stream->values, geometry->vertex_count * size);
    } else {
        for (size_t i = 0; i < geometry->vertex_count; i++, to += components)
            for (size_t k = 0; k < components; k++) to[k] = stream->values[k];
    }
}

static void run_write(void *user, size_t index, int worker)
{
    (void)worker;
    const lr_gl_write *write = &((const lr_gl *)user)->writes.items[index];
    if (write->buffer == LR_GL_INDICES)
        write_indices(write->geometry, write->unshared, write->to);
    else if (write->buffer == LR_GL_EDGES)
        mark_hidden_edges(write->geometry, write->to);
    else if (write->geometry->write)
        write->geometry->write(write->geometry, write->buffer, write->to);
    else
        write_attribute(write->geometry, lr_geometry_stream(write->geometry, write->buffer), write->unshared,
                        write->to);
}

// Neighbouring ranges share one copy. Returns where the next bytes go.
static size_t stage_buffer(lr_gl *gl, lr_gl_pool *pool, int buffer, uint8_t *staged, size_t at)
{
    const lr_gl_ranges *ranges = lr_gl_ranges_of(pool, buffer);
    size_t size = lr_gl_element_size(pool, buffer);
    bool unshared = pool->layout.components[LR_GL_EDGES];
    lr_gl_copy *copy = NULL;
    for (size_t i = 0; size && i < ranges->uploads.count; i++) {
        const lr_gl_upload *upload = &ranges->uploads.items[i];
        gl->writes.items[gl->writes.count++] = (lr_gl_write){upload->geometry, staged + at, buffer, unshared};
        if (!copy || copy->to + copy->size != upload->range.first * size) {
            copy = &gl->copies.items[gl->copies.count++];
            *copy = (lr_gl_copy){pool->buffers[buffer], at, upload->range.first * size, 0};
        }
        copy->size += upload->range.room * size;
        at += upload->range.room * size;
    }
    return at;
}

// Returns how many bytes are waiting, and counts the most copies that they can take.
static size_t prepare_pools(lr_gl *gl, size_t *copies)
{
    size_t bytes = 0;
    for (lr_gl_pool *pool = gl->changed_pools; pool; pool = pool->next_changed) {
        lr_gl_grow_pool(gl, pool);
        for (int buffer = 0; buffer <= LR_GL_INDICES; buffer++) {
            const lr_gl_ranges *ranges = lr_gl_ranges_of(pool, buffer);
            size_t size = lr_gl_element_size(pool, buffer);
            for (size_t i = 0; size && i < ranges->uploads.count; i++, ++*copies)
                bytes += ranges->uploads.items[i].range.room * size;
        }
    }
    return bytes;
}

static bool copy_to_pools(lr_gl *gl, size_t bytes)
{
    uint8_t *staged = map_stream(gl, &gl->staging_buffer, bytes);
    if (!staged) return false;
    size_t at = 0;
    gl->copies.count = gl->writes.count = 0;
    for (lr_gl_pool *pool = gl->changed_pools; pool; pool = pool->next_changed)
        for (int buffer = 0; buffer <= LR_GL_INDICES; buffer++) at = stage_buffer(gl, pool, buffer, staged, at);
    const size_t least_shared = 1u << 20;
    if (bytes >= least_shared) lr_parallel_for(gl->context, gl->writes.count, run_write, gl);
    for (size_t i = 0; bytes < least_shared && i < gl->writes.count; i++) run_write(gl, i, 0);
    if (!glUnmapBuffer(GL_COPY_READ_BUFFER)) return false;
    for (size_t i = 0; i < gl->copies.count; i++) {
        const lr_gl_copy *copy = &gl->copies.items[i];
        if (!i || copy->buffer != copy[-1].buffer) glBindBuffer(GL_COPY_WRITE_BUFFER, copy->buffer);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)copy->from, (GLintptr)copy->to,
                            (GLsizeiptr)copy->size);
    }
    return true;
}

bool lr_gl_send_uploads(lr_gl *gl)
{
    // A scene's first frame can stage far more than any later one.
    const size_t most_kept_idle = 16u << 20;
    size_t copies = 0, bytes = prepare_pools(gl, &copies);
    bool sent = !bytes || (LR_RESERVE(gl->context, &gl->copies, copies) &&
                           LR_RESERVE(gl->context, &gl->writes, copies) && copy_to_pools(gl, bytes));
    if (!bytes && gl->staging_buffer.capacity > most_kept_idle) {
        glDeleteBuffers(1, &gl->staging_buffer.name);
        gl->staging_buffer = (lr_gl_stream){0};
    }
    for (lr_gl_pool *pool; (pool = gl->changed_pools); gl->changed_pools = pool->next_changed) {
        pool->vertices.uploads.count = pool->indices.uploads.count = 0;
        pool->changed = false;
    }
    gl->lost_uploads += !sent;
    return sent;
}
