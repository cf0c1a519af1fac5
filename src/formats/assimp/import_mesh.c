// Assimp's meshes.
#include "formats/assimp/import.h"
#include <larch/ops.h>
#include <string.h>

static bool add_array(lr_mesh *mesh, lr_attribute attribute, const void *values, size_t count, int components,
                      size_t stride)
{
    return !values ||
           lr_mesh_set_array(mesh, attribute,
                             (lr_array){.data = values, .count = count, .components = components, .stride = stride});
}

static bool add_arrays(const lr_assimp_import *import, lr_mesh *mesh, const struct aiMesh *given)
{
    size_t count = given->mNumVertices;
    bool done = add_array(mesh, LR_POSITION, given->mVertices, count, 3, 0) &&
                (import->own_normals || add_array(mesh, LR_NORMAL, given->mNormals, count, 3, 0)) &&
                add_array(mesh, LR_COLOR, given->mColors[0], count, 4, 0);
    for (int i = 0; done && i < LR_MAX_TEXCOORDS; i++)
        done = add_array(mesh, LR_TEXCOORD0 + i, given->mTextureCoords[i], count, 2, sizeof(struct aiVector3D));
    return done;
}

static bool check_faces(lr_reader *reader, const struct aiMesh *given)
{
    for (size_t i = 0; i < given->mNumFaces; i++) {
        const struct aiFace *face = &given->mFaces[i];
        bool valid = face->mNumIndices >= 1 && face->mNumIndices <= 3;
        for (size_t k = 0; valid && k < face->mNumIndices; k++) valid = face->mIndices[k] < given->mNumVertices;
        if (!valid)
            return lr_fail(reader->error, LR_ERROR_DAMAGED, "the faces do not fit the vertices, from face %zu on", i);
    }
    return true;
}

static bool add_faces(lr_mesh *mesh, const struct aiMesh *given, lr_primitive_mode mode, size_t corners)
{
    size_t count = 0;
    for (size_t i = 0; i < given->mNumFaces; i++) count += given->mFaces[i].mNumIndices == corners;
    uint32_t *indices = count ? lr_mesh_add_indices(mesh, mode, count * corners) : NULL;
    for (size_t i = 0; indices && i < given->mNumFaces; i++) {
        if (given->mFaces[i].mNumIndices != corners) continue;
        memcpy(indices, given->mFaces[i].mIndices, corners * sizeof *indices);
        indices += corners;
    }
    return !count || indices;
}

static bool add_primitives(lr_mesh *mesh, const struct aiMesh *given)
{
    if (!given->mNumFaces) return lr_mesh_add(mesh, LR_POINTS, NULL, given->mNumVertices);
    return add_faces(mesh, given, LR_TRIANGLES, 3) && add_faces(mesh, given, LR_LINES, 2) &&
           add_faces(mesh, given, LR_POINTS, 1);
}

static bool light(lr_node *node, lr_state *material)
{
    enum { CREASE_DEGREES = 30 };
    lr_mesh *mesh = lr_mesh_of(node);
    if (lr_mesh_buffer_of(mesh, LR_NORMAL)) return lr_node_set_state(node, material);
    if (lr_mesh_triangle_count(mesh))
        return lr_generate_normals(node, CREASE_DEGREES) && lr_node_set_state(node, material);
    lr_state *unlit = lr_state_copy(lr_context_of(node), material);
    bool done = lr_state_enable(unlit, LR_MODE_LIGHTING, false) && lr_node_set_state(node, unlit);
    lr_release(unlit);
    return done;
}

lr_node *lr_assimp_mesh(lr_assimp_import *import, const struct aiMesh *given)
{
    if (!check_faces(import->reader, given)) return NULL;
    if (given->mNumAnimMeshes) lr_reader_warn(import->reader, LR_ERROR_UNSUPPORTED, "morph targets are ignored");
    lr_state *material = lr_assimp_material(import, given->mMaterialIndex, given->mColors[0]);
    lr_mesh *mesh = material ? lr_mesh_create(import->reader->context) : NULL;
    bool done =
        mesh && add_arrays(import, mesh, given) && lr_assimp_add_influences(mesh, given) && add_primitives(mesh, given);
    lr_node *node = done ? lr_mesh_node_create(mesh) : NULL;
    lr_release(mesh);
    if (node && lr_node_set_name(node, given->mName.data) && light(node, material)) return node;
    lr_release(node);
    return NULL;
}
