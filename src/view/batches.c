// Turns sorted items into the draw list's batches, draws and instances.
#include "base/threads.h"
#include "view/planner.h"

enum { INSTANCES_IN_A_TASK = 4096, AHEAD = 48 };

// A back end shares its work out by draws.
enum { MOST_INSTANCES_IN_A_DRAW = 4096 };

bool lr_begin_batches(lr_planner *planner, const lr_compiled *scene)
{
    for (size_t i = 0; i < planner->links.count; i++) planner->first_links.items[planner->links.items[i].key] = 0;
    planner->passes.count = planner->batches.count = planner->draws.count = planner->instances.count = 0;
    planner->batch_states.count = planner->links.count = 0;
    planner->triangles = planner->instance_count = 0;
    lr_arena_reset(&planner->arena);
    planner->has_placements = planner->backend && planner->backend->keeps_transforms;
    planner->has_material_rows = scene->varying_count;
    return LR_GROW_ZEROED(planner->context, &planner->first_links, lr_batch_key_count(scene) + 1);
}

bool lr_add_pass(lr_planner *planner, const lr_pass *pass)
{
    lr_pass added = *pass;
    added.first_batch = (uint32_t)planner->batches.count;
    added.first_instance = planner->instance_count;
    added.batch_count = added.instance_count = 0;
    return LR_PUSH(planner->context, &planner->passes, added);
}

static bool add_instances(lr_planner *planner, size_t count)
{
    planner->passes.items[planner->passes.count - 1].instance_count += (uint32_t)count;
    count = planner->instance_count += (uint32_t)count;
    return (planner->has_placements ? LR_RESIZE(planner->context, &planner->placements, count)
                                    : LR_RESIZE(planner->context, &planner->instances, count)) &&
           (!planner->has_ids || LR_RESIZE(planner->context, &planner->ids, count)) &&
           (!planner->has_material_rows || LR_RESIZE(planner->context, &planner->material_rows, count));
}

typedef struct copying {
    const lr_planner *planner;
    const lr_view_state *view;
    const uint32_t *order;
    size_t first_instance, count;
    lr_affine to_eye;
    atomic_bool *has_own_matrices;
} copying;

static inline lr_instance instance_at(const copying *c, size_t i)
{
    return lr_instance_of_item(c->view, &c->to_eye, &c->view->items.items[c->order[i]]);
}

static void multiply_matrices(const copying *c, size_t first, size_t end)
{
    lr_instance *instances = c->planner->instances.items + c->first_instance;
    for (size_t i = first; i < end; i++) instances[i] = instance_at(c, i);
}

static void copy_placements(const copying *c, size_t first, size_t end)
{
    const lr_item *items = c->view->items.items;
    uint32_t *placements = c->planner->placements.items + c->first_instance, all = 0;
    for (size_t i = first; i < end; i++) all |= placements[i] = items[c->order[i]].placement;
    if (all & LR_OWN_MATRIX) *c->has_own_matrices = true;
}

// Moves the matrices that the placements name from the view to the list.
static bool take_own_matrices(lr_planner *planner, const copying *c)
{
    if (!LR_RESERVE(planner->context, &planner->instances, planner->instances.count + c->count)) return false;
    for (uint32_t *at = planner->placements.items + c->first_instance, *end = at + c->count; at < end; at++) {
        if (!(*at & LR_OWN_MATRIX)) continue;
        planner->instances.items[planner->instances.count] = c->view->matrices.items[*at & ~LR_OWN_MATRIX];
        *at = LR_OWN_MATRIX | (uint32_t)planner->instances.count++;
    }
    return true;
}

static void copy_instances(void *user, size_t task, int worker)
{
    (void)worker;
    const copying c = *(const copying *)user;
    const lr_item *items = c.view->items.items;
    size_t first = task * INSTANCES_IN_A_TASK, end = LR_MIN(first + INSTANCES_IN_A_TASK, c.count);
    (c.planner->has_placements ? copy_placements : multiply_matrices)(&c, first, end);
    const lr_indices *numbers = c.view->findings.params.labels ? &c.view->scene->labels : &c.view->scene->ids;
    for (size_t i = first; i < end && c.planner->has_ids; i++)
        c.planner->ids.items[c.first_instance + i] = numbers->items[items[c.order[i]].draw];
    for (size_t i = first; i < end && c.planner->has_material_rows; i++)
        c.planner->material_rows.items[c.first_instance + i] = items[c.order[i]].material;
}

static bool add_batch_state(lr_planner *planner, lr_batch_state state, uint32_t key, lr_part_layout layout)
{
    uint32_t *first = &planner->first_links.items[key];
    if (!state.pipeline || !LR_PUSH(planner->context, &planner->batch_states, state) ||
        !LR_PUSH(planner->context, &planner->links, (lr_batch_state_link){key, *first, layout}))
        return false;
    *first = (uint32_t)planner->links.count;
    planner->is_surrounded |= state.pipeline->pipeline->is_surrounded;
    return true;
}

static lr_batch *start_batch(lr_planner *planner, uint32_t state)
{
    if (!LR_PUSH(planner->context, &planner->batches, (lr_batch){state, (uint32_t)planner->draws.count, 0}))
        return NULL;
    planner->passes.items[planner->passes.count - 1].batch_count++;
    return &planner->batches.items[planner->batches.count - 1];
}

bool lr_add_lone_batch(lr_planner *planner, lr_batch_state state, lr_mesh_record *mesh)
{
    const lr_instance identity = {{{1}, {0, 1}, {0, 0, 1}}};
    const uint32_t instance = planner->instance_count;
    if (!add_instances(planner, 1) ||
        (planner->has_placements && !LR_PUSH(planner->context, &planner->instances, identity)))
        return false;
    planner->instances.items[planner->instances.count - 1] = identity;
    if (planner->has_placements)
        planner->placements.items[instance] = LR_OWN_MATRIX | (uint32_t)(planner->instances.count - 1);
    if (planner->has_ids) planner->ids.items[instance] = 0;
    if (planner->has_material_rows) planner->material_rows.items[instance] = 0;
    lr_batch *batch = NULL;
    if (!add_batch_state(planner, state, 0, (lr_part_layout){0}) ||
        !(batch = start_batch(planner, (uint32_t)planner->batch_states.count - 1)))
        return false;
    batch->draw_count = 1;
    return LR_PUSH(planner->context, &planner->draws, (lr_mesh_draw){mesh, 0, 0, instance, 1});
}

// The batch that draws are being added to, and what it was made for.
typedef struct batching {
    lr_planner *planner;
    const lr_view_state *view;
    uint32_t environment;
    lr_batch *batch;
    uint32_t key;
    lr_part_layout layout;
    const copying *instances;
    const lr_pipeline *stippling; // The batch's, if it stipples lines.
} batching;

static bool switch_batch(batching *b, const lr_item *item)
{
    lr_planner *planner = b->planner;
    const lr_state_memo *memo = &planner->states.items[item->state];
    const uint32_t environment = b->environment == LR_NO_ENVIRONMENT ? memo->environment : b->environment;
    const lr_environment_record *record = &b->view->environments.items[environment].record;
    uint32_t link = planner->first_links.items[b->key];
    while (link && (planner->batch_states.items[link - 1].environment != record ||
                    memcmp(&planner->links.items[link - 1].layout, &b->layout, sizeof b->layout) != 0))
        link = planner->links.items[link - 1].next;
    if (!link) {
        lr_batch_state state = {lr_pipeline_for(planner, b->view, item->state, b->layout, environment), record,
                                b->key == item->material ? item->material : 0};
        if (!add_batch_state(planner, state, b->key, b->layout)) return false;
        link = (uint32_t)planner->links.count;
    }
    const lr_pipeline *pipeline = planner->batch_states.items[link - 1].pipeline->pipeline;
    b->stippling = pipeline->program->attributes >> LR_STIPPLE_COUNTS & 1 ? pipeline : NULL;
    return (b->batch = start_batch(planner, link - 1));
}

// Replaces the latest draw with one for each of its instances. It leaves room for `later` more.
static bool stipple_draw(batching *b, size_t later)
{
    lr_planner *planner = b->planner;
    const lr_mesh_draw whole = planner->draws.items[--planner->draws.count];
    if (!LR_RESERVE(planner->context, &planner->draws, planner->draws.count + whole.instance_count + later))
        return false;
    for (uint32_t i = whole.first_instance; i < whole.first_instance + whole.instance_count; i++) {
        const lr_instance instance = instance_at(b->instances, i - b->instances->first_instance);
        lr_mesh_record *mesh = lr_stippled_mesh(planner, &planner->passes.items[planner->passes.count - 1],
                                                b->stippling, &whole, &instance);
        if (!mesh) return false;
        planner->draws.items[planner->draws.count++] = (lr_mesh_draw){mesh, .first_instance = i, .instance_count = 1};
    }
    b->batch->draw_count += whole.instance_count - 1;
    return true;
}

static bool add_draws(batching *b, const lr_item *item, uint32_t key, lr_span instances)
{
    lr_planner *planner = b->planner;
    const lr_mesh_slot *mesh = lr_item_mesh(b->view, item);
    if (!LR_RESERVE(planner->context, &planner->draws, planner->draws.count + mesh->part_count)) return false;
    for (uint32_t part = 0; part < mesh->part_count; part++) {
        const lr_part *later = part ? &mesh->record->geometry->parts[part] : NULL;
        lr_part_layout layout = mesh->layout;
        if (later) layout.topology = (uint8_t)later->topology;
        if (b->key != key || memcmp(&b->layout, &layout, sizeof layout) != 0) {
            b->key = key;
            b->layout = layout;
            if (!switch_batch(b, item)) return false;
        }
        planner->draws.items[planner->draws.count++] =
            (lr_mesh_draw){mesh->record, item->mesh < b->view->scene->meshes.count ? item->mesh : 0, part,
                           instances.first, instances.count};
        b->batch->draw_count++;
        if (b->stippling && !stipple_draw(b, mesh->part_count)) return false;
        if (layout.topology == LR_TOPOLOGY_TRIANGLES)
            planner->triangles += (uint64_t)instances.count * (later ? lr_primitives_in(later) : mesh->primitives);
    }
    return true;
}

bool lr_add_batches(lr_planner *planner, const lr_view_state *view, lr_span items, uint32_t environment)
{
    const size_t count = items.count;
    atomic_bool has_own_matrices = false;
    copying c = {planner,
                 view,
                 view->order.items + items.first,
                 planner->instance_count,
                 count,
                 lr_affine_of(&planner->passes.items[planner->passes.count - 1].view),
                 &has_own_matrices};
    if (!add_instances(planner, count)) return false;
    lr_parallel_for(planner->context, (count + INSTANCES_IN_A_TASK - 1) / INSTANCES_IN_A_TASK, copy_instances, &c);
    if (has_own_matrices && !take_own_matrices(planner, &c)) return false;

    const lr_item *all = view->items.items;
    batching b = {planner, view, .environment = environment, .instances = &c};
    for (size_t start = 0, end; start < count; start = end) {
        const lr_item *item = &all[c.order[start]];
        if (start + 2 * AHEAD < count) {
            __builtin_prefetch(&all[c.order[start + 2 * AHEAD]].mesh);
            const lr_mesh_slot *coming = lr_item_mesh(view, &all[c.order[start + AHEAD]]);
            __builtin_prefetch(&coming->record);
            __builtin_prefetch(&coming->primitives);
        }
        const uint32_t key = lr_batch_key(view->scene, item);
        // Instancing a mesh of several parts would draw every first part before any second.
        const bool joins = lr_item_mesh(view, item)->part_count == 1 || environment != LR_NO_ENVIRONMENT ||
                           planner->states.items[item->state].regroupable;
        for (end = start + 1; joins && end < LR_MIN(count, start + MOST_INSTANCES_IN_A_DRAW); end++) {
            const lr_item *next = &all[c.order[end]];
            if (next->mesh != item->mesh || lr_batch_key(view->scene, next) != key) break;
        }
        lr_span instances = {(uint32_t)(c.first_instance + start), (uint32_t)(end - start)};
        if (!add_draws(&b, item, key, instances)) return false;
    }
    return true;
}
