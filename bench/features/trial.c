// The clock, and the inputs that several features use.
#include "trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

void start_clock(trial *run) { run->started = now_ms(); }
void stop_clock(trial *run, int repeats) { run->milliseconds += (now_ms() - run->started) / repeats; }

void must(const trial *run, bool succeeded, const lr_error *error)
{
    if (succeeded) return;
    lr_error refusal = lr_last_error(run->context);
    char text[2048];
    fprintf(stderr, "%s\n", lr_error_text(error ? error : &refusal, text, sizeof text));
    exit(1);
}

bool is_variant(const trial *run, const char *variant) { return strcmp(run->variant, variant) == 0; }
double between(trial *run, double low, double high) { return low + (high - low) * erand48(run->dice); }

const char *file_named(const trial *run, const char *name, const char *suffix)
{
    static char paths[4][4096];
    static int next;
    char *path = paths[next++ % 4];
    snprintf(path, sizeof *paths, "%s/%s.%s", run->folder, name, suffix);
    return path;
}

lr_node *scattered(trial *run, lr_node *shape)
{
    double reach = sqrt((double)run->size), x = between(run, -reach, reach), y = between(run, -reach, reach);
    return lr_place(shape, lr_mat4_translation((lr_vec3){x, y, 0}));
}

static lr_color speckle(void *user, double s, double t)
{
    float level = (float)(0.6 + 0.25 * sin(40 * s) * sin(31 * t) + between(user, 0, 0.1));
    return (lr_color){level, level * 0.8f, (float)t, 1};
}

lr_image *create_noise(trial *run, size_t pixels)
{
    int side = (int)sqrt((double)pixels);
    lr_image *image = lr_image_create(run->context, side, side, LR_PIXELS_RGB, NULL);
    must(run, lr_image_fill(image, speckle, run), NULL);
    return image;
}

lr_node *create_rock(trial *run, size_t triangles)
{
    int rows = (int)sqrt((double)triangles / 4);
    lr_node *rock = lr_sphere_create(run->context, 1, 2 * rows, rows);
    lr_array round = lr_mesh_array(lr_node_mesh(rock), LR_POSITION);
    float *lumpy = calloc(round.count, 3 * sizeof *lumpy);
    must(run, rock && lumpy, NULL);
    for (size_t v = 0; lumpy && v < round.count; v++) {
        const float *at = (const float *)round.data + 3 * v;
        for (size_t k = 0; k < 3; k++)
            lumpy[3 * v + k] = at[k] * (1 + 0.1f * sinf(9 * at[0]) * sinf(7 * at[2] + at[1]));
    }
    must(run,
         lr_mesh_set_floats(lr_node_mesh(rock), LR_POSITION, lumpy, round.count, 3) &&
             lr_state_set_image(lr_node_state(rock), create_noise(run, 65536)),
         NULL);
    free(lumpy);
    return rock;
}

lr_node *create_town(trial *run, size_t boxes)
{
    lr_node *town = lr_group_create(run->context);
    for (size_t i = 0; i < boxes; i++) {
        lr_node *box = lr_box_create(run->context, (lr_vec3){1, 1, between(run, 1, 4)}), *placed = scattered(run, box);
        must(run,
             lr_state_set_color(lr_node_state(box), (lr_color){(float)(i % 32) / 32, 0.6f, 0.4f, 1}) &&
                 lr_add_child(town, placed),
             NULL);
        lr_release(box);
        lr_release(placed);
    }
    return town;
}
