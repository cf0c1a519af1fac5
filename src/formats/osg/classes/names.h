// Names and initial values that several classes' tables share.
#pragma once

#include "formats/osg/document/type.h"

#define LR_OSG_IDENTITY "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"
#define LR_OSG_COMPARISONS "NEVER=0x200 LESS EQUAL LEQUAL GREATER NOTEQUAL GEQUAL ALWAYS"
#define LR_OSG_FRAMES "RELATIVE_RF ABSOLUTE_RF ABSOLUTE_RF_INHERIT_VIEWPOINT"
