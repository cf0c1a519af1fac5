// EXT_mesh_gpu_instancing. Instances become transforms over shared mesh nodes, which the renderer batches again.
#include "formats/gltf/import.h"
#include "math/matrix.h"

// Each array may be NULL.
typedef struct instance_poses {
    const float *translations, *rotations, *scales;
    size_t count;
} instance_poses;

static const float *read_poses(lr_gltf *file, lr_gltf_item attributes, const char *name, int components, size_t count)
{
    lr_gltf_item item = lr_gltf_optional(file, attributes, name, "accessors");
    size_t own_count = count;
    const float *values = item.json ? lr_gltf_read_all(file, item, components, &own_count) : NULL;
    if (own_count != count) lr_gltf_fail(file, item, "it has %zu elements, for %zu instances", own_count, count);
    return values;
}

static bool stores(lr_gltf *file, lr_gltf_item attributes, const char *name)
{
    return json_object_get(lr_gltf_optional(file, attributes, name, "accessors").json, "bufferView");
}

static lr_vec3 vector_at(const float *v, size_t i) { return (lr_vec3){v[3 * i], v[3 * i + 1], v[3 * i + 2]}; }

static lr_mat4 matrix_at(const instance_poses *poses, size_t i)
{
    const float *q = poses->rotations ? poses->rotations + 4 * i : (const float[]){0, 0, 0, 1};
    return lr_mat4_compose(poses->translations ? vector_at(poses->translations, i) : (lr_vec3){0},
                           lr_quat_normalize((lr_quat){q[0], q[1], q[2], q[3]}),
                           poses->scales ? vector_at(poses->scales, i) : (lr_vec3){1, 1, 1});
}

static bool add_instances(lr_gltf_import *import, lr_node *node, lr_node *const *meshes, size_t mesh_count,
                          const instance_poses *poses)
{
    bool done = lr_node_reserve_children(node, poses->count);
    for (size_t i = 0; done && i < poses->count; i++) {
        lr_node *instance = lr_transform_create(import->file.context);
        lr_mat4 matrix = matrix_at(poses, i);
        import->has_mirrors |= lr_mat4_determinant3(&matrix) < 0;
        done = instance && lr_transform_set_matrix(instance, matrix) && lr_add_child(node, instance);
        for (size_t j = 0; done && j < mesh_count; j++) done = lr_add_child(instance, meshes[j]);
        lr_release(instance);
    }
    return done;
}

bool lr_gltf_import_gpu_instances(lr_gltf_import *import, lr_gltf_item item, lr_node *node)
{
    lr_gltf *file = &import->file;
    lr_gltf_item attributes = lr_gltf_member(lr_gltf_extension(item, "EXT_mesh_gpu_instancing"), "attributes");
    size_t mesh_count = node->child_count;
    if (!json_object_size(attributes.json) || !mesh_count) return true;
    if (json_object_get(item.json, "skin")) {
        lr_reader_warn(file->reader, LR_ERROR_UNSUPPORTED, "a skinned mesh is shown once, and not for each instance");
        return true;
    }
    const json_t *any = json_object_iter_value(json_object_iter(attributes.json));
    instance_poses poses = {.count = lr_gltf_size(file, lr_gltf_follow(file, item, any, "accessors"), "count")};
    const size_t size = sizeof(lr_node) + sizeof(lr_transform) + mesh_count * sizeof(lr_node);
    const bool stored = stores(file, attributes, "TRANSLATION") || stores(file, attributes, "ROTATION") ||
                        stores(file, attributes, "SCALE");
    if (!(stored || lr_gltf_spend_unstored(file, poses.count, size)) || !lr_gltf_spend(file, poses.count, size))
        return false;
    poses.translations = read_poses(file, attributes, "TRANSLATION", 3, poses.count);
    poses.rotations = read_poses(file, attributes, "ROTATION", 4, poses.count);
    poses.scales = read_poses(file, attributes, "SCALE", 3, poses.count);

    lr_node **meshes = (lr_node **)lr_gltf_allocate(file, mesh_count, sizeof(lr_node *));
    bool done = meshes;
    for (size_t i = mesh_count; done && i--;) {
        meshes[i] = node->children[i]; // The import holds them.
        done = lr_remove_child_at(node, i);
    }
    if (!done || !add_instances(import, node, meshes, mesh_count, &poses)) return false;
    if (poses.count) import->nodes[item.index].holder = node->children[0];
    return true;
}
