// The inside of a planner: the pipelines and textures that views share, and the draw list in the making.
#pragma once

#include "view/view_state.h"

typedef struct lr_pipeline_variant lr_pipeline_variant;

// What is kept for each resolved state.
typedef struct lr_state_memo {
    lr_pipeline_variant *variants;
    uint64_t serial;    // Of the latest list that drew it.
    bool drawn_in_tile; // Its textures then count in the tile's memory, and go with the tile.
    // In the view that is being planned.
    bool regroupable; // Reordering its items can only change which of two coplanar surfaces shows.
    uint32_t environment;
} lr_state_memo;

// A camera node's images. They are held while the node lives, so that what it drew stays while it is hidden.
typedef struct lr_camera_images {
    lr_texture_record *color, *depth, *extra_colors[LR_MAX_EXTRA_COLORS];
} lr_camera_images;

// Neighbouring entries of an order that share a key.
typedef struct lr_run {
    uint32_t key, first, count;
} lr_run;

// Chains the batch states that have one key.
typedef struct lr_batch_state_link {
    uint32_t key, next; // `next` is one more than an index, or 0.
    lr_part_layout layout;
} lr_batch_state_link;

// The surroundings, as they were last needed.
typedef struct lr_prefiltered {
    lr_texture_record *source, *map; // The first is NULL for a built-in panorama.
    uint32_t version;                // Of the source.
    bool is_sky;
    lr_radiance radiance;
} lr_prefiltered;

// One for each polygon mode or none, with and without lighting, and with and without textures.
enum { LR_OVERRIDE_STATES = 4 * 2 * 2 };

struct lr_planner {
    lr_context *context;
    lr_backend *backend;
    lr_planner *follower; // Or NULL.

    lr_program_cache programs;
    LR_LIST(lr_state_memo) states;
    lr_state *override_states[LR_OVERRIDE_STATES]; // Each is made when it is first needed.
    lr_state *depth_sorted_state, *unshaded_state;
    lr_dictionary screen_pipelines; // Records, by their environments' keys.
    lr_prefiltered prefiltered;

    lr_table textures;
    LR_LIST(lr_texture_record *) new_textures;
    LR_LIST(lr_camera_images) camera_images;                // By camera subtree.
    lr_texture_record *picture_outputs[2][LR_OUTPUT_COUNT]; // The second are for pictures that are drawn aside.
    lr_render_target picture;                               // In the latest list.

    // For sorting.
    lr_indices groups;      // By key: one more than the index of its run. All zero between uses.
    lr_indices spare, tags; // For each item: room to reorder it, and the index of its run.
    LR_LIST(lr_run) runs;   // A stack: each grouping adds its own.
    LR_LIST(uint64_t) words;

    LR_LIST(lr_pass) passes;
    LR_LIST(lr_batch) batches;
    LR_LIST(lr_batch_state) batch_states;
    LR_LIST(lr_batch_state_link) links; // One for each batch state.
    lr_indices first_links;             // By lr_batch_key: one more than the index of a link, or 0.
    LR_LIST(lr_mesh_draw) draws;
    uint32_t instance_count;
    LR_LIST(lr_instance) instances;
    lr_indices placements;
    lr_indices ids, material_rows; // For each instance, where the list has them.
    bool has_placements, has_ids, has_material_rows;
    bool is_surrounded; // Some pipeline of the view that is being planned is.
    uint64_t triangles;
    lr_arena arena; // For the list's stippled meshes.
    lr_draw_list list;
};

static inline lr_state_memo *lr_memo_at(const lr_planner *planner, const lr_view_state *view, size_t position)
{
    return &planner->states.items[lr_item_at(view, position)->state];
}

static inline bool lr_share_a_bin(const lr_destination *a, const lr_destination *b)
{
    return !memcmp(a->bins, b->bins, sizeof a->bins);
}

// Items can share a batch if they have one material, or one state whose materials vary.
static inline uint32_t lr_batch_key(const lr_compiled *scene, const lr_item *item)
{
    bool varies = scene->varying_count && scene->resolved_states.items[item->state].materials_vary;
    return varies ? (uint32_t)scene->materials.count + item->state : item->material;
}

static inline size_t lr_batch_key_count(const lr_compiled *scene)
{
    return scene->materials.count + scene->resolved_states.count;
}

// A function that returns false or NULL has run out of memory.

// sort.c
// Puts an owner's items in the order of drawing, and fills in their states' memos.
bool lr_sort_items(lr_planner *planner, lr_view_state *view, const lr_camera_state *owner);
// Only brings equal states and meshes together, for a pass in which order does not matter.
bool lr_group_items(lr_planner *planner, lr_view_state *view, lr_span items);

// batches.c
// Empties the list.
bool lr_begin_batches(lr_planner *planner, const lr_compiled *scene);
bool lr_add_pass(lr_planner *planner, const lr_pass *pass);
// Adds items to the last pass, in one environment, or with LR_NO_ENVIRONMENT in each state's own.
bool lr_add_batches(lr_planner *planner, const lr_view_state *view, lr_span items, uint32_t environment);
// Adds a batch that draws a mesh once, as it stands in eye space.
bool lr_add_lone_batch(lr_planner *planner, lr_batch_state state, lr_mesh_record *mesh);

// screen_passes.c. Adds a pass that fills this one's viewport with colours, by the screen program that the inputs name.
// They are copied.
bool lr_add_screen_pass(lr_planner *planner, lr_view_state *view, lr_pass pass, const lr_environment_record *inputs);
void lr_free_screen_pipelines(lr_planner *planner);

// surroundings.c. The first gives them to the view's environments. The second adds a pass like this one, which shows
// them as that environment would.
bool lr_attach_surroundings(lr_planner *planner, lr_view_state *view);
bool lr_plan_backdrop(lr_planner *planner, lr_view_state *view, const lr_pass *pass, uint32_t environment);

// twins.c. Passes point at environments, so all twins are made before the first is added.
// Makes `count` twins of each environment in which the view's own camera draws surfaces of these kinds, and has each
// edited. It leaves NULL if there are no such surfaces.
typedef void lr_twin_edit_fn(const lr_view_state *view, lr_environment_record *twin, uint32_t number);
bool lr_make_twins(lr_view_state *view, unsigned kinds, uint32_t count, lr_twin_edit_fn *edit, lr_twins *twins);
// Adds sorted items to passes like this one, each in the twin of its environment that has that number. Only the first
// of the passes clears.
bool lr_add_twin_passes(lr_planner *planner, lr_view_state *view, lr_pass pass, lr_span items, lr_twins twins,
                        uint32_t number);
// Lists some of the items of the view's own camera again, at the end of the order.
typedef bool lr_item_filter_fn(const lr_view_state *view, size_t position);
bool lr_relist_items(lr_view_state *view, lr_item_filter_fn *is_wanted, lr_span *listed);

// screen_space.c. Of the view's own camera.
lr_screen_space lr_screen_space_of(const lr_view_state *view);
// The part of the viewport that holds these items, with a margin in pixels. It is never empty, and may be all of it.
lr_rect lr_rect_of_items(const lr_view_state *view, lr_span items, int margin);
// Makes one of the view's images as large as its viewport, divided by `step`, or frees it.
bool lr_keep_view_image(lr_planner *planner, lr_view_state *view, lr_view_image image, bool wanted, int step,
                        lr_pixel_format format);
// A pass like one of the view's own camera, that clears one of its images and draws one output into that.
lr_pass lr_pass_aside(const lr_view_state *view, lr_pass pass, lr_view_image image, lr_output output);
// Suits an environment to such a pass.
void lr_turn_twin_aside(lr_environment_record *twin, lr_output output);

// Each of the following effects is prepared before any pass is added, and planned once the items are sorted. The pass
// is the opening one of the view's own camera. They do nothing for a view that lacks the effect.

// darkening.c: ambient occlusion and eye-dome lighting.
bool lr_prepare_darkening(lr_planner *planner, lr_view_state *view);
bool lr_plan_darkening(lr_planner *planner, lr_view_state *view, lr_pass pass);

// depth_peeling.c. The second also brings each bin's transparent items together, and the third draws such a run.
bool lr_prepare_layers(lr_planner *planner, lr_view_state *view);
bool lr_plan_layer_bounds(lr_planner *planner, lr_view_state *view, lr_pass pass);
bool lr_plan_layers(lr_planner *planner, lr_view_state *view, lr_pass pass, lr_span items);
bool lr_plan_layer_depths(lr_planner *planner, lr_view_state *view, lr_pass pass);

// feature_edges.c
bool lr_prepare_edges(lr_view_state *view);
bool lr_plan_edges(lr_planner *planner, lr_view_state *view, lr_pass pass);

// glass.c
bool lr_prepare_glass(lr_planner *planner, lr_view_state *view);
bool lr_plan_behind_glass(lr_planner *planner, lr_view_state *view, lr_pass pass);

// depth_slices.c. Adds the items of a camera with a split, with passes like the last one for each of its slices.
bool lr_add_sliced_batches(lr_planner *planner, lr_view_state *view, const lr_camera_state *camera, lr_span items,
                           uint32_t environment);

// stipples.c. A transient mesh of one part, as one instance shows it in a pass, with what the pipeline needs to stipple
// it.
lr_mesh_record *lr_stippled_mesh(lr_planner *planner, const lr_pass *pass, const lr_pipeline *pipeline,
                                 const lr_mesh_draw *draw, const lr_instance *instance);

// passes.c
void lr_look_through(lr_pass *pass, const lr_camera_state *camera);
// A pass that covers an image, and as yet clears and draws nothing. The back end supplies its depth.
lr_pass lr_pass_to_image(lr_texture_record *image, lr_output output, lr_depth_format depth_format);
// Adds some of a camera's items to the last pass, or to slices of it. The environment is as for lr_add_batches.
bool lr_add_items(lr_planner *planner, lr_view_state *view, const lr_camera_state *camera, lr_span items,
                  uint32_t environment);

// markings.c. Adds passes like this one, which is one of the owner's.
bool lr_plan_markings(lr_planner *planner, lr_view_state *view, uint32_t owner, lr_pass pass);

// pipelines.c
lr_pipeline_record *lr_pipeline_for(lr_planner *planner, const lr_view_state *view, uint32_t state,
                                    lr_part_layout layout, uint32_t environment);
void lr_free_variants(lr_planner *planner, lr_state_memo *memo);
void lr_free_pipelines(lr_planner *planner);

// textures.c
lr_texture_record *lr_hold_texture(lr_planner *planner, lr_image *const images[6]);
void lr_release_texture(lr_planner *planner, lr_texture_record *record);
// Makes *record that of an image, or NULL for none.
bool lr_use_image(lr_planner *planner, lr_texture_record **record, lr_image *image);
// Makes *record that of an image of the planner's own, unless it already has this size and format.
bool lr_use_attachment(lr_planner *planner, lr_texture_record **record, int width, int height, lr_pixel_format format);
