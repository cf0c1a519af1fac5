// A directional light's shadow map: cascades, each for a shell of distances from the eye (Engel, "Cascaded Shadow
// Maps", 2006). So that shadows do not swim, each is fitted to a sphere, which keeps its size as the eye turns, and
// lies on a grid of texels that is fixed in the world (Valient, "Stable Rendering of Cascaded Shadow Maps", 2008).
#include "view/shadow_maps.h"

// Shells end at powers of 4, so they stay as they are whatever comes into sight. Where there are cascades to spare, up
// to this many of the nearest end at powers of 2.
enum { FINE_SHELLS = 4 };

// A smaller tile would save little, and the bias would shift its shadows by more. Orthographic pictures are measured,
// so theirs is never less than the usual one.
enum { LEAST_SIDE = 768 };

// A cascade grows by up to this factor if that spares another.
#define STRETCH 1.5

// Of the largest coordinate of a cascade's casters: about what floats lose on the way to a depth.
#define ROUNDING 0x1p-19

// The last part of the shadow distance, over which shadows fade.
#define FADING_SHARE 0.1

// A cone from the eye that holds the frustum, and the distances within it at which there are receivers.
typedef struct sight {
    lr_vec3 axis; // In the light's space.
    double cosine;
    double nearest, farthest;
} sight;

// What one cascade must cover.
typedef struct shell {
    double reach;
    lr_box box;   // As in lr_light_frustum.
    double width; // At least the box's, and steadier.
} shell;

static double width_of(const lr_box *box) { return fmax(box->max.x - box->min.x, box->max.y - box->min.y); }

// False unless the camera has perspective about the origin of eye space.
static bool find_cone(const lr_view_state *view, const lr_camera_state *owner, const lr_light_frustum *fit, sight *cone)
{
    const double *m = owner->camera.projection.m;
    lr_vec3 corners[8], sum = {0, 0, 0};
    if (m[12] != 0 || m[13] != 0 || m[15] != 0 || !lr_frustum_of_receivers(view, owner, fit->with_unlit, corners))
        return false;
    for (int i = 4; i < 8; i++) sum = lr_add(sum, lr_normalize(corners[i]));
    const lr_vec3 axis = lr_normalize(sum);
    *cone = (sight){lr_affine_direction(&fit->to_light, axis), .cosine = 1};
    for (int i = 4; i < 8; i++) {
        cone->cosine = fmin(cone->cosine, lr_dot(axis, lr_normalize(corners[i])));
        cone->farthest = fmax(cone->farthest, lr_length(corners[i]));
    }
    return cone->cosine > 0;
}

static double farthest_corner(const lr_box *box)
{
    double farthest = 0;
    for (int corner = 0; corner < 8; corner++) farthest = fmax(farthest, lr_length(lr_box_corner(box, corner)));
    return farthest;
}

// By the smallest sphere around the cone's part between two distances.
static shell shell_between(const sight *cone, const lr_box *receivers, double inner, double outer)
{
    const double along = fmin((inner + outer) / (2 * cone->cosine), outer * cone->cosine);
    const double radius = sqrt(
        along * along + fmax(inner * (inner - 2 * along * cone->cosine), outer * (outer - 2 * along * cone->cosine)));
    const lr_vec3 center = {along * cone->axis.x, along * cone->axis.y, -along * cone->axis.z};
    const lr_vec3 half = {radius, radius, radius};
    shell result = {outer, {lr_subtract(center, half), lr_add(center, half)}, fmin(2 * radius, width_of(receivers))};
    lr_narrow_box(&result.box, receivers);
    return result;
}

// No shell is wanted that ends before `least_reach`, or is narrower than `least_width`. Returns their number.
static int divide_sight(const sight *cone, const lr_box *receivers, double least_reach, double least_width,
                        shell shells[LR_MAX_CASCADES])
{
    const double last = 2 * ceil(log2(cone->farthest / STRETCH) / 2);
    const int octaves = (int)fmin(fmax(last - ceil(log2(least_reach)), 0), 2 * (LR_MAX_CASCADES - 1));
    double inner = cone->nearest;
    int count = 0;
    for (int left = octaves; left > 0; left--) {
        const bool can_spare = count < FINE_SHELLS && count + left / 2 + 2 <= LR_MAX_CASCADES;
        if (left % 2 && !can_spare) continue;
        const shell next = shell_between(cone, receivers, inner, exp2(last - left));
        if (STRETCH * next.width >= width_of(receivers)) break;
        if (2 * next.width <= least_width) continue;
        shells[count++] = next;
        inner = next.reach;
    }
    shells[count] = shell_between(cone, receivers, inner, cone->farthest);
    return count + 1;
}

// The least at which a texel is no larger than a pixel at that distance. There are few sides, since each needs a new
// image. A large picture may have twice the usual one.
static int side_of_lone_tile(const lr_view_camera *camera, double distance, double width, int usual)
{
    const double *m = camera->projection.m, pixel = fabs(m[15] - m[11] * distance) * lr_pixel_height_of(camera);
    const double needed = width / exp2(floor(2 * log2(pixel)) / 2) + 2 * LR_SHADOW_MARGIN + 1;
    const int step = usual / 4, steps = LR_MAX(camera->viewport.width, camera->viewport.height) > usual ? 8 : 4;
    return step * (int)fmin(ceil(fmax(needed, m[11] != 0 ? LEAST_SIDE : usual) / step), steps);
}

// A texel has one of few sizes, and the tile's corner is a whole number of them from the world's origin.
static lr_box snapped_box(const shell *covered, lr_vec3 origin, int side, double least_texel, double *texel)
{
    const double needed = covered->width / (side - 2 * LR_SHADOW_MARGIN - 1);
    *texel = fmax(exp2(ceil(2 * log2(needed)) / 2), least_texel);
    lr_box box = covered->box;
    box.min.x = origin.x + *texel * (round(((box.min.x + box.max.x) / 2 - origin.x) / *texel) - side / 2.0);
    box.min.y = origin.y + *texel * (round(((box.min.y + box.max.y) / 2 - origin.y) / *texel) - side / 2.0);
    box.max.x = box.min.x + side * *texel;
    box.max.y = box.min.y + side * *texel;
    return box;
}

static bool add_cascade(lr_view_state *view, const lr_camera_state *owner, const lr_mat4 *to_light,
                        const shell *covered, lr_shadow_map *map)
{
    const int index = (int)map->tiles.count, row = index / map->columns;
    const lr_vec3 origin = lr_affine_point(to_light, lr_mat4_column(&owner->camera.view, 3));
    double texel, depths[2];
    const double least_texel = view->findings.params.shadows.softness / LR_SOFT_TEXELS;
    const lr_light_frustum fit = {*to_light, .box = snapped_box(covered, origin, map->side, least_texel, &texel)};
    if (!lr_add_shadow_tile(view, owner, map, &fit, depths)) return false;

    const double nearest = fmin(depths[0], fit.box.min.z), farthest = fmax(fit.box.max.z, nearest);
    const double slack = 0.01 * fmax(farthest - nearest, map->side * texel);
    const double largest = depths[0] <= depths[1] ? fmax(fabs(depths[0]), fabs(depths[1])) : 0;
    const lr_mat4 projection = lr_light_projection(&fit, nearest - slack, farthest + slack);
    const double *m = projection.m;
    view->shadow_tiles.items[view->shadow_tiles.count - 1].projection = projection;
    map->shadow.cascades[index] = (lr_cascade){(float)covered->reach,
                                               (float)texel,
                                               (float)(ROUNDING * largest),
                                               {(float)m[0] / 2, (float)m[5] / 2, (float)m[10] / 2},
                                               {(float)(m[12] + 1) / 2, (float)(m[13] + 1) / 2, (float)(m[14] + 1) / 2},
                                               {(float)(index % map->columns), (float)row}};
    return true;
}

// One tile that does not fade needs no choice at each pixel, so most of its lookup is done at the vertices.
static void describe_cascades(const lr_view_state *view, const lr_mat4 *to_light, double distance, lr_shadow_map *map)
{
    lr_shadow *shadow = &map->shadow;
    const uint32_t count = map->tiles.count;
    if (count == 1 && isinf(distance)) {
        shadow->matrix = lr_matrix_to_tile(&view->shadow_tiles.items[map->tiles.first].projection, to_light);
        shadow->texel_size = shadow->cascades[0].texel_size;
        shadow->depth_bias = shadow->cascades[0].depth_bias;
        return;
    }
    shadow->kind = count > LR_FEW_CASCADES ? LR_SHADOW_MANY_CASCADES : LR_SHADOW_FEW_CASCADES;
    shadow->matrix = *to_light;
    shadow->fade[0] = (float)(1 / (FADING_SHARE * distance));
    shadow->fade[1] = (float)(1 - 1 / FADING_SHARE);
    for (uint32_t i = count; i < LR_MAX_CASCADES; i++) shadow->cascades[i] = shadow->cascades[count - 1];
}

// Shadows that the view asks for have them, whatever the light says.
static bool wants_cascades(const lr_view_state *view, uint32_t source)
{
    const lr_view_params *params = &view->findings.params;
    return params->overrides.shadows || params->shadows.distance > 0 ||
           !LR_NODE_DATA(lr_light_desc, lr_node_instance_at(view->scene, source)->node)->single_map;
}

bool lr_map_sun(lr_view_state *view, const lr_camera_state *owner, const lr_light *sun, lr_shadow_map *map)
{
    const lr_shadow_params *params = &view->findings.params.shadows;
    const lr_vec3 way = lr_normalize((lr_vec3){-sun->position.x, -sun->position.y, -sun->position.z});
    if (!(lr_length(way) > 0)) return true;
    const bool cascaded = wants_cascades(view, map->source);
    lr_light_frustum fit = {lr_light_space(owner, (lr_vec3){0, 0, 0}, way),
                            .with_unlit = !cascaded || params->on_unlit > 0};
    lr_cover_receivers(view, owner, &fit);
    if (!(width_of(&fit.box) > 0)) return true;

    shell shells[LR_MAX_CASCADES];
    int count = 1;
    double distance = INFINITY;
    sight cone = {0};
    if (cascaded && find_cone(view, owner, &fit, &cone)) {
        const lr_closeness closeness = lr_closeness_of_receivers(view, owner, fit.with_unlit);
        if (params->distance > 0) distance = params->distance;
        cone.nearest = closeness.least;
        cone.farthest = fmin(fmin(cone.farthest, farthest_corner(&fit.box)), distance);
        if (!(cone.nearest < cone.farthest)) return true;
        count =
            divide_sight(&cone, &fit.box, 2 * closeness.likely, params->softness / LR_SOFT_TEXELS * map->side, shells);
    } else {
        lr_narrow_to_frustum(view, owner, &fit);
        shells[0] = (shell){INFINITY, fit.box, width_of(&fit.box)};
    }
    if (!(shells[0].width > 0 && isfinite(shells[count - 1].width))) return true;

    if (count > 1)
        map->side = map->side / 4 * 3;
    else if (cascaded)
        map->side = side_of_lone_tile(&owner->camera, sqrt(cone.nearest * cone.farthest), shells[0].width, map->side);
    map->rows = count > 3 ? 2 : 1;
    map->columns = (count + map->rows - 1) / map->rows;
    for (int i = 0; i < count; i++)
        if (!add_cascade(view, owner, &fit.to_light, &shells[i], map)) return false;
    describe_cascades(view, &fit.to_light, distance, map);
    return true;
}
