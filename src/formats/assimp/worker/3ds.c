// Finds in a 3DS file what Assimp loses or misreads: how lights and cameras are aimed, and which faces are flat.
#include "base/text.h"
#include "formats/assimp/worker/worker.h"
#include "math/vector.h"

#include <stdlib.h>
#include <string.h>

enum { MAIN_CHUNK = 0x4D4D, EDITOR_CHUNK = 0x3D3D, OBJECT_CHUNK = 0x4000, LIGHT_CHUNK = 0x4600, CAMERA_CHUNK = 0x4700 };
enum { MESH_CHUNK = 0x4100, FACES_CHUNK = 0x4120, MATERIAL_FACES_CHUNK = 0x4130, SMOOTHING_CHUNK = 0x4150 };

// Steps over the chunks of a span, up to and including the next with this id, and returns that one's data.
static span next_chunk(span *in, uint16_t wanted)
{
    enum { HEADER_SIZE = 6 };
    while (in->start && in->end - in->start >= HEADER_SIZE) {
        uint16_t id;
        uint32_t size;
        memcpy(&id, in->start, sizeof id);
        memcpy(&size, in->start + sizeof id, sizeof size);
        if (size < HEADER_SIZE || size > span_size(*in)) break;
        span data = {in->start + HEADER_SIZE, in->start + size};
        in->start = data.end;
        if (id == wanted) return data;
    }
    return (span){0};
}

static span find_editor(const source_file *file)
{
    span all = {file->bytes, file->bytes + file->size}, top = next_chunk(&all, MAIN_CHUNK);
    return next_chunk(&top, EDITOR_CHUNK);
}

static span find_object(const source_file *file, const char *name, uint16_t kind)
{
    span editor = find_editor(file);
    for (span object; (object = next_chunk(&editor, OBJECT_CHUNK)).start;) {
        if (strcmp(object.start, name) != 0) continue;
        object.start += strlen(name) + 1;
        span found = next_chunk(&object, kind);
        if (found.start) return found;
    }
    return (span){0};
}

static const char *holding(span data, size_t size) { return data.start && span_size(data) >= size ? data.start : NULL; }

const char *find_3ds_light(const source_file *file, const char *name, uint16_t inner_id, size_t size)
{
    span light = find_object(file, name, LIGHT_CHUNK);
    if (light.start) light.start += 3 * sizeof(float); // Its position.
    return holding(next_chunk(&light, inner_id), size);
}

const char *find_3ds_camera(const source_file *file, const char *name, size_t size)
{
    return holding(find_object(file, name, CAMERA_CHUNK), size);
}

// Smoothing -----------------------------------------------------------------------------------------------------------

// A face in no smoothing group is flat, but Assimp takes it to be in all of them.

typedef struct mesh_cursor {
    span editor, object; // What is left of each.
    size_t face_count;
    span face_chunks; // Those that follow the mesh's faces.
    span groups;      // 32 bits for each face.
} mesh_cursor;

static uint16_t read_u16(const char *bytes) { return (uint16_t)((uint8_t)bytes[0] | (uint8_t)bytes[1] << 8); }

static bool next_mesh(mesh_cursor *at)
{
    enum { FACE_SIZE = 8 };
    span mesh;
    while (!(mesh = next_chunk(&at->object, MESH_CHUNK)).start) {
        if (!(at->object = next_chunk(&at->editor, OBJECT_CHUNK)).start) return false;
        at->object.start += strlen(at->object.start) + 1;
    }
    span faces = next_chunk(&mesh, FACES_CHUNK);
    size_t count = holding(faces, 2) ? read_u16(faces.start) : 0, size = 2 + count * FACE_SIZE;
    at->face_count = holding(faces, size) ? count : 0;
    at->face_chunks = faces = at->face_count ? (span){faces.start + size, faces.end} : (span){0};
    at->groups = next_chunk(&faces, SMOOTHING_CHUNK);
    return true;
}

// 0 for a face that the file does not list.
static uint32_t groups_of(const mesh_cursor *at, size_t face)
{
    uint32_t groups = 0;
    if (holding(at->groups, (face + 1) * sizeof groups))
        memcpy(&groups, at->groups.start + face * sizeof groups, sizeof groups);
    return groups;
}

void prepare_3ds(source_file *file)
{
    file->flat_groups = UINT32_MAX;
    for (mesh_cursor at = {.editor = find_editor(file)}; next_mesh(&at);)
        for (size_t face = 0; face < at.face_count; face++) file->flat_groups &= ~groups_of(&at, face);
    for (mesh_cursor at = {.editor = find_editor(file)}; next_mesh(&at);)
        for (size_t face = 0; face < at.face_count && holding(at.groups, (face + 1) * sizeof(uint32_t)); face++)
            if (!groups_of(&at, face))
                memcpy((char *)at.groups.start + face * sizeof(uint32_t), &file->flat_groups, sizeof(uint32_t));
}

// Assimp splits an object into one part for each material. Gives each face the index of its part.
static size_t *find_parts(const mesh_cursor *at, const struct aiScene *scene, struct aiMesh **parts, size_t part_count)
{
    size_t *owners = allocate_zeroed(at->face_count, sizeof *owners), default_part = 0;
    for (size_t face = 0; face < at->face_count; face++) owners[face] = part_count;
    for (size_t part = 0; part < part_count; part++) {
        struct aiString name = material_text(scene->mMaterials[parts[part]->mMaterialIndex], AI_MATKEY_NAME);
        size_t listed = 0;
        for (span rest = at->face_chunks, list; (list = next_chunk(&rest, MATERIAL_FACES_CHUNK)).start;) {
            if (!lr_equal_ignoring_case(list.start, name.data)) continue;
            // After the name and a count.
            for (const char *entry = list.start + name.length + 3; entry + 2 <= list.end; entry += 2, listed++)
                if (read_u16(entry) < at->face_count) owners[read_u16(entry)] = part;
        }
        if (listed < parts[part]->mNumFaces) default_part = part;
    }
    for (size_t face = 0; face < at->face_count; face++)
        if (owners[face] == part_count) owners[face] = default_part;
    return owners;
}

// Each face has three vertices of its own.
static void flatten_face(struct aiMesh *part, size_t face)
{
    lr_vec3 a = vector_of(part->mVertices[3 * face]), b = vector_of(part->mVertices[3 * face + 1]),
            c = vector_of(part->mVertices[3 * face + 2]);
    lr_vec3 normal = lr_normalize(lr_cross(lr_subtract(b, a), lr_subtract(c, a)));
    for (size_t i = 3 * face; i < 3 * face + 3; i++)
        part->mNormals[i] = (struct aiVector3D){(float)normal.x, (float)normal.y, (float)normal.z};
}

// Assimp keeps the order of the objects and of their faces, and names each part by its object's number.
void flatten_3ds_faces(const source_file *file, const struct aiScene *scene)
{
    struct aiMesh **parts = scene->mMeshes, **end = parts + scene->mNumMeshes;
    unsigned long number = 0;
    for (mesh_cursor at = {.editor = find_editor(file)}; next_mesh(&at); number++) {
        size_t count = 0;
        while (parts + count < end && strtoul(parts[count]->mName.data, NULL, 10) == number) count++;
        size_t *owners = find_parts(&at, scene, parts, count), *passed = allocate_zeroed(count, sizeof *passed);
        for (size_t face = 0; count && face < at.face_count; face++) {
            size_t index = passed[owners[face]]++;
            if (!(groups_of(&at, face) & ~file->flat_groups) && index < parts[owners[face]]->mNumFaces)
                flatten_face(parts[owners[face]], index);
        }
        free(owners);
        free(passed);
        parts += count;
    }
}
