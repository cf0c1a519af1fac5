// The examples' pictures and saved scenes.
#include "support/parts.h"
#include "support/programs.h"

#include <glob.h>
#include <larch/larch.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *const EXAMPLES[] = {"globe", "projection", "spotlight", "emboss", "sphereworld"};

static const char *program_of(const char *example) { return build_path(formatted("examples/%s", example)); }

static lr_image *draw(lr_context *context, const char *example, const char *backend, const char *keys)
{
    outcome result = run_program(WORDS(program_of(example), "-o", "picture.png", "--backend", backend, "--keys", keys,
                                       "--time", "0.4", "--size", "400x300"));
    assert_string_equal(result.err, "");
    assert_int_equal(result.status, 0);
    return load_picture(context, temporary_path("picture.png"));
}

// The last has shaders of its own.
static int count_drawn_on_cpu(void) { return has_part("LARCH_GLSL") ? 5 : 4; }

static void assert_drawn_alike(lr_context *context, const char *example, double share)
{
    lr_image *cpu = draw(context, example, "cpu", ""), *gl = draw(context, example, "gl", "");
    assert_true(share_differing(cpu, lr_image_create(context, 400, 300, LR_PIXELS_RGB, NULL), 110) > 0.02);
    assert_near(share_differing(cpu, gl, 12), 0, share);
}

static void both_back_ends_draw_each_alike(void **state)
{
    skip_without("LARCH_OPENGL");
    for (int i = 0; i < count_drawn_on_cpu(); i++) assert_drawn_alike(*state, EXAMPLES[i], 0.005);
    const char *const others[] = {"character", "shadows", "render_to_texture", "materials"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) assert_drawn_alike(*state, others[i], 0.005);
    assert_drawn_alike(*state, "looks", 0.01); // Which samples a line covers is up to the driver.
}

static void the_first_two_emboss_modes_are_alike_and_the_others_differ(void **state)
{
    lr_image *passes = draw(*state, "emboss", "cpu", "");
    assert_near(share_differing(passes, draw(*state, "emboss", "cpu", " "), 3), 0, 0);
    assert_true(share_differing(passes, draw(*state, "emboss", "cpu", "  "), 3) > 0.005);
    assert_true(share_differing(passes, draw(*state, "emboss", "cpu", "   "), 3) > 0.005);
}

static lr_node *saved(lr_context *context, const char *const *words)
{
    assert_int_equal(run_program(words).status, 0);
    lr_node *scene = lr_load(context, temporary_path("scene.osgb"), NULL, NULL);
    assert_non_null(scene);
    return scene;
}

static void a_globe_of_18_bands_has_703_vertices(void **state)
{
    lr_totals totals;
    assert_true(
        lr_measure(saved(*state, WORDS(program_of("globe"), "--bands", "18", "--save", "scene.osgb")), &totals));
    assert_int_equal(totals.vertices, 703);
}

static void saved_scenes_give_their_own_pictures(void **state)
{
    const lr_viewpoint viewpoints[] = {
        {.eye = {0, -4.4, 0.8}, .up = {0, 0, 1}, .fov = 30},
        {.eye = {2, -3, 1.4}, .up = {0, 0, 1}, .fov = 30},
        {.eye = {70, 205, 85}, .center = {22, 38, -2}, .up = {0, 0, 1}, .fov = 36},
        {.center = {0, 0, -6}, .up = {0, 1, 0}, .fov = 45},
        {.center = {0, 0, -1}, .up = {0, 1, 0}, .fov = 35, .z_near = 1, .z_far = 100},
    };
    for (int i = 0; i < count_drawn_on_cpu(); i++) {
        lr_node *scene = saved(*state, WORDS(program_of(EXAMPLES[i]), "--save", "scene.osgb", "-o", "own.png",
                                             "--backend", "cpu", "--size", "800x600"));
        lr_render_desc desc = lr_default_render_desc();
        desc.backend = LR_BACKEND_CPU;
        desc.viewpoint =
            i == 1 ? lr_viewpoint_zoom(lr_viewpoint_frame(viewpoints[i], lr_node_bound(scene), 1), 0.8) : viewpoints[i];
        assert_near(share_differing(lr_render(scene, &desc, NULL), load_picture(*state, temporary_path("own.png")), 4),
                    0, 0.0005);
    }
}

static void wrong_calls_and_missing_files_have_their_exit_statuses(void **state)
{
    (void)state;
    assert_int_equal(run_program(WORDS(program_of("globe"), "--bands", "many", "-o", "picture.png")).status, 2);
    assert_int_equal(run_program(WORDS(program_of("globe"), "--unknown")).status, 2);
    assert_contains(run_program(WORDS(program_of("globe"), "--help")).out, "--bands");
    outcome missing = run_program(WORDS(program_of("projection"), "--model", "absent.osg", "-o", "picture.png"));
    assert_int_equal(missing.status, 1);
    assert_contains(missing.err, "absent.osg");
}

static size_t count_temporary_files(void)
{
    glob_t found = {0};
    glob(temporary_path("*"), 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void every_program_explains_itself_and_writes_nothing_on_a_wrong_call(void **state)
{
    (void)state;
    glob_t found = {0};
    glob(build_path("examples/*"), 0, NULL, &found);
    glob(build_path("bench/*"), GLOB_APPEND, NULL, &found);
    size_t files = count_temporary_files(), programs = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        struct stat status;
        if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !(status.st_mode & S_IXUSR)) continue;
        outcome help = run_program(WORDS(path, "--help"));
        assert_true(help.status == 0 && help.out[0]);
        assert_int_equal(run_program(WORDS(path, "--hepl")).status, 2);
        assert_int_equal(run_program(WORDS(path, "new-folder", "2x")).status, 2);
        assert_int_equal(run_program(WORDS(path, "--save", "new.osgb", "--samples", "99")).status, 2);
        programs++;
    }
    globfree(&found);
    assert_true(programs >= 15);
    assert_int_equal(count_temporary_files(), files);
}

static void the_labels_need_no_font_but_dejavu(void **state)
{
    skip_without("LARCH_TEXT");
    const char *fonts =
        "<fontconfig><dir>/usr/share/fonts/truetype/dejavu</dir><cachedir>cache</cachedir></fontconfig>";
    setenv("FONTCONFIG_FILE", write_temporary_text("fonts.conf", fonts), 1);
    draw(*state, "labels", "cpu", ""); // A missing character would be a warning.
    unsetenv("FONTCONFIG_FILE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(both_back_ends_draw_each_alike),
        CONTEXT_TEST(the_first_two_emboss_modes_are_alike_and_the_others_differ),
        CONTEXT_TEST(a_globe_of_18_bands_has_703_vertices),
        CONTEXT_TEST(saved_scenes_give_their_own_pictures),
        CONTEXT_TEST(the_labels_need_no_font_but_dejavu),
        cmocka_unit_test(every_program_explains_itself_and_writes_nothing_on_a_wrong_call),
        cmocka_unit_test(wrong_calls_and_missing_files_have_their_exit_statuses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
