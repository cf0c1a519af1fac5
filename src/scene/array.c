// Views of arrays: checking, reading and packing them.
#include "base/error.h"
#include "base/memory.h"
#include "scene/mesh.h"

#include <string.h>

size_t lr_scalar_size(lr_scalar type)
{
    static const uint8_t SIZES[] = {[LR_FLOAT] = 4, [LR_DOUBLE] = 8, [LR_INT8] = 1,  [LR_UINT8] = 1,
                                    [LR_INT16] = 2, [LR_UINT16] = 2, [LR_INT32] = 4, [LR_UINT32] = 4};
    return SIZES[type];
}

static size_t element_size(const lr_array *array) { return (size_t)array->components * lr_scalar_size(array->type); }
static size_t stride_of(const lr_array *array) { return array->stride ? array->stride : element_size(array); }

bool lr_check_array(lr_context *context, lr_attribute attribute, const lr_array *array)
{
    const char *problem = NULL;
    if ((unsigned)attribute >= LR_ATTRIBUTE_COUNT)
        problem = "the attribute is unknown";
    else if ((unsigned)array->type > LR_UINT32)
        problem = "its type is unknown";
    else if ((unsigned)array->binding > LR_PER_PRIMITIVE)
        problem = "its binding is unknown";
    else if (array->components < 1 || array->components > 4)
        problem = "it needs 1 to 4 components";
    else if (stride_of(array) < element_size(array))
        problem = "its stride is shorter than an element";
    else if (array->count >= UINT32_MAX)
        problem = "it has 2^32 elements or more";
    else if (attribute == LR_POSITION && (array->components < 2 || array->binding != LR_PER_VERTEX))
        problem = "positions are per vertex, with 2 to 4 components";
    return !problem || lr_refuse(context, LR_ERROR_ARGUMENT, "wrong array: %s", problem);
}

static double scalar_at(const uint8_t *bytes, lr_scalar type, bool normalized)
{
    union {
        float f32;
        double f64;
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
    } scalar;
#define READ(member) (memcpy(&scalar.member, bytes, sizeof scalar.member), (double)scalar.member)
#define READ_INTEGER(member, largest) (normalized ? __builtin_fmax(READ(member) / (largest), -1) : READ(member))
    switch (type) {
    case LR_FLOAT: return READ(f32);
    case LR_DOUBLE: return READ(f64);
    case LR_INT8: return READ_INTEGER(i8, INT8_MAX);
    case LR_UINT8: return READ_INTEGER(u8, UINT8_MAX);
    case LR_INT16: return READ_INTEGER(i16, INT16_MAX);
    case LR_UINT16: return READ_INTEGER(u16, UINT16_MAX);
    case LR_INT32: return READ_INTEGER(i32, INT32_MAX);
    default: return READ_INTEGER(u32, UINT32_MAX);
    }
}

lr_vec4 lr_array_element(const lr_array *array, size_t index)
{
    double values[4] = {0, 0, 0, 1};
    if (array->binding == LR_OVERALL) index = 0;
    if (array->data && index < array->count) {
        const uint8_t *element = (const uint8_t *)array->data + index * stride_of(array);
        for (int i = 0; i < LR_MIN(array->components, 4); i++)
            values[i] = scalar_at(element + (size_t)i * lr_scalar_size(array->type), array->type, array->normalized);
    }
    return (lr_vec4){values[0], values[1], values[2], values[3]};
}

void lr_pack_elements(void *packed, const lr_array *array, const uint32_t *picks, size_t count)
{
    size_t size = element_size(array), stride = stride_of(array);
    if (!picks && stride == size) {
        if (count) memmove(packed, array->data, count * size);
        return;
    }
    for (size_t i = 0; i < count; i++)
        memmove((uint8_t *)packed + i * size, (const uint8_t *)array->data + (picks ? picks[i] : i) * stride, size);
}
