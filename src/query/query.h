// Queries: from rays and pixels to hits, through the same hierarchies that views cull with.
#pragma once

#include "base/threads.h"
#include "view/view.h"
#include <larch/pick.h>

enum { LR_MESH_LOCKS = 16 };

// What casting keeps from one call to the next.
typedef struct lr_ray_caster {
    lr_visibility visibility;
    lr_tile_requests tiles; // The paged proxies that the latest rays reached.
    lr_map requested;       // Their draw instances.
    lr_mutex tile_lock, mesh_locks[LR_MESH_LOCKS];
} lr_ray_caster;

void lr_ray_caster_init(lr_ray_caster *caster);
void lr_ray_caster_free(lr_context *context, lr_ray_caster *caster);

typedef struct lr_ray_query {
    const lr_view_camera *camera; // For LODs and billboards. With NULL, the finest levels count, and nothing turns.
    uint32_t mask;
    const lr_segment *segments;
    size_t count;
} lr_ray_query;

// Fills a hit for each segment, on all threads. The scene must have been prepared for rays, and its meshes get their
// hierarchies as rays reach them. False when memory runs out.
bool lr_cast_segments(lr_ray_caster *caster, lr_compiled *scene, const lr_ray_query *query, lr_hit *hits);

// The segment under a point of a camera's viewport, in pixels from its lower left corner. False if a matrix has no
// inverse.
bool lr_segment_under_pixel(const lr_view_camera *camera, double x, double y, lr_segment *segment);
