// Readers and writers. Those for .osg and .ive, which larch cannot write, are timed by the comparison with
// OpenSceneGraph.
#include "trial.h"

static const char *save(trial *run, lr_node *scene)
{
    const char *path = file_named(run, "scene", run->variant);
    lr_error error;
    start_clock(run);
    must(run, lr_save(scene, path, NULL, &error), &error);
    stop_clock(run, 1);
    return path;
}

static void load(trial *run, lr_node *scene)
{
    const char *path = save(run, scene);
    lr_release(scene);
    run->milliseconds = 0;
    lr_error error;
    start_clock(run);
    must(run, lr_load(run->context, path, NULL, &error), &error);
    stop_clock(run, 1);
}

static void save_mesh(trial *run) { save(run, create_rock(run, run->size)); }
static void load_mesh(trial *run) { load(run, create_rock(run, run->size)); }
static void save_town(trial *run) { save(run, create_town(run, run->size)); }
static void load_town(trial *run) { load(run, create_town(run, run->size)); }

static void save_image(trial *run)
{
    lr_image *image = create_noise(run, run->size);
    lr_error error;
    start_clock(run);
    must(run, lr_image_save(image, file_named(run, "image", run->variant), &error), &error);
    stop_clock(run, 1);
}

static void load_image(trial *run)
{
    save_image(run);
    run->milliseconds = 0;
    lr_error error = {0};
    start_clock(run);
    must(run, lr_image_pixels(lr_image_load(run->context, file_named(run, "image", run->variant), &error)), &error);
    stop_clock(run, 1);
}

// clang-format off
#define MESH_FILE(suffix) {"save mesh:", suffix, "triangles", 100000, save_mesh}, {"load mesh:", suffix, "triangles", 100000, load_mesh}
#define TOWN_FILE(suffix) {"save town:", suffix, "meshes", 3000, save_town}, {"load town:", suffix, "meshes", 3000, load_town}
#define IMAGE_FILE(suffix) {"save image:", suffix, "pixels", 1 << 20, save_image}, {"load image:", suffix, "pixels", 1 << 20, load_image}

const feature FILE_FEATURES[] = {
    MESH_FILE("osgb"), MESH_FILE("osgt"), MESH_FILE("glb"), MESH_FILE("gltf"),
    MESH_FILE("obj"), MESH_FILE("stl"), MESH_FILE("ply"),
    TOWN_FILE("osgb"), TOWN_FILE("osgt"), TOWN_FILE("glb"), TOWN_FILE("obj"),
    IMAGE_FILE("png"), IMAGE_FILE("jpg"),
    {0},
};
// clang-format on
