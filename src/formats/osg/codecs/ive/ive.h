// The reader of .ive, OpenSceneGraph's first binary format.
#pragma once

#include "formats/osg/document/document.h"
#include "formats/osg/osg.h"

// The first half of lr_read_ive: the file's root, or NULL with the reader's error filled. The document points into the
// reader's bytes and into `unpacked`, which the caller frees after it.
lr_osg_object *lr_ive_parse(lr_reader *reader, lr_osg_document *document, lr_byte_list *unpacked);
