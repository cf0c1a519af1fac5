// OBJ, MTL, PLY and STL cut at every byte, and with every allocation refused in turn.
#include "base/object.h"
#include "mesh_checks.h"

static const char *const suffixes[] = {"obj", "ply", "stl"};

// Copies the samples, and the image that they name, to the temporary folder.
static int copy_samples(void **state)
{
    (void)state;
    static const char *const names[] = {"mesh_files/sample.obj", "mesh_files/sample.mtl", "mesh_files/sample.ply",
                                        "mesh_files/sample.stl", "dotosg/dot.tga"};
    for (size_t i = 0; i < LR_COUNT_OF(names); i++) {
        size_t size;
        const char *bytes = read_whole_file(data_path(names[i]), &size);
        write_temporary(strchr(names[i], '/') + 1, bytes, size);
    }
    return 0;
}

// Returns how many of the cuts load.
static size_t cut_at_every_byte(lr_context *context, const char *path)
{
    size_t size, loaded = 0;
    const char *bytes = read_whole_file(path, &size);
    for (size_t length = 0; length < size; length++) {
        lr_error error = {LR_OK};
        void *cut = lr_duplicate(context, bytes, length, 1); // So that a sanitizer sees a read past the cut.
        lr_node *scene = lr_load_memory(context, cut, length, path, NULL, &error);
        if (!scene && error.code != LR_ERROR_DAMAGED)
            fail_msg("%s cut to %zu bytes: '%s'", path, length, error.message);
        loaded += scene != NULL;
        lr_release(scene);
        lr_free(context, cut);
    }
    assert_int_equal(lr_living_objects(context), 0);
    return loaded;
}

static void a_cut_is_noticed_wherever_the_format_can_show_it(void **state)
{
    // The last new line may go. STL's first solid is whole from its "endsolid" to the end of that line.
    assert_int_equal(cut_at_every_byte(*state, temporary_path("sample.ply")), 1);
    assert_int_equal(cut_at_every_byte(*state, temporary_path("sample.stl")), 1 + sizeof " first part\n");
    assert_true(cut_at_every_byte(*state, temporary_path("sample.obj")) > 0);
    for (size_t i = 1; i < LR_COUNT_OF(suffixes); i++) {
        const char *path = temporary_path(formatted("binary.%s", suffixes[i]));
        lr_node *scene = must_load(*state, temporary_path("sample.ply"), NULL);
        assert_true(lr_save(scene, path, NULL, NULL));
        lr_release(scene);
        assert_int_equal(cut_at_every_byte(*state, path), 0);
    }
}

static void a_cut_library_leaves_the_model_whole(void **state)
{
    size_t size;
    const char *bytes = read_whole_file(temporary_path("sample.mtl"), &size);
    for (size_t length = 0; length <= size; length++) {
        write_temporary("sample.mtl", bytes, length);
        lr_node *scene = must_load(*state, temporary_path("sample.obj"), NULL);
        assert_int_equal(totals_of(scene).triangles, 9);
        lr_release(scene);
    }
}

static bool convert(lr_context *context, void *paths)
{
    const char *const *names = paths;
    lr_error error = {LR_OK};
    lr_node *scene = lr_load(context, names[0], NULL, &error);
    bool done = scene && (!names[1] || lr_save(scene, names[1], NULL, &error));
    if (!done && error.code != LR_ERROR_MEMORY) fail_msg("%s: %s", names[0], error.message);
    lr_release(scene);
    assert_int_equal(lr_living_objects(context), 0);
    return done;
}

static void every_allocation_may_fail(void **state)
{
    (void)state;
    for (size_t i = 0; i < LR_COUNT_OF(suffixes); i++) {
        const char *copy = temporary_path(formatted("copy.%s", suffixes[i]));
        fail_each_allocation(convert, (const char *[]){temporary_path(formatted("sample.%s", suffixes[i])), copy});
        fail_each_allocation(convert, (const char *[]){copy, NULL});
    }
}

static void an_empty_scene_opens_again(void **state)
{
    for (size_t i = 0; i < LR_COUNT_OF(suffixes); i++) {
        lr_node *scene = exchange_round_trip(lr_group_create(*state), formatted("empty.%s", suffixes[i]), NULL);
        assert_int_equal(totals_of(scene).meshes, 0);
        assert_contains(take_warnings(*state), "the file has no");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(a_cut_is_noticed_wherever_the_format_can_show_it),
        CONTEXT_TEST(a_cut_library_leaves_the_model_whole),
        cmocka_unit_test(every_allocation_may_fail),
        CONTEXT_TEST(an_empty_scene_opens_again),
    };
    return cmocka_run_group_tests(tests, copy_samples, NULL);
}
