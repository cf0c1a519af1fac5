// Spares a software driver the instances that are hidden. A long stretch of opaque batches is drawn in waves, nearest
// first, and the depths that each wave leaves are read back to test the rest. On a GPU the wait would cost more.
#include "gl/device.h"

#include "spatial/float4.h"
#include "spatial/radix_sort.h"
#include <math.h>

enum {
    FEWEST_INSTANCES = 1000,
    WAVES = 10,  // A wave has this share of the indices. Testing stops once it hides less than a third of that.
    PAUSE = 30,  // Lists that are drawn plainly after one whose first wave hid too little.
    CELL = 4,    // Pixels a side.
    WAITING = 0, // Or hidden, or the number of an instance's wave.
    HIDDEN = UINT8_MAX,
};

typedef struct stretch {
    const lr_draw_list *list;
    lr_pass pass; // Cut down to its leading opaque batches.
    size_t instances;
    uint64_t indices;
} stretch;

static uint32_t index_count_of(const lr_batch *batch) { return batch->mesh->geometry->parts[batch->part].index_count; }

static stretch stretch_of(const lr_draw_list *list, const lr_pass *pass)
{
    stretch s = {.list = list, .pass = *pass};
    for (s.pass.batch_count = 0; s.pass.batch_count < pass->batch_count; s.pass.batch_count++) {
        const lr_batch *batch = &list->batches[pass->first_batch + s.pass.batch_count];
        if (!batch->reorderable || !batch->pipeline->pipeline->occludes || batch->mesh->transient) break;
        s.instances += batch->instance_count;
    }
    return s;
}

static uint16_t cell_at(float pixel, int size) { return (uint16_t)(LR_CLAMP(pixel, 0, (float)size - 1) / CELL); }

// One that reaches behind the eye has depth 0, and is never hidden.
static lr_gl_footprint footprint_of(const lr_gl *gl, const lr_pass *pass, const lr_float4 lens[4],
                                    const lr_geometry *geometry, const lr_instance *instance)
{
    lr_float4 columns[4], low = lr_splat4(INFINITY), high = -low;
    for (int k = 0; k < 4; k++)
        columns[k] = lens[0] * instance->rows[0][k] + lens[1] * instance->rows[1][k] + lens[2] * instance->rows[2][k];
    for (int corner = 0; corner < 8; corner++) {
        lr_float4 clip = columns[3] + lens[3];
        for (int k = 0; k < 3; k++) clip += columns[k] * (corner >> k & 1 ? geometry->box_max : geometry->box_min)[k];
        lr_float4 place = clip / clip[3] * 0.5f + 0.5f;
        if (!(clip[3] > 0 && fabsf(place[0] + place[1] + place[2]) < INFINITY)) return (lr_gl_footprint){0};
        low = lr_min4(low, place);
        high = lr_max4(high, place);
    }
    lr_rect box = pass->viewport;
    lr_float4 sides = (lr_float4){low[0], low[1], high[0], high[1]} *
                          __builtin_convertvector((lr_int4){box.width, box.height, box.width, box.height}, lr_float4) +
                      __builtin_convertvector((lr_int4){box.x, box.y, box.x, box.y}, lr_float4);
    // Rounding may move a depth by a few of the buffer's steps.
    return (lr_gl_footprint){.depth = (uint32_t)(LR_CLAMP(low[2] - 0x1p-19f, 0, 0.999999f) * 0x1p32f),
                             .left = cell_at(sides[0], gl->screen.width),
                             .bottom = cell_at(sides[1], gl->screen.height),
                             .right = cell_at(sides[2], gl->screen.width),
                             .top = cell_at(sides[3], gl->screen.height)};
}

static void measure(lr_gl *gl, stretch *s)
{
    lr_gl_waves *waves = &gl->waves;
    lr_float4 lens[4];
    for (int i = 0; i < 16; i++) lens[i / 4][i % 4] = (float)s->pass.projection.m[i];
    uint32_t count = 0;
    for (uint32_t b = 0; b < s->pass.batch_count; b++) {
        const lr_batch *batch = &s->list->batches[s->pass.first_batch + b];
        for (uint32_t i = 0; i < batch->instance_count; i++, count++) {
            lr_gl_footprint *footprint = &waves->footprints.items[count];
            *footprint =
                footprint_of(gl, &s->pass, lens, batch->mesh->geometry, &s->list->instances[batch->first_instance + i]);
            s->indices += footprint->indices = index_count_of(batch);
            waves->order.items[count] = lr_sort_word(footprint->depth, count);
        }
    }
    lr_radix_sort(waves->order.items, waves->order.items + count, count);
}

static size_t cells_along(int pixels) { return ((size_t)pixels + CELL - 1) / CELL; }

// Finds the greatest depth in each cell. The low byte of a depth, its stencil, only adds to the margin.
static void read_cells(lr_gl *gl)
{
    size_t width = (size_t)gl->screen.width, height = (size_t)gl->screen.height, across = cells_along(gl->screen.width);
    uint32_t *depths = gl->waves.depths.items;
    lr_gl_read_pixels(gl, gl->screen.framebuffer, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, depths);
    for (size_t y = 0; y < height; y += CELL) {
        uint32_t *row = depths + y * width, *cells = gl->waves.cells.items + y / CELL * across;
        for (size_t k = 1; k < CELL && y + k < height; k++)
            for (size_t x = 0; x < width; x++) row[x] = LR_MAX(row[x], row[k * width + x]);
        memset(cells, 0, across * sizeof *cells);
        for (size_t x = 0; x < width; x++) cells[x / CELL] = LR_MAX(cells[x / CELL], row[x]);
    }
}

static bool is_hidden(const lr_gl *gl, const lr_gl_footprint *footprint)
{
    size_t across = cells_along(gl->screen.width);
    for (size_t y = footprint->bottom; y <= footprint->top; y++)
        for (size_t x = footprint->left; x <= footprint->right; x++)
            if (gl->waves.cells.items[y * across + x] >= footprint->depth) return false;
    return true;
}

// Returns the indices that it has saved.
static uint64_t drop_hidden(lr_gl *gl, const stretch *s)
{
    uint64_t saved = 0;
    read_cells(gl);
    for (lr_gl_footprint *f = gl->waves.footprints.items; f < gl->waves.footprints.items + s->instances; f++) {
        if (f->wave != WAITING || !is_hidden(gl, f)) continue;
        f->wave = HIDDEN;
        saved += f->indices;
    }
    return saved;
}

// As a list of its own, in which the instances keep their order.
static bool draw_wave(lr_gl *gl, const stretch *s, uint8_t wave, lr_error *error)
{
    lr_gl_waves *waves = &gl->waves;
    lr_draw_list part = *s->list;
    lr_pass pass = s->pass;
    const lr_gl_footprint *footprint = waves->footprints.items;
    part.instance_count = pass.first_batch = pass.batch_count = 0;
    for (uint32_t b = 0; b < s->pass.batch_count; b++) {
        lr_batch batch = s->list->batches[s->pass.first_batch + b];
        uint32_t first = part.instance_count;
        for (uint32_t i = batch.first_instance; i < batch.first_instance + batch.instance_count; i++) {
            if (footprint++->wave != wave) continue;
            if (part.ids) waves->ids.items[part.instance_count] = s->list->ids[i];
            waves->instances.items[part.instance_count++] = s->list->instances[i];
        }
        batch.first_instance = first;
        batch.instance_count = part.instance_count - first;
        if (batch.instance_count) waves->batches.items[pass.batch_count++] = batch;
    }
    if (wave > 1) pass.clear = 0;
    part.batches = waves->batches.items;
    part.instances = waves->instances.items;
    part.ids = part.ids ? waves->ids.items : NULL;
    return lr_gl_draw_passes(gl, &part, &pass, 1, error);
}

static bool make_room(lr_gl *gl, const stretch *s)
{
    lr_gl_waves *waves = &gl->waves;
    lr_context *context = gl->context;
    return LR_RESERVE(context, &waves->footprints, s->instances) &&
           LR_RESERVE(context, &waves->order, 2 * s->instances) &&
           LR_RESERVE(context, &waves->instances, s->instances) && LR_RESERVE(context, &waves->ids, s->instances) &&
           LR_RESERVE(context, &waves->batches, s->pass.batch_count) &&
           LR_RESERVE(context, &waves->depths, (size_t)gl->screen.width * gl->screen.height) &&
           LR_RESERVE(context, &waves->cells, cells_along(gl->screen.width) * cells_along(gl->screen.height));
}

static bool draw_stretch(lr_gl *gl, stretch *s, lr_error *error)
{
    if (!make_room(gl, s)) return lr_fail_memory(error);
    measure(gl, s);
    uint64_t quota = s->indices / WAVES + 1;
    size_t next = 0;
    for (uint8_t wave = 1; next < s->instances; wave++) {
        if (wave > 1 && drop_hidden(gl, s) < quota / 3) {
            quota = UINT64_MAX;
            if (wave == 2) gl->waves.pause = PAUSE;
        }
        for (uint64_t taken = 0; next < s->instances && taken < quota; next++) {
            lr_gl_footprint *footprint = &gl->waves.footprints.items[(uint32_t)gl->waves.order.items[next]];
            if (footprint->wave != WAITING) continue;
            footprint->wave = wave;
            taken += footprint->indices;
        }
        if (!draw_wave(gl, s, wave, error)) return false;
    }
    return true;
}

bool lr_gl_draw_in_waves(lr_gl *gl, const lr_draw_list *list, lr_error *error)
{
    uint32_t drawn = 0;
    bool paused = gl->waves.pause;
    gl->waves.pause -= paused;
    for (uint32_t i = 0; i < list->pass_count && gl->screen.samples == 1 && !paused; i++) {
        lr_pass rest = list->passes[i];
        stretch s = rest.color || rest.depth ? (stretch){0} : stretch_of(list, &rest);
        if (s.instances < FEWEST_INSTANCES) continue;
        rest.clear = 0;
        rest.first_batch += s.pass.batch_count;
        rest.batch_count -= s.pass.batch_count;
        if (!lr_gl_draw_passes(gl, list, list->passes + drawn, i - drawn, error) || !draw_stretch(gl, &s, error) ||
            !lr_gl_draw_passes(gl, list, &rest, rest.batch_count > 0, error))
            return false;
        drawn = i + 1;
    }
    return lr_gl_draw_passes(gl, list, list->passes + drawn, list->pass_count - drawn, error);
}

void lr_gl_free_waves(lr_gl *gl)
{
    LR_LIST_FREE(gl->context, &gl->waves.footprints);
    LR_LIST_FREE(gl->context, &gl->waves.order);
    LR_LIST_FREE(gl->context, &gl->waves.instances);
    LR_LIST_FREE(gl->context, &gl->waves.ids);
    LR_LIST_FREE(gl->context, &gl->waves.batches);
    LR_LIST_FREE(gl->context, &gl->waves.depths);
    LR_LIST_FREE(gl->context, &gl->waves.cells);
}
