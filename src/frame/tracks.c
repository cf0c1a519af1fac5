// Following animation paths. The cost is in fetching each path's keys, so their places are guessed and fetched ahead.
#include "base/threads.h"
#include "frame/compiled.h"
#include "scene/path.h"

enum { TRACKS_IN_A_TASK = 512, AHEAD = 16 };

static bool has_spaces_under(const lr_frame *frame, lr_site *site)
{
    for (uint32_t i = 0; i < site->child_count; i++) {
        lr_site *child = lr_site_at(frame, lr_site_children(site)[i]);
        if (child->traits & LR_TRAIT_OWN_SPACE || has_spaces_under(frame, child)) return true;
    }
    return false;
}

static void read_track(const lr_frame *frame, lr_track *track)
{
    lr_site *site = lr_site_at(frame, track->site);
    const lr_transform *transform = lr_transform_of(site->node);
    const lr_path *path = transform->path;
    bool plain = path->key_count > 1 && !transform->inverse_path && lr_dot(transform->pivot, transform->pivot) == 0;
    *track = (lr_track){.keys = plain ? path->keys : NULL,
                        .offset = transform->offset,
                        .speed = transform->speed,
                        .first = path->keys[0].time,
                        .period = lr_path_period(path),
                        .site = track->site,
                        .space = site->space,
                        .outer_space = transform->absolute ? 0 : lr_site_at(frame, site->parent)->space,
                        .key_count = path->key_count,
                        .loop = (uint8_t)path->loop,
                        .known = true,
                        .nested = has_spaces_under(frame, site)};
}

typedef struct moment {
    const lr_path_key *guess; // Right if the keys are evenly spaced.
    double time;
} moment;

static inline moment look_ahead(const lr_frame *frame, lr_track *track)
{
    if (track->site && !track->known) read_track(frame, track);
    if (!track->keys) return (moment){0};
    double share =
        lr_loop_share(((frame->time - track->offset) * track->speed - track->first) / track->period, track->loop);
    uint32_t span = (uint32_t)(share * (track->key_count - 1));
    const lr_path_key *guess = track->keys + LR_MIN(span, track->key_count - 2);
    for (size_t byte = 0; byte < 2 * sizeof *guess; byte += 64) __builtin_prefetch((const char *)guess + byte);
    __builtin_prefetch((const char *)(guess + 2) - 1);
    return (moment){guess, track->first + track->period * share};
}

static inline bool follow(lr_frame *frame, const lr_track *track, moment now, bool in_bulk)
{
    if (!track->site) return true;
    if (now.guess) {
        bool right = now.guess[0].time <= now.time && now.time < now.guess[1].time;
        lr_pose pose =
            lr_pose_after(right ? now.guess : lr_key_before(track->keys, track->key_count, now.time), now.time);
        lr_mat4 matrix = lr_compose(pose.position, pose.rotation, pose.scale);
        lr_affine *spaces = frame->scene.spaces.items, own = lr_affine_of(&matrix);
        spaces[track->space] = track->outer_space ? lr_affine_product(&spaces[track->outer_space], &own) : own;
    } else {
        lr_compute_space(frame, track->site);
    }
    return (frame->scene.unbounded && !track->nested) || lr_move_children(frame, track->site, in_bulk);
}

static bool follow_range(lr_frame *frame, size_t first, size_t end, bool in_bulk)
{
    lr_track *tracks = frame->scene.tracks.items;
    moment moments[AHEAD];
    for (size_t i = first; i < end + AHEAD; i++) {
        if (i >= first + AHEAD && !follow(frame, &tracks[i - AHEAD], moments[i % AHEAD], in_bulk)) return false;
        if (i < end) moments[i % AHEAD] = look_ahead(frame, &tracks[i]);
    }
    return true;
}

static void follow_some(void *user, size_t task, int worker)
{
    (void)worker;
    lr_frame *frame = user;
    follow_range(frame, task * TRACKS_IN_A_TASK, LR_MIN((task + 1) * TRACKS_IN_A_TASK, frame->scene.tracks.count),
                 true);
}

void lr_bound_everything(lr_frame *frame)
{
    lr_compiled *scene = &frame->scene;
    if (!scene->unbounded) return;
    scene->unbounded = false;
    for (uint32_t i = 1; i < scene->occurrences.count; i++)
        if (scene->occurrences.items[i].site) lr_bound_occurrence(frame, i);
    lr_mark_layers_stale(frame, scene->occurrences.used);
}

bool lr_follow_paths(lr_frame *frame)
{
    lr_compiled *scene = &frame->scene;
    bool in_bulk = scene->tracks.used > TRACKS_IN_A_TASK && lr_is_bulk(frame, scene->tracks.used);
    // Where most things move, keeping their boxes in a hierarchy costs more than testing every one in each view.
    if (in_bulk && scene->tracks.used > scene->occurrences.used / 2 && scene->layers.used == 1)
        scene->unbounded = true;
    else
        lr_bound_everything(frame);
    if (!in_bulk) return follow_range(frame, 0, scene->tracks.count, false);
    lr_parallel_for(frame->context, (scene->tracks.count + TRACKS_IN_A_TASK - 1) / TRACKS_IN_A_TASK, follow_some,
                    frame);
    if (!scene->unbounded) lr_mark_layers_stale(frame, scene->tracks.used);
    return true;
}

static bool is_moving(const lr_frame *frame, lr_site *site)
{
    if (site->traits & LR_TRAIT_PATH) {
        const lr_transform *transform = lr_transform_of(site->node);
        const lr_path *path = transform->path;
        double time = (frame->time - transform->offset) * transform->speed;
        bool over = transform->speed > 0 ? time >= path->keys[path->key_count - 1].time : time <= path->keys[0].time;
        if (transform->speed != 0 && path->key_count > 1 && !(over && path->loop == LR_LOOP_ONCE)) return true;
    }
    for (uint32_t i = 0; i < site->child_count; i++)
        if (is_moving(frame, lr_site_at(frame, lr_site_children(site)[i]))) return true;
    return false;
}

bool lr_paths_are_moving(const lr_frame *frame)
{
    for (size_t i = 1; i < frame->scene.tracks.count; i++) {
        uint32_t site = frame->scene.tracks.items[i].site;
        if (site && is_moving(frame, lr_site_at(frame, site))) return true;
    }
    return false;
}
