// Texture records, interned by their images and counted by the pipelines and cameras that use them.
#include "frame/compiled.h"
#include "image/image.h"

typedef struct counted_texture {
    lr_texture_record record;
    uint64_t key;
    uint32_t references;
    uint32_t arrival; // Its place among the new textures, if it is there.
} counted_texture;

static lr_texture_record *create(lr_frame *frame, lr_image *const images[6], uint64_t key)
{
    counted_texture *texture = lr_allocate_zeroed(frame->context, 1, sizeof *texture);
    lr_map_value *entry = NULL;
    if (!texture || !LR_RESERVE(frame->context, &frame->new_textures, frame->new_textures.count + 1) ||
        !(entry = lr_map_insert(frame->context, &frame->textures, key))) {
        lr_free(frame->context, texture);
        return NULL;
    }
    entry->pointer = texture;
    *texture = (counted_texture){.key = key, .references = 1, .arrival = (uint32_t)frame->new_textures.count};
    lr_texture_record *record = frame->new_textures.items[frame->new_textures.count++] = &texture->record;
    for (int i = 0; i < 6; i++) record->images[i] = lr_retain(images[i]);
    for (int i = 0; images[1] && i < 6; i++) {
        if (lr_set_target(frame, &record->faces[i], images[i])) continue;
        lr_release_texture(frame, record);
        return NULL;
    }
    return record;
}

// Records whose hashes collide move on to the next key. If there is none, `key` is left free for it.
static counted_texture *find(const lr_frame *frame, lr_image *const images[6], uint64_t *key)
{
    *key = lr_hash(images, 6 * sizeof *images, 0);
    for (lr_map_value *found; (found = lr_map_find(&frame->textures, *key)); ++*key) {
        counted_texture *texture = found->pointer;
        if (memcmp(texture->record.images, images, sizeof texture->record.images) == 0) return texture;
    }
    return NULL;
}

lr_texture_record *lr_find_texture(const lr_frame *frame, lr_image *image)
{
    uint64_t key;
    return (lr_texture_record *)find(frame, (lr_image *[6]){image}, &key);
}

lr_texture_record *lr_hold_texture(lr_frame *frame, lr_image *const images[6])
{
    uint64_t key;
    counted_texture *texture = find(frame, images, &key);
    if (!texture) return create(frame, images, key);
    texture->references++;
    return &texture->record;
}

void lr_release_texture(lr_frame *frame, lr_texture_record *record)
{
    counted_texture *texture = (counted_texture *)record;
    if (!texture || --texture->references) return;
    if (texture->arrival < frame->new_textures.count && frame->new_textures.items[texture->arrival] == record) {
        lr_texture_record *last = frame->new_textures.items[--frame->new_textures.count];
        frame->new_textures.items[texture->arrival] = last;
        ((counted_texture *)last)->arrival = texture->arrival;
    }
    if (record->resident) frame->backend->type->forget_texture(frame->backend, record);
    lr_map_remove(&frame->textures, texture->key);
    for (int i = 0; i < 6; i++) {
        lr_release_texture(frame, record->faces[i]);
        lr_release(record->images[i]);
    }
    lr_free(frame->context, texture);
}

bool lr_set_target(lr_frame *frame, lr_texture_record **record, lr_image *image)
{
    if ((*record ? (*record)->images[0] : NULL) == image) return true;
    lr_release_texture(frame, *record);
    *record = image ? lr_hold_texture(frame, (lr_image *[6]){image}) : NULL;
    return *record || !image;
}

uint64_t lr_sum_image_versions(const lr_frame *frame)
{
    uint64_t sum = 0;
    size_t cursor = 0;
    for (lr_map_value *entry; (entry = lr_map_next(&frame->textures, &cursor, NULL));)
        sum += ((lr_texture_record *)entry->pointer)->images[0]->version;
    return sum;
}
