// The component that holds a node's variants.
#pragma once

#include "base/map.h"
#include "scene/node.h"
#include <larch/variants.h>

typedef struct lr_variant {
    char *name;
    lr_state *state; // Held, or NULL.
} lr_variant;

typedef struct lr_variants {
    lr_component component;
    LR_LIST(lr_variant) list;
    lr_table places;  // In the list, plus 1, by name.
    bool is_selected; // The node has one of those states, and its own waits below.
    lr_state *own;    // Held, or NULL.
} lr_variants;

// NULL if the node has none.
lr_variants *lr_variants_of(const lr_node *node);

// NULL if there is none of that name, and if either is NULL.
lr_variant *lr_find_variant(const lr_variants *variants, const char *name);

// Lists the places of the states that a node's variants hold, for what must reach every state in a scene. NULL past the
// last. A place may hold NULL.
lr_state **lr_variant_state_at(const lr_node *node, size_t index);

// The state that the node has in no variant. May be NULL.
lr_state *lr_state_without_variant(const lr_node *node);
