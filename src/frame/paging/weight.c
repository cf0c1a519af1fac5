// What scenes count for in the budget, and keeping down that of the part that is never paged, such as root tiles.
#include "frame/paging/tile.h"
#include "image/image.h"

// Beside its meshes and images: a node, its state, and the frame's records of both.
enum { BYTES_FOR_A_NODE = 1024 };

typedef struct weighing {
    lr_context *context;
    lr_weight *weight;
    lr_map met;
    bool decodes, failed;
} weighing;

static bool is_new(weighing *job, const void *object)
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

static void weigh_image(weighing *job, lr_image *image, lr_mipmapping mipmapping)
{
    if (!image || !is_new(job, image)) return;
    job->weight->stored += image->stored ? image->stored->size : lr_image_memory(image);
    job->weight->drawn += bytes_to_draw(image);
    if (LR_PUSH(job->context, &job->weight->images, image))
        lr_retain(image);
    else
        job->failed = true;
    if (job->decodes) lr_image_prepare(image, mipmapping);
}

// A mesh counts twice, for what is flattened and what a back end keeps.
static lr_next weigh_node(const lr_visit *visit, void *user)
{
    weighing *job = user;
    const lr_mesh *mesh = lr_node_mesh(visit->node);
    size_t bytes = 0;
    if (mesh && is_new(job, mesh)) {
        lr_mesh_box(mesh); // It remembers this, which saves the frame the time.
        bytes = mesh->indices ? mesh->indices->size : 0;
        for (int i = 0; i < __builtin_popcount(mesh->present); i++) bytes += mesh->buffers[i].blob->size;
    }
    job->weight->stored += BYTES_FOR_A_NODE + 2 * bytes;
    for (int unit = 0; visit->node->state && unit < LR_MAX_TEXTURE_UNITS; unit++) {
        const lr_settings *settings = &visit->node->state->settings;
        const lr_texture *texture = lr_settings_find(settings, LR_SETTING_TEXTURE, unit);
        for (int face = 0; texture && face < 6; face++)
            weigh_image(job, texture->images[face],
                        lr_mipmapping_of(texture, lr_is_sampled_as_srgb(settings, texture)));
    }
    return job->failed ? LR_STOP : lr_traits_of(visit->node) & LR_TRAIT_DEFERRED ? LR_SKIP_CHILDREN : LR_CONTINUE;
}

bool lr_weigh(lr_node *scene, bool decodes, lr_weight *weight)
{
    weighing job = {lr_context_of(scene), weight, .decodes = decodes};
    bool walked = lr_visit_nodes(scene, weigh_node, &job);
    lr_map_free(job.context, &job.met);
    return walked && (!job.failed || lr_refuse_memory(job.context));
}

void lr_free_weight(lr_context *context, lr_weight *weight)
{
    for (size_t i = 0; i < weight->images.count; i++) lr_release(weight->images.items[i]);
    LR_LIST_FREE(context, &weight->images);
    *weight = (lr_weight){0};
}

void lr_discard_copied_pixels(const lr_frame *frame, const lr_weight *weight)
{
    for (size_t i = 0; i < weight->images.count; i++) {
        lr_image *image = weight->images.items[i];
        const lr_texture_record *record = image->pixel_memory ? lr_find_texture(frame, image) : NULL;
        if (!record || !record->resident) continue;
        frame->pager->has_driver = true;
        frame->pager->discarded += image->pixel_memory;
        lr_image_discard(image);
        frame->pager->discarded -= image->pixel_memory;
    }
}

static size_t bytes_being_drawn(const lr_frame *frame, const lr_weight *weight, bool discards_rest)
{
    size_t bytes = 0;
    for (size_t i = 0; i < weight->images.count; i++) {
        lr_image *image = weight->images.items[i];
        if (lr_find_texture(frame, image))
            bytes += bytes_to_draw(image);
        else if (discards_rest && image->pixel_memory)
            lr_image_discard(image);
    }
    return bytes;
}

// Their textures go with their pipelines, and are decoded again if they come back into sight.
static void shed_styles_out_of_sight(lr_frame *frame)
{
    for (size_t i = 1; i < frame->scene.styles.count; i++) {
        lr_style *style = &frame->scene.styles.items[i];
        if (!style->drawn_in_tile && style->serial != frame->builder->list.serial) lr_free_variants(frame, style);
    }
}

bool lr_tend_fixed_part(lr_frame *frame, size_t limit)
{
    lr_pager *pager = frame->pager;
    if (!pager->fixed.stored || frame->scene.fixed_churn > frame->scene.sites.used / 4) {
        frame->scene.fixed_churn = 0;
        lr_free_weight(frame->context, &pager->fixed);
        if (!lr_weigh(frame->root, false, &pager->fixed)) return false;
    }
    size_t drawn = bytes_being_drawn(frame, &pager->fixed, false);
    if (drawn > limit / 8) {
        shed_styles_out_of_sight(frame);
        drawn = bytes_being_drawn(frame, &pager->fixed, true);
    }
    pager->fixed_bytes = pager->fixed.stored + drawn;
    return true;
}
