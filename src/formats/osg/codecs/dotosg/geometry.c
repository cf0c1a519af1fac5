// The .osg spelling of geometry: arrays, their bindings and indices, and primitive sets.
#include "formats/osg/codecs/dotosg/rules.h"

#include "base/text.h"

static const lr_osg_array_class *array_class_named(lr_token word)
{
    if (lr_token_is(word, "UVec4bArray") || lr_token_is(word, "UByte4Array"))
        word = (lr_token){"Vec4ubArray", 11, false};
    for (size_t i = 0; i < LR_OSG_ARRAY_CLASSES; i++)
        if (lr_token_is(word, lr_osg_array_classes[i].name + strlen("osg::"))) return &lr_osg_array_classes[i];
    return NULL;
}

static lr_osg_object *read_elements(lr_dotosg *in, lr_osg_kind kind, int components)
{
    return lr_osg_create_array(in->document, lr_dotosg_rows(in, kind, (size_t)components, NULL), components);
}

lr_osg_object *lr_dotosg_array(lr_dotosg *in)
{
    if (lr_dotosg_accept(in, "Use")) {
        lr_osg_object *used = lr_dotosg_use(in);
        if (used && !lr_osg_components(used))
            lr_dotosg_fail(in, LR_ERROR_DAMAGED, "%s is used as an array", lr_osg_class_name(used));
        return in->failed ? NULL : used;
    }
    lr_token name = lr_dotosg_accept(in, "UniqueID") ? lr_dotosg_token(in) : (lr_token){0};
    char first = lr_dotosg_upcoming(in);
    lr_osg_object *array = NULL;
    if (first >= '0' && first <= '9') { // The oldest files name no class.
        array = read_elements(in, LR_OSG_FLOAT, 3);
    } else {
        lr_token word = lr_dotosg_token(in);
        const lr_osg_array_class *class = array_class_named(word);
        if (class) array = read_elements(in, class->kind, class->components);
        if (!class && lr_dotosg_upcoming(in))
            lr_dotosg_fail(in, LR_ERROR_DAMAGED, "'%.*s' is no kind of array", LR_TOKEN_TEXT(word));
    }
    if (name.length) lr_dotosg_share(in, name, array);
    return array;
}

// The binding and the indices belong to one use of an array, though a document keeps them on the array itself.
static lr_osg_object *copy_of_array(lr_dotosg *in, const lr_osg_object *array)
{
    lr_osg_object *copy =
        lr_osg_create_array(in->document, lr_osg_peek_field(array, "vector"), lr_osg_components(array));
    lr_osg_set(in->document, copy, "Binding", lr_osg_get(array, "Binding"));
    lr_osg_set(in->document, copy, "Normalize", lr_osg_get(array, "Normalize"));
    return copy;
}

static lr_osg_object *read_bound_array(lr_dotosg *in, double binding)
{
    lr_osg_object *array = lr_dotosg_array(in);
    double old = lr_osg_get_number(array, "Binding");
    if (array && old != binding && old != LR_OSG_BIND_UNDEFINED) array = copy_of_array(in, array);
    lr_osg_set_number(in->document, array, "Binding", binding);
    return array;
}

// One of a geometry's arrays: a field, or an item of a field whose name ends in "List".
typedef struct array_slot {
    uint32_t key;
    bool listed;
    size_t unit;
} array_slot;

static array_slot read_slot(lr_dotosg *in, const char *field)
{
    array_slot slot = {lr_osg_key_of(field, strlen(field)), strstr(field, "List") != NULL, 0};
    // Some exporters leave the first unit's number out.
    char next = lr_dotosg_upcoming(in);
    if (slot.listed && !(next >= 'A' && next <= 'Z')) slot.unit = lr_dotosg_index(in, LR_DOTOSG_LAST_UNIT);
    return slot;
}

static void fill_slot(lr_dotosg *in, lr_osg_object *geometry, array_slot slot, lr_osg_object *array)
{
    lr_osg_value value = slot.listed ? lr_osg_get_key(geometry, slot.key) : lr_osg_of_object(array);
    if (slot.listed) lr_osg_put(in->document, &value, slot.unit, lr_osg_of_object(array));
    lr_osg_set_key(in->document, geometry, slot.key, value);
}

static bool read_vertex_array(lr_dotosg *in, lr_osg_object *geometry, const char *field)
{
    array_slot slot = read_slot(in, field);
    fill_slot(in, geometry, slot, read_bound_array(in, LR_OSG_BIND_PER_VERTEX));
    return true;
}

// As in OpenSceneGraph, an array is off unless its binding comes just before it.
static bool read_unbound_array(lr_dotosg *in, lr_osg_object *geometry, const char *field)
{
    array_slot slot = read_slot(in, field);
    fill_slot(in, geometry, slot, read_bound_array(in, LR_OSG_BIND_OFF));
    return true;
}

static bool read_binding(lr_dotosg *in, lr_osg_object *geometry, const char *field)
{
    double binding, normalize = 0;
    char word[32];
    array_slot slot = read_slot(in, field);
    if (!lr_dotosg_value(in, "OFF OVERALL PER_PRIMITIVE_SET PER_PRIMITIVE PER_VERTEX", &binding)) return false;
    if (lr_dotosg_accept(in, "VertexAttribNormalize") && lr_dotosg_number(in, &normalize))
        lr_dotosg_value(in, NULL, &normalize);
    if (slot.listed) lr_print(word, sizeof word, "%.*s", (int)(strlen(field) - strlen("List")), field);
    if (!lr_dotosg_accept(in, slot.listed ? word : field)) return true;

    slot = read_slot(in, field);
    lr_osg_object *array = read_bound_array(in, binding);
    if (normalize != 0) lr_osg_set_number(in->document, array, "Normalize", 1);
    fill_slot(in, geometry, slot, array);
    return true;
}

static bool read_indices(lr_dotosg *in, lr_osg_object *geometry, const char *field)
{
    array_slot slot = read_slot(in, field);
    lr_osg_value value = lr_osg_get_key(geometry, slot.key);
    lr_osg_object *array = lr_osg_object_of(slot.listed ? lr_osg_item(value, slot.unit) : value);
    lr_osg_object *indices = lr_dotosg_array(in);
    if (!array || !indices) return true;
    array = copy_of_array(in, array);
    lr_osg_set_object(in->document, array, "Indices", indices);
    fill_slot(in, geometry, slot, array);
    return true;
}

typedef struct primitive_class {
    const char *name;
    lr_osg_kind kind; // Of the numbers in its block.
    size_t counts;    // How many numbers stand between the mode and the optional number of instances.
} primitive_class;

static lr_osg_object *read_primitive_set(lr_dotosg *in, const primitive_class *class)
{
    lr_osg_object *set = lr_osg_create(in->document, class->name);
    double mode = 0, numbers[3] = {0};
    if (!set) return NULL;
    bool whole = lr_dotosg_value(in, lr_osg_field_of(set, "Mode")->names, &mode);
    if (!whole || lr_dotosg_numbers(in, numbers, class->counts + 1) < class->counts)
        lr_dotosg_fail(in, LR_ERROR_DAMAGED, "%s is cut short, or lacks its mode or counts", class->name);
    lr_osg_set_number(in->document, set, "Mode", mode);
    if (numbers[class->counts] != 0) lr_osg_set_number(in->document, set, "NumInstances", numbers[class->counts]);
    if (class->counts == 2) lr_osg_set_number(in->document, set, "First", numbers[0]);
    if (class->kind)
        lr_osg_set(in->document, set, "vector", lr_dotosg_rows(in, class->kind, 1, NULL));
    else
        lr_osg_set_number(in->document, set, "Count", numbers[1]);
    return set;
}

static bool read_primitive_sets(lr_dotosg *in, lr_osg_object *geometry, const char *target)
{
    static const primitive_class classes[] = {{"osg::DrawArrays", LR_OSG_NOTHING, 2},
                                              {"osg::DrawArrayLengths", LR_OSG_INT32, 2},
                                              {"osg::DrawElementsUByte", LR_OSG_UINT8, 1},
                                              {"osg::DrawElementsUShort", LR_OSG_UINT16, 1},
                                              {"osg::DrawElementsUInt", LR_OSG_UINT32, 1}};
    (void)target;
    if (!lr_dotosg_enter(in)) return false;
    while (lr_dotosg_more(in)) {
        size_t i = 0;
        while (i < LR_COUNT_OF(classes) && !lr_dotosg_accept(in, classes[i].name + strlen("osg::"))) i++;
        if (i < LR_COUNT_OF(classes))
            lr_osg_append(in->document, geometry, "PrimitiveSetList",
                          lr_osg_of_object(read_primitive_set(in, &classes[i])));
        else
            lr_dotosg_pass_over(in, geometry);
    }
    return true;
}

static const lr_dotosg_rule words[] = {
    {"osg::Drawable", "initialBound", .target = "InitialBox"},
    {"osg::Geometry", "PrimitiveSets", .read = read_primitive_sets},
    {"osg::Geometry", "Primitives", .read = read_primitive_sets},

    {"osg::Geometry", "VertexArray", "VertexArray", read_vertex_array},
    {"osg::Geometry", "TexCoordArray", "TexCoordArrayList", read_vertex_array},

    {"osg::Geometry", "NormalBinding", "NormalArray", read_binding},
    {"osg::Geometry", "ColorBinding", "ColorArray", read_binding},
    {"osg::Geometry", "SecondaryColorBinding", "SecondaryColorArray", read_binding},
    {"osg::Geometry", "FogCoordBinding", "FogCoordArray", read_binding},
    {"osg::Geometry", "VertexAttribBinding", "VertexAttribArrayList", read_binding},

    {"osg::Geometry", "NormalArray", "NormalArray", read_unbound_array},
    {"osg::Geometry", "ColorArray", "ColorArray", read_unbound_array},
    {"osg::Geometry", "SecondaryColorArray", "SecondaryColorArray", read_unbound_array},
    {"osg::Geometry", "FogCoordArray", "FogCoordArray", read_unbound_array},
    {"osg::Geometry", "VertexAttribArray", "VertexAttribArrayList", read_unbound_array},

    {"osg::Geometry", "VertexIndices", "VertexArray", read_indices},
    {"osg::Geometry", "NormalIndices", "NormalArray", read_indices},
    {"osg::Geometry", "ColorIndices", "ColorArray", read_indices},
    {"osg::Geometry", "SecondaryColorIndices", "SecondaryColorArray", read_indices},
    {"osg::Geometry", "FogCoordIndices", "FogCoordArray", read_indices},
    {"osg::Geometry", "TexCoordIndices", "TexCoordArrayList", read_indices},
    {"osg::Geometry", "VertexAttribIndices", "VertexAttribArrayList", read_indices},
    {0},
};

const lr_dotosg_rules lr_dotosg_geometry_rules = {words, NULL};
