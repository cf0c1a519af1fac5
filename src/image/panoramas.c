// The built-in panoramas. In each, a matt white surface that faces the main light shows as about white.
#include "image/radiance.h"
#include "math/float4.h"

enum { STUDIO_WIDTH = 256, SKY_WIDTH = 512 };

typedef lr_float4 light_fn(lr_float4 direction);

static float ease(float from, float to, float value)
{
    const float t = LR_CLAMP((value - from) / (to - from), 0.0f, 1.0f);
    return t * t * (3 - 2 * t);
}

static lr_image *paint(lr_context *context, int width, bool is_grey, light_fn *light_from)
{
    lr_image *image = lr_image_allocate(context, width, width / 2, 1, is_grey ? LR_PIXELS_FLOAT : LR_PIXELS_RGBA_FLOAT);
    if (!image) return NULL;
    lr_float4 headings[SKY_WIDTH];
    for (int x = 0; x < width; x++)
        headings[x] =
            (lr_float4){(float)cos(lr_azimuth_of_column(x, width)), (float)sin(lr_azimuth_of_column(x, width))};
    float *pixel = (float *)image->levels[0].pixels;
    for (int row = 0; row < width / 2; row++) {
        const double elevation = lr_elevation_of_row(row, width / 2);
        const float level = (float)cos(elevation), height = (float)sin(elevation);
        for (int x = 0; x < width; x++) {
            const lr_float4 light = light_from(headings[x] * level + (lr_float4){0, 0, height});
            for (int i = 0; i < (is_grey ? 1 : 4); i++) *pixel++ = light[i];
        }
    }
    return image;
}

// A rectangle with soft edges, at a distance of 1. The last two vectors are its axes over its half sides.
typedef struct soft_box {
    lr_float4 center, across, up;
    float brightness;
} soft_box;

// For an eye that looks along +y: a key at its upper left, a tall fill at its right, and a rim behind the subject.
static lr_float4 studio_light(lr_float4 direction)
{
    static const soft_box boxes[] = {
        {{-0.470f, -0.671f, 0.574f}, {2.05f, -1.43f, 0}, {1.10f, 1.57f, 2.73f}, 5.2f},
        {{0.857f, -0.495f, 0.139f}, {3.13f, 5.41f, 0}, {-0.22f, 0.13f, 1.80f}, 3.2f},
        {{0.242f, 0.664f, 0.707f}, {1.71f, -0.62f, 0}, {-1.34f, -3.69f, 3.93f}, 3.5f},
        {{-0.925f, 0.337f, 0.174f}, {2.85f, 7.83f, 0}, {0.33f, -0.12f, 1.97f}, 2.2f},
    };
    const float height = direction[2];
    const float floor = 0.09f + 0.17f * ease(-0.05f, -0.9f, height), walls = 0.30f + 0.20f * ease(0, 1, height);
    float light = floor + (walls - floor) * ease(-0.06f, 0.04f, height) * (0.85f - 0.3f * direction[1]);
    for (const soft_box *box = boxes; box < boxes + LR_COUNT_OF(boxes); box++) {
        const float depth = lr_float4_dot3(direction, box->center);
        if (depth < 0.7f) continue;
        light += box->brightness * ease(1.15f, 0.85f, fabsf(lr_float4_dot3(direction, box->across)) / depth) *
                 ease(1.15f, 0.85f, fabsf(lr_float4_dot3(direction, box->up)) / depth);
    }
    return (lr_float4){light, light, light, 1};
}

// A clear day over plain ground, with the sun where the studio has its key.
static lr_float4 sky_light(lr_float4 direction)
{
    const lr_float4 zenith = {0.10f, 0.24f, 0.62f, 1}, horizon = {0.62f, 0.72f, 0.85f, 1};
    const lr_float4 ground = {0.17f, 0.16f, 0.13f, 1}, sunlight = {1, 0.92f, 0.78f, 0};
    const float height = direction[2], haze = expf(-(height > 0 ? 4.5f : 30) * fabsf(height));
    const float versine = 1 - lr_float4_dot3(direction, (lr_float4){-0.4056f, -0.5792f, 0.7071f});
    const float sun = 900 * ease(7e-4f, 2e-4f, versine) + 0.012f / (versine + 0.01f);
    return height > 0 ? lr_lerp4(zenith, horizon, haze) + sunlight * sun : lr_lerp4(ground, horizon, haze);
}

lr_image *lr_studio_panorama(lr_context *context) { return paint(context, STUDIO_WIDTH, true, studio_light); }
lr_image *lr_sky_panorama(lr_context *context) { return paint(context, SKY_WIDTH, false, sky_light); }
