// Keeps clusters for the parts of meshes that are drawn. Vertices are never copied.
#include "cpu/device.h"

// A part with more indices than this is shared among the threads. Smaller ones go so many to a task.
enum { MANY_INDICES = 1 << 17, PARTS_IN_TASK = 32 };
enum { MANY_VERTICES = 2048 };

typedef struct kept_mesh {
    size_t part_count;
    lr_kept_part parts[];
} kept_mesh;

static size_t mesh_size(size_t part_count) { return sizeof(kept_mesh) + part_count * sizeof(lr_kept_part); }

static void free_clusters(lr_cpu *cpu, lr_kept_part *kept)
{
    cpu->memory -= kept->part.clusters.size;
    lr_clusters_free(cpu->context, &kept->part.clusters);
}

void lr_cpu_forget_mesh(lr_backend *backend, lr_mesh_record *record)
{
    lr_cpu *cpu = (lr_cpu *)backend;
    kept_mesh *mesh = record->resident;
    for (size_t i = 0; i < mesh->part_count; i++) free_clusters(cpu, &mesh->parts[i]);
    cpu->memory -= mesh_size(mesh->part_count);
    lr_free(cpu->context, mesh);
    record->resident = NULL;
}

void lr_cpu_free_transient_parts(lr_cpu *cpu)
{
    for (size_t i = 0; i < cpu->transient_parts.count; i++) {
        free_clusters(cpu, cpu->transient_parts.items[i]);
        lr_free(cpu->context, cpu->transient_parts.items[i]);
    }
    LR_LIST_FREE(cpu->context, &cpu->transient_parts);
}

static lr_kept_part *next_transient_part(lr_cpu *cpu)
{
    if (cpu->transient_count == cpu->transient_parts.count) {
        lr_kept_part *added = lr_allocate_zeroed(cpu->context, 1, sizeof *added);
        if (!added || !LR_PUSH(cpu->context, &cpu->transient_parts, added)) {
            lr_free(cpu->context, added);
            return NULL;
        }
    }
    return cpu->transient_parts.items[cpu->transient_count++];
}

static lr_kept_part *resident_part(lr_cpu *cpu, lr_mesh_record *record, size_t part)
{
    kept_mesh *mesh = record->resident;
    if (mesh && part < mesh->part_count && mesh->parts[part].version == record->version) return &mesh->parts[part];

    const size_t part_count = record->geometry->part_count;
    if (mesh && mesh->part_count != part_count) lr_cpu_forget_mesh(&cpu->backend, record);
    if (!record->resident) {
        if (!(record->resident = mesh = lr_allocate_zeroed(cpu->context, 1, mesh_size(part_count)))) return NULL;
        mesh->part_count = part_count;
        cpu->memory += mesh_size(part_count);
    }
    return &mesh->parts[part];
}

const lr_cpu_part *lr_cpu_part_of(lr_cpu *cpu, const lr_mesh_draw *draw)
{
    lr_mesh_record *record = draw->mesh;
    lr_kept_part *kept = record->transient ? next_transient_part(cpu) : resident_part(cpu, record, draw->part);
    if (!kept) return NULL;
    if (!record->transient && kept->version == record->version) return &kept->part;

    const lr_geometry *geometry = record->geometry;
    bool rebuilds = record->transient || kept->layout_version != record->layout_version;
    lr_stale_part stale = {kept, geometry, &geometry->parts[draw->part], rebuilds, false};
    if (!LR_PUSH(cpu->context, &cpu->stale_parts, stale)) return NULL;
    kept->version = record->version;
    kept->layout_version = record->layout_version;
    return &kept->part;
}

static void refresh(lr_context *context, lr_stale_part *stale)
{
    const lr_geometry *geometry = stale->geometry;
    lr_cpu_part *part = &stale->kept->part;
    part->streams = geometry->streams;
    part->edges = stale->source->edges;
    part->present = geometry->present;
    part->large = geometry->vertex_count > MANY_VERTICES;
    part->layout = 0;
    for (int i = 0; i < __builtin_popcount(geometry->present); i++)
        part->layout = part->layout << 2 | (geometry->streams[i].components - 1);
    if (stale->rebuilds)
        stale->failed = !lr_clusters_build(context, &part->clusters, geometry, stale->source);
    else
        lr_clusters_refit(context, &part->clusters, geometry);
}

static bool is_large(const lr_stale_part *stale) { return stale->source->index_count > MANY_INDICES; }

static size_t parts_in_task(const lr_cpu *cpu)
{
    return LR_CLAMP(cpu->stale_parts.count / (8 * (size_t)lr_context_threads(cpu->context)), 1, PARTS_IN_TASK);
}

static void refresh_small_parts(void *user, size_t index, int worker)
{
    (void)worker;
    lr_cpu *cpu = user;
    const size_t size = parts_in_task(cpu);
    for (size_t i = index * size; i < LR_MIN((index + 1) * size, cpu->stale_parts.count); i++)
        if (!is_large(&cpu->stale_parts.items[i])) refresh(cpu->context, &cpu->stale_parts.items[i]);
}

bool lr_cpu_refresh_parts(lr_cpu *cpu)
{
    const size_t count = cpu->stale_parts.count, size = parts_in_task(cpu);
    for (size_t i = 0; i < count; i++) {
        cpu->memory -= cpu->stale_parts.items[i].kept->part.clusters.size;
        if (is_large(&cpu->stale_parts.items[i])) refresh(cpu->context, &cpu->stale_parts.items[i]);
    }
    lr_parallel_for(cpu->context, (count + size - 1) / size, refresh_small_parts, cpu);

    bool fresh = true;
    for (size_t i = 0; i < count; i++) {
        lr_kept_part *kept = cpu->stale_parts.items[i].kept;
        cpu->memory += kept->part.clusters.size;
        if (!cpu->stale_parts.items[i].failed) continue;
        kept->version = kept->layout_version = 0;
        fresh = false;
    }
    cpu->stale_parts.count = 0;
    return fresh;
}
