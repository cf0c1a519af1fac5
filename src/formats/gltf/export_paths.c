// Animation paths as glTF channels. Viewers play one animation at a time, so all the paths share one, as long as the
// slowest, through which the others repeat.
#include "formats/gltf/export.h"
#include "math/matrix.h"
#include <stdlib.h>

// A path that would repeat to more keys than this gets an animation of its own.
enum { MOST_REPEATED_KEYS = 4096 };

lr_pose lr_gltf_path_pose(const lr_node *node, double time)
{
    const lr_transform *transform = lr_transform_of(node);
    lr_pose pose = lr_path_pose(transform->path, (time - transform->offset) * transform->speed);
    if (transform->inverse_path)
        lr_mat4_decompose(lr_transform_matrix(node, time), &pose.position, &pose.rotation, &pose.scale);
    return pose;
}

// The seconds after which it repeats or rests. 0 if it never moves.
static double cycle_of(const lr_transform *transform)
{
    const lr_path *path = transform->path;
    double seconds = lr_path_period(path) / fabs(transform->speed) * (path->loop == LR_LOOP_SWING ? 2 : 1);
    if (path->loop == LR_LOOP_ONCE && seconds > 0)
        seconds =
            transform->offset + path->keys[transform->speed > 0 ? path->key_count - 1 : 0].time / transform->speed;
    return seconds > 1e-6 && seconds < 1e9 ? seconds : 0;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The moments from 0 to `duration` at which the path passes a key, and both ends. Each stays distinct as a float.
static double *list_times(lr_gltf_export *export, const lr_transform *transform, double duration, size_t *count)
{
    const lr_path *path = transform->path;
    double cycle = cycle_of(transform), end = path->keys[path->key_count - 1].time;
    double margin = fmin(duration * 1e-6, cycle * 1e-3); // Keeps the two sides of a loop's jump apart.
    size_t rounds = path->loop == LR_LOOP_ONCE ? 1 : (size_t)(duration / cycle) + 2, found = 0;
    double *times = lr_gltf_scratch(&export->output, 2 * rounds * path->key_count + 2, sizeof(double));
    if (!times) return NULL;
    for (size_t i = 0; i < (path->loop == LR_LOOP_SWING ? 2 : 1) * (size_t)path->key_count; i++) {
        double key = i < path->key_count ? path->keys[i].time : 2 * end - path->keys[i - path->key_count].time;
        double first = transform->offset + key / transform->speed;
        if (path->loop != LR_LOOP_ONCE) first -= floor(first / cycle) * cycle;
        if (path->loop == LR_LOOP_REPEAT && (i == 0 || key == end))
            first += copysign(margin, i ? -transform->speed : transform->speed);
        for (size_t round = 0; round < rounds; round++) {
            double time = first + (double)round * cycle;
            if (time > 2 * margin && time < duration - 2 * margin) times[found++] = time;
        }
    }
    times[found++] = 0;
    times[found++] = duration;
    qsort(times, found, sizeof(double), compare_times);
    *count = 1;
    for (size_t i = 1; i < found; i++)
        if ((float)times[i] > (float)times[*count - 1]) times[(*count)++] = times[i];
    return times;
}

static bool varies(const float *values, size_t count, size_t components)
{
    for (size_t i = components; i < count * components; i++)
        if (values[i] != values[i % components]) return true;
    return false;
}

static void add_channels(lr_gltf_export *export, json_t *animation, const struct lr_gltf_mover *mover, double duration)
{
    static const char *const targets[] = {"translation", "rotation", "scale"};
    size_t count = 0;
    const double *times = list_times(export, lr_transform_of(mover->node), duration, &count);
    float *seconds = lr_gltf_scratch(&export->output, count, 11 * sizeof(float));
    if (!times || !seconds) return;
    float *values[] = {seconds + count, seconds + 4 * count, seconds + 8 * count};
    for (size_t i = 0; i < count; i++) {
        // Both ends are sampled from just inside, where a loop has not jumped yet.
        lr_pose pose = lr_gltf_path_pose(mover->node, LR_CLAMP(times[i], duration * 1e-12, duration * (1 - 1e-12)));
        lr_quat turn = lr_quat_normalize(pose.rotation);
        seconds[i] = (float)times[i];
        lr_vec3_to_floats(pose.position, values[0] + 3 * i);
        lr_vec3_to_floats((lr_vec3){turn.x, turn.y, turn.z}, values[1] + 4 * i);
        values[1][4 * i + 3] = (float)turn.w;
        lr_vec3_to_floats(pose.scale, values[2] + 3 * i);
    }
    int input = LR_GLTF_NONE;
    for (size_t part = 0; part < 3; part++) {
        int components = part == 1 ? 4 : 3;
        if (!varies(values[part], count, (size_t)components)) continue;
        if (input == LR_GLTF_NONE) input = lr_gltf_add_floats(&export->output, seconds, count, 1, LR_GLTF_TIMES);
        int output = lr_gltf_add_floats(&export->output, values[part], count, components, LR_GLTF_VALUES);
        lr_gltf_add_channel(export, animation, json_pack("{si,si}", "input", input, "output", output), mover->index,
                            targets[part]);
    }
}

json_t *lr_gltf_add_channel(lr_gltf_export *export, json_t *animation, json_t *sampler, int node, const char *target)
{
    int index = lr_gltf_append(&export->output, animation, "samplers", sampler);
    lr_gltf_append(&export->output, animation, "channels",
                   json_pack("{si,s{si,ss}}", "sampler", index, "target", "node", node, "path", target));
    return json_array_get(json_object_get(animation, "channels"), (size_t)index);
}

void lr_gltf_add_animation(lr_gltf_export *export, json_t *animation, const char *name)
{
    lr_gltf_set_text(&export->output, animation, "name", name);
    if (json_object_get(animation, "channels"))
        lr_gltf_append(&export->output, export->output.root, "animations", animation);
    else
        json_decref(animation);
}

static bool repeats_too_often(const lr_transform *transform, double duration)
{
    double rounds = duration / cycle_of(transform);
    return transform->path->loop != LR_LOOP_ONCE && rounds > 2 &&
           rounds * transform->path->key_count > MOST_REPEATED_KEYS;
}

void lr_gltf_export_paths(lr_gltf_export *export)
{
    const struct lr_gltf_mover *movers = export->movers.items;
    double duration = 0;
    for (size_t i = 0; i < export->movers.count; i++)
        duration = fmax(duration, cycle_of(lr_transform_of(movers[i].node)));
    json_t *shared = json_object();
    for (size_t i = 0; i < export->movers.count; i++) {
        const lr_transform *transform = lr_transform_of(movers[i].node);
        if (cycle_of(transform) > 0 && !repeats_too_often(transform, duration))
            add_channels(export, shared, &movers[i], duration);
    }
    lr_gltf_add_animation(export, shared, "paths");
    for (size_t i = 0; i < export->movers.count; i++) {
        const lr_transform *transform = lr_transform_of(movers[i].node);
        if (cycle_of(transform) == 0 || !repeats_too_often(transform, duration)) continue;
        json_t *own = json_object();
        add_channels(export, own, &movers[i], cycle_of(transform));
        lr_gltf_add_animation(export, own, movers[i].node->name);
    }
}
