// Values of a document that .osg and .ive both have to put together from parts.
#pragma once

#include "formats/osg/document/document.h"

// Puts an item at an index of a list, which grows with nothings to reach it.
void lr_osg_put(lr_osg_document *document, lr_osg_value *list, size_t index, lr_osg_value item);

// Sets `count` of a field's `total` numbers, from `first` on. `total` is 16 at most.
void lr_osg_set_part(lr_osg_document *document, lr_osg_object *object, uint32_t key, size_t total, size_t first,
                     const double *numbers, size_t count);

// A list of strings as one text, each with a line end. NULL when memory runs out.
const char *lr_osg_join_lines(lr_osg_document *document, lr_osg_value lines);

// An osg::Image that only names its file. NULL if the name is empty.
lr_osg_object *lr_osg_named_image(lr_osg_document *document, lr_osg_value name);

// Sets a PagedLOD's or a ProxyNode's list of files.
void lr_osg_set_file_names(lr_osg_document *document, lr_osg_object *node, lr_osg_value names);

// Makes the centre and radius of a LOD or a ProxyNode those of a new one, for which a document has no default.
void lr_osg_reset_user_center(lr_osg_document *document, lr_osg_object *node);

// The "Text" of an osgText::Text, from bytes or from packed code points.
lr_osg_value lr_osg_of_characters(lr_osg_document *document, lr_osg_value characters);

typedef struct lr_osg_attachment {
    double component, internal_format, level, face, mipmaps;
    lr_osg_object *image, *texture;
} lr_osg_attachment;

void lr_osg_add_attachment(lr_osg_document *document, lr_osg_object *camera, const lr_osg_attachment *attachment);

typedef struct lr_osg_light_point {
    double on, position[3], color[4], intensity, radius, blending;
    lr_osg_object *sector, *blinks;
} lr_osg_light_point;

void lr_osg_add_light_point(lr_osg_document *document, lr_osg_object *node, const lr_osg_light_point *point);
