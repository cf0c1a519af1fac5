// The words, numbers and blocks of an .osg file.
#include "formats/osg/codecs/dotosg/input.h"

#include "base/number.h"

#include <math.h>

enum { SPACE = 1, MARK = 2, PROGRESS_STEP = 1 << 20 };

// 26 is the mark with which DOS ended a text.
static const uint8_t classes[256] = {[' '] = SPACE, ['\t'] = SPACE, ['\n'] = SPACE, ['\r'] = SPACE, ['\f'] = SPACE,
                                     [26] = SPACE,  ['{'] = MARK,   ['}'] = MARK,   ['"'] = MARK};

static const char common_names[] =
    "FALSE TRUE OFF=0 ON RELATIVE=0 ABSOLUTE RELATIVE_TO_PARENTS=0 RELATIVE_TO_ABSOLUTE PRE_MULTIPLE=0 POST_MULTIPLE "
    "INHERIT=0 USE OVERRIDE ENCLOSE=1 PROTECTED=4 OVERRIDE|PROTECTED=6 AUTO_DETECT=-1 ANISOTROPIC=0x2601 "
    "FOG_COORDINATE=0x8451 FRAGMENT_DEPTH";

void lr_dotosg_stop(lr_dotosg *in)
{
    if (in->failed) return;
    size_t line = 1;
    for (const char *c = in->start; c < in->next && c + 1 < in->end; c++) line += *c == '\n';
    lr_error_at(in->reader->error, "line", line);
    in->failed = true;
    in->end = in->next;
}

void lr_dotosg_fail(lr_dotosg *in, lr_error_code code, const char *format, ...)
{
    if (in->failed) return;
    va_list arguments;
    va_start(arguments, format);
    lr_fail_with_list(in->reader->error, code, format, arguments);
    va_end(arguments);
    lr_dotosg_stop(in);
}

static inline const char *skip_space(const char *next, const char *end)
{
    const uint64_t blanks = 0x2020202020202020;
    for (;;) {
        while (next < end && classes[(uint8_t)*next] == SPACE && *next != '\n') next++;
        if (next >= end || *next != '\n') return next;
        // Indentation is most of a file, so it goes eight bytes at a time.
        uint64_t bytes = blanks;
        for (next++; end - next >= 8 && (memcpy(&bytes, next, 8), bytes == blanks);) next += 8;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
        if (bytes != blanks) next += __builtin_ctzll(bytes ^ blanks) / 8;
#endif
    }
}

static inline bool ends_word(const char *next, const char *end) { return next >= end || classes[(uint8_t)*next]; }

char lr_dotosg_upcoming(lr_dotosg *in)
{
    in->next = skip_space(in->next, in->end);
    if (in->next >= in->end) return 0;
    if (!*in->next) lr_dotosg_fail(in, LR_ERROR_DAMAGED, "there is a zero byte, which text cannot hold");
    return in->failed ? '\0' : *in->next;
}

static lr_token quoted_token(lr_dotosg *in, char quote)
{
    const char *text = in->next + 1, *c = text;
    while (c < in->end && *c != quote) c += *c == '\\' && c + 1 < in->end ? 2 : 1;
    if (c >= in->end) {
        lr_dotosg_fail(in, LR_ERROR_DAMAGED, "the file is cut short: a string has no closing quote");
        return (lr_token){.text = in->next};
    }
    in->next = c + 1;
    return (lr_token){text, (size_t)(c - text), true};
}

lr_token lr_dotosg_token(lr_dotosg *in)
{
    char first = lr_dotosg_upcoming(in);
    if (first == '"' || first == '\'') return quoted_token(in, first);
    const char *text = in->next, *c = text;
    while (!ends_word(c, in->end)) c++;
    in->next = c;
    return (lr_token){text, (size_t)(c - text), false};
}

bool lr_dotosg_accept(lr_dotosg *in, const char *word)
{
    if (lr_dotosg_upcoming(in) != word[0]) return false;
    size_t length = strlen(word);
    bool found = (size_t)(in->end - in->next) >= length && !memcmp(in->next, word, length) &&
                 ends_word(in->next + length, in->end);
    if (found) in->next += length;
    return found;
}

// A backslash escapes only a quote or another backslash, so that a Windows path typed by hand survives.
lr_osg_value lr_dotosg_string(lr_dotosg *in)
{
    lr_token token = lr_dotosg_token(in);
    lr_osg_value value = lr_osg_of_string(in->document, token.text, token.length);
    if (!token.quoted || !value.count) return value;
    char *text = (char *)value.string, quote = token.text[-1];
    uint32_t length = 0;
    for (uint32_t i = 0; i < value.count; i++) {
        if (text[i] == '\r' && text[i + 1] == '\n') continue;
        if (text[i] == '\\' && (text[i + 1] == '\\' || text[i + 1] == quote)) i++;
        text[length++] = text[i];
    }
    text[length] = 0;
    value.count = length;
    return value;
}

bool lr_dotosg_enter(lr_dotosg *in)
{
    const char *before = in->next;
    double count;
    if (lr_dotosg_upcoming(in) != '{') lr_dotosg_number(in, &count);
    if (lr_dotosg_upcoming(in) == '{') return in->next++, true;
    if (!in->failed) in->next = before;
    return false;
}

bool lr_dotosg_more(lr_dotosg *in)
{
    if (in->document->failed) lr_dotosg_fail(in, LR_ERROR_MEMORY, "out of memory");
    if (in->next - in->reported > PROGRESS_STEP && !in->failed) {
        lr_reader_touch(in->reader, (size_t)(in->next - in->reported));
        in->reported = in->next;
        if (!lr_reader_progress(in->reader, (uint64_t)(in->next - in->start), in->reader->bytes.size))
            lr_dotosg_stop(in);
    }
    char first = lr_dotosg_upcoming(in);
    if (!first) lr_dotosg_fail(in, LR_ERROR_DAMAGED, "the file is cut short: a block has no closing brace");
    in->next += first == '}';
    return first && first != '}';
}

// The format has no comments, but people write them, and OpenSceneGraph steps over their words. Braces still count.
static bool skip_comment(lr_dotosg *in)
{
    const char *c = in->next;
    if (c >= in->end || !(*c == '#' || (*c == '/' && c + 1 < in->end && c[1] == '/'))) return false;
    while (c < in->end && *c != '\n' && *c != '{' && *c != '}') c++;
    in->next = c;
    return true;
}

void lr_dotosg_skip(lr_dotosg *in)
{
    size_t depth = 0;
    do {
        if (depth && !lr_dotosg_more(in))
            depth = in->failed ? 0 : depth - 1;
        else if (lr_dotosg_upcoming(in) == '{')
            in->next++, depth++;
        else if (!skip_comment(in))
            lr_dotosg_token(in);
    } while (depth);
}

// Hexadecimal, C's "1.5f", a decimal comma, and Microsoft's "1.#INF" and "-1.#IND". `rest` follows a plain number.
static const char *parse_unusual(const char *text, const char *rest, const char *end, double *value)
{
    const char *stop = rest;
    while (!ends_word(stop, end)) stop++;
    int64_t integer;
    char copy[64];
    size_t length = (size_t)(stop - text);
    if (*rest == 'f' && rest + 1 == stop) return stop;
    if (*rest == '#') return *value *= stop - rest >= 4 && !memcmp(rest, "#INF", 4) ? INFINITY : NAN, stop;
    if (lr_parse_integer(text, stop, &integer) == stop) return *value = (double)integer, stop;
    if (*rest != ',' || length > sizeof copy) return NULL;
    memcpy(copy, text, length);
    copy[rest - text] = '.';
    return lr_parse_real(copy, copy + length, value) == copy + length ? stop : NULL;
}

static inline const char *parse_number(const char *text, const char *end, double *value)
{
    const char *rest = lr_parse_real(text, end, value);
    return !rest || ends_word(rest, end) ? rest : parse_unusual(text, rest, end, value);
}

bool lr_dotosg_number(lr_dotosg *in, double *value)
{
    double parsed;
    const char *rest = lr_dotosg_upcoming(in) ? parse_number(in->next, in->end, &parsed) : NULL;
    if (!rest) return false;
    in->next = rest;
    *value = parsed;
    return true;
}

bool lr_dotosg_value(lr_dotosg *in, const char *names, double *value)
{
    if (lr_dotosg_number(in, value)) return true;
    const char *before = in->next;
    lr_token word = lr_dotosg_token(in);
    size_t prefix = word.length > 3 && !memcmp(word.text, "GL_", 3) ? 3 : 0;
    int64_t number;
    if (word.length && ((names && lr_osg_name_value(in->document, names, word.text, word.length, &number)) ||
                        lr_osg_name_value(in->document, common_names, word.text, word.length, &number) ||
                        (prefix && lr_osg_name_value(in->document, names, word.text + 3, word.length - 3, &number))))
        return *value = (double)number, true;
    if (!in->failed) in->next = before;
    return false;
}

size_t lr_dotosg_numbers(lr_dotosg *in, double *values, size_t most)
{
    size_t count = 0;
    while (count < most && lr_dotosg_number(in, &values[count])) count++;
    return count;
}

static void fail_expecting(lr_dotosg *in, const char *what)
{
    lr_token found = lr_dotosg_token(in);
    if (!lr_dotosg_upcoming(in)) lr_dotosg_fail(in, LR_ERROR_DAMAGED, "the file is cut short where %s should be", what);
    if (!in->failed) in->next = found.text;
    found.length += !found.length;
    if (!in->failed)
        lr_dotosg_fail(in, LR_ERROR_DAMAGED, "'%.*s' stands where %s should be", LR_TOKEN_TEXT(found), what);
}

size_t lr_dotosg_index(lr_dotosg *in, size_t most)
{
    double value = 0;
    if (!lr_dotosg_number(in, &value)) fail_expecting(in, "a number");
    if (value >= 0 && value <= (double)most) return (size_t)value;
    lr_dotosg_fail(in, LR_ERROR_LIMIT, "the index %g is past the limit of %zu", value, most);
    return 0;
}

// Appends numbers to the scratch list until something else comes. This loop reads most of any large file.
static void gather_numbers(lr_dotosg *in, lr_osg_kind kind)
{
    size_t size = lr_osg_size_of(kind);
    lr_byte_list *list = &in->scratch;
    for (const char *rest; (in->next = skip_space(in->next, in->end)) < in->end; in->next = rest) {
        double number;
        if (!(rest = parse_number(in->next, in->end, &number))) return;
        if (!LR_RESERVE(in->reader->context, list, list->count + size)) {
            lr_dotosg_fail(in, LR_ERROR_MEMORY, "out of memory");
            return;
        }
        if (kind == LR_OSG_FLOAT)
            memcpy(list->items + list->count, &(float){(float)number}, sizeof(float));
        else
            lr_osg_store_number(kind, number, list->items + list->count);
        list->count += size;
    }
}

lr_osg_value lr_dotosg_rows(lr_dotosg *in, lr_osg_kind kind, size_t row_length, const char *label)
{
    in->scratch.count = 0;
    if (!lr_dotosg_enter(in)) fail_expecting(in, "a block of numbers");
    for (gather_numbers(in, kind); lr_dotosg_more(in); gather_numbers(in, kind)) {
        if (!(label && lr_dotosg_accept(in, label)) && !skip_comment(in)) fail_expecting(in, "a number");
    }
    size_t count = in->scratch.count / lr_osg_size_of(kind);
    if (count % row_length && !in->failed)
        lr_reader_warn(in->reader, LR_ERROR_DAMAGED, "a list of numbers ends in a part of a row, which is left out");
    return lr_osg_of_numbers(in->document, kind, in->scratch.items, count - count % row_length);
}

lr_osg_value lr_dotosg_strings(lr_dotosg *in)
{
    lr_osg_value list = {0};
    if (!lr_dotosg_enter(in)) fail_expecting(in, "a block of strings");
    while (lr_dotosg_more(in)) {
        if (lr_dotosg_upcoming(in) == '{') fail_expecting(in, "a string");
        lr_osg_push(in->document, &list, lr_dotosg_string(in));
    }
    return list;
}
