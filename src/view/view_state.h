// The inside of a view: its cameras, what they see, and the lights and shadows that apply.
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "view/view.h"

#define LR_NO_CAMERA UINT32_MAX
#define LR_NO_ENVIRONMENT UINT32_MAX

// Neighbouring entries of an array.
typedef struct lr_span {
    uint32_t first, count;
} lr_span;

// A camera that is not nested owns its passes: it has a target, lights and bins of its own, which the nested cameras
// under it share.
typedef struct lr_camera_state {
    lr_view_camera camera;
    const lr_camera_desc *desc; // NULL for the view's own.
    uint32_t subtree;
    uint32_t outer, owner;   // Cameras: the one that it lies under, and the one whose passes it is drawn in.
    float nearest, farthest; // The depths of the boxes in sight.

    double usual_near_depth; // As in lr_pass.
    // Where depths cannot be reversed, a long range is drawn in two slices. See depth.c.
    double split;      // The depth at which the near one ends, or 0.
    lr_mat4 slices[2]; // The projections of the far one and the near one.

    // Only for an owner.
    lr_span items; // Of the view's order, with those of its nested cameras.
    lr_span shadow_maps;
    bool has_nested;
    bool needs_usual_depths; // Something that it draws or draws into depends on OpenSceneGraph's near plane.
    uint32_t environment;
    // The last node instance that gives each of these, or 0.
    uint32_t lights[LR_MAX_PBR_LIGHTS], planes[LR_MAX_CLIP_PLANES], projectors[LR_MAX_TEXTURE_UNITS], clear;
} lr_camera_state;

// What to cull a camera's subtree for: the camera itself, or a light.
typedef struct lr_cull_query {
    const lr_camera_state *camera;
    const lr_mat4 *to_light; // From eye space. With it, only what casts shadows is found.
    lr_mat4 projection;
    lr_rect viewport;
    double small_feature;
    bool tiles_only;
    float nearest, farthest; // Results: the depths of what was found.
} lr_cull_query;

static inline lr_instance lr_instance_of(const lr_affine *model_view)
{
    lr_instance instance;
    for (int row = 0; row < 3; row++) lr_store4(instance.rows[row], lr_affine_float_row(model_view, row));
    return instance;
}

// A draw instance in sight.
typedef struct lr_item {
    uint32_t draw : 31;
    uint32_t unresolved : 1; // It is in the frustum, but lr_resolve_item has the last word.
    uint32_t state, material;
    uint32_t mesh;      // A mesh slot, or past the last of those a generated mesh.
    uint32_t placement; // As in a draw list. An own matrix is among the view's.
    float nearest, farthest;
} lr_item;

typedef struct lr_view_environment {
    lr_environment_record record;
    lr_environment_key key;
    bool finished;                                              // It has its shadow maps and its key.
    uint8_t casting;                                            // A bit for each light that wants a shadow map.
    uint32_t sources[LR_MAX_LIGHTS];                            // The node instance of each light, or 0.
    uint32_t shadow_maps[LR_MAX_LIGHTS];                        // For each shadowed light, among the view's.
    uint8_t further_numbers[LR_MAX_PBR_LIGHTS - LR_MAX_LIGHTS]; // Of each of the further lights.
    // The environment with only this one's clip planes, for drawing into a shadow map, and which view of a light that
    // is for, from 1.
    uint32_t caster;
    size_t caster_view;
} lr_view_environment;

// Casters that are drawn in one environment.
typedef struct lr_caster_group {
    lr_span items;
    uint32_t environment;
} lr_caster_group;

// A square of a shadow map, which one pass draws.
typedef struct lr_shadow_tile {
    lr_mat4 view, projection;
    lr_span groups; // Of the view's caster groups.
} lr_shadow_tile;

typedef struct lr_shadow_map {
    uint32_t source; // The light's node instance, or 0 for the sun that stands in for the headlight.
    int side;        // Of a tile.
    int columns, rows;
    lr_span tiles; // Of the view's, row by row.
    lr_shadow shadow;
} lr_shadow_map;

// Highlighted items that have one desc, one camera and one environment.
typedef struct lr_highlight_group {
    const lr_highlight_desc *desc;
    uint32_t camera;
    lr_span items;
    uint32_t environments[LR_MARKING_HANDLES]; // For each lr_marking that the desc asks for. Otherwise 0.
} lr_highlight_group;

// Copies of environments, for drawing items again in another way. For each environment, the first of its copies, or 0.
typedef const uint32_t *lr_twins;

// How many transparent surfaces are peeled off at each pixel. The rest are one more layer.
enum { LR_PEELS = 5 };

// The images that a view's effects draw into.
typedef enum lr_view_image {
    LR_VIEW_BEHIND, // What is seen through glass.
    LR_VIEW_DISTANCES,
    LR_VIEW_OCCLUSION,
    LR_VIEW_HALF_BLURRED,
    LR_VIEW_LAYER_BOUNDS, // The first of LR_PEELS.
    LR_VIEW_IMAGES = LR_VIEW_LAYER_BOUNDS + LR_PEELS,
} lr_view_image;

// Candidates that one thread tests: a span of the words that hold their bits, and the items that pass.
typedef struct lr_cull_block {
    lr_span words, items;
    bool has_unresolved;
    float nearest, farthest;
} lr_cull_block;

struct lr_view_state {
    lr_context *context;
    const lr_compiled *scene;
    lr_view_findings findings;
    bool defers_streams;    // The back end can have generated vertices written straight into its buffers.
    bool may_reverse_depth; // The back end and the scene's shaders allow it.
    bool reversed_depth;    // In every pass but those to a camera's depth image.
    lr_visibility visibility;

    LR_LIST(lr_camera_state) cameras; // In depth-first order, after the view's own.
    lr_indices camera_of_subtree;     // LR_NO_CAMERA where it is hidden.

    LR_LIST(lr_item) items;
    LR_LIST(lr_instance) matrices; // It has room for each item's, but only those that depend on the view are written.
    lr_indices order;              // The items that are drawn: for each owner, and then for each shadow map.
    LR_LIST(lr_mesh_slot) generated;
    lr_arena arena;

    LR_LIST(uint64_t) candidates; // A bit for each draw instance.
    LR_LIST(lr_cull_block) blocks;
    bool saw_most[2]; // Of the scene's draw instances, in the latest query for a camera, and for a light.

    LR_LIST(lr_view_environment) environments;
    lr_map scope_environments; // By a scoped node's instance.
    LR_LIST(lr_shadow_map) shadow_maps;
    LR_LIST(lr_shadow_tile) shadow_tiles;
    LR_LIST(lr_caster_group) caster_groups;
    size_t light_views;                          // Counts the spaces in which casters have been grouped.
    LR_LIST(lr_texture_record *) shadow_targets; // For each map. They are kept from frame to frame.
    lr_texture_record *images[LR_VIEW_IMAGES];   // They are kept likewise, for as long as they are used.
    // Each is NULL unless this frame has that effect.
    lr_twins glass_twins, distance_twins, layer_twins, edge_twins;

    LR_LIST(lr_highlight_group) highlight_groups;
    lr_span handles; // Of the order.
    uint32_t handles_environment;
};

// NULL if that camera is hidden.
static inline lr_camera_state *lr_camera_of_subtree(const lr_view_state *view, uint32_t subtree)
{
    uint32_t index = view->camera_of_subtree.items[subtree];
    return index == LR_NO_CAMERA ? NULL : &view->cameras.items[index];
}

// The camera that draws the meshes on a state path.
static inline lr_camera_state *lr_camera_of(const lr_view_state *view, uint32_t state_path)
{
    return lr_camera_of_subtree(view, lr_resolved_state_of(view->scene, state_path)->destination.subtree);
}

static inline bool lr_owns_passes(const lr_view_state *view, uint32_t camera)
{
    return view->cameras.items[camera].owner == camera;
}

static inline bool lr_draws_into_images(const lr_camera_state *owner)
{
    return owner->desc && (owner->desc->color_image || owner->desc->depth_image);
}

// Cameras come in depth-first order, so those under one follow it directly.
static inline bool lr_is_under_camera(const lr_view_state *view, uint32_t camera, uint32_t top)
{
    return camera < view->cameras.count && (camera == top || view->cameras.items[camera].outer >= top);
}

// In place of its world transform.
static inline void lr_give_own_matrix(const lr_view_state *view, lr_item *item, const lr_mat4 *model_view)
{
    const uint32_t index = (uint32_t)(item - view->items.items);
    const lr_affine affine = lr_affine_of(model_view);
    view->matrices.items[index] = lr_instance_of(&affine);
    item->placement = LR_OWN_MATRIX | index;
}

// Its model-view matrix, under a camera whose view matrix is `to_eye`.
static inline lr_instance lr_instance_of_item(const lr_view_state *view, const lr_affine *to_eye, const lr_item *item)
{
    if (item->placement & LR_OWN_MATRIX) return view->matrices.items[item->placement & ~LR_OWN_MATRIX];
    const lr_affine model_view = lr_affine_product(to_eye, &view->scene->world_transforms.items[item->placement]);
    return lr_instance_of(&model_view);
}

// Where w is 1 in clip space.
static inline double lr_pixel_height_of(const lr_view_camera *camera)
{
    return 2 / (hypot(camera->projection.m[1], camera->projection.m[5]) * camera->viewport.height);
}

// These two take a position in the order.
static inline const lr_item *lr_item_at(const lr_view_state *view, size_t position)
{
    return &view->items.items[view->order.items[position]];
}

static inline const lr_resolved_state *lr_state_at(const lr_view_state *view, size_t position)
{
    return &view->scene->resolved_states.items[lr_item_at(view, position)->state];
}

static inline const lr_mesh_slot *lr_item_mesh(const lr_view_state *view, const lr_item *item)
{
    size_t slots = view->scene->meshes.count;
    return item->mesh < slots ? &view->scene->meshes.items[item->mesh] : &view->generated.items[item->mesh - slots];
}

// A function that returns false has run out of memory, unless it filled in the findings' error.

// view.c. Forgets what was found, and finds the cameras.
bool lr_begin_view(lr_view_state *view, const lr_compiled *scene, const lr_view_params *params);

// cameras.c
bool lr_find_cameras(lr_view_state *view);

// model_view.c. OpenSceneGraph's measure of a sphere, in pixels. It is negative behind the eye.
double lr_size_on_screen(const lr_view_camera *camera, const lr_mat4 *model_view, lr_sphere sphere);

// frustum_test.c. Turns the candidates of each block into its items, on all threads.
void lr_test_candidates(lr_view_state *view, const lr_cull_query *query, const lr_mat4 *to_eye);
// The four side planes of a frustum, with unit normals that point inwards, in the space that the matrix projects.
void lr_find_frustum_sides(const lr_mat4 *to_clip, lr_vec4 planes[4]);

// cull.c. Appends what the query finds to the items and to the order.
bool lr_cull(lr_view_state *view, lr_cull_query *query);
// Appends one more.
bool lr_add_item(lr_view_state *view, lr_item item);

// markings.c. It comes last.
bool lr_find_markings(lr_view_state *view);

// feature_edges.c. Fills the findings' `without_edges`.
bool lr_ask_for_edges(lr_view_state *view);

// visible_items.c
// Gives the item a mesh that lasts for this frame.
bool lr_use_generated(lr_view_state *view, const lr_geometry *geometry, lr_item *item);
typedef enum lr_verdict { LR_DRAWN, LR_DRAWN_WITHOUT_DEPTHS, LR_LEFT_OUT, LR_OUT_OF_MEMORY } lr_verdict;
lr_verdict lr_resolve_item(lr_view_state *view, const lr_cull_query *query, lr_item *item);

// depth.c. Fits the cameras' near and far planes, once all have been culled, and chooses how depths are stored.
void lr_fit_depth(lr_view_state *view);

// environments.c
// Gives each owner its environment.
bool lr_light_cameras(lr_view_state *view);
// Adds a copy of an environment, or with LR_NO_ENVIRONMENT an empty one.
bool lr_add_environment(lr_view_state *view, uint32_t original, uint32_t *index);
// Makes it when it is first asked for.
bool lr_environment_for(lr_view_state *view, const lr_destination *destination, uint32_t *index);

// surroundings.c
void lr_surround_camera(const lr_light_params *light, const lr_view_camera *camera, lr_environment *environment);

// shadows.c. Gives the environments of an owner's items their shadow maps and their keys.
bool lr_finish_environments(lr_view_state *view, uint32_t owner);
