// The front door for writing: what lands beside an output, and what is left alone.
#include "base/file.h"
#include "loading.h"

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
        lr_totals totals = totals_of(must_load(*state, path, NULL));
        assert_string_equal(take_warnings(*state), "");
        assert_true(totals.triangles == 2 && totals.images == 1 && totals.box.max.z == 2);
        if (link) assert_contains(read_whole_file(path, NULL), "\"../../in/maps/wall.tga\"");
        if (link) assert_string_equal(listing(*state, "far1/away"), "scene.osgt ");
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
        CONTEXT_TEST(files_in_the_way_are_kept),
        CONTEXT_TEST(a_failure_leaves_the_folder_as_it_was),
        CONTEXT_TEST(wrong_calls_say_why),
        CONTEXT_TEST(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
