// Meshes, with their morph targets.
#include "formats/assimp/worker/worker.h"

#include <string.h>

// The first `components` floats of each element.
static void send_floats(const void *elements, size_t count, size_t element_size, size_t components)
{
    if (element_size == components * sizeof(float))
        send_bytes(elements, count * element_size);
    else
        for (size_t i = 0; i < count; i++)
            send_bytes((const char *)elements + i * element_size, components * sizeof(float));
}

static bool is_white(struct aiColor4D color) { return color.r == 1 && color.g == 1 && color.b == 1; }

// Exporters add a layer of plain white, which must not hide the material's colour.
static bool has_colors(const struct aiMesh *mesh)
{
    for (size_t i = 0; mesh->mColors[0] && i < mesh->mNumVertices; i++)
        if (!is_white(mesh->mColors[0][i])) return true;
    return false;
}

// The layers that do not show, but for those of opaque white, which say nothing. Returns their number.
static unsigned find_other_colors(const struct aiMesh *mesh, bool first_shows, const struct aiColor4D **layers)
{
    unsigned count = 0;
    for (size_t set = first_shows; set < AI_MAX_NUMBER_OF_COLOR_SETS; set++) {
        const struct aiColor4D *colors = mesh->mColors[set];
        size_t i = 0;
        while (colors && i < mesh->mNumVertices && is_white(colors[i]) && colors[i].a == 1) i++;
        if (colors && i < mesh->mNumVertices) layers[count++] = colors;
    }
    return count;
}

// They replace the material's colour, so they must carry its opacity.
static void send_colors(const struct aiMesh *mesh, float opacity)
{
    for (size_t i = 0; i < mesh->mNumVertices; i++) {
        struct aiColor4D color = mesh->mColors[0][i];
        color.a *= opacity;
        send_bytes(&color, sizeof color);
    }
}

static void send_indices(const struct aiMesh *mesh, unsigned corners)
{
    for (size_t i = 0; i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices == corners) send_bytes(mesh->mFaces[i].mIndices, corners * sizeof(uint32_t));
}

// `base` is NULL for a target that holds offsets already.
static void send_offsets(const struct aiVector3D *target, const struct aiVector3D *base, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct aiVector3D from = base ? base[i] : (struct aiVector3D){0};
        send_bytes((float[]){target[i].x - from.x, target[i].y - from.y, target[i].z - from.z}, 3 * sizeof(float));
    }
}

// 5.4 names an FBX target by its channel, a dot and its shape, and those two mostly have one name.
static const char *morph_name(const struct aiString *name)
{
    size_t half = name->length / 2;
    bool doubled = name->length % 2 && name->data[half] == '.' && !strncmp(name->data, name->data + half + 1, half);
    return doubled ? name->data + half + 1 : name->data;
}

static void send_morph(const struct aiMesh *mesh, const struct aiAnimMesh *target)
{
    bool relative = mesh->mMethod == aiMorphingMethod_MORPH_RELATIVE;
    lr_assimp_morph morph = {target->mWeight, mesh->mNormals && target->mNormals};
    send_bytes(&morph, sizeof morph);
    send_text(morph_name(&target->mName));
    send_offsets(target->mVertices, relative ? NULL : mesh->mVertices, mesh->mNumVertices);
    if (morph.has_normals) send_offsets(target->mNormals, relative ? NULL : mesh->mNormals, mesh->mNumVertices);
}

static unsigned count_morphs(const struct aiMesh *mesh)
{
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++) {
        if (mesh->mAnimMeshes[i]->mVertices && mesh->mAnimMeshes[i]->mNumVertices == mesh->mNumVertices) continue;
        send_message(LR_ASSIMP_OMISSION, "morph targets whose faces differ from their mesh's are left out");
        return 0;
    }
    return mesh->mNumAnimMeshes;
}

static uint32_t send_mesh(translation *job, const struct aiMesh *mesh)
{
    lr_assimp_mesh record = {
        .vertex_count = mesh->mNumVertices, .morph_count = count_morphs(mesh), .is_skinned = mesh->mNumBones > 0};
    for (size_t i = 0; i < mesh->mNumFaces; i++) {
        unsigned corners = mesh->mFaces[i].mNumIndices;
        if (corners >= 1 && corners <= 3) record.index_counts[3 - corners] += corners;
    }
    const struct aiVector3D *texcoords[LR_MAX_TEXCOORDS];
    unsigned sets = 0;
    for (size_t i = 0; i < LR_MIN(AI_MAX_NUMBER_OF_TEXTURECOORDS, LR_MAX_TEXCOORDS); i++)
        if (mesh->mTextureCoords[i]) texcoords[sets++] = mesh->mTextureCoords[i];
    bool colored = has_colors(mesh), lit = mesh->mNormals || record.index_counts[0];
    record.attributes = 1u << LR_POSITION | (mesh->mNormals ? 1u << LR_NORMAL : 0) | (colored ? 1u << LR_COLOR : 0) |
                        ((1u << sets) - 1) << LR_TEXCOORD0;
    // As in glTF, further colours take the generic attributes from the last one down.
    const struct aiColor4D *layers[AI_MAX_NUMBER_OF_COLOR_SETS];
    unsigned layer_count = find_other_colors(mesh, colored, layers);
    for (unsigned i = 0; i < layer_count; i++) record.attributes |= 1u << (LR_ATTRIBUTE_COUNT - 1 - i);
    record.material = send_material(job, mesh->mMaterialIndex, colored, lit, sets);

    SEND_RECORD(LR_ASSIMP_MESH, record);
    send_text(mesh->mName.data);
    send_floats(mesh->mVertices, mesh->mNumVertices, sizeof *mesh->mVertices, 3);
    if (mesh->mNormals) send_floats(mesh->mNormals, mesh->mNumVertices, sizeof *mesh->mNormals, 3);
    if (colored) send_colors(mesh, material_opacity(job, job->scene->mMaterials[mesh->mMaterialIndex]));
    for (size_t i = 0; i < sets; i++) send_floats(texcoords[i], mesh->mNumVertices, sizeof *texcoords[i], 2);
    for (size_t i = layer_count; i--;) send_floats(layers[i], mesh->mNumVertices, sizeof *layers[i], 4);
    for (unsigned corners = 3; corners; corners--) send_indices(mesh, corners);
    for (size_t i = 0; i < record.morph_count; i++) send_morph(mesh, mesh->mAnimMeshes[i]);
    return job->meshes_sent++;
}

void send_instance(translation *job, const struct aiNode *node, unsigned mesh_index)
{
    if (mesh_index >= job->scene->mNumMeshes) refuse("a node's mesh is not there");
    const struct aiMesh *mesh = job->scene->mMeshes[mesh_index];
    if (!mesh->mNumVertices || !mesh->mNumFaces) return;
    // A mesh that is deformed takes a pose of its own at each of its places.
    uint32_t *place = &job->mesh_places[mesh_index];
    if (!*place || mesh->mNumBones || mesh->mNumAnimMeshes) *place = 1 + send_mesh(job, mesh);
    SEND_RECORD(LR_ASSIMP_INSTANCE, (uint32_t){*place - 1});
    if (!mesh->mNumBones) return;
    job->skinned = reallocate(job->skinned, job->skinned_count + 1, sizeof *job->skinned);
    job->skinned[job->skinned_count++] = (skinned_mesh){mesh, node, *place - 1};
}
