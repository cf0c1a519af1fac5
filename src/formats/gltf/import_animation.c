// glTF's morph targets, skins and animations.
#include "formats/gltf/import.h"
#include "scene/animation/deformer.h"
#include <string.h>

static const float *read_offsets(lr_gltf_import *import, const lr_gltf_primitive *primitive, lr_gltf_item target,
                                 const char *name)
{
    lr_gltf_item accessor = lr_gltf_optional(&import->file, target, name, "accessors");
    return accessor.json ? lr_gltf_import_floats(import, primitive, accessor, 3) : NULL;
}

static bool add_morphs(lr_gltf_import *import, lr_node *node, lr_gltf_item owner, lr_gltf_item mesh, size_t index)
{
    const lr_gltf_primitive *primitive = &import->meshes[mesh.index][index];
    lr_gltf_item targets = lr_gltf_member(lr_gltf_element(lr_gltf_member(mesh, "primitives"), index), "targets");
    lr_gltf_item names = lr_gltf_member(lr_gltf_member(mesh, "extras"), "targetNames");
    const json_t *weights = json_object_get(json_object_get(owner.json, "weights") ? owner.json : mesh.json, "weights");
    for (size_t i = 0; i < json_array_size(targets.json); i++) {
        lr_gltf_item target = lr_gltf_element(targets, i);
        lr_morph_desc morph = {.name = json_string_value(lr_gltf_element(names, i).json),
                               .positions = read_offsets(import, primitive, target, "POSITION"),
                               .normals = read_offsets(import, primitive, target, "NORMAL"),
                               .tangents = read_offsets(import, primitive, target, "TANGENT"),
                               .weight = (float)json_real_value(json_array_get(weights, i))};
        if (import->file.failed || !lr_node_add_morph(node, &morph)) return false;
    }
    return true;
}

lr_node *lr_gltf_import_instance(lr_gltf_import *import, lr_gltf_item owner, lr_gltf_item mesh, size_t index)
{
    lr_node *shared = import->meshes[mesh.index][index].node;
    lr_gltf_item primitive = lr_gltf_element(lr_gltf_member(mesh, "primitives"), index);
    if (!json_object_get(owner.json, "skin") && !json_object_get(primitive.json, "targets")) return shared;
    if (!lr_gltf_spend(&import->file, lr_mesh_of(shared)->vertex_count, 128)) return NULL;
    lr_node *own = lr_gltf_hold(import, owner, lr_mesh_node_create(lr_mesh_of(shared)));
    bool done = own && lr_node_set_state(own, shared->state) && lr_node_set_name(own, lr_node_name(shared)) &&
                add_morphs(import, own, owner, mesh, index);
    return lr_gltf_check(&import->file, mesh, done) ? own : NULL;
}

static float *read_all(lr_gltf *file, lr_gltf_item item, int components, size_t *count)
{
    lr_gltf_accessor accessor;
    if (!lr_gltf_open_accessor(file, item, components, components, &accessor)) return NULL;
    float *values = lr_gltf_allocate(file, accessor.count, components * sizeof(float));
    *count = accessor.count;
    return lr_gltf_read_floats(file, &accessor, values) ? values : NULL;
}

static const lr_mat4 *read_inverse_binds(lr_gltf *file, lr_gltf_item skin, size_t joint_count)
{
    lr_gltf_item item = lr_gltf_optional(file, skin, "inverseBindMatrices", "accessors");
    size_t count = joint_count;
    const float *values = item.json ? read_all(file, item, 16, &count) : NULL;
    if (count < joint_count) lr_gltf_fail(file, skin, "it has fewer matrices than joints");
    lr_mat4 *matrices = lr_gltf_allocate(file, joint_count, sizeof *matrices);
    for (size_t i = 0; matrices && i < joint_count; i++) {
        matrices[i] = lr_mat4_identity();
        for (size_t k = 0; values && k < 16; k++)
            if (k % 4 != 3) matrices[i].m[k] = values[16 * i + k];
    }
    return matrices;
}

static bool add_skin(lr_gltf_import *import, lr_node *root, lr_node *owner, lr_gltf_item skin)
{
    lr_gltf *file = &import->file;
    const json_t *list = json_object_get(skin.json, "joints");
    lr_node **joints = lr_gltf_allocate(file, json_array_size(list), sizeof(void *));
    lr_skin_desc desc = {root, joints, read_inverse_binds(file, skin, json_array_size(list)), json_array_size(list)};
    for (size_t i = 0; i < desc.joint_count && !file->failed; i++) {
        joints[i] = import->nodes[lr_gltf_follow(file, skin, json_array_get(list, i), "nodes").index];
        if (!joints[i]) lr_gltf_fail(file, skin, "one of its joints is not in the scene");
    }
    for (size_t i = 0; i < owner->child_count && !file->failed; i++) {
        lr_node *child = owner->children[i];
        const lr_mesh *mesh = lr_deformer_of(child) ? lr_deformer_of(child)->rest : lr_node_mesh(child);
        if (mesh && lr_mesh_buffer_of(mesh, LR_JOINTS)) lr_gltf_check(file, skin, lr_node_set_skin(child, &desc));
    }
    return !file->failed;
}

static size_t morph_count_under(const lr_node *node)
{
    return node->child_count && node->children[0]->kind == LR_NODE_MESH ? lr_node_morph_count(node->children[0]) : 0;
}

// Returns the components of each element of the output, or 0 for a channel that drives nothing here.
static int find_target(lr_gltf_import *import, lr_gltf_item target, lr_channel *channel)
{
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    lr_gltf_item node = lr_gltf_optional(&import->file, target, "node", "nodes");
    channel->node = node.json ? import->nodes[node.index] : NULL;
    while (channel->property < LR_COUNT_OF(paths) &&
           strcmp(paths[channel->property], lr_gltf_text(target, "path")) != 0)
        channel->property++;
    if (!channel->node || channel->property == LR_COUNT_OF(paths)) return 0;
    if (channel->property != LR_ANIMATE_MORPHS) return channel->property == LR_ANIMATE_ROTATION ? 4 : 3;
    channel->morph_count = morph_count_under(channel->node);
    return channel->morph_count > 0;
}

static bool add_channel(lr_gltf_import *import, lr_animation *animation, lr_gltf_item item, lr_gltf_item samplers)
{
    lr_gltf *file = &import->file;
    lr_gltf_item sampler = lr_gltf_element(samplers, lr_gltf_size(file, item, "sampler"));
    lr_channel channel = {0};
    int components = find_target(import, lr_gltf_member(item, "target"), &channel);
    if (!components) {
        lr_reader_warn(file->reader, LR_ERROR_DAMAGED,
                       "animation channels that drive nothing in the scene are ignored");
        return !file->failed;
    }
    const char *interpolation = lr_gltf_text(sampler, "interpolation");
    if (!strcmp(interpolation, "STEP")) channel.interpolation = LR_INTERPOLATE_STEP;
    if (!strcmp(interpolation, "CUBICSPLINE")) channel.interpolation = LR_INTERPOLATE_CUBIC;
    size_t value_count = 0;
    channel.times = read_all(file, lr_gltf_require(file, sampler, "input", "accessors"), 1, &channel.key_count);
    channel.values = read_all(file, lr_gltf_require(file, sampler, "output", "accessors"), components, &value_count);
    size_t for_each_key = LR_MAX(channel.morph_count, 1) * (channel.interpolation == LR_INTERPOLATE_CUBIC ? 3 : 1);
    if (value_count != channel.key_count * for_each_key)
        lr_gltf_fail(file, item, "a sampler's values do not match its times");
    return !file->failed && lr_gltf_check(file, item, lr_animation_add_channel(animation, &channel));
}

bool lr_gltf_import_animation(lr_gltf_import *import, lr_node *root)
{
    lr_gltf *file = &import->file;
    for (size_t i = 0; i < lr_gltf_count(file, "nodes"); i++) {
        lr_gltf_item skin = lr_gltf_optional(file, lr_gltf_at(file, "nodes", i), "skin", "skins");
        if (skin.json && import->nodes[i] && !add_skin(import, root, import->nodes[i], skin)) return false;
    }
    for (size_t i = 0; i < lr_gltf_count(file, "animations"); i++) {
        lr_gltf_item item = lr_gltf_at(file, "animations", i), channels = lr_gltf_member(item, "channels");
        lr_animation *animation = lr_add_animation(root, lr_gltf_text(item, "name"));
        if (!lr_gltf_check(file, item, animation)) return false;
        for (size_t j = 0; j < json_array_size(channels.json); j++)
            if (!add_channel(import, animation, lr_gltf_element(channels, j), lr_gltf_member(item, "samplers")))
                return false;
    }
    return lr_gltf_check(file, (lr_gltf_item){0}, lr_animate(root, 0)); // Applies the morphs' first weights.
}
