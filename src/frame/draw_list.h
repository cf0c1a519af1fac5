// What a frame hands to a back end: passes of batches, in the order in which to draw them. It holds no node.
#pragma once

#include "shading/pipeline.h"
#include <larch/node.h>

// Records are interned by the frame, and stay at their addresses until the back end is told to forget them.
// `resident` starts as NULL and is the back end's own.

typedef struct lr_mesh_record {
    const lr_geometry *geometry; // Its origin is already in the instances' matrices: ignore it.
    void *resident;
    uint32_t version;        // Starts at 1. Raised by any change.
    uint32_t layout_version; // Starts at 1. Raised unless only the values of the vertices changed.
    bool transient;          // Generated for this list alone, and never forgotten: keep nothing in `resident`.
} lr_mesh_record;

// One image, or the six of a cube, however they are sampled. Compare the images' versions to see edits.
typedef struct lr_texture_record {
    lr_image *images[6];                // The last five are NULL but for a cube.
    struct lr_texture_record *faces[6]; // For a cube, the record of each image alone, which a pass may draw into.
    void *resident;
} lr_texture_record;

// It never changes: an edited state gives another record.
typedef struct lr_pipeline_record {
    lr_pipeline *pipeline;
    lr_texture_record *textures[LR_MAX_SAMPLERS]; // One for each of its samplers. NULL for a shadow map.
    void *resident;
} lr_pipeline_record;

// From a mesh's space to eye space, row by row: x = dot(rows[0], (position, 1)).
typedef struct lr_instance {
    float rows[3][4];
} lr_instance;

// One part of a mesh, drawn once for each of a range of the list's instances.
typedef struct lr_batch {
    lr_mesh_record *mesh;
    lr_pipeline_record *pipeline;
    uint32_t first_instance, instance_count;
    uint32_t part;        // Of the mesh's geometry.
    uint16_t environment; // Among the list's.
    // Neighbouring batches with this mark may be drawn in any order, but for which wins where depths are equal.
    bool reorderable;
} lr_batch;

// A change of projection, viewport or target starts a new pass, so one target may have many.
typedef struct lr_pass {
    // With neither, the screen. With only `color`, the back end supplies depth and stencil, which last while passes
    // to that target follow each other. With only `depth`, as for a shadow map, no colour is drawn.
    lr_texture_record *color, *depth;
    lr_rect viewport;
    uint32_t clear; // lr_clear_bits. Clearing is limited to the viewport, and ignores the pipelines' masks.
    lr_color clear_color;
    float clear_depth;
    int clear_stencil;
    lr_mat4 projection;
    lr_mat4 view; // Already in the instances' matrices. For users' shaders.
    uint32_t first_batch, batch_count;
    bool main; // On the screen, in the view's own stage: the depth and the ids that are read back are these passes'.
} lr_pass;

// Valid until the frame next builds or updates.
typedef struct lr_draw_list {
    int width, height; // Of the screen.
    int samples;       // For each pixel of the screen: 1 or more. Other targets have 1.
    // The screen's alpha is wanted as coverage: where a pipeline blends, blend alpha by ONE, ONE_MINUS_SRC_ALPHA.
    bool transparent;
    bool keep_depth; // The depth will be read: keep it as it stands after the last main pass.
    double time;
    uint64_t serial; // Counts the frame's lists, from 1.
    const lr_pass *passes;
    const lr_batch *batches;
    const lr_instance *instances;
    // NULL unless an id picture is wanted. Then each instance's id, never 0, is written where it writes depth.
    const uint32_t *ids;
    const lr_environment *environments;
    lr_texture_record *const *shadow_maps; // At environment * LR_MAX_LIGHTS + light, for the shadowed lights.
    uint32_t pass_count, batch_count, instance_count, environment_count;
    // The textures that no earlier list used, so that their images can be decoded together.
    lr_texture_record *const *new_textures;
    uint32_t new_texture_count;
} lr_draw_list;
