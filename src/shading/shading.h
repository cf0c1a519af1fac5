// Pipelines: all that a back end needs of a state but its material's values. That is the shading program, its
// parameters and textures, and the raster state.
#pragma once

#include "image/image.h"
#include "scene/geometry.h"
#include "scene/state.h"
#include "shading/environment.h"
#include "shading/program.h"

enum { LR_MAX_SAMPLERS = LR_MAX_TEXTURE_UNITS + LR_ENVIRONMENT_TEXTURES };

// The bytes of an lr_materials or of an lr_pbr_material, which programs read as floats.
typedef struct lr_material_row {
    float values[36];
} lr_material_row;

// NULL for the built-in shading.
static inline lr_shader *lr_settings_shader(const lr_settings *settings)
{
    return *(lr_shader *const *)lr_settings_value(settings, LR_SETTING_SHADER, 0);
}

// NULL where the default material applies.
const lr_entry *lr_settings_material(const lr_settings *settings);
lr_material_row lr_material_row_of(const lr_settings *settings);

// Materials of one kind and with equal traits are drawn by the same program.
uint32_t lr_material_traits(lr_setting setting, const void *value);

// Whether a PBR material blends, which it does in linear light; and whether it shows what lies behind it.
bool lr_blends_linearly(const lr_settings *settings);
bool lr_transmits(const lr_settings *settings);

// What a target that holds light must have, for a colour to be shown as it is.
lr_color lr_light_of_color(lr_color shown, bool tone_maps);

// A texture as a program reads it. 1D and rectangle textures have become 2D, and no wrap is LR_WRAP_CLAMP.
// The border is the colour that is sampled there.
typedef struct lr_sampler {
    lr_texture texture;
    int8_t unit;                // -1 for a texture of the environment.
    int8_t environment_texture; // Which one that is, and otherwise -1.
    bool srgb;                  // Each texel's colour is decoded from sRGB to linear light before it is filtered.
} lr_sampler;

// Whether a texture's sampler is `srgb` under these settings. The program decodes a physical material's other colours.
bool lr_is_sampled_as_srgb(const lr_settings *settings, const lr_texture *texture);
lr_mipmapping lr_mipmapping_of(const lr_texture *texture, bool srgb);

// The pixels over which anisotropic taps are spread. A box this long smooths as much as the Gaussian of Heckbert's
// elliptical filter, which Mesa uses.
#define LR_TAP_SPREAD 1.4f

// The fixed-function state around the program. What is off has its neutral value, so that equal states compare equal.
typedef struct lr_raster {
    bool depth_test; // Off, nothing writes depth.
    bool depth_clamp;
    bool blend;
    bool linear_blend; // The program gives linear light. The target's sRGB is decoded to blend, and encoded again.
    bool stencil_test;
    bool scissor_test;
    bool cull_front, cull_back;
    bool clockwise;                              // Which faces are the front.
    bool offset_fill, offset_line, offset_point; // For polygons, by their mode.
    lr_color_mask color_mask;
    lr_depth depth;
    lr_blend factors;
    lr_blend_equations equations;
    lr_color blend_color;
    lr_stencils stencils;
    lr_rect scissor;
    lr_polygon_modes polygon_modes;
    lr_polygon_offset offset;
    float line_width;
} lr_raster;

// What a pipeline needs to know of a part of a geometry. It has no padding.
typedef struct lr_part_layout {
    uint32_t present, constant; // As in lr_geometry.
    uint8_t topology, spots;
    uint8_t projective;   // See lr_projective_sets.
    uint8_t capped_plane; // As in lr_geometry.
} lr_part_layout;

typedef struct lr_pipeline_desc {
    const lr_settings *settings; // All that are in force.
    lr_part_layout layout;
    lr_environment_key environment;
    bool materials_vary; // Each instance names its own row of the material table. Otherwise the batch names one.
    bool edges_pass;     // It draws the lines of LR_SETTING_EDGES, and not the surface.
    bool stippled;       // Stipples apply. Picks leave them out, so that a gap is no miss.
    uint8_t own_stages;  // Asks for a partial program: a bit for each lr_stage that the user's shader has.
} lr_pipeline_desc;

// A bit for each set of texture coordinates that has a fourth component to divide by.
uint8_t lr_projective_sets(const lr_geometry *geometry);

typedef struct lr_pipeline {
    const lr_program *program;
    float *parameters;
    lr_sampler *samplers;
    uint32_t sampler_count;
    lr_topology topology;
    lr_raster raster;

    // Filled triangles, lines or points that write every channel and their depth, under LR_LESS or
    // LR_LESS_OR_EQUAL, with no discarding, blending, stencil, scissor, offset, depth range or depth clamp.
    bool plain;
    // The picture depends on more than which surface is nearest, so the draw keeps its place among the others.
    bool order_matters;
    bool is_surrounded; // It reads the environment's `surroundings`.

    // The user's own, or NULL. A back end makes another pipeline for it. With one, the samplers list every
    // texture that has images, whatever its mode.
    lr_shader *shader;
    lr_pipeline_desc desc; // With the settings below.
    lr_settings settings;  // A copy, which keeps the images and the shader alive.
} lr_pipeline;

// NULL when memory runs out. A texture whose image has no pixels is left out, as far as that is known without
// decoding; a back end samples white where decoding then fails. One thread at a time uses a cache.
lr_pipeline *lr_pipeline_create(lr_program_cache *cache, const lr_pipeline_desc *desc);
void lr_pipeline_free(lr_context *context, lr_pipeline *pipeline);

// The light that a state gives itself. Where it sets none, light 0 is the headlight, and the others are dark.
const lr_light *lr_light_of_state(const lr_settings *settings, int number);

// Runs the batch part, and fills values[0 .. program->starts[LR_RATE_INSTANCE]). The environment has the key that
// the pipeline was made for. Only a shader's program reads `uniforms`, and only its loops can fail, by never ending.
bool lr_pipeline_evaluate(const lr_pipeline *pipeline, const lr_environment *environment,
                          const lr_material_row *material, const lr_number *uniforms, float *values);
