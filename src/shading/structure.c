// Reduces settings, and environments, to their structure.
#include "shading/structure.h"

#include "shading/surface.h"
#include <string.h>

uint8_t lr_light_terms_of(const lr_light *light)
{
    bool placed = light->position.w != 0, spot = light->spot_cutoff != 180;
    bool fades =
        light->constant_attenuation != 1 || light->linear_attenuation != 0 || light->quadratic_attenuation != 0;
    return (placed ? LR_TERM_POSITION : 0) | (placed && fades ? LR_TERM_ATTENUATION : 0) | (spot ? LR_TERM_SPOT : 0) |
           (spot && light->spot_inner >= 0 ? LR_TERM_INNER_CONE : 0) |
           (placed && light->range > 0 ? LR_TERM_RANGE : 0) | (lr_is_black(light->ambient) ? 0 : LR_TERM_AMBIENT) |
           (lr_is_black(light->specular) ? 0 : LR_TERM_SPECULAR);
}

uint8_t lr_generator_of(const lr_texgen *texgen, bool has_projector)
{
    uint8_t flags = texgen->forward_only ? LR_GENERATE_FORWARD_ONLY : 0;
    if (texgen->mode == LR_TEXGEN_SPHERE_MAP) return LR_GENERATE_SPHERE_MAP;
    if (texgen->mode == LR_TEXGEN_NORMAL_MAP) return LR_GENERATE_NORMAL_MAP;
    if (texgen->mode == LR_TEXGEN_REFLECTION_MAP) return LR_GENERATE_REFLECTION_MAP;
    if (texgen->mode == LR_TEXGEN_EYE_LINEAR && has_projector) return LR_GENERATE_EYE_LINEAR | flags;
    lr_vec4 q = texgen->planes[3];
    if (q.x == 0 && q.y == 0 && q.z == 0 && q.w == 1) flags |= LR_GENERATE_Q_IS_ONE;
    return LR_GENERATE_OBJECT_LINEAR | flags;
}

lr_environment_key lr_environment_key_of(const lr_environment *environment)
{
    lr_environment_key key = {
        .projectors_given = environment->projectors_given,
        .projectors_on = environment->projectors_on,
        .lights_given = environment->lights_given,
        .lights_on = environment->lights_on,
        .lights_shadowed = environment->lights_shadowed,
        .further_lights = environment->further_lights,
        .planes_given = environment->planes_given,
        .planes_on = environment->planes_on,
        .outputs = environment->outputs,
        .extra_colors = environment->extra_colors,
        .marking = environment->marking,
        .alpha_is_coverage = environment->alpha_is_coverage,
        .view = environment->view,
    };
    for (int n = 0; n < LR_MAX_LIGHTS + key.further_lights; n++) {
        if (n >= LR_MAX_LIGHTS || key.lights_given >> n & 1) key.lights[n] = lr_light_terms_of(&environment->lights[n]);
        if (key.lights_shadowed >> n & 1) key.shadows[n] = environment->shadows[n].kind;
    }
    for (int n = 0; n < LR_MAX_TEXTURE_UNITS; n++)
        if (key.projectors_given >> n & 1) key.projectors[n] = lr_generator_of(&environment->projectors[n], true);
    return key;
}

bool lr_mode_in_force(const lr_settings *settings, lr_setting mode, int index, bool on_by_node)
{
    return (on_by_node && !lr_settings_entry(settings, mode, index)) || lr_settings_on(settings, mode, index);
}

static void describe_material(const lr_settings *settings, lr_structure *s)
{
    uint32_t traits = lr_material_traits(LR_SETTING_MATERIAL, lr_settings_value(settings, LR_SETTING_MATERIAL, 0));
    s->tracking = (uint16_t)(traits >> LR_MATERIAL_TRACKING_SHIFT);
    s->color_sum = !s->lit && lr_settings_on(settings, LR_MODE_COLOR_SUM, 0);
    if (!s->lit) return;

    const lr_light_model *model = lr_settings_value(settings, LR_SETTING_LIGHT_MODEL, 0);
    s->two_sided = model->two_sided && s->topology == LR_TOPOLOGY_TRIANGLES;
    s->specular = s->tracking == LR_TRACK_SPECULAR || traits & LR_MATERIAL_FRONT_SPECULAR ||
                  (s->two_sided && traits & LR_MATERIAL_BACK_SPECULAR);
    s->local_viewer = s->specular && model->local_viewer;
    s->separate_specular = s->specular && model->separate_specular;
    s->one_material = s->two_sided && traits & LR_MATERIAL_FACES_ALIKE;
}

static void describe_physical(const lr_pbr_material *material, lr_structure *s)
{
    bool has_normals = s->present >> LR_NORMAL & 1 || s->topology == LR_TOPOLOGY_TRIANGLES;
    uint32_t traits = lr_material_traits(LR_SETTING_PBR, material);
    s->physical = true;
    s->lit &= !(traits & LR_MATERIAL_UNLIT) && has_normals;
    s->white = traits & LR_MATERIAL_WHITE;
    s->opaque = traits & LR_MATERIAL_OPAQUE;
    s->emissive = traits & LR_MATERIAL_EMISSIVE;
    s->dielectric = traits & LR_MATERIAL_DIELECTRIC;
    s->two_sided = traits & LR_MATERIAL_DOUBLE_SIDED;
}

static lr_sampler shadow_sampler(int light)
{
    lr_texture texture = lr_default_texture(NULL);
    texture.wrap_s = texture.wrap_t = LR_WRAP_BORDER;
    texture.min_filter = texture.mag_filter = LR_LINEAR;
    texture.border = (lr_color){1, 1, 1, 1};
    texture.compares = true;
    texture.depth_compare = LR_LESS_OR_EQUAL;
    return (lr_sampler){.texture = texture, .unit = -1, .environment_texture = (int8_t)light};
}

static void describe_shadow(const lr_pipeline_desc *desc, int n, lr_structure *s, lr_sampler_list *samplers)
{
    if (!(desc->environment.lights_shadowed >> n & 1) || !lr_settings_on(desc->settings, LR_MODE_RECEIVE_SHADOW, 0))
        return;
    s->lights_shadowed |= 1u << n;
    s->shadow_kinds[n] = desc->environment.shadows[n] & ~LR_SHADOW_ON_UNLIT;
    s->shadow_samplers[n] = (uint8_t)samplers->count;
    samplers->items[samplers->count++] = shadow_sampler(n);
}

// Faces and the points of a scan receive them. Lines, light points and markings stand for no surface.
static void describe_unlit_shadows(const lr_pipeline_desc *desc, lr_structure *s, lr_sampler_list *samplers)
{
    const lr_environment_key *key = &desc->environment;
    if (s->topology == LR_TOPOLOGY_LINES || s->spots || s->own_stages || key->marking) return;
    for (int n = 0; n < LR_MAX_LIGHTS; n++)
        if (key->shadows[n] & LR_SHADOW_ON_UNLIT &&
            lr_mode_in_force(desc->settings, LR_MODE_LIGHT, n, key->lights_on >> n & 1))
            describe_shadow(desc, n, s, samplers);
}

static void describe_lights(const lr_pipeline_desc *desc, lr_structure *s, lr_sampler_list *samplers)
{
    const lr_environment_key *key = &desc->environment;
    for (int n = 0; n < LR_MAX_LIGHTS; n++) {
        uint8_t bit = (uint8_t)(1u << n);
        if (!lr_mode_in_force(desc->settings, LR_MODE_LIGHT, n, key->lights_on & bit)) continue;
        if (s->surrounded && n == 0 && key->view.has_headlight) continue;
        if (key->lights_given & bit) {
            s->lights_given |= bit;
            s->light_terms[n] = key->lights[n];
        } else if (s->surrounded && !lr_settings_entry(desc->settings, LR_SETTING_LIGHT, n)) {
            continue; // The surroundings stand in for the headlight.
        } else {
            const lr_light *light = lr_light_of_state(desc->settings, n);
            lr_vec4 at = light->position;
            bool from_eye = at.x == 0 && at.y == 0 && at.z > 0 && at.w == 0;
            s->light_terms[n] = lr_light_terms_of(light) | (from_eye ? LR_TERM_FROM_EYE : 0);
        }
        s->lights_on |= bit;
        describe_shadow(desc, n, s, samplers);
    }
    if (!s->surrounded) return;
    s->further_lights = key->further_lights;
    memcpy(s->light_terms + LR_MAX_LIGHTS, key->lights + LR_MAX_LIGHTS, key->further_lights);
}

static void describe_surroundings(const lr_pipeline_desc *desc, lr_structure *s, lr_sampler_list *samplers)
{
    const lr_view_traits *view = &desc->environment.view;
    const bool has_normals = s->present >> LR_NORMAL & 1 || s->topology == LR_TOPOLOGY_TRIANGLES;
    const bool has_shader = lr_settings_shader(desc->settings);
    s->surrounded = s->physical || (view->has_surroundings && has_normals && !has_shader);
    if (!s->surrounded) return;
    // The specular maps multiply numbers that start as 1, so they count without the setting.
    const bool has_layers = lr_settings_find(desc->settings, LR_SETTING_PBR_LAYERS, 0) ||
                            lr_unit_with_role(s, LR_ROLE_SPECULAR) >= 0 ||
                            lr_unit_with_role(s, LR_ROLE_SPECULAR_COLOR) >= 0;
    if (s->physical && has_layers)
        s->layers = lr_layers_of(lr_settings_value(desc->settings, LR_SETTING_PBR_LAYERS, 0));
    s->view.has_surroundings = view->has_surroundings;
    s->view.orthographic = view->orthographic;
    s->view.tone_maps = view->tone_maps;
    s->radiance_sampler = (uint8_t)samplers->count;
    samplers->items[samplers->count++] = lr_panorama_sampler(LR_TEXTURE_RADIANCE, true);
    s->view.sees_behind = view->sees_behind && s->layers & LR_LAYER_TRANSMISSION;
    if (!s->view.sees_behind) return;
    s->behind_sampler = (uint8_t)samplers->count;
    samplers->items[samplers->count++] = lr_behind_sampler();
}

static void describe_points(const lr_settings *settings, lr_structure *s)
{
    const float *attenuation = ((const lr_points *)lr_settings_value(settings, LR_SETTING_POINTS, 0))->attenuation;
    s->points = true;
    s->attenuated_points = attenuation[0] != 1 || attenuation[1] != 0 || attenuation[2] != 0;
    s->round_points = s->topology == LR_TOPOLOGY_POINTS && lr_settings_on(settings, LR_MODE_POINT_SMOOTH, 0) &&
                      !lr_settings_on(settings, LR_MODE_POINT_SPRITE, 0);
}

static void describe_spots(const lr_pipeline_desc *desc, lr_structure *s)
{
    s->spots = true;
    s->round_points = desc->layout.spots == LR_ROUND_SPOTS;
    s->present |= 1u << LR_SPOT_SHAPE;
}

uint8_t lr_planes_in_force(const lr_settings *settings, uint8_t given, uint8_t on_by_node)
{
    uint8_t planes = 0;
    for (int n = 0; n < LR_MAX_CLIP_PLANES; n++)
        if (lr_mode_in_force(settings, LR_MODE_CLIP_PLANE, n, on_by_node >> n & 1) &&
            (given >> n & 1 || lr_settings_entry(settings, LR_SETTING_CLIP_PLANE, n)))
            planes |= 1u << n;
    return planes;
}

static void describe_pixel_tests(const lr_pipeline_desc *desc, lr_structure *s)
{
    const lr_settings *settings = desc->settings;
    s->planes_on = lr_planes_in_force(settings, desc->environment.planes_given, desc->environment.planes_on);
    if (s->is_cap) s->planes_on &= ~(1u << (desc->layout.capped_plane - 1));
    s->planes_given = desc->environment.planes_given & s->planes_on;
    if (lr_settings_on(settings, LR_MODE_ALPHA_TEST, 0)) {
        const lr_alpha_test *test = lr_settings_value(settings, LR_SETTING_ALPHA_TEST, 0);
        s->alpha_compare = test->compare == LR_ALWAYS ? 0 : (uint16_t)test->compare;
    }
    if (lr_settings_on(settings, LR_MODE_FOG, 0)) {
        const lr_fog *fog = lr_settings_value(settings, LR_SETTING_FOG, 0);
        s->fog_mode = (uint16_t)fog->mode;
        s->fog_from_mesh = fog->from_mesh;
        s->fog_radial = fog->radial;
    }
    const lr_distance_field *field = lr_settings_find(settings, LR_SETTING_DISTANCE_FIELD, 0);
    s->outlined = field && field->outline_width > 0;
}

void lr_describe_state(const lr_pipeline_desc *desc, const lr_raster *raster, lr_structure *s,
                       lr_sampler_list *samplers)
{
    const lr_settings *settings = desc->settings;
    const uint32_t built_in = (1u << LR_GENERIC0) - 1 - (1u << LR_JOINTS) - (1u << LR_WEIGHTS);
    memset(s, 0, sizeof *s);
    samplers->count = 0;
    s->present = desc->layout.present & built_in;
    s->constant = desc->layout.constant & built_in;
    s->projective = desc->layout.projective;
    s->is_cap = desc->layout.capped_plane;
    s->present |= (uint32_t)s->is_cap << LR_CAP_COLOR;
    s->constant |= (uint32_t)s->is_cap << LR_CAP_COLOR;
    s->has_marking_color = desc->environment.marking && desc->environment.marking != LR_MARKING_HANDLES;
    s->own_stages = desc->own_stages;
    s->topology = desc->layout.topology;
    s->lit = lr_settings_on(settings, LR_MODE_LIGHTING, 0) && !desc->layout.spots && !desc->environment.marking;
    s->flat = *(const bool *)lr_settings_value(settings, LR_SETTING_FLAT_SHADING, 0);
    s->normalize = lr_settings_on(settings, LR_MODE_NORMALIZE, 0);
    s->has_metric = !s->normalize && lr_settings_find(settings, LR_SETTING_NORMAL_METRIC, 0);
    s->rescale = !s->normalize && lr_settings_on(settings, LR_MODE_RESCALE_NORMAL, 0);
    s->outputs = desc->environment.outputs;
    s->materials_vary = desc->materials_vary;
    s->alpha_is_one = desc->environment.alpha_is_coverage && !raster->blend;
    s->view.holds_light = desc->environment.view.holds_light;
    s->linear_color = s->view.holds_light || raster->linear_blend;
    s->alpha_scales = raster->linear_blend && raster->factors.source == LR_SRC_ALPHA && !s->view.holds_light;
    if (s->view.holds_light || desc->environment.view.screen_program)
        s->view.tone_maps = desc->environment.view.tone_maps;
    if ((s->view.screen_program = desc->environment.view.screen_program)) {
        lr_describe_screen_program(s->view.screen_program, samplers);
        return;
    }

    lr_describe_finish(desc, s);
    const lr_pbr_material *physical = lr_settings_find(settings, LR_SETTING_PBR, 0);
    if (physical && !s->own_stages && !desc->layout.spots)
        describe_physical(physical, s);
    else
        describe_material(settings, s);
    if (desc->layout.topology == LR_TOPOLOGY_POINTS || raster->polygon_modes.front == LR_POLYGON_POINTS ||
        raster->polygon_modes.back == LR_POLYGON_POINTS)
        describe_points(settings, s);
    if (desc->layout.spots) describe_spots(desc, s);
    describe_pixel_tests(desc, s);
    lr_describe_stipples(desc, raster, s);
    if ((s->feature_edges = desc->environment.marking == LR_MARKING_EDGES)) {
        s->alpha_compare = 0;
        return;
    }
    const bool has_color = s->outputs >> LR_OUTPUT_COLOR & 1, has_normal = s->outputs >> LR_OUTPUT_NORMAL & 1;
    if (has_color || has_normal || s->alpha_compare || lr_settings_shader(settings))
        lr_describe_units(desc, s, samplers);
    // Skies, labels and particles write no depth, and are no surfaces for a shadow to lie on.
    if (!s->lit && has_color && raster->depth.write) describe_unlit_shadows(desc, s, samplers);
    lr_describe_darkening(desc, raster, s, samplers);
    lr_describe_peeling(desc, s, samplers);
    if (!s->lit || !has_color) return;
    describe_surroundings(desc, s, samplers);
    describe_lights(desc, s, samplers);
}
