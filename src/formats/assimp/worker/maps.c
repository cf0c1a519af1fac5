// The maps of a material, and embedded images.
#include "base/path.h"
#include "formats/assimp/worker/worker.h"
#include "math/vector.h"

#include <string.h>

// Of several types for one kind, the first that a material has wins.
static const struct {
    enum aiTextureType type;
    lr_assimp_map_kind kind;
} map_types[] = {
    {aiTextureType_BASE_COLOR, LR_ASSIMP_MAP_COLOR},      {aiTextureType_DIFFUSE, LR_ASSIMP_MAP_COLOR},
    {aiTextureType_OPACITY, LR_ASSIMP_MAP_OPACITY},       {aiTextureType_NORMALS, LR_ASSIMP_MAP_NORMAL},
    {aiTextureType_NORMAL_CAMERA, LR_ASSIMP_MAP_BUMP},    {aiTextureType_HEIGHT, LR_ASSIMP_MAP_BUMP},
    {aiTextureType_REFLECTION, LR_ASSIMP_MAP_REFLECTION}, {aiTextureType_EMISSION_COLOR, LR_ASSIMP_MAP_EMISSION},
    {aiTextureType_EMISSIVE, LR_ASSIMP_MAP_EMISSION},     {aiTextureType_AMBIENT_OCCLUSION, LR_ASSIMP_MAP_OCCLUSION},
    {aiTextureType_LIGHTMAP, LR_ASSIMP_MAP_OCCLUSION},    {aiTextureType_AMBIENT, LR_ASSIMP_MAP_OCCLUSION},
    {aiTextureType_METALNESS, LR_ASSIMP_MAP_METALNESS},   {aiTextureType_DIFFUSE_ROUGHNESS, LR_ASSIMP_MAP_ROUGHNESS},
    {aiTextureType_SHININESS, LR_ASSIMP_MAP_GLOSS},       {aiTextureType_SPECULAR, LR_ASSIMP_MAP_SPECULAR},
};

static lr_assimp_map_kind kind_in_format(const translation *job, const struct aiMaterial *material,
                                         lr_assimp_map_kind kind)
{
    bool collada = job->file->format == LR_ASSIMP_COLLADA;
    if (collada && kind == LR_ASSIMP_MAP_NORMAL) return LR_ASSIMP_MAP_BUMP;
    // COLLADA's modes RGB_ZERO and A_ZERO show only in the opacity that Assimp works out for white.
    if (collada && kind == LR_ASSIMP_MAP_OPACITY && !job->opacity_inverted &&
        material_number(material, 1, AI_MATKEY_OPACITY) < 0.01f)
        return LR_ASSIMP_MAP_TRANSPARENCY;
    // FBX has no place for roughness, so Blender puts it in that of shininess.
    if (kind == LR_ASSIMP_MAP_GLOSS && is_from_blender(job->scene)) return LR_ASSIMP_MAP_ROUGHNESS;
    return kind;
}

// By the whole name, or else by that of the file alone. Returns their count if none has it.
static size_t find_embedded(const struct aiScene *scene, const char *name)
{
    size_t found = scene->mNumTextures;
    for (size_t i = scene->mNumTextures; i--;) {
        const char *own = scene->mTextures[i]->mFilename.data;
        if (!strcmp(own, name)) return i;
        if (!strcmp(lr_path_name(own), lr_path_name(name))) found = i;
    }
    return found;
}

// Returns the image's number plus one, or 0 if it is a file of its own. These formats embed whole files.
static uint32_t send_embedded(translation *job, const char *name)
{
    size_t index = find_embedded(job->scene, name);
    if (index == job->scene->mNumTextures) return 0;
    const struct aiTexture *image = job->scene->mTextures[index];
    if (!job->image_places[index]) {
        SEND_RECORD(LR_ASSIMP_IMAGE, (uint32_t){image->mWidth});
        send_text(image->mFilename.data);
        send_bytes(image->pcData, image->mWidth);
        job->image_places[index] = ++job->images_sent;
    }
    return job->image_places[index];
}

static lr_wrap wrap_of(float mode)
{
    return mode == aiTextureMapMode_Wrap     ? LR_WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? LR_WRAP_MIRROR
                                             : LR_WRAP_EDGE;
}

static lr_mat4 matrix_of_map(const translation *job, const struct aiMaterial *material, unsigned type)
{
    float given[5] = {0, 0, 1, 1, 0}; // Offset, scale, and a turn about the centre.
    aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(type, 0), given, &(unsigned){5});
    double degrees = job->file->format == LR_ASSIMP_FBX ? given[4] : lr_degrees(given[4]);
    return lr_mat4_multiply(
        lr_mat4_compose((lr_vec3){0.5 + given[0], 0.5 + given[1], 0}, lr_quat_from_axis((lr_vec3){0, 0, 1}, degrees),
                        (lr_vec3){1, 1, 1}),
        lr_mat4_compose((lr_vec3){-0.5, -0.5, 0}, (lr_quat){0, 0, 0, 1}, (lr_vec3){given[2], given[3], 1}));
}

static float amount_of(const translation *job, const struct aiMaterial *material, unsigned type,
                       lr_assimp_map_kind kind)
{
    float amount = 1;
    if (job->file->format == LR_ASSIMP_3DS)
        amount = material_number(material, 1, AI_MATKEY_TEXBLEND(type, 0));
    else if (kind == LR_ASSIMP_MAP_REFLECTION)
        amount = material_number(material, 1, AI_MATKEY_REFLECTIVITY);
    else if (type == aiTextureType_HEIGHT)
        amount = material_number(material, 1, AI_MATKEY_BUMPSCALING);
    return LR_CLAMP(amount, 0, 1);
}

static lr_assimp_map describe_map(const translation *job, const struct aiMaterial *material, unsigned type,
                                  unsigned texcoord_sets)
{
    // COLLADA names a set by a number of the file's own, where Assimp counts a mesh's sets from 0.
    float set = material_number(material, 0, AI_MATKEY_UVWSRC(type, 0)) - job->file->first_texcoord_set;
    return (lr_assimp_map){
        .matrix = matrix_of_map(job, material, type),
        .texcoords = set > 0 && set < (float)texcoord_sets ? (uint32_t)set : 0,
        .wrap_s = wrap_of(material_number(material, aiTextureMapMode_Wrap, AI_MATKEY_MAPPINGMODE_U(type, 0))),
        .wrap_t = wrap_of(material_number(material, aiTextureMapMode_Wrap, AI_MATKEY_MAPPINGMODE_V(type, 0)))};
}

void find_maps(translation *job, const struct aiMaterial *material, uint32_t wanted, unsigned texcoord_sets,
               material_maps *found)
{
    found->present = 0;
    if (aiGetMaterialTextureCount(material, aiTextureType_DISPLACEMENT))
        send_message(LR_ASSIMP_OMISSION, "displacement maps are left out");
    for (size_t i = 0; i < LR_COUNT_OF(map_types); i++) {
        enum aiTextureType type = map_types[i].type;
        unsigned layers = aiGetMaterialTextureCount(material, type);
        if (!layers) continue;
        lr_assimp_map_kind kind = kind_in_format(job, material, map_types[i].kind);
        if (!((wanted & ~found->present) >> kind & 1)) continue;
        struct aiString name = material_text(material, AI_MATKEY_TEXTURE(type, 0));
        // Exporters repeat the colour map as the ambient one, where it is no occlusion.
        bool repeated = kind == LR_ASSIMP_MAP_OCCLUSION && found->present & 1 << LR_ASSIMP_MAP_COLOR &&
                        !strcmp(name.data, found->names[LR_ASSIMP_MAP_COLOR].data);
        if (repeated) continue;
        uint32_t embedded = send_embedded(job, name.data);
        if (!name.length && !embedded) {
            send_message(LR_ASSIMP_DAMAGE, "a map that names no file is left out");
            continue;
        }
        if (layers > 1) send_message(LR_ASSIMP_OMISSION, "of a map's several layers, only the first is kept");
        found->present |= 1u << kind;
        found->names[kind] = name;
        found->maps[kind] = describe_map(job, material, type, texcoord_sets);
        found->maps[kind].embedded = embedded;
        found->maps[kind].amount = amount_of(job, material, type, kind);
    }
}
