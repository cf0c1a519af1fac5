// Between osgParticle's objects and particle systems.
#pragma once

#include "formats/osg/export/export.h"
#include "formats/osg/extras/amendments.h"
#include "scene/particles/particles.h"

// The items of a particle template.
enum {
    LR_OSG_SHAPE,
    LR_OSG_LIFE,
    LR_OSG_SIZES,
    LR_OSG_ALPHAS,
    LR_OSG_COLORS,
    LR_OSG_RADIUS = LR_OSG_COLORS + 4, // After three interpolators.
    LR_OSG_MASS,
    LR_OSG_ANGLES = LR_OSG_MASS + 3, // After a position and a velocity.
    LR_OSG_TILES = LR_OSG_ANGLES + 2,
};

enum { LR_OSG_POINT_SHAPE, LR_OSG_QUAD_SHAPE, LR_OSG_HEXAGON_SHAPE = 3, LR_OSG_LINE_SHAPE };

// An lr_particles_desc, on a ParticleSystem.
extern const lr_osg_amendment lr_osg_seed_amendment;

// The system's node and a schedule, for an emitter or a program. NULL if it has no system.
lr_node *lr_osg_processor_system(lr_osg_import *import, const lr_osg_object *processor, lr_schedule *schedule);

// The hooks of the table in classes.c.
lr_node *lr_osg_make_particles(lr_osg_import *import, lr_osg_object *object);
lr_node *lr_osg_make_emitter(lr_osg_import *import, lr_osg_object *object);
lr_node *lr_osg_make_particle_program(lr_osg_import *import, lr_osg_object *object);
lr_node *lr_osg_make_particle_effect(lr_osg_import *import, lr_osg_object *object);

// A new emitter or program of a class, for the system that `owner`, an lr_emitter or an lr_force_field, belongs to.
lr_osg_object *lr_osg_export_processor(lr_osg_export *export, const char *class_name, const void *owner,
                                       lr_schedule schedule, bool absolute);

// Adds the programs that make up a field to a group's children.
void lr_osg_export_force_field(lr_osg_export *export, const lr_force_field *field, lr_osg_object *group);

// What an emitter counts for, towards the limit of LR_OSG_PARTICLES.
uint64_t lr_osg_emitter_cost(const lr_emitter_desc *desc);
