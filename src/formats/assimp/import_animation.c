// The worker's skins and clips.
#include "formats/assimp/import.h"
#include "scene/animation/animation.h"

static bool bind_skin(lr_assimp_import *import, lr_node *mesh, size_t count, lr_node **joints, lr_mat4 *inverse_binds)
{
    for (size_t i = 0; i < count; i++) {
        lr_assimp_joint joint;
        if (!LR_ASSIMP_RECEIVE(&import->session, &joint) || !(joints[i] = LR_ASSIMP_LOOK_UP(import, nodes, joint.node)))
            return false;
        inverse_binds[i] = joint.inverse_bind;
    }
    return lr_node_set_skin(mesh, &(lr_skin_desc){import->nodes.items[0], joints, inverse_binds, count});
}

bool lr_assimp_import_skin(lr_assimp_import *import)
{
    lr_context *context = import->reader->context;
    lr_assimp_skin given;
    lr_node *mesh = LR_ASSIMP_RECEIVE(&import->session, &given) ? LR_ASSIMP_LOOK_UP(import, meshes, given.mesh) : NULL;
    if (!mesh || !lr_assimp_afford(&import->session, given.joint_count, sizeof(lr_assimp_joint))) return false;
    lr_node **joints = lr_allocate(context, given.joint_count, sizeof(void *));
    lr_mat4 *inverse_binds = lr_allocate(context, given.joint_count, sizeof(lr_mat4));
    bool done = joints && inverse_binds ? bind_skin(import, mesh, given.joint_count, joints, inverse_binds)
                                        : lr_fail_memory(import->reader->error);
    lr_free(context, (void *)joints);
    lr_free(context, inverse_binds);
    return done;
}

bool lr_assimp_import_clip(lr_assimp_import *import)
{
    char name[LR_ASSIMP_TEXT_SIZE];
    if (!lr_assimp_receive_text(&import->session, name)) return false;
    import->clip = lr_add_animation(import->nodes.items[0], name);
    if (import->clip) lr_player_of(import->nodes.items[0])->orients_front_faces = true;
    return import->clip;
}

bool lr_assimp_import_channel(lr_assimp_import *import)
{
    lr_assimp_channel given;
    lr_node *node = LR_ASSIMP_RECEIVE(&import->session, &given) ? LR_ASSIMP_LOOK_UP(import, nodes, given.node) : NULL;
    if (!node) return false;
    if (!import->clip || given.property > LR_ANIMATE_MORPHS) return lr_assimp_fail_record(&import->session);
    size_t key_size = (1 + lr_assimp_key_components(given.property)) * sizeof(float);
    lr_blob *keys = lr_assimp_receive_blob(&import->session, given.key_count, key_size);
    if (!keys) return false;
    const float *times = (const void *)keys->bytes;
    lr_channel channel = {.node = node,
                          .property = (lr_animated)given.property,
                          .times = times,
                          .values = times + given.key_count,
                          .key_count = given.key_count,
                          .first_morph = given.morph,
                          .morph_count = given.property == LR_ANIMATE_MORPHS};
    bool done = lr_animation_add_channel(import->clip, &channel);
    lr_blob_release(import->reader->context, keys);
    return done;
}
