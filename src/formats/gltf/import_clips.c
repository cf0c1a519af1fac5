// glTF's animations.
#include "formats/gltf/import.h"
#include "scene/animation/animation.h"
#include <string.h>

float *lr_gltf_read_all(lr_gltf *file, lr_gltf_item item, int components, size_t *count)
{
    lr_gltf_accessor accessor;
    if (!lr_gltf_open_accessor(file, item, components, components, &accessor)) return NULL;
    float *values = lr_gltf_allocate(file, accessor.count, components * sizeof(float));
    *count = accessor.count;
    return lr_gltf_read_floats(file, &accessor, values) ? values : NULL;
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
    while (channel->property < LR_COUNT_OF(paths) &&
           strcmp(paths[channel->property], lr_gltf_text(target, "path")) != 0)
        channel->property++;
    const lr_gltf_node *driven = node.json ? &import->nodes[node.index] : &(lr_gltf_node){0};
    channel->node = channel->property == LR_ANIMATE_MORPHS ? driven->holder : driven->node;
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
    channel.times = lr_gltf_read_all(file, lr_gltf_require(file, sampler, "input", "accessors"), 1, &channel.key_count);
    channel.values =
        lr_gltf_read_all(file, lr_gltf_require(file, sampler, "output", "accessors"), components, &value_count);
    size_t for_each_key = LR_MAX(channel.morph_count, 1) * (channel.interpolation == LR_INTERPOLATE_CUBIC ? 3 : 1);
    if (value_count != channel.key_count * for_each_key)
        lr_gltf_fail(file, item, "a sampler's values do not match its times");
    if (file->failed || !lr_gltf_check(file, item, lr_animation_add_channel(animation, &channel))) return false;
    json_t *notes = lr_gltf_gather_notes(file, item, LR_GLTF_CHANNEL);
    lr_gltf_note(file, &notes, "sampler", lr_gltf_gather_notes(file, sampler, LR_GLTF_KEYS));
    return lr_gltf_annotate(file, &animation->tracks.items[animation->tracks.count - 1].leftovers, notes);
}

bool lr_gltf_import_clips(lr_gltf_import *import)
{
    lr_gltf *file = &import->file;
    for (size_t i = 0; i < lr_gltf_count(file, "animations"); i++) {
        lr_gltf_item item = lr_gltf_at(file, "animations", i), channels = lr_gltf_member(item, "channels");
        lr_animation *animation = lr_add_animation(import->default_root, lr_gltf_text(item, "name"));
        if (!lr_gltf_check(file, item, animation) || !animation ||
            !lr_gltf_annotate(file, &animation->leftovers, lr_gltf_gather_notes(file, item, LR_GLTF_PLAIN_OBJECT)))
            return false;
        lr_player_of(import->default_root)->orients_front_faces = true;
        for (size_t j = 0; j < json_array_size(channels.json); j++)
            if (!add_channel(import, animation, lr_gltf_element(channels, j), lr_gltf_member(item, "samplers")))
                return false;
    }
    return true;
}
