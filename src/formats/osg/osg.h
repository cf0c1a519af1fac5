// OpenSceneGraph's formats. Each is read into a document, which one importer turns into a scene.
#pragma once

#include "formats/format.h"

// The first reads .osgb and .osgt, which it tells apart by content.
lr_read_fn lr_read_osg_stream, lr_read_dotosg, lr_read_ive;
lr_write_fn lr_write_osgb, lr_write_osgt;
