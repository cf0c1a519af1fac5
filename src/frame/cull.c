// From a layer's hierarchy to the items in sight.
//
// The hierarchy sets a bit for each candidate. Reading the bits in order then runs through the occurrences and their
// spaces in order too, on all threads. What needs more than arithmetic is left to one thread afterwards.
#include "base/threads.h"
#include "frame/builder.h"
#include <float.h>

enum { CANDIDATES_IN_A_BLOCK = 1024 };
enum {
    SPECIAL = LR_OCCURRENCE_GENERATED | LR_OCCURRENCE_PLACED | LR_OCCURRENCE_PROXY | LR_OCCURRENCE_UNSEEN |
              LR_OCCURRENCE_UNCULLED
};

typedef struct culling {
    lr_frame *frame;
    lr_lens *lens;
    lr_affine view;
    lr_float4 sides[4]; // The x, y, z and w of the four planes, in the lens's space.
    // For sizes on the screen, which have been divided by the size of a small feature.
    float focus[2], skew[2], w_of_z, w_at_eye;
    float least_depth;
} culling;

static void find_sides(const lr_mat4 *matrix, lr_vec4 planes[4])
{
    const double *m = matrix->m;
    for (int i = 0; i < 4; i++) {
        double sign = i % 2 ? -1 : 1;
        int row = i / 2;
        lr_vec3 normal = {m[3] + sign * m[row], m[7] + sign * m[4 + row], m[11] + sign * m[8 + row]};
        double length = lr_length(normal), scale = length > 0 ? 1 / length : 0;
        planes[i] =
            (lr_vec4){normal.x * scale, normal.y * scale, normal.z * scale, (m[15] + sign * m[12 + row]) * scale};
    }
}

static culling prepare(lr_frame *frame, lr_lens *lens, const lr_mat4 *view)
{
    const double *p = lens->projection.m;
    culling c = {frame, lens, lr_affine_of(view),
                 .least_depth = lens->eye->fit_depth && !lens->from_eye ? 0 : -FLT_MAX};
    lr_vec4 planes[4];
    find_sides(&lens->projection, planes);
    for (int i = 0; i < 4; i++) {
        c.sides[0][i] = (float)planes[i].x;
        c.sides[1][i] = (float)planes[i].y;
        c.sides[2][i] = (float)planes[i].z;
        c.sides[3][i] = (float)planes[i].w;
    }
    double width = lens->viewport.width * M_SQRT1_2, height = lens->viewport.height * M_SQRT1_2;
    c.focus[0] = (float)(p[0] * width);
    c.focus[1] = (float)(p[5] * height);
    c.skew[0] = (float)((p[8] + p[11]) * width);
    c.skew[1] = (float)((p[9] + p[11]) * height);
    c.w_of_z = (float)(p[11] * lens->small_feature);
    c.w_at_eye = (float)(p[15] * lens->small_feature);
    return c;
}

static inline float sum3(lr_float4 v) { return v[0] + v[1] + v[2]; }

// The same measure as lr_size_on_screen.
static inline bool is_small(const culling *c, const lr_occurrence *occurrence, const lr_float4 rows[3])
{
    lr_float4 sphere = lr_load4(occurrence->feature);
    lr_float4 x = rows[0] * c->focus[0] + rows[2] * c->skew[0], y = rows[1] * c->focus[1] + rows[2] * c->skew[1];
    float w = (sum3(rows[2] * sphere) + rows[2][3]) * c->w_of_z + c->w_at_eye;
    return w > 0 && sphere[3] * sphere[3] * sum3(x * x + y * y) < w * w;
}

// Tests the mesh's own box, which is tighter than the hierarchy's, and finds its depths.
static inline bool is_in_sight(const culling *c, const lr_occurrence *occurrence, const lr_affine *model_view,
                               lr_item *item, lr_instance *matrix)
{
    lr_float4 rows[3] = {lr_affine_float_row(model_view, 0), lr_affine_float_row(model_view, 1),
                         lr_affine_float_row(model_view, 2)};
    memcpy(matrix, rows, sizeof *matrix);
    const float *center = occurrence->center, *extent = occurrence->extent;
    lr_float4 distance = c->sides[3] + c->sides[0] * rows[0][3] + c->sides[1] * rows[1][3] + c->sides[2] * rows[2][3];
    float depth = -rows[2][3], reach = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        lr_float4 slope = c->sides[0] * rows[0][axis] + c->sides[1] * rows[1][axis] + c->sides[2] * rows[2][axis];
        distance += slope * center[axis] + lr_abs4(slope) * extent[axis];
        depth -= rows[2][axis] * center[axis];
        reach += fabsf(rows[2][axis]) * extent[axis];
    }
    item->nearest = depth - reach;
    item->farthest = depth + reach;
    if (!(item->farthest >= c->least_depth) && extent[0] >= 0) return false;
    if (occurrence->flags & LR_OCCURRENCE_UNCULLED) return true;
    return lr_bits4(distance >= 0) == 15 && extent[0] >= 0 && !is_small(c, occurrence, rows);
}

static bool is_anchored_in_sight(const culling *c, const lr_occurrence *occurrence, lr_item *item, lr_instance *matrix)
{
    lr_mat4 model_view = lr_placed_model_view(c->frame, c->lens->eye, occurrence);
    if (c->lens->from_eye) model_view = lr_mat4_multiply(*c->lens->from_eye, model_view);
    lr_affine affine = lr_affine_of(&model_view);
    return is_in_sight(c, occurrence, &affine, item, matrix);
}

// A block's key is its first word of bits, and its count changes from that of its words to that of its items.
static void test_block(void *user, size_t index, int worker)
{
    (void)worker;
    const culling c = *(const culling *)user;
    const lr_compiled *scene = &c.frame->scene;
    lr_builder *builder = c.frame->builder;
    lr_run *block = &builder->blocks.items[index];
    lr_item *item = builder->items.items + block->first;
    lr_instance *matrix = builder->matrices.items + block->first;
    for (uint32_t word = block->key; word < block->key + block->count; word++) {
        for (uint64_t bits = builder->bits.items[word]; bits; bits &= bits - 1) {
            uint32_t id = 64 * word + (uint32_t)__builtin_ctzll(bits);
            const lr_occurrence *occurrence = &scene->occurrences.items[id];
            bool seen;
            if (__builtin_expect(occurrence->flags & (LR_OCCURRENCE_ANCHORED | LR_OCCURRENCE_PLACED), 0)) {
                seen = is_anchored_in_sight(&c, occurrence, item, matrix);
            } else {
                lr_affine model_view = lr_affine_product(&c.view, &scene->spaces.items[occurrence->space]);
                seen = is_in_sight(&c, occurrence, &model_view, item, matrix);
            }
            item->occurrence = id;
            item->style = scene->chains.items[occurrence->chain].style;
            item->mesh = occurrence->mesh;
            item->special = occurrence->gate | (occurrence->flags & SPECIAL);
            item += seen;
            matrix += seen;
        }
    }
    block->count = (uint32_t)(item - builder->items.items) - block->first;
}

static void mark_every_occurrence(lr_frame *frame)
{
    const lr_occurrence *occurrences = frame->scene.occurrences.items;
    uint64_t *bits = frame->builder->bits.items;
    size_t count = frame->scene.occurrences.count;
    memset(bits, 0xFF, count / 64 * sizeof *bits);
    bits[count / 64] = (1ull << count % 64) - 1;
    bits[0] &= ~1ull;
    for (uint32_t id = frame->scene.occurrences.free; id; id = occurrences[id].gate)
        bits[id / 64] &= ~(1ull << id % 64);
}

static bool mark_candidates(lr_frame *frame, const lr_lens *lens, const lr_mat4 *view)
{
    lr_builder *builder = frame->builder;
    const lr_layer *layer = &frame->scene.layers.items[lens->eye->layer];
    size_t words = frame->scene.occurrences.count / 64 + 1;
    if (!LR_RESIZE(frame->context, &builder->bits, words)) return false;
    memset(builder->bits.items, 0, words * sizeof *builder->bits.items);
    if (frame->scene.unbounded) {
        mark_every_occurrence(frame);
        return true;
    }

    lr_vec4 planes[4];
    lr_mat4 to_clip = lr_mat4_multiply(lens->projection, *view), inverse = lr_mat4_identity();
    find_sides(&to_clip, planes);
    lr_mat4_invert(*view, &inverse);
    lr_hierarchy_cull(&layer->hierarchy, planes, lr_mat4_column(&inverse, 3), builder->bits.items);
    for (size_t i = 0; i < layer->loose.count; i++)
        builder->bits.items[layer->loose.items[i] / 64] |= 1ull << layer->loose.items[i] % 64;
    return true;
}

static bool divide_into_blocks(lr_frame *frame)
{
    lr_builder *builder = frame->builder;
    uint32_t total = (uint32_t)builder->items.count;
    lr_run block = {.first = total};
    builder->blocks.count = 0;
    for (uint32_t word = 0; word < builder->bits.count; word++) {
        uint64_t bits = builder->bits.items[word];
        if (bits) total += (uint32_t)__builtin_popcountll(bits);
        if (total == block.first) block.key = word + 1;
        if (total == block.first || (total - block.first < CANDIDATES_IN_A_BLOCK && word + 1 < builder->bits.count))
            continue;
        block.count = word + 1 - block.key;
        if (!LR_PUSH(frame->context, &builder->blocks, block)) return false;
        block = (lr_run){.key = word + 1, .first = total};
    }
    size_t candidates = total - builder->items.count;
    return LR_RESIZE(frame->context, &builder->items, total) && LR_RESIZE(frame->context, &builder->matrices, total) &&
           LR_RESERVE(frame->context, &builder->order, builder->order.count + candidates);
}

// Keeps the items that are drawn, and finds the range of their depths.
static bool gather(lr_frame *frame, lr_lens *lens)
{
    lr_builder *builder = frame->builder;
    float nearest = INFINITY, farthest = -INFINITY;
    uint32_t *order = builder->order.items + builder->order.count;
    for (size_t b = 0; b < builder->blocks.count; b++) {
        lr_run block = builder->blocks.items[b];
        for (uint32_t i = block.first; i < block.first + block.count; i++) {
            lr_item *item = &builder->items.items[i];
            if (lens->from_eye && !frame->scene.styles.items[item->style].casts_shadow) continue;
            lr_verdict verdict = item->special ? lr_admit(frame, lens, item) : LR_DRAWN;
            if (verdict == LR_OUT_OF_MEMORY) return false;
            if (verdict == LR_LEFT_OUT) continue;
            *order++ = i;
            if (verdict == LR_DRAWN_WITHOUT_DEPTHS) continue;
            nearest = LR_MIN(item->nearest, nearest);
            farthest = LR_MAX(item->farthest, farthest);
        }
    }
    builder->order.count = (size_t)(order - builder->order.items);
    lens->nearest = nearest;
    lens->farthest = farthest;
    return true;
}

bool lr_cull(lr_frame *frame, lr_lens *lens)
{
    lr_mat4 view = lens->from_eye ? lr_mat4_multiply(*lens->from_eye, lens->eye->view) : lens->eye->view;
    if (!mark_candidates(frame, lens, &view) || !divide_into_blocks(frame)) return false;
    culling c = prepare(frame, lens, &view);
    lr_parallel_for(frame->context, frame->builder->blocks.count, test_block, &c);
    return gather(frame, lens) && lr_flatten_admitted(frame);
}
