// Words, strings and numbers, in either spelling.
#include "formats/osg/codecs/read/input.h"

#include "base/number.h"

void lr_osg_reject(lr_osg_input *in, lr_error_code code, const char *format, ...)
{
    if (in->cursor.overrun) return;
    va_list arguments;
    va_start(arguments, format);
    lr_fail_with_list(in->reader->error, code, format, arguments);
    va_end(arguments);
    lr_osg_stop(in);
}

static inline const char *skip_space(const char *next, const char *end)
{
    while (next < end && (uint8_t)*next <= ' ') next++;
    return next;
}

static inline const char *skip_word(const char *next, const char *end)
{
    while (next < end && (uint8_t)*next > ' ') next++;
    return next;
}

lr_osg_word lr_osg_peek(lr_osg_input *in)
{
    const char *end = (const char *)in->cursor.end, *start = skip_space((const char *)in->cursor.next, end);
    in->cursor.next = (const uint8_t *)start;
    return (lr_osg_word){start, (size_t)(skip_word(start, end) - start)};
}

bool lr_osg_accept(lr_osg_input *in, const char *word)
{
    lr_osg_word next = lr_osg_peek(in);
    if (!lr_osg_word_is(next, word)) return false;
    in->cursor.next += next.length;
    return true;
}

static void reject_word(lr_osg_input *in, const char *wanted)
{
    lr_osg_word found = lr_osg_peek(in);
    if (found.length == lr_cursor_left(&in->cursor))
        lr_osg_stop(in);
    else
        lr_osg_reject(in, LR_ERROR_DAMAGED, "expected %s, found \"%.*s\"", wanted, LR_OSG_QUOTED(found));
}

void lr_osg_expect(lr_osg_input *in, const char *word)
{
    if (!lr_osg_accept(in, word)) reject_word(in, word);
}

lr_osg_word lr_osg_read_word(lr_osg_input *in)
{
    size_t length = in->text ? LR_MAX(lr_osg_peek(in).length, 1) : lr_cursor_u32(&in->cursor);
    const char *text = (const char *)lr_cursor_take(&in->cursor, length, 1);
    return text ? (lr_osg_word){text, length} : (lr_osg_word){"", 0};
}

lr_osg_word lr_osg_read_quoted(lr_osg_input *in)
{
    const char *end = (const char *)in->cursor.end, *start = skip_space((const char *)in->cursor.next, end);
    if (!in->text || start == end || *start != '"') return lr_osg_read_word(in);
    const char *next = ++start;
    while (next < end && *next != '"') next += *next == '\\' && next + 1 < end ? 2 : 1;
    in->cursor.next = (const uint8_t *)next;
    lr_cursor_take(&in->cursor, 1, 1);
    return (lr_osg_word){start, (size_t)(next - start)};
}

lr_osg_value lr_osg_read_string(lr_osg_input *in)
{
    lr_osg_word word = lr_osg_read_quoted(in);
    if (!word.length) return (lr_osg_value){.kind = LR_OSG_STRING, .string = ""};
    bool escaped = in->text && word.text[-1] == '"';
    char *text = lr_osg_allocate(in->document, word.length + 1, 1);
    if (!text) return (lr_osg_value){0};
    uint32_t length = 0;
    for (size_t i = 0; i < word.length; i++) {
        bool has_next = escaped && i + 1 < word.length;
        if (has_next && (word.text[i] == '\\' || (word.text[i] == '\r' && word.text[i + 1] == '\n'))) i++;
        text[length++] = word.text[i];
    }
    text[length] = 0;
    return (lr_osg_value){.kind = LR_OSG_STRING, .count = length, .string = text};
}

// What follows the number within its word is passed over, as in "1.#INF" from Windows.
static inline double parse_number(lr_osg_input *in, bool real)
{
    const char *end = (const char *)in->cursor.end, *start = skip_space((const char *)in->cursor.next, end);
    double number = 0;
    int64_t integer = 0;
    const char *next = real ? lr_parse_real(start, end, &number) : lr_parse_integer(start, end, &integer);
    if (!next) return reject_word(in, "a number"), 0;
    in->cursor.next = (const uint8_t *)skip_word(next, end);
    return real ? number : (double)(integer < 0 ? (int64_t)(int32_t)integer : (int64_t)(uint32_t)integer);
}

static int64_t value_of_name(lr_osg_input *in, const char *names, lr_osg_word word)
{
    int64_t value = 0;
    if (!lr_osg_name_value(in->document, names, word.text, word.length, &value) && lr_cursor_left(&in->cursor))
        lr_reader_warn(in->reader, LR_ERROR_DAMAGED, "the unknown name \"%.*s\" is taken as 0", LR_OSG_QUOTED(word));
    return value;
}

uint32_t lr_osg_read_named(lr_osg_input *in, const char *names)
{
    return in->text ? (uint32_t)value_of_name(in, names, lr_osg_read_word(in)) : lr_cursor_u32(&in->cursor);
}

static uint32_t parse_flags(lr_osg_input *in, const char *names)
{
    // OpenSceneGraph writes no word at all for no flags, so the next field's name may come instead.
    const uint8_t *line = in->cursor.next;
    lr_osg_word rest = lr_osg_peek(in);
    if (memchr(line, '\n', (size_t)(in->cursor.next - line))) return 0;
    in->cursor.next += rest.length;
    uint32_t flags = 0;
    while (rest.length) {
        const char *bar = memchr(rest.text, '|', rest.length);
        lr_osg_word name = {rest.text, bar ? (size_t)(bar - rest.text) : rest.length};
        flags |= (uint32_t)value_of_name(in, names, name);
        rest = (lr_osg_word){rest.text + name.length + !!bar, rest.length - name.length - !!bar};
    }
    return flags;
}

uint32_t lr_osg_read_integer(lr_osg_input *in, const char *label)
{
    if (!in->text) return lr_cursor_u32(&in->cursor);
    if (label) lr_osg_expect(in, label);
    return (uint32_t)(int64_t)parse_number(in, false);
}

bool lr_osg_read_bool(lr_osg_input *in)
{
    if (!in->text) return lr_cursor_u8(&in->cursor);
    if (lr_osg_accept(in, "TRUE")) return true;
    if (!lr_osg_accept(in, "FALSE")) reject_word(in, "TRUE or FALSE");
    return false;
}

static double read_number(lr_osg_input *in, const lr_osg_step *step)
{
    uint8_t bytes[8] = {0};
    if (!in->text)
        lr_cursor_read(&in->cursor, bytes, 1, lr_osg_size_of(step->kind));
    else if (step->kind >= LR_OSG_FLOAT)
        lr_osg_store_number(step->kind, parse_number(in, true), bytes);
    else if (step->spelling == LR_OSG_SPELL_BOOL)
        return lr_osg_read_bool(in);
    else if (step->spelling == LR_OSG_SPELL_FLAGS)
        return parse_flags(in, step->text);
    else if (step->spelling == LR_OSG_SPELL_NAME)
        lr_osg_store_number(step->kind, lr_osg_read_named(in, step->text), bytes);
    else
        lr_osg_store_number(step->kind, parse_number(in, false), bytes);
    return lr_osg_number(lr_osg_of_packed(step->kind, bytes, 1), 0);
}

void lr_osg_read_numbers(lr_osg_input *in, const lr_osg_step *step, lr_osg_kind kind, uint8_t *numbers)
{
    size_t size = lr_osg_size_of(kind);
    if (!in->text && kind == step->kind && lr_cursor_read(&in->cursor, numbers, step->count, size)) return;
    for (size_t i = 0; i < step->count; i++) lr_osg_store_number(kind, read_number(in, step), numbers + i * size);
}

static void parse_packed(lr_osg_input *in, lr_osg_kind kind, size_t count, uint8_t *numbers)
{
    size_t size = lr_osg_size_of(kind);
    for (size_t i = 0; i < count && !in->cursor.overrun; i++) {
        if (kind == LR_OSG_FLOAT)
            ((float *)(void *)numbers)[i] = (float)parse_number(in, true);
        else
            lr_osg_store_number(kind, parse_number(in, kind == LR_OSG_DOUBLE), numbers + i * size);
    }
}

lr_osg_value lr_osg_read_packed(lr_osg_input *in, lr_osg_kind kind, size_t count)
{
    size_t size = lr_osg_size_of(kind);
    if (count > UINT32_MAX || count > lr_cursor_left(&in->cursor) / (in->text ? 2 : size)) {
        lr_osg_stop(in);
        return (lr_osg_value){0};
    }
    if (!in->text && (!in->cursor.swapped || size == 1))
        return lr_osg_of_packed(kind, lr_cursor_take(&in->cursor, count, size), (uint32_t)count);
    uint8_t *numbers = lr_osg_allocate(in->document, count, size);
    if (!numbers) return (lr_osg_value){0};
    if (in->text)
        parse_packed(in, kind, count, numbers);
    else
        lr_cursor_read(&in->cursor, numbers, count, size);
    return in->cursor.overrun ? (lr_osg_value){0} : lr_osg_of_packed(kind, numbers, (uint32_t)count);
}

lr_osg_value lr_osg_stack_take(lr_osg_input *in, size_t base)
{
    size_t count = in->stack.count - base;
    in->stack.count = base;
    return count ? lr_osg_of_list(in->document, in->stack.items + base, count) : (lr_osg_value){0};
}

lr_osg_object *lr_osg_recall(const lr_osg_registry *registry, uint32_t id)
{
    if (id < registry->dense.count && registry->dense.items[id]) return registry->dense.items[id];
    const lr_map_value *found = registry->sparse.count ? lr_map_find(&registry->sparse, id) : NULL;
    return found ? found->pointer : NULL;
}

void lr_osg_register(lr_osg_input *in, lr_osg_registry *registry, uint32_t id, lr_osg_object *object)
{
    enum { LONGEST_GAP = 16 };
    if (id > registry->dense.count + LONGEST_GAP) {
        lr_map_value *slot = lr_map_insert(in->context, &registry->sparse, id);
        if (slot)
            slot->pointer = object;
        else
            in->document->failed = true;
    } else if (LR_RESERVE(in->context, &registry->dense, (size_t)id + 1)) {
        while (registry->dense.count <= id) registry->dense.items[registry->dense.count++] = NULL;
        registry->dense.items[id] = object;
    } else {
        in->document->failed = true;
    }
}
