// Writes particle systems and their emitters.
#include "formats/osg/classes/particles/particles.h"
#include "formats/osg/export/fields.h"
#include "math/bounds.h"

#define DOUBLES(...)                                                                  \
    lr_osg_of_numbers(export->document, LR_OSG_DOUBLE, (const double[]){__VA_ARGS__}, \
                      sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

static lr_osg_value export_template(lr_osg_export *export, const lr_particle *kind)
{
    static const int shapes[] = {LR_OSG_QUAD_SHAPE, LR_OSG_POINT_SHAPE, LR_OSG_LINE_SHAPE, LR_OSG_QUAD_SHAPE};
    lr_osg_value none = {0}, zeros = DOUBLES(0, 0, 0);
    lr_vec3 angles = lr_scale(kind->angles, LR_PI / 180);
    return RECORD(lr_osg_of_number(shapes[kind->shape]), lr_osg_of_number(kind->life),
                  DOUBLES(kind->size[0], kind->size[1]), DOUBLES(kind->opacity[0], kind->opacity[1]),
                  lr_osg_of_numbers(export->document, LR_OSG_FLOAT, kind->color, 8), none, none, none,
                  lr_osg_of_number(kind->radius), lr_osg_of_number(kind->mass), zeros, zeros,
                  DOUBLES(angles.x, angles.y, angles.z), zeros, DOUBLES(kind->columns, kind->rows, kind->tiles - 1));
}

static lr_osg_object *export_system(lr_osg_export *export, const lr_particle_system *system)
{
    bool ribbons = false;
    for (size_t i = 0; i < system->emitters.count; i++)
        ribbons |= system->emitters.items[i]->desc.particle.shape == LR_PARTICLE_RIBBON;
    lr_osg_object *object = CREATE(ribbons ? "osgParticle::ConnectedParticleSystem" : "osgParticle::ParticleSystem");
    SET("SupportsDisplayList", false);
    SET("UseDisplayList", false);
    if (!lr_box_is_empty(&system->box)) SET_VECTOR("DefaultBoundingBox", system->box);
    SET("ParticleAlignment", system->desc.fixed);
    SET_VECTOR("AlignVectorX", system->desc.x_axis);
    SET_VECTOR("AlignVectorY", system->desc.y_axis);
    SET("ParticleScaleReferenceFrame", system->desc.world_sizes);
    SET("SortMode", system->desc.sorted && !ribbons ? 2 : 0);
    if (system->desc.seed) AMEND(seed, &system->desc);
    return object;
}

// Writes each system ahead of the walk, and remembers it under its own address and those of its emitters and fields.
static lr_next survey_node(const lr_visit *visit, void *user)
{
    const lr_particle_system *system = lr_particle_system_of(visit->node);
    if (!system) return LR_CONTINUE;
    lr_osg_object *object = lr_osg_remember(user, system, export_system(user, system));
    for (size_t i = 0; i < system->emitters.count; i++) lr_osg_remember(user, system->emitters.items[i], object);
    for (size_t i = 0; i < system->fields.count; i++) lr_osg_remember(user, system->fields.items[i], object);
    return LR_CONTINUE;
}

static void begin(lr_osg_export *export, lr_node *root)
{
    export->document->failed |= !lr_visit_nodes(root, survey_node, export);
}

lr_osg_object *lr_osg_export_processor(lr_osg_export *export, const char *class_name, const void *owner,
                                       lr_schedule schedule, bool absolute)
{
    lr_osg_object *object = CREATE(class_name);
    SET("CullingActive", false);
    SET("ReferenceFrame", absolute);
    SET_OBJECT("ParticleSystem", lr_osg_exported(export, owner));
    SET("Endless", isinf(schedule.duration) != 0);
    SET("LifeTime", isinf(schedule.duration) ? 0 : schedule.duration);
    SET("StartTime", schedule.start);
    SET("ResetTime", schedule.period);
    return object;
}

static lr_osg_object *export_source(lr_osg_export *export, const lr_source *source)
{
    static const char *const classes[] = {"osgParticle::SegmentPlacer", "osgParticle::BoxPlacer",
                                          "osgParticle::SectorPlacer"};
    lr_osg_object *object = CREATE(classes[source->shape]);
    if (source->shape == LR_FROM_SEGMENT) {
        SET_VECTOR("VertexA", source->a);
        SET_VECTOR("VertexB", source->b);
    } else if (source->shape == LR_FROM_BOX) {
        SET_NUMBERS("XRange", source->a.x, source->b.x);
        SET_NUMBERS("YRange", source->a.y, source->b.y);
        SET_NUMBERS("ZRange", source->a.z, source->b.z);
    } else {
        SET_VECTOR("Center", source->a);
        SET_VECTOR("RadiusRange", source->radius);
        SET_NUMBERS("PhiRange", lr_radians(source->heading.min), lr_radians(source->heading.max));
    }
    return object;
}

static lr_osg_object *export_placer(lr_osg_export *export, const lr_source *sources, size_t count)
{
    if (count < 2) return count ? export_source(export, sources) : CREATE("osgParticle::PointPlacer");
    bool joined = true;
    for (size_t i = 0; i < count; i++)
        joined &= sources[i].shape == LR_FROM_SEGMENT && (!i || lr_distance(sources[i - 1].b, sources[i].a) == 0);
    lr_osg_object *object = CREATE(joined ? "osgParticle::MultiSegmentPlacer" : "osgParticle::CompositePlacer");
    for (size_t i = 0; !joined && i < count; i++)
        APPEND("Placers", lr_osg_of_object(export_source(export, &sources[i])));
    lr_vec3 *line = joined ? lr_osg_allocate(export->document, count + 1, sizeof *line) : NULL;
    for (size_t i = 0; line && i <= count; i++) line[i] = i < count ? sources[i].a : sources[i - 1].b;
    if (line) SET_VALUE("Vertices", lr_osg_of_packed(LR_OSG_DOUBLE, line, (uint32_t)(3 * count + 3)));
    return object;
}

static lr_osg_object *export_shooter(lr_osg_export *export, const lr_emitter_desc *desc)
{
    lr_osg_object *object = CREATE("osgParticle::RadialShooter");
    lr_box spins = {lr_scale(desc->min_spin, LR_PI / 180), lr_scale(desc->max_spin, LR_PI / 180)};
    SET_NUMBERS("ThetaRange", lr_radians(desc->tilt.min), lr_radians(desc->tilt.max));
    SET_NUMBERS("PhiRange", lr_radians(desc->heading.min), lr_radians(desc->heading.max));
    SET_VECTOR("InitialSpeedRange", desc->speed);
    SET_VECTOR("InitialRotationalSpeedRange", spins);
    return object;
}

static lr_osg_object *export_emitter(lr_osg_export *export, const lr_emitter *emitter)
{
    const lr_emitter_desc *desc = &emitter->desc;
    lr_osg_object *counter = CREATE("osgParticle::RandomRateCounter");
    lr_osg_object *object =
        lr_osg_export_processor(export, "osgParticle::ModularEmitter", emitter, desc->schedule, desc->absolute);
    lr_osg_set_vector(export->document, counter, "RateRange", desc->rate);
    lr_osg_charge(export, LR_OSG_PARTICLES, lr_osg_emitter_cost(desc));
    if (desc->source_count > LR_OSG_MOST_SOURCES && !export->failed)
        export->failed =
            !lr_fail(export->writer->error, LR_ERROR_LIMIT, "an emitter has over %d sources", LR_OSG_MOST_SOURCES);
    SET("UseDefaultTemplate", false);
    SET_VALUE("ParticleTemplate", export_template(export, &desc->particle));
    SET_OBJECT("Counter", counter);
    SET_OBJECT("Placer", export_placer(export, desc->sources, desc->source_count));
    SET_OBJECT("Shooter", export_shooter(export, desc));
    return object;
}

// Each becomes a group, since OpenSceneGraph stores no state with a system, and no children with the others.
static lr_osg_object *make(lr_osg_export *export, lr_node *node)
{
    const lr_particle_system *system = lr_particle_system_of(node);
    const lr_emitter *emitter = lr_emitter_of(node);
    const lr_force_field *field = system ? system->own_field : lr_force_field_of(node);
    if (!system && !emitter && !field) return NULL;
    lr_osg_object *object = CREATE("osg::Group");
    for (size_t i = 0; i < node->child_count; i++)
        APPEND("Children", lr_osg_of_object(lr_osg_export_node(export, node->children[i])));
    if (emitter) APPEND("Children", lr_osg_of_object(export_emitter(export, emitter)));
    if (field) lr_osg_export_force_field(export, field, object);
    lr_osg_value parts = lr_osg_get(object, "Children");
    if (parts.count > node->child_count) SET_VALUE("Principal", lr_osg_item(parts, node->child_count));
    if (system) {
        lr_osg_value drawable = lr_osg_of_object(lr_osg_exported(export, system));
        lr_osg_object *geode = CREATE("osg::Geode"), *updater = CREATE("osgParticle::ParticleSystemUpdater");
        SET_VALUE("Principal", drawable);
        lr_osg_append(export->document, geode, "Children", drawable);
        lr_osg_append(export->document, updater, "ParticleSystems", drawable);
        lr_osg_set_number(export->document, updater, "CullingActive", false);
        APPEND("Children", lr_osg_of_object(updater));
        APPEND("Children", lr_osg_of_object(geode));
    }
    return object;
}

static bool saves(const lr_component *component) { return strstr(component->object.type->name, "particle") != NULL; }

const lr_osg_exporter lr_osg_particle_exporter = {.begin = begin, .make = make, .saves = saves};
