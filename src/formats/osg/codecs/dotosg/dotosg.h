// The reader of .osg, OpenSceneGraph's first text format.
#pragma once

#include "formats/osg/document/document.h"
#include "formats/osg/osg.h"

// The first half of lr_read_dotosg: the file's root, or NULL with the reader's error filled.
lr_osg_object *lr_dotosg_parse(lr_reader *reader, lr_osg_document *document);
