// Turns a list's batches into runs of commands, and gathers their uniform blocks, before anything is drawn.
#include "gl/device.h"

// A software driver sets triangles up on the calling thread, and starts its other threads on them only at a flush.
// Flushing after this many indices, a multiple of 2 and of 3, lets the two overlap.
enum { PORTION = 6 * 20000 };

// Returns room for `count` floats at an offset that a block may be bound at. NULL when memory runs out.
static float *add_block(lr_gl *gl, size_t count, uint32_t *offset)
{
    size_t alignment = LR_MAX((size_t)gl->block_alignment, 16);
    size_t start = gl->blocks.count, size = (count * sizeof(float) + alignment - 1) / alignment * alignment;
    if (start + size > UINT32_MAX || !LR_RESIZE(gl->context, &gl->blocks, start + size)) return NULL;
    *offset = (uint32_t)start;
    return (float *)(gl->blocks.items + start);
}

static bool write_batch_block(lr_gl *gl, const lr_draw_list *list, lr_gl_run *run)
{
    lr_gl_pipeline *resident = run->record->resident;
    const lr_gl_program *program = run->program;
    if (!program->uniform_count) return true;
    if (resident->block_serial != gl->serial || resident->block_environment != run->environment) {
        float values[LR_MAX_VALUES], *block = add_block(gl, program->uniform_count, &resident->block_offset);
        if (!block) return false;
        lr_pipeline_evaluate(resident->shading, &list->environments[run->environment], values);
        for (size_t i = 0; i < program->uniform_count; i++) block[i] = values[program->uniforms[i]];
        resident->block_serial = gl->serial;
        resident->block_environment = run->environment;
    }
    run->block_offset = resident->block_offset;
    return true;
}

static bool draws_outlines(const lr_pipeline *pipeline)
{
    lr_polygon_modes modes = pipeline->raster.polygon_modes;
    return modes.front == LR_POLYGON_LINES || modes.back == LR_POLYGON_LINES;
}

// Adds the run unless the last one is like it.
static bool continue_run(lr_gl *gl, const lr_draw_list *list, const lr_gl_pass *pass, lr_gl_run run,
                         lr_gl_variant variant, lr_error *error)
{
    if (gl->runs.count > pass->first_run) {
        const lr_gl_run *last = &gl->runs.items[gl->runs.count - 1];
        if (last->record == run.record && last->pool == run.pool && last->environment == run.environment &&
            last->repeats == run.repeats && last->sifted == run.sifted)
            return true;
    }
    run.first_command = (uint32_t)gl->commands.count;
    if (!(run.program = lr_gl_program_for(gl, run.record, variant, error))) return false;
    return (write_batch_block(gl, list, &run) && LR_PUSH(gl->context, &gl->runs, run)) || lr_fail_memory(error);
}

static bool add_command(lr_gl *gl, lr_gl_command command)
{
    gl->runs.items[gl->runs.count - 1].command_count++;
    return LR_PUSH(gl->context, &gl->commands, command);
}

static bool add_to_portion(lr_gl *gl, lr_gl_command command)
{
    if (gl->portion >= PORTION) {
        lr_gl_run next = gl->runs.items[gl->runs.count - 1];
        next.first_command = (uint32_t)gl->commands.count;
        next.command_count = 0;
        next.flush_first = true;
        gl->portion = 0;
        if (!LR_PUSH(gl->context, &gl->runs, next)) return false;
    }
    gl->portion += command.index_count * command.instance_count;
    return add_command(gl, command);
}

// Splits a large command, keeping the order of its primitives.
static bool add_in_portions(lr_gl *gl, lr_gl_command whole)
{
    uint32_t together = LR_MAX(PORTION / LR_MAX(whole.index_count, 1), 1);
    for (uint32_t instance = 0; instance < whole.instance_count; instance += together) {
        for (uint32_t index = 0; index < whole.index_count; index += PORTION) {
            lr_gl_command part = {LR_MIN(whole.index_count - index, PORTION),
                                  LR_MIN(whole.instance_count - instance, together), whole.first_index + index,
                                  whole.first_vertex, whole.first_instance + instance};
            if (!add_to_portion(gl, part)) return false;
        }
    }
    return true;
}

// With many small meshes, waiting for their records would take most of the time.
static void prefetch_meshes(const lr_batch *batch, uint32_t left)
{
    const uint32_t ahead = 16;
    if (left <= 2 * ahead) return;
    __builtin_prefetch(batch[2 * ahead].mesh);
    const char *resident = batch[ahead].mesh->resident;
    if (!resident) return;
    __builtin_prefetch(resident);
    __builtin_prefetch(resident + 64);
}

static bool add_sifted(lr_gl *gl, const lr_draw_list *list, const lr_pass *pass, const lr_batch *batch,
                       lr_gl_command command)
{
    command.instance_count = 1;
    for (uint32_t i = 0; i < batch->instance_count; i++, command.first_instance++)
        if (!lr_gl_sift(gl, pass, batch, &list->instances[command.first_instance], &command) ||
            !add_in_portions(gl, command))
            return false;
    return true;
}

static bool record_batch(lr_gl *gl, const lr_draw_list *list, const lr_pass *source, const lr_gl_pass *pass,
                         const lr_batch *batch, lr_error *error)
{
    const lr_pipeline *pipeline = batch->pipeline->pipeline;
    bool hiding_edges =
        draws_outlines(pipeline) && !pipeline->shader && batch->mesh->geometry->parts[batch->part].edges;
    lr_gl_variant variant = (list->ids && source->main ? LR_GL_WITH_IDS : 0) | (hiding_edges ? LR_GL_HIDING_EDGES : 0);
    lr_gl_command command = {.instance_count = batch->instance_count, .first_instance = batch->first_instance};
    lr_gl_run run = {.record = batch->pipeline, .environment = batch->environment};
    run.repeats = pipeline->shader ? batch->mesh->geometry->parts[batch->part].instances : 1;
    run.sifted = gl->software && lr_gl_should_sift(gl, source, batch);
    if (!(run.pool = lr_gl_place_part(gl, batch, hiding_edges, &command))) return lr_fail_memory(error);
    if (!continue_run(gl, list, pass, run, variant, error)) return false;
    bool added = run.sifted                          ? add_sifted(gl, list, source, batch, command)
                 : gl->software && !pipeline->shader ? add_in_portions(gl, command)
                                                     : add_command(gl, command);
    return added || lr_fail_memory(error);
}

static bool record_pass(lr_gl *gl, const lr_draw_list *list, const lr_pass *source, lr_gl_pass *pass, lr_error *error)
{
    float *projection = add_block(gl, 16, &pass->block_offset);
    if (!projection) return lr_fail_memory(error);
    for (int i = 0; i < 16; i++) projection[i] = (float)source->projection.m[i];
    pass->first_run = (uint32_t)gl->runs.count;
    for (uint32_t i = 0; i < source->batch_count; i++) {
        const lr_batch *batch = &list->batches[source->first_batch + i];
        prefetch_meshes(batch, source->batch_count - i);
        if (!record_batch(gl, list, source, pass, batch, error)) return false;
    }
    pass->run_count = (uint32_t)gl->runs.count - pass->first_run;
    return true;
}

bool lr_gl_record(lr_gl *gl, const lr_draw_list *list, lr_error *error)
{
    gl->serial++;
    gl->portion = 0;
    gl->sifted.count = gl->commands.count = gl->runs.count = gl->blocks.count = 0;
    lr_gl_rewind_pools(gl);
    if (!LR_RESIZE(gl->context, &gl->passes, list->pass_count)) return lr_fail_memory(error);
    for (uint32_t i = 0; i < list->pass_count; i++)
        if (!record_pass(gl, list, &list->passes[i], &gl->passes.items[i], error)) return false;
    return true;
}
