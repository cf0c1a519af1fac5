// One timing of one feature at one size, in a process of its own.
#pragma once

#include <larch/larch.h>

typedef struct trial {
    lr_context *context;
    size_t size;
    const char *variant; // The feature's own word, such as a suffix.
    const char *folder;  // Empty, and removed afterwards.
    lr_render_desc render;
    double started, milliseconds;
    unsigned short dice[3];
} trial;

// A list ends with an empty one.
typedef struct feature {
    const char *name, *variant;
    const char *unit; // What the size counts.
    size_t usual;
    void (*run)(trial *run);
} feature;

extern const feature SCENE_FEATURES[], FILE_FEATURES[], OPERATION_FEATURES[], COMMAND_FEATURES[];

// The time between these is the trial's, divided by `repeats`.
void start_clock(trial *run);
void stop_clock(trial *run, int repeats);

// Ends the trial's process, with the reason, unless the call succeeded. `error` may be NULL.
void must(const trial *run, bool succeeded, const lr_error *error);

bool is_variant(const trial *run, const char *variant);
double between(trial *run, double low, double high);

// In the trial's folder. The text lasts until the fourth call after this one.
const char *file_named(const trial *run, const char *name, const char *suffix);

// A transform over `shape`, somewhere on a square field that has room for the trial's size.
lr_node *scattered(trial *run, lr_node *shape);

// A textured, lumpy ball with about this many triangles.
lr_node *create_rock(trial *run, size_t triangles);

// This many boxes, each with a mesh of its own, in 32 colours.
lr_node *create_town(trial *run, size_t boxes);

lr_image *create_noise(trial *run, size_t pixels);
