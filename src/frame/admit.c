// The items in sight that need more than culling: those behind gates, proxies, generated meshes, and first sightings.
#include "base/threads.h"
#include "frame/builder.h"

enum { MESHES_IN_A_TASK = 16 };

// A coarse level is further overdue than the finer ones inside it, and a near tile than a far one.
static float priority_of(const lr_frame *frame, const lr_site *site)
{
    const double most = 1e6;
    const lr_site *parent = lr_site_at(frame, site->parent);
    if (parent->kind != LR_NODE_LOD) return (float)most;
    const lr_slot *slot = &frame->scene.gates.items[site->gate].slot;
    double measure = frame->scene.details.items[parent->record].measure;
    bool by_size = LR_NODE_DATA(lr_lod_desc, parent->node)->measure == LR_LOD_PIXELS;
    return (float)fmax(fmin(by_size ? measure / slot->range.min : slot->range.max / measure, most), 1 / most);
}

bool lr_sight_proxy(lr_frame *frame, const lr_occurrence *occurrence)
{
    const lr_site *site = lr_site_at(frame, occurrence->site), *outer = lr_site_at(frame, site->parent);
    while (outer->node && !(outer->traits & LR_TRAIT_DEFERRED)) outer = lr_site_at(frame, outer->parent);
    lr_sighting sighting = {site->node, outer->node ? outer->node->object.id : 0, priority_of(frame, site)};
    return LR_PUSH(frame->context, &frame->builder->sightings, sighting);
}

static lr_verdict use_generated(lr_frame *frame, const lr_geometry *geometry, lr_item *item)
{
    lr_builder *builder = frame->builder;
    if (!geometry) return LR_LEFT_OUT;
    lr_mesh_slot slot = {.record = lr_arena_allocate(&builder->arena, 1, sizeof *slot.record)};
    if (!slot.record) return LR_OUT_OF_MEMORY;
    *slot.record = (lr_mesh_record){.geometry = geometry, .version = 1, .layout_version = 1, .transient = true};
    lr_describe_mesh(&slot);
    item->mesh = (uint32_t)(frame->scene.meshes.count + builder->generated.count);
    return LR_PUSH(frame->context, &builder->generated, slot) ? LR_DRAWN : LR_OUT_OF_MEMORY;
}

static lr_verdict generate(lr_frame *frame, const lr_eye *eye, const lr_occurrence *occurrence, lr_item *item)
{
    const lr_node *node = lr_site_at(frame, occurrence->site)->node;
    for (size_t i = 0; i < node->extras->components.count; i++) {
        lr_component *component = node->extras->components.items[i];
        if (!lr_class_of(component)->generate) continue;
        lr_sight sight = lr_sight_of(frame, eye, node);
        lr_mat4 model_view = lr_placed_model_view(frame, eye, occurrence);
        return use_generated(
            frame, lr_class_of(component)->generate(component, &sight, &model_view, &frame->builder->arena), item);
    }
    return LR_LEFT_OUT;
}

lr_verdict lr_admit(lr_frame *frame, const lr_lens *lens, lr_item *item)
{
    lr_occurrence *occurrence = &frame->scene.occurrences.items[item->occurrence];
    if (lens->proxies_only && !(occurrence->flags & LR_OCCURRENCE_PROXY)) return LR_LEFT_OUT;
    if (!lr_gate_is_open(frame, lens->eye, lens->eye->mask, occurrence->gate)) return LR_LEFT_OUT;
    // These are made for the eye, and would be wrong for a light.
    if (lens->from_eye && occurrence->flags & (LR_OCCURRENCE_PROXY | LR_OCCURRENCE_GENERATED | LR_OCCURRENCE_PLACED))
        return LR_LEFT_OUT;
    if (occurrence->flags & LR_OCCURRENCE_PROXY)
        return lr_sight_proxy(frame, occurrence) ? LR_LEFT_OUT : LR_OUT_OF_MEMORY;

    lr_verdict verdict = LR_DRAWN;
    if (occurrence->flags & LR_OCCURRENCE_GENERATED) {
        verdict = generate(frame, lens->eye, occurrence, item);
    } else if (occurrence->flags & LR_OCCURRENCE_UNSEEN) {
        lr_mesh_slot *slot = &frame->scene.meshes.items[occurrence->mesh];
        if (slot->record) occurrence->flags &= ~LR_OCCURRENCE_UNSEEN;
        if (!slot->record && !slot->queued) {
            if (!LR_PUSH(frame->context, &frame->builder->unflattened, occurrence->mesh)) return LR_OUT_OF_MEMORY;
            slot->queued = true;
        }
    }
    return verdict == LR_DRAWN && occurrence->extent[0] < 0 ? LR_DRAWN_WITHOUT_DEPTHS : verdict;
}

static void flatten_some(void *user, size_t task, int worker)
{
    (void)worker;
    lr_frame *frame = user;
    const lr_indices *meshes = &frame->builder->unflattened;
    for (size_t i = task * MESHES_IN_A_TASK; i < LR_MIN((task + 1) * MESHES_IN_A_TASK, meshes->count); i++)
        lr_flatten_mesh(frame, &frame->scene.meshes.items[meshes->items[i]]);
}

bool lr_flatten_admitted(lr_frame *frame)
{
    lr_indices *meshes = &frame->builder->unflattened;
    lr_parallel_for(frame->context, (meshes->count + MESHES_IN_A_TASK - 1) / MESHES_IN_A_TASK, flatten_some, frame);
    bool done = true;
    for (; meshes->count; meshes->count--) {
        lr_mesh_slot *slot = &frame->scene.meshes.items[meshes->items[meshes->count - 1]];
        slot->queued = false;
        done &= slot->record != NULL;
    }
    return done;
}
