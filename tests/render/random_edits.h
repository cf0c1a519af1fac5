// A scene that is edited at random, through every kind of edit that the public API has.
#pragma once

#include "draw_lists.h"

// The palette has more colours than get a batch each.
enum { NODES = 48, STATES = 6, MESHES = 5, PALETTE = 24 };

// New children come from later in `nodes`, and a node has few, so there are few paths. The first node is the root.
typedef struct random_graph {
    lr_context *context;
    uint64_t seed;
    lr_node *nodes[NODES];
    lr_state *states[STATES];
    lr_mesh *meshes[MESHES];
    lr_node *palette,
        *morphing; // A group of squares, each with a state of its own, and a mesh node with a morph target.
    lr_image *image, *target;
} random_graph;

random_graph create_random_graph(lr_context *context, uint64_t seed);
void release_random_graph(random_graph *g);

// Makes between one and twelve edits.
void edit_at_random(random_graph *g);

// From above, with a random height, mask and overrides.
test_view random_view(random_graph *g);
