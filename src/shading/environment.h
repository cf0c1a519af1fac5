// What a batch's shading takes from its view and its place, rather than from its state. All of it is in eye space.
#pragma once

#include <larch/state.h>

typedef struct lr_shadow {
    lr_mat4 matrix; // To the map's s, t and depth, each from 0 to 1 after division by w.
    // The side of a texel in eye-space units, where w is 1. It sets the bias, so casters need no polygon offset.
    float texel_size;
    float texel_step; // One over the side of the map, which is square.
    lr_image *map;    // A depth target. Borrowed.
} lr_shadow;

// Zeroed, it holds nothing, and states light themselves: light 0 is then the headlight. Bit n of a mask is about
// light, plane or unit n. What is `given` applies where the state turns its mode on. What is also `on` applies unless
// the state turns its mode off.
typedef struct lr_environment {
    uint8_t lights_given, lights_on, lights_shadowed;
    uint8_t planes_given, planes_on;
    uint16_t projectors_given, projectors_on;
    bool depth_only; // Colours are not wanted, as in a shadow map.
    // For the screen, not for target images: alpha says how much of the pixel is covered. Unblended surfaces write 1.
    bool alpha_is_coverage;
    lr_light lights[LR_MAX_LIGHTS];
    lr_vec4 planes[LR_MAX_CLIP_PLANES];
    lr_texgen projectors[LR_MAX_TEXTURE_UNITS]; // Only eye-linear planes are in eye space.
    lr_shadow shadows[LR_MAX_LIGHTS];
} lr_environment;

// The structure of an environment: all that a pipeline depends on. It has no padding, so hash and compare its bytes.
typedef struct lr_environment_key {
    uint16_t projectors_given, projectors_on;
    uint8_t lights_given, lights_on, lights_shadowed;
    uint8_t planes_given, planes_on;
    bool depth_only, alpha_is_coverage;
    uint8_t unused;
    uint8_t lights[LR_MAX_LIGHTS];            // Which terms each has. Moving a light does not change them.
    uint8_t projectors[LR_MAX_TEXTURE_UNITS]; // Likewise.
} lr_environment_key;

lr_environment_key lr_environment_key_of(const lr_environment *environment);
