// Classic effects, each one call, for any model.
#pragma once

#include "node.h"

// A picture thrown on a scene, as from a slide projector.
typedef struct lr_spotlight_desc {
    lr_image *beam;            // NULL: white at the centre, fading to the border's grey at a quarter of its width.
    double falloff;            // For that picture: the power of its fade, which is linear at 1.
    lr_color border;           // What multiplies everything outside the picture.
    int unit;                  // The texture unit that it takes.
    lr_vec3 direction;         // From the node's origin.
    double fov, z_near, z_far; // Of its perspective.
    int light_number;          // Of the lamp that sits with it. -1: no lamp.
    lr_light light;            // The lamp. With `cone`, its direction and cutoff are the beam's.
    bool cone;                 // The lamp is a true spot along the beam.
    bool shadows;              // The lamp is a true spot, and casts shadows.
} lr_spotlight_desc;

// A 60 degree beam along (0, 1, -1) on unit 1, with a white point light, number 0.
LR_API lr_spotlight_desc lr_default_spotlight_desc(void);

// Puts the beam's picture in the state of `lit`, and gives the node that throws it. Add that anywhere under `lit`.
LR_API lr_node *lr_spotlight_create(lr_node *lit, const lr_spotlight_desc *desc);

typedef enum lr_emboss_method { LR_EMBOSS_THREE_PASSES, LR_EMBOSS_MULTITEXTURE } lr_emboss_method;

// The children of the switch that lr_emboss_create gives.
typedef enum lr_emboss_child { LR_EMBOSS_RELIEF, LR_EMBOSS_BASE } lr_emboss_child;

// Bumps from the difference between a height picture and a copy that is shifted towards the light.
typedef struct lr_emboss_desc {
    lr_image *heights;
    lr_image *base; // Drawn unlit over the relief. NULL: the model's own look.
    lr_emboss_method method;
    lr_vec4 light;    // In eye space.
    double shift;     // At most, in texture coordinates.
    lr_filter filter; // Of all three textures.
    bool tiles;       // The height picture repeats. Otherwise it clamps to a grey border.
} lr_emboss_desc;

// Multitexture, with the light at (0, 0, 2) and a shift of 0.008.
LR_API lr_emboss_desc lr_default_emboss_desc(lr_image *heights);

// Gives a switch to show in place of the model, whose meshes gain any normals, coordinates and tangents they lack.
LR_API lr_node *lr_emboss_create(lr_node *model, const lr_emboss_desc *desc);

// Lights a model by a tangent-space normal map, on a free texture unit, with the model's first coordinates. Its
// meshes gain what they lack, as above. lr_image_normals_from_heights makes such a map.
LR_API bool lr_set_normal_map(lr_node *model, lr_image *normals);

// Gives the reflection of `world` in a plane, to add beside it. The world is shared, and only what lies on the
// plane's positive side is reflected. Lights with LR_SCOPE_CHILDREN are reflected too. It takes clip plane 5.
LR_API lr_node *lr_mirror_create(lr_node *world, lr_vec4 plane);

// Gives a node whose children are drawn over the scene, in order, unlit and blended, with x and y in pixels. The
// origin is at `anchor`: (0, 0) is the lower left corner of the picture, and (1, 1) the upper right.
LR_API lr_node *lr_overlay_create(lr_context *context, lr_vec2 anchor);

// A mesh node for an overlay: the image as a rectangle texture, one texel to a pixel, with its lower left at (x, y).
LR_API lr_node *lr_picture_create(lr_image *image, int x, int y);
