// The way from osgAnimation's objects to the scene.
#pragma once

#include "formats/osg/import/import.h"

// A callback that channels can drive.
typedef struct lr_osg_updater {
    const lr_osg_object *callback;
    lr_node *node;
    size_t first_dial; // For a stack of transforms.
    struct lr_osg_updater *next;
} lr_osg_updater;

// What is remembered of a node until the skeleton or the manager above it is made.
typedef struct lr_osg_animated {
    lr_osg_object *bone, *rig;
    const uint32_t *origins; // As lr_osg_make_mesh gives them.
    lr_osg_updater *updaters;
} lr_osg_animated;

// The first gives NULL if there is none. The second makes one, and gives NULL on failure.
lr_osg_animated *lr_osg_find_animated(const lr_osg_import *import, const lr_node *node);
lr_osg_animated *lr_osg_animated_of(lr_osg_import *import, const lr_node *node);

// The hooks of the table in classes.c.
lr_node *lr_osg_make_bone(lr_osg_import *import, lr_osg_object *object);
lr_node *lr_osg_make_skeleton(lr_osg_import *import, lr_osg_object *object);
lr_node *lr_osg_make_rig(lr_osg_import *import, lr_osg_object *object);
lr_node *lr_osg_make_morphed(lr_osg_import *import, lr_osg_object *object);
bool lr_osg_apply_stack(lr_osg_import *import, lr_osg_object *callback, void *node);
bool lr_osg_apply_morph_updater(lr_osg_import *import, lr_osg_object *callback, void *node);
bool lr_osg_apply_material_updater(lr_osg_import *import, lr_osg_object *callback, void *state_target);
bool lr_osg_apply_manager(lr_osg_import *import, lr_osg_object *manager, void *node);
