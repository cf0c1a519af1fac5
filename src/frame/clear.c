// Emptying a compiled scene. It goes by the arrays and not by their links, so a half-built one is no harder.
#include "frame/compiled.h"

static void release_objects(lr_frame *frame)
{
    lr_compiled *scene = &frame->scene;
    // Twins share one reference, which the last of them gives up.
    for (size_t i = 1; i < scene->sites.count; i++) {
        lr_site *site = &scene->sites.items[i];
        if (site->capacity_bits) lr_free(frame->context, site->children.many);
        if (site->node && !site->twins.next) lr_release(site->node);
    }
    for (size_t i = 1; i < scene->chains.count; i++) {
        lr_chain *chain = &scene->chains.items[i];
        if (chain->state && !chain->twins.next) lr_release(chain->state);
    }
}

void lr_clear_compiled(lr_frame *frame)
{
    lr_compiled *scene = &frame->scene;
    lr_context *context = frame->context;
    for (uint32_t i = 1; i < scene->styles.count; i++) lr_free_style(frame, i);
    for (uint32_t i = 1; i < scene->layers.count; i++) lr_free_layer(frame, i);
    for (uint32_t i = 1; i < scene->meshes.count; i++)
        if (scene->meshes.items[i].mesh) lr_free_mesh(frame, i);
    release_objects(frame);

    void *arrays[] = {scene->sites.items,         scene->spaces.items,        scene->occurrences.items,
                      scene->gates.items,         scene->details.items,       scene->chains.items,
                      scene->styles.items,        scene->meshes.items,        scene->layers.items,
                      scene->boxes.items,         scene->links.items,         scene->sharers.items,
                      scene->by_object.items,     scene->callers.items,       scene->edited_sites.items,
                      scene->edited_meshes.items, scene->edited_states.items, scene->idle_styles.items,
                      scene->idle_meshes.items,   scene->words.items,         scene->tracks.items};
    for (size_t i = 0; i < LR_COUNT_OF(arrays); i++) lr_free(context, arrays[i]);
    for (int kind = 0; kind < LR_ROSTER_COUNT; kind++) LR_LIST_FREE(context, &scene->rosters[kind].sites);
    lr_map_free(context, &scene->chain_map);
    lr_map_free(context, &scene->style_map);
    *scene = (lr_compiled){0};
    frame->compiled = false;
}
