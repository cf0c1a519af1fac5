// The state of reading one file, and its smallest parts, in either spelling.
//
// Failure is sticky: the cursor overruns, and every later read gives nothing.
#pragma once

#include "base/cursor.h"
#include "base/error.h"
#include "formats/osg/codecs/stream.h"
#include "formats/osg/document/type.h"

// Objects by the numbers that the file gives them, which are nearly always 1, 2, 3 and so on.
typedef struct lr_osg_registry {
    LR_LIST(lr_osg_object *) dense;
    lr_map sparse;
} lr_osg_registry;

typedef struct lr_osg_input {
    lr_cursor cursor;
    lr_osg_document *document;
    lr_context *context;
    lr_reader *reader; // An error of LR_OK after an overrun means that the input ended.
    size_t size;       // Of the whole input.
    size_t reported;   // The offset at the last report of progress.
    bool text;
    int version;
    size_t size_bytes; // Of a block's size: 0, 4 or 8.

    lr_dictionary schema;
    lr_osg_registry objects, arrays;
    LR_LIST(lr_osg_value) stack; // Fields and items whose owners are still being read.
    lr_osg_type *recent_types[64];
} lr_osg_input;

// Borrowed from the input, with no terminator.
typedef struct lr_osg_word {
    const char *text;
    size_t length;
} lr_osg_word;

static inline bool lr_osg_word_is(lr_osg_word word, const char *text)
{
    return word.length == strlen(text) && !memcmp(word.text, text, word.length);
}

// For "%.*s" in a message.
#define LR_OSG_QUOTED(word) (int)LR_MIN((word).length, 80), (word).text

static inline bool lr_osg_stopped(const lr_osg_input *in) { return in->cursor.overrun || in->document->failed; }

// For a failure whose error is filled already, or for the end of the input. Returns false.
static inline bool lr_osg_stop(lr_osg_input *in) { return lr_cursor_take(&in->cursor, SIZE_MAX, 1); }

// Only the first failure counts.
LR_PRINTF(3, 4) void lr_osg_reject(lr_osg_input *in, lr_error_code code, const char *format, ...);

// Text only. The next word is empty at the end of the input.
lr_osg_word lr_osg_peek(lr_osg_input *in);
bool lr_osg_accept(lr_osg_input *in, const char *word);
void lr_osg_expect(lr_osg_input *in, const char *word);

// A word, or a string with its escapes still in it.
lr_osg_word lr_osg_read_word(lr_osg_input *in);
lr_osg_word lr_osg_read_quoted(lr_osg_input *in);
lr_osg_value lr_osg_read_string(lr_osg_input *in);

// `label` is the word before it in text, or NULL.
uint32_t lr_osg_read_integer(lr_osg_input *in, const char *label);
uint32_t lr_osg_read_named(lr_osg_input *in, const char *names);
bool lr_osg_read_bool(lr_osg_input *in);

// Stores the step's numbers as `kind`, one after another.
void lr_osg_read_numbers(lr_osg_input *in, const lr_osg_step *step, lr_osg_kind kind, uint8_t *numbers);

// Numbers that are all of one kind, with nothing between them. Binary ones stay in the input where they can.
lr_osg_value lr_osg_read_packed(lr_osg_input *in, lr_osg_kind kind, size_t count);

static inline void lr_osg_read_label(lr_osg_input *in, const char *label)
{
    if (in->text) lr_osg_expect(in, label);
}

static inline void lr_osg_open_block(lr_osg_input *in)
{
    if (in->text)
        lr_osg_expect(in, "{");
    else
        lr_cursor_take(&in->cursor, in->size_bytes, 1);
}

static inline void lr_osg_close_block(lr_osg_input *in) { lr_osg_read_label(in, "}"); }

static inline void lr_osg_stack_push(lr_osg_input *in, lr_osg_value value)
{
    if (!LR_PUSH(in->context, &in->stack, value)) in->document->failed = true;
}

// Moves what lies above `base` into the document, as a list.
lr_osg_value lr_osg_stack_take(lr_osg_input *in, size_t base);

lr_osg_object *lr_osg_recall(const lr_osg_registry *registry, uint32_t id);
void lr_osg_register(lr_osg_input *in, lr_osg_registry *registry, uint32_t id, lr_osg_object *object);

// From values.c.
lr_osg_value lr_osg_read_layout(lr_osg_input *in, const lr_osg_sequence *layout);

// From objects.c. The second reads the fields of osg::Object alone, as they follow an image.
lr_osg_object *lr_osg_read_object(lr_osg_input *in);
void lr_osg_read_base_fields(lr_osg_input *in, lr_osg_object *object);

// From parts.c.
lr_osg_object *lr_osg_read_image(lr_osg_input *in);
lr_osg_object *lr_osg_read_array(lr_osg_input *in);
lr_osg_object *lr_osg_read_slot(lr_osg_input *in);
lr_osg_object *lr_osg_read_primitive(lr_osg_input *in);
