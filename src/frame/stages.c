// Building a draw list, stage by stage: the cameras that come before, the stage itself, and those that come after.
#include "frame/builder.h"
#include "spatial/radix_sort.h"

enum { CLEAR_ALL = LR_CLEAR_COLOR | LR_CLEAR_DEPTH | LR_CLEAR_STENCIL };

static lr_pass first_pass_of(const lr_frame *frame, const lr_eye *stage)
{
    const lr_frame_view *view = &frame->builder->view;
    const lr_layer *layer = &frame->scene.layers.items[stage->layer];
    const lr_camera_desc *desc = stage->desc;
    lr_clear_desc clear = desc ? desc->clear : (lr_clear_desc){view->background, CLEAR_ALL};
    if (stage->clear) clear = *LR_NODE_DATA(lr_clear_desc, lr_site_at(frame, stage->clear)->node);
    if (!desc)
        clear.color = view->transparent ? (lr_color){0, 0, 0, 0}
                                        : (lr_color){clear.color.r, clear.color.g, clear.color.b, view->background.a};
    return (lr_pass){.color = layer->targets[0],
                     .depth = layer->targets[1],
                     .viewport = stage->viewport,
                     .clear = clear.buffers & CLEAR_ALL,
                     .clear_color = clear.color,
                     .clear_depth = desc ? (float)desc->clear_depth : 1,
                     .clear_stencil = desc ? desc->clear_stencil : 0,
                     .projection = stage->projection,
                     .view = stage->view,
                     .main = !desc};
}

// Eyes come in the order of a walk, so a stage's nested ones follow it, before any eye outside it.
static bool is_within(const lr_builder *builder, uint32_t eye, uint32_t stage)
{
    return eye < builder->eyes.count && (eye == stage || builder->eyes.items[eye].outer >= stage);
}

static bool cull_stage(lr_frame *frame, uint32_t stage, bool *has_nested)
{
    lr_builder *builder = frame->builder;
    builder->items.count = builder->order.count = 0;
    for (uint32_t index = stage; is_within(builder, index, stage); index++) {
        lr_eye *eye = &builder->eyes.items[index];
        if (eye->stage != stage) continue;
        lr_lens lens = {eye, NULL, eye->projection, eye->viewport, .small_feature = builder->view.small_feature};
        if (!lr_cull(frame, &lens)) return false;
        if (eye->fit_depth) lr_fit_depth(&eye->projection, lens.nearest, lens.farthest);
        *has_nested |= index != stage;
    }
    return true;
}

static uint32_t layer_at(const lr_frame *frame, size_t position)
{
    return lr_style_at(frame, position)->destination.layer;
}

static bool draw_own_items(lr_frame *frame, uint32_t index)
{
    lr_builder *builder = frame->builder;
    const lr_eye *stage = &builder->eyes.items[index];
    bool has_nested = false;
    if (!cull_stage(frame, index, &has_nested) || !lr_sort_stage(frame, stage)) return false;
    lr_pass pass = first_pass_of(frame, stage);
    if (!lr_add_pass(frame, pass)) return false;
    for (size_t first = 0, end; first < builder->order.count; first = end) {
        uint32_t layer = layer_at(frame, first);
        for (end = has_nested ? first : builder->order.count;
             end < builder->order.count && layer_at(frame, end) == layer;)
            end++;
        if (first > 0 || layer != stage->layer) {
            const lr_eye *eye = &builder->eyes.items[frame->scene.layers.items[layer].eye];
            pass.clear = 0;
            pass.viewport = eye->viewport;
            pass.projection = eye->projection;
            pass.view = eye->view;
            if (!lr_add_pass(frame, pass)) return false;
        }
        if (!lr_add_batches(frame, first, end - first, LR_NO_ENVIRONMENT)) return false;
    }
    return true;
}

static bool draw_stage(lr_frame *frame, uint32_t stage);

// Recursion is bounded by the depth of the scene.
static bool draw_inner_stages(lr_frame *frame, uint32_t stage, lr_camera_order order)
{
    lr_builder *builder = frame->builder;
    uint32_t end = stage + 1, count = 0;
    while (is_within(builder, end, stage)) end++;
    if (end == stage + 1) return true;
    uint64_t *words = lr_arena_allocate(&builder->arena, 2 * (size_t)(end - stage), sizeof *words);
    if (!words) return false;
    for (uint32_t index = stage + 1; index < end; index++) {
        const lr_eye *eye = &builder->eyes.items[index];
        if (eye->desc->order == order && builder->eyes.items[eye->outer].stage == stage)
            words[count++] = lr_sort_word((uint32_t)eye->desc->order_number ^ 1u << 31, index);
    }
    lr_radix_sort(words, words + count, count);
    for (uint32_t i = 0; i < count; i++)
        if (!draw_stage(frame, (uint32_t)words[i])) return false;
    return true;
}

static bool draw_stage(lr_frame *frame, uint32_t stage)
{
    return draw_inner_stages(frame, stage, LR_CAMERA_BEFORE) && draw_own_items(frame, stage) &&
           draw_inner_stages(frame, stage, LR_CAMERA_AFTER);
}

// A clear node may leave buffers alone, for what an earlier camera drew. The last frame must not show through.
static bool clear_screen_first(lr_frame *frame)
{
    lr_eye eye = frame->builder->eyes.items[0];
    if (first_pass_of(frame, &eye).clear == CLEAR_ALL) return true;
    eye.clear = 0;
    return lr_add_pass(frame, first_pass_of(frame, &eye));
}

static void start_list(lr_frame *frame)
{
    lr_builder *builder = frame->builder;
    frame->serial++;
    builder->picking = false;
    builder->environments.count = builder->passes.count = builder->batches.count = builder->instances.count = 0;
    builder->generated.count = builder->sightings.count = builder->shadow_count = 0;
    memset(builder->primitives, 0, sizeof builder->primitives);
    lr_arena_reset(&builder->arena);
}

static void finish_list(lr_frame *frame)
{
    lr_builder *builder = frame->builder;
    const lr_frame_view *view = &builder->view;
    builder->list = (lr_draw_list){.width = view->width,
                                   .height = view->height,
                                   .samples = LR_MAX(view->samples, 1),
                                   .transparent = view->transparent,
                                   .keep_depth = view->keep_depth,
                                   .time = frame->time,
                                   .serial = builder->list.serial + 1,
                                   .passes = builder->passes.items,
                                   .batches = builder->batches.items,
                                   .instances = builder->instances.items,
                                   .ids = view->ids ? builder->ids.items : NULL,
                                   .environments = builder->environments.items,
                                   .shadow_maps = builder->shadow_targets.items,
                                   .pass_count = (uint32_t)builder->passes.count,
                                   .batch_count = (uint32_t)builder->batches.count,
                                   .instance_count = (uint32_t)builder->instances.count,
                                   .environment_count = (uint32_t)builder->environments.count,
                                   .new_textures = frame->new_textures.items,
                                   .new_texture_count = (uint32_t)frame->new_textures.count};
    frame->new_textures.count = 0;
}

bool lr_survey(lr_frame *frame)
{
    lr_builder *builder = frame->builder;
    start_list(frame);
    if (!LR_RESERVE(frame->context, &builder->order, 1) || !lr_find_eyes(frame)) return false;
    for (const lr_eye *eye = builder->eyes.items; eye < builder->eyes.items + builder->eyes.count; eye++) {
        builder->items.count = builder->order.count = 0;
        if (!lr_cull(frame, &(lr_lens){eye, NULL, eye->projection, eye->viewport, .proxies_only = true})) return false;
    }
    return !builder->starved;
}

const lr_draw_list *lr_build_list(lr_frame *frame)
{
    lr_builder *builder = frame->builder;
    start_list(frame);
    if (!lr_set_overrides(frame, &builder->view.overrides) || !LR_RESERVE(frame->context, &builder->ids, 1) ||
        !LR_RESERVE(frame->context, &builder->order, 1) || !lr_find_eyes(frame) || !lr_light_stages(frame) ||
        !clear_screen_first(frame) || !draw_stage(frame, 0) || builder->starved)
        return NULL;
    finish_list(frame);
    return &builder->list;
}

void lr_free_builder(lr_frame *frame)
{
    lr_builder *b = frame->builder;
    if (!b) return;
    for (size_t i = 0; i < b->shadow_maps.count; i++) lr_release_texture(frame, b->shadow_maps.items[i].target);
    void *arrays[] = {b->eyes.items,         b->items.items,       b->matrices.items,
                      b->order.items,        b->bits.items,        b->blocks.items,
                      b->groups.items,       b->spare.items,       b->tags.items,
                      b->runs.items,         b->unflattened.items, b->generated.items,
                      b->environments.items, b->notes.items,       (void *)b->shadow_targets.items,
                      b->shadow_maps.items,  b->passes.items,      b->batches.items,
                      b->instances.items,    b->ids.items,         b->sightings.items,
                      b->spheres.items};
    for (size_t i = 0; i < LR_COUNT_OF(arrays); i++) lr_free(frame->context, arrays[i]);
    lr_arena_free(&b->arena);
    lr_free(frame->context, b);
}
