// Animations, and the component that plays and blends those of one node.
#include "base/error.h"
#include "base/number.h"
#include "scene/animation/animation.h"
#include "scene/clone.h"

#include <string.h>

static void dispose_animation(lr_object *object)
{
    lr_animation *animation = (lr_animation *)object;
    lr_animation_drop_tracks(animation, 0);
    LR_LIST_FREE(object->context, &animation->tracks);
    lr_free(object->context, animation->name);
    lr_release(animation->leftovers);
}

static void dispose_player(lr_object *object)
{
    lr_player *player = (lr_player *)object;
    for (size_t i = 0; i < player->animations.count; i++) lr_release(player->animations.items[i]);
    LR_LIST_FREE(object->context, &player->animations);
}

static float weight_at(const lr_animation *animation, double time)
{
    const lr_play_desc *play = &animation->play;
    if (!animation->playing || time < play->start || time >= play->stop + play->fade_out) return 0;
    double weight = play->weight;
    if (time < play->start + play->fade_in) weight *= (time - play->start) / play->fade_in;
    if (time > play->stop) weight *= 1 - (time - play->stop) / play->fade_out;
    return (float)weight;
}

static double key_time_at(const lr_animation *animation, double time)
{
    double duration = animation->duration, played = (time - animation->play.start) * fabs(animation->play.speed);
    if (played > duration) {
        if (animation->loop == LR_LOOP_ONCE || duration <= 0)
            played = duration;
        else if (animation->loop == LR_LOOP_REPEAT)
            played = fmod(played, duration);
        else
            played = duration - fabs(fmod(played, 2 * duration) - duration);
    }
    return animation->play.speed < 0 ? duration - played : played;
}

static void blend_animation(lr_animation *animation, double time)
{
    float weight = weight_at(animation, time);
    animation->changed = animation->applied || weight > 0;
    animation->applied = weight > 0;
    if (!animation->changed) return;
    double key_time = animation->applied ? key_time_at(animation, time) : 0, value[16];
    for (size_t i = 0; i < animation->tracks.count; i++) {
        lr_track *track = &animation->tracks.items[i];
        track->target->touched = true;
        if (!animation->applied) continue;
        lr_track_sample(track, key_time, &track->cursor, value);
        lr_dial_blend(&track->target->dials.items[track->dial], value, weight);
    }
}

// Returns whether a node has started or stopped mirroring.
static bool apply_animation(lr_animation *animation)
{
    bool flipped = false;
    for (size_t i = 0; animation->changed && i < animation->tracks.count; i++) {
        lr_target *target = animation->tracks.items[i].target;
        if (target->touched) flipped |= lr_target_apply(target);
        target->touched = false;
    }
    animation->changed = false;
    return flipped;
}

static void update_player(lr_component *component, const lr_tick *tick)
{
    lr_player *player = (lr_player *)component;
    player->time = tick->time;
    for (size_t i = 0; i < player->animations.count; i++) blend_animation(player->animations.items[i], tick->time);
    bool flipped = false;
    for (size_t i = 0; i < player->animations.count; i++) flipped |= apply_animation(player->animations.items[i]);
    if (flipped && player->orients_front_faces) lr_orient_front_faces(tick->node);
}

typedef struct prediction {
    const lr_player *player;
    const lr_target *target;
    double time;
} prediction;

static bool blend_one_dial(const void *user, uint32_t index, lr_dial *dial)
{
    const prediction *asked = user;
    bool driven = false;
    for (size_t i = 0; i < asked->player->animations.count; i++) {
        const lr_animation *animation = asked->player->animations.items[i];
        float weight = weight_at(animation, asked->time);
        for (size_t k = 0; (weight > 0 || animation->applied) && k < animation->tracks.count; k++) {
            const lr_track *track = &animation->tracks.items[k];
            if (track->target != asked->target || track->dial != index) continue;
            driven = true;
            if (weight == 0) continue;
            double value[16];
            lr_track_sample(track, key_time_at(animation, asked->time), &(uint32_t){track->cursor}, value);
            lr_dial_blend(dial, value, weight);
        }
    }
    return driven;
}

void lr_player_predict(const lr_player *player, const lr_target *target, double time, lr_mat4 *matrix)
{
    // At the time of the last frame the node has its pose already, with whatever a callback has done to it since.
    bool posed = player->time == time;
    for (size_t i = 0; i < player->animations.count; i++) posed &= !player->animations.items[i]->changed;
    if (!posed) lr_target_predict(target, blend_one_dial, &(prediction){player, target, time}, matrix);
}

static bool will_change(const lr_animation *animation, double time)
{
    const lr_play_desc *play = &animation->play;
    if (animation->changed) return true;
    if (!animation->playing || time >= play->stop + play->fade_out) return false;
    if (time < play->start + play->fade_in || isfinite(play->stop)) return true;
    double played = (time - play->start) * fabs(play->speed);
    return play->speed != 0 && (animation->loop != LR_LOOP_ONCE || played < animation->duration);
}

static bool is_player_moving(const lr_component *component)
{
    const lr_player *player = (const lr_player *)component;
    for (size_t i = 0; i < player->animations.count; i++)
        if (will_change(player->animations.items[i], player->time)) return true;
    return false;
}

static bool clone_animation(const lr_animation *animation, lr_node *owner, lr_cloning *cloning)
{
    lr_animation *copy = lr_add_animation(owner, animation->name);
    if (!copy) return false;
    copy->leftovers = lr_retain(animation->leftovers);
    size_t start = offsetof(lr_animation, channel_count);
    memcpy((uint8_t *)copy + start, (const uint8_t *)animation + start, sizeof *copy - start);
    for (size_t i = 0; i < animation->tracks.count; i++) {
        const lr_track *track = &animation->tracks.items[i];
        lr_target *target = lr_target_clone(cloning, track->target);
        lr_track *added =
            target ? lr_animation_add_track(copy, target, (int)track->dial, track->interpolation, track->key_count)
                   : NULL;
        if (!added) return false;
        memcpy(added->times, track->times, track->key_count * (1 + lr_track_stride(track)) * sizeof *track->times);
        added->leftovers = lr_retain(track->leftovers);
    }
    return true;
}

static bool clone_player(const lr_component *component, lr_node *copy, lr_cloning *cloning)
{
    const lr_player *player = (const lr_player *)component;
    lr_player *own = lr_duplicate_component(component, sizeof *own, copy);
    if (!own) return false;
    memset(&own->animations, 0, sizeof own->animations);
    for (size_t i = 0; i < player->animations.count; i++)
        if (!clone_animation(player->animations.items[i], copy, cloning)) return false;
    return true;
}

static const lr_class animation_class = {"animation", dispose_animation};
static const lr_component_class player_class = {.base = {"animation player", dispose_player},
                                                .update = update_player,
                                                .is_moving = is_player_moving,
                                                .clone = clone_player,
                                                .ignores_mesh = true};

lr_player *lr_player_of(const lr_node *node) { return lr_node_component(node, &player_class); }

static lr_player *make_player(lr_node *node)
{
    lr_player *player = lr_player_of(node);
    if (player) return player;
    player = lr_object_create(node->object.context, &player_class.base, sizeof *player);
    bool added = player && lr_node_add_component(node, &player->component);
    lr_release(player);
    return added ? player : NULL;
}

lr_animation *lr_add_animation(lr_node *owner, const char *name)
{
    lr_player *player = owner ? make_player(owner) : NULL;
    if (!player) return NULL;
    lr_context *context = owner->object.context;
    lr_animation *animation = lr_object_create(context, &animation_class, sizeof *animation);
    if (!animation) return NULL;
    animation->name = lr_copy_string(context, name ? name : "");
    if (animation->name && LR_PUSH(context, &player->animations, animation)) return animation;
    lr_release(animation);
    lr_refuse_memory(context);
    return NULL;
}

const char *lr_animation_name(const lr_animation *animation) { return animation ? animation->name : ""; }
double lr_animation_duration(const lr_animation *animation) { return animation ? animation->duration : 0; }
size_t lr_animation_channel_count(const lr_animation *animation) { return animation ? animation->channel_count : 0; }
lr_loop lr_animation_loop(const lr_animation *animation) { return animation ? animation->loop : LR_LOOP_REPEAT; }
bool lr_animation_is_playing(const lr_animation *animation) { return animation && animation->playing; }
lr_play_desc lr_default_play_desc(void) { return (lr_play_desc){.stop = INFINITY, .speed = 1, .weight = 1}; }

bool lr_animation_set_loop(lr_animation *animation, lr_loop loop)
{
    if (!animation) return false;
    if ((unsigned)loop > LR_LOOP_ONCE) return lr_refuse(animation->object.context, LR_ERROR_ARGUMENT, "unknown loop");
    animation->loop = loop;
    animation->changed = true;
    return true;
}

bool lr_animation_play(lr_animation *animation, const lr_play_desc *desc)
{
    if (!animation) return false;
    lr_play_desc play = desc ? *desc : lr_default_play_desc();
    if (!isfinite(play.start + play.speed + play.fade_in + play.fade_out + play.weight) || !(play.stop >= play.start) ||
        play.fade_in < 0 || play.fade_out < 0 || play.weight < 0)
        return lr_refuse(animation->object.context, LR_ERROR_ARGUMENT,
                         "an animation needs finite numbers, a stop after its start, and no negative fade or weight");
    animation->play = play;
    animation->playing = animation->changed = true;
    return true;
}

const lr_play_desc *lr_animation_play_desc(const lr_animation *animation)
{
    return lr_animation_is_playing(animation) ? &animation->play : NULL;
}

bool lr_animation_stop(lr_animation *animation)
{
    if (!animation) return false;
    animation->playing = false;
    animation->changed = animation->applied;
    return true;
}

typedef struct listing {
    lr_animation **animations;
    size_t capacity, count;
} listing;

static lr_next list_owned(const lr_visit *visit, void *user)
{
    listing *list = user;
    const lr_player *player = lr_player_of(visit->node);
    for (size_t i = 0; player && i < player->animations.count; i++, list->count++)
        if (list->count < list->capacity) list->animations[list->count] = player->animations.items[i];
    return LR_CONTINUE;
}

size_t lr_list_animations(lr_node *root, lr_animation **animations, size_t capacity)
{
    listing list = {animations, animations ? capacity : 0, 0};
    return lr_visit_nodes(root, list_owned, &list) ? list.count : 0;
}

static lr_animation *choose(const lr_player *player, const char *wanted)
{
    for (size_t i = 0; i < player->animations.count; i++)
        if (!strcmp(player->animations.items[i]->name, wanted)) return player->animations.items[i];
    int64_t number = 0;
    const char *end = wanted + strlen(wanted);
    bool is_number = wanted + strspn(wanted, "0123456789") == end && lr_parse_integer(wanted, end, &number);
    return is_number && (uint64_t)number < player->animations.count ? player->animations.items[number] : NULL;
}

typedef struct request {
    const char *wanted;
    const lr_play_desc *desc;
    bool found, refused;
} request;

static lr_next play_owned(const lr_visit *visit, void *user)
{
    request *asked = user;
    const lr_player *player = lr_player_of(visit->node);
    lr_animation *chosen = player ? choose(player, asked->wanted) : NULL;
    if (!chosen) return LR_CONTINUE;
    asked->found = true;
    asked->refused = !lr_animation_play(chosen, asked->desc);
    if (asked->refused) return LR_STOP;
    for (size_t i = 0; i < player->animations.count; i++)
        if (player->animations.items[i] != chosen) lr_animation_stop(player->animations.items[i]);
    return LR_CONTINUE;
}

bool lr_play(lr_node *root, const char *name_or_number, const lr_play_desc *desc)
{
    request asked = {.wanted = name_or_number ? name_or_number : "0", .desc = desc};
    if (!lr_visit_nodes(root, play_owned, &asked) || asked.refused) return false;
    return asked.found ||
           lr_refuse(root->object.context, LR_ERROR_ARGUMENT, "the scene has no animation \"%s\"", asked.wanted);
}

static lr_next pose_owned(const lr_visit *visit, void *time)
{
    lr_player *player = lr_player_of(visit->node);
    if (player) update_player(&player->component, &(lr_tick){.time = *(double *)time, .node = visit->node});
    return LR_CONTINUE;
}

static lr_next deform(const lr_visit *visit, void *time)
{
    lr_deform_now(visit->node, *(double *)time);
    return LR_CONTINUE;
}

bool lr_animate(lr_node *root, double time)
{
    if (root && !isfinite(time)) return lr_refuse(root->object.context, LR_ERROR_ARGUMENT, "the time must be finite");
    return lr_visit_nodes(root, pose_owned, &time) && lr_visit_nodes(root, deform, &time);
}
