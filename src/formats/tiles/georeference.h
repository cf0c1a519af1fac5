// From the tiles' own space to the tileset's: a frame in metres that touches the Earth near the set, with z up and x
// along the tiles' x. A map projection bends and stretches, so each vertex is carried over by itself.
#pragma once

#include "formats/tiles/projection.h"

typedef struct lr_georeference {
    lr_projection *projection; // NULL where the tiles' space is flat, and only moves by `shift`.
    lr_vec3 shift;             // Leads to the reference system if there is a projection.
    double height_scale;       // To the unit of height that PROJ expects.
    lr_mat4 to_earth, from_earth;
    bool on_earth;
} lr_georeference;

// `srs` is NULL for tiles that stay local. `sample` is some point of the set, in its own space.
bool lr_georeference_start(lr_georeference *reference, lr_context *context, const char *srs, lr_vec3 origin,
                           double height_offset, lr_vec3 sample, lr_error *error);
void lr_georeference_end(lr_georeference *reference);

// Carries packed positions, which `matrix` leads into the tiles' space and `box` lies around, to `placed`, relative to
// a `center` of its choice. False if they lie outside the reference system.
bool lr_georeference_positions(const lr_georeference *reference, int worker, const lr_mat4 *matrix, const lr_box *box,
                               const float *positions, size_t count, float *placed, lr_vec3 *center);
