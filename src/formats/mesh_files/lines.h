// Text as lines of words and numbers, as OBJ, MTL, PLY and STL have it.
#pragma once

#include "base/arena.h"
#include "base/file.h"
#include "base/number.h"

// A line, a word, or what is left of one. It has no terminator.
typedef struct lr_text_span {
    const char *start, *end;
} lr_text_span;

// For "%.*s" in a message.
#define LR_SPAN_TEXT(span) (int)LR_MIN((span).end - (span).start, 60), (span).start

typedef struct lr_text_lines {
    lr_text_span rest;
    uint64_t number; // Of the last line that was taken.
    char newline;
    bool continued; // Whether a backslash at the end of a line joins the next to it.
} lr_text_lines;

lr_text_lines lr_lines_of(lr_bytes text, bool continued);

// False at the end. The line has no blanks at either end, and may be empty.
bool lr_take_line(lr_text_lines *lines, lr_text_span *line);

// Takes whole lines of about `size` bytes in all, numbered from 0.
lr_text_lines lr_take_lines(lr_text_lines *lines, size_t size);

static inline bool lr_span_is_empty(lr_text_span span) { return span.start == span.end; }
static inline bool lr_is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// Whether a backslash here continues the line.
bool lr_is_continuation(const char *at, const char *end);

static inline bool lr_is_at_gap(const char *at, const char *end)
{
    return lr_is_blank(*at) || (*at == '\\' && lr_is_continuation(at, end));
}

// Steps over blanks, and says whether more than a comment follows.
static inline bool lr_line_has_more(lr_text_span *line)
{
    while (line->start < line->end && lr_is_at_gap(line->start, line->end)) line->start++;
    return line->start < line->end && *line->start != '#';
}

// Empty at the end of the line. A comment counts as words.
static inline lr_text_span lr_take_word(lr_text_span *line)
{
    lr_line_has_more(line);
    const char *start = line->start;
    while (line->start < line->end && !lr_is_at_gap(line->start, line->end)) line->start++;
    return (lr_text_span){start, line->start};
}

// Ignores the case of letters.
bool lr_span_is(lr_text_span span, const char *text);

// The word's place in a list, or -1. The list may have NULLs.
int lr_find_word(lr_text_span word, const char *const *words, size_t count);

// For numbers with a decimal comma, Windows' spellings of NaN and infinity, and a comment with no blank before it.
bool lr_take_unusual_real(lr_text_span *line, double *value);

// False if the next word is no number, and then takes nothing.
static inline bool lr_take_real(lr_text_span *line, double *value)
{
    if (!lr_line_has_more(line)) return false;
    const char *after = lr_parse_real(line->start, line->end, value);
    if (!after || (after < line->end && !lr_is_blank(*after))) return lr_take_unusual_real(line, value);
    line->start = after;
    return true;
}

// Takes up to `most` numbers, and returns how many.
static inline int lr_take_reals(lr_text_span *line, double *values, int most)
{
    int count = 0;
    while (count < most && lr_take_real(line, &values[count])) count++;
    return count;
}

// The rest of a line as one name, which may hold spaces, without any quotes around it. NULL when memory runs out.
char *lr_copy_line_as_name(lr_arena *arena, lr_text_span line);
