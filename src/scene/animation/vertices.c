// The loops that morph and skin vertices.
#include "scene/animation/deformer.h"

// The rest values plus the weighted offsets. Offsets have room for a load to overhang the last.
static const lr_float4 *morph_stream(const lr_deformer *deformer, int stream)
{
    size_t count = deformer->rest->vertex_count;
    const lr_float4 *values = deformer->sources[stream];
    lr_float4 *morphed = deformer->morphed[stream];
    for (size_t m = 0; morphed && m < deformer->morphs.count; m++) {
        const lr_morph *morph = &deformer->morphs.items[m];
        const float *offsets = morph->offsets[stream];
        if (!offsets || morph->weight == 0) continue;
        lr_float4 weight = {morph->weight, morph->weight, morph->weight, 0};
        for (size_t i = 0; i < count; i++) morphed[i] = values[i] + lr_load4(offsets + 3 * i) * weight;
        values = morphed;
    }
    for (size_t i = 0; morphed && values == morphed && stream != LR_DEFORM_POSITIONS && i < count; i++) {
        float length = sqrtf(lr_float4_dot3(morphed[i], morphed[i]));
        if (length > 0) morphed[i] /= (lr_float4){length, length, length, 1};
    }
    return values;
}

static void morph_other(lr_deformer *deformer, lr_attribute attribute)
{
    const lr_mesh_buffer *rest = lr_mesh_buffer_of(deformer->rest, attribute);
    size_t count = (size_t)deformer->rest->vertex_count * rest->components;
    float *values = deformer->other_outputs[attribute];
    if (!values) return;
    deformer->other_outputs[attribute] = NULL;
    memcpy(values, rest->blob->bytes, count * sizeof *values);
    for (size_t m = 0; m < deformer->morphs.count; m++) {
        const float *offsets = deformer->morphs.items[m].other_offsets[attribute];
        const float weight = deformer->morphs.items[m].weight;
        for (size_t i = 0; offsets && weight != 0 && i < count; i++) values[i] += offsets[i] * weight;
    }
    for (size_t i = 0; attribute == LR_COLOR && i < count; i++) values[i] = LR_CLAMP(values[i], 0, 1);
}

typedef struct columns {
    lr_float4 x, y, z, w;
} columns;

static const columns unmoved = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 0}};

static inline columns blend_joints(const lr_float4 *palette, const lr_influence *next, const lr_influence *end)
{
    if (next == end) return unmoved;
    const lr_float4 *joint = palette + 4 * (size_t)next->joint;
    float weight = next->weight;
    columns sum = {joint[0] * weight, joint[1] * weight, joint[2] * weight, joint[3] * weight};
    while (++next < end) {
        joint = palette + 4 * (size_t)next->joint;
        weight = next->weight;
        sum = (columns){sum.x + joint[0] * weight, sum.y + joint[1] * weight, sum.z + joint[2] * weight,
                        sum.w + joint[3] * weight};
    }
    return sum;
}

static inline lr_float4 turn(const columns *matrix, lr_float4 v)
{
    return matrix->x * v[0] + matrix->y * v[1] + matrix->z * v[2];
}

void lr_deform_vertices(lr_deformer *deformer)
{
    float *positions = deformer->outputs[LR_DEFORM_POSITIONS], *normals = deformer->outputs[LR_DEFORM_NORMALS];
    float *tangents = deformer->outputs[LR_DEFORM_TANGENTS];
    if (!positions) return;
    for (uint32_t left = deformer->other_attributes; left; left &= left - 1)
        morph_other(deformer, (lr_attribute)__builtin_ctz(left));
    const lr_float4 *from[LR_DEFORM_STREAMS];
    for (int stream = 0; stream < LR_DEFORM_STREAMS; stream++) {
        from[stream] = morph_stream(deformer, stream);
        deformer->outputs[stream] = NULL;
    }
    const lr_skin skin = deformer->skin && deformer->skin->posed ? *deformer->skin : (lr_skin){0};
    lr_float4 low = lr_splat4(INFINITY), high = -low;
    for (size_t i = 0, count = deformer->rest->vertex_count; i < count; i++) {
        columns matrix = unmoved;
        if (skin.posed)
            matrix = blend_joints(skin.palette, skin.influences + skin.starts[i], skin.influences + skin.starts[i + 1]);
        lr_float4 position = turn(&matrix, from[LR_DEFORM_POSITIONS][i]) + matrix.w;
        low = lr_min4(position, low), high = lr_max4(position, high);
        lr_store3(positions + 3 * i, position);
        if (normals) lr_store3(normals + 3 * i, turn(&matrix, from[LR_DEFORM_NORMALS][i]));
        if (tangents) {
            lr_store3(tangents + 4 * i, turn(&matrix, from[LR_DEFORM_TANGENTS][i]));
            tangents[4 * i + 3] = from[LR_DEFORM_TANGENTS][i][3];
        }
    }
    lr_box box = {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
    if (!deformer->has_strays && lr_is_finite(box.min) && lr_is_finite(box.max)) lr_mesh_know_box(deformer->posed, box);
}
