// The CPU back end as the frame and the viewer see it.
#include "base/error.h"
#include "cpu/state.h"

#include <string.h>

enum { MAX_SIDE = 2 * LR_GUARD_BAND };

static bool same_target(const lr_pass *a, const lr_pass *b) { return a->color == b->color && a->depth == b->depth; }
static bool on_screen(const lr_pass *pass) { return !pass->color && !pass->depth; }

static bool check_size(int width, int height, lr_error *error)
{
    if (width <= MAX_SIDE && height <= MAX_SIDE) return true;
    return lr_fail(error, LR_ERROR_LIMIT, "a picture of %dx%d pixels is too large: a side may have %d", width, height,
                   MAX_SIDE);
}

static bool check_sizes(const lr_draw_list *list, lr_error *error)
{
    for (const lr_pass *pass = list->passes; pass < list->passes + list->pass_count; pass++) {
        const lr_texture_record *target = pass->color ? pass->color : pass->depth;
        if (target && !check_size(target->images[0]->width, target->images[0]->height, error)) return false;
    }
    return check_size(list->width, list->height, error);
}

static bool draw_stages(lr_cpu *cpu, const lr_draw_list *list)
{
    const lr_pass *end = list->passes + list->pass_count, *last_on_screen = NULL;
    for (const lr_pass *pass = list->passes; pass < end; pass++)
        if (on_screen(pass)) last_on_screen = pass;
    for (const lr_pass *first = list->passes, *next = first; first < end; first = next) {
        while (next < end && same_target(first, next)) next++;
        if (!lr_cpu_draw_stage(cpu, list, first, next - first, on_screen(first) && last_on_screen >= next))
            return false;
    }
    return last_on_screen || lr_cpu_draw_stage(cpu, list, &(lr_pass){.main = true}, 1, false);
}

static bool draw(lr_backend *backend, const lr_draw_list *list, lr_error *error)
{
    lr_cpu *cpu = (lr_cpu *)backend;
    if (!check_sizes(list, error)) return false;
    cpu->width = list->width;
    cpu->height = list->height;
    cpu->samples = list->samples > 1 ? LR_CPU_SAMPLES : 1;
    cpu->screen.valid = 0;
    cpu->has_depth = false;
    cpu->has_objects = list->ids;
    cpu->transient_count = 0;
    cpu->has_picture = draw_stages(cpu, list);
    return cpu->has_picture || lr_fail_memory(error);
}

static void finish(lr_backend *backend) { (void)backend; }

static bool read_back(lr_backend *backend, lr_readback what, void *pixels, lr_error *error)
{
    const lr_cpu *cpu = (lr_cpu *)backend;
    const size_t count = (size_t)cpu->width * cpu->height;
    if (!cpu->has_picture || (what == LR_READ_DEPTH && !cpu->has_depth) || (what == LR_READ_IDS && !cpu->has_objects))
        return lr_fail(error, LR_ERROR_ARGUMENT, "the latest frame did not make that picture");

    const uint32_t *colors = cpu->samples > 1 ? cpu->mean_color.items : cpu->screen.planes[LR_PLANE_COLOR].items;
    if (what == LR_READ_RGB)
        lr_convert_pixels(pixels, LR_PIXELS_RGB, colors, LR_PIXELS_RGBA, count);
    else if (what == LR_READ_RGBA)
        memcpy(pixels, colors, count * sizeof *colors);
    else if (what == LR_READ_DEPTH)
        memcpy(pixels, cpu->depth_picture.items, count * sizeof(float));
    else
        memcpy(pixels, cpu->screen.planes[LR_PLANE_OBJECT].items, count * sizeof(uint32_t));
    return true;
}

static size_t memory(const lr_backend *backend) { return ((const lr_cpu *)backend)->memory; }

static void destroy(lr_backend *backend)
{
    lr_cpu *cpu = (lr_cpu *)backend;
    lr_context *context = cpu->context;
    lr_cpu_free_workers(cpu);
    lr_cpu_free_transient_parts(cpu);
    for (size_t i = 0; i < cpu->codes.count; i++) lr_free(context, cpu->codes.items[i]);
    for (size_t plane = 0; plane < LR_PLANE_COUNT; plane++) {
        LR_LIST_FREE(context, &cpu->screen.planes[plane]);
        LR_LIST_FREE(context, &cpu->off_screen.planes[plane]);
    }
    void *const lists[] = {cpu->mean_color.items, cpu->depth_picture.items, cpu->views.items, cpu->draws.items,
                           cpu->styles.items,     cpu->stale_parts.items,   cpu->codes.items};
    for (size_t i = 0; i < LR_COUNT_OF(lists); i++) lr_free(context, lists[i]);
    for (int i = 0; i < LR_MIPMAPPINGS; i++) LR_LIST_FREE(context, &cpu->undecoded[i]);
    lr_arena_free(&cpu->arena);
    lr_free(context, cpu);
}

lr_backend *lr_cpu_create(lr_context *context, const lr_cpu_desc *desc, lr_error *error)
{
    static const lr_backend_class type = {draw,
                                          finish,
                                          read_back,
                                          lr_cpu_forget_mesh,
                                          lr_cpu_forget_texture,
                                          lr_cpu_forget_pipeline,
                                          memory,
                                          destroy,
                                          .writes_streams = false};
    lr_cpu *cpu = lr_allocate(context, 1, sizeof *cpu);
    if (cpu) {
        *cpu = (lr_cpu){.backend = {&type},
                        .context = context,
                        .desc = desc ? *desc : lr_default_cpu_desc(),
                        .arena = {.context = context}};
        cpu->kernels = lr_kernels_at(cpu->desc.level);
        if (lr_cpu_create_workers(cpu)) return &cpu->backend;
        destroy(&cpu->backend);
    }
    lr_fail_memory(error);
    return NULL;
}
