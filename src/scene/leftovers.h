// What a file said of a node or a state that the scene has no place for. A reader attaches it, and the writer of the
// same format puts it back. It never changes, so any number of nodes may share it.
#pragma once

#include "base/object.h"

// The start of a format's own structure.
typedef struct lr_leftovers {
    lr_object object;
    bool significant;   // More than names and hints: the optimizer must leave its holder in place.
    bool has_user_data; // A writer of another format warns that it is not saved.
} lr_leftovers;

static inline bool lr_leftovers_matter(const lr_leftovers *leftovers) { return leftovers && leftovers->significant; }
