// A light and a projected texture that ride an aircraft over hills, and cast a cow's shadow.
#include "support/example.h"
#include "support/props.h"

#include <math.h>

enum { COLUMNS = 38, ROWS = 39, KEYS = 40 };

static const double WIDTH = 200, FLYING_HEIGHT = 32;
static const lr_vec3 Y = {0, 1, 0}, Z = {0, 0, 1};

// The heights span 50, centred at z = -10.
static lr_node *create_ground(lr_context *context, lr_image *image)
{
    float heights[ROWS * COLUMNS], low = INFINITY, high = -INFINITY;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        int column = i % COLUMNS, row = i / COLUMNS;
        double x = (double)column / COLUMNS - 0.5, y = (double)row / ROWS - 0.5;
        heights[i] = (float)(prop_noise(x, y, 3) * (0.35 + 2.5 * (x * x + y * y)));
        low = fminf(low, heights[i]);
        high = fmaxf(high, heights[i]);
    }
    for (int i = 0; i < ROWS * COLUMNS; i++) heights[i] = 50 * (heights[i] - low) / (high - low) - 35;
    lr_node *ground = lr_height_field_create(context, heights, COLUMNS, ROWS, (lr_vec2){WIDTH, WIDTH});
    lr_mesh_set_color(lr_node_mesh(ground), (lr_color){1, 1, 1, 1});
    lr_state_set_image(lr_node_state(ground), image);
    return ground;
}

// A circle of radius 50, rolled 30 degrees into the turn.
static lr_path *create_circuit(lr_context *context)
{
    lr_path_key keys[KEYS];
    for (int i = 0; i < KEYS; i++) {
        double turns = (double)i / (KEYS - 1);
        keys[i] = (lr_path_key){0.25 * i, lr_default_pose()};
        keys[i].pose.position = (lr_vec3){50 * sin(2 * M_PI * turns), 50 * cos(2 * M_PI * turns), FLYING_HEIGHT};
        keys[i].pose.rotation = lr_quat_multiply(lr_quat_from_axis(Z, -90 - 360 * turns), lr_quat_from_axis(Y, 30));
    }
    return lr_path_create(context, keys, KEYS, LR_LOOP_REPEAT);
}

// Stands a model where the beam meets the ground at time 0.
static lr_node *stand_in_beam(lr_node *model, lr_node *ground, lr_mat4 aircraft, lr_vec3 direction)
{
    lr_vec3 from = lr_mat4_point(aircraft, (lr_vec3){0}), to = lr_mat4_point(aircraft, lr_vec3_scale(direction, WIDTH));
    lr_hit hit = {0};
    lr_totals totals = {0};
    lr_pick(lr_picker_create(ground), from, to, &hit);
    lr_measure(model, &totals);
    hit.point.z -= totals.box.min.z;
    return lr_place(model, lr_mat4_translation(hit.point));
}

int main(int argc, char **argv)
{
    static const example_option OPTIONS[] = {
        {"--aircraft", "FILE", "such as cessna.osg"},
        {"--cow", "FILE", "such as cow.osg"},
        {"--ground", "FILE", "a picture, such as Images/lz.rgb"},
        {"--classic", NULL, "a point light with no shadows, and no moon"},
        {0},
    };
    example app = example_start(argc, argv, "spotlight: a light and a projected texture on an aircraft", OPTIONS);
    lr_node *root = lr_group_create(app.context);
    lr_node *ground = lr_add_child(root, create_ground(app.context, example_image(&app, "--ground", prop_meadow)));

    lr_node *flight = lr_add_child(root, lr_transform_create(app.context));
    lr_transform_follow(flight, create_circuit(app.context), 2, 0);
    lr_node *aircraft = lr_fit(example_model(&app, "--aircraft", prop_aircraft), 15);
    lr_add_child(flight, lr_place(aircraft, lr_mat4_rotation(Z, 180)));
    lr_state_enable(lr_node_state(aircraft), LR_MODE_CAST_SHADOW, false); // The lamp is inside it.

    lr_spotlight_desc beam = lr_default_spotlight_desc();
    beam.shadows = !example_text(&app, "--classic");
    lr_add_child(flight, lr_spotlight_create(root, &beam));

    lr_node *cow = lr_fit(example_model(&app, "--cow", prop_cow), 13);
    lr_add_child(root, stand_in_beam(lr_place(cow, lr_mat4_rotation(Z, 160)), ground, lr_transform_matrix(flight, 0),
                                     beam.direction));

    // A true spot lights nothing outside its cone, so the rest gets moonlight.
    if (beam.shadows) {
        lr_light_desc moon = lr_default_light_desc();
        moon.number = 1;
        moon.light.position = (lr_vec4){-0.2, 0.7, 0.7, 0};
        moon.light.diffuse = (lr_color){0.6f, 0.7f, 1.1f, 1};
        lr_add_child(root, lr_light_create(app.context, &moon));
        lr_add_child(root, lr_background_create(app.context, (lr_color){0.04f, 0.05f, 0.13f, 1}));
    }

    app.view.render.viewpoint.eye = (lr_vec3){70, 205, 85};
    app.view.render.viewpoint.center = (lr_vec3){22, 38, -2};
    app.view.render.viewpoint.fov = 36;
    return example_finish(&app, root);
}
