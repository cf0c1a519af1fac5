// Turns a document into a scene. Each class's way there is a hook in its table: see schema.h.
//
// Whatever the functions here give is lent until the import ends, and is the same for every use of one object. NULL
// means that there is none, or that `failed` is set and the error filled.
#pragma once

#include "formats/format.h"
#include "formats/osg/document/budget.h"
#include "formats/osg/document/values.h"
#include "scene/node.h"

// Gives the scene, with one reference. Refuses cycles, and a root that is no node.
lr_node *lr_osg_import_scene(lr_reader *reader, lr_osg_document *document, lr_osg_object *root);

// For the formats that may be compressed. The document may point into `unpacked`, so both live until the scene is made.
typedef lr_osg_object *lr_osg_parse_fn(lr_reader *reader, lr_osg_document *document, lr_byte_list *unpacked);
lr_node *lr_osg_parse_and_import(lr_reader *reader, lr_osg_parse_fn *parse);

// Returns false as the hooks do.
typedef bool (*lr_osg_apply_fn)(lr_osg_import *import, lr_osg_object *object, void *target);

typedef struct lr_osg_deferred {
    lr_osg_apply_fn run;
    lr_osg_object *object;
    void *target;
} lr_osg_deferred;

struct lr_osg_import {
    lr_reader *reader;
    lr_context *context;
    lr_osg_document *document;
    bool failed;
    bool has_shadowed_scene;
    uint64_t repeated_texels;          // In bytes: what arrays take beyond one copy of each image.
    bool (*after_walk)(lr_node *root); // A hook may set it. It runs after the deferred functions.
    lr_map notes;                      // For the hooks' own use, keyed by the address of anything of theirs.

    uint64_t generated;
    lr_osg_budget budget;
    LR_LIST(void *) kept;
    LR_LIST(lr_blob *) blobs;
    LR_LIST(lr_osg_deferred) deferred;
    lr_map states;       // The latest with each hash, whose entries an equal one can share.
    int unknown_nesting; // The reader's nesting at the innermost object of an unknown class that is being made, or 0.
    lr_dictionary fonts; // By name.
    lr_dictionary properties; // The names of those of nodes that have many, in the scope of each node.

    // For collecting leftovers.
    lr_byte_list entries;
    LR_LIST(void *) held;
    lr_dictionary leftovers; // By class and entries.
    lr_map surveys;          // Those of shared parts, by the parts' addresses.
    lr_map copies;           // Of whole objects, by their addresses.
};

// What `apply` is given for a state attribute, a uniform, and a callback of any of those or of a state set.
typedef struct lr_osg_state_target {
    lr_state *state;
    lr_node *node; // The first that has this state.
    int unit, priority;
} lr_osg_state_target;

// Each fails the whole import, and returns false. The last is for a service of the reader that has filled the error.
LR_PRINTF(3, 4) bool lr_osg_import_fail(lr_osg_import *import, lr_error_code code, const char *format, ...);
bool lr_osg_import_fail_memory(lr_osg_import *import);
static inline bool lr_osg_import_failed(lr_osg_import *import) { return !(import->failed = true); }

// Takes the result of a call that edits the scene. A refused value becomes a warning that names the object's class,
// and running out of memory a failure. Returns whether the import goes on.
bool lr_osg_check(lr_osg_import *import, const lr_osg_object *object, bool accepted);

// Counts vertices, or other data by its size, that are made beyond those in the file, since a few bytes can ask for any
// number of them. Fails past a limit.
bool lr_osg_generate(lr_osg_import *import, uint64_t count);

// Counts towards one of the limits on a file. Fails past it.
bool lr_osg_spend(lr_osg_import *import, lr_osg_expense expense, uint64_t amount);

// Takes over a reference to a larch object until the import ends, and returns the object. NULL is passed through.
void *lr_osg_keep(lr_osg_import *import, void *reference);

// Runs a function once the whole scene is made, in the order of the requests.
bool lr_osg_defer(lr_osg_import *import, lr_osg_apply_fn run, lr_osg_object *object, void *target);

// Warns, once for each class, if the object's class is unknown or has a `loss`.
void lr_osg_note_loss(lr_osg_import *import, const lr_osg_object *object);

// Runs `keep` now, or after the functions that were deferred since there were `deferred`: those may read more fields.
bool lr_osg_when_read(lr_osg_import *import, size_t deferred, lr_osg_apply_fn keep, lr_osg_object *object,
                      void *target);

// Runs the object's `apply` hook, if it has one. The second runs those of a state's callbacks.
bool lr_osg_apply(lr_osg_import *import, lr_osg_object *object, void *target);
bool lr_osg_apply_callbacks(lr_osg_import *import, lr_osg_object *object, lr_osg_state_target *target);

lr_node *lr_osg_import_node(lr_osg_import *import, lr_osg_object *object);

// For a hook that needs its node's children to be there. On failure it releases the node and gives NULL.
lr_node *lr_osg_with_children(lr_osg_import *import, lr_osg_object *object, lr_node *node);

// Gives the node if `accepted`. Otherwise releases it, and gives NULL.
lr_node *lr_osg_unless_refused(lr_node *node, bool accepted);

// Gives `node` the state of an osg::StateSet, which may be NULL. Each state set gives a state of its own.
bool lr_osg_import_state(lr_osg_import *import, lr_osg_object *state_set, lr_node *node);

// Gives the target's state one setting, with the target's priority.
bool lr_osg_put_setting(const lr_osg_state_target *target, lr_setting setting, int index, const void *value);

lr_image *lr_osg_import_image(lr_osg_import *import, lr_osg_object *object);

// The image that a camera draws into, for an osg::Texture or an osg::Image. It takes this size if it has none.
lr_image *lr_osg_import_target(lr_osg_import *import, lr_osg_object *object, lr_rect viewport, bool depth);

// The targets for the six faces of a TextureCubeMap. NULL if it has images of its own, or no size.
lr_image *const *lr_osg_import_cube_target(lr_osg_import *import, lr_osg_object *cube, lr_rect viewport, bool depth);

// Gives a new reference to a new mesh, from any class with an osg::Geometry's fields. `origins` may be NULL. If
// vertices had to be repeated, it gets each one's index in the file's array, for the caller to free, and else NULL.
lr_mesh *lr_osg_make_mesh(lr_osg_import *import, lr_osg_object *geometry, uint32_t **origins);

// A mesh node that takes over the reference to the mesh, which may be NULL.
lr_node *lr_osg_mesh_node(lr_mesh *mesh);

// A view of an array's numbers, which may be unaligned. No data for any other object.
lr_array lr_osg_array_view(const lr_osg_object *array);
