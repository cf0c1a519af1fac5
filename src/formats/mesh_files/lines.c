// Lines, words and numbers.
#include "formats/mesh_files/lines.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

lr_text_lines lr_lines_of(lr_bytes text, bool continued)
{
    enum { END_OF_FILE_MARK = 0x1A, BLOCK_SIZE = 512, SAMPLE_SIZE = 1 << 16 };
    const char *start = (const char *)text.data, *end = start + text.size;
    // Some writers pad the last block. More zeros than that are data that was lost.
    for (int i = 1; i < BLOCK_SIZE && end > start && (end[-1] == 0 || end[-1] == END_OF_FILE_MARK); i++) end--;
    size_t sample = LR_MIN(text.size, SAMPLE_SIZE);
    bool old_mac = sample && !memchr(start, '\n', sample) && memchr(start, '\r', sample - 1);
    return (lr_text_lines){{start, end}, .newline = old_mac ? '\r' : '\n', .continued = continued};
}

bool lr_is_continuation(const char *at, const char *end)
{
    for (at++; at < end && (*at == ' ' || *at == '\t');) at++;
    return at == end || *at == '\r' || *at == '\n';
}

static lr_text_span take_single_line(lr_text_lines *lines)
{
    lr_text_span line = lines->rest;
    const char *newline = memchr(line.start, lines->newline, (size_t)(line.end - line.start));
    lines->rest.start = newline ? newline + 1 : line.end;
    lines->number++;
    if (newline) line.end = newline;
    while (line.start < line.end && lr_is_blank(*line.start)) line.start++;
    while (line.start < line.end && lr_is_blank(line.end[-1])) line.end--;
    return line;
}

// After a byte past ASCII, the backslash's byte is the second half of a character in GBK or Shift JIS.
static bool ends_in_backslash(lr_text_span line)
{
    return line.start < line.end && line.end[-1] == '\\' && (line.end - line.start < 2 || (uint8_t)line.end[-2] < 0x80);
}

bool lr_take_line(lr_text_lines *lines, lr_text_span *line)
{
    if (lr_span_is_empty(lines->rest)) return false;
    *line = take_single_line(lines);
    for (lr_text_span last = *line;
         lines->continued && ends_in_backslash(last) && *line->start != '#' && !lr_span_is_empty(lines->rest);) {
        last = take_single_line(lines);
        line->end = last.end;
    }
    return true;
}

lr_text_lines lr_take_lines(lr_text_lines *lines, size_t size)
{
    lr_text_lines taken = *lines;
    lines->rest.start += LR_MIN(size, (size_t)(lines->rest.end - lines->rest.start));
    // The first line here is only the tail of one, so it cannot tell whether that one goes on.
    if (!lr_span_is_empty(lines->rest)) take_single_line(lines);
    while (!lr_span_is_empty(lines->rest) && ends_in_backslash(take_single_line(lines))) continue;
    taken.rest.end = lines->rest.start;
    taken.number = 0;
    return taken;
}

bool lr_span_is(lr_text_span span, const char *text)
{
    while (span.start < span.end && *text && lr_lower_case(*span.start) == lr_lower_case(*text)) span.start++, text++;
    return lr_span_is_empty(span) && !*text;
}

int lr_find_word(lr_text_span word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (words[i] && lr_span_is(word, words[i])) return (int)i;
    return -1;
}

bool lr_take_unusual_real(lr_text_span *line, double *value)
{
    char copy[64];
    lr_text_span rest = *line, word = lr_take_word(&rest);
    size_t length = LR_MIN((size_t)(word.end - word.start), sizeof copy);
    memcpy(copy, word.start, length);
    char *comma = memchr(copy, ',', length);
    if (comma) *comma = '.';
    const char *after = lr_parse_real(copy, copy + length, value);
    if (!after || after == copy + sizeof copy) return false;
    if (after < copy + length) {
        if ((*after == '#' && after[-1] == '.') || (*after == '(' && isnan(*value)))
            *value = NAN; // "-1.#IND" or "-nan(ind)".
        else if (*after == '#')
            rest.start = word.start + (after - copy);
        else
            return false;
    }
    *line = rest;
    return true;
}

char *lr_copy_line_as_name(lr_arena *arena, lr_text_span line)
{
    char *name = lr_arena_allocate(arena, (size_t)(line.end - line.start) + 1, 1), *end = name;
    if (!name) return NULL;
    lr_line_has_more(&line);
    if (line.end - line.start >= 2 && *line.start == '"' && line.end[-1] == '"') line.start++, line.end--;
    while (line.start < line.end) {
        bool breaks = *line.start == '\\' && line.start + 1 < line.end && lr_is_continuation(line.start, line.end);
        if (breaks) lr_line_has_more(&line);
        if (!breaks) *end++ = *line.start++;
        if (breaks && end > name && end[-1] != ' ' && line.start < line.end) *end++ = ' ';
    }
    *end = 0;
    return name;
}
