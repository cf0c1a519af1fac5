// Checks that a file is whole before Assimp sees it. Assimp hangs on a cut PLY file, and takes a cut STL one as whole.
#include "base/cursor.h"
#include "base/number.h"
#include "formats/assimp/library.h"

enum { MOST_ELEMENTS = 32, MOST_PROPERTIES = 256 };

typedef struct ply_element {
    int64_t count;
    size_t property_count;
    struct {
        uint8_t length_size; // 0 unless it is a list.
        uint8_t size;
    } properties[MOST_PROPERTIES];
} ply_element;

typedef struct ply {
    lr_cursor cursor;
    bool text, big_endian;
    size_t element_count;
    ply_element elements[MOST_ELEMENTS];
} ply;

// Empty at the end of the line.
static lr_bytes next_word(lr_cursor *cursor)
{
    while (cursor->next < cursor->end && *cursor->next <= ' ' && *cursor->next != '\n') cursor->next++;
    const uint8_t *start = cursor->next;
    while (cursor->next<cursor->end && * cursor->next> ' ') cursor->next++;
    return (lr_bytes){start, (size_t)(cursor->next - start)};
}

static void next_line(lr_cursor *cursor)
{
    while (lr_cursor_u8(cursor) != '\n' && !cursor->overrun) continue;
}

static bool is(lr_bytes word, const char *text) { return word.size == strlen(text) && lr_bytes_start_with(word, text); }

// Negative if it is none.
static int64_t count_of(lr_bytes word)
{
    int64_t count;
    const char *text = (const char *)word.data;
    return lr_parse_integer(text, text + word.size, &count) == text + word.size ? count : -1;
}

static uint8_t size_of_type(lr_bytes word)
{
    static const char *const names[] = {"char", "uchar", "int8",  "uint8",  "short", "ushort",  "int16",  "uint16",
                                        "int",  "uint",  "int32", "uint32", "float", "float32", "double", "float64"};
    for (size_t i = 0; i < LR_COUNT_OF(names); i++)
        if (is(word, names[i])) return i < 4 ? 1 : i < 8 ? 2 : i < 14 ? 4 : 8;
    return 0;
}

static bool add_property(ply *file)
{
    ply_element *element = file->element_count ? &file->elements[file->element_count - 1] : NULL;
    if (!element || element->property_count == MOST_PROPERTIES) return false;
    lr_bytes type = next_word(&file->cursor);
    bool list = is(type, "list");
    uint8_t length_size = list ? size_of_type(next_word(&file->cursor)) : 0;
    uint8_t size = size_of_type(list ? next_word(&file->cursor) : type);
    element->properties[element->property_count].length_size = length_size;
    element->properties[element->property_count++].size = size;
    return size && (!list || (length_size && length_size <= 4)) && next_word(&file->cursor).size;
}

static bool read_header(ply *file)
{
    lr_cursor *cursor = &file->cursor;
    for (next_line(cursor); !cursor->overrun; next_line(cursor)) {
        lr_bytes keyword = next_word(cursor);
        if (is(keyword, "end_header")) return next_line(cursor), true;
        if (is(keyword, "format")) {
            lr_bytes format = next_word(cursor);
            file->text = is(format, "ascii");
            file->big_endian = is(format, "binary_big_endian");
        } else if (is(keyword, "element")) {
            if (file->element_count == MOST_ELEMENTS || !next_word(cursor).size) return false;
            file->elements[file->element_count++].count = count_of(next_word(cursor));
        } else if (is(keyword, "property") && !add_property(file)) {
            return false;
        }
    }
    return false;
}

static bool skip_text_record(lr_cursor *cursor, const ply_element *element)
{
    while (cursor->next < cursor->end && *cursor->next <= ' ') cursor->next++;
    for (size_t i = 0; i < element->property_count; i++) {
        int64_t count = element->properties[i].length_size ? count_of(next_word(cursor)) : 1;
        while (count > 0 && next_word(cursor).size) count--;
        if (count) return false;
    }
    while (next_word(cursor).size) continue;
    return true;
}

static bool skip_binary_record(ply *file, const ply_element *element)
{
    for (size_t i = 0; i < element->property_count; i++) {
        size_t length_size = element->properties[i].length_size, count = length_size ? 0 : 1;
        for (size_t k = 0; k < length_size; k++)
            count |= (size_t)lr_cursor_u8(&file->cursor) << 8 * (file->big_endian ? length_size - 1 - k : k);
        lr_cursor_take(&file->cursor, count, element->properties[i].size);
    }
    return !file->cursor.overrun;
}

static bool skip_body(ply *file)
{
    for (const ply_element *element = file->elements; element < file->elements + file->element_count; element++) {
        if (element->count < 0 || (element->count && !element->property_count)) return false;
        for (int64_t i = 0; i < element->count; i++)
            if (!(file->text ? skip_text_record(&file->cursor, element) : skip_binary_record(file, element)))
                return false;
    }
    return true;
}

bool lr_check_ply(lr_reader *reader)
{
    ply file = {.cursor = lr_cursor_over(reader->bytes)};
    if (read_header(&file) && skip_body(&file)) return true;
    lr_fail(reader->error, LR_ERROR_DAMAGED, "the file is cut short, or does not match its PLY header");
    return lr_error_at(reader->error, "byte", lr_cursor_offset(&file.cursor));
}

bool lr_check_stl(lr_reader *reader)
{
    enum { HEADER_SIZE = 80, FACET_SIZE = 50, LONGEST_LAST_LINE = 1024 };
    lr_cursor cursor = lr_cursor_over(reader->bytes);
    lr_cursor_take(&cursor, HEADER_SIZE, 1);
    if (lr_cursor_take(&cursor, lr_cursor_u32(&cursor), FACET_SIZE)) return true;
    size_t size = LR_MIN(reader->bytes.size, LONGEST_LAST_LINE);
    if (memmem(reader->bytes.data + reader->bytes.size - size, size, "endsolid", strlen("endsolid"))) return true;
    return lr_fail(reader->error, LR_ERROR_DAMAGED, "the file is cut short, or is not STL");
}
