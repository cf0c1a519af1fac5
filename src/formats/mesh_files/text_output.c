// Lines, numbers and names for text files.
#include "formats/mesh_files/text_output.h"

#include "base/number.h"
#include "base/text.h"
#include "image/image.h"

#include <string.h>

void lr_put_bytes(lr_text_output *text, const void *bytes, size_t size)
{
    text->failed |= !lr_append_bytes(text->context, &text->bytes, bytes, size);
}

void lr_put_line(lr_text_output *text, const char *format, ...)
{
    char line[2 * LR_MAX_FILE_NAME];
    va_list arguments;
    va_start(arguments, format);
    size_t length = lr_print_list(line, sizeof line, format, arguments);
    va_end(arguments);
    length = LR_MIN(length, sizeof line - 1);
    line[length++] = '\n';
    lr_put_bytes(text, line, length);
}

void lr_put_numbers(lr_text_output *text, const char *keyword, const double *numbers, int count, int precise)
{
    char line[8 + 6 * LR_NUMBER_TEXT_SIZE];
    size_t length = strlen(keyword);
    memcpy(line, keyword, length + 1);
    for (int i = 0; i < count; i++) {
        line[length++] = ' ';
        // Adding zero turns -0 into 0.
        length += i < precise ? lr_format_double(line + length, numbers[i] + 0.0)
                              : lr_format_float(line + length, (float)numbers[i] + 0.0f);
    }
    line[length++] = '\n';
    lr_put_bytes(text, line, length);
}

const char *lr_word_of_name(const char *name, char word[LR_WORD_SIZE])
{
    lr_copy_printable(word, LR_WORD_SIZE, name && *name ? name : "unnamed");
    for (char *c = word; *c; c++)
        if (strchr(" \\#\"", *c)) *c = '_';
    return word;
}

// No reader may take a part of it for another line, an option, a comment or padding.
static bool can_end_a_line(const char *name)
{
    for (const char *c = name; *c; c++) {
        bool starts_word = c == name || c[-1] == ' ';
        if ((uint8_t)*c < ' ' || (starts_word && (strchr("# \"", *c) || (*c == '-' && c[1] != ' ')))) return false;
        if (!c[1] && (*c == ' ' || *c == '\\')) return false;
    }
    return true;
}

const char *lr_image_name_for_line(lr_writer *writer, lr_image *image)
{
    const char *name = lr_writer_image(writer, image, true);
    if (!name || can_end_a_line(name)) return name;
    if (!image->path) {
        char *word = lr_arena_allocate(&writer->arena, LR_WORD_SIZE, 1);
        return word ? lr_word_of_name(name, word) : (lr_fail_memory(writer->error), NULL);
    }
    // An image that has no file of its own is copied, under a plain name.
    lr_image *copy = lr_image_load_memory(writer->context, image->stored->bytes, image->stored->size, writer->error);
    if (!copy) return NULL;
    name = lr_image_set_name(copy, name) ? lr_image_name_for_line(writer, copy) : (lr_fail_memory(writer->error), NULL);
    lr_release(copy);
    return name;
}
