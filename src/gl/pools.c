// Room for meshes in a few large buffers, so that one call can draw many.
#include "gl/device.h"

// The first of a size class's neighbours is at most a quarter smaller.
static uint32_t size_class(uint32_t *count)
{
    if (*count <= 8) return *count;
    uint32_t shift = 29 - (uint32_t)__builtin_clz(*count - 1), steps = ((*count - 1) >> shift) + 1;
    *count = steps << shift;
    return 4 * shift + steps;
}

// Gives the capacity that the buffers then need, or 0 if they cannot be so large.
static uint32_t take_range(lr_gl_ranges *ranges, lr_gl_sharing sharing, uint32_t count, uint32_t *first)
{
    const uint32_t most = INT32_MAX;
    if (count > most - ranges->used) return 0;
    if (sharing == LR_GL_SHARED) {
        uint32_t kind = size_class(&count);
        if (ranges->spare[kind].count) {
            *first = ranges->spare[kind].items[--ranges->spare[kind].count];
            return ranges->capacity;
        }
    }
    *first = ranges->used;
    ranges->used += count;
    if (ranges->used <= ranges->capacity) return LR_MAX(ranges->capacity, 1);
    return sharing == LR_GL_DEDICATED ? ranges->used : (uint32_t)LR_MIN(2 * (uint64_t)ranges->used, most);
}

// If memory runs out, the range is merely not used again.
static void give_range(lr_context *context, lr_gl_ranges *ranges, uint32_t first, uint32_t count)
{
    uint32_t kind = size_class(&count);
    (void)LR_PUSH(context, &ranges->spare[kind], first);
}

static void grow_buffer(lr_gl *gl, GLuint *buffer, size_t old_size, size_t size)
{
    GLuint grown;
    glGenBuffers(1, &grown);
    glBindBuffer(GL_COPY_WRITE_BUFFER, grown);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, GL_DYNAMIC_DRAW);
    if (old_size) {
        glBindBuffer(GL_COPY_READ_BUFFER, *buffer);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)old_size);
        glDeleteBuffers(1, buffer);
    }
    *buffer = grown;
    gl->memory += size - old_size;
    gl->allocated = true;
}

static void grow_pool(lr_gl *gl, lr_gl_pool *pool, uint32_t vertices, uint32_t indices)
{
    for (int stream = 0; stream < LR_GL_STREAMS && vertices > pool->vertices.capacity; stream++) {
        size_t size = pool->layout.components[stream] * sizeof(float);
        if (size) grow_buffer(gl, &pool->buffers[stream], pool->vertices.capacity * size, vertices * size);
    }
    if (indices > pool->indices.capacity)
        grow_buffer(gl, &pool->index_buffer, pool->indices.capacity * sizeof(uint32_t), indices * sizeof(uint32_t));
    pool->vertices.capacity = vertices;
    pool->indices.capacity = indices;
}

static void free_pool(lr_gl *gl, lr_gl_pool *pool)
{
    glDeleteBuffers(LR_GL_STREAMS, pool->buffers);
    glDeleteBuffers(1, &pool->index_buffer);
    for (int stream = 0; stream < LR_GL_STREAMS; stream++)
        gl->memory -= sizeof(float) * pool->vertices.capacity * pool->layout.components[stream];
    gl->memory -= pool->indices.capacity * sizeof(uint32_t);
    for (int kind = 0; kind < LR_GL_SIZE_CLASSES; kind++) {
        LR_LIST_FREE(gl->context, &pool->vertices.spare[kind]);
        LR_LIST_FREE(gl->context, &pool->indices.spare[kind]);
    }
    lr_free(gl->context, pool);
}

static uint64_t key_of(const lr_gl_layout *layout) { return lr_hash(layout, sizeof *layout, 0); }

static lr_gl_pool *find_pool(lr_gl *gl, const lr_gl_layout *layout)
{
    bool listed = layout->sharing != LR_GL_DEDICATED;
    lr_map_value *known = listed ? lr_map_find(&gl->pools, key_of(layout)) : NULL;
    if (known) return known->pointer;
    lr_gl_pool *pool = lr_allocate_zeroed(gl->context, 1, sizeof *pool);
    if (!pool) return NULL;
    pool->layout = *layout;
    if (!listed) return pool;
    known = lr_map_insert(gl->context, &gl->pools, key_of(layout));
    if (known) return known->pointer = pool;
    lr_free(gl->context, pool);
    return NULL;
}

bool lr_gl_take_span(lr_gl *gl, const lr_gl_layout *layout, lr_gl_span *span)
{
    lr_gl_pool *pool = find_pool(gl, layout);
    if (!pool) return false;
    uint32_t vertices = take_range(&pool->vertices, layout->sharing, span->vertex_count, &span->first_vertex);
    uint32_t indices = take_range(&pool->indices, layout->sharing, span->index_count, &span->first_index);
    if (!vertices || !indices) {
        if (layout->sharing == LR_GL_DEDICATED) free_pool(gl, pool);
        return false;
    }
    grow_pool(gl, pool, vertices, indices);
    span->pool = pool;
    return true;
}

void lr_gl_give_span(lr_gl *gl, lr_gl_span *span)
{
    lr_gl_pool *pool = span->pool;
    if (!pool) return;
    span->pool = NULL;
    if (pool->layout.sharing == LR_GL_SHARED) {
        give_range(gl->context, &pool->vertices, span->first_vertex, span->vertex_count);
        give_range(gl->context, &pool->indices, span->first_index, span->index_count);
    } else {
        lr_egl_enter(gl->egl);
        free_pool(gl, pool);
        lr_egl_leave(gl->egl);
    }
}

void lr_gl_rewind_pools(lr_gl *gl)
{
    size_t cursor = 0;
    for (lr_map_value *entry; (entry = lr_map_next(&gl->pools, &cursor, NULL));) {
        lr_gl_pool *pool = entry->pointer;
        if (pool->layout.sharing == LR_GL_TRANSIENT) pool->vertices.used = pool->indices.used = 0;
    }
}

void lr_gl_free_pools(lr_gl *gl)
{
    size_t cursor = 0;
    for (lr_map_value *entry; (entry = lr_map_next(&gl->pools, &cursor, NULL));) free_pool(gl, entry->pointer);
    lr_map_free(gl->context, &gl->pools);
}
