// From a material's maps to textures. Each goes on the unit that has its role's number.
#include "formats/mesh_files/mtl.h"
#include "image/image.h"
#include "image/material_maps.h"

// How high white stands in a bump map, in pixels. MTL does not say.
enum { BUMP_HEIGHT = 4 };

lr_image *lr_image_of_channel(lr_image *image, lr_mtl_channel channel)
{
    if (channel == LR_MTL_UNSTATED || channel == LR_MTL_LUMINANCE) return lr_image_convert(image, LR_PIXELS_LUMINANCE);
    lr_image *full = lr_image_in_format(image, LR_PIXELS_RGBA);
    lr_image *grey =
        full ? lr_image_allocate(lr_context_of(image), image->width, image->height, 1, LR_PIXELS_LUMINANCE) : NULL;
    for (size_t i = 0; grey && i < (size_t)image->width * (size_t)image->height; i++)
        grey->levels[0].pixels[i] = full->levels[0].pixels[4 * i + channel - LR_MTL_RED];
    lr_release(full);
    return grey;
}

// One or two images to make another from. It has no padding, so that it can be a key.
typedef struct map_sources {
    lr_image *images[2];
    lr_mtl_channel channels[2];
} map_sources;

// Each gives a reference, or NULL with a refusal.
typedef lr_image *map_recipe(const map_sources *from);

// Gives a reference to the channel that the file names for a source, or else to the source itself, which may be NULL.
static bool take_channel(const map_sources *from, int index, lr_image **image)
{
    bool whole = !from->images[index] || from->channels[index] == LR_MTL_UNSTATED;
    *image = whole ? lr_retain(from->images[index]) : lr_image_of_channel(from->images[index], from->channels[index]);
    return whole || *image;
}

static lr_image *join_color_and_mask(const map_sources *from)
{
    lr_image *mask, *joined = take_channel(from, 1, &mask) ? lr_image_apply_mask(from->images[0], mask, false) : NULL;
    lr_release(mask);
    return joined;
}

static lr_image *join_roughness_and_metal(const map_sources *from)
{
    lr_image *roughness, *metalness = NULL;
    bool taken = take_channel(from, 0, &roughness) && take_channel(from, 1, &metalness);
    lr_image *joined = taken ? lr_image_join_metal(metalness, roughness, 0, 1) : NULL;
    lr_release(roughness);
    lr_release(metalness);
    return joined;
}

// MTL means heights by "bump", but Blender and many others put a normal map there.
static lr_image *normals_of_bumps(const map_sources *from)
{
    if (lr_image_holds_normals(from->images[0])) return lr_retain(from->images[0]);
    lr_image *heights;
    lr_image *normals = take_channel(from, 0, &heights) ? lr_image_normals_from_heights(heights, BUMP_HEIGHT) : NULL;
    lr_release(heights);
    return normals;
}

typedef struct mapping {
    lr_mtl_library *library;
    const lr_mtl_map *maps;
    lr_state *state;
    lr_image *images[LR_MTL_SLOTS]; // Lent. NULL where there is no map.
} mapping;

static bool have_same_placement(const lr_mtl_map *a, const lr_mtl_map *b)
{
    return a->scale[0] == b->scale[0] && a->scale[1] == b->scale[1] && a->offset[0] == b->offset[0] &&
           a->offset[1] == b->offset[1];
}

// Only a damaged or missing image may fail to decode. Either has had its warning.
static bool take_source(const mapping *job, lr_mtl_slot slot, map_sources *from, int index)
{
    lr_image *image = job->images[slot];
    if (!image || image->source == LR_IMAGE_MISSING) return true;
    if (image->depth > 1) {
        lr_reader_warn(job->library->reader, LR_ERROR_UNSUPPORTED, "a material's 3D map is left out");
        return true;
    }
    if (!lr_image_decode(image)) return image->damaged || lr_fail_memory(job->library->reader->error);
    from->images[index] = image;
    from->channels[index] = job->maps[slot].channel;
    return true;
}

// Makes an image from one or two maps, once for each file, and puts it in the place of the first. `slot` becomes the
// map whose options apply.
static bool combine(mapping *job, map_recipe *recipe, lr_mtl_slot *slot, lr_mtl_slot second)
{
    lr_reader *reader = job->library->reader;
    map_sources from = {0};
    if (!take_source(job, *slot, &from, 0) || !take_source(job, second, &from, 1)) return false;
    if (!from.images[1] && (!from.images[0] || recipe == join_color_and_mask)) return true;
    if (from.images[0] && from.images[1] && !have_same_placement(&job->maps[*slot], &job->maps[second]))
        lr_reader_warn(reader, LR_ERROR_UNSUPPORTED, "%s takes the scale and the offset of %s",
                       lr_mtl_map_keywords[second], lr_mtl_map_keywords[*slot]);
    lr_map_value *made =
        lr_dictionary_insert(reader->context, &job->library->made_images, (lr_bytes_key){&from, sizeof from, *slot});
    if (!made) return lr_fail_memory(reader->error);
    if (!from.images[0]) *slot = second;
    lr_image *source = job->images[*slot];
    if (!made->pointer) {
        made->pointer = lr_mtl_hold(job->library, recipe(&from));
        if (!made->pointer || (made->pointer != source && !lr_image_set_name(made->pointer, lr_image_name(source))))
            return false;
    }
    job->images[*slot] = made->pointer;
    return true;
}

static bool set_map(const mapping *job, lr_mtl_slot slot, lr_texture_role role, int unit)
{
    if (!job->images[slot]) return true;
    const lr_mtl_map *map = &job->maps[slot];
    lr_texture texture = lr_default_texture(job->images[slot]);
    texture.role = role;
    texture.texcoords = 0;
    if (role == LR_ROLE_NORMAL) texture.strength = (float)map->strength;
    if (map->clamps) texture.wrap_s = texture.wrap_t = LR_WRAP_EDGE;
    lr_mat4 matrix = {
        {map->scale[0], 0, 0, 0, 0, map->scale[1], 0, 0, 0, 0, 1, 0, map->offset[0], map->offset[1], 0, 1}};
    lr_mtl_map plain = lr_mtl_plain_map(NULL);
    return (unit == (int)role ? lr_state_set_texture(job->state, unit, &texture)
                              : lr_state_set(job->state, LR_SETTING_TEXTURE, unit, &texture)) &&
           (have_same_placement(map, &plain) || lr_state_set_texture_matrix(job->state, unit, matrix));
}

static bool draw_map(const mapping *job, lr_mtl_slot slot, lr_texture_role role)
{
    return set_map(job, slot, role, (int)role);
}

static bool add_color(mapping *job, bool *has_alpha)
{
    lr_mtl_slot slot = LR_MTL_COLOR;
    lr_mtl_channel channel = job->maps[LR_MTL_OPACITY].channel;
    // Exporters name the colour map again to say that its alpha counts, even where it has none.
    bool is_own_mask =
        job->images[LR_MTL_OPACITY] == job->images[slot] && (channel == LR_MTL_UNSTATED || channel == LR_MTL_ALPHA);
    if (job->images[LR_MTL_OPACITY] && !is_own_mask && !combine(job, join_color_and_mask, &slot, LR_MTL_OPACITY))
        return false;
    const lr_image *image = job->images[slot];
    *has_alpha = image && image->source != LR_IMAGE_MISSING && lr_pixel_has_alpha(image->format);
    return draw_map(job, slot, LR_ROLE_COLOR);
}

static bool add_normals(mapping *job)
{
    lr_mtl_slot slot = job->images[LR_MTL_NORMAL] ? LR_MTL_NORMAL : LR_MTL_BUMP;
    if (slot == LR_MTL_NORMAL && job->images[LR_MTL_BUMP] && job->images[LR_MTL_BUMP] != job->images[slot])
        lr_reader_warn(job->library->reader, LR_ERROR_UNSUPPORTED, "a bump map beside a normal map is left out");
    return (slot == LR_MTL_NORMAL || combine(job, normals_of_bumps, &slot, slot)) &&
           draw_map(job, slot, LR_ROLE_NORMAL);
}

static bool add_physical_maps(mapping *job)
{
    lr_mtl_slot slot = LR_MTL_ROUGHNESS;
    bool done = combine(job, join_roughness_and_metal, &slot, LR_MTL_METALLIC) &&
                draw_map(job, slot, LR_ROLE_METALLIC_ROUGHNESS) && draw_map(job, LR_MTL_EMISSION, LR_ROLE_EMISSIVE) &&
                draw_map(job, LR_MTL_AMBIENT, LR_ROLE_OCCLUSION);
    job->images[LR_MTL_AMBIENT] = NULL;
    return done;
}

static bool keep_undrawn_maps(const mapping *job)
{
    for (lr_mtl_slot slot = LR_MTL_AMBIENT; slot < LR_MTL_SLOTS; slot++) {
        if (job->images[slot])
            lr_reader_warn(job->library->reader, LR_ERROR_UNSUPPORTED,
                           "%s is not drawn, and only OBJ and OpenSceneGraph's formats keep it",
                           lr_mtl_map_keywords[slot]);
        if (!set_map(job, slot, LR_ROLE_COLOR, lr_unit_of_undrawn_map(slot))) return false;
    }
    return true;
}

bool lr_mtl_add_maps(lr_mtl_library *library, const lr_mtl_material *material, lr_state *state, bool *has_alpha)
{
    mapping job = {library, material->maps, .state = state};
    for (lr_mtl_slot slot = 0; slot < LR_MTL_SLOTS; slot++) {
        const char *file = material->maps[slot].file;
        if (file && !(job.images[slot] = lr_mtl_hold(library, lr_reader_image(library->reader, file)))) return false;
        if (file) lr_image_narrow_map(job.images[slot]);
    }
    // The colour map covers the ambient term already.
    if (job.images[LR_MTL_AMBIENT] == job.images[LR_MTL_COLOR]) job.images[LR_MTL_AMBIENT] = NULL;
    return add_color(&job, has_alpha) && add_normals(&job) &&
           (!lr_mtl_is_physical(material) || add_physical_maps(&job)) && keep_undrawn_maps(&job);
}
