// The values of a texture unit's settings: images, sampling, combiners and coordinates. See state.h.
#pragma once

#include "raster.h"

typedef enum lr_sprite_origin { LR_SPRITE_LOWER_LEFT = 0x8CA1, LR_SPRITE_UPPER_LEFT } lr_sprite_origin;

// In the order of their modes. A rectangle texture is addressed in texels, and neither repeats nor has mipmaps.
typedef enum lr_texture_kind {
    LR_TEXTURE_1D,
    LR_TEXTURE_2D,
    LR_TEXTURE_3D,
    LR_TEXTURE_CUBE,
    LR_TEXTURE_RECTANGLE,
    LR_TEXTURE_ARRAY, // Of 2D layers, from lr_image_create_array. The nearest whole number to r chooses one.
} lr_texture_kind;

typedef enum lr_wrap {
    LR_WRAP_CLAMP = 0x2900, // Linear filtering blends the edge with the border.
    LR_WRAP_REPEAT = 0x2901,
    LR_WRAP_BORDER = 0x812D,
    LR_WRAP_EDGE = 0x812F,
    LR_WRAP_MIRROR = 0x8370,
} lr_wrap;

typedef enum lr_filter {
    LR_NEAREST = 0x2600,
    LR_LINEAR,
    LR_NEAREST_MIPMAP_NEAREST = 0x2700,
    LR_LINEAR_MIPMAP_NEAREST,
    LR_NEAREST_MIPMAP_LINEAR,
    LR_LINEAR_MIPMAP_LINEAR,
} lr_filter;

// What a texture means to the built-in shading.
typedef enum lr_texture_role {
    LR_ROLE_COLOR,              // Joined through its unit's environment; the base colour of a PBR material.
    LR_ROLE_NORMAL,             // A tangent-space normal map, which moves lighting to the pixels. Needs tangents.
    LR_ROLE_METALLIC_ROUGHNESS, // This and the next two are a PBR material's maps, as in glTF.
    LR_ROLE_OCCLUSION,
    LR_ROLE_EMISSIVE,
    LR_ROLE_DISTANCE_FIELD, // The first channel is 0.5 on a shape's edge, and more inside: see lr_distance_field.
    // The maps of lr_pbr_layers, with the channels that glTF gives them.
    LR_ROLE_SPECULAR, // Alpha.
    LR_ROLE_SPECULAR_COLOR,
    LR_ROLE_CLEARCOAT,           // Red.
    LR_ROLE_CLEARCOAT_ROUGHNESS, // Green.
    LR_ROLE_CLEARCOAT_NORMAL,
    LR_ROLE_SHEEN_COLOR,
    LR_ROLE_SHEEN_ROUGHNESS,       // Alpha.
    LR_ROLE_TRANSMISSION,          // Red.
    LR_ROLE_THICKNESS,             // Green.
    LR_ROLE_ANISOTROPY,            // Red and green are a direction, and blue its strength.
    LR_ROLE_IRIDESCENCE,           // Red.
    LR_ROLE_IRIDESCENCE_THICKNESS, // Green runs from the thinnest film to the thickest.
} lr_texture_role;

// Images and the way to sample them.
typedef struct lr_texture {
    lr_image *images[6]; // One, or a cube's +x, -x, +y, -y, +z, -z. Without them the surface is untextured.
    lr_texture_kind kind;
    lr_texture_role role;
    int texcoords; // Which of the mesh's sets to use. -1: the one with the unit's number.
    lr_wrap wrap_s, wrap_t, wrap_r;
    lr_filter min_filter, mag_filter;
    lr_color border;
    float anisotropy; // 1 to 16.
    float lod_bias;
    float strength;           // Scales a normal or occlusion map's effect.
    lr_compare depth_compare; // How r is compared with a depth image, if `compares`.
    bool compares;
    // As in OpenGL, where each kind has a binding of its own: while its mode is on, it beats an inner texture of a
    // lesser kind on its unit. The order is 1D, 2D, rectangle, 3D, cube. Both must ask, as OpenSceneGraph's do.
    bool stays_bound;
    bool compressed; // Lets a GPU store it compressed.
    bool srgb;       // Colours that are stored as bytes are decoded from sRGB to linear light, and then filtered.
} lr_texture;

typedef enum lr_env_mode {
    LR_ENV_ADD = 0x104,
    LR_ENV_BLEND = 0xBE2,
    LR_ENV_REPLACE = 0x1E01,
    LR_ENV_MODULATE = 0x2100,
    LR_ENV_DECAL = 0x2101,
    LR_ENV_COMBINE = 0x8570,
} lr_env_mode;

typedef enum lr_combine {
    LR_COMBINE_ADD = 0x104,
    LR_COMBINE_REPLACE = 0x1E01,
    LR_COMBINE_MODULATE = 0x2100,
    LR_COMBINE_SUBTRACT = 0x84E7,
    LR_COMBINE_ADD_SIGNED = 0x8574,
    LR_COMBINE_INTERPOLATE = 0x8575,
    LR_COMBINE_DOT3_RGB = 0x86AE,
    LR_COMBINE_DOT3_RGBA = 0x86AF,
} lr_combine;

typedef enum lr_combine_source {
    LR_SOURCE_TEXTURE = 0x1702,
    LR_SOURCE_UNIT0 = 0x84C0, // Add a unit's number for that unit's texture.
    LR_SOURCE_CONSTANT = 0x8576,
    LR_SOURCE_PRIMARY,
    LR_SOURCE_PREVIOUS,
} lr_combine_source;

typedef struct lr_combiner {
    lr_combine function;
    lr_combine_source sources[3];
    lr_blend_factor operands[3]; // LR_SRC_COLOR, LR_SRC_ALPHA, or one minus either.
    float scale;
} lr_combiner;

// How a unit's texture joins the colour so far.
typedef struct lr_texture_env {
    lr_env_mode mode;
    lr_color color;
    lr_combiner rgb, alpha; // For LR_ENV_COMBINE.
} lr_texture_env;

typedef struct lr_texture_matrix {
    lr_mat4 matrix;
    bool to_texels; // The coordinates are first multiplied by a rectangle texture's size.
} lr_texture_matrix;

typedef enum lr_texgen_mode {
    LR_TEXGEN_EYE_LINEAR = 0x2400, // With a projector node's planes. With none, as LR_TEXGEN_OBJECT_LINEAR.
    LR_TEXGEN_OBJECT_LINEAR,
    LR_TEXGEN_SPHERE_MAP,
    LR_TEXGEN_NORMAL_MAP = 0x8511,
    LR_TEXGEN_REFLECTION_MAP,
} lr_texgen_mode;

typedef struct lr_texgen {
    lr_vec4 planes[4]; // For s, t, r and q.
    lr_texgen_mode mode;
    bool forward_only; // Where q is not positive the texture gives its border colour: no beam goes backwards.
} lr_texgen;

// Moves a unit's coordinates by `shift` times the tangent-space x and y of the unit vector to the light.
typedef struct lr_emboss_shift {
    lr_vec4 light; // In eye space. With w = 0, a direction.
    float shift;
} lr_emboss_shift;

// Draws a shape in the mesh's colour, with an edge one pixel soft at any scale. Widths are in the field's units.
typedef struct lr_distance_field {
    lr_color outline_color;
    float outline_width;
} lr_distance_field;

// The defaults. A texture repeats, with trilinear filtering.
LR_API lr_texture lr_default_texture(lr_image *image);
LR_API lr_texture_env lr_default_texture_env(void);
LR_API lr_texgen lr_default_texgen(void);
