// The limits on what one file may ask for, since shared objects let a few bytes ask for any amount. Saving counts as
// loading does, so that it writes no file which cannot be loaded.
#pragma once

#include <larch/particles.h>

typedef enum lr_osg_expense {
    LR_OSG_FONTS,             // Each costs a search and an atlas.
    LR_OSG_CHARACTERS,        // Each takes over a hundred bytes.
    LR_OSG_ANIMATION_NUMBERS, // Keys, weights and morphs.
    LR_OSG_PARTICLES,
    LR_OSG_EXPENSES,
} lr_osg_expense;

enum { LR_OSG_MOST_PARTICLES = 4 * LR_MAX_PARTICLES, LR_OSG_MOST_EMITTERS = 10000 };
enum { LR_OSG_MOST_SOURCES = 4096 };           // In one emitter.
enum { LR_OSG_GENERATED_ALLOWANCE = 1 << 25 }; // Vertices that shapes and old bindings may expand to in any file.

// The numbers that a channel counts for beside its keys, a deformed vertex, a vertex of a morph, and a weight.
enum { LR_OSG_CHANNEL_COST = 32, LR_OSG_DEFORMED_COST = 8, LR_OSG_MORPH_COST = 6, LR_OSG_WEIGHT_COST = 3 };

typedef struct lr_osg_budget {
    uint64_t spent[LR_OSG_EXPENSES];
} lr_osg_budget;

bool lr_osg_add_expense(lr_osg_budget *budget, lr_osg_expense expense, uint64_t amount, lr_error *error);
