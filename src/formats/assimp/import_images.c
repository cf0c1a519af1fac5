// The images that are made from a file's maps.
#include "formats/assimp/import.h"
#include "image/image.h"
#include "image/material_maps.h"

// Materials often share their maps, so each image is made once.
typedef struct recipe {
    lr_image *(*make)(const struct recipe *from); // Gives a reference, or refuses.
    lr_image *first, *second;
    float low, high;
} recipe;

static lr_image *made_from(lr_assimp_import *import, const recipe *from)
{
    lr_map_value *known =
        lr_dictionary_insert(import->reader->context, &import->made_images, (lr_bytes_key){from, sizeof *from, 0});
    if (!known) return lr_fail_memory(import->reader->error), NULL;
    if (!known->pointer) known->pointer = from->make(from);
    return known->pointer;
}

static lr_image *make_masked(const recipe *from)
{
    return lr_image_apply_mask(from->first, from->second, from->low > from->high);
}

lr_image *lr_assimp_masked_image(lr_assimp_import *import, lr_image *color, lr_image *mask, bool white_is_clear)
{
    return made_from(import, &(recipe){make_masked, color, mask, white_is_clear, !white_is_clear});
}

static lr_image *make_normals(const recipe *from)
{
    // Files give no depth in units of length. This share of the width makes bumps plain without being harsh.
    static const double depth = 1.0 / 128;
    lr_image *bumps = from->first;
    return lr_image_holds_normals(bumps) ? lr_retain(bumps)
                                         : lr_image_normals_from_heights(bumps, depth * bumps->width);
}

lr_image *lr_assimp_normal_image(lr_assimp_import *import, lr_image *bumps)
{
    return made_from(import, &(recipe){.make = make_normals, .first = bumps});
}

static lr_image *make_metal(const recipe *from)
{
    return lr_image_join_metal(from->first, from->second, from->low, from->high);
}

lr_image *lr_assimp_metal_image(lr_assimp_import *import, lr_image *metalness, lr_image *roughness, float at_black,
                                float at_white)
{
    return made_from(import, &(recipe){make_metal, metalness, roughness, at_black, at_white});
}
