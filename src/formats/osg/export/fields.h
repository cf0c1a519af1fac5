// Short ways to fill an object, for functions in which `export` and `object` are at hand.
#pragma once

#include "formats/osg/classes/classes.h"
#include "formats/osg/export/export.h"
#include "formats/osg/extras/amendments.h"

#define CREATE(class_name) lr_osg_create(export->document, class_name)
#define SET(name, number) lr_osg_set_number(export->document, object, name, number)
#define SET_NUMBERS(name, ...) lr_osg_set_numbers(export->document, object, name, __VA_ARGS__)
#define SET_VECTOR(name, variable) lr_osg_set_vector(export->document, object, name, variable)
#define SET_COLOR(name, variable) lr_osg_set_color(export->document, object, name, variable)
#define SET_STRING(name, text) lr_osg_set_string(export->document, object, name, text)
#define SET_OBJECT(name, other) lr_osg_set_object(export->document, object, name, other)
#define SET_VALUE(name, value) lr_osg_set(export->document, object, name, value)
#define APPEND(name, item) lr_osg_append(export->document, object, name, item)
#define AMEND(kind, value) lr_osg_write_amendment(export->document, object, &lr_osg_##kind##_amendment, value)
#define RECORD(...) LR_OSG_RECORD(export->document, __VA_ARGS__)
#define STRING(text) lr_osg_of_string(export->document, text, strlen(text))
