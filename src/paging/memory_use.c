// Measures what scenes count for in the budget, and limits the part that is never paged, such as the root tiles.
#include "image/image.h"
#include "paging/pager.h"

// Beside its meshes and images: a node, its state, and the frame's records of both.
enum { BYTES_FOR_A_NODE = 1024 };

typedef struct measuring {
    lr_context *context;
    lr_memory_use *use;
    lr_map met;
    bool decodes, failed;
} measuring;

static bool is_new(measuring *job, const void *object)
{
    lr_map_value *met = lr_map_insert(job->context, &job->met, lr_pointer_key(object));
    job->failed |= !met;
    return met && !met->number++;
}

// One copy, of four bytes or more a texel, with mipmaps.
static size_t bytes_to_draw(const lr_image *image)
{
    size_t texels = (size_t)image->width * (size_t)image->height * (size_t)image->depth;
    return LR_MAX(4 * texels, lr_image_pixel_bytes(image)) / 3 * 4;
}

static void measure_image(measuring *job, lr_image *image, lr_mipmapping mipmapping)
{
    if (!image || !is_new(job, image)) return;
    job->use->stored += image->stored ? image->stored->size : lr_image_memory(image);
    job->use->drawn += bytes_to_draw(image);
    if (LR_PUSH(job->context, &job->use->images, image))
        lr_retain(image);
    else
        job->failed = true;
    if (job->decodes) lr_image_prepare(image, mipmapping);
}

// A mesh counts twice, for what is flattened and what a back end keeps.
static lr_next measure_node(const lr_visit *visit, void *user)
{
    measuring *job = user;
    const lr_mesh *mesh = lr_node_mesh(visit->node);
    size_t bytes = 0;
    if (mesh && is_new(job, mesh)) {
        lr_mesh_box(mesh); // It remembers this, which saves the frame the time.
        bytes = mesh->indices ? mesh->indices->size : 0;
        for (int i = 0; i < __builtin_popcount(mesh->present); i++) bytes += mesh->buffers[i].blob->size;
    }
    job->use->stored += BYTES_FOR_A_NODE + 2 * bytes;
    for (int unit = 0; visit->node->state && unit < LR_MAX_TEXTURE_UNITS; unit++) {
        const lr_settings *settings = &visit->node->state->settings;
        const lr_texture *texture = lr_settings_find(settings, LR_SETTING_TEXTURE, unit);
        for (int face = 0; texture && face < 6; face++)
            measure_image(job, texture->images[face],
                          lr_mipmapping_of(texture, lr_is_sampled_as_srgb(settings, texture)));
    }
    return job->failed ? LR_STOP : lr_traits_of(visit->node) & LR_TRAIT_PAGED ? LR_SKIP_CHILDREN : LR_CONTINUE;
}

bool lr_measure_memory(lr_node *scene, bool decodes, lr_memory_use *use)
{
    measuring job = {lr_context_of(scene), use, .decodes = decodes};
    bool walked = lr_visit_nodes(scene, measure_node, &job);
    lr_map_free(job.context, &job.met);
    return walked && (!job.failed || lr_refuse_memory(job.context));
}

void lr_free_memory_use(lr_context *context, lr_memory_use *use)
{
    for (size_t i = 0; i < use->images.count; i++) lr_release(use->images.items[i]);
    LR_LIST_FREE(context, &use->images);
    *use = (lr_memory_use){0};
}

void lr_discard_copied_pixels(lr_pager *pager, const lr_memory_use *use)
{
    for (size_t i = 0; i < use->images.count; i++) {
        lr_image *image = use->images.items[i];
        const lr_texture_record *record = image->pixel_memory ? lr_find_texture(pager->planner, image) : NULL;
        if (!record || !record->resident) continue;
        pager->has_driver = true;
        lr_image_discard(image);
    }
}

static size_t bytes_being_drawn(const lr_pager *pager, const lr_memory_use *use, bool discards_rest)
{
    size_t bytes = 0;
    for (size_t i = 0; i < use->images.count; i++) {
        lr_image *image = use->images.items[i];
        if (lr_find_texture(pager->planner, image))
            bytes += bytes_to_draw(image);
        else if (discards_rest && image->pixel_memory)
            lr_image_discard(image);
    }
    return bytes;
}

bool lr_limit_fixed_part(lr_pager *pager, size_t limit)
{
    if (!pager->fixed.stored || pager->scene->changes_outside_tiles > pager->scene->node_instances.used / 4) {
        pager->scene->changes_outside_tiles = 0;
        lr_free_memory_use(pager->context, &pager->fixed);
        if (!lr_measure_memory(pager->scene->root, false, &pager->fixed)) return false;
    }
    size_t drawn = bytes_being_drawn(pager, &pager->fixed, false);
    if (drawn > limit / 8) {
        lr_shed_unused_pipelines(pager->planner); // Their textures are decoded again if they come back into sight.
        drawn = bytes_being_drawn(pager, &pager->fixed, true);
    }
    pager->fixed_bytes = pager->fixed.stored + drawn;
    return true;
}
