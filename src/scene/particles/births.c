// Makes one step's new particles. Their randomness depends only on the seed and the step, so steps can be skipped.
#include "base/map.h"
#include "math/matrix.h"
#include "scene/particles/particles.h"

#include <string.h>

// From 0 up to 1, by Knuth's 64-bit linear congruential generator.
static double random_share(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 40) * 0x1p-24;
}

static double between(lr_spread spread, double share) { return spread.min + (spread.max - spread.min) * share; }
static uint64_t state_at(uint64_t seed, int64_t step) { return lr_hash(&step, sizeof step, seed); }

// How many are born before a step: the mean rate's sum, plus a jitter too small to make it fall.
static double born_before(const lr_births *births, int64_t step)
{
    uint64_t state = state_at(~births->seed, step);
    double jitter = fabs(births->rate.max - births->rate.min) / 2 * random_share(&state);
    return floor((between(births->rate, 0.5) * (double)step + jitter) * LR_STEP_SECONDS + 1e-6);
}

static bool make_room(lr_context *context, lr_swarm *swarm, size_t more)
{
    size_t needed = swarm->count + more;
    if (swarm->first + needed <= swarm->capacity) return true;
    lr_swarm moved = *swarm;
    moved.first = 0;
    if (needed + needed / 4 > swarm->capacity) {
        moved.capacity = (2 * needed + 64) | 16; // Not a power of two, or the lanes would fight over cache sets.
        moved.values = lr_allocate(context, moved.capacity, LR_LANE_COUNT * sizeof(float));
        if (!moved.values) return false;
    }
    for (int lane = 0; lane < LR_LANE_COUNT && swarm->count; lane++)
        memmove(lr_lane_of(&moved, lane), lr_lane_of(swarm, lane), swarm->count * sizeof(float));
    if (moved.values != swarm->values) lr_free(context, swarm->values);
    *swarm = moved;
    return true;
}

static const lr_source *choose_source(const lr_emitter *emitter, double share)
{
    size_t low = 0, high = emitter->desc.source_count - 1;
    double wanted = share * emitter->shares[high];
    if (emitter->shares[high] <= 0) return &emitter->desc.sources[(size_t)(share * (double)(high + 1))];
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (emitter->shares[middle] > wanted)
            high = middle;
        else
            low = middle + 1;
    }
    return &emitter->desc.sources[low];
}

static lr_vec3 around_z(double radius, double degrees, double z)
{
    float angle = (float)lr_radians(degrees);
    return (lr_vec3){radius * cosf(angle), radius * sinf(angle), z};
}

static lr_vec3 random_position(const lr_emitter *emitter, uint64_t *state)
{
    if (!emitter->desc.source_count) return (lr_vec3){0};
    const lr_source *source = choose_source(emitter, random_share(state));
    double u = random_share(state), v = random_share(state), w = random_share(state);
    lr_vec3 a = source->a, size = lr_subtract(source->b, a);
    if (source->shape == LR_FROM_SEGMENT) return lr_lerp(a, source->b, u);
    if (source->shape == LR_FROM_BOX) return lr_add(a, (lr_vec3){size.x * u, size.y * v, size.z * w});
    return lr_add(a, around_z(between(source->radius, sqrt(u)), between(source->heading, v), 0));
}

static lr_vec3 random_velocity(const lr_emitter_desc *desc, uint64_t *state)
{
    double speed = between(desc->speed, random_share(state));
    float tilt = (float)lr_radians(between(desc->tilt, random_share(state)));
    return around_z(speed * sinf(tilt), between(desc->heading, random_share(state)), speed * cosf(tilt));
}

void lr_emit(const lr_emitter *emitter, const lr_births *births, lr_swarm *swarm)
{
    const lr_emitter_desc *desc = &emitter->desc;
    double wanted = born_before(births, births->step + 1) - born_before(births, births->step);
    size_t count = (size_t)LR_CLAMP(wanted, 0, (double)births->most);
    if (!count || !make_room(emitter->component.object.context, swarm, count)) return;
    swarm->turns |= lr_length(desc->particle.angles) + lr_length(desc->min_spin) + lr_length(desc->max_spin) > 0;
    uint64_t state = state_at(births->seed, births->step);
    for (size_t k = 0; k < count; k++) {
        // Births are spread through the step. Each has flown straight for what was left of it.
        double share = ((double)k + 0.5) / (double)count, age = (1 - share) * LR_STEP_SECONDS;
        lr_vec3 p = random_position(emitter, &state), v = random_velocity(desc, &state);
        p = lr_lerp(lr_affine_point(&births->from, p), lr_affine_point(&births->to, p), share);
        v = lr_lerp(lr_affine_direction(&births->from, v), lr_affine_direction(&births->to, v), share);
        size_t i = swarm->count++;
        lr_set_lane_vector(swarm, LR_LANE_POSITION, i, lr_add(p, lr_scale(v, age)));
        lr_set_lane_vector(swarm, LR_LANE_VELOCITY, i, v);
        lr_lane_of(swarm, LR_LANE_AGE)[i] = (float)(desc->particle.life > 0 ? age : random_share(&state));
        lr_vec3 spin = lr_lerp(desc->min_spin, desc->max_spin, random_share(&state));
        lr_set_lane_vector(swarm, LR_LANE_ANGLES, i, lr_scale(desc->particle.angles, LR_PI / 180));
        lr_set_lane_vector(swarm, LR_LANE_SPIN, i, lr_scale(spin, LR_PI / 180));
    }
}
