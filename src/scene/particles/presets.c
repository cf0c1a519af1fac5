// The ready-made effects, with osgParticle's numbers.
#include "base/error.h"
#include "math/vector.h"
#include "scene/particles/particles.h"

#include <larch/image.h>

// At a scale of 1. Sizes are in radii, and the density is in kilograms to the cubic metre.
typedef struct recipe {
    double duration, life, life_per_scale, radius, density, ring, tilt;
    lr_spread rate, speed;
    float last_size, first_opacity;
    lr_color first_color, last_color;
} recipe;

// clang-format off
static const recipe recipes[] = {
    [LR_PRESET_FIRE] = {60, 0.5, 0.1, 0.25, 0.5, 0.25, 45, {10, 15}, {0, 0}, 3, 0.1f, {1, 0.8f, 0.2f, 1}, {1, 0.3f, 0.2f, 0}},
    [LR_PRESET_SMOKE] = {65, 0, 5, 0.5, 1, 0.25, 45, {3, 5}, {0, 0}, 2, 0.1f, {1, 1, 1, 1}, {1, 1, 1, 0}},
    [LR_PRESET_SMOKE_TRAIL] = {65, 0, 5, 0.5, 1, 0, 0, {60, 60}, {0, 0}, 2, 0.7f, {1, 1, 1, 1}, {1, 1, 1, 0}},
    [LR_PRESET_EXPLOSION] = {1, 0.5, 0.1, 0.4, 1.2, 0.25, 90, {50, 100}, {1, 10}, 3, 0.1f, {1, 0.8f, 0.2f, 1}, {1, 0.4f, 0.1f, 0}},
    [LR_PRESET_DEBRIS] = {0.1, 1, 0.6, 0.05, 1000, 0.25, 90, {2000, 2000}, {1, 5}, 3, 0, {0.5f, 0.5f, 0, 1}, {0.2f, 0.2f, 0.2f, 0.5f}},
};
// clang-format on

lr_preset_desc lr_default_preset_desc(lr_preset_kind kind)
{
    double duration = (unsigned)kind < LR_COUNT_OF(recipes) ? recipes[kind].duration : 0;
    return (lr_preset_desc){.kind = kind, .scale = 1, .intensity = 1, .duration = duration};
}

// A ribbon's fades only across it.
static lr_color puff_at(void *is_ribbon, double s, double t)
{
    double x = *(bool *)is_ribbon ? 0 : 2 * s - 1, y = 2 * t - 1, depth = fmax(1 - x * x - y * y, 0);
    return (lr_color){1, 1, 1, (float)(depth * depth)};
}

static bool set_state(lr_node *particles, const lr_preset_desc *desc)
{
    lr_image *puff = desc->image ? NULL : lr_image_create(particles->object.context, 32, 32, LR_PIXELS_RGBA, NULL);
    lr_texture texture = lr_default_texture(desc->image ? desc->image : puff);
    texture.wrap_s = texture.wrap_t = LR_WRAP_MIRROR;
    texture.min_filter = LR_LINEAR;
    lr_state *state = lr_state_create(particles->object.context);
    bool done = state && (desc->image || lr_image_fill(puff, puff_at, &(bool){desc->kind == LR_PRESET_SMOKE_TRAIL})) &&
                lr_particles_start_state(state) && lr_state_set_texture(state, 0, &texture) &&
                lr_node_set_state(particles, state);
    lr_release(state);
    lr_release(puff);
    return done;
}

lr_node *lr_preset_attach(lr_node *particles, const lr_preset_desc *desc, bool absolute)
{
    if ((unsigned)desc->kind >= LR_COUNT_OF(recipes) || !(desc->scale > 1e-6 && desc->scale < 1e9))
        return lr_refuse(particles->object.context, LR_ERROR_ARGUMENT,
                         "a preset needs a known kind and a positive scale"),
               NULL;
    const recipe *own = &recipes[desc->kind];
    double scale = desc->scale, radius = own->radius * scale;
    lr_source ring = {LR_FROM_RING, desc->position, .radius = {0, own->ring * scale}, .heading = {0, 360}};
    lr_emitter_desc emitter = lr_default_emitter_desc();
    lr_particle *kind = &emitter.particle;
    kind->shape = desc->kind == LR_PRESET_SMOKE_TRAIL ? LR_PARTICLE_RIBBON : LR_PARTICLE_QUAD;
    kind->life = own->life + own->life_per_scale * scale;
    kind->size[0] = 0.75f * (float)radius, kind->size[1] = own->last_size * (float)radius;
    kind->color[0] = own->first_color, kind->color[1] = own->last_color;
    kind->opacity[0] = own->first_opacity, kind->opacity[1] = 1;
    kind->radius = (float)radius;
    kind->mass = (float)(own->density * radius * radius * radius * LR_PI * 4 / 3);
    emitter.rate = (lr_spread){own->rate.min * desc->intensity, own->rate.max * desc->intensity};
    emitter.speed = (lr_spread){own->speed.min * scale, own->speed.max * scale};
    emitter.tilt.max = own->tilt;
    emitter.sources = &ring, emitter.source_count = 1;
    emitter.schedule = (lr_schedule){desc->start, desc->duration, 0};
    emitter.absolute = absolute;
    lr_force air = lr_default_force(LR_FORCE_FLUID);
    air.wind = desc->wind;
    bool shared = lr_particle_system_of(particles)->own_field != NULL;
    if (!set_state(particles, desc) || !(shared || lr_particles_add_force(particles, &air))) return NULL;
    return lr_emitter_create(particles, &emitter);
}

lr_node *lr_preset_create(lr_context *context, const lr_preset_desc *desc)
{
    lr_preset_desc chosen = desc ? *desc : lr_default_preset_desc(LR_PRESET_FIRE);
    lr_node *particles = lr_particles_create(context, NULL);
    lr_node *emitter = particles ? lr_preset_attach(particles, &chosen, false) : NULL;
    lr_node *group = emitter ? lr_group_create(context) : NULL;
    bool made = group && lr_add_child(group, particles) && lr_add_child(group, emitter);
    lr_release(particles);
    lr_release(emitter);
    if (made) return group;
    lr_release(group);
    return NULL;
}
