// State: how things look. A node's state applies to everything under it, and the innermost value of a setting wins.
//
// The settings are OpenGL's classic ones, and the enumerations carry OpenGL's numbers. Every setter copies its
// argument, takes NULL for the defaults, and refuses values that are out of range or not finite.
#pragma once

#include "lighting.h"
#include "raster.h"
#include "texture.h"
#include "type_checks.h"

enum { LR_MAX_LIGHTS = 8, LR_MAX_CLIP_PLANES = 8, LR_MAX_TEXTURE_UNITS = 16, LR_MAX_TEXCOORDS = 8 };

typedef struct lr_shader lr_shader;

// What a state can hold. Settings marked [light], [plane] or [unit] have one value for each index.
typedef enum lr_setting {
    // Modes, each a bool. All start off, but where noted.
    LR_MODE_LIGHTING,   // Starts on.
    LR_MODE_LIGHT,      // [light] Light 0, the headlight, starts on.
    LR_MODE_DEPTH_TEST, // Starts on.
    LR_MODE_BLEND,
    LR_MODE_ALPHA_TEST,
    LR_MODE_CULL_FACE,
    LR_MODE_FOG,
    LR_MODE_NORMALIZE, // Starts on. A loaded OpenSceneGraph file turns it off at its root unless it says otherwise.
    LR_MODE_RESCALE_NORMAL,
    LR_MODE_STENCIL_TEST,
    LR_MODE_SCISSOR_TEST,
    LR_MODE_CLIP_PLANE, // [plane]
    LR_MODE_OFFSET_FILL,
    LR_MODE_OFFSET_LINE,
    LR_MODE_OFFSET_POINT,
    LR_MODE_POINT_SMOOTH, // Round points.
    LR_MODE_POINT_SPRITE,
    LR_MODE_PROGRAM_POINT_SIZE,
    LR_MODE_COLOR_SUM, // Adds a mesh's secondary colours where lighting is off.
    LR_MODE_DEPTH_CLAMP,
    LR_MODE_CAST_SHADOW,    // Starts on.
    LR_MODE_RECEIVE_SHADOW, // Starts on.
    LR_MODE_LINE_STIPPLE,
    LR_MODE_POLYGON_STIPPLE,
    LR_MODE_TEXTURE_1D, // [unit] A texture applies while the mode of its kind is on.
    LR_MODE_TEXTURE_2D,
    LR_MODE_TEXTURE_3D,
    LR_MODE_TEXTURE_CUBE,
    LR_MODE_TEXTURE_RECTANGLE,
    LR_MODE_TEXTURE_ARRAY,
    LR_MODE_GENERATE_S, // [unit] Which coordinates LR_SETTING_TEXGEN makes.
    LR_MODE_GENERATE_T,
    LR_MODE_GENERATE_R,
    LR_MODE_GENERATE_Q,

    // Values, each with its type.
    LR_SETTING_MATERIAL,        // lr_materials
    LR_SETTING_PBR,             // lr_pbr_material. Of it and LR_SETTING_MATERIAL, the innermost hides the other.
    LR_SETTING_LIGHT_MODEL,     // lr_light_model
    LR_SETTING_LIGHT,           // [light] lr_light, in eye space, where no light node gives that light.
    LR_SETTING_FLAT_SHADING,    // bool
    LR_SETTING_FOG,             // lr_fog
    LR_SETTING_BLEND,           // lr_blend
    LR_SETTING_BLEND_EQUATION,  // lr_blend_equations
    LR_SETTING_BLEND_COLOR,     // lr_color
    LR_SETTING_ALPHA_TEST,      // lr_alpha_test
    LR_SETTING_DEPTH,           // lr_depth
    LR_SETTING_STENCIL,         // lr_stencils
    LR_SETTING_SCISSOR,         // lr_rect
    LR_SETTING_COLOR_MASK,      // lr_color_mask
    LR_SETTING_CULL_FACE,       // lr_face
    LR_SETTING_FRONT_FACE,      // lr_winding
    LR_SETTING_POLYGON_MODE,    // lr_polygon_modes
    LR_SETTING_POLYGON_OFFSET,  // lr_polygon_offset
    LR_SETTING_POINTS,          // lr_points
    LR_SETTING_LINE_WIDTH,      // float
    LR_SETTING_LINE_STIPPLE,    // lr_line_stipple
    LR_SETTING_POLYGON_STIPPLE, // lr_polygon_stipple
    LR_SETTING_CLIP_PLANE,      // [plane] lr_vec4, in each mesh's space, where no clip node gives that plane.
    LR_SETTING_TEXTURE,         // [unit] lr_texture
    LR_SETTING_TEXTURE_ENV,     // [unit] lr_texture_env
    LR_SETTING_TEXTURE_MATRIX,  // [unit] lr_texture_matrix
    LR_SETTING_TEXGEN,          // [unit] lr_texgen
    LR_SETTING_SPRITE,          // [unit] lr_sprite_origin: points get coordinates across themselves.
    LR_SETTING_EMBOSS,          // [unit] lr_emboss_shift
    LR_SETTING_DISTANCE_FIELD,  // lr_distance_field
    LR_SETTING_BIN,             // lr_bin
    LR_SETTING_SHADER,          // lr_shader *. NULL returns to the built-in shading.
    LR_SETTING_EDGES,           // lr_edges
    LR_SETTING_FINISH,          // lr_finish
    LR_SETTING_NORMAL_METRIC,   // lr_mat4. An unnormalized normal n gets the length sqrt(n M n), whatever the scale.
    LR_SETTING_PBR_LAYERS,      // lr_pbr_layers
    LR_SETTING_UNIFORM,         // By name: see lr_state_set_uniform.
    LR_SETTING_DEFINE,          // By name: see lr_state_set_define.
    LR_SETTING_COUNT,
} lr_setting;

// Flags. An overriding value beats those inside it, unless they are protected.
typedef enum lr_priority { LR_ORDINARY = 0, LR_OVERRIDE = 2, LR_PROTECTED = 4 } lr_priority;

// An empty state, for several nodes to share. For one node, lr_node_state is shorter.
LR_API lr_state *lr_state_create(lr_context *context);

// A new state with the same settings, which shares their images and shaders.
LR_API lr_state *lr_state_clone(const lr_state *state);

// Sets one setting, and nothing else. `value` points to its type, or the call does not compile. `index` is 0 unless the
// setting has several values.
LR_API bool(lr_state_set)(lr_state *state, lr_setting setting, int index, const void *value);

// Lends the state's own value until the state is next edited. NULL if it inherits that setting.
LR_API const void *lr_state_get(const lr_state *state, lr_setting setting, int index);

// Inherits the setting again. For uniforms and defines, all of them.
LR_API bool lr_state_unset(lr_state *state, lr_setting setting, int index);

// Gives lr_priority flags to a setting that the state holds, or with LR_SETTING_COUNT to all that it now holds.
// Setting a new value keeps them.
LR_API bool lr_state_set_priority(lr_state *state, lr_setting setting, int index, int priority);

// The flags of a setting: LR_ORDINARY if the state inherits it.
LR_API int lr_state_priority(const lr_state *state, lr_setting setting, int index);

// Turns a mode on or off: for index 0, and for any index.
LR_API bool lr_state_enable(lr_state *state, lr_setting mode, bool on);
LR_API bool lr_state_enable_at(lr_state *state, lr_setting mode, int index, bool on);

// Typed setters. Each also turns on the modes that its setting needs, and sets both faces where there are two.
LR_API bool lr_state_set_material(lr_state *state, const lr_material *material);
LR_API bool lr_state_set_pbr_material(lr_state *state, const lr_pbr_material *material);
LR_API bool lr_state_set_pbr_layers(lr_state *state, const lr_pbr_layers *layers);
LR_API bool lr_state_set_light_model(lr_state *state, const lr_light_model *model);
LR_API bool lr_state_set_flat_shading(lr_state *state, bool flat);
LR_API bool lr_state_set_fog(lr_state *state, const lr_fog *fog);
LR_API bool lr_state_set_blend(lr_state *state, lr_blend_factor source, lr_blend_factor destination);
LR_API bool lr_state_set_blend_equation(lr_state *state, lr_blend_equation equation);
LR_API bool lr_state_set_blend_color(lr_state *state, lr_color color);
LR_API bool lr_state_set_alpha_test(lr_state *state, lr_compare compare, float reference);
LR_API bool lr_state_set_depth(lr_state *state, lr_compare compare, bool write);
LR_API bool lr_state_set_stencil(lr_state *state, const lr_stencil *stencil);
LR_API bool lr_state_set_scissor(lr_state *state, lr_rect box);
LR_API bool lr_state_set_color_mask(lr_state *state, lr_color_mask mask);
LR_API bool lr_state_set_cull_face(lr_state *state, lr_face face);
LR_API bool lr_state_set_front_face(lr_state *state, lr_winding winding);
LR_API bool lr_state_set_polygon_mode(lr_state *state, lr_polygon_mode mode);
LR_API bool lr_state_set_polygon_offset(lr_state *state, float factor, float units);
LR_API bool lr_state_set_point_size(lr_state *state, float pixels);
LR_API bool lr_state_set_point_sprite(lr_state *state, int unit);
LR_API bool lr_state_set_line_width(lr_state *state, float pixels);
LR_API bool lr_state_set_line_stipple(lr_state *state, uint32_t pattern, int factor);
LR_API bool lr_state_set_polygon_stipple(lr_state *state, const lr_polygon_stipple *stipple);
LR_API bool lr_state_set_texture(lr_state *state, int unit, const lr_texture *texture);
LR_API bool lr_state_set_texture_env(lr_state *state, int unit, const lr_texture_env *env);
LR_API bool lr_state_set_texture_matrix(lr_state *state, int unit, lr_mat4 matrix);
LR_API bool lr_state_set_texgen(lr_state *state, int unit, const lr_texgen *texgen);
LR_API bool lr_state_set_edges(lr_state *state, const lr_edges *edges);
LR_API bool lr_state_set_finish(lr_state *state, const lr_finish *finish);
LR_API bool lr_state_set_bin(lr_state *state, int number, lr_bin_sort sort);
LR_API bool lr_state_set_shader(lr_state *state, lr_shader *shader);

// A material of one colour, with a soft highlight.
LR_API bool lr_state_set_color(lr_state *state, lr_color color);

// The default texture of this image, on unit 0.
LR_API bool lr_state_set_image(lr_state *state, lr_image *image);

// Blends by alpha, far to near, after the opaque meshes (bin 10).
LR_API bool lr_state_set_transparent(lr_state *state);

// Whether the state itself turns blending on, and sorts far to near.
LR_API bool lr_state_is_transparent(const lr_state *state);

// The state's own value, or NULL if it inherits that setting. Where there are two faces, it is the front's. Lent until
// the state is next edited.
LR_API const bool *lr_state_mode(const lr_state *state, lr_setting mode, int index);
LR_API const lr_material *lr_state_material(const lr_state *state);
LR_API const lr_pbr_material *lr_state_pbr_material(const lr_state *state);
LR_API const lr_pbr_layers *lr_state_pbr_layers(const lr_state *state);
LR_API const lr_light_model *lr_state_light_model(const lr_state *state);
LR_API const bool *lr_state_flat_shading(const lr_state *state);
LR_API const lr_fog *lr_state_fog(const lr_state *state);
LR_API const lr_blend *lr_state_blend(const lr_state *state);
LR_API const lr_blend_equation *lr_state_blend_equation(const lr_state *state);
LR_API const lr_color *lr_state_blend_color(const lr_state *state);
LR_API const lr_alpha_test *lr_state_alpha_test(const lr_state *state);
LR_API const lr_depth *lr_state_depth(const lr_state *state);
LR_API const lr_stencil *lr_state_stencil(const lr_state *state);
LR_API const lr_rect *lr_state_scissor(const lr_state *state);
LR_API const lr_color_mask *lr_state_color_mask(const lr_state *state);
LR_API const lr_face *lr_state_cull_face(const lr_state *state);
LR_API const lr_winding *lr_state_front_face(const lr_state *state);
LR_API const lr_polygon_mode *lr_state_polygon_mode(const lr_state *state);
LR_API const lr_polygon_offset *lr_state_polygon_offset(const lr_state *state);
LR_API const float *lr_state_point_size(const lr_state *state);
LR_API const float *lr_state_line_width(const lr_state *state);
LR_API const lr_line_stipple *lr_state_line_stipple(const lr_state *state);
LR_API const lr_polygon_stipple *lr_state_polygon_stipple(const lr_state *state);
LR_API const lr_edges *lr_state_edges(const lr_state *state);
LR_API const lr_finish *lr_state_finish(const lr_state *state);
LR_API const lr_bin *lr_state_bin(const lr_state *state);
LR_API const lr_sprite_origin *lr_state_point_sprite(const lr_state *state, int unit);
LR_API const lr_texture *lr_state_texture(const lr_state *state, int unit);
LR_API const lr_texture_env *lr_state_texture_env(const lr_state *state, int unit);
LR_API const lr_mat4 *lr_state_texture_matrix(const lr_state *state, int unit);
LR_API const lr_texgen *lr_state_texgen(const lr_state *state, int unit);
LR_API lr_shader *lr_state_shader(const lr_state *state);

// The base colour, or the diffuse one, of the state's own material. NULL if it has none. Lent likewise.
LR_API const lr_color *lr_state_color(const lr_state *state);

// Lends the image of the state's own texture on unit 0, or gives NULL.
LR_API lr_image *lr_state_image(const lr_state *state);
