// Positional state: the lights, clip planes and projectors of each stage and each scope, in eye space.
#include "frame/builder.h"

// A matrix into eye space, with the inverse that planes need.
typedef struct placing {
    lr_mat4 matrix, inverse;
} placing;

static placing placing_by(lr_mat4 matrix)
{
    placing result = {matrix, lr_mat4_identity()};
    lr_mat4_invert(matrix, &result.inverse);
    return result;
}

static placing placing_of(const lr_frame *frame, uint32_t site, bool absolute)
{
    if (absolute) return placing_by(lr_mat4_identity());
    return placing_by(lr_model_view(frame, lr_eye_of(frame, lr_site_at(frame, site)->chain), site));
}

static lr_light place_light(lr_light light, const placing *by)
{
    light.position = lr_mat4_apply(&by->matrix, light.position);
    light.direction = lr_affine_direction(&by->matrix, light.direction);
    return light;
}

static lr_texgen place_texgen(lr_texgen texgen, const placing *by)
{
    for (int i = 0; texgen.mode == LR_TEXGEN_EYE_LINEAR && i < 4; i++)
        texgen.planes[i] = lr_plane_transform(texgen.planes[i], &by->inverse);
    return texgen;
}

static unsigned with_bit(unsigned mask, int bit, bool on) { return (mask & ~(1u << bit)) | (unsigned)on << bit; }

static void give_light(lr_frame *frame, uint32_t index, uint32_t site)
{
    lr_environment *environment = &frame->builder->environments.items[index];
    lr_environment_notes *notes = &frame->builder->notes.items[index];
    const lr_light_desc *desc = LR_NODE_DATA(lr_light_desc, lr_site_at(frame, site)->node);
    placing by = placing_of(frame, site, desc->absolute);
    bool can_cast = desc->light.position.w == 0 || desc->light.spot_cutoff <= 90;
    environment->lights[desc->number] = place_light(desc->light, &by);
    environment->lights_given |= 1u << desc->number;
    environment->lights_on = with_bit(environment->lights_on, desc->number, desc->scope != LR_SCOPE_ENABLED);
    notes->casting =
        with_bit(notes->casting, desc->number, can_cast && (desc->shadows || frame->builder->view.overrides.shadows));
    notes->sources[desc->number] = site;
}

static void give_projector(lr_frame *frame, lr_environment *environment, uint32_t site)
{
    const lr_projector_desc *desc = LR_NODE_DATA(lr_projector_desc, lr_site_at(frame, site)->node);
    placing by = placing_of(frame, site, desc->absolute);
    environment->projectors[desc->unit] = place_texgen(desc->texgen, &by);
    environment->projectors_given |= 1u << desc->unit;
    environment->projectors_on = with_bit(environment->projectors_on, desc->unit, desc->scope != LR_SCOPE_ENABLED);
}

static void give_planes(lr_frame *frame, lr_environment *environment, uint32_t site, unsigned planes)
{
    const lr_clip_desc *desc = LR_NODE_DATA(lr_clip_desc, lr_site_at(frame, site)->node);
    placing by = placing_of(frame, site, desc->absolute);
    for (int i = 0; i < LR_MAX_CLIP_PLANES; i++) {
        if (!((planes & desc->used) >> i & 1)) continue;
        environment->planes[i] = lr_plane_transform(desc->planes[i], &by.inverse);
        environment->planes_given |= 1u << i;
        environment->planes_on = with_bit(environment->planes_on, i, desc->scope != LR_SCOPE_ENABLED);
    }
}

bool lr_add_environment(lr_frame *frame, uint32_t original, uint32_t *index)
{
    lr_builder *builder = frame->builder;
    size_t count = builder->environments.count;
    if (count > UINT16_MAX) {
        frame->refused = true;
        return lr_refuse(frame->context, LR_ERROR_LIMIT, "a view has more than %d cameras and scoped lights",
                         UINT16_MAX);
    }
    if (!LR_RESIZE(frame->context, &builder->environments, count + 1) ||
        !LR_RESIZE(frame->context, &builder->notes, count + 1) ||
        !LR_RESIZE(frame->context, &builder->shadow_targets, (count + 1) * LR_MAX_LIGHTS))
        return false;
    bool copy = original != LR_NO_ENVIRONMENT;
    builder->environments.items[count] = copy ? builder->environments.items[original] : (lr_environment){0};
    builder->notes.items[count] = copy ? builder->notes.items[original] : (lr_environment_notes){0};
    builder->environments.items[count].lights_shadowed = 0;
    builder->notes.items[count].finished = false;
    builder->notes.items[count].caster_map = 0;
    for (int light = 0; light < LR_MAX_LIGHTS; light++)
        builder->shadow_targets.items[count * LR_MAX_LIGHTS + light] = NULL;
    *index = (uint32_t)count;
    return true;
}

bool lr_environment_for(lr_frame *frame, const lr_destination *destination, uint32_t *index)
{
    lr_builder *builder = frame->builder;
    if (!destination->scope) {
        *index = builder->eyes.items[builder->eyes.items[frame->scene.layers.items[destination->layer].eye].stage]
                     .environment;
        return true;
    }
    const lr_site *site = lr_site_at(frame, destination->scope);
    lr_chain *chain = &frame->scene.chains.items[site->chain];
    if (chain->serial != (uint32_t)frame->serial) {
        uint32_t outer;
        if (!lr_environment_for(frame, &lr_style_of(frame, chain->parent)->destination, &outer) ||
            !lr_add_environment(frame, outer, &chain->environment))
            return false;
        lr_environment *environment = &builder->environments.items[chain->environment];
        if (site->kind == LR_NODE_LIGHT) give_light(frame, chain->environment, destination->scope);
        if (site->kind == LR_NODE_PROJECTOR) give_projector(frame, environment, destination->scope);
        if (site->kind == LR_NODE_CLIP) give_planes(frame, environment, destination->scope, UINT8_MAX);
        chain->serial = (uint32_t)frame->serial;
    }
    *index = chain->environment;
    return true;
}

static lr_light headlight(void) { return *lr_light_of_state(&(lr_settings){0}, 0); }

// A stage takes over what is in force at its camera, and that stays where it was relative to the camera's children.
static bool inherit(lr_frame *frame, lr_eye *stage)
{
    lr_builder *builder = frame->builder;
    uint32_t parent = lr_site_at(frame, frame->scene.layers.items[stage->layer].site)->parent, outer;
    if (!lr_environment_for(frame, &lr_style_of(frame, lr_site_at(frame, parent)->chain)->destination, &outer) ||
        !lr_add_environment(frame, outer, &stage->environment))
        return false;
    placing from = placing_by(lr_model_view(frame, &builder->eyes.items[stage->outer], parent));
    placing by = placing_by(lr_mat4_multiply(stage->view, from.inverse));
    lr_environment *environment = &builder->environments.items[stage->environment];
    if (!(environment->lights_given & 1)) environment->lights[0] = headlight();
    environment->lights_given |= 1;
    for (int i = 0; i < LR_MAX_LIGHTS; i++) environment->lights[i] = place_light(environment->lights[i], &by);
    for (int i = 0; i < LR_MAX_CLIP_PLANES; i++)
        environment->planes[i] = lr_plane_transform(environment->planes[i], &by.inverse);
    for (int i = 0; i < LR_MAX_TEXTURE_UNITS; i++)
        environment->projectors[i] = place_texgen(environment->projectors[i], &by);
    // An overlay is no part of the world that casts shadows.
    if (!stage->desc->color_image) builder->notes.items[stage->environment].casting = 0;
    return true;
}

// A viewer's changes to the headlight. Its own shadows hide behind what casts them, so the sun is above and to the
// left.
static void override_headlight(lr_frame *frame)
{
    lr_builder *builder = frame->builder;
    lr_environment *environment = builder->environments.items;
    bool sun = builder->view.overrides.shadows && !builder->notes.items[0].casting;
    if (environment->lights_given & 1 || !(sun || builder->view.overrides.no_headlight)) return;
    lr_light light = headlight();
    if (sun) {
        light.position = (lr_vec4){-0.5, 0.7, 0.5, 0};
        light.ambient = (lr_color){0.2f, 0.2f, 0.2f, 1};
        builder->notes.items[0].casting = 1;
    } else {
        light.diffuse = light.specular = (lr_color){0, 0, 0, 1};
    }
    environment->lights[0] = light;
    environment->lights_given |= 1;
}

static void choose_last_of_each(lr_frame *frame)
{
    const lr_indices *sites = &frame->scene.rosters[LR_ROSTER_POSITIONAL].sites;
    for (size_t i = 0; i < sites->count; i++) {
        uint32_t index = sites->items[i];
        const lr_site *site = lr_site_at(frame, index);
        const lr_eye *eye = lr_eye_of(frame, site->chain);
        if (!eye || !lr_gate_is_open(frame, eye, eye->mask, site->gate)) continue;
        lr_eye *stage = &frame->builder->eyes.items[eye->stage];
        if (site->kind == LR_NODE_CLEAR) stage->clear = index;
        if (site->kind == LR_NODE_LIGHT) stage->lights[LR_NODE_DATA(lr_light_desc, site->node)->number] = index;
        if (site->kind == LR_NODE_PROJECTOR)
            stage->projectors[LR_NODE_DATA(lr_projector_desc, site->node)->unit] = index;
        for (int plane = 0; site->kind == LR_NODE_CLIP && plane < LR_MAX_CLIP_PLANES; plane++)
            if (LR_NODE_DATA(lr_clip_desc, site->node)->used >> plane & 1) stage->planes[plane] = index;
    }
}

bool lr_light_stages(lr_frame *frame)
{
    lr_builder *builder = frame->builder;
    choose_last_of_each(frame);
    for (uint32_t index = 0; index < builder->eyes.count; index++) {
        lr_eye *stage = &builder->eyes.items[index];
        if (stage->stage != index) continue;
        if (!(index ? inherit(frame, stage) : lr_add_environment(frame, LR_NO_ENVIRONMENT, &stage->environment)))
            return false;
        lr_environment *environment = &builder->environments.items[stage->environment];
        environment->alpha_is_coverage = !index || !(stage->desc->color_image || stage->desc->depth_image);
        environment->depth_only = index && stage->desc->depth_image && !stage->desc->color_image;
        for (int i = 0; i < LR_MAX_LIGHTS; i++)
            if (stage->lights[i]) give_light(frame, stage->environment, stage->lights[i]);
        for (int i = 0; i < LR_MAX_CLIP_PLANES; i++)
            if (stage->planes[i]) give_planes(frame, environment, stage->planes[i], 1u << i);
        for (int i = 0; i < LR_MAX_TEXTURE_UNITS; i++)
            if (stage->projectors[i]) give_projector(frame, environment, stage->projectors[i]);
        if (!index) override_headlight(frame);
    }
    return true;
}
