// Documents to and from the bytes of .osgb and .osgt files.
#pragma once

#include "formats/osg/document/document.h"
#include "formats/osg/osg.h"

// A binary file's first two numbers, and its flags.
#define LR_OSG_MAGIC_LOW 0x6C910EA1u
#define LR_OSG_MAGIC_HIGH 0x1AFB4545u
enum { LR_OSG_HAS_DOMAINS = 1, LR_OSG_HAS_SCHEMA = 2, LR_OSG_HAS_BLOCK_SIZES = 4 };

// Where an image's contents are.
enum { LR_OSG_STORED_PIXELS, LR_OSG_STORED_FILE, LR_OSG_STORED_APART };

// Reads either spelling, and gives the root. The document borrows from the reader's bytes, and from `unpacked`, an
// empty list that a compressed file fills and the caller frees.
lr_osg_object *lr_osg_read_stream(lr_reader *reader, lr_osg_document *document, lr_byte_list *unpacked);

// How a file is spelled. larch writes LR_OSG_VERSION in this machine's byte order, with block sizes.
typedef struct lr_osg_dialect {
    bool text;
    int version; // From 112.
} lr_osg_dialect;

// Appends the file to `bytes`. It uses the objects' marks, which must be 0.
bool lr_osg_write_stream(lr_osg_document *document, lr_osg_object *root, lr_osg_dialect dialect, lr_byte_list *bytes,
                         lr_error *error);
