// Words, strings, numbers and blocks, in either spelling.
#include "formats/osg/codecs/write/output.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>

void lr_osg_put_bytes(lr_osg_output *out, const void *bytes, size_t size)
{
    lr_byte_list *list = out->bytes;
    if (!size || out->document->failed) return;
    if (!LR_RESERVE(out->document->arena.context, list, list->count + size)) {
        out->document->failed = true;
        return;
    }
    memcpy(list->items + list->count, bytes, size);
    list->count += size;
}

void lr_osg_end_line(lr_osg_output *out)
{
    if (out->within_line) lr_osg_put_bytes(out, "\n", 1);
    out->within_line = false;
}

void lr_osg_put_word(lr_osg_output *out, const char *word, size_t length)
{
    // Indentation stops growing, so that a deep chain stays linear in size.
    static const char spaces[] = "                                                                ";
    if (!out->dialect.text)
        lr_osg_put_integer(out, NULL, (int64_t)length);
    else
        lr_osg_put_bytes(out, spaces, out->within_line ? 1 : LR_MIN(2 * out->blocks.count, sizeof spaces - 1));
    lr_osg_put_bytes(out, word, length);
    out->within_line = out->dialect.text;
}

void lr_osg_put_label(lr_osg_output *out, const char *label)
{
    if (out->dialect.text) lr_osg_put_word(out, label, strlen(label));
}

void lr_osg_put_bare(lr_osg_output *out, const char *word)
{
    if (out->dialect.text && !*word) word = "_";
    size_t length = strlen(word);
    lr_osg_put_word(out, word, length);
    if (!out->dialect.text || out->document->failed) return;
    for (uint8_t *end = out->bytes->items + out->bytes->count, *c = end - length; c < end; c++)
        if (*c <= ' ' || *c == '}' || *c == '{') *c = '_';
}

void lr_osg_put_string(lr_osg_output *out, lr_osg_value string)
{
    const char *text = lr_osg_string(string);
    if (!out->dialect.text) {
        lr_osg_put_word(out, text, strlen(text));
        return;
    }
    lr_osg_put_word(out, "\"", 1);
    while (*text) {
        size_t plain = strcspn(text, "\"\\\r");
        lr_osg_put_bytes(out, text, plain);
        text += plain;
        if (*text) lr_osg_put_bytes(out, (char[]){'\\', *text++}, 2);
    }
    lr_osg_put_bytes(out, "\"", 1);
}

static bool put_name(lr_osg_output *out, const char *names, int64_t value)
{
    for (lr_osg_name name = {.rest = names, .value = -1}; lr_osg_next_name(&name);)
        if ((uint32_t)name.value == (uint32_t)value) return lr_osg_put_word(out, name.text, name.length), true;
    return false;
}

static bool put_flags(lr_osg_output *out, const char *names, int64_t value)
{
    if (put_name(out, names, value)) return true;
    bool first = true;
    for (lr_osg_name name = {.rest = names, .value = -1}; lr_osg_next_name(&name);) {
        if (!name.value || (name.value & value) != name.value) continue;
        if (first)
            lr_osg_put_word(out, name.text, name.length);
        else
            lr_osg_put_bytes(out, "|", 1), lr_osg_put_bytes(out, name.text, name.length);
        first = false;
    }
    return !first;
}

// OpenSceneGraph reads no "inf" or "nan", but takes an overflow as infinity.
static size_t format_real(char text[LR_NUMBER_TEXT_SIZE], lr_osg_kind kind, double number)
{
    if (isinf(number)) return lr_print(text, LR_NUMBER_TEXT_SIZE, "%s", number < 0 ? "-1e999" : "1e999");
    return kind == LR_OSG_FLOAT ? lr_format_float(text, (float)number) : lr_format_double(text, number);
}

void lr_osg_put_number(lr_osg_output *out, const lr_osg_step *step, double number)
{
    char text[LR_NUMBER_TEXT_SIZE];
    if (!out->dialect.text) {
        lr_osg_store_number(step->kind, number, text);
        lr_osg_put_bytes(out, text, lr_osg_size_of(step->kind));
        return;
    }
    int64_t integer = step->kind >= LR_OSG_FLOAT ? 0 : lr_osg_integer(lr_osg_of_number(number), 0);
    if (step->spelling == LR_OSG_SPELL_NAME && put_name(out, step->text, integer)) return;
    if (step->spelling == LR_OSG_SPELL_FLAGS && put_flags(out, step->text, integer)) return;
    if (step->spelling == LR_OSG_SPELL_BOOL)
        lr_osg_put_label(out, integer ? "TRUE" : "FALSE");
    else if (step->spelling == LR_OSG_SPELL_HEX)
        lr_osg_put_word(out, text, lr_print(text, sizeof text, "0x%x", (uint32_t)integer));
    else
        lr_osg_put_word(out, text,
                        format_real(text, step->kind, step->kind >= LR_OSG_FLOAT ? number : (double)integer));
}

void lr_osg_put_bool(lr_osg_output *out, bool value)
{
    static const lr_osg_step step = {.kind = LR_OSG_UINT8, .spelling = LR_OSG_SPELL_BOOL};
    lr_osg_put_number(out, &step, value);
}

void lr_osg_put_integer(lr_osg_output *out, const char *label, int64_t value)
{
    char text[LR_NUMBER_TEXT_SIZE];
    if (!out->dialect.text) {
        lr_osg_put_bytes(out, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
        return;
    }
    if (label) lr_osg_end_line(out), lr_osg_put_label(out, label);
    lr_osg_put_word(out, text, lr_format_double(text, (double)value));
}

static size_t size_bytes(const lr_osg_output *out) { return out->dialect.version >= 149 ? 8 : 4; }

void lr_osg_put_open(lr_osg_output *out)
{
    lr_osg_put_label(out, "{");
    lr_osg_end_line(out);
    if (!LR_PUSH(out->document->arena.context, &out->blocks, out->bytes->count)) out->document->failed = true;
    if (!out->dialect.text) lr_osg_put_bytes(out, &(uint64_t){0}, size_bytes(out));
}

void lr_osg_put_close(lr_osg_output *out)
{
    if (out->document->failed) return;
    size_t start = out->blocks.items[--out->blocks.count];
    uint64_t size = out->bytes->count - start;
    if (!out->dialect.text)
        memcpy(out->bytes->items + start, size_bytes(out) == 8 ? (void *)&size : &(uint32_t){(uint32_t)size},
               size_bytes(out));
    lr_osg_end_line(out);
    lr_osg_put_label(out, "}");
    lr_osg_end_line(out);
}
