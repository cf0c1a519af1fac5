// A machine under a glass guard, beside a scanned rock: the studio look, and its effects one by one.
#include "support/example.h"
#include "support/props.h"

#include <math.h>

enum { ROCK_POINTS = 120000 };

static const char HELP[] = "k   the studio look, which turns on all that suits the scene\n"
                           "o   ambient occlusion      g   depth peeling\n"
                           "e   feature edges          i   eye-dome lighting";

// Bare points, with neither normals nor colours of their own.
static lr_node *create_rock(lr_context *context)
{
    static float points[ROCK_POINTS][3];
    for (int i = 0; i < ROCK_POINTS; i++) {
        const double z = (i + 0.5) / ROCK_POINTS, angle = i * 2.399963229728653, out = sqrt(1 - z * z);
        const lr_vec3 way = {out * cos(angle), out * sin(angle), z};
        const double radius = 20 + 55 * prop_noise(0.5 + 0.3 * way.x + 0.1 * z, 0.5 + 0.3 * way.y + 0.2 * z, 5);
        for (int k = 0; k < 3; k++) points[i][k] = (float)(radius * (k == 0 ? way.x : k == 1 ? way.y : way.z));
    }
    lr_mesh *mesh = lr_mesh_create(context);
    lr_mesh_set_floats(mesh, LR_POSITION, *points, ROCK_POINTS, 3);
    lr_mesh_set_color(mesh, (lr_color){0.9f, 0.82f, 0.68f, 1});
    lr_mesh_add(mesh, LR_POINTS, NULL, ROCK_POINTS);
    lr_node *rock = lr_mesh_node_create(mesh);
    lr_state_enable(lr_node_state(rock), LR_MODE_LIGHTING, false);
    lr_state_set_point_size(lr_node_state(rock), 2);
    return rock;
}

static lr_node *add(lr_node *scene, lr_node *shape, lr_vec3 place, lr_color color)
{
    lr_state_set_color(lr_node_state(shape), color);
    if (color.a < 1) {
        lr_state_set_transparent(lr_node_state(shape));
        lr_state_enable(lr_node_state(shape), LR_MODE_CAST_SHADOW, false);
    }
    return lr_add_child(scene, lr_place(shape, lr_mat4_translation(place)));
}

static lr_node *build(lr_context *context)
{
    lr_node *scene = lr_group_create(context);
    lr_totals machine;
    lr_measure(lr_add_child(scene, prop_shaft_assembly(context)), &machine);
    const double floor = machine.box.min.z;
    add(scene, lr_box_create(context, (lr_vec3){470, 290, 8}), (lr_vec3){40, -35, floor - 4},
        (lr_color){0.7f, 0.7f, 0.7f, 1});
    // These two pass through each other, so neither order of drawing is right.
    add(scene, lr_box_create(context, (lr_vec3){90, 150, 150}), (lr_vec3){0, 0, floor + 75.5},
        (lr_color){0.5f, 0.85f, 1, 0.25f});
    add(scene, lr_box_create(context, (lr_vec3){190, 3, 60}), (lr_vec3){-60, -66, floor + 30.5},
        (lr_color){1, 0.7f, 0.1f, 0.55f});
    lr_add_child(scene, lr_place(create_rock(context), lr_mat4_translation((lr_vec3){200, -110, floor})));
    return scene;
}

static bool on_event(lr_viewer *viewer, const lr_event *event, void *user)
{
    lr_render_desc *desc = viewer ? lr_viewer_settings(viewer) : user; // --keys come before there is a window.
    switch (event->kind == LR_EVENT_KEY ? event->key : 0) {
    case 'k': desc->look = desc->look == LR_LOOK_STUDIO ? LR_LOOK_PLAIN : LR_LOOK_STUDIO; return true;
    case 'o': desc->ambient_occlusion ^= true; return true;
    case 'g': desc->depth_peeling ^= true; return true;
    case 'e': desc->feature_edges ^= true; return true;
    case 'i': desc->eye_dome ^= true; return true;
    default: return false;
    }
}

int main(int argc, char **argv)
{
    example app = example_start(argc, argv, "looks: the studio look and its effects", NULL);
    app.view.render.viewpoint.eye = (lr_vec3){340, -660, 370};
    app.view.render.viewpoint.center = (lr_vec3){45, -30, 25};
    app.view.render.background = (lr_color){0.4f, 0.42f, 0.46f, 1};
    app.view.render.look = LR_LOOK_STUDIO;
    app.view.help = HELP;
    app.view.on_event = on_event;
    app.view.user = &app.view.render;
    return example_finish(&app, build(app.context));
}
