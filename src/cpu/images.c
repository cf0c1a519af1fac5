// Finds the images that a stage samples and draws into. Only targets have anything resident: an image of their own.
#include "cpu/state.h"

lr_image *lr_cpu_target_image(lr_cpu *cpu, lr_texture_record *record)
{
    if (record->resident) return record->resident;
    const lr_image *target = record->images[0];
    const bool depth = target->format == LR_PIXELS_DEPTH;
    lr_image *image =
        lr_image_create(cpu->context, target->width, target->height, depth ? LR_PIXELS_DEPTH : LR_PIXELS_RGBA, NULL);
    if (!image) return NULL;
    float *depths = (float *)image->levels[0].pixels;
    for (size_t i = 0; depth && i < (size_t)image->width * image->height; i++) depths[i] = 1;
    cpu->memory += lr_image_pixel_bytes(image);
    return record->resident = image;
}

void lr_cpu_forget_texture(lr_backend *backend, lr_texture_record *record)
{
    ((lr_cpu *)backend)->memory -= lr_image_pixel_bytes(record->resident);
    lr_release(record->resident);
    record->resident = NULL;
}

static lr_texture_record *record_of(const lr_draw_list *list, const lr_made_style *made, size_t sampler)
{
    const int light = (int)made->style->pipeline->samplers[sampler].shadow;
    return light < 0 ? made->record->textures[sampler] : list->shadow_maps[made->environment * LR_MAX_LIGHTS + light];
}

// The target that is being drawn cannot be read, and is left NULL.
static bool find_images(lr_cpu *cpu, const lr_pass *pass, lr_texture_record *record, lr_image *images[6])
{
    for (size_t face = 0; record && face < 6 && record->images[face]; face++) {
        lr_texture_record *single = record->images[1] ? record->faces[face] : record;
        if (single == pass->color || single == pass->depth) continue;
        bool drawn = single->resident || record->images[face]->source == LR_IMAGE_TARGET;
        if (!(images[face] = drawn ? lr_cpu_target_image(cpu, single) : record->images[face])) return false;
    }
    return true;
}

static bool note_undecoded(lr_cpu *cpu, lr_image *const images[6], lr_mipmapping mipmaps)
{
    for (size_t face = 0; face < 6 && images[face]; face++) {
        const lr_image *image = images[face];
        if (image->damaged || lr_image_is_prepared(image, mipmaps)) continue;
        if (!LR_PUSH(cpu->context, &cpu->undecoded[mipmaps], images[face])) return false;
    }
    return true;
}

// Goes through every sampler of the stage, to bind it or else to note what must be decoded first.
static bool visit_samplers(lr_cpu *cpu, const lr_draw_list *list, const lr_pass *pass, bool binds)
{
    for (size_t i = 0; i < cpu->styles.count; i++) {
        const lr_made_style *made = &cpu->styles.items[i];
        const lr_pipeline *pipeline = made->style->pipeline;
        for (size_t k = 0; k < pipeline->sampler_count; k++) {
            const lr_sampler *sampler = &pipeline->samplers[k];
            lr_texture_record *record = record_of(list, made, k);
            lr_image *images[6] = {0};
            if (!find_images(cpu, pass, record, images)) return false;
            if (binds)
                lr_cpu_texture_bind(&made->style->textures[k], sampler, images,
                                    images[0] ? record->images[0]->format : LR_PIXELS_RGBA);
            else if (!note_undecoded(cpu, images, lr_mipmapping_of(&sampler->texture, sampler->srgb)))
                return false;
        }
    }
    return true;
}

bool lr_cpu_bind_textures(lr_cpu *cpu, const lr_draw_list *list, const lr_pass *pass)
{
    for (lr_mipmapping mipmaps = 0; mipmaps < LR_MIPMAPPINGS; mipmaps++) cpu->undecoded[mipmaps].count = 0;
    if (!visit_samplers(cpu, list, pass, false)) return false;
    for (lr_mipmapping mipmaps = 0; mipmaps < LR_MIPMAPPINGS; mipmaps++)
        lr_images_decode(cpu->context, cpu->undecoded[mipmaps].items, cpu->undecoded[mipmaps].count, mipmaps);
    return visit_samplers(cpu, list, pass, true);
}
