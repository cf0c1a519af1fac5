// Long conversions: threads, interruptions, losses and shards.
#include "sets.h"
#include "support/programs.h"
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool attempt(lr_context *context, const char *folder, const char *output, lr_tiles_desc desc,
                    lr_tiles_report *report, lr_error *error)
{
    return lr_convert_tiles(context, temporary_path(folder), temporary_path(formatted("%s/tileset.json", output)),
                            &desc, report, error);
}

static void save_set(lr_context *context, const char *folder, int roots, int levels)
{
    save_pyramids(context, folder, roots, 5, levels);
    write_temporary_text(formatted("%s/metadata.xml", folder), PLACED_METADATA);
}

static void threads_do_not_change_the_files(void **state)
{
    save_set(*state, "threads", 18, 3);
    for (int threads = 1; threads <= 5; threads += 4) {
        lr_context *context = lr_context_create(&(lr_context_desc){.threads = threads});
        assert_true(attempt(context, "threads", formatted("threads-%d", threads), lr_default_tiles_desc(), NULL, NULL));
        lr_context_destroy(context);
    }
    assert_same_files("threads-1", "threads-5");
}

static bool die_halfway(void *user, uint64_t done, uint64_t total)
{
    (void)user;
    return 2 * done < total || raise(SIGKILL);
}

static bool stop_halfway(void *user, uint64_t done, uint64_t total)
{
    (void)user;
    return 2 * done < total;
}

static void a_killed_run_goes_on_where_it_was(void **state)
{
    save_set(*state, "killed", 8, 3);
    convert(*state, "killed", NULL);
    assert_true(attempt(*state, "killed", "again", (lr_tiles_desc){.compress = true}, NULL, NULL));
    pid_t child = fork();
    if (!child)
        _exit(attempt(lr_context_create(&(lr_context_desc){.threads = 1}), "killed", "again",
                      (lr_tiles_desc){.on_progress = die_halfway}, NULL, NULL));
    int status;
    assert_true(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    assert_int_equal(examine(*state, "again/tileset.json").finest, 256);
    lr_tiles_report report;
    assert_true(attempt(*state, "killed", "again", lr_default_tiles_desc(), &report, NULL));
    assert_true(report.reused == 24 && report.converted == 24);
    assert_same_files("killed-out", "again");
}

static void changed_tiles_and_options_are_converted_again(void **state)
{
    (void)state;
    lr_context *context = lr_context_create(&(lr_context_desc){.threads = 1});
    lr_tiles_report report;
    lr_error error;
    save_set(context, "changed", 4, 2);
    assert_false(
        attempt(context, "changed", "changed-out", (lr_tiles_desc){.on_progress = stop_halfway}, NULL, &error));
    assert_int_equal(error.code, LR_ERROR_CANCELLED);
    save_tile(square(context, 0, 0, 100), "changed/Data/Tile_0/Tile_0_L1.osgb");
    assert_int_equal(convert(context, "changed", NULL).reused, 2);
    assert_int_equal(examine(context, "changed-out/tileset.json").finest, 26);
    assert_false(attempt(context, "changed", "changed-out", (lr_tiles_desc){.on_progress = stop_halfway}, NULL, NULL));
    assert_true(attempt(context, "changed", "changed-out", (lr_tiles_desc){.height_offset = 1}, &report, NULL));
    assert_int_equal(report.reused, 0);
    lr_context_destroy(context);
}

static void absent_tiles_warn_once_and_leave_their_parents(void **state)
{
    save_set(*state, "absent", 2, 3);
    remove(temporary_path("absent/Data/Tile_0/Tile_0_L12.osgb"));
    remove(temporary_path("absent/Data/Tile_1/Tile_1_L13.osgb"));
    save_tile(square(*state, 0, 0, 1), "absent/Data/Tile_1/Tile_1_L130.osgb");
    lr_tiles_report report = convert(*state, "absent", NULL);
    assert_true(report.absent == 2 && report.unused == 1);
    const char *warnings = warnings_of(*state);
    assert_contains(warnings, "2 finer tiles are absent, such as Tile_0_L12.osgb");
    assert_ptr_equal(strchr(warnings, '\n'), strrchr(warnings, '\n'));
    assert_int_equal(examine(*state, "absent-out/tileset.json").finest, 64 - 2 * 6);
}

static void damage_is_listed_and_the_result_is_not_called_complete(void **state)
{
    save_set(*state, "damaged", 3, 3);
    const char *name = "damaged/Data/Tile_1/Tile_1_L10.osgb";
    size_t size;
    const char *whole = read_whole_file(temporary_path(name), &size);
    write_temporary(name, whole, size / 2);
    outcome run = run_program(WORDS(build_path("larch"), "convert", "damaged", "damaged-out/tileset.json", "--quiet"));
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "Tile_1_L10.osgb");
    assert_contains(run.err, "1 tile is damaged; the rest is in damaged-out/tileset.incomplete.json");
    assert_false(exists("damaged-out/tileset.json"));
    assert_int_equal(examine(*state, "damaged-out/tileset.incomplete.json").finest, 96 - 6);

    write_temporary(name, whole, size);
    assert_int_equal(convert(*state, "damaged", NULL).reused, 12);
    assert_false(exists("damaged-out/tileset.incomplete.json"));
    assert_int_equal(examine(*state, "damaged-out/tileset.json").finest, 96);
}

static void shards_under_gnu_parallel_give_the_same_files(void **state)
{
    const char *larch = build_path("larch");
    for (int roots = 1; roots <= 19; roots += 18) {
        const char *folder = formatted("sharded%d", roots), *output = formatted("%s-shards/tileset.json", folder);
        save_set(*state, folder, roots, roots == 1 ? 6 : 3);
        lr_tiles_report single = convert(*state, folder, NULL), report;
        assert_int_equal(
            run_program(WORDS("parallel", "-q", larch, "convert", folder, output, "--shard", "{}/3", ":::", "3", "1"))
                .status,
            0);
        outcome early = run_program(WORDS(larch, "convert", folder, output, "--merge"));
        assert_true(early.status == 1 && !exists(output));
        assert_contains(early.err, "shard 2/3");
        assert_true(attempt(*state, folder, formatted("%s-shards", folder), (lr_tiles_desc){.shard = 2, .shards = 3},
                            &report, NULL));
        assert_near((double)report.converted, (double)single.converted / 3, (double)single.converted / 20);
        assert_contains(run_program(WORDS(larch, "convert", folder, output, "--merge", "--compress")).err,
                        "these options");
        assert_true(
            attempt(*state, folder, formatted("%s-shards", folder), (lr_tiles_desc){.merge = true}, &report, NULL));
        assert_true(report.converted < 10 && report.converted + report.reused == single.converted);
        assert_same_files(formatted("%s-out", folder), formatted("%s-shards", folder));
    }
}

static void the_command_describes_converts_and_refuses(void **state)
{
    skip_without("LARCH_PROJ");
    const char *larch = build_path("larch");
    save_set(*state, "told", 2, 2);
    const char *text = run_program(WORDS(larch, "info", "told")).out,
               *json = run_program(WORDS(larch, "info", "told", "--json")).out;
    assert_contains(text, "4 tiles in 2 levels");
    assert_contains(text, "(601200.000, 5340100.000, 200.000)");
    assert_contains(json, "\"srs\": \"EPSG:32633\"");
    assert_contains(run_program(WORDS(larch, "convert", "told", "told-out/tileset.json", "--progress")).err,
                    "/4 files");
    assert_int_equal(run_program(WORDS(larch, "convert", "told", "o/tileset.json", "--shard", "0/2")).status, 2);
    assert_int_equal(run_program(WORDS(larch, "convert", "told", "o/tileset.json", "--shard", "1/2", "--merge")).status,
                     2);
    assert_int_equal(run_program(WORDS(larch, "convert", "told", "o/tileset.json", "--optimize")).status, 2);
    assert_int_equal(
        run_program(WORDS(larch, "convert", "told/Data/Tile_0/Tile_0.osgb", "o.glb", "--srs", "4547")).status, 2);
    assert_int_equal(run_program(WORDS(larch, "convert", "told", "o/tileset.json", "--root", "told-out")).status, 1);
    assert_int_equal(run_program(WORDS(larch, "convert", "told", "told/metadata.xml/tileset.json")).status, 1);
}

static bool convert_afresh(lr_context *context, void *user)
{
    const char *const *paths = user;
    lr_error error;
    if (lr_convert_tiles(context, paths[0], paths[1], NULL, NULL, &error)) return true;
    if (error.code != LR_ERROR_MEMORY) fail_msg("%s", error.message);
    return false;
}

static void converting_survives_lack_of_memory(void **state)
{
    save_tile(group_of(paged(square(*state, 0, 0, 2), "fine.osgb"), square(*state, 2, 0, 2), NULL),
              "lean/top/top.osgb");
    save_tile(square(*state, 0, 0, 2), "lean/top/fine.osgb");
    fail_each_allocation(convert_afresh,
                         (void *)(const char *[]){temporary_path("lean"), temporary_path("lean-out/tileset.json")});
    assert_int_equal(examine(*state, "lean-out/tileset.json").finest, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(threads_do_not_change_the_files),
        CONTEXT_TEST(a_killed_run_goes_on_where_it_was),
        cmocka_unit_test(changed_tiles_and_options_are_converted_again),
        CONTEXT_TEST(absent_tiles_warn_once_and_leave_their_parents),
        CONTEXT_TEST(damage_is_listed_and_the_result_is_not_called_complete),
        CONTEXT_TEST(shards_under_gnu_parallel_give_the_same_files),
        CONTEXT_TEST(the_command_describes_converts_and_refuses),
        CONTEXT_TEST(converting_survives_lack_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
