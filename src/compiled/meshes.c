// Meshes, interned. Each is flattened into a record when something first needs its triangles.
#include "base/threads.h"
#include "compiled/compiler.h"

enum { MESHES_IN_A_TASK = 16 };

uint32_t lr_intern_mesh(lr_compiled *scene, lr_mesh *mesh)
{
    uint32_t *entry = lr_entry_for(scene, mesh);
    if (!entry || *entry) return entry ? *entry : 0;
    if (!LR_RESERVE(scene->context, &scene->idle_meshes, scene->meshes.count + 2)) return 0;
    if (!(*entry = LR_TAKE_SLOT(scene->context, &scene->meshes))) return 0;
    scene->meshes.items[*entry].mesh = lr_retain(mesh);
    mesh->watched = true;
    return *entry;
}

void lr_describe_mesh(lr_mesh_slot *slot)
{
    const lr_geometry *geometry = slot->record->geometry;
    slot->layout = (lr_part_layout){geometry->present, geometry->constant, .spots = (uint8_t)geometry->spots,
                                    .projective = lr_projective_sets(geometry), .capped_plane = geometry->capped_plane};
    slot->part_count = geometry->part_count;
    if (!geometry->part_count) return;
    slot->layout.topology = (uint8_t)geometry->parts[0].topology;
    slot->primitives = lr_primitives_in(&geometry->parts[0]);
}

bool lr_flatten_mesh(lr_compiled *scene, lr_mesh_slot *slot)
{
    if (slot->record) return true;
    lr_mesh_record *record = lr_allocate(scene->context, 1, sizeof *record);
    lr_geometry *geometry = record ? lr_geometry_create(slot->mesh) : NULL;
    if (!geometry) {
        lr_free(scene->context, record);
        return false;
    }
    *record = (lr_mesh_record){
        .geometry = geometry, .version = 1, .layout_version = 1, .number = (uint32_t)(slot - scene->meshes.items)};
    slot->record = record;
    lr_describe_mesh(slot);
    return true;
}

typedef struct flattening {
    lr_compiled *scene;
    bool with_edges;
} flattening;

static bool is_ready(const flattening *f, const lr_mesh_slot *slot)
{
    return slot->record && (slot->edges || !f->with_edges);
}

static void flatten_some(void *user, size_t task, int worker)
{
    (void)worker;
    const flattening *f = user;
    const lr_indices *meshes = &f->scene->unflattened;
    for (size_t i = task * MESHES_IN_A_TASK; i < LR_MIN((task + 1) * MESHES_IN_A_TASK, meshes->count); i++) {
        lr_mesh_slot *slot = &f->scene->meshes.items[meshes->items[i]];
        if (lr_flatten_mesh(f->scene, slot) && f->with_edges)
            slot->edges = lr_find_feature_edges(f->scene->context, slot->record->geometry);
    }
}

static bool flatten(flattening f, const uint32_t *draws, size_t count)
{
    lr_compiled *scene = f.scene;
    lr_indices *meshes = &scene->unflattened;
    scene->valid = LR_RESERVE(scene->context, meshes, LR_MIN(count, scene->meshes.count));
    for (size_t i = 0; i < count && scene->valid; i++) {
        lr_draw_instance *draw = &scene->draw_instances.items[draws[i]];
        lr_mesh_slot *slot = &scene->meshes.items[draw->mesh];
        draw->flags &= ~LR_DRAW_UNFLATTENED;
        if (is_ready(&f, slot) || slot->queued) continue;
        slot->queued = true;
        meshes->items[meshes->count++] = draw->mesh;
    }
    lr_parallel_for(scene->context, (meshes->count + MESHES_IN_A_TASK - 1) / MESHES_IN_A_TASK, flatten_some, &f);
    for (; meshes->count; meshes->count--) {
        lr_mesh_slot *slot = &scene->meshes.items[meshes->items[meshes->count - 1]];
        slot->queued = false;
        scene->valid &= is_ready(&f, slot);
    }
    return scene->valid;
}

bool lr_compiled_flatten(lr_compiled *scene, const uint32_t *draws, size_t count)
{
    return flatten((flattening){scene, false}, draws, count);
}

bool lr_compiled_find_edges(lr_compiled *scene, const uint32_t *draws, size_t count)
{
    return flatten((flattening){scene, true}, draws, count);
}

const lr_mesh_hierarchy *lr_compiled_mesh_hierarchy(lr_compiled *scene, uint32_t mesh, lr_topology topology)
{
    lr_mesh_slot *slot = &scene->meshes.items[mesh];
    if (!slot->hierarchies[topology] && lr_flatten_mesh(scene, slot))
        slot->hierarchies[topology] = lr_mesh_hierarchy_create(scene->context, slot->record->geometry, topology);
    return slot->hierarchies[topology];
}

// All that was worked out from its vertices.
static void free_derived(lr_compiled *scene, lr_mesh_slot *slot)
{
    lr_free(scene->context, slot->edges);
    slot->edges = NULL;
    for (size_t i = 0; i < LR_COUNT_OF(slot->hierarchies); i++)
        if (slot->hierarchies[i]) lr_mesh_hierarchy_free(scene->context, atomic_exchange(&slot->hierarchies[i], NULL));
}

bool lr_refresh_mesh(lr_compiled *scene, lr_mesh_slot *slot)
{
    bool reshaped = slot->reshaped;
    slot->edited = slot->reshaped = false;
    free_derived(scene, slot);
    lr_mesh_record *record = slot->record;
    if (!record) return true;
    scene->listener.mesh_edited(scene->listener.user, record);
    record->version++;
    if (!reshaped) return lr_geometry_refresh((lr_geometry *)record->geometry, slot->mesh);

    lr_geometry *geometry = lr_geometry_create(slot->mesh);
    if (!geometry) return false;
    lr_geometry_free(scene->context, (lr_geometry *)record->geometry);
    record->geometry = geometry;
    record->layout_version++;
    lr_describe_mesh(slot);
    return true;
}

void lr_free_mesh(lr_compiled *scene, uint32_t index)
{
    lr_mesh_slot *slot = &scene->meshes.items[index];
    free_derived(scene, slot);
    if (slot->record) {
        scene->listener.mesh_freed(scene->listener.user, slot->record);
        lr_geometry_free(scene->context, (lr_geometry *)slot->record->geometry);
        lr_free(scene->context, slot->record);
    }
    scene->mesh_was_freed = true;
    scene->by_object.items[slot->mesh->object.id] = 0;
    lr_release(slot->mesh);
    LR_FREE_SLOT(&scene->meshes, index);
}
