// Animation paths.
#include "scene/path.h"

#include "base/error.h"
#include "base/memory.h"
#include "math/matrix.h"

#include <stdlib.h>

static const lr_class PATH = {"path", NULL};

lr_pose lr_default_pose(void) { return (lr_pose){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}}; }

lr_mat4 lr_pose_matrix(lr_pose pose) { return lr_mat4_compose(pose.position, pose.rotation, pose.scale); }

bool lr_pose_is_finite(const lr_pose *pose)
{
    lr_quat q = pose->rotation;
    return lr_is_finite(pose->position) && lr_is_finite(pose->scale) && isfinite(q.x + q.y + q.z + q.w);
}

static int by_time_then_address(const void *left, const void *right)
{
    const lr_path_key *a = *(const lr_path_key *const *)left, *b = *(const lr_path_key *const *)right;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time) : (a > b) - (a < b);
}

static void append_key(lr_path *path, const lr_path_key *key)
{
    if (path->key_count && path->keys[path->key_count - 1].time == key->time) path->key_count--;
    path->keys[path->key_count++] = *key;
}

static bool copy_in_order(lr_path *path, const lr_path_key *keys, size_t count)
{
    size_t sorted = 1;
    while (sorted < count && keys[sorted - 1].time <= keys[sorted].time) sorted++;
    if (sorted == count) {
        for (size_t i = 0; i < count; i++) append_key(path, &keys[i]);
        return true;
    }
    const lr_path_key **order = lr_allocate(path->object.context, count, sizeof(lr_path_key *));
    if (!order) return lr_refuse_memory(path->object.context);
    for (size_t i = 0; i < count; i++) order[i] = &keys[i];
    qsort(order, count, sizeof(lr_path_key *), by_time_then_address);
    for (size_t i = 0; i < count; i++) append_key(path, order[i]);
    lr_free(path->object.context, order);
    return true;
}

static bool check_keys(lr_context *context, const lr_path_key *keys, size_t count, lr_loop loop)
{
    if (!keys || count == 0 || count > UINT32_MAX || (unsigned)loop > LR_LOOP_ONCE)
        return lr_refuse(context, LR_ERROR_ARGUMENT, "a path needs one or more keys, and a known way to loop");
    for (size_t i = 0; i < count; i++)
        if (!isfinite(keys[i].time) || !lr_pose_is_finite(&keys[i].pose))
            return lr_refuse(context, LR_ERROR_ARGUMENT, "key %zu of the path has a number that is not finite", i);
    return true;
}

lr_path *lr_path_create(lr_context *context, const lr_path_key *keys, size_t count, lr_loop loop)
{
    if (!check_keys(context, keys, count, loop)) return NULL;
    lr_path *path = lr_object_create(context, &PATH, sizeof *path + count * sizeof *keys);
    if (!path) return NULL;
    path->loop = loop;
    if (copy_in_order(path, keys, count)) return path;
    lr_release(path);
    return NULL;
}

lr_path *lr_path_spin(lr_context *context, lr_vec3 axis, double degrees_per_second)
{
    if (!(lr_length(axis) > 0) || !isfinite(degrees_per_second)) {
        lr_refuse(context, LR_ERROR_ARGUMENT, "a spin needs an axis that is not zero, and a finite speed");
        return NULL;
    }
    lr_path_key keys[5];
    size_t count = degrees_per_second == 0 ? 1 : LR_COUNT_OF(keys);
    for (size_t i = 0; i < count; i++) {
        double degrees = copysign(90.0 * (double)i, degrees_per_second);
        keys[i] = (lr_path_key){i ? degrees / degrees_per_second : 0, lr_default_pose()};
        keys[i].pose.rotation = lr_quat_from_axis(axis, degrees);
    }
    return lr_path_create(context, keys, count, LR_LOOP_REPEAT);
}

const lr_path_key *lr_path_keys(const lr_path *path, size_t *count)
{
    if (count) *count = path ? path->key_count : 0;
    return path ? path->keys : NULL;
}

double lr_path_period(const lr_path *path)
{
    return path ? path->keys[path->key_count - 1].time - path->keys[0].time : 0;
}

double lr_path_wrap_time(const lr_path *path, double time)
{
    double first = path->keys[0].time, period = lr_path_period(path);
    return first + period * lr_loop_share((time - first) / period, path->loop);
}

lr_pose lr_path_pose(const lr_path *path, double time)
{
    if (!path) return lr_default_pose();
    if (path->key_count == 1) return path->keys[0].pose;
    time = lr_path_wrap_time(path, time);
    return lr_pose_after(lr_key_before(path->keys, path->key_count, time), time);
}
