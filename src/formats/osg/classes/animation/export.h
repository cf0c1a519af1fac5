// The way from animations, skins and morphs to osgAnimation's objects.
#pragma once

#include "formats/osg/export/fields.h"
#include "scene/animation/animation.h"

// A deformed mesh's vertices, as they are written.
typedef struct lr_osg_vertices {
    const lr_mesh *mesh;
    const uint32_t *corners; // The deformer's vertex for each, if flat normals give each corner its own. Or NULL.
} lr_osg_vertices;

// What a node is to be in the file, decided before any is written.
typedef struct lr_osg_role {
    bool skeleton, bone; // A bone's role wins.
    bool in_order;       // Its children are as an OpenSceneGraph file had them, and stay so.
    const char *bone_name;
    const lr_mat4 *inverse_bind; // NULL while no skin has claimed the bone.
    lr_osg_value extra_bones;    // Children that stand in for it, in skins that bind it in another way.
    lr_osg_value influences;     // Of a skinned mesh node that can be written as a rig.
    lr_osg_vertices vertices;    // Of a deformed mesh node, once they are needed.
    const char *callback_name;
} lr_osg_role;

// The first gives NULL if there is none. The second makes one, and gives NULL on failure.
lr_osg_role *lr_osg_find_role(const lr_osg_export *export, const lr_node *node);
lr_osg_role *lr_osg_role_of(lr_osg_export *export, const lr_node *node);

// `wanted`, or if that is empty or already taken within the scope, something like it. "" on failure.
const char *lr_osg_unique_name(lr_osg_export *export, const void *scope, const char *wanted);

// Gives the roles of skeleton, bone and rig.
void lr_osg_plan_skeletons(lr_osg_export *export, lr_node *root);

// The geometry of a node that has a deformer.
lr_osg_object *lr_osg_export_deformed(lr_osg_export *export, const lr_node *node);

// The name by which channels find the node's callbacks.
const char *lr_osg_callback_name(lr_osg_export *export, const lr_node *node);

// The name by which channels find one of the target's dials.
lr_osg_value lr_osg_dial_name(lr_osg_export *export, const lr_target *target, size_t dial);

lr_osg_object *lr_osg_export_manager(lr_osg_export *export, const lr_player *player);

// An UpdateBone that holds a bone at a matrix.
lr_osg_object *lr_osg_export_still_bone(lr_osg_export *export, lr_mat4 matrix);
