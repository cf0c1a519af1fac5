// Positional state: the lights, clip planes and projectors in force for each camera and each scoped node, in eye
// space.
#include "view/view_state.h"

enum { MOST_ENVIRONMENTS = 65535 };

// A matrix into eye space, with the inverse that planes need.
typedef struct placement {
    lr_mat4 matrix, inverse;
} placement;

static placement placement_by(lr_mat4 matrix)
{
    placement result = {matrix, lr_mat4_identity()};
    lr_mat4_invert(matrix, &result.inverse);
    return result;
}

static placement placement_of(const lr_view_state *view, uint32_t instance, bool absolute)
{
    if (absolute) return placement_by(lr_mat4_identity());
    return placement_by(lr_model_view(
        view->scene, &lr_camera_of(view, lr_node_instance_at(view->scene, instance)->state_path)->camera, instance));
}

static lr_light place_light(lr_light light, const placement *by)
{
    light.position = lr_mat4_apply(&by->matrix, light.position);
    light.direction = lr_affine_direction(&by->matrix, light.direction);
    return light;
}

static lr_texgen place_texgen(lr_texgen texgen, const placement *by)
{
    for (int i = 0; texgen.mode == LR_TEXGEN_EYE_LINEAR && i < 4; i++)
        texgen.planes[i] = lr_plane_transform(texgen.planes[i], &by->inverse);
    return texgen;
}

static unsigned with_bit(unsigned mask, int bit, bool on) { return (mask & ~(1u << bit)) | (unsigned)on << bit; }

// Its light, with the reach that it has in the innermost loaded model around it.
static lr_light light_of(const lr_compiled *scene, uint32_t index)
{
    const lr_node_instance *at = lr_node_instance_at(scene, index);
    const lr_light_desc *desc = LR_NODE_DATA(lr_light_desc, at->node);
    lr_light light = desc->light;
    if (!at->is_in_scaled_model || desc->absolute) return light;
    for (; !at->node->model_root; at = lr_node_instance_at(scene, index = at->parent))
        if (lr_node_is_absolute(at->node)) return light;
    if (at->node->model_root == LR_MODEL_WITH_NODE) index = at->parent;
    const lr_mat4 world = lr_model_view(scene, NULL, index);
    lr_scale_lamp(&light, &world);
    return light;
}

// Where the environment keeps a light whose number is LR_MAX_LIGHTS or more. They are packed, so that programs depend
// on how many there are and not on their numbers.
static int further_slot(lr_view_environment *lighting, int number)
{
    uint8_t *count = &lighting->record.values.further_lights;
    int slot = 0;
    while (slot < *count && lighting->further_numbers[slot] != number) slot++;
    if (slot == *count) lighting->further_numbers[(*count)++] = (uint8_t)number;
    return LR_MAX_LIGHTS + slot;
}

static void give_light(lr_view_state *view, uint32_t index, uint32_t instance)
{
    lr_view_environment *lighting = &view->environments.items[index];
    lr_environment *environment = &lighting->record.values;
    const lr_light_desc *desc = LR_NODE_DATA(lr_light_desc, lr_node_instance_at(view->scene, instance)->node);
    placement by = placement_of(view, instance, desc->absolute);
    const bool is_further = desc->number >= LR_MAX_LIGHTS;
    environment->lights[is_further ? further_slot(lighting, desc->number) : desc->number] =
        place_light(light_of(view->scene, instance), &by);
    if (is_further) return;
    environment->lights_given |= 1u << desc->number;
    environment->view.has_headlight &= desc->number != 0;
    environment->lights_on = with_bit(environment->lights_on, desc->number, desc->scope != LR_SCOPE_ENABLED);
    lighting->casting =
        with_bit(lighting->casting, desc->number, desc->shadows || view->findings.params.overrides.shadows);
    lighting->sources[desc->number] = instance;
}

static void give_projector(lr_view_state *view, lr_environment *environment, uint32_t instance)
{
    const lr_projector_desc *desc = LR_NODE_DATA(lr_projector_desc, lr_node_instance_at(view->scene, instance)->node);
    placement by = placement_of(view, instance, desc->absolute);
    environment->projectors[desc->unit] = place_texgen(desc->texgen, &by);
    environment->projectors_given |= 1u << desc->unit;
    environment->projectors_on = with_bit(environment->projectors_on, desc->unit, desc->scope != LR_SCOPE_ENABLED);
}

static void give_planes(lr_view_state *view, lr_environment *environment, uint32_t instance, unsigned planes)
{
    const lr_clip_desc *desc = LR_NODE_DATA(lr_clip_desc, lr_node_instance_at(view->scene, instance)->node);
    if (desc->absolute && view->visibility.eyeless) return;
    placement by = placement_of(view, instance, desc->absolute);
    for (int i = 0; i < LR_MAX_CLIP_PLANES; i++) {
        if (!((planes & desc->used) >> i & 1)) continue;
        environment->planes[i] = lr_plane_transform(desc->planes[i], &by.inverse);
        environment->planes_given |= 1u << i;
        environment->planes_on = with_bit(environment->planes_on, i, desc->scope != LR_SCOPE_ENABLED);
    }
}

static lr_environment *values_of(const lr_view_state *view, uint32_t index)
{
    return &view->environments.items[index].record.values;
}

bool lr_add_environment(lr_view_state *view, uint32_t original, uint32_t *index)
{
    size_t count = view->environments.count;
    if (count > MOST_ENVIRONMENTS)
        return lr_fail(&view->findings.error, LR_ERROR_LIMIT, "a view has more than %d cameras and scoped lights",
                       MOST_ENVIRONMENTS);
    if (!LR_RESIZE(view->context, &view->environments, count + 1)) return false;
    lr_view_environment *added = &view->environments.items[count];
    *added = original != LR_NO_ENVIRONMENT ? view->environments.items[original]
                                           : (lr_view_environment){.record.values.pixel_scale = 1};
    added->record.values.lights_shadowed = 0;
    added->finished = false;
    added->caster_view = 0;
    *index = (uint32_t)count;
    return true;
}

// A copy of the environment around a scoped node, with what the node adds.
static bool add_scope_environment(lr_view_state *view, uint32_t scope, uint32_t *index)
{
    const lr_node_instance *instance = lr_node_instance_at(view->scene, scope);
    uint32_t outer_path = view->scene->state_paths.items[instance->state_path].parent, outer;
    if (!lr_environment_for(view, &lr_resolved_state_of(view->scene, outer_path)->destination, &outer) ||
        !lr_add_environment(view, outer, index))
        return false;
    if (instance->kind == LR_NODE_LIGHT) give_light(view, *index, scope);
    if (instance->kind == LR_NODE_PROJECTOR) give_projector(view, values_of(view, *index), scope);
    if (instance->kind == LR_NODE_CLIP) give_planes(view, values_of(view, *index), scope, UINT8_MAX);
    lr_map_value *entry = lr_map_insert(view->context, &view->scope_environments, scope);
    if (entry) entry->number = *index;
    return entry;
}

bool lr_environment_for(lr_view_state *view, const lr_destination *destination, uint32_t *index)
{
    if (!destination->scope) {
        *index = view->cameras.items[lr_camera_of_subtree(view, destination->subtree)->owner].environment;
        return true;
    }
    const lr_map_value *known = lr_map_find(&view->scope_environments, destination->scope);
    if (known) *index = (uint32_t)known->number;
    return known || add_scope_environment(view, destination->scope, index);
}

static lr_light headlight(void) { return *lr_light_of_state(&(lr_settings){0}, 0); }

// A camera with passes of its own inherits the lights, planes and projectors in force at its node. They keep their
// places relative to its children, so they are transformed into its own eye space.
static bool inherit(lr_view_state *view, lr_camera_state *owner)
{
    uint32_t parent = lr_node_instance_at(view->scene, view->scene->subtrees.items[owner->subtree].instance)->parent,
             outer;
    if (!lr_environment_for(
            view, &lr_resolved_state_of(view->scene, lr_node_instance_at(view->scene, parent)->state_path)->destination,
            &outer) ||
        !lr_add_environment(view, outer, &owner->environment))
        return false;
    placement from = placement_by(lr_model_view(view->scene, &view->cameras.items[owner->outer].camera, parent));
    placement by = placement_by(lr_mat4_multiply(owner->camera.view, from.inverse));
    lr_environment *environment = values_of(view, owner->environment);
    if (!(environment->lights_given & 1)) {
        environment->lights[0] = headlight();
        environment->view.has_headlight = true;
    }
    environment->lights_given |= 1;
    for (int i = 0; i < LR_MAX_LIGHTS + environment->further_lights; i++)
        environment->lights[i] = place_light(environment->lights[i], &by);
    for (int i = 0; i < LR_MAX_CLIP_PLANES; i++)
        environment->planes[i] = lr_plane_transform(environment->planes[i], &by.inverse);
    for (int i = 0; i < LR_MAX_TEXTURE_UNITS; i++)
        environment->projectors[i] = place_texgen(environment->projectors[i], &by);
    // An overlay is no part of the world that casts shadows.
    if (!owner->desc->color_image) view->environments.items[owner->environment].casting = 0;
    return true;
}

// Puts out the headlight, or replaces it with a sun, since a headlight's shadows would hide behind what casts them.
static void override_headlight(lr_view_state *view)
{
    lr_environment *environment = values_of(view, 0);
    bool sun = view->findings.params.overrides.shadows && !view->environments.items[0].casting;
    if (environment->lights_given & 1 || !(sun || view->findings.params.overrides.no_headlight)) return;
    lr_light light = headlight();
    if (sun) {
        const lr_vec3 given = view->findings.params.shadows.sun;
        const lr_vec3 towards = lr_length(given) > 0
                                    ? lr_affine_direction(&view->cameras.items[0].camera.view, lr_normalize(given))
                                    : (lr_vec3){-0.5, 0.7, 0.5};
        light.position = (lr_vec4){towards.x, towards.y, towards.z, 0};
        light.ambient = (lr_color){0.2f, 0.2f, 0.2f, 1};
        view->environments.items[0].casting = 1;
    } else {
        light.diffuse = light.specular = (lr_color){0, 0, 0, 1};
    }
    environment->lights[0] = light;
    environment->lights_given |= 1;
}

// As in OpenSceneGraph, the last visible node for each light, clip plane and texture unit applies to the whole camera.
static void choose_last_of_each(lr_view_state *view)
{
    const lr_indices *instances = &view->scene->lists[LR_POSITIONAL_NODES].instances;
    for (size_t i = 0; i < instances->count; i++) {
        uint32_t index = instances->items[i];
        const lr_node_instance *instance = lr_node_instance_at(view->scene, index);
        const lr_camera_state *camera = lr_camera_of(view, instance->state_path);
        if (!camera || !lr_is_visible(&view->visibility, &camera->camera, camera->camera.mask, instance->condition))
            continue;
        if (!lr_is_on_branch(view->scene, index, camera->camera.branch)) continue;
        lr_camera_state *owner = &view->cameras.items[camera->owner];
        if (instance->kind == LR_NODE_CLEAR) owner->clear = index;
        if (instance->kind == LR_NODE_LIGHT) owner->lights[LR_NODE_DATA(lr_light_desc, instance->node)->number] = index;
        if (instance->kind == LR_NODE_PROJECTOR)
            owner->projectors[LR_NODE_DATA(lr_projector_desc, instance->node)->unit] = index;
        for (int plane = 0; instance->kind == LR_NODE_CLIP && plane < LR_MAX_CLIP_PLANES; plane++)
            if (LR_NODE_DATA(lr_clip_desc, instance->node)->used >> plane & 1) owner->planes[plane] = index;
    }
}

static uint8_t outputs_of(const lr_view_state *view, const lr_camera_state *owner)
{
    if (lr_draws_into_images(owner)) return owner->desc->color_image ? 1u << LR_OUTPUT_COLOR : 0;
    return (uint8_t)view->findings.params.outputs;
}

static uint8_t count_extra_colors(const lr_camera_desc *desc)
{
    uint8_t count = 0;
    while (desc && count < LR_MAX_EXTRA_COLORS && desc->extra_color_images[count]) count++;
    return count;
}

bool lr_light_cameras(lr_view_state *view)
{
    choose_last_of_each(view);
    for (uint32_t index = 0; index < view->cameras.count; index++) {
        lr_camera_state *owner = &view->cameras.items[index];
        if (!lr_owns_passes(view, index)) continue;
        if (!(index ? inherit(view, owner) : lr_add_environment(view, LR_NO_ENVIRONMENT, &owner->environment)))
            return false;
        lr_environment *environment = values_of(view, owner->environment);
        environment->alpha_is_coverage = !lr_draws_into_images(owner);
        environment->pixel_scale = (float)owner->camera.pixel_scale;
        environment->flips_normals = view->findings.params.flips_normals;
        environment->mirrored = owner->camera.mirrored;
        environment->outputs = outputs_of(view, owner);
        environment->extra_colors = count_extra_colors(owner->desc);
        if (environment->outputs >> LR_OUTPUT_COLOR & 1)
            lr_surround_camera(&view->findings.params.light, &owner->camera, environment);
        for (int i = 0; i < LR_MAX_PBR_LIGHTS; i++)
            if (owner->lights[i]) give_light(view, owner->environment, owner->lights[i]);
        for (int i = 0; i < LR_MAX_CLIP_PLANES; i++)
            if (owner->planes[i]) give_planes(view, environment, owner->planes[i], 1u << i);
        for (int i = 0; i < LR_MAX_TEXTURE_UNITS; i++)
            if (owner->projectors[i]) give_projector(view, environment, owner->projectors[i]);
        if (!index) override_headlight(view);
    }
    return true;
}
