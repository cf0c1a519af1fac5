// Remembers where a node has been between two frames, so that the steps between them emit from the right places.
#include "scene/particles/particles.h"

#include <math.h>

// Frames closer together than SHORT_GAP steps are joined by a straight line.
enum { SHORT_GAP = 8, MOST_SAMPLES = 256 };

void lr_trail_record(lr_trail *trail, const lr_tick *tick, double seconds)
{
    bool onward = trail->known && tick->time >= trail->end;
    double start = fmax(onward ? trail->end : 0, tick->time - seconds);
    double steps = ceil((tick->time - start) * LR_STEPS_PER_SECOND);
    bool straight = onward && steps <= SHORT_GAP;
    size_t count = straight ? 1 : (size_t)LR_CLAMP(steps, 0, MOST_SAMPLES);
    if (!LR_RESIZE(tick->node->object.context, &trail->matrices, count)) trail->matrices.count = 0;
    for (size_t i = 0; i < trail->matrices.count; i++)
        trail->matrices.items[i] =
            straight ? trail->latest : tick->world_at(tick, start + (tick->time - start) * (double)i / (double)count);
    trail->latest = tick->world;
    trail->start = start, trail->end = tick->time;
    trail->known = true;
}

lr_mat4 lr_trail_at(const lr_trail *trail, double time)
{
    size_t count = trail->matrices.count;
    if (!count || time >= trail->end || trail->end <= trail->start) return trail->latest;
    double place = fmax(time - trail->start, 0) / (trail->end - trail->start) * (double)count;
    size_t index = LR_MIN((size_t)place, count - 1);
    lr_mat4 matrix = trail->matrices.items[index];
    const lr_mat4 *next = index + 1 < count ? &trail->matrices.items[index + 1] : &trail->latest;
    for (size_t i = 0; i < 16; i++) matrix.m[i] += (next->m[i] - matrix.m[i]) * (place - (double)index);
    return matrix;
}
