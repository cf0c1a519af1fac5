// The elements of osgAnimation's stacks of transforms.
#pragma once

#include "scene/animation/target.h"

typedef struct lr_osg_element {
    const char *class_name, *field;
    const char *name;    // The usual one, by which channels find it.
    const char *channel; // What the names of its channels' types start with.
} lr_osg_element;

// By lr_dial_kind. A morph's weight and a colour have no class.
extern const lr_osg_element lr_osg_elements[LR_DIAL_MATRIX + 1];
