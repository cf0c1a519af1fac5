// The typed setters and the defaults, over lr_state_set.
#include "base/error.h"
#include "scene/setting_types.h"
#include "scene/state.h"

#define INITIAL(type, setting) (*(const type *)lr_setting_type_of(setting, 0)->initial)

lr_pbr_layers lr_default_pbr_layers(void) { return INITIAL(lr_pbr_layers, LR_SETTING_PBR_LAYERS); }
lr_pbr_material lr_default_pbr_material(void) { return INITIAL(lr_pbr_material, LR_SETTING_PBR); }
lr_light_model lr_default_light_model(void) { return INITIAL(lr_light_model, LR_SETTING_LIGHT_MODEL); }
lr_light lr_default_light(void) { return INITIAL(lr_light, LR_SETTING_LIGHT); }
lr_fog lr_default_fog(void) { return INITIAL(lr_fog, LR_SETTING_FOG); }
lr_depth lr_default_depth(void) { return INITIAL(lr_depth, LR_SETTING_DEPTH); }
lr_stencil lr_default_stencil(void) { return INITIAL(lr_stencils, LR_SETTING_STENCIL).front; }
lr_points lr_default_points(void) { return INITIAL(lr_points, LR_SETTING_POINTS); }
lr_texture_env lr_default_texture_env(void) { return INITIAL(lr_texture_env, LR_SETTING_TEXTURE_ENV); }
lr_texgen lr_default_texgen(void) { return INITIAL(lr_texgen, LR_SETTING_TEXGEN); }

lr_material lr_default_material(void)
{
    lr_material material = INITIAL(lr_materials, LR_SETTING_MATERIAL).front;
    material.tracking = LR_TRACK_NONE;
    return material;
}

lr_texture lr_default_texture(lr_image *image)
{
    lr_texture texture = INITIAL(lr_texture, LR_SETTING_TEXTURE);
    texture.images[0] = image;
    return texture;
}

static bool set_with_mode(lr_state *state, lr_setting setting, const void *value, lr_setting mode)
{
    return lr_state_set(state, setting, 0, value) && lr_state_enable(state, mode, true);
}

bool lr_state_set_material(lr_state *state, const lr_material *material)
{
    lr_material side = material ? *material : lr_default_material();
    return lr_state_set(state, LR_SETTING_MATERIAL, 0, &(lr_materials){side, side}) &&
           lr_state_unset(state, LR_SETTING_PBR, 0);
}

bool lr_state_set_pbr_layers(lr_state *state, const lr_pbr_layers *layers)
{
    return lr_state_set(state, LR_SETTING_PBR_LAYERS, 0, layers);
}

bool lr_state_set_pbr_material(lr_state *state, const lr_pbr_material *material)
{
    return lr_state_set(state, LR_SETTING_PBR, 0, material) && lr_state_unset(state, LR_SETTING_MATERIAL, 0);
}

bool lr_state_set_color(lr_state *state, lr_color color)
{
    lr_material material = lr_default_material();
    material.ambient = material.diffuse = color;
    material.specular = (lr_color){0.25f, 0.25f, 0.25f, 1};
    material.shininess = 32;
    return lr_state_set_material(state, &material);
}

bool lr_state_set_light_model(lr_state *state, const lr_light_model *model)
{
    return lr_state_set(state, LR_SETTING_LIGHT_MODEL, 0, model);
}

bool lr_state_set_flat_shading(lr_state *state, bool flat)
{
    return lr_state_set(state, LR_SETTING_FLAT_SHADING, 0, &flat);
}

bool lr_state_set_fog(lr_state *state, const lr_fog *fog)
{
    return set_with_mode(state, LR_SETTING_FOG, fog, LR_MODE_FOG);
}

bool lr_state_set_blend(lr_state *state, lr_blend_factor source, lr_blend_factor destination)
{
    return set_with_mode(state, LR_SETTING_BLEND, &(lr_blend){source, destination, source, destination}, LR_MODE_BLEND);
}

bool lr_state_set_blend_equation(lr_state *state, lr_blend_equation equation)
{
    return set_with_mode(state, LR_SETTING_BLEND_EQUATION, &(lr_blend_equations){equation, equation}, LR_MODE_BLEND);
}

bool lr_state_set_blend_color(lr_state *state, lr_color color)
{
    return set_with_mode(state, LR_SETTING_BLEND_COLOR, &color, LR_MODE_BLEND);
}

bool lr_state_set_transparent(lr_state *state)
{
    return lr_state_set_blend(state, LR_SRC_ALPHA, LR_ONE_MINUS_SRC_ALPHA) &&
           lr_state_set_bin(state, 10, LR_SORT_FAR_TO_NEAR);
}

bool lr_state_set_alpha_test(lr_state *state, lr_compare compare, float reference)
{
    return set_with_mode(state, LR_SETTING_ALPHA_TEST, &(lr_alpha_test){compare, reference}, LR_MODE_ALPHA_TEST);
}

bool lr_state_set_depth(lr_state *state, lr_compare compare, bool write)
{
    return set_with_mode(state, LR_SETTING_DEPTH, &(lr_depth){compare, 0, 1, write}, LR_MODE_DEPTH_TEST);
}

bool lr_state_set_stencil(lr_state *state, const lr_stencil *stencil)
{
    lr_stencil side = stencil ? *stencil : lr_default_stencil();
    return set_with_mode(state, LR_SETTING_STENCIL, &(lr_stencils){side, side}, LR_MODE_STENCIL_TEST);
}

bool lr_state_set_scissor(lr_state *state, lr_rect box)
{
    return set_with_mode(state, LR_SETTING_SCISSOR, &box, LR_MODE_SCISSOR_TEST);
}

bool lr_state_set_color_mask(lr_state *state, lr_color_mask mask)
{
    return lr_state_set(state, LR_SETTING_COLOR_MASK, 0, &mask);
}

bool lr_state_set_cull_face(lr_state *state, lr_face face)
{
    return set_with_mode(state, LR_SETTING_CULL_FACE, &face, LR_MODE_CULL_FACE);
}

bool lr_state_set_front_face(lr_state *state, lr_winding winding)
{
    return lr_state_set(state, LR_SETTING_FRONT_FACE, 0, &winding);
}

bool lr_state_set_polygon_mode(lr_state *state, lr_polygon_mode mode)
{
    return lr_state_set(state, LR_SETTING_POLYGON_MODE, 0, &(lr_polygon_modes){mode, mode});
}

bool lr_state_set_polygon_offset(lr_state *state, float factor, float units)
{
    return set_with_mode(state, LR_SETTING_POLYGON_OFFSET, &(lr_polygon_offset){factor, units}, LR_MODE_OFFSET_FILL) &&
           lr_state_enable(state, LR_MODE_OFFSET_LINE, true) && lr_state_enable(state, LR_MODE_OFFSET_POINT, true);
}

bool lr_state_set_point_size(lr_state *state, float pixels)
{
    if (!state) return false;
    lr_points points = *(const lr_points *)lr_settings_value(&state->settings, LR_SETTING_POINTS, 0);
    points.size = pixels;
    return lr_state_set(state, LR_SETTING_POINTS, 0, &points);
}

// From the lower left, so that a picture stands upright.
bool lr_state_set_point_sprite(lr_state *state, int unit)
{
    return lr_state_set(state, LR_SETTING_SPRITE, unit, &(lr_sprite_origin){LR_SPRITE_LOWER_LEFT}) &&
           lr_state_enable(state, LR_MODE_POINT_SPRITE, true);
}

bool lr_state_set_line_width(lr_state *state, float pixels)
{
    return lr_state_set(state, LR_SETTING_LINE_WIDTH, 0, &pixels);
}

bool lr_state_set_line_stipple(lr_state *state, uint32_t pattern, int factor)
{
    return lr_state_set(state, LR_SETTING_LINE_STIPPLE, 0, &(lr_line_stipple){pattern, factor}) &&
           lr_state_enable(state, LR_MODE_LINE_STIPPLE, true);
}

bool lr_state_set_polygon_stipple(lr_state *state, const lr_polygon_stipple *stipple)
{
    return lr_state_set(state, LR_SETTING_POLYGON_STIPPLE, 0, stipple) &&
           lr_state_enable(state, LR_MODE_POLYGON_STIPPLE, true);
}

bool lr_state_set_texture(lr_state *state, int unit, const lr_texture *texture)
{
    if (state && !(texture && texture->images[0])) return lr_refuse_null(state->object.context, "texture's image");
    if (!lr_state_set(state, LR_SETTING_TEXTURE, unit, texture)) return false;
    lr_texture_kind kind = lr_state_texture(state, unit)->kind;
    for (lr_texture_kind other = LR_TEXTURE_1D; other <= LR_TEXTURE_ARRAY; other++)
        if (other != kind) lr_state_unset(state, lr_texture_mode(other), unit);
    return lr_state_enable_at(state, lr_texture_mode(kind), unit, true);
}

bool lr_state_set_image(lr_state *state, lr_image *image)
{
    lr_texture texture = lr_default_texture(image);
    return lr_state_set_texture(state, 0, &texture);
}

bool lr_state_set_texture_env(lr_state *state, int unit, const lr_texture_env *env)
{
    return lr_state_set(state, LR_SETTING_TEXTURE_ENV, unit, env);
}

bool lr_state_set_texture_matrix(lr_state *state, int unit, lr_mat4 matrix)
{
    return lr_state_set(state, LR_SETTING_TEXTURE_MATRIX, unit, &(lr_texture_matrix){.matrix = matrix});
}

bool lr_state_set_texgen(lr_state *state, int unit, const lr_texgen *texgen)
{
    lr_texgen_mode mode = texgen ? texgen->mode : lr_default_texgen().mode;
    int generated = mode == LR_TEXGEN_SPHERE_MAP ? 2 : mode >= LR_TEXGEN_NORMAL_MAP ? 3 : 4;
    bool set = lr_state_set(state, LR_SETTING_TEXGEN, unit, texgen);
    for (int i = 0; set && i < 4; i++) set = lr_state_enable_at(state, LR_MODE_GENERATE_S + i, unit, i < generated);
    return set;
}

lr_edges lr_default_edges(void) { return (lr_edges){LR_EDGES_WIREFRAME, {0, 0, 0, 1}, 1}; }
lr_finish lr_default_finish(void) { return (lr_finish){LR_FINISH_HIGHLIGHTS, 0, -1, {1, 1, 1, 1}, 16}; }
bool lr_state_set_edges(lr_state *state, const lr_edges *edges)
{
    const lr_edges usual = lr_default_edges();
    return lr_state_set(state, LR_SETTING_EDGES, 0, edges ? edges : &usual);
}

bool lr_state_set_finish(lr_state *state, const lr_finish *finish)
{
    const lr_finish usual = lr_default_finish();
    return lr_state_set(state, LR_SETTING_FINISH, 0, finish ? finish : &usual);
}

bool lr_state_set_bin(lr_state *state, int number, lr_bin_sort sort)
{
    return lr_state_set(state, LR_SETTING_BIN, 0, &(lr_bin){number, sort, true});
}

bool lr_state_set_shader(lr_state *state, lr_shader *shader)
{
    return lr_state_set(state, LR_SETTING_SHADER, 0, &shader);
}
