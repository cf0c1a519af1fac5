// The emboss example's scene, which the Qt example shows too.
#pragma once

#include "example.h"

typedef enum emboss_mode { THREE_PASSES, MULTITEXTURE, NO_BUMPS, NORMAL_MAP, MODE_COUNT } emboss_mode;

typedef struct emboss_scene {
    lr_node *root;
    lr_image *base, *heights;
    int mode;   // An emboss_mode.
    int filter; // Nearest, linear, mipmapped.
    bool relief_alone;
    lr_vec2 angles, spin; // About x and y: degrees, and degrees in a second.
    double depth, time;
} emboss_scene;

// Fills the scene, and sets the example's viewpoint and key handler.
void emboss_create(emboss_scene *scene, example *app);

// Call it after a change to the mode, the filter or relief_alone.
void emboss_dress(emboss_scene *scene);

extern const example_option EMBOSS_OPTIONS[];
