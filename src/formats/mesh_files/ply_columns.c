// From PLY's properties to a mesh's attributes.
#include "formats/mesh_files/ply.h"

enum { GENERIC_ARRAYS = LR_ATTRIBUTE_COUNT - LR_GENERIC0 };

lr_ply_property *lr_use_ply_property(lr_ply_element *element, const char *names, bool is_list)
{
    lr_text_span rest = {names, names + strlen(names)};
    for (lr_text_span name; !lr_span_is_empty(name = lr_take_word(&rest));)
        for (size_t i = 0; i < element->properties.count; i++) {
            lr_ply_property *property = &element->properties.items[i];
            if (property->is_list != is_list || !lr_span_is(name, property->name)) continue;
            property->used = true;
            return property;
        }
    return NULL;
}

// The properties that make up one attribute.
typedef struct ply_vector {
    const lr_ply_element *element;
    lr_ply_property *parts[4];
    int count;
} ply_vector;

// Takes components until one is missing, or none if fewer than `least` are there.
static ply_vector find_vector(lr_ply_element *element, const char *const *names, int least, int most)
{
    ply_vector vector = {.element = element};
    while (vector.count < most &&
           (vector.parts[vector.count] = lr_use_ply_property(element, names[vector.count], false)))
        vector.count++;
    if (vector.count < least)
        while (vector.count) vector.parts[--vector.count]->used = false;
    return vector;
}

static double component_of(const ply_vector *vector, size_t row, int k)
{
    const lr_ply_element *element = vector->element;
    if (k >= vector->count) return 0;
    return lr_ply_number(element->rows + row * element->row_size + vector->parts[k]->offset, vector->parts[k]->type);
}

// A view of the rows where they have this layout already, and else a copy. It has no data when memory runs out.
static lr_array array_of(lr_ply_file *file, const ply_vector *vector, int components, lr_scalar type, double scale)
{
    const lr_ply_element *element = vector->element;
    size_t size = lr_scalar_size(type), first = vector->parts[0]->offset;
    bool fits = vector->count == components && scale == 1;
    for (int k = 0; fits && k < components; k++)
        fits = vector->parts[k]->type == type && vector->parts[k]->offset == first + (size_t)k * size;
    if (fits) return (lr_array){element->rows + first, element->count, components, type, .stride = element->row_size};
    uint8_t *copy = lr_arena_allocate(&file->arena, element->count, (size_t)components * size), *to = copy;
    for (size_t row = 0; copy && row < element->count; row++)
        for (int k = 0; k < components; k++, to += size)
            lr_set_ply_number(to, type, component_of(vector, row, k) * scale);
    return (lr_array){copy, element->count, components, .type = type};
}

static bool is_all_of_type(const ply_vector *vector, lr_scalar type)
{
    for (int k = 0; k < vector->count; k++)
        if (vector->parts[k]->type != type) return false;
    return true;
}

static bool take_floats(lr_ply_columns *to, lr_ply_element *element, lr_attribute attribute, const char *const *names,
                        int count)
{
    ply_vector vector = find_vector(element, names, count, count);
    return !vector.count || (to->columns[attribute].array = array_of(to->file, &vector, count, LR_FLOAT, 1)).data;
}

// PLY does not say what white is, and a wide type may hold bytes. Bytes that overflowed a little are still bytes.
static double white_of(const ply_vector *colors)
{
    double most = 0, byte_limit = 256;
    bool are_integers = true;
    for (int k = 0; k < 3; k++) {
        are_integers &= colors->parts[k]->type > LR_DOUBLE;
        if (colors->parts[k]->widened) byte_limit = 1024;
    }
    for (size_t row = 0; row < colors->element->count; row++)
        for (int k = 0; k < 3; k++) most = LR_MAX(component_of(colors, row, k), most);
    return most >= byte_limit ? UINT16_MAX : most >= 2 || are_integers ? UINT8_MAX : 1;
}

bool lr_take_ply_colors(lr_ply_columns *to, lr_ply_element *element, int key)
{
    static const char *const names[] = {"red diffuse_red r", "green diffuse_green g", "blue diffuse_blue b",
                                        "alpha diffuse_alpha a"};
    ply_vector colors = find_vector(element, names, 3, 4);
    if (!colors.count) return true;
    double white = is_all_of_type(&colors, LR_UINT8) ? UINT8_MAX : white_of(&colors);
    lr_scalar type = white == UINT8_MAX ? LR_UINT8 : LR_UINT16;
    if (white == 1 || !is_all_of_type(&colors, type)) type = LR_FLOAT;
    lr_array array = array_of(to->file, &colors, colors.count, type, type == LR_FLOAT ? 1 / white : 1);
    array.normalized = type != LR_FLOAT;
    to->columns[LR_COLOR] = (lr_assembly_column){array, .key = key};
    return array.data || lr_fail_memory(to->file->reader->error);
}

bool lr_take_ply_vertices(lr_ply_columns *to, lr_ply_element *vertices)
{
    static const char *const axes[] = {"x", "y", "z"}, *const normals[] = {"nx normal_x", "ny normal_y", "nz normal_z"},
                             *const texcoords[] = {"s u texture_u texture_s", "t v texture_v texture_t"};
    lr_error *error = to->file->reader->error;
    ply_vector position = find_vector(vertices, axes, 2, 3);
    if (!position.count) return lr_fail(error, LR_ERROR_DAMAGED, "this is no model: its vertices have no x and y");
    lr_scalar type = is_all_of_type(&position, LR_FLOAT) ? LR_FLOAT : LR_DOUBLE;
    return ((to->columns[LR_POSITION].array = array_of(to->file, &position, 3, type, 1)).data &&
            take_floats(to, vertices, LR_NORMAL, normals, 3) && take_floats(to, vertices, LR_TEXCOORD0, texcoords, 2) &&
            lr_take_ply_colors(to, vertices, 0)) ||
           lr_fail_memory(error);
}

// Each property gets an array of its own if there are enough. Otherwise neighbours of one type share them.
static int components_allowed(const lr_ply_element *element, int free_arrays)
{
    size_t wanted = 0;
    for (size_t i = 0; i < element->properties.count; i++)
        wanted += !element->properties.items[i].used && !element->properties.items[i].is_list;
    return wanted > (size_t)free_arrays ? 4 : 1;
}

bool lr_take_other_ply_properties(lr_ply_columns *to, const lr_ply_element *element, int key)
{
    lr_reader *reader = to->file->reader;
    int next = 0;
    while (next < GENERIC_ARRAYS && to->generic_names[next]) next++;
    int allowed = components_allowed(element, GENERIC_ARRAYS - next);
    lr_array *open = NULL;
    for (size_t i = 0; i < element->properties.count; i++) {
        const lr_ply_property *property = &element->properties.items[i];
        if (property->used || property->is_list ||
            (open && (open->type != property->type || open->components == allowed)))
            open = NULL;
        if (property->used) continue;
        if (property->is_list || (!open && next == GENERIC_ARRAYS)) {
            lr_reader_warn(reader, property->is_list ? LR_ERROR_UNSUPPORTED : LR_ERROR_LIMIT,
                           "the property '%s' of '%s' is left out: %s", property->name, element->name,
                           property->is_list ? "it is a list" : "a mesh has no room for more");
            continue;
        }
        if (!open) {
            to->generic_names[next] = element->name;
            lr_assembly_column *column = &to->columns[LR_GENERIC0 + next++];
            *column = (lr_assembly_column){
                {element->rows + property->offset, element->count, 0, property->type, .stride = element->row_size},
                .key = key};
            open = &column->array;
        }
        open->components++;
        const char **names = &to->generic_names[next - 1];
        *names =
            lr_arena_adopt_string(&to->file->arena, lr_format_string(reader->context, "%s %s", *names, property->name));
        if (!*names) return lr_fail_memory(reader->error);
    }
    return true;
}
