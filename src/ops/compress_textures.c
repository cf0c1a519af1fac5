// Replacing the images of a scene's textures with compressed ones.
#include "base/error.h"
#include "base/map.h"
#include "image/image.h"
#include "scene/variants.h"

#include <larch/ops.h>

typedef struct texture_compression {
    lr_context *context;
    lr_compression compression;
    lr_map copies;            // By the address of each image that was compressed.
    LR_LIST(lr_image *) held; // Those images, so that no address is used again, and their copies.
    bool refused;
} texture_compression;

// Lends the copy, which all the image's textures share.
static lr_image *compressed_copy(texture_compression *job, lr_image *image)
{
    lr_map_value *copy = lr_map_insert(job->context, &job->copies, lr_pointer_key(image));
    if (!copy || !LR_RESERVE(job->context, &job->held, job->held.count + 2))
        return lr_refuse_memory(job->context), NULL;
    if (copy->pointer) return copy->pointer;
    job->held.items[job->held.count++] = lr_retain(image);
    return job->held.items[job->held.count++] = copy->pointer = lr_image_compress(image, job->compression);
}

// Blocks would ruin a map of directions or a label's glyphs. The faces of a cube are compressed all or none.
static bool suits(const lr_texture *texture)
{
    if (texture->role == LR_ROLE_NORMAL || texture->role == LR_ROLE_CLEARCOAT_NORMAL ||
        texture->role == LR_ROLE_ANISOTROPY || texture->role == LR_ROLE_DISTANCE_FIELD ||
        (texture->kind != LR_TEXTURE_2D && texture->kind != LR_TEXTURE_CUBE))
        return false;
    for (size_t i = 0; i < (texture->kind == LR_TEXTURE_CUBE ? 6 : 1); i++)
        if (!texture->images[i] || !lr_image_is_compressible(texture->images[i])) return false;
    return true;
}

static bool compress_unit(texture_compression *job, lr_state *state, int unit)
{
    const lr_texture *old = lr_state_get(state, LR_SETTING_TEXTURE, unit);
    if (!old || !suits(old)) return true;
    lr_texture texture = *old;
    for (size_t i = 0; i < (texture.kind == LR_TEXTURE_CUBE ? 6 : 1); i++)
        if (!(texture.images[i] = compressed_copy(job, texture.images[i]))) return false;
    int priority = lr_settings_entry(&state->settings, LR_SETTING_TEXTURE, unit)->priority;
    return lr_state_put(state, LR_SETTING_TEXTURE, unit, priority, &texture);
}

static lr_next compress_node(const lr_visit *visit, void *user)
{
    texture_compression *job = user;
    lr_state **state = &visit->node->state;
    for (size_t i = 0; state; state = lr_variant_state_at(visit->node, i++))
        for (int unit = 0; *state && unit < LR_MAX_TEXTURE_UNITS && !job->refused; unit++)
            job->refused = !compress_unit(job, *state, unit);
    return job->refused ? LR_STOP : LR_CONTINUE;
}

bool lr_compress_textures(lr_node *root, lr_compression compression)
{
    if (!root) return false;
    texture_compression job = {.context = root->object.context, .compression = compression};
    bool done = lr_visit_nodes(root, compress_node, &job) && !job.refused;
    for (size_t i = 0; i < job.held.count; i++) lr_release(job.held.items[i]);
    LR_LIST_FREE(job.context, &job.held);
    lr_map_free(job.context, &job.copies);
    return done;
}
