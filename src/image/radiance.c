// Prefilters a panorama by Trowbridge and Reitz's distribution, as in Karis, "Real Shading in Unreal Engine 4", 2013,
// and finds its irradiance, as in Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment
// Maps", 2001.
//
// Nothing is sampled at random, so a sun leaves no speckles. Each lobe is cut into rings, and each ring is summed on a
// copy of the panorama that is as coarse as the ring is wide, so the work grows with the pixels alone.
#include "image/radiance.h"

#include "image/codec.h"
#include "math/float4.h"

enum { NARROWEST = 16, LEAST_WIDTH = 128, MOST_WIDTH = 1024, MOST_LEVELS = 7 };

// In pixels of its own level: where a ring starts to fade into the next, and where it ends.
static const double fade_start = 2.5, fade_end = 5;

// It is half as high as it is wide. The fourth lane is the weight of the other three.
typedef struct plane {
    lr_unaligned_float4 *pixels;
    int width;
} plane;

double lr_azimuth_of_column(int column, int width) { return LR_PI * (1 - (2.0 * column + 1) / width); }
double lr_elevation_of_row(int row, int height) { return LR_PI * ((row + 0.5) / height - 0.5); }

static lr_unaligned_float4 *row_of(plane p, int row) { return p.pixels + (size_t)row * p.width; }

typedef struct resampling {
    const lr_image *from;
    plane to;
    size_t pixel_size;
    bool is_srgb;
    float decoded[256]; // Each byte of sRGB.
} resampling;

static lr_float4 light_at(const resampling *job, int column, int row)
{
    const uint8_t *pixel = job->from->levels[0].pixels + ((size_t)row * job->from->width + column) * job->pixel_size;
    lr_color color;
    if (job->pixel_size > sizeof(float))
        memcpy(&color, pixel, 3 * sizeof(float));
    else
        lr_read_colors(&color, pixel, job->from->format, 1);
    lr_float4 light = {color.r, color.g, color.b, 1};
    for (int i = 0; job->is_srgb && i < 3; i++) light[i] = job->decoded[lr_unit_to_byte(light[i])];
    return lr_min4(lr_max4(light, lr_splat4(0)), lr_splat4(LR_BRIGHTEST));
}

// How much of the span lies in one pixel.
static double overlap(double start, double length, int pixel)
{
    return LR_MIN(start + length, pixel + 1) - LR_MAX(start, pixel);
}

// Each pixel is the mean of a box that is at least one of the panorama's own pixels wide.
static void resample_row(void *user, size_t row, int worker)
{
    (void)worker;
    const resampling *job = user;
    const int width = job->from->width, height = job->from->height;
    const double across = (double)width / job->to.width, up = 2.0 * height / job->to.width;
    const double wide = LR_MAX(across, 1), high = LR_MAX(up, 1), bottom = ((double)row + 0.5) * up - high / 2;
    for (int column = 0; column < job->to.width; column++) {
        if (across == 1 && up == 1) {
            row_of(job->to, (int)row)[column] = light_at(job, column, (int)row);
            continue;
        }
        const double left = (column + 0.5) * across - wide / 2 + width;
        lr_float4 sum = lr_splat4(0);
        for (int y = (int)(bottom + 1) - 1; y < bottom + high; y++)
            for (int x = (int)left; x < left + wide; x++)
                sum += light_at(job, x % width, LR_CLAMP(y, 0, height - 1)) *
                       (float)(overlap(left, wide, x) * overlap(bottom, high, y));
        row_of(job->to, (int)row)[column] = sum / sum[3];
    }
}

static void resample(const lr_image *from, plane to)
{
    resampling job = {from, to, lr_pixel_size(from->format), .is_srgb = !lr_pixel_is_float(from->format)};
    for (int i = 0; job.is_srgb && i < 256; i++) job.decoded[i] = lr_srgb_to_linear((float)i / 255);
    lr_parallel_for(from->object.context, (size_t)to.width / 2, resample_row, &job);
}

// Rows count by their solid angles, so no light is gained or lost.
static void halve(plane from, plane to)
{
    for (int row = 0; row < to.width / 2; row++) {
        const double lower = cos(lr_elevation_of_row(2 * row, to.width));
        const double upper = cos(lr_elevation_of_row(2 * row + 1, to.width));
        const lr_unaligned_float4 *a = row_of(from, 2 * row), *b = row_of(from, 2 * row + 1);
        for (size_t x = 0; x < (size_t)to.width; x++)
            row_of(to, row)[x] =
                lr_lerp4(a[2 * x] + a[2 * x + 1], b[2 * x] + b[2 * x + 1], (float)(upper / (lower + upper))) * 0.5f;
    }
}

typedef struct ring {
    plane from, to;
    plane wider; // The sum of the rings outside this one, at half the size. It has no pixels if there are none.
    double alpha;
    bool is_innermost;
} ring;

// Each is one less the cosine of an angle.
typedef struct fade {
    double start, end;
} fade;

static fade fade_at(int width)
{
    const double pixel = 2 * LR_PI / width;
    return width == NARROWEST ? (fade){1, 2} : (fade){1 - cos(fade_start * pixel), 1 - cos(fade_end * pixel)};
}

static double share_within(fade f, double versine)
{
    const double t = LR_CLAMP((f.end - versine) / (f.end - f.start), 0, 1);
    return t * t * (3 - 2 * t);
}

static void start_from_wider(const ring *r, int row)
{
    lr_unaligned_float4 *to = row_of(r->to, row);
    memset(to, 0, (size_t)r->to.width * sizeof *to);
    if (!r->wider.pixels) return;
    const int other_row = LR_CLAMP(row / 2 + (row & 1 ? 1 : -1), 0, r->wider.width / 2 - 1);
    const lr_unaligned_float4 *a = row_of(r->wider, row / 2), *b = row_of(r->wider, other_row);
    for (int x = 0; x < r->to.width; x++) {
        const int other = (x / 2 + (x & 1 ? 1 : -1)) & (r->wider.width - 1);
        to[x] = lr_lerp4(lr_lerp4(a[x / 2], a[other], 0.25f), lr_lerp4(b[x / 2], b[other], 0.25f), 0.25f);
    }
}

// `weights` are for columns 0, 1, 2 and so on to either side.
static void add_row(lr_unaligned_float4 *to, const lr_unaligned_float4 *from, int width, const float *weights,
                    int count)
{
    enum { TOGETHER = 4 };
    lr_float4 around[MOST_WIDTH + 1], *middle = around + count - 1;
    for (int x = 1 - count; x < width + count - 1; x++) middle[x] = from[x & (width - 1)];
    for (int x = 0; x < width; x += TOGETHER) {
        lr_float4 sums[TOGETHER] = {0};
        for (int k = 0; k < count; k++)
            for (int i = 0; i < TOGETHER; i++) sums[i] += (middle[x + i - k] + middle[x + i + k]) * weights[k];
        for (int i = 0; i < TOGETHER; i++) to[x + i] += sums[i];
    }
}

// The view runs along the normal, so the halfway vector lies at half the light's angle.
static void sum_ring_for_row(void *user, size_t index, int worker)
{
    (void)worker;
    const ring *r = user;
    const int row = (int)index, width = r->to.width, height = width / 2, reach = (int)fade_end;
    const double pixel = 2 * LR_PI / width, own = lr_elevation_of_row(row, height), alpha2 = r->alpha * r->alpha;
    const fade outer = fade_at(width), inner = fade_at(2 * width);
    start_from_wider(r, row);
    for (int y = LR_MAX(row - reach, 0); y <= LR_MIN(row + reach, height - 1); y++) {
        const double other = lr_elevation_of_row(y, height), level = cos(own) * cos(other);
        const double upright = sin(own) * sin(other), solid_angle = cos(other) * pixel * pixel;
        float weights[MOST_WIDTH / 4 + 1];
        int count = 0;
        for (; count <= width / 2; count++) {
            const double versine = 1 - upright - level * cos(count * pixel);
            if (versine >= LR_MIN(outer.end, 1)) break;
            const double spread = alpha2 + (1 - alpha2) * versine / 2, met_twice = count % (width / 2) ? 1 : 0.5;
            const double share = share_within(outer, versine) - (r->is_innermost ? 0 : share_within(inner, versine));
            weights[count] = (float)(alpha2 / (spread * spread) * (1 - versine) * share * solid_angle * met_twice);
        }
        if (count) add_row(row_of(r->to, row), row_of(r->from, y), width, weights, count);
    }
}

// A row at a pole gets one colour, since lookups that cross the pole do not blend its two sides.
static void finish_level(plane p)
{
    const int height = p.width / 2;
    for (int i = 0; i < p.width * height; i++) p.pixels[i] /= p.pixels[i][3];
    for (int row = 0; row < height; row += height - 1) {
        lr_float4 sum = lr_splat4(0);
        for (int x = 0; x < p.width; x++) sum += row_of(p, row)[x];
        for (int x = 0; x < p.width; x++) row_of(p, row)[x] = sum / sum[3];
    }
}

// To the second order, the clamped cosine c over pi is (3/8 + 2 c + 15/8 c^2) / (4 pi).
static void find_irradiance(plane p, lr_irradiance channels[3])
{
    lr_float4 linear[3] = {0}, quadratic[3][3] = {0};
    for (int row = 0; row < p.width / 2; row++) {
        const double elevation = lr_elevation_of_row(row, p.width / 2), level = cos(elevation);
        for (int column = 0; column < p.width; column++) {
            const double azimuth = lr_azimuth_of_column(column, p.width);
            const double way[] = {level * cos(azimuth), level * sin(azimuth), sin(elevation)};
            const lr_float4 light = row_of(p, row)[column] * (float)level;
            for (int i = 0; i < 3; i++) {
                linear[i] += light * (float)(2 * way[i]);
                for (int j = 0; j < 3; j++)
                    quadratic[i][j] += light * (float)((3 * (i == j) + 15 * way[i] * way[j]) / 8);
            }
        }
    }
    const float total = (quadratic[0][0][3] + quadratic[1][1][3] + quadratic[2][2][3]) / 3;
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < 3; i++) {
            channels[c].linear[i] = linear[i][c] / total;
            for (int j = 0; j < 3; j++) channels[c].quadratic[i][j] = quadratic[i][j][c] / total;
        }
}

// A level's rings are summed in the coarser levels' memory, before those are made.
static void blur_levels(lr_context *context, const plane *sharp, const plane *levels, int last)
{
    for (int level = 1; level <= last; level++) {
        for (int i = last; i >= level; i--) {
            ring r = {sharp[i], levels[i], i < last ? levels[i + 1] : (plane){0}, ldexp(1, level - last), i == level};
            lr_parallel_for(context, (size_t)levels[i].width / 2, sum_ring_for_row, &r);
        }
        finish_level(levels[level]);
    }
}

// One channel is read in half the time of four.
static lr_image *grey_copy(lr_context *context, const plane *levels, int last)
{
    lr_image *grey = lr_image_allocate(context, levels[0].width, levels[0].width / 2, 1, LR_PIXELS_FLOAT);
    if (!grey || !lr_image_allocate_mipmaps(grey, last + 1)) return lr_release(grey), NULL;
    for (int i = 0; i <= last; i++)
        for (int k = 0; k < levels[i].width * levels[i].width / 2; k++)
            ((float *)grey->levels[i].pixels)[k] = levels[i].pixels[k][0];
    return grey;
}

bool lr_prefilter_panorama(lr_image *panorama, lr_radiance *radiance)
{
    lr_context *context = panorama->object.context;
    int width = LEAST_WIDTH;
    while (width < LR_MIN(panorama->width, MOST_WIDTH)) width *= 2;
    const int last = __builtin_ctz((unsigned)width / NARROWEST);
    lr_image *map = lr_image_allocate(context, width, width / 2, 1, LR_PIXELS_RGBA_FLOAT);
    lr_unaligned_float4 *spare = lr_allocate(context, (size_t)width * width / 6, sizeof *spare), *next = spare;
    bool has_room = map && spare && lr_image_allocate_mipmaps(map, last + 1);
    if (has_room) {
        plane sharp[MOST_LEVELS], levels[MOST_LEVELS];
        for (int i = 0; i <= last; i++) levels[i] = (plane){(lr_unaligned_float4 *)map->levels[i].pixels, width >> i};
        sharp[0] = levels[0];
        resample(panorama, sharp[0]);
        for (int i = 1; i <= last; i++) {
            sharp[i] = (plane){next, width >> i};
            next += sharp[i].width * sharp[i].width / 2;
            halve(sharp[i - 1], sharp[i]);
        }
        blur_levels(context, sharp, levels, last);
        const bool is_grey = panorama->format == LR_PIXELS_FLOAT;
        *radiance = (lr_radiance){is_grey ? grey_copy(context, levels, last) : lr_retain(map), .last_level = last};
        has_room = radiance->map;
        find_irradiance(sharp[last - 2], radiance->irradiance);
    }
    lr_free(context, spare);
    lr_release(map);
    return has_room;
}
