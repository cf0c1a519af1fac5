// The front door: telling formats apart, finding named files, references and progress.
#include "formats/format.h"
#include "loading.h"
#include "scene/node.h"

#include <larch/image.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *load_textured(lr_context *context, const char *image, const lr_load_desc *desc)
{
    lr_node *scene = must_load(context, write_temporary_text("job/scene/模型 1.OSG", textured_triangle(image)), desc);
    assert_int_equal(totals_of(scene).triangles, 1);
    return take_warnings(context);
}

static void untidy_names_are_found(void **state)
{
    write_temporary_image("job/scene/Maps/Brick Wall.TGA");
    write_temporary_image("job/scene/砖.tga");
    write_temporary_image("job/scene/café.tga");
    const char *names[] = {"Maps/Brick Wall.TGA",
                           "maps\\\\brick wall.tga",
                           ".\\MAPS\\Brick Wall.tga",
                           "../SCENE/maps/Brick Wall.TGA",
                           "D:\\work\\Maps\\Brick Wall.TGA",
                           "/home/someone/maps/brick wall.tga",
                           "http://host/砖.tga",
                           "\xD7\xA9.tga",
                           "caf\xE9.tga"};
    for (size_t i = 0; i < LR_COUNT_OF(names); i++) assert_string_equal(load_textured(*state, names[i], NULL), "");
    assert_string_equal(load_textured(*state, "absent.tga", NULL), "the image 'absent.tga' was not found\n");
}

static void texture_arrays_repeat_images_only_within_the_limit(void **state)
{
    const lr_load_desc desc = {.unpacked_limit = 4000};
    assert_true(lr_image_save(lr_image_create(*state, 32, 32, LR_PIXELS_RGB, NULL), temporary_path("layer.png"), NULL));
    const char *format = "Group { StateSet { textureUnit 0 { Texture2DArray { file layer.png file layer.png %s } } } }";
    must_load(*state, write_temporary_text("two.osg", formatted(format, "")), &desc);
    const lr_error error =
        must_not_load(*state, write_temporary_text("three.osg", formatted(format, "file layer.png")), &desc);
    assert_int_equal(error.code, LR_ERROR_LIMIT);
    assert_contains(error.message, "texture arrays");
}

static void the_search_path_comes_from_the_desc_or_the_environment(void **state)
{
    write_temporary_image("library/far.tga");
    const char *folders =
        formatted(UNLESS_WINDOWS("%s::%s", "%s;;%s"), temporary_path("absent"), temporary_path("library"));
    assert_contains(load_textured(*state, "far.tga", NULL), "not found");
    assert_string_equal(load_textured(*state, "far.tga", &(lr_load_desc){.search_path = folders}), "");
    setenv("OSG_FILE_PATH", folders, 1);
    assert_string_equal(load_textured(*state, "far.tga", NULL), "");
    assert_contains(load_textured(*state, "far.tga", &(lr_load_desc){.search_path = ""}), "not found");
    unsetenv("OSG_FILE_PATH");
}

static void pipes_and_other_files_are_not_taken_in(void **state)
{
    write_temporary_text("job/scene/notes.txt", "a password");
    assert_int_equal(mkfifo(temporary_path("job/scene/pipe.tga"), 0600), 0);
    assert_contains(load_textured(*state, "pipe.tga", NULL), "not found");
    assert_contains(load_textured(*state, "notes.txt", NULL), "left out");

    write_temporary_text("job/scene/plain.frag", "void main() {}");
    const char *shaders =
        "Group { StateSet { Program { Shader { type FRAGMENT file plain.frag } Shader { type FRAGMENT file PLAIN.frag }"
        " Shader { type VERTEX file notes.txt } } } ProxyNode { FileNameList { notes.txt } } }";
    must_load(*state, write_temporary_text("job/scene/shaders.osg", shaders), NULL);
    const char *warnings = take_warnings(*state);
    assert_contains(warnings, "'notes.txt' is left out: it is not a shader");
    assert_contains(warnings, "'notes.txt' is left out: it is not a scene");
    assert_null(strstr(warnings, ".frag"));
}

static void each_file_is_loaded_once(void **state)
{
    write_temporary_image("once/a.tga");
    write_temporary_text("once/0.osg", formatted("%s%s%s%s", textured_triangle("a.tga"), textured_triangle("./A.TGA"),
                                                 textured_triangle("b.tga"), textured_triangle("b.tga")));
    for (int i = 1; i <= 10; i++)
        write_temporary_text(formatted("once/%d.osg", i), formatted("%s%s", proxy_for(formatted("%d.osg", i - 1)),
                                                                    proxy_for(formatted("%d.OSG", i - 1))));
    lr_totals totals = totals_of(must_load(*state, temporary_path("once/10.osg"), NULL));
    assert_int_equal(totals.triangles, 4 << 10);
    assert_int_equal(totals.meshes, 4);
    assert_int_equal(totals.images, 2);
    assert_string_equal(take_warnings(*state), "the image 'b.tga' was not found\n");
}

static void cycles_long_chains_and_damaged_parts_are_refused(void **state)
{
    write_temporary_text("cycle/b.osg", proxy_for("a.osg"));
    assert_contains(must_not_load(*state, write_temporary_text("cycle/a.osg", proxy_for("b.osg")), NULL).message,
                    "cycle");
    for (int i = 0; i < 66; i++)
        write_temporary_text(formatted("chain/%d.osg", i), i < 65 ? proxy_for(formatted("%d.osg", i + 1)) : TRIANGLE);
    assert_int_equal(totals_of(must_load(*state, temporary_path("chain/1.osg"), NULL)).triangles, 1);
    assert_contains(must_not_load(*state, temporary_path("chain/0.osg"), NULL).message, "reference depth limit of 64");
    write_temporary_text("chain/65.osg", "Group {");
    assert_contains(must_not_load(*state, temporary_path("chain/60.osg"), NULL).file, "65.osg");
}

static void a_name_may_place_its_scene(void **state)
{
    write_temporary_text("placed/part.osg", TRIANGLE);
    const char *path =
        write_temporary_text("placed/whole.osg", proxy_for("part.osg.(0,0,90).rot.(2.5).scale.1,0,-1.trans"));
    lr_box box = totals_of(must_load(*state, path, NULL)).box;
    assert_near(box.max.x, 1, 1e-9);
    assert_near(box.max.y, 2.5, 1e-9);
    assert_near(box.max.z, 1.5, 1e-9);
    must_load(*state, write_temporary_text("placed/odd.osg", proxy_for("part.osg.x.scale")), NULL);
    assert_contains(take_warnings(*state), "'part.osg.x.scale' was not found");
}

static void paged_files_load_later_with_the_same_options(void **state)
{
    write_temporary_text("paged/fine/tile.osg", TRIANGLE);
    write_temporary_text("beyond.osg", TRIANGLE);
    const char *text = "PagedLOD { Center 0 0 0 Radius 1 RangeList 1 { 0 9 } FileNameList 1 { Fine\\Tile.osg } }";
    lr_node *scene = must_load(*state, write_temporary_text("paged/top.osg", text),
                               &(lr_load_desc){.root = temporary_path("paged")});
    const lr_proxy *proxy = lr_proxy_of(lr_child(scene, 0));
    lr_error error;
    assert_int_equal(totals_of(lr_load_paged(*state, proxy->origin, proxy->desc.file, &error)).triangles, 1);
    assert_null(lr_load_paged(*state, proxy->origin, "../beyond.osg", &error));
    assert_int_equal(error.code, LR_ERROR_FILE);
    assert_null(lr_load_paged(*state, proxy->origin, "top.osg", &error));
    assert_contains(error.message, "cycle");
    assert_non_null(lr_load_paged(*state, NULL, temporary_path("beyond.osg"), &error));
}

static void contents_count_before_the_suffix(void **state)
{
    size_t size;
    const char *bytes = read_whole_file(data_path("ive/geometry.ive"), &size);
    assert_non_null(lr_load_memory(*state, bytes, size, "misnamed.osg", NULL, NULL));
    assert_contains(must_not_load(*state, write_temporary_text("notes.doc", TRIANGLE), NULL).message, ".osgb, ");
    assert_contains(must_not_load(*state, write_temporary_text("empty.osg", ""), NULL).message, "empty");
    assert_int_equal(must_not_load(*state, NULL, NULL).code, LR_ERROR_ARGUMENT);
    assert_null(lr_load_memory(*state, NULL, 1, "a.osg", NULL, NULL));
    assert_true(lr_can_load("a.OSG.gz") && lr_can_load("a.ivez") && !lr_can_load("osg.gz") && !lr_can_save("a.ive"));
}

// Each instance of a mesh with targets counts as a deformed copy, so these 40 pass 4 GiB and take little memory.
static void a_large_gltf_file_may_unpack_to_more(void **state)
{
    const char *nodes = "{\"mesh\":0}", *roots = "0";
    for (int i = 1; i < 40; i++) nodes = formatted("%s,{\"mesh\":0}", nodes), roots = formatted("%s,%d", roots, i);
    const char *path = write_temporary_text(
        "large.gltf",
        formatted("{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[%s]}],\"nodes\":[%s],"
                  "\"meshes\":[{\"primitives\":[{\"mode\":0,\"attributes\":{\"POSITION\":0},\"targets\":[]}]}],"
                  "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":1000000,\"type\":\"VEC3\"}],"
                  "\"bufferViews\":[{\"buffer\":0,\"byteLength\":12000000}],"
                  "\"buffers\":[{\"uri\":\"large.bin\",\"byteLength\":12000000}]}",
                  roots, nodes));
    const char *buffer = write_temporary_text("large.bin", "");
    assert_int_equal(truncate(buffer, 12000000), 0);
    assert_int_equal(must_not_load(*state, path, NULL).code, LR_ERROR_LIMIT);
    assert_int_equal(truncate(buffer, 256 << 20), 0);
    must_load(*state, path, NULL);
}

static void gzip_files_unpack_within_the_limit(void **state)
{
    uint8_t packed[256];
    struct libdeflate_compressor *engine = libdeflate_alloc_compressor(6);
    size_t size = libdeflate_gzip_compress(engine, TRIANGLE, strlen(TRIANGLE), packed, sizeof packed);
    libdeflate_free_compressor(engine);
    const char *path = write_temporary("packed.osgz", packed, size);
    assert_int_equal(totals_of(must_load(*state, path, NULL)).triangles, 1);
    assert_int_equal(must_not_load(*state, path, &(lr_load_desc){.unpacked_limit = 50}).code, LR_ERROR_LIMIT);
    assert_int_equal(must_not_load(*state, data_path("ive/compressed.ive"), &(lr_load_desc){.unpacked_limit = 50}).code,
                     LR_ERROR_LIMIT);
}

static bool stop_halfway(void *user, uint64_t done, uint64_t total)
{
    double *share = user;
    assert_true((double)done / (double)total >= *share);
    *share = (double)done / (double)total;
    return *share < 0.5;
}

static void progress_can_cancel(void **state)
{
    static char text[3 << 20];
    for (size_t used = 0; used + sizeof TRIANGLE <= sizeof text; used += strlen(TRIANGLE))
        strcpy(text + used, TRIANGLE);
    double share = 0;
    lr_error error;
    assert_null(lr_load_memory(*state, text, strlen(text), "long.osg",
                               &(lr_load_desc){.on_progress = stop_halfway, .user = &share}, &error));
    assert_int_equal(error.code, LR_ERROR_CANCELLED);
    assert_true(share < 1);
    assert_int_equal(lr_living_objects(*state), 0);
}

static void a_gzip_bomb_is_refused_long_before_four_gibibytes(void **state)
{
    // After the header, one block of fixed codes: a zero, and then 258 more for every 13 bits.
    static uint8_t bomb[4 << 20] = {0x1F, 0x8B, 8, [10] = 0x63};
    for (size_t bit = 8 * 10 + 11; bit + 13 < 8 * sizeof bomb; bit += 13) {
        bomb[bit / 8] |= (uint8_t)(0xA3 << bit % 8);
        bomb[bit / 8 + 1] |= (uint8_t)(0xA3 << bit % 8 >> 8);
    }
    lr_error error;
    assert_null(lr_load_memory(*state, bomb, sizeof bomb, "bomb.osgz", NULL, &error));
    assert_contains(error.message, "limit of 536870912 bytes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(untidy_names_are_found),
        CONTEXT_TEST(texture_arrays_repeat_images_only_within_the_limit),
        CONTEXT_TEST(the_search_path_comes_from_the_desc_or_the_environment),
        CONTEXT_TEST(pipes_and_other_files_are_not_taken_in),
        CONTEXT_TEST(each_file_is_loaded_once),
        CONTEXT_TEST(cycles_long_chains_and_damaged_parts_are_refused),
        CONTEXT_TEST(a_name_may_place_its_scene),
        CONTEXT_TEST(paged_files_load_later_with_the_same_options),
        CONTEXT_TEST(contents_count_before_the_suffix),
        CONTEXT_TEST(a_large_gltf_file_may_unpack_to_more),
        CONTEXT_TEST(gzip_files_unpack_within_the_limit),
        CONTEXT_TEST(progress_can_cancel),
        CONTEXT_TEST(a_gzip_bomb_is_refused_long_before_four_gibibytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
