// Six physically based materials in a studio: gold, brushed steel, car paint, velvet, glass and a film of oil.
#include "support/example.h"

enum { SAMPLES = 6 };

static lr_color checks(void *user, double s, double t)
{
    (void)user;
    float grey = (s < 0.5) == (t < 0.5) ? 0.62f : 0.5f;
    return (lr_color){grey, grey, grey, 1};
}

static lr_node *dressed(lr_node *node, lr_color color, float metallic, float roughness)
{
    lr_pbr_material material = lr_default_pbr_material();
    material.base_color = color, material.metallic = metallic, material.roughness = roughness;
    lr_state_set_pbr_material(lr_node_state(node), &material);
    return node;
}

static lr_node *create_sample(lr_context *context, int number)
{
    lr_node *ball = lr_sphere_create(context, 1, 96, 48);
    lr_pbr_layers layers = lr_default_pbr_layers();
    switch (number) {
    case 0: dressed(ball, (lr_color){1, 0.77f, 0.34f, 1}, 1, 0.08f); break;
    case 1:
        dressed(ball, (lr_color){0.75f, 0.77f, 0.8f, 1}, 1, 0.25f);
        lr_generate_tangents(ball, 0);
        layers.anisotropy = 0.9f;
        break;
    case 2:
        dressed(ball, (lr_color){0.6f, 0.01f, 0.02f, 1}, 0.6f, 0.45f);
        layers.clearcoat = 1;
        break;
    case 3:
        dressed(ball, (lr_color){0.01f, 0.02f, 0.12f, 1}, 0, 0.9f);
        layers.sheen_color = (lr_color){0.3f, 0.5f, 1, 1}, layers.sheen_roughness = 0.45f;
        break;
    case 4:
        dressed(ball, (lr_color){1, 1, 1, 1}, 0, 0.03f);
        layers.transmission = 1, layers.thickness = 2;
        layers.attenuation_color = (lr_color){0.6f, 0.95f, 0.8f, 1}, layers.attenuation_distance = 1.5f;
        break;
    default:
        dressed(ball, (lr_color){0.55f, 0.55f, 0.55f, 1}, 1, 0.12f);
        layers.iridescence = 1, layers.iridescence_ior = 1.6f, layers.thickest_film = 420;
    }
    lr_state_set_pbr_layers(lr_node_state(ball), &layers);
    return ball;
}

int main(int argc, char **argv)
{
    static const example_option options[] = {
        {"--environment", "FILE", "an equirectangular picture, in place of the studio"}, {0}};
    example app = example_start(argc, argv, "materials under an environment", options);

    lr_light_desc sun = lr_default_light_desc();
    sun.light.position = (lr_vec4){-1, -0.7, 1.3, 0};
    sun.light.diffuse = (lr_color){0.8f, 0.75f, 0.66f, 1};
    sun.shadows = true;
    lr_node *scene = lr_light_create(app.context, &sun);

    lr_image *tiles = lr_image_create(app.context, 256, 256, LR_PIXELS_RGB, NULL);
    lr_image_fill(tiles, checks, NULL);
    lr_node *floor = dressed(lr_quad_create(app.context, 40, 40, 32), (lr_color){1, 1, 1, 1}, 0, 0.6f);
    lr_state_set_image(lr_node_state(lr_add_child(scene, floor)), tiles);

    for (int i = 0; i < SAMPLES; i++) {
        lr_vec3 place = {1.45 * (i - 2.5), i % 2 ? 1.3 : -1.3, 1};
        lr_add_child(scene, lr_place(create_sample(app.context, i), lr_mat4_translation(place)));
    }

    lr_render_desc *desc = &app.view.render;
    desc->environment = LR_ENVIRONMENT_STUDIO;
    if (example_text(&app, "--environment")) desc->environment_image = example_image(&app, "--environment", NULL);
    desc->environment_intensity = 0.8;
    desc->ambient_occlusion = true;
    desc->width = 1000, desc->height = 480;
    desc->samples = (int)example_number(&app, "--samples", 4);
    desc->viewpoint = (lr_viewpoint){.eye = {0, -11.5, 7}, .center = {0, 0, 0.8}, .up = {0, 0, 1}, .fov = 23};
    return example_finish(&app, scene);
}
