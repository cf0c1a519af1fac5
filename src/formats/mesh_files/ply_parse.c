// Parsing PLY's header, and its elements as text or in either byte order.
#include "base/cursor.h"
#include "formats/mesh_files/ply.h"

#include <float.h>
#include <math.h>

const char *const lr_ply_type_names[8] = {"float", "double", "char", "uchar", "short", "ushort", "int", "uint"};

typedef struct ply_parser {
    lr_ply_file *file;
    lr_reader *reader;
    lr_text_lines lines;
    lr_text_span line;
    lr_cursor cursor; // Over a binary file.
    bool has_format;
    size_t reported;
} ply_parser;

LR_PRINTF(2, 3) static bool fail(const ply_parser *parser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lr_fail_with_list(parser->reader->error, LR_ERROR_DAMAGED, format, arguments);
    va_end(arguments);
    return parser->cursor.start ? lr_error_at(parser->reader->error, "byte", lr_cursor_offset(&parser->cursor))
                                : lr_error_at(parser->reader->error, "line", LR_MAX(parser->lines.number, 1));
}

static bool read_type(ply_parser *parser, lr_text_span word, lr_scalar *type)
{
    static const char *const sized_names[] = {"float32", "float64", "int8",  "uint8",
                                              "int16",   "uint16",  "int32", "uint32"};
    int found = lr_find_word(word, lr_ply_type_names, LR_COUNT_OF(lr_ply_type_names));
    if (found < 0) found = lr_find_word(word, sized_names, LR_COUNT_OF(sized_names));
    *type = found < 0 ? LR_FLOAT : (lr_scalar)found;
    return found >= 0 || fail(parser, "'%.*s' is not a type of PLY", LR_SPAN_TEXT(word));
}

static bool read_property(ply_parser *parser, lr_text_span line)
{
    lr_ply_file *file = parser->file;
    if (!file->elements.count) return fail(parser, "a property comes before any element");
    lr_ply_element *element = &file->elements.items[file->elements.count - 1];
    lr_text_span word = lr_take_word(&line);
    lr_ply_property property = {.is_list = lr_span_is(word, "list"), .offset = element->row_size};
    if ((property.is_list && !read_type(parser, lr_take_word(&line), &property.length_type)) ||
        !read_type(parser, property.is_list ? lr_take_word(&line) : word, &property.type))
        return false;
    char *name = lr_copy_line_as_name(&file->arena, line);
    if (!name) return lr_fail_memory(parser->reader->error);
    if (!*name) return fail(parser, "a property has no name");
    for (char *c = name; *c; c++)
        if ((uint8_t)*c <= ' ') *c = '_';
    if (file->is_text && strchr("xyzXYZ", name[0]) && !name[1]) property.type = LR_DOUBLE;
    if (file->is_text) property.length_type = LR_DOUBLE; // Writers say uchar however long their lists are.
    if (!property.is_list) element->row_size += lr_scalar_size(property.type);
    property.name = name;
    return LR_PUSH(parser->reader->context, &element->properties, property) || lr_fail_memory(parser->reader->error);
}

static bool read_element(ply_parser *parser, lr_text_span line)
{
    lr_ply_element element = {.name = lr_copy_line_as_name(&parser->file->arena, lr_take_word(&line))};
    double count;
    if (!parser->has_format) return fail(parser, "an element comes before the format");
    if (!lr_take_real(&line, &count) || !(count >= 0 && count < UINT32_MAX - 1) || count != floor(count))
        return fail(parser, "an element needs a name, and a count below 2^32");
    element.count = (size_t)count;
    return (element.name && LR_PUSH(parser->reader->context, &parser->file->elements, element)) ||
           lr_fail_memory(parser->reader->error);
}

static bool read_format(ply_parser *parser, lr_text_span line)
{
    static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    lr_text_span word = lr_take_word(&line);
    int format = lr_find_word(word, formats, LR_COUNT_OF(formats));
    if (format < 0 || parser->has_format) return fail(parser, "'%.*s' is not the file's format", LR_SPAN_TEXT(word));
    parser->file->is_text = format == 0;
    parser->cursor.swapped = format == 2;
    return parser->has_format = true;
}

static bool read_comment(ply_parser *parser, lr_text_span line)
{
    lr_ply_file *file = parser->file;
    lr_context *context = parser->reader->context;
    lr_text_span rest = line, keyword = lr_take_word(&rest);
    bool done;
    if (lr_span_is(keyword, "comment") && lr_span_is(lr_take_word(&rest), "TextureFile")) {
        const char *name = lr_copy_line_as_name(&file->arena, rest);
        done = name && LR_PUSH(context, &file->textures, name);
    } else {
        done = lr_span_is(line, "comment Written by larch") ||
               (lr_append_bytes(context, &file->comments, line.start, (size_t)(line.end - line.start)) &&
                LR_PUSH(context, &file->comments, '\n'));
    }
    return done || lr_fail_memory(parser->reader->error);
}

static bool read_header(ply_parser *parser)
{
    lr_text_span line;
    if (!lr_take_line(&parser->lines, &line) || !lr_span_is(line, "ply"))
        return fail(parser, "this is not PLY: it does not start with 'ply'");
    while (lr_take_line(&parser->lines, &line)) {
        lr_text_span rest = line, keyword = lr_take_word(&rest);
        if (lr_span_is(keyword, "end_header")) return parser->has_format || fail(parser, "the header has no format");
        // Blender and others once wrote comments without the keyword.
        bool done = lr_span_is(keyword, "property")  ? read_property(parser, rest)
                    : lr_span_is(keyword, "element") ? read_element(parser, rest)
                    : lr_span_is(keyword, "format")  ? read_format(parser, rest)
                                                     : lr_span_is_empty(keyword) || read_comment(parser, line);
        if (!done) return false;
    }
    return fail(parser, "the file is cut short: it has no 'end_header'");
}

static bool fail_as_cut(const ply_parser *parser, const lr_ply_element *element)
{
    return fail(parser, "the file is cut short: its header promises %zu of '%s'", element->count, element->name);
}

static bool find_next_word(ply_parser *parser)
{
    while (!lr_line_has_more(&parser->line))
        if (!lr_take_line(&parser->lines, &parser->line)) return false;
    return true;
}

static bool type_holds(lr_scalar type, double value)
{
    static const double least[] = {
        [LR_INT8] = INT8_MIN, [LR_INT16] = INT16_MIN, [LR_INT32] = INT32_MIN, [LR_UINT32] = 0};
    static const double most[] = {[LR_INT8] = INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX, UINT32_MAX};
    if (type <= LR_DOUBLE) return type == LR_DOUBLE || !(fabs(value) > FLT_MAX) || isinf(value);
    return value >= least[type] && value <= most[type] && value == (double)(int64_t)value;
}

static bool read_text_number(ply_parser *parser, lr_ply_property *property, lr_scalar type, uint8_t *to)
{
    lr_text_span rest = parser->line;
    double value;
    if (lr_take_real(&parser->line, &value)) {
        if (type_holds(type, value))
            lr_set_ply_number(to, type, value);
        else
            property->widened = true;
        return true;
    }
    lr_text_span word = lr_take_word(&rest);
    if (lr_span_is_empty(word)) return fail(parser, "the line is cut short, at '%s'", property->name);
    return fail(parser, "'%.*s' is no number, which '%s' needs", LR_SPAN_TEXT(word), property->name);
}

// Only a list may go on in the next line.
static inline bool read_numbers(ply_parser *parser, const lr_ply_element *element, lr_ply_property *property,
                                lr_scalar type, uint8_t *to, size_t count)
{
    size_t size = lr_scalar_size(type);
    if (!parser->file->is_text) return lr_cursor_read(&parser->cursor, to, count, size) || fail_as_cut(parser, element);
    for (size_t i = 0; i < count; i++) {
        if (property->is_list && !find_next_word(parser)) return fail_as_cut(parser, element);
        if (!read_text_number(parser, property, type, to + i * size)) return false;
    }
    return true;
}

static const uint8_t *position_of(const ply_parser *parser)
{
    return parser->file->is_text ? (const uint8_t *)parser->line.start : parser->cursor.next;
}

// A bound to check counts against, before they are believed. As text, a number and a blank take two bytes at least.
static size_t most_numbers_left(const ply_parser *parser)
{
    size_t left = parser->reader->bytes.size - (size_t)(position_of(parser) - parser->reader->bytes.data);
    return parser->file->is_text ? (left + 1) / 2 : left;
}

static bool read_list(ply_parser *parser, const lr_ply_element *element, lr_ply_property *property, size_t row)
{
    uint8_t bytes[sizeof(double)];
    if (!read_numbers(parser, element, property, property->length_type, bytes, 1)) return false;
    double length = lr_ply_number(bytes, property->length_type);
    if (!(length >= 0) || length != floor(length))
        return fail(parser, "a list of '%s' has the length %g", property->name, length);
    if (length > (double)most_numbers_left(parser)) return fail_as_cut(parser, element);
    size_t count = (size_t)length, used = property->values.count, size = count * lr_scalar_size(property->type);
    if (!LR_RESIZE(parser->reader->context, &property->values, used + size))
        return lr_fail_memory(parser->reader->error);
    property->ends[row] = (row ? property->ends[row - 1] : 0) + count;
    return !count || read_numbers(parser, element, property, property->type, property->values.items + used, count);
}

static bool read_row(ply_parser *parser, const lr_ply_element *element, size_t row, uint8_t *to)
{
    if (parser->file->is_text && !find_next_word(parser)) return fail_as_cut(parser, element);
    for (size_t i = 0; i < element->properties.count; i++) {
        lr_ply_property *property = &element->properties.items[i];
        if (property->is_list ? !read_list(parser, element, property, row)
                              : !read_numbers(parser, element, property, property->type, to + property->offset, 1))
            return false;
    }
    if (parser->file->is_text && lr_line_has_more(&parser->line)) {
        lr_reader_warn(parser->reader, LR_ERROR_DAMAGED, "numbers that the header does not list for '%s' are left out",
                       element->name);
        parser->line.start = parser->line.end;
    }
    return lr_report_position(parser->reader, &parser->reported, position_of(parser));
}

static bool read_rows(ply_parser *parser, lr_ply_element *element)
{
    lr_arena *arena = &parser->file->arena;
    if (!element->properties.count) return true;
    if (element->count > most_numbers_left(parser) / element->properties.count) return fail_as_cut(parser, element);
    bool is_usable_as_it_is = !parser->file->is_text && !parser->cursor.swapped;
    for (size_t i = 0; i < element->properties.count; i++) {
        lr_ply_property *property = &element->properties.items[i];
        is_usable_as_it_is &= !property->is_list;
        if (property->is_list && !(property->ends = lr_arena_allocate(arena, element->count, sizeof *property->ends)))
            return lr_fail_memory(parser->reader->error);
    }
    if (is_usable_as_it_is)
        return (element->rows = lr_cursor_take(&parser->cursor, element->count, element->row_size)) ||
               fail_as_cut(parser, element);
    uint8_t *rows = lr_arena_allocate(arena, element->count, element->row_size);
    if (!(element->rows = rows)) return lr_fail_memory(parser->reader->error);
    for (size_t row = 0; row < element->count; row++)
        if (!read_row(parser, element, row, rows + row * element->row_size)) return false;
    return true;
}

// Makes doubles of the properties whose text did not fit, and lays the row out anew. False if there are none.
static bool widen_properties(lr_reader *reader, lr_ply_element *element)
{
    bool any = false;
    element->row_size = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        lr_ply_property *property = &element->properties.items[i];
        if (property->widened) {
            lr_reader_warn(reader, LR_ERROR_DAMAGED,
                           "'%s' of '%s' has numbers that no %s holds, so it is read as double", property->name,
                           element->name, lr_ply_type_names[property->type]);
            property->type = LR_DOUBLE;
            any = true;
        }
        property->offset = element->row_size;
        if (!property->is_list) element->row_size += lr_scalar_size(property->type);
    }
    return any;
}

static bool read_element_data(ply_parser *parser, lr_ply_element *element)
{
    ply_parser start = *parser;
    if (!read_rows(parser, element)) return false;
    if (!widen_properties(parser->reader, element)) return true;
    parser->lines = start.lines;
    parser->line = start.line;
    for (size_t i = 0; i < element->properties.count; i++) element->properties.items[i].values.count = 0;
    return read_rows(parser, element);
}

// Some writers end binary data with a new line.
static bool has_more_data(ply_parser *parser)
{
    if (parser->file->is_text) return find_next_word(parser);
    const lr_cursor *cursor = &parser->cursor;
    return lr_line_has_more(&(lr_text_span){(const char *)cursor->next, (const char *)cursor->end});
}

bool lr_parse_ply(lr_ply_file *file)
{
    lr_reader *reader = file->reader;
    ply_parser parser = {file, reader, .lines = lr_lines_of(reader->bytes, false)};
    // Binary data would mislead the guess at what ends a line.
    if (lr_bytes_start_with(reader->bytes, "ply\r") && !lr_bytes_start_with(reader->bytes, "ply\r\n"))
        parser.lines.newline = '\r';
    if (!read_header(&parser)) return false;
    parser.line = (lr_text_span){parser.lines.rest.start, parser.lines.rest.start};
    if (!file->is_text)
        parser.cursor = (lr_cursor){reader->bytes.data, (const uint8_t *)parser.line.start,
                                    reader->bytes.data + reader->bytes.size, .swapped = parser.cursor.swapped};
    for (size_t i = 0; i < file->elements.count; i++)
        if (!read_element_data(&parser, &file->elements.items[i])) return false;
    if (has_more_data(&parser))
        lr_reader_warn(reader, LR_ERROR_DAMAGED, "the data after what the header counts is left out");
    return true;
}

void lr_free_ply(lr_ply_file *file)
{
    lr_context *context = file->reader->context;
    for (size_t e = 0; e < file->elements.count; e++) {
        lr_ply_element *element = &file->elements.items[e];
        for (size_t i = 0; i < element->properties.count; i++)
            LR_LIST_FREE(context, &element->properties.items[i].values);
        LR_LIST_FREE(context, &element->properties);
    }
    LR_LIST_FREE(context, &file->elements);
    LR_LIST_FREE(context, &file->textures);
    LR_LIST_FREE(context, &file->comments);
    lr_arena_free(&file->arena);
}
