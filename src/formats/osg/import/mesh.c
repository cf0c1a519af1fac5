// Makes a mesh from a Geometry's arrays and primitive sets.
#include "formats/osg/extras/amendments.h"

typedef struct arrays {
    lr_bound_array bound[LR_ATTRIBUTE_COUNT];
    lr_osg_object *objects[LR_ATTRIBUTE_COUNT];
    size_t count;
    uint32_t vertices; // That the primitive sets may use.
    bool needs_expanding;
} arrays;

lr_array lr_osg_array_view(const lr_osg_object *array)
{
    static const lr_scalar scalars[] = {LR_INT8,  LR_UINT8,  LR_INT16, LR_UINT16,
                                        LR_INT32, LR_UINT32, LR_FLOAT, LR_DOUBLE};
    int components = lr_osg_components(array);
    lr_osg_value numbers = lr_osg_get(array, "vector");
    if (!components || numbers.kind < LR_OSG_INT8 || numbers.count < (uint32_t)components) return (lr_array){0};
    return (lr_array){.data = numbers.numbers,
                      .count = numbers.count / (uint32_t)components,
                      .components = components,
                      .type = scalars[numbers.kind - LR_OSG_INT8]};
}

// Positions and texture coordinates are per vertex, whatever they say.
static bool find_binding(lr_attribute attribute, const lr_osg_object *array, size_t set_count, lr_binding *binding)
{
    int64_t given = lr_osg_get_integer(array, "Binding");
    *binding = LR_PER_VERTEX;
    if (attribute == LR_POSITION || (attribute >= LR_TEXCOORD0 && attribute < LR_GENERIC0)) return true;
    switch (given) {
    case LR_OSG_BIND_OVERALL: *binding = LR_OVERALL; return true;
    case LR_OSG_BIND_PER_PRIMITIVE_SET: *binding = set_count > 1 ? LR_PER_PRIMITIVE_SET : LR_OVERALL; return true;
    case LR_OSG_BIND_PER_PRIMITIVE: *binding = LR_PER_PRIMITIVE; return true;
    case LR_OSG_BIND_PER_VERTEX: return true;
    default: return false;
    }
}

static void add_array(arrays *all, lr_attribute attribute, lr_osg_object *object, size_t set_count)
{
    lr_binding binding;
    if (!object || !find_binding(attribute, object, set_count, &binding)) return;
    lr_bound_array bound = {attribute, lr_osg_array_view(object),
                            lr_osg_array_view(lr_osg_get_object(object, "Indices"))};
    if (!bound.array.data) return;
    bound.array.binding = binding;
    if (bound.indices.components != 1 || bound.indices.type <= LR_DOUBLE) bound.indices = (lr_array){0};
    // OpenGL always normalizes colours and normals, and never the other classic arrays.
    bool classic = attribute == LR_NORMAL || attribute == LR_COLOR || attribute == LR_SECONDARY_COLOR;
    bool chooses = attribute >= LR_GENERIC0 || attribute == LR_WEIGHTS || attribute == LR_TANGENT;
    bound.array.normalized =
        bound.array.type > LR_DOUBLE && (classic || (chooses && lr_osg_get_bool(object, "Normalize")));
    all->needs_expanding |= bound.indices.data || bound.array.binding > LR_OVERALL;
    all->objects[all->count] = object;
    all->bound[all->count++] = bound;
}

// A slot whose bit is set in `classic` holds the attribute of its own number: one that a Geometry has no other place
// for, or else a second use of one that it has.
static void add_numbered_arrays(lr_osg_import *import, arrays *all, lr_osg_value list, lr_attribute first,
                                uint32_t classic, size_t set_count)
{
    size_t most = first == LR_TEXCOORD0 ? LR_MAX_TEXCOORDS : LR_ATTRIBUTE_COUNT - LR_GENERIC0;
    for (size_t i = 0; i < list.count; i++) {
        lr_osg_object *object = lr_osg_object_of(lr_osg_item(list, i));
        if (!object) continue;
        // Such an array is no leftover, since an edit of the mesh would put it out of step with the vertices.
        if (i >= most && lr_osg_array_view(object).data)
            lr_reader_warn(import->reader, LR_ERROR_LIMIT,
                           "a Geometry's numbered arrays past the first %zu are dropped", most);
        else if (i < most && !(classic >> i & 1))
            add_array(all, first + i, object, set_count);
        else if (i >= LR_TANGENT && i <= LR_WEIGHTS)
            add_array(all, i, object, set_count);
    }
}

static void gather_arrays(lr_osg_import *import, const lr_osg_object *geometry, size_t set_count, arrays *all)
{
    all->count = all->vertices = 0;
    all->needs_expanding = false;
    add_array(all, LR_POSITION, lr_osg_get_object(geometry, "VertexArray"), set_count);
    if (!all->count || all->bound[0].array.components < 2) return;
    all->vertices = (uint32_t)(all->bound[0].indices.data ? all->bound[0].indices.count : all->bound[0].array.count);
    add_array(all, LR_NORMAL, lr_osg_get_object(geometry, "NormalArray"), set_count);
    add_array(all, LR_COLOR, lr_osg_get_object(geometry, "ColorArray"), set_count);
    add_array(all, LR_SECONDARY_COLOR, lr_osg_get_object(geometry, "SecondaryColorArray"), set_count);
    add_array(all, LR_FOG_COORDINATE, lr_osg_get_object(geometry, "FogCoordArray"), set_count);
    add_numbered_arrays(import, all, lr_osg_get(geometry, "TexCoordArrayList"), LR_TEXCOORD0, 0, set_count);
    uint32_t classic = 0;
    lr_osg_read_amendment(import, geometry, &lr_osg_inputs_amendment, &classic);
    add_numbered_arrays(import, all, lr_osg_get(geometry, "VertexAttribArrayList"), LR_GENERIC0, classic, set_count);
}

// Primitive sets ------------------------------------------------------------------------------------------------------

// Receives the runs of vertices or of indices that a Geometry draws.
typedef struct set_sink {
    lr_osg_import *import;
    uint32_t vertices;
    lr_mesh *mesh;               // They go here,
    LR_LIST(lr_primitives) sets; // or with no mesh here, for expanding,
    LR_LIST(uint32_t) numbers;   // each with its place in the file's list.
    uint32_t number;
    bool single; // The list has one set.
} set_sink;

#define EACH_INDEX(type, indices, statement)                                                 \
    for (size_t i = 0; i < (indices).count; i++) {                                           \
        type index;                                                                          \
        memcpy(&index, (const uint8_t *)(indices).numbers + i * sizeof index, sizeof index); \
        statement;                                                                           \
    }

// Takes over a reference until the import ends.
static bool keep_blob(lr_osg_import *import, lr_blob *blob)
{
    if (blob && LR_PUSH(import->context, &import->blobs, blob)) return true;
    lr_blob_release(import->context, blob);
    return lr_osg_import_fail_memory(import);
}

static uint32_t largest_index(lr_osg_value indices)
{
    uint32_t largest = 0;
    if (indices.kind == LR_OSG_UINT16)
        EACH_INDEX(uint16_t, indices, largest = LR_MAX(largest, index))
    else if (indices.kind == LR_OSG_UINT32)
        EACH_INDEX(uint32_t, indices, largest = LR_MAX(largest, index))
    else
        for (size_t i = 0; i < indices.count; i++) largest = LR_MAX(largest, (uint32_t)lr_osg_integer(indices, i));
    return largest;
}

static void widen_indices(lr_osg_value indices, uint32_t *wide)
{
    if (indices.kind == LR_OSG_UINT16)
        EACH_INDEX(uint16_t, indices, wide[i] = index)
    else if (indices.kind == LR_OSG_UINT32)
        memcpy(wide, indices.numbers, indices.count * sizeof *wide);
    else
        for (size_t i = 0; i < indices.count; i++) wide[i] = (uint32_t)lr_osg_integer(indices, i);
}

static bool collect(set_sink *sink, lr_primitives set)
{
    if (sink->mesh) return lr_mesh_add_primitives(sink->mesh, set);
    lr_context *context = sink->import->context;
    if (!lr_osg_generate(sink->import, set.count)) return false;
    return (LR_PUSH(context, &sink->sets, set) && LR_PUSH(context, &sink->numbers, sink->number)) ||
           lr_refuse_memory(context);
}

static bool add_run(set_sink *sink, lr_primitives set, int64_t first, int64_t count)
{
    if (count <= 0) return true;
    if (first < 0 || first + count > sink->vertices) {
        lr_reader_warn(sink->import->reader, LR_ERROR_DAMAGED,
                       "a primitive set runs past its vertices, and is cut short");
        count = first < 0 ? 0 : sink->vertices - first;
    }
    set.first = (uint32_t)first;
    set.count = (uint32_t)count;
    return count <= 0 || collect(sink, set);
}

// Meshes whose only set is the same object share its indices, as the tiles of a terrain often do.
static bool add_indices(set_sink *sink, lr_osg_object *object, lr_primitives set, lr_osg_value indices)
{
    lr_mesh *mesh = sink->mesh;
    uint32_t *wide = lr_mesh_add_indices(mesh, set.mode, indices.count);
    if (!wide) return false;
    mesh->sets[mesh->set_count - 1].instances = set.instances;
    if (sink->single && object->made) {
        lr_blob_release(sink->import->context, mesh->indices);
        mesh->indices = lr_blob_retain(object->made);
        return true;
    }
    widen_indices(indices, wide);
    lr_reader_touch(sink->import->reader, indices.count * lr_osg_size_of(indices.kind));
    if (!sink->single) return true;
    object->made = mesh->indices;
    return keep_blob(sink->import, lr_blob_retain(mesh->indices));
}

// The object's mark remembers how many vertices it needs.
static bool add_elements(set_sink *sink, lr_osg_object *object, lr_primitives set, lr_osg_value indices)
{
    if (!indices.count) return true;
    if (!object->mark) {
        uint32_t largest = largest_index(indices);
        object->mark = largest + (largest < UINT32_MAX);
    }
    if (object->mark > sink->vertices)
        return lr_refuse(sink->import->context, LR_ERROR_ARGUMENT, "it has an index past its vertices");
    if (sink->mesh) return add_indices(sink, object, set, indices);
    uint32_t *wide = lr_osg_allocate(sink->import->document, indices.count, sizeof *wide);
    if (!wide) return false;
    widen_indices(indices, wide);
    set.indices = wide;
    set.count = indices.count;
    return collect(sink, set);
}

static bool add_set(set_sink *sink, lr_osg_object *object)
{
    int64_t mode = lr_osg_get_integer(object, "Mode"), instances = lr_osg_get_integer(object, "NumInstances");
    if (mode < 0 || mode > LR_PATCHES)
        return lr_refuse(sink->import->context, LR_ERROR_ARGUMENT, "its mode is unknown");
    lr_primitives set = {.mode = (lr_primitive_mode)mode, .instances = (uint32_t)LR_MAX(instances, 0)};
    int64_t first = lr_osg_get_integer(object, "First");
    lr_osg_value numbers = lr_osg_get(object, "vector");
    if (lr_osg_is(object, "osg::DrawArrays")) return add_run(sink, set, first, lr_osg_get_integer(object, "Count"));
    bool multiple = lr_osg_is(object, "osg::MultiDrawArrays");
    if (!multiple && !lr_osg_is(object, "osg::DrawArrayLengths")) return add_elements(sink, object, set, numbers);
    if (multiple) numbers = lr_osg_get(object, "Counts");
    for (size_t i = 0; i < numbers.count; i++) {
        int64_t count = lr_osg_integer(numbers, i);
        if (!add_run(sink, set, multiple ? lr_osg_integer(lr_osg_get(object, "Firsts"), i) : first, count))
            return false;
        first += count;
    }
    return true;
}

static bool add_sets(set_sink *sink, lr_osg_value sets)
{
    for (sink->number = 0; sink->number < sets.count && !sink->import->failed; sink->number++) {
        lr_osg_object *set = lr_osg_object_of(lr_osg_item(sets, sink->number));
        if (lr_osg_is(set, "osg::PrimitiveSet"))
            lr_osg_check(sink->import, set, add_set(sink, set));
        else
            lr_osg_note_loss(sink->import, set);
    }
    return !sink->import->failed;
}

// Meshes --------------------------------------------------------------------------------------------------------------

// An array that is too short repeats its last element. A whole one is copied once, however many meshes use it.
static lr_blob *blob_of(lr_osg_import *import, lr_osg_object *object, const lr_array *array, size_t wanted)
{
    bool whole = array->count >= wanted;
    if (whole && object->made) return object->made;
    if (!whole && !lr_osg_generate(import, wanted)) return NULL;
    size_t size = (size_t)array->components * lr_scalar_size(array->type);
    lr_blob *blob = lr_blob_create(import->context, NULL, LR_MAX(array->count, wanted) * size);
    if (!keep_blob(import, blob)) return NULL;
    memcpy(blob->bytes, array->data, array->count * size);
    lr_reader_touch(import->reader, array->count * size);
    for (size_t i = array->count; i < wanted; i++) memcpy(blob->bytes + i * size, blob->bytes + (i - 1) * size, size);
    if (whole)
        object->made = blob;
    else
        lr_reader_warn(import->reader, LR_ERROR_DAMAGED, "an array has fewer elements than its Geometry has vertices");
    return blob;
}

static bool share_arrays(lr_osg_import *import, const arrays *all, lr_mesh *mesh)
{
    for (size_t i = 0; i < all->count; i++) {
        const lr_array *array = &all->bound[i].array;
        lr_mesh_buffer buffer = {.attribute = (uint8_t)all->bound[i].attribute,
                                 .type = (uint8_t)array->type,
                                 .components = (uint8_t)array->components,
                                 .normalized = array->normalized,
                                 .overall = array->binding == LR_OVERALL};
        buffer.blob = blob_of(import, all->objects[i], array, buffer.overall ? 1 : all->vertices);
        if (!lr_osg_check(import, all->objects[i], buffer.blob && lr_mesh_share_buffer(mesh, buffer))) return false;
    }
    return true;
}

lr_mesh *lr_osg_make_mesh(lr_osg_import *import, lr_osg_object *geometry, uint32_t **origins)
{
    lr_osg_value sets = lr_osg_get(geometry, "PrimitiveSetList");
    arrays all;
    gather_arrays(import, geometry, sets.count, &all);
    if (origins) *origins = NULL;
    if (!all.vertices) return lr_mesh_create(import->context);

    set_sink sink = {.import = import, .vertices = all.vertices, .single = sets.count == 1};
    if (!all.needs_expanding) {
        sink.mesh = lr_mesh_create(import->context);
        if (sink.mesh && share_arrays(import, &all, sink.mesh) && add_sets(&sink, sets)) return sink.mesh;
        return lr_release(sink.mesh), NULL;
    }
    lr_mesh *mesh = add_sets(&sink, sets) ? lr_mesh_expand(import->context, all.bound, all.count, sink.sets.items,
                                                           sink.numbers.items, sink.sets.count, origins)
                                          : NULL;
    LR_LIST_FREE(import->context, &sink.sets);
    LR_LIST_FREE(import->context, &sink.numbers);
    return mesh;
}

lr_node *lr_osg_mesh_node(lr_mesh *mesh)
{
    lr_node *node = mesh ? lr_mesh_node_create(mesh) : NULL;
    lr_release(mesh);
    return node;
}
