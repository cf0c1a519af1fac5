// Skins and clips.
#include "formats/assimp/worker/worker.h"

#include <stdlib.h>
#include <string.h>

// Assimp spreads an FBX node's pivots and offsets over a chain of nodes above it, whose names add a tag and a part.
static bool is_chain_part(const struct aiNode *above, const struct aiNode *node, const char *part)
{
    static const char tag[] = "_$AssimpFbx$_";
    const char *name = above->mName.data;
    size_t length = node->mName.length;
    return !strncmp(name, node->mName.data, length) && !strncmp(name + length, tag, strlen(tag)) &&
           !strncmp(name + length + strlen(tag), part, strlen(part));
}

// From a node's space to that of an ancestor's children.
static lr_mat4 matrix_up_to(const struct aiNode *node, const struct aiNode *ancestor)
{
    lr_mat4 matrix = lr_mat4_identity();
    for (; node != ancestor; node = node->mParent) matrix = lr_mat4_multiply(matrix_of(&node->mTransformation), matrix);
    return matrix;
}

// What Assimp's bind matrices need on their right, to start from the mesh's own space. Before 5.4 they lack the node's
// geometric transform. In 5.4 they end with the parent's own matrix, where the mesh's way to the root belongs.
static lr_mat4 fbx_bind_correction(const struct aiScene *scene, const struct aiNode *node)
{
    if (assimp_is_at_least(6, 0, 0) || !node->mParent) return lr_mat4_identity();
    bool has_parent_matrix = assimp_is_at_least(5, 4, 0);
    const struct aiNode *above = node->mParent;
    while (above->mParent && is_chain_part(above, node, has_parent_matrix ? "" : "Geometric")) above = above->mParent;
    if (!has_parent_matrix) return matrix_up_to(node->mParent, above);
    lr_mat4 undo;
    if (!above->mParent || !lr_mat4_invert(matrix_of(&above->mTransformation), &undo)) undo = lr_mat4_identity();
    return lr_mat4_multiply(undo, matrix_up_to(node, scene->mRootNode));
}

static void send_weights(struct aiBone *const *bones, uint32_t count)
{
    for (uint32_t joint = 0; joint < count; joint++)
        for (size_t i = 0; i < bones[joint]->mNumWeights; i++) {
            const struct aiVertexWeight *given = &bones[joint]->mWeights[i];
            send_bytes(&(lr_assimp_weight){given->mVertexId, joint, given->mWeight}, sizeof(lr_assimp_weight));
        }
}

static void send_skin(const translation *job, const skinned_mesh *skinned)
{
    struct aiBone *const *bones = skinned->mesh->mBones;
    uint32_t count = skinned->mesh->mNumBones, weight_count = 0;
    for (size_t i = 0; i < count; i++) {
        weight_count += bones[i]->mNumWeights;
        if (find_node(job, bones[i]->mName.data)) continue;
        send_message(LR_ASSIMP_DAMAGE, "a skin whose bones are not in the scene is left out");
        return;
    }
    SEND_RECORD(LR_ASSIMP_SKIN, (lr_assimp_skin){skinned->number, count, weight_count});
    lr_mat4 correction =
        job->file->format == LR_ASSIMP_FBX ? fbx_bind_correction(job->scene, skinned->node) : lr_mat4_identity();
    for (size_t i = 0; i < count; i++) {
        lr_assimp_joint joint = {lr_mat4_multiply(matrix_of(&bones[i]->mOffsetMatrix), correction),
                                 find_node(job, bones[i]->mName.data)->number};
        send_bytes(&joint, sizeof joint);
    }
    send_weights(bones, count);
}

void send_skins(const translation *job)
{
    for (size_t i = 0; i < job->skinned_count; i++) send_skin(job, &job->skinned[i]);
}

typedef struct key {
    double ticks;
    float value[4];
} key;

static void send_channel(lr_assimp_channel channel, const key *keys, double ticks_per_second)
{
    if (!channel.key_count) return;
    SEND_RECORD(LR_ASSIMP_CHANNEL, channel);
    float time = 0;
    for (size_t i = 0; i < channel.key_count; i++) {
        float given = (float)(keys[i].ticks / ticks_per_second);
        time = i ? LR_MAX(given, time) : given;
        send_bytes(&time, sizeof time);
    }
    for (size_t i = 0; i < channel.key_count; i++)
        send_bytes(keys[i].value, lr_assimp_key_components(channel.property) * sizeof(float));
}

static void send_pose_channels(const translation *job, const struct aiNodeAnim *given, double ticks_per_second)
{
    // 5.4.3 added a field to rotation keys, and kept the shared library's name.
    size_t rotation_size = assimp_is_at_least(5, 4, 3) ? 32 : 24;
    const uint32_t counts[] = {given->mNumPositionKeys, given->mNumRotationKeys, given->mNumScalingKeys};
    const named_node *node = find_node(job, given->mNodeName.data);
    for (uint32_t property = LR_ANIMATE_POSITION; node && property <= LR_ANIMATE_SCALE; property++) {
        const struct aiVectorKey *vectors = property == LR_ANIMATE_SCALE ? given->mScalingKeys : given->mPositionKeys;
        key *keys = allocate_zeroed(counts[property], sizeof *keys);
        for (size_t i = 0; i < counts[property]; i++) {
            if (property == LR_ANIMATE_ROTATION) {
                const struct aiQuatKey *turn = (const void *)((const char *)given->mRotationKeys + i * rotation_size);
                keys[i] = (key){turn->mTime, {turn->mValue.x, turn->mValue.y, turn->mValue.z, turn->mValue.w}};
            } else {
                keys[i] = (key){vectors[i].mTime, {vectors[i].mValue.x, vectors[i].mValue.y, vectors[i].mValue.z}};
            }
        }
        send_channel((lr_assimp_channel){node->number, property, 0, counts[property]}, keys, ticks_per_second);
        free(keys);
    }
}

// Such a channel adds "*" and a number to the node's name.
static const named_node *find_morphed_node(const translation *job, struct aiString name)
{
    char *star = strrchr(name.data, '*');
    if (star) *star = 0;
    return find_node(job, name.data);
}

// Assimp counts from the first key of any node, and takes that to be at 1e10 in a clip that moves none.
static double morph_ticks(const struct aiMeshMorphKey *at) { return at->mTime < -1e9 ? at->mTime + 1e10 : at->mTime; }

// Each of Assimp's keys lists the targets that have a key at that time, so each target makes a channel of its own.
static void send_morph_channels(const translation *job, const struct aiMeshMorphAnim *given, double ticks_per_second)
{
    const named_node *node = find_morphed_node(job, given->mName);
    if (!node || !node->node->mNumMeshes) return;
    key *keys = allocate_zeroed(given->mNumKeys, sizeof *keys);
    for (uint32_t morph = 0; morph < job->scene->mMeshes[node->node->mMeshes[0]]->mNumAnimMeshes; morph++) {
        uint32_t count = 0;
        for (const struct aiMeshMorphKey *at = given->mKeys; at < given->mKeys + given->mNumKeys; at++) {
            size_t i = 0;
            while (i < at->mNumValuesAndWeights && at->mValues[i] != morph) i++;
            if (i < at->mNumValuesAndWeights) keys[count++] = (key){morph_ticks(at), {(float)at->mWeights[i]}};
        }
        send_channel((lr_assimp_channel){node->number, LR_ANIMATE_MORPHS, morph, count}, keys, ticks_per_second);
    }
    free(keys);
}

void send_clips(const translation *job)
{
    enum { FRAMES_PER_SECOND_IN_3DS = 30 }; // The one format that does not say.
    for (size_t i = 0; i < job->scene->mNumAnimations; i++) {
        const struct aiAnimation *clip = job->scene->mAnimations[i];
        double rate = clip->mTicksPerSecond > 0 ? clip->mTicksPerSecond : FRAMES_PER_SECOND_IN_3DS;
        send_message(LR_ASSIMP_CLIP, clip->mName.data);
        for (size_t j = 0; j < clip->mNumChannels; j++) send_pose_channels(job, clip->mChannels[j], rate);
        for (size_t j = 0; j < clip->mNumMorphMeshChannels; j++)
            send_morph_channels(job, clip->mMorphMeshChannels[j], rate);
    }
}
