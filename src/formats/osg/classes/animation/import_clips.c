// An animation manager's clips. Their channels find the callbacks under the manager by name.
#include "base/number.h"
#include "formats/osg/classes/animation/import.h"
#include "scene/animation/animation.h"

#include <float.h>

enum { ONCE, STAY, LOOP, PPONG };

typedef struct linker {
    lr_osg_import *import;
    lr_dictionary updaters; // From a name to a list of copies.
} linker;

static bool offer(linker *links, const char *name, const lr_osg_updater *updater)
{
    lr_map_value *slot = lr_dictionary_insert(links->import->context, &links->updaters, lr_text_key(name, 0));
    lr_osg_updater *copy = slot ? lr_osg_allocate(links->import->document, 1, sizeof *copy) : NULL;
    if (!copy) return lr_osg_import_fail_memory(links->import);
    const lr_osg_updater *last = slot->pointer;
    if (last && last->node == updater->node && last->callback == updater->callback) return true;
    *copy = *updater;
    copy->next = slot->pointer;
    slot->pointer = copy;
    return true;
}

static lr_next offer_updaters(const lr_visit *visit, void *user)
{
    linker *links = user;
    const lr_osg_animated *notes = lr_osg_find_animated(links->import, visit->node);
    for (const lr_osg_updater *updater = notes ? notes->updaters : NULL; updater; updater = updater->next) {
        lr_osg_value names = lr_osg_get(updater->callback, "TargetNames");
        if (!lr_osg_spend(links->import, LR_OSG_ANIMATION_NUMBERS, 8 * (uint64_t)names.count)) return LR_STOP;
        if (!offer(links, lr_osg_get_string(updater->callback, "Name"), updater)) return LR_STOP;
        for (size_t i = 0; i < names.count; i++)
            if (!offer(links, lr_osg_string(lr_osg_item(names, i)), updater)) return LR_STOP;
    }
    return LR_CONTINUE;
}

// A channel as the document has it. Each key is a time and a value, or for a curve three values.
typedef struct source {
    const char *name;
    lr_osg_value keys;
    lr_interpolation interpolation;
    size_t width, stride, count;
} source;

static source source_of(lr_osg_value channel)
{
    static const struct {
        const char *prefix;
        size_t width;
    } widths[] = {{"Vec2", 2}, {"Vec3", 3}, {"Vec4", 4}, {"Quat", 4}, {"Matrix", 16}};
    const char *type = lr_osg_string(lr_osg_item(channel, 0));
    source from = {lr_osg_string(lr_osg_item(channel, 1)), lr_osg_item(channel, 3), .width = 1};
    for (size_t i = 0; i < LR_COUNT_OF(widths); i++)
        if (strstr(type, widths[i].prefix) == type) from.width = widths[i].width;
    if (strstr(type, "Step")) from.interpolation = LR_INTERPOLATE_STEP;
    if (strstr(type, "Cubic")) from.interpolation = LR_INTERPOLATE_CUBIC;
    from.stride = 1 + from.width * (from.interpolation == LR_INTERPOLATE_CUBIC ? 3 : 1);
    from.count = from.keys.count / from.stride;
    return from;
}

static float finite_float(double value) { return fabs(value) <= FLT_MAX ? (float)value : 0; }

// Bezier's control points lie a third of the way along Hermite's slopes.
static void copy_curve(const source *from, lr_track *track)
{
    size_t width = from->width;
    for (size_t key = 0; key < from->count; key++)
        for (size_t i = 0; i < width; i++) {
            float *out = track->values + 3 * width * key + i;
            size_t at = key * from->stride + 1 + i;
            double value = lr_osg_number(from->keys, at);
            double before = key ? (double)track->times[key] - track->times[key - 1] : 0;
            double after = key + 1 < from->count ? (double)track->times[key + 1] - track->times[key] : 0;
            out[0] =
                key ? finite_float(3 * (value - lr_osg_number(from->keys, at - from->stride + 2 * width)) / before) : 0;
            out[width] = finite_float(value);
            out[2 * width] = finite_float(3 * (lr_osg_number(from->keys, at + width) - value) / after);
        }
}

static void copy_keys(const source *from, double pace, lr_track *track)
{
    for (size_t key = 0; key < from->count; key++) {
        float time = finite_float(lr_osg_number(from->keys, key * from->stride) * pace);
        track->times[key] = key ? fmaxf(time, track->times[key - 1]) : time;
        for (size_t i = 0; i < from->width && from->interpolation != LR_INTERPOLATE_CUBIC; i++)
            track->values[key * from->width + i] = finite_float(lr_osg_number(from->keys, key * from->stride + 1 + i));
    }
    if (from->interpolation == LR_INTERPOLATE_CUBIC) copy_curve(from, track);
}

// A refusal is -1.
enum { NO_DIAL = -2 };

static int dial_for(const lr_osg_updater *updater, lr_target *target, const source *from)
{
    if (lr_osg_is(updater->callback, "osgAnimation::UpdateMaterial"))
        return from->width == 4 && strstr(from->name, "diffuse") ? lr_target_dial_for(target, LR_ANIMATE_COLOR, 0)
                                                                 : NO_DIAL;
    if (lr_osg_is(updater->callback, "osgAnimation::UpdateMorph")) {
        int64_t morph = -1;
        lr_parse_integer(from->name, from->name + strlen(from->name), &morph);
        const lr_deformer *deformer = lr_morphed_under(updater->node);
        bool exists = from->width == 1 && deformer && (uint64_t)morph < deformer->morphs.count;
        return exists ? lr_target_dial_for(target, LR_ANIMATE_MORPHS, (uint32_t)morph) : NO_DIAL;
    }
    lr_osg_value elements = lr_osg_get(updater->callback, "StackedTransforms");
    for (size_t i = 0; i < elements.count && *from->name; i++)
        if (!strcmp(lr_osg_get_string(lr_osg_object_of(lr_osg_item(elements, i)), "Name"), from->name) &&
            lr_dial_width(target->dials.items[updater->first_dial + i].kind) == from->width)
            return (int)(updater->first_dial + i);
    return NO_DIAL;
}

static bool link_channel(linker *links, lr_osg_value channel, double pace, lr_animation *animation)
{
    source from = source_of(channel);
    const lr_map_value *found =
        lr_dictionary_find(&links->updaters, lr_text_key(lr_osg_string(lr_osg_item(channel, 2)), 0));
    size_t before = animation->tracks.count;
    for (const lr_osg_updater *updater = found && from.count ? found->pointer : NULL; updater;
         updater = updater->next) {
        lr_target *target = lr_target_of(updater->node);
        if (!target || !lr_osg_spend(links->import, LR_OSG_ANIMATION_NUMBERS, from.keys.count + LR_OSG_CHANNEL_COST))
            return false;
        int dial = dial_for(updater, target, &from);
        if (dial == NO_DIAL) continue;
        lr_track *track = lr_animation_add_track(animation, target, dial, from.interpolation, from.count);
        if (!track) return false;
        copy_keys(&from, pace, track);
    }
    if (animation->tracks.count > before)
        animation->channel_count++;
    else if (from.count)
        lr_reader_warn(links->import->reader, LR_ERROR_DAMAGED,
                       "channels of the animation \"%s\" drive nothing, and are left out", animation->name);
    return true;
}

// OpenSceneGraph's period runs from time 0, but is as long as from the first key to the last.
static double period_of(lr_osg_value channels)
{
    double first = INFINITY, last = -INFINITY;
    for (size_t i = 0; i < channels.count; i++) {
        source from = source_of(lr_osg_item(channels, i));
        if (!from.count) continue;
        first = fmin(first, lr_osg_number(from.keys, 0));
        last = fmax(last, lr_osg_number(from.keys, (from.count - 1) * from.stride));
    }
    return fmaxf(finite_float(last - first), 0);
}

static bool add_clip(linker *links, const lr_osg_object *clip, lr_node *owner)
{
    if (!lr_osg_is(clip, "osgAnimation::Animation")) return true;
    lr_osg_value channels = lr_osg_get(clip, "Channels");
    if (!lr_osg_spend(links->import, LR_OSG_ANIMATION_NUMBERS, channels.count)) return false;
    lr_animation *animation = lr_add_animation(owner, lr_osg_get_string(clip, "Name"));
    if (!animation) return false;
    double period = period_of(channels), duration = finite_float(lr_osg_get_number(clip, "Duration"));
    int64_t mode = lr_osg_get_integer(clip, "PlayMode");
    animation->duration = duration > 0 && period > 0 ? duration : period;
    animation->loop = mode == LOOP ? LR_LOOP_REPEAT : mode == PPONG ? LR_LOOP_SWING : LR_LOOP_ONCE;
    for (size_t i = 0; i < channels.count; i++)
        if (!link_channel(links, lr_osg_item(channels, i), period > 0 ? animation->duration / period : 1, animation))
            return false;
    return true;
}

static bool add_clips(lr_osg_import *import, lr_osg_object *manager, void *node)
{
    linker links = {.import = import};
    lr_osg_value clips = lr_osg_get(manager, "Animations");
    bool done = lr_visit_nodes(node, offer_updaters, &links) && !import->failed;
    for (size_t i = 0; done && i < clips.count; i++)
        done = add_clip(&links, lr_osg_object_of(lr_osg_item(clips, i)), node);
    lr_dictionary_free(import->context, &links.updaters);
    return done;
}

// Later, since the manager may drive a callback that comes after it on its own node.
bool lr_osg_apply_manager(lr_osg_import *import, lr_osg_object *manager, void *node)
{
    return lr_osg_defer(import, add_clips, manager, node);
}
