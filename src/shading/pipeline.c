// Joins a state's program, parameters, samplers and raster state.
#include "base/memory.h"
#include "image/image.h"
#include "shading/structure.h"
#include <string.h>

uint8_t lr_projective_sets(const lr_geometry *geometry)
{
    uint8_t sets = 0;
    for (int set = 0; set < LR_MAX_TEXCOORDS; set++) {
        const lr_stream *stream = lr_geometry_stream(geometry, LR_TEXCOORD0 + set);
        if (stream && stream->components == 4) sets |= 1u << set;
    }
    return sets;
}

static const lr_program *find_program(lr_program_cache *cache, const lr_structure *structure)
{
    lr_map_value *entry =
        lr_dictionary_insert(cache->context, &cache->programs, (lr_bytes_key){structure, sizeof *structure, 0});
    if (!entry || entry->pointer) return entry ? entry->pointer : NULL;
    lr_program *program = lr_program_create(cache->context, structure);
    if (program) program->number = cache->count++;
    return entry->pointer = program;
}

const lr_light *lr_light_of_state(const lr_settings *settings, int number)
{
    static const lr_light unset[] = {
        {.position.z = 1,
         .direction.z = -1,
         .diffuse = {0.8f, 0.8f, 0.8f, 1},
         .specular = {1, 1, 1, 1},
         .constant_attenuation = 1,
         .spot_cutoff = 180},
        {.position.z = 1, .direction.z = -1, .constant_attenuation = 1, .spot_cutoff = 180},
    };
    const lr_light *light = lr_settings_find(settings, LR_SETTING_LIGHT, number);
    return light ? light : &unset[number > 0];
}

static float parameter_value(const lr_settings *settings, lr_parameter_source source)
{
    const void *value = source.setting == LR_SETTING_LIGHT ? lr_light_of_state(settings, source.index)
                                                           : lr_settings_value(settings, source.setting, source.index);
    if (source.kind == LR_PARAMETER_LOW_BITS || source.kind == LR_PARAMETER_HIGH_BITS) {
        const uint32_t bits = ((const uint32_t *)value)[source.offset / sizeof(uint32_t)];
        return (float)(source.kind == LR_PARAMETER_HIGH_BITS ? bits >> 16 : bits & UINT16_MAX);
    }
    if (source.kind != LR_PARAMETER_IMAGE_SIDE)
        return lr_number_at(value, source.offset, source.kind == LR_PARAMETER_DOUBLE);
    const lr_image *image = ((const lr_texture *)value)->images[0];
    return (float)(source.offset == 2 ? image->depth : source.offset ? image->height : image->width);
}

static void classify(lr_pipeline *pipeline)
{
    const lr_raster *raster = &pipeline->raster;
    lr_color_mask mask = raster->color_mask;
    bool has_color = pipeline->program->outputs >> LR_OUTPUT_COLOR & 1;
    bool nearest_wins =
        raster->depth.write && (raster->depth.compare == LR_LESS || raster->depth.compare == LR_LESS_OR_EQUAL);
    bool replaces = !raster->blend && (!has_color || (mask.r && mask.g && mask.b && mask.a));
    bool filled = raster->polygon_modes.front == LR_POLYGON_FILL && raster->polygon_modes.back == LR_POLYGON_FILL;
    bool moves_depth = raster->offset_fill || raster->depth_clamp || raster->depth.range_near != 0 ||
                       raster->depth.range_far != 1 || pipeline->program->depth != LR_NO_VALUE;
    bool discards = pipeline->program->keep != LR_NO_VALUE;
    for (uint32_t i = 0; i < pipeline->sampler_count; i++)
        pipeline->is_surrounded |= pipeline->samplers[i].environment_texture == LR_TEXTURE_RADIANCE;
    pipeline->order_matters = !nearest_wins || !replaces || raster->stencil_test;
    pipeline->plain = !pipeline->order_matters && !discards && filled && !moves_depth && !raster->scissor_test;
}

lr_pipeline *lr_pipeline_assemble(lr_context *context, const lr_pipeline_desc *desc, const lr_raster *raster,
                                  const lr_program *program, const lr_sampler_list *samplers)
{
    if (!program) return NULL;

    size_t size = sizeof(lr_pipeline) + samplers->count * sizeof(lr_sampler) + program->parameter_count * sizeof(float);
    lr_pipeline *pipeline = lr_allocate_zeroed(context, 1, size);
    if (!pipeline || !lr_settings_copy(context, desc->settings, &pipeline->settings)) {
        lr_free(context, pipeline);
        return NULL;
    }
    pipeline->program = program;
    pipeline->desc = *desc;
    pipeline->desc.settings = &pipeline->settings;
    pipeline->topology = desc->layout.topology;
    memcpy(&pipeline->raster, raster, sizeof *raster);
    pipeline->shader = lr_settings_shader(desc->settings);
    pipeline->sampler_count = samplers->count;
    pipeline->samplers = memcpy(pipeline + 1, samplers->items, samplers->count * sizeof(lr_sampler));
    pipeline->parameters = (float *)(pipeline->samplers + samplers->count);
    for (size_t i = 0; i < program->parameter_count; i++)
        pipeline->parameters[i] = parameter_value(desc->settings, program->parameters[i]);
    classify(pipeline);
    return pipeline;
}

lr_pipeline *lr_pipeline_create(lr_program_cache *cache, const lr_pipeline_desc *desc)
{
    lr_raster raster;
    lr_structure structure;
    lr_sampler_list samplers;
    lr_describe_raster(desc, &raster);
    lr_describe_state(desc, &raster, &structure, &samplers);
    return lr_pipeline_assemble(cache->context, desc, &raster, find_program(cache, &structure), &samplers);
}

void lr_pipeline_free(lr_context *context, lr_pipeline *pipeline)
{
    if (!pipeline) return;
    lr_settings_free(context, &pipeline->settings);
    lr_free(context, pipeline);
}
