// What belongs to one view: its cameras, what they see, and the draw list in the making. The memory is kept from one
// view to the next.
#pragma once

#include "base/arena.h"
#include "frame/compiled.h"

#define LR_NO_EYE UINT32_MAX
#define LR_NO_ENVIRONMENT UINT32_MAX

// A camera in this view. Those that are not nested are stages: each has its own target, lights and bins.
typedef struct lr_eye {
    const lr_camera_desc *desc; // NULL for the view's own.
    uint32_t layer;
    uint32_t outer, stage; // Eyes.
    lr_mat4 view, projection;
    lr_rect viewport;
    uint32_t mask;
    bool fit_depth;
    double lod_scale;
    // For a stage: the last site that gives each of these, or 0.
    uint32_t lights[LR_MAX_LIGHTS], planes[LR_MAX_CLIP_PLANES], projectors[LR_MAX_TEXTURE_UNITS], clear;
    uint32_t environment;
} lr_eye;

// What to cull a layer for: its own eye, or a light.
typedef struct lr_lens {
    const lr_eye *eye;
    const lr_mat4 *from_eye; // To the light's space, where only what casts shadows is seen. NULL for the eye itself.
    lr_mat4 projection;
    lr_rect viewport;
    double small_feature;
    bool proxies_only;
    float nearest, farthest; // Results: the depths of what was seen.
} lr_lens;

// An occurrence in sight. Its matrix is beside it.
typedef struct lr_item {
    uint32_t occurrence, style;
    uint32_t mesh;    // A slot, or past the last slot a generated mesh.
    uint32_t special; // Not 0 if it has yet to be admitted.
    float nearest, farthest;
} lr_item;

// A proxy that is loaded when seen, and that a view or a ray has reached. It is wanted if it has no child.
typedef struct lr_sighting {
    lr_node *proxy;
    uint32_t outer; // The id of the nearest such proxy above it, or 0.
    float priority; // How many times over its LOD's measure has passed the point at which it is wanted.
} lr_sighting;

// Beside each environment.
typedef struct lr_environment_notes {
    lr_environment_key key;
    uint8_t casting;                 // A bit for each light that wants a shadow map.
    uint32_t sources[LR_MAX_LIGHTS]; // The site of each light, or 0.
    bool finished;                   // It has its shadow maps and its key.
    // The environment that stands for this one in a shadow map, and that map's number, from 1.
    uint32_t caster;
    size_t caster_map;
} lr_environment_notes;

// Neighbouring entries of an order that share a key.
typedef struct lr_run {
    uint32_t key, first, count;
} lr_run;

typedef struct lr_shadow_map {
    lr_texture_record *target;
    uint32_t stage, source; // In this view.
    lr_shadow shadow;
} lr_shadow_map;

struct lr_builder {
    lr_frame_view view;
    bool picking; // Paged LODs then choose their finest children.
    LR_LIST(lr_eye) eyes;

    // The current stage's, followed for a while by a shadow map's.
    LR_LIST(lr_item) items;
    LR_LIST(lr_instance) matrices;
    lr_indices order; // Of the items that are drawn.

    LR_LIST(uint64_t) bits; // One for each occurrence.
    LR_LIST(lr_run) blocks; // Of those bits, and the items made from them.
    lr_indices groups;      // By style, mesh or chain. All zero between uses.
    lr_indices spare, tags; // As long as the order.
    LR_LIST(lr_run) runs;   // A stack: each grouping adds its own.
    lr_indices unflattened; // Meshes.
    LR_LIST(lr_mesh_slot) generated;
    lr_arena arena;
    LR_LIST(lr_sphere) spheres; // A stack, for finding those of LODs.
    bool starved;               // Memory ran out for that, where no failure can be returned.

    LR_LIST(lr_environment) environments;
    LR_LIST(lr_environment_notes) notes;
    LR_LIST(lr_texture_record *) shadow_targets;
    LR_LIST(lr_shadow_map) shadow_maps; // The first `shadow_count` are in use.
    size_t shadow_count;

    LR_LIST(lr_pass) passes;
    LR_LIST(lr_batch) batches;
    LR_LIST(lr_instance) instances;
    lr_indices ids;
    LR_LIST(lr_sighting) sightings;
    uint64_t primitives[3]; // By topology.
    lr_draw_list list;
};

// NULL if the chain's camera is hidden.
static inline lr_eye *lr_eye_of(const lr_frame *frame, uint32_t chain)
{
    uint32_t eye = lr_layer_of(frame, chain)->eye;
    return eye == LR_NO_EYE ? NULL : &frame->builder->eyes.items[eye];
}

// At a position in the order.
static inline lr_style *lr_style_at(const lr_frame *frame, size_t position)
{
    const lr_builder *builder = frame->builder;
    return &frame->scene.styles.items[builder->items.items[builder->order.items[position]].style];
}

static inline lr_mesh_slot *lr_item_mesh(const lr_frame *frame, uint32_t mesh)
{
    size_t slots = frame->scene.meshes.count;
    return mesh < slots ? &frame->scene.meshes.items[mesh] : &frame->builder->generated.items[mesh - slots];
}

// Functions that return false have run out of memory, unless they set the frame's `refused`.

// eyes.c
bool lr_find_eyes(lr_frame *frame);
void lr_fit_depth(lr_mat4 *projection, double nearest, double farthest);

// facing.c
// From the space of a site's children, or of its mesh, to eye space. With no eye, to the layer's, with nothing turned.
lr_mat4 lr_model_view(const lr_frame *frame, const lr_eye *eye, uint32_t site_index);
// The same for an occurrence, once its components have placed it.
lr_mat4 lr_placed_model_view(const lr_frame *frame, const lr_eye *eye, const lr_occurrence *occurrence);
// OpenSceneGraph's measure of a sphere, which is negative behind the eye.
double lr_size_on_screen(const lr_eye *eye, const lr_mat4 *model_view, lr_sphere sphere);

static inline lr_sight lr_sight_of(const lr_frame *frame, const lr_eye *eye, const lr_node *node)
{
    return (lr_sight){node,          &eye->view,  &eye->projection,
                      eye->viewport, frame->time, frame->backend && frame->backend->type->writes_streams};
}

// gates.c
// Answers are kept while the frame's serial stays. With no eye, an LOD chooses its finest child.
bool lr_gate_is_open(lr_frame *frame, const lr_eye *eye, uint32_t mask, uint32_t gate_index);

// cull.c
// Adds what the lens sees to the items and to the order.
bool lr_cull(lr_frame *frame, lr_lens *lens);

// admit.c
typedef enum lr_verdict { LR_DRAWN, LR_DRAWN_WITHOUT_DEPTHS, LR_LEFT_OUT, LR_OUT_OF_MEMORY } lr_verdict;
lr_verdict lr_admit(lr_frame *frame, const lr_lens *lens, lr_item *item);
bool lr_flatten_admitted(lr_frame *frame);
// Its gate must have been asked.
bool lr_sight_proxy(lr_frame *frame, const lr_occurrence *occurrence);

// sort.c
// Puts the order as its stage must draw it, and gives its styles their environments.
bool lr_sort_stage(lr_frame *frame, const lr_eye *stage);
// Only gathers equal styles and meshes, for a pass in which order does not matter.
bool lr_group_items(lr_frame *frame, size_t first);

// environments.c
bool lr_light_stages(lr_frame *frame);
// Adds a copy of an environment, or with LR_NO_ENVIRONMENT an empty one.
bool lr_add_environment(lr_frame *frame, uint32_t original, uint32_t *index);
bool lr_environment_for(lr_frame *frame, const lr_destination *destination, uint32_t *index);

// shadows.c
// Draws the maps that an environment's lights want, unless the stage has them already, and gives it its key.
bool lr_finish_environment(lr_frame *frame, const lr_eye *stage, uint32_t environment);

// batches.c
bool lr_add_pass(lr_frame *frame, lr_pass pass);
// Adds a range of the order to the last pass, in one environment, or with LR_NO_ENVIRONMENT in each style's own.
bool lr_add_batches(lr_frame *frame, size_t first, size_t count, uint32_t environment);

// rays.c
// Takes in any edits first. The eye may be NULL.
bool lr_cast_segments(lr_frame *frame, const lr_eye *eye, uint32_t mask, const lr_segment *segments, size_t count,
                      lr_hit *hits, lr_error *error);

// stages.c
// Finds only the sightings.
bool lr_survey(lr_frame *frame);
const lr_draw_list *lr_build_list(lr_frame *frame);
void lr_free_builder(lr_frame *frame);
