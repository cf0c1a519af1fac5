// What a frame hands to a back end: a list of passes, in the order in which to draw them. It holds no node.
//
// A pass draws batches into a render target. A batch draws meshes with one pipeline, and each mesh is drawn once for
// each of its instances.
#pragma once

#include "compiled/records.h"
#include "shading/glsl/glsl.h"
#include <larch/node.h>

// Records stay at their addresses until the back end is told to forget them. `resident` starts as NULL, and is for the
// back end's own data.

// One image, or the six of a cube, however they are sampled. Compare the images' versions to see edits.
typedef struct lr_texture_record {
    lr_image *images[6];                // The last five are NULL but for a cube.
    struct lr_texture_record *faces[6]; // For a cube, the record of each image alone, which a pass may draw into.
    void *resident;
} lr_texture_record;

// It never changes: an edited state gives another record.
typedef struct lr_pipeline_record {
    lr_pipeline *pipeline;
    lr_texture_record *textures[LR_MAX_SAMPLERS]; // For each of its samplers. NULL where the environment has it.
    void *resident;
} lr_pipeline_record;

typedef struct lr_environment_record {
    lr_environment values;
    lr_texture_record *textures[LR_ENVIRONMENT_TEXTURES];
} lr_environment_record;

// From a mesh's space to eye space, row by row: x = dot(rows[0], (position, 1)).
typedef struct lr_instance {
    float rows[3][4];
} lr_instance;

static inline lr_mat4 lr_instance_matrix(const lr_instance *instance)
{
    lr_mat4 matrix = {.m[15] = 1};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) matrix.m[4 * column + row] = instance->rows[row][column];
    return matrix;
}

// A view matrix, split so that floats keep their precision far from the origin: `matrix` applies to what is left of a
// point when `eye` has been subtracted from it.
typedef struct lr_relative_view {
    lr_vec3 eye;
    lr_mat4 matrix;
} lr_relative_view;

lr_relative_view lr_relative_view_of(const lr_mat4 *view);

// A placement is the index of a world transform, or with this bit that of one of the list's own model-view matrices.
#define LR_OWN_MATRIX 0x80000000u

// One part of a mesh, drawn once for each of a range of the list's instances.
typedef struct lr_mesh_draw {
    lr_mesh_record *mesh;
    uint32_t mesh_number; // The record's, or 0 for a transient one.
    uint32_t part;        // Of the mesh's geometry.
    uint32_t first_instance, instance_count;
} lr_mesh_draw;

// What a batch is drawn with. A list has each once, so that a back end can prepare it once however its batches are
// interleaved with others.
typedef struct lr_batch_state {
    lr_pipeline_record *pipeline;
    const lr_environment_record *environment;
    uint32_t material; // A row of the material table. 0 where the pipeline's materials vary by instance.
} lr_batch_state;

typedef struct lr_batch {
    uint32_t state; // Among the list's.
    uint32_t first_draw, draw_count;
} lr_batch;

static inline lr_texture_record *lr_texture_for_sampler(const lr_batch_state *state, size_t sampler)
{
    int slot = (int)state->pipeline->pipeline->samplers[sampler].environment_texture;
    return slot < 0 ? state->pipeline->textures[sampler] : state->environment->textures[slot];
}

// Each comes with 8 bits of stencil.
typedef enum lr_depth_format { LR_NO_DEPTH, LR_FIXED_DEPTH, LR_FLOAT_DEPTH } lr_depth_format;

// The images that a pass draws into. They keep their contents from pass to pass, and from frame to frame.
typedef struct lr_render_target {
    // For each lr_output, or NULL. Colour may have bytes or floats, ids are LR_PIXELS_ID, and the rest floats.
    lr_texture_record *outputs[LR_OUTPUT_COUNT];
    // With NULL, the back end supplies the depth. What it supplies lasts through the list for the frame's picture,
    // and for any other target only while passes to it follow each other.
    lr_texture_record *depth;
    lr_depth_format depth_format;
    int width, height;
    // More than 1 only for a picture with no attachment but colour, which gets their mean after the picture's last
    // pass.
    int samples;
    bool is_picture;
    // For a shader's outputs from 1 on, up to the first NULL. With any, colour is the only output. They are cleared,
    // masked and blended as it is.
    lr_texture_record *extra_colors[LR_MAX_EXTRA_COLORS];
} lr_render_target;

static inline bool lr_same_target(const lr_render_target *a, const lr_render_target *b)
{
    for (int i = 0; i < LR_OUTPUT_COUNT; i++)
        if (a->outputs[i] != b->outputs[i]) return false;
    for (int i = 0; i < LR_MAX_EXTRA_COLORS; i++)
        if (a->extra_colors[i] != b->extra_colors[i]) return false;
    return a->depth == b->depth;
}

enum { LR_CHANNEL_RED = 1, LR_CHANNEL_GREEN = 2, LR_CHANNEL_BLUE = 4 };

// A change of projection, viewport or target starts a new pass, so one target may have many.
typedef struct lr_pass {
    lr_render_target target;
    // A bit for each lr_output that it writes, as its pipelines' programs do. All but colour are written where depth
    // is, and never blended.
    uint32_t outputs;
    lr_rect region; // It touches nothing outside this. Viewports and scissor boxes count from its corner.
    lr_rect viewport;
    lr_rect needed; // Of the target. Unless its width is 0, nothing reads what the pass leaves outside it.
    // lr_clear_bits. Clearing is limited to the viewport, and ignores the pipelines' masks. Clearing the colour also
    // sets the pass's other outputs to 0.
    uint32_t clear;
    lr_color clear_color;
    float clear_depth;
    int clear_stencil;
    lr_mat4 projection;
    lr_mat4 view;         // Already in the model-view matrices, and yet to be applied to world transforms.
    float depth_range[2]; // The part of the depth buffer's range that it uses. A pipeline's own range lies within it.
    // The buffer holds each depth's distance from 1, where floats are finest, with a sign of the back end's choosing.
    // Everything else here, and in the pipelines, is given as usual: 0 is near and 1 is far.
    bool reversed_depth;
    double usual_near_depth; // The depth at which OpenSceneGraph's near plane lies, if this one's is closer. Else 0.
    float greatest_w;        // Unless it is 0, what has a greater w in clip space is clipped away.
    uint32_t first_batch, batch_count;
    uint32_t first_instance, instance_count;
    float line_scale;        // Multiplies the widths of lines.
    uint8_t locked_channels; // Of the colour, which neither clearing nor drawing changes.
} lr_pass;

enum { LR_MAX_WIDTH = 255 }; // Of points and lines, in pixels.

static inline float lr_line_width_in_pass(const lr_pass *pass, const lr_raster *raster)
{
    return LR_CLAMP(LR_MAX(raster->line_width, 1) * pass->line_scale, 1, LR_MAX_WIDTH);
}

// What a pass leaves of a pipeline's mask.
static inline lr_color_mask lr_color_mask_in_pass(const lr_pass *pass, lr_color_mask mask)
{
    const unsigned locked = pass->locked_channels;
    return (lr_color_mask){mask.r && !(locked & LR_CHANNEL_RED), mask.g && !(locked & LR_CHANNEL_GREEN),
                           mask.b && !(locked & LR_CHANNEL_BLUE), mask.a};
}

// A copy of one of the picture's outputs, with packed rows, that the back end makes before it returns from drawing.
typedef struct lr_readback {
    void *pixels;           // NULL where none is wanted.
    lr_pixel_format format; // The attachment's own, or for colours LR_PIXELS_RGB or LR_PIXELS_RGBA.
    bool top_first;
    bool keeps_attachment; // Otherwise what the attachment holds afterwards is undefined.
} lr_readback;

// Valid until the frame next builds or updates.
typedef struct lr_draw_list {
    double time, time_step; // Seconds. The second is since the previous list.
    uint64_t serial;        // Counts the frame's lists, from 1.
    const lr_pass *passes;
    const lr_batch *batches;
    const lr_batch_state *states;
    const lr_mesh_draw *draws;
    // With `placements`, only the matrices that those name. Otherwise one for each instance.
    const lr_instance *instances;
    const uint32_t *placements;    // For each instance. NULL unless the back end keeps the transforms.
    const uint32_t *ids;           // For each instance. NULL unless some pass writes ids.
    const uint32_t *material_rows; // For each instance. NULL unless some pipeline's materials vary.
    uint32_t pass_count, batch_count, state_count, draw_count, instance_count, matrix_count;
    lr_transform_table transforms;
    lr_material_table materials;
    bool awaited;                 // The back end will be asked to finish it straight away.
    const lr_readback *readbacks; // NULL, or one for each lr_output.
    // The textures that no earlier list used, so that their images can be decoded together.
    lr_texture_record *const *new_textures;
    uint32_t new_texture_count;
} lr_draw_list;

// The viewport or a scissor box, in the target's pixels.
static inline lr_rect lr_rect_in_target(const lr_pass *pass, lr_rect box)
{
    return (lr_rect){(int)LR_MIN((int64_t)box.x + pass->region.x, INT32_MAX),
                     (int)LR_MIN((int64_t)box.y + pass->region.y, INT32_MAX), box.width, box.height};
}

// The depths that the near plane and the far plane get.
typedef struct lr_depth_span {
    double low, high;
} lr_depth_span;

// Where a pipeline's depth range lies in the buffer. It is placed so that its surfaces are in front of the same others
// as with OpenSceneGraph's near plane, which also keeps it where reversed floats are fine.
static inline lr_depth_span lr_depth_range_in_pass(const lr_pass *pass, const lr_depth *depth)
{
    const double scale = pass->depth_range[1] - pass->depth_range[0];
    const double high = pass->depth_range[1] - scale * (1 - pass->usual_near_depth) * (1 - (double)depth->range_far);
    return (lr_depth_span){high - scale * ((double)depth->range_far - depth->range_near), high};
}

// A distance along the line of sight is the quotient of these two planes' values at (x, y, q, 1). The first two count
// the target's pixels from its corner, and q runs from 0 at the far plane to 1 at the near one. Where q is 0 there is
// nothing, or a sky, and the distance is 0.
typedef struct lr_distance_terms {
    float above[4], below[4];
} lr_distance_terms;

lr_distance_terms lr_distance_terms_of(const lr_pass *pass);

// What a user's shader can know of a batch, but for its instances.
static inline lr_moment lr_moment_of(const lr_draw_list *list, const lr_pass *pass, const lr_batch_state *state)
{
    const lr_pipeline *pipeline = state->pipeline->pipeline;
    const lr_depth_span depths = lr_depth_range_in_pass(pass, &pipeline->raster.depth);
    return (lr_moment){&pipeline->settings,
                       &state->environment->values,
                       &pass->projection,
                       &pass->view,
                       list->time,
                       list->time_step,
                       list->serial - 1,
                       .depth_range = {depths.low, depths.high},
                       .height = pass->target.height};
}

// With reversed depth, a unit of polygon offset is this many of a float's steps: more than rounding moves a vertex.
enum { LR_REVERSED_OFFSET_STEPS = 64 };
