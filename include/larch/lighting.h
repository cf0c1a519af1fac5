// The values of the settings that give a surface its colour: materials, lights, fog and finishes. See state.h.
#pragma once

#include "math.h"

// Which of a material's colours the mesh's colour replaces.
typedef enum lr_color_tracking {
    LR_TRACK_NONE = 0,
    LR_TRACK_AMBIENT = 0x1200,
    LR_TRACK_DIFFUSE = 0x1201,
    LR_TRACK_SPECULAR = 0x1202,
    LR_TRACK_EMISSION = 0x1600,
    LR_TRACK_AMBIENT_AND_DIFFUSE = 0x1602,
} lr_color_tracking;

// With no material at all, the mesh's colour, or 0.8 grey, is ambient and diffuse.
typedef struct lr_material {
    lr_color ambient, diffuse, specular, emission;
    float shininess; // 0 to 128.
    lr_color_tracking tracking;
} lr_material;

// The front's tracking applies to both.
typedef struct lr_materials {
    lr_material front, back;
} lr_materials;

// glTF's metallic-roughness material, in linear light. Its maps are the textures with the matching roles.
typedef struct lr_pbr_material {
    lr_color base_color; // Multiplied by the mesh's colours.
    lr_color emissive;
    float metallic, roughness;
    bool unlit;
    bool opaque;       // Alpha comes out as 1.
    bool double_sided; // Back faces are lit with reversed normals.
} lr_pbr_material;

// What glTF's extensions add to a PBR material. A map with the role of the same name multiplies a number.
typedef struct lr_pbr_layers {
    float ior;                            // The index of refraction: from 1 up, or 0 for infinity. It starts as 1.5.
    float specular;                       // From 0 to 1, as it starts: scales what a dielectric mirrors.
    lr_color specular_color;              // Tints that, where it is seen head on. It starts white.
    float clearcoat, clearcoat_roughness; // A varnish over everything else. Both run from 0 to 1.
    lr_color sheen_color;                 // The glow of cloth at a slant. It starts black.
    float sheen_roughness;
    float transmission;         // The share of the light that enters and passes through, as in glass.
    float thickness;            // Of the volume behind the surface, in the mesh's units. With 0 it is a thin wall.
    lr_color attenuation_color; // What white becomes after the next distance. It starts white.
    float attenuation_distance; // In the scene's units. With 0, the volume is clear.
    float dispersion;           // 20 over Abbe's number: 0.33 for crown glass.
    float anisotropy;           // From 0 to 1: stretches highlights along the tangent, as on brushed metal.
    float anisotropy_rotation;  // Degrees from the tangent towards the bitangent.
    float iridescence, iridescence_ior; // The share of a thin film, and its index, which starts as 1.3.
    float thinnest_film, thickest_film; // Nanometres: 100 and 400. With no map to choose, the second applies.
} lr_pbr_layers;

typedef struct lr_light_model {
    lr_color ambient;
    bool two_sided, local_viewer;
    bool separate_specular; // Highlights are added after texturing.
} lr_light_model;

typedef struct lr_light {
    lr_vec4 position;  // With w = 0, the direction towards the light.
    lr_vec3 direction; // Of a spot.
    lr_color ambient, diffuse, specular;
    float constant_attenuation, linear_attenuation, quadratic_attenuation;
    float spot_exponent;
    float spot_cutoff; // Degrees from the axis: up to 90, or 180 for no cone.
    float spot_inner;  // Degrees. If not negative, the light fades from here to the cutoff, as in glTF.
    float range;       // If positive, the light fades to nothing at this distance, as in glTF.
} lr_light;

typedef enum lr_fog_mode { LR_FOG_EXP = 0x800, LR_FOG_EXP2 = 0x801, LR_FOG_LINEAR = 0x2601 } lr_fog_mode;

typedef struct lr_fog {
    lr_fog_mode mode;
    lr_color color;
    float density, start, end;
    bool from_mesh; // Uses the mesh's fog coordinates.
    bool radial;    // Uses the distance from the eye, not the depth.
} lr_fog;

typedef enum lr_finish_kind {
    LR_FINISH_NONE,
    LR_FINISH_HIGHLIGHTS,  // Adds a highlight that is found at each pixel, and that textures do not dim.
    LR_FINISH_CARTOON,     // Four flat tones of the diffuse colour, in place of lighting.
    LR_FINISH_ANISOTROPIC, // In place of lighting, the unit's texture: s is the normal's cosine with the halfway
                           // vector, and t with the light.
    LR_FINISH_BUMPS,       // The unit's texture is a normal map, whatever its role.
} lr_finish_kind;

// A way of shading by one light, whether or not that is on. It does nothing under a shader.
typedef struct lr_finish {
    lr_finish_kind kind;
    int light;
    int unit;       // -1: none. With highlights or a cartoon, its texture is not drawn.
    lr_color color; // Of highlights.
    float exponent; // The greater, the tighter they are.
} lr_finish;

// The defaults. A light is white, and shines along -z from afar.
LR_API lr_material lr_default_material(void);
LR_API lr_pbr_material lr_default_pbr_material(void);
LR_API lr_pbr_layers lr_default_pbr_layers(void);
LR_API lr_light_model lr_default_light_model(void);
LR_API lr_light lr_default_light(void);
LR_API lr_fog lr_default_fog(void);

// White highlights from light 0, with an exponent of 16.
LR_API lr_finish lr_default_finish(void);
