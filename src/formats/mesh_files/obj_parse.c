// Parsing OBJ on all threads. A first pass counts each chunk's vertices, so that the second can put them in their
// final places, and resolve and check every index.
#include "base/threads.h"
#include "formats/mesh_files/obj.h"

enum { CHUNK_SIZE = 1 << 20, CHUNKS_A_THREAD = 8 };

static lr_obj_keyword take_rare_keyword(lr_text_span *line)
{
    static const char *const keywords[] = {"v", "vt", "vn", "p", "l", "f", "o", "g", "s", "usemtl", "mtllib", "#MRGB"};
    static const char *const free_forms[] = {"vp",   "cstype", "deg",  "bmat", "step", "curv", "curv2", "surf",
                                             "parm", "trim",   "hole", "scrv", "sp",   "end",  "con",   "mg"};
    lr_text_span word = lr_take_word(line);
    int keyword = lr_find_word(word, keywords, LR_COUNT_OF(keywords));
    if (keyword >= 0) return (lr_obj_keyword)keyword;
    if (lr_span_is_empty(word) || *word.start == '#') return LR_OBJ_BLANK;
    if (lr_span_is(word, "fo")) return LR_OBJ_FACES;
    *line = word;
    return lr_find_word(word, free_forms, LR_COUNT_OF(free_forms)) >= 0 ? LR_OBJ_FREE_FORM : LR_OBJ_UNKNOWN;
}

static inline lr_obj_keyword take_keyword(lr_text_span *line)
{
    const char *text = line->start;
    if (line->end - text < 3) return take_rare_keyword(line);
    if (text[1] == ' ' && (text[0] == 'v' || text[0] == 'f')) {
        line->start += 2;
        return text[0] == 'v' ? LR_OBJ_POSITION : LR_OBJ_FACES;
    }
    if (text[2] != ' ' || text[0] != 'v' || (text[1] != 't' && text[1] != 'n')) return take_rare_keyword(line);
    line->start += 3;
    return text[1] == 't' ? LR_OBJ_TEXCOORD : LR_OBJ_NORMAL;
}

// Leaves the number of lines in the chunk's.
static void count_chunk(const lr_obj_file *file, lr_obj_chunk *chunk)
{
    (void)file;
    lr_text_lines lines = chunk->lines;
    size_t counts[LR_OBJ_BLANK + 1] = {0};
    for (lr_text_span line; lr_take_line(&lines, &line);) counts[take_keyword(&line)]++;
    memcpy(chunk->own, counts, sizeof chunk->own);
    chunk->primitives = counts[LR_OBJ_POINTS] + counts[LR_OBJ_LINES] + counts[LR_OBJ_FACES];
    chunk->lines.number = lines.number;
}

typedef struct obj_parser {
    const lr_obj_file *file;
    lr_context *context;
    lr_obj_chunk chunk; // A copy, which keeps threads off each other's cache lines.
    size_t seen[3];     // Of each array, in the whole file so far.
} obj_parser;

static bool fail_at_word(obj_parser *parser, lr_text_span line, const char *expected)
{
    lr_text_span word = lr_take_word(&line);
    if (lr_span_is_empty(word)) return lr_fail(&parser->chunk.error, LR_ERROR_DAMAGED, "%s is missing", expected);
    return lr_fail(&parser->chunk.error, LR_ERROR_DAMAGED, "'%.*s' is not %s", LR_SPAN_TEXT(word), expected);
}

static bool set_color(obj_parser *parser, const double *values, int count)
{
    lr_obj_chunk *chunk = &parser->chunk;
    if (!chunk->colors) {
        if (!(chunk->colors = lr_allocate(parser->context, chunk->own[LR_OBJ_POSITION], sizeof *chunk->colors)))
            return lr_fail_memory(&chunk->error);
        for (size_t i = 0; i < chunk->own[LR_OBJ_POSITION]; i++) chunk->colors[i] = LR_OBJ_NO_COLOR;
    }
    float channels[4] = {0, 0, 0, -1};
    for (int i = 0; i < count; i++) channels[i] = values[i] > 0 ? (float)LR_MIN(values[i], 255) : 0;
    chunk->colors[parser->seen[LR_OBJ_POSITION] - chunk->before[LR_OBJ_POSITION]] =
        (lr_color){channels[0], channels[1], channels[2], channels[3]};
    return true;
}

// A position may be followed by a weight, which only curves use, or by a colour.
static bool parse_vertex(obj_parser *parser, lr_obj_keyword array, lr_text_span line)
{
    double values[7];
    int count = lr_take_reals(&line, values, LR_COUNT_OF(values));
    if (count < (array == LR_OBJ_TEXCOORD ? 1 : 3)) return fail_at_word(parser, line, "a number");
    if (lr_line_has_more(&line)) return fail_at_word(parser, line, "part of a vertex");
    size_t index = parser->seen[array];
    if (array == LR_OBJ_POSITION) {
        parser->file->positions[index] = (lr_vec3){values[0], values[1], values[2]};
        if (count >= 6 && !set_color(parser, values + 3, count - 3)) return false;
    } else if (array == LR_OBJ_TEXCOORD) {
        parser->file->texcoords[2 * index + 2] = (float)values[0];
        parser->file->texcoords[2 * index + 3] = count > 1 ? (float)values[1] : 0;
    } else {
        for (size_t k = 0; k < 3; k++) parser->file->normals.items[3 * index + 3 + k] = (float)values[k];
    }
    parser->seen[array]++;
    return true;
}

// 0 if there are no digits. One that is too long stops short, and so fails as a word.
static inline int64_t take_index(const char **text, const char *end)
{
    const char *at = *text;
    bool negative = at < end && *at == '-';
    int64_t index = 0;
    at += negative || (at < end && *at == '+');
    for (; at < end && (unsigned)(*at - '0') < 10 && index <= UINT32_MAX; at++) index = index * 10 + (*at - '0');
    *text = at;
    return negative ? -index : index;
}

static bool fail_at_index(obj_parser *parser, lr_obj_keyword array, int64_t index)
{
    static const char *const names[] = {"vertex", "texture coordinate", "normal"};
    return lr_fail(&parser->chunk.error, LR_ERROR_DAMAGED, "there is no %s %lld: the file has %zu", names[array],
                   (long long)index, index < 0 ? parser->seen[array] : parser->file->counts[array]);
}

static inline bool parse_corner(obj_parser *parser, lr_text_span *line, lr_vertex_key *corner)
{
    const char *at = line->start;
    int64_t given[3] = {take_index(&at, line->end), 0, 0};
    for (int array = 1; array < 3 && at < line->end && *at == '/'; array++) {
        at++;
        given[array] = take_index(&at, line->end);
    }
    if (at < line->end && *at != '#' && !lr_is_at_gap(at, line->end))
        return fail_at_word(parser, *line, "a vertex's number");
    line->start = at;
    for (lr_obj_keyword array = 0; array < 3; array++) {
        int64_t index = given[array] < 0 ? given[array] + 1 + (int64_t)parser->seen[array] : given[array];
        size_t count = parser->file->counts[array];
        // Some exporters write all three indices whether or not they wrote the arrays.
        bool is_absent = array != LR_OBJ_POSITION && (!given[array] || !count);
        if (!is_absent && (uint64_t)(index - 1) >= count) return fail_at_index(parser, array, given[array]);
        corner->index[array] = is_absent ? 0 : (uint32_t)index - (array == LR_OBJ_POSITION);
    }
    return true;
}

static bool add_statement(obj_parser *parser, lr_obj_statement statement)
{
    statement.line = parser->chunk.lines.number;
    return LR_PUSH(parser->context, &parser->chunk.statements, statement) || lr_fail_memory(&parser->chunk.error);
}

static bool parse_primitive(obj_parser *parser, lr_obj_keyword keyword, lr_text_span line)
{
    lr_obj_chunk *chunk = &parser->chunk;
    size_t first = chunk->corners.count;
    bool has_normals = true;
    while (lr_line_has_more(&line)) {
        if (!LR_RESERVE(parser->context, &chunk->corners, chunk->corners.count + 1))
            return lr_fail_memory(&chunk->error);
        lr_vertex_key *corner = &chunk->corners.items[chunk->corners.count++];
        if (!parse_corner(parser, &line, corner)) return false;
        has_normals &= corner->index[LR_OBJ_NORMAL] != 0;
    }
    size_t size = chunk->corners.count - first;
    if (size > UINT32_MAX) return lr_fail(&chunk->error, LR_ERROR_LIMIT, "a face has under 2^32 corners");
    if (size <= (size_t)keyword - LR_OBJ_POINTS) {
        // A face of two corners stands for a line, unless the text stops in the middle of it.
        if (!size || line.end == chunk->lines.rest.end) return fail_at_word(parser, line, "a vertex's number");
        keyword = LR_OBJ_POINTS + (lr_obj_keyword)(size - 1);
    }
    for (size_t i = first; !has_normals && i < first + size; i++) chunk->corners.items[i].index[LR_OBJ_NORMAL] = 0;

    const lr_obj_statement *last =
        chunk->statements.count ? &chunk->statements.items[chunk->statements.count - 1] : NULL;
    if ((!last || last->keyword != keyword || last->has_normals != has_normals) &&
        !add_statement(
            parser, (lr_obj_statement){keyword, has_normals, .first_corner = first, .first_size = chunk->sizes.count}))
        return false;
    chunk->statements.items[chunk->statements.count - 1].count++;
    return LR_PUSH(parser->context, &chunk->sizes, (uint32_t)size) || lr_fail_memory(&chunk->error);
}

static bool parse_line(obj_parser *parser, lr_text_span line)
{
    lr_obj_keyword keyword = take_keyword(&line);
    if (keyword <= LR_OBJ_NORMAL) {
        // Another process may have changed a mapped file since it was counted.
        if (parser->seen[keyword] == parser->chunk.before[keyword] + parser->chunk.own[keyword])
            return lr_fail(&parser->chunk.error, LR_ERROR_FILE, "the file changed while it was read");
        return parse_vertex(parser, keyword, line);
    }
    if (keyword <= LR_OBJ_FACES) return parse_primitive(parser, keyword, line);
    for (const char *c = line.start; keyword == LR_OBJ_UNKNOWN && c < line.end; c++)
        if ((uint8_t)*c < ' ') return lr_fail(&parser->chunk.error, LR_ERROR_DAMAGED, "this is not text, so not OBJ");
    return keyword == LR_OBJ_BLANK || add_statement(parser, (lr_obj_statement){keyword, .text = line});
}

static void parse_chunk(const lr_obj_file *file, lr_obj_chunk *chunk)
{
    obj_parser parser = {file, file->reader->context, .chunk = *chunk};
    memcpy(parser.seen, chunk->before, sizeof parser.seen);
    bool done = (LR_RESERVE(parser.context, &parser.chunk.corners, 3 * chunk->primitives) &&
                 LR_RESERVE(parser.context, &parser.chunk.sizes, chunk->primitives)) ||
                lr_fail_memory(&parser.chunk.error);
    for (lr_text_span line; done && lr_take_line(&parser.chunk.lines, &line);) done = parse_line(&parser, line);
    if (!done) lr_error_at(&parser.chunk.error, "line", parser.chunk.lines.number);
    *chunk = parser.chunk;
}

typedef struct chunk_batch {
    const lr_obj_file *file;
    lr_obj_chunk *chunks;
    void (*work)(const lr_obj_file *file, lr_obj_chunk *chunk);
} chunk_batch;

static void run_task(void *user, size_t index, int worker)
{
    (void)worker;
    const chunk_batch *batch = user;
    batch->work(batch->file, &batch->chunks[index]);
}

// In batches, between which the user may cancel, and the pages of the text are let go. Assembling the meshes counts
// as a third pass.
static bool run_pass(lr_obj_file *file, size_t pass, void (*work)(const lr_obj_file *file, lr_obj_chunk *chunk))
{
    lr_reader *reader = file->reader;
    size_t total = file->chunks.count, step = (size_t)lr_context_threads(reader->context) * CHUNKS_A_THREAD;
    for (size_t first = 0; first < total; first += step) {
        size_t count = LR_MIN(step, total - first);
        lr_parallel_for(reader->context, count, run_task, &(chunk_batch){file, file->chunks.items + first, work});
        for (size_t i = first; i < first + count; i++)
            if (file->chunks.items[i].error.code) {
                *reader->error = file->chunks.items[i].error;
                return false;
            }
        lr_reader_touch(reader, count * CHUNK_SIZE);
        if (!lr_reader_progress(reader, pass * total + first + count, 3 * total)) return false;
    }
    return true;
}

static bool allocate_arrays(lr_obj_file *file)
{
    lr_reader *reader = file->reader;
    uint64_t lines = 0;
    for (lr_obj_chunk *chunk = file->chunks.items; chunk < file->chunks.items + file->chunks.count; chunk++) {
        for (int array = 0; array < 3; array++) {
            chunk->before[array] = file->counts[array];
            if ((file->counts[array] += chunk->own[array]) >= UINT32_MAX - 1)
                return lr_fail(reader->error, LR_ERROR_LIMIT, "a file has under 2^32 vertices");
        }
        lines += chunk->lines.number;
        chunk->lines.number = lines - chunk->lines.number;
    }
    file->positions = lr_allocate(reader->context, file->counts[LR_OBJ_POSITION], sizeof *file->positions);
    file->texcoords = lr_allocate(reader->context, file->counts[LR_OBJ_TEXCOORD] + 1, 2 * sizeof(float));
    if (!file->positions || !file->texcoords ||
        !LR_RESIZE(reader->context, &file->normals, 3 * (file->counts[LR_OBJ_NORMAL] + 1)))
        return lr_fail_memory(reader->error);
    memset(file->texcoords, 0, 2 * sizeof(float));
    memset(file->normals.items, 0, 3 * sizeof(float));
    return true;
}

bool lr_parse_obj(lr_obj_file *file)
{
    lr_reader *reader = file->reader;
    for (lr_text_lines text = lr_lines_of(reader->bytes, true); !lr_span_is_empty(text.rest);)
        if (!LR_PUSH(reader->context, &file->chunks, (lr_obj_chunk){.lines = lr_take_lines(&text, CHUNK_SIZE)}))
            return lr_fail_memory(reader->error);
    return run_pass(file, 0, count_chunk) && allocate_arrays(file) && run_pass(file, 1, parse_chunk);
}

void lr_free_obj(lr_obj_file *file)
{
    lr_context *context = file->reader->context;
    for (size_t i = 0; i < file->chunks.count; i++) {
        lr_obj_chunk *chunk = &file->chunks.items[i];
        LR_LIST_FREE(context, &chunk->statements);
        LR_LIST_FREE(context, &chunk->corners);
        LR_LIST_FREE(context, &chunk->sizes);
        lr_free(context, chunk->colors);
    }
    LR_LIST_FREE(context, &file->chunks);
    LR_LIST_FREE(context, &file->normals);
    lr_free(context, file->positions);
    lr_free(context, file->texcoords);
}
