// The reader of .ive, OpenSceneGraph's first binary format.
#pragma once

#include "formats/format.h"
#include "formats/osg/document.h"

lr_read_fn lr_read_ive;

// The first half of that: the file's root, or NULL with the reader's error filled. The document points into the
// reader's bytes and into `unpacked`, which the caller frees after it.
lr_osg_object *lr_ive_parse(lr_reader *reader, lr_osg_document *document, lr_byte_list *unpacked);
