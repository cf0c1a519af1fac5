// Writing binary PLY, with a colour at each vertex.
#include "base/text.h"
#include "formats/mesh_files/flatten.h"
#include "formats/mesh_files/mesh_files.h"
#include "math/bounds.h"
#include <string.h>

enum { FACE_SIZE = 13 };

typedef struct vertex {
    lr_vec3 position;
    float normal[3];
    uint8_t color[4];
} vertex;

typedef struct ply {
    lr_flattening flattening;
    LR_LIST(vertex) vertices;
    lr_byte_list faces;
    lr_box box;
    bool lacks_normals;
} ply;

static bool add_vertices(ply *file, const lr_placed_mesh *mesh)
{
    if (!LR_RESERVE(file->flattening.walk.writer->context, &file->vertices,
                    file->vertices.count + mesh->geometry->vertex_count))
        return false;
    for (size_t i = 0; i < mesh->geometry->vertex_count; i++) {
        vertex *added = &file->vertices.items[file->vertices.count++];
        lr_color color = lr_placed_color(mesh, i);
        const float channels[] = {color.r, color.g, color.b, color.a};
        added->position = lr_placed_position(mesh, i);
        lr_vec3_to_floats(lr_placed_normal(mesh, i), added->normal);
        for (int c = 0; c < 4; c++) added->color[c] = (uint8_t)lroundf(channels[c] * 255);
        lr_box_add_point(&file->box, added->position);
    }
    file->lacks_normals |= !mesh->normals;
    return true;
}

static bool add_faces(ply *file, const lr_placed_mesh *mesh, const lr_part *part, uint32_t first_vertex)
{
    for (size_t first = 0; first < part->index_count; first += 3) {
        uint32_t corners[3] = {0};
        uint8_t face[FACE_SIZE] = {3};
        lr_placed_corners(mesh, part, first, corners);
        for (int k = 0; k < 3; k++) corners[k] += first_vertex;
        memcpy(face + 1, corners, sizeof corners);
        if (!lr_append_bytes(file->flattening.walk.writer->context, &file->faces, face, sizeof face)) return false;
    }
    return true;
}

static bool add_mesh(lr_flattening *flattening, const lr_placed_mesh *mesh)
{
    ply *file = (ply *)flattening;
    lr_writer *writer = flattening->walk.writer;
    size_t first_vertex = file->vertices.count;
    if (first_vertex + mesh->geometry->vertex_count > INT32_MAX)
        return lr_fail(writer->error, LR_ERROR_LIMIT, "PLY holds at most 2^31 - 1 vertices");
    if (mesh->surface.material.maps[LR_ROLE_COLOR].image) lr_writer_warn(writer, "textures are left out");
    bool done = add_vertices(file, mesh);
    for (uint32_t i = 0; done && i < mesh->geometry->part_count; i++) {
        const lr_part *part = &mesh->geometry->parts[i];
        if (part->topology == LR_TOPOLOGY_LINES) lr_writer_warn(writer, "of lines, only the ends are written");
        if (part->topology == LR_TOPOLOGY_TRIANGLES) done = add_faces(file, mesh, part, (uint32_t)first_vertex);
    }
    return done || lr_fail_memory(writer->error);
}

// In place, since a record is never longer than a vertex.
static lr_bytes pack_vertices(ply *file, bool doubles)
{
    uint8_t *start = (uint8_t *)file->vertices.items;
    size_t size = 0, position_size = doubles ? sizeof(lr_vec3) : 3 * sizeof(float);
    size_t normal_size = file->lacks_normals ? 0 : 3 * sizeof(float);
    for (size_t i = 0; i < file->vertices.count; i++, size += position_size + normal_size + 4) {
        vertex given = file->vertices.items[i];
        float narrow[3];
        lr_vec3_to_floats(given.position, narrow);
        memcpy(start + size, doubles ? (const void *)&given.position : narrow, position_size);
        memcpy(start + size + position_size, given.normal, normal_size);
        memcpy(start + size + position_size + normal_size, given.color, 4);
    }
    return (lr_bytes){start, size};
}

static bool finish(ply *file, lr_writer *writer)
{
    bool doubles = !lr_floats_suffice(&file->box);
    const char *type = doubles ? "double" : "float";
    char header[512];
    size_t size = lr_print(header, sizeof header,
                           "ply\nformat binary_little_endian 1.0\ncomment Written by larch\nelement vertex %zu\n"
                           "property %s x\nproperty %s y\nproperty %s z\n%s"
                           "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n"
                           "element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
                           file->vertices.count, type, type, type,
                           file->lacks_normals ? "" : "property float nx\nproperty float ny\nproperty float nz\n",
                           file->faces.count / FACE_SIZE);
    lr_bytes pieces[] = {
        {(const uint8_t *)header, size}, pack_vertices(file, doubles), {file->faces.items, file->faces.count}};
    return lr_writer_finish(writer, pieces, LR_COUNT_OF(pieces));
}

bool lr_write_ply(lr_writer *writer, lr_node *scene)
{
    ply file = {.flattening.add = add_mesh, .box = lr_empty_box()};
    bool done = lr_flatten_scene(&file.flattening, writer, scene) && finish(&file, writer);
    LR_LIST_FREE(writer->context, &file.vertices);
    LR_LIST_FREE(writer->context, &file.faces);
    return done;
}
