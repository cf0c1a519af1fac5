// Works out, once for each stage, how the kernels are to draw with a pipeline in an environment.
#include "base/error.h"
#include "cpu/state.h"

#include <math.h>

// The latest style of a pipeline. Batches that share one mostly stand together.
typedef struct kept_pipeline {
    const lr_cpu_style *style;
    const lr_cpu_view *view;
    uint64_t stage_number;
    uint32_t environment;
} kept_pipeline;

void lr_cpu_forget_pipeline(lr_backend *backend, lr_pipeline_record *record)
{
    lr_cpu *cpu = (lr_cpu *)backend;
    lr_free(cpu->context, record->resident);
    record->resident = NULL;
}

uint32_t lr_cpu_pack_color(lr_color color)
{
    const double channels[] = {color.r, color.g, color.b, color.a};
    uint32_t packed = 0;
    for (int k = 0; k < 4; k++) packed |= (uint32_t)lrint(LR_CLAMP(channels[k], 0, 1) * 255) << 8 * k;
    return packed;
}

static const lr_code *code_of(lr_cpu *cpu, const lr_program *program)
{
    while (cpu->codes.count <= program->number)
        if (!LR_PUSH(cpu->context, &cpu->codes, NULL)) return NULL;
    lr_code **code = &cpu->codes.items[program->number];
    if (*code || !(*code = lr_code_create(cpu->context, program))) return *code;
    size_t bytes = (size_t)((*code)->uniform_count + 1 + (*code)->register_lines) * LR_LINE_BYTES;
    cpu->register_bytes = LR_MAX(cpu->register_bytes, bytes);
    return *code;
}

static bool draws_as(const lr_pipeline *pipeline, lr_topology topology, lr_polygon_mode mode)
{
    const lr_polygon_modes *modes = &pipeline->raster.polygon_modes;
    if (pipeline->topology != LR_TOPOLOGY_TRIANGLES) return pipeline->topology == topology;
    return modes->front == mode || modes->back == mode;
}

static void describe_shapes(lr_cpu_style *style, int samples)
{
    const lr_pipeline *pipeline = style->pipeline;
    const lr_value size = pipeline->program->point_size;
    const bool points = draws_as(pipeline, LR_TOPOLOGY_POINTS, LR_POLYGON_POINTS);
    const bool lines = draws_as(pipeline, LR_TOPOLOGY_LINES, LR_POLYGON_LINES);
    style->filled = !points && !lines;
    style->line_width = LR_CLAMP(pipeline->raster.line_width, 1, LR_MAX_WIDTH);
    style->point_size = 1;
    if (points && size != LR_NO_VALUE)
        style->point_size =
            lr_rate_of(pipeline->program, size) == LR_RATE_BATCH ? LR_CLAMP(style->values[size], 1, LR_MAX_WIDTH) : 0;

    float widest = LR_MAX(style->line_width, style->point_size ? style->point_size : LR_MAX_WIDTH);
    style->reach = style->filled ? 0 : (int)((widest + 1) * LR_SUBPIXELS / 2);
    if (samples > 1) style->reach += LR_SAMPLE_REACH;
}

static void describe_writes(lr_cpu_style *style, const lr_job *job)
{
    const lr_pipeline *pipeline = style->pipeline;
    const lr_raster *raster = &pipeline->raster;
    const lr_color_mask mask = raster->color_mask;
    const bool discards = pipeline->program->keep != LR_NO_VALUE;
    const bool moves_depth = raster->depth_clamp || raster->offset_fill || raster->offset_line || raster->offset_point;
    const bool nearer_wins = raster->depth.compare == LR_LESS || raster->depth.compare == LR_LESS_OR_EQUAL;
    const bool has_color = job->used >> LR_PLANE_COLOR & 1;
    style->color_mask = has_color ? lr_cpu_pack_color((lr_color){mask.r, mask.g, mask.b, mask.a}) : 0;
    style->blend_color = lr_cpu_pack_color(raster->blend_color);
    style->depth_scale = (raster->depth.range_far - raster->depth.range_near) / 2;
    style->depth_offset = (raster->depth.range_far + raster->depth.range_near) / 2;
    style->shaded = style->color_mask || discards || style->view->writes_objects;
    style->tests_late = discards && (raster->depth.write || raster->stencil_test);
    style->hidable = nearer_wins && !raster->stencil_test && !moves_depth && style->depth_scale >= 0;
    style->deferred = job->shortcuts & LR_CPU_DEFERRED_SHADING && style->hidable && raster->depth.write && !discards &&
                      (pipeline->plain || (!has_color && style->filled));
}

static lr_cpu_style *make_style(lr_cpu *cpu, const lr_draw_list *list, const lr_job *job, const lr_cpu_view *view,
                                const lr_batch *batch)
{
    const lr_pipeline *pipeline = batch->pipeline->pipeline;
    const lr_code *code = code_of(cpu, pipeline->program);
    lr_cpu_style *style = lr_arena_allocate(&cpu->arena, 1, sizeof *style);
    float *values = lr_arena_allocate(&cpu->arena, pipeline->program->starts[LR_RATE_INSTANCE], sizeof *values);
    lr_cpu_texture *textures = lr_arena_allocate(&cpu->arena, pipeline->sampler_count, sizeof *textures);
    if (!code || !style || !values || !textures ||
        !LR_PUSH(cpu->context, &cpu->styles, (lr_made_style){style, batch->pipeline, batch->environment}))
        return NULL;

    if (pipeline->shader && !cpu->warned_of_shaders) {
        lr_warn(cpu->context, LR_ERROR_UNSUPPORTED, NULL,
                "the CPU back end cannot run the scene's GLSL, and uses the built-in shading");
        cpu->warned_of_shaders = true;
    }
    lr_pipeline_evaluate(pipeline, &list->environments[batch->environment], values);
    *style = (lr_cpu_style){view, pipeline, code, values, textures, .area = view->area};
    if (pipeline->raster.scissor_test) style->area = lr_area_overlap(view->area, lr_area_of(pipeline->raster.scissor));
    describe_shapes(style, job->samples);
    describe_writes(style, job);
    return style;
}

const lr_cpu_style *lr_cpu_style_of(lr_cpu *cpu, const lr_draw_list *list, const lr_job *job, const lr_cpu_view *view,
                                    const lr_batch *batch)
{
    kept_pipeline *kept = batch->pipeline->resident;
    if (!kept && !(batch->pipeline->resident = kept = lr_allocate_zeroed(cpu->context, 1, sizeof *kept))) return NULL;
    if (kept->stage_number != cpu->stage_number || kept->view != view || kept->environment != batch->environment)
        *kept = (kept_pipeline){make_style(cpu, list, job, view, batch), view, cpu->stage_number, batch->environment};
    return kept->style;
}
