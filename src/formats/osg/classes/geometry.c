// Drawables, geometry and primitive sets.
#include "formats/osg/classes/classes.h"
#include "formats/osg/import/import.h"

static lr_node *make_geometry(lr_osg_import *import, lr_osg_object *object)
{
    return lr_osg_mesh_node(lr_osg_make_mesh(import, object, NULL));
}

#define MODES                                                                                           \
    "POINTS LINES LINE_LOOP LINE_STRIP TRIANGLES TRIANGLE_STRIP TRIANGLE_FAN QUADS QUAD_STRIP POLYGON " \
    "LINES_ADJACENCY LINE_STRIP_ADJACENCY TRIANGLES_ADJACENCY TRIANGLE_STRIP_ADJACENCY PATCHES"

// clang-format off
const lr_osg_class lr_osg_geometry_classes[] = {
    LR_OSG_CLASS("osg::Drawable", "osg::Node@154", LR_OSG_FIELDS(
        LR_OSG_PLAIN("StateSet", "object?", .before = 156),
        LR_OSG_USER("InitialBox", "{ Minimum double3 Maximum double3 }", .spelling = "InitialBound"),
        LR_OSG_PLAIN("ComputeBoundingBoxCallback", "object?"),
        LR_OSG_PLAIN("Shape", "object?"),
        LR_OSG_PLAIN("SupportsDisplayList", "bool", "1", .hint = true),
        LR_OSG_PLAIN("UseDisplayList", "bool", "1", .hint = true),
        LR_OSG_PLAIN("UseVertexBufferObjects", "bool", .hint = true),
        LR_OSG_PLAIN("UpdateCallback", "object?", .before = 156),
        LR_OSG_PLAIN("EventCallback", "object?", .before = 156),
        LR_OSG_PLAIN("CullCallback", "object?", .before = 156),
        LR_OSG_PLAIN("DrawCallback", "object?", .before = 156),
        LR_OSG_PLAIN("NodeMask", "hex", "4294967295", .since = 142),
        LR_OSG_PLAIN("CullingActive", "bool", "1", .since = 145))),
    LR_OSG_CLASS("osg::Geometry", "osg::Node@154 osg::Drawable", .make_node = make_geometry, LR_OSG_FIELDS(
        LR_OSG_PLAIN("PrimitiveSetList", "[- primitive ]", .before = 112),
        LR_OSG_USER("VertexArray", "{ slot }", .spelling = "VertexData", .before = 112),
        LR_OSG_USER("NormalArray", "{ slot }", .spelling = "NormalData", .before = 112),
        LR_OSG_USER("ColorArray", "{ slot }", .spelling = "ColorData", .before = 112),
        LR_OSG_USER("SecondaryColorArray", "{ slot }", .spelling = "SecondaryColorData", .before = 112),
        LR_OSG_USER("FogCoordArray", "{ slot }", .spelling = "FogCoordData", .before = 112),
        LR_OSG_USER("TexCoordArrayList", "[ Data { slot } ]", .spelling = "TexCoordData", .before = 112,
                    .indexed = true),
        LR_OSG_USER("VertexAttribArrayList", "[ Data { slot } ]", .spelling = "VertexAttribData", .before = 112,
                    .indexed = true),
        LR_OSG_PLAIN("FastPathHint", "bool", "1", .before = 112, .modelled = true),
        LR_OSG_PLAIN("PrimitiveSetList", "[- object ]", .since = 112),
        LR_OSG_PLAIN("VertexArray", "object?", .since = 112),
        LR_OSG_PLAIN("NormalArray", "object?", .since = 112),
        LR_OSG_PLAIN("ColorArray", "object?", .since = 112),
        LR_OSG_PLAIN("SecondaryColorArray", "object?", .since = 112),
        LR_OSG_PLAIN("FogCoordArray", "object?", .since = 112),
        LR_OSG_PLAIN("TexCoordArrayList", "[- object ]", .since = 112, .indexed = true),
        LR_OSG_PLAIN("VertexAttribArrayList", "[- object ]", .since = 112, .indexed = true))),
    LR_OSG_CLASS("osg::BufferData", LR_OSG_FIELDS(LR_OSG_PLAIN("BufferObject", "object?", .since = 147, .hint = true))),
    LR_OSG_CLASS("osg::BufferObject", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Target", "gl"),
        LR_OSG_PLAIN("Usage", "gl"),
        LR_OSG_PLAIN("CopyDataAndReleaseGLBufferObject", "bool"),
        LR_OSG_PLAIN("MappingBitfield", "hex", .since = 201, .hint = true))),
    LR_OSG_CLASS("osg::VertexBufferObject", "osg::BufferObject", .initials = "Target=0x8892 Usage=0x88E4", .implied = true),
    LR_OSG_CLASS("osg::ElementBufferObject", "osg::BufferObject", .initials = "Target=0x8893 Usage=0x88E4", .implied = true),
    LR_OSG_CLASS("osg::Array", "osg::BufferData", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Binding", "enum", "-1", LR_OSG_BINDING_NAMES, .modelled = true),
        LR_OSG_PLAIN("Normalize", "bool", .hint = true),
        LR_OSG_PLAIN("PreserveDataType", "bool", .hint = true))),
    LR_OSG_CLASS("osg::PrimitiveSet", "osg::BufferData", LR_OSG_FIELDS(
        LR_OSG_PLAIN("NumInstances", "int"),
        LR_OSG_PLAIN("Mode", "enum", .names = MODES))),
    LR_OSG_CLASS("osg::DrawArrays", "osg::BufferData osg::PrimitiveSet", LR_OSG_FIELDS(
        LR_OSG_PLAIN("First", "int"),
        LR_OSG_PLAIN("Count", "int"))),
    LR_OSG_CLASS("osg::DrawArrayLengths", "osg::BufferData osg::PrimitiveSet", LR_OSG_FIELDS(
        LR_OSG_PLAIN("First", "int"),
        LR_OSG_PLAIN("vector", "[- int ]"))),
    LR_OSG_CLASS("osg::DrawElementsUByte", "osg::BufferData osg::PrimitiveSet", LR_OSG_FIELDS(
        LR_OSG_PLAIN("vector", "[- ubyte ]"))),
    LR_OSG_CLASS("osg::DrawElementsUShort", "osg::BufferData osg::PrimitiveSet", LR_OSG_FIELDS(
        LR_OSG_PLAIN("vector", "[- ushort ]"))),
    LR_OSG_CLASS("osg::DrawElementsUInt", "osg::BufferData osg::PrimitiveSet", LR_OSG_FIELDS(
        LR_OSG_PLAIN("vector", "[- uint ]"))),
    LR_OSG_CLASS("osg::MultiDrawArrays", "osg::BufferData osg::PrimitiveSet", LR_OSG_FIELDS(
        LR_OSG_PLAIN("Firsts", "[- int ]"),
        LR_OSG_PLAIN("Counts", "[- int ]"))),
    {0},
};
// clang-format on
