// Surfaces as glTF materials, textures and images.
#include "base/path.h"
#include "formats/gltf/export.h"
#include "image/encode.h"

static bool is_portable(const lr_image *image)
{
    return (image->source == LR_IMAGE_PNG || image->source == LR_IMAGE_JPEG) && !lr_image_has_corrections(image);
}

static json_t *embed_image(lr_gltf_export *export, lr_image *image)
{
    lr_image_source format = image->source == LR_IMAGE_JPEG ? LR_IMAGE_JPEG : LR_IMAGE_PNG;
    if (is_portable(image) && !lr_image_check_file(image)) return NULL;
    lr_blob *file = is_portable(image) ? lr_blob_retain(image->stored) : lr_image_encode_pixels(image, format, NULL);
    if (!file) return NULL;
    return json_pack("{si,ss}", "bufferView", lr_gltf_add_blob(&export->output, file), "mimeType",
                     format == LR_IMAGE_JPEG ? "image/jpeg" : "image/png");
}

static int write_image(lr_gltf_export *export, const lr_surface_map *map)
{
    lr_gltf_output *output = &export->output;
    if ((!is_portable(map->image) || map->is_coverage) && !lr_image_decode(map->image) && map->image->damaged)
        return LR_GLTF_NONE;
    lr_image *image = lr_surface_image(map);
    json_t *json = NULL;
    if (image && export->separate_images && !lr_image_has_corrections(image)) {
        const char *name = lr_writer_image(export->walk.writer, image, true);
        if (name) json = json_pack("{so}", "uri", lr_gltf_uri_of(output, name));
    } else if (image) {
        json = embed_image(export, image);
    }
    lr_release(image);
    lr_gltf_set_text(output, json, "name", lr_path_name(lr_image_name(map->image)));
    return lr_gltf_append(output, output->root, "images", json);
}

static int wrap_of(lr_gltf_export *export, lr_wrap wrap)
{
    if (wrap == LR_WRAP_BORDER)
        lr_writer_warn(export->walk.writer, "textures end in their edge, and not in a border colour");
    return wrap == LR_WRAP_REPEAT || wrap == LR_WRAP_MIRROR ? (int)wrap : LR_WRAP_EDGE;
}

static int find_sampler(lr_gltf_export *export, const lr_surface_map *map)
{
    int codes[] = {map->mag_filter == LR_NEAREST ? LR_NEAREST : LR_LINEAR, (int)map->min_filter,
                   wrap_of(export, map->wrap_s), wrap_of(export, map->wrap_t)};
    uint64_t key = lr_hash(codes, sizeof codes, 0);
    int known = lr_gltf_recall(&export->samplers, key);
    if (known != LR_GLTF_UNSEEN) return known;
    json_t *sampler =
        json_pack("{si,si,si,si}", "magFilter", codes[0], "minFilter", codes[1], "wrapS", codes[2], "wrapT", codes[3]);
    return lr_gltf_remember(export, &export->samplers, key,
                            lr_gltf_append(&export->output, export->output.root, "samplers", sampler));
}

static int find_texture(lr_gltf_export *export, const lr_surface_map *map)
{
    uint64_t key = lr_pointer_key(map->image) + map->is_coverage;
    int image = lr_gltf_recall(&export->images, key);
    if (image == LR_GLTF_UNSEEN) image = lr_gltf_remember(export, &export->images, key, write_image(export, map));
    if (image == LR_GLTF_NONE) return LR_GLTF_NONE;
    int sampler = find_sampler(export, map);
    key = (uint64_t)image << 32 | (uint32_t)sampler;
    int known = lr_gltf_recall(&export->textures, key);
    if (known != LR_GLTF_UNSEEN) return known;
    json_t *texture = json_pack("{si,si}", "sampler", sampler, "source", image);
    return lr_gltf_remember(export, &export->textures, key,
                            lr_gltf_append(&export->output, export->output.root, "textures", texture));
}

static void add_map(lr_gltf_export *export, json_t *owner, const lr_surface_material *material, lr_texture_role role)
{
    static const char *const keys[] = {"baseColorTexture", "normalTexture", "metallicRoughnessTexture",
                                       "occlusionTexture", "emissiveTexture"};
    lr_gltf_output *output = &export->output;
    const lr_surface_map *map = &material->maps[role];
    int texture = map->image ? find_texture(export, map) : LR_GLTF_NONE;
    if (texture == LR_GLTF_NONE) return;
    json_t *use = lr_gltf_object(output, owner, keys[role]);
    lr_gltf_set_index(output, use, "index", texture);
    if (map->coordinates) lr_gltf_set_index(output, use, "texCoord", map->coordinates);
    if (role == LR_ROLE_NORMAL && map->strength != 1) lr_gltf_set(output, use, "scale", json_real(map->strength));
    if (role == LR_ROLE_OCCLUSION && map->strength < 1)
        lr_gltf_set(output, use, "strength", json_real(LR_MAX(map->strength, 0)));
}

static void add_emission(lr_gltf_export *export, json_t *json, const lr_surface_material *material)
{
    lr_gltf_output *output = &export->output;
    lr_color glow = material->linear ? material->emission : lr_color_to_linear(material->emission);
    double brightest = LR_MAX(glow.r, LR_MAX(glow.g, glow.b)), strength = LR_MAX(brightest, 1);
    if (brightest <= 0) return;
    double factor[] = {LR_MAX(glow.r, 0) / strength, LR_MAX(glow.g, 0) / strength, LR_MAX(glow.b, 0) / strength};
    lr_gltf_set_numbers(output, json, "emissiveFactor", factor, 3);
    if (strength > 1)
        lr_gltf_set(output, lr_gltf_use_extension(output, json, "KHR_materials_emissive_strength"), "emissiveStrength",
                    json_real(strength));
    add_map(export, json, material, LR_ROLE_EMISSIVE);
}

// A highlight so broad that it covers the surface is part of its colour.
static lr_color base_color_of(const lr_surface_material *material)
{
    lr_color color = material->color, highlight = material->specular;
    if (material->linear) return lr_color_clamp(color);
    float share = LR_MAX(1 - material->shininess / 4, 0);
    return lr_color_to_linear((lr_color){color.r + share * highlight.r, color.g + share * highlight.g,
                                         color.b + share * highlight.b, color.a});
}

static int write_material(lr_gltf_export *export, const lr_surface_material *material)
{
    lr_gltf_output *output = &export->output;
    json_t *json = json_object(), *metal = lr_gltf_object(output, json, "pbrMetallicRoughness");
    lr_color color = base_color_of(material);
    lr_gltf_set_text(output, json, "name", material->name);
    lr_gltf_set_numbers(output, metal, "baseColorFactor", (double[]){color.r, color.g, color.b, color.a}, 4);
    lr_gltf_set(output, metal, "metallicFactor", json_real(LR_CLAMP(material->metallic, 0, 1)));
    lr_gltf_set(output, metal, "roughnessFactor", json_real(LR_CLAMP(material->roughness, 0, 1)));
    add_map(export, metal, material, LR_ROLE_COLOR);
    if (material->unlit) {
        lr_gltf_use_extension(output, json, "KHR_materials_unlit");
    } else {
        add_map(export, metal, material, LR_ROLE_METALLIC_ROUGHNESS);
        add_map(export, json, material, LR_ROLE_NORMAL);
        add_map(export, json, material, LR_ROLE_OCCLUSION);
        add_emission(export, json, material);
    }
    if (material->coverage != LR_COVERAGE_OPAQUE)
        lr_gltf_set_text(output, json, "alphaMode", material->coverage == LR_COVERAGE_MASK ? "MASK" : "BLEND");
    if (material->coverage == LR_COVERAGE_MASK)
        lr_gltf_set(output, json, "alphaCutoff", json_real(LR_MAX(material->cutoff, 0)));
    if (material->double_sided) lr_gltf_set(output, json, "doubleSided", json_true());
    return lr_gltf_append(output, output->root, "materials", json);
}

int lr_gltf_export_material(lr_gltf_export *export, const lr_surface_material *material)
{
    uint64_t key = lr_hash(material, sizeof *material, 0);
    int known = lr_gltf_recall(&export->materials, key);
    return known != LR_GLTF_UNSEEN
               ? known
               : lr_gltf_remember(export, &export->materials, key, write_material(export, material));
}
