// Assimp's scene, turned to +Z up.
#include "formats/assimp/import.h"
#include "formats/assimp/assimp.h"
#include <string.h>

lr_mat4 lr_assimp_matrix(const struct aiMatrix4x4 *given)
{
    return (lr_mat4){{given->a1, given->b1, given->c1, 0, given->a2, given->b2, given->c2, 0, given->a3, given->b3,
                      given->c3, 0, given->a4, given->b4, given->c4, 1}};
}

static bool add_mesh(lr_assimp_import *import, lr_node *parent, unsigned index)
{
    const struct aiMesh *given = import->scene->mMeshes[index];
    if (!given->mNumVertices) return true;
    if (!given->mNumBones) {
        if (!import->meshes[index]) import->meshes[index] = lr_assimp_mesh(import, given);
        return import->meshes[index] && lr_add_child(parent, import->meshes[index]);
    }
    lr_node *node = lr_assimp_mesh(import, given);
    bool added = node && lr_add_child(parent, node);
    lr_release(node);
    return added && (LR_PUSH(import->reader->context, &import->skinned, (struct lr_assimp_skinned){node, given}) ||
                     lr_fail_memory(import->reader->error));
}

static bool add_node(lr_assimp_import *import, lr_node *parent, const struct aiNode *given)
{
    lr_reader *reader = import->reader;
    lr_node *node = lr_transform_create(reader->context);
    bool done = lr_add_child(parent, node);
    lr_release(node);
    if (!done || !lr_node_set_name(node, given->mName.data) ||
        !lr_transform_set_matrix(node, lr_assimp_matrix(&given->mTransformation)))
        return false;
    lr_map_value *named = lr_map_insert(reader->context, &import->nodes, lr_assimp_key(&given->mName));
    if (!named) return lr_fail_memory(reader->error);
    if (!named->pointer) named->pointer = node;
    for (unsigned i = 0; i < given->mNumMeshes; i++)
        if (!add_mesh(import, node, given->mMeshes[i])) return false;
    if (!lr_reader_descend(reader)) return false;
    for (unsigned i = 0; done && i < given->mNumChildren; i++) done = add_node(import, node, given->mChildren[i]);
    lr_reader_ascend(reader);
    return done;
}

static int32_t metadata_number(const struct aiMetadata *metadata, const char *key, int32_t absent)
{
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++)
        if (metadata->mValues[i].mType == AI_INT32 && !strcmp(metadata->mKeys[i].data, key))
            return *(const int32_t *)metadata->mValues[i].mData;
    return absent;
}

// FBX says which axis is up. Assimp turns COLLADA and 3DS to +Y.
static lr_mat4 turn_upright(const struct aiScene *scene, int usual_axis)
{
    static const lr_mat4 from_axis[] = {{{0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 0, 1}},
                                        {{1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1}}};
    int axis = metadata_number(scene->mMetaData, "UpAxis", usual_axis);
    double sign = metadata_number(scene->mMetaData, "UpAxisSign", 1) < 0 ? -1 : 1;
    return lr_mat4_multiply(lr_mat4_scaling((lr_vec3){1, sign, sign}),
                            axis == 0 || axis == 1 ? from_axis[axis] : lr_mat4_identity());
}

static lr_node *convert(lr_assimp_import *import, int up_axis)
{
    lr_reader *reader = import->reader;
    const struct aiScene *scene = import->scene;
    if (scene->mNumLights || scene->mNumCameras)
        lr_reader_warn(reader, LR_ERROR_UNSUPPORTED, "lights and cameras are ignored");
    lr_node *root = lr_transform_create(reader->context);
    if (lr_transform_set_matrix(root, turn_upright(scene, up_axis)) &&
        (!scene->mRootNode || add_node(import, root, scene->mRootNode)) && lr_assimp_animate(import, root))
        return root;
    if (!reader->error->code) lr_fail_as_refused(reader->error, reader->context);
    if (reader->error->code == LR_ERROR_ARGUMENT) reader->error->code = LR_ERROR_DAMAGED;
    lr_release(root);
    return NULL;
}

static lr_node *read_as(lr_reader *reader, const char *suffix, int up_axis)
{
    lr_assimp_import import = {.reader = reader, .own_normals = !strcmp(suffix, "stl")};
    const struct aiScene *scene = import.scene = lr_assimp_parse(&import.assimp, reader, suffix);
    if (!scene) return NULL;
    import.meshes = lr_allocate_zeroed(reader->context, scene->mNumMeshes, sizeof(void *));
    import.materials = lr_allocate_zeroed(reader->context, scene->mNumMaterials, 2 * sizeof(void *));
    import.images = lr_allocate_zeroed(reader->context, scene->mNumTextures, sizeof(void *));
    lr_node *root = NULL;
    if (import.meshes && import.materials && import.images) {
        root = convert(&import, up_axis);
        for (size_t i = 0; i < scene->mNumMeshes; i++) lr_release(import.meshes[i]);
        for (size_t i = 0; i < 2 * (size_t)scene->mNumMaterials; i++) lr_release(import.materials[i]);
        for (size_t i = 0; i < scene->mNumTextures; i++) lr_release(import.images[i]);
    } else {
        lr_fail_memory(reader->error);
    }
    lr_free(reader->context, (void *)import.meshes);
    lr_free(reader->context, (void *)import.materials);
    lr_free(reader->context, (void *)import.images);
    lr_map_free(reader->context, &import.nodes);
    LR_LIST_FREE(reader->context, &import.skinned);
    import.assimp.release(scene);
    return root;
}

enum { Y_UP = 1, Z_UP = 2 };

lr_node *lr_read_obj(lr_reader *reader) { return read_as(reader, "obj", Y_UP); }
lr_node *lr_read_fbx(lr_reader *reader) { return read_as(reader, "fbx", Y_UP); }
lr_node *lr_read_collada(lr_reader *reader) { return lr_check_collada(reader) ? read_as(reader, "dae", Y_UP) : NULL; }
lr_node *lr_read_3ds(lr_reader *reader) { return read_as(reader, "3ds", Y_UP); }
lr_node *lr_read_stl(lr_reader *reader) { return lr_check_stl(reader) ? read_as(reader, "stl", Z_UP) : NULL; }
lr_node *lr_read_ply(lr_reader *reader) { return lr_check_ply(reader) ? read_as(reader, "ply", Z_UP) : NULL; }
