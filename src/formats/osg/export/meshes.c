// A mesh as a Geometry's arrays and primitive sets.
#include "formats/osg/document/records.h"
#include "formats/osg/export/fields.h"

static lr_osg_value as_floats(lr_osg_export *export, const lr_array *array, size_t count)
{
    size_t components = (size_t)array->components;
    float *floats = lr_osg_allocate(export->document, count, components * sizeof *floats);
    for (size_t i = 0; floats && i < count; i++) {
        lr_vec4 v = lr_array_element(array, i);
        memcpy(floats + i * components, (float[]){(float)v.x, (float)v.y, (float)v.z, (float)v.w},
               components * sizeof *floats);
    }
    return floats ? lr_osg_of_packed(LR_OSG_FLOAT, floats, (uint32_t)(count * components)) : (lr_osg_value){0};
}

static lr_osg_object *export_array(lr_osg_export *export, const lr_mesh *mesh, lr_attribute attribute)
{
    static const lr_osg_kind kinds[] = {LR_OSG_FLOAT, LR_OSG_DOUBLE, LR_OSG_INT8,  LR_OSG_UINT8,
                                        LR_OSG_INT16, LR_OSG_UINT16, LR_OSG_INT32, LR_OSG_UINT32};
    if (!(mesh->present >> attribute & 1)) return NULL;
    lr_array array = lr_mesh_array(mesh, attribute);
    // Of the classic arrays, OpenGL takes only colours as every type. Texture coordinates are never overall.
    bool texcoords = attribute >= LR_TEXCOORD0 && attribute < LR_GENERIC0,
         color = attribute == LR_COLOR || attribute == LR_SECONDARY_COLOR;
    bool generic = !texcoords && attribute >= LR_TANGENT, overall = array.binding == LR_OVERALL && !texcoords;
    bool converts = (array.type > LR_DOUBLE && !generic && !(color && array.normalized)) ||
                    (array.binding == LR_OVERALL && texcoords);
    size_t count = overall ? 1 : mesh->vertex_count;
    uint64_t shape[] = {count,    array.type, (uint64_t)array.components, array.normalized,
                        converts, overall,    lr_pointer_key(array.data)};
    lr_map_value *known = lr_osg_shared_object(export, (lr_bytes_key){shape, sizeof shape, LR_OSG_SHARES_ARRAYS});
    if (!known || known->pointer) return known ? known->pointer : NULL;
    lr_osg_value numbers =
        converts ? as_floats(export, &array, count)
                 : lr_osg_of_packed(kinds[array.type], array.data, (uint32_t)count * (uint32_t)array.components);
    lr_osg_object *object = lr_osg_create_array(export->document, numbers, array.components);
    SET("Binding", overall ? LR_OSG_BIND_OVERALL : LR_OSG_BIND_PER_VERTEX);
    if (array.normalized && !converts) SET("Normalize", 1);
    return known->pointer = object;
}

static lr_osg_object *export_elements(lr_osg_export *export, const lr_mesh *mesh, lr_primitives set)
{
    bool narrow = mesh->vertex_count <= UINT16_MAX;
    uint64_t shape[] = {set.count, set.mode, set.instances, narrow, lr_pointer_key(set.indices)};
    lr_map_value *known = lr_osg_shared_object(export, (lr_bytes_key){shape, sizeof shape, LR_OSG_SHARES_INDICES});
    if (!known || known->pointer) return known ? known->pointer : NULL;
    lr_osg_object *object = CREATE(narrow ? "osg::DrawElementsUShort" : "osg::DrawElementsUInt");
    uint16_t *indices = narrow ? lr_osg_allocate(export->document, set.count, sizeof *indices) : NULL;
    for (size_t i = 0; indices && i < set.count; i++) indices[i] = (uint16_t)set.indices[i];
    SET_VALUE("vector", indices ? lr_osg_of_packed(LR_OSG_UINT16, indices, set.count)
                                : lr_osg_of_packed(LR_OSG_UINT32, set.indices, set.count));
    return known->pointer = object;
}

// Runs of vertices that follow one another become one set. Moves `index` to the last that it takes.
static lr_osg_object *export_runs(lr_osg_export *export, const lr_mesh *mesh, size_t *index)
{
    const lr_primitive_set *first = &mesh->sets[*index], *last = first, *end = mesh->sets + mesh->set_count;
    while (last + 1 < end && !last[1].indexed && last[1].mode == first->mode && !last[1].instances &&
           !first->instances && last[1].first == last->first + last->count)
        last++;
    *index += (size_t)(last - first);
    lr_osg_object *object = CREATE(last == first ? "osg::DrawArrays" : "osg::DrawArrayLengths");
    SET("First", first->first);
    if (last == first) return SET("Count", first->count), object;
    for (; first <= last; first++) APPEND("vector", lr_osg_of_number(first->count));
    return object;
}

// Gives a holder of the list, so that the nodes which show one mesh share it.
static lr_osg_object *export_sets(lr_osg_export *export, const lr_mesh *mesh)
{
    lr_osg_object *holder = lr_osg_exported(export, mesh);
    if (holder) return holder;
    holder = CREATE("osg::Geometry");
    for (size_t i = 0; i < mesh->set_count; i++) {
        lr_primitives set = lr_mesh_primitives(mesh, i);
        lr_osg_object *object = set.indices ? export_elements(export, mesh, set) : export_runs(export, mesh, &i);
        if (set.instances) SET("NumInstances", set.instances);
        SET("Mode", set.mode);
        lr_osg_append(export->document, holder, "PrimitiveSetList", lr_osg_of_object(object));
    }
    return lr_osg_remember(export, mesh, holder);
}

// What OpenSceneGraph has no array for, and what a shader reads by name, goes in the generic slot of its own number.
static void set_generic_arrays(lr_osg_export *export, const lr_mesh *mesh, lr_osg_object *object)
{
    uint32_t generic = mesh->present >> LR_GENERIC0;
    uint32_t wanted = mesh->present & (export->shader_inputs | 1u << LR_TANGENT | 1u << LR_JOINTS | 1u << LR_WEIGHTS) &
                      ~(1u << LR_POSITION);
    if (wanted & generic)
        lr_writer_warn(export->writer, "a mesh's generic array takes the place of another, which is not saved");
    uint32_t classic = wanted & ~generic;
    lr_osg_value arrays = {0};
    for (size_t slot = 0; (generic | classic) >> slot; slot++)
        lr_osg_put(export->document, &arrays, slot,
                   lr_osg_of_object(export_array(export, mesh, classic >> slot & 1 ? slot : LR_GENERIC0 + slot)));
    if (arrays.count) SET_VALUE("VertexAttribArrayList", arrays);
    if (classic) AMEND(inputs, &classic);
}

lr_osg_object *lr_osg_export_mesh(lr_osg_export *export, const lr_mesh *mesh, lr_osg_object *object)
{
    if (!mesh || !mesh->vertex_count) return object;
    SET_VALUE("PrimitiveSetList", lr_osg_get(export_sets(export, mesh), "PrimitiveSetList"));
    SET_OBJECT("VertexArray", export_array(export, mesh, LR_POSITION));
    if (mesh->present >> LR_NORMAL & 1) SET_OBJECT("NormalArray", export_array(export, mesh, LR_NORMAL));
    if (mesh->present >> LR_COLOR & 1) SET_OBJECT("ColorArray", export_array(export, mesh, LR_COLOR));
    if (mesh->present >> LR_SECONDARY_COLOR & 1)
        SET_OBJECT("SecondaryColorArray", export_array(export, mesh, LR_SECONDARY_COLOR));
    if (mesh->present >> LR_FOG_COORDINATE & 1)
        SET_OBJECT("FogCoordArray", export_array(export, mesh, LR_FOG_COORDINATE));
    for (uint32_t unit = 0; (mesh->present >> LR_TEXCOORD0 & ((1u << LR_MAX_TEXCOORDS) - 1)) >> unit; unit++)
        APPEND("TexCoordArrayList", lr_osg_of_object(export_array(export, mesh, LR_TEXCOORD0 + unit)));
    set_generic_arrays(export, mesh, object);
    return object;
}
