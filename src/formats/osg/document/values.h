// A document's numbers as the scene's types, and back.
#pragma once

#include "formats/osg/document/document.h"
#include <larch/math.h>

#define LR_OSG_NUMBERS_AS(name, type, copy, scalar)                 \
    static inline type name(lr_osg_value value, size_t first)       \
    {                                                               \
        scalar numbers[sizeof(type) / sizeof(scalar)];              \
        type result;                                                \
        copy(value, first, sizeof(type) / sizeof(scalar), numbers); \
        return memcpy(&result, numbers, sizeof result), result;     \
    }

// Each starts at the value's number `first`.
LR_OSG_NUMBERS_AS(lr_osg_vec3, lr_vec3, lr_osg_doubles, double)
LR_OSG_NUMBERS_AS(lr_osg_vec4, lr_vec4, lr_osg_doubles, double)
LR_OSG_NUMBERS_AS(lr_osg_quat, lr_quat, lr_osg_doubles, double)
LR_OSG_NUMBERS_AS(lr_osg_mat4, lr_mat4, lr_osg_doubles, double)
LR_OSG_NUMBERS_AS(lr_osg_sphere, lr_sphere, lr_osg_doubles, double)
LR_OSG_NUMBERS_AS(lr_osg_box, lr_box, lr_osg_doubles, double)
LR_OSG_NUMBERS_AS(lr_osg_color, lr_color, lr_osg_floats, float)

#define lr_osg_get_float(object, name) ((float)lr_osg_get_number(object, name))
#define lr_osg_get_int(object, name) ((int)lr_osg_get_integer(object, name))
#define lr_osg_get_vec3(object, name) lr_osg_vec3(lr_osg_get(object, name), 0)
#define lr_osg_get_vec4(object, name) lr_osg_vec4(lr_osg_get(object, name), 0)
#define lr_osg_get_quat(object, name) lr_osg_quat(lr_osg_get(object, name), 0)
#define lr_osg_get_mat4(object, name) lr_osg_mat4(lr_osg_get(object, name), 0)
#define lr_osg_get_color(object, name) lr_osg_color(lr_osg_get(object, name), 0)

// Each takes a variable of any type that holds only doubles, such as an lr_vec3 or an lr_mat4, or only floats.
#define lr_osg_set_vector(document, object, name, variable) \
    lr_osg_set_doubles(document, object, name, &(variable), sizeof(variable) / sizeof(double))
#define lr_osg_set_color(document, object, name, variable) \
    lr_osg_set_floats(document, object, name, &(variable), sizeof(variable) / sizeof(float))

// Sets a field to the numbers that follow.
#define lr_osg_set_numbers(document, object, name, ...)                         \
    lr_osg_set_doubles(document, object, name, ((const double[]){__VA_ARGS__}), \
                       sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
