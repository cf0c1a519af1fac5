// Light from all around, tone mapping, linear blending, and the layers of a PBR material.
#include "image/radiance.h"
#include "math/vector.h"
#include "support/fixture.h"

enum { SIDE = 48, MIDDLE = SIDE / 2 };

static const lr_color white = {1, 1, 1, 1};

static lr_color even_light(void *level, double s, double t)
{
    (void)s, (void)t;
    const float grey = *(const float *)level;
    return (lr_color){grey, grey, grey, 1};
}

// Each direction has its own colour: half of itself, plus a half.
static lr_color compass(void *user, double s, double t)
{
    (void)user;
    const double azimuth = 2 * LR_PI * (0.5 - s), level = sin(LR_PI * t);
    return (lr_color){(float)(1 + level * cos(azimuth)) / 2, (float)(1 + level * sin(azimuth)) / 2,
                      (float)(1 - cos(LR_PI * t)) / 2, 1};
}

static lr_image *panorama(lr_context *context, int width, lr_color_fn paint, float level)
{
    lr_image *image = lr_image_create(context, width, width / 2, LR_PIXELS_RGB_FLOAT, NULL);
    assert_true(lr_image_fill(image, paint, &level));
    return image;
}

// From 5 along -y, without tone mapping. A ball with a radius of 1 about fills it.
static lr_render_desc desc_under(const fixture *f, lr_image *environment)
{
    lr_render_desc desc = lr_default_render_desc();
    desc.backend = f->backend_kind;
    desc.width = desc.height = SIDE;
    desc.viewpoint.eye = (lr_vec3){0, -5, 0};
    desc.viewpoint.fov = 24;
    desc.environment_image = environment;
    desc.tone_mapping = LR_TONE_MAPPING_NONE;
    desc.background = (lr_color){0, 0, 0, 1};
    return desc;
}

static lr_state *add_ball(const fixture *f, lr_color color, float metallic, float roughness)
{
    lr_state *state = lr_node_state(lr_add_child(f->root, lr_sphere_create(f->context, 1, 96, 48)));
    assert_true(
        lr_state_set_pbr_material(state, &(lr_pbr_material){color, .metallic = metallic, .roughness = roughness}));
    return state;
}

// A square that faces the eye.
static lr_state *add_wall(const fixture *f, float half, double y, lr_pbr_material material)
{
    lr_node *square = square_node(f->context, half);
    lr_transform_set_rotation(add_at(f->root, square, 0, y, 0), lr_quat_from_axis((lr_vec3){1, 0, 0}, 90));
    assert_true(lr_state_set_pbr_material(lr_node_state(square), &material));
    return lr_node_state(square);
}

static lr_image *render(const fixture *f, const lr_render_desc *desc)
{
    lr_error error;
    lr_image *image = lr_render(f->root, desc, &error);
    if (!image) fail_msg("%s", error.message);
    return image;
}

static lr_vec3 light_at(lr_image *image, int x, int y)
{
    const lr_color color = lr_image_color_at(image, x, y);
    return (lr_vec3){lr_srgb_to_linear(color.r), lr_srgb_to_linear(color.g), lr_srgb_to_linear(color.b)};
}

static lr_vec3 middle_of(const fixture *f, const lr_render_desc *desc)
{
    return light_at(render(f, desc), MIDDLE, MIDDLE);
}

#define assert_light(actual, x, y, z, tolerance) assert_near(lr_distance(actual, (lr_vec3){x, y, z}), 0, tolerance)

static lr_vec3 ray_through(const lr_render_desc *desc, int x, int y)
{
    const lr_vec3 point = lr_viewpoint_unproject(desc->viewpoint, SIDE, SIDE, (lr_vec3){x + 0.5, y + 0.5, 1});
    return lr_normalize(lr_subtract(point, desc->viewpoint.eye));
}

// The exposure leaves room to see too much light, as well as too little.
static void assert_invisible_in_furnace(lr_renderer *renderer, lr_render_desc desc)
{
    desc.exposure = -1;
    desc.show_environment = true;
    lr_image *image = lr_renderer_picture(renderer, &desc, NULL);
    for (int i = 0; i < SIDE * SIDE; i++) assert_light(lr_scale(light_at(image, i % SIDE, i / SIDE), 2), 1, 1, 1, 0.03);
    lr_release(image);
}

static void white_balls_vanish_in_a_white_furnace(void **state)
{
    const fixture *f = *state;
    lr_state *ball = add_ball(f, white, 0, 0);
    const lr_render_desc desc = desc_under(f, panorama(f->context, 8, even_light, 1));
    lr_renderer *renderer = lr_renderer_create(f->root, &desc, NULL);
    for (int metal = 0; metal <= 4; metal++)
        for (int rough = 0; rough <= 5; rough++) {
            lr_state_set_pbr_material(
                ball, &(lr_pbr_material){white, .metallic = (float)metal / 4, .roughness = (float)rough / 5});
            assert_invisible_in_furnace(renderer, desc);
        }
    lr_state_set_pbr_material(ball, &(lr_pbr_material){white, .metallic = 0.3f, .roughness = 0.4f});
    lr_pbr_layers layers = lr_default_pbr_layers();
    layers.ior = 2.4f;
    layers.specular = layers.transmission = layers.thickness = layers.anisotropy = layers.dispersion = 0.7f;
    layers.clearcoat = layers.clearcoat_roughness = layers.sheen_roughness = 0.6f;
    layers.sheen_color = white;
    assert_true(lr_state_set_pbr_layers(ball, &layers));
    assert_invisible_in_furnace(renderer, desc);
    lr_release(renderer);
}

static void a_mirror_ball_shows_each_direction_in_its_place(void **state)
{
    const fixture *f = *state;
    add_ball(f, white, 1, 0);
    lr_render_desc desc = desc_under(f, panorama(f->context, 256, compass, 0));
    desc.show_environment = true;
    const lr_vec3 eyes[] = {{0, -5, 0}, {3, 0, 4}, {-2.4, 3.2, -3}};
    for (size_t view = 0; view < LR_COUNT_OF(eyes); view++) {
        const lr_vec3 eye = desc.viewpoint.eye = eyes[view];
        desc.environment_rotation = 70.0 * (double)view;
        const lr_mat4 turn = lr_mat4_rotation((lr_vec3){0, 0, 1}, -desc.environment_rotation);
        lr_image *image = render(f, &desc);
        for (int i = 0; i < SIDE * SIDE; i++) {
            lr_vec3 way = ray_through(&desc, i % SIDE, i / SIDE);
            const double along = -lr_dot(eye, way), inside = 1 - (lr_dot(eye, eye) - along * along);
            if (fabs(inside) < 0.05) continue;
            const lr_vec3 normal = lr_add(eye, lr_scale(way, along - sqrt(fabs(inside))));
            if (inside > 0) way = lr_subtract(way, lr_scale(normal, 2 * lr_dot(way, normal)));
            way = lr_mat4_direction(turn, way);
            assert_light(light_at(image, i % SIDE, i / SIDE), (1 + way.x) / 2, (1 + way.y) / 2, (1 + way.z) / 2, 0.015);
        }
    }
}

// Against the sum over the whole sphere, for a light of one pixel near a pole, at the seam, and in the open. A level
// places it only to within one of its own pixels, which moves up to a quarter of the light.
static void prefiltering_follows_the_lobe(void **state)
{
    enum { WIDTH = 256, STEPS = 2000 };
    static const int places[][2] = {{70, 120}, {0, 64}, {150, 40}};
    for (size_t i = 0; i < LR_COUNT_OF(places); i++) {
        lr_image *image = lr_image_create(*state, WIDTH, WIDTH / 2, LR_PIXELS_FLOAT, NULL);
        ((float *)lr_image_edit(image))[places[i][1] * WIDTH + places[i][0]] = 1e4f;
        const double azimuth = lr_azimuth_of_column(places[i][0], WIDTH),
                     height = lr_elevation_of_row(places[i][1], WIDTH / 2);
        const double power = 1e4 * cos(height) * pow(2 * LR_PI / WIDTH, 2);
        lr_radiance radiance;
        assert_true(lr_prefilter_panorama(image, &radiance));
        for (int level = 1; level <= radiance.last_level; level++) {
            const double alpha2 = ldexp(1, 2 * (level - radiance.last_level));
            const lr_image_level *blurred = &radiance.map->levels[level];
            double total = 0, error = 0, all = 0;
            for (int step = 0; step < STEPS; step++)
                total += 2 * LR_PI / STEPS * (step + 0.5) / STEPS /
                         pow(alpha2 + (1 - alpha2) * (1 - (step + 0.5) / STEPS) / 2, 2);
            for (int y = 0; y < blurred->height; y++)
                for (int x = 0; x < blurred->width; x++) {
                    const double own = lr_elevation_of_row(y, blurred->height);
                    const double cosine =
                        sin(own) * sin(height) +
                        cos(own) * cos(height) * cos(lr_azimuth_of_column(x, blurred->width) - azimuth);
                    const double right =
                        power * fmax(cosine, 0) / pow(alpha2 + (1 - alpha2) * (1 - cosine) / 2, 2) / total;
                    error += cos(own) * fabs(((const float *)blurred->pixels)[y * blurred->width + x] - right);
                    all += cos(own) * right;
                }
            assert_near(error / all, 0, 0.3);
        }
    }
}

// A light that grows evenly along an axis gives a matt surface two thirds of that slope.
static void an_environment_lights_any_material_in_place_of_the_headlight(void **state)
{
    const fixture *f = *state;
    lr_state *ball = add_ball(f, white, 0, 1);
    lr_render_desc desc = desc_under(f, panorama(f->context, 64, compass, 0));
    desc.viewpoint.fov = 2;
    assert_light(middle_of(f, &desc), 0.5, 0.5 - 1.0 / 3, 0.5, 0.015);
    lr_material grey = lr_default_material();
    grey.diffuse = (lr_color){0.735f, 0.735f, 0.735f, 1};
    lr_state_set_material(ball, &grey);
    assert_light(middle_of(f, &desc), 0.25, 0.25 - 1.0 / 6, 0.25, 0.01);
    lr_image_fill(desc.environment_image, even_light, &(float){0.5f});
    desc.environment_intensity = 3;
    assert_light(middle_of(f, &desc), 0.75, 0.75, 0.75, 0.02);
    lr_state_enable(ball, LR_MODE_LIGHTING, false);
    assert_light(middle_of(f, &desc), 0.5, 0.5, 0.5, 0.01);
}

static void a_renderer_follows_its_environment(void **state)
{
    const fixture *f = *state;
    add_ball(f, white, 1, 0.5f);
    lr_render_desc desc = desc_under(f, panorama(f->context, 8, even_light, 0.25f));
    lr_renderer *renderer = lr_renderer_create(f->root, &desc, NULL);
    assert_true(lr_renderer_draw(renderer, &desc, NULL) && !lr_renderer_needs_frame(renderer));
    lr_image_fill(desc.environment_image, even_light, &(float){0.5f});
    assert_true(lr_renderer_needs_frame(renderer));
    assert_light(light_at(lr_renderer_picture(renderer, &desc, NULL), MIDDLE, MIDDLE), 0.5, 0.5, 0.5, 0.01);

    desc.environment_image = lr_image_create(f->context, 1, 1, LR_PIXELS_RGB, (uint8_t[]){188, 0, 255});
    desc.show_environment = true;
    lr_image *image = lr_renderer_picture(renderer, &desc, NULL);
    assert_light(light_at(image, MIDDLE, MIDDLE), 0.5, 0, 1, 0.01);
    assert_light(light_at(image, 0, 0), 0.5, 0, 1, 0.01);

    desc.environment_image = NULL;
    desc.environment = LR_ENVIRONMENT_SKY;
    image = lr_renderer_picture(renderer, &desc, NULL);
    assert_true(light_at(image, 0, SIDE - 1).z > 1.5 * light_at(image, 0, SIDE - 1).x && light_at(image, 0, 0).z < 0.2);

    lr_error error;
    desc.environment_image = lr_image_create_target(f->context, 4, 2, LR_PIXELS_RGB);
    assert_null(lr_renderer_picture(renderer, &desc, &error));
    assert_contains(error.message, "no pixels");
    lr_release(renderer);
}

// The figures follow from Khronos's formula.
static void tone_mapping_keeps_base_colours_and_eases_highlights(void **state)
{
    const fixture *f = *state;
    lr_state *wall = add_wall(f, 2, 0, (lr_pbr_material){{0, 0, 0, 1}, {0.54f, 0.24f, 0.14f, 1}, .opaque = true});
    lr_render_desc desc = desc_under(f, panorama(f->context, 8, even_light, 0));
    desc.tone_mapping = LR_TONE_MAPPING_NEUTRAL;
    assert_light(middle_of(f, &desc), 0.5, 0.2, 0.1, 0.006);
    desc.exposure = 3;
    assert_light(middle_of(f, &desc), 0.985, 0.615, 0.492, 0.01);
    desc.exposure = -2;
    assert_light(middle_of(f, &desc), 0.1077, 0.0327, 0.0077, 0.002);
    lr_state_set_pbr_material(wall, &(lr_pbr_material){{1, 0.5f, 0.02f, 1}, .unlit = true});
    assert_light(middle_of(f, &desc), 1, 0.5, 0.02, 0.006);
}

static void only_physical_materials_blend_in_linear_light(void **state)
{
    const fixture *f = *state;
    lr_state *wall = add_wall(f, 0.5f, 0, (lr_pbr_material){{1, 0, 0, 0.5f}, .unlit = true});
    lr_state *classic = add_wall(f, 5, 1, lr_default_pbr_material());
    lr_state_set_color(classic, (lr_color){0, 1, 0, 0.5f});
    assert_true(lr_state_enable(classic, LR_MODE_LIGHTING, false) && lr_state_set_transparent(classic) &&
                lr_state_set_transparent(wall));
    lr_render_desc desc = desc_under(f, NULL);
    desc.background = (lr_color){0, 0, 1, 1};
    for (desc.samples = 1; desc.samples <= 4; desc.samples += 3) {
        lr_image *image = render(f, &desc);
        assert_light(light_at(image, 1, 1), 0, 0.214, 0.214, 0.006);
        assert_light(light_at(image, MIDDLE, MIDDLE), 0.5, 0.107, 0.107, 0.008);
    }
}

// Over black, a tenth of some light must show as that light does at a tenth of the exposure.
static void a_faint_pane_keeps_its_highlights(void **state)
{
    const fixture *f = *state;
    lr_pbr_material glowing = {{0, 0, 0, 0.1f}, {1, 0.5f, 0.25f, 1}, .metallic = 1};
    assert_true(lr_state_set_transparent(add_wall(f, 2, 0, glowing)));
    lr_render_desc desc = desc_under(f, panorama(f->context, 8, even_light, 0));
    desc.exposure = 2;
    assert_light(middle_of(f, &desc), 0.4, 0.2, 0.1, 0.006);
    desc.exposure = 4;
    assert_light(middle_of(f, &desc), 1, 0.8, 0.4, 0.01);
    desc.tone_mapping = LR_TONE_MAPPING_NEUTRAL;
    assert_light(middle_of(f, &desc), 0.946, 0.515, 0.298, 0.012);
}

static void glass_shows_what_is_behind_it(void **state)
{
    const fixture *f = *state;
    lr_state *glass = add_ball(f, white, 0, 0);
    lr_node *card = unlit(lr_box_create(f->context, (lr_vec3){9, 0.1, 9}), (lr_color){0.735f, 0, 0, 1});
    add_at(f->root, card, 4.5, 4, 0);
    lr_pbr_layers layers = lr_default_pbr_layers();
    layers.transmission = 1;
    layers.specular = 0;
    lr_state_set_pbr_layers(glass, &layers);
    lr_render_desc desc = desc_under(f, panorama(f->context, 8, even_light, 1));
    desc.background = (lr_color){0.2f, 0.2f, 0.735f, 1};
    desc.tone_mapping = LR_TONE_MAPPING_NEUTRAL;
    lr_image *image = render(f, &desc);
    assert_light(light_at(image, MIDDLE + 2, MIDDLE), 0.5, 0, 0, 0.008);
    assert_light(light_at(image, MIDDLE - 3, MIDDLE), 0.033, 0.033, 0.5, 0.008);

    // Rays that go far enough through a lens cross over.
    layers.thickness = layers.attenuation_distance = 6;
    layers.attenuation_color.r = 0.5f;
    layers.ior = 3;
    lr_state_set_pbr_layers(glass, &layers);
    assert_light(light_at(render(f, &desc), MIDDLE - 6, MIDDLE), 0.25, 0, 0, 0.008);

    layers.thickness = 0;
    lr_state_set_pbr_layers(glass, &layers);
    lr_state_set_pbr_material(glass, &(lr_pbr_material){white, .roughness = 0.6f});
    const lr_vec3 frosted = light_at(render(f, &desc), MIDDLE + 2, MIDDLE);
    assert_true(frosted.x > 0.25 && frosted.z > 0.1);
}

static void layers_change_what_is_mirrored(void **state)
{
    const fixture *f = *state;
    lr_state *ball = add_ball(f, (lr_color){0, 0, 0, 1}, 0, 0);
    lr_render_desc desc = desc_under(f, panorama(f->context, 8, even_light, 1));
    desc.viewpoint.fov = 2;
    assert_light(middle_of(f, &desc), 0.04, 0.04, 0.04, 0.002);
    lr_texture yellow = lr_default_texture(lr_image_create(f->context, 1, 1, LR_PIXELS_RGB, (uint8_t[]){255, 255, 0}));
    yellow.role = LR_ROLE_SPECULAR_COLOR;
    lr_state_set_texture(ball, 0, &yellow);
    assert_light(middle_of(f, &desc), 0.04, 0.04, 0, 0.002);
    lr_state_unset(ball, LR_SETTING_TEXTURE, 0);
    lr_pbr_layers layers = lr_default_pbr_layers();
    layers.ior = 3;
    layers.specular = 0.5f;
    layers.specular_color = (lr_color){2, 1, 0, 1};
    lr_state_set_pbr_layers(ball, &layers);
    assert_light(middle_of(f, &desc), 0.25, 0.125, 0, 0.004);
    layers.specular = 0;
    layers.clearcoat = 0.5f;
    lr_state_set_pbr_layers(ball, &layers);
    assert_light(middle_of(f, &desc), 0.02, 0.02, 0.02, 0.002);

    // A film of a quarter of a wave, with the root of the glass's index, is a lens's coating for that colour.
    layers = lr_default_pbr_layers();
    layers.iridescence = 1;
    layers.iridescence_ior = sqrtf(1.5f);
    layers.thickest_film = 550 / (4 * layers.iridescence_ior);
    lr_state_set_pbr_layers(ball, &layers);
    assert_near(middle_of(f, &desc).y, 0, 0.003);
    layers.thickest_film *= 2;
    lr_state_set_pbr_layers(ball, &layers);
    assert_near(middle_of(f, &desc).y, 0.04, 0.004);

    layers = lr_default_pbr_layers();
    layers.specular = 0;
    layers.sheen_color.g = 1;
    layers.sheen_roughness = 0.4f;
    lr_state_set_pbr_layers(ball, &layers);
    desc.viewpoint.fov = 24;
    lr_image *image = render(f, &desc);
    assert_true(light_at(image, 2, MIDDLE).y > 5 * light_at(image, MIDDLE, MIDDLE).y &&
                light_at(image, 2, MIDDLE).x == 0);
}

static void anisotropy_stretches_a_highlight_along_its_direction(void **state)
{
    const fixture *f = *state;
    lr_state *wall = add_wall(f, 2, 0, (lr_pbr_material){white, .metallic = 1, .roughness = 0.2f});
    lr_light_desc lamp = lr_default_light_desc();
    lamp.light.position = (lr_vec4){0, -2, 0, 1};
    lamp.light.diffuse = (lr_color){0.05f, 0.05f, 0.05f, 1};
    lr_add_child(f->root, lr_light_create(f->context, &lamp));
    const lr_render_desc desc = desc_under(f, panorama(f->context, 8, even_light, 0));
    lr_pbr_layers layers = lr_default_pbr_layers();
    layers.anisotropy = 0.7f;
    layers.anisotropy_rotation = 45;
    lr_state_set_pbr_layers(wall, &layers);
    lr_image *image = render(f, &desc);
    assert_true(light_at(image, MIDDLE + 10, MIDDLE + 10).x > 0.1 + 20 * light_at(image, MIDDLE + 10, MIDDLE - 11).x);
}

static bool draw_glass_under_a_sky(lr_context *context, void *user)
{
    (void)user;
    lr_node *ball = lr_sphere_create(context, 1, 4, 2);
    lr_pbr_layers layers = lr_default_pbr_layers();
    layers.transmission = 1;
    lr_render_desc desc = lr_default_render_desc();
    desc.backend = LR_BACKEND_CPU;
    desc.width = desc.height = 8;
    desc.show_environment = true;
    return (desc.environment_image = lr_image_create(context, 2, 1, LR_PIXELS_FLOAT, NULL)) &&
           lr_state_set_pbr_material(lr_node_state(ball), NULL) &&
           lr_state_set_pbr_layers(lr_node_state(ball), &layers) && lr_render(ball, &desc, NULL);
}

static void every_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(draw_glass_under_a_sky, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_BACKENDS(white_balls_vanish_in_a_white_furnace),
        ON_BOTH_BACKENDS(a_mirror_ball_shows_each_direction_in_its_place),
        CONTEXT_TEST(prefiltering_follows_the_lobe),
        ON_BOTH_BACKENDS(an_environment_lights_any_material_in_place_of_the_headlight),
        ON_BOTH_BACKENDS(a_renderer_follows_its_environment),
        ON_BOTH_BACKENDS(tone_mapping_keeps_base_colours_and_eases_highlights),
        ON_BOTH_BACKENDS(only_physical_materials_blend_in_linear_light),
        ON_BOTH_BACKENDS(a_faint_pane_keeps_its_highlights),
        ON_BOTH_BACKENDS(glass_shows_what_is_behind_it),
        ON_BOTH_BACKENDS(layers_change_what_is_mirrored),
        ON_BOTH_BACKENDS(anisotropy_stretches_a_highlight_along_its_direction),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
