// Reading glTF accessors: interleaved, quantized and sparse.
#include "formats/gltf/document.h"
#include <float.h>
#include <math.h>
#include <string.h>

static size_t size_of_type(int type)
{
    switch (type) {
    case LR_GLTF_BYTE:
    case LR_GLTF_UNSIGNED_BYTE: return 1;
    case LR_GLTF_SHORT:
    case LR_GLTF_UNSIGNED_SHORT: return 2;
    case LR_GLTF_UNSIGNED_INT:
    case LR_GLTF_FLOAT: return 4;
    default: return 0;
    }
}

static int components_of(const char *shape)
{
    static const char *const shapes[] = {[1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    for (size_t i = 0; i < LR_COUNT_OF(shapes); i++)
        if (shapes[i] && !strcmp(shapes[i], shape)) return (int)i;
    return 0;
}

// Points the accessor at the buffer view that `owner` names.
static bool locate(lr_gltf *gltf, lr_gltf_item owner, lr_gltf_accessor *accessor)
{
    lr_gltf_item view = lr_gltf_require(gltf, owner, "bufferView", "bufferViews");
    size_t element_size = size_of_type(accessor->type) * accessor->components;
    size_t offset = lr_gltf_size(gltf, owner, "byteOffset"), stride = lr_gltf_size(gltf, view, "byteStride");
    lr_bytes bytes;
    if (!element_size) return lr_gltf_fail(gltf, owner, "%d is not a component type", accessor->type);
    if (!lr_gltf_view(gltf, view, &bytes)) return false;
    accessor->stride = stride ? stride : element_size;
    if (accessor->stride < element_size) return lr_gltf_fail(gltf, owner, "its elements overlap");
    uint64_t length = accessor->count ? (uint64_t)(accessor->count - 1) * accessor->stride + element_size : 0;
    if (offset > bytes.size || length > bytes.size - offset)
        return lr_gltf_fail(gltf, owner, "it runs past the end of its buffer view");
    accessor->data = bytes.data + offset;
    return true;
}

static int type_of(lr_gltf *gltf, lr_gltf_item item)
{
    return (int)(lr_gltf_size(gltf, item, "componentType") & INT32_MAX);
}

// Draco may split or drop vertices, and some writers leave the old count, so the stream's own layout counts.
static bool use_decoded(lr_gltf *gltf, const lr_array *array, lr_gltf_accessor *accessor)
{
    static const int types[] = {[LR_FLOAT] = LR_GLTF_FLOAT,           [LR_INT8] = LR_GLTF_BYTE,
                                [LR_UINT8] = LR_GLTF_UNSIGNED_BYTE,   [LR_INT16] = LR_GLTF_SHORT,
                                [LR_UINT16] = LR_GLTF_UNSIGNED_SHORT, [LR_UINT32] = LR_GLTF_UNSIGNED_INT};
    if (array->components < accessor->components || !types[array->type])
        return lr_gltf_fail(gltf, accessor->item, "its Draco data is of another type");
    accessor->normalized |= accessor->type == LR_GLTF_FLOAT && array->normalized;
    accessor->type = types[array->type];
    accessor->count = array->count;
    accessor->stride = array->stride;
    accessor->data = array->data;
    return !gltf->failed;
}

bool lr_gltf_open_accessor(lr_gltf *gltf, lr_gltf_item item, int least, int most, lr_gltf_accessor *accessor)
{
    *accessor = (lr_gltf_accessor){.item = item,
                                   .count = lr_gltf_size(gltf, item, "count"),
                                   .components = components_of(lr_gltf_text(item, "type")),
                                   .type = type_of(gltf, item),
                                   .normalized = json_is_true(json_object_get(item.json, "normalized"))};
    if (accessor->components < least || accessor->components > most)
        return lr_gltf_fail(gltf, item, "its type, \"%s\", does not suit its use", lr_gltf_text(item, "type"));
    if (gltf->decoded && gltf->decoded[item.index].data) return use_decoded(gltf, &gltf->decoded[item.index], accessor);
    if (json_object_get(item.json, "bufferView")) return locate(gltf, item, accessor) && !gltf->failed;
    return lr_gltf_spend_unstored(gltf, accessor->count, accessor->components * sizeof(float));
}

static inline uint32_t integer_at(const uint8_t *element, int type, size_t component)
{
    uint32_t value = 0;
    switch (size_of_type(type)) {
    case 1: return element[component];
    case 2: memcpy(&value, element + 2 * component, 2); return value;
    default: memcpy(&value, element + 4 * component, 4); return value;
    }
}

static inline float float_at(const uint8_t *element, int type, bool normalized, size_t component)
{
    uint32_t bits = integer_at(element, type, component);
    float value;
    switch (type) {
    case LR_GLTF_FLOAT: memcpy(&value, &bits, sizeof value); return value;
    case LR_GLTF_BYTE: return normalized ? LR_MAX((float)(int8_t)bits / INT8_MAX, -1) : (float)(int8_t)bits;
    case LR_GLTF_SHORT: return normalized ? LR_MAX((float)(int16_t)bits / INT16_MAX, -1) : (float)(int16_t)bits;
    case LR_GLTF_UNSIGNED_BYTE: return (float)bits / (normalized ? UINT8_MAX : 1.0f);
    case LR_GLTF_UNSIGNED_SHORT: return (float)bits / (normalized ? UINT16_MAX : 1.0f);
    default: return (float)bits;
    }
}

// Writes `count` elements, as four-byte floats or integers.
static void copy_elements(const lr_gltf_accessor *from, size_t first, size_t count, bool as_floats, void *values)
{
    size_t components = (size_t)from->components;
    const uint8_t *element = from->data + first * from->stride;
    if (from->type == (as_floats ? LR_GLTF_FLOAT : LR_GLTF_UNSIGNED_INT) && from->stride == 4 * components) {
        memcpy(values, element, count * from->stride);
        return;
    }
    float *floats = values;
    uint32_t *integers = values;
    for (size_t i = 0; i < count; i++, element += from->stride)
        for (size_t c = 0; c < components; c++) {
            if (as_floats)
                *floats++ = float_at(element, from->type, from->normalized, c);
            else
                *integers++ = integer_at(element, from->type, c);
        }
}

static bool apply_sparse(lr_gltf *gltf, const lr_gltf_accessor *accessor, bool as_floats, uint8_t *values)
{
    lr_gltf_item sparse = lr_gltf_member(accessor->item, "sparse"), places = lr_gltf_member(sparse, "indices");
    if (!sparse.json) return true;
    lr_gltf_accessor indices = {
        .count = lr_gltf_size(gltf, sparse, "count"), .components = 1, .type = type_of(gltf, places)};
    lr_gltf_accessor changes = *accessor;
    changes.count = indices.count;
    if (indices.count > accessor->count) return lr_gltf_fail(gltf, sparse, "it has more sparse values than elements");
    if (!locate(gltf, places, &indices) || !locate(gltf, lr_gltf_member(sparse, "values"), &changes)) return false;
    for (size_t i = 0; i < indices.count; i++) {
        size_t index = integer_at(indices.data + i * indices.stride, indices.type, 0);
        if (index >= accessor->count) return lr_gltf_fail(gltf, sparse, "a sparse index is past its end");
        copy_elements(&changes, i, 1, as_floats, values + index * accessor->components * 4);
    }
    return true;
}

static bool read_values(lr_gltf *gltf, const lr_gltf_accessor *accessor, bool as_floats, void *values)
{
    if (!values) return lr_gltf_fail_memory(gltf);
    if (accessor->data)
        copy_elements(accessor, 0, accessor->count, as_floats, values);
    else
        memset(values, 0, accessor->count * accessor->components * 4);
    return apply_sparse(gltf, accessor, as_floats, values);
}

bool lr_gltf_read_floats(lr_gltf *gltf, const lr_gltf_accessor *accessor, float *values)
{
    if (!read_values(gltf, accessor, true, values)) return false;
    bool finite = true;
    for (size_t i = 0; i < accessor->count * accessor->components; i++) finite &= fabsf(values[i]) <= FLT_MAX;
    if (finite) return true;
    lr_reader_warn(gltf->reader, LR_ERROR_DAMAGED, "numbers that are not finite are taken as 0");
    for (size_t i = 0; i < accessor->count * accessor->components; i++) values[i] = isfinite(values[i]) ? values[i] : 0;
    return true;
}

bool lr_gltf_read_integers(lr_gltf *gltf, const lr_gltf_accessor *accessor, uint32_t *values)
{
    if (accessor->type == LR_GLTF_FLOAT)
        return lr_gltf_fail(gltf, accessor->item, "it has floats where indices belong");
    return read_values(gltf, accessor, false, values);
}
