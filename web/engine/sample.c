// The scene that the page opens on: the examples' racing aircraft, with two clips.
#include "engine.h"

#include "../../examples/support/props.h"

#include <math.h>
#include <string.h>

enum { SECONDS = 6, KEYS = 24 * SECONDS + 1 };

static const lr_vec3 ACROSS = {1, 0, 0}, ALONG = {0, 1, 0}, UP = {0, 0, 1};

// Over the clip, the node makes whole turns, and swings to each side by some degrees.
typedef struct motion {
    const char *node;
    const lr_vec3 *axis;
    double turns, degrees;
    double lead; // Of the swing, as a share of the clip.
} motion;

static const motion CRUISE[] = {
    {"propeller", &ALONG, 15},
    {"racer", &ALONG, 0, 14},
    {"left aileron", &ACROSS, 0, 18, 0.25},
    {"right aileron", &ACROSS, 0, -18, 0.25},
    {"rudder", &UP, 0, 12, 0.25},
    {NULL},
};

static const motion ROLL[] = {
    {"propeller", &ALONG, 21},
    {"racer", &ALONG, 1, -57},
    {"elevator", &ACROSS, 0, 20},
    {NULL},
};

static lr_animation *add_clip(lr_node *scene, const char *name, const motion *motions)
{
    lr_animation *clip = lr_add_animation(scene, name);
    for (const motion *one = motions; one->node; one++) {
        float times[KEYS], rotations[KEYS][4];
        for (int key = 0; key < KEYS; key++) {
            const double share = key / (KEYS - 1.0), swing = sin(2 * M_PI * (share + one->lead));
            const lr_quat turn = lr_quat_from_axis(*one->axis, 360 * one->turns * share + one->degrees * swing);
            times[key] = (float)(SECONDS * share);
            memcpy(rotations[key], (float[]){(float)turn.x, (float)turn.y, (float)turn.z, (float)turn.w},
                   sizeof *rotations);
        }
        const lr_channel channel = {.node = lr_find(scene, one->node),
                                    .property = LR_ANIMATE_ROTATION,
                                    .times = times,
                                    .values = *rotations,
                                    .key_count = KEYS};
        if (!lr_animation_add_channel(clip, &channel)) return NULL;
    }
    return clip;
}

lr_node *create_sample(lr_context *context)
{
    // The parts that move have names, and the others are gathered.
    lr_node *parts = prop_racer(context), *racer = lr_transform_create(context);
    lr_node *airframe = lr_add_child(racer, lr_group_create(context));
    for (size_t i = 0; i < lr_child_count(parts); i++)
        lr_add_child(*lr_node_name(lr_child(parts, i)) ? racer : airframe, lr_child(parts, i));
    lr_node_set_name(airframe, "airframe");
    lr_node_set_name(racer, "racer");
    lr_node *scene = lr_place(racer, lr_mat4_rotation(UP, 180)); // Its nose is then to the front.
    lr_node_set_name(scene, "sample");
    return lr_animation_play(add_clip(scene, "Cruise", CRUISE), NULL) && add_clip(scene, "Roll", ROLL) ? scene : NULL;
}
