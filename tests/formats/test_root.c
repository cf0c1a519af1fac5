// Confinement: what a scene may read, what it learns of the rest, and the advice that it gets.
#include "formats/format.h"
#include "loading.h"
#include "scene/node.h"
#include "support/parts.h"
#include <larch/tiles.h>

#include <stdlib.h>
#include <unistd.h>

static const char *real(const char *name)
{
    char path[4096];
    assert_non_null(realpath(temporary_path(name), path));
    return formatted("%s", path);
}

static const char *write_link(const char *name, const char *target)
{
    const char *path = write_temporary_text(name, "");
    assert_true(unlink(path) == 0 && symlink(target, path) == 0);
    return path;
}

static const char *warnings_of(lr_context *context, const char *path, const char *text, const lr_load_desc *desc)
{
    must_load(context, write_temporary_text(path, text), desc);
    return take_warnings(context);
}

static const char *texture_warnings(lr_context *context, const char *image, const lr_load_desc *desc)
{
    return warnings_of(context, "site/upload/scene.osg", textured_triangle(image), desc);
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    while (*text) count += *text++ == '\n';
    return count;
}

static void no_name_leads_out_and_none_tells_what_is_there(void **state)
{
    write_link("site/upload/file.tga", "../private/secret.tga");
    write_link("site/upload/folder", formatted("%s/private", real("site")));
    write_link("site/upload/twice.tga", "folder/secret.tga");
    const char *names[] = {"../private/secret.tga",
                           "..\\PRIVATE\\Secret.tga",
                           formatted("%s/private/secret.tga", real("site")),
                           "file.tga",
                           "FOLDER/secret.tga",
                           "twice.tga",
                           "D:\\maps\\twice.tga",
                           "folder/../private/secret.tga"};
    const char *while_absent[LR_COUNT_OF(names)];
    for (size_t i = 0; i < LR_COUNT_OF(names); i++) while_absent[i] = texture_warnings(*state, names[i], NULL);
    write_temporary_image("site/private/secret.tga");
    for (size_t i = 0; i < LR_COUNT_OF(names); i++) {
        const char *warnings = texture_warnings(*state, names[i], NULL);
        assert_string_equal(warnings, while_absent[i]);
        assert_int_equal(count_lines(warnings), 1);
        assert_string_equal(advice_in(warnings), real("site"));
        assert_string_equal(texture_warnings(*state, names[i], &(lr_load_desc){.root = advice_in(warnings)}), "");
    }
}

static void names_and_links_that_stay_inside_need_no_root(void **state)
{
    write_temporary_image("site/upload/maps/own.tga");
    write_link("site/upload/near.tga", "../upload/maps/own.tga");
    write_link("site/upload/whole", real("site/upload/maps"));
    write_link("site/upload/loop.tga", "loop.tga");
    const char *names[] = {"near.tga", "whole/OWN.tga", "whole/../near.tga", "../absent/../upload/near.tga",
                           "/home/someone/maps/own.tga"};
    for (size_t i = 0; i < LR_COUNT_OF(names); i++) assert_string_equal(texture_warnings(*state, names[i], NULL), "");
    assert_contains(texture_warnings(*state, "loop.tga", NULL), "was not found");
    assert_contains(texture_warnings(*state, "near.tga/", NULL), "was not found");
}

static void every_kind_of_name_is_confined(void **state)
{
    write_temporary_text("kinds/a.frag", "void main() {}");
    write_temporary_text("kinds/part.osg", TRIANGLE);
    write_temporary_text("kinds/a.mtl", "newmtl a\nKd 1 0 0\n");
    write_temporary_image("kinds/a.tga");
    const char *const scenes[][2] = {
        {"osg", "Group { StateSet { Program { Shader { type FRAGMENT file ../a.frag } } } }"},
        {"osg", proxy_for("../part.osg.2.scale")},
        {"osg", "ProxyNode { DatabasePath .. FileNameList 1 { part.osg } num_children 0 }"},
        {"osg", "Geode { osgText::Text { font ../private.ttf text a } }"},
        {"osg", "osgParticle::FireEffect { textFileName ../a.tga }"},
        {"obj", "mtllib ../a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
    };
    for (size_t i = 0; i < LR_COUNT_OF(scenes); i++) {
        const char *warnings = warnings_of(*state, formatted("kinds/in/scene.%s", scenes[i][0]), scenes[i][1], NULL);
        assert_string_equal(advice_in(warnings), real("kinds"));
        bool undrawn_label = strstr(scenes[i][1], "osgText") && !has_part("LARCH_TEXT");
        assert_int_equal(count_lines(warnings), 1 + undrawn_label);
    }
}

static void a_buffer_outside_fails_the_load_from_memory_too(void **state)
{
    write_temporary("buffer/secret.bin", (float[9]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
    const char *text = "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
                       "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
                       "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
                       "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
                       "\"buffers\":[{\"uri\":\"%2E./secret.bin\",\"byteLength\":36}]}";
    const char *path = write_temporary_text("buffer/in/a.gltf", text);
    lr_error error;
    assert_null(lr_load_memory(*state, text, strlen(text), path, NULL, &error));
    assert_string_equal(error.message, must_not_load(*state, path, NULL).message);
    assert_int_equal(totals_of(must_load(*state, path, &(lr_load_desc){.root = advice_in(error.message)})).triangles,
                     1);
}

static void one_root_serves_all_names_and_the_search_path(void **state)
{
    write_temporary_image("wide/a/b/near.tga");
    write_temporary_image("wide/a/far.tga");
    write_temporary_image("wide/library/stock.tga");
    const char *text = formatted("%s%s%s%s", textured_triangle("../near.tga"), textured_triangle("../../far.tga"),
                                 textured_triangle("../near.tga"), textured_triangle("stock.tga"));
    lr_load_desc desc = {.search_path = temporary_path("wide/library")};
    const char *warnings = warnings_of(*state, "wide/a/b/c/scene.osg", text, &desc);
    assert_int_equal(count_lines(warnings), 2);
    assert_string_equal(desc.root = advice_in(warnings), real("wide"));
    assert_string_equal(warnings_of(*state, "wide/a/b/c/scene.osg", text, &desc), "");
}

static void a_given_root_confines_the_search_path_and_the_input(void **state)
{
    write_temporary_image("job-secrets/private.tga");
    lr_load_desc desc = {.root = temporary_path("job"), .search_path = temporary_path("job-secrets")};
    assert_contains(warnings_of(*state, "job/scene.osg", textured_triangle("private.tga"), &desc),
                    "not found inside the root");

    write_temporary_text("job-secrets/scene.osg", TRIANGLE);
    const char *scene = temporary_path("job/../job-secrets/scene.osg");
    assert_string_equal(must_not_load(*state, scene, &desc).message,
                        must_not_load(*state, formatted("%s.absent", scene), &desc).message);
    assert_contains(must_not_load(*state, scene, &(lr_load_desc){.root = scene}).message, "not a folder");
}

static void a_link_is_an_input_only_if_the_user_names_it(void **state)
{
    write_temporary_image("links/store/private.tga");
    write_temporary_text("links/store/1", textured_triangle("../store/private.tga"));
    const char *path = write_link("links/in/scene.osg", "../store/1");
    assert_int_equal(totals_of(must_load(*state, path, NULL)).triangles, 1);
    assert_string_equal(advice_in(take_warnings(*state)), real("links"));
    lr_load_desc descs[] = {{.root = temporary_path("links/in")}, {.input_folder = temporary_path("links/in")}};
    for (size_t i = 0; i < LR_COUNT_OF(descs); i++)
        assert_string_equal(advice_in(must_not_load(*state, path, &descs[i]).message), real("links"));
}

static void a_scene_does_not_stand_in_for_its_namesake(void **state)
{
    write_temporary_text("namesake/old/part.osg", TRIANGLE);
    assert_string_equal(advice_in(warnings_of(*state, "namesake/new/part.osg", proxy_for("../old/part.osg"), NULL)),
                        real("namesake"));
}

static void a_namesake_does_not_stand_in_without_a_word(void **state)
{
    write_temporary_image("twins/in/wall.tga");
    const char *warnings = warnings_of(*state, "twins/in/scene.osg", textured_triangle("../maps/wall.tga"), NULL);
    assert_contains(warnings, "another of that name stands in");
    assert_int_equal(count_lines(warnings), 1);
    assert_string_equal(advice_in(warnings), real("twins"));

    write_temporary_text("twins/in/fine.osg", TRIANGLE);
    const char *text = "PagedLOD { Center 0 0 0 Radius 1 RangeList 1 { 0 9 } FileNameList 1 { ../east/fine.osg } }";
    lr_node *scene = must_load(*state, write_temporary_text("twins/in/top.osg", text), NULL);
    assert_true(lr_save(scene, temporary_path("twins/in/top.osgt"), NULL, NULL));
    assert_contains(take_warnings(*state), "another of that name stands in");
}

static void paged_files_keep_the_root_and_a_program_names_its_own(void **state)
{
    write_temporary_image("paged/private.tga");
    const char *tile = write_temporary_text("paged/fine/tile.osg", textured_triangle("../private.tga"));
    const char *text = "PagedLOD { Center 0 0 0 Radius 1 RangeList 1 { 0 9 } FileNameList 1 { ../fine/tile.osg } }";
    lr_node *scene = must_load(*state, write_temporary_text("paged/top/top.osg", text), NULL);
    const lr_proxy *proxy = lr_proxy_of(lr_child(scene, 0));
    lr_error error;
    assert_null(lr_load_paged(*state, proxy->origin, proxy->desc.file, &error));
    assert_string_equal(advice_in(error.message), real("paged"));
    assert_non_null(lr_load_paged(*state, NULL, tile, &error));
    assert_string_equal(advice_in(take_warnings(*state)), real("paged"));
}

static void links_in_a_tile_folder_are_confined(void **state)
{
    lr_node *tile = must_load(*state, write_temporary_text("tiles/tile.osg", TRIANGLE), NULL);
    assert_true(lr_save(tile, write_temporary_text("tiles/set/Data/A/A.osgb", ""), NULL, NULL));
    assert_true(lr_save(tile, write_temporary_text("tiles/disk/B/B.osgb", ""), NULL, NULL));
    write_temporary_text("tiles/set/Metadata.xml", "<ModelMetadata><SRS>ENU:50,8</SRS>"
                                                   "<SRSOrigin>0,0,0</SRSOrigin></ModelMetadata>");
    write_link("tiles/set/Data/B", "../../disk/B");
    lr_node *scene = must_load(*state, temporary_path("tiles/set/Data"), NULL);
    assert_int_equal(totals_of(scene).triangles, 1);
    assert_string_equal(lr_tiles_srs(scene), "ENU:50,8");
    lr_load_desc desc = {.root = advice_in(take_warnings(*state))};
    assert_int_equal(totals_of(must_load(*state, temporary_path("tiles/set/Data"), &desc)).triangles, 2);
}

static bool load_refused_names(lr_context *context, void *path) { return lr_load(context, path, NULL, NULL) != NULL; }

static void every_allocation_may_fail(void **state)
{
    (void)state;
    const char *text = formatted("%s%s", textured_triangle("../a.tga"), proxy_for("/absent/b.osg"));
    fail_each_allocation(load_refused_names, (void *)write_temporary_text("memory/scene.osg", text));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(no_name_leads_out_and_none_tells_what_is_there),
        CONTEXT_TEST(names_and_links_that_stay_inside_need_no_root),
        CONTEXT_TEST(every_kind_of_name_is_confined),
        CONTEXT_TEST(a_buffer_outside_fails_the_load_from_memory_too),
        CONTEXT_TEST(one_root_serves_all_names_and_the_search_path),
        CONTEXT_TEST(a_given_root_confines_the_search_path_and_the_input),
        CONTEXT_TEST(a_link_is_an_input_only_if_the_user_names_it),
        CONTEXT_TEST(a_scene_does_not_stand_in_for_its_namesake),
        CONTEXT_TEST(a_namesake_does_not_stand_in_without_a_word),
        CONTEXT_TEST(paged_files_keep_the_root_and_a_program_names_its_own),
        CONTEXT_TEST(links_in_a_tile_folder_are_confined),
        CONTEXT_TEST(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
