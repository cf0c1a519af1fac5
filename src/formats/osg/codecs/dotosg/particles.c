// The .osg spelling of osgParticle's classes.
#include "formats/osg/codecs/dotosg/rules.h"

// One item of a record whose parts come by name, in any order.
typedef struct record_part {
    const char *word;
    size_t count; // Of numbers. A part with none is passed over.
    double initial[8];
} record_part;

static void read_part(lr_dotosg *in, const record_part *part, const char *names, lr_osg_value *item)
{
    double numbers[8];
    memcpy(numbers, part->initial, sizeof numbers);
    if (!part->count && lr_dotosg_upcoming(in) == '{') lr_dotosg_skip(in);
    for (size_t i = 0; i < part->count && lr_dotosg_value(in, names, &numbers[i]);) i++;
    if (part->count) *item = lr_osg_of_numbers(in->document, LR_OSG_DOUBLE, numbers, part->count);
}

static lr_osg_value read_record(lr_dotosg *in, const lr_osg_object *owner, const record_part *parts, size_t count,
                                const char *names)
{
    lr_osg_value record = lr_osg_of_list(in->document, NULL, count);
    for (size_t i = 0; i < record.count; i++)
        if (parts[i].count)
            record.items[i] = lr_osg_of_packed(LR_OSG_DOUBLE, parts[i].initial, (uint32_t)parts[i].count);
    for (bool entered = lr_dotosg_enter(in); entered && lr_dotosg_more(in);) {
        size_t i = 0;
        while (i < record.count && !lr_dotosg_accept(in, parts[i].word)) i++;
        if (i < record.count)
            read_part(in, &parts[i], names, &record.items[i]);
        else
            lr_dotosg_pass_over(in, owner);
    }
    return record;
}

// The interpolators can only be linear.
static bool read_template(lr_dotosg *in, lr_osg_object *owner, const char *field)
{
    static const record_part parts[] = {
        {"shape", 1, {1}},
        {"lifeTime", 1, {2}},
        {"sizeRange", 2, {0.2, 0.2}},
        {"alphaRange", 2, {1, 0}},
        {"colorRange", 8, {1, 1, 1, 1, 1, 1, 1, 1}},
        {"sizeInterpolator", 0, {0}},
        {"alphaInterpolator", 0, {0}},
        {"colorInterpolator", 0, {0}},
        {"radius", 1, {0.2}},
        {"mass", 1, {0.1}},
        {"position", 3, {0}},
        {"velocity", 3, {0}},
        {"angle", 3, {0}},
        {"angularVelocity", 3, {0}},
        {"textureTile", 3, {1, 1, 0}},
    };
    lr_osg_set(in->document, owner, field,
               read_record(in, owner, parts, LR_COUNT_OF(parts), lr_osg_field_of(owner, field)->names));
    return true;
}

static bool read_domain(lr_dotosg *in, lr_osg_object *owner, const char *field)
{
    static const record_part parts[] = {{"type", 0, {0}},      {"plane", 4, {0}},     {"vertices1", 3, {0}},
                                        {"vertices2", 3, {0}}, {"vertices3", 3, {0}}, {"basis1", 3, {0}},
                                        {"basis2", 3, {0}},    {"factors", 2, {0}}};
    lr_osg_value type = lr_dotosg_string(in), domain = read_record(in, owner, parts, LR_COUNT_OF(parts), NULL);
    // The other formats spell the type in capitals.
    for (char *c = (char *)type.string; c && *c; c++) *c = (char)(*c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : *c);
    if (domain.count) domain.items[0] = type;
    lr_osg_append(in->document, owner, field, domain);
    return true;
}

static bool read_sink_choice(lr_dotosg *in, lr_osg_object *sink, const char *field)
{
    double choice;
    if (!lr_dotosg_value(in, "position velocity angular_velocity inside=0 outside", &choice)) return false;
    lr_osg_set_number(in->document, sink, field, choice);
    return true;
}

// For the fields of an effect that only this format has.
static bool read_extra_numbers(lr_dotosg *in, lr_osg_object *effect, const char *field)
{
    double numbers[8];
    size_t count = lr_dotosg_numbers(in, numbers, LR_COUNT_OF(numbers));
    lr_osg_set_doubles(in->document, effect, field, numbers, count);
    return true;
}

static const lr_dotosg_rule words[] = {
    {"osgParticle::ParticleSystem", "particleTemplate", "DefaultParticleTemplate", read_template},
    {"osgParticle::Emitter", "particleTemplate", "ParticleTemplate", read_template},
    {"osgParticle::FluidProgram", "viscosity", .target = "FluidViscosity"},
    {"osgParticle::FluidProgram", "density", .target = "FluidDensity"},
    {"osgParticle::MultiSegmentPlacer", "vertex", "Vertices", lr_dotosg_append_row},
    {"osgParticle::DampingOperator", "cutoff", .target = "CutoffLow CutoffHigh"},
    {"osgParticle::AngularDampingOperator", "cutoff", .target = "CutoffLow CutoffHigh"},
    {"osgParticle::DomainOperator", "domain", "Domains", read_domain},
    {"osgParticle::SinkOperator", "sinkTarget", "SinkTarget", read_sink_choice},
    {"osgParticle::SinkOperator", "sinkStrategy", "SinkStrategy", read_sink_choice},

    {"osgParticle::ParticleEffect", "textFileName", .target = "TextureFileName"},
    {"osgParticle::ParticleEffect", "useLocalParticleSystem", .target = ""},
    {"osgParticle::ParticleEffect", "particleDuration", "ParticleDuration", read_extra_numbers},
    {"osgParticle::ParticleEffect", "particleSizeRange", "ParticleSizeRange", read_extra_numbers},
    {"osgParticle::ParticleEffect", "particleAlphaRange", "ParticleAlphaRange", read_extra_numbers},
    {"osgParticle::ParticleEffect", "particleColorRange", "ParticleColorRange", read_extra_numbers},
    {0},
};

static const lr_dotosg_place places[] = {
    {"osgParticle::ParticleProcessor", "osgParticle::ParticleSystem", "ParticleSystem", false},
    {"osgParticle::ParticleEffect", "osgParticle::ParticleSystem", "ParticleSystem", false},
    {"osgParticle::ParticleSystemUpdater", "osgParticle::ParticleSystem", "ParticleSystems", true},
    {"osgParticle::ModularEmitter", "osgParticle::Counter", "Counter", false},
    {"osgParticle::ModularEmitter", "osgParticle::Placer", "Placer", false},
    {"osgParticle::ModularEmitter", "osgParticle::Shooter", "Shooter", false},
    {"osgParticle::ModularProgram", "osgParticle::Operator", "Operators", true},
    {0},
};

const lr_dotosg_rules lr_dotosg_particle_rules = {words, places};
