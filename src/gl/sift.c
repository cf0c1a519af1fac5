// Spares a software driver the triangles that face away or cover no pixel, which cost it more than it costs to
// find them. A GPU drops them faster than any host could. Every test leaves a margin, so the picture stays the same.
#include "gl/device.h"

#include "math/matrix.h"
#include "spatial/float4.h"

// In pixels: more than a driver's snapping and its rounding together.
static const float margin = 1.0f / 64;

// Below this, a command for each instance costs the driver more than sifting saves.
enum { FEWEST_INDICES = 3 * 64 };

// Bounds the memory that a list's sifted indices take.
enum { MOST_INDICES = 1 << 26 };

typedef struct corners {
    lr_float4 x[3], y[3];
} corners;

bool lr_gl_should_sift(const lr_gl *gl, const lr_pass *pass, const lr_batch *batch)
{
    const lr_pipeline *pipeline = batch->pipeline->pipeline;
    const lr_geometry *geometry = batch->mesh->geometry;
    lr_polygon_modes modes = pipeline->raster.polygon_modes;
    return !geometry->write && gl->sifted.count < MOST_INDICES &&
           (uint64_t)batch->instance_count * geometry->parts[batch->part].index_count < MOST_INDICES &&
           !pipeline->shader && pipeline->topology == LR_TOPOLOGY_TRIANGLES && modes.front == LR_POLYGON_FILL &&
           modes.back == LR_POLYGON_FILL && (gl->screen.samples == 1 || pass->color || pass->depth) &&
           geometry->parts[batch->part].index_count >= LR_MAX(FEWEST_INDICES, geometry->vertex_count);
}

// To the viewport, with the centres of its pixels at 1, 2 and so on. A vertex that is behind the eye, or whose place
// floats cannot give to within the margin, becomes NaN, which fails every test.
static void project(const lr_geometry *geometry, const lr_pass *pass, const lr_instance *instance, float (*places)[2])
{
    const lr_stream *positions = lr_geometry_stream(geometry, LR_POSITION);
    float half_width = (float)pass->viewport.width / 2, half_height = (float)pass->viewport.height / 2;
    lr_float4 lens[4], columns[4], magnitude = {0};
    for (int k = 0; k < 4; k++) {
        const double *m = &pass->projection.m[4 * k];
        lens[k] = (lr_float4){(float)(m[0] + m[3]) * half_width + (float)m[3] / 2,
                              (float)(m[1] + m[3]) * half_height + (float)m[3] / 2, 0, (float)m[3]};
    }
    for (int k = 0; k < 4; k++) {
        float reach = k == 3 ? 1 : LR_MAX(fabsf(geometry->box_min[k]), fabsf(geometry->box_max[k]));
        columns[k] = k == 3 ? lens[3] : lr_splat4(0);
        for (int row = 0; row < 3; row++) {
            columns[k] += lens[row] * instance->rows[row][k];
            magnitude += lr_abs4(lens[row] * instance->rows[row][k]) * reach;
        }
    }
    float least_w = LR_MAX(magnitude[0], magnitude[1]) * 0x1p-15f;
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        const float *p = lr_stream_at(positions, i);
        lr_float4 clip = columns[0] * p[0] + columns[1] * p[1] + (columns[2] * p[2] + columns[3]);
        lr_float4 place = clip / (clip[3] > least_w ? clip[3] : NAN);
        memcpy(places[i], &place, sizeof *places);
    }
}

static lr_float4 whole_part(lr_float4 v)
{
    return __builtin_convertvector(__builtin_convertvector(v, lr_int4), lr_float4);
}

// The first and the last pixel centre that a triangle may reach along one axis, and the length of its box.
static lr_float4 span(const lr_float4 v[3], float size, lr_float4 *first, lr_float4 *last)
{
    lr_float4 low = lr_min4(lr_min4(v[0], v[1]), v[2]), high = lr_max4(lr_max4(v[0], v[1]), v[2]);
    lr_float4 zero = {0}, limit = lr_splat4(size);
    *first = whole_part(lr_min4(lr_max4(low - margin, zero), limit)) + 1;
    *last = whole_part(lr_min4(lr_max4(high + margin, zero), limit));
    return high - low;
}

// A bit for each of four triangles that surely draws nothing. `culled` is 1 to drop the anticlockwise ones, -1 the
// clockwise ones, and 0 neither.
static unsigned find_unseen(const corners *c, lr_rect viewport, float culled)
{
    lr_float4 left, right, bottom, top, edges[3];
    lr_float4 slack =
        span(c->x, (float)viewport.width, &left, &right) + span(c->y, (float)viewport.height, &bottom, &top);
    slack = (slack + margin) * (2 * margin) + slack * slack * 0x1p-20f;
    lr_float4 area = (c->x[1] - c->x[0]) * (c->y[2] - c->y[0]) - (c->x[2] - c->x[0]) * (c->y[1] - c->y[0]);
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        edges[k] = (c->x[k] - left) * (c->y[next] - bottom) - (c->x[next] - left) * (c->y[k] - bottom);
    }
    lr_int4 outside = (lr_min4(lr_min4(edges[0], edges[1]), edges[2]) < -slack) &
                      (lr_max4(lr_max4(edges[0], edges[1]), edges[2]) > slack);
    lr_int4 unseen =
        (left > right) | (bottom > top) | ((left == right) & (bottom == top) & outside) | (area * culled > slack);
    return lr_bits4(unseen & (lr_abs4(area) < INFINITY));
}

static uint32_t *keep_seen(const lr_part *part, const float (*places)[2], lr_rect viewport, float culled,
                           uint32_t *kept)
{
    const uint32_t *indices = part->indices, *end = indices + part->index_count;
    for (; end - indices >= 12; indices += 12) {
        corners c;
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            const float *p = places[indices[k]], *q = places[indices[3 + k]], *r = places[indices[6 + k]],
                        *s = places[indices[9 + k]];
            c.x[k] = (lr_float4){p[0], q[0], r[0], s[0]};
            c.y[k] = (lr_float4){p[1], q[1], r[1], s[1]};
        }
        unsigned seen = ~find_unseen(&c, viewport, culled);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            memcpy(kept, indices + 3 * i, 3 * sizeof *kept);
            kept += 3 * (seen >> i & 1);
        }
    }
    while (indices < end) *kept++ = *indices++;
    return kept;
}

bool lr_gl_sift(lr_gl *gl, const lr_pass *pass, const lr_batch *batch, const lr_instance *instance,
                lr_gl_command *command)
{
    const lr_geometry *geometry = batch->mesh->geometry;
    const lr_part *part = &geometry->parts[batch->part];
    const lr_raster *raster = &batch->pipeline->pipeline->raster;
    if (!LR_RESERVE(gl->context, &gl->scratch, geometry->vertex_count * sizeof(float[2])) ||
        !LR_RESERVE(gl->context, &gl->sifted, gl->sifted.count + part->index_count))
        return false;
    float culled = raster->cull_back ? -1.0f : raster->cull_front ? 1.0f : 0.0f;
    uint32_t *first = gl->sifted.items + gl->sifted.count;
    project(geometry, pass, instance, (void *)gl->scratch.items);
    uint32_t *end =
        keep_seen(part, (void *)gl->scratch.items, pass->viewport, raster->clockwise ? -culled : culled, first);
    command->first_index = (uint32_t)gl->sifted.count;
    command->index_count = (uint32_t)(end - first);
    gl->sifted.count += command->index_count;
    return true;
}
