// Choosing the tileset's frame, and carrying vertices into it.
#include "formats/tiles/georeference.h"
#include "base/text.h"
#include "formats/tiles/folder.h"
#include "math/bounds.h"
#include <string.h>

#define EQUATORIAL_RADIUS 6378137.0
#define POLAR_RADIUS 6356752.314245179

// All in metres. A set farther from its origin than the first gets a frame of its own, so that it stays upright.
#define FARTHEST_ORIGIN 20000.0
#define LARGEST_FITTED_MESH 2000.0
#define FIT_TOLERANCE 0.0002

// A polynomial of the second degree: the factors of 1, x, y, z, xx, yy, zz, xy, yz and zx.
typedef struct quadratic {
    lr_vec3 terms[10];
} quadratic;

static lr_mat4 frame_of(lr_vec3 position, lr_vec3 along, lr_vec3 up)
{
    lr_vec3 y = lr_normalize(lr_cross(up, along)), x = lr_cross(y, up);
    return (lr_mat4){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, up.x, up.y, up.z, 0, position.x, position.y, position.z, 1}};
}

static lr_mat4 east_north_up(double latitude, double longitude, double height)
{
    lr_vec3 up = {cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude)};
    double a2 = EQUATORIAL_RADIUS * EQUATORIAL_RADIUS, b2 = POLAR_RADIUS * POLAR_RADIUS;
    lr_vec3 stretched = {a2 * up.x, a2 * up.y, b2 * up.z};
    lr_vec3 position = lr_add(lr_scale(stretched, 1 / sqrt(lr_dot(stretched, up))), lr_scale(up, height));
    return frame_of(position, (lr_vec3){-sin(longitude), cos(longitude), 0}, up);
}

// By Bowring's formula (Survey Review 23, 1976), which is exact to well under a millimetre near the ground.
static lr_mat4 east_north_up_at(lr_vec3 point)
{
    double a = EQUATORIAL_RADIUS, b = POLAR_RADIUS, across = hypot(point.x, point.y);
    double reduced = atan2(point.z * a, across * b), spread = a * a - b * b;
    double latitude = atan2(point.z + spread / b * pow(sin(reduced), 3), across - spread / a * pow(cos(reduced), 3));
    lr_mat4 frame = east_north_up(latitude, atan2(point.y, point.x), 0);
    return frame_of(point, lr_mat4_column(&frame, 0), lr_mat4_column(&frame, 2));
}

static bool start_tangent(lr_georeference *reference, const char *place, lr_vec3 origin, lr_error *error)
{
    double numbers[3] = {0};
    if (lr_parse_coordinates(place, numbers, 3) < 2 || fabs(numbers[0]) > 90 || fabs(numbers[1]) > 360)
        return lr_fail(error, LR_ERROR_UNSUPPORTED, "'ENU:%s' is not ENU:latitude,longitude in degrees", place);
    reference->to_earth = lr_mat4_multiply(east_north_up(lr_radians(numbers[0]), lr_radians(numbers[1]), numbers[2]),
                                           lr_mat4_translation(origin));
    return true;
}

static bool to_earth(const lr_georeference *reference, int worker, lr_vec3 *points, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        points[i] = lr_add(points[i], reference->shift);
        points[i].z *= reference->height_scale;
    }
    return lr_project(reference->projection, worker, points, count);
}

// Tiles about a longitude and a latitude are in metres, east and north of it.
static bool start_geographic(lr_georeference *reference, lr_vec3 origin, lr_error *error)
{
    if (!lr_projection_settle(reference->projection, origin, error)) return false;
    if (!lr_project(reference->projection, 0, &origin, 1)) return lr_fail_memory(error);
    reference->to_earth = east_north_up_at(origin);
    lr_georeference_end(reference);
    return true;
}

static bool start_projected(lr_georeference *reference, const lr_srs_facts *facts, lr_vec3 origin, lr_vec3 sample,
                            lr_error *error)
{
    lr_vec3 anchor = lr_length(sample) < FARTHEST_ORIGIN ? (lr_vec3){0}
                                                         : (lr_vec3){round(sample.x), round(sample.y), round(sample.z)};
    lr_vec3 points[] = {anchor, lr_add(anchor, (lr_vec3){1, 0, 0})};
    reference->shift = origin;
    if (!lr_projection_settle(reference->projection, lr_add(origin, anchor), error)) return false;
    if (!to_earth(reference, 0, points, 2))
        return lr_fail(error, LR_ERROR_UNSUPPORTED, "the origin lies outside the reference system");
    reference->to_earth = east_north_up_at(points[0]);
    if (facts->kind == LR_SRS_PROJECTED)
        reference->to_earth =
            frame_of(points[0], lr_subtract(points[1], points[0]), lr_mat4_column(&reference->to_earth, 2));
    return true;
}

bool lr_georeference_start(lr_georeference *reference, lr_context *context, const char *srs, lr_vec3 origin,
                           double height_offset, lr_vec3 sample, lr_error *error)
{
    *reference = (lr_georeference){.shift.z = height_offset, .height_scale = 1, .on_earth = srs};
    if (!srs) return true;
    char start[sizeof "ENU:"];
    lr_print(start, sizeof start, "%s", srs);
    if (lr_equal_ignoring_case(start, "ENU:")) return start_tangent(reference, srs + strlen(start), origin, error);

    lr_srs_facts facts;
    if (!(reference->projection = lr_projection_create(context, srs, &facts, error))) return false;
    if (facts.kind == LR_SRS_GEOGRAPHIC) return start_geographic(reference, origin, error);
    if (!facts.has_height_axis) reference->height_scale = facts.metres_per_height;
    if (!start_projected(reference, &facts, origin, sample, error)) return false;
    lr_vec3 up = facts.kind == LR_SRS_PROJECTED ? (lr_vec3){0, 0, 1} : lr_mat4_column(&reference->to_earth, 2);
    reference->shift = lr_add(origin, lr_scale(up, height_offset / facts.metres_per_height));
    return lr_mat4_invert(reference->to_earth, &reference->from_earth) ||
           lr_fail(error, LR_ERROR_UNSUPPORTED, "the reference system has no direction at the origin");
}

void lr_georeference_end(lr_georeference *reference)
{
    lr_projection_destroy(reference->projection);
    reference->projection = NULL;
}

static bool carry(const lr_georeference *reference, int worker, const lr_mat4 *matrix, lr_vec3 *points, size_t count)
{
    for (size_t i = 0; i < count; i++) points[i] = lr_affine_point(matrix, points[i]);
    if (reference->projection && !to_earth(reference, worker, points, count)) return false;
    for (size_t i = 0; i < count; i++)
        points[i] = reference->projection ? lr_affine_point(&reference->from_earth, points[i])
                                          : lr_add(points[i], reference->shift);
    return true;
}

static inline lr_vec3 evaluate(const quadratic *fit, lr_vec3 p)
{
    const lr_vec3 *t = fit->terms;
#define SUM(c)                                                                                              \
    (t[0].c + p.x * (t[1].c + p.x * t[4].c + p.y * t[7].c) + p.y * (t[2].c + p.y * t[5].c + p.z * t[8].c) + \
     p.z * (t[3].c + p.z * t[6].c + p.x * t[9].c))
    return (lr_vec3){SUM(x), SUM(y), SUM(z)};
}

// PROJ takes a microsecond for a point. Over one mesh, a polynomial through the centre, the faces and the corners of
// its box does as well. False if it misses a corner.
static bool fit_box(const lr_georeference *reference, int worker, const lr_mat4 *matrix, const lr_box *box,
                    quadratic *fit)
{
    lr_vec3 middle = lr_box_center(box), size = lr_subtract(box->max, middle);
    if (reference->projection && 2 * lr_length(size) * lr_mat4_largest_scale(matrix) > LARGEST_FITTED_MESH)
        return false;
    double least = fmax(lr_length(size) / 16, 1e-6),
           half[] = {fmax(size.x, least), fmax(size.y, least), fmax(size.z, least)};
    lr_vec3 offsets[15] = {[8] = {half[0], 0, 0}, {-half[0], 0, 0}, {0, half[1], 0},
                           {0, -half[1], 0},      {0, 0, half[2]},  {0, 0, -half[2]}};
    lr_vec3 points[15];
    for (int i = 0; i < 8; i++)
        offsets[i] = (lr_vec3){i & 1 ? half[0] : -half[0], i & 2 ? half[1] : -half[1], i & 4 ? half[2] : -half[2]};
    for (int i = 0; i < 15; i++) points[i] = lr_add(middle, offsets[i]);
    if (!carry(reference, worker, matrix, points, 15)) return false;

    *fit = (quadratic){{points[14]}};
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3;
        lr_vec3 ahead = lr_subtract(points[8 + 2 * axis], points[14]),
                behind = lr_subtract(points[9 + 2 * axis], points[14]);
        fit->terms[1 + axis] = lr_scale(lr_subtract(ahead, behind), 0.5 / half[axis]);
        fit->terms[4 + axis] = lr_scale(lr_add(ahead, behind), 0.5 / (half[axis] * half[axis]));
        for (int i = 0; i < 8; i++) {
            double weight = ((i >> axis ^ i >> next) & 1 ? -0.125 : 0.125) / (half[axis] * half[next]);
            fit->terms[7 + axis] = lr_add(fit->terms[7 + axis], lr_scale(lr_subtract(points[i], points[14]), weight));
        }
    }
    for (int i = 0; i < 8; i++)
        if (!(lr_distance(evaluate(fit, offsets[i]), points[i]) < FIT_TOLERANCE)) return false;
    return true;
}

bool lr_georeference_positions(const lr_georeference *reference, int worker, const lr_mat4 *matrix, const lr_box *box,
                               const float *positions, size_t count, float *placed, lr_vec3 *center)
{
    lr_vec3 middle = lr_box_center(box);
    quadratic fit;
    bool fitted = fit_box(reference, worker, matrix, box, &fit);
    *center = fitted ? fit.terms[0] : middle;
    if (!fitted && !carry(reference, worker, matrix, center, 1)) return false;
    *center = (lr_vec3){round(center->x), round(center->y), round(center->z)};
    if (fitted) fit.terms[0] = lr_subtract(fit.terms[0], *center);
    for (size_t i = 0; fitted && i < count; i++)
        lr_vec3_to_floats(evaluate(&fit, lr_subtract(lr_vec3_of_floats(positions + 3 * i), middle)), placed + 3 * i);
    for (size_t i = 0; !fitted && i < count; i++) {
        lr_vec3 point = lr_vec3_of_floats(positions + 3 * i);
        if (!carry(reference, worker, matrix, &point, 1)) return false;
        lr_vec3_to_floats(lr_subtract(point, *center), placed + 3 * i);
    }
    return true;
}
