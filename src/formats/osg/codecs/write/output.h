// The state of writing one file, and its smallest parts, in either spelling. Running out of memory sets the
// document's `failed`.
#pragma once

#include "formats/osg/codecs/stream.h"
#include "formats/osg/document/type.h"

typedef struct lr_osg_output {
    lr_osg_document *document;
    lr_osg_dialect dialect;
    lr_byte_list *bytes;
    LR_LIST(size_t) blocks; // Where each open block starts.
    uint32_t object_count, array_count;
    int depth;
    bool too_deep;
    bool within_line;
} lr_osg_output;

void lr_osg_put_bytes(lr_osg_output *out, const void *bytes, size_t size);
void lr_osg_put_word(lr_osg_output *out, const char *word, size_t length);

// A word from the scene: text cannot spell one that is empty or has spaces, so those become underscores.
void lr_osg_put_bare(lr_osg_output *out, const char *word);
void lr_osg_put_string(lr_osg_output *out, lr_osg_value string);
void lr_osg_put_number(lr_osg_output *out, const lr_osg_step *step, double number);
void lr_osg_put_bool(lr_osg_output *out, bool value);

// In text, a label that is not NULL starts a line.
void lr_osg_put_integer(lr_osg_output *out, const char *label, int64_t value);

void lr_osg_put_open(lr_osg_output *out);
void lr_osg_put_close(lr_osg_output *out);

// These two write nothing in binary.
void lr_osg_put_label(lr_osg_output *out, const char *label);
void lr_osg_end_line(lr_osg_output *out);
