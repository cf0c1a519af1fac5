// The reader of .osg, OpenSceneGraph's first text format.
#pragma once

#include "formats/format.h"
#include "formats/osg/document.h"

lr_read_fn lr_read_dotosg;

// The first half of that: the file's root, or NULL with the reader's error filled.
lr_osg_object *lr_dotosg_parse(lr_reader *reader, lr_osg_document *document);
