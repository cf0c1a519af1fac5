// What no command may replace, and what none may leave behind.
#include "command.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char wall[] = "Geode { num_drawables 1 Geometry {\n"
                           "  StateSet { textureUnit 0 { GL_TEXTURE_2D ON Texture2D { file \"%s\" } } }\n"
                           "  PrimitiveSets 1 { DrawArrays TRIANGLES 0 3 }\n"
                           "  VertexArray Vec3Array 3 { 0 0 0  1 0 0  1 0 1 } } }";

static void write_wall(lr_context *context, const char *scene, const char *name, const char *picture)
{
    write_temporary_text(scene, formatted(wall, name));
    assert_true(lr_image_save(lr_image_create(context, 2, 2, LR_PIXELS_RGB, NULL), temporary_path(picture), NULL));
}

static ino_t inode_of(const char *name)
{
    struct stat status;
    assert_int_equal(stat(temporary_path(name), &status), 0);
    return status.st_ino;
}

static void no_picture_replaces_a_texture_by_any_of_its_names(void **state)
{
    write_wall(*state, "wall.osg", "WALL-0001.PNG", "wall-0001.png");
    assert_int_equal(link(temporary_path("wall-0001.png"), temporary_path("hard.png")), 0);
    assert_int_equal(symlink("wall-0001.png", temporary_path("soft.png")), 0);
    ino_t texture = inode_of("wall-0001.png");
    static const char *const names[] = {"wall-0001.png", "hard.png", "soft.png"};
    static const char *const options[] = {"-o", "--depth", "--ids"};
    for (size_t i = 0; i < 3; i++) {
        assert_contains(fails(1, "render", "wall.osg", "--size", "16x16", options[i], names[i]), "read as an input");
        assert_int_equal(inode_of(names[i]), texture);
    }
    assert_contains(fails(1, "bench", "wall.osg", "--frames", "1", "-o", "hard.png"), "hard.png: the output would");
    assert_contains(fails(1, "render", "wall.osg", "--frames", "2", "-o", "wall.png"), "wall-0001.png: the output");
    assert_int_equal(inode_of("wall-0001.png"), texture);
}

static void no_output_replaces_a_camera_path(void **state)
{
    (void)state;
    write_temporary_text("way-0.json", "0 0 0 9 0 0 0 1\n");
    fails(1, "render", "cards.osgt", "--path", "way-0.json", "--ids", "ids.png", "--id-names", "way-%d.json");
    assert_string_equal(read_whole_file(temporary_path("way-0.json"), NULL), "0 0 0 9 0 0 0 1\n");
}

static void no_output_replaces_a_read_only_file(void **state)
{
    (void)state;
    static const char *const names[] = {"kept.png", "kept.gltf", "kept.json"};
    for (size_t i = 0; i < 3; i++) assert_int_equal(chmod(write_temporary_text(names[i], "mine"), 0444), 0);
    assert_contains(fails(1, "render", "cards.osgt", "-o", "kept.png"), "read-only");
    assert_contains(fails(1, "convert", "cards.osgt", "kept.gltf"), "read-only");
    assert_contains(fails(1, "render", "cards.osgt", "--ids", "ids.png", "--id-names", "kept.json"), "read-only");
    for (size_t i = 0; i < 3; i++) assert_string_equal(read_whole_file(temporary_path(names[i]), NULL), "mine");
    assert_false(exists("kept.bin"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_picture_replaces_a_texture_by_any_of_its_names),
        cmocka_unit_test(no_output_replaces_a_camera_path),
        cmocka_unit_test(no_output_replaces_a_read_only_file),
    };
    return cmocka_run_group_tests(tests, write_scenes, destroy_context);
}
