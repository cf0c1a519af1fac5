// The front door for writing: what lands beside an output, and what is left alone.
#include "base/file.h"
#include "loading.h"
#include "support/parts.h"
#include <larch/image.h>
#include <larch/text.h>

static const char *listing(lr_context *context, const char *folder)
{
    lr_name_list names;
    const char *text = "";
    assert_true(lr_folder_list(context, temporary_path(folder), &names, NULL));
    for (size_t i = 0; i < names.count; i++) text = formatted("%s%s ", text, names.items[i]);
    lr_name_list_free(context, &names);
    return text;
}

static lr_node *load_input(lr_context *context)
{
    write_temporary_image("in/maps/wall.tga");
    write_temporary_text("in/part.osg", TRIANGLE);
    const char *text = formatted("%s%s", textured_triangle("..\\in\\MAPS\\wall.tga"), proxy_for("Part.osg.2.scale"));
    return must_load(context, write_temporary_text("in/scene.osg", text), NULL);
}

static const char *save(lr_node *scene, const char *name, const lr_save_desc *desc)
{
    lr_error error;
    const char *path = write_temporary_text(name, "an older output");
    if (!lr_save(scene, path, desc, &error)) fail_msg("%s", error.message);
    return path;
}

static void named_files_resolve_from_another_folder(void **state)
{
    for (int link = 0; link < 2; link++) {
        const char *path =
            save(load_input(*state), formatted("far%d/away/scene.osgt", link), &(lr_save_desc){.link_textures = link});
        const char *warning = take_warnings(*state);
        assert_contains(warning, "names files outside its folder");
        lr_totals totals = totals_of(must_load(*state, path, &(lr_load_desc){.root = advice_in(warning)}));
        assert_string_equal(take_warnings(*state), "");
        assert_true(totals.triangles == 2 && totals.images == 1 && totals.box.max.z == 2);
        if (link) assert_contains(read_whole_file(path, NULL), "\"../../in/maps/wall.tga\"");
        if (link) assert_string_equal(listing(*state, "far1/away"), "scene.osgt ");
    }
}

// As version 0.1.0 wrote far/away/scene.osgt with linked textures, less the fields that have their defaults.
static const char released_scene[] =
    "#Ascii Scene\n#Version 161\n#Generator larch 0.1.0\n"
    "osg::Group { UniqueID 1 Children 2 {\n"
    " osg::ProxyNode { UniqueID 2 FileNames 1 { \"../../in/part.osg.2.scale\" } Children 0 }\n"
    " osg::Group { UniqueID 3 StateSet TRUE { osg::StateSet { UniqueID 4 TextureAttributeList 1 { Data 1 {\n"
    "  osg::Texture2D { UniqueID 5 Image TRUE { ClassName osg::Image UniqueID 6\n"
    "   FileName \"../../in/maps/wall.tga\" WriteHint 0 2 } } Value OFF } } } } } } }\n";

static void a_released_file_opens_whole_with_the_advised_root(void **state)
{
    load_input(*state);
    const char *path = write_temporary_text("far/away/scene.osgt", released_scene);
    assert_int_equal(totals_of(must_load(*state, path, NULL)).triangles, 0);
    const char *warnings = take_warnings(*state);
    assert_contains(warnings, "the scene '../../in/part.osg' is not read");
    assert_contains(warnings, "the image '../../in/maps/wall.tga' is not read");
    assert_true(totals_of(must_load(*state, path, &(lr_load_desc){.root = advice_in(warnings)})).box.max.z == 2);
    assert_string_equal(take_warnings(*state), "");
}

static void a_name_that_was_refused_keeps_its_meaning_and_its_file(void **state)
{
    const char *fine = write_temporary_text("set/fine/tile.osgb", "finer");
    const char *text = "PagedLOD { Center 0 0 0 Radius 1 RangeList 1 { 0 9 } FileNameList 1 { ../fine/tile.osgb } }";
    lr_node *scene = must_load(*state, write_temporary_text("set/top/top.osg", text), NULL);
    assert_contains(read_whole_file(save(scene, "set/top.osgt", NULL), NULL), "\"fine/tile.osgb\"");
    assert_string_equal(take_warnings(*state), "");
    assert_false(lr_save(scene, fine, NULL, NULL));
    assert_string_equal(read_whole_file(fine, NULL), "finer");
}

static lr_node *create_label(lr_context *context, const char *font)
{
    return lr_text_create(lr_font_create(context, font), "a", NULL);
}

static void a_font_goes_with_the_output_unless_it_is_installed(void **state)
{
    skip_without("LARCH_TEXT");
    const char *installed = lr_font_file(lr_font_create(*state, NULL));
    must_load(*state, save(create_label(*state, installed), "installed/label.osgb", NULL), NULL);
    assert_string_equal(listing(*state, "installed"), "label.osgb ");
    size_t size;
    const char *bytes = read_whole_file(installed, &size), *own = write_temporary("fonts/House.ttf", bytes, size);
    must_load(*state, save(create_label(*state, own), "own/label.osgb", NULL), NULL);
    assert_string_equal(listing(*state, "own"), "House.ttf label.osgb ");
    assert_string_equal(take_warnings(*state), "");
}

static uint8_t *encode_noise(lr_context *context, const char *suffix, size_t *size)
{
    lr_image *image = lr_image_create(context, 96, 96, LR_PIXELS_RGB, NULL);
    uint8_t *pixels = lr_image_edit(image);
    for (uint32_t i = 0, seed = 1; i < 96 * 96 * 3; i++) pixels[i] = (uint8_t)((seed = seed * 69069 + 1) >> 24);
    const char *path = temporary_path(formatted("noise.%s", suffix));
    assert_true(lr_image_save(image, path, NULL));
    return (uint8_t *)read_whole_file(path, size);
}

static void expect_in_every_format(lr_context *context, const char *name, const void *file, size_t size, bool damaged)
{
    static const char *const suffixes[] = {"osgb", "osgt", "glb", "gltf", "obj"};
    static const char scene[] = "Geode { StateSet { textureUnit 0 { GL_TEXTURE_2D ON Texture2D { file %s } } } "
                                "Geometry { " TRIANGLE_FIELDS " TexCoordArray 0 Vec2Array 3 { 0 0 1 0 0 1 } } }";
    write_temporary(formatted("images/%s", name), file, size);
    const char *input = write_temporary_text("images/scene.osg", formatted(scene, name));
    for (size_t i = 0; i < 2 * LR_COUNT_OF(suffixes); i++) {
        save(must_load(context, input, NULL), formatted("images/%sout.%s", i % 2 ? "" : "far/", suffixes[i / 2]), NULL);
        int count = 0;
        for (lr_error warning; lr_take_warning(context, &warning);)
            count += warning.code == LR_ERROR_DAMAGED && strstr(warning.file, name);
        assert_int_equal(count, damaged);
    }
}

static void a_damaged_image_is_not_passed_on_in_silence(void **state)
{
    for (int jpeg = 0; jpeg < 2; jpeg++) {
        size_t size;
        const char *suffix = jpeg ? "jpg" : "png";
        uint8_t *file = encode_noise(*state, suffix, &size);
        expect_in_every_format(*state, formatted("whole.%s", suffix), file, size, false);
        expect_in_every_format(*state, formatted("padded.%s", suffix), file, size + 1, false);
        expect_in_every_format(*state, formatted("cut.%s", suffix), file, size / 2, true);
        memset(file + size / 2, 0, 4096);
        expect_in_every_format(*state, formatted("holed.%s", suffix), file, size, true);
    }
}

static void files_in_the_way_are_kept(void **state)
{
    const char *others[] = {write_temporary_text("busy/wall.png", "theirs"),
                            write_temporary_text("busy/scene.mtl", "theirs")};
    lr_node *scene = load_input(*state);
    save(scene, "busy/scene.obj", NULL);
    const char *first = listing(*state, "busy");
    assert_contains(first, "scene-");
    for (size_t i = 0; i < LR_COUNT_OF(others); i++) assert_string_equal(read_whole_file(others[i], NULL), "theirs");
    save(scene, "busy/scene.obj", NULL);
    assert_string_equal(listing(*state, "busy"), first);
}

static bool cancel_at_the_end(void *user, uint64_t done, uint64_t total)
{
    (void)user;
    return done != 1 || total != 1;
}

static void a_failure_leaves_the_folder_as_it_was(void **state)
{
    const char *path = write_temporary_text("kept/scene.obj", "an older output");
    lr_error error;
    assert_false(lr_save(load_input(*state), path, &(lr_save_desc){.on_progress = cancel_at_the_end}, &error));
    assert_int_equal(error.code, LR_ERROR_CANCELLED);
    assert_string_equal(listing(*state, "kept"), "scene.obj ");
    assert_string_equal(read_whole_file(path, NULL), "an older output");
}

static const char *no_copy(void *user, const char *file)
{
    (void)user, (void)file;
    return NULL;
}

static bool save_another_and_cancel(void *context, uint64_t done, uint64_t total)
{
    if (cancel_at_the_end(NULL, done, total)) return true;
    save(load_input(context), "batch/good.obj", &(lr_save_desc){.copy_of = no_copy});
    return false;
}

static void a_failure_in_a_set_leaves_the_textures_that_others_share(void **state)
{
    const char *path = write_temporary_text("batch/bad.obj", "");
    lr_save_desc desc = {.on_progress = save_another_and_cancel, .user = *state, .copy_of = no_copy};
    assert_false(lr_save(load_input(*state), path, &desc, NULL));
    assert_string_equal(listing(*state, "batch"), "bad.obj good.mtl good.obj wall.png ");
}

static void wrong_calls_say_why(void **state)
{
    lr_error error;
    assert_false(lr_save(NULL, "a.osgb", NULL, &error));
    assert_int_equal(error.code, LR_ERROR_ARGUMENT);
    assert_false(lr_save(lr_group_create(*state), temporary_path("a.ive"), NULL, &error));
    assert_contains(error.message, ".osgb");
    assert_false(lr_save(lr_group_create(*state), temporary_path("absent/a.osgb"), NULL, &error));
    assert_contains(error.message, "no folder");
}

static bool convert(lr_context *context, void *output)
{
    lr_error error;
    lr_node *scene = lr_load(context, temporary_path("in/scene.osg"), NULL, &error);
    bool done = scene && lr_save(scene, output, NULL, &error);
    if (!done) assert_int_equal(error.code, LR_ERROR_MEMORY);
    return done;
}

static void every_allocation_may_fail(void **state)
{
    load_input(*state);
    fail_each_allocation(convert, (void *)write_temporary_text("memory/scene.osgt", ""));
    fail_each_allocation(convert, (void *)write_temporary_text("memory/scene.obj", ""));
    assert_null(strstr(listing(*state, "memory"), ".part"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(named_files_resolve_from_another_folder),
        CONTEXT_TEST(a_released_file_opens_whole_with_the_advised_root),
        CONTEXT_TEST(a_name_that_was_refused_keeps_its_meaning_and_its_file),
        CONTEXT_TEST(a_font_goes_with_the_output_unless_it_is_installed),
        CONTEXT_TEST(a_damaged_image_is_not_passed_on_in_silence),
        CONTEXT_TEST(files_in_the_way_are_kept),
        CONTEXT_TEST(a_failure_leaves_the_folder_as_it_was),
        CONTEXT_TEST(a_failure_in_a_set_leaves_the_textures_that_others_share),
        CONTEXT_TEST(wrong_calls_say_why),
        CONTEXT_TEST(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
