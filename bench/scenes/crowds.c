// Writes the scenes that time characters, particles and labels, and a camera path that circles each.
#include "arguments.h"
#include <larch/larch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TURN 6.283185307179586

// A character is five limbs from one hub. Each is a tube around a chain of bones.
enum { LIMBS = 5, LINKS = 6, RINGS = 25, SIDES = 16, VERTICES = LIMBS * RINGS * SIDES, KEYS = 25 };

static lr_quat limb_heading(int limb) { return lr_quat_from_axis((lr_vec3){0, 1, 0}, 360.0 * limb / LIMBS); }

static lr_mesh *make_body(lr_context *context)
{
    static float positions[VERTICES][3], normals[VERTICES][3], joints[VERTICES][3], weights[VERTICES][3];
    static uint32_t quads[VERTICES][4];
    size_t count = 0;
    for (int i = 0; i < VERTICES; i++) {
        int limb = i / (RINGS * SIDES), ring = i / SIDES % RINGS, next = i - i % SIDES + (i + 1) % SIDES;
        double height = (double)ring / (RINGS - 1), radius = 0.16 - 0.14 * height, angle = TURN * i / SIDES;
        lr_vec3 n = lr_quat_rotate(limb_heading(limb), (lr_vec3){cos(angle), sin(angle), 0});
        lr_vec3 p = lr_vec3_add(lr_vec3_scale(n, radius), lr_quat_rotate(limb_heading(limb), (lr_vec3){0, 0, height}));
        memcpy(positions[i], (float[]){(float)p.x, (float)p.y, (float)p.z}, sizeof positions[i]);
        memcpy(normals[i], (float[]){(float)n.x, (float)n.y, (float)n.z}, sizeof normals[i]);
        for (int k = 0; k < 3; k++) {
            int link = (int)fmin(fmax(floor(height * LINKS) - 1, 0), LINKS - 3) + k;
            joints[i][k] = (float)(limb * LINKS + link);
            weights[i][k] = (float)fmax(1.5 - fabs(height * LINKS - link - 0.5), 0);
        }
        if (ring + 1 < RINGS) memcpy(quads[count++], (uint32_t[]){i, next, next + SIDES, i + SIDES}, sizeof *quads);
    }
    lr_mesh *mesh = lr_mesh_create(context);
    lr_mesh_set_floats(mesh, LR_POSITION, *positions, VERTICES, 3);
    lr_mesh_set_floats(mesh, LR_NORMAL, *normals, VERTICES, 3);
    lr_mesh_set_floats(mesh, LR_JOINTS, *joints, VERTICES, 3);
    lr_mesh_set_floats(mesh, LR_WEIGHTS, *weights, VERTICES, 3);
    lr_mesh_add(mesh, LR_QUADS, *quads, 4 * count);
    return mesh;
}

static void add_sway(lr_animation *animation, lr_node *bone, lr_quat rest, double phase)
{
    float times[KEYS], turns[KEYS][4];
    for (int key = 0; key < KEYS; key++) {
        times[key] = 2.0f * (float)key / (KEYS - 1);
        lr_quat q =
            lr_quat_multiply(rest, lr_quat_from_axis((lr_vec3){1, 1, 0}, 25 * sin(TURN * times[key] / 2 + phase)));
        memcpy(turns[key], (float[]){(float)q.x, (float)q.y, (float)q.z, (float)q.w}, sizeof *turns);
    }
    lr_animation_add_channel(
        animation, &(lr_channel){bone, LR_ANIMATE_ROTATION, .times = times, .values = *turns, .key_count = KEYS});
}

static lr_node *make_character(lr_mesh *body, double phase)
{
    lr_node *root = lr_transform_create(lr_context_of(body)), *bones[LIMBS * LINKS];
    lr_animation *animation = lr_add_animation(root, "sway");
    for (int i = 0; i < LIMBS * LINKS; i++) {
        lr_pose pose = lr_default_pose();
        if (i % LINKS)
            pose.position.z = 1.0 / LINKS;
        else
            pose.rotation = limb_heading(i / LINKS);
        bones[i] = lr_add_child(i % LINKS ? bones[i - 1] : root, lr_transform_create(lr_context_of(body)));
        lr_transform_set_pose(bones[i], pose);
        add_sway(animation, bones[i], pose.rotation, phase + i);
    }
    lr_node_set_skin(lr_add_child(root, lr_mesh_node_create(body)),
                     &(lr_skin_desc){root, bones, NULL, (size_t)LIMBS * LINKS});
    return root;
}

// The place of one of `count` things, spread evenly over a disk with a radius of 20.
static lr_vec3 spot(int index, int count)
{
    double radius = 20 * sqrt((index + 0.5) / count), angle = 2.399963 * index;
    return (lr_vec3){radius * cos(angle), radius * sin(angle), 0};
}

static void add_characters(lr_node *root, int count)
{
    lr_mesh *body = make_body(lr_context_of(root));
    for (int i = 0; i < count; i++)
        lr_transform_set_position(lr_add_child(root, make_character(body, i)), spot(i, count));
}

// Twenty fountains, which are full after a second.
static void add_particles(lr_node *root, int count)
{
    enum { FOUNTAINS = 20 };
    lr_emitter_desc desc = lr_default_emitter_desc();
    desc.rate.min = desc.rate.max = (double)count / FOUNTAINS;
    desc.particle.life = 1;
    desc.particle.size[0] = 0.02f, desc.particle.size[1] = 0.05f;
    desc.particle.color[1] = (lr_color){0.3f, 0.6f, 1, 1};
    lr_force gravity = lr_default_force(LR_FORCE_ACCELERATE);
    for (int i = 0; i < FOUNTAINS; i++) {
        lr_particles_desc look = lr_default_particles_desc();
        look.seed = (uint32_t)i;
        lr_node *particles = lr_add_child(root, lr_particles_create(lr_context_of(root), &look));
        lr_particles_add_force(particles, &gravity);
        lr_add_child(root, lr_place(lr_emitter_create(particles, &desc), lr_mat4_translation(spot(i, FOUNTAINS))));
    }
}

// Every other one faces the screen at a fixed size, and the rest stand in the world.
static void add_labels(lr_node *root, int count)
{
    lr_font *font = lr_font_create(lr_context_of(root), "DejaVu Sans");
    for (int i = 0; i < count; i++) {
        lr_text_desc desc = lr_default_text_desc();
        desc.position = spot(i, count);
        desc.face_screen = desc.in_pixels = i % 2;
        desc.size = i % 2 ? 10 : 0.25;
        if (!desc.face_screen) desc.rotation = lr_quat_from_axis((lr_vec3){1, 0, 0}, 90);
        desc.color = (lr_color){1, (float)(i % 5) / 4, (float)(i % 3) / 2, 1};
        char text[32];
        snprintf(text, sizeof text, "Site %d", i);
        lr_add_child(root, lr_text_create(font, text, &desc));
    }
}

// A quarter of a circle, in ten seconds.
static bool write_path(const char *name)
{
    FILE *file = fopen(name, "w");
    for (int second = 0; file && second <= 10; second++) {
        lr_quat q = lr_quat_multiply(lr_quat_from_axis((lr_vec3){0, 0, 1}, 9 * second),
                                     lr_quat_from_axis((lr_vec3){1, 0, 0}, 55));
        lr_vec3 eye = lr_quat_rotate(q, (lr_vec3){0, 0, 70});
        fprintf(file, "%d %g %g %g %g %g %g %g\n", second, eye.x, eye.y, eye.z, q.x, q.y, q.z, q.w);
    }
    return file && fclose(file) == 0;
}

int main(int argc, char **argv)
{
    static const char usage[] = "usage: crowds characters|particles|labels COUNT OUT.osgb OUT.path\n\n"
                                "Writes a scene of COUNT living things, and a camera path that circles it.\n";
    check_arguments(argv + 1, usage);
    const char *kind = argc == 5 ? argv[1] : "";
    void (*add)(lr_node *, int) = NULL;
    if (!strcmp(kind, "characters")) add = add_characters;
    if (!strcmp(kind, "particles")) add = add_particles;
    if (!strcmp(kind, "labels")) add = add_labels;
    if (!add) refuse_arguments(usage);
    int count = count_argument(argv[2], 100000000, usage);
    lr_context *context = lr_context_create(NULL);
    lr_node *root = lr_group_create(context);
    add(root, count);
    lr_error error = lr_last_error(context);
    if (error.code == LR_OK && lr_save(root, argv[3], NULL, &error) && !write_path(argv[4]))
        error = (lr_error){LR_ERROR_FILE, .message = "the path cannot be written"};
    if (error.code != LR_OK) fprintf(stderr, "%s\n", error.message);
    lr_context_destroy(context);
    return error.code != LR_OK;
}
