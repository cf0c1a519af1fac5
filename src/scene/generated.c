// Small geometries that are made on the spot, in an arena.
#include "math/float4.h"
#include "math/vector.h"
#include "scene/geometry.h"

// The spare corners are the bytes past a stream's end that may be read.
bool lr_reserve_corners(lr_colored_corners *corners, size_t count, lr_arena *arena)
{
    *corners = (lr_colored_corners){lr_arena_allocate(arena, count + 2, 3 * sizeof(float)),
                                    lr_arena_allocate(arena, count + 1, sizeof(lr_color)), 0};
    return corners->positions && corners->colors;
}

void lr_add_corner(lr_colored_corners *corners, lr_vec3 position, lr_color color)
{
    lr_vec3_to_floats(position, corners->positions + 3 * (size_t)corners->count);
    corners->colors[corners->count++] = color;
}

lr_geometry *lr_geometry_of_corners(lr_topology topology, const float *positions, const lr_color *colors,
                                    uint32_t count, lr_arena *arena)
{
    struct {
        lr_geometry geometry;
        lr_part part;
        lr_stream streams[LR_GENERIC0];
    } *all = lr_arena_allocate(arena, 1, sizeof *all);
    const uint32_t *indices = lr_rising_indices(0, count, arena);
    if (!all || !indices) return NULL;
    all->part = (lr_part){topology, count, 1, .indices = indices};
    all->streams[0] = (lr_stream){positions, 3, 3};
    all->streams[1] = (lr_stream){(const float *)colors, 4, 4};
    lr_geometry *geometry = &all->geometry;
    *geometry = (lr_geometry){.vertex_count = count,
                              .present = 1u << LR_POSITION | (colors ? 1u << LR_COLOR : 0),
                              .part_count = 1,
                              .streams = all->streams,
                              .parts = &all->part};
    lr_float4 low = lr_splat4(INFINITY), high = -low;
    for (const float *at = positions; at < positions + 3 * (size_t)count; at += 3) {
        const lr_float4 point = {at[0], at[1], at[2], 0};
        low = lr_min4(point, low);
        high = lr_max4(point, high);
    }
    lr_store3(geometry->box_min, low);
    lr_store3(geometry->box_max, high);
    return geometry;
}
