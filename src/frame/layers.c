// Keeping each layer's hierarchy in step with its occurrences, by whichever of editing, refitting and building is
// cheapest.
#include "frame/compiled.h"

// In units of wear. A refit leaves a leaf in a branch that may no longer suit it, and an insertion finds a fair one.
enum { REFIT_WEAR = 1, INSERTION_WEAR = 16 };

bool lr_layer_add(lr_frame *frame, uint32_t index)
{
    lr_occurrence *occurrence = &frame->scene.occurrences.items[index];
    lr_layer *layer = lr_layer_of(frame, occurrence->chain);
    if (occurrence->flags & LR_OCCURRENCE_LOOSE) {
        frame->scene.links.items[index] = (uint32_t)layer->loose.count;
        return LR_PUSH(frame->context, &layer->loose, index);
    }
    occurrence->flags |= LR_OCCURRENCE_ARRIVING;
    return LR_PUSH(frame->context, &layer->arrivals, index);
}

void lr_layer_remove(lr_frame *frame, uint32_t index)
{
    const lr_occurrence *occurrence = &frame->scene.occurrences.items[index];
    lr_layer *layer = lr_layer_of(frame, occurrence->chain);
    uint32_t *links = frame->scene.links.items;
    if (occurrence->flags & LR_OCCURRENCE_LOOSE) {
        uint32_t last = layer->loose.items[--layer->loose.count];
        layer->loose.items[links[index]] = last;
        links[last] = links[index];
    } else if (!(occurrence->flags & LR_OCCURRENCE_ARRIVING)) {
        lr_hierarchy_remove(&layer->hierarchy, links[index]);
        layer->count--;
    }
}

bool lr_is_bulk(const lr_frame *frame, size_t moves) { return moves > 16 + frame->scene.occurrences.used / 64; }

bool lr_layer_move(lr_frame *frame, uint32_t index)
{
    lr_compiled *scene = &frame->scene;
    const lr_occurrence *occurrence = &scene->occurrences.items[index];
    if (occurrence->flags & (LR_OCCURRENCE_LOOSE | LR_OCCURRENCE_ARRIVING)) return true;
    lr_layer *layer = lr_layer_of(frame, occurrence->chain);
    layer->wear += REFIT_WEAR;
    layer->stale |= lr_is_bulk(frame, ++scene->moves);
    return layer->stale ||
           lr_hierarchy_move(frame->context, &layer->hierarchy, index, scene->boxes.items[index], scene->links.items);
}

void lr_mark_layers_stale(lr_frame *frame, size_t moves)
{
    for (size_t i = 1; i < frame->scene.layers.count; i++) {
        lr_layer *layer = &frame->scene.layers.items[i];
        layer->stale = true;
        layer->wear += LR_MIN(moves, layer->count) * REFIT_WEAR;
    }
}

static bool build(lr_frame *frame, lr_layer *layer)
{
    lr_compiled *scene = &frame->scene;
    if (!LR_RESERVE(frame->context, &scene->words, 2 * (layer->count + layer->arrivals.count) + 1)) return false;
    uint64_t *items = scene->words.items;
    size_t count = 0;
    for (size_t i = 0; i < layer->hierarchy.branches.count; i++) {
        const uint32_t *children = layer->hierarchy.branches.items[i].children;
        for (int lane = 0; lane < 4; lane++)
            if (children[lane] & LR_LEAF) items[count++] = children[lane] & ~LR_LEAF;
    }
    for (size_t i = 0; i < layer->arrivals.count; i++) items[count++] = layer->arrivals.items[i];
    layer->wear = 0;
    lr_hierarchy_source source = {items, count, scene->boxes.items, NULL, scene->links.items};
    return lr_hierarchy_build(frame->context, &layer->hierarchy, &source);
}

// Keeps each arrival that is still there once, and takes its flag off.
static void receive_arrivals(lr_frame *frame, lr_layer *layer)
{
    size_t count = 0;
    for (size_t i = 0; i < layer->arrivals.count; i++) {
        lr_occurrence *occurrence = &frame->scene.occurrences.items[layer->arrivals.items[i]];
        if (!(occurrence->flags & LR_OCCURRENCE_ARRIVING) || lr_layer_of(frame, occurrence->chain) != layer) continue;
        occurrence->flags &= ~LR_OCCURRENCE_ARRIVING;
        layer->arrivals.items[count++] = layer->arrivals.items[i];
    }
    layer->arrivals.count = count;
}

static bool settle(lr_frame *frame, lr_layer *layer, double patience)
{
    lr_compiled *scene = &frame->scene;
    receive_arrivals(frame, layer);
    layer->wear += layer->arrivals.count * INSERTION_WEAR;
    if (layer->arrivals.count > layer->count / 8 || (double)layer->wear > patience * layer->count + 256) {
        if (!build(frame, layer)) return false;
    } else {
        if (layer->stale) lr_hierarchy_refit(&layer->hierarchy, scene->boxes.items);
        for (size_t i = 0; i < layer->arrivals.count; i++) {
            uint32_t index = layer->arrivals.items[i];
            if (!lr_hierarchy_insert(frame->context, &layer->hierarchy, index, scene->boxes.items[index],
                                     scene->links.items))
                return false;
        }
    }
    layer->count += (uint32_t)layer->arrivals.count;
    layer->arrivals.count = 0;
    layer->stale = false;
    return true;
}

bool lr_settle_layers(lr_frame *frame, double patience)
{
    for (size_t i = 1; i < frame->scene.layers.count; i++)
        if (!settle(frame, &frame->scene.layers.items[i], patience)) return false;
    frame->scene.moves = 0;
    return true;
}

void lr_free_layer(lr_frame *frame, uint32_t index)
{
    lr_layer *layer = &frame->scene.layers.items[index];
    lr_hierarchy_free(frame->context, &layer->hierarchy);
    LR_LIST_FREE(frame->context, &layer->loose);
    LR_LIST_FREE(frame->context, &layer->arrivals);
    for (int i = 0; i < 2; i++) lr_release_texture(frame, layer->targets[i]);
    LR_FREE_SLOT(&frame->scene.layers, index);
}
