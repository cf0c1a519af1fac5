// glTF's meshes. Each primitive becomes a mesh node, and primitives that share an accessor share its floats.
#include "formats/gltf/import.h"
#include "math/vector.h"
#include <larch/ops.h>
#include <math.h>
#include <string.h>

static const struct attribute {
    const char *name;
    lr_attribute attribute;
    int least, most; // Components.
} attributes[] = {
    {"POSITION", LR_POSITION, 3, 3},        {"NORMAL", LR_NORMAL, 3, 3},
    {"TANGENT", LR_TANGENT, 4, 4},          {"COLOR_0", LR_COLOR, 3, 4},
    {"JOINTS_0", LR_JOINTS, 4, 4},          {"WEIGHTS_0", LR_WEIGHTS, 4, 4},
    {"TEXCOORD_0", LR_TEXCOORD0, 2, 2},     {"TEXCOORD_1", LR_TEXCOORD0 + 1, 2, 2},
    {"TEXCOORD_2", LR_TEXCOORD0 + 2, 2, 2}, {"TEXCOORD_3", LR_TEXCOORD0 + 3, 2, 2},
    {"TEXCOORD_4", LR_TEXCOORD0 + 4, 2, 2}, {"TEXCOORD_5", LR_TEXCOORD0 + 5, 2, 2},
    {"TEXCOORD_6", LR_TEXCOORD0 + 6, 2, 2}, {"TEXCOORD_7", LR_TEXCOORD0 + 7, 2, 2},
};

static lr_blob *read_attribute(lr_gltf *file, const lr_gltf_accessor *accessor, bool texcoords)
{
    size_t count = accessor->count * accessor->components;
    if (!lr_gltf_spend(file, count, sizeof(float))) return NULL;
    lr_blob *blob = lr_blob_create(file->context, NULL, count * sizeof(float));
    float *values = blob ? (void *)blob->bytes : NULL;
    if (!lr_gltf_read_floats(file, accessor, values) || !values) return blob;
    for (size_t i = 1; texcoords && i < count; i += 2) values[i] = 1 - values[i]; // glTF's images start at the top.
    return blob;
}

static bool add_attribute(lr_gltf_import *import, lr_mesh *mesh, lr_gltf_item item, const struct attribute *kind)
{
    lr_gltf *file = &import->file;
    lr_gltf_accessor accessor;
    if (!lr_gltf_open_accessor(file, item, kind->least, kind->most, &accessor)) return false;
    if (kind->attribute != LR_POSITION && accessor.count != mesh->vertex_count)
        return lr_gltf_fail(file, item, "it has %zu elements, for %u positions", accessor.count, mesh->vertex_count);
    bool texcoords = kind->attribute >= LR_TEXCOORD0;
    lr_blob **blob = &import->attributes[2 * item.index + texcoords];
    if (!*blob) *blob = read_attribute(file, &accessor, texcoords);
    lr_mesh_buffer buffer = {.blob = *blob,
                             .attribute = (uint8_t)kind->attribute,
                             .type = LR_FLOAT,
                             .components = (uint8_t)accessor.components};
    return !file->failed && lr_gltf_check(file, item, lr_mesh_share_buffer(mesh, buffer));
}

static bool add_attributes(lr_gltf_import *import, lr_mesh *mesh, lr_gltf_item given)
{
    const char *name;
    json_t *value;
    json_object_foreach(given.json, name, value)
    {
        size_t i = 0;
        while (i < LR_COUNT_OF(attributes) && strcmp(attributes[i].name, name) != 0) i++;
        if (i == LR_COUNT_OF(attributes))
            lr_reader_warn(import->file.reader, LR_ERROR_UNSUPPORTED, "the vertex attribute %s is ignored", name);
    }
    for (size_t i = 0; i < LR_COUNT_OF(attributes); i++) {
        lr_gltf_item accessor = lr_gltf_optional(&import->file, given, attributes[i].name, "accessors");
        if (accessor.json && !add_attribute(import, mesh, accessor, &attributes[i])) return false;
    }
    return !import->file.failed;
}

static bool add_indices(lr_gltf *file, lr_mesh *mesh, lr_gltf_item primitive, lr_primitive_mode mode)
{
    lr_gltf_item item = lr_gltf_optional(file, primitive, "indices", "accessors");
    if (!item.json) return lr_gltf_check(file, primitive, lr_mesh_add(mesh, mode, NULL, mesh->vertex_count));
    lr_gltf_accessor accessor;
    if (!lr_gltf_open_accessor(file, item, 1, 1, &accessor) || !lr_gltf_spend(file, accessor.count, sizeof(uint32_t)))
        return false;
    if (!accessor.count) return true;
    uint32_t *indices = lr_mesh_add_indices(mesh, mode, accessor.count), greatest = 0;
    if (!lr_gltf_check(file, item, indices) || !lr_gltf_read_integers(file, &accessor, indices)) return false;
    for (size_t i = 0; i < accessor.count; i++) greatest = LR_MAX(greatest, indices[i]);
    return greatest < mesh->vertex_count ||
           lr_gltf_fail(file, item, "index %u is past the %u vertices", greatest, mesh->vertex_count);
}

// glTF asks for flat normals where a mesh has none, so each corner needs a vertex of its own.
static lr_mesh *facet(lr_gltf_import *import, lr_gltf_item item, lr_mesh *mesh, lr_gltf_primitive *result)
{
    lr_gltf *file = &import->file;
    lr_geometry *geometry = lr_geometry_create(mesh);
    if (!geometry) return lr_gltf_fail_memory(file), NULL;
    size_t count = geometry->part_count ? geometry->parts[0].index_count : 0;
    uint32_t *sources =
        count && lr_gltf_spend(file, count, 64) ? lr_gltf_allocate(file, count, sizeof(uint32_t)) : NULL;
    if (sources) memcpy(sources, geometry->parts[0].indices, count * sizeof(uint32_t));
    lr_geometry_free(file->context, geometry);
    if (!sources) return file->failed ? NULL : mesh;
    result->sources = sources;
    mesh = lr_gltf_hold(import, item, lr_mesh_gather(mesh, sources, count));
    float *normals =
        mesh && lr_mesh_add(mesh, LR_TRIANGLES, NULL, count) ? lr_mesh_edit_floats(mesh, LR_NORMAL, 3) : NULL;
    if (!lr_gltf_check(file, item, normals) || !normals) return NULL;
    const float *corners = lr_mesh_array(mesh, LR_POSITION).data;
    for (size_t i = 0; i < 3 * count; i += 9) {
        lr_vec3 a = lr_vec3_of_floats(corners + i), b = lr_vec3_of_floats(corners + i + 3),
                c = lr_vec3_of_floats(corners + i + 6);
        lr_vec3 normal = lr_normalize(lr_cross(lr_subtract(b, a), lr_subtract(c, a)));
        for (size_t k = 0; k < 9; k += 3) lr_vec3_to_floats(normal, normals + i + k);
    }
    return mesh;
}

static bool add_missing_tangents(lr_node *node)
{
    const lr_texture *map = lr_state_get(node->state, LR_SETTING_TEXTURE, LR_ROLE_NORMAL);
    return !map || lr_mesh_buffer_of(lr_mesh_of(node), LR_TANGENT) || lr_generate_tangents(node, map->texcoords);
}

static bool import_primitive(lr_gltf_import *import, lr_gltf_item item, const char *name, lr_gltf_primitive *result)
{
    lr_gltf *file = &import->file;
    lr_gltf_item given = lr_gltf_member(item, "attributes"),
                 material = lr_gltf_optional(file, item, "material", "materials");
    if (!json_object_get(given.json, "POSITION")) return !file->failed;
    size_t mode = json_object_get(item.json, "mode") ? lr_gltf_size(file, item, "mode") : LR_TRIANGLES;
    if (mode > LR_TRIANGLE_FAN) return lr_gltf_fail(file, item, "%zu is not a primitive mode", mode);
    lr_mesh *mesh = lr_gltf_hold(import, item, lr_mesh_create(file->context));
    if (!mesh || !add_attributes(import, mesh, given) || !add_indices(file, mesh, item, (lr_primitive_mode)mode))
        return false;
    result->source_count = mesh->vertex_count;
    bool has_normals = lr_mesh_buffer_of(mesh, LR_NORMAL);
    bool unlit = lr_gltf_extension(material, "KHR_materials_unlit").json || (!has_normals && mode < LR_TRIANGLES);
    if (!has_normals && !unlit && !(mesh = facet(import, item, mesh, result))) return false;
    lr_state *state = lr_gltf_import_material(import, material, unlit);
    result->node = state ? lr_gltf_hold(import, item, lr_mesh_node_create(mesh)) : NULL;
    return result->node &&
           lr_gltf_check(file, item,
                         lr_node_set_state(result->node, state) && lr_node_set_name(result->node, name) &&
                             add_missing_tangents(result->node));
}

const lr_gltf_primitive *lr_gltf_import_mesh(lr_gltf_import *import, lr_gltf_item mesh)
{
    if (import->meshes[mesh.index]) return import->meshes[mesh.index];
    lr_gltf_item list = lr_gltf_member(mesh, "primitives");
    lr_gltf_primitive *primitives = lr_gltf_allocate(&import->file, json_array_size(list.json), sizeof *primitives);
    for (size_t i = 0; primitives && i < json_array_size(list.json); i++)
        if (!import_primitive(import, lr_gltf_element(list, i), lr_gltf_text(mesh, "name"), &primitives[i]))
            return NULL;
    return import->meshes[mesh.index] = primitives;
}

float *lr_gltf_import_floats(lr_gltf_import *import, const lr_gltf_primitive *primitive, lr_gltf_item item,
                             int components)
{
    lr_gltf *file = &import->file;
    lr_gltf_accessor accessor;
    if (!lr_gltf_open_accessor(file, item, components, components, &accessor)) return NULL;
    if (accessor.count != primitive->source_count)
        return lr_gltf_fail(file, item, "it has not one element for each vertex"), NULL;
    size_t size = components * sizeof(float), count = lr_mesh_of(primitive->node)->vertex_count;
    float *values = lr_gltf_allocate(file, accessor.count, size);
    if (!lr_gltf_read_floats(file, &accessor, values)) return NULL;
    if (!primitive->sources) return values;
    float *gathered = lr_gltf_allocate(file, count, size);
    for (size_t i = 0; gathered && i < count; i++)
        memcpy(gathered + i * components, values + (size_t)primitive->sources[i] * components, size);
    return gathered;
}
