// The pieces from which a light's shadow map is made. A function that returns false has run out of memory.
#pragma once

#include "view/view_state.h"

// What a light's map must cover. In the box, z is the distance from the light, and for a lamp x and y are slopes.
typedef struct lr_light_frustum {
    lr_mat4 to_light; // From eye space.
    bool is_lamp;     // The light has a place, so its map has perspective.
    bool with_unlit;  // Unlit surfaces count as receivers.
    lr_box box;
} lr_light_frustum;

// How close some items come to a point.
typedef struct lr_closeness {
    double least;  // None is closer.
    double likely; // The same, but with a guess for a mesh whose box holds the point, such as a room. It is not 0.
} lr_closeness;

// shadow_bounds.c
// Its axes stay put in the world, so that the map does not turn with the eye.
lr_mat4 lr_light_space(const lr_camera_state *owner, lr_vec3 origin, lr_vec3 way);
// Sets the box to that of the receivers in sight.
void lr_cover_receivers(const lr_view_state *view, const lr_camera_state *owner, lr_light_frustum *fit);
void lr_narrow_box(lr_box *box, const lr_box *limit);
// The corners of the part of the frustum whose depths have receivers, in eye space. False if it has no bounds.
bool lr_frustum_of_receivers(const lr_view_state *view, const lr_camera_state *owner, bool with_unlit,
                             lr_vec3 corners[8]);
void lr_narrow_to_frustum(const lr_view_state *view, const lr_camera_state *owner, lr_light_frustum *fit);
lr_closeness lr_closeness_of_receivers(const lr_view_state *view, const lr_camera_state *owner, bool with_unlit);
// Takes those from `first` to the end of the order, and a point in eye space.
lr_closeness lr_closeness_of_casters(const lr_view_state *view, size_t first, lr_vec3 point);
bool lr_may_be_clipped(const lr_view_state *view, const lr_item *caster, const lr_environment *by);
lr_mat4 lr_light_projection(const lr_light_frustum *fit, double nearest, double farthest);
// From eye space to a tile's s, t and depth.
lr_mat4 lr_matrix_to_tile(const lr_mat4 *projection, const lr_mat4 *to_light);

// shadow_casters.c. Adds a tile to the map, with all that casts into the frustum. `depths` gets the least and the
// greatest of theirs. The tile is the view's last, and is yet to be given its projection.
bool lr_add_shadow_tile(lr_view_state *view, const lr_camera_state *owner, lr_shadow_map *map,
                        const lr_light_frustum *fit, double depths[2]);

// sun_shadows.c and lamp_shadows.c. Each fills in a map that has its source and the greatest side for a tile. It adds
// no tile if the light falls on nothing that is seen.
bool lr_map_sun(lr_view_state *view, const lr_camera_state *owner, const lr_light *sun, lr_shadow_map *map);
bool lr_map_lamp(lr_view_state *view, const lr_camera_state *owner, const lr_light *lamp, lr_shadow_map *map);
