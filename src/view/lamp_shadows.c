// The shadow map of a light that has a place: one tile if all that it shades lies to one side, or else the six faces
// of a cube around it.
#include "view/shadow_maps.h"

#define WIDEST_SPOT 75.0 // Degrees from the axis, of a cone that always gets one tile.
#define WIDEST_SLOPE 2.0 // Of other lamps' receivers, for one tile. Past it, a cube has finer texels.

// The most that the far plane is of the near one. Depths then tell apart what the bias does. What lies further out
// casts no shadows, but still receives them.
#define DEEPEST 16384.0

// A point light has no way of its own, so it looks towards what is seen.
static lr_vec3 way_to_receivers(const lr_view_state *view, const lr_camera_state *owner, lr_vec3 place)
{
    lr_light_frustum seen = {.to_light = lr_mat4_identity()};
    lr_cover_receivers(view, owner, &seen);
    lr_vec3 middle = lr_box_is_empty(&seen.box) ? (lr_vec3){0} : lr_box_center(&seen.box);
    return lr_subtract((lr_vec3){middle.x, middle.y, -middle.z}, place);
}

static bool has_receivers_behind(const lr_view_state *view, const lr_camera_state *owner, const lr_mat4 *to_light)
{
    lr_light_frustum seen = {.to_light = *to_light};
    lr_cover_receivers(view, owner, &seen);
    return seen.box.min.z <= 0;
}

// Takes the casters from `first` to the end of the order, the least of their depths, and the receivers' greatest.
static lr_mat4 fit_planes(const lr_view_state *view, size_t first, lr_vec3 place, const lr_light_frustum *fit,
                          double planes[2])
{
    double nearest = 0.99 * planes[0], farthest = 1.01 * planes[1];
    // A depth is at least a sixth of the distance, even in the corner of the widest tile.
    // Wide ground that is clipped much closer to the lamp than need be loses its depths to rounding.
    if (nearest < farthest / 1000) {
        const lr_closeness casters = lr_closeness_of_casters(view, first, place);
        nearest = fmax(nearest, fmax(casters.least / 6, fmin(farthest / 1000, casters.likely / 6)));
    }
    planes[0] = fmin(nearest, farthest / 2);
    planes[1] = fmin(farthest, DEEPEST * nearest);
    return lr_light_projection(fit, planes[0], planes[1]);
}

// Returns the width of a texel, as a slope.
static double add_margin(lr_box *box, int side)
{
    const lr_vec3 texel = lr_scale(lr_subtract(box->max, box->min), 1.0 / (side - 2 * LR_SHADOW_MARGIN));
    const lr_vec3 margin = {LR_SHADOW_MARGIN * texel.x, LR_SHADOW_MARGIN * texel.y, 0};
    *box = (lr_box){lr_subtract(box->min, margin), lr_add(box->max, margin)};
    return fmax(texel.x, texel.y);
}

static bool map_one_side(lr_view_state *view, const lr_camera_state *owner, lr_vec3 place, lr_light_frustum fit,
                         lr_shadow_map *map)
{
    const size_t first = view->order.count;
    double depths[2];
    map->shadow.texel_size = (float)add_margin(&fit.box, map->side);
    if (!lr_add_shadow_tile(view, owner, map, &fit, depths)) return false;
    const lr_mat4 projection =
        fit_planes(view, first, place, &fit, (double[]){fmin(depths[0], fit.box.min.z), fit.box.max.z});
    view->shadow_tiles.items[map->tiles.first].projection = projection;
    map->shadow.matrix = lr_matrix_to_tile(&projection, &fit.to_light);
    return true;
}

// From the light's space to that of a face, as shadow_lookups.c reads it.
static lr_mat4 to_face(int face)
{
    const int axis = face % 3;
    const double back = face < 3 ? -1 : 1;
    lr_mat4 matrix = {.m[15] = 1};
    matrix.m[4 * ((axis + 1) % 3)] = 1;
    matrix.m[4 * ((axis + 2) % 3) + 1] = back;
    matrix.m[4 * axis + 2] = back;
    return matrix;
}

static bool map_all_sides(lr_view_state *view, const lr_camera_state *owner, lr_vec3 place, lr_shadow_map *map)
{
    const lr_mat4 to_light = lr_light_space(owner, place, lr_normalize(lr_mat4_column(&owner->camera.view, 0)));
    lr_light_frustum fit = {.to_light = to_light};
    lr_cover_receivers(view, owner, &fit);
    const lr_vec3 low = fit.box.min, high = fit.box.max;
    double planes[2] = {0, fmax(fmax(fmax(-low.x, high.x), fmax(-low.y, high.y)), fmax(-low.z, high.z))};
    if (!(planes[1] > 0)) return true;

    const size_t first = view->order.count;
    map->side /= 2;
    map->columns = 3;
    map->rows = 2;
    fit = (lr_light_frustum){.is_lamp = true, .box = {{-1, -1, 0}, {1, 1, 0}}};
    map->shadow.texel_size = (float)add_margin(&fit.box, map->side);
    for (int face = 0; face < 6; face++) {
        double depths[2];
        fit.to_light = lr_mat4_multiply(to_face(face), to_light);
        if (!lr_add_shadow_tile(view, owner, map, &fit, depths)) return false;
    }
    const lr_mat4 projection = fit_planes(view, first, place, &fit, planes);
    for (int face = 0; face < 6; face++) view->shadow_tiles.items[map->tiles.first + face].projection = projection;
    map->shadow.kind = LR_SHADOW_CUBE;
    map->shadow.matrix = to_light;
    map->shadow.face_scale = (float)projection.m[0] / 2;
    map->shadow.depth[0] = (float)(1 - projection.m[10]) / 2;
    map->shadow.depth[1] = (float)projection.m[14] / 2;
    return true;
}

bool lr_map_lamp(lr_view_state *view, const lr_camera_state *owner, const lr_light *lamp, lr_shadow_map *map)
{
    const lr_vec3 place =
        lr_scale((lr_vec3){lamp->position.x, lamp->position.y, lamp->position.z}, 1 / lamp->position.w);
    const bool is_spot = lamp->spot_cutoff <= 90;
    const lr_vec3 way = lr_normalize(is_spot ? lamp->direction : way_to_receivers(view, owner, place));
    if (!(lr_length(way) > 0)) return is_spot || map_all_sides(view, owner, place, map);

    lr_light_frustum fit = {lr_light_space(owner, place, way), .is_lamp = true};
    lr_cover_receivers(view, owner, &fit);
    const lr_box *box = &fit.box;
    if (lamp->spot_cutoff <= WIDEST_SPOT) {
        const double slope = tan(lr_radians(lamp->spot_cutoff));
        lr_narrow_box(&fit.box, &(lr_box){{-slope, -slope, 0}, {slope, slope, INFINITY}});
    } else if (fmax(fmax(-box->min.x, box->max.x), fmax(-box->min.y, box->max.y)) > WIDEST_SLOPE ||
               has_receivers_behind(view, owner, &fit.to_light)) {
        return map_all_sides(view, owner, place, map);
    }
    lr_narrow_to_frustum(view, owner, &fit);
    return !(box->min.x < box->max.x && box->min.y < box->max.y) || map_one_side(view, owner, place, fit, map);
}
