// Help, wrong calls and files that cannot be used.
#include "command.h"
#include "support/parts.h"

#include <string.h>

static const char *const names[] = {"render", "view", "info", "bench", "pick", "convert"};

static void every_command_has_help_and_the_manual_has_every_option(void **state)
{
    (void)state;
    const char *manual = read_whole_file(source_path("docs/command-line.md"), NULL), *list = succeeds("--help");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *help = succeeds(names[i], "--help");
        assert_contains(list, names[i]);
        assert_contains(help, formatted("usage: larch %s", names[i]));
        assert_string_equal(succeeds("help", names[i]), help);
        for (const char *option = help; (option = strstr(option, "\n  --")); option++)
            assert_contains(manual, formatted("`%.*s", (int)strcspn(option + 3, " \n"), option + 3));
    }
    assert_contains(succeeds("--version"), lr_version());
    assert_contains(succeeds("info", "--version"), lr_cpu_instruction_set());
    assert_int_equal(run_program(WORDS(build_path("larch"))).status, 2);
}

static void a_wrong_call_exits_2_before_any_file_is_read(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"--size", "0x10", "--size takes WxH from 1 to 16384"},
        {"--size", "10", "--size"},
        {"--size", "10x10x3", "--size"},
        {"--eye", "1,2", "--eye takes X,Y,Z"},
        {"--eye", "1,2,nan", "--eye"},
        {"--fov", "180", "--fov"},
        {"--time", "1s", "--time"},
        {"--threads", "1.5", "--threads"},
        {"--memory", "256", "with its unit"},
        {"--memory", "-1G", "with its unit"},
        {"--backend", "vulkan", "auto|gl|cpu"},
        {"--up", "0,0,0", "--up"},
        {"--eye=1,1,1", "--center=1,1,1", "the same point"},
        {"--path=a.path", "--turntable", "--path"},
        {"--shadows=1", "-q", "takes no value"},
        {"--unlit-shadows", "2", "--unlit-shadows"},
        {"--look", "cartoon", "plain|studio"},
        {"--rays", "a", "render has no option --rays"},
        {"-q", "--samples", "needs N after it"},
        {"-o", "out.avi", ".png or a .jpg"},
        {"-o", "out.tiff", "add --ortho"},
        {"-o=out.jpg", "--transparent", "must be a .png"},
        {"--depth", "depth.jpg", ".pfm"},
        {"--ids", "ids.jpg", ".png"},
        {"--ids", "out.png", "two outputs"},
        {"--id-names", "ids.json", "needs --ids"},
        {"--ortho", "--turntable", "orthophoto"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(fails(2, "render", "absent.osg", "-o", "out.png", cases[i][0], cases[i][1]), cases[i][2]);
    assert_contains(fails(2, "render", "absent.osg"), "-o");
    assert_contains(fails(2, "view", "absent.osg", "--follow", "a", "--path", "a.path"), "--follow");
    assert_contains(fails(2, "view", "cards.osgt", "--follow", "nearer"), "no node named \"nearer\"");
    assert_contains(fails(2, "info"), "needs an input");
    assert_contains(fails(2, "info", "a.osg", "b.osg"), "b.osg");
    assert_contains(fails(2, "pick", "a.osg"), "--rays");
    assert_contains(fails(2, "cards.osgt"), "larch view cards.osgt");
    assert_contains(fails(2, "draw"), "no command \"draw\"");
    assert_contains(fails(2, "render", "toy.osgb", "-o", "out.png", "--animation", "run"), "it has none");
    assert_false(exists("out.png"));
}

static void a_file_that_cannot_be_used_exits_1_and_is_named(void **state)
{
    (void)state;
    size_t size;
    const char *whole = read_whole_file(temporary_path("toy.osgb"), &size);
    write_temporary("cut.osgb", whole, size / 2);
    assert_contains(fails(1, "render", "cut.osgb", "-o", "out.png"), "cut.osgb: byte ");
    assert_contains(fails(1, "info", "absent.osg"), "absent.osg");
    assert_contains(fails(1, "info", "--", "--json"), "--json");
    assert_contains(fails(1, "render", "toy.osgb", "-o", "nowhere/out.png"), "nowhere/out.png");
    assert_contains(fails(1, "bench", "toy.osgb", "--path", "absent.path"), "absent.path");
    write_temporary_text("inside/note.txt", "");
    assert_contains(fails(1, "info", "toy.osgb", "--root", "inside"), "toy.osgb");
    assert_false(exists("out.png"));
    assert_contains(
        expect_failure(1, run_program(WORDS("env", "-u", "DISPLAY", build_path("larch"), "view", "toy.osgb"))),
        has_part("LARCH_WINDOW") ? "no display" : "LARCH_WINDOW");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_has_help_and_the_manual_has_every_option),
        cmocka_unit_test(a_wrong_call_exits_2_before_any_file_is_read),
        cmocka_unit_test(a_file_that_cannot_be_used_exits_1_and_is_named),
    };
    return cmocka_run_group_tests(tests, write_scenes, destroy_context);
}
