// The edges along which a drawing of a mesh has lines: creases and boundaries, and those that can be silhouettes.
#pragma once

#include "scene/geometry.h"

typedef struct lr_feature_edge {
    uint32_t ends[2];      // Vertices.
    int16_t normals[2][3]; // Of the faces beside it, turned to agree. A boundary has the same one twice.
    bool hollow;           // The faces turn towards each other.
    bool sharp;            // It is drawn wherever it is seen. Any other only as a silhouette.
    bool two_sided;        // Its faces do not agree on which side is the front.
} lr_feature_edge;

typedef struct lr_feature_edges {
    uint32_t count, sharp_count;
    uint32_t flat_count; // Of the edges that are left out, since their faces lie in one plane.
    bool solid;          // The faces enclose a volume, and face out of it.
    lr_feature_edge items[];
} lr_feature_edges;

// One block, for lr_free. NULL when memory runs out. Vertices that lie together count as one.
lr_feature_edges *lr_find_feature_edges(lr_context *context, const lr_geometry *geometry);
