// Fills a tile's planes, and moves them to and from whole pictures, whose pixels lie in plain rows.
#include "cpu/kernels/tile.h"

static lr_plane_image image_of(const lr_job *job, lr_plane plane, int sample)
{
    lr_plane_image image = job->planes[plane];
    image.values += (size_t)sample * job->width * job->height;
    return image;
}

static void copy_out(const lr_screen_tile *tile, const uint32_t *plane, lr_plane_image image)
{
    const lr_job *job = tile->job;
    const int width = LR_MIN(LR_SCREEN_TILE_WIDTH, job->width - tile->x),
              height = LR_MIN(LR_SCREEN_TILE_HEIGHT, job->height - tile->y);
    for (int y = 0; y < height; y++) {
        uint32_t *row = image.values + ((size_t)(tile->y + y) * job->width + tile->x) * image.stride;
        int x = 0;
        if (image.stride == 1 && y + ROWS_AHEAD < height)
            expect_row(row + (size_t)ROWS_AHEAD * job->width, width * sizeof *row);
        for (const uint32_t *from = plane + pixel_offset(0, y); image.stride == 1 && x + LANES <= width; x += LANES) {
            quad rows[LANES];
            UNROLLED for (int i = 0; i < LANES; i += BLOCK_WIDTH, from += LANES) rows[i] = load_quad(from);
            store_ints(row + x, (ints)join_quads(rows));
        }
        for (; x < width; x++) row[x * image.stride] = plane[pixel_offset(x, y)];
    }
}

// The four planes of float colours, which share their pixels in the picture.
static void copy_float_colors_out(const lr_screen_tile *tile, uint32_t *picture)
{
    const lr_job *job = tile->job;
    const int width = LR_MIN(LR_SCREEN_TILE_WIDTH, job->width - tile->x),
              height = LR_MIN(LR_SCREEN_TILE_HEIGHT, job->height - tile->y);
    for (int y = 0; y < height; y += BLOCK_HEIGHT)
        for (int x = 0; x < width; x += BLOCK_WIDTH) {
            floats channels[4], columns[BLOCK_WIDTH];
            UNROLLED for (int k = 0; k < 4; k++) channels[k] =
                load_floats(tile->planes[LR_PLANE_FLOAT_COLOR + k][0] + pixel_offset(x, y));
            transpose_fours(channels[0], channels[1], channels[2], channels[3], columns);
            for (int row = 0; row < LR_MIN(BLOCK_HEIGHT, height - y); row++) {
                uint32_t *to = picture + 4 * ((size_t)(tile->y + y + row) * job->width + tile->x + x);
                UNROLLED for (int k = 0; k < BLOCK_WIDTH; k++) if (x + k < width)
                    memcpy(to + 4 * k, (const quad *)&columns[k] + row, sizeof(quad));
            }
        }
}

static void copy_in(const lr_screen_tile *tile, uint32_t *plane, lr_plane_image image)
{
    const lr_job *job = tile->job;
    const int width = LR_MIN(LR_SCREEN_TILE_WIDTH, job->width - tile->x),
              height = LR_MIN(LR_SCREEN_TILE_HEIGHT, job->height - tile->y);
    for (int y = 0; y < height; y++) {
        const uint32_t *row = image.values + ((size_t)(tile->y + y) * job->width + tile->x) * image.stride;
        int x = 0;
        for (; image.stride == 1 && x + BLOCK_WIDTH <= width; x += BLOCK_WIDTH)
            memcpy(plane + pixel_offset(x, y), row + x, sizeof(quad));
        for (; x < width; x++) plane[pixel_offset(x, y)] = row[x * image.stride];
    }
}

static void fill(uint32_t *plane, uint32_t value)
{
    for (size_t i = 0; i < LR_SCREEN_TILE_PIXELS; i += LANES) store_ints(plane + i, splat_int((int32_t)value));
}

void lr_load_tile(lr_screen_tile *tile, uint32_t planes)
{
    const uint32_t farthest = (uint32_t)((ints)splat(1))[0];
    for (; planes; planes &= planes - 1)
        for (int plane = first_bit(planes), s = 0; s < tile->samples; s++) {
            if (tile->job->loaded >> plane & 1)
                copy_in(tile, tile->planes[plane][s], image_of(tile->job, plane, s));
            else
                fill(tile->planes[plane][s], plane == LR_PLANE_DEPTH ? farthest : 0);
        }
}

static void fill_area(uint32_t *plane, uint32_t value, uint32_t kept_bits, lr_area area)
{
    for (size_t i = 0; i < LR_SCREEN_TILE_PIXELS; i += LANES) {
        ints offsets = lane_numbers() + (int)i, *stored = (ints *)(plane + i);
        *stored = choose_int(within(pixel_x(offsets), pixel_y(offsets), area),
                             (*stored & (int32_t)kept_bits) | (int32_t)value, *stored);
    }
}

void lr_clear_tile(lr_screen_tile *tile, const lr_cpu_pass *pass, uint32_t planes)
{
    const lr_area area = area_in_tile(tile, pass->area);
    if (lr_area_is_empty(area)) return;
    for (; planes; planes &= planes - 1)
        for (int plane = first_bit(planes), s = 0; s < tile->samples; s++) {
            const uint32_t kept_bits = plane == LR_PLANE_COLOR ? pass->kept_bits : 0;
            if (fills_tile(tile, pass->area) && !kept_bits)
                fill(tile->planes[plane][s], pass->clear_values[plane]);
            else
                fill_area(tile->planes[plane][s], pass->clear_values[plane], kept_bits, area);
        }
}

// These two leave the mean in the first sample's plane.
static void average_colors(lr_screen_tile *tile)
{
    for (size_t i = 0; i < LR_SCREEN_TILE_PIXELS; i += LANES) {
        halves even = (halves){0} + LR_CPU_SAMPLES / 2, odd = even;
        UNROLLED for (int s = 0; s < LR_CPU_SAMPLES; s++)
        {
            halves colors = (halves)*block_of(tile, LR_PLANE_COLOR, s, i);
            even += colors & 255;
            odd += colors >> 8;
        }
        *block_of(tile, LR_PLANE_COLOR, 0, i) = (ints)(even / LR_CPU_SAMPLES | odd / LR_CPU_SAMPLES << 8);
    }
}

static void average_floats(lr_screen_tile *tile, lr_plane plane)
{
    for (size_t i = 0; i < LR_SCREEN_TILE_PIXELS; i += LANES) {
        floats sum = splat(0);
        UNROLLED for (int s = 0; s < LR_CPU_SAMPLES; s++) sum += (floats)*block_of(tile, plane, s, i);
        *block_of(tile, plane, 0, i) = (ints)(sum * (1.0f / LR_CPU_SAMPLES));
    }
}

void lr_store_tile(lr_screen_tile *tile)
{
    const lr_job *job = tile->job;
    const uint32_t float_colors = 15u << LR_PLANE_FLOAT_COLOR;
    const bool together = (job->stored & float_colors) == float_colors && job->planes[LR_PLANE_FLOAT_COLOR].stride == 4;
    if (together) copy_float_colors_out(tile, job->planes[LR_PLANE_FLOAT_COLOR].values);
    for (uint32_t planes = job->stored & ~(together ? float_colors : 0); planes; planes &= planes - 1)
        for (int plane = first_bit(planes), s = 0; s < tile->samples; s++)
            copy_out(tile, tile->planes[plane][s], image_of(job, plane, s));
    for (uint32_t planes = job->averaged; planes; planes &= planes - 1) {
        const int plane = first_bit(planes);
        if (plane == LR_PLANE_COLOR)
            average_colors(tile);
        else
            average_floats(tile, plane);
        copy_out(tile, tile->planes[plane][0], job->means[plane]);
    }
}
