// Texture records, interned by their images and counted by the pipelines and targets that use them.
#include "image/image.h"
#include "view/planner.h"

typedef struct counted_texture {
    lr_texture_record record;
    uint32_t references;
    uint32_t arrival; // Its place among the new textures, if it is there.
} counted_texture;

static uint64_t hash_of(lr_image *const images[6]) { return lr_hash(images, 6 * sizeof *images, 0); }

static bool has_images(lr_map_value value, const void *images)
{
    const lr_texture_record *record = value.pointer;
    return memcmp(record->images, images, sizeof record->images) == 0;
}

static lr_texture_record *create(lr_planner *planner, lr_image *const images[6])
{
    lr_context *context = planner->context;
    counted_texture *texture = lr_allocate(context, 1, sizeof *texture);
    lr_map_value *entry = NULL;
    if (!texture || !LR_RESERVE(context, &planner->new_textures, planner->new_textures.count + 1) ||
        !(entry = lr_table_insert(context, &planner->textures, hash_of(images), has_images, images))) {
        lr_free(context, texture);
        return NULL;
    }
    *texture = (counted_texture){.references = 1, .arrival = (uint32_t)planner->new_textures.count};
    lr_texture_record *record = entry->pointer = &texture->record;
    if (images[1] || images[0]->source != LR_IMAGE_TARGET)
        planner->new_textures.items[planner->new_textures.count++] = record;
    for (int i = 0; i < 6; i++) record->images[i] = lr_retain(images[i]);
    for (int i = 0; images[1] && i < 6; i++) {
        if (lr_use_image(planner, &record->faces[i], images[i])) continue;
        lr_release_texture(planner, record);
        return NULL;
    }
    return record;
}

static counted_texture *find(const lr_planner *planner, lr_image *const images[6])
{
    lr_map_value *found = lr_table_find(&planner->textures, hash_of(images), has_images, images);
    return found ? found->pointer : NULL;
}

lr_texture_record *lr_find_texture(const lr_planner *planner, lr_image *image)
{
    return (lr_texture_record *)find(planner, (lr_image *[6]){image});
}

lr_texture_record *lr_hold_texture(lr_planner *planner, lr_image *const images[6])
{
    counted_texture *texture = find(planner, images);
    if (!texture) return create(planner, images);
    texture->references++;
    return &texture->record;
}

void lr_release_texture(lr_planner *planner, lr_texture_record *record)
{
    counted_texture *texture = (counted_texture *)record;
    if (!texture || --texture->references) return;
    if (texture->arrival < planner->new_textures.count && planner->new_textures.items[texture->arrival] == record) {
        lr_texture_record *last = planner->new_textures.items[--planner->new_textures.count];
        planner->new_textures.items[texture->arrival] = last;
        ((counted_texture *)last)->arrival = texture->arrival;
    }
    if (record->resident) planner->backend->type->forget_texture(planner->backend, record);
    lr_table_remove(&planner->textures, hash_of(record->images), (lr_map_value){.pointer = record});
    for (int i = 0; i < 6; i++) {
        lr_release_texture(planner, record->faces[i]);
        lr_release(record->images[i]);
    }
    lr_free(planner->context, texture);
}

bool lr_use_image(lr_planner *planner, lr_texture_record **record, lr_image *image)
{
    if ((*record ? (*record)->images[0] : NULL) == image) return true;
    lr_release_texture(planner, *record);
    *record = image ? lr_hold_texture(planner, (lr_image *[6]){image}) : NULL;
    return *record || !image;
}

bool lr_use_attachment(lr_planner *planner, lr_texture_record **record, int width, int height, lr_pixel_format format)
{
    const lr_image *old = *record ? (*record)->images[0] : NULL;
    if (old && old->width == width && old->height == height && old->format == format) return true;
    lr_image *image = lr_image_create_target(planner->context, width, height, format);
    bool made = image && lr_use_image(planner, record, image);
    lr_release(image);
    return made;
}

uint64_t lr_sum_image_versions(const lr_planner *planner)
{
    uint64_t sum = 0;
    size_t cursor = 0;
    for (lr_map_value *entry; (entry = lr_map_next(&planner->textures.map, &cursor, NULL));)
        sum += ((lr_texture_record *)entry->pointer)->images[0]->version;
    return sum;
}
