// Ready-made meshes, with normals and texture coordinates. They stand along z, as OpenSceneGraph's do.
#pragma once

#include "node.h"

typedef enum lr_shape_kind {
    LR_SHAPE_SPHERE,
    LR_SHAPE_TORUS, // Lying in the xy plane.
    LR_SHAPE_BOX,
    LR_SHAPE_CYLINDER,
    LR_SHAPE_CONE,    // About its centre of mass: the base is a quarter of its height below the origin.
    LR_SHAPE_CAPSULE, // The height is that of the straight part.
    LR_SHAPE_QUAD,    // In the xy plane, facing +z.
    LR_SHAPE_HEIGHT_FIELD,
} lr_shape_kind;

// Flags. A sphere, a torus, a quad and a height field are all body.
typedef enum lr_shape_parts {
    LR_SHAPE_BODY = 1,
    LR_SHAPE_TOP = 2,
    LR_SHAPE_BOTTOM = 4,
    LR_SHAPE_OUTSIDE = 8,
    LR_SHAPE_INSIDE = 16,
} lr_shape_parts;

// Every shape is centred on the origin before `placement` moves it. A height field's heights stay as they are.
typedef struct lr_shape_desc {
    lr_shape_kind kind;
    double radius, height;
    double tube_radius;   // Of a torus.
    lr_vec3 size;         // Of a box; x and y of a quad or a height field.
    int segments, rows;   // Around z, and along it or around a torus's tube. A height field's samples in x and y.
    const float *heights; // A height field's, row after row from the least y.
    double skirt;         // How far a height field's rim hangs down.
    double repeats;       // How often the texture covers it, each way.
    uint32_t parts;       // lr_shape_parts.
    lr_mat4 placement;
} lr_shape_desc;

// Radius, height and size 1, tessellated as OpenSceneGraph would.
LR_API lr_shape_desc lr_default_shape_desc(lr_shape_kind kind);
LR_API lr_mesh *lr_shape_mesh(lr_context *context, const lr_shape_desc *desc);

// The rest give a mesh node. This one takes any desc, and the others the everyday numbers.
LR_API lr_node *lr_shape_create(lr_context *context, const lr_shape_desc *desc);
LR_API lr_node *lr_sphere_create(lr_context *context, double radius, int segments, int rows);
LR_API lr_node *lr_torus_create(lr_context *context, double radius, double tube_radius, int segments, int rows);
LR_API lr_node *lr_box_create(lr_context *context, lr_vec3 size);
LR_API lr_node *lr_cylinder_create(lr_context *context, double radius, double height);
LR_API lr_node *lr_cone_create(lr_context *context, double radius, double height);
LR_API lr_node *lr_capsule_create(lr_context *context, double radius, double height);
LR_API lr_node *lr_quad_create(lr_context *context, double width, double height, double repeats);
LR_API lr_node *lr_height_field_create(lr_context *context, const float *heights, int columns, int rows, lr_vec2 size);
