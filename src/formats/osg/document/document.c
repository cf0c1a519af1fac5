// Making and reading a document's objects and values.
#include "base/memory.h"
#include "formats/osg/document/type.h"

// Small allocations are packed into pieces of this size, more tightly than the arena aligns its own.
enum { PIECE_SIZE = 16384 };

void lr_osg_document_free(lr_osg_document *document)
{
    lr_context *context = document->arena.context;
    lr_dictionary_free(context, &document->types);
    lr_dictionary_free(context, &document->words);
    lr_arena_free(&document->arena);
    *document = (lr_osg_document){.arena.context = context};
}

void *lr_osg_allocate(lr_osg_document *document, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PIECE_SIZE / 8) {
        void *large = lr_arena_allocate(&document->arena, count, size);
        document->failed |= !large;
        return large;
    }
    bytes = (bytes + 7) & ~(size_t)7;
    if (!document->next || bytes > (size_t)(document->end - document->next)) {
        uint8_t *piece = lr_arena_allocate(&document->arena, PIECE_SIZE, 1);
        if (!piece) return document->failed = true, NULL;
        document->next = piece;
        document->end = piece + PIECE_SIZE;
    }
    document->next += bytes;
    return document->next - bytes;
}

lr_osg_object *lr_osg_instance(lr_osg_document *document, lr_osg_type *type)
{
    lr_osg_object *object = type ? lr_osg_allocate(document, 1, sizeof *object) : NULL;
    if (object) *object = (lr_osg_object){.type = type};
    return object;
}

lr_osg_object *lr_osg_create(lr_osg_document *document, const char *class_name)
{
    return lr_osg_instance(document, lr_osg_type_named(document, class_name, strlen(class_name)));
}

lr_osg_object *lr_osg_create_unknown(lr_osg_document *document, const char *class_name, size_t length)
{
    return lr_osg_instance(document, lr_osg_unknown_type(document, class_name, length));
}

lr_osg_object *lr_osg_create_array(lr_osg_document *document, lr_osg_value numbers, int components)
{
    for (size_t i = 0; i < LR_OSG_ARRAY_CLASSES; i++) {
        if (lr_osg_array_classes[i].kind != numbers.kind || lr_osg_array_classes[i].components != components) continue;
        lr_osg_object *array = lr_osg_create(document, lr_osg_array_classes[i].name);
        lr_osg_set(document, array, "vector", numbers);
        return array;
    }
    return NULL;
}

int lr_osg_components(const lr_osg_object *array) { return array ? array->type->components : 0; }

const char *lr_osg_class_name(const lr_osg_object *object) { return object ? object->type->description.name : ""; }

bool lr_osg_is_key(const lr_osg_object *object, uint32_t key)
{
    for (size_t i = object ? object->type->key_count : 0; i--;)
        if (object->type->keys[i] == key) return true;
    return false;
}

bool lr_osg_is_node(const lr_osg_object *object) { return object && object->type->is_node; }

const lr_osg_member *lr_osg_member_of(const lr_osg_type *type, uint32_t key)
{
    for (const lr_osg_member *member = type->members; member < type->members + type->member_count; member++)
        if (member->initial.key == key) return member;
    return NULL;
}

const lr_osg_field *lr_osg_field_of(const lr_osg_object *object, const char *name)
{
    const lr_osg_member *member = object ? lr_osg_member_of(object->type, lr_osg_key_of(name, strlen(name))) : NULL;
    return member ? member->field : NULL;
}

bool lr_osg_is_initial(const lr_osg_member *member, lr_osg_value value)
{
    if (value.kind == LR_OSG_OBJECT) return false;
    if (!member->layout.numbers) return !value.count;
    if (value.kind == LR_OSG_NUMBER && member->layout.kind < LR_OSG_FLOAT && member->initial.kind <= LR_OSG_NUMBER)
        return value.number == member->initial.number;
    for (size_t i = 0; i < member->layout.numbers; i++) {
        double given = lr_osg_number(value, i), initial = lr_osg_number(member->initial, i);
        if (given != initial && (member->layout.kind != LR_OSG_FLOAT || (float)given != (float)initial)) return false;
    }
    return true;
}

// A copy of `count` items with room for `room`. NULL also if there are more than a value can count.
static void *copy_items(lr_osg_document *document, const void *items, size_t count, size_t room, size_t size)
{
    void *copy = lr_osg_allocate(document, room > UINT32_MAX ? SIZE_MAX : room, size);
    if (copy && count) items ? memcpy(copy, items, count * size) : memset(copy, 0, count * size);
    return copy;
}

lr_osg_value lr_osg_of_string(lr_osg_document *document, const char *text, size_t length)
{
    char *copy = copy_items(document, text, length, length + 1, 1);
    if (!copy) return (lr_osg_value){0};
    copy[length] = 0;
    return (lr_osg_value){.kind = LR_OSG_STRING, .count = (uint32_t)length, .string = copy};
}

lr_osg_value lr_osg_of_numbers(lr_osg_document *document, lr_osg_kind kind, const void *numbers, size_t count)
{
    void *copy = copy_items(document, numbers, count, count, lr_osg_size_of(kind));
    return copy ? lr_osg_of_packed(kind, copy, (uint32_t)count) : (lr_osg_value){0};
}

lr_osg_value lr_osg_of_list(lr_osg_document *document, const lr_osg_value *items, size_t count)
{
    lr_osg_value *copy = copy_items(document, items, count, count, sizeof *items);
    return copy ? (lr_osg_value){.kind = LR_OSG_LIST, .count = (uint32_t)count, .items = copy} : (lr_osg_value){0};
}

void lr_osg_push(lr_osg_document *document, lr_osg_value *list, lr_osg_value item)
{
    if (list->kind != LR_OSG_LIST) *list = (lr_osg_value){.key = list->key, .kind = LR_OSG_LIST};
    if (!list->roomy || !(list->count & (list->count - 1))) {
        size_t room = 1;
        while (room <= list->count) room *= 2;
        lr_osg_value *items = copy_items(document, list->items, list->count, room, sizeof item);
        if (!items) return;
        list->items = items;
        list->roomy = true;
    }
    list->items[list->count++] = item;
}

// The field's place in the object, added if need be.
static lr_osg_value *place_of(lr_osg_document *document, lr_osg_object *object, uint32_t key)
{
    if (!object) return NULL;
    for (size_t i = 0; i < object->count; i++)
        if (object->values[i].key == key) return &object->values[i];
    if (object->count == object->capacity) {
        uint16_t capacity = object->count < 2 ? 2 : 2 * object->count;
        lr_osg_value *values = copy_items(document, object->values, object->count, capacity, sizeof *values);
        if (!values) return NULL;
        object->values = values;
        object->capacity = capacity;
    }
    object->values[object->count] = (lr_osg_value){.key = key};
    return &object->values[object->count++];
}

void lr_osg_set_key(lr_osg_document *document, lr_osg_object *object, uint32_t key, lr_osg_value value)
{
    lr_osg_value *place = place_of(document, object, key);
    value.key = key;
    value.read = false;
    if (place) *place = value;
}

void lr_osg_append_key(lr_osg_document *document, lr_osg_object *object, uint32_t key, lr_osg_value item)
{
    lr_osg_value *place = place_of(document, object, key);
    if (place) lr_osg_push(document, place, item);
}

lr_osg_object *lr_osg_copy(lr_osg_document *document, const lr_osg_object *object)
{
    lr_osg_object *copy = lr_osg_instance(document, object->type);
    for (size_t i = 0; i < object->count; i++) lr_osg_set_key(document, copy, object->values[i].key, object->values[i]);
    if (copy) copy->made = object->made;
    return copy;
}

static inline lr_osg_value find_value(const lr_osg_object *object, uint32_t key, bool reads)
{
    if (!object) return (lr_osg_value){0};
    for (lr_osg_value *value = object->values, *end = value ? value + object->count : NULL; value != end; value++) {
        if (value->key != key) continue;
        lr_osg_value found = *value;
        if (reads) value->read = true;
        return found;
    }
    if (!(object->type->initialized >> key % 64 & 1)) return (lr_osg_value){0};
    for (size_t i = 0; i < object->type->initial_count; i++)
        if (object->type->initials[i].key == key) return object->type->initials[i];
    return (lr_osg_value){0};
}

lr_osg_value lr_osg_get_key(const lr_osg_object *object, uint32_t key) { return find_value(object, key, true); }
lr_osg_value lr_osg_peek_key(const lr_osg_object *object, uint32_t key) { return find_value(object, key, false); }

bool lr_osg_values_agree(lr_osg_value a, lr_osg_value b)
{
    return (float)lr_osg_number(a, 0) == (float)lr_osg_number(b, 0) && !strcmp(lr_osg_string(a), lr_osg_string(b));
}

// clang-format off
#define EACH_PACKED_KIND(ACTION) \
    ACTION(LR_OSG_INT8, int8_t) ACTION(LR_OSG_UINT8, uint8_t) ACTION(LR_OSG_INT16, int16_t) \
    ACTION(LR_OSG_UINT16, uint16_t) ACTION(LR_OSG_INT32, int32_t) ACTION(LR_OSG_UINT32, uint32_t) \
    ACTION(LR_OSG_FLOAT, float) ACTION(LR_OSG_DOUBLE, double)
// clang-format on

double lr_osg_number(lr_osg_value value, size_t index)
{
    for (; value.kind == LR_OSG_LIST && index < value.count; index = 0) value = value.items[index];
    if (index >= value.count) return 0;
    switch (value.kind) {
    case LR_OSG_NUMBER: return value.number;
#define LOAD(kind, type)                                                                        \
    case kind: {                                                                                \
        type number;                                                                            \
        memcpy(&number, (const uint8_t *)value.numbers + index * sizeof number, sizeof number); \
        return number;                                                                          \
    }
        EACH_PACKED_KIND(LOAD)
#undef LOAD
    default: return 0;
    }
}

static int64_t to_integer(double number)
{
    return number == number ? (int64_t)LR_CLAMP(number, INT32_MIN, UINT32_MAX) : 0;
}

int64_t lr_osg_integer(lr_osg_value value, size_t index) { return to_integer(lr_osg_number(value, index)); }

void lr_osg_store_number(lr_osg_kind kind, double number, void *destination)
{
    switch (kind) {
#define STORE(kind, type)                                                             \
    case kind: {                                                                      \
        type stored = kind >= LR_OSG_FLOAT ? (type)number : (type)to_integer(number); \
        memcpy(destination, &stored, sizeof stored);                                  \
        break;                                                                        \
    }
        EACH_PACKED_KIND(STORE)
#undef STORE
    default: break;
    }
}

static void convert(lr_osg_value value, size_t first, size_t count, lr_osg_kind kind, void *destination)
{
    size_t size = lr_osg_size_of(kind);
    if (value.kind == kind && count && first + count <= value.count)
        memcpy(destination, (const uint8_t *)value.numbers + first * size, count * size);
    else
        for (size_t i = 0; i < count; i++)
            lr_osg_store_number(kind, lr_osg_number(value, first + i), (uint8_t *)destination + i * size);
}

void lr_osg_doubles(lr_osg_value value, size_t first, size_t count, double *doubles)
{
    convert(value, first, count, LR_OSG_DOUBLE, doubles);
}

void lr_osg_floats(lr_osg_value value, size_t first, size_t count, float *floats)
{
    convert(value, first, count, LR_OSG_FLOAT, floats);
}
