// Views: from a compiled scene, which they only read, to a draw list.
//
// A frame has three steps. Each view is culled, into memory of its own, so that several can be culled at once. The
// caller then flattens the meshes that they found. Last, one planner sorts every view's items into passes.
#pragma once

#include "compiled/compiled.h"
#include "shading/fragments.h"
#include "view/backend.h"
#include <larch/render.h>
#include <larch/tools.h>

// What a view may force on the whole scene. Protected settings resist it.
typedef struct lr_overrides {
    lr_polygon_mode polygon_mode; // 0: the scene's own.
    bool no_lighting, no_textures;
    bool no_headlight;
    bool shadows; // Every light casts them. A scene with none gets a sun.
} lr_overrides;

// As in lr_render_desc.
typedef struct lr_shadow_params {
    lr_vec3 sun;
    double distance, softness, on_unlit;
} lr_shadow_params;

// As in lr_render_desc. All the views of a picture have the same first two.
typedef struct lr_light_params {
    lr_environment_kind built_in;
    lr_image *panorama; // It has pixels.
    double intensity, rotation;
    bool shown;
    double blur, exposure;
    lr_tone_mapping tone_mapping;
} lr_light_params;

// As in lr_render_desc.
typedef struct lr_effects {
    bool ambient_occlusion, depth_peeling, feature_edges, eye_dome;
} lr_effects;

typedef struct lr_markings lr_markings;

typedef struct lr_view_params {
    lr_mat4 view, projection;
    lr_rect viewport;    // Within the frame's picture.
    uint32_t outputs;    // A bit for each lr_output that is wanted.
    bool labels;         // LR_OUTPUT_ID gets labels in place of ids.
    bool flips_normals;  // They are in OpenCV's axes.
    lr_color background; // Unless a clear node gives another.
    bool transparent;    // Clears to (0, 0, 0, 0) whatever the background.
    bool fit_depth;      // Moves the projection's near and far planes to fit what is seen.
    uint32_t mask;
    double lod_scale;     // Multiplies the distances, and divides the sizes, by which LODs choose.
    double small_feature; // Pixels. What is smaller is left out.
    lr_overrides overrides;
    lr_light_params light;
    lr_shadow_params shadows;
    lr_effects effects;
    const lr_node *branch;       // Unless it is NULL, only what lies under it or above it shows.
    bool overlay;                // Keeps the colours, and every other output, that earlier views drew.
    uint8_t locked_channels;     // As in lr_pass.
    double pixel_scale;          // Multiplies the sizes that the scene gives in pixels.
    bool finest_tiles;           // Paged LODs choose the finest children that are loaded, as picking wants.
    const lr_markings *markings; // May be NULL.
} lr_view_params;

typedef struct lr_highlight {
    lr_node **path;
    size_t count;
    lr_highlight_desc desc;
} lr_highlight;

// What a renderer draws over the colours of its scene.
struct lr_markings {
    LR_LIST(lr_highlight) highlights;
    lr_gizmo *gizmos; // The first, or NULL. Each holds the renderer, and is not held by it.
    // Makes their coloured triangles in the view's pixels, or leaves the geometry NULL. Several views may call
    // it at once. False when memory runs out.
    bool (*make_handles)(const lr_gizmo *gizmos, const lr_view_params *view, lr_arena *arena,
                         const lr_geometry **geometry);
};

// OpenSceneGraph's: its background, fitted depth, and small features of 2 pixels. The matrices are the identity.
lr_view_params lr_default_view_params(int width, int height);

// Cameras and visibility ---------------------------------------------------------------------------------------------

// The view's own camera, or a camera node as the view finds it.
typedef struct lr_view_camera {
    lr_mat4 view, projection;
    lr_rect viewport; // From the corner of the view, or of the camera's own images.
    uint32_t mask;
    bool fit_depth;
    double lod_scale;
    double pixel_scale;    // The view's, or 1 where it draws into images.
    const lr_node *branch; // The view's.
    bool mirrored;         // The view's projection flips what it draws, so front faces wind the other way.
} lr_view_camera;

static inline bool lr_rect_contains(lr_rect box, double x, double y)
{
    return x >= box.x && y >= box.y && x < (double)box.x + box.width && y < (double)box.y + box.height;
}

// Whether a node instance lies at or under the node.
bool lr_is_under_node(const lr_compiled *scene, uint32_t index, const lr_node *node);

// Whether it lies there or above, as the lights and cameras do that act on a view's branch. True for NULL.
bool lr_is_on_branch(const lr_compiled *scene, uint32_t index, const lr_node *branch);

// From the space of a node instance's children, or of its mesh, to the camera's eye space. With no camera it leads to
// the space of the camera subtree, and billboards stand unturned.
lr_mat4 lr_model_view(const lr_compiled *scene, const lr_view_camera *camera, uint32_t index);

// The same for a draw instance, once its components have placed it.
lr_mat4 lr_placed_model_view(const lr_compiled *scene, const lr_view_camera *camera, const lr_draw_instance *draw);

// Answers whether visibility conditions hold, and remembers the answers. Zeroed, it is empty.
typedef struct lr_visibility {
    const lr_compiled *scene;
    bool finest_tiles;  // As in lr_view_params.
    bool eyeless;       // Every LOD chooses its finest child, and what is placed in eye space has no effect.
    bool out_of_memory; // An allocation failed, so the answers may be wrong.
    uint32_t serial;    // Grows at each beginning, which outdates the cached answers without clearing them.
    lr_indices answers; // For each condition: twice the serial of its answer, plus 1 if it holds.
    LR_LIST(struct lr_lod_memo) lods;
    LR_LIST(lr_sphere) spheres; // A stack, for finding those of LODs.
} lr_visibility;

// Forgets the answers. False when memory runs out.
bool lr_visibility_begin(lr_visibility *visibility, const lr_compiled *scene);
void lr_visibility_free(lr_context *context, lr_visibility *visibility);

// With no camera, an LOD chooses its finest child. It caches answers, so threads may share only those already cached.
bool lr_is_visible(lr_visibility *visibility, const lr_view_camera *camera, uint32_t mask, uint32_t condition);

// A paged proxy that a view or a ray has reached. Its file is wanted if it has no child.
typedef struct lr_tile_request {
    lr_node *proxy;
    uint32_t outer; // The id of the nearest paged proxy above it, or 0.
    float priority; // Its LOD's measure as a multiple of the threshold that shows it. Higher is more urgent.
} lr_tile_request;

typedef LR_LIST(lr_tile_request) lr_tile_requests;

// For a draw instance with LR_DRAW_PROXY that has been found visible.
lr_tile_request lr_tile_request_for(const lr_visibility *visibility, const lr_draw_instance *draw);

// Culling ------------------------------------------------------------------------------------------------------------

// A view's caches and results. Its memory is kept from frame to frame.
typedef struct lr_view_state lr_view_state;
typedef struct lr_planner lr_planner;

// Valid until the view is next culled.
typedef struct lr_view_findings {
    lr_error error; // Why culling failed.
    lr_view_params params;
    lr_view_camera camera;    // The view's own, with its fitted planes.
    lr_indices unflattened;   // Draw instances, for lr_compiled_flatten.
    lr_indices without_edges; // For lr_compiled_find_edges.
    lr_tile_requests tiles;
} lr_view_findings;

// NULL when memory runs out. Destroy it before the planner that drew it.
lr_view_state *lr_view_state_create(lr_context *context);
void lr_view_state_destroy(lr_view_state *view, lr_planner *planner);

// Finds what the view's cameras and lights see. `backend` says what may be asked of it, and may be NULL.
bool lr_cull_view(lr_view_state *view, const lr_compiled *scene, const lr_view_params *params,
                  const lr_backend *backend);

// Finds only the tiles.
bool lr_find_view_tiles(lr_view_state *view, const lr_compiled *scene, const lr_view_params *params);

const lr_view_findings *lr_findings_of(const lr_view_state *view);

// Planning -----------------------------------------------------------------------------------------------------------

typedef struct lr_picture_params {
    int width, height;
    int samples;                  // More than 1 applies only where nothing but colour is wanted.
    lr_pixel_format color_format; // LR_PIXELS_RGBA or LR_PIXELS_RGBA_FLOAT.
    bool aside; // It has images and views of its own, and leaves the latest other picture to be read and picked.
    const lr_readback *readbacks; // As in lr_draw_list, like the next.
    bool awaited;
} lr_picture_params;

// A planner holds the draw list, and the pipelines and textures that all the views share. NULL when memory runs out.
lr_planner *lr_planner_create(lr_context *context);

// Call it after freeing the compiled scene that it listens to.
void lr_planner_destroy(lr_planner *planner);
lr_compiled_listener lr_planner_listener(lr_planner *planner);

// Has a planner pass on what it hears of the scene to a second one, which has no back end.
void lr_planner_set_follower(lr_planner *planner, lr_planner *follower);

// The back end that is told when records go. It must outlive the planner.
void lr_planner_set_backend(lr_planner *planner, lr_backend *backend);

// Takes views that have been culled, and whose meshes have been flattened. Later ones are drawn over earlier ones.
// NULL when memory runs out.
const lr_draw_list *lr_plan_passes(lr_planner *planner, const lr_compiled *scene, lr_material_table materials,
                                   const lr_picture_params *picture, lr_view_state *const *views, size_t count);

// For segments, in place of culling. The second gives what is in force at a resolved state, in the world's space: the
// environment until the next call, unless its camera is hidden, and a pipeline only if that tests alpha.
bool lr_begin_eyeless_view(lr_view_state *view, const lr_compiled *scene, uint32_t mask);
bool lr_find_eyeless_shading(lr_planner *planner, lr_view_state *view, uint32_t state, lr_part_layout layout,
                             lr_shading *shading);

// Where the latest list's picture goes. An output that no view wanted is NULL.
const lr_render_target *lr_planned_picture(const lr_planner *planner);
uint64_t lr_planned_triangles(const lr_planner *planner);

// NULL if no pipeline or camera uses the image.
lr_texture_record *lr_find_texture(const lr_planner *planner, lr_image *image);

// It changes when an image that is in use is edited.
uint64_t lr_sum_image_versions(const lr_planner *planner);

// Frees the pipelines, and so the textures, of the states that the latest list did not draw and that no tile has used.
void lr_shed_unused_pipelines(lr_planner *planner);
