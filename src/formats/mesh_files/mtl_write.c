// Writing MTL, with the usual extension for physical materials.
#include "formats/mesh_files/mtl_write.h"

#include "base/text.h"
#include "formats/mesh_files/mtl.h"
#include "image/image.h"
#include "math/matrix.h"

// What is written of an image: all of it, its colours without alpha, or one lr_mtl_channel.
enum { WHOLE_IMAGE = LR_MTL_UNSTATED, ONLY_COLORS = -1 };

typedef struct written_map {
    lr_image *image; // NULL if there is none.
    double scale[2], offset[2];
    float strength;
    int part;
    bool is_coverage, clamps;
} written_map;

// Zeroed before it is filled, so that its bytes can be a key.
typedef struct written_material {
    const char *name;
    lr_color color, specular, emission;
    float shininess, metallic, roughness;
    bool physical, unlit;
    written_map maps[LR_MTL_SLOTS];
} written_material;

static bool is_generated(const lr_surface_coordinates *coordinates)
{
    for (int i = 0; i < 16; i++)
        if (coordinates->of_position.m[i] != 0 || coordinates->of_normal.m[i] != 0) return true;
    return false;
}

// A vertex has one pair of coordinates, which a map may only scale and shift.
static void place_map(lr_writer *writer, const lr_placed_mesh *mesh, const lr_surface_coordinates *own,
                      written_map *map)
{
    const lr_surface_coordinates *written = mesh->texcoords;
    map->scale[0] = map->scale[1] = 1;
    if (!written || own == written) return;
    lr_mat4 inverse = lr_mat4_identity();
    bool related = own->set == written->set && !is_generated(own) && !is_generated(written) &&
                   lr_mat4_invert(written->of_texcoords, &inverse);
    lr_mat4 step = lr_mat4_multiply(own->of_texcoords, inverse);
    if (!related || !(fabs(step.m[1]) + fabs(step.m[4]) < 1e-9)) {
        lr_writer_warn(writer, "all of a material's maps get the texture coordinates of the first");
        return;
    }
    map->scale[0] = step.m[0], map->scale[1] = step.m[5];
    map->offset[0] = step.m[12], map->offset[1] = step.m[13];
}

static void take_map(lr_writer *writer, const lr_placed_mesh *mesh, lr_texture_role role, int part, written_map *map)
{
    const lr_surface_map *given = &mesh->surface.material.maps[role];
    if (!given->image) return;
    map->image = given->image;
    map->part = part;
    map->strength = role == LR_ROLE_NORMAL ? given->strength : 1;
    map->is_coverage = given->is_coverage;
    map->clamps = given->wrap_s != LR_WRAP_REPEAT && given->wrap_t != LR_WRAP_REPEAT;
    if (given->wrap_s == LR_WRAP_MIRROR || given->wrap_t == LR_WRAP_MIRROR)
        lr_writer_warn(writer, "textures are not mirrored where they repeat");
    place_map(writer, mesh, &mesh->surface.shape.coordinates[given->coordinates], map);
}

static void take_undrawn_map(lr_writer *writer, const lr_placed_mesh *mesh, lr_mtl_slot slot, written_map *map)
{
    const lr_settings *settings = &mesh->stop->settings;
    int unit = lr_unit_of_undrawn_map(slot);
    const lr_texture *texture = lr_settings_find(settings, LR_SETTING_TEXTURE, unit);
    if (map->image || !texture || !texture->images[0] || lr_settings_texture(settings, unit)) return;
    const lr_texture_matrix *matrix = lr_settings_value(settings, LR_SETTING_TEXTURE_MATRIX, unit);
    map->image = texture->images[0];
    map->strength = 1;
    map->clamps = texture->wrap_s != LR_WRAP_REPEAT;
    place_map(writer, mesh, &(lr_surface_coordinates){.of_texcoords = matrix->matrix}, map);
}

// A vertex's colour has no alpha, so the material takes their mean.
static float opacity_of(lr_writer *writer, const lr_placed_mesh *mesh)
{
    const lr_surface_material *material = &mesh->surface.material;
    if (material->coverage == LR_COVERAGE_OPAQUE) return 1;
    if (!mesh->colors || mesh->colors->components < 4)
        return material->coverage == LR_COVERAGE_BLEND ? material->color.a : 1;
    double sum = 0;
    bool varies = false;
    for (size_t i = 0; i < mesh->geometry->vertex_count; i++) {
        sum += lr_placed_color(mesh, i).a;
        varies |= lr_stream_at(mesh->colors, i)[3] != mesh->colors->values[3];
    }
    if (varies) lr_writer_warn(writer, "a mesh's vertices all get their mean alpha");
    return (float)(sum / mesh->geometry->vertex_count);
}

static void describe(lr_writer *writer, const lr_placed_mesh *mesh, written_material *material)
{
    const lr_surface_material *given = &mesh->surface.material;
    lr_color (*as_shown)(lr_color) = given->linear ? lr_color_from_linear : lr_color_clamp;
    memset(material, 0, sizeof *material);
    material->name = given->name;
    material->color = as_shown(given->color);
    material->color.a = opacity_of(writer, mesh);
    material->specular = as_shown(given->specular);
    material->emission = as_shown(given->emission);
    material->shininess = given->shininess;
    material->metallic = given->metallic;
    material->roughness = given->roughness;
    material->unlit = given->unlit;
    material->physical = given->linear && !given->unlit;

    written_map *maps = material->maps;
    const lr_surface_map *color = &given->maps[LR_ROLE_COLOR];
    bool has_alpha = color->image && (color->is_coverage || lr_pixel_has_alpha(color->image->format));
    bool shows_alpha = has_alpha && given->coverage != LR_COVERAGE_OPAQUE;
    take_map(writer, mesh, LR_ROLE_COLOR, has_alpha && !shows_alpha ? ONLY_COLORS : WHOLE_IMAGE, &maps[LR_MTL_COLOR]);
    if (shows_alpha) take_map(writer, mesh, LR_ROLE_COLOR, WHOLE_IMAGE, &maps[LR_MTL_OPACITY]);
    take_map(writer, mesh, LR_ROLE_NORMAL, WHOLE_IMAGE, &maps[LR_MTL_NORMAL]);
    // A black Ke beside a map reads as white.
    if (given->emission.r > 0 || given->emission.g > 0 || given->emission.b > 0)
        take_map(writer, mesh, LR_ROLE_EMISSIVE, given->linear ? WHOLE_IMAGE : maps[LR_MTL_COLOR].part,
                 &maps[LR_MTL_EMISSION]);
    take_map(writer, mesh, LR_ROLE_METALLIC_ROUGHNESS, LR_MTL_GREEN, &maps[LR_MTL_ROUGHNESS]);
    take_map(writer, mesh, LR_ROLE_METALLIC_ROUGHNESS, LR_MTL_BLUE, &maps[LR_MTL_METALLIC]);
    take_map(writer, mesh, LR_ROLE_OCCLUSION, LR_MTL_RED, &maps[LR_MTL_AMBIENT]);
    for (lr_mtl_slot slot = LR_MTL_AMBIENT; slot < LR_MTL_SLOTS; slot++)
        take_undrawn_map(writer, mesh, slot, &maps[slot]);
}

static bool is_all_white(const lr_image *grey)
{
    size_t count = lr_image_pixel_bytes(grey), i = 0;
    while (i < count && grey->levels[0].pixels[i] == 255) i++;
    return i == count;
}

// Gives a reference. Few programs obey -imfchan, so a channel gets an image of its own.
static lr_image *part_of_image(lr_image *whole, int part)
{
    if (part == WHOLE_IMAGE || whole->format == LR_PIXELS_LUMINANCE) return lr_retain(whole);
    if (!lr_image_decode(whole) && whole->damaged) return lr_retain(whole);
    lr_image *image = lr_image_of_channel(whole, part == ONLY_COLORS ? LR_MTL_ALPHA : (lr_mtl_channel)part);
    if (image && part == ONLY_COLORS) {
        bool is_opaque = is_all_white(image);
        lr_release(image);
        if (is_opaque) return lr_retain(whole);
        image = lr_image_convert(whole, LR_PIXELS_RGB);
    }
    if (image && !lr_image_set_name(image, lr_image_name(whole))) return lr_release(image), NULL;
    return image;
}

static const char *file_of(lr_mtl_output *output, const written_map *map)
{
    lr_writer *writer = output->writer;
    int key[] = {map->part, map->is_coverage};
    lr_map_value *known = lr_dictionary_insert(writer->context, &output->files,
                                               (lr_bytes_key){key, sizeof key, lr_pointer_key(map->image)});
    if (!known) return lr_fail_memory(writer->error), NULL;
    if (known->pointer) return known->pointer;
    lr_image *whole = lr_surface_image(&(lr_surface_map){map->image, .is_coverage = map->is_coverage});
    lr_image *image = whole ? part_of_image(whole, map->part) : NULL;
    if (image) known->pointer = (void *)lr_image_name_for_line(writer, image);
    if (!image) lr_fail_as_refused(writer->error, writer->context);
    lr_release(image);
    lr_release(whole);
    return known->pointer;
}

static bool put_map(lr_mtl_output *output, lr_mtl_slot slot, const written_map *map)
{
    const char *file = file_of(output, map);
    if (!file) return false;
    char scale[64] = "", offset[64] = "", strength[32] = "";
    if (map->scale[0] != 1 || map->scale[1] != 1)
        lr_print(scale, sizeof scale, "-s %.9g %.9g 1 ", map->scale[0], map->scale[1]);
    if (map->offset[0] != 0 || map->offset[1] != 0)
        lr_print(offset, sizeof offset, "-o %.9g %.9g 0 ", map->offset[0], map->offset[1]);
    if (map->strength != 1) lr_print(strength, sizeof strength, "-bm %g ", map->strength);
    lr_put_line(&output->text, "%s %s%s%s%s%s", lr_mtl_map_keywords[slot], map->clamps ? "-clamp on " : "", scale,
                offset, strength, file);
    return true;
}

static void put_color(lr_text_output *text, const char *keyword, lr_color color)
{
    lr_put_numbers(text, keyword, (double[]){color.r, color.g, color.b}, 3, 0);
}

static void put_number(lr_text_output *text, const char *keyword, double number)
{
    lr_put_numbers(text, keyword, &number, 1, 0);
}

static bool put_material(lr_mtl_output *output, const char *name, const written_material *material)
{
    lr_text_output *text = &output->text;
    lr_color color = material->color;
    // Black beside a map reads as white.
    if (material->maps[LR_MTL_COLOR].image && color.r + color.g + color.b == 0) color.r = color.g = color.b = 1e-6f;
    lr_put_line(text, "newmtl %s", name);
    put_color(text, "Ka", color);
    put_color(text, "Kd", color);
    put_color(text, "Ks", material->specular);
    put_color(text, "Ke", material->emission);
    put_number(text, "Ns", material->shininess);
    put_number(text, "d", color.a);
    put_number(text, "illum", material->unlit ? 0 : 2);
    if (material->physical) {
        put_number(text, "Pr", material->roughness);
        put_number(text, "Pm", material->metallic);
    }
    for (lr_mtl_slot slot = 0; slot < LR_MTL_SLOTS; slot++)
        if (material->maps[slot].image && !put_map(output, slot, &material->maps[slot])) return false;
    return !text->failed || lr_fail_memory(output->writer->error);
}

// A name that is taken gets a number. The first name's entry counts them.
static const char *unique_name(lr_mtl_output *output, const char *wanted)
{
    lr_context *context = output->writer->context;
    char word[LR_WORD_SIZE], name[LR_WORD_SIZE + 24];
    lr_map_value *uses = lr_dictionary_insert(context, &output->names, lr_text_key(lr_word_of_name(wanted, word), 0));
    lr_map_value *entry = uses;
    while (entry && entry->number) {
        lr_print(name, sizeof name, "%s_%llu", word, (unsigned long long)++uses->number);
        entry = lr_dictionary_insert(context, &output->names, lr_text_key(name, 0));
    }
    if (!entry) return NULL;
    entry->number = 1;
    return output->names.last->key.bytes;
}

const char *lr_add_mtl_material(lr_mtl_output *output, const lr_placed_mesh *mesh)
{
    lr_writer *writer = output->writer;
    written_material material;
    describe(writer, mesh, &material);
    lr_map_value *known =
        lr_dictionary_insert(writer->context, &output->materials, (lr_bytes_key){&material, sizeof material, 0});
    if (known && known->pointer) return known->pointer;
    if (!known || !(known->pointer = (void *)unique_name(output, material.name)))
        return lr_fail_memory(writer->error), NULL;
    return put_material(output, known->pointer, &material) ? known->pointer : NULL;
}

void lr_free_mtl_output(lr_mtl_output *output)
{
    lr_context *context = output->writer->context;
    LR_LIST_FREE(context, &output->text.bytes);
    lr_dictionary_free(context, &output->materials);
    lr_dictionary_free(context, &output->names);
    lr_dictionary_free(context, &output->files);
}
