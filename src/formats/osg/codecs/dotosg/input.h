// The words, numbers and blocks of an .osg file. After a failure the input seems to be at its end, so loops stop.
#pragma once

#include "formats/format.h"
#include "formats/osg/document/records.h"
#include "formats/osg/document/type.h"

typedef struct lr_dotosg {
    const char *start, *next, *end;
    const char *quiet_until; // The end of a line that has had its warning.
    const char *reported;    // How far progress has been told.
    lr_reader *reader;
    lr_osg_document *document;
    lr_dictionary shared;   // Objects, by their UniqueID.
    lr_dictionary meanings; // By class and word.
    lr_byte_list scratch;
    bool failed;
} lr_dotosg;

// A brace, a word, or the inside of quotes with its escapes still there. Empty and unquoted at the end of the input.
typedef struct lr_token {
    const char *text;
    size_t length;
    bool quoted;
} lr_token;

// For "%.*s".
#define LR_TOKEN_TEXT(token) (int)LR_MIN((token).length, 80), (token).text

static inline bool lr_token_is(lr_token token, const char *word)
{
    return token.length == strlen(word) && !token.quoted && !memcmp(token.text, word, token.length);
}

// Keeps the first failure, with its line.
LR_PRINTF(3, 4) void lr_dotosg_fail(lr_dotosg *in, lr_error_code code, const char *format, ...);

// The same, for an error that a service of the reader has filled.
void lr_dotosg_stop(lr_dotosg *in);

// The first character of the next token, or 0 at the end.
char lr_dotosg_upcoming(lr_dotosg *in);

// Never takes a brace, and gives an empty token there: blocks stay balanced whatever a field lacks.
lr_token lr_dotosg_token(lr_dotosg *in);
bool lr_dotosg_accept(lr_dotosg *in, const char *word);
lr_osg_value lr_dotosg_string(lr_dotosg *in);

// Enters the block that comes next, with or without a count before it. False if there is none.
bool lr_dotosg_enter(lr_dotosg *in);

// Whether the current block has more. If not, it leaves the block.
bool lr_dotosg_more(lr_dotosg *in);

// Passes a token, a whole block, or a comment.
void lr_dotosg_skip(lr_dotosg *in);

// Takes a number, or a word that `names` or common use gives a number. Takes nothing if neither comes next.
bool lr_dotosg_number(lr_dotosg *in, double *value);
bool lr_dotosg_value(lr_dotosg *in, const char *names, double *value);

// Returns how many were there.
size_t lr_dotosg_numbers(lr_dotosg *in, double *values, size_t most);

// A number that must be there, whole, and from 0 to `most`.
size_t lr_dotosg_index(lr_dotosg *in, size_t most);

// A block of numbers, cut to whole rows. `label` may be NULL, or a word that stands before each row.
lr_osg_value lr_dotosg_rows(lr_dotosg *in, lr_osg_kind kind, size_t row_length, const char *label);

// A block of strings.
lr_osg_value lr_dotosg_strings(lr_dotosg *in);
