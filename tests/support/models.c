// The scenes that the tests of the viewer and the command share.
#include "support/models.h"

#include <math.h>

lr_node *create_card(lr_context *context, const char *name, double side, lr_vec3 center, lr_color color)
{
    lr_node *quad = lr_quad_create(context, side, side, 1);
    lr_node *card =
        lr_place(quad, lr_mat4_multiply(lr_mat4_translation(center), lr_mat4_rotation((lr_vec3){1, 0, 0}, 90)));
    assert_true(lr_mesh_set_color(lr_node_mesh(quad), color) && lr_node_set_name(card, name) &&
                lr_state_enable(lr_node_state(card), LR_MODE_LIGHTING, false));
    return card;
}

lr_node *create_cards(lr_context *context)
{
    lr_node *cards = lr_group_create(context);
    lr_add_child(cards, create_card(context, "far", 2, (lr_vec3){0, 0, 0}, (lr_color){1, 0, 0, 1}));
    lr_add_child(cards, create_card(context, "near", 1, (lr_vec3){1, -2, 1}, (lr_color){0, 1, 0, 1}));
    return cards;
}

static lr_color checker(void *user, double s, double t)
{
    (void)user;
    return ((int)(8 * s) + (int)(8 * t)) % 2 ? (lr_color){1, 0.8f, 0.2f, 1} : (lr_color){0.2f, 0.6f, 1, 1};
}

lr_node *create_toy(lr_context *context)
{
    lr_node *toy = lr_group_create(context), *torus = lr_torus_create(context, 1, 0.4, 24, 12);
    lr_image *image = lr_image_create(context, 32, 32, LR_PIXELS_RGB, NULL);
    assert_true(lr_image_fill(image, checker, NULL) && lr_state_set_image(lr_node_state(torus), image));
    lr_add_child(toy, lr_place(torus, lr_mat4_rotation((lr_vec3){1, 0, 0}, 60)));
    lr_add_child(toy, lr_place(lr_box_create(context, (lr_vec3){1, 1, 1}), lr_mat4_translation((lr_vec3){2, 0, 0})));
    return toy;
}

lr_render_desc front_view(lr_backend_kind backend)
{
    lr_render_desc desc = lr_default_render_desc();
    desc.backend = backend;
    desc.width = 160;
    desc.height = 120;
    desc.viewpoint.eye = (lr_vec3){0, -10, 0};
    desc.viewpoint.fov = 2 * atan(0.3) * 180 / M_PI;
    return desc;
}

lr_image *must_render(lr_node *scene, const lr_render_desc *desc)
{
    lr_error error;
    lr_image *picture = lr_render(scene, desc, &error);
    if (!picture) fail_msg("%s", error.message);
    return picture;
}

void assert_pixel(lr_image *picture, int x, int y, lr_color expected)
{
    lr_color found = lr_image_color_at(picture, x, y);
    assert_near(found.r, expected.r, 0.01);
    assert_near(found.g, expected.g, 0.01);
    assert_near(found.b, expected.b, 0.01);
    assert_near(found.a, expected.a, 0.01);
}
