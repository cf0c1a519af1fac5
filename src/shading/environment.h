// What a batch's shading takes from its view and its place, rather than from its state. All of it is in eye space.
#pragma once

#include "image/radiance.h"
#include <larch/node.h>
#include <larch/state.h>

// What a program can write for each pixel. It computes only those that its environment asks for.
typedef enum lr_output {
    LR_OUTPUT_COLOR,
    LR_OUTPUT_ID,       // The instance's. The back end writes it, and the program has no values for it.
    LR_OUTPUT_NORMAL,   // Of the side that is seen: in eye space, of unit length, and bent by any normal map.
    LR_OUTPUT_DISTANCE, // Along the line of sight. The back end works it out from the depth that it writes.
    LR_OUTPUT_COUNT,
} lr_output;

// What a renderer draws over its scene. Each replaces a state's colours and most of its raster state.
typedef enum lr_marking {
    LR_NO_MARKING,
    LR_MARKING_TINT,       // Blended over the surfaces that are in sight.
    LR_MARKING_SILHOUETTE, // Only marks the stencil buffer.
    LR_MARKING_OUTLINE,    // Blended where that has no mark.
    LR_MARKING_HANDLES,    // The mesh's own colours, over everything.
    LR_MARKING_EDGES,      // Lines, blended where they are in sight.
} lr_marking;

// Texture n is light n's shadow map, or a screen program's input n. Those that follow are lr_radiance's map, what
// lies behind surfaces that transmit, and two images of the viewport. Solid surfaces and transparent ones each have
// their own use for those two.
enum {
    LR_TEXTURE_RADIANCE = LR_MAX_LIGHTS,
    LR_TEXTURE_BEHIND,
    LR_TEXTURE_DISTANCES, // As LR_OUTPUT_DISTANCE.
    LR_TEXTURE_OCCLUSION, // What LR_SCREEN_OCCLUSION gives.
    LR_ENVIRONMENT_TEXTURES,
    LR_TEXTURE_LAYER_START = LR_TEXTURE_DISTANCES, // What LR_PEEL_BOUND gives, like the next.
    LR_TEXTURE_LAYER_END,
};

// What a pass that covers its viewport computes. Each takes its numbers from the environment's `screen`.
typedef enum lr_screen_program {
    LR_NO_SCREEN_PROGRAM,
    // These three show input 0. Vectors 0 to 2 take (x, y, 1) in clip space to a direction, and vector 3 holds the
    // intensity and the level.
    LR_SCREEN_PANORAMA,
    LR_SCREEN_SRGB_PANORAMA,
    LR_SCREEN_BLURRED_PANORAMA,
    // From distances, for every second pixel of every second row: the share of the light that is blocked, the distance,
    // and how much that grows for a pixel rightwards and upwards.
    LR_SCREEN_OCCLUSION,
    LR_SCREEN_OCCLUSION_BLUR, // Smooths the first of those, along the axis that vector 0 gives.
} lr_screen_program;

// Flags for what darkens solid surfaces.
typedef enum lr_darkening { LR_DARKEN_BY_OCCLUSION = 1, LR_DARKEN_BY_EYE_DOME = 2 } lr_darkening;

// The steps of depth peeling. A layer is what lies between two distances, which differ from pixel to pixel.
typedef enum lr_peeling {
    LR_NO_PEELING,
    LR_PEEL_BOUND,  // Writes, as its colour, a distance just behind the nearest surface past the layer's start.
    LR_PEEL_COLORS, // Blends what lies in the layer, and writes no depth.
    LR_PEEL_DEPTHS, // Writes all but colour.
} lr_peeling;

// How a pass treats light. It has no padding.
typedef struct lr_view_traits {
    uint8_t screen_program; // An lr_screen_program.
    bool has_surroundings;  // They were asked for, so they light classic materials too.
    bool has_headlight;     // Light 0 is given, but is only the headlight of a camera further out.
    bool orthographic;
    bool tone_maps;
    bool holds_light;     // The target holds exposed, linear light, which is tone mapped later.
    bool blends_linearly; // The target holds sRGB, and allows lr_raster's `linear_blend`.
    bool sees_behind;     // There is an LR_TEXTURE_BEHIND.
    uint8_t darkening;    // lr_darkening flags.
    uint8_t peeling;      // An lr_peeling.
} lr_view_traits;

// For reading images of the viewport. Places are in pixels.
typedef struct lr_screen_space {
    float origin[2];               // Of the viewport, in the target.
    float texel[2], half_texel[2]; // One over the sides of such an image, and of one with every second pixel.
    float axis[2];                 // Where the line of sight lies in the viewport.
    float pixel_size[2];           // At a distance d, a pixel is pixel_size[0] * d + pixel_size[1] high.
    float aspect;                  // A pixel's width over its height.
    float occlusion_radius, dome_radius;
    float layer_thickness; // In pixels.
    float layer_span[2];   // A layer starts no later than the first, and ends no sooner than the second.
} lr_screen_space;

// Farther than anything, with room to be squared.
#define LR_FAR_AWAY 1e18f

// Light from all around. The exposure is already in it.
typedef struct lr_surroundings {
    float axes[3][3]; // The panorama's.
    lr_irradiance irradiance[3];
    float intensity, last_level; // Of LR_TEXTURE_RADIANCE.
} lr_surroundings;

// LR_TEXTURE_BEHIND.
typedef struct lr_behind {
    lr_mat4 matrix; // To its s and t, after division by w.
    float texel[2]; // One over its sides.
    float levels;   // How many the roughest surface goes through.
} lr_behind;

// How a light's shadow map is divided into square tiles, and flags for how it is read.
typedef enum lr_shadow_kind {
    LR_SHADOW_SINGLE,
    LR_SHADOW_CUBE, // Three columns, for the axes x, y and z. The lower row looks along them, and the upper one back.
    LR_SHADOW_FEW_CASCADES,
    LR_SHADOW_MANY_CASCADES,
    LR_SHADOW_LAYOUT_MASK = 3,
    LR_SHADOW_SOFT = 4,
    LR_SHADOW_ON_UNLIT = 8,
} lr_shadow_kind;

enum { LR_FEW_CASCADES = 4, LR_MAX_CASCADES = 8 };

// A soft edge is at most LR_SOFT_TEXELS wide. A tile has a margin around what it covers, for the bias and the filter.
enum { LR_SOFT_TEXELS = 6, LR_SHADOW_MARGIN = 8 };

// The tile that shades what lies within some distance of the eye, and beyond the reach of the cascade before it.
typedef struct lr_cascade {
    float reach;
    float texel_size, depth_bias; // As in lr_shadow.
    float scale[3], offset[3];    // From the light's space to the tile's s, t and depth, each from 0 to 1.
    float corner[2];              // The tile's column and row.
} lr_cascade;

typedef struct lr_shadow {
    // For a single tile, to its s, t and depth, each from 0 to 1 after division by w. Otherwise to the light's space,
    // whose origin is the lamp, or for cascades the eye.
    lr_mat4 matrix;
    // The side of a texel in eye-space units, where w is 1. It sets the bias, so casters need no polygon offset.
    float texel_size;
    float depth_bias;    // In eye-space units. It covers the rounding of large coordinates.
    float texel_step[2]; // One over the sides of the whole map.
    float tile_step[2];  // One over its columns and rows.
    float softness;      // The width of an edge, in eye-space units.
    float unlit_share;   // Of an unlit surface's colour, that the shadow takes away.
    union {
        struct {
            float fade[2]; // The shadow is gone where fade[0] * distance + fade[1] reaches 1.
            lr_cascade cascades[LR_MAX_CASCADES];
        };
        // A cube's. Slopes times the scale go from -0.5 to 0.5 across a face, and depth is depth[0] + depth[1] / w.
        struct {
            float face_scale, depth[2];
        };
    };
    uint8_t kind; // An lr_shadow_kind.
} lr_shadow;

// Zeroed, it holds nothing, and states light themselves: light 0 is then the headlight. Bit n of a mask is about
// light, plane or unit n. What is `given` applies where the state turns its mode on. What is also `on` applies unless
// the state turns its mode off.
typedef struct lr_environment {
    uint8_t lights_given, lights_on, lights_shadowed;
    uint8_t further_lights; // How many follow the first LR_MAX_LIGHTS. They are always on.
    uint8_t planes_given, planes_on;
    uint16_t projectors_given, projectors_on;
    uint8_t outputs;      // A bit for each lr_output. A shadow map has none.
    uint8_t extra_colors; // How many more images take a colour. With any, colour is the only output.
    // For the picture, and not for cameras' images: alpha says how much of the pixel is covered. Unblended surfaces
    // write 1.
    bool alpha_is_coverage;
    uint8_t marking; // An lr_marking.
    lr_color marking_color;
    float flips_normals; // 1 if LR_OUTPUT_NORMAL is in OpenCV's axes, and otherwise 0.
    float mirrored;      // 1 if the projection flips the picture, and otherwise 0.
    float pixel_scale;   // Multiplies the sizes of points. None is less than a pixel.
    lr_light lights[LR_MAX_PBR_LIGHTS];
    lr_vec4 planes[LR_MAX_CLIP_PLANES];
    lr_texgen projectors[LR_MAX_TEXTURE_UNITS]; // Only eye-linear planes are in eye space.
    lr_shadow shadows[LR_MAX_LIGHTS];
    lr_view_traits view;
    float exposure; // A factor.
    lr_surroundings surroundings;
    lr_behind behind;
    lr_screen_space screen_space;
    float screen[4][4];
} lr_environment;

// The structure of an environment: all that a pipeline depends on. It has no padding, so hash and compare its bytes.
typedef struct lr_environment_key {
    uint16_t projectors_given, projectors_on;
    uint8_t lights_given, lights_on, lights_shadowed;
    uint8_t planes_given, planes_on;
    uint8_t outputs, extra_colors;
    uint8_t further_lights;
    bool alpha_is_coverage;
    uint8_t marking;
    uint8_t shadows[LR_MAX_LIGHTS];           // The lr_shadow_kind of each.
    uint8_t lights[LR_MAX_PBR_LIGHTS];        // Which terms each has. Moving a light does not change them.
    uint8_t projectors[LR_MAX_TEXTURE_UNITS]; // Which terms each has, as for the lights.
    lr_view_traits view;
} lr_environment_key;

lr_environment_key lr_environment_key_of(const lr_environment *environment);
