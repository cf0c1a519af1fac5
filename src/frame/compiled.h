// The inside of a frame: the scene unrolled into flat arrays of records, which name each other by index.
//
// A site is one path to a node. It inherits three things from its parent, each of which few nodes change:
//   a space, the matrix to the nearest anchor (a camera, a billboard, an auto-transform or an absolute transform);
//   a gate, the innermost condition on which it shows (a switch, an LOD, a sequence or a mask);
//   a chain, the states, cameras and scoped lights above it, which resolves to an interned style.
// A site of a mesh node has an occurrence, which holds all that a view reads. Views never walk the sites.
#pragma once

#include "base/error.h"
#include "base/map.h"
#include "frame/affine.h"
#include "frame/frame.h"
#include "frame/slots.h"
#include "scene/node.h"
#include "spatial/mesh_hierarchy.h"

// What decides the records that a site has. If an edit changes these, the site is compiled again.
typedef enum lr_traits {
    LR_TRAIT_MASKED = 1, // It stays once it is set, so that a mask can be toggled cheaply.
    LR_TRAIT_PATH = 2,
    LR_TRAIT_ABSOLUTE = 4,
    LR_TRAIT_LIVE = 8,        // A component wants updates.
    LR_TRAIT_SCOPED = 16,     // A light, a projector or a clip node that acts on its children.
    LR_TRAIT_CAMERA = 32,     // One that draws.
    LR_TRAIT_DEFERRED = 64,   // A proxy that is loaded when it is seen.
    LR_TRAIT_OWN_SPACE = 128, // A transform, or a mesh whose positions are doubles.
} lr_traits;

typedef enum lr_site_flags {
    LR_SITE_ANCHORED = 1, // Its space leads to an anchor that is not its camera.
    LR_SITE_ANIMATED = 2, // It or an ancestor follows a path.
    LR_SITE_SEEN = 4,     // For a moment, while a roster is tidied.
    LR_SITE_PAGED = 128,  // It is inside a deferred proxy.
    // What the edits have left to do.
    LR_SITE_CHILDREN = 8, // Its children changed, and those that are 0 are yet to be compiled.
    LR_SITE_REPLACE = 16,
    LR_SITE_REFRESH = 32,
    LR_SITE_MOVE = 64,
} lr_site_flags;

// Site 0 has no node, and its only child is the root's.
typedef struct lr_site {
    lr_node *node;  // Held once for all of its sites.
    uint64_t order; // Ascends as a walk would reach the sites, with gaps for new ones.
    union {
        uint32_t only; // While the capacity is 0.
        uint32_t *many;
    } children;
    uint32_t child_count;
    uint32_t parent;
    lr_neighbours twins;         // The node's other sites.
    uint32_t space, gate, chain; // Those in force inside it.
    uint32_t record;             // An occurrence, a detail, a layer or a track, by its kind.
    uint8_t kind, traits, flags;
    uint8_t capacity_bits; // `many` has room for two to this power.
    uint32_t depth : 15;
    uint32_t has_features : 1; // Its meshes have its sphere.
} lr_site;

typedef enum lr_occurrence_flags {
    LR_OCCURRENCE_ANCHORED = 1,  // Its matrix depends on the view.
    LR_OCCURRENCE_GENERATED = 2, // By a component, for each view.
    LR_OCCURRENCE_PROXY = 4,     // It draws nothing, and tells the pager that a proxy is in sight.
    LR_OCCURRENCE_UNCULLED = 8,
    LR_OCCURRENCE_LOOSE = 16,    // It has no box in its layer's space, so every view considers it.
    LR_OCCURRENCE_PLACED = 32,   // Likewise.
    LR_OCCURRENCE_ARRIVING = 64, // It is not yet in its layer's hierarchy.
    LR_OCCURRENCE_UNSEEN = 128,  // No view has made sure that its mesh is flattened.
} lr_occurrence_flags;

// One cache line. The box and the sphere are in the mesh's space, and an empty box has a negative extent.
typedef struct lr_occurrence {
    float center[3];
    uint32_t site;
    float extent[3];
    uint32_t space;
    float feature[4]; // The sphere of the node that holds the mesh, by which it may be too small to draw.
    uint32_t flags, chain, mesh;
    uint32_t gate; // In a free occurrence, the next free one.
} lr_occurrence;

// The condition on which one site shows: its parent's choice and its own mask, and then its parent gate.
typedef struct lr_gate {
    lr_slot slot;
    uint64_t serial; // Of the view that `open` is known for.
    bool open;
    bool sighted; // Its proxy, by one of the current rays.
    uint32_t site, child_index, parent;
} lr_gate;

// An LOD's sphere and its measure in the current view.
typedef struct lr_detail {
    lr_sphere sphere;
    bool known, animated;
    double time; // At which the sphere was found.
    double measure;
    uint64_t serial;
} lr_detail;

// A transform that follows a path, and has no ancestor that does. It copies what finds the path's keys, so that they
// can be fetched well before they are needed.
typedef struct lr_track {
    const lr_path_key *keys; // NULL unless the path alone makes the matrix: no pivot, no inverse, several keys.
    double offset, speed, first, period;
    uint32_t site, space, outer_space, key_count;
    uint8_t loop;
    bool known;  // False after an edit at or under the site, until the rest is read again.
    bool nested; // There are more spaces under it.
    uint32_t unused;
} lr_track;

// A sequence of states from the root. OpenSceneGraph draws what shares one together, which fixes the order of ties.
typedef struct lr_chain {
    lr_state *state; // The last. Held once for all of its chains. NULL for a camera or a scope.
    uint32_t site;   // Of that camera or scope.
    uint32_t style, parent, first_child;
    lr_neighbours siblings, twins;
    uint32_t references;
    uint32_t environment; // A scope's, in the view whose serial ends like this one.
    uint32_t serial;
} lr_chain;

// Bins nested deeper than this are drawn with the bin around them.
enum { LR_BIN_DEPTH = 8 };

// Where a style is drawn. It has no padding.
typedef struct lr_destination {
    uint32_t layer;
    uint32_t scope; // The site of the innermost node that lights, projects on or clips its children, or 0.
    // The numbers of the nested bins, with 1 added unless they are negative, and then zeros: so they sort as drawn.
    int32_t bins[LR_BIN_DEPTH];
    uint32_t sort; // An lr_bin_sort.
} lr_destination;

typedef struct lr_variant lr_variant;

// Resolved state, interned.
typedef struct lr_style {
    lr_settings settings;
    lr_variant *variants; // Its pipelines.
    uint64_t key;         // In the frame's map.
    lr_destination destination;
    uint32_t references;
    bool has_shader, reads_clock, casts_shadow, receives_shadow, idle;
    // In the latest list that drew it.
    uint64_t serial;
    bool regroupable, drawn_in_tile;
    uint32_t environment;
} lr_style;

// What a pipeline needs to know of a part of a geometry. It has no padding.
typedef struct lr_part_layout {
    uint32_t present, constant;
    uint16_t topology, projective;
} lr_part_layout;

// A mesh, interned. What batches need of its geometry is copied here, to save them the cache misses.
typedef struct lr_mesh_slot {
    lr_mesh *mesh;
    lr_mesh_record *record;       // NULL until it is first needed.
    lr_mesh_hierarchy *hierarchy; // Likewise, for rays.
    lr_part_layout layout;        // The first part's, as is the count of primitives.
    uint32_t part_count, primitives;
    bool edited, reshaped; // Since the last update. If not reshaped, only the values of its vertices changed.
    bool idle, queued;
    atomic_bool ready_for_rays;
    uint32_t first_user; // An occurrence.
} lr_mesh_slot;

typedef LR_LIST(uint32_t) lr_indices;

// What one camera draws, in that camera's space. Layer 1 is the view's own.
typedef struct lr_layer {
    lr_hierarchy hierarchy;
    lr_indices loose, arrivals;    // Occurrences. Arrivals may have gone again.
    lr_texture_record *targets[2]; // Colour and depth.
    uint32_t site, count;          // The count is of the hierarchy's leaves.
    uint64_t wear;                 // Grows as edits spoil the hierarchy, until building it again pays.
    bool stale;                    // Its leaves' boxes are out of date.
    uint32_t eye;                  // Among the current view's, or LR_NO_EYE.
} lr_layer;

enum { LR_ROOT_LAYER = 1, LR_ROOT_CHAIN = 1 };

typedef enum lr_roster_kind {
    LR_ROSTER_LIVE,
    LR_ROSTER_POSITIONAL, // Lights, projectors, clip and clear nodes that act on a whole stage.
    LR_ROSTER_CAMERAS,
    LR_ROSTER_SEQUENCES,
    LR_ROSTER_COUNT,
} lr_roster_kind;

// Sites of one sort. After an update each is there once, in order.
typedef struct lr_roster {
    lr_indices sites;
    bool untidy;
} lr_roster;

// All that is compiled from the scene. Zeroed, it is empty.
typedef struct lr_compiled {
    LR_SLOTS(lr_site) sites;
    LR_SLOTS(lr_affine) spaces; // Space 0 is the identity.
    LR_SLOTS(lr_occurrence) occurrences;
    LR_SLOTS(lr_gate) gates;
    LR_SLOTS(lr_detail) details;
    LR_SLOTS(lr_track) tracks;
    LR_SLOTS(lr_chain) chains;
    LR_SLOTS(lr_style) styles;
    LR_SLOTS(lr_mesh_slot) meshes;
    LR_SLOTS(lr_layer) layers;

    // Beside the occurrences.
    LR_LIST(lr_float_box) boxes; // In the layer's space.
    lr_indices links;            // To a lane of the layer's hierarchy, or into its loose list.
    LR_LIST(struct { lr_neighbours of_mesh; }) sharers;

    lr_indices by_object; // By an object's id: a node's first site, a state's first chain, or a mesh's slot.
    lr_map chain_map, style_map;
    lr_roster rosters[LR_ROSTER_COUNT];
    lr_indices callers; // The first site of each live node.

    // Work left by edits. A site or a state may be listed twice, or have gone.
    lr_indices edited_sites, edited_meshes;
    lr_indices edited_states;            // Their ids.
    lr_indices idle_styles, idle_meshes; // Those that lost their last user. Each has room for all.
    size_t fixed_churn; // Sites that came or went outside any deferred proxy, since the pager last looked.
    size_t proxy_count; // Of those that are loaded when seen.
    size_t moves;       // Occurrences moved in this update.
    bool unbounded;     // The boxes are out of date, and views must do without them.
    size_t repeats;     // Sites of nodes that had one already, since paths were last counted.
    size_t shader_count, clock_count; // Styles with a user's shader, and with one that reads the time.
    LR_LIST(uint64_t) words;          // For sorting.
} lr_compiled;

typedef struct lr_builder lr_builder;
typedef struct lr_pager lr_pager;

struct lr_frame {
    lr_context *context;
    lr_node *root;
    lr_backend *backend;
    lr_change_reader reader;
    lr_compiled scene;
    bool compiled;      // False before the first update, and after a failure.
    bool refused;       // The failure was a limit, which lr_last_error explains, and not a want of memory.
    bool edited_unseen; // Edits were taken in after the last list was built.
    double time;
    uint64_t serial; // Of the current view.
    lr_program_cache programs;
    lr_overrides overrides;  // Those that the pipelines were made with.
    lr_state *forced;        // The same, as settings.
    lr_state *sorted;        // What a far-to-near bin sets.
    uint64_t image_versions; // Their sum when a list was last built.
    lr_map textures;
    LR_LIST(lr_texture_record *) new_textures;
    LR_LIST(lr_component *) workers;
    lr_builder *builder;
    lr_pager *pager; // NULL until the scene has something to page.
    lr_frame_statistics statistics;
};

static inline lr_site *lr_site_at(const lr_frame *frame, uint32_t site) { return &frame->scene.sites.items[site]; }

static inline uint32_t *lr_site_children(lr_site *site)
{
    return site->capacity_bits ? site->children.many : &site->children.only;
}

// Other than a camera.
static inline bool lr_is_anchor(const lr_site *site)
{
    return site->kind == LR_NODE_BILLBOARD || site->kind == LR_NODE_AUTO_TRANSFORM || site->traits & LR_TRAIT_ABSOLUTE;
}

static inline lr_style *lr_style_of(const lr_frame *frame, uint32_t chain)
{
    return &frame->scene.styles.items[frame->scene.chains.items[chain].style];
}

static inline lr_layer *lr_layer_of(const lr_frame *frame, uint32_t chain)
{
    return &frame->scene.layers.items[lr_style_of(frame, chain)->destination.layer];
}

// An object's entry in `by_object`, which is made if need be. NULL when memory runs out.
uint32_t *lr_entry_for(lr_frame *frame, const void *object);

// Functions that return false or 0 leave the compiled scene fit only to be cleared.

// frame.c
// Reports the failure, and has the next update start afresh. Returns false.
bool lr_frame_fail(lr_frame *frame, lr_error *error);

// sites.c
uint8_t lr_traits_of(const lr_node *node);
bool lr_reserve_site_children(lr_frame *frame, lr_site *site, size_t count);
bool lr_compile_child(lr_frame *frame, uint32_t parent, uint32_t child_index);
void lr_remove_site(lr_frame *frame, uint32_t site_index);

// order.c
void lr_number_children(lr_frame *frame, uint32_t parent, uint32_t first, uint32_t count);
uint32_t lr_index_in_parent(const lr_frame *frame, uint32_t site_index);
bool lr_enrol(lr_frame *frame, uint32_t site);
void lr_withdraw(lr_frame *frame, uint32_t site);
bool lr_tidy_rosters(lr_frame *frame);
// Sorts words by the orders of the sites that `site_of` finds for their low halves.
void lr_sort_by_order(const lr_frame *frame, uint64_t *words, uint64_t *spare, size_t count,
                      uint32_t (*site_of)(const lr_frame *frame, uint32_t value));

// edits.c
bool lr_absorb_edits(lr_frame *frame);

// clear.c
void lr_clear_compiled(lr_frame *frame);

// spaces.c
void lr_compute_space(lr_frame *frame, uint32_t site_index);
bool lr_move_site(lr_frame *frame, uint32_t site_index);
// With `in_bulk` it touches nothing outside the subtree, and leaves the hierarchies to be refitted.
bool lr_move_children(lr_frame *frame, uint32_t site_index, bool in_bulk);

// tracks.c
bool lr_follow_paths(lr_frame *frame);
bool lr_paths_are_moving(const lr_frame *frame);
// Ends `unbounded`. The layers must then be settled.
void lr_bound_everything(lr_frame *frame);

// occurrences.c
bool lr_add_occurrence(lr_frame *frame, uint32_t site);
bool lr_refresh_occurrence(lr_frame *frame, uint32_t site);
void lr_remove_occurrence(lr_frame *frame, uint32_t occurrence_index);
void lr_size_features(lr_frame *frame, uint32_t parent_index);
void lr_bound_occurrence(lr_frame *frame, uint32_t occurrence_index);

// layers.c
bool lr_layer_add(lr_frame *frame, uint32_t occurrence_index);
void lr_layer_remove(lr_frame *frame, uint32_t occurrence_index);
bool lr_layer_move(lr_frame *frame, uint32_t occurrence_index);
// Whether refitting every hierarchy costs less than moving this many leaves one by one.
bool lr_is_bulk(const lr_frame *frame, size_t moves);
void lr_mark_layers_stale(lr_frame *frame, size_t moves);
// A hierarchy is built again once it has had `patience` moves for each leaf.
bool lr_settle_layers(lr_frame *frame, double patience);
// Culling suffers little from a worn hierarchy, so it can wait until building costs a few percent of the moves.
enum { LR_CULLING_PATIENCE = 128 };
void lr_free_layer(lr_frame *frame, uint32_t layer_index);

// styles.c
bool lr_start_chains(lr_frame *frame);
uint32_t lr_extend_chain(lr_frame *frame, uint32_t parent, lr_state *state, uint32_t site);
void lr_release_chain(lr_frame *frame, uint32_t chain_index);
bool lr_restyle(lr_frame *frame, uint32_t chain_index);
void lr_free_style(lr_frame *frame, uint32_t style_index);

// meshes.c
uint32_t lr_intern_mesh(lr_frame *frame, lr_mesh *mesh);
// Threads may do these two to different slots at once.
bool lr_flatten_mesh(lr_frame *frame, lr_mesh_slot *slot);
bool lr_refresh_mesh(lr_frame *frame, lr_mesh_slot *slot);
void lr_free_mesh(lr_frame *frame, uint32_t mesh_index);
void lr_describe_mesh(lr_mesh_slot *slot);

static inline lr_vec3 lr_mesh_origin(const lr_mesh_slot *slot)
{
    return slot->record ? slot->record->geometry->origin : (lr_vec3){0, 0, 0};
}

static inline uint32_t lr_primitives_in(const lr_part *part) { return part->index_count / (part->topology + 1); }

// pipelines.c
lr_pipeline_record *lr_pipeline_for(lr_frame *frame, lr_style *style, lr_part_layout layout,
                                    const lr_environment_key *environment);
void lr_free_variants(lr_frame *frame, lr_style *style);
bool lr_set_overrides(lr_frame *frame, const lr_overrides *overrides);

// textures.c
lr_texture_record *lr_hold_texture(lr_frame *frame, lr_image *const images[6]);
lr_texture_record *lr_find_texture(const lr_frame *frame, lr_image *image);
void lr_release_texture(lr_frame *frame, lr_texture_record *record);
// Makes *record that of an image, or NULL for none.
bool lr_set_target(lr_frame *frame, lr_texture_record **record, lr_image *image);
uint64_t lr_sum_image_versions(const lr_frame *frame);

// components.c
bool lr_run_components(lr_frame *frame);
bool lr_components_are_moving(const lr_frame *frame);
