// Assimp's bones and node animations.
#include "formats/assimp/import.h"
#include "math/matrix.h"
#include <larch/animation.h>
#include <string.h>

bool lr_assimp_add_influences(lr_mesh *mesh, const struct aiMesh *given)
{
    if (!given->mNumBones) return true;
    float *joints = lr_mesh_edit_floats(mesh, LR_JOINTS, 4), *weights = lr_mesh_edit_floats(mesh, LR_WEIGHTS, 4);
    if (!joints || !weights) return false;
    memset(joints, 0, 4 * sizeof(float) * mesh->vertex_count);
    memset(weights, 0, 4 * sizeof(float) * mesh->vertex_count);
    for (unsigned bone = 0; bone < given->mNumBones; bone++)
        for (unsigned i = 0; i < given->mBones[bone]->mNumWeights; i++) {
            const struct aiVertexWeight *influence = &given->mBones[bone]->mWeights[i];
            if (influence->mVertexId >= mesh->vertex_count) continue;
            size_t first = 4 * (size_t)influence->mVertexId, weakest = first;
            for (size_t k = first + 1; k < first + 4; k++) weakest = weights[k] < weights[weakest] ? k : weakest;
            if (!(influence->mWeight > weights[weakest])) continue;
            joints[weakest] = (float)bone;
            weights[weakest] = influence->mWeight;
        }
    return true;
}

static lr_node *find_node(const lr_assimp_import *import, const struct aiString *name)
{
    const lr_map_value *found = lr_map_find(&import->nodes, lr_assimp_key(name));
    return found ? found->pointer : NULL;
}

static bool add_skin(lr_assimp_import *import, lr_arena *arena, lr_node *root, const struct lr_assimp_skinned *skinned)
{
    size_t count = skinned->mesh->mNumBones;
    lr_node **joints = lr_arena_allocate(arena, count, sizeof(void *));
    lr_mat4 *inverse_binds = lr_arena_allocate(arena, count, sizeof(lr_mat4));
    if (!joints || !inverse_binds) return lr_fail_memory(import->reader->error);
    bool bound = true; // Assimp gives zeros for a COLLADA skin that has no bind shape.
    for (size_t i = 0; i < count; i++) {
        joints[i] = find_node(import, &skinned->mesh->mBones[i]->mName);
        inverse_binds[i] = lr_assimp_matrix(&skinned->mesh->mBones[i]->mOffsetMatrix);
        bound &= lr_mat4_determinant3(&inverse_binds[i]) != 0;
        if (joints[i]) continue;
        lr_reader_warn(import->reader, LR_ERROR_DAMAGED, "a skin whose bones are not in the scene is ignored");
        return true;
    }
    return lr_node_set_skin(skinned->node, &(lr_skin_desc){root, joints, bound ? inverse_binds : NULL, count});
}

// Returns the key's time, in ticks.
static double read_key(const struct aiNodeAnim *given, lr_animated property, size_t index, float *value)
{
    if (property == LR_ANIMATE_ROTATION) {
        const struct aiQuatKey *key = &given->mRotationKeys[index];
        memcpy(value, (float[]){key->mValue.x, key->mValue.y, key->mValue.z, key->mValue.w}, 4 * sizeof(float));
        return key->mTime;
    }
    const struct aiVectorKey *key =
        &(property == LR_ANIMATE_POSITION ? given->mPositionKeys : given->mScalingKeys)[index];
    memcpy(value, &key->mValue, 3 * sizeof(float));
    return key->mTime;
}

static bool add_channels(lr_assimp_import *import, lr_arena *arena, lr_animation *animation,
                         const struct aiNodeAnim *given, double ticks_per_second)
{
    const size_t counts[] = {given->mNumPositionKeys, given->mNumRotationKeys, given->mNumScalingKeys};
    lr_node *node = find_node(import, &given->mNodeName);
    for (lr_animated property = LR_ANIMATE_POSITION; node && property <= LR_ANIMATE_SCALE; property++) {
        size_t count = counts[property], components = property == LR_ANIMATE_ROTATION ? 4 : 3;
        float *times = lr_arena_allocate(arena, count, 5 * sizeof(float));
        if (!times) return lr_fail_memory(import->reader->error);
        for (size_t i = 0; i < count; i++) {
            float time = (float)(read_key(given, property, i, times + count + i * components) / ticks_per_second);
            times[i] = i ? LR_MAX(time, times[i - 1]) : time;
        }
        lr_channel channel = {
            .node = node, .property = property, .times = times, .values = times + count, .key_count = count};
        if (count && !lr_animation_add_channel(animation, &channel)) return false;
    }
    return true;
}

bool lr_assimp_animate(lr_assimp_import *import, lr_node *root)
{
    enum { USUAL_TICKS_PER_SECOND = 25 };
    lr_arena arena = {.context = import->reader->context};
    bool done = true;
    for (size_t i = 0; done && i < import->skinned.count; i++)
        done = add_skin(import, &arena, root, &import->skinned.items[i]);
    for (size_t i = 0; done && i < import->scene->mNumAnimations; i++) {
        const struct aiAnimation *given = import->scene->mAnimations[i];
        double rate = given->mTicksPerSecond > 0 ? given->mTicksPerSecond : USUAL_TICKS_PER_SECOND;
        lr_animation *animation = lr_add_animation(root, given->mName.data);
        done = animation;
        for (size_t j = 0; done && j < given->mNumChannels; j++)
            done = add_channels(import, &arena, animation, given->mChannels[j], rate);
        lr_arena_reset(&arena);
    }
    lr_arena_free(&arena);
    return done;
}
