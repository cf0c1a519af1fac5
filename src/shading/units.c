// Reduces texture units to their structure, and their textures to samplers.
#include "image/image.h"
#include "math/matrix.h"
#include "shading/structure.h"

static bool has_pixels(const lr_texture *texture)
{
    for (int face = 0; face < (texture->kind == LR_TEXTURE_CUBE ? 6 : 1); face++) {
        lr_image *image = texture->images[face];
        if (!image || image->source == LR_IMAGE_MISSING || atomic_load(&image->damaged)) return false;
    }
    return true;
}

bool lr_is_sampled_as_srgb(const lr_settings *settings, const lr_texture *texture)
{
    const lr_image *image = texture->images[0];
    if (!image || !lr_srgb_internal_format(image->format)) return false;
    if (texture->srgb || !lr_settings_find(settings, LR_SETTING_PBR, 0)) return texture->srgb;
    bool color = lr_role_holds_colors(texture->role);
    bool bordered = texture->wrap_s == LR_WRAP_BORDER || texture->wrap_s == LR_WRAP_CLAMP ||
                    texture->wrap_t == LR_WRAP_BORDER || texture->wrap_t == LR_WRAP_CLAMP;
    return color && !bordered && texture->kind == LR_TEXTURE_2D && image->depth == 1 &&
           image->source != LR_IMAGE_TARGET && !lr_settings_shader(settings);
}

lr_mipmapping lr_mipmapping_of(const lr_texture *texture, bool srgb)
{
    if (texture->min_filter < LR_NEAREST_MIPMAP_NEAREST) return LR_MIPMAPS_NONE;
    return srgb ? LR_MIPMAPS_SRGB : LR_MIPMAPS_PLAIN;
}

static lr_filter without_mipmaps(lr_filter filter) { return filter & 1 ? LR_LINEAR : LR_NEAREST; }

static lr_color sampled_border(lr_color border, lr_pixel_format format)
{
    if (format == LR_PIXELS_ALPHA) return (lr_color){0, 0, 0, border.a};
    if (lr_pixel_channels(format) < 3) border.g = border.b = border.r;
    if (format == LR_PIXELS_INTENSITY) border.a = border.r;
    if (!lr_pixel_has_alpha(format)) border.a = 1;
    return border;
}

enum { MOST_TAPS = 16 };

// LR_WRAP_CLAMP is a clamp of the coordinate, which the program does, and then LR_WRAP_BORDER. A cube's faces
// always end at their edges, as in Mesa: any other wrap only draws seams.
static lr_texture simplified(lr_texture texture, uint8_t *clamped)
{
    lr_wrap *wraps[] = {&texture.wrap_s, &texture.wrap_t, &texture.wrap_r};
    bool rectangle = texture.kind == LR_TEXTURE_RECTANGLE;
    bool blends = texture.mag_filter == LR_LINEAR || without_mipmaps(texture.min_filter) == LR_LINEAR;
    int axes = texture.kind == LR_TEXTURE_1D ? 1 : texture.kind == LR_TEXTURE_3D ? 3 : 2;
    if (texture.kind == LR_TEXTURE_CUBE) axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        lr_wrap *wrap = wraps[axis];
        if (axis < axes && *wrap == LR_WRAP_CLAMP && blends) {
            *clamped |= 1u << axis;
            *wrap = LR_WRAP_BORDER;
        } else if (axis >= axes || *wrap == LR_WRAP_CLAMP || (rectangle && *wrap != LR_WRAP_BORDER)) {
            *wrap = LR_WRAP_EDGE;
        }
    }
    if (rectangle) texture.min_filter = without_mipmaps(texture.min_filter);
    if (rectangle || texture.kind == LR_TEXTURE_1D) texture.kind = LR_TEXTURE_2D;
    texture.anisotropy = LR_CLAMP(texture.anisotropy, 1, MOST_TAPS);
    texture.border = sampled_border(texture.border, texture.images[0]->format);
    texture.compares &= texture.images[0]->format == LR_PIXELS_DEPTH &&
                        (texture.kind == LR_TEXTURE_2D || texture.kind == LR_TEXTURE_ARRAY);
    return texture;
}

static void describe_generation(const lr_pipeline_desc *desc, int n, lr_unit_structure *unit)
{
    const lr_environment_key *key = &desc->environment;
    for (int i = 0; i < 4; i++)
        if (lr_mode_in_force(desc->settings, LR_MODE_GENERATE_S + i, n, key->projectors_on >> n & 1))
            unit->generated |= 1u << i;
    if (!unit->generated) return;
    // As in OpenGL, a state's own generator replaces the one that a projector has set up.
    const lr_texgen *own = lr_settings_find(desc->settings, LR_SETTING_TEXGEN, n);
    unit->projected = key->projectors_given >> n & 1 && (!own || own->mode == LR_TEXGEN_EYE_LINEAR);
    unit->generator = unit->projected ? key->projectors[n]
                                      : lr_generator_of(lr_settings_value(desc->settings, LR_SETTING_TEXGEN, n), false);
}

static void describe_matrix(const lr_texture_matrix *setting, lr_unit_structure *unit)
{
    const double *m = setting->matrix.m;
    unit->to_texels = setting->to_texels && unit->kind == LR_TEXTURE_RECTANGLE;
    unit->transformed = !lr_mat4_is_identity(&setting->matrix);
    unit->affine = m[3] == 0 && m[7] == 0 && m[11] == 0 && m[15] == 1;
    for (int i = 0; i < 16; i++) unit->matrix_entries |= (m[i] != 0) << i;
}

static void describe_combiner(const lr_combiner *combiner, lr_combiner_structure *structure)
{
    structure->function = (uint16_t)combiner->function;
    structure->scaled = combiner->scale != 1;
    for (int i = 0; i < 3; i++) {
        structure->sources[i] = (uint16_t)combiner->sources[i];
        structure->operands[i] = (uint16_t)combiner->operands[i];
    }
}

static void describe_coordinates(const lr_pipeline_desc *desc, int n, int set, lr_unit_structure *unit)
{
    unit->set = (uint8_t)(set < 0 ? n : set);
    unit->emboss = lr_settings_entry(desc->settings, LR_SETTING_EMBOSS, n) && desc->layout.present >> LR_TANGENT & 1;
    describe_generation(desc, n, unit);
    const lr_texture_matrix *matrix = lr_settings_find(desc->settings, LR_SETTING_TEXTURE_MATRIX, n);
    if (matrix) describe_matrix(matrix, unit);
}

static void describe_unit(const lr_pipeline_desc *desc, int n, const lr_texture *texture, lr_unit_structure *unit)
{
    const lr_settings *settings = desc->settings;
    unit->kind = (uint8_t)texture->kind;
    unit->role = (uint8_t)texture->role;
    unit->format = (uint8_t)texture->images[0]->format;
    describe_coordinates(desc, n, texture->texcoords, unit);

    const lr_sprite_origin *origin = lr_settings_find(settings, LR_SETTING_SPRITE, n);
    if (origin && desc->layout.topology == LR_TOPOLOGY_POINTS && lr_settings_on(settings, LR_MODE_POINT_SPRITE, 0))
        unit->sprite = *origin == LR_SPRITE_LOWER_LEFT ? 1 : 2;
    if (desc->layout.spots && n == 0 && !unit->sprite) unit->sprite = 2;

    const lr_texture_env *env = lr_settings_value(settings, LR_SETTING_TEXTURE_ENV, n);
    unit->env_mode = (uint16_t)env->mode;
    if (env->mode != LR_ENV_COMBINE) return;
    describe_combiner(&env->rgb, &unit->rgb);
    describe_combiner(&env->alpha, &unit->alpha);
}

void lr_describe_units(const lr_pipeline_desc *desc, lr_structure *structure, lr_sampler_list *samplers)
{
    const lr_shader *shader = lr_settings_shader(desc->settings);
    for (int n = 0; n < LR_MAX_TEXTURE_UNITS; n++) {
        const lr_texture *texture = lr_settings_find(desc->settings, LR_SETTING_TEXTURE, n);
        if (!texture || !has_pixels(texture)) continue;
        bool on = lr_settings_on(desc->settings, lr_texture_mode(texture->kind), n);
        if (desc->layout.spots && n == 0) on = desc->layout.spots == LR_SPRITE_SPOTS;
        const lr_finish_kind finish = n == structure->finish_unit ? structure->finish : LR_FINISH_NONE;
        on &= finish != LR_FINISH_HIGHLIGHTS && finish != LR_FINISH_CARTOON;
        if (!on && !shader) continue;

        uint8_t clamped = 0;
        lr_sampler *sampler = &samplers->items[samplers->count++];
        *sampler =
            (lr_sampler){.texture = simplified(*texture, &clamped), .unit = (int8_t)n, .environment_texture = -1};
        sampler->srgb = lr_is_sampled_as_srgb(desc->settings, texture);
        if (!on) continue;

        lr_unit_structure *unit = &structure->units[n];
        structure->units_on |= 1u << n;
        unit->sampler = (uint8_t)(samplers->count - 1);
        unit->clamped = clamped;
        unit->srgb = sampler->srgb;
        unit->compares = sampler->texture.compares;
        unit->needs_gradients = sampler->texture.min_filter != sampler->texture.mag_filter;
        describe_unit(desc, n, texture, unit);
        if (finish == LR_FINISH_ANISOTROPIC) unit->env_mode = LR_ENV_DECAL;
        if (finish == LR_FINISH_BUMPS) unit->role = LR_ROLE_NORMAL;
    }
    for (int n = 0; n < LR_MAX_TEXCOORDS && desc->own_stages; n++)
        if (!(structure->units_on >> n & 1)) describe_coordinates(desc, n, -1, &structure->units[n]);
}
