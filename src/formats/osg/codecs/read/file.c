// Reads a file's header, unpacks it, and says where a failure lies.
#include "formats/osg/codecs/read/input.h"
#include "formats/osg/import/import.h"

enum { OLDEST_VERSION = 70, NEWEST_VERSION = 202, LAST_LIKELY_VERSION = 299 };

static void set_version(lr_osg_input *in, uint32_t version)
{
    if (version < OLDEST_VERSION || version > LAST_LIKELY_VERSION)
        lr_osg_reject(in, LR_ERROR_UNSUPPORTED, "format version %u is not supported", version);
    else if (version > NEWEST_VERSION)
        lr_reader_warn(in->reader, LR_ERROR_UNSUPPORTED, "format version %u is read as version %d", version,
                       NEWEST_VERSION);
    in->version = (int)LR_MIN(version, NEWEST_VERSION);
}

static void read_text_header(lr_osg_input *in)
{
    if (lr_osg_word_is(lr_osg_read_word(in), "Image"))
        lr_osg_reject(in, LR_ERROR_UNSUPPORTED, "the file holds an image, not a scene");
    set_version(in, lr_osg_read_integer(in, "#Version"));
    for (lr_osg_word word; (word = lr_osg_peek(in)).length && *word.text == '#';) {
        const uint8_t *line_end = memchr(word.text, '\n', lr_cursor_left(&in->cursor));
        in->cursor.next = line_end ? line_end : in->cursor.end;
    }
}

// Cuts what comes before the separator off the front of `rest`.
static lr_osg_word split(lr_osg_word *rest, char separator)
{
    const char *found = memchr(rest->text, separator, rest->length);
    lr_osg_word front = {rest->text, found ? (size_t)(found - rest->text) : rest->length};
    *rest = (lr_osg_word){rest->text + front.length + !!found, rest->length - front.length - !!found};
    return front;
}

static lr_map_value *enter_in_schema(lr_osg_input *in, const lr_map_value *class, lr_osg_word name, uint64_t place)
{
    lr_bytes_key key = {name.text, name.length, lr_pointer_key(class)};
    lr_map_value *slot = lr_dictionary_insert(in->context, &in->schema, key);
    if (slot && !slot->number) slot->number = place;
    in->document->failed |= !slot;
    return slot;
}

// Each line is "Class=Field:type Field:type".
static void read_schema(lr_osg_input *in)
{
    for (lr_osg_word rest = lr_osg_read_word(in); rest.length && !lr_osg_stopped(in);) {
        lr_osg_word line = split(&rest, '\n'), class = split(&line, '=');
        if (!line.length) continue;
        const lr_map_value *fields = enter_in_schema(in, NULL, class, 1);
        for (uint64_t place = 1; line.length; place++) {
            lr_osg_word entry = split(&line, ' ');
            enter_in_schema(in, fields, split(&entry, ':'), place);
        }
    }
}

static void unpack(lr_osg_input *in, lr_osg_word compressor, lr_byte_list *unpacked)
{
    if (lr_osg_word_is(compressor, "null")) {
        lr_cursor_u32(&in->cursor);
        return;
    }
    if (!lr_osg_word_is(compressor, "zlib"))
        lr_osg_reject(in, LR_ERROR_UNSUPPORTED, "unknown compressor \"%.*s\"", LR_OSG_QUOTED(compressor));
    if (in->cursor.overrun) return;
    lr_bytes packed = {in->cursor.next, lr_cursor_left(&in->cursor)};
    if (!lr_reader_inflate(in->reader, packed, unpacked) || !unpacked->count) {
        lr_osg_stop(in);
        return;
    }
    bool swapped = in->cursor.swapped;
    in->cursor = lr_cursor_over((lr_bytes){unpacked->items, unpacked->count});
    in->cursor.swapped = swapped;
    in->size = unpacked->count;
}

static void read_binary_header(lr_osg_input *in, lr_byte_list *unpacked)
{
    enum { CONTENT_IMAGE = 2 };
    uint32_t first = lr_cursor_u32(&in->cursor);
    in->cursor.swapped = first == __builtin_bswap32(LR_OSG_MAGIC_LOW);
    if (lr_cursor_u32(&in->cursor) != LR_OSG_MAGIC_HIGH || (first != LR_OSG_MAGIC_LOW && !in->cursor.swapped))
        lr_osg_reject(in, LR_ERROR_DAMAGED, "not an OpenSceneGraph file: it starts as neither .osgb nor .osgt does");
    if (lr_cursor_u32(&in->cursor) == CONTENT_IMAGE)
        lr_osg_reject(in, LR_ERROR_UNSUPPORTED, "the file holds an image, not a scene");
    set_version(in, lr_cursor_u32(&in->cursor));
    uint32_t flags = lr_cursor_u32(&in->cursor);
    if (flags & LR_OSG_HAS_BLOCK_SIZES) in->size_bytes = in->version >= 149 ? 8 : 4;

    // Domains give versions to other libraries' classes, which are skipped.
    for (uint32_t left = flags & LR_OSG_HAS_DOMAINS ? lr_cursor_u32(&in->cursor) : 0; left && !in->cursor.overrun;
         left--) {
        lr_osg_read_word(in);
        lr_cursor_u32(&in->cursor);
    }
    lr_osg_word compressor = lr_osg_read_word(in);
    if (!lr_osg_word_is(compressor, "0")) unpack(in, compressor, unpacked);
    if (flags & LR_OSG_HAS_SCHEMA) read_schema(in);
}

static void report(const lr_osg_input *in, bool unpacked)
{
    lr_error *error = in->reader->error;
    if (in->document->failed) {
        lr_fail_memory(error);
        return;
    }
    if (!in->reader->error->code)
        lr_fail(error, LR_ERROR_DAMAGED, "the file is cut short, or a count in it is too large");

    size_t line = 1;
    for (const uint8_t *byte = in->cursor.start; in->text && byte < in->cursor.next; byte++) line += *byte == '\n';
    if (in->text)
        lr_error_at(error, "line", line);
    else
        lr_error_at(error, unpacked ? "unpacked byte" : "byte", lr_cursor_offset(&in->cursor));
}

static void free_registry(lr_context *context, lr_osg_registry *registry)
{
    LR_LIST_FREE(context, &registry->dense);
    lr_map_free(context, &registry->sparse);
}

lr_osg_object *lr_osg_read_stream(lr_reader *reader, lr_osg_document *document, lr_byte_list *unpacked)
{
    if (!reader->bytes.size) return lr_fail(reader->error, LR_ERROR_DAMAGED, "the file is empty"), NULL;
    lr_osg_input in = {.cursor = lr_cursor_over(reader->bytes),
                       .document = document,
                       .context = reader->context,
                       .reader = reader,
                       .size = reader->bytes.size};
    reader->error->code = LR_OK;
    in.text = lr_osg_accept(&in, "#Ascii");
    if (in.text)
        read_text_header(&in);
    else
        read_binary_header(&in, unpacked);

    lr_osg_object *root = lr_osg_read_object(&in);
    if (!root && !document->failed) lr_osg_reject(&in, LR_ERROR_DAMAGED, "the file holds no object");
    if (lr_osg_stopped(&in)) report(&in, unpacked->count);
    free_registry(in.context, &in.objects);
    free_registry(in.context, &in.arrays);
    lr_dictionary_free(in.context, &in.schema);
    LR_LIST_FREE(in.context, &in.stack);
    return lr_osg_stopped(&in) ? NULL : root;
}

lr_node *lr_read_osg_stream(lr_reader *reader) { return lr_osg_parse_and_import(reader, lr_osg_read_stream); }
