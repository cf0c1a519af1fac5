// Building the lines of a text file.
#pragma once

#include "formats/format.h"

// Start one with its context. The caller frees the bytes.
typedef struct lr_text_output {
    lr_context *context;
    lr_byte_list bytes;
    bool failed; // Memory ran out.
} lr_text_output;

static inline lr_bytes lr_bytes_of_output(const lr_text_output *text)
{
    return (lr_bytes){text->bytes.items, text->bytes.count};
}

void lr_put_bytes(lr_text_output *text, const void *bytes, size_t size);
LR_PRINTF(2, 3) void lr_put_line(lr_text_output *text, const char *format, ...);

// A line of a short keyword and up to six numbers, of which the first `precise` keep the digits of a double.
void lr_put_numbers(lr_text_output *text, const char *keyword, const double *numbers, int count, int precise);

// One word, which can neither end the line nor continue it. Returns `word`.
enum { LR_WORD_SIZE = 1024 };
const char *lr_word_of_name(const char *name, char word[LR_WORD_SIZE]);

// lr_writer_image, for a name that ends a line. It keeps the bytes that the file's name has on disk.
const char *lr_image_name_for_line(lr_writer *writer, lr_image *image);
