// Saves a scene as .osgb or .osgt.
#include "formats/osg/codecs/stream.h"
#include "formats/osg/export/export.h"

#include <libdeflate.h>

// The header's five numbers, and then the compressor's name: a length and "0".
enum { NUMBERS_SIZE = 20, HEADER_SIZE = NUMBERS_SIZE + 5 };

static bool finish_compressed(lr_writer *writer, lr_bytes plain)
{
    enum { LEVEL = 6 };
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    size_t size = plain.size - HEADER_SIZE, room = libdeflate_gzip_compress_bound(compressor, size);
    uint8_t *packed = compressor ? lr_arena_allocate(&writer->arena, room, 1) : NULL;
    if (packed) size = libdeflate_gzip_compress(compressor, plain.data + HEADER_SIZE, size, packed, room);
    libdeflate_free_compressor(compressor);
    if (!packed) return lr_fail_memory(writer->error);
    if (plain.size > lr_default_inflate_limit(size)) {
        lr_writer_warn(writer, "the file is not compressed, since it would unpack past the limit for loading");
        return lr_writer_finish(writer, &plain, 1);
    }
    uint32_t length = 4;
    lr_bytes pieces[] = {{plain.data, NUMBERS_SIZE},
                         {(const uint8_t *)&length, sizeof length},
                         {(const uint8_t *)"zlib", length},
                         {packed, size}};
    return lr_writer_finish(writer, pieces, LR_COUNT_OF(pieces));
}

static bool write_scene(lr_writer *writer, lr_node *scene, bool text)
{
    lr_osg_document document = {.arena.context = writer->context};
    lr_osg_export export = {.writer = writer, .context = writer->context, .document = &document, .text = text};
    lr_osg_object *root = lr_osg_export_scene(&export, scene);
    lr_map_free(writer->context, &export.made);
    lr_map_free(writer->context, &export.notes);
    lr_dictionary_free(writer->context, &export.shared);

    lr_byte_list bytes = {0};
    bool done = !export.failed && lr_writer_progress(writer, 1, 3) &&
                lr_osg_write_stream(&document, root, (lr_osg_dialect){text, LR_OSG_VERSION}, &bytes, writer->error) &&
                lr_writer_progress(writer, 2, 3);
    lr_osg_document_free(&document);
    for (size_t i = 0; i < export.faceted.count; i++) lr_release(export.faceted.items[i]);
    LR_LIST_FREE(writer->context, &export.faceted);
    lr_bytes whole = {bytes.items, bytes.count};
    if (done)
        done = writer->desc.compress && !text ? finish_compressed(writer, whole) : lr_writer_finish(writer, &whole, 1);
    LR_LIST_FREE(writer->context, &bytes);
    return done;
}

bool lr_write_osgb(lr_writer *writer, lr_node *scene) { return write_scene(writer, scene, false); }

bool lr_write_osgt(lr_writer *writer, lr_node *scene) { return write_scene(writer, scene, true); }
