// Between Earth-centred points, and longitude, latitude and height.
#include "formats/tiles/ellipsoid.h"
#include "math/matrix.h"

// In metres.
#define EQUATORIAL_RADIUS 6378137.0
#define POLAR_RADIUS 6356752.314245179
#define FARTHEST_GROUND 20000.0

// By Bowring's formula (Survey Review 23, 1976), which is exact to well under a millimetre near the ground.
lr_vec3 lr_geodetic_place(lr_vec3 point)
{
    double a = EQUATORIAL_RADIUS, b = POLAR_RADIUS, across = hypot(point.x, point.y);
    double reduced = atan2(point.z * a, across * b), spread = a * a - b * b;
    double latitude = atan2(point.z + spread / b * pow(sin(reduced), 3), across - spread / a * pow(cos(reduced), 3));
    double height = across * cos(latitude) + point.z * sin(latitude) - hypot(a * cos(latitude), b * sin(latitude));
    return (lr_vec3){lr_degrees(atan2(point.y, point.x)), lr_degrees(latitude), height};
}

lr_mat4 lr_upright_frame(lr_vec3 position, lr_vec3 along, lr_vec3 up)
{
    lr_vec3 y = lr_normalize(lr_cross(up, along)), x = lr_cross(y, up);
    return (lr_mat4){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, up.x, up.y, up.z, 0, position.x, position.y, position.z, 1}};
}

lr_mat4 lr_east_north_up(lr_vec3 place)
{
    double longitude = lr_radians(place.x), latitude = lr_radians(place.y);
    lr_vec3 up = {cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude)};
    double a2 = EQUATORIAL_RADIUS * EQUATORIAL_RADIUS, b2 = POLAR_RADIUS * POLAR_RADIUS;
    lr_vec3 stretched = {a2 * up.x, a2 * up.y, b2 * up.z};
    lr_vec3 position = lr_add(lr_scale(stretched, 1 / sqrt(lr_dot(stretched, up))), lr_scale(up, place.z));
    return lr_upright_frame(position, (lr_vec3){-sin(longitude), cos(longitude), 0}, up);
}

lr_mat4 lr_east_north_up_at(lr_vec3 point)
{
    lr_mat4 frame = lr_east_north_up(lr_geodetic_place(point));
    return lr_upright_frame(point, lr_mat4_column(&frame, 0), lr_mat4_column(&frame, 2));
}

bool lr_is_near_ground(lr_vec3 point) { return fabs(lr_geodetic_place(point).z) < FARTHEST_GROUND; }
