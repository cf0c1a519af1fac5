// Writing binary STL.
#include "formats/mesh_files/flatten.h"
#include "formats/mesh_files/mesh_files.h"
#include "formats/mesh_files/stl.h"
#include "math/bounds.h"
#include <string.h>

typedef struct stl {
    lr_flattening flattening;
    lr_byte_list facets;
    lr_box box;
} stl;

// The mean of the corners' colours, in VisCAM's way.
static uint16_t facet_color(const lr_placed_mesh *mesh, const uint32_t corners[3])
{
    lr_color sum = {0};
    for (size_t k = 0; k < 3; k++) {
        lr_color color = lr_placed_color(mesh, corners[k]);
        sum = (lr_color){sum.r + color.r, sum.g + color.g, sum.b + color.b, 0};
    }
    return (uint16_t)(LR_STL_COLOR_FLAG | lroundf(sum.r * 31 / 3) << 10 | lroundf(sum.g * 31 / 3) << 5 |
                      lroundf(sum.b * 31 / 3));
}

static void put_facet(stl *file, uint8_t *facet, const lr_placed_mesh *mesh, const uint32_t corners[3])
{
    lr_vec3 points[3];
    float numbers[12];
    for (size_t k = 0; k < 3; k++) {
        points[k] = lr_placed_position(mesh, corners[k]);
        lr_box_add_point(&file->box, points[k]);
        lr_vec3_to_floats(points[k], numbers + 3 + 3 * k);
    }
    lr_vec3_to_floats(lr_normalize(lr_cross(lr_subtract(points[1], points[0]), lr_subtract(points[2], points[0]))),
                      numbers);
    memcpy(facet, numbers, sizeof numbers);
    uint16_t color = mesh->colors ? facet_color(mesh, corners) : 0;
    memcpy(facet + sizeof numbers, &color, sizeof color);
}

static bool add_mesh(lr_flattening *flattening, const lr_placed_mesh *mesh)
{
    stl *file = (stl *)flattening;
    lr_writer *writer = flattening->walk.writer;
    for (uint32_t i = 0; i < mesh->geometry->part_count; i++) {
        const lr_part *part = &mesh->geometry->parts[i];
        if (part->topology != LR_TOPOLOGY_TRIANGLES) {
            lr_writer_warn(writer, "points and lines are left out");
            continue;
        }
        if (!LR_RESERVE(writer->context, &file->facets,
                        file->facets.count + (size_t)part->index_count / 3 * LR_STL_FACET_SIZE))
            return lr_fail_memory(writer->error);
        for (size_t first = 0; first < part->index_count; first += 3, file->facets.count += LR_STL_FACET_SIZE) {
            uint32_t corners[3] = {0};
            lr_placed_corners(mesh, part, first, corners);
            put_facet(file, file->facets.items + file->facets.count, mesh, corners);
        }
    }
    if (mesh->colors) lr_writer_warn(writer, "each facet keeps one colour, of 15 bits, which not all programs read");
    if (mesh->surface.material.maps[LR_ROLE_COLOR].image) lr_writer_warn(writer, "textures are left out");
    lr_warn_of_generic_arrays(writer, mesh);
    return file->facets.count / LR_STL_FACET_SIZE <= UINT32_MAX ||
           lr_fail(writer->error, LR_ERROR_LIMIT, "STL holds at most 2^32 - 1 triangles");
}

bool lr_write_stl(lr_writer *writer, lr_node *scene)
{
    static const uint8_t header[LR_STL_HEADER_SIZE] = "Binary STL, written by larch";
    stl file = {.flattening.add = add_mesh, .box = lr_empty_box()};
    bool done = lr_flatten_scene(&file.flattening, writer, scene);
    if (done && !lr_floats_suffice(&file.box))
        lr_writer_warn(writer, "the model is so far from the origin that STL's floats lose detail");
    uint32_t count = (uint32_t)(file.facets.count / LR_STL_FACET_SIZE);
    lr_bytes pieces[] = {
        {header, sizeof header}, {(const uint8_t *)&count, sizeof count}, {file.facets.items, file.facets.count}};
    done = done && lr_writer_finish(writer, pieces, LR_COUNT_OF(pieces));
    LR_LIST_FREE(writer->context, &file.facets);
    return done;
}
