// Meshes, interned. Each is flattened into a record when something first needs its triangles.
#include "frame/compiled.h"

uint32_t lr_intern_mesh(lr_frame *frame, lr_mesh *mesh)
{
    lr_compiled *scene = &frame->scene;
    uint32_t *entry = lr_entry_for(frame, mesh);
    if (!entry || *entry) return entry ? *entry : 0;
    if (!LR_RESERVE(frame->context, &scene->idle_meshes, scene->meshes.count + 2)) return 0;
    if (!(*entry = LR_TAKE_SLOT(frame->context, &scene->meshes))) return 0;
    scene->meshes.items[*entry].mesh = lr_retain(mesh);
    mesh->watched = true;
    return *entry;
}

void lr_describe_mesh(lr_mesh_slot *slot)
{
    const lr_geometry *geometry = slot->record->geometry;
    slot->layout = (lr_part_layout){geometry->present, geometry->constant, .projective = lr_projective_sets(geometry)};
    slot->part_count = geometry->part_count;
    if (!geometry->part_count) return;
    slot->layout.topology = (uint16_t)geometry->parts[0].topology;
    slot->primitives = lr_primitives_in(&geometry->parts[0]);
}

bool lr_flatten_mesh(lr_frame *frame, lr_mesh_slot *slot)
{
    if (slot->record) return true;
    lr_mesh_record *record = lr_allocate(frame->context, 1, sizeof *record);
    lr_geometry *geometry = record ? lr_geometry_create(slot->mesh) : NULL;
    if (!geometry) {
        lr_free(frame->context, record);
        return false;
    }
    *record = (lr_mesh_record){.geometry = geometry, .version = 1, .layout_version = 1};
    slot->record = record;
    lr_describe_mesh(slot);
    return true;
}

bool lr_refresh_mesh(lr_frame *frame, lr_mesh_slot *slot)
{
    bool reshaped = slot->reshaped;
    slot->edited = slot->reshaped = false;
    lr_mesh_hierarchy_free(frame->context, slot->hierarchy);
    slot->hierarchy = NULL;
    atomic_store_explicit(&slot->ready_for_rays, false, memory_order_relaxed);
    lr_mesh_record *record = slot->record;
    if (!record) return true;
    record->version++;
    if (!reshaped) return lr_geometry_refresh((lr_geometry *)record->geometry, slot->mesh);

    lr_geometry *geometry = lr_geometry_create(slot->mesh);
    if (!geometry) return false;
    lr_geometry_free(frame->context, (lr_geometry *)record->geometry);
    record->geometry = geometry;
    record->layout_version++;
    lr_describe_mesh(slot);
    return true;
}

void lr_free_mesh(lr_frame *frame, uint32_t index)
{
    lr_mesh_slot *slot = &frame->scene.meshes.items[index];
    lr_mesh_hierarchy_free(frame->context, slot->hierarchy);
    if (slot->record) {
        if (slot->record->resident) frame->backend->type->forget_mesh(frame->backend, slot->record);
        lr_geometry_free(frame->context, (lr_geometry *)slot->record->geometry);
        lr_free(frame->context, slot->record);
    }
    frame->scene.by_object.items[slot->mesh->object.id] = 0;
    lr_release(slot->mesh);
    LR_FREE_SLOT(&frame->scene.meshes, index);
}
