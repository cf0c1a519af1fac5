// A document: OpenSceneGraph's objects as a file holds them, each a class and the fields that were set.
//
// Every spelling (.osgb, .osgt, .osg, .ive) is read into one, and import.h turns it into a scene. Classes and fields
// have the names of the newest .osgt, whatever the file's age; the tables in classes/ list them with their layouts.
// A field that is not set has its constructor's value.
//
//     lr_osg_object *lod = lr_osg_create(document, "osg::LOD");
//     lr_osg_set_number(document, lod, "RangeMode", 1);
//     lr_osg_set_doubles(document, lod, "RangeList", ranges, 2 * count);
//     lr_osg_append(document, lod, "Children", lr_osg_of_object(child));
//     if (document->failed) ...
//
// Running out of memory sets `failed`, and every function accepts a NULL object, so a builder checks once.
//
// A few fields exist only here:
//   - Every node's children, a Geode's drawables too, are "Children".
//   - An array's numbers are "vector". Its "Binding" is an lr_osg_binding, and "Indices" may hold an index array.
//   - An osg::Image has "FileName", and may have either "File", the bytes of a whole image file, or "Data" with
//     "Size" (three numbers), "InternalTextureFormat", "PixelFormat", "DataType", "Packing" and "Mipmaps" (offsets).
//   - An osg::Shader's "ShaderSource" is a list of lines or one string. Without it, "FileName" is read.
//   - Any node may have "Descriptions", a list of strings, and any object "UserData", as before version 77.
#pragma once

#include "base/arena.h"
#include "base/dictionary.h"
#include "formats/osg/document/schema.h"

#include <string.h>

typedef enum lr_osg_kind {
    LR_OSG_NOTHING,
    LR_OSG_NUMBER,
    LR_OSG_STRING,
    LR_OSG_OBJECT,
    LR_OSG_LIST,
    // Packed numbers, in this machine's byte order and at any alignment.
    LR_OSG_INT8,
    LR_OSG_UINT8,
    LR_OSG_INT16,
    LR_OSG_UINT16,
    LR_OSG_INT32,
    LR_OSG_UINT32,
    LR_OSG_FLOAT,
    LR_OSG_DOUBLE,
} lr_osg_kind;

typedef enum lr_osg_binding {
    LR_OSG_BIND_UNDEFINED = -1,
    LR_OSG_BIND_OFF,
    LR_OSG_BIND_OVERALL,
    LR_OSG_BIND_PER_PRIMITIVE_SET,
    LR_OSG_BIND_PER_PRIMITIVE,
    LR_OSG_BIND_PER_VERTEX,
} lr_osg_binding;

// The bits of the layout "switches".
enum { LR_OSG_ON = 1, LR_OSG_OVERRIDE = 2, LR_OSG_PROTECTED = 4, LR_OSG_INHERIT = 8 };

// A zeroed value is nothing.
typedef struct lr_osg_value {
    uint32_t key : 24; // Which field it is, within an object.
    uint32_t kind : 6;
    uint32_t read : 1;  // Something has asked for the field: see leftovers.h.
    uint32_t roomy : 1; // A list whose room is the next power of two.
    uint32_t count;     // A string's bytes, a list's items, or single numbers (three for each Vec3).
    union {
        double number;
        const char *string; // With a terminator.
        lr_osg_object *object;
        struct lr_osg_value *items;
        const void *numbers;
    };
} lr_osg_value;

struct lr_osg_object {
    struct lr_osg_type *type;
    lr_osg_value *values;
    void *made; // What the importer made of it, or the image that the exporter made it of.
    uint16_t count;
    uint16_t capacity : 13;
    uint16_t taken : 1; // An attribute, a callback or a user value that the scene has in its own terms.
    uint16_t surveyed : 1, copying : 1;
    uint32_t mark; // The importer's or the writer's.
};

enum { LR_OSG_CLASS_SLOTS = 1024 }; // Several times as many as there are classes.

// Start one as {.arena.context = context}.
typedef struct lr_osg_document {
    lr_arena arena;
    lr_dictionary types, words;
    struct lr_osg_type *unknown; // What every unknown class's type starts from.
    uint8_t *next, *end;         // What is left of the arena's latest piece.
    bool failed;
    bool indexed; // Whether `classes`, a hash table of every known class by name, has been filled.
    const struct lr_osg_class *classes[LR_OSG_CLASS_SLOTS];
} lr_osg_document;

void lr_osg_document_free(lr_osg_document *document);

// `part` is the lesser of the length and 8.
__attribute__((always_inline)) static inline uint32_t lr_osg_hash_name(const char *name, size_t length, size_t part)
{
    uint64_t hash = length;
    // Five pieces cover 40 bytes.
#pragma GCC unroll 5
    for (size_t i = 0; i < 5; i++) {
        uint64_t piece = 0;
        memcpy(&piece, name + (length - part) * i / 4, part);
        hash = (hash ^ hash >> 32 ^ piece) * 0x9E3779B97F4A7C15u;
    }
    return (uint32_t)(hash >> 40);
}

// Fields and classes are found by a hash of their names, which the compiler works out for a literal. A test shows
// that no two names in the tables share one.
__attribute__((always_inline)) static inline uint32_t lr_osg_key(const char *name)
{
    size_t length = strlen(name);
    return lr_osg_hash_name(name, length, length < 8 ? length : 8);
}

// Objects ------------------------------------------------------------------------------------------------------------

// NULL for a class that the tables lack, which does not set `failed`.
lr_osg_object *lr_osg_create(lr_osg_document *document, const char *class_name);

// Stands for a class that the tables lack: a group that keeps its "Children", and gives a warning when imported.
lr_osg_object *lr_osg_create_unknown(lr_osg_document *document, const char *class_name, size_t length);

// An array of the class that holds such elements, with `numbers` as its "vector". NULL if there is no such class.
lr_osg_object *lr_osg_create_array(lr_osg_document *document, lr_osg_value numbers, int components);

// A new object with the same fields, whose lists and inner objects it shares.
lr_osg_object *lr_osg_copy(lr_osg_document *document, const lr_osg_object *object);

// Numbers in each element of an array. 0 for any other object.
int lr_osg_components(const lr_osg_object *array);

const char *lr_osg_class_name(const lr_osg_object *object);

// Whether the object's class is this one or has it among its bases.
#define lr_osg_is(object, class_name) lr_osg_is_key(object, lr_osg_key(class_name))
bool lr_osg_is_key(const lr_osg_object *object, uint32_t key);

bool lr_osg_is_node(const lr_osg_object *object);

// The description of one of the object's fields, or NULL.
const lr_osg_field *lr_osg_field_of(const lr_osg_object *object, const char *name);

// Looks a word up in a field's names or in lr_osg_gl_names. A number stands for itself.
bool lr_osg_name_value(lr_osg_document *document, const char *names, const char *word, size_t length, int64_t *value);

// Making values ------------------------------------------------------------------------------------------------------

static inline lr_osg_value lr_osg_of_number(double number)
{
    return (lr_osg_value){.kind = LR_OSG_NUMBER, .count = 1, .number = number};
}

static inline lr_osg_value lr_osg_of_object(lr_osg_object *object)
{
    return (lr_osg_value){.kind = object ? LR_OSG_OBJECT : LR_OSG_NOTHING, .object = object};
}

// Borrows the numbers, which must outlast the document: they may lie in the input, or in the document's arena.
static inline lr_osg_value lr_osg_of_packed(lr_osg_kind kind, const void *numbers, uint32_t count)
{
    return (lr_osg_value){.kind = kind, .count = count, .numbers = numbers};
}

// Bytes in one packed number.
static inline size_t lr_osg_size_of(lr_osg_kind kind)
{
    return kind == LR_OSG_DOUBLE ? 8 : kind >= LR_OSG_INT32 ? 4 : kind >= LR_OSG_INT16 ? 2 : 1;
}

// These copy. A list is zeroed if `items` is NULL.
lr_osg_value lr_osg_of_string(lr_osg_document *document, const char *text, size_t length);
lr_osg_value lr_osg_of_numbers(lr_osg_document *document, lr_osg_kind kind, const void *numbers, size_t count);
lr_osg_value lr_osg_of_list(lr_osg_document *document, const lr_osg_value *items, size_t count);

// LR_OSG_RECORD(document, lr_osg_of_object(material), lr_osg_of_number(LR_OSG_ON)) is a list of its arguments.
#define LR_OSG_RECORD(document, ...)                              \
    lr_osg_of_list(document, (const lr_osg_value[]){__VA_ARGS__}, \
                   sizeof((const lr_osg_value[]){__VA_ARGS__}) / sizeof(lr_osg_value))

// Adds an item to a list, which may start as nothing. Lists grow geometrically.
void lr_osg_push(lr_osg_document *document, lr_osg_value *list, lr_osg_value item);

// Memory in the document's arena, on an 8-byte boundary.
void *lr_osg_allocate(lr_osg_document *document, size_t count, size_t size);

// Setting fields. Numbers may be of any kind, whatever the layout stores, and a list of them will do too. -------------

#define lr_osg_set(document, object, name, value) lr_osg_set_key(document, object, lr_osg_key(name), value)
#define lr_osg_set_number(document, object, name, number) lr_osg_set(document, object, name, lr_osg_of_number(number))
#define lr_osg_set_object(document, object, name, other) lr_osg_set(document, object, name, lr_osg_of_object(other))
#define lr_osg_set_string(document, object, name, text) \
    lr_osg_set(document, object, name, lr_osg_of_string(document, text, strlen(text)))
#define lr_osg_set_floats(document, object, name, floats, count) \
    lr_osg_set(document, object, name, lr_osg_of_numbers(document, LR_OSG_FLOAT, floats, count))
#define lr_osg_set_doubles(document, object, name, doubles, count) \
    lr_osg_set(document, object, name, lr_osg_of_numbers(document, LR_OSG_DOUBLE, doubles, count))
#define lr_osg_append(document, object, name, item) lr_osg_append_key(document, object, lr_osg_key(name), item)

void lr_osg_set_key(lr_osg_document *document, lr_osg_object *object, uint32_t key, lr_osg_value value);
void lr_osg_append_key(lr_osg_document *document, lr_osg_object *object, uint32_t key, lr_osg_value item);

// Reading values. What is absent or of another kind reads as 0, "", NULL or nothing. ---------------------------------

// The field's value, or else its constructor's, or else nothing.
#define lr_osg_get(object, name) lr_osg_get_key(object, lr_osg_key(name))
#define lr_osg_get_number(object, name) lr_osg_number(lr_osg_get(object, name), 0)
#define lr_osg_get_integer(object, name) lr_osg_integer(lr_osg_get(object, name), 0)
#define lr_osg_get_bool(object, name) (lr_osg_get_number(object, name) != 0)
#define lr_osg_get_string(object, name) lr_osg_string(lr_osg_get(object, name))
#define lr_osg_get_object(object, name) lr_osg_object_of(lr_osg_get(object, name))

lr_osg_value lr_osg_get_key(const lr_osg_object *object, uint32_t key);

// The same, without marking the field as read.
#define lr_osg_peek_field(object, name) lr_osg_peek_key(object, lr_osg_key(name))
lr_osg_value lr_osg_peek_key(const lr_osg_object *object, uint32_t key);

// Does not mark it either, and gives nothing for a field that has only its constructor's value.
static inline lr_osg_value lr_osg_own_value(const lr_osg_object *object, uint32_t key)
{
    for (size_t i = 0; i < object->count; i++)
        if (object->values[i].key == key) return object->values[i];
    return (lr_osg_value){0};
}

// Compares two texts, or the first numbers of two values as floats.
bool lr_osg_values_agree(lr_osg_value a, lr_osg_value b);

// One of a value's numbers, or the first number of one of a list's items.
double lr_osg_number(lr_osg_value value, size_t index);

// Clamped to what 32 bits hold, signed or not. A NaN gives 0.
int64_t lr_osg_integer(lr_osg_value value, size_t index);

// Each copies `count` numbers, from `first` on.
void lr_osg_doubles(lr_osg_value value, size_t first, size_t count, double *doubles);
void lr_osg_floats(lr_osg_value value, size_t first, size_t count, float *floats);

static inline const char *lr_osg_string(lr_osg_value value) { return value.kind == LR_OSG_STRING ? value.string : ""; }

static inline lr_osg_object *lr_osg_object_of(lr_osg_value value)
{
    return value.kind == LR_OSG_OBJECT ? value.object : NULL;
}

static inline lr_osg_value lr_osg_item(lr_osg_value list, size_t index)
{
    return list.kind == LR_OSG_LIST && index < list.count ? list.items[index] : (lr_osg_value){0};
}
