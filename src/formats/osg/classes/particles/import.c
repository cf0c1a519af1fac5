// Makes particle systems, emitters and ready-made effects.
#include "formats/osg/classes/particles/particles.h"
#include "math/vector.h"

const lr_osg_amendment lr_osg_seed_amendment = {
    LR_OSG_AMENDMENT_PREFIX "particles",
    (const lr_osg_part[]){{"seed", LR_OSG_PART_INT, offsetof(lr_particles_desc, seed), .count = 1}, {0}}};

// OpenSceneGraph turns depth writes off as it draws. Its shaders for particles read arrays that only it provides.
static bool settle_state(lr_osg_import *import, lr_osg_object *object, void *target)
{
    lr_node *node = target;
    lr_state *state = lr_osg_keep(import, lr_state_copy(import->context, node->state));
    if (!state) return false;
    const lr_depth *given = lr_state_get(state, LR_SETTING_DEPTH, 0);
    lr_depth depth = given ? *given : lr_default_depth();
    depth.write = false;
    if (lr_osg_get_bool(object, "UseVertexArray") &&
        !(lr_state_unset(state, LR_SETTING_SHADER, 0) && lr_state_unset(state, LR_MODE_PROGRAM_POINT_SIZE, 0)))
        return false;
    return lr_state_put(state, LR_SETTING_DEPTH, 0, LR_PROTECTED, &depth) && lr_node_set_state(node, state);
}

lr_node *lr_osg_make_particles(lr_osg_import *import, lr_osg_object *object)
{
    lr_particles_desc desc = {lr_osg_get_vec3(object, "AlignVectorX"), lr_osg_get_vec3(object, "AlignVectorY"),
                              lr_osg_get_bool(object, "ParticleAlignment"),
                              lr_osg_get_bool(object, "ParticleScaleReferenceFrame"),
                              .sorted = lr_osg_get_bool(object, "SortMode")};
    lr_osg_read_amendment(import, object, &lr_osg_seed_amendment, &desc);
    import->after_walk = lr_particles_locate;
    lr_node *node = lr_particles_create(import->context, &desc);
    return lr_osg_unless_refused(node, node && lr_node_set_state(node, NULL) &&
                                           lr_osg_defer(import, settle_state, object, node));
}

static lr_node *system_node(lr_osg_import *import, lr_osg_object *system)
{
    lr_node *node = lr_osg_is(system, "osgParticle::ParticleSystem") ? lr_osg_import_node(import, system) : NULL;
    return lr_particle_system_of(node) ? node : NULL;
}

lr_node *lr_osg_processor_system(lr_osg_import *import, const lr_osg_object *processor, lr_schedule *schedule)
{
    lr_osg_object *system = lr_osg_get_object(processor, "ParticleSystem");
    schedule->start = lr_osg_get_number(processor, "StartTime");
    schedule->duration =
        lr_osg_get_bool(processor, "Endless") ? INFINITY : fmax(lr_osg_get_number(processor, "LifeTime"), 0);
    schedule->period = lr_osg_get_number(processor, "ResetTime");
    if (schedule->period <= 0) schedule->start -= lr_osg_get_number(processor, "CurrentTime");
    if (!lr_osg_get_bool(processor, "Enabled") || lr_osg_get_bool(system, "Frozen")) schedule->duration = 0;
    return system_node(import, system);
}

static int count_of(lr_osg_value numbers, size_t index)
{
    return (int)LR_CLAMP(lr_osg_integer(numbers, index), 1, 1024);
}

// Items that are absent keep their defaults.
static void read_template(lr_osg_import *import, lr_osg_value items, lr_particle *kind)
{
    const struct {
        int item;
        size_t count;
        void *floats;
    } parts[] = {{LR_OSG_SIZES, 2, kind->size},
                 {LR_OSG_ALPHAS, 2, kind->opacity},
                 {LR_OSG_COLORS, 8, kind->color},
                 {LR_OSG_RADIUS, 1, &kind->radius},
                 {LR_OSG_MASS, 1, &kind->mass}};
    for (size_t i = 0; i < LR_COUNT_OF(parts); i++)
        if (lr_osg_item(items, parts[i].item).kind)
            lr_osg_floats(lr_osg_item(items, parts[i].item), 0, parts[i].count, parts[i].floats);
    if (!(kind->mass > 0)) kind->mass = 1e-9f;
    lr_osg_value shape = lr_osg_item(items, LR_OSG_SHAPE), life = lr_osg_item(items, LR_OSG_LIFE),
                 tiles = lr_osg_item(items, LR_OSG_TILES);
    if (shape.kind && lr_osg_integer(shape, 0) == LR_OSG_POINT_SHAPE) kind->shape = LR_PARTICLE_POINT;
    if (lr_osg_integer(shape, 0) == LR_OSG_LINE_SHAPE) kind->shape = LR_PARTICLE_STREAK;
    if (lr_osg_integer(shape, 0) == LR_OSG_HEXAGON_SHAPE || lr_osg_integer(shape, 0) > LR_OSG_LINE_SHAPE)
        lr_reader_warn(import->reader, LR_ERROR_UNSUPPORTED, "particles that are hexagons or drawables become squares");
    if (life.kind) kind->life = fmax(lr_osg_number(life, 0), 0);
    kind->angles = lr_scale(lr_osg_vec3(lr_osg_item(items, LR_OSG_ANGLES), 0), 180 / LR_PI);
    kind->columns = count_of(tiles, 0), kind->rows = count_of(tiles, 1);
    // OpenSceneGraph reads the third number as the last tile, though it writes their count.
    int64_t last = lr_osg_integer(tiles, 2), all = (int64_t)kind->columns * kind->rows;
    kind->tiles = (int)(last < 0 ? all : LR_MIN(last + 1, LR_MAX_TILES));
}

static lr_spread spread_of(lr_osg_value range, double scale)
{
    return (lr_spread){lr_osg_number(range, 0) * scale, lr_osg_number(range, 1) * scale};
}

static lr_spread rate_of(const lr_osg_object *counter)
{
    if (lr_osg_is(counter, "osgParticle::ConstantRateCounter")) {
        double rate =
            fmax(lr_osg_get_number(counter, "NumberOfParticlesPerSecondToCreate"),
                 fmax(lr_osg_get_number(counter, "MinimumNumberOfParticlesToCreate"), 0) * LR_STEPS_PER_SECOND);
        return (lr_spread){rate, rate};
    }
    lr_spread range = spread_of(lr_osg_get(counter, "RateRange"), 1);
    return lr_osg_get(counter, "RateRange").kind ? (lr_spread){fmax(range.min, 0), fmax(range.max, 0)}
                                                 : (lr_spread){1, 1};
}

static void read_shooter(const lr_osg_object *shooter, lr_emitter_desc *desc)
{
    if (!lr_osg_is(shooter, "osgParticle::RadialShooter")) return;
    lr_osg_value spins = lr_osg_get(shooter, "InitialRotationalSpeedRange");
    desc->tilt = spread_of(lr_osg_get(shooter, "ThetaRange"), 180 / LR_PI);
    desc->heading = spread_of(lr_osg_get(shooter, "PhiRange"), 180 / LR_PI);
    desc->speed = spread_of(lr_osg_get(shooter, "InitialSpeedRange"), 1);
    desc->min_spin = lr_scale(lr_osg_vec3(spins, 0), 180 / LR_PI);
    desc->max_spin = lr_scale(lr_osg_vec3(spins, 3), 180 / LR_PI);
}

static lr_source source_of(const lr_osg_object *placer)
{
    lr_vec3 center = lr_osg_get_vec3(placer, "Center");
    if (lr_osg_is(placer, "osgParticle::SectorPlacer"))
        return (lr_source){LR_FROM_RING, center, .radius = spread_of(lr_osg_get(placer, "RadiusRange"), 1),
                           .heading = spread_of(lr_osg_get(placer, "PhiRange"), 180 / LR_PI)};
    if (lr_osg_is(placer, "osgParticle::SegmentPlacer"))
        return (lr_source){LR_FROM_SEGMENT, lr_osg_get_vec3(placer, "VertexA"),
                           .b = lr_osg_get_vec3(placer, "VertexB")};
    lr_spread x = spread_of(lr_osg_get(placer, "XRange"), 1), y = spread_of(lr_osg_get(placer, "YRange"), 1);
    lr_spread z = spread_of(lr_osg_get(placer, "ZRange"), 1);
    return (lr_source){lr_osg_is(placer, "osgParticle::BoxPlacer") ? LR_FROM_BOX : LR_FROM_SEGMENT,
                       lr_add(center, (lr_vec3){x.min, y.min, z.min}),
                       .b = lr_add(center, (lr_vec3){x.max, y.max, z.max})};
}

typedef struct placers {
    LR_LIST(const lr_osg_object *) met; // Composites add their parts to the end.
    LR_LIST(lr_source) sources;
} placers;

static bool gather_sources(lr_osg_import *import, const lr_osg_object *first, placers *all)
{
    bool done = LR_PUSH(import->context, &all->met, first);
    for (size_t i = 0; done && i < all->met.count; i++) {
        const lr_osg_object *placer = all->met.items[i];
        lr_osg_value parts = lr_osg_get(placer, "Placers"), line = lr_osg_get(placer, "Vertices");
        lr_osg_note_loss(import, placer);
        if (all->met.count + parts.count > LR_OSG_MOST_SOURCES + 1 ||
            all->sources.count + line.count / 3 > LR_OSG_MOST_SOURCES + 1)
            return lr_osg_import_fail(import, LR_ERROR_LIMIT, "an emitter has over %d placers or segments",
                                      LR_OSG_MOST_SOURCES);
        for (size_t k = 0; done && k < parts.count; k++)
            done = LR_PUSH(import->context, &all->met, lr_osg_object_of(lr_osg_item(parts, k)));
        for (size_t k = 0; done && k + 6 <= line.count; k += 3)
            done = LR_PUSH(import->context, &all->sources,
                           (lr_source){LR_FROM_SEGMENT, lr_osg_vec3(line, k), .b = lr_osg_vec3(line, k + 3)});
        if (done && !parts.count && !line.count) done = LR_PUSH(import->context, &all->sources, source_of(placer));
    }
    return done || lr_osg_import_fail_memory(import);
}

// Each weighs at least its even share of the particles.
uint64_t lr_osg_emitter_cost(const lr_emitter_desc *desc)
{
    double weight = lr_emitter_population(desc) + 4 * (double)desc->source_count;
    return (uint64_t)fmax(weight, (double)LR_OSG_MOST_PARTICLES / LR_OSG_MOST_EMITTERS);
}

static bool afford(lr_osg_import *import, const lr_node *emitter)
{
    return lr_osg_spend(import, LR_OSG_PARTICLES, lr_osg_emitter_cost(lr_emitter_desc_of(emitter)));
}

lr_node *lr_osg_make_emitter(lr_osg_import *import, lr_osg_object *object)
{
    lr_emitter_desc desc = lr_default_emitter_desc();
    lr_node *particles = lr_osg_processor_system(import, object, &desc.schedule);
    if (!particles) return lr_group_create(import->context);
    const lr_osg_object *system = lr_osg_get_object(object, "ParticleSystem");
    read_template(import,
                  lr_osg_get_bool(object, "UseDefaultTemplate") ? lr_osg_get(system, "DefaultParticleTemplate")
                                                                : lr_osg_get(object, "ParticleTemplate"),
                  &desc.particle);
    if (lr_osg_get_bool(system, "UseVertexArray")) desc.particle.shape = LR_PARTICLE_POINT;
    if (lr_osg_is(system, "osgParticle::ConnectedParticleSystem")) desc.particle.shape = LR_PARTICLE_RIBBON;
    lr_osg_note_loss(import, lr_osg_get_object(object, "Counter"));
    lr_osg_note_loss(import, lr_osg_get_object(object, "Shooter"));
    desc.rate = rate_of(lr_osg_get_object(object, "Counter"));
    desc.absolute = lr_osg_get_bool(object, "ReferenceFrame");
    read_shooter(lr_osg_get_object(object, "Shooter"), &desc);
    placers all = {0};
    bool placed = gather_sources(import, lr_osg_get_object(object, "Placer"), &all);
    desc.sources = all.sources.items, desc.source_count = all.sources.count;
    lr_node *node = placed ? lr_emitter_create(particles, &desc) : NULL;
    LR_LIST_FREE(import->context, &all.met);
    LR_LIST_FREE(import->context, &all.sources);
    return lr_osg_unless_refused(node, node && afford(import, node));
}

static bool read_preset(lr_osg_import *import, const lr_osg_object *object, lr_preset_desc *desc)
{
    static const struct {
        const char *class_name, *image;
    } effects[] = {{"osgParticle::FireEffect", "Images/smoke.rgb"},
                   {"osgParticle::SmokeEffect", "Images/smoke.rgb"},
                   {"osgParticle::SmokeTrailEffect", "Images/continous_smoke.rgb"},
                   {"osgParticle::ExplosionEffect", "Images/smoke.rgb"},
                   {"osgParticle::ExplosionDebrisEffect", "Images/particle.rgb"}};
    lr_preset_kind kind = LR_PRESET_DEBRIS;
    while (kind && !lr_osg_is(object, effects[kind].class_name)) kind--;
    *desc = lr_default_preset_desc(kind);
    desc->position = lr_osg_get_vec3(object, "Position");
    desc->wind = lr_osg_get_vec3(object, "Wind");
    desc->scale = lr_osg_get_number(object, "Scale");
    desc->intensity = lr_osg_get_number(object, "Intensity");
    desc->start = lr_osg_get_number(object, "StartTime");
    if (lr_osg_get_number(object, "EmitterDuration") >= 0)
        desc->duration = lr_osg_get_number(object, "EmitterDuration");
    const char *name = lr_osg_get_string(object, "TextureFileName"), *path = NULL;
    if (!*name) name = effects[kind].image;
    bool is_stock = !strcmp(name, effects[kind].image); // A soft puff stands in for it without a word.
    if (!(is_stock ? lr_reader_find(import->reader, name, &path)
                   : lr_reader_find_or_warn(import->reader, "image", name, &path)))
        return lr_osg_import_failed(import);
    return !path || (desc->image = lr_osg_keep(import, lr_reader_image(import->reader, name))) ||
           lr_osg_import_failed(import);
}

// Only .osg files have these. Sizes are in radii.
static bool read_effect_particle(const lr_osg_object *object, lr_node *emitter)
{
    lr_emitter_desc desc = *lr_emitter_desc_of(emitter);
    lr_particle *kind = &desc.particle;
    lr_osg_value life = lr_osg_get(object, "ParticleDuration"), sizes = lr_osg_get(object, "ParticleSizeRange");
    lr_osg_value alphas = lr_osg_get(object, "ParticleAlphaRange"), colors = lr_osg_get(object, "ParticleColorRange");
    if (life.kind) kind->life = lr_osg_number(life, 0);
    for (size_t i = 0; i < 2; i++) {
        if (sizes.kind) kind->size[i] = (float)lr_osg_number(sizes, i) * kind->radius;
        if (alphas.kind) kind->opacity[i] = (float)lr_osg_number(alphas, i);
        if (colors.kind) kind->color[i] = lr_osg_color(colors, 4 * i);
    }
    return lr_emitter_set_desc(emitter, &desc);
}

// An effect builds its own parts from its numbers, so the copies of them among its children are left out. Its system is
// elsewhere in the scene if the file gives one.
lr_node *lr_osg_make_particle_effect(lr_osg_import *import, lr_osg_object *object)
{
    lr_osg_set(import->document, object, "Children", (lr_osg_value){0});
    lr_preset_desc desc;
    if (!read_preset(import, object, &desc)) return NULL;
    import->after_walk = lr_particles_locate;
    lr_node *shared = system_node(import, lr_osg_get_object(object, "ParticleSystem"));
    lr_node *particles = shared ? shared : lr_osg_keep(import, lr_particles_create(import->context, NULL));
    lr_node *emitter = particles ? lr_osg_keep(import, lr_preset_attach(particles, &desc, !shared)) : NULL;
    lr_node *group = emitter && read_effect_particle(object, emitter) && afford(import, emitter)
                         ? lr_group_create(import->context)
                         : NULL;
    return lr_osg_unless_refused(group,
                                 group && (shared || lr_add_child(group, particles)) && lr_add_child(group, emitter));
}
