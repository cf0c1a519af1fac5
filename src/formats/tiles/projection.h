// From a reference system to Earth-centred coordinates, through PROJ, which is loaded when first needed.
#pragma once

#include <larch/math.h>

typedef struct lr_projection lr_projection;

typedef enum lr_srs_kind { LR_SRS_PROJECTED, LR_SRS_GEOGRAPHIC, LR_SRS_GEOCENTRIC } lr_srs_kind;

typedef struct lr_srs_facts {
    lr_srs_kind kind;
    double metres_per_height; // The unit of the third coordinate.
    bool has_height_axis;     // Without one, PROJ takes heights in metres.
} lr_srs_facts;

lr_projection *lr_projection_create(lr_context *context, const char *srs, lr_srs_facts *facts, lr_error *error);
void lr_projection_destroy(lr_projection *projection);

// Of the operations that PROJ knows, settles on the best one for this place, so that no seam runs through a set.
// Warns if that is a rough one. Call it once, before lr_project.
bool lr_projection_settle(lr_projection *projection, lr_vec3 place, lr_error *error);

// In place. East comes before north, whatever the system's own order. Threads with different numbers, each below
// lr_context_threads, may call it at once. False if a point lies outside the system.
bool lr_project(lr_projection *projection, int worker, lr_vec3 *points, size_t count);

bool lr_srs_is_geographic(lr_context *context, const char *srs);
