// The structure of a state: all that its program depends on, and nothing else, so that many states share few programs.
#pragma once

#include "shading/shading.h"

typedef enum lr_light_terms {
    LR_TERM_POSITION = 1,
    LR_TERM_ATTENUATION = 2,
    LR_TERM_SPOT = 4,
    LR_TERM_INNER_CONE = 8,
    LR_TERM_RANGE = 16,
    LR_TERM_AMBIENT = 32,
    LR_TERM_SPECULAR = 64,
    LR_TERM_FROM_EYE = 128, // It shines exactly along -z, from afar.
} lr_light_terms;

// The bits of lr_material_traits.
enum {
    LR_MATERIAL_FRONT_SPECULAR = 1,
    LR_MATERIAL_BACK_SPECULAR = 2,
    LR_MATERIAL_FACES_ALIKE = 4,
    // A physical material's.
    LR_MATERIAL_WHITE = 8,
    LR_MATERIAL_EMISSIVE = 16,
    LR_MATERIAL_UNLIT = 32,
    LR_MATERIAL_OPAQUE = 64,
    LR_MATERIAL_DOUBLE_SIDED = 128,
    LR_MATERIAL_DIELECTRIC = 256,
    LR_MATERIAL_TRACKING_SHIFT = 9, // Above this lies the lr_color_tracking.
};

// The parts of an lr_pbr_layers that have an effect. The first always counts.
typedef enum lr_layer {
    LR_LAYER_SPECULAR = 1,
    LR_LAYER_CLEARCOAT = 2,
    LR_LAYER_SHEEN = 4,
    LR_LAYER_TRANSMISSION = 8,
    LR_LAYER_ATTENUATION = 16,
    LR_LAYER_DISPERSION = 32,
    LR_LAYER_ANISOTROPY = 64,
    LR_LAYER_IRIDESCENCE = 128,
} lr_layer;

// Where a unit's generated coordinates come from: one of the first five, and flags.
typedef enum lr_generator {
    LR_GENERATE_OBJECT_LINEAR,
    LR_GENERATE_EYE_LINEAR,
    LR_GENERATE_SPHERE_MAP,
    LR_GENERATE_NORMAL_MAP,
    LR_GENERATE_REFLECTION_MAP,
    LR_GENERATE_MODE_MASK = 7,
    LR_GENERATE_FORWARD_ONLY = 8,
    LR_GENERATE_Q_IS_ONE = 16,
} lr_generator;

typedef struct lr_combiner_structure {
    uint16_t function, sources[3], operands[3];
    uint16_t scaled;
} lr_combiner_structure;

typedef struct lr_unit_structure {
    uint8_t sampler, kind, role, format;
    uint8_t set;       // Of the mesh's coordinates. LR_MAX_TEXCOORDS and above: none.
    uint8_t generated; // A bit for each of s, t, r and q.
    uint8_t generator; // An lr_generator.
    uint8_t clamped;   // A bit for each axis with LR_WRAP_CLAMP that blends with the border.
    uint8_t sprite;    // 1 from the lower left, 2 from the upper left.
    bool projected;    // The generator is the environment's.
    bool emboss, to_texels, affine, compares, needs_gradients;
    bool transformed;
    bool srgb;               // Its sampler gives linear light.
    uint16_t matrix_entries; // A bit for each that is not 0.
    uint16_t env_mode;
    lr_combiner_structure rgb, alpha;
} lr_unit_structure;

typedef struct lr_structure {
    uint32_t present, constant;
    uint8_t projective;
    uint8_t topology;
    uint8_t own_stages;
    bool handed; // Attributes are what earlier stages hand to a partial program's pixel part.

    bool lit, flat, two_sided, local_viewer, separate_specular, color_sum, normalize, rescale, has_metric;
    bool specular, one_material; // Of the material: it has highlights; its faces are alike.
    bool physical, white, opaque, emissive, dielectric;
    bool surrounded;   // The surroundings light it, as physically based matter, whatever its material.
    bool linear_color; // The program gives linear light, not sRGB.
    bool alpha_scales; // Blending multiplies that light by its alpha, and cannot take more than 1 of it.
    uint8_t layers;    // lr_layer flags.
    uint8_t radiance_sampler, behind_sampler;
    uint8_t screen_sampler; // The first for an image of the viewport.
    lr_view_traits view;    // Only those that matter to it.
    uint16_t tracking;
    uint8_t lights_on, lights_given, lights_shadowed, further_lights;
    uint8_t light_terms[LR_MAX_PBR_LIGHTS], shadow_samplers[LR_MAX_LIGHTS], shadow_kinds[LR_MAX_LIGHTS];

    uint8_t planes_on, planes_given;
    uint16_t fog_mode, alpha_compare; // 0 where they are off.
    bool fog_from_mesh, fog_radial;
    bool points, attenuated_points, round_points, spots;
    bool outlined;
    uint8_t line_stipple,
        polygon_stipple; // Where each applies: a bit for front faces and lines, and one for back faces.
    bool is_cap, has_marking_color, feature_edges;
    bool edges_pass, finish_light_given;
    uint8_t finish, finish_light; // The first is an lr_finish_kind.
    int8_t finish_unit;
    bool alpha_is_one, materials_vary;
    uint8_t outputs;

    uint16_t units_on;
    lr_unit_structure units[LR_MAX_TEXTURE_UNITS];
} lr_structure;

typedef struct lr_sampler_list {
    lr_sampler items[LR_MAX_SAMPLERS];
    uint32_t count;
} lr_sampler_list;

// Zeroes the padding too, so that a structure can be hashed.
void lr_describe_state(const lr_pipeline_desc *desc, const lr_raster *raster, lr_structure *structure,
                       lr_sampler_list *samplers);
void lr_describe_units(const lr_pipeline_desc *desc, lr_structure *structure, lr_sampler_list *samplers);
void lr_describe_raster(const lr_pipeline_desc *desc, lr_raster *raster);

bool lr_is_black(lr_color color);
uint8_t lr_layers_of(const lr_pbr_layers *layers);
uint8_t lr_light_terms_of(const lr_light *light);
uint8_t lr_generator_of(const lr_texgen *texgen, bool has_projector);

// Whether a mode is on, given that a node turns it on wherever no state speaks.
bool lr_mode_in_force(const lr_settings *settings, lr_setting mode, int index, bool on_by_node);

// A bit for each clip plane, given the same of those that nodes give and turn on.
uint8_t lr_planes_in_force(const lr_settings *settings, uint8_t given, uint8_t on_by_node);

// NULL when memory runs out.
lr_program *lr_program_create(lr_context *context, const lr_structure *structure);

// NULL when memory runs out, or if the program is NULL.
lr_pipeline *lr_pipeline_assemble(lr_context *context, const lr_pipeline_desc *desc, const lr_raster *raster,
                                  const lr_program *program, const lr_sampler_list *samplers);

// stipples.c
void lr_describe_stipples(const lr_pipeline_desc *desc, const lr_raster *raster, lr_structure *structure);

// The samplers of an environment's textures.
lr_sampler lr_panorama_sampler(int slot, bool has_levels);
lr_sampler lr_behind_sampler(void);
void lr_describe_screen_program(lr_screen_program program, lr_sampler_list *samplers);

// screen_space.c. The first adds a sampler that takes the nearest texel, and 0 past the edges, and returns its number.
uint8_t lr_add_screen_sampler(lr_sampler_list *samplers, int slot);
void lr_describe_darkening(const lr_pipeline_desc *desc, const lr_raster *raster, lr_structure *structure,
                           lr_sampler_list *samplers);

// peeling.c
void lr_describe_peeling_raster(const lr_pipeline_desc *desc, lr_raster *raster);
void lr_describe_peeling(const lr_pipeline_desc *desc, lr_structure *structure, lr_sampler_list *samplers);

// effects.c. Each amends what the other settings have given.
void lr_describe_edges(const lr_pipeline_desc *desc, lr_raster *raster);
void lr_describe_marking(const lr_pipeline_desc *desc, lr_raster *raster);
void lr_describe_finish(const lr_pipeline_desc *desc, lr_structure *structure);
