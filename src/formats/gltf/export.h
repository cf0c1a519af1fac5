// What the parts of the glTF writer share. They report running out of memory through the output, and return indices.
#pragma once

#include "base/dictionary.h"
#include "formats/export/scenes.h"
#include "formats/export/surface.h"
#include "formats/gltf/annotations.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/output.h"
#include "formats/gltf/properties.h"
#include "image/image.h"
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

// What a mesh node adds to a glTF mesh.
typedef struct lr_gltf_part {
    const lr_gltf_shape *shape;
    const json_t *notes;
    json_t *variants;  // KHR_materials_variants's mappings, or NULL. Equal ones have one address.
    intptr_t material; // As wide as the pointers, so that there is no padding to compare.
} lr_gltf_part;

// An image that is to be encoded anew.
typedef struct lr_gltf_recoding {
    lr_image *image; // Retained.
    bool is_color;
    size_t index; // Among the file's images.
    lr_blob *file;
    lr_image_source format;
    lr_error error;
} lr_gltf_recoding;

typedef struct lr_gltf_export {
    lr_walk walk;
    lr_map stand_ins;
    lr_gltf_output output;
    lr_glb_options options;
    bool separate_images;
    bool is_whole_file; // And not a tile's content, whose viewers would show what is hidden.
    json_t *scene;      // The one that is being written.
    int first_node;     // Of that scene: earlier ones belong to other scenes.
    json_t *kept;       // A list of values that are not part of the file.
    lr_sphere bound;
    LR_LIST(lr_geometry *) geometries;
    LR_LIST(lr_gltf_copy) copies;
    LR_LIST(struct lr_gltf_place {
        int parent;
        int level; // From 1.
    })
    places; // Of each node.

    // What has been written, as an index plus 2, or a shape.
    lr_dictionary shapes, meshes, materials, images, skins, texts;
    lr_map notes; // By the address of each annotation that has been parsed, and of each node with named columns.

    // Lists of indices, by the addresses of what channels drive: a state, a light node, a camera node, a node's mask.
    lr_map driven;
    uint64_t clip_scope;    // Among the texts, for the pointers of the clip that is being written.
    lr_dictionary variants; // Their indices, by their names.
    lr_dictionary mappings; // Their lists, by their text.

    lr_map scales; // For lossy output, by each mesh's address: the most that any path to it enlarges it.
    LR_LIST(lr_gltf_recoding) recodings;

    // The glTF mesh that later mesh nodes may still join.
    struct {
        LR_LIST(lr_gltf_part) parts;
        const lr_node *first;
        int node;
    } open_mesh;

    LR_LIST(const lr_other_scenes *) other_scenes;
    lr_map top_nodes; // By address: where earlier scenes have the nodes that they may share with later ones.
    lr_map sources;   // The addresses of the nodes whose file and other scenes have been noted.
    const json_t *file_notes;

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

// Finds or adds an entry. NULL when memory runs out.
lr_map_value *lr_gltf_entry(lr_gltf_export *export, lr_dictionary *dictionary, lr_bytes_key key);
static inline int lr_gltf_index_in(const lr_map_value *entry)
{
    return entry ? (int)entry->number + LR_GLTF_UNSEEN : LR_GLTF_NONE;
}
static inline int lr_gltf_keep_index(lr_map_value *entry, int index)
{
    entry->number = (uint64_t)(index - LR_GLTF_UNSEEN);
    return index;
}

// The same number for equal JSON, to be the scope of a key.
uint64_t lr_gltf_scope_of(lr_gltf_export *export, const json_t *json);

// lr_gltf_append, unless that call has already added an equal value to the list.
int lr_gltf_append_once(lr_gltf_export *export, json_t *owner, const char *list, json_t *value);

// Lends an annotation as JSON. NULL for NULL, and for another format's leftovers.
json_t *lr_gltf_notes(lr_gltf_export *export, const lr_leftovers *annotation);

// Gives an object, and its parts and accessors, the names and extras in its notes. Warns of extras that have no place.
void lr_gltf_apply_notes(lr_gltf_export *export, json_t *object, const json_t *notes);

// Gives a glTF node or scene a node's properties and annotation.
void lr_gltf_export_extras(lr_gltf_export *export, json_t *object, const lr_node *node, bool chooses);

// Notes the copyright, the extras and the other scenes of the file that a node is the root of, if it is.
void lr_gltf_note_source(lr_gltf_export *export, const lr_node *node);
void lr_gltf_apply_file_notes(lr_gltf_export *export);

static inline json_t *lr_gltf_node_at(const lr_gltf_export *export, int index)
{
    return json_array_get(json_object_get(export->output.root, "nodes"), (size_t)index);
}

// Adds a node under another, or for LR_GLTF_NONE to nothing.
int lr_gltf_add_node(lr_gltf_export *export, int parent);

void lr_gltf_set_pose(lr_gltf_export *export, int node, lr_pose pose);

// Gives a node any affine matrix. One that shears takes a second node, so this returns the one for the children.
int lr_gltf_set_matrix(lr_gltf_export *export, int node, const lr_mat4 *matrix);

// The first closes the open mesh, and starts one on a node with the stop's. The second adds the stop's, if it fits.
void lr_gltf_open_mesh(lr_gltf_export *export, const lr_stop *stop, int node);
bool lr_gltf_join_mesh(lr_gltf_export *export, const lr_stop *stop, int node);
void lr_gltf_close_mesh(lr_gltf_export *export);

// Where each TEXCOORD_n comes from: a set of the mesh, or from LR_MAX_TEXCOORDS on, the surface's coordinates, baked.
typedef struct lr_gltf_texcoords {
    uint8_t sources[LR_MAX_TEXCOORDS + LR_SURFACE_MAPS], count;
} lr_gltf_texcoords;

// How a material's map finds its coordinates: a TEXCOORD_n, and KHR_texture_transform.
typedef struct lr_gltf_mapping {
    int set;
    float offset[2], rotation, scale[2];
} lr_gltf_mapping;

// Fills a mapping for each of the surface's coordinates. `all` keeps the sets that no map uses.
lr_gltf_texcoords lr_gltf_plan_texcoords(const lr_exported_surface *surface, const lr_mesh *mesh, bool all,
                                         lr_gltf_mapping mappings[LR_SURFACE_MAPS]);

// NULL for a mesh with nothing to draw.
const lr_gltf_shape *lr_gltf_export_shape(lr_gltf_export *export, const lr_node *node,
                                          const lr_exported_surface *surface, const lr_gltf_texcoords *texcoords);

// The arrays that a primitive's attributes and targets come from.
typedef struct lr_gltf_vertices {
    const lr_geometry *geometry;
    const uint32_t *sources; // For each vertex that is written, the geometry's. NULL if they are the same.
    const uint32_t *shading; // The same, for its colour and its normal.
    size_t count;
    const lr_gltf_texcoords *texcoords;
    const json_t *custom_names; // Of generic arrays, by their numbers. Or NULL.
    lr_gltf_grid grid;          // Of positions, in lossy output.
} lr_gltf_vertices;

static inline size_t lr_gltf_source(const uint32_t *sources, size_t vertex)
{
    return sources ? sources[vertex] : vertex;
}

// Packed and finite. They last for the export.
const float *lr_gltf_gather_positions(lr_gltf_export *export, const lr_gltf_vertices *vertices);

// For lossy output. The first walks a scene, before it is written. The second reorders, and chooses the grid.
bool lr_gltf_measure_scales(lr_gltf_export *export, lr_node *root);
void lr_gltf_prepare_lossy(lr_gltf_export *export, const lr_mesh *mesh, const lr_exported_surface *surface,
                           lr_gltf_vertices *vertices, uint32_t *indices);

// How many bits after the point suit the surface's textures. 0: the coordinates must stay exact.
int lr_gltf_texcoord_bits(const lr_exported_surface *surface);

// Gives a primitive's "attributes".
json_t *lr_gltf_export_attributes(lr_gltf_export *export, const lr_gltf_vertices *vertices,
                                  const lr_exported_surface *surface);

// The name of a generic attribute, which lasts for the export.
const char *lr_gltf_custom_name(lr_gltf_export *export, const lr_gltf_vertices *vertices, lr_attribute attribute);

// Whether one glTF mesh, with one skin and one list of weights, can stand for both. Either may be NULL.
bool lr_gltf_deform_alike(const lr_deformer *a, const lr_deformer *b);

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

// A material that comes from a driven state is shared with no other.
int lr_gltf_export_material(lr_gltf_export *export, const lr_exported_surface *surface,
                            const lr_gltf_mapping mappings[LR_SURFACE_MAPS], const lr_state *driven);

// Before a scene is walked, the first lists its variants in the file. The second lends a mesh's mappings, or gives
// NULL.
void lr_gltf_export_variant_names(lr_gltf_export *export, lr_node *root);
json_t *lr_gltf_export_variants(lr_gltf_export *export, const lr_stop *stop, const lr_gltf_texcoords *texcoords);

// Lends the object that has the path's last key, which is made if need be, and moves the path on to that key.
json_t *lr_gltf_make_path(lr_gltf_output *output, json_t *object, const char **path);
void lr_gltf_set_property(lr_gltf_output *output, json_t *object, const lr_gltf_property *property,
                          const double *values);

// Before a scene is walked, the first finds the states with PBR materials that channels drive. The second gives the one
// that the material of a mesh with the state `own` comes from, or NULL. The third notes where an object was written.
void lr_gltf_find_driven_states(lr_gltf_export *export, lr_node *root);
const lr_state *lr_gltf_driven_state(const lr_gltf_export *export, const lr_state *own, const lr_stop *above);
void lr_gltf_note_driven(lr_gltf_export *export, const void *object, int index);

// For a channel of a colour or of a field.
void lr_gltf_export_pointer(lr_gltf_export *export, json_t *animation, const lr_channel *channel, const json_t *notes);

// The first divides the values by the factor. The second is for visibility.
json_t *lr_gltf_sampler_of(lr_gltf_output *output, lr_channel channel, double factor);
json_t *lr_gltf_switch_sampler_of(lr_gltf_output *output, const lr_channel *channel);

// Whether a glTF file gave the node its visibility, or a channel drives that. Other hidden nodes are left out, since
// programs that lack KHR_node_visibility would show them.
bool lr_gltf_has_visibility(const lr_node *node);
void lr_gltf_export_visibility(lr_gltf_export *export, const lr_node *node, int index);

// Whether the image's own file may stand in glTF.
static inline bool lr_gltf_is_portable(const lr_image *image)
{
    return (image->source == LR_IMAGE_PNG || image->source == LR_IMAGE_JPEG) && !lr_image_has_corrections(image);
}

// If the options change the image, gives an object that must become the file's next image. The second fills those.
json_t *lr_gltf_recode_later(lr_gltf_export *export, lr_image *image, lr_texture_role role);
bool lr_gltf_recode_images(lr_gltf_export *export);
void lr_gltf_free_recodings(lr_gltf_export *export);

// The parts of the options' annex, if they have one. The second gives NULL for an image that is to be embedded.
const char *lr_gltf_annex_attribute(lr_attribute attribute);
json_t *lr_gltf_annex_image(const lr_gltf_export *export, const lr_image *image);
void lr_gltf_annex_primitive(lr_gltf_export *export, const lr_node *node, json_t *primitive);
void lr_gltf_annex_instances(lr_gltf_export *export, const lr_node *node, int index);
void lr_gltf_annex_features(lr_gltf_export *export);

// Whether the node is a camera or a light that is still as its glTF file had it.
bool lr_gltf_is_unchanged_view(lr_gltf_export *export, const lr_node *node);

// Gives a glTF node the camera or the light at a stop, if there is one.
void lr_gltf_export_view(lr_gltf_export *export, const lr_stop *stop, int node);

// The pose of a transform that follows a path, without its pivot.
lr_pose lr_gltf_path_pose(const lr_node *node, double time);
void lr_gltf_export_paths(lr_gltf_export *export);

// Both take over the JSON that they add. The first lends the channel. An animation without channels is dropped.
json_t *lr_gltf_add_channel(lr_gltf_export *export, json_t *animation, json_t *sampler, int node, const char *target);
void lr_gltf_add_animation(lr_gltf_export *export, json_t *animation, const char *name);
