// Reads objects and their fields, and gets past the classes and fields that the tables lack.
#include "formats/osg/codecs/read/input.h"

enum { REPORT_INTERVAL = 1 << 20 }; // Bytes.

static lr_osg_type *find_type(lr_osg_input *in, lr_osg_word name)
{
    lr_osg_type **recent = &in->recent_types[lr_osg_key_of(name.text, name.length) % LR_COUNT_OF(in->recent_types)];
    lr_osg_type *type = *recent;
    if (type && type->name_length == name.length && !memcmp(type->description.name, name.text, name.length))
        return type;
    if (!(type = lr_osg_type_named(in->document, name.text, name.length)))
        type = lr_osg_unknown_type(in->document, name.text, name.length);
    if (!type || (!type->stored && !lr_osg_type_choose_members(in->document, type, in->version, &in->schema)))
        return NULL;
    return *recent = type;
}

// Keeps a value, unless the constructor gives the same.
static inline void keep(lr_osg_input *in, const lr_osg_member *member, lr_osg_value value)
{
    bool initial = value.kind == LR_OSG_NUMBER
                       ? member->initial.kind <= LR_OSG_NUMBER && value.number == member->initial.number
                       : value.kind == LR_OSG_STRING && !value.count && !member->initial.kind;
    if (!value.kind || (initial && !member->field->kept)) return;
    value.key = member->initial.key;
    lr_osg_stack_push(in, value);
}

static void take_fields(lr_osg_input *in, lr_osg_object *object, size_t base)
{
    lr_osg_value fields = lr_osg_stack_take(in, base);
    object->values = fields.items;
    object->count = object->capacity = (uint16_t)fields.count;
}

static void warn_of_unknown_fields(lr_osg_input *in, lr_osg_type *type, lr_osg_word name)
{
    if (type->unknown || type->has_unknown_fields) return;
    type->has_unknown_fields = true;
    lr_reader_warn(in->reader, LR_ERROR_UNSUPPORTED, "%s: unknown fields are skipped%s%.*s", type->description.name,
                   name.length ? ", such as " : "", LR_OSG_QUOTED(name));
}

// NOLINTBEGIN(misc-no-recursion): lr_osg_read_object limits the depth.

// Binary
// ---------------------------------------------------------------------------------------------------------------

// Most fields are absent, empty or a small integer, so those never reach the general reader.
static void read_binary_fields(lr_osg_input *in, const lr_osg_type *type)
{
    lr_cursor *cursor = &in->cursor;
    for (const lr_osg_member *member = type->stored, *end = member + type->stored_count; member < end; member++) {
        if (member->guarded) {
            if (cursor->next < cursor->end && !*cursor->next) {
                cursor->next++;
                continue;
            }
            if (member->field->user) lr_cursor_u8(cursor);
        }
        int kind = member->layout.numbers == 1 && member->layout.contiguous ? member->layout.kind : LR_OSG_NOTHING;
        if (kind == LR_OSG_UINT8)
            keep(in, member, lr_osg_of_number(lr_cursor_u8(cursor)));
        else if (kind == LR_OSG_INT32)
            keep(in, member, lr_osg_of_number(lr_cursor_i32(cursor)));
        else if (kind == LR_OSG_UINT32)
            keep(in, member, lr_osg_of_number(lr_cursor_u32(cursor)));
        else if (member->blankable && lr_cursor_left(cursor) >= 4 && !memcmp(cursor->next, "\0\0\0", 4))
            cursor->next += 4;
        else
            keep(in, member, lr_osg_read_layout(in, &member->layout));
    }
}

// Runs after a guess at what some bytes hold. A wrong guess is no failure, and leaves the cursor where it stopped.
static bool forgive(lr_osg_input *in, const uint8_t *end)
{
    bool wrong = in->cursor.overrun;
    if (in->reader->error->code == LR_ERROR_LIMIT || in->reader->error->code == LR_ERROR_CANCELLED) return true;
    in->cursor.overrun = false;
    in->cursor.end = end;
    in->reader->error->code = LR_OK;
    return wrong;
}

static bool starts_object(const lr_osg_input *in)
{
    lr_cursor cursor = in->cursor;
    uint32_t length = lr_cursor_u32(&cursor);
    const uint8_t *name = length > 5 && length < 64 ? lr_cursor_take(&cursor, length, 1) : NULL;
    return name && !memcmp(name, "osg", 3) && memchr(name, ':', length);
}

// The rest of the file may refer to objects that lie among the unknown fields, so those are still read.
static void salvage_binary(lr_osg_input *in)
{
    const uint8_t *end = in->cursor.end;
    while (in->cursor.next < end && !lr_osg_stopped(in)) {
        if (!starts_object(in))
            in->cursor.next++;
        else
            lr_osg_read_object(in), forgive(in, end);
    }
}

static void read_binary_block(lr_osg_input *in, lr_osg_object *object, const uint8_t *block_end)
{
    const uint8_t *end = in->cursor.end;
    size_t base = in->stack.count;
    in->cursor.end = block_end;
    read_binary_fields(in, object->type);
    if (object->type->unknown && forgive(in, block_end)) in->stack.count = base;
    take_fields(in, object, base);
    if (in->cursor.overrun) {
        if (!in->reader->error->code)
            lr_fail(in->reader->error, LR_ERROR_DAMAGED, "an %s runs past its block", object->type->description.name);
        return;
    }
    if (in->cursor.next < block_end) warn_of_unknown_fields(in, object->type, (lr_osg_word){"", 0});
    salvage_binary(in);
    if (!in->cursor.overrun) in->cursor.end = end;
}

// Reads a block's size. NULL if the file has none.
static const uint8_t *read_block_end(lr_osg_input *in)
{
    if (!in->size_bytes) return NULL;
    uint64_t size = in->size_bytes == 8 ? lr_cursor_u64(&in->cursor) : lr_cursor_u32(&in->cursor);
    if (size < in->size_bytes + sizeof(uint32_t))
        lr_osg_reject(in, LR_ERROR_DAMAGED, "a block is too small for an object");
    else if (size - in->size_bytes > lr_cursor_left(&in->cursor))
        lr_osg_stop(in);
    return in->cursor.overrun ? NULL : in->cursor.next + (size - in->size_bytes);
}

// Text
// -----------------------------------------------------------------------------------------------------------------

// A Drawable has two fields named InitialBound, which the label after the brace tells apart.
static bool label_agrees(lr_osg_input *in, const lr_osg_member *member, lr_osg_word name)
{
    const lr_osg_step *first = member->layout.first;
    if (first->operation != LR_OSG_STEP_OPEN || first->next->operation != LR_OSG_STEP_LABEL) return true;
    in->cursor.next += name.length;
    bool agrees = lr_osg_accept(in, "{") && lr_osg_accept(in, first->next->text);
    in->cursor.next = (const uint8_t *)name.text;
    return agrees;
}

static bool is_spelled(const lr_osg_member *member, uint32_t key, lr_osg_word name)
{
    const lr_osg_field *field = member->field;
    return member->spelling_key == key && lr_osg_word_is(name, field->spelling ? field->spelling : field->name);
}

// Fields may come in any order. Those of the file's version are preferred, and the search starts at `*next`.
static const lr_osg_member *match_field(lr_osg_input *in, const lr_osg_type *type, lr_osg_word name, size_t *next)
{
    uint32_t key = lr_osg_key_of(name.text, name.length);
    for (size_t tried = 0, i = *next; tried < type->stored_count; tried++, i++) {
        if (i == type->stored_count) i = 0;
        if (!is_spelled(&type->stored[i], key, name) || !label_agrees(in, &type->stored[i], name)) continue;
        *next = i + 1;
        return &type->stored[i];
    }
    for (size_t i = 0; i < type->member_count; i++)
        if (is_spelled(&type->members[i], key, name)) return &type->members[i];
    return NULL;
}

static bool starts_text_object(lr_osg_input *in)
{
    lr_cursor before = in->cursor;
    lr_osg_word name = lr_osg_read_word(in);
    bool starts = memchr(name.text, ':', name.length) && lr_osg_accept(in, "{") && lr_osg_accept(in, "UniqueID");
    in->cursor = before;
    return starts;
}

// Passes over one word, string or block. What has a number is still read, since the rest of the file may refer to it.
static void salvage_text(lr_osg_input *in)
{
    size_t open = 0;
    do {
        if (lr_osg_accept(in, "{"))
            open++;
        else if (lr_osg_accept(in, "}"))
            open--;
        else if (starts_text_object(in))
            lr_osg_read_object(in);
        else if (lr_osg_word_is(lr_osg_peek(in), "ArrayID"))
            lr_osg_read_array(in);
        else if (lr_osg_word_is(lr_osg_peek(in), "ClassName"))
            lr_osg_read_image(in);
        else
            lr_osg_read_quoted(in);
    } while (open && !lr_osg_stopped(in));
}

// The later of two values of one field wins.
static void read_text_field(lr_osg_input *in, const lr_osg_member *member, size_t base)
{
    for (size_t i = base; i < in->stack.count; i++)
        if (in->stack.items[i].key == member->initial.key) in->stack.items[i] = in->stack.items[--in->stack.count];
    keep(in, member, lr_osg_read_layout(in, &member->layout));
}

// Stops before a closing brace, or without `whole` before any word that is no field.
static void read_text_fields(lr_osg_input *in, lr_osg_type *type, bool whole)
{
    size_t base = in->stack.count, next = 0;
    while (!lr_osg_stopped(in)) {
        lr_osg_word name = lr_osg_peek(in);
        if (lr_osg_word_is(name, "}")) return;
        const lr_osg_member *member = match_field(in, type, name, &next);
        if (member) {
            in->cursor.next += name.length;
            read_text_field(in, member, base);
        } else if (whole) {
            if (name.length < lr_cursor_left(&in->cursor)) warn_of_unknown_fields(in, type, name);
            salvage_text(in);
        } else {
            return;
        }
    }
}

// Either spelling
// ------------------------------------------------------------------------------------------------------

static void read_fields(lr_osg_input *in, lr_osg_object *object, lr_osg_type *type, bool whole)
{
    size_t base = in->stack.count;
    if (in->text)
        read_text_fields(in, type, whole);
    else
        read_binary_fields(in, type);
    take_fields(in, object, base);
}

static bool descend(lr_osg_input *in)
{
    if (lr_osg_stopped(in)) return false;
    return lr_reader_descend(in->reader) || lr_osg_stop(in);
}

void lr_osg_read_base_fields(lr_osg_input *in, lr_osg_object *object)
{
    lr_osg_type *type = find_type(in, (lr_osg_word){"osg::Object", 11});
    if (!type || !descend(in)) return;
    read_fields(in, object, type, false);
    lr_reader_ascend(in->reader);
}

// Reading is the first half of a load.
static void report_progress(lr_osg_input *in)
{
    size_t offset = lr_cursor_offset(&in->cursor);
    lr_reader_touch(in->reader, offset - in->reported);
    in->reported = offset;
    if (!lr_reader_progress(in->reader, offset, 2 * in->size)) lr_osg_stop(in);
}

static lr_osg_object *read_new_object(lr_osg_input *in, lr_osg_word name, uint32_t id, const uint8_t *block_end)
{
    if (in->cursor.next == block_end) {
        lr_reader_warn(in->reader, LR_ERROR_UNSUPPORTED,
                       "an %.*s is lost, since it lies within a class that cannot be read", LR_OSG_QUOTED(name));
        return NULL;
    }
    lr_osg_object *object = lr_osg_instance(in->document, find_type(in, name));
    if (object && object->type->unknown && !in->text && !block_end)
        lr_osg_reject(in, LR_ERROR_UNSUPPORTED,
                      "the class \"%.*s\" is unknown, and a file without block sizes allows no skipping",
                      LR_OSG_QUOTED(name));
    if (!object || !descend(in)) return NULL;
    lr_osg_register(in, &in->objects, id, object);
    if (lr_cursor_offset(&in->cursor) - in->reported > REPORT_INTERVAL) report_progress(in);
    if (block_end)
        read_binary_block(in, object, block_end);
    else
        read_fields(in, object, object->type, true);
    lr_reader_ascend(in->reader);
    return object;
}

lr_osg_object *lr_osg_read_object(lr_osg_input *in)
{
    lr_osg_word name = lr_osg_read_word(in);
    if (lr_osg_word_is(name, "NULL")) return NULL;
    const uint8_t *block_end = read_block_end(in);
    lr_osg_read_label(in, "{");
    uint32_t id = lr_osg_read_integer(in, "UniqueID");
    if (lr_osg_stopped(in)) return NULL;

    lr_osg_object *object = lr_osg_recall(&in->objects, id);
    if (!object)
        object = read_new_object(in, name, id, block_end);
    else if (block_end)
        in->cursor.next = block_end;
    while (in->text && !lr_osg_stopped(in) && !lr_osg_accept(in, "}")) salvage_text(in);
    return object;
}
// NOLINTEND(misc-no-recursion)
