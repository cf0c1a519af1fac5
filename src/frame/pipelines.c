// Each style's pipelines: one for every layout of mesh and shape of environment that it has been drawn with.
#include "frame/compiled.h"

struct lr_variant {
    lr_variant *next;
    lr_part_layout layout;
    lr_environment_key environment;
    lr_pipeline_record record;
};

static void free_variant(lr_frame *frame, lr_variant *variant)
{
    lr_pipeline_record *record = &variant->record;
    if (record->resident) frame->backend->type->forget_pipeline(frame->backend, record);
    for (int i = 0; i < LR_MAX_SAMPLERS; i++) lr_release_texture(frame, record->textures[i]);
    if (record->pipeline) lr_pipeline_free(frame->context, record->pipeline);
    lr_free(frame->context, variant);
}

void lr_free_variants(lr_frame *frame, lr_style *style)
{
    for (lr_variant *variant; (variant = style->variants); free_variant(frame, variant))
        style->variants = variant->next;
}

// A state of the frame's own, made once, for what lies outside the root.
static lr_state *sorted_bin_state(lr_frame *frame)
{
    if (frame->sorted) return frame->sorted;
    lr_state *state = lr_state_create(frame->context);
    if (lr_state_set_alpha_test(state, LR_GREATER, 0)) return frame->sorted = state;
    lr_release(state);
    return NULL;
}

static lr_pipeline *create_pipeline(lr_frame *frame, const lr_style *style, lr_pipeline_desc desc)
{
    const lr_state *outside[2] = {frame->forced};
    if (style->destination.sort == LR_SORT_FAR_TO_NEAR && !(outside[1] = sorted_bin_state(frame))) return NULL;
    lr_settings merged[2] = {{0}};
    bool ready = true;
    desc.settings = &style->settings;
    for (int i = 0; i < 2 && ready; i++) {
        if (!outside[i]) continue;
        ready = lr_settings_merge(frame->context, &outside[i]->settings, desc.settings, &merged[i]);
        desc.settings = &merged[i];
    }
    lr_pipeline *pipeline = ready ? lr_pipeline_create(&frame->programs, &desc) : NULL;
    for (int i = 0; i < 2; i++) lr_settings_free(frame->context, &merged[i]);
    return pipeline;
}

static bool fill_record(lr_frame *frame, const lr_style *style, const lr_pipeline_desc *desc,
                        lr_pipeline_record *record)
{
    if (!(record->pipeline = create_pipeline(frame, style, *desc))) return false;
    for (uint32_t i = 0; i < record->pipeline->sampler_count; i++) {
        const lr_sampler *sampler = &record->pipeline->samplers[i];
        if (sampler->shadow >= 0) continue;
        lr_image *images[6] = {sampler->texture.images[0]};
        if (sampler->texture.kind == LR_TEXTURE_CUBE) memcpy(images, sampler->texture.images, sizeof images);
        if (!(record->textures[i] = lr_hold_texture(frame, images))) return false;
    }
    return true;
}

lr_pipeline_record *lr_pipeline_for(lr_frame *frame, lr_style *style, lr_part_layout layout,
                                    const lr_environment_key *environment)
{
    for (lr_variant *variant = style->variants; variant; variant = variant->next)
        if (memcmp(&variant->layout, &layout, sizeof layout) == 0 &&
            memcmp(&variant->environment, environment, sizeof *environment) == 0)
            return &variant->record;

    lr_variant *variant = lr_allocate(frame->context, 1, sizeof *variant);
    if (!variant) return NULL;
    *variant = (lr_variant){style->variants, layout, *environment, {0}};
    lr_pipeline_desc desc = {.present = layout.present,
                             .constant = layout.constant,
                             .topology = layout.topology,
                             .environment = *environment,
                             .projective = (uint8_t)layout.projective};
    if (!fill_record(frame, style, &desc, &variant->record)) {
        free_variant(frame, variant);
        return NULL;
    }
    style->variants = variant;
    return &variant->record;
}

static bool force(lr_state *state, const lr_overrides *overrides)
{
    bool done = state;
    if (overrides->polygon_mode) done = done && lr_state_set_polygon_mode(state, overrides->polygon_mode);
    if (overrides->no_lighting) done = done && lr_state_enable(state, LR_MODE_LIGHTING, false);
    for (int unit = 0; overrides->no_textures && unit < LR_MAX_TEXTURE_UNITS; unit++)
        for (lr_texture_kind kind = LR_TEXTURE_1D; kind <= LR_TEXTURE_RECTANGLE; kind++)
            done = done && lr_state_enable_at(state, lr_texture_mode(kind), unit, false);
    return done && lr_state_set_priority(state, LR_SETTING_COUNT, 0, LR_OVERRIDE);
}

bool lr_set_overrides(lr_frame *frame, const lr_overrides *overrides)
{
    const lr_overrides *old = &frame->overrides;
    if (old->polygon_mode == overrides->polygon_mode && old->no_lighting == overrides->no_lighting &&
        old->no_textures == overrides->no_textures)
        return true;
    lr_state *forced = lr_state_create(frame->context);
    if (!force(forced, overrides)) {
        lr_release(forced);
        return false;
    }
    lr_release(frame->forced);
    frame->forced = forced;
    frame->overrides = *overrides;
    for (size_t i = 1; i < frame->scene.styles.count; i++) lr_free_variants(frame, &frame->scene.styles.items[i]);
    return true;
}
