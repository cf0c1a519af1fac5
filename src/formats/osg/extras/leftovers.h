// The fields of a file that the scene has no place for, kept from loading to saving.
//
// Reading a field of a document marks it. Once a node or a state is made, the fields that nothing read are its
// leftovers, and so are those of its parts: arrays, attributes, images, callbacks. A part that the scene did not take
// at all, such as a Multisample, is kept whole. Saving exports the scene as it now is, and then puts the leftovers
// back wherever the export says nothing. What no longer has a place gives a warning.
#pragma once

#include "formats/osg/export/export.h"
#include "formats/osg/import/import.h"

// What saving does with an entry.
typedef enum lr_osg_action {
    LR_OSG_FILL,    // Sets the field, unless the export has.
    LR_OSG_MERGE,   // Adds to a list or a chain of callbacks, and replaces any other value.
    LR_OSG_REFINE,  // Two values follow. If the export gave the first, the second replaces it.
    LR_OSG_DESCEND, // A label and the leftovers of one part follow.
} lr_osg_action;

// Entries lie one after another, each followed by its values. A value is an lr_osg_value and then its items, numbers
// or text, up to a multiple of 8 bytes. In place of an object it points to that object's leftovers.
typedef struct lr_osg_entry {
    _Alignas(8) const lr_osg_field *field;
    uint32_t place; // Of a part: see lr_osg_part_place.
    uint32_t action;
} lr_osg_entry;

typedef struct lr_osg_leftovers {
    lr_leftovers base;
    const char *class_name, *saved_as; // From the class's table.
    lr_image *image;                   // Of an osg::Image that is kept whole.
    uint64_t children;                 // For a class with `makes_children`: their lr_osg_digest_children.
    bool only_hints;                   // Losing them needs no warning.
    uint16_t height;                   // Levels of objects within.
    size_t size, held_count;
    void **held; // References to the leftovers that the entries point to.
    _Alignas(8) uint8_t entries[];
} lr_osg_leftovers;

extern const lr_class lr_osg_leftovers_class;

// Loading ------------------------------------------------------------------------------------------------------------

// An lr_osg_apply_fn each: they give a node or a state the leftovers of the object that it was made from.
bool lr_osg_keep_node_leftovers(lr_osg_import *import, lr_osg_object *object, void *node);
bool lr_osg_keep_state_leftovers(lr_osg_import *import, lr_osg_object *object, void *state);

// For a class's `leave` hook. The first keeps the part of a field that the scene did not take: some items of a list,
// or of a record with nothing in place of the others. The second keeps a field of which the scene holds only an
// approximation, for as long as saving gives that.
void lr_osg_leave(lr_osg_survey *survey, const char *name, lr_osg_value value);
void lr_osg_leave_exact(lr_osg_survey *survey, const char *name, lr_osg_value approximation);
lr_osg_document *lr_osg_document_of(const lr_osg_survey *survey);

// Saving -------------------------------------------------------------------------------------------------------------

// Each puts the leftovers into an object that nothing else shares.
void lr_osg_restore_node(lr_osg_export *export, const lr_node *node, lr_osg_object *object);
void lr_osg_restore_state(lr_osg_export *export, const lr_state *state, lr_osg_object *object);

// Whether the node was made from an object of this class, which must have a `saved_as`.
bool lr_osg_came_as(const lr_node *node, const char *class_name);

// For a node that came as a class with `makes_children`: whether they are still as they were made.
bool lr_osg_has_made_children(const lr_node *node);

// Whether a state is worth saving for its leftovers alone.
bool lr_osg_has_leftovers(const lr_state *state);

// Finding a part again -----------------------------------------------------------------------------------------------

bool lr_osg_is_callback(const lr_osg_object *object);

// Whether the part is known by its class and label, and not by its position among a field's objects.
bool lr_osg_is_unordered(const lr_osg_object *part);

// `item` is the index in the field's outermost list, and `position` counts all the field's objects.
static inline uint32_t lr_osg_part_place(const lr_osg_field *field, const lr_osg_object *part, uint32_t item,
                                         uint32_t position)
{
    return field->indexed ? item : lr_osg_is_unordered(part) ? 0 : position;
}

// What must be the same for an exported part to be the one that was loaded. `list` is the value that holds it.
lr_osg_value lr_osg_part_label(const lr_osg_object *part, lr_osg_value list);

// Changes if the node's children are edited: meshes, or transforms with a mesh each.
uint64_t lr_osg_digest_children(const lr_node *node);

// A texture's image, or its first face or layer. NULL if it has none.
const lr_osg_object *lr_osg_first_image(const lr_osg_object *texture);
