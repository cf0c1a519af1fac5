// OBJ's geometry, as exporters write it.
#include "base/text.h"
#include "mesh_checks.h"

#include <math.h>

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static lr_node *load_obj(void **state, const char *text) { return load_model_text(*state, "model.obj", text); }

static void spellings_of_one_triangle_agree(void **state)
{
    static const char *const spellings[] = {CORNERS "f 1 2 3",
                                            CORNERS "f -3 -2 -1 # a triangle\n\x1A",
                                            CORNERS "F +1/ 2// 3/0/0#\n",
                                            CORNERS "f 1/1/1 2/2/2 3/3/3\n",
                                            "f 1 2 3\n" CORNERS,
                                            "  v .0 0. -0\r\n\tv\t1e0 0 0 1\r\n\r\nv 0 +1.0 0#\r\n f  1  2  3 \r\n",
                                            "v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r",
                                            "\xEF\xBB\xBFv 0,0 0,0 0,0\nv 1,000 0 0\nv 0 1,0 0\nf 1 2 3\n",
                                            "# C:\\models\\\nv 0 0 \\\n0\nv 1\\\r\n0 0\nv 0 1 0\nf 1 \\ \n 2 \\\n3\n",
                                            "g \x95\x5C\n" CORNERS "vn -1.#IND00 -nan(ind) nan\nf 1//1 2//1 3//1\n"};
    for (size_t i = 0; i < LR_COUNT_OF(spellings); i++) {
        lr_node *scene = load_obj(state, spellings[i]);
        exchange_assert_extent(scene, 1, (lr_box){{0, 0, 0}, {1, 0, 1}}, 0);
        assert_corner(mesh_node_at(scene, 0), LR_NORMAL, 0, 0, 0, 1, 1);
        assert_string_equal(take_warnings(*state), "");
    }
}

static void bad_files_are_refused_with_their_line(void **state)
{
    static const char *const cases[][3] = {{CORNERS "f 1 2 4\n", "no vertex 4", "line 4"},
                                           {CORNERS "f 0 1 2\n", "no vertex 0", "line 4"},
                                           {CORNERS "f -4 1 2\n", "no vertex -4", "line 4"},
                                           {CORNERS "vt 0 0\nf 1/1 2/2 3/1\n", "no texture coordinate 2", "line 5"},
                                           {CORNERS "f 1 2 3x\n", "'3x'", "line 4"},
                                           {CORNERS "f 1 2 99999999999999999999999\n", "'9999", "line 4"},
                                           {CORNERS "f 1 2", "missing", "line 4"},
                                           {"v 0 \\\n0 0\nv 1 0\n", "missing", "line 3"},
                                           {"v 1,2,3\n", "'1,2,3'", "line 1"},
                                           {CORNERS "\x01\x02\n", "not text", "line 4"},
                                           {"version https://git-lfs.github.com/spec/v1\nsize 1\n", "Git LFS", ""},
                                           {"<html>Not found</html>\n", "no OBJ model", ""},
                                           {"# Only a comment.\n", "no OBJ model", ""},
                                           {CORNERS "cstype bezier\ncurv 0 1 1 2 3\nend\n", "free-form", ""}};
    for (size_t i = 0; i < LR_COUNT_OF(cases); i++)
        assert_model_refused(*state, "bad.obj", cases[i][0], cases[i][1], cases[i][2]);
}

static void what_is_left_out_is_reported(void **state)
{
    lr_node *scene = load_obj(state, CORNERS "v 7 7 7\nv nan 0 0\nusemtl absent\nf 1 2 3\nf 1 2 5\nlod 3\nsurf 0 1\n");
    exchange_assert_extent(scene, 1, (lr_box){{0, 0, 0}, {1, 0, 1}}, 0);
    const char *warnings = take_warnings(*state);
    static const char *const parts[] = {"'lod' at line 9", "free-form", "'absent'", "not finite are left out (1)",
                                        "uses are left out (1)"};
    for (size_t i = 0; i < LR_COUNT_OF(parts); i++) assert_contains(warnings, parts[i]);
}

static void objects_hold_groups_and_groups_hold_materials(void **state)
{
    lr_node *scene =
        load_obj(state, CORNERS "f 1 2 3\no Old house\ng front door\nusemtl a\nf 1 2 3\ng default\ng roof\n"
                                "f 1 2 3\ng front door\nf 1 2 3\nusemtl b\nf 1 2 3\nl 1 2 3\np 1 2\no shed\nf 1 2\n");
    lr_node *house = lr_find(scene, "Old house"), *door = lr_find(house, "front door");
    assert_int_equal(lr_child_count(house), 2);
    assert_int_equal(lr_node_kind_of(door), LR_NODE_TRANSFORM);
    assert_int_equal(lr_child_count(door), 4);
    assert_int_equal(totals_of(lr_child(door, 0)).triangles, 2);
    assert_int_equal(totals_of(door).lines, 2);
    assert_int_equal(totals_of(door).points, 2);
    assert_false(lr_settings_on(&lr_child(door, 2)->state->settings, LR_MODE_LIGHTING, 0));
    assert_int_equal(totals_of(lr_find(scene, "shed")).lines, 1);
    assert_int_equal(totals_of(lr_find(scene, "defaultobject")).triangles, 1);
}

static void corners_keep_their_own_coordinates_and_normals(void **state)
{
    lr_node *node = mesh_node_at(load_obj(state, CORNERS "v 1 1 0\nvt 0.25\nvt 0.5 0.75 0\nvn 1 0 0\nvn 0 1 0\n"
                                                         "f 1/1/1 2/1/1 3/1/1\nf 3/-1/-1 2/1/1 4//2\n"),
                                 0);
    assert_int_equal(lr_mesh_vertex_count(lr_node_mesh(node)), 5);
    assert_corner(node, LR_TEXCOORD0, 2, 0.25, 0, 0, 1);
    assert_corner(node, LR_TEXCOORD0, 3, 0.5, 0.75, 0, 1);
    assert_corner(node, LR_NORMAL, 3, 0, 1, 0, 1);
    assert_corner(node, LR_TEXCOORD0, 5, 0, 0, 0, 1);
}

// Two faces meet at a right angle, and two more at about 6 degrees.
static void smoothing_groups_decide_the_normals(void **state)
{
    static const char folds[] = CORNERS "v 0 0 -1\nv 0 -10 1\n%s\nf 1 2 3\n%s\nf 2 1 %d\n";
    const double half = sqrt(0.5);
    assert_corner(mesh_node_at(load_obj(state, formatted(folds, "s 1", "usemtl other", 4)), 0), LR_NORMAL, 0, 0, -half,
                  half, 1);
    assert_corner(mesh_node_at(load_obj(state, formatted(folds, "s 1", "s 2", 4)), 0), LR_NORMAL, 0, 0, 0, 1, 1);
    assert_corner(mesh_node_at(load_obj(state, formatted(folds, "", "", 4)), 0), LR_NORMAL, 0, 0, 0, 1, 1);
    assert_corner(mesh_node_at(load_obj(state, formatted(folds, "s off", "", 5)), 0), LR_NORMAL, 0, 0, 0, 1, 1);
    assert_near(corner_value(mesh_node_at(load_obj(state, formatted(folds, "", "", 5)), 0), LR_NORMAL, 0).y, 0.05,
                0.001);
}

static void the_two_sides_of_a_sheet_are_smoothed_apart(void **state)
{
    lr_node *node = mesh_node_at(load_obj(state, CORNERS "s 1\nf 1 2 3\nf 3 2 1\n"), 0);
    assert_corner(node, LR_NORMAL, 0, 0, 0, 1, 1);
    assert_corner(node, LR_NORMAL, 5, 0, 0, -1, 1);
}

static void vertices_have_colors_in_three_ways(void **state)
{
    static const char *const spellings[] = {"v 0 0 0 1 0.2 0\nv 1 0 0\nv 0 1 0\n",
                                            "v 0 0 0 255 51 0\nv 1 0 0\nv 0 1 0\n", CORNERS "#MRGB 00FF3300\n"};
    for (size_t i = 0; i < LR_COUNT_OF(spellings); i++) {
        lr_node *scene = load_obj(state, formatted("%sf 1 2 3\nv 2 2 2\no bare\nf 2 3 4\n", spellings[i]));
        assert_corner(mesh_node_at(scene, 0), LR_COLOR, 0, 1, 0.2, 0, 1);
        assert_corner(mesh_node_at(scene, 0), LR_COLOR, 1, 0.6, 0.6, 0.6, 1);
        assert_null(lr_mesh_array(lr_node_mesh(mesh_node_at(scene, 1)), LR_COLOR).data);
    }
}

static void vertices_alone_are_a_cloud(void **state)
{
    lr_node *scene = load_obj(state, "vn 0 1 0\nv 1 2 3\nvn 1 0 0\nv 4 5 6\n");
    assert_int_equal(totals_of(scene).points, 2);
    assert_corner(mesh_node_at(scene, 0), LR_NORMAL, 1, 1, 0, 0, 1);
    load_obj(state, CORNERS "vn 0 1 0\n");
    assert_contains(take_warnings(*state), "not as many");
}

static void every_digit_survives_saving(void **state)
{
    static const struct {
        const char *line;
        lr_scalar type;
    } cases[] = {{"v 587250.123 3812400.111 400\n", LR_DOUBLE},
                 {"v 0.123456789012345 1 2\n", LR_DOUBLE},
                 {"v 123.456787 1 2\n", LR_DOUBLE},
                 {"v 1.234567 -0.1 15.000001\n", LR_FLOAT}};
    for (size_t i = 0; i < LR_COUNT_OF(cases); i++) {
        lr_node *scene = load_obj(state, formatted(CORNERS "%sf 1 2 3 4\n", cases[i].line));
        assert_int_equal(lr_mesh_array(lr_node_mesh(mesh_node_at(scene, 0)), LR_POSITION).type, cases[i].type);
        exchange_round_trip(scene, formatted("digits%zu.obj", i), NULL);
        assert_contains(read_whole_file(temporary_path(formatted("digits%zu.obj", i)), NULL), cases[i].line);
    }
}

// Some megabytes, so that relative indices, continued lines and the count of lines all cross from chunk to chunk.
static void a_large_file_is_the_same_in_chunks(void **state)
{
    enum { FACES = 60000, FACE_SIZE = 96 };
    char *text = lr_allocate(*state, FACES + 1, FACE_SIZE), *end = text;
    for (int i = 0; i < FACES; i++)
        end += lr_print(end, FACE_SIZE, "v %d \\\n0 \\\n0\nv %d 1 0\nv %d 0 -1\nf -3 \\\n-2 \\\n-1\n", i, i, i);
    lr_node *node = mesh_node_at(load_obj(state, text), 0);
    for (size_t i = 0; i < FACES; i++) assert_corner(node, LR_POSITION, 3 * i + 2, (double)i, 0, -1, 1);
    lr_print(end, FACE_SIZE, "f 1 2 x\n");
    assert_model_refused(*state, "large.obj", text, "'x'", formatted("line %d", 8 * FACES + 1));
    lr_free(*state, text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(spellings_of_one_triangle_agree),
        CONTEXT_TEST(bad_files_are_refused_with_their_line),
        CONTEXT_TEST(what_is_left_out_is_reported),
        CONTEXT_TEST(objects_hold_groups_and_groups_hold_materials),
        CONTEXT_TEST(corners_keep_their_own_coordinates_and_normals),
        CONTEXT_TEST(smoothing_groups_decide_the_normals),
        CONTEXT_TEST(the_two_sides_of_a_sheet_are_smoothed_apart),
        CONTEXT_TEST(vertices_have_colors_in_three_ways),
        CONTEXT_TEST(vertices_alone_are_a_cloud),
        CONTEXT_TEST(every_digit_survives_saving),
        CONTEXT_TEST(a_large_file_is_the_same_in_chunks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
