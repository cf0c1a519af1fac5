// Comparing a sample of a mesh's colours with its texture.
#include "formats/mesh_files/repeated_colors.h"

#include "formats/export/surface.h"
#include "image/image.h"

#include <math.h>

enum { SAMPLES = 251 }; // A prime, so that they do not follow the columns of a grid.

static lr_vec4 sample_of(const lr_array *array, size_t number)
{
    return lr_array_element(array, (size_t)((uint64_t)number * array->count / SAMPLES));
}

static double difference(lr_vec4 a, lr_color b) { return (fabs(a.x - b.r) + fabs(a.y - b.g) + fabs(a.z - b.b)) / 3; }

static bool are_all_grey(const lr_array *colors, float level)
{
    for (size_t i = 0; i < SAMPLES; i++)
        if (difference(sample_of(colors, i), (lr_color){level, level, level, 1}) > 1e-3) return false;
    return true;
}

static int texel_index(double coordinate, int size) { return (int)fmin(fmax(coordinate * size, 0), size - 1); }

bool lr_find_repeated_colors(const lr_mesh *mesh, lr_image *texture, bool *repeated)
{
    // A vertex has the mean of the texels around it, so the two are never quite equal.
    static const double tolerance = 0.1;
    lr_array colors = lr_mesh_array(mesh, LR_COLOR), texcoords = lr_mesh_array(mesh, LR_TEXCOORD0);
    *repeated = false;
    if (!colors.data || colors.binding != LR_PER_VERTEX || !texcoords.data || texture->source == LR_IMAGE_MISSING)
        return true;
    *repeated = are_all_grey(&colors, 192 / 255.0f);
    if (*repeated || are_all_grey(&colors, 1)) return true;
    if (!lr_image_decode(texture)) return texture->damaged;
    double mismatch = 0, darkening = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        lr_vec4 at = sample_of(&texcoords, i), color = sample_of(&colors, i);
        lr_color texel =
            lr_image_color_at(texture, texel_index(at.x, texture->width), texel_index(at.y, texture->height));
        mismatch += difference(color, texel);
        darkening += difference(color, lr_color_multiply(texel, lr_color_of_vec4(color)));
    }
    // A white texture is close to any pale colours, but showing those darkens nothing.
    *repeated = mismatch < fmin(tolerance * SAMPLES, darkening);
    return true;
}
