// Packing gathered elements as binary PLY. Each is declared in the header and then written, in the same order.
#include "formats/mesh_files/ply.h"
#include "formats/mesh_files/ply_write.h"

enum { OF_VERTICES = -1 };

typedef struct ply_packer {
    const lr_ply_output *file;
    lr_text_output header, body;
    size_t row_size; // Of the element that is being declared.
} ply_packer;

static void begin_element(ply_packer *packer, const char *name, size_t count)
{
    lr_put_line(&packer->header, "element %s %zu", name, count);
    packer->row_size = 0;
}

// The names are separated by spaces.
static void declare(ply_packer *packer, lr_scalar type, const char *names)
{
    lr_text_span rest = {names, names + strlen(names)};
    for (lr_text_span name; !lr_span_is_empty(name = lr_take_word(&rest)); packer->row_size += lr_scalar_size(type))
        lr_put_line(&packer->header, "property %s %.*s", lr_ply_type_names[type], (int)(name.end - name.start),
                    name.start);
}

static void declare_list(ply_packer *packer, lr_scalar type, const char *name, size_t length)
{
    lr_put_line(&packer->header, "property list uchar %s %s", lr_ply_type_names[type], name);
    packer->row_size += 1 + length * lr_scalar_size(type);
}

// Declares the extra properties, which come last, and gives room for the rows. NULL when memory runs out.
static uint8_t *end_declaration(ply_packer *packer, int topology, size_t count)
{
    for (const lr_dictionary_entry *entry = packer->file->extras.first; entry; entry = entry->next) {
        const lr_ply_extra *extra = entry->value.pointer;
        if (extra->topology == topology) declare(packer, extra->type, extra->name);
    }
    lr_byte_list *bytes = &packer->body.bytes;
    size_t used = bytes->count;
    packer->body.failed |= !LR_RESIZE(packer->body.context, bytes, used + count * packer->row_size);
    return packer->body.failed || !count ? NULL : bytes->items + used;
}

static uint8_t *put(uint8_t *to, const void *bytes, size_t size) { return (uint8_t *)memcpy(to, bytes, size) + size; }

static uint8_t *put_extras(const lr_ply_output *file, uint8_t *to, int topology, size_t vertex)
{
    for (const lr_dictionary_entry *entry = file->extras.first; entry; entry = entry->next) {
        const lr_ply_extra *extra = entry->value.pointer;
        if (extra->topology != topology) continue;
        lr_set_ply_number(to, extra->type, vertex < extra->values.count ? extra->values.items[vertex] : 0);
        to += lr_scalar_size(extra->type);
    }
    return to;
}

static void pack_vertices(ply_packer *packer)
{
    const lr_ply_output *file = packer->file;
    bool has_normals = file->has_normals && !file->faces_lack_normals;
    begin_element(packer, "vertex", file->vertices.count);
    declare(packer, file->has_doubles ? LR_DOUBLE : LR_FLOAT, "x y z");
    if (has_normals) declare(packer, LR_FLOAT, "nx ny nz");
    if (file->has_colors) declare(packer, file->has_wide_colors ? LR_UINT16 : LR_UINT8, "red green blue alpha");
    if (file->has_texcoords) declare(packer, LR_FLOAT, "s t");
    uint8_t *to = end_declaration(packer, OF_VERTICES, file->vertices.count);
    for (size_t i = 0; to && i < file->vertices.count; i++) {
        const lr_ply_vertex *vertex = &file->vertices.items[i];
        float narrow[3];
        lr_vec3_to_floats(vertex->position, narrow);
        to = file->has_doubles ? put(to, &vertex->position, sizeof vertex->position) : put(to, narrow, sizeof narrow);
        if (has_normals) to = put(to, vertex->normal, sizeof vertex->normal);
        if (file->has_wide_colors) to = put(to, vertex->color, sizeof vertex->color);
        for (int c = 0; c < 4 && file->has_colors && !file->has_wide_colors; c++)
            *to++ = (uint8_t)((vertex->color[c] + 128) / 257);
        if (file->has_texcoords) to = put(to, vertex->texcoord, sizeof vertex->texcoord);
        to = put_extras(file, to, OF_VERTICES, i);
    }
}

// MeshLab and CloudCompare look for a texture's coordinates in the faces, and Blender in the vertices.
static void pack_faces(ply_packer *packer)
{
    const lr_ply_output *file = packer->file;
    size_t count = file->indices[LR_TOPOLOGY_TRIANGLES].count / 3;
    bool textured = file->face_textures.count;
    begin_element(packer, "face", count);
    declare_list(packer, LR_INT32, "vertex_indices", 3);
    if (textured) declare_list(packer, LR_FLOAT, "texcoord", 6);
    if (textured) declare(packer, LR_INT32, "texnumber");
    uint8_t *to = end_declaration(packer, LR_TOPOLOGY_TRIANGLES, count);
    for (size_t i = 0; to && i < count; i++) {
        const uint32_t *corners = file->indices[LR_TOPOLOGY_TRIANGLES].items + 3 * i;
        *to = 3;
        to = put(to + 1, corners, 3 * sizeof *corners);
        if (textured) {
            *to++ = 6;
            for (int k = 0; k < 3; k++) to = put(to, file->vertices.items[corners[k]].texcoord, 2 * sizeof(float));
            to =
                put(to, &(int32_t){i < file->face_textures.count ? file->face_textures.items[i] : -1}, sizeof(int32_t));
        }
        to = put_extras(file, to, LR_TOPOLOGY_TRIANGLES, corners[0]);
    }
}

static void pack_edges_or_points(ply_packer *packer, lr_topology topology)
{
    const lr_ply_output *file = packer->file;
    size_t size = (size_t)topology + 1, count = file->indices[topology].count / size;
    if (!count) return;
    begin_element(packer, topology == LR_TOPOLOGY_LINES ? "edge" : "point", count);
    declare(packer, LR_INT32, topology == LR_TOPOLOGY_LINES ? "vertex1 vertex2" : "vertex1");
    uint8_t *to = end_declaration(packer, (int)topology, count);
    for (size_t i = 0; to && i < count; i++) {
        const uint32_t *ends = file->indices[topology].items + size * i;
        to = put_extras(file, put(to, ends, size * sizeof *ends), (int)topology, ends[0]);
    }
}

bool lr_pack_ply(const lr_ply_output *file)
{
    lr_writer *writer = file->writer;
    ply_packer packer = {file, .header.context = writer->context, .body.context = writer->context};
    lr_put_line(&packer.header, "ply\nformat binary_little_endian 1.0\ncomment Written by larch");
    lr_put_bytes(&packer.header, file->comments.bytes.items, file->comments.bytes.count);
    pack_vertices(&packer);
    pack_faces(&packer);
    pack_edges_or_points(&packer, LR_TOPOLOGY_LINES);
    // Vertices count as points by themselves only where there is nothing else.
    if (file->indices[LR_TOPOLOGY_TRIANGLES].count || file->indices[LR_TOPOLOGY_LINES].count)
        pack_edges_or_points(&packer, LR_TOPOLOGY_POINTS);
    lr_put_line(&packer.header, "end_header");
    lr_bytes pieces[] = {lr_bytes_of_output(&packer.header), lr_bytes_of_output(&packer.body)};
    bool done = packer.header.failed || packer.body.failed || file->comments.failed
                    ? lr_fail_memory(writer->error)
                    : lr_writer_finish(writer, pieces, LR_COUNT_OF(pieces));
    LR_LIST_FREE(writer->context, &packer.header.bytes);
    LR_LIST_FREE(writer->context, &packer.body.bytes);
    return done;
}
