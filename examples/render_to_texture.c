// A camera looks down on a turning torus, and two screens show its colours and its depths.
#include "support/example.h"

static void add_screen(lr_node *scene, lr_image *image, double x)
{
    lr_node *screen = lr_quad_create(lr_context_of(scene), 2.6, 2.6, 1);
    lr_texture texture = lr_default_texture(image);
    texture.min_filter = LR_LINEAR;
    texture.wrap_s = texture.wrap_t = LR_WRAP_EDGE;
    lr_state_set_texture(lr_node_state(screen), 0, &texture);
    lr_state_enable(lr_node_state(screen), LR_MODE_LIGHTING, false);
    lr_quat upright = lr_quat_from_axis((lr_vec3){1, 0, 0}, 90);
    lr_add_child(scene, lr_place(screen, lr_mat4_compose((lr_vec3){x, 1, 0}, upright, (lr_vec3){1, 1, 1})));
}

static lr_node *build(lr_context *context)
{
    lr_node *scene = lr_group_create(context), *subject = lr_add_child(scene, lr_transform_create(context));
    lr_add_child(subject, lr_torus_create(context, 0.8, 0.3, 64, 24));
    lr_state_set_color(lr_node_state(subject), (lr_color){0.9f, 0.5f, 0.2f, 1});
    lr_transform_follow(subject, lr_path_spin(context, (lr_vec3){1, 1, 0}, 30), 1, 0);

    lr_camera_desc camera = lr_default_camera_desc();
    camera.order = LR_CAMERA_BEFORE;
    camera.view = lr_mat4_look_at((lr_vec3){0, 0, 4}, (lr_vec3){0}, (lr_vec3){0, 1, 0});
    camera.projection = lr_mat4_perspective(40, 1, 2.8, 5.2);
    camera.fit_depth = false;
    camera.clear = (lr_clear_desc){{0.05f, 0.2f, 0.15f, 1}, LR_CLEAR_COLOR | LR_CLEAR_DEPTH};
    camera.color_image = lr_image_create_target(context, 512, 512, LR_PIXELS_RGBA);
    camera.depth_image = lr_image_create_target(context, 512, 512, LR_PIXELS_DEPTH);
    lr_light_desc lamp = lr_default_light_desc();
    lamp.number = 0; // In place of the headlight, which shines from the viewer's eye.
    lr_node *watcher = lr_add_child(scene, lr_camera_create(context, &camera));
    lr_add_child(watcher, lr_light_create(context, &lamp));
    lr_add_child(watcher, subject);

    add_screen(scene, camera.color_image, -2.8);
    add_screen(scene, camera.depth_image, 2.8);
    return scene;
}

int main(int argc, char **argv)
{
    example app = example_start(argc, argv, "render_to_texture: colours and depths on two screens", NULL);
    app.view.render.viewpoint.eye = (lr_vec3){0, -12, 1.5};
    app.view.render.viewpoint.center = (lr_vec3){0, 0, 0};
    return example_finish(&app, build(app.context));
}
