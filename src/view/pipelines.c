// Each resolved state's pipelines: one for every layout of mesh, kind of environment and set of overrides that it has
// been drawn with.
#include "view/planner.h"

// It has no padding.
typedef struct variant_key {
    lr_part_layout layout;
    lr_environment_key environment;
    uint8_t overrides; // An index of the planner's `override_states`.
    bool materials_vary;
    bool mirrored;
    uint8_t unused;
} variant_key;

_Static_assert(offsetof(variant_key, unused) + 1 == sizeof(variant_key), "Keys are compared as bytes.");

struct lr_pipeline_variant {
    lr_pipeline_variant *next;
    variant_key key;
    lr_pipeline_record record;
};

static void free_first_variant(lr_planner *planner, lr_state_memo *memo)
{
    lr_pipeline_variant *variant = memo->variants;
    lr_pipeline_record *record = &variant->record;
    memo->variants = variant->next;
    if (record->resident) planner->backend->type->forget_pipeline(planner->backend, record);
    for (int i = 0; i < LR_MAX_SAMPLERS; i++) lr_release_texture(planner, record->textures[i]);
    lr_pipeline_free(planner->context, record->pipeline);
    lr_free(planner->context, variant);
}

void lr_free_variants(lr_planner *planner, lr_state_memo *memo)
{
    while (memo->variants) free_first_variant(planner, memo);
}

void lr_shed_unused_pipelines(lr_planner *planner)
{
    for (lr_state_memo *memo = planner->states.items; memo < planner->states.items + planner->states.count; memo++)
        if (!memo->drawn_in_tile && memo->serial != planner->list.serial) lr_free_variants(planner, memo);
}

void lr_free_pipelines(lr_planner *planner)
{
    for (int i = 0; i < LR_OVERRIDE_STATES; i++) lr_release(planner->override_states[i]);
    lr_release(planner->depth_sorted_state);
    lr_release(planner->unshaded_state);
    lr_program_cache_free(&planner->programs);
}

// 0 where the view overrides no setting.
static uint8_t override_index(const lr_overrides *overrides)
{
    int mode = overrides->polygon_mode ? overrides->polygon_mode - LR_POLYGON_POINTS + 1 : 0;
    return (uint8_t)(4 * mode + 2 * overrides->no_lighting + overrides->no_textures);
}

static bool set_overrides(lr_state *state, const lr_overrides *overrides)
{
    bool done = state;
    if (overrides->polygon_mode) done = done && lr_state_set_polygon_mode(state, overrides->polygon_mode);
    if (overrides->no_lighting) done = done && lr_state_enable(state, LR_MODE_LIGHTING, false);
    for (int unit = 0; overrides->no_textures && unit < LR_MAX_TEXTURE_UNITS; unit++)
        for (lr_texture_kind kind = LR_TEXTURE_1D; kind <= LR_TEXTURE_ARRAY; kind++)
            done = done && lr_state_enable_at(state, lr_texture_mode(kind), unit, false);
    return done && lr_state_set_priority(state, LR_SETTING_COUNT, 0, LR_OVERRIDE);
}

static lr_state *override_state(lr_planner *planner, const lr_overrides *overrides)
{
    lr_state **kept = &planner->override_states[override_index(overrides)];
    if (*kept) return *kept;
    lr_state *state = lr_state_create(planner->context);
    if (set_overrides(state, overrides)) return *kept = state;
    lr_release(state);
    return NULL;
}

// As in OpenSceneGraph, a bin that is sorted from far to near discards wholly transparent pixels.
static lr_state *depth_sorted_state(lr_planner *planner)
{
    if (planner->depth_sorted_state) return planner->depth_sorted_state;
    lr_state *state = lr_state_create(planner->context);
    if (lr_state_set_alpha_test(state, LR_GREATER, 0)) return planner->depth_sorted_state = state;
    lr_release(state);
    return NULL;
}

// Markings and caps have the built-in shading, since a user's shader knows nothing of them.
static lr_state *unshaded_state(lr_planner *planner)
{
    if (planner->unshaded_state) return planner->unshaded_state;
    lr_state *state = lr_state_create(planner->context);
    if (lr_state_set_shader(state, NULL) && lr_state_set_priority(state, LR_SETTING_COUNT, 0, LR_OVERRIDE))
        return planner->unshaded_state = state;
    lr_release(state);
    return NULL;
}

// The overrides, and the bin's own state, apply as if they stood above the root.
static lr_pipeline *create_pipeline(lr_planner *planner, const lr_resolved_state *state, const lr_overrides *overrides,
                                    const variant_key *key)
{
    const lr_state *outside[3] = {0};
    if (state->has_shader && (key->environment.marking || key->layout.capped_plane) &&
        !(outside[2] = unshaded_state(planner)))
        return NULL;
    if (key->overrides && !(outside[0] = override_state(planner, overrides))) return NULL;
    if (state->destination.sort == LR_SORT_FAR_TO_NEAR && !(outside[1] = depth_sorted_state(planner))) return NULL;
    lr_pipeline_desc desc = {&state->settings,
                             key->layout,
                             key->environment,
                             .materials_vary = key->materials_vary,
                             .edges_pass = state->destination.edges_pass,
                             .stippled = planner->backend};
    lr_settings merged[3] = {{0}};
    bool ready = true;
    for (int i = 0; i < 3 && ready; i++) {
        if (!outside[i]) continue;
        ready = lr_settings_inherit(planner->context, &outside[i]->settings, desc.settings, &merged[i]);
        desc.settings = &merged[i];
    }
    lr_pipeline *pipeline = ready ? lr_pipeline_create(&planner->programs, &desc) : NULL;
    if (pipeline) pipeline->raster.clockwise ^= key->mirrored;
    for (int i = 0; i < 3; i++) lr_settings_free(planner->context, &merged[i]);
    return pipeline;
}

static bool hold_textures(lr_planner *planner, lr_pipeline_record *record)
{
    for (uint32_t i = 0; i < record->pipeline->sampler_count; i++) {
        const lr_sampler *sampler = &record->pipeline->samplers[i];
        if (sampler->environment_texture >= 0) continue;
        lr_image *images[6] = {sampler->texture.images[0]};
        if (sampler->texture.kind == LR_TEXTURE_CUBE) memcpy(images, sampler->texture.images, sizeof images);
        if (!(record->textures[i] = lr_hold_texture(planner, images))) return false;
    }
    return true;
}

lr_pipeline_record *lr_pipeline_for(lr_planner *planner, const lr_view_state *view, uint32_t state,
                                    lr_part_layout layout, uint32_t environment)
{
    const lr_resolved_state *resolved = &view->scene->resolved_states.items[state];
    const lr_overrides *overrides = &view->findings.params.overrides;
    const lr_environment_key *lighting = &view->environments.items[environment].key;
    // What has no outputs is a shadow map, which has a projection of its own.
    const bool mirrored =
        lighting->outputs && lr_camera_of_subtree(view, resolved->destination.subtree)->camera.mirrored;
    variant_key key = {layout, *lighting, override_index(overrides), resolved->materials_vary, .mirrored = mirrored};
    if (resolved->kind != LR_SURFACE_SOLID) key.environment.view.darkening = 0;
    lr_state_memo *memo = &planner->states.items[state];
    memo->serial = planner->list.serial + 1;
    for (lr_pipeline_variant *variant = memo->variants; variant; variant = variant->next)
        if (memcmp(&variant->key, &key, sizeof key) == 0) return &variant->record;

    lr_pipeline_variant *variant = lr_allocate(planner->context, 1, sizeof *variant);
    if (!variant) return NULL;
    *variant =
        (lr_pipeline_variant){memo->variants, key, {.pipeline = create_pipeline(planner, resolved, overrides, &key)}};
    memo->variants = variant;
    if (variant->record.pipeline && hold_textures(planner, &variant->record)) return &variant->record;
    free_first_variant(planner, memo);
    return NULL;
}
