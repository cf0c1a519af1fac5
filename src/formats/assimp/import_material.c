// Assimp's materials, as classic ones with a colour texture.
#include "base/number.h"
#include "base/path.h"
#include "formats/assimp/import.h"
#include "image/image.h"
#include <math.h>
#include <string.h>

typedef struct source {
    const lr_assimp *assimp;
    const struct aiMaterial *material;
} source;

// Assimp's key macros stand for the last three arguments of each of these.
static float number_of(source from, float absent, const char *key, unsigned type, unsigned index)
{
    float value = absent;
    from.assimp->material_floats(from.material, key, type, index, &value, &(unsigned){1});
    return isfinite(value) ? value : absent;
}

static int integer_of(source from, int absent, const char *key, unsigned type, unsigned index)
{
    from.assimp->material_integers(from.material, key, type, index, &absent, &(unsigned){1});
    return absent;
}

static lr_color color_of(source from, float absent, const char *key, unsigned type, unsigned index)
{
    float values[3] = {absent, absent, absent};
    from.assimp->material_floats(from.material, key, type, index, values, &(unsigned){3});
    return (lr_color){values[0], values[1], values[2], 1};
}

static bool text_of(source from, struct aiString *text, const char *key, unsigned type, unsigned index)
{
    return from.assimp->material_text(from.material, key, type, index, text) == aiReturn_SUCCESS && text->length;
}

// An embedded texture goes by "*" and its number, or by its file's name. Returns their count if it is not one.
static size_t find_embedded(const struct aiScene *scene, const struct aiString *name)
{
    int64_t number;
    if (name->data[0] == '*' && lr_parse_integer(name->data + 1, name->data + name->length, &number))
        return LR_MIN((uint64_t)number, scene->mNumTextures);
    size_t i = 0;
    while (i < scene->mNumTextures &&
           strcmp(lr_path_name(scene->mTextures[i]->mFilename.data), lr_path_name(name->data)) != 0)
        i++;
    return i;
}

// Gives a reference. The six formats embed whole files, for which Assimp gives a height of 0.
static lr_image *find_image(lr_assimp_import *import, const struct aiString *name)
{
    size_t index = find_embedded(import->scene, name);
    if (index == import->scene->mNumTextures) return lr_reader_image(import->reader, name->data);
    const struct aiTexture *texture = import->scene->mTextures[index];
    if (!import->images[index])
        import->images[index] = lr_reader_embedded_image(import->reader, texture->mFilename.data,
                                                         (lr_bytes){(const uint8_t *)texture->pcData, texture->mWidth});
    return lr_retain(import->images[index]);
}

static lr_wrap wrap_of(int mode)
{
    return mode == aiTextureMapMode_Wrap     ? LR_WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? LR_WRAP_MIRROR
                                             : LR_WRAP_EDGE;
}

static bool add_texture_matrix(source from, lr_state *state)
{
    float given[5] = {0, 0, 1, 1, 0}; // Offset, scale, and radians about the centre.
    if (from.assimp->material_floats(from.material, AI_MATKEY_UVTRANSFORM_DIFFUSE(0), given, &(unsigned){5}) !=
        aiReturn_SUCCESS)
        return true;
    lr_quat turn = {0, 0, sinf(given[4] / 2), cosf(given[4] / 2)};
    lr_mat4 about_centre = lr_mat4_multiply(
        lr_mat4_compose((lr_vec3){0.5 + given[0], 0.5 + given[1], 0}, turn, (lr_vec3){1, 1, 1}),
        lr_mat4_compose((lr_vec3){-0.5, -0.5, 0}, (lr_quat){0, 0, 0, 1}, (lr_vec3){given[2], given[3], 1}));
    return lr_state_set_texture_matrix(state, 0, about_centre);
}

static bool add_texture(lr_assimp_import *import, source from, lr_state *state)
{
    struct aiString name;
    for (unsigned type = aiTextureType_SPECULAR; type <= aiTextureType_REFLECTION; type++)
        if (text_of(from, &name, AI_MATKEY_TEXTURE(type, 0)))
            lr_reader_warn(import->reader, LR_ERROR_UNSUPPORTED, "textures other than the diffuse one are ignored");
    if (!text_of(from, &name, AI_MATKEY_TEXTURE_DIFFUSE(0))) return true;
    lr_image *image = find_image(import, &name);
    lr_texture texture = lr_default_texture(image);
    int set = integer_of(from, 0, AI_MATKEY_UVWSRC_DIFFUSE(0));
    texture.texcoords = LR_CLAMP(set, 0, LR_MAX_TEXCOORDS - 1);
    texture.wrap_s = wrap_of(integer_of(from, aiTextureMapMode_Wrap, AI_MATKEY_MAPPINGMODE_U_DIFFUSE(0)));
    texture.wrap_t = wrap_of(integer_of(from, aiTextureMapMode_Wrap, AI_MATKEY_MAPPINGMODE_V_DIFFUSE(0)));
    bool lit = integer_of(from, aiShadingMode_Phong, AI_MATKEY_SHADING_MODEL) != aiShadingMode_NoShading;
    bool done =
        image && (lit || lr_state_enable(state, LR_MODE_LIGHTING, false)) && lr_state_set_texture(state, 0, &texture) &&
        add_texture_matrix(from, state) &&
        (image->source == LR_IMAGE_MISSING || !lr_pixel_has_alpha(image->format) || lr_state_set_transparent(state));
    lr_release(image);
    return done;
}

static bool fill_state(lr_assimp_import *import, source from, lr_state *state, bool vertex_colors)
{
    float shininess = number_of(from, 0, AI_MATKEY_SHININESS), opacity = number_of(from, 1, AI_MATKEY_OPACITY);
    lr_material material = {.diffuse = color_of(from, 0.8f, AI_MATKEY_COLOR_DIFFUSE),
                            .specular =
                                shininess > 0 ? color_of(from, 0, AI_MATKEY_COLOR_SPECULAR) : (lr_color){.a = 1},
                            .emission = color_of(from, 0, AI_MATKEY_COLOR_EMISSIVE),
                            .shininess = LR_CLAMP(shininess, 0, 128),
                            .tracking = vertex_colors ? LR_TRACK_AMBIENT_AND_DIFFUSE : LR_TRACK_NONE};
    material.diffuse.a = LR_CLAMP(opacity, 0, 1);
    material.ambient = material.diffuse; // Exporters fill the ambient colour with whatever their own lighting wanted.
    struct aiString name;
    if (text_of(from, &name, AI_MATKEY_NAME) && !(state->name = lr_copy_string(import->reader->context, name.data)))
        return lr_fail_memory(import->reader->error);
    lr_light_model model = {.ambient = {0.1f, 0.1f, 0.1f, 1}, .two_sided = true};
    return lr_state_set_material(state, &material) && lr_state_set_light_model(state, &model) &&
           (opacity >= 1 || lr_state_set_transparent(state)) && add_texture(import, from, state);
}

lr_state *lr_assimp_material(lr_assimp_import *import, unsigned index, bool vertex_colors)
{
    if (index >= import->scene->mNumMaterials)
        return lr_fail(import->reader->error, LR_ERROR_DAMAGED, "a mesh's material is not there"), NULL;
    lr_state **state = &import->materials[2 * (size_t)index + vertex_colors];
    if (*state) return *state;
    *state = lr_state_create(import->reader->context);
    return *state && fill_state(import, (source){&import->assimp, import->scene->mMaterials[index]}, *state,
                                vertex_colors)
               ? *state
               : NULL;
}
