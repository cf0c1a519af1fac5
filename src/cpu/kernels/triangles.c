// Assembles a cluster's filled triangles, and drops those that face away or lie between the samples.
#include "cpu/kernels/primitives.h"

INLINE void assemble(const lr_vertices *vertices, const ints corners[3], ints keys, lr_triangles *triangles)
{
    pick_corners(vertices->x, corners, triangles->x);
    pick_corners(vertices->y, corners, triangles->y);
    pick_corners(vertices->z, corners, (ints *)triangles->z);
    triangles->key = keys;
}

// Draws one vector of triangles where they stand, stopping at each that needs clipping.
static void draw_in_place(lr_screen_tile *tile, const lr_vertices *vertices, const ints corners[3], unsigned lanes,
                          int key)
{
    lr_triangles triangles;
    assemble(vertices, corners, key + (lane_numbers() << KEY_PRIMITIVE_SHIFT), &triangles);
    for (unsigned clipped = lanes_to_clip(vertices, corners, &lanes); clipped; clipped &= clipped - 1) {
        int lane = first_bit(clipped);
        if (lanes & low_bits(lane)) lr_rasterize(tile, &triangles, lanes & low_bits(lane), true);
        lr_clip_triangle(tile, vertices, (int[]){corners[0][lane], corners[1][lane], corners[2][lane]},
                         triangles.key[lane]);
        lanes &= ~low_bits(lane + 1);
    }
    if (lanes) lr_rasterize(tile, &triangles, lanes, true);
}

// Each survivor is a byte for each corner, and one for its place in the cluster.
static void draw_survivors(lr_screen_tile *tile, const lr_vertices *vertices, const int32_t *survivors, size_t count,
                           int key)
{
    for (size_t i = 0; i < count; i += LANES) {
        ints packed = load_ints(survivors + i);
        lr_triangles triangles;
        assemble(vertices, (ints[]){packed, packed >> 8, packed >> 16}, key + (packed >> 24 << KEY_PRIMITIVE_SHIFT),
                 &triangles);
        lr_rasterize(tile, &triangles, low_bits(count - i) & ALL_LANES, true);
    }
}

void lr_draw_triangles(lr_screen_tile *tile, const lr_bin_entry *entry, const lr_vertices *vertices, uint64_t chosen,
                       int key)
{
    const lr_cpu_part *part = draw_of(tile->job, entry)->part;
    const size_t first = cluster_of(tile->job, entry)->first_primitive;
    const bool in_place = vertices->any_clipped || chosen <= ALL_LANES;
    int32_t survivors[LR_CLUSTER_SIZE + LANES];
    size_t count = 0;
    for (int i = 0; chosen; i += LANES, chosen >>= LANES) {
        unsigned lanes = chosen & ALL_LANES;
        if (!lanes) continue;
        ints corners[3], x[3], y[3];
        load_corners(part, first + i, corners);
        if (in_place) {
            draw_in_place(tile, vertices, corners, lanes, key + (i << KEY_PRIMITIVE_SHIFT));
            continue;
        }
        pick_corners(vertices->x, corners, x);
        pick_corners(vertices->y, corners, y);
        lanes &= unculled_faces(&tile->state->pipeline->raster, doubled_area(x, y));
        lanes &= nonempty(bounds_of(x, y, tile->state->reach, tile->area));
        ints packed = corners[0] | corners[1] << 8 | corners[2] << 16 | (lane_numbers() + i) << 24;
        store_ints(survivors + count, compress(packed, lanes));
        count += count_bits(lanes);
    }
    draw_survivors(tile, vertices, survivors, count, key);
}
