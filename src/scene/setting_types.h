// What each setting's value looks like.
#pragma once

#include <larch/shader.h>

typedef struct lr_setting_type {
    const char *name;
    uint16_t size;        // Of the C type.
    uint16_t significant; // Without trailing padding. No type has any other padding.
    uint8_t indices;
    const void *initial;                       // In force where nothing sets it.
    const char *(*problem)(const void *value); // Why the value is wrong, or NULL.
} lr_setting_type;

// Not for uniforms and defines.
const lr_setting_type *lr_setting_type_of(lr_setting setting, int index);

// The checks that nodes share with states.
const char *lr_light_problem(const void *value);
const char *lr_texgen_problem(const void *value);
const char *lr_plane_problem(const void *plane);
const char *lr_color_problem(const void *color);
