// The ellipsoid of WGS 84. Points are Earth-centred and in metres.
#pragma once

#include <larch/math.h>

// A place is a longitude and a latitude in degrees, and a height in metres.
lr_vec3 lr_geodetic_place(lr_vec3 point);

// Frames with x east, y north and z up.
lr_mat4 lr_east_north_up(lr_vec3 place);
lr_mat4 lr_east_north_up_at(lr_vec3 point);

// A frame whose z is the unit vector `up`, and whose x is as near to `along` as that allows.
lr_mat4 lr_upright_frame(lr_vec3 position, lr_vec3 along, lr_vec3 up);

// Whether a point lies as near to the ellipsoid as land and sea floor do.
bool lr_is_near_ground(lr_vec3 point);
