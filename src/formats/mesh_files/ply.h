// A PLY file as it is parsed: tables of numbers, whatever they mean.
#pragma once

#include "formats/mesh_files/assembly.h"
#include "formats/mesh_files/lines.h"

// By lr_scalar.
extern const char *const lr_ply_type_names[8];

// A mesh keeps other properties in its generic arrays. The node's property of this name, for the array's number, lists
// the element and then the names of the components, as in "vertex intensity".
#define LR_PLY_NAMES_PROPERTY "ply.generic%d"

// The lines of the header that say nothing to larch.
#define LR_PLY_COMMENTS_PROPERTY "ply.comments"

typedef struct lr_ply_property {
    const char *name;
    lr_scalar type, length_type;
    bool is_list;
    bool widened;  // The text has a number that the declared type cannot hold, so `type` is double.
    bool used;     // Whether its meaning is known.
    size_t offset; // Of a single number, in a row.

    // A list's numbers, end to end, and where each row's end among them.
    lr_byte_list values;
    size_t *ends;
} lr_ply_property;

typedef struct lr_ply_element {
    const char *name;
    size_t count;
    LR_LIST(lr_ply_property) properties;
    const uint8_t *rows; // The single numbers, packed, in this machine's byte order.
    size_t row_size;
} lr_ply_element;

typedef struct lr_ply_file {
    lr_reader *reader;
    lr_arena arena;
    bool is_text; // Then x, y and z are doubles, even if the header says float, since the text may have the digits.
    LR_LIST(lr_ply_element) elements;
    LR_LIST(const char *) textures;
    lr_byte_list comments;
} lr_ply_file;

bool lr_parse_ply(lr_ply_file *file);
void lr_free_ply(lr_ply_file *file);

// Reads and writes one number, which may be unaligned. The second needs a value that the type can hold.
static inline double lr_ply_number(const uint8_t *bytes, lr_scalar type)
{
#define READ(kind) (double)*(kind *)memcpy(&(kind){0}, bytes, sizeof(kind))
    switch (type) {
    case LR_FLOAT: return READ(float);
    case LR_DOUBLE: return READ(double);
    case LR_INT8: return READ(int8_t);
    case LR_UINT8: return READ(uint8_t);
    case LR_INT16: return READ(int16_t);
    case LR_UINT16: return READ(uint16_t);
    case LR_INT32: return READ(int32_t);
    default: return READ(uint32_t);
    }
#undef READ
}

static inline void lr_set_ply_number(uint8_t *bytes, lr_scalar type, double value)
{
#define WRITE(kind) memcpy(bytes, &(kind){(kind)value}, sizeof(kind))
    switch (type) {
    case LR_FLOAT: WRITE(float); break;
    case LR_DOUBLE: WRITE(double); break;
    case LR_INT8: WRITE(int8_t); break;
    case LR_UINT8: WRITE(uint8_t); break;
    case LR_INT16: WRITE(int16_t); break;
    case LR_UINT16: WRITE(uint16_t); break;
    case LR_INT32: WRITE(int32_t); break;
    default: WRITE(uint32_t);
    }
#undef WRITE
}

// The first of some names, separated by spaces, that the element has. It counts as used from now on. NULL if none.
lr_ply_property *lr_use_ply_property(lr_ply_element *element, const char *names, bool is_list);

// The columns of an assembly, while they are being filled from the rows of elements.
typedef struct lr_ply_columns {
    lr_ply_file *file;
    lr_assembly_column columns[LR_ATTRIBUTE_COUNT];
    const char *generic_names[LR_ATTRIBUTE_COUNT - LR_GENERIC0]; // For LR_PLY_NAMES_PROPERTY.
} lr_ply_columns;

// `key` says which index of a corner picks the row. The column of an attribute that is not there is left alone.
bool lr_take_ply_vertices(lr_ply_columns *to, lr_ply_element *vertices);
bool lr_take_ply_colors(lr_ply_columns *to, lr_ply_element *element, int key);

// Takes the properties that are not used yet, and warns of those that find no place.
bool lr_take_other_ply_properties(lr_ply_columns *to, const lr_ply_element *element, int key);
