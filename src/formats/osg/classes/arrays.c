// The classes of arrays.
#include "formats/osg/document/type.h"

// clang-format off
#define EACH_ARRAY(ARRAY) \
    ARRAY(Byte, byte, INT8, 1) ARRAY(UByte, ubyte, UINT8, 1) ARRAY(Short, short, INT16, 1) \
    ARRAY(UShort, ushort, UINT16, 1) ARRAY(Int, int, INT32, 1) ARRAY(UInt, uint, UINT32, 1) \
    ARRAY(Float, float, FLOAT, 1) ARRAY(Double, double, DOUBLE, 1) ARRAY(Vec2b, byte, INT8, 2) \
    ARRAY(Vec3b, byte, INT8, 3) ARRAY(Vec4b, byte, INT8, 4) ARRAY(Vec4ub, ubyte, UINT8, 4) \
    ARRAY(Vec2s, short, INT16, 2) ARRAY(Vec3s, short, INT16, 3) ARRAY(Vec4s, short, INT16, 4) \
    ARRAY(Vec2, float, FLOAT, 2) ARRAY(Vec3, float, FLOAT, 3) ARRAY(Vec4, float, FLOAT, 4) \
    ARRAY(Vec2d, double, DOUBLE, 2) ARRAY(Vec3d, double, DOUBLE, 3) ARRAY(Vec4d, double, DOUBLE, 4) \
    ARRAY(Vec2ub, ubyte, UINT8, 2) ARRAY(Vec3ub, ubyte, UINT8, 3) ARRAY(Vec2us, ushort, UINT16, 2) \
    ARRAY(Vec3us, ushort, UINT16, 3) ARRAY(Vec4us, ushort, UINT16, 4) ARRAY(Vec2i, int, INT32, 2) \
    ARRAY(Vec3i, int, INT32, 3) ARRAY(Vec4i, int, INT32, 4) ARRAY(Vec2ui, uint, UINT32, 2) \
    ARRAY(Vec3ui, uint, UINT32, 3) ARRAY(Vec4ui, uint, UINT32, 4)
// clang-format on

#define CLASS(name, token, kind, components)                          \
    LR_OSG_CLASS("osg::" #name "Array", "osg::BufferData osg::Array", \
                 LR_OSG_FIELDS(LR_OSG_PLAIN("vector", "[- " #token #components " ]"))),
#define SUMMARY(name, token, kind, components) {"osg::" #name "Array", LR_OSG_##kind, components},
#define NAME(name, token, kind, components) " " #name "Array"

const lr_osg_class lr_osg_array_table[] = {EACH_ARRAY(CLASS){0}};
const lr_osg_array_class lr_osg_array_classes[LR_OSG_ARRAY_CLASSES] = {EACH_ARRAY(SUMMARY)};

// A writer takes the first name that has a number.
const char lr_osg_array_names[] = "Vec2fArray=15 Vec3fArray Vec4fArray None=-1" EACH_ARRAY(NAME);
