// Lights glTF's material and its layers, in linear light: by the surroundings, and by the scene's lights.
#include "shading/physical.h"

// What the base of the material does with light. Both are shares of it.
typedef struct response {
    lr_values mirrored, scattered;
} response;

static bool has(const lr_surface *surface, lr_layer layer) { return surface->structure->layers & layer; }

// From what its two kinds of matter would mirror. Whatever the dielectric does not, enters it.
static response respond(const lr_surface *surface, const lr_matter *m, lr_values dielectric, lr_values metal)
{
    lr_builder *b = surface->b;
    dielectric = lr_scaled3(b, dielectric, m->specular);
    if (has(surface, LR_LAYER_IRIDESCENCE)) {
        dielectric = lr_mix3(b, dielectric, m->film_on_dielectric, lr_splat(m->iridescence));
        metal = lr_mix3(b, metal, m->film_on_metal, lr_splat(m->iridescence));
    }
    lr_value enters = lr_times(b, lr_one_minus(b, lr_reduce3(b, LR_OP_MAX, dielectric)), lr_one_minus(b, m->metallic));
    return (response){lr_mix3(b, dielectric, metal, lr_splat(m->metallic)), lr_scaled3(b, m->color, enters)};
}

static lr_values product(lr_builder *b, lr_values x, lr_values y) { return lr_each3(b, LR_OP_MULTIPLY, x, y); }
static lr_values sum_of(lr_builder *b, lr_values x, lr_values y) { return lr_each3(b, LR_OP_ADD, x, y); }

// The light that each part of the material sends to the eye, before the parts above it take their shares.
typedef struct parts {
    lr_values base, sheen, coat;
} parts;

static lr_value share_scattered(const lr_surface *surface, const lr_matter *m)
{
    lr_builder *b = surface->b;
    return has(surface, LR_LAYER_TRANSMISSION) ? lr_one_minus(b, m->transmission) : lr_emit_constant(b, 1);
}

static void add_light(const lr_surface *surface, const lr_matter *m, int n, parts *sum)
{
    lr_builder *b = surface->b;
    const lr_arrival light = lr_light_arrival(surface, n, m->position);
    lr_values color = lr_expose(b, lr_read_color(b, light.light, offsetof(lr_light, diffuse)));
    color = lr_scaled3(b, color, light.direct);
    lr_values halfway = lr_unit3(b, sum_of(b, light.direction, m->view));
    lr_value cosine = lr_saturate(b, lr_dot3(b, m->view, halfway));
    const response r = respond(surface, m, lr_fresnel(b, m->reflectance, cosine), lr_fresnel(b, m->color, cosine));
    lr_value incidence = lr_saturate(b, lr_dot3(b, m->facets.normal, light.direction));
    lr_value lobe =
        lr_highlight_lobe(b, &m->facets, m->view, light.direction, has(surface, LR_LAYER_ANISOTROPY) ? m : NULL);
    lr_values base = lr_add_scaled3(b, lr_scaled3(b, r.mirrored, lobe), r.scattered,
                                    lr_times(b, incidence, share_scattered(surface, m)));
    sum->base = sum_of(b, product(b, base, color), sum->base);
    if (has(surface, LR_LAYER_SHEEN))
        sum->sheen = lr_add_scaled3(b, sum->sheen, color, lr_sheen_lobe(b, m, light.direction));
    if (!has(surface, LR_LAYER_CLEARCOAT)) return;
    lobe = lr_highlight_lobe(b, &m->coat_facets, m->view, light.direction, NULL);
    sum->coat = lr_add_scaled3(b, sum->coat, color,
                               lr_times(b, lobe, lr_fresnel(b, lr_constants(b, 0.04f, 0, 0, 0), cosine).at[0]));
}

// A rough surface mirrors from nearer its normal than a smooth one.
static lr_values mirror(const lr_surface *surface, lr_values view, lr_values normal, lr_value roughness)
{
    lr_builder *b = surface->b;
    lr_value alpha2 = lr_square(b, lr_square(b, roughness)), smooth = lr_one_minus(b, alpha2);
    lr_value outwards = lr_plus(b, lr_times(b, lr_dot3(b, normal, view), lr_affine(b, smooth, 2, 0)), alpha2);
    lr_values ray = lr_add_scaled3(b, lr_scaled3(b, normal, outwards), view, lr_affine(b, smooth, -1, 0));
    return lr_radiance_from(surface, ray, alpha2);
}

// Grooves mirror as if their normal leaned towards the eye (McAuley, "Rendering the World of Far Cry 4", 2015).
static lr_values bent_normal(lr_builder *b, const lr_matter *m)
{
    lr_values leaning = lr_unit3(b, lr_cross3(b, lr_cross3(b, m->across, m->view), m->across));
    lr_value share = lr_one_minus(b, lr_times(b, m->anisotropy, lr_one_minus(b, m->facets.roughness)));
    return lr_unit3(b, lr_mix3(b, leaning, m->facets.normal, lr_splat(lr_square(b, lr_square(b, share)))));
}

static lr_value openness(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    int unit = lr_unit_with_role(surface->structure, LR_ROLE_OCCLUSION);
    lr_value open = lr_square(b, lr_unoccluded_share(surface));
    if (unit < 0) return open;
    lr_value strength = lr_read_float(b, lr_setting_fields(LR_SETTING_TEXTURE, unit), offsetof(lr_texture, strength));
    lr_value baked = lr_mix(b, lr_emit_constant(b, 1), surface->texels[unit].at[0], strength);
    // Both find the same hollows, so their product would be too dark.
    return lr_is_constant(b, open, 1) ? baked : lr_emit2(b, LR_OP_MIN, baked, open);
}

static lr_value coat_share(lr_builder *b, const lr_matter *m)
{
    return lr_mirrored_share(b, &m->coat_facets, lr_constants(b, 0.04f, 0, 0, 0)).at[0];
}

static parts reflect_surroundings(const lr_surface *surface, const lr_matter *m)
{
    lr_builder *b = surface->b;
    const lr_structure *s = surface->structure;
    // A scene's own lights leave only a faint fill of the studio that stands in for them.
    lr_value open =
        lr_affine(b, openness(surface), (s->lights_on || s->further_lights) && !s->view.has_surroundings ? 0.2f : 1, 0);
    const response r = respond(surface, m, lr_mirrored_share(b, &m->facets, m->reflectance),
                               lr_mirrored_share(b, &m->facets, m->color));
    lr_values normal = has(surface, LR_LAYER_ANISOTROPY) ? bent_normal(b, m) : m->facets.normal;
    lr_values even = lr_irradiance_at(surface, m->facets.normal);
    lr_values base = product(b, r.mirrored, mirror(surface, m->view, normal, m->facets.roughness));
    base = sum_of(b, product(b, r.scattered, lr_scaled3(b, even, share_scattered(surface, m))), base);
    parts sum = {.base = lr_scaled3(b, base, open)};
    if (has(surface, LR_LAYER_TRANSMISSION))
        sum.base =
            lr_add_scaled3(b, sum.base, product(b, r.scattered, lr_transmitted_light(surface, m)), m->transmission);
    if (has(surface, LR_LAYER_SHEEN)) sum.sheen = lr_scaled3(b, even, lr_times(b, lr_sheen_share(b, m), open));
    if (has(surface, LR_LAYER_CLEARCOAT))
        sum.coat = lr_scaled3(b, mirror(surface, m->view, m->coat_facets.normal, m->coat_facets.roughness),
                              lr_times(b, coat_share(b, m), open));
    return sum;
}

static lr_values light_matter(const lr_surface *surface, const lr_matter *m)
{
    lr_builder *b = surface->b;
    parts sum = reflect_surroundings(surface, m);
    for (int n = 0; n < LR_MAX_LIGHTS + surface->structure->further_lights; n++)
        if (n >= LR_MAX_LIGHTS || surface->structure->lights_on >> n & 1) add_light(surface, m, n, &sum);
    lr_values light = sum.base;
    if (has(surface, LR_LAYER_SHEEN)) {
        lr_value caught = lr_times(b, lr_reduce3(b, LR_OP_MAX, m->sheen_color), lr_sheen_share(b, m));
        light = lr_add_scaled3(b, product(b, sum.sheen, m->sheen_color), light, lr_one_minus(b, caught));
    }
    light = sum_of(b, lr_expose(b, m->glow), light);
    if (!has(surface, LR_LAYER_CLEARCOAT)) return light;
    lr_value passes = lr_one_minus(b, lr_times(b, coat_share(b, m), m->clearcoat));
    return lr_add_scaled3(b, lr_scaled3(b, sum.coat, m->clearcoat), light, passes);
}

// A highlight on a faint pane is still bright, since tone mapping applies to what the alpha leaves of it. A colour past
// 1 cannot be blended, so its excess moves into the alpha.
static lr_values tone_map_blended(const lr_surface *surface, lr_values light, lr_value *alpha)
{
    lr_builder *b = surface->b;
    lr_value share = lr_at_least(b, *alpha, 1e-3f);
    if (surface->structure->alpha_compare) { // The alpha of a cut-out must stay as it is.
        const lr_fields test = lr_setting_fields(LR_SETTING_ALPHA_TEST, 0);
        share = lr_emit_select(b, lr_read_float(b, test, offsetof(lr_alpha_test, reference)), lr_emit_constant(b, 1),
                               share);
    }
    light = lr_tone_map(b, &surface->structure->view, light, share);
    const lr_value excess =
        lr_emit2(b, LR_OP_MIN, lr_at_least(b, lr_reduce3(b, LR_OP_MAX, light), 1), lr_reciprocal(b, share));
    *alpha = lr_times(b, *alpha, excess);
    return lr_scaled3(b, light, lr_reciprocal(b, excess));
}

lr_values lr_physical_color(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    const lr_structure *s = surface->structure;
    lr_values color = lr_base_color(surface);
    lr_value alpha = lr_saturate(b, color.at[3]);
    if (s->surrounded) {
        const lr_matter m = lr_describe_matter(surface, color);
        const lr_values light = light_matter(surface, &m);
        color = s->alpha_scales && !s->opaque ? tone_map_blended(surface, light, &alpha)
                                              : lr_tone_map(b, &s->view, light, lr_emit_constant(b, 1));
    }
    color.at[3] = alpha;
    return color;
}
