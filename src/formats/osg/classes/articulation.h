// osgSim's DOFTransform and MultiSwitch, to the scene and back.
#pragma once

#include "formats/osg/export/export.h"

lr_node *lr_osg_make_articulation(lr_osg_import *import, lr_osg_object *object);
lr_node *lr_osg_make_multi_switch(lr_osg_import *import, lr_osg_object *object);

extern const lr_osg_exporter lr_osg_articulation_exporter;
