// A sun and a spot light, each with its shadows.
#include "support/example.h"

static void add_solid(lr_node *parent, lr_node *solid, lr_vec3 place, lr_color color)
{
    lr_state_set_color(lr_node_state(solid), color);
    lr_add_child(parent, lr_place(solid, lr_mat4_translation(place)));
}

static void add_lights(lr_node *scene)
{
    lr_light_desc sun = lr_default_light_desc();
    sun.number = 0;
    sun.shadows = true;
    sun.light.position = (lr_vec4){-1, -0.6, 1.2, 0};
    sun.light.diffuse = (lr_color){0.6f, 0.65f, 0.75f, 1};
    sun.light.ambient = (lr_color){0.15f, 0.15f, 0.2f, 1};
    lr_add_child(scene, lr_light_create(lr_context_of(scene), &sun));

    lr_light_desc spot = lr_default_light_desc();
    spot.number = 1;
    spot.shadows = true;
    spot.light.position = (lr_vec4){5, -2, 6, 1};
    spot.light.direction = (lr_vec3){-5, 2, -6};
    spot.light.diffuse = (lr_color){0.8f, 0.55f, 0.2f, 1};
    spot.light.spot_inner = 18, spot.light.spot_cutoff = 24;
    lr_add_child(scene, lr_light_create(lr_context_of(scene), &spot));
}

static lr_node *build(lr_context *context)
{
    lr_node *scene = lr_group_create(context);
    add_solid(scene, lr_quad_create(context, 11, 11, 1), (lr_vec3){0}, (lr_color){0.8f, 0.8f, 0.8f, 1});
    add_solid(scene, lr_cylinder_create(context, 0.3, 2.4), (lr_vec3){0, 0, 1.2}, (lr_color){0.9f, 0.9f, 0.8f, 1});

    lr_node *carousel = lr_add_child(scene, lr_transform_create(context));
    lr_transform_follow(carousel, lr_path_spin(context, (lr_vec3){0, 0, 1}, 20), 1, 0);
    add_solid(carousel, lr_torus_create(context, 0.8, 0.22, 48, 16), (lr_vec3){2, 0, 1.3},
              (lr_color){0.9f, 0.3f, 0.2f, 1});
    add_solid(carousel, lr_sphere_create(context, 0.7, 40, 20), (lr_vec3){-1, 1.8, 0.7},
              (lr_color){0.2f, 0.5f, 0.9f, 1});
    add_solid(carousel, lr_box_create(context, (lr_vec3){1, 1, 1}), (lr_vec3){-1, -1.8, 0.5},
              (lr_color){0.3f, 0.8f, 0.3f, 1});
    add_lights(scene);
    return scene;
}

int main(int argc, char **argv)
{
    example app = example_start(argc, argv, "shadows: a sun and a spot light", NULL);
    app.view.render.viewpoint.eye = (lr_vec3){2, -14, 10};
    app.view.render.viewpoint.center = (lr_vec3){0, 0, 0.4};
    return example_finish(&app, build(app.context));
}
