// Text in the world, text that faces the screen at a fixed size, and a clock over the picture.
#include "support/example.h"

#include <stdio.h>

static void add_planet(lr_node *scene, lr_font *font, const char *name, lr_vec3 place, lr_color color)
{
    lr_node *planet =
        lr_add_child(scene, lr_place(lr_sphere_create(lr_context_of(scene), 0.6, 40, 20), lr_mat4_translation(place)));
    lr_state_set_color(lr_node_state(planet), color);
    lr_text_desc tag = lr_default_text_desc();
    tag.position.z = 0.8;
    tag.face_screen = tag.in_pixels = true;
    tag.size = 26, tag.outline = 0.08;
    tag.align = LR_ALIGN_CENTER;
    lr_add_child(planet, lr_text_create(font, name, &tag));
}

static void tell_time(lr_node *label, double time, void *user)
{
    (void)user;
    char text[32];
    snprintf(text, sizeof text, "%.1f s", time);
    lr_text_set(label, text);
}

static void add_clock(lr_node *scene, lr_font *font)
{
    lr_camera_desc screen = lr_default_camera_desc();
    screen.pixels = true;
    screen.anchor.y = 1;
    lr_text_desc corner = lr_default_text_desc();
    corner.position = (lr_vec3){20, -20, 0};
    corner.size = 24, corner.margin = 8;
    corner.anchor = LR_ANCHOR_TOP;
    corner.background = (lr_color){0, 0, 0, 0.6f};
    lr_node *overlay = lr_add_child(scene, lr_camera_create(lr_context_of(scene), &screen));
    lr_node_on_update(lr_add_child(overlay, lr_text_create(font, "", &corner)), tell_time, NULL);
}

static lr_node *build(lr_context *context)
{
    lr_node *scene = lr_group_create(context);
    lr_font *font = lr_font_create(context, "sans:bold");
    add_planet(scene, font, "Mars Άρης", (lr_vec3){-2.5, 1, 0.6}, (lr_color){0.8f, 0.4f, 0.2f, 1});
    add_planet(scene, font, "Earth Земля", (lr_vec3){0, 3, 0.6}, (lr_color){0.2f, 0.5f, 0.9f, 1});
    add_planet(scene, font, "Venus ♀", (lr_vec3){2.5, 1, 0.6}, (lr_color){0.9f, 0.8f, 0.5f, 1});

    lr_text_desc sign = lr_default_text_desc();
    sign.position.y = -2;
    sign.size = 2.2;
    sign.align = LR_ALIGN_CENTER;
    sign.color = (lr_color){0.6f, 0.9f, 0.4f, 1};
    sign.shadow = (lr_vec2){0.03, -0.04};
    lr_add_child(scene, lr_text_create(font, "larch", &sign));
    add_clock(scene, font);
    return scene;
}

int main(int argc, char **argv)
{
    example app = example_start(argc, argv, "labels: text in the world and on the screen", NULL);
    app.view.render.viewpoint.eye = (lr_vec3){0, -11, 7};
    app.view.render.viewpoint.center = (lr_vec3){0, 0.5, 0.6};
    return example_finish(&app, build(app.context));
}
