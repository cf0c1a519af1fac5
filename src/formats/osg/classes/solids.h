// The solids that a ShapeDrawable shows. A mesh node remembers its solid in a property, so that it is saved as one.
#pragma once

#include "formats/osg/extras/properties.h"
#include <larch/shapes.h>

// All doubles, in the order in which the property lists them.
typedef struct lr_osg_solid {
    double kind; // An lr_shape_kind.
    lr_vec3 center;
    lr_quat rotation;
    lr_vec3 size; // A box's half lengths, or else the radius and the height.
    double detail;
    double parts; // lr_shape_parts.
} lr_osg_solid;

enum { LR_OSG_SOLID_NUMBERS = sizeof(lr_osg_solid) / sizeof(double) };

// False if the shape is no solid. `hints` may be NULL.
bool lr_osg_solid_of(const lr_osg_object *shape, const lr_osg_object *hints, lr_osg_solid *solid);

// Tessellated as OpenSceneGraph does.
lr_shape_desc lr_osg_solid_desc(const lr_osg_solid *solid);

// An osg::ShapeDrawable, if the node remembers a solid and its mesh is still that. Otherwise NULL.
lr_osg_object *lr_osg_export_solid(lr_osg_document *document, const lr_node *node);
