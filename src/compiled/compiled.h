// The compiled scene: the graph unrolled into flat arrays of records, and kept up to date from the context's log of
// edits. It knows no viewpoint, so any number of views can read it at once.
//
// Records name each other by index, and index 0 means none. A node instance is one path from the root to a node. It
// inherits three things from its parent, each of which few nodes change:
//   a world transform;
//   a visibility condition, the innermost switch, LOD, sequence or mask that can hide it;
//   a state path, the states and cameras above it, which lead to a resolved state and a material.
// An instance of a mesh node also has a draw instance, which holds all that culling reads.
#pragma once

#include "base/changes.h"
#include "base/map.h"
#include "base/slots.h"
#include "compiled/records.h"
#include "math/affine.h"
#include "scene/node.h"
#include "spatial/cross_section.h"
#include "spatial/feature_edges.h"
#include "spatial/mesh_hierarchy.h"

// The properties of a node that decide which records it has. If an edit changes one, the node is compiled again.
typedef enum lr_traits {
    LR_TRAIT_MASKED = 1,   // It has had a mask or a normal cone. The bit stays set, so that toggling a mask is cheap.
    LR_TRAIT_PATH = 2,     // A transform that follows an animation path.
    LR_TRAIT_ABSOLUTE = 4, // A transform that places its children in eye space.
    LR_TRAIT_LIVE = 8,     // One of its components runs in every update.
    LR_TRAIT_SCOPED = 16,  // A light, a projector or a clip node that acts on its children alone.
    LR_TRAIT_CAMERA = 32,  // A camera that draws its children, and not a stored viewpoint.
    LR_TRAIT_PAGED = 64,   // A proxy whose file is loaded when it comes into sight.
    LR_TRAIT_OWN_TRANSFORM = 128, // A transform, or a mesh of doubles, which is drawn relative to its own origin.
} lr_traits;

typedef enum lr_instance_flags {
    LR_INSTANCE_VIEW_DEPENDENT = 1, // It is, or lies under, a node for which lr_depends_on_view holds.
    LR_INSTANCE_ANIMATED = 2,       // It or an ancestor follows an animation path.
    LR_INSTANCE_IN_TILE = 4,        // It lies under a paged proxy.
    LR_INSTANCE_LISTED = 8,         // Scratch, for finding the first instance of each live node.
    // What edits.c must still do for it, once the log has been replayed.
    LR_PENDING_CHILDREN = 16, // Its children changed. Those that are 0 are yet to be compiled.
    LR_PENDING_REPLACE = 32,  // Compile it again, with its descendants.
    LR_PENDING_REFRESH = 64,  // Read its node's desc or mesh again.
    LR_PENDING_MOVE = 128,    // Compute the world transforms and boxes at and under it again.
} lr_instance_flags;

// Instance 0 has no node, and its only child is the root's instance.
typedef struct lr_node_instance {
    lr_node *node;  // All the instances of a node share one reference to it.
    uint64_t order; // Ascends in depth-first order, with gaps for instances that are added later.
    union {
        uint32_t only; // While `capacity_bits` is 0.
        uint32_t *many;
    } children;
    uint32_t child_count;
    uint32_t parent;
    lr_neighbours same_node;               // Links the instances of one node.
    uint32_t world, condition, state_path; // Those that apply to its mesh or its children.
    uint32_t record;                       // By its kind: a draw instance, an LOD, a camera subtree or a follower.
    uint8_t kind, traits, flags;           // An lr_node_kind, lr_traits and lr_instance_flags.
    uint8_t capacity_bits;                 // `many` has room for two to this power.
    uint32_t depth : 15;
    uint32_t has_feature_sphere : 1; // Its meshes are culled together as one small feature.
    uint32_t is_in_scaled_model : 1, is_above_unscaled_model : 1; // See normal_metrics.c.
} lr_node_instance;

typedef enum lr_draw_flags {
    LR_DRAW_VIEW_DEPENDENT = 1, // As LR_INSTANCE_VIEW_DEPENDENT.
    LR_DRAW_GENERATED = 2,      // A component makes its geometry for each view, as for particles.
    LR_DRAW_PLACED = 4,         // A component changes its matrix for each view, as for text that faces the screen.
    LR_DRAW_PROXY = 8,          // It draws nothing, and stands for a paged proxy, so that culling finds those in sight.
    LR_DRAW_UNCULLED = 16,      // It is drawn even outside the frustum.
    LR_DRAW_UNBOUNDED = 32,     // It has no fixed box, so it stays out of the hierarchy and every view tests it.
    LR_DRAW_PENDING = 64,       // It waits to be inserted in the hierarchy.
    LR_DRAW_UNFLATTENED = 128,  // Its mesh may have no record yet. See lr_compiled_flatten.
} lr_draw_flags;

// One cache line. The box and the sphere are in the mesh's space, and an empty box has a negative extent.
typedef struct lr_draw_instance {
    float center[3];
    uint32_t instance; // Its node instance.
    float extent[3];
    uint32_t world;
    float feature[4]; // The sphere that small-feature culling measures: that of the node which holds the mesh.
    uint32_t flags, state_path, mesh;
    uint32_t condition;
} lr_draw_instance;

// A node instance shows if its parent node chooses it, its mask meets the view's, and the parent condition holds.
typedef struct lr_visibility_condition {
    lr_slot slot; // What the parent node holds for this child: a switch's value, an LOD's range or a billboard's place.
    uint32_t instance, child_index, parent;
} lr_visibility_condition;

// Each view caches an LOD's bounding sphere. An edit at or under the LOD changes the version, which outdates those.
typedef struct lr_lod_instance {
    uint64_t version;
} lr_lod_instance;

// A transform that follows an animation path, and has no ancestor that does. It holds copies of what locates the
// path's keys, so that they can be prefetched.
typedef struct lr_path_follower {
    const lr_path_key *keys; // NULL unless the path alone makes the matrix: no pivot, no inverse, several keys.
    double offset, speed, first, period;
    uint32_t instance, world, outer_world, key_count;
    uint8_t loop;
    bool known;         // False from an edit at or under the node until the copies are made again.
    bool nested;        // There are more transforms under it.
    uint32_t next_free; // Where LR_SLOTS links a freed record, whose other fields must stay zero.
} lr_path_follower;

// A sequence of states, cameras and scoped nodes from the root. OpenSceneGraph draws the meshes of one state path
// together, and pictures depend on that order.
typedef struct lr_state_path {
    uint32_t resolved, material;
    uint32_t edge_material; // The material slot, and so the resolved state, in which its edges are drawn. Or 0.
    lr_state *state;        // The last step, if that is a state. All the paths that end in it share one reference.
    uint32_t instance;      // The last step, if that is a camera or a scoped node.
    uint32_t parent, first_child;
    lr_neighbours siblings, same_state;
    uint32_t references;
} lr_state_path;

// Bins nested deeper than this are drawn with the bin around them.
enum { LR_BIN_DEPTH = 8 };

// Where a resolved state's meshes are drawn. It has no padding.
typedef struct lr_destination {
    uint32_t subtree;
    uint32_t scope; // The innermost node instance with LR_TRAIT_SCOPED, or 0.
    // The numbers of the nested bins, with 1 added unless they are negative, and then zeros: so they sort as drawn.
    int32_t bins[LR_BIN_DEPTH];
    uint16_t sort;       // An lr_bin_sort.
    uint16_t edges_pass; // 1 for the second drawing of meshes that have LR_SETTING_EDGES.
} lr_destination;

// How a state's surfaces take part in the effects of a view. Flags.
typedef enum lr_surface_kind {
    LR_SURFACE_SOLID = 1,       // It hides what lies behind it.
    LR_SURFACE_GLASS = 2,       // It is drawn as if it did, and shows that in its own colours.
    LR_SURFACE_TRANSPARENT = 4, // It is blended, in a bin that is sorted from far to near.
    LR_SURFACE_OTHER = 8,       // Such as a sky, or what lies under a camera node.
    LR_SURFACE_ANY = 15,
} lr_surface_kind;

// All the settings in force at a mesh, after inheritance. It is interned, and serves all the state paths that differ
// only in their materials' values.
typedef struct lr_resolved_state {
    lr_settings settings; // Of any material among them, only the traits count. Its values are in the material table.
    uint64_t hash;
    lr_destination destination;
    uint32_t material_count;
    bool materials_vary; // It has so many that each instance should look up its own, and not each batch.
    bool has_shader, wants_opengl, reads_clock, casts_shadow, receives_shadow;
    bool blends_linearly, transmits; // See lr_blends_linearly.
    bool needs_usual_depths;         // It cannot be drawn with reversed depth or in slices. See view/depth.c.
    bool idle;                       // It is in `idle_states`.
    uint8_t kind;                    // An lr_surface_kind.
    uint32_t next_free;              // Where LR_SLOTS links a freed record, whose other fields must stay zero.
} lr_resolved_state;

// The material of one resolved state, interned. Its index is its row in the material table.
typedef struct lr_material_slot {
    lr_entry *entry; // Held. NULL for the default material.
    uint32_t references, resolved;
} lr_material_slot;

// A mesh, interned. What batching needs of its geometry is copied here, to save the cache misses.
typedef struct lr_mesh_slot {
    lr_mesh *mesh;
    lr_mesh_record *record; // NULL until the mesh is first drawn or hit.
    lr_part_layout layout;  // The first part's, as is the count of primitives.
    uint32_t part_count, primitives;
    bool edited, reshaped; // Since the last update. If not reshaped, only the values of its vertices changed.
    bool idle, queued;     // It is in `idle_meshes`, or in `unflattened`.
    uint32_t first_user;   // A draw instance.
    lr_mesh_hierarchy *_Atomic hierarchies[3]; // For each lr_topology. NULL until a query first needs it.
    lr_feature_edges *edges;                   // NULL until a view first draws them.
} lr_mesh_slot;

// The face that closes a draw instance where one clip plane cuts it. See caps.c.
typedef struct lr_cap {
    struct lr_cap *next;          // Of the same draw instance.
    lr_mesh_hierarchy *hierarchy; // NULL where the cut encloses nothing.
    const lr_geometry *geometry;  // In the mesh's space. Only with a hierarchy.
    // What it was made from, with no padding. The plane is in the mesh's space. Caps that are equal up to the colour
    // are a group, whose meshes may be the faces of one solid.
    lr_vec4 plane;
    uint32_t world, condition, plane_number;
    lr_color color;
    uint32_t mesh, mesh_version;

    uint32_t draw;
    uint32_t group_size;
    bool wanted, is_cut;
    float uniform_values[LR_GENERIC0 + 1][4];
    lr_cross_section section;
    lr_arena arena;
} lr_cap;

typedef LR_LIST(uint32_t) lr_indices;

// The draw instances under one camera node, less those under cameras inside it. The first is the root's.
typedef struct lr_camera_subtree {
    lr_hierarchy hierarchy;
    lr_indices unbounded;
    lr_indices pending;       // Some may have been removed since.
    uint32_t instance, count; // The camera's node instance, and the number of the hierarchy's leaves.
    uint64_t degradation;     // Grows as edits make the hierarchy worse, until building it again pays.
    bool stale;               // Its leaves' boxes are out of date.
    uint32_t next_free;       // Where LR_SLOTS links a freed record, whose other fields must stay zero.
} lr_camera_subtree;

enum { LR_ROOT_SUBTREE = 1, LR_ROOT_STATE_PATH = 1 };

// The kinds of node that a frame must find without walking the graph.
typedef enum lr_list_kind {
    LR_LIVE_NODES,
    LR_POSITIONAL_NODES, // Lights, projectors, clip and clear nodes that are not scoped.
    LR_CAMERA_NODES,
    LR_SEQUENCE_NODES,
    LR_SCOPED_CLIP_NODES,
    LR_LIST_KINDS,
} lr_list_kind;

// After an update it holds each node instance of its kind once, in depth-first order.
typedef struct lr_instance_list {
    lr_indices instances;
    bool unsorted;
} lr_instance_list;

// Told of each record just before it is freed or rewritten, so that what was cached for it can go too.
typedef struct lr_compiled_listener {
    void (*mesh_freed)(void *user, lr_mesh_record *record);
    void (*mesh_edited)(void *user, lr_mesh_record *record);
    void (*state_freed)(void *user, uint32_t resolved);
    void (*subtree_freed)(void *user, uint32_t subtree);
    void *user;
} lr_compiled_listener;

typedef struct lr_compiled {
    lr_context *context;
    lr_node *root;
    lr_compiled_listener listener;
    lr_change_reader reader;
    double time;
    uint64_t version;            // Grows whenever edits are taken in.
    size_t outer_depth;          // Ids belong to the scene that lies this many first children down from the root.
    uint64_t turn, shares_since; // As in lr_tick.
    uint64_t transform_serial;   // See lr_transform_table.

    // What follows is zero in an empty scene.
    bool valid;   // False before the first update, and after a failure.
    bool refused; // The failure was a limit, which lr_last_error explains, and not a want of memory.
    LR_SLOTS(lr_node_instance) node_instances;
    LR_SLOTS(lr_draw_instance) draw_instances;
    // Each leads to the space of the nearest camera or view-dependent node above. The first is the identity.
    LR_SLOTS(lr_affine) world_transforms;
    LR_LIST(_Atomic uint64_t) transform_serials; // For each block of them.
    LR_SLOTS(lr_visibility_condition) conditions;
    LR_SLOTS(lr_lod_instance) lods;
    LR_SLOTS(lr_path_follower) followers;
    LR_SLOTS(lr_state_path) state_paths;
    LR_SLOTS(lr_resolved_state) resolved_states;
    LR_SLOTS(lr_material_slot) materials;
    LR_SLOTS(lr_mesh_slot) meshes;
    LR_SLOTS(lr_camera_subtree) subtrees;

    // For each draw instance.
    LR_LIST(lr_float_box) boxes; // In its camera subtree's space.
    lr_indices links;            // To its leaf in the hierarchy, or to its place in the `unbounded` list.
    LR_LIST(struct { lr_neighbours of_mesh; }) sharers; // Links those that draw one mesh.
    // So much moves that `boxes` and the hierarchies are not kept up, and views must test every draw instance.
    bool boxes_stale;

    // For each draw instance, after lr_compiled_identify. An id of 0 is yet to be found.
    lr_indices ids, labels;
    size_t identified;  // No draw instance before this one lacks its id.
    lr_map draws_by_id; // Only those whose id is not their index.
    uint32_t id_root;   // The serial of the node whose table they come from.

    LR_LIST(lr_cap *) caps;
    lr_map caps_by_draw;
    uint64_t caps_version; // This and the next are the scene's, when those were last brought up to date.
    double caps_time;
    bool mesh_was_freed; // Since then, so another may have its slot.

    LR_LIST(lr_material_row) material_rows;
    lr_indices changed_materials; // Rows. Once it is as long as the table, it gives way to the flag.
    bool all_materials_changed;

    lr_indices by_object; // By an object's id: a node's first instance, a state's first path, or a mesh's slot.
    lr_map state_path_map;
    lr_state *metric_states[32]; // Held. The latest that normal_metrics.c has made, by hash.
    lr_table state_table, material_table;
    lr_instance_list lists[LR_LIST_KINDS];
    lr_indices live_nodes; // The first instance of each.

    // The work that edits have left. An index may be listed twice, or its record have gone.
    lr_indices edited_instances, edited_meshes;
    lr_indices edited_states;            // Their objects' ids.
    lr_indices idle_states, idle_meshes; // Those that lost their last user. Each list has room for all.

    size_t proxy_count, scope_count;           // Of instances with LR_TRAIT_PAGED, and with LR_TRAIT_SCOPED.
    size_t varying_count;                      // Of resolved states whose materials vary.
    size_t shader_count, clock_count;          // Of those with a user's shader, and with one that reads the time.
    size_t opengl_shader_count;                // With a shader that the CPU back end may be unable to run.
    size_t edges_count;                        // Of those that draw edges.
    size_t linear_blend_count, transmit_count; // Of those with each trait.
    size_t usual_depth_count;                  // Of those that need the usual depths.
    size_t changes_outside_tiles;              // How many node instances have come or gone there.
    size_t moves;                              // Draw instances that have moved in this update.
    size_t repeats;                            // Further instances of shared nodes, made in this update.

    // Scratch.
    LR_LIST(uint64_t) words;
    LR_LIST(lr_entry *) merged;
    LR_LIST(lr_component *) workers; // The components whose `work` runs on the threads.
    lr_indices unflattened;
} lr_compiled;

// Editing ------------------------------------------------------------------------------------------------------------
// One thread does these, while no view reads. After a failure the scene is not valid, and the next update compiles it
// afresh.

// Holds a reference to the root, and compiles it at the first update. The scene must stay at its address.
void lr_compiled_init(lr_compiled *scene, lr_node *root, lr_compiled_listener listener);
void lr_compiled_free(lr_compiled *scene);

// See lr_frame_share_callbacks.
void lr_share_callbacks(lr_compiled *scene);

typedef enum lr_update_kind {
    LR_UPDATE_FRAME,
    LR_UPDATE_PICKING, // Shares one run of each user's callback with a frame at the same time.
    LR_UPDATE_EDITS,   // At the time of the last update: nothing advances, and skins follow what was edited since.
} lr_update_kind;

// Takes in the edits, runs the components, and moves what follows an animation path.
bool lr_compiled_update(lr_compiled *scene, lr_update_kind kind, double time);

// Only takes in the edits.
bool lr_compiled_refresh(lr_compiled *scene);

// The same, and leaves the hierarchies fit for so many rays, and the draw instances identified.
bool lr_compiled_prepare_for_rays(lr_compiled *scene, size_t ray_count);

// Gives the meshes of these draw instances their records. This waits for culling, since many are never seen.
bool lr_compiled_flatten(lr_compiled *scene, const uint32_t *draws, size_t count);
// The same, and finds their feature edges too.
bool lr_compiled_find_edges(lr_compiled *scene, const uint32_t *draws, size_t count);

// Gives a mesh its record and one of its hierarchies, unless it has them. Threads may do so for different meshes at
// once.
const lr_mesh_hierarchy *lr_compiled_mesh_hierarchy(lr_compiled *scene, uint32_t mesh, lr_topology topology);

// Gives every draw instance its id and its label. Until something wants those, they cost nothing.
bool lr_compiled_identify(lr_compiled *scene);

// The table, with the rows that were written since the last call.
lr_material_table lr_compiled_take_materials(lr_compiled *scene);

// Reading ------------------------------------------------------------------------------------------------------------

// Whether another update could change anything: something is animated, or was edited.
bool lr_compiled_is_moving(const lr_compiled *scene);

// Whether the node was in the scene at the last update.
bool lr_compiled_has_node(const lr_compiled *scene, const lr_node *node);

// One of the node's instances, from which `same_node` leads to the others. 0 if it has none.
uint32_t lr_first_instance_of(const lr_compiled *scene, const lr_node *node);

// 0 for an id that no draw instance has.
uint32_t lr_draw_with_id(const lr_compiled *scene, uint32_t id);

// Writes the nodes from the root to the mesh node with this id, if `capacity` is enough, and returns how many there
// are, or 0 for an unknown id.
size_t lr_compiled_node_path(const lr_compiled *scene, uint32_t id, lr_node **path, size_t capacity);

// The same for a node instance.
size_t lr_instance_path(const lr_compiled *scene, uint32_t index, lr_node **path, size_t capacity);

// Steps through the instances of a path's last node that are reached through all of it. It starts and ends with 0.
uint32_t lr_next_instance_on(const lr_compiled *scene, lr_node *const *path, size_t count, uint32_t after);

// The first of a draw instance's, or NULL.
static inline const lr_cap *lr_caps_of(const lr_compiled *scene, uint32_t draw)
{
    const lr_map_value *first = scene->caps.count ? lr_map_find(&scene->caps_by_draw, draw) : NULL;
    return first ? first->pointer : NULL;
}

// Sorts words into the depth-first order of the node instances that `instance_of` finds for their low halves.
typedef uint32_t lr_instance_fn(const void *user, uint32_t value);
void lr_sort_depth_first(const lr_compiled *scene, uint64_t *words, uint64_t *spare, size_t count,
                         lr_instance_fn *instance_of, const void *user);

uint8_t lr_traits_of(const lr_node *node);

// Copies the layout and the counts from the slot's record.
void lr_describe_mesh(lr_mesh_slot *slot);

static inline const lr_node_instance *lr_node_instance_at(const lr_compiled *scene, uint32_t index)
{
    return &scene->node_instances.items[index];
}

static inline const lr_draw_instance *lr_draw_instance_at(const lr_compiled *scene, uint32_t index)
{
    return &scene->draw_instances.items[index];
}

static inline lr_transform_table lr_transforms_of(const lr_compiled *scene)
{
    return (lr_transform_table){scene->world_transforms.items, scene->transform_serials.items,
                                (uint32_t)scene->world_transforms.count, scene->transform_serial};
}

static inline const uint32_t *lr_instance_children(const lr_node_instance *instance)
{
    return instance->capacity_bits ? instance->children.many : &instance->children.only;
}

static inline const lr_resolved_state *lr_resolved_state_of(const lr_compiled *scene, uint32_t state_path)
{
    return &scene->resolved_states.items[scene->state_paths.items[state_path].resolved];
}

// The world transforms under such a node start afresh, and each view works out the matrix that leads on from there.
static inline bool lr_depends_on_view(const lr_node_instance *instance)
{
    return instance->kind == LR_NODE_BILLBOARD || instance->kind == LR_NODE_AUTO_TRANSFORM ||
           instance->traits & LR_TRAIT_ABSOLUTE;
}

static inline uint32_t lr_primitives_in(const lr_part *part) { return part->index_count / (part->topology + 1); }
