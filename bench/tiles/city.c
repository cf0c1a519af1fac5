// Writes a city of photogrammetry tiles, laid out as ContextCapture does, and a camera path that flies over it.
// As in surveyed sets, there are about 60 bytes for each vertex, JPEG textures included.
#include "arguments.h"
#include <larch/larch.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { CELLS = 64, VERTICES = (CELLS + 1) * (CELLS + 1), TEXTURE_SIDE = 512, TEXTURES = 8, PATH_SIZE = 4096 };

#define ROOT_METRES 200.0

typedef struct city {
    lr_context *context;
    lr_image *photographs[TEXTURES];
    int levels;
    char folder[PATH_SIZE / 2], root[32]; // Of the root tile being written.
} city;

typedef struct square {
    double x, y, side;
} square;

static void check(bool done, const char *reason)
{
    if (done) return;
    fprintf(stderr, "city: %s\n", reason);
    exit(1);
}

static double noise(double x, double y)
{
    double value = sin(x * 12.9898 + y * 78.233) * 43758.5453;
    return value - floor(value);
}

// Hills, with a building on each block of 25 metres.
static double height_at(double x, double y)
{
    double column = floor(x / 25), row = floor(y / 25);
    bool built = x - 25 * column > 8 && y - 25 * row > 8;
    return 12 * sin(x / 170) * cos(y / 130) + (built ? 4 + 26 * pow(noise(column, row), 3) : 0);
}

static lr_color photograph_color(void *user, double s, double t)
{
    double seed = *(const int *)user, patch = noise(floor(s * 12) + seed, floor(t * 12));
    double grain = 0.25 + 0.4 * patch + 0.06 * noise(floor(s * 256), floor(t * 256) + seed);
    return (lr_color){(float)(grain + 0.02 * seed), (float)grain, (float)(0.9 * grain - 0.1 * patch), 1};
}

// Saved and loaded again, so that it is embedded as JPEG.
static lr_image *take_photograph(lr_context *context, const char *folder, int seed)
{
    char path[PATH_SIZE];
    lr_error error = {.message = "out of memory"};
    snprintf(path, sizeof path, "%s/photograph.jpg", folder);
    lr_image *pixels = lr_image_create(context, TEXTURE_SIDE, TEXTURE_SIDE, LR_PIXELS_RGB, NULL);
    check(lr_image_fill(pixels, photograph_color, &seed) && lr_image_save(pixels, path, &error), error.message);
    lr_image *image = lr_image_load(context, path, &error);
    check(image && remove(path) == 0, error.message);
    return image;
}

static lr_node *create_surface(const city *town, square place, lr_image *photograph)
{
    static float positions[VERTICES][3], texcoords[VERTICES][2];
    static uint32_t indices[CELLS * CELLS * 6];
    uint32_t *index = indices;
    for (uint32_t i = 0; i < VERTICES; i++) {
        uint32_t column = i % (CELLS + 1), row = i / (CELLS + 1), above = i + CELLS + 1;
        texcoords[i][0] = (float)column / CELLS;
        texcoords[i][1] = (float)row / CELLS;
        positions[i][0] = (float)(place.x + place.side * texcoords[i][0]);
        positions[i][1] = (float)(place.y + place.side * texcoords[i][1]);
        positions[i][2] = (float)height_at(positions[i][0], positions[i][1]);
        const uint32_t corners[] = {i, i + 1, above + 1, i, above + 1, above};
        for (int k = 0; k < 6 && column < CELLS && row < CELLS; k++) *index++ = corners[k];
    }
    lr_mesh *mesh = lr_mesh_create(town->context);
    lr_node *surface = lr_mesh_node_create(mesh);
    lr_texture texture = lr_default_texture(photograph);
    texture.wrap_s = texture.wrap_t = LR_WRAP_EDGE;
    check(lr_mesh_set_floats(mesh, LR_POSITION, positions[0], VERTICES, 3) &&
              lr_mesh_set_floats(mesh, LR_TEXCOORD0, texcoords[0], VERTICES, 2) &&
              lr_mesh_add(mesh, LR_TRIANGLES, indices, (size_t)(index - indices)) &&
              lr_state_set_texture(lr_node_state(surface), 0, &texture),
          "out of memory");
    lr_release(mesh);
    return surface;
}

static void save(const city *town, lr_node *scene, const char *name)
{
    char path[PATH_SIZE];
    lr_error error;
    snprintf(path, sizeof path, "%s/%s", town->folder, name);
    check(lr_save(scene, path, NULL, &error), error.message);
    lr_release(scene);
}

// Writes the finer files too. `number` counts the squares of its level.
static lr_node *create_tile(const city *town, square place, int level, int number)
{
    lr_node *surface = create_surface(town, place, town->photographs[number % TEXTURES]);
    if (level + 1 == town->levels) return surface;
    char name[64];
    snprintf(name, sizeof name, "%s_L%d_%d.osgb", town->root, level + 1, number);
    lr_node *quarters = lr_group_create(town->context);
    for (int i = 0; i < 4; i++) {
        double half = place.side / 2;
        lr_node *quarter = create_tile(town, (square){place.x + half * (i & 1), place.y + half * (i >> 1), half},
                                       level + 1, 4 * number + i);
        check(lr_add_child(quarters, quarter), "out of memory");
        lr_release(quarter);
    }
    save(town, quarters, name);

    lr_lod_desc desc = {LR_LOD_PIXELS, LR_SPHERE_GIVEN, lr_node_bound(surface), true};
    lr_proxy_desc file = lr_default_proxy_desc();
    file.file = name;
    file.loading = LR_PROXY_WHEN_SEEN;
    lr_node *lod = lr_lod_create(town->context, &desc), *finer = lr_proxy_create(town->context, &file);
    check(lr_lod_add(lod, surface, 0, TEXTURE_SIDE) && lr_lod_add(lod, finer, TEXTURE_SIDE, FLT_MAX), "out of memory");
    lr_release(surface);
    lr_release(finer);
    return lod;
}

static FILE *create_text(const char *folder, const char *name)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "w");
    check(file, "cannot write into the folder");
    return file;
}

// Once around the city in a minute, 90 metres up, looking ahead and down.
static void write_flight(const char *folder, double metres)
{
    FILE *file = create_text(folder, "flight.path");
    for (int second = 0; second <= 60; second++) {
        double degrees = 6.0 * second, radians = degrees * acos(-1) / 180;
        lr_quat turn =
            lr_quat_multiply(lr_quat_from_axis((lr_vec3){0, 0, 1}, degrees), lr_quat_from_axis((lr_vec3){1, 0, 0}, 60));
        fprintf(file, "%d %g %g 90 %g %g %g %g\n", second, 0.33 * metres * cos(radians), 0.33 * metres * sin(radians),
                turn.x, turn.y, turn.z, turn.w);
    }
    check(fclose(file) == 0, "cannot write the path");
}

int main(int count, char **arguments)
{
    static const char usage[] =
        "usage: city FOLDER [SIDE [LEVELS]]\n\n"
        "Writes SIDE by SIDE root tiles (11, at most 999), each of LEVELS levels (4, at most 12), and flight.path.\n"
        "The defaults take about 2 GB, and each further level four times as much.\n";
    check_arguments(arguments + 1, usage);
    if (count < 2 || count > 4) refuse_arguments(usage);
    int side = count > 2 ? count_argument(arguments[2], 999, usage) : 11;
    int levels = count > 3 ? count_argument(arguments[3], 12, usage) : 4;
    const char *folder = arguments[1];
    city town = {.context = lr_context_create(NULL), .levels = levels};
    snprintf(town.folder, sizeof town.folder, "%s/Data", folder);
    mkdir(folder, 0777);
    check(mkdir(town.folder, 0777) == 0, "cannot make FOLDER/Data, which must not exist yet");
    for (int i = 0; i < TEXTURES; i++) town.photographs[i] = take_photograph(town.context, folder, i);

    double metres = ROOT_METRES * side;
    for (int i = 0; i < side * side; i++) {
        int column = i / side, row = i % side;
        char name[64];
        snprintf(town.root, sizeof town.root, "Tile_+%03d_+%03d", column, row);
        snprintf(town.folder, sizeof town.folder, "%s/Data/%s", folder, town.root);
        snprintf(name, sizeof name, "%s.osgb", town.root);
        check(mkdir(town.folder, 0777) == 0, "cannot make a tile's folder");
        save(&town,
             create_tile(
                 &town, (square){column * ROOT_METRES - metres / 2, row * ROOT_METRES - metres / 2, ROOT_METRES}, 0, 0),
             name);
    }
    FILE *metadata = create_text(folder, "metadata.xml");
    fputs(
        "<ModelMetadata version=\"1\"><SRS>EPSG:32633</SRS><SRSOrigin>601000,5340000,200</SRSOrigin></ModelMetadata>\n",
        metadata);
    check(fclose(metadata) == 0, "cannot write the metadata");
    write_flight(folder, metres);
    lr_context_destroy(town.context);
    return 0;
}
