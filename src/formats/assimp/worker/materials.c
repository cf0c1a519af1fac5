// The terms of a material, as its format and its shading model define them.
#include "formats/assimp/worker/worker.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const lr_color black = {0, 0, 0, 1}, plain_grey = {0.8f, 0.8f, 0.8f, 1};

float material_number(const struct aiMaterial *material, float absent, const char *key, unsigned type, unsigned index)
{
    float value = absent;
    aiGetMaterialFloatArray(material, key, type, index, &value, &(unsigned){1});
    return isfinite(value) ? value : absent;
}

struct aiString material_text(const struct aiMaterial *material, const char *key, unsigned type, unsigned index)
{
    struct aiString text = {0};
    aiGetMaterialString(material, key, type, index, &text);
    return text;
}

static lr_color material_color(const struct aiMaterial *material, lr_color absent, const char *key, unsigned type,
                               unsigned index)
{
    float values[3] = {absent.r, absent.g, absent.b};
    aiGetMaterialFloatArray(material, key, type, index, values, &(unsigned){3});
    return isfinite(values[0] + values[1] + values[2]) ? (lr_color){values[0], values[1], values[2], 1} : absent;
}

static bool has_key(const struct aiMaterial *material, const char *key, unsigned type, unsigned index)
{
    const struct aiMaterialProperty *property;
    return aiGetMaterialProperty(material, key, type, index, &property) == aiReturn_SUCCESS;
}

static lr_color scaled(lr_color color, float factor)
{
    return (lr_color){color.r * factor, color.g * factor, color.b * factor, color.a};
}

static bool is_black(lr_color color) { return color.r <= 0 && color.g <= 0 && color.b <= 0; }
static bool has_mask(const struct aiMaterial *material) { return has_key(material, AI_MATKEY_TEXTURE_OPACITY(0)); }

// Assimp's stand-in, where the file has no material.
static bool is_default(const struct aiMaterial *material)
{
    struct aiString name = material_text(material, AI_MATKEY_NAME);
    // A file that Assimp wrote may use the name for a material of its own.
    bool plain = material_color(material, black, AI_MATKEY_COLOR_DIFFUSE).r == 0.6f && !has_mask(material) &&
                 !has_key(material, AI_MATKEY_OPACITY);
    return (plain && !strcmp(name.data, AI_DEFAULT_MATERIAL_NAME)) || !strcmp(name.data, "%%%DEFAULT");
}

// Some exporters write transparency where COLLADA asks for opacity: SketchUp before 7.1, and others that show
// themselves by making most of the model invisible.
bool is_opacity_inverted(const struct aiScene *scene)
{
    static const char sketchup[] = "Google SketchUp ";
    const char *generator = scene_generator(scene);
    double version = strncmp(generator, sketchup, strlen(sketchup)) ? 0 : strtod(generator + strlen(sketchup), NULL);
    size_t invisible = 0, opaque = 0, by_color = 0;
    for (size_t i = 0; i < scene->mNumMaterials; i++) {
        const struct aiMaterial *material = scene->mMaterials[i];
        if (has_mask(material) || is_default(material)) continue;
        float opacity = material_number(material, 1, AI_MATKEY_OPACITY);
        invisible += opacity < 0.01f;
        opaque += opacity > 0.99f;
        by_color += has_key(material, AI_MATKEY_COLOR_TRANSPARENT);
    }
    return invisible > opaque || (version > 0 && version < 7.1 && !by_color);
}

float material_opacity(const translation *job, const struct aiMaterial *material)
{
    float opacity = material_number(material, NAN, AI_MATKEY_OPACITY);
    // Assimp takes a mask for plain white, which some modes of transparency make wholly clear.
    if (isnan(opacity) || (has_mask(material) && opacity < 0.01f)) return 1;
    opacity = LR_CLAMP(opacity, 0, 1);
    return job->opacity_inverted && !has_mask(material) ? 1 - opacity : opacity;
}

static void take_highlight(const translation *job, const struct aiMaterial *material, int model,
                           lr_assimp_material *terms)
{
    enum { USUAL_SHININESS = 20, GREATEST_SHININESS = 128 };
    float shininess = material_number(material, USUAL_SHININESS, AI_MATKEY_SHININESS);
    if (job->file->format == LR_ASSIMP_3DS)
        shininess *= GREATEST_SHININESS / 100.0f; // A percentage.
    else if (model == aiShadingMode_Blinn && shininess < 1)
        shininess *= GREATEST_SHININESS; // A share.
    lr_color color = scaled(material_color(material, black, AI_MATKEY_COLOR_SPECULAR),
                            material_number(material, 1, AI_MATKEY_SHININESS_STRENGTH));
    if (shininess <= 0 || (is_black(color) && !has_key(material, AI_MATKEY_TEXTURE_SPECULAR(0)))) return;
    terms->specular = color;
    terms->shininess = LR_MIN(shininess, GREATEST_SHININESS);
}

// The physical materials of Maya and 3ds Max, which FBX holds as properties of those programs' own.
static bool take_physical(const struct aiMaterial *material, lr_assimp_material *terms)
{
    static const struct {
        const char *color, *metallic, *roughness, *is_gloss;
    } kinds[] = {
        {"$clr.base", "$mat.metallicFactor", "$mat.roughnessFactor", ""},
        {"$raw.Maya|baseColor", "$raw.Maya|metalness", "$raw.Maya|specularRoughness", ""},
        {"$raw.3dsMax|Parameters|base_color", "$raw.3dsMax|Parameters|metalness", "$raw.3dsMax|Parameters|roughness",
         "$raw.3dsMax|Parameters|roughness_inv"},
        {"$raw.3dsMax|main|basecolor", "$raw.3dsMax|main|metalness", "$raw.3dsMax|main|roughness",
         "$raw.3dsMax|main|useGlossiness"},
    };
    for (size_t i = 0; i < LR_COUNT_OF(kinds); i++) {
        if (!has_key(material, kinds[i].color, 0, 0)) continue;
        float metallic = material_number(material, 0, kinds[i].metallic, 0, 0);
        float roughness = material_number(material, 0.5f, kinds[i].roughness, 0, 0);
        if (material_number(material, 0, kinds[i].is_gloss, 0, 0) == 1) roughness = 1 - roughness;
        terms->diffuse = material_color(material, plain_grey, kinds[i].color, 0, 0);
        terms->metallic = LR_CLAMP(metallic, 0, 1);
        terms->roughness = LR_CLAMP(roughness, 0, 1);
        terms->flags |= LR_ASSIMP_PHYSICAL;
        return true;
    }
    return false;
}

// COLLADA's constant model has only emission. Some exporters give it a diffuse term in that one's place.
static void take_constant(lr_assimp_material *terms, material_maps *found)
{
    if (found->present & 1 << LR_ASSIMP_MAP_EMISSION) {
        found->maps[LR_ASSIMP_MAP_COLOR] = found->maps[LR_ASSIMP_MAP_EMISSION];
        found->names[LR_ASSIMP_MAP_COLOR] = found->names[LR_ASSIMP_MAP_EMISSION];
        found->present = (found->present & ~(1u << LR_ASSIMP_MAP_EMISSION)) | 1u << LR_ASSIMP_MAP_COLOR;
    }
    if (!is_black(terms->emission)) terms->diffuse = terms->emission;
    terms->emission = black;
    terms->flags |= LR_ASSIMP_UNLIT;
}

static uint32_t wanted_maps(const lr_assimp_material *terms, bool constant, bool lit)
{
    uint32_t plain = 1u << LR_ASSIMP_MAP_COLOR | 1u << LR_ASSIMP_MAP_OPACITY | 1u << LR_ASSIMP_MAP_TRANSPARENCY;
    if (constant) return plain | 1u << LR_ASSIMP_MAP_EMISSION;
    if (!lit) return plain;
    if (terms->flags & LR_ASSIMP_PHYSICAL) return ~(1u << LR_ASSIMP_MAP_SPECULAR);
    return terms->shininess > 0 ? ~0u : ~(1u << LR_ASSIMP_MAP_SPECULAR);
}

static void take_terms(translation *job, const struct aiMaterial *material, bool lit, unsigned texcoord_sets,
                       lr_assimp_material *terms, material_maps *found)
{
    int model = aiShadingMode_Gouraud;
    aiGetMaterialIntegerArray(material, AI_MATKEY_SHADING_MODEL, &model, &(unsigned){1});
    bool constant = model == aiShadingMode_NoShading;
    // COLLADA's faceted materials are "flat", whatever their model.
    bool shiny = model == aiShadingMode_Phong || model == aiShadingMode_Blinn || model == aiShadingMode_CookTorrance ||
                 (model == aiShadingMode_Flat && job->file->format == LR_ASSIMP_COLLADA);
    shiny &= !is_default(material);
    terms->diffuse = is_default(material) ? plain_grey : material_color(material, plain_grey, AI_MATKEY_COLOR_DIFFUSE);
    terms->emission = material_color(material, black, AI_MATKEY_COLOR_EMISSIVE);
    if (!(lit && take_physical(material, terms)) && shiny) take_highlight(job, material, model, terms);
    find_maps(job, material, wanted_maps(terms, constant, lit), texcoord_sets, found);
    if (found->present & 1 << LR_ASSIMP_MAP_EMISSION && !constant) {
        terms->emission = black; // Until the map is found.
    } else if (job->file->format == LR_ASSIMP_3DS) {
        // Its self-illumination is a share of the surface's own colour.
        terms->emission =
            found->present & 1 << LR_ASSIMP_MAP_COLOR ? terms->emission : scaled(terms->diffuse, terms->emission.r);
    }
    if (constant) take_constant(terms, found);
}

// Blender exports its lamps without the world that lights their shadows. This is how bright its usual one shows.
static lr_color fill_light(const translation *job)
{
    float level = job->scene->mNumLights && is_from_blender(job->scene) ? 0.3f : 0.1f;
    return (lr_color){level, level, level, 1};
}

static void send_variant(translation *job, const struct aiMaterial *material, uint32_t flags, unsigned texcoord_sets)
{
    lr_assimp_material terms = {.flags = flags, .specular = black};
    material_maps found;
    take_terms(job, material, !(flags & LR_ASSIMP_UNLIT), texcoord_sets, &terms, &found);
    terms.diffuse.a = material_opacity(job, material);
    terms.maps = found.present;

    // Without an ambient light in the file, the ambient colour was never seen, and is often nonsense.
    bool has_ambient = !is_black(job->ambient_light);
    terms.ambient = has_ambient ? material_color(material, terms.diffuse, AI_MATKEY_COLOR_AMBIENT) : terms.diffuse;
    terms.ambient_light = has_ambient ? job->ambient_light : fill_light(job);
    bool has_sides = job->file->format != LR_ASSIMP_FBX && !job->file->double_sided && !is_default(material);
    if (has_sides && material_number(material, 0, AI_MATKEY_TWOSIDED) == 0) terms.flags |= LR_ASSIMP_ONE_SIDED;
    if (material_number(material, 0, AI_MATKEY_ENABLE_WIREFRAME) != 0) terms.flags |= LR_ASSIMP_WIREFRAME;

    SEND_RECORD(LR_ASSIMP_MATERIAL, terms);
    send_text(material_text(material, AI_MATKEY_NAME).data);
    for (int kind = 0; kind < LR_ASSIMP_MAP_COUNT; kind++) {
        if (!(found.present >> kind & 1)) continue;
        send_bytes(&found.maps[kind], sizeof found.maps[kind]);
        send_text(found.names[kind].data);
    }
}

uint32_t send_material(translation *job, unsigned index, bool vertex_colors, bool lit, unsigned texcoord_sets)
{
    if (index >= job->scene->mNumMaterials) refuse("a mesh's material is not there");
    unsigned variant = 4 * texcoord_sets + 2 * vertex_colors + lit;
    uint32_t *place = &job->material_places[(size_t)index * MATERIAL_VARIANTS + variant];
    if (!*place) {
        uint32_t flags = (vertex_colors ? LR_ASSIMP_VERTEX_COLORS : 0) | (lit ? 0 : LR_ASSIMP_UNLIT);
        send_variant(job, job->scene->mMaterials[index], flags, texcoord_sets);
        *place = ++job->materials_sent;
    }
    return *place - 1;
}
