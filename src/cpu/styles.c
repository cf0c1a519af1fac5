// Works out, once for each pass, how the kernels are to draw with a batch state.
#include "base/error.h"
#include "cpu/state.h"

#include <math.h>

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

static void describe_depths(lr_cpu_style *style, const lr_pass *source)
{
    const lr_raster *raster = &style->pipeline->raster;
    const double shift = style->pass->far_depth - 1, low = lr_depth_in_pass(source, raster->depth.range_near) + shift,
                 high = lr_depth_in_pass(source, raster->depth.range_far) + shift;
    style->depth_scale = (float)((high - low) / (style->pass->far_depth + 1));
    style->depth_offset = (float)(source->reversed_depth ? high : (high + low) / 2);
    style->depth_limits[0] = (float)(raster->depth_clamp ? fmin(low, high) : shift);
    style->depth_limits[1] = (float)(raster->depth_clamp ? fmax(low, high) : shift + 1);
}

static void describe_writes(lr_cpu_style *style, const lr_job *job)
{
    const lr_pipeline *pipeline = style->pipeline;
    const lr_raster *raster = &pipeline->raster;
    const lr_color_mask mask = raster->color_mask;
    const bool discards = pipeline->program->keep != LR_NO_VALUE;
    const bool moves_depth = raster->depth_clamp || raster->offset_fill || raster->offset_line || raster->offset_point;
    const bool nearer_wins = raster->depth.compare == LR_LESS || raster->depth.compare == LR_LESS_OR_EQUAL;
    const uint32_t written = style->pass->written, channels = mask.r | mask.g << 1 | mask.b << 2 | mask.a << 3;
    const bool has_color = written & (1 << LR_PLANE_COLOR | 1 << LR_PLANE_FLOAT_COLOR);
    style->color_mask =
        written >> LR_PLANE_COLOR & 1 ? lr_cpu_pack_color((lr_color){mask.r, mask.g, mask.b, mask.a}) : 0;
    style->float_planes =
        written & (channels << LR_PLANE_FLOAT_COLOR | (raster->depth.write ? 7u << LR_PLANE_NORMAL : 0));
    style->writes_ids = written >> LR_PLANE_ID & 1 && raster->depth.write;
    style->blend_color = lr_cpu_pack_color(raster->blend_color);
    style->shaded = style->color_mask || style->float_planes || style->writes_ids || discards;
    style->tests_late = discards && (raster->depth.write || raster->stencil_test);
    style->hidable = nearer_wins && !raster->stencil_test && !moves_depth && style->depth_scale >= 0;
    style->deferred = job->shortcuts & LR_CPU_DEFERRED_SHADING && style->hidable && raster->depth.write && !discards &&
                      (pipeline->plain || (!has_color && style->filled));
}

static lr_cpu_style *make_style(lr_cpu *cpu, const lr_draw_list *list, const lr_job *job, const lr_pass *source,
                                const lr_cpu_pass *pass, uint32_t index)
{
    const lr_batch_state *state = &list->states[index];
    const lr_pipeline *pipeline = state->pipeline->pipeline;
    const lr_code *code = code_of(cpu, pipeline->program);
    lr_cpu_style *style = lr_arena_allocate(&cpu->arena, 1, sizeof *style);
    float *values = lr_arena_allocate(&cpu->arena, pipeline->program->starts[LR_RATE_INSTANCE], sizeof *values);
    lr_cpu_texture *textures = lr_arena_allocate(&cpu->arena, pipeline->sampler_count, sizeof *textures);
    if (!code || !style || !values || !textures ||
        !LR_PUSH(cpu->context, &cpu->styles, (lr_made_style){style, state, index}))
        return NULL;

    if (pipeline->shader && !cpu->warned_of_shaders) {
        lr_warn(cpu->context, LR_ERROR_UNSUPPORTED, NULL,
                "the CPU back end cannot run the scene's GLSL, and uses the built-in shading");
        cpu->warned_of_shaders = true;
    }
    lr_pipeline_evaluate(pipeline, &state->environment->values, &list->materials.rows[state->material], values);
    *style = (lr_cpu_style){pass, pipeline, code, values, textures, .area = pass->area};
    if (pipeline->raster.scissor_test)
        style->area = lr_area_overlap(pass->area, lr_area_of(lr_rect_in_target(source, pipeline->raster.scissor)));
    describe_shapes(style, job->samples);
    describe_depths(style, source);
    describe_writes(style, job);
    return style;
}

const lr_cpu_style *lr_cpu_style_of(lr_cpu *cpu, const lr_draw_list *list, const lr_job *job, const lr_pass *source,
                                    const lr_cpu_pass *pass, uint32_t state)
{
    const lr_cpu_style **kept = &cpu->style_of_state.items[state];
    if (!*kept || (*kept)->pass != pass) *kept = make_style(cpu, list, job, source, pass, state);
    return *kept;
}
