// Running the components of the live nodes.
#include "base/threads.h"
#include "frame/compiled.h"

// By the nodes themselves, since components that have run may have edited what the spaces were made from.
static lr_mat4 world_of(const lr_frame *frame, uint32_t index, double time)
{
    lr_mat4 world = lr_mat4_identity();
    for (const lr_site *site; (site = lr_site_at(frame, index))->node; index = site->parent) {
        if (site->kind == LR_NODE_TRANSFORM) world = lr_mat4_multiply(lr_transform_matrix(site->node, time), world);
        if (site->traits & (LR_TRAIT_ABSOLUTE | LR_TRAIT_CAMERA)) break;
    }
    return world;
}

typedef struct caller {
    const lr_frame *frame;
    uint32_t site;
} caller;

static lr_mat4 world_at(const lr_tick *tick, double time)
{
    const caller *own = tick->caller;
    return world_of(own->frame, own->site, time);
}

static bool is_on(const lr_tick *tick)
{
    const caller *own = tick->caller;
    for (uint32_t index = own->site; index;) {
        const lr_site *site = lr_site_at(own->frame, index);
        index = site->parent;
        bool switched = lr_site_at(own->frame, index)->kind == LR_NODE_SWITCH;
        if (!site->node->mask || (switched && !own->frame->scene.gates.items[site->gate].slot.on)) return false;
    }
    return true;
}

// A hook may remove components, its own among them.
static void run_hooks(lr_frame *frame, bool finish)
{
    const lr_indices *callers = &frame->scene.callers;
    for (size_t i = 0; i < callers->count; i++) {
        caller own = {frame, callers->items[i]};
        lr_tick tick = {.time = frame->time,
                        .node = lr_site_at(frame, own.site)->node,
                        .world_at = world_at,
                        .is_on = is_on,
                        .caller = &own};
        for (size_t k = 0; k < tick.node->extras->components.count; k++) {
            lr_component *component = tick.node->extras->components.items[k];
            void (*hook)(lr_component *, const lr_tick *) =
                finish ? lr_class_of(component)->finish : lr_class_of(component)->update;
            if (!hook) continue;
            tick.world = world_of(frame, own.site, frame->time);
            hook(lr_retain(component), &tick);
            lr_release(component);
        }
    }
}

static void work(void *user, size_t index, int worker)
{
    (void)worker;
    lr_component *component = ((lr_frame *)user)->workers.items[index];
    lr_class_of(component)->work(component);
}

bool lr_run_components(lr_frame *frame)
{
    run_hooks(frame, false);
    run_hooks(frame, true);
    frame->workers.count = 0;
    for (size_t i = 0; i < frame->scene.callers.count; i++) {
        const lr_node_extras *extras = lr_site_at(frame, frame->scene.callers.items[i])->node->extras;
        for (size_t k = 0; k < extras->components.count; k++)
            if (lr_class_of(extras->components.items[k])->work &&
                !LR_PUSH(frame->context, &frame->workers, extras->components.items[k]))
                return false;
    }
    if (frame->workers.count) lr_parallel_for(frame->context, frame->workers.count, work, frame);
    return true;
}

bool lr_components_are_moving(const lr_frame *frame)
{
    for (size_t i = 0; i < frame->scene.callers.count; i++) {
        const lr_node_extras *extras = lr_site_at(frame, frame->scene.callers.items[i])->node->extras;
        for (size_t k = 0; k < extras->components.count; k++) {
            const lr_component_class *type = lr_class_of(extras->components.items[k]);
            if (type->is_moving ? type->is_moving(extras->components.items[k]) : type->update != NULL) return true;
        }
    }
    return false;
}
