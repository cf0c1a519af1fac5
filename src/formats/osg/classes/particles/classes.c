// osgParticle's classes.
#include "formats/osg/classes/classes.h"
#include "formats/osg/classes/particles/particles.h"

#define PROCESSOR "osg::Node osgParticle::ParticleProcessor"
#define EFFECT "osg::Node osg::Group osgParticle::ParticleEffect"
#define OPERATOR "osgParticle::Operator"
#define CENTERED "osgParticle::Placer osgParticle::CenteredPlacer"
#define LARGEST_FLOAT "3.4028234e38"
#define SHAPES "POINT QUAD QUAD_TRIANGLESTRIP HEXAGON LINE USER"

// A list of: shape, life, sizes, alphas, colours, three interpolators, radius, mass, position, velocity, angles, spin
// and tiles.
#define PARTICLE                                                                                                      \
    "{ Shape enum LifeTime double SizeRange float2 AlphaRange float2 ColorRange double8 SizeInterpolator ( { object " \
    "} ) AlphaInterpolator ( { object } ) ColorInterpolator ( { object } ) Radius float Mass float Position double3 " \
    "Velocity double3 Angle double3 AngularVelocity double3 TextureTile int3 "
#define TEMPLATE(name)                                                                                         \
    LR_OSG_USER(name, PARTICLE "Drawable ( { object } ) }", .names = SHAPES, .modelled = true, .before = 145), \
        LR_OSG_USER(name, PARTICLE "}", .names = SHAPES, .modelled = true, .since = 145)
#define DAMPING                                                                     \
    LR_OSG_PLAIN("Damping", "float3", "1 1 1"), LR_OSG_PLAIN("CutoffLow", "float"), \
        LR_OSG_PLAIN("CutoffHigh", "float", LARGEST_FLOAT)

// larch finds a system's box itself, and sorts its particles only from far to near.
static void leave_box_and_order(lr_osg_survey *survey, const lr_osg_object *object)
{
    enum { FAR_TO_NEAR = 2 };
    lr_osg_value box = lr_osg_get(object, "DefaultBoundingBox");
    if (!lr_osg_is_initial(lr_osg_member_of(object->type, lr_osg_key("DefaultBoundingBox")), box))
        lr_osg_leave(survey, "DefaultBoundingBox", box);
    if (lr_osg_get_bool(object, "SortMode")) lr_osg_leave_exact(survey, "SortMode", lr_osg_of_number(FAR_TO_NEAR));
}

// clang-format off
const lr_osg_class lr_osg_particle_classes[] = {
    LR_OSG_CLASS("osgParticle::ParticleSystem", "osg::Drawable", .make_node = lr_osg_make_particles,
                 .leave = leave_box_and_order, LR_OSG_FIELDS(
        LR_OSG_USER("DefaultBoundingBox", "{ Minimum double3 Maximum double3 }", "-10 -10 -10 10 10 10",
                    .modelled = true),
        LR_OSG_PLAIN("ParticleAlignment", "enum", .names = "BILLBOARD FIXED"),
        LR_OSG_PLAIN("AlignVectorX", "float3", "1 0 0"),
        LR_OSG_PLAIN("AlignVectorY", "float3", "0 1 0"),
        LR_OSG_PLAIN("ParticleScaleReferenceFrame", "enum", "1", "LOCAL_COORDINATES WORLD_COORDINATES"),
        LR_OSG_PLAIN("UseVertexArray", "bool"),
        LR_OSG_PLAIN("UseShaders", "bool", .modelled = true),
        LR_OSG_PLAIN("DoublePassRendering", "bool"),
        LR_OSG_PLAIN("Frozen", "bool"),
        TEMPLATE("DefaultParticleTemplate"),
        LR_OSG_PLAIN("FreezeOnCull", "bool"),
        LR_OSG_PLAIN("SortMode", "enum", .names = "NO_SORT SORT_FRONT_TO_BACK SORT_BACK_TO_FRONT"),
        LR_OSG_PLAIN("VisibilityDistance", "double", "-1"))),
    LR_OSG_CLASS("osgParticle::ConnectedParticleSystem", "osg::Node@154 osg::Drawable osgParticle::ParticleSystem"),
    LR_OSG_CLASS("osgParticle::ParticleSystemUpdater", "osg::Node", LR_OSG_FIELDS(
        LR_OSG_USER("ParticleSystems", "[ object ]", .modelled = true))),
    LR_OSG_CLASS("osgParticle::ParticleProcessor", "osg::Node", LR_OSG_FIELDS(
        LR_OSG_PLAIN("ReferenceFrame", "enum", .names = "RELATIVE_RF ABSOLUTE_RF"),
        LR_OSG_PLAIN("Enabled", "bool", "1"),
        LR_OSG_PLAIN("ParticleSystem", "object?"),
        LR_OSG_PLAIN("Endless", "bool", "1"),
        LR_OSG_PLAIN("LifeTime", "double"),
        LR_OSG_PLAIN("StartTime", "double"),
        LR_OSG_PLAIN("CurrentTime", "double"),
        LR_OSG_PLAIN("ResetTime", "double"))),
    LR_OSG_CLASS("osgParticle::Emitter", PROCESSOR, LR_OSG_FIELDS(
        LR_OSG_PLAIN("UseDefaultTemplate", "bool", "1"),
        TEMPLATE("ParticleTemplate"))),
    LR_OSG_CLASS("osgParticle::ModularEmitter", PROCESSOR " osgParticle::Emitter", .make_node = lr_osg_make_emitter, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Counter", "object?"),
        LR_OSG_PLAIN("Placer", "object?"),
        LR_OSG_PLAIN("Shooter", "object?"))),
    LR_OSG_CLASS("osgParticle::Program", PROCESSOR, .make_node = lr_osg_make_particle_program),
    LR_OSG_CLASS("osgParticle::ModularProgram", PROCESSOR " osgParticle::Program", LR_OSG_FIELDS(
        LR_OSG_USER("Operators", "[ object ]"))),
    LR_OSG_CLASS("osgParticle::FluidProgram", PROCESSOR " osgParticle::Program", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Acceleration", "float3", "0 0 -9.80665"),
        LR_OSG_PLAIN("FluidViscosity", "float", "1.8e-5"),
        LR_OSG_PLAIN("FluidDensity", "float", "1.2929"),
        LR_OSG_PLAIN("Wind", "float3"))),
    LR_OSG_CLASS("osgParticle::ParticleEffect", "osg::Node osg::Group", .make_node = lr_osg_make_particle_effect, LR_OSG_FIELDS(
        LR_OSG_USER("ParticleSystem", "{ object }"),
        LR_OSG_PLAIN("TextureFileName", "string"),
        LR_OSG_PLAIN("Position", "float3"),
        LR_OSG_PLAIN("Scale", "float", "1"),
        LR_OSG_PLAIN("Intensity", "float", "1"),
        LR_OSG_PLAIN("StartTime", "double"),
        LR_OSG_PLAIN("EmitterDuration", "double", "-1"),
        LR_OSG_PLAIN("Wind", "float3"))),
    LR_OSG_CLASS("osgParticle::FireEffect", EFFECT),
    LR_OSG_CLASS("osgParticle::SmokeEffect", EFFECT),
    LR_OSG_CLASS("osgParticle::SmokeTrailEffect", EFFECT),
    LR_OSG_CLASS("osgParticle::ExplosionEffect", EFFECT),
    LR_OSG_CLASS("osgParticle::ExplosionDebrisEffect", EFFECT),
    LR_OSG_CLASS("osgParticle::PrecipitationEffect", "osg::Node", .loss = "rain and snow are not drawn",
                 .saved_as = "osg::Group", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Wind", "float3"),
        LR_OSG_PLAIN("ParticleSpeed", "float"),
        LR_OSG_PLAIN("ParticleSize", "float"),
        LR_OSG_PLAIN("ParticleColor", "float4"),
        LR_OSG_PLAIN("MaximumParticleDensity", "float"),
        LR_OSG_PLAIN("CellSize", "float3"),
        LR_OSG_PLAIN("NearTransition", "float"),
        LR_OSG_PLAIN("FarTransition", "float"),
        LR_OSG_PLAIN("UseFarLineSegments", "bool"),
        LR_OSG_PLAIN("Fog", "object?"))),

    LR_OSG_CLASS("osgParticle::Interpolator"),
    LR_OSG_CLASS("osgParticle::LinearInterpolator", "osgParticle::Interpolator", .implied = true),
    LR_OSG_CLASS("osgParticle::Counter"),
    LR_OSG_CLASS("osgParticle::ConstantRateCounter", "osgParticle::Counter", LR_OSG_FIELDS(
        LR_OSG_PLAIN("MinimumNumberOfParticlesToCreate", "int"),
        LR_OSG_PLAIN("NumberOfParticlesPerSecondToCreate", "double"))),
    LR_OSG_CLASS("osgParticle::VariableRateCounter", "osgParticle::Counter", LR_OSG_FIELDS(
        LR_OSG_USER("RateRange", "float2", "1 1"))),
    LR_OSG_CLASS("osgParticle::RandomRateCounter", "osgParticle::Counter osgParticle::VariableRateCounter"),
    LR_OSG_CLASS("osgParticle::Shooter"),
    LR_OSG_CLASS("osgParticle::RadialShooter", "osgParticle::Shooter", LR_OSG_FIELDS(
        LR_OSG_USER("ThetaRange", "float2", "0 0.3926991"),
        LR_OSG_USER("PhiRange", "float2", "0 6.2831853"),
        LR_OSG_USER("InitialSpeedRange", "float2", "10 10"),
        LR_OSG_USER("InitialRotationalSpeedRange", "double6"))),

    LR_OSG_CLASS("osgParticle::Placer"),
    LR_OSG_CLASS("osgParticle::CenteredPlacer", "osgParticle::Placer", LR_OSG_FIELDS(LR_OSG_PLAIN("Center", "float3"))),
    LR_OSG_CLASS("osgParticle::PointPlacer", CENTERED),
    LR_OSG_CLASS("osgParticle::SectorPlacer", CENTERED, LR_OSG_FIELDS(
        LR_OSG_USER("RadiusRange", "float2", "0 1"),
        LR_OSG_USER("PhiRange", "float2", "0 6.2831853"))),
    LR_OSG_CLASS("osgParticle::BoxPlacer", CENTERED, LR_OSG_FIELDS(
        LR_OSG_USER("XRange", "float2", "-1 1"),
        LR_OSG_USER("YRange", "float2", "-1 1"),
        LR_OSG_USER("ZRange", "float2", "-1 1"))),
    LR_OSG_CLASS("osgParticle::SegmentPlacer", "osgParticle::Placer", LR_OSG_FIELDS(
        LR_OSG_PLAIN("VertexA", "float3", "-1 0 0"),
        LR_OSG_PLAIN("VertexB", "float3", "1 0 0"))),
    LR_OSG_CLASS("osgParticle::MultiSegmentPlacer", "osgParticle::Placer", LR_OSG_FIELDS(
        LR_OSG_USER("Vertices", "[ double3 ]"))),
    LR_OSG_CLASS("osgParticle::CompositePlacer", "osgParticle::Placer", LR_OSG_FIELDS(
        LR_OSG_USER("Placers", "[ object ]"))),

    LR_OSG_CLASS(OPERATOR),
    LR_OSG_CLASS("osgParticle::AccelOperator", OPERATOR, LR_OSG_FIELDS(LR_OSG_PLAIN("Acceleration", "float3"))),
    LR_OSG_CLASS("osgParticle::ForceOperator", OPERATOR, LR_OSG_FIELDS(LR_OSG_PLAIN("Force", "float3"))),
    LR_OSG_CLASS("osgParticle::AngularAccelOperator", OPERATOR, LR_OSG_FIELDS(
        LR_OSG_PLAIN("AngularAcceleration", "float3"))),
    LR_OSG_CLASS("osgParticle::DampingOperator", OPERATOR, LR_OSG_FIELDS(DAMPING)),
    LR_OSG_CLASS("osgParticle::AngularDampingOperator", OPERATOR, LR_OSG_FIELDS(DAMPING)),
    // OpenSceneGraph stores the density twice, and the viscosity never: only .osg files have that.
    LR_OSG_CLASS("osgParticle::FluidFrictionOperator", OPERATOR, LR_OSG_FIELDS(
        LR_OSG_PLAIN("FluidDensity", "float", "1.2929"),
        LR_OSG_PLAIN("FluidDensity", "float", "1.2929"),
        LR_OSG_PLAIN("FluidViscosity", "float", "1.8e-5", .since = UINT16_MAX),
        LR_OSG_PLAIN("Wind", "float3"),
        LR_OSG_PLAIN("OverrideRadius", "float"))),
    LR_OSG_CLASS("osgParticle::OrbitOperator", OPERATOR, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Center", "float3"),
        LR_OSG_PLAIN("Magnitude", "float", "1"),
        LR_OSG_PLAIN("Epsilon", "float", "0.001"),
        LR_OSG_PLAIN("MaxRadius", "float", LARGEST_FLOAT))),
    LR_OSG_CLASS("osgParticle::ExplosionOperator", OPERATOR, LR_OSG_FIELDS(
        LR_OSG_PLAIN("Center", "float3"),
        LR_OSG_PLAIN("Radius", "float", "1"),
        LR_OSG_PLAIN("Magnitude", "float", "1"),
        LR_OSG_PLAIN("Epsilon", "float", "0.001"),
        LR_OSG_PLAIN("Sigma", "float", "1"))),
    LR_OSG_CLASS("osgParticle::DomainOperator", OPERATOR, LR_OSG_FIELDS(
        LR_OSG_USER("Domains", "[ Domain word { Plane double4 Vertices1 float3 Vertices2 float3 Vertices3 float3 "
                               "Basis1 float3 Basis2 float3 Factors float2 } ]"))),
    LR_OSG_CLASS("osgParticle::BounceOperator", OPERATOR " osgParticle::DomainOperator", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Friction", "float", "1"),
        LR_OSG_PLAIN("Resilience", "float"),
        LR_OSG_PLAIN("Cutoff", "float"))),
    LR_OSG_CLASS("osgParticle::SinkOperator", OPERATOR " osgParticle::DomainOperator", LR_OSG_FIELDS(
        LR_OSG_PLAIN("SinkTarget", "enum", .names = "SINK_POSITION SINK_VELOCITY SINK_ANGULAR_VELOCITY"),
        LR_OSG_PLAIN("SinkStrategy", "enum", .names = "SINK_INSIDE SINK_OUTSIDE"))),
    {0},
};
// clang-format on
