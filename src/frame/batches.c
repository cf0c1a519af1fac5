// Turning sorted items into the list's passes, batches and instances.
#include "base/threads.h"
#include "frame/builder.h"

enum { INSTANCES_IN_A_TASK = 4096, AHEAD = 16 };

bool lr_add_pass(lr_frame *frame, lr_pass pass)
{
    pass.first_batch = (uint32_t)frame->builder->batches.count;
    pass.batch_count = 0;
    return LR_PUSH(frame->context, &frame->builder->passes, pass);
}

typedef struct copying {
    const lr_builder *builder;
    const uint32_t *order;
    size_t first_instance, count;
} copying;

static void copy_instances(void *user, size_t task, int worker)
{
    (void)worker;
    const copying *c = user;
    const lr_builder *builder = c->builder;
    size_t first = task * INSTANCES_IN_A_TASK, end = LR_MIN(first + INSTANCES_IN_A_TASK, c->count);
    for (size_t i = first; i < end; i++)
        builder->instances.items[c->first_instance + i] = builder->matrices.items[c->order[i]];
    for (size_t i = first; i < end && builder->view.ids; i++)
        builder->ids.items[c->first_instance + i] = builder->items.items[c->order[i]].occurrence;
}

// The last pipeline that was looked up, which is nearly always the next one too.
typedef struct recent {
    uint32_t style;
    lr_part_layout layout;
    lr_batch batch;
} recent;

static bool look_up(lr_frame *frame, recent *last, uint32_t style_index, lr_part_layout layout, uint32_t environment)
{
    lr_style *style = &frame->scene.styles.items[style_index];
    style->serial = frame->builder->list.serial + 1;
    if (environment == LR_NO_ENVIRONMENT) environment = style->environment;
    lr_pipeline_record *record = lr_pipeline_for(frame, style, layout, &frame->builder->notes.items[environment].key);
    if (!record) return false;
    lr_batch batch = {
        .pipeline = record, .environment = (uint16_t)environment, .reorderable = !record->pipeline->order_matters};
    *last = (recent){style_index, layout, batch};
    return true;
}

static bool add_run(lr_frame *frame, recent *last, const lr_item *item, lr_run instances, uint32_t environment)
{
    lr_builder *builder = frame->builder;
    const lr_mesh_slot *mesh = lr_item_mesh(frame, item->mesh);
    if (!LR_RESERVE(frame->context, &builder->batches, builder->batches.count + mesh->part_count)) return false;
    for (uint32_t part = 0; part < mesh->part_count; part++) {
        const lr_part *later = part ? &mesh->record->geometry->parts[part] : NULL;
        lr_part_layout layout = mesh->layout;
        if (later) layout.topology = (uint16_t)later->topology;
        bool known = last->style == item->style && memcmp(&last->layout, &layout, sizeof layout) == 0;
        if (!known && !look_up(frame, last, item->style, layout, environment)) return false;
        lr_batch *batch = &builder->batches.items[builder->batches.count++];
        *batch = last->batch;
        batch->mesh = mesh->record;
        batch->first_instance = instances.first;
        batch->instance_count = instances.count;
        batch->part = part;
        builder->primitives[layout.topology] +=
            (uint64_t)instances.count * (later ? lr_primitives_in(later) : mesh->primitives);
    }
    return true;
}

bool lr_add_batches(lr_frame *frame, size_t first, size_t count, uint32_t environment)
{
    lr_builder *builder = frame->builder;
    copying c = {builder, builder->order.items + first, builder->instances.count, count};
    if (!LR_RESIZE(frame->context, &builder->instances, c.first_instance + count) ||
        (builder->view.ids && !LR_RESIZE(frame->context, &builder->ids, builder->instances.count)))
        return false;
    lr_parallel_for(frame->context, (count + INSTANCES_IN_A_TASK - 1) / INSTANCES_IN_A_TASK, copy_instances, &c);

    const lr_item *items = builder->items.items;
    recent last = {0};
    for (size_t start = 0, end; start < count; start = end) {
        const lr_item *item = &items[c.order[start]];
        if (start + AHEAD < count)
            __builtin_prefetch(&lr_item_mesh(frame, items[c.order[start + AHEAD]].mesh)->part_count);
        // Instancing a mesh of several parts would draw every first part before any second.
        bool joins =
            lr_item_mesh(frame, item->mesh)->part_count == 1 || frame->scene.styles.items[item->style].regroupable;
        for (end = start + 1; joins && end < count && items[c.order[end]].mesh == item->mesh &&
                              items[c.order[end]].style == item->style;)
            end++;
        lr_run instances = {0, (uint32_t)(c.first_instance + start), (uint32_t)(end - start)};
        if (!add_run(frame, &last, item, instances, environment)) return false;
    }
    lr_pass *pass = &builder->passes.items[builder->passes.count - 1];
    pass->batch_count = (uint32_t)builder->batches.count - pass->first_batch;
    return true;
}
