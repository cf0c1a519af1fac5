// Turns a run of passes to one target into jobs, and decides which planes must leave the tiles' own memory.
#include "cpu/state.h"

#include <string.h>

enum {
    COLOR = 1 << LR_PLANE_COLOR,
    DEPTH = 1 << LR_PLANE_DEPTH,
    STENCIL = 1 << LR_PLANE_STENCIL,
    OBJECT = 1 << LR_PLANE_OBJECT,
    LOOK_AHEAD = 8, // Batches.
};

typedef struct stage {
    lr_cpu *cpu;
    const lr_draw_list *list;
    lr_canvas *canvas;
    lr_job job;
    uint32_t results; // The planes that the last job stores.
    uint32_t *mean_color;
} stage;

static size_t pixel_count(const lr_job *job) { return (size_t)job->width * job->height; }

static bool aim_at_screen(stage *self)
{
    lr_cpu *cpu = self->cpu;
    lr_job *job = &self->job;
    job->width = cpu->width;
    job->height = cpu->height;
    job->samples = cpu->samples;
    job->loaded = cpu->screen.valid;
    self->canvas = &cpu->screen;
    self->results = (job->samples == 1 ? COLOR : 0) | (self->list->ids ? OBJECT : 0);
    job->used = COLOR | DEPTH | self->results | job->loaded;
    if (job->samples == 1) return true;
    if (!LR_RESIZE(cpu->context, &cpu->mean_color, pixel_count(job))) return false;
    self->mean_color = cpu->mean_color.items;
    return true;
}

// An image that is not of the first one's size, or not of its kind, takes no part.
static bool aim_at_image(stage *self, lr_texture_record *record, lr_plane plane)
{
    lr_job *job = &self->job;
    if (!record) return true;
    lr_image *image = lr_cpu_target_image(self->cpu, record);
    if (!image) return false;
    if (!job->width) {
        job->width = image->width;
        job->height = image->height;
    }
    if (image->width != job->width || image->height != job->height ||
        (image->format == LR_PIXELS_DEPTH) != (plane == LR_PLANE_DEPTH))
        return true;
    job->loaded = self->results |= 1u << plane;
    job->used |= job->loaded;
    return (job->planes[plane] = lr_image_edit(image));
}

static bool aim(stage *self, const lr_pass *pass)
{
    lr_job *job = &self->job;
    bool aimed = pass->color || pass->depth ? aim_at_image(self, pass->color, LR_PLANE_COLOR) &&
                                                  aim_at_image(self, pass->depth, LR_PLANE_DEPTH)
                                            : aim_at_screen(self);
    job->middle[0] = job->width / 2;
    job->middle[1] = job->height / 2;
    job->columns = (job->width + LR_TILE_WIDTH - 1) / LR_TILE_WIDTH;
    job->rows = (job->height + LR_TILE_HEIGHT - 1) / LR_TILE_HEIGHT;
    return aimed;
}

static lr_cpu_view view_of(const lr_job *job, const lr_pass *pass)
{
    lr_cpu_view view = {
        .area = lr_area_overlap(lr_area_of(pass->viewport), (lr_area){0, 0, job->width - 1, job->height - 1}),
        .clears = (pass->clear & LR_CLEAR_COLOR ? COLOR : 0) | (pass->clear & LR_CLEAR_DEPTH ? DEPTH : 0) |
                  (pass->clear & LR_CLEAR_STENCIL ? STENCIL : 0),
        .clear_values =
            {[LR_PLANE_COLOR] = lr_cpu_pack_color(pass->clear_color), [LR_PLANE_STENCIL] = pass->clear_stencil & 255},
        .writes_objects = pass->main && job->used & OBJECT};
    const float depth = LR_CLAMP(pass->clear_depth, 0, 1);
    memcpy(&view.clear_values[LR_PLANE_DEPTH], &depth, sizeof depth);

    const double halves[] = {pass->viewport.width / 2.0, pass->viewport.height / 2.0};
    const double starts[] = {pass->viewport.x - 0.5 - job->middle[0], pass->viewport.y - 0.5 - job->middle[1]};
    for (int column = 0; column < 4; column++) {
        const double *from = pass->projection.m + 4 * column;
        for (int k = 0; k < 2; k++) {
            view.projection[k][column] =
                (float)((from[k] * halves[k] + from[3] * (starts[k] + halves[k])) * LR_SUBPIXELS);
            view.projection[2 + k][column] = (float)from[2 + k];
        }
    }
    return view;
}

static bool add_draws(stage *self, const lr_pass *pass, lr_cpu_view *view)
{
    lr_cpu *cpu = self->cpu;
    if (!LR_RESERVE(cpu->context, &cpu->draws, cpu->draws.count + pass->batch_count + 1)) return false;
    for (size_t i = 0; i < pass->batch_count; i++) {
        // Records lie all over memory, and a scene may have a batch for every one.
        const lr_batch *batch = &self->list->batches[pass->first_batch + i];
        if (i + 2 * LOOK_AHEAD < pass->batch_count) {
            __builtin_prefetch(batch[2 * LOOK_AHEAD].mesh);
            __builtin_prefetch(batch[LOOK_AHEAD].mesh->resident);
        }
        lr_cpu_draw draw = {.style = lr_cpu_style_of(cpu, self->list, &self->job, view, batch),
                            .part = lr_cpu_part_of(cpu, batch),
                            .first_instance = batch->first_instance,
                            .instance_count = batch->instance_count};
        if (!draw.style || !draw.part) return false;
        if (draw.style->pipeline->raster.stencil_test) self->job.used |= STENCIL;
        cpu->draws.items[cpu->draws.count++] = draw;
    }
    view->end_draw = cpu->draws.count;
    return true;
}

static bool add_passes(stage *self, const lr_pass *passes, size_t count)
{
    lr_cpu *cpu = self->cpu;
    lr_cpu_view *last_main = NULL;
    if (!LR_RESIZE(cpu->context, &cpu->views, count)) return false;
    for (size_t i = 0; i < count; i++) {
        cpu->views.items[i] = view_of(&self->job, &passes[i]);
        if (!add_draws(self, &passes[i], &cpu->views.items[i])) return false;
        if (passes[i].main) last_main = &cpu->views.items[i];
    }
    if (!last_main || !self->list->keep_depth) return true;
    if (!LR_RESIZE(cpu->context, &cpu->depth_picture, pixel_count(&self->job))) return false;
    last_main->depth_picture = cpu->depth_picture.items;
    self->job.shown |= DEPTH;
    return cpu->has_depth = true;
}

// Returns how many there are.
static uint64_t number_clusters(lr_cpu *cpu)
{
    uint64_t total = 0;
    lr_cpu_draw *draw = cpu->draws.items;
    for (lr_cpu_view *view = cpu->views.items; view < cpu->views.items + cpu->views.count; view++) {
        view->first_cluster = total;
        for (; draw < cpu->draws.items + view->end_draw; draw++) {
            draw->first_cluster = total;
            total += (uint64_t)draw->instance_count * draw->part->clusters.count;
        }
        view->end_cluster = total;
    }
    *draw = (lr_cpu_draw){.first_cluster = total};
    return total;
}

static bool provide_planes(stage *self)
{
    lr_job *job = &self->job;
    for (int plane = 0; plane < LR_PLANE_COUNT; plane++) {
        if (job->planes[plane] || !((job->loaded | job->stored) >> plane & 1)) continue;
        size_t size = pixel_count(job) * (plane == LR_PLANE_OBJECT ? 1 : job->samples);
        if (!LR_RESIZE(job->context, &self->canvas->planes[plane], size)) return false;
        job->planes[plane] = self->canvas->planes[plane].items;
    }
    return true;
}

static bool run_jobs(stage *self, bool resumed)
{
    lr_cpu *cpu = self->cpu;
    lr_job *job = &self->job;
    const uint64_t total = number_clusters(cpu);
    job->views = cpu->views.items;
    job->view_count = cpu->views.count;
    job->draws = cpu->draws.items;
    job->draw_count = cpu->draws.count;
    if (resumed) job->used |= STENCIL; // It may be cleared now and tested later.
    while (!job->last) {
        job->first_cluster = job->end_cluster;
        job->end_cluster = LR_MIN(job->first_cluster + cpu->desc.job_clusters, total);
        job->last = job->end_cluster == total;
        job->stored = job->last && !resumed ? self->results : job->used;
        job->mean_color = job->last && !resumed ? self->mean_color : NULL;
        if (job->mean_color) job->shown |= COLOR;
        if (!provide_planes(self) || !lr_cpu_run_job(cpu, job)) return false;
        job->loaded = self->canvas->valid = job->stored;
    }
    return true;
}

bool lr_cpu_draw_stage(lr_cpu *cpu, const lr_draw_list *list, const lr_pass *passes, size_t count, bool resumed)
{
    stage self = {.cpu = cpu,
                  .list = list,
                  .canvas = &cpu->off_screen,
                  .job = {.context = cpu->context,
                          .shortcuts = cpu->desc.shortcuts,
                          .samples = 1,
                          .used = DEPTH,
                          .instances = list->instances,
                          .objects = list->ids}};
    cpu->stage_number++;
    cpu->draws.count = cpu->styles.count = 0;
    lr_arena_reset(&cpu->arena);
    bool listed = aim(&self, passes) && add_passes(&self, passes, count);
    bool refreshed = lr_cpu_refresh_parts(cpu); // Even after a failure, since they are already marked as fresh.
    return listed && refreshed && lr_cpu_bind_textures(cpu, list, passes) && run_jobs(&self, resumed);
}
