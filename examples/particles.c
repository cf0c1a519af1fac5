// A fountain whose drops bounce, beside the ready-made fire and smoke.
#include "support/example.h"

static void add_fountain(lr_node *scene)
{
    lr_node *water = lr_add_child(scene, lr_particles_create(lr_context_of(scene), NULL));
    lr_emitter_desc jet = lr_default_emitter_desc();
    jet.rate = (lr_spread){4000, 4000};
    jet.speed = (lr_spread){7, 8};
    jet.tilt.max = 9;
    jet.particle.life = 2.4;
    jet.particle.size[0] = jet.particle.size[1] = 0.015f;
    jet.particle.color[1] = (lr_color){0.2f, 0.6f, 1, 1};
    jet.particle.opacity[1] = 0.3f;
    lr_add_child(scene, lr_place(lr_emitter_create(water, &jet), lr_mat4_translation((lr_vec3){-1.8, 0, 0})));

    lr_force gravity = lr_default_force(LR_FORCE_ACCELERATE), floor = lr_default_force(LR_FORCE_BOUNCE);
    floor.resilience = 0.3, floor.friction = 0.5;
    lr_particles_add_force(water, &gravity);
    lr_particles_add_force(water, &floor);
}

static void add_preset(lr_node *scene, lr_preset_kind kind, double height, double intensity)
{
    lr_preset_desc preset = lr_default_preset_desc(kind);
    preset.position = (lr_vec3){2, 0, height};
    preset.intensity = intensity;
    preset.wind.x = 0.3;
    preset.duration = 1e9;
    lr_add_child(scene, lr_preset_create(lr_context_of(scene), &preset));
}

static lr_node *build(lr_context *context)
{
    lr_node *scene = lr_group_create(context);
    lr_node *ground = lr_add_child(scene, lr_quad_create(context, 9, 5, 1));
    lr_mesh_set_color(lr_node_mesh(ground), (lr_color){0.25f, 0.27f, 0.25f, 1});
    lr_state_enable(lr_node_state(ground), LR_MODE_LIGHTING, false);
    add_fountain(scene);
    add_preset(scene, LR_PRESET_FIRE, 0.3, 8);
    add_preset(scene, LR_PRESET_SMOKE, 1.4, 3);
    return scene;
}

int main(int argc, char **argv)
{
    example app = example_start(argc, argv, "particles: a fountain, fire and smoke", NULL);
    app.view.render.viewpoint.eye = (lr_vec3){0, -14, 4.5};
    app.view.render.viewpoint.center = (lr_vec3){0, 0, 1.6};
    return example_finish(&app, build(app.context));
}
