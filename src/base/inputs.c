// The files that a context has read. They are known by device and inode, so every link to one counts.
#include "base/context.h"
#include "base/file.h"

static lr_map *inodes_on(const lr_input_files *inputs, uint64_t device)
{
    for (size_t i = 0; i < inputs->devices.count; i++)
        if (inputs->devices.items[i].device == device) return &inputs->devices.items[i].inodes;
    return NULL;
}

bool lr_inputs_add(lr_context *context, uint64_t device, uint64_t inode)
{
    if (!context->desc.protect_inputs) return true;
    lr_input_files *inputs = &context->inputs;
    lr_lock(&inputs->mutex);
    bool added =
        (inodes_on(inputs, device) || LR_PUSH(context, &inputs->devices, (lr_device_inputs){.device = device})) &&
        lr_map_insert(context, inodes_on(inputs, device), inode);
    lr_unlock(&inputs->mutex);
    return added;
}

bool lr_inputs_hold(lr_context *context, uint64_t device, uint64_t inode)
{
    if (!context->desc.protect_inputs) return false;
    lr_lock(&context->inputs.mutex);
    const lr_map *inodes = inodes_on(&context->inputs, device);
    bool held = inodes && lr_map_find(inodes, inode);
    lr_unlock(&context->inputs.mutex);
    return held;
}

bool lr_protect_unread_input(lr_context *context, const char *resolved_path)
{
    if (!context->desc.protect_inputs) return true;
    lr_lock(&context->inputs.mutex);
    bool added = lr_dictionary_insert(context, &context->inputs.unread, lr_text_key(resolved_path, 0));
    lr_unlock(&context->inputs.mutex);
    return added;
}

bool lr_inputs_hold_unread(lr_context *context, const char *path)
{
    char resolved[LR_MAX_PATH];
    lr_lock(&context->inputs.mutex);
    const lr_dictionary *unread = &context->inputs.unread;
    bool held = unread->count && lr_real_path(path, resolved) && lr_dictionary_find(unread, lr_text_key(resolved, 0));
    lr_unlock(&context->inputs.mutex);
    return held;
}

void lr_inputs_free(lr_context *context)
{
    lr_input_files *inputs = &context->inputs;
    lr_dictionary_free(context, &inputs->unread);
    for (size_t i = 0; i < inputs->devices.count; i++) lr_map_free(context, &inputs->devices.items[i].inodes);
    LR_LIST_FREE(context, &inputs->devices);
}
