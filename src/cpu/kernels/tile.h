// A tile while it is drawn, and the kernels that draw it. The tile stays in one processor's cache throughout.
#pragma once

#include "cpu/job.h"
#include "cpu/kernels/lanes.h"

// Each build of the kernels has names of its own.
#define JOINED(name, level) name##_##level
#define AT_GIVEN_LEVEL(name, level) JOINED(name, level)
#define AT_LEVEL(name) AT_GIVEN_LEVEL(name, LR_LEVEL)
#define lr_bin_clusters AT_LEVEL(lr_bin_clusters)
#define lr_bin_primitives AT_LEVEL(lr_bin_primitives)
#define lr_load_tile AT_LEVEL(lr_load_tile)
#define lr_clear_tile AT_LEVEL(lr_clear_tile)
#define lr_store_tile AT_LEVEL(lr_store_tile)
#define lr_deliver_tile AT_LEVEL(lr_deliver_tile)
#define lr_track_depths AT_LEVEL(lr_track_depths)
#define lr_draw_pass AT_LEVEL(lr_draw_pass)
#define lr_is_hidden AT_LEVEL(lr_is_hidden)
#define lr_draw_projected AT_LEVEL(lr_draw_projected)
#define lr_flush_projected AT_LEVEL(lr_flush_projected)
#define lr_postpone_triangles AT_LEVEL(lr_postpone_triangles)
#define lr_order_by_depth AT_LEVEL(lr_order_by_depth)
#define lr_rasterize_triangles AT_LEVEL(lr_rasterize_triangles)
#define lr_rasterize_lines AT_LEVEL(lr_rasterize_lines)
#define lr_rasterize_points AT_LEVEL(lr_rasterize_points)
#define lr_transform_cluster AT_LEVEL(lr_transform_cluster)
#define lr_draw_triangles AT_LEVEL(lr_draw_triangles)
#define lr_draw_outlines AT_LEVEL(lr_draw_outlines)
#define lr_clip_triangle AT_LEVEL(lr_clip_triangle)
#define lr_clip_line AT_LEVEL(lr_clip_line)
#define lr_rasterize AT_LEVEL(lr_rasterize)
#define lr_cover_forward AT_LEVEL(lr_cover_forward)
#define lr_flush_blocks AT_LEVEL(lr_flush_blocks)
#define lr_resolve AT_LEVEL(lr_resolve)
#define lr_shade_blocks AT_LEVEL(lr_shade_blocks)
#define lr_shade_vertices AT_LEVEL(lr_shade_vertices)
#define lr_find_point_sizes AT_LEVEL(lr_find_point_sizes)
#define lr_fetch_attribute AT_LEVEL(lr_fetch_attribute)
#define lr_find_planes AT_LEVEL(lr_find_planes)
#define lr_find_weights AT_LEVEL(lr_find_weights)
#define lr_interpolate AT_LEVEL(lr_interpolate)
#define lr_run_steps AT_LEVEL(lr_run_steps)
#define lr_sample AT_LEVEL(lr_sample)
#define lr_is_out_of_beam AT_LEVEL(lr_is_out_of_beam)
#define lr_locate AT_LEVEL(lr_locate)
#define lr_locate_with_gradients AT_LEVEL(lr_locate_with_gradients)
#define lr_find_footprints AT_LEVEL(lr_find_footprints)
#define lr_add_taps AT_LEVEL(lr_add_taps)
#define lr_filter_texels AT_LEVEL(lr_filter_texels)
#define lr_fetch_texels AT_LEVEL(lr_fetch_texels)
#define lr_fetch_material AT_LEVEL(lr_fetch_material)
#define lr_add_quads AT_LEVEL(lr_add_quads)
#define lr_drop_helpers AT_LEVEL(lr_drop_helpers)
#define lr_place_cluster AT_LEVEL(lr_place_cluster)
#define lr_merge_floats AT_LEVEL(lr_merge_floats)
#define lr_blend_linearly AT_LEVEL(lr_blend_linearly)
#define lr_merge AT_LEVEL(lr_merge)

enum {
    // A block is a vector's worth of pixels. A tile's planes hold block after block, and row after row of them.
    BLOCK_WIDTH = 4,
    BLOCK_HEIGHT = LANES / BLOCK_WIDTH,
    BLOCK_ROW = LR_SCREEN_TILE_WIDTH * BLOCK_HEIGHT, // In pixels.
    TILE_BLOCKS = LR_SCREEN_TILE_PIXELS / LANES,
    TILE_SAMPLES = LR_SCREEN_TILE_PIXELS * LR_CPU_SAMPLES,
    FORWARD_BLOCKS = 512, // How many wait to be shaded.
    WAITING_PRIMITIVES = 1024,

    // A key names a primitive in a tile. From the top: its entry, its place in the cluster, whether it is a cut-out,
    // its side, and for the outline of a triangle which edge or corner it is. So keys grow in the order of drawing.
    KEY_EDGE = 3,
    KEY_BACK = 4,
    KEY_CUT_OUT = 8,
    KEY_PRIMITIVE_SHIFT = 4,
    KEY_ENTRY_SHIFT = 10,

    GROUP_PRIMITIVES = 80, // Three times this, and a vector, fit a register.
    CHUNK_PIXELS = LR_REGISTER_LANES,
    CHUNK_VECTORS = CHUNK_PIXELS / LANES,
    REGISTER_FLOATS = LR_REGISTER_LINES * LR_LINE_BYTES / sizeof(float),
};

// Some pixels of one block that one primitive covers.
typedef union lr_pixel_block {
    struct {
        uint16_t mask, offset;
        uint32_t key;
    };
    uint64_t bits;
} lr_pixel_block;

// What a chunk's pixels have from the sources of a lookup. It is kept, since the next lookup often has the same.
typedef struct lr_located {
    floats places[2][CHUNK_VECTORS];
    floats spans[CHUNK_VECTORS]; // The square of how many texels a pixel spans, along its longer side.
    lr_value sources[3];
    float sides[2]; // Of the texture, or 0 while nothing is kept.
} lr_located;

// Primitives that are shaded together, and the pixels of theirs that are now being shaded.
typedef struct lr_group {
    // For each primitive: the planes, over the tile, of two corners' weights and of what divides them.
    _Alignas(64) float planes[3][3][GROUP_PRIMITIVES + 16];
    float facing[GROUP_PRIMITIVES + 16];
    int32_t pixels[CHUNK_PIXELS + 16]; // See packed_pixel.
    floats places[2][CHUNK_VECTORS];   // Their x and y in the tile.
    floats inverses[CHUNK_VECTORS];    // Of the plane that divides the weights.
    lr_located located;
    float weights[3][2][REGISTER_FLOATS]; // Of the second and third corners, and their gradients.
    uint32_t colors[CHUNK_PIXELS + 16];
    int32_t kept[CHUNK_PIXELS + 16];
    uint8_t covered_lanes[CHUNK_PIXELS]; // Where the pixels come in quads: those that are no mere helpers.
    size_t pixel_count, covered_count;
    size_t first_owner, owner_count; // The chunk's primitives.

    const void *matrices[GROUP_PRIMITIVES];
    const void *materials[GROUP_PRIMITIVES]; // Only where the program reads them for each instance.
    const lr_stream *streams[GROUP_PRIMITIVES];
    uint32_t vertices[3][GROUP_PRIMITIVES];
    uint32_t repeats[GROUP_PRIMITIVES], numbers[GROUP_PRIMITIVES]; // Only where the program counts.
    const lr_draw_state *state;                                    // Whose uniforms are in place.
    char *memory, *registers;                                      // The uniforms lie between the two.
    uint32_t present;
    lr_topology shape; // After the polygon mode.
    bool narrow;       // The chunk's primitives fit one vector.
    size_t count;
    size_t stride; // The count in whole vectors. A register holds each corner's values in turn, so far apart.
} lr_group;

typedef struct lr_screen_tile {
    _Alignas(64) uint32_t planes[LR_PLANE_COUNT][LR_CPU_SAMPLES][LR_SCREEN_TILE_PIXELS];
    // Where unordered surfaces are nearest, their claims. Otherwise 0.
    int32_t winners[LR_CPU_SAMPLES][LR_SCREEN_TILE_PIXELS];

    // For distances: the depths as they were before a state, and others that store depths alike, began to write them.
    uint32_t earlier_depths[LR_SCREEN_TILE_PIXELS];

    float bounds[TILE_BLOCKS + 16]; // No depth in each block is greater.
    bool bounded;                   // They hold. Clear it whenever a depth may have grown.

    // See projected.c. The first corner has the key in place of its vertex.
    lr_projected waiting[WAITING_PRIMITIVES];
    size_t waiting_count;

    // What waits to be shaded. With antialiasing, each block's mask joins those of its samples, 16 bits each.
    floats late_depths[FORWARD_BLOCKS * LR_CPU_SAMPLES];
    lr_pixel_block blocks[2][TILE_SAMPLES + 16];
    uint64_t covers[2][TILE_SAMPLES];
    uint32_t primitive_keys[TILE_SAMPLES + 1], primitive_ends[TILE_SAMPLES + 1];
    size_t block_count;
    lr_group group;

    const lr_job *job;
    const lr_bin_entry *entries;
    int x, y;      // Of its lower left pixel.
    int origin[2]; // Turns the pass's subpixels into ones from the centre of that pixel.
    int samples;

    const lr_draw_state *tracked; // That state, or NULL.
    const lr_draw_state *state;   // Of what is being rasterized.
    lr_area area;                 // The state's, within the tile.
    bool cropped;                 // The area cuts through blocks.
} lr_screen_tile;

INLINE ints pixel_x(ints offsets) { return (offsets & (BLOCK_ROW - LANES)) >> first_bit(BLOCK_HEIGHT) | (offsets & 3); }

INLINE ints pixel_y(ints offsets)
{
    return (offsets & (LR_SCREEN_TILE_PIXELS - BLOCK_ROW)) >> first_bit(LR_SCREEN_TILE_WIDTH) |
           (offsets & (LANES - 1)) >> 2;
}

// Of the block that holds a pixel.
INLINE size_t block_offset(int x, int y)
{
    return (y & -BLOCK_HEIGHT) * LR_SCREEN_TILE_WIDTH + (x & -BLOCK_WIDTH) * BLOCK_HEIGHT;
}

INLINE size_t pixel_offset(int x, int y)
{
    return block_offset(x, y) + y % BLOCK_HEIGHT * BLOCK_WIDTH + x % BLOCK_WIDTH;
}

INLINE flags within(ints x, ints y, lr_area area)
{
    return less_int(splat_int(-1), (x - area.x0) | (area.x1 - x) | (y - area.y0) | (area.y1 - y));
}

// From the target's pixels to the tile's.
INLINE lr_area area_in_tile(const lr_screen_tile *tile, lr_area area)
{
    area = (lr_area){area.x0 - tile->x, area.y0 - tile->y, area.x1 - tile->x, area.y1 - tile->y};
    return lr_area_overlap(area, (lr_area){0, 0, LR_SCREEN_TILE_WIDTH - 1, LR_SCREEN_TILE_HEIGHT - 1});
}

// As far as the tile lies within the target.
INLINE bool fills_tile(const lr_screen_tile *tile, lr_area area)
{
    return area.x0 <= tile->x && area.x1 + 1 >= LR_MIN(tile->x + LR_SCREEN_TILE_WIDTH, tile->job->width) &&
           area.y0 <= tile->y && area.y1 + 1 >= LR_MIN(tile->y + LR_SCREEN_TILE_HEIGHT, tile->job->height);
}

INLINE ints *block_of(lr_screen_tile *tile, lr_plane plane, int sample, size_t offset)
{
    return (ints *)&tile->planes[plane][sample][offset];
}

// At equal depths the greater claim wins, as the order of drawing would have it: it is one more than the key, and
// negated under a test that keeps the earlier surface.
INLINE ints claim_of(const lr_draw_state *state, ints key)
{
    return state->pipeline->raster.depth.compare == LR_LESS ? ~key : key + 1;
}

// The depth test of unordered surfaces. Returns the winners, if they are `wanted`. Neighbouring primitives mostly meet
// the same block, so the way from its load to its store is kept short.
INLINE ints keep_nearest(lr_screen_tile *tile, int sample, size_t offset, floats depth, ints claim, bool wanted)
{
    ints *depths = block_of(tile, LR_PLANE_DEPTH, sample, offset), *stored = (ints *)&tile->winners[sample][offset];
    const floats old = (floats)*depths;
    const ints tied = choose_int(at_most(depth, old), most_int(*stored, claim), *stored);
    const ints winners = choose_int(less(depth, old), claim, tied);
    if (wanted) store_whole(stored, winners);
    store_whole(depths, (ints)least(depth, old));
    return winners;
}

INLINE const lr_cpu_draw *draw_of(const lr_job *job, const lr_bin_entry *entry) { return &job->draws[entry->draw]; }

INLINE const lr_cluster *cluster_of(const lr_job *job, const lr_bin_entry *entry)
{
    return &draw_of(job, entry)->part->clusters.items[entry->cluster];
}

// Turns counts into the places where each lot starts.
INLINE void sum_before(uint32_t *counts, size_t size)
{
    ints total = splat_int(0);
    size_t i = 0;
    for (; i + LANES <= size; i += LANES) {
        const ints own = load_ints(counts + i);
        ints sums = own;
        UNROLLED for (int step = 1; step < LANES; step *= 2) sums +=
            permute(sums, lane_numbers() - step) & (lane_numbers() >= step);
        store_ints(counts + i, total + sums - own);
        total += permute(sums, splat_int(LANES - 1));
    }
    for (uint32_t sum = total[0]; i < size; i++) {
        const uint32_t count = counts[i];
        counts[i] = sum;
        sum += count;
    }
}

INLINE const lr_projected *projected_of(const lr_job *job, const lr_bin_entry *entry)
{
    return job->bin_sets[entry->projected >> LR_PROJECTED_BITS].projected.items +
           (entry->projected & low_bits(LR_PROJECTED_BITS)) - 1;
}

// bin.c: the first loop's task. `user` is the job.
void lr_bin_clusters(void *user, size_t index, int worker_index);

// bin_primitives.c: adds an entry for each tile that the cluster's primitives touch within the area.
bool lr_bin_primitives(const lr_job *job, lr_cpu_worker *worker, lr_bin_set *set, lr_bin_entry entry, lr_area area);

// Adds an entry for the part of an area that lies in one tile, and returns the copy. The set must have room. It is
// finished in place, since copying fields that have only just been written would stall.
INLINE lr_bin_entry *add_to_tile(const lr_job *job, lr_bin_set *set, const lr_bin_entry *entry, lr_area area,
                                 int column, int row)
{
    const int x = column * LR_SCREEN_TILE_WIDTH, y = row * LR_SCREEN_TILE_HEIGHT;
    lr_found *found = &set->found.items[set->found.count++];
    found->tile = row * job->columns + column;
    lr_bin_entry *copy = &found->entry;
    *copy = (lr_bin_entry){entry->primitives, entry->draw,    entry->instance, entry->cluster,
                           entry->traits,     entry->nearest, .projected = 0};
    copy->x0 = LR_MAX(area.x0 - x, 0);
    copy->y0 = LR_MAX(area.y0 - y, 0);
    copy->x1 = LR_MIN(area.x1 - x, LR_SCREEN_TILE_WIDTH - 1);
    copy->y1 = LR_MIN(area.y1 - y, LR_SCREEN_TILE_HEIGHT - 1);
    return copy;
}

// The columns and rows of the tiles that an area within the target touches.
INLINE lr_area tiles_of(lr_area area)
{
    const int across = first_bit(LR_SCREEN_TILE_WIDTH), up = first_bit(LR_SCREEN_TILE_HEIGHT);
    return (lr_area){area.x0 >> across, area.y0 >> up, area.x1 >> across, area.y1 >> up};
}

// A tile's rows are too short for the processor to fetch ahead by itself, as they are written to a picture.
enum { ROWS_AHEAD = 4 };

INLINE void expect_row(const void *row, size_t bytes)
{
    for (size_t i = 0; i < bytes; i += LR_LINE_BYTES) __builtin_prefetch((const char *)row + i, 1);
}

// planes.c: between the tile and whole pictures.
void lr_load_tile(lr_screen_tile *tile, uint32_t planes);
void lr_clear_tile(lr_screen_tile *tile, const lr_cpu_pass *pass, uint32_t planes);
void lr_store_tile(lr_screen_tile *tile);

// readback.c: copies the job's delivered planes out.
void lr_deliver_tile(const lr_screen_tile *tile);

// distances.c: call it before a state writes depths in a pass that wants distances, and with NULL at the pass's end.
void lr_track_depths(lr_screen_tile *tile, const lr_draw_state *state);

// entries.c: draws the tile's entries from `next` on that belong to the pass, and returns the first that does not.
size_t lr_draw_pass(lr_screen_tile *tile, const lr_cpu_pass *pass, size_t next, size_t count, uint32_t *order);

// depth_order.c: lists depths that lie `stride` bytes apart, roughly nearest first. Only speed depends on it.
void lr_order_by_depth(const float *depths, size_t stride, size_t count, float far_depth, uint32_t *order);

// occlusion.c: whether every sample under the entry is nearer than it.
bool lr_is_hidden(lr_screen_tile *tile, const lr_bin_entry *entry);

// forward.c: shades the blocks that wait.
void lr_flush_blocks(lr_screen_tile *tile);

// resolve.c: shades the deferred surfaces that are seen. They lie in the area, with keys between the two.
void lr_resolve(lr_screen_tile *tile, lr_area area, uint32_t first_key, uint32_t end_key);

// shade.c: shades blocks and writes them in order. Each primitive's must stand together.
void lr_shade_blocks(lr_screen_tile *tile, const lr_pixel_block *blocks, const uint64_t *covers, size_t count);

// Prepares a tile's memory for a task.
INLINE lr_screen_tile *begin_task(const lr_job *job, lr_cpu_worker *worker)
{
    lr_screen_tile *tile = worker->tile;
    if (worker->unused) { // Only what is needed, so that the rest takes no pages until it is.
        memset(tile->winners, 0, sizeof tile->winners);
        memset(&tile->group, 0, sizeof tile->group);
        memset(tile->bounds, 0, sizeof tile->bounds);
        tile->block_count = tile->waiting_count = 0;
        worker->unused = false;
    }
    tile->job = job;
    tile->samples = job->samples;
    tile->state = tile->tracked = tile->group.state = NULL;
    tile->group.memory = worker->registers;
    return tile;
}
