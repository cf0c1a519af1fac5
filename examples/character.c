// A skinned worm: a body that follows a chain of joints, and two clips that blend.
#include "support/example.h"

#include <math.h>
#include <stdlib.h>

enum { JOINTS = 6, KEYS = 9 };
static const double length = 3;

// Each vertex follows the two joints that are nearest along z.
static void weigh(lr_mesh *mesh)
{
    lr_array positions = lr_mesh_array(mesh, LR_POSITION);
    size_t count = positions.count;
    float *joints = calloc(count, 4 * sizeof *joints), *weights = joints ? joints + 2 * count : NULL;
    for (size_t i = 0; joints && i < count; i++) {
        double along = fmin(fmax(lr_array_element(&positions, i).z / length * JOINTS - 0.5, 0), JOINTS - 1.001);
        joints[2 * i] = (float)floor(along), joints[2 * i + 1] = (float)floor(along) + 1;
        weights[2 * i + 1] = (float)(along - floor(along)), weights[2 * i] = 1 - weights[2 * i + 1];
    }
    lr_mesh_set_floats(mesh, LR_JOINTS, joints, count, 2);
    lr_mesh_set_floats(mesh, LR_WEIGHTS, weights, count, 2);
    free(joints);
}

// A wave of turns about an axis, which runs up the chain in a given time.
static void play_wave(lr_node *worm, lr_node *const *joints, const char *name, lr_vec3 axis, double seconds)
{
    lr_animation *wave = lr_add_animation(worm, name);
    for (int joint = 0; joint < JOINTS; joint++) {
        float times[KEYS], turns[KEYS][4];
        for (int key = 0; key < KEYS; key++) {
            double share = (double)key / (KEYS - 1);
            lr_quat q = lr_quat_from_axis(axis, 70 * sin(6.2832 * share - joint));
            times[key] = (float)(seconds * share);
            turns[key][0] = (float)q.x, turns[key][1] = (float)q.y, turns[key][2] = (float)q.z,
            turns[key][3] = (float)q.w;
        }
        lr_channel channel = {joints[joint], LR_ANIMATE_ROTATION, .times = times, .values = *turns, .key_count = KEYS};
        lr_animation_add_channel(wave, &channel);
    }
    lr_animation_play(wave, NULL);
}

static lr_node *build(lr_context *context)
{
    lr_shape_desc shape = lr_default_shape_desc(LR_SHAPE_SPHERE);
    shape.rows = 60;
    shape.placement =
        lr_mat4_compose((lr_vec3){0, 0, length / 2}, (lr_quat){0, 0, 0, 1}, (lr_vec3){0.3, 0.3, length / 2});
    lr_mesh *mesh = lr_shape_mesh(context, &shape);
    weigh(mesh);

    lr_node *worm = lr_group_create(context), *joints[JOINTS];
    for (int i = 0; i < JOINTS; i++) {
        joints[i] = lr_add_child(i ? joints[i - 1] : worm, lr_transform_create(context));
        lr_transform_set_position(joints[i], (lr_vec3){0, 0, i ? length / JOINTS : 0});
    }
    lr_node *body = lr_add_child(worm, lr_mesh_node_create(mesh));
    lr_state_set_color(lr_node_state(body), (lr_color){0.9f, 0.5f, 0.3f, 1});
    lr_node_set_skin(body, &(lr_skin_desc){worm, joints, NULL, JOINTS});

    // Any node can ride on a joint.
    for (int side = -1; side <= 1; side += 2)
        lr_add_child(joints[JOINTS - 1], lr_place(lr_sphere_create(context, 0.08, 16, 8),
                                                  lr_mat4_translation((lr_vec3){0.1 * side, -0.14, 0.2})));

    play_wave(worm, joints, "wriggle", (lr_vec3){0, 1, 0}, 2);
    play_wave(worm, joints, "nod", (lr_vec3){1, 0, 0}, 5);
    return worm;
}

int main(int argc, char **argv)
{
    example app = example_start(argc, argv, "character: a skin and two clips", NULL);
    app.view.render.viewpoint.eye = (lr_vec3){3, -8, 3.5};
    app.view.render.viewpoint.center = (lr_vec3){0, 0, 1.6};
    return example_finish(&app, build(app.context));
}
