// An animation path as it is stored.
#pragma once

#include "base/object.h"
#include <larch/path.h>

struct lr_path {
    lr_object object;
    lr_loop loop;
    uint32_t key_count; // At least 1.
    lr_path_key keys[]; // By strictly ascending time.
};

// The time between the first key and the last that looping turns `time` into.
double lr_path_wrap_time(const lr_path *path, double time);

bool lr_pose_is_finite(const lr_pose *pose);
