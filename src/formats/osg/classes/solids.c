// The solids that a ShapeDrawable shows.
#include "formats/osg/classes/solids.h"

#include "math/matrix.h"

enum { GREATEST_DETAIL = 32, EVERY_PART = 31 };

static const char *const classes[] = {
    [LR_SHAPE_SPHERE] = "osg::Sphere",     [LR_SHAPE_TORUS] = "",         [LR_SHAPE_BOX] = "osg::Box",
    [LR_SHAPE_CYLINDER] = "osg::Cylinder", [LR_SHAPE_CONE] = "osg::Cone", [LR_SHAPE_CAPSULE] = "osg::Capsule"};

// In the order of lr_shape_parts' bits.
static const char *const part_hints[] = {"CreateBody", "CreateTop", "CreateBottom", "CreateFrontFace",
                                         "CreateBackFace"};

bool lr_osg_solid_of(const lr_osg_object *shape, const lr_osg_object *hints, lr_osg_solid *solid)
{
    size_t kind = 0;
    while (kind < LR_COUNT_OF(classes) && strcmp(classes[kind], lr_osg_class_name(shape)) != 0) kind++;
    if (!lr_osg_is(shape, "osg::Shape") || kind == LR_COUNT_OF(classes)) return false;
    uint32_t parts = hints ? 0 : EVERY_PART & ~LR_SHAPE_INSIDE;
    for (size_t i = 0; i < LR_COUNT_OF(part_hints); i++) parts |= (uint32_t)lr_osg_get_bool(hints, part_hints[i]) << i;
    *solid = (lr_osg_solid){(double)kind,
                            lr_osg_get_vec3(shape, "Center"),
                            lr_quat_normalize(lr_osg_get_quat(shape, "Rotation")),
                            {lr_osg_get_number(shape, "Radius"), lr_osg_get_number(shape, "Height"), 0},
                            hints ? lr_osg_get_number(hints, "DetailRatio") : 1,
                            parts};
    if (kind == LR_SHAPE_BOX) solid->size = lr_osg_get_vec3(shape, "HalfLengths");
    return true;
}

lr_shape_desc lr_osg_solid_desc(const lr_osg_solid *solid)
{
    lr_shape_desc desc = lr_default_shape_desc((lr_shape_kind)solid->kind);
    desc.size = lr_scale(solid->size, 2);
    desc.radius = solid->size.x;
    desc.height = solid->size.y;
    desc.placement = lr_mat4_compose(solid->center, solid->rotation, (lr_vec3){1, 1, 1});
    desc.parts = (uint32_t)solid->parts | (desc.kind == LR_SHAPE_SPHERE ? LR_SHAPE_BODY : 0);
    if (!(solid->detail > 0)) return desc;
    float ratio = (float)fmin(solid->detail, GREATEST_DETAIL);
    desc.segments = LR_MAX((int)((float)desc.segments * ratio), 5);
    desc.rows = LR_MAX((int)((float)desc.rows * ratio), 3);
    return desc;
}

static bool has_same_array(const lr_mesh *a, const lr_mesh *b, lr_attribute attribute)
{
    lr_array x = lr_mesh_array(a, attribute), y = lr_mesh_array(b, attribute);
    return x.type == y.type && x.components == y.components && x.count == y.count &&
           !memcmp(x.data, y.data, x.count * (size_t)x.components * sizeof(float));
}

static bool is_that_solid(lr_osg_document *document, const lr_mesh *mesh, const lr_osg_solid *solid)
{
    lr_shape_desc desc = lr_osg_solid_desc(solid);
    lr_mesh *fresh = lr_shape_mesh(document->arena.context, &desc);
    document->failed |= !fresh && lr_last_error(document->arena.context).code == LR_ERROR_MEMORY;
    bool same = fresh && fresh->index_count && mesh->present == (fresh->present | 1u << LR_COLOR) &&
                lr_mesh_array(mesh, LR_COLOR).binding == LR_OVERALL && mesh->set_count == 1 &&
                mesh->sets->mode == LR_TRIANGLES && !mesh->sets->instances && mesh->index_count == fresh->index_count &&
                !memcmp(mesh->indices->bytes, fresh->indices->bytes, mesh->index_count * sizeof(uint32_t)) &&
                has_same_array(mesh, fresh, LR_POSITION) && has_same_array(mesh, fresh, LR_NORMAL) &&
                has_same_array(mesh, fresh, LR_TEXCOORD0);
    lr_release(fresh);
    return same;
}

// Each class takes the fields that it has.
static lr_osg_object *export_shape(lr_osg_document *document, const lr_osg_solid *solid)
{
    lr_osg_object *shape = lr_osg_create(document, classes[(size_t)solid->kind]);
    lr_osg_set_vector(document, shape, "Center", solid->center);
    lr_osg_set_vector(document, shape, "Rotation", solid->rotation);
    lr_osg_set_vector(document, shape, "HalfLengths", solid->size);
    lr_osg_set_number(document, shape, "Radius", solid->size.x);
    lr_osg_set_number(document, shape, "Height", solid->size.y);
    return shape;
}

lr_osg_object *lr_osg_export_solid(lr_osg_document *document, const lr_node *node)
{
    const char *text = node->extras ? lr_node_property(node, LR_OSG_SOLID_PROPERTY) : NULL;
    lr_osg_value numbers = text ? lr_osg_parse_numbers(document, text) : (lr_osg_value){0};
    if (numbers.count != LR_OSG_SOLID_NUMBERS) return NULL;
    lr_osg_solid solid;
    memcpy(&solid, numbers.numbers, sizeof solid);
    bool valid = solid.kind >= 0 && solid.kind <= LR_SHAPE_CAPSULE && *classes[(size_t)solid.kind] &&
                 solid.parts >= 0 && solid.parts <= EVERY_PART;
    if (!valid || !lr_mesh_of(node) || !is_that_solid(document, lr_mesh_of(node), &solid)) return NULL;

    lr_osg_object *drawable = lr_osg_create(document, "osg::ShapeDrawable"),
                  *hints = lr_osg_create(document, "osg::TessellationHints");
    lr_array colors = lr_mesh_array(lr_mesh_of(node), LR_COLOR);
    lr_vec4 color = lr_array_element(&colors, 0);
    for (size_t i = 0; i < LR_COUNT_OF(part_hints); i++)
        lr_osg_set_number(document, hints, part_hints[i], (uint32_t)solid.parts >> i & 1);
    lr_osg_set_number(document, hints, "DetailRatio", solid.detail);
    lr_osg_set_object(document, drawable, "Shape", export_shape(document, &solid));
    lr_osg_set_object(document, drawable, "TessellationHints", hints);
    lr_osg_set_vector(document, drawable, "Color", color);
    return drawable;
}
