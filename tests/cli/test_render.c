// larch render and larch bench.
#include "command.h"

#include <jansson.h>
#include <larch/shapes.h>
#include <larch/variants.h>
#include <math.h>
#include <string.h>

// As front_view.
#define FRONT \
    "--size", "160x120", "--eye", "0,-10,0", "--center", "0,0,0", "--fov", "33.39848846798724", "--backend", "cpu"

static const lr_color red = {1, 0, 0, 1}, green = {0, 1, 0, 1}, nothing = {0};

// Backs away from (0, -10, 0) to (0, -20, 0), looking along +y. It starts late, and is saved as on Windows.
static const char path[] = "\xEF\xBB\xBF"
                           "5 0 -10 0 0.70710678118654757 0 0 0.70710678118654757\r\n"
                           "7 0 -20 0 0.70710678118654757 0 0 0.70710678118654757\r\n";

static void assert_shows(lr_context *context, const char *name, lr_node *scene, lr_render_desc desc)
{
    assert_near(share_differing(picture_named(context, name), must_render(scene, &desc), 2), 0, 0.001);
}

static void options_reach_the_renderer(void **state)
{
    lr_node *toy = lr_load(*state, temporary_path("toy.osgb"), NULL, NULL);
    succeeds("render", "toy.osgb", "-o", "plain.png");
    assert_shows(*state, "plain.png", toy, lr_default_render_desc());

    lr_render_desc desc = front_view(LR_BACKEND_CPU);
    desc.samples = 4;
    desc.lighting = false;
    desc.polygon_mode = LR_POLYGON_LINES;
    desc.background = (lr_color){1, 0.2f, 0, 1};
    desc.viewpoint.up = (lr_vec3){-1, 0, 1};
    succeeds("render", FRONT, "--samples=4", "--unlit", "--wireframe", "--background", "255,51,0", "--up", "-1, 0, 1",
             "--threads", "3", "--optimize", "-o", "other.png", "toy.osgb");
    assert_shows(*state, "other.png", toy, desc);
}

static void effects_and_the_look_reach_the_renderer(void **state)
{
    lr_node *part = lr_group_create(*state), *glass = lr_add_child(part, lr_box_create(*state, (lr_vec3){1, 4, 3}));
    lr_add_child(part, lr_box_create(*state, (lr_vec3){3, 1, 1}));
    lr_add_child(part, lr_box_create(*state, (lr_vec3){1.5, 2, 2}));
    lr_node *dots = lr_add_child(part, lr_sphere_create(*state, 2, 96, 48));
    assert_true(lr_state_set_polygon_mode(lr_node_state(dots), LR_POLYGON_POINTS) &&
                lr_state_set_color(lr_node_state(glass), (lr_color){1, 0, 0, 0.5f}) &&
                lr_state_set_transparent(lr_node_state(glass)) &&
                lr_save(part, temporary_path("part.osgb"), NULL, NULL));
    lr_render_desc desc = front_view(LR_BACKEND_CPU);
    desc.ambient_occlusion = desc.depth_peeling = desc.feature_edges = desc.eye_dome = true;
    succeeds("render", FRONT, "--ambient-occlusion", "--depth-peeling", "--feature-edges", "--eye-dome", "-o",
             "all.png", "part.osgb");
    assert_shows(*state, "all.png", part, desc);

    desc = front_view(LR_BACKEND_CPU);
    desc.look = LR_LOOK_STUDIO;
    desc.samples = 4;
    desc.background = (lr_color){0.4f, 0.42f, 0.46f, 1};
    succeeds("render", FRONT, "--look", "studio", "-o", "studio.png", "part.osgb");
    assert_shows(*state, "studio.png", part, desc);
    assert_contains(fails(2, "render", "part.osgb", "--ortho", "--look", "studio", "-o", "map.png"), "seams");
}

static void an_environment_and_a_variant_reach_the_renderer(void **state)
{
    lr_node *ball = lr_sphere_create(*state, 2, 24, 12);
    lr_state *gold = lr_state_create(*state);
    lr_pbr_material material = {.base_color = {1, 0.7f, 0.2f, 1}, .metallic = 1, .roughness = 0.3f, .opaque = true};
    const float light[] = {4, 1, 0.25f, 0.125f, 0.5f, 1};
    assert_true(
        lr_state_set_pbr_material(gold, &material) && lr_node_add_variant(ball, "gold", gold) &&
        lr_save(ball, temporary_path("ball.glb"), NULL, NULL) &&
        lr_image_save(lr_image_create(*state, 2, 1, LR_PIXELS_RGB_FLOAT, light), temporary_path("a.pfm"), NULL));
    assert_contains(succeeds("info", "ball.glb"), "variant \"gold\"");

    lr_render_desc desc = front_view(LR_BACKEND_CPU);
    desc.environment_image = picture_named(*state, "a.pfm");
    desc.environment_intensity = 0.25;
    desc.environment_rotation = 40;
    desc.show_environment = true;
    desc.exposure = 1;
    desc.tone_mapping = LR_TONE_MAPPING_NONE;
    succeeds("render", "ball.glb", FRONT, "--variant", "gold", "--environment", "a.pfm", "--environment-intensity=0.25",
             "--environment-rotation=40", "--show-environment", "--exposure=1", "--tone-mapping=none", "-o", "lit.png");
    assert_true(lr_select_variant(ball, "gold"));
    assert_shows(*state, "lit.png", ball, desc);

    assert_contains(fails(2, "render", "ball.glb", "--variant", "tin", "-o", "x.png"), "it has \"gold\"");
    assert_contains(fails(1, "render", "ball.glb", "--environment", "lost.hdr", "-o", "x.png"), "lost.hdr");
}

static void a_calibrated_camera_gives_labels_and_normals(void **state)
{
    lr_node *cards = create_cards(*state);
    assert_true(lr_node_set_label(lr_find(cards, "far"), 258) &&
                lr_save(cards, temporary_path("labelled.osgt"), NULL, NULL));
    succeeds("render", "labelled.osgt", "--size", "160x120", "--intrinsics", "300,100,49.5,29.5", "--convention",
             "opencv", "--pose", "1,0,0,0, 0,0,1,-10, 0,-1,0,0", "--frames", "1", "--labels", "labels#.png",
             "--normal-picture", "normals#.pfm");
    // The far card starts at column 20, and ends at row 39 from the top.
    lr_image *labels = picture_named(*state, "labels0.png");
    assert_pixel(labels, 20, 80, (lr_color){2 / 255.0f, 1 / 255.0f, 0, 1});
    assert_true(lr_image_color_at(labels, 19, 80).r == 0 && lr_image_color_at(labels, 20, 79).r == 0);
    assert_near(lr_image_color_at(picture_named(*state, "normals0.pfm"), 20, 80).b, -1, 1e-3);
    succeeds("render", "cards.osgt", FRONT, "--normal-picture", "normals.png");
    assert_pixel(picture_named(*state, "normals.png"), 70, 50, (lr_color){0.5f, 0.5f, 1, 1});

    assert_contains(fails(2, "render", "cards.osgt", "-o", "x.png", "--intrinsics", "0,1,2,3"), "FX,FY,CX,CY");
    assert_contains(fails(2, "render", "cards.osgt", FRONT, "-o", "x.png", "--intrinsics", "1,1,2,3"), "--fov");
    assert_contains(fails(2, "render", "cards.osgt", FRONT, "-o", "x.png", "--pose", "1,0,0,0,0,1,0,0,0,0,1,0"),
                    "--eye");
    assert_true(lr_node_set_label(lr_find(cards, "far"), 1 << 24) &&
                lr_save(cards, temporary_path("labelled.osgt"), NULL, NULL));
    assert_contains(fails(1, "render", "labelled.osgt", "--labels", "x.png"), "16777216 does not fit");
}

static void stereo_and_the_pixel_scale_reach_the_renderer(void **state)
{
    lr_render_desc desc = front_view(LR_BACKEND_CPU);
    desc.stereo = LR_STEREO_SIDE_BY_SIDE, desc.eye_separation = 1, desc.convergence = INFINITY;
    desc.polygon_mode = LR_POLYGON_LINES, desc.pixel_scale = 3;
    succeeds("render", "cards.osgt", FRONT, "--stereo", "side-by-side", "--eye-separation", "1", "--convergence", "inf",
             "--wireframe", "--pixel-scale", "3", "-o", "eyes.png");
    assert_shows(*state, "eyes.png", create_cards(*state), desc);
}

static void depth_ids_and_coverage_come_from_one_call(void **state)
{
    succeeds("render", "cards.osgt", FRONT, "-o", "clear.png", "--transparent", "--depth", "depth.pfm", "--ids",
             "ids.png", "--id-names", "ids.json");
    assert_contains(fails(2, "render", "cards.osgt", "--ids", "i.png", "--id-names", "cards.osgt"), ".json");
    succeeds("render", "cards.osgt", FRONT, "--frames", "1", "--ids", "i.png", "--id-names", "names/#.json");
    assert_true(exists("names/0.json"));
    assert_pixel(picture_named(*state, "clear.png"), 70, 50, red);
    assert_pixel(picture_named(*state, "clear.png"), 5, 5, nothing);
    assert_near(lr_image_color_at(picture_named(*state, "depth.pfm"), 105, 85).r, 8, 1e-3);

    long id = lroundf(255 * lr_image_color_at(picture_named(*state, "ids.png"), 105, 85).r);
    json_t *names = json_load_file(temporary_path("ids.json"), 0, NULL);
    assert_int_equal(json_object_size(names), 2);
    assert_string_equal(json_string_value(json_array_get(json_object_get(names, formatted("%ld", id)), 1)), "near");
    json_decref(names);

    succeeds("render", "cards.osgt", FRONT, "--depth", "grey.png");
    lr_image *greys = picture_named(*state, "grey.png");
    assert_near(255 * lr_image_color_at(greys, 105, 85).r, 255, 1);
    assert_near(255 * lr_image_color_at(greys, 70, 50).r, 32, 1);
    assert_near(lr_image_color_at(greys, 5, 5).r, 0, 0);
}

static void frames_are_numbered(void **state)
{
    lr_node *cards = create_cards(*state);
    lr_render_desc desc = front_view(LR_BACKEND_CPU);
    outcome turn =
        larch("render", "cards.osgt", FRONT, "--turntable", "--frames", "8", "-o", "turn/%s-##.png", "--progress");
    assert_contains(turn.err, "1/8 frames");
    assert_true(exists("turn/%s-07.png") && !exists("turn/%s-08.png"));
    desc.viewpoint.eye = (lr_vec3){sqrt(50), -sqrt(50), 0};
    assert_shows(*state, "turn/%s-01.png", cards, desc);

    write_temporary_text("back.path", path);
    succeeds("render", "cards.osgt", "--path", "back.path", "--fps", "1", "--size", "160x120", "-o", "back%03d.png");
    assert_true(exists("back000.png") && !exists("back003.png"));
    desc.viewpoint.fov = 30;
    desc.viewpoint.eye = (lr_vec3){0, -20, 0};
    assert_shows(*state, "back002.png", cards, desc);

    succeeds("render", "cards.osgt", FRONT, "--frames", "2", "-o", "still.jpg");
    assert_true(exists("still-0001.jpg"));
}

static void bench_ends_at_the_end_of_the_path(void **state)
{
    write_temporary_text("back.path", path);
    const char *out =
        succeeds("bench", "cards.osgt", "--path", "back.path", "--size", "160x120", "--frames", "5", "-o", "last.png");
    json_t *figures = json_loads(out, 0, NULL);
    double load, first, mean, worst;
    assert_int_equal(json_unpack(figures, "{sF sF sF sF}", "load_ms", &load, "first_frame_ms", &first, "frame_ms",
                                 &mean, "worst_frame_ms", &worst),
                     0);
    assert_true(0 < load && load < first && 0 < mean && mean <= worst);
    json_decref(figures);

    lr_render_desc desc = front_view(LR_BACKEND_AUTO);
    desc.viewpoint.fov = 30;
    desc.viewpoint.eye.y = -20;
    assert_shows(*state, "last.png", create_cards(*state), desc);
}

static void bench_names_the_instruction_set_that_it_is_held_to(void **state)
{
    (void)state;
#ifndef __x86_64__
    skip();
#endif
    assert_contains(succeeds("bench", "cards.osgt", "--frames", "1", "--backend", "cpu", "--cpu", "baseline"),
                    "baseline");
    assert_contains(succeeds("bench", "cards.osgt", "--frames", "1", "--backend", "cpu"), lr_cpu_instruction_set());
}

// Red from (10, 20) to (14, 24), and above its north-east quarter green, which overhangs to (15, 25).
static void write_ground(lr_context *context, const char *name)
{
    lr_node *cards = lr_group_create(context);
    lr_add_child(cards, create_card(context, "", 4, (lr_vec3){12, 0, 22}, red));
    lr_add_child(cards, create_card(context, "", 3, (lr_vec3){13.5, -7, 23.5}, green));
    write_temporary_text(name, "");
    assert_true(lr_save(lr_place(cards, lr_mat4_rotation((lr_vec3){1, 0, 0}, -90)), temporary_path(name), NULL, NULL));
}

static void an_orthophoto_is_to_scale_and_its_pieces_join(void **state)
{
    write_ground(*state, "ground.osgb");
    succeeds("render", "ground.osgb", "--ortho", "--gsd", "0.1", "-o", "map.png");
    lr_image *map = picture_named(*state, "map.png");
    assert_string_equal(contents_of("map.pgw"), "0.1\n0\n0\n-0.1\n10.05\n24.95\n");
    assert_true(lr_image_describe(map).width == 50 && lr_image_describe(map).height == 50 &&
                !exists("map.png.aux.xml"));
    assert_pixel(map, 19, 20, red);
    assert_pixel(map, 20, 20, green);
    assert_pixel(map, 40, 19, nothing);

    succeeds("render", "ground.osgb", "--gsd", "0.1", "--piece", "32", "-o", "parts/map.png");
    assert_contains(contents_of("parts/map-001-001.pgw"), "\n13.25\n21.75\n");
    for (int piece = 0; piece < 4; piece++) {
        int row = piece / 2, column = piece % 2, width = column ? 18 : 32, height = row ? 18 : 32;
        lr_image *part = picture_named(*state, formatted("parts/map-%03d-%03d.png", row, column));
        for (int i = 0; i < width * height; i++)
            assert_pixel(part, i % width, i / width,
                         lr_image_color_at(map, 32 * column + i % width, 18 * !row + i / width));
    }
    assert_contains(fails(2, "render", "ground.osgb", "--gsd", "1e-6", "-o", "huge.png"), "pieces");
    assert_contains(fails(2, "render", "ground.osgb", "--gsd", "1e-8", "-o", "huge.png"), "pixels");
}

static void an_orthophoto_of_a_tile_folder_is_on_the_map(void **state)
{
    write_ground(*state, "site/Data/Tile_0/Tile_0.osgb");
    write_temporary_text("site/metadata.xml", "<ModelMetadata><SRS>EPSG:32633</SRS>"
                                              "<SRSOrigin>500000,4000000,9</SRSOrigin></ModelMetadata>");
    succeeds("render", "site", "--ortho", "--size", "10x10", "-o", "site.jpg");
    assert_string_equal(contents_of("site.jgw"), "0.5\n0\n0\n-0.5\n500010.25\n4000024.75\n");
    assert_contains(contents_of("site.jpg.aux.xml"), "<SRS>EPSG:32633</SRS>");

    const char *const systems[][2] = {
        {"ENU:48.5,-2.25", "+proj=ortho +lat_0=48.5 +lon_0=-2.25 "},
        {"PROJCS[\"A &amp; [B\",UNIT[\"m\",1,ID[1]], AUTHORITY[\"EPSG\",\"1\"]]",
         ">PROJCS[\"A &#38; [B\",UNIT[\"m\",1,ID[1]]]<"},
    };
    for (int i = 0; i < 2; i++) {
        write_temporary_text(
            "site/metadata.xml",
            formatted("<ModelMetadata><SRS>%s</SRS><SRSOrigin>0,0,0</SRSOrigin></ModelMetadata>", systems[i][0]));
        succeeds("render", "site", "--gsd", "1", "-o", "site.png");
        assert_contains(contents_of("site.png.aux.xml"), systems[i][1]);
    }
    succeeds("render", "site", "-o", "site.png");
    assert_true(!exists("site.pgw") && !exists("site.png.aux.xml") && exists("site.jgw"));
}

static void a_three_quarter_view_fits_flat_things(void **state)
{
    // A square in each plane, far from the origin, and a line that reaches beyond a triangle.
    const char *const files[] = {"v 5000 0 0\nv 5002 0 0\nv 5002 2 0\nv 5000 2 0\nf 1 2 3 4\n",
                                 "v 0 0 0\nv 2 0 0\nv 2 0 2\nv 0 0 2\nf 1 2 3 4\n",
                                 "v 0 0 0\nv 0 2 0\nv 0 2 2\nv 0 0 2\nf 1 2 3 4\n",
                                 "v 0 0 0\nv 1 0 0\nv 0 0 1\nv 0 0 5\nf 1 2 3\nl 3 4\n"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        write_temporary_text("flat.obj", files[i]);
        succeeds("render", "flat.obj", "--from", "three-quarter", "--size", "100x100", "--transparent", "-o",
                 "flat.png");
        lr_image *picture = picture_named(*state, "flat.png");
        int covered = 0, reach = 0;
        for (int y = 0; y < 100; y++)
            for (int x = 0; x < 100; x++) {
                if (lr_image_color_at(picture, x, y).a == 0) continue;
                covered++;
                reach = (int)fmax(reach, fmax(fabs(2 * x - 99.0), fabs(2 * y - 99.0)));
            }
        assert_true(covered > (i < 3 ? 1500 : 100));
        assert_in_range(reach, 80, 97);
    }
    assert_contains(fails(2, "render", "flat.obj", "--from", "top", "--eye", "1,1,1", "-o", "flat.png"), "--from");
}

static void a_fitted_view_fits_each_eye(void **state)
{
    write_temporary_text("wide.obj", "v 0 0 0\nv 9 0 0\nv 9 1 0\nv 0 1 0\nf 1 2 3 4\n");
    succeeds("render", "wide.obj", "--from", "front", "--stereo", "side-by-side", "--size", "400x100", "--transparent",
             "-o", "wide.png");
    lr_image *picture = picture_named(*state, "wide.png");
    for (int x = 0; x < 400; x += 100) assert_int_equal(lr_image_color_at(picture, x, 50).a > 0, x % 200 != 0);
}

static void a_fitted_view_takes_in_tiles_that_have_no_coarser_level(void **state)
{
    write_temporary_text("near.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_temporary_text("far.obj", "v 20 0 0\nv 21 0 0\nv 20 1 0\nf 1 2 3\n");
    succeeds("convert", "near.obj", "near.glb");
    succeeds("convert", "far.obj", "far.glb");
    write_temporary_text("apart.json",
                         "{\"asset\": {\"version\": \"1.1\"}, \"geometricError\": 99, \"root\": {\"refine\": \"ADD\","
                         "\"boundingVolume\": {\"sphere\": [10, 0, 0, 12]}, \"geometricError\": 99, \"children\": ["
                         "{\"boundingVolume\": {\"sphere\": [0, 0, 0, 1]}, \"geometricError\": 0,"
                         "\"content\": {\"uri\": \"near.glb\"}},"
                         "{\"boundingVolume\": {\"sphere\": [20, 0, 0, 1]}, \"geometricError\": 50, \"children\": ["
                         "{\"boundingVolume\": {\"sphere\": [20, 0, 0, 1]}, \"geometricError\": 0,"
                         "\"content\": {\"uri\": \"far.glb\"}}]}]}}");
    succeeds("render", "apart.json", "--from", "front", "--size", "200x40", "--transparent", "-o", "apart.png");
    lr_image *picture = picture_named(*state, "apart.png");
    int covered[4] = {0};
    for (int y = 0; y < 40; y++)
        for (int x = 0; x < 200; x++) covered[x / 50] += lr_image_color_at(picture, x, y).a > 0;
    assert_true(covered[0] && !covered[1] && !covered[2] && covered[3]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_reach_the_renderer),
        cmocka_unit_test(effects_and_the_look_reach_the_renderer),
        cmocka_unit_test(an_environment_and_a_variant_reach_the_renderer),
        cmocka_unit_test(depth_ids_and_coverage_come_from_one_call),
        cmocka_unit_test(a_calibrated_camera_gives_labels_and_normals),
        cmocka_unit_test(stereo_and_the_pixel_scale_reach_the_renderer),
        cmocka_unit_test(a_three_quarter_view_fits_flat_things),
        cmocka_unit_test(a_fitted_view_fits_each_eye),
        cmocka_unit_test(a_fitted_view_takes_in_tiles_that_have_no_coarser_level),
        cmocka_unit_test(frames_are_numbered),
        cmocka_unit_test(bench_ends_at_the_end_of_the_path),
        cmocka_unit_test(bench_names_the_instruction_set_that_it_is_held_to),
        cmocka_unit_test(an_orthophoto_is_to_scale_and_its_pieces_join),
        cmocka_unit_test(an_orthophoto_of_a_tile_folder_is_on_the_map),
    };
    return cmocka_run_group_tests(tests, write_scenes, destroy_context);
}
