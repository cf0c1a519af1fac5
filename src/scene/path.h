// An animation path as it is stored.
#pragma once

#include "base/object.h"
#include "math/rotation.h"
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

// The parts of lr_path_pose, inline for the frame, which follows thousands of paths at once.

// Turns a count of periods into a share of one, from 0 to 1.
static inline double lr_loop_share(double periods, lr_loop loop)
{
    if (!(fabs(periods) < 0x1p52)) return loop == LR_LOOP_ONCE && periods > 0;
    if (loop == LR_LOOP_ONCE) return periods < 0 ? 0 : periods < 1 ? periods : 1;
    int64_t whole = (int64_t)periods - (periods < (double)(int64_t)periods);
    double share = periods - (double)whole;
    return loop == LR_LOOP_SWING && whole & 1 ? 1 - share : share;
}

// The first of the two keys around a time.
static inline const lr_path_key *lr_key_before(const lr_path_key *keys, uint32_t count, double time)
{
    for (uint32_t spans = count - 1; spans > 1; spans -= spans / 2)
        if (keys[spans / 2].time <= time) keys += spans / 2;
    return keys;
}

static inline lr_pose lr_pose_after(const lr_path_key *from, double time)
{
    const lr_path_key *to = from + 1;
    double t = (time - from->time) / (to->time - from->time);
    return (lr_pose){lr_lerp(from->pose.position, to->pose.position, t),
                     lr_slerp(from->pose.rotation, to->pose.rotation, t), lr_lerp(from->pose.scale, to->pose.scale, t)};
}
