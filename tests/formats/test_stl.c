// STL, in and out.
#include "mesh_checks.h"

// A unit square of two facets, with `spare` bytes after them.
static const char *write_binary(const char *header, uint32_t count, uint16_t first, uint16_t second, size_t spare)
{
    static const float facets[2][12] = {{0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0}, {9, 9, 9, -0.0f, 0, 0, 1, 1, 0, 0, 1, 0}};
    uint8_t bytes[512] = {0};
    memcpy(bytes, header, strlen(header) + 1);
    memcpy(bytes + 80, &count, sizeof count);
    for (int i = 0; i < 2; i++) {
        memcpy(bytes + 84 + 50 * i, facets[i], sizeof facets[i]);
        memcpy(bytes + 132 + 50 * i, i ? &second : &first, sizeof first);
    }
    return write_temporary("binary.stl", bytes, 184 + spare);
}

static void binary_files_are_told_from_text_and_welded(void **state)
{
    static const struct {
        const char *header;
        uint32_t count, spare;
    } cases[] = {{"", 2, 0},           {"solid Part1\n", 2, 0},    {"solid Part1", 2, 2},
                 {"streamed", 0, 0},   {"\xEF\xBB\xBFPart", 2, 0}, {"\xFF\xFEP", 2, 0},
                 {"glTF to STL", 2, 0}};
    for (size_t i = 0; i < LR_COUNT_OF(cases); i++) {
        lr_node *scene =
            must_load(*state, write_binary(cases[i].header, cases[i].count, 0, 0x2020, cases[i].spare), NULL);
        exchange_assert_extent(scene, 2, (lr_box){{0, 0, 0}, {1, 1, 0}}, 0);
        assert_int_equal(totals_of(scene).vertices, 4);
        assert_corner(mesh_node_at(scene, 0), LR_NORMAL, 3, 0, 0, 1, 1);
        assert_null(lr_mesh_array(lr_node_mesh(mesh_node_at(scene, 0)), LR_COLOR).data);
        assert_int_equal(*take_warnings(*state) != 0, cases[i].spare != 0);
    }
    assert_contains(must_not_load(*state, write_binary("solid", 3, 0, 0, 0), NULL).message, "cut short");
}

static void facets_have_colors_in_two_ways(void **state)
{
    lr_node *scene = must_load(*state, write_binary("VisCAM", 2, 0x8000 | 31, 0, 0), NULL);
    lr_node *node = mesh_node_at(exchange_round_trip(scene, "colored.stl", NULL), 0);
    assert_corner(node, LR_COLOR, 0, 0, 0, 1, 1);
    assert_corner(node, LR_COLOR, 3, 1, 1, 1, 1);
    node = mesh_node_at(must_load(*state, write_binary("COLOR=\x33\xFF\x33\xFF", 2, 31, 0x8000, 0), NULL), 0);
    assert_corner(node, LR_COLOR, 0, 1, 0, 0, 1);
    assert_corner(node, LR_COLOR, 3, 0.2, 1, 0.2, 1);
    node = mesh_node_at(must_load(*state, write_binary("COLOR=\x33\xFF\x33\xFF", 2, 0, 0, 0), NULL), 0);
    assert_near(classic_material_of(node)->diffuse.r, 0.2, 1e-6);
}

static void meshlabs_facets_keep_their_colors(void **state)
{
    const char *path = write_binary("COLOR=\x7F\x7F\x7F MATERIAL=\x7F\x7F\x7F", 2, 0x8000 | 31, 0x8000 | 31 << 5, 0);
    lr_node *node = mesh_node_at(must_load(*state, path, NULL), 0);
    assert_corner(node, LR_COLOR, 0, 1, 0, 0, 1);
    assert_corner(node, LR_COLOR, 3, 0, 1, 0, 1);
}

static void text_has_named_solids_and_all_its_digits(void **state)
{
    lr_node *scene = must_load(*state, data_path("mesh_files/sample.stl"), NULL);
    exchange_assert_extent(scene, 3, (lr_box){{0, 0, 0}, {2, 2, 1}}, 0);
    assert_int_equal(totals_of(lr_find(scene, "first part")).triangles, 1);
    scene = load_model_text(*state, "far.stl",
                            "\r\n solid\r\nfacet normal 0 0 0 outer loop vertex 587250.123 0 0 "
                            "vertex 587250.223 0 0 vertex 587250.123 0.1 0 endloop endfacet\r\nendsolid");
    exchange_assert_extent(scene, 1, (lr_box){{587250.123, 0, 0}, {587250.223, 0.1, 0}}, 0);
}

static void text_may_split_its_endings_and_pad_its_last_block(void **state)
{
    static const char text[1024] = "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
                                   "end loop\nend facet\nend solid\n";
    assert_int_equal(totals_of(must_load(*state, write_temporary("padded.stl", text, 512), NULL)).triangles, 1);
    assert_int_equal(must_not_load(*state, write_temporary("lost.stl", text, 1024), NULL).code, LR_ERROR_DAMAGED);
}

static void the_marks_around_solids_may_be_doubled_or_missing(void **state)
{
    static const char *const layouts[] = {
        "solid a\n%1$s%1$sendsolid a\nendsolid a\n",
        "solid a\nsolid a\n%1$sendsolid\nend solid\nsolid b\n%1$sendsolid\n", "solid a\n%1$ssolid b\n%1$sendsolid\n",
        "solid a\n%1$sendsolid\n%1$sendsolid\n", "solid a\n%1$s%1$sendsolid\nWritten by hand\n"};
    const char *facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n";
    for (size_t i = 0; i < LR_COUNT_OF(layouts); i++) {
        assert_string_equal(take_warnings(*state), "");
        assert_int_equal(totals_of(load_model_text(*state, "marks.stl", formatted(layouts[i], facet))).triangles, 2);
    }
    assert_contains(take_warnings(*state), "outside the solids");
}

static void bad_text_is_refused(void **state)
{
    assert_model_refused(*state, "bad.stl", "solid\nfacet\nvertex 0 0\n", "three numbers", "line 3");
    assert_model_refused(*state, "bad.stl", "solid\nfacet\nvertex 0 0 0\nendfacet\nendsolid\n", "three vertices",
                         "line 4");
    assert_model_refused(*state, "bad.stl", "solid advice\nNever trust a file.\nendsolid\n", "'Never'", "line 2");
    assert_model_refused(*state, "bad.stl", "<html>Not found</html>\n", "not STL", "byte 0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(binary_files_are_told_from_text_and_welded),
        CONTEXT_TEST(facets_have_colors_in_two_ways),
        CONTEXT_TEST(meshlabs_facets_keep_their_colors),
        CONTEXT_TEST(text_has_named_solids_and_all_its_digits),
        CONTEXT_TEST(text_may_split_its_endings_and_pad_its_last_block),
        CONTEXT_TEST(the_marks_around_solids_may_be_doubled_or_missing),
        CONTEXT_TEST(bad_text_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
