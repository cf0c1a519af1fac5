// The graph. Every node but a mesh node can have children, and any node can have many parents.
//
// A setter for one kind of node refuses the others, and a getter gives them zeros or the identity.
// Each kind's desc can be read back, changed and set again.
#pragma once

#include "mesh.h"
#include "path.h"
#include "state.h"

typedef enum lr_node_kind {
    LR_NODE_GROUP,
    LR_NODE_MESH,
    LR_NODE_TRANSFORM,
    LR_NODE_SWITCH,
    LR_NODE_LOD,
    LR_NODE_SEQUENCE,
    LR_NODE_BILLBOARD,
    LR_NODE_AUTO_TRANSFORM,
    LR_NODE_PROXY,
    LR_NODE_LIGHT,
    LR_NODE_PROJECTOR,
    LR_NODE_CLIP,
    LR_NODE_CLEAR,
    LR_NODE_CAMERA,
} lr_node_kind;

// Graphs nested deeper than this are refused by whatever walks them.
enum { LR_MAX_DEPTH = 2048 };

LR_API lr_node *lr_group_create(lr_context *context);
LR_API lr_node_kind lr_node_kind_of(const lr_node *node);

// "group", "LOD" and so on.
LR_API const char *lr_node_kind_name(lr_node_kind kind);

// Adds a child at the end, or before `index`, and returns it. The caller keeps its own reference. A cycle is refused.
LR_API lr_node *lr_add_child(lr_node *parent, lr_node *child);
LR_API lr_node *lr_insert_child(lr_node *parent, size_t index, lr_node *child);

// The same as lr_add_child, but it takes over the caller's reference, even if it fails, and lends the child. So a new
// node is freed when it is removed: lr_give_child(root, lr_group_create(context)).
LR_API lr_node *lr_give_child(lr_node *parent, lr_node *child);

// Removes the last place at which the node is a child, or the child at an index.
LR_API bool lr_remove_child(lr_node *parent, lr_node *child);
LR_API bool lr_remove_child_at(lr_node *parent, size_t index);

// The child is NULL past the end.
LR_API size_t lr_child_count(const lr_node *node);
LR_API lr_node *lr_child(const lr_node *node, size_t index);

// Flags: what a clone has of its own, beside its nodes.
typedef enum lr_clone_parts {
    LR_CLONE_SHALLOW = 0,
    LR_CLONE_STATES = 1,
    LR_CLONE_MESHES = 2, // Their arrays take no more memory until one of the two is edited.
    LR_CLONE_DEEP = 3,
} lr_clone_parts;

// Copies a node and all under it. What is shared within the subtree is shared alike within the copy. Its clips, skins,
// particles, labels and cameras act on the copy alone, so it always has its own of the states, meshes and render
// targets that those change. Other images, shaders, fonts, paths, callbacks and user pointers are shared.
LR_API lr_node *lr_clone(lr_node *root, lr_clone_parts parts);

// Names are UTF-8, need not be unique, and start as "".
LR_API bool lr_node_set_name(lr_node *node, const char *name);
LR_API const char *lr_node_name(const lr_node *node);

// A node shows, and can be picked, where its mask shares a bit with the view's. It starts with every bit.
LR_API bool lr_node_set_mask(lr_node *node, uint32_t mask);
LR_API uint32_t lr_node_mask(const lr_node *node);

// Off exempts the node and its ancestors from culling, as when a shader moves its vertices.
LR_API bool lr_node_set_culling(lr_node *node, bool on);
LR_API bool lr_node_culling(const lr_node *node);

// The directions from which any of a node's faces can be seen, such as those of a tile on a globe. It is in the space
// of the node's children, or of its mesh.
typedef struct lr_normal_cone {
    lr_vec3 apex, axis;
    double angle;  // Degrees from the axis.
    double radius; // An eye that is nearer than this to the apex always sees the node.
} lr_normal_cone;

// Cluster culling: hides the node from an eye outside the cone. NULL removes it, and is lent for a node with none.
LR_API bool lr_node_set_normal_cone(lr_node *node, const lr_normal_cone *cone);
LR_API const lr_normal_cone *lr_node_normal_cone(const lr_node *node);

// Lends the node's state, which is made if there is none.
LR_API lr_state *lr_node_state(lr_node *node);

// Lends the node's state if it has one.
LR_API lr_state *lr_node_peek_state(const lr_node *node);

// Shares a state with other nodes. NULL removes it.
LR_API bool lr_node_set_state(lr_node *node, lr_state *state);

// A pointer of the program's own, which larch neither follows nor saves.
LR_API bool lr_node_set_user_pointer(lr_node *node, void *pointer);
LR_API void *lr_node_user_pointer(const lr_node *node);

// Named text that files keep as user data. A NULL value removes it; a missing one is NULL.
LR_API bool lr_node_set_property(lr_node *node, const char *name, const char *value);
LR_API const char *lr_node_property(const lr_node *node, const char *name);

// Lists the properties: NULL past the last.
LR_API const char *lr_node_property_name(const lr_node *node, size_t index);

// Called once before each frame, parents first, and may edit the scene. `time` is in seconds. It may release
// the renderer that calls it, but cannot draw or pick with that one. It may pick with an lr_picker.
typedef void (*lr_update_fn)(lr_node *node, double time, void *user);

// Replaces the node's callback. NULL removes it.
LR_API bool lr_node_on_update(lr_node *node, lr_update_fn update, void *user);

// The node's callback, or NULL. `user` receives its pointer, and may be NULL.
LR_API lr_update_fn lr_node_update_callback(const lr_node *node, void **user);

// Shows a mesh.
LR_API lr_node *lr_mesh_node_create(lr_mesh *mesh);
LR_API bool lr_node_set_mesh(lr_node *node, lr_mesh *mesh);

// NULL for a node of any other kind.
LR_API lr_mesh *lr_node_mesh(const lr_node *node);

// Places its children. It starts as the identity, and keeps either a matrix or a pose, whichever was last set.
LR_API lr_node *lr_transform_create(lr_context *context);

// A new transform with this matrix and one child.
LR_API lr_node *lr_place(lr_node *child, lr_mat4 matrix);

// The last row of the matrix must be 0, 0, 0, 1.
LR_API bool lr_transform_set_matrix(lr_node *node, lr_mat4 matrix);
LR_API bool lr_transform_set_pose(lr_node *node, lr_pose pose);

// The pose last set, or the nearest one to the matrix. A path does not change it.
LR_API lr_pose lr_transform_pose(const lr_node *node);

// Each changes one part of the pose.
LR_API bool lr_transform_set_position(lr_node *node, lr_vec3 position);
LR_API bool lr_transform_set_rotation(lr_node *node, lr_quat rotation);
LR_API bool lr_transform_set_scale(lr_node *node, lr_vec3 scale);

// Each gives one part of the pose.
LR_API lr_vec3 lr_transform_position(const lr_node *node);
LR_API lr_quat lr_transform_rotation(const lr_node *node);
LR_API lr_vec3 lr_transform_scale(const lr_node *node);

// The point of the children's space that a pose, or a path, turns and scales about and moves to its position.
LR_API bool lr_transform_set_pivot(lr_node *node, lr_vec3 pivot);
LR_API lr_vec3 lr_transform_pivot(const lr_node *node);

// An absolute transform ignores its parents and the view: its matrix leads straight to eye space.
LR_API bool lr_transform_set_absolute(lr_node *node, bool absolute);
LR_API bool lr_transform_absolute(const lr_node *node);

// From now on the pose at time t is the path's at (t - offset) times speed. A NULL path stops that.
LR_API bool lr_transform_follow(lr_node *node, lr_path *path, double speed, double offset);

typedef struct lr_followed_path {
    lr_path *path; // Lent. NULL if there is none.
    double speed, offset;
} lr_followed_path;

// What the transform was last told to follow.
LR_API lr_followed_path lr_transform_followed_path(const lr_node *node);

// The matrix at a time, which matters only on a path. An auto-transform gives its pose, and other kinds of node
// the identity.
LR_API lr_mat4 lr_transform_matrix(const lr_node *node, double time);

// Shows the children that are on. New ones are.
LR_API lr_node *lr_switch_create(lr_context *context);
LR_API bool lr_switch_set(lr_node *node, size_t child, bool on);
LR_API bool lr_switch_is_on(const lr_node *node, size_t child);

// Turns one child on and the others off.
LR_API bool lr_switch_select(lr_node *node, size_t child);

typedef enum lr_lod_measure {
    LR_LOD_DISTANCE, // From the eye to the centre, in the node's own units.
    LR_LOD_PIXELS,   // A little more than the diameter of the node's sphere on the screen.
} lr_lod_measure;

// Where the sphere of an LOD or a proxy comes from.
typedef enum lr_sphere_source {
    LR_SPHERE_OF_CHILDREN,
    LR_SPHERE_GIVEN, // With a negative radius, only an LOD's centre is given.
    LR_SPHERE_GIVEN_AND_CHILDREN,
} lr_sphere_source;

// Shows each child while min <= measure < max. While a wanted child is a proxy that has not arrived, the nearest
// earlier child that is there stands in.
typedef struct lr_lod_desc {
    lr_lod_measure measure;
    lr_sphere_source sphere_source;
    lr_sphere sphere;
    bool paged; // Its proxies come and go.
} lr_lod_desc;

LR_API lr_lod_desc lr_default_lod_desc(void);
LR_API lr_node *lr_lod_create(lr_context *context, const lr_lod_desc *desc);

// Adds a child with its range, or changes one. A child that was added another way shows at every distance.
LR_API lr_node *lr_lod_add(lr_node *node, lr_node *child, double min, double max);
LR_API bool lr_lod_set_range(lr_node *node, size_t child, double min, double max);

typedef struct lr_range {
    double min, max;
} lr_range;

// Zeros past the last child.
LR_API lr_range lr_lod_range(const lr_node *node, size_t child);

// Shows one child after another, from time 0.
typedef struct lr_sequence_desc {
    lr_loop loop;
    int first, last; // Children, in either order. -1 is the last child.
    int repeats;     // Then it stays on its final child. -1: for ever.
    int still;       // The child shown while it is not playing. -1: none.
    double speed;    // 2 plays twice as fast, and a negative speed backwards.
    bool playing;
    bool clear_at_end; // Shows nothing once the repeats are over.
} lr_sequence_desc;

LR_API lr_sequence_desc lr_default_sequence_desc(void);
LR_API lr_node *lr_sequence_create(lr_context *context, const lr_sequence_desc *desc);

// A child lasts one second unless it is set here.
LR_API bool lr_sequence_set_seconds(lr_node *node, size_t child, double seconds);
LR_API double lr_sequence_seconds(const lr_node *node, size_t child);

// The child shown at a time, or -1.
LR_API int lr_sequence_child_at(const lr_node *node, double time);

typedef enum lr_billboard_mode {
    LR_BILLBOARD_EYE,   // Turns freely, keeping +z up on the screen.
    LR_BILLBOARD_WORLD, // Turns freely, by the shortest way.
    LR_BILLBOARD_AXIS,  // Turns about its axis only.
} lr_billboard_mode;

// Turns each child about a position of its own, so that `normal` faces the eye.
typedef struct lr_billboard_desc {
    lr_billboard_mode mode;
    lr_vec3 axis, normal;
} lr_billboard_desc;

LR_API lr_billboard_desc lr_default_billboard_desc(void);
LR_API lr_node *lr_billboard_create(lr_context *context, const lr_billboard_desc *desc);
LR_API bool lr_billboard_set_position(lr_node *node, size_t child, lr_vec3 position);
LR_API lr_vec3 lr_billboard_position(const lr_node *node, size_t child);

typedef enum lr_auto_rotation {
    LR_AUTO_NO_ROTATION,
    LR_AUTO_TO_SCREEN, // Its xy plane is parallel to the screen.
    LR_AUTO_TO_CAMERA, // Its +z points at the eye.
    LR_AUTO_TO_AXIS,   // As LR_BILLBOARD_AXIS.
} lr_auto_rotation;

// A transform that faces the eye, or keeps its size on the screen, or both.
typedef struct lr_auto_transform_desc {
    lr_pose pose;
    lr_vec3 pivot, axis, normal;
    lr_auto_rotation rotation;
    bool scale_to_screen;        // One unit of the children's space covers one pixel.
    double min_scale, max_scale; // Limits on that scale.
    double transition;           // The share of each limit over which it eases in.
} lr_auto_transform_desc;

LR_API lr_auto_transform_desc lr_default_auto_transform_desc(void);
LR_API lr_node *lr_auto_transform_create(lr_context *context, const lr_auto_transform_desc *desc);

typedef enum lr_proxy_loading {
    LR_PROXY_WITH_FILE, // When the file that holds the proxy is loaded.
    LR_PROXY_WHEN_SEEN, // In the background, when a view first needs it.
    LR_PROXY_NEVER,     // The program adds the child itself.
} lr_proxy_loading;

// Stands for a scene in another file, which becomes its child.
typedef struct lr_proxy_desc {
    const char *file;
    lr_proxy_loading loading;
    lr_sphere_source sphere_source;
    lr_sphere sphere;
} lr_proxy_desc;

LR_API lr_proxy_desc lr_default_proxy_desc(void);
LR_API lr_node *lr_proxy_create(lr_context *context, const lr_proxy_desc *desc);

// What a light, a projector or a clip node acts on.
typedef enum lr_scope {
    LR_SCOPE_SCENE,    // All that its camera draws, except where a state turns its mode off.
    LR_SCOPE_CHILDREN, // Its own children, placed anew for each path that leads to it.
    LR_SCOPE_ENABLED,  // All that its camera draws where a state turns its mode on, as in OpenSceneGraph.
} lr_scope;

// Of several lights with one number, the last wins. Number 0 replaces the headlight. Those from LR_MAX_LIGHTS on shine
// only on PBR materials and on what an environment lights. They cast no shadows, and have no mode to enable them.
enum { LR_MAX_PBR_LIGHTS = 32 };

typedef struct lr_light_desc {
    lr_light light;
    int number;
    lr_scope scope;
    bool absolute; // Placed in eye space, not by its parents.
    bool shadows;
    bool single_map; // A directional light has one shadow map for all that is in sight, in place of cascades.
} lr_light_desc;

LR_API lr_light_desc lr_default_light_desc(void);
LR_API lr_node *lr_light_create(lr_context *context, const lr_light_desc *desc);

// Gives a unit its coordinate generation. Eye-linear planes are in the node's space, and move with it.
typedef struct lr_projector_desc {
    lr_texgen texgen;
    int unit;
    lr_scope scope;
    bool absolute;
} lr_projector_desc;

LR_API lr_projector_desc lr_default_projector_desc(void);
LR_API lr_node *lr_projector_create(lr_context *context, const lr_projector_desc *desc);

// Cuts away what lies on the negative side of its planes, which are in the node's space.
typedef struct lr_clip_desc {
    lr_vec4 planes[LR_MAX_CLIP_PLANES];
    uint32_t used; // Bit n: planes[n] is in use.
    lr_scope scope;
    bool absolute;
    bool caps;          // Closes the solids that it cuts open. It needs LR_SCOPE_CHILDREN, and must not be absolute.
    lr_color cap_color; // Mixed by its alpha into each solid's own colour. It starts as a quarter of white.
} lr_clip_desc;

LR_API lr_clip_desc lr_default_clip_desc(void);
LR_API lr_node *lr_clip_create(lr_context *context, const lr_clip_desc *desc);

// Flags, with OpenGL's numbers.
typedef enum lr_clear_bits { LR_CLEAR_DEPTH = 0x100, LR_CLEAR_STENCIL = 0x400, LR_CLEAR_COLOR = 0x4000 } lr_clear_bits;

// Sets the background of the camera that draws it.
typedef struct lr_clear_desc {
    lr_color color;
    uint32_t buffers; // lr_clear_bits.
} lr_clear_desc;

LR_API lr_node *lr_background_create(lr_context *context, lr_color color);

typedef enum lr_camera_order {
    LR_CAMERA_BEFORE, // A pass of its own, before the enclosing one.
    LR_CAMERA_NESTED, // Within the enclosing pass: only the matrices and the viewport change.
    LR_CAMERA_AFTER,
} lr_camera_order;

enum { LR_MAX_EXTRA_COLORS = 7 };

// Draws its children with matrices of its own, on the screen or into images.
typedef struct lr_camera_desc {
    lr_mat4 view, projection;
    bool absolute;    // Otherwise both matrices are applied before those in force.
    bool apply_after; // If it is not absolute: they are applied after those in force.
    bool keep_view;   // Ignores `view`: only the projection changes.
    bool pixels;      // Ignores `projection`: x and y count the viewport's pixels, and z runs from -1 to 1.
    lr_vec2 anchor;   // With `pixels`: where the origin is, from (0, 0) at lower left to (1, 1) at upper right.
    bool fit_depth;   // Moves the near and far planes to fit what is seen.
    lr_camera_order order;
    int order_number; // Among the cameras with the same order, ascending.
    lr_rect viewport; // With no width: the whole image, or the enclosing viewport.
    lr_clear_desc clear;
    double clear_depth;
    int clear_stencil;
    uint32_t mask;                       // Narrows the view's mask.
    lr_image *color_image, *depth_image; // From lr_image_create_target. With neither, it draws on the screen.
    // For a shader's outputs from 1 on. They follow `color_image` with no gap, and have its size.
    lr_image *extra_color_images[LR_MAX_EXTRA_COLORS];
} lr_camera_desc;

// Absolute, after the enclosing pass, clearing depth only.
LR_API lr_camera_desc lr_default_camera_desc(void);
LR_API lr_node *lr_camera_create(lr_context *context, const lr_camera_desc *desc);

// Lends the desc of a node of the given kind: an lr_lod_desc for LR_NODE_LOD, and so on. NULL for another kind.
LR_API const void *lr_node_desc(const lr_node *node, lr_node_kind kind);

// Copies a new desc into a node of the given kind. With another kind's desc, the call does not compile.
LR_API bool(lr_node_set_desc)(lr_node *node, lr_node_kind kind, const void *desc);
