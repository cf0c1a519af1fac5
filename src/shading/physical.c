// glTF's metallic-roughness material (glTF 2.0, appendix B), in linear light, in a built-in studio that turns with the
// eye. A light whose diffuse colour is 1 makes a matt white surface that faces it white.
#include "shading/surface.h"

#define FIELD(name) lr_read_float(b, lr_material_fields(LR_SETTING_PBR, false), offsetof(lr_pbr_material, name))
#define COLOR(name) lr_read_color(b, lr_material_fields(LR_SETTING_PBR, false), offsetof(lr_pbr_material, name))

typedef struct material {
    lr_values diffuse, reflectance; // The second is for light that falls straight on.
    lr_values normal, view;
    lr_value roughness, facing; // The second is the cosine between the normal and the view.
} material;

static lr_values to_linear(lr_builder *b, lr_values color)
{
    for (int i = 0; i < 3; i++) {
        lr_value x = color.at[i], base = lr_affine(b, x, 1 / 1.055f, 0.055f / 1.055f);
        lr_value curve = lr_emit2(b, LR_OP_POWER, base, lr_emit_constant(b, 2.4f));
        lr_value dark = lr_below(b, x, lr_emit_constant(b, 0.04045f));
        color.at[i] = lr_emit_select(b, dark, lr_affine(b, x, 1 / 12.92f, 0), curve);
    }
    return color;
}

static lr_values to_srgb(lr_builder *b, lr_values color)
{
    for (int i = 0; i < 3; i++) {
        lr_value x = color.at[i], curve = lr_affine(b, lr_power(b, x, lr_emit_constant(b, 1 / 2.4f)), 1.055f, -0.055f);
        lr_value dark = lr_below(b, x, lr_emit_constant(b, 0.0031308f));
        color.at[i] = lr_emit_select(b, dark, lr_affine(b, x, 12.92f, 0), curve);
    }
    return color;
}

static lr_values map_or_white(const lr_surface *surface, lr_texture_role role)
{
    int unit = lr_unit_with_role(surface->structure, role);
    return unit < 0 ? lr_constants(surface->b, 1, 1, 1, 1) : surface->texels[unit];
}

static lr_values linear_map(const lr_surface *surface, lr_texture_role role)
{
    int unit = lr_unit_with_role(surface->structure, role);
    lr_values texel = map_or_white(surface, role);
    return unit < 0 || surface->structure->units[unit].srgb ? texel : to_linear(surface->b, texel);
}

static material describe(const lr_surface *surface, lr_values base, lr_values position)
{
    lr_builder *b = surface->b;
    lr_values map = map_or_white(surface, LR_ROLE_METALLIC_ROUGHNESS);
    lr_value metallic = lr_times(b, map.at[2], FIELD(metallic));
    material m;
    m.diffuse = lr_scaled3(b, base, lr_one_minus(b, metallic));
    m.reflectance = lr_mix3(b, lr_splat(lr_emit_constant(b, 0.04f)), base, lr_splat(metallic));
    m.roughness = lr_at_least(b, lr_times(b, map.at[1], FIELD(roughness)), 0.06f);
    m.normal = lr_pixel_normal(surface);
    if (surface->structure->two_sided)
        m.normal = lr_scaled3(b, m.normal, lr_affine(b, lr_emit_input(b, LR_OP_FACING, LR_RATE_PIXEL, 0, 0), 2, -1));
    m.view = lr_scaled3(b, position, lr_affine(b, lr_inverse_root(b, lr_dot3(b, position, position)), -1, 0));
    m.facing = lr_at_least(b, lr_dot3(b, m.normal, m.view), 0.001f);
    return m;
}

static lr_value square(lr_builder *b, lr_value x) { return lr_times(b, x, x); }

// What a light of 1 from `direction` sends to the eye: Trowbridge and Reitz's distribution, Hammon's fit (2017) of
// Smith's visibility, and Schlick's Fresnel term.
static lr_values reflect_light(lr_builder *b, const material *m, lr_values direction)
{
    lr_values halfway = lr_unit3(b, lr_each3(b, LR_OP_ADD, direction, m->view));
    lr_value incidence = lr_saturate(b, lr_dot3(b, m->normal, direction));
    lr_value alignment = square(b, lr_saturate(b, lr_dot3(b, m->normal, halfway)));
    lr_value alpha = square(b, m->roughness), alpha2 = square(b, alpha);
    lr_value spread = square(b, lr_plus(b, lr_times(b, alignment, alpha2), lr_one_minus(b, alignment)));
    lr_value smooth = lr_affine(b, lr_times(b, incidence, m->facing), 2, 0);
    lr_value masking = lr_mix(b, smooth, lr_plus(b, incidence, m->facing), alpha);
    lr_value lobe = lr_over(b, lr_affine(b, alpha2, 0.5f, 0), lr_times(b, spread, masking));

    lr_value grazing = lr_one_minus(b, lr_saturate(b, lr_dot3(b, m->view, halfway)));
    grazing = lr_times(b, square(b, square(b, grazing)), grazing);
    lr_values fresnel = lr_mix3(b, m->reflectance, lr_constants(b, 1, 1, 1, 1), lr_splat(grazing));
    return lr_scaled3(b, lr_mix3(b, m->diffuse, lr_splat(lobe), fresnel), incidence);
}

// The studio is a bright ceiling over a dim floor, and a soft box. `blur` runs from 0, a mirror, to 1, matt.
static lr_values studio(lr_builder *b, lr_values direction, lr_value blur)
{
    lr_value height = lr_over(b, direction.at[1], lr_affine(b, blur, 1.8f, 0.2f));
    lr_values sky = lr_splat(lr_saturate(b, lr_affine(b, height, 1, 0.5f)));
    lr_values light = lr_mix3(b, lr_constants(b, 0.17f, 0.16f, 0.15f, 0), lr_constants(b, 0.52f, 0.54f, 0.58f, 0), sky);

    // A spherical Gaussian, which dims as it widens.
    lr_value sharpness = lr_reciprocal(b, lr_affine(b, square(b, blur), 0.42f, 0.05f));
    lr_value off_axis = lr_affine(b, lr_dot3(b, direction, lr_constants(b, 0.74f, 0.30f, 0.60f, 0)), 1, -1);
    lr_value box = lr_times(b, lr_emit1(b, LR_OP_EXP2, lr_times(b, off_axis, sharpness)), sharpness);
    return lr_each3(b, LR_OP_ADD, light, lr_splat(lr_affine(b, box, 0.09f, 0)));
}

// With the fit of Karis, "Physically Based Shading on Mobile", 2014, for the share that the surface mirrors.
static lr_values reflect_studio(lr_builder *b, const material *m)
{
    lr_value gloss = lr_one_minus(b, m->roughness);
    lr_value edge =
        lr_emit2(b, LR_OP_MIN, square(b, gloss), lr_emit1(b, LR_OP_EXP2, lr_affine(b, m->facing, -9.28f, 0)));
    edge = lr_plus(b, lr_times(b, edge, gloss), lr_affine(b, m->roughness, -0.0275f, 0.0425f));
    lr_value scale = lr_plus(b, lr_affine(b, edge, -1.04f, 0), lr_affine(b, m->roughness, -0.572f, 1.04f));
    lr_value bias = lr_plus(b, lr_affine(b, edge, 1.04f, 0), lr_affine(b, m->roughness, 0.022f, -0.04f));
    lr_values mirrored = lr_add_scaled3(b, lr_splat(bias), m->reflectance, scale);

    lr_values ray = lr_reflect3(b, lr_scaled3(b, m->view, lr_emit_constant(b, -1)), m->normal);
    lr_values sum = lr_each3(b, LR_OP_MULTIPLY, mirrored, studio(b, ray, m->roughness));
    lr_values scattered = lr_each3(b, LR_OP_MULTIPLY, m->diffuse, studio(b, m->normal, lr_emit_constant(b, 1)));
    return lr_each3(b, LR_OP_ADD, sum, scattered);
}

static lr_value openness(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    int unit = lr_unit_with_role(surface->structure, LR_ROLE_OCCLUSION);
    lr_value one = lr_emit_constant(b, 1);
    if (unit < 0) return one;
    lr_value strength = lr_read_float(b, lr_setting_fields(LR_SETTING_TEXTURE, unit), offsetof(lr_texture, strength));
    return lr_mix(b, one, surface->texels[unit].at[0], strength);
}

static lr_values light_surface(const lr_surface *surface, lr_values base)
{
    lr_builder *b = surface->b;
    const lr_structure *s = surface->structure;
    lr_values position = lr_varying4(b, LR_OP_INTERPOLATE, surface->position);
    material m = describe(surface, base, position);

    // A scene's own lights replace the studio's lamp, and leave the rest of it as a faint fill.
    lr_values sum = lr_scaled3(b, reflect_studio(b, &m), lr_affine(b, openness(surface), s->lights_on ? 0.3f : 1, 0));
    if (!s->lights_on)
        sum = lr_add_scaled3(b, sum, reflect_light(b, &m, lr_unit3(b, lr_constants(b, -0.4f, 0.55f, 0.75f, 0))),
                             lr_emit_constant(b, 0.5f));
    for (int n = 0; n < LR_MAX_LIGHTS; n++) {
        if (!(s->lights_on >> n & 1)) continue;
        lr_arrival light = lr_light_arrival(surface, n, position);
        lr_values color = lr_read_color(b, light.light, offsetof(lr_light, diffuse));
        sum = lr_add_scaled3(b, sum, lr_each3(b, LR_OP_MULTIPLY, reflect_light(b, &m, light.direction), color),
                             light.direct);
    }
    if (!s->emissive) return sum;
    lr_values glow = linear_map(surface, LR_ROLE_EMISSIVE);
    return lr_each3(b, LR_OP_ADD, sum, lr_each3(b, LR_OP_MULTIPLY, glow, COLOR(emissive)));
}

lr_values lr_physical_color(const lr_surface *surface)
{
    lr_builder *b = surface->b;
    const lr_structure *s = surface->structure;
    lr_values factor = COLOR(base_color), white = lr_constants(b, 1, 1, 1, 1);
    lr_values tint =
        lr_varying4(b, s->flat ? LR_OP_FLAT : LR_OP_INTERPOLATE, lr_surface_attribute(surface, LR_COLOR, white));
    lr_values color = map_or_white(surface, LR_ROLE_COLOR);
    lr_value alpha = lr_times(b, color.at[3], lr_times(b, tint.at[3], factor.at[3]));
    if (!s->white) tint = lr_each3(b, LR_OP_MULTIPLY, tint, factor);
    color = lr_each3(b, LR_OP_MULTIPLY, linear_map(surface, LR_ROLE_COLOR), tint);
    color = to_srgb(b, s->lit ? light_surface(surface, color) : color);
    color.at[3] = alpha;
    return lr_saturate4(b, color);
}
