// What the parts of the glTF writer share. They report running out of memory through the output, and return indices.
#pragma once

#include "formats/export/surface.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/output.h"
#include "scene/animation/deformer.h"

// A mesh's vertices, written once for all the materials that show them.
typedef struct lr_gltf_shape {
    json_t *primitives; // Without materials. NULL if there is nothing to draw.
    lr_vec3 origin;     // To be added to the positions.
} lr_gltf_shape;

// Where a node that a channel or a skin refers to has been written.
typedef struct lr_gltf_copy {
    const lr_node *node;
    int outer, inner; // The node with its pose or its mesh, and the one with its children.
    bool skinned;
    int skin_root;
    lr_vec3 origin; // Of its mesh.
} lr_gltf_copy;

typedef struct lr_gltf_export {
    lr_walk walk;
    lr_gltf_output output;
    lr_glb_options options;
    bool separate_images;
    json_t *scene;
    json_t *kept; // A list of values that are not part of the file.
    lr_sphere bound;
    LR_LIST(lr_geometry *) geometries;
    LR_LIST(lr_gltf_copy) copies;

    // By hash: what has been written, as an index plus 2, or a shape.
    lr_map shapes, meshes, materials, textures, samplers, images;

    LR_LIST(struct lr_gltf_mover {
        const lr_node *node;
        int index;
    })
    movers; // Transforms that follow paths.
} lr_gltf_export;

// What a map has for a key, or LR_GLTF_UNSEEN. Remembering returns the index.
enum { LR_GLTF_UNSEEN = -2 };
int lr_gltf_recall(const lr_map *map, uint64_t key);
int lr_gltf_remember(lr_gltf_export *export, lr_map *map, uint64_t key, int index);

static inline json_t *lr_gltf_node_at(const lr_gltf_export *export, int index)
{
    return json_array_get(json_object_get(export->output.root, "nodes"), (size_t)index);
}

// Adds a node under another, or for LR_GLTF_NONE to nothing.
int lr_gltf_add_node(lr_gltf_export *export, int parent);

void lr_gltf_set_pose(lr_gltf_export *export, int node, lr_pose pose);

// Gives a node any affine matrix. One that shears takes a second node, so this returns the one for the children.
int lr_gltf_set_matrix(lr_gltf_export *export, int node, const lr_mat4 *matrix);

// LR_GLTF_NONE for a mesh with nothing to draw.
int lr_gltf_export_mesh(lr_gltf_export *export, const lr_stop *stop, lr_vec3 *origin);

// The arrays that a primitive's attributes and targets come from.
typedef struct lr_gltf_vertices {
    const lr_geometry *geometry;
    const uint32_t *sources; // For each vertex that is written, the geometry's. NULL if they are the same.
    const uint32_t *shading; // The same, for its colour and its normal.
    size_t count;
} lr_gltf_vertices;

static inline size_t lr_gltf_source(const uint32_t *sources, size_t vertex)
{
    return sources ? sources[vertex] : vertex;
}

// Gives a primitive's "attributes".
json_t *lr_gltf_export_attributes(lr_gltf_export *export, const lr_gltf_vertices *vertices, const lr_surface *surface);

// The parts of a primitive and of a mesh that a deformer gives.
void lr_gltf_export_influences(lr_gltf_export *export, json_t *attributes, const lr_gltf_vertices *vertices,
                               const lr_skin *skin);
void lr_gltf_export_targets(lr_gltf_export *export, json_t *primitive, const lr_gltf_vertices *vertices,
                            const lr_deformer *deformer);
void lr_gltf_export_morph_weights(lr_gltf_export *export, json_t *mesh, const lr_deformer *deformer);

// Writes the skins and the clips, after the nodes.
void lr_gltf_export_animation(lr_gltf_export *export, lr_node *scene);
void lr_gltf_export_skin(lr_gltf_export *export, const lr_gltf_copy *mesh);

// The node's first copy from an index on, or NULL.
const lr_gltf_copy *lr_gltf_find_copy(const lr_gltf_export *export, const lr_node *node, int from);

int lr_gltf_export_material(lr_gltf_export *export, const lr_surface_material *material);

// Each adds to the node that has been written for the stop.
void lr_gltf_export_light(lr_gltf_export *export, const lr_stop *stop);
void lr_gltf_export_camera(lr_gltf_export *export, const lr_stop *stop);

// The pose of a transform that follows a path, without its pivot.
lr_pose lr_gltf_path_pose(const lr_node *node, double time);
void lr_gltf_export_paths(lr_gltf_export *export);

// Both take over the JSON that they add. An animation without channels is dropped.
void lr_gltf_add_channel(lr_gltf_export *export, json_t *animation, json_t *sampler, int node, const char *target);
void lr_gltf_add_animation(lr_gltf_export *export, json_t *animation, const char *name);
