// PLY, in and out.
#include "mesh_checks.h"

#define TEXT "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define SQUARE "element vertex 4\n" XYZ
#define CORNERS "end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
#define INDICES "property list uchar int vertex_indices\n"

static lr_node *load_ply(void **state, const char *text) { return load_model_text(*state, "model.ply", text); }

static void both_byte_orders_are_read(void **state)
{
    static const char header[] = "ply\r\nformat binary_%s_endian 1.0\r\nelement vertex 3\r\nproperty int16 y\r\n"
                                 "property float32 x\r\nproperty char z\r\nelement face 1\r\n"
                                 "property list ushort uint16 vertex_index\r\nend_header\r\n";
    static const char bodies[2][30] = {"\n\0\0\0\0\0\0"
                                       "\n\0\0\0\x80\x3F\0"
                                       "\n\1\0\0\0\0\xFF"
                                       "\3\0\0\0\1\0\2\0",
                                       "\0\n\0\0\0\0\0"
                                       "\0\n\x3F\x80\0\0\0"
                                       "\1\n\0\0\0\0\xFF"
                                       "\0\3\0\0\0\1\0\2"};
    for (int big = 0; big < 2; big++) {
        lr_byte_list file = {0};
        const char *text = formatted(header, big ? "big" : "little");
        assert_true(lr_append_bytes(*state, &file, text, strlen(text)) &&
                    lr_append_bytes(*state, &file, bodies[big], 29));
        lr_node *scene = lr_load_memory(*state, file.items, file.count, "binary.ply", NULL, NULL);
        exchange_assert_extent(scene, 1, (lr_box){{0, 10, -1}, {1, 266, 0}}, 0);
        LR_LIST_FREE(*state, &file);
    }
}

static void digits_properties_and_comments_survive_saving(void **state)
{
    lr_node *scene =
        load_ply(state, TEXT
                 "comment EPSG:32633\nelement vertex 2\n" XYZ "property float intensity\n"
                 "property uchar classification\nproperty double gps_time\nproperty uint id\nend_header\n"
                 "587250.123 5340000.111 400 .5 2 0 0\n587250.223 5340000.211 400 .25 6 123456789.123456 4294967295\n");
    lr_node *node =
        mesh_node_at(exchange_round_trip(exchange_round_trip(scene, "cloud.osgb", NULL), "cloud.ply", NULL), 0);
    assert_contains(
        read_whole_file(temporary_path("cloud.ply"), NULL),
        "comment EPSG:32633\nelement vertex 2\nproperty double x\nproperty double y\nproperty double z\n"
        "property float intensity\nproperty uchar classification\nproperty double gps_time\nproperty uint id\n");
    assert_true(corner_value(node, LR_POSITION, 1).y == 5340000.211);
    const double values[] = {0.25, 6, 123456789.123456, 4294967295};
    for (int i = 0; i < 4; i++) assert_true(corner_value(node, LR_GENERIC0 + i, 1).x == values[i]);
    assert_string_equal(lr_node_property(node, "ply.generic1"), "vertex classification");
    assert_string_equal(take_warnings(*state), "");
    exchange_round_trip(scene, "cloud.obj", NULL);
    assert_contains(take_warnings(*state), "extra properties");
}

static void many_properties_share_arrays(void **state)
{
    const char *header = "", *row = "";
    for (int i = 0; i < 65; i++)
        header = formatted("%sproperty short p%d\n", header, i), row = formatted("%s %d", row, i);
    lr_node *scene = load_ply(state, formatted(TEXT "element vertex 1\n" XYZ "%send_header\n0 0 0%s\n", header, row));
    assert_contains(take_warnings(*state), "'p64'");
    lr_node *node = mesh_node_at(exchange_round_trip(scene, "many.ply", NULL), 0);
    assert_corner(node, LR_GENERIC0 + 15, 0, 60, 61, 62, 63);
    assert_string_equal(lr_node_property(node, "ply.generic15"), "vertex p60 p61 p62 p63");
}

static void colors_come_in_any_type(void **state)
{
    static const char *const cases[][2] = {{"uchar", "255 51 0"}, {"ushort", "65535 13107 0"}, {"ushort", "255 51 0"},
                                           {"float", "1 0.2 0"},  {"float", "255 51 0"},       {"int", "255 51 0"}};
    for (size_t i = 0; i < LR_COUNT_OF(cases); i++) {
        const char *type = cases[i][0];
        lr_node *scene =
            load_ply(state, formatted(TEXT "element vertex 1\n" XYZ "property %s diffuse_red\nproperty %s green\n"
                                           "property %s b\nend_header\n0 0 0 %s\n",
                                      type, type, type, cases[i][1]));
        assert_corner(mesh_node_at(exchange_round_trip(scene, "colors.ply", NULL), 0), LR_COLOR, 0, 1, 0.2, 0, 1);
    }
}

static void faces_have_their_own_colors_and_properties(void **state)
{
    lr_node *scene = load_ply(state, TEXT SQUARE
                              "element face 2\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n" INDICES
                              "property int label\n" CORNERS "255 0 0 3 0 1 2 7\n0 0 255 3 0 2 3 -8\n");
    lr_node *node = mesh_node_at(exchange_round_trip(scene, "faces.ply", NULL), 0);
    assert_corner(node, LR_COLOR, 0, 1, 0, 0, 1);
    assert_corner(node, LR_COLOR, 3, 0, 0, 1, 1);
    assert_corner(node, LR_GENERIC0, 3, -8, 0, 0, 1);
    assert_string_equal(lr_node_property(node, "ply.generic0"), "face label");
}

static void faces_have_their_own_textures_and_coordinates(void **state)
{
    write_row_of_pixels(*state, "red one.png", LR_PIXELS_RGB, 1, (uint8_t[]){255, 0, 0});
    write_row_of_pixels(*state, "green.png", LR_PIXELS_RGB, 1, (uint8_t[]){0, 255, 0});
    lr_node *scene = load_ply(
        state, TEXT "comment TextureFile red one.png\ncomment TextureFile green.png\n" SQUARE "element face 4\n" INDICES
                    "property list uchar float texcoord\nproperty int texnumber\n" CORNERS
                    "3 0 1 2 6 0 0 1 0 1 1 1\n3 0 2 3 6 .5 .25 1 1 0 1 1\n3 0 1 3 6 0 0 1 0 0 1 0\n3 1 2 3 0 0\n");
    for (int round = 0; round < 2; round++) {
        if (round) scene = exchange_round_trip(scene, "textured.ply", NULL);
        assert_null(lr_state_get(mesh_node_at(scene, 0)->state, LR_SETTING_TEXTURE, 0));
        assert_near(lr_image_color_at(texture_of(mesh_node_at(scene, 1), 0)->images[0], 0, 0).r, 1, 0);
        assert_near(lr_image_color_at(texture_of(mesh_node_at(scene, 2), 0)->images[0], 0, 0).g, 1, 0);
        assert_corner(mesh_node_at(scene, 2), LR_TEXCOORD0, 0, 0, 0, 0, 1);
        assert_corner(mesh_node_at(scene, 2), LR_TEXCOORD0, 3, 0.5, 0.25, 0, 1);
    }
}

static void faces_choose_among_materials(void **state)
{
    lr_node *scene =
        load_ply(state, TEXT SQUARE
                 "element face 1\n" INDICES "property int material_index\nelement material 2\n"
                 "property uchar diffuse_red\nproperty uchar diffuse_green\nproperty uchar diffuse_blue\n" CORNERS
                 "4 0 1 2 3 1\n255 0 0\n0 51 0\n");
    assert_near(classic_material_of(mesh_node_at(scene, 0))->diffuse.g, 0.2, 1e-6);
}

static void strips_edges_and_points_survive_saving(void **state)
{
    lr_node *scene =
        load_ply(state, TEXT SQUARE "element tristrips 1\nproperty list int int vertex_indices\nelement edge 1\n"
                                    "property int vertex1\nproperty int vertex2\nelement face 1\n" INDICES CORNERS
                                    "9 0 1 3 2\n-1 0 1 2 2\n0 2\n1 3\n");
    lr_totals totals = totals_of(exchange_round_trip(scene, "mixed.ply", NULL));
    assert_true(totals.triangles == 3 && totals.lines == 1 && totals.points == 1);
    for (size_t corner = 0; corner < 9; corner++) assert_corner(mesh_node_at(scene, 1), LR_NORMAL, corner, 0, 0, 1, 1);
}

static void text_keeps_numbers_that_their_types_cannot_hold(void **state)
{
    static const char header[] = TEXT "element vertex 2\n" XYZ "property uchar red\nproperty uchar green\n"
                                      "property uchar blue\nproperty uchar label\nproperty short kept\nend_header\n";
    lr_node *node = mesh_node_at(load_ply(state, formatted("%s0 0 0 51 0 0 300 7\n1 0 0 0 0 256 -1.5 8\n", header)), 0);
    assert_contains(take_warnings(*state), "'label' of 'vertex' has numbers that no uchar holds");
    assert_corner(node, LR_COLOR, 0, 0.2, 0, 0, 1);
    assert_corner(node, LR_GENERIC0, 0, 300, 0, 0, 1);
    assert_corner(node, LR_GENERIC0, 1, -1.5, 0, 0, 1);
    assert_corner(node, LR_GENERIC0 + 1, 1, 8, 0, 0, 1);
    node = mesh_node_at(load_ply(state, formatted("%s0 0 0 1 0.5 0 0 0\n1 0 0 0 0 1 0 0\n", header)), 0);
    assert_corner(node, LR_COLOR, 0, 1, 0.5, 0, 1);

    const char *corners = "", *indices = "";
    for (int i = 0; i < 300; i++) {
        corners = formatted("%s%d %d 0\n", corners, i, i * i);
        indices = formatted("%s %d", indices, i);
    }
    lr_node *polygon = load_ply(state, formatted(TEXT "element vertex 300\n" XYZ "element face 1\nproperty list uchar "
                                                      "uchar vertex_indices\nend_header\n%s300%s\n",
                                                 corners, indices));
    exchange_assert_extent(polygon, 298, (lr_box){{0, 0, 0}, {299, 299 * 299, 0}}, 0);
}

static void what_is_left_out_is_reported(void **state)
{
    lr_node *scene = load_ply(state, TEXT "Made by hand\ncomment TextureFile idle.png\nelement vertex 2\n" XYZ
                                          "property list uchar int views\nelement camera 1\n"
                                          "property float focal\nend_header\nnan nan nan 0\n1 2 3 1 5\n50 60\n70\n");
    assert_int_equal(totals_of(scene).points, 1);
    const char *warnings = take_warnings(*state);
    static const char *const parts[] = {"'idle.png'", "'views'",       "element 'camera'",
                                        "not finite", "does not list", "the data after"};
    for (size_t i = 0; i < LR_COUNT_OF(parts); i++) assert_contains(warnings, parts[i]);
}

static void bad_files_are_refused(void **state)
{
    static const char *const cases[][3] = {
        {"<html>\n", "not PLY", "line 1"},
        {TEXT "element vertex 4000000000\n" XYZ CORNERS, "cut short", "line 7"},
        {TEXT "element vertex -1\n", "count", "line 3"},
        {TEXT "element vertex 1\nproperty real x\n", "'real'", "line 4"},
        {TEXT SQUARE "end_header\n0 0 0\n1 0\n1 1 0\n0 1 0\n0 0 0\n", "at 'z'", "line 9"},
        {TEXT SQUARE "element face 1\n" INDICES CORNERS "3 0 one 2\n", "'one' is no number", "line 14"},
        {TEXT SQUARE "element face 1\n" INDICES CORNERS "2.5 0 1 2\n", "the length 2.5", "line 14"},
        {TEXT SQUARE "element face 1\n" INDICES CORNERS "3 0 1 4\n", "face 0 names vertex 4", ""},
        {TEXT "element sample 1\nproperty int x\nend_header\n1\n", "no model", ""}};
    for (size_t i = 0; i < LR_COUNT_OF(cases); i++)
        assert_model_refused(*state, "bad.ply", cases[i][0], cases[i][1], cases[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(both_byte_orders_are_read),
        CONTEXT_TEST(digits_properties_and_comments_survive_saving),
        CONTEXT_TEST(many_properties_share_arrays),
        CONTEXT_TEST(colors_come_in_any_type),
        CONTEXT_TEST(faces_have_their_own_colors_and_properties),
        CONTEXT_TEST(faces_have_their_own_textures_and_coordinates),
        CONTEXT_TEST(faces_choose_among_materials),
        CONTEXT_TEST(strips_edges_and_points_survive_saving),
        CONTEXT_TEST(text_keeps_numbers_that_their_types_cannot_hold),
        CONTEXT_TEST(what_is_left_out_is_reported),
        CONTEXT_TEST(bad_files_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
