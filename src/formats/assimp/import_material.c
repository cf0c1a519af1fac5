// The worker's materials. One is classic, unless it is physical in the file or has a map that only such a one can show.
#include "formats/assimp/import.h"
#include "formats/export/surface.h"
#include "image/image.h"
#include "image/material_maps.h"
#include "math/matrix.h"
#include <string.h>

// A material as it arrived. A map that it lacks has no image.
typedef struct appearance {
    lr_assimp_import *import;
    lr_state *state;
    lr_assimp_material terms;
    lr_assimp_map maps[LR_ASSIMP_MAP_COUNT];
    lr_image *images[LR_ASSIMP_MAP_COUNT]; // Lent.
} appearance;

// A map goes on the unit that has its role's number. These two have no role.
enum { MASK_UNIT = LR_ROLE_EMISSIVE + 1, REFLECTION_UNIT };

static bool is_shown(const lr_image *image) { return image && image->source != LR_IMAGE_MISSING; }

// The colour map keeps the name of a file that is missing. Any other is left out, of which the reader has warned.
static bool receive_map(appearance *look, lr_assimp_map_kind kind)
{
    char name[LR_ASSIMP_TEXT_SIZE];
    lr_assimp_import *import = look->import;
    lr_assimp_map *map = &look->maps[kind];
    if (!LR_ASSIMP_RECEIVE(&import->session, map) || !lr_assimp_receive_text(&import->session, name)) return false;
    lr_image *image =
        map->embedded ? LR_ASSIMP_LOOK_UP(import, images, map->embedded - 1) : lr_reader_image(import->reader, name);
    if (!image) return false;
    if (!map->embedded) lr_release(image); // The load keeps a reference.
    lr_image_narrow_map(image);
    if (kind == LR_ASSIMP_MAP_COLOR || (is_shown(image) && image->depth == 1)) look->images[kind] = image;
    return true;
}

// For a map whose pixels are needed now. One that turns out to be damaged warns, and is left out.
static bool decode_map(appearance *look, lr_assimp_map_kind kind)
{
    lr_image **image = &look->images[kind];
    if (!is_shown(*image) || lr_image_decode(*image)) return true;
    if (!(*image)->damaged) return lr_fail_memory(look->import->reader->error);
    *image = NULL;
    return true;
}

static bool set_map(const appearance *look, int unit, lr_assimp_map_kind kind, lr_image *image)
{
    const lr_assimp_map *map = &look->maps[kind];
    lr_texture texture = lr_default_texture(image);
    texture.role = unit < MASK_UNIT ? (lr_texture_role)unit : LR_ROLE_COLOR;
    texture.texcoords = (int)LR_MIN(map->texcoords, LR_MAX_TEXCOORDS - 1);
    texture.wrap_s = (lr_wrap)map->wrap_s;
    texture.wrap_t = (lr_wrap)map->wrap_t;
    if (unit == LR_ROLE_NORMAL) texture.strength = map->amount;
    return image && lr_state_set_texture(look->state, unit, &texture) &&
           (lr_mat4_is_identity(&map->matrix) || lr_state_set_texture_matrix(look->state, unit, map->matrix));
}

static bool set_plain_map(const appearance *look, int unit, lr_assimp_map_kind kind)
{
    return !look->images[kind] || set_map(look, unit, kind, look->images[kind]);
}

static bool lie_together(const lr_assimp_map *a, const lr_assimp_map *b)
{
    bool same = a->texcoords == b->texcoords;
    for (size_t i = 0; i < LR_COUNT_OF(a->matrix.m); i++) same &= a->matrix.m[i] == b->matrix.m[i];
    return same;
}

// A mask becomes the colour map's alpha where it can, since that is the only place that glTF has for it.
static bool set_color_maps(appearance *look, bool physical, bool *has_alpha)
{
    lr_image **color = &look->images[LR_ASSIMP_MAP_COLOR];
    bool white_is_clear = !look->images[LR_ASSIMP_MAP_OPACITY];
    lr_assimp_map_kind kind = white_is_clear ? LR_ASSIMP_MAP_TRANSPARENCY : LR_ASSIMP_MAP_OPACITY;
    if (look->images[kind] == *color) look->images[kind] = NULL; // How exporters ask for the colour map's own alpha.
    if (look->images[kind] && (!decode_map(look, kind) || !decode_map(look, LR_ASSIMP_MAP_COLOR))) return false;
    lr_image *mask = look->images[kind];
    *has_alpha = mask || (is_shown(*color) && lr_pixel_has_alpha((*color)->format));
    if (!mask) return set_plain_map(look, LR_ROLE_COLOR, LR_ASSIMP_MAP_COLOR);
    if (!is_shown(*color))
        return set_map(look, LR_ROLE_COLOR, kind, lr_assimp_masked_image(look->import, NULL, mask, white_is_clear));
    if (physical || lie_together(&look->maps[LR_ASSIMP_MAP_COLOR], &look->maps[kind]))
        return set_map(look, LR_ROLE_COLOR, LR_ASSIMP_MAP_COLOR,
                       lr_assimp_masked_image(look->import, *color, mask, white_is_clear));
    return set_plain_map(look, LR_ROLE_COLOR, LR_ASSIMP_MAP_COLOR) &&
           set_map(look, MASK_UNIT, kind, lr_assimp_masked_image(look->import, NULL, mask, white_is_clear));
}

static bool set_normal_map(appearance *look)
{
    if (look->images[LR_ASSIMP_MAP_NORMAL]) return set_plain_map(look, LR_ROLE_NORMAL, LR_ASSIMP_MAP_NORMAL);
    if (!decode_map(look, LR_ASSIMP_MAP_BUMP)) return false;
    lr_image *bumps = look->images[LR_ASSIMP_MAP_BUMP];
    return !bumps || set_map(look, LR_ROLE_NORMAL, LR_ASSIMP_MAP_BUMP, lr_assimp_normal_image(look->import, bumps));
}

// A sphere map, mixed into the colour by its amount.
static bool set_reflection_map(const appearance *look)
{
    if (!look->images[LR_ASSIMP_MAP_REFLECTION]) return true;
    lr_texgen sphere = lr_default_texgen();
    sphere.mode = LR_TEXGEN_SPHERE_MAP;
    lr_texture_env mix = {.mode = LR_ENV_COMBINE,
                          .color = {.a = look->maps[LR_ASSIMP_MAP_REFLECTION].amount},
                          .rgb = {LR_COMBINE_INTERPOLATE,
                                  {LR_SOURCE_TEXTURE, LR_SOURCE_PREVIOUS, LR_SOURCE_CONSTANT},
                                  {LR_SRC_COLOR, LR_SRC_COLOR, LR_SRC_ALPHA},
                                  1},
                          .alpha = lr_default_texture_env().alpha};
    mix.alpha.function = LR_COMBINE_REPLACE;
    mix.alpha.sources[0] = LR_SOURCE_PREVIOUS;
    return set_plain_map(look, REFLECTION_UNIT, LR_ASSIMP_MAP_REFLECTION) &&
           lr_state_set_texgen(look->state, REFLECTION_UNIT, &sphere) &&
           lr_state_set_texture_env(look->state, REFLECTION_UNIT, &mix);
}

static bool set_classic(const appearance *look)
{
    const lr_assimp_material *terms = &look->terms;
    lr_material material = {.ambient = terms->ambient,
                            .diffuse = terms->diffuse,
                            .specular = terms->specular,
                            .emission = terms->emission,
                            .shininess = terms->shininess,
                            .tracking =
                                terms->flags & LR_ASSIMP_VERTEX_COLORS ? LR_TRACK_AMBIENT_AND_DIFFUSE : LR_TRACK_NONE};
    // In these formats the colour map does not tint the highlight.
    lr_light_model model = {.ambient = terms->ambient_light,
                            .two_sided = true,
                            .separate_specular = look->images[LR_ASSIMP_MAP_COLOR] && terms->shininess > 0};
    return lr_state_set_material(look->state, &material) && lr_state_set_light_model(look->state, &model) &&
           (!(terms->flags & LR_ASSIMP_UNLIT) || lr_state_enable(look->state, LR_MODE_LIGHTING, false)) &&
           set_reflection_map(look);
}

static bool set_metal_map(appearance *look, lr_pbr_material *material)
{
    lr_assimp_map_kind kind = LR_ASSIMP_MAP_ROUGHNESS;
    while (kind < LR_ASSIMP_MAP_SPECULAR && !look->images[kind]) kind++;
    if (!decode_map(look, kind) || !decode_map(look, LR_ASSIMP_MAP_METALNESS)) return false;
    lr_image *metalness = look->images[LR_ASSIMP_MAP_METALNESS], *roughness = look->images[kind];
    if (!metalness && !roughness) return true;
    // Where a specular map is black there is no highlight, and where it is white there is the material's own.
    float at_white = !roughness || kind == LR_ASSIMP_MAP_ROUGHNESS ? 1
                     : kind == LR_ASSIMP_MAP_GLOSS                 ? 0
                                                                   : material->roughness;
    if (metalness) material->metallic = 1;
    if (roughness) material->roughness = 1;
    return set_map(
        look, LR_ROLE_METALLIC_ROUGHNESS, roughness ? kind : LR_ASSIMP_MAP_METALNESS,
        lr_assimp_metal_image(look->import, metalness, roughness, kind != LR_ASSIMP_MAP_ROUGHNESS, at_white));
}

static bool set_physical(appearance *look, bool blends)
{
    const lr_assimp_material *terms = &look->terms;
    bool linear = terms->flags & LR_ASSIMP_PHYSICAL;
    lr_pbr_material material = {.base_color = linear ? terms->diffuse : lr_color_to_linear(terms->diffuse),
                                .emissive = linear ? terms->emission : lr_color_to_linear(terms->emission),
                                .metallic = terms->metallic,
                                .roughness = linear ? terms->roughness
                                                    : lr_highlight_roughness(terms->specular, terms->shininess),
                                .opaque = !blends,
                                .double_sided = !(terms->flags & LR_ASSIMP_ONE_SIDED)};
    if (terms->flags & LR_ASSIMP_VERTEX_COLORS) material.base_color = (lr_color){1, 1, 1, 1};
    if (look->images[LR_ASSIMP_MAP_REFLECTION])
        lr_reader_warn(look->import->reader, LR_ERROR_UNSUPPORTED, "a physical material's reflection map is left out");
    return set_metal_map(look, &material) && set_plain_map(look, LR_ROLE_OCCLUSION, LR_ASSIMP_MAP_OCCLUSION) &&
           set_plain_map(look, LR_ROLE_EMISSIVE, LR_ASSIMP_MAP_EMISSION) &&
           lr_state_set_pbr_material(look->state, &material);
}

// In these formats a map takes the place of its colour, where in larch it multiplies it.
static void yield_to_map(const appearance *look, lr_assimp_map_kind kind, lr_color *color)
{
    float share = is_shown(look->images[kind]) ? look->maps[kind].amount : 0;
    color->r += (1 - color->r) * share;
    color->g += (1 - color->g) * share;
    color->b += (1 - color->b) * share;
}

static bool fill_state(appearance *look)
{
    lr_assimp_material *terms = &look->terms;
    yield_to_map(look, LR_ASSIMP_MAP_COLOR, &terms->ambient);
    yield_to_map(look, LR_ASSIMP_MAP_COLOR, &terms->diffuse);
    yield_to_map(look, LR_ASSIMP_MAP_EMISSION, &terms->emission);
    yield_to_map(look, LR_ASSIMP_MAP_SPECULAR, &terms->specular);
    bool physical = terms->flags & LR_ASSIMP_PHYSICAL, blends;
    for (int kind = LR_ASSIMP_MAP_EMISSION; kind < LR_ASSIMP_MAP_COUNT; kind++) physical |= look->images[kind] != NULL;
    if (!set_color_maps(look, physical, &blends) || !set_normal_map(look)) return false;
    blends |= terms->diffuse.a < 1;
    return (physical ? set_physical(look, blends) : set_classic(look)) &&
           (!blends || lr_state_set_transparent(look->state)) &&
           (!(terms->flags & LR_ASSIMP_ONE_SIDED) || lr_state_set_cull_face(look->state, LR_BACK)) &&
           (!(terms->flags & LR_ASSIMP_WIREFRAME) || lr_state_set_polygon_mode(look->state, LR_POLYGON_LINES));
}

bool lr_assimp_import_material(lr_assimp_import *import)
{
    char name[LR_ASSIMP_TEXT_SIZE];
    lr_context *context = import->reader->context;
    appearance look = {.import = import, .state = lr_state_create(context)};
    if (!LR_ASSIMP_KEEP(import, materials, look.state) || !LR_ASSIMP_RECEIVE(&import->session, &look.terms) ||
        !lr_assimp_receive_text(&import->session, name))
        return false;
    if (*name && !(look.state->name = lr_copy_string(context, name))) return lr_fail_memory(import->reader->error);
    for (lr_assimp_map_kind kind = 0; kind < LR_ASSIMP_MAP_COUNT; kind++)
        if (look.terms.maps >> kind & 1 && !receive_map(&look, kind)) return false;
    return fill_state(&look);
}
