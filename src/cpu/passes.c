// Turns a run of passes to one render target into jobs, and decides which planes must leave the tiles' own memory.
#include "base/error.h"
#include "cpu/device.h"

#include <math.h>
#include <string.h>

enum {
    DEPTH = 1 << LR_PLANE_DEPTH,
    STENCIL = 1 << LR_PLANE_STENCIL,
    LOOK_AHEAD = 8,    // Draws.
    MANY_DRAWS = 2048, // The meshes of more may not fit the cache together.
    MOST_DRAWS = 1 << 25,
};

// The planes that can hold each output.
static const uint32_t output_planes[LR_OUTPUT_COUNT] = {
    [LR_OUTPUT_COLOR] = 1 << LR_PLANE_COLOR | 15 << LR_PLANE_FLOAT_COLOR,
    [LR_OUTPUT_ID] = 1 << LR_PLANE_ID,
    [LR_OUTPUT_NORMAL] = 7 << LR_PLANE_NORMAL,
    [LR_OUTPUT_DISTANCE] = 1 << LR_PLANE_DISTANCE,
};

typedef struct pass_run {
    lr_cpu *cpu;
    const lr_draw_list *list;
    lr_canvas *canvas;
    lr_job job;
    uint32_t attached; // The planes that belong to attachments.
} pass_run;

// Gives the planes from `first` on the channels of an image. One that is not of the target's size, or not of its
// attachment's kind, takes no part.
static bool attach(pass_run *run, lr_texture_record *record, lr_plane first)
{
    lr_job *job = &run->job;
    if (!record) return true;
    lr_image *image = lr_cpu_target_image(run->cpu, record);
    if (!image) return false;
    if (image->width != job->width || image->height != job->height ||
        (image->format == LR_PIXELS_DEPTH) != (first == LR_PLANE_DEPTH))
        return true;
    uint32_t *pixels = lr_image_edit(image);
    if (first == LR_PLANE_COLOR && image->format != LR_PIXELS_RGBA) first = LR_PLANE_FLOAT_COLOR;
    const uint32_t stride = (uint32_t)(lr_pixel_size(image->format) / sizeof *pixels);
    for (uint32_t i = 0; pixels && i < (first == LR_PLANE_NORMAL ? 3 : stride); i++) {
        (job->samples > 1 ? job->means : job->planes)[first + i] = (lr_plane_image){pixels + i, stride};
        run->attached |= 1u << (first + i);
    }
    return pixels;
}

static bool attach_target(pass_run *run, const lr_render_target *target)
{
    lr_job *job = &run->job;
    job->width = target->width;
    job->height = target->height;
    job->samples = target->samples > 1 ? LR_CPU_SAMPLES : 1;
    job->middle[0] = job->width / 2;
    job->middle[1] = job->height / 2;
    job->columns = (job->width + LR_SCREEN_TILE_WIDTH - 1) / LR_SCREEN_TILE_WIDTH;
    job->rows = (job->height + LR_SCREEN_TILE_HEIGHT - 1) / LR_SCREEN_TILE_HEIGHT;
    const int location = run->cpu->color_location;
    if (!attach(run, location ? target->extra_colors[location - 1] : target->outputs[LR_OUTPUT_COLOR],
                LR_PLANE_COLOR) ||
        !attach(run, target->outputs[LR_OUTPUT_ID], LR_PLANE_ID) ||
        !attach(run, target->outputs[LR_OUTPUT_NORMAL], LR_PLANE_NORMAL) ||
        !attach(run, target->outputs[LR_OUTPUT_DISTANCE], LR_PLANE_DISTANCE) ||
        !attach(run, target->depth, LR_PLANE_DEPTH))
        return false;
    run->canvas = target->is_picture ? &run->cpu->picture_canvas : &run->cpu->other_canvas;
    job->loaded = (job->samples == 1 ? run->attached : 0) | (target->is_picture ? run->canvas->valid : 0);
    job->used = DEPTH | run->attached | job->loaded;
    return true;
}

static uint32_t bits_of_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void describe_clears(const lr_pass *pass, lr_cpu_pass *result)
{
    const lr_color color = pass->clear_color;
    const float channels[] = {color.r, color.g, color.b, color.a};
    result->clears = (pass->clear & LR_CLEAR_COLOR ? result->written : 0) | (pass->clear & LR_CLEAR_DEPTH ? DEPTH : 0) |
                     (pass->clear & LR_CLEAR_STENCIL ? STENCIL : 0);
    const lr_color_mask open = lr_color_mask_in_pass(pass, (lr_color_mask){true, true, true, true});
    result->kept_bits = lr_cpu_pack_color((lr_color){!open.r, !open.g, !open.b, 0});
    result->clear_values[LR_PLANE_COLOR] = lr_cpu_pack_color(color) & ~result->kept_bits;
    for (int k = 0; k < 4; k++) result->clear_values[LR_PLANE_FLOAT_COLOR + k] = bits_of_float(channels[k]);
    result->clear_values[LR_PLANE_DEPTH] = bits_of_float(LR_CLAMP(pass->clear_depth, 0, 1) - 1 + result->far_depth);
    result->clear_values[LR_PLANE_STENCIL] = pass->clear_stencil & 255;
}

// A tile that is cleared whole need not be loaded.
static lr_area whole_tiles_of(lr_rect box)
{
    const lr_area area = lr_area_of(box);
    return (lr_area){area.x0 & -LR_SCREEN_TILE_WIDTH, area.y0 & -LR_SCREEN_TILE_HEIGHT,
                     area.x1 | (LR_SCREEN_TILE_WIDTH - 1), area.y1 | (LR_SCREEN_TILE_HEIGHT - 1)};
}

static lr_cpu_pass describe_pass(const pass_run *run, const lr_pass *pass)
{
    const lr_job *job = &run->job;
    const lr_rect viewport = lr_rect_in_target(pass, pass->viewport);
    const lr_area region = lr_area_overlap(lr_area_of(pass->region), (lr_area){0, 0, job->width - 1, job->height - 1});
    lr_cpu_pass result = {.area = lr_area_overlap(lr_area_of(viewport), region), .far_depth = !pass->reversed_depth};
    if (pass->needed.width) result.area = lr_area_overlap(result.area, whole_tiles_of(pass->needed));
    for (int i = 0; i < LR_OUTPUT_COUNT; i++)
        if (pass->outputs >> i & 1) result.written |= output_planes[i] & run->attached;
    result.shaded = result.written & ~(1u << LR_PLANE_DISTANCE);
    describe_clears(pass, &result);
    if (result.written >> LR_PLANE_DISTANCE & 1) result.distance_terms = lr_distance_terms_of(pass);

    const double halves[] = {viewport.width / 2.0, viewport.height / 2.0};
    const double starts[] = {viewport.x - 0.5 - job->middle[0], viewport.y - 0.5 - job->middle[1]};
    result.greatest_w = pass->greatest_w ? pass->greatest_w : INFINITY;
    for (int k = 0; k < 2; k++) {
        result.clip_scales[k] = (float)(halves[k] * LR_SUBPIXELS);
        result.clip_shifts[k] = (float)((starts[k] + halves[k]) * LR_SUBPIXELS);
    }
    for (int column = 0; column < 4; column++) {
        const double *from = pass->projection.m + 4 * column;
        for (int k = 0; k < 2; k++)
            result.projection[k][column] =
                (float)((from[k] * halves[k] + from[3] * (starts[k] + halves[k])) * LR_SUBPIXELS);
        result.projection[2][column] = (float)(pass->reversed_depth ? (from[2] - from[3]) / 2 : from[2]);
        result.projection[3][column] = (float)from[3];
    }
    return result;
}

// Makes the latest draw one for each time that each of its instances is drawn. It leaves room for `later` more.
static bool repeat_draw(lr_cpu *cpu, uint32_t repeats, size_t later)
{
    const lr_cpu_draw whole = cpu->draws.items[--cpu->draws.count];
    const uint64_t end = cpu->draws.count + (uint64_t)whole.instance_count * repeats + later;
    if (end > MOST_DRAWS)
        return lr_fail(&cpu->failure, LR_ERROR_LIMIT, "shaders repeat meshes more than %d times in all", MOST_DRAWS);
    if (!LR_RESERVE(cpu->context, &cpu->draws, end)) return false;
    for (uint32_t i = 0; i < whole.instance_count; i++)
        for (uint32_t repeat = 0; repeat < repeats; repeat++)
            cpu->draws.items[cpu->draws.count++] =
                (lr_cpu_draw){whole.state, whole.part, 0, whole.first_instance + i, 1, repeat, 0};
    return true;
}

static bool add_draws(pass_run *run, const lr_batch *batch, const lr_draw_state *state)
{
    lr_cpu *cpu = run->cpu;
    const lr_mesh_draw *draw = &run->list->draws[batch->first_draw], *last = run->list->draws + run->list->draw_count;
    if (!state || !LR_RESERVE(cpu->context, &cpu->draws, cpu->draws.count + batch->draw_count + 1)) return false;
    if (state->pipeline->raster.stencil_test) run->job.used |= STENCIL;
    for (const lr_mesh_draw *end = draw + batch->draw_count; draw < end; draw++) {
        // Records lie all over memory, and a scene may have a draw for every one.
        if (last - draw > 2 * LOOK_AHEAD) {
            __builtin_prefetch(draw[2 * LOOK_AHEAD].mesh);
            __builtin_prefetch(draw[LOOK_AHEAD].mesh->resident);
        }
        const lr_cpu_part *part = lr_cpu_part_of(cpu, draw);
        if (!part) return false;
        cpu->draws.items[cpu->draws.count++] =
            (lr_cpu_draw){state, part, 0, draw->first_instance, draw->instance_count, 0, 0};
        const uint32_t repeats = state->shader ? draw->mesh->geometry->parts[draw->part].instances : 1;
        if (repeats > 1 && !repeat_draw(cpu, repeats, end - draw)) return false;
    }
    return true;
}

static bool add_passes(pass_run *run, const lr_pass *passes, size_t count)
{
    lr_cpu *cpu = run->cpu;
    if (!LR_RESIZE(cpu->context, &cpu->passes, count) || !LR_RESERVE(cpu->context, &cpu->draws, 1)) return false;
    for (size_t i = 0; i < count; i++) {
        lr_cpu_pass *pass = &cpu->passes.items[i];
        *pass = describe_pass(run, &passes[i]);
        for (size_t k = 0; k < passes[i].batch_count; k++) {
            const lr_batch *batch = &run->list->batches[passes[i].first_batch + k];
            if (!add_draws(run, batch, lr_cpu_draw_state_of(cpu, run->list, &run->job, &passes[i], pass, batch->state)))
                return false;
        }
        pass->end_draw = cpu->draws.count;
    }
    return true;
}

// Returns how many there are.
static uint64_t number_clusters(lr_cpu *cpu)
{
    uint64_t total = 0;
    lr_cpu_draw *draw = cpu->draws.items;
    for (lr_cpu_pass *pass = cpu->passes.items; pass < cpu->passes.items + cpu->passes.count; pass++) {
        pass->first_cluster = total;
        for (; draw < cpu->draws.items + pass->end_draw; draw++) {
            const bool cold = draw->part->large || (draw->instance_count == 1 && cpu->draws.count > MANY_DRAWS);
            draw->traits = draw->state->unordered * LR_ENTRY_UNORDERED | draw->state->cut_out * LR_ENTRY_CUT_OUT |
                           cold * LR_ENTRY_COLD;
            draw->first_cluster = total;
            total += (uint64_t)draw->instance_count * draw->part->clusters.count;
        }
    }
    *draw = (lr_cpu_draw){.first_cluster = total};
    return total;
}

// Gives the canvas the planes that must outlast a job and have no attachment to go to.
static bool provide_planes(pass_run *run)
{
    lr_job *job = &run->job;
    for (int plane = 0; plane < LR_PLANE_COUNT; plane++) {
        if (job->planes[plane].values || !((job->loaded | job->stored) >> plane & 1)) continue;
        if (!LR_RESIZE(job->context, &run->canvas->planes[plane], (size_t)job->width * job->height * job->samples))
            return false;
        job->planes[plane] = (lr_plane_image){run->canvas->planes[plane].items, 1};
    }
    return true;
}

// The picture's last job copies its tiles straight to the caller's memory, while they are in the cache.
static void plan_readbacks(pass_run *run)
{
    lr_job *job = &run->job;
    job->readbacks = run->list->readbacks;
    for (int i = 0; i < LR_OUTPUT_COUNT; i++) {
        if (!job->readbacks[i].pixels) continue;
        job->delivered |= output_planes[i] & run->attached;
        if (!job->readbacks[i].keeps_attachment) job->stored &= ~output_planes[i];
    }
}

static bool run_jobs(pass_run *run, bool resumed)
{
    lr_cpu *cpu = run->cpu;
    lr_job *job = &run->job;
    const uint64_t total = number_clusters(cpu);
    job->passes = cpu->passes.items;
    job->pass_count = cpu->passes.count;
    job->draws = cpu->draws.items;
    job->draw_count = cpu->draws.count;
    if (resumed) job->used |= STENCIL; // It may be cleared now and tested later.
    while (!job->last) {
        job->first_cluster = job->end_cluster;
        job->end_cluster = LR_MIN(job->first_cluster + cpu->desc.job_clusters, total);
        job->last = job->end_cluster == total;
        const bool ends = job->last && !resumed;
        job->stored = !ends ? job->used : job->samples == 1 ? run->attached : 0;
        job->averaged = ends && job->samples > 1 ? run->attached : 0;
        if (ends && run->canvas == &cpu->picture_canvas && run->list->readbacks) plan_readbacks(run);
        if (!provide_planes(run) || !lr_cpu_run_job(cpu, run->canvas, job)) return false;
        if (cpu->endless) return lr_cpu_fail_endless(cpu, cpu->endless);
        job->loaded = run->canvas->valid = job->stored;
    }
    return true;
}

bool lr_cpu_draw_passes(lr_cpu *cpu, const lr_draw_list *list, const lr_pass *passes, size_t count, bool resumed)
{
    pass_run run = {.cpu = cpu,
                    .list = list,
                    .job = {.context = cpu->context,
                            .shortcuts = cpu->desc.shortcuts,
                            .instances = list->instances,
                            .ids = list->ids,
                            .material_rows = list->material_rows,
                            .materials = list->materials.rows}};
    cpu->draws.count = cpu->states.count = 0;
    lr_arena_reset(&cpu->arena);
    bool listed = attach_target(&run, &passes->target) && add_passes(&run, passes, count);
    bool refreshed = lr_cpu_refresh_parts(cpu); // Even after a failure, since they are already marked as fresh.
    return listed && refreshed && lr_cpu_bind_textures(cpu, &passes->target) && run_jobs(&run, resumed);
}
