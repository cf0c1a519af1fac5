// Animation paths: timed poses that a transform, or a camera, follows.
#pragma once

#include "math.h"

typedef struct lr_path lr_path;

// Scales, then rotates, then translates.
typedef struct lr_pose {
    lr_vec3 position;
    lr_quat rotation;
    lr_vec3 scale;
} lr_pose;

typedef struct lr_path_key {
    double time; // Seconds.
    lr_pose pose;
} lr_path_key;

typedef enum lr_loop { LR_LOOP_REPEAT, LR_LOOP_SWING, LR_LOOP_ONCE } lr_loop;

// The pose that changes nothing.
LR_API lr_pose lr_default_pose(void);

// Copies one or more keys, which may come in any order; of two at one time the later stays. A path never changes.
LR_API lr_path *lr_path_create(lr_context *context, const lr_path_key *keys, size_t count, lr_loop loop);

// A looping turn about an axis through the origin.
LR_API lr_path *lr_path_spin(lr_context *context, lr_vec3 axis, double degrees_per_second);

// Lends the keys, in order of time.
LR_API const lr_path_key *lr_path_keys(const lr_path *path, size_t *count);

// Seconds from the first key to the last.
LR_API double lr_path_period(const lr_path *path);

// Positions and scales are interpolated along straight lines, and rotations along arcs.
LR_API lr_pose lr_path_pose(const lr_path *path, double time);

LR_API lr_mat4 lr_pose_matrix(lr_pose pose);
