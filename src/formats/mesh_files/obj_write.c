// Writing Wavefront OBJ, turned to +Y up, with its materials in a .mtl file beside it.
#include "base/number.h"
#include "base/text.h"
#include "formats/mesh_files/flatten.h"
#include "formats/mesh_files/mesh_files.h"
#include "math/matrix.h"
#include <string.h>

enum { LINE_SIZE = LR_MAX_FILE_NAME + 32, NAME_SIZE = 128 };

typedef struct obj {
    lr_flattening flattening;
    lr_writer *writer;
    lr_byte_list text, materials;
    lr_map material_numbers;              // By hash, from 1.
    size_t positions, texcoords, normals; // How many have been written.
    bool failed;                          // Memory ran out.
} obj;

LR_PRINTF(3, 4) static void put_line(obj *file, lr_byte_list *text, const char *format, ...)
{
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    size_t length = lr_print_list(line, sizeof line, format, arguments);
    va_end(arguments);
    length = LR_MIN(length, sizeof line - 1);
    line[length++] = '\n';
    file->failed |= !lr_append_bytes(file->writer->context, text, line, length);
}

// The first `precise` numbers keep the digits of a double.
static void put_numbers(obj *file, lr_byte_list *text, const char *keyword, const double *numbers, int count,
                        int precise)
{
    char line[8 + 6 * LR_NUMBER_TEXT_SIZE];
    size_t length = strlen(keyword);
    memcpy(line, keyword, length + 1);
    for (int i = 0; i < count; i++) {
        line[length++] = ' ';
        length += i < precise ? lr_format_double(line + length, numbers[i])
                              : lr_format_float(line + length, (float)numbers[i] + 0.0f);
    }
    line[length++] = '\n';
    file->failed |= !lr_append_bytes(file->writer->context, text, line, length);
}

// One word, which can neither end the line nor continue it.
static const char *word_of(const char *name, char word[NAME_SIZE])
{
    lr_copy_printable(word, NAME_SIZE, name && *name ? name : "unnamed");
    for (char *c = word; *c; c++)
        if (strchr(" \\#", *c)) *c = '_';
    return word;
}

static void put_color(obj *file, const char *keyword, const lr_surface_material *material, lr_color color)
{
    color = material->linear ? lr_color_from_linear(color) : lr_color_clamp(color);
    put_numbers(file, &file->materials, keyword, (double[]){color.r, color.g, color.b}, 3, 0);
}

static bool put_texture(obj *file, const lr_surface_map *map)
{
    lr_image *image = lr_surface_image(map);
    const char *name = image ? lr_writer_image(file->writer, image, true) : NULL;
    lr_release(image);
    if (!name) return image ? false : lr_fail_as_refused(file->writer->error, file->writer->context);
    char printable[LR_MAX_FILE_NAME];
    lr_copy_printable(printable, sizeof printable, name);
    bool repeats = map->wrap_s == LR_WRAP_REPEAT || map->wrap_t == LR_WRAP_REPEAT;
    put_line(file, &file->materials, "map_Kd %s%s", repeats ? "" : "-clamp on ", printable);
    return true;
}

static bool put_material(obj *file, const lr_surface_material *material, size_t number)
{
    char word[NAME_SIZE];
    put_line(file, &file->materials, "newmtl %s_%zu", word_of(material->name, word), number);
    put_color(file, "Ka", material, material->color);
    put_color(file, "Kd", material, material->color);
    put_color(file, "Ks", material, material->specular);
    if (!material->maps[LR_ROLE_EMISSIVE].image) put_color(file, "Ke", material, material->emission);
    put_numbers(file, &file->materials, "Ns", (double[]){material->shininess}, 1, 0);
    put_numbers(file, &file->materials, "d",
                (double[]){material->coverage == LR_COVERAGE_BLEND ? material->color.a : 1}, 1, 0);
    put_line(file, &file->materials, "illum %d", material->unlit ? 0 : 2);
    for (int role = LR_ROLE_COLOR + 1; role < LR_SURFACE_MAPS; role++)
        if (material->maps[role].image)
            lr_writer_warn(file->writer, "of a material's maps, only the colour is written");
    return !material->maps[LR_ROLE_COLOR].image || put_texture(file, &material->maps[LR_ROLE_COLOR]);
}

static bool use_material(obj *file, const lr_surface_material *material)
{
    lr_map_value *known =
        lr_map_insert(file->writer->context, &file->material_numbers, lr_hash(material, sizeof *material, 0));
    if (!known) return lr_fail_memory(file->writer->error);
    if (!known->number && !put_material(file, material, known->number = file->material_numbers.count)) return false;
    char word[NAME_SIZE];
    put_line(file, &file->text, "usemtl %s_%zu", word_of(material->name, word), (size_t)known->number);
    return true;
}

static void put_vertices(obj *file, const lr_placed_mesh *mesh, const lr_surface_map *map)
{
    const lr_geometry *geometry = mesh->geometry;
    lr_box box = {lr_affine_point(&mesh->world, lr_add(geometry->origin, lr_vec3_of_floats(geometry->box_min))),
                  lr_affine_point(&mesh->world, lr_add(geometry->origin, lr_vec3_of_floats(geometry->box_max)))};
    int precise = lr_floats_suffice(&box) ? 0 : 3;
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        lr_vec3 at = lr_placed_position(mesh, i), normal = lr_placed_normal(mesh, i);
        lr_color color = mesh->colors ? lr_placed_color(mesh, i) : (lr_color){0};
        put_numbers(file, &file->text, "v", (double[]){at.x, at.z, -at.y, color.r, color.g, color.b},
                    mesh->colors ? 6 : 3, precise);
        if (mesh->normals) put_numbers(file, &file->text, "vn", (double[]){normal.x, normal.z, -normal.y}, 3, 0);
        if (!map->image) continue;
        float texcoord[2];
        lr_surface_texcoord(&mesh->surface.shape.coordinates[map->coordinates], geometry, i, texcoord);
        put_numbers(file, &file->text, "vt", (double[]){texcoord[0], texcoord[1]}, 2, 0);
    }
}

// Returns the end. It is several times as fast as printf, and these are most of the file.
static char *put_index(char *text, char before, size_t index)
{
    size_t digits = 1;
    for (size_t rest = index; rest >= 10; rest /= 10) digits++;
    *text = before;
    for (size_t i = digits; i > 0; i--, index /= 10) text[i] = (char)('0' + index % 10);
    return text + digits + 1;
}

static void put_part(obj *file, const lr_placed_mesh *mesh, const lr_part *part, bool textured)
{
    bool faces = part->topology == LR_TOPOLOGY_TRIANGLES;
    for (size_t first = 0; first < part->index_count; first += part->topology + 1) {
        uint32_t corners[3] = {0};
        char line[2 + 9 * 22], *end = line;
        lr_placed_corners(mesh, part, first, corners);
        *end++ = "plf"[part->topology];
        for (size_t k = 0; k <= part->topology; k++) {
            end = put_index(end, ' ', file->positions + corners[k] + 1);
            if (faces && textured) end = put_index(end, '/', file->texcoords + corners[k] + 1);
            if (faces && mesh->normals && !textured) *end++ = '/';
            if (faces && mesh->normals) end = put_index(end, '/', file->normals + corners[k] + 1);
        }
        *end++ = '\n';
        file->failed |= !lr_append_bytes(file->writer->context, &file->text, line, (size_t)(end - line));
    }
}

static bool add_mesh(lr_flattening *flattening, const lr_placed_mesh *mesh)
{
    obj *file = (obj *)flattening;
    const lr_geometry *geometry = mesh->geometry;
    const lr_surface_map *map = &mesh->surface.material.maps[LR_ROLE_COLOR];
    char word[NAME_SIZE];
    put_line(file, &file->text, "o %s", word_of(mesh->name, word));
    if (!use_material(file, &mesh->surface.material)) return false;
    put_vertices(file, mesh, map);
    for (uint32_t i = 0; i < geometry->part_count; i++) put_part(file, mesh, &geometry->parts[i], map->image);
    file->positions += geometry->vertex_count;
    file->texcoords += map->image ? geometry->vertex_count : 0;
    file->normals += mesh->normals ? geometry->vertex_count : 0;
    return !file->failed || lr_fail_memory(file->writer->error);
}

static bool finish(obj *file)
{
    const char *library =
        lr_writer_add_file(file->writer, "mtl", &(lr_bytes){file->materials.items, file->materials.count}, 1);
    if (!library) return false;
    char header[LINE_SIZE];
    size_t size = lr_print(header, sizeof header, "# Written by larch\nmtllib %s\n", library);
    return lr_writer_finish(file->writer,
                            (lr_bytes[]){{(const uint8_t *)header, size}, {file->text.items, file->text.count}}, 2);
}

bool lr_write_obj(lr_writer *writer, lr_node *scene)
{
    obj file = {.flattening.add = add_mesh, .writer = writer};
    bool done = lr_flatten_scene(&file.flattening, writer, scene) && finish(&file);
    LR_LIST_FREE(writer->context, &file.text);
    LR_LIST_FREE(writer->context, &file.materials);
    lr_map_free(writer->context, &file.material_numbers);
    return done;
}
