// Replacing a tileset, or an orthophoto: what stays whole, and what is removed.
#include "sets.h"
#include "support/programs.h"
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const lr_tiles_desc local = {.srs = "local"};

static bool attempt(lr_context *context, const char *folder, const char *output, lr_tiles_desc desc,
                    lr_tiles_report *report, lr_error *error)
{
    desc.srs = "local";
    return lr_convert_tiles(context, temporary_path(folder), temporary_path(formatted("%s/tileset.json", output)),
                            &desc, report, error);
}

static uint64_t finest_of(lr_context *context, const char *output)
{
    return examine(context, formatted("%s/tileset.json", output)).finest;
}

// The path of some file under a folder.
static const char *find_file(const char *folder, const char *pattern)
{
    const char *found = run_program(WORDS("find", folder, "-name", pattern)).out;
    assert_true(*found);
    return temporary_path(formatted("%.*s", (int)strcspn(found, "\n"), found));
}

static bool stop_near_the_end(void *user, uint64_t done, uint64_t total)
{
    (void)user;
    return done + 1 < total;
}

static void an_old_tileset_outlasts_damage_and_shards(void **state)
{
    save_pyramids(*state, "old", 2, 2, 2);
    save_pyramids(*state, "new", 3, 3, 3);
    write_temporary_text("cut/Data/Tile_0/Tile_0.osgb", "");
    save_tile(square(*state, 0, 0, 1), "cut/Data/Tile_1/Tile_1.osgb");
    assert_true(attempt(*state, "old", "web", local, NULL, NULL));
    assert_false(attempt(*state, "cut", "web", local, NULL, NULL));
    assert_true(finest_of(*state, "web") == 16 && examine(*state, "web/tileset.incomplete.json").finest == 2);
    for (int shard = 1; shard <= 2; shard++) {
        assert_true(attempt(*state, "new", "web", (lr_tiles_desc){.shard = shard, .shards = 2}, NULL, NULL));
        assert_int_equal(finest_of(*state, "web"), 16);
    }
    assert_true(attempt(*state, "new", "web", (lr_tiles_desc){.merge = true}, NULL, NULL));
    convert(*state, "new", &local);
    assert_same_files("new-out", "web");
}

// No file may grow past the limit, as on a full disk. The signal ends the process, unless it is ignored.
static int convert_with_file_limit(const char *folder, const char *output, rlim_t limit, bool killed)
{
    pid_t child = fork();
    if (!child) {
        signal(SIGXFSZ, killed ? SIG_DFL : SIG_IGN);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, limit});
        _exit(!attempt(lr_context_create(&(lr_context_desc){.threads = 1}), folder, output, local, NULL, NULL));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void an_old_tileset_outlasts_a_full_disk_and_a_kill(void **state)
{
    save_pyramids(*state, "before", 1, 1, 2);
    save_pyramids(*state, "after", 4, 2, 2);
    convert(*state, "after", &local);
    for (int killed = 0; killed < 2; killed++) {
        assert_true(attempt(*state, "before", "full", local, NULL, NULL));
        rlim_t limit = 0;
        for (; convert_with_file_limit("after", "full", limit, killed); limit += 300)
            assert_int_equal(finest_of(*state, "full"), 8);
        assert_true(limit > 1500); // So tileset.json itself, the largest file, has failed too.
        assert_same_files("after-out", "full");
    }
}

static void a_resumed_job_makes_lost_files_again(void **state)
{
    (void)state;
    lr_context *context = lr_context_create(&(lr_context_desc){.threads = 1});
    save_pyramids(context, "resumed", 18, 5, 3);
    convert(context, "resumed", &local);
    lr_tiles_report report;
    assert_false(attempt(context, "resumed", "lost", (lr_tiles_desc){.on_progress = stop_near_the_end}, NULL, NULL));
    assert_int_equal(remove(find_file("lost", "Tile_0_L12-*-0.glb")), 0);
    assert_int_equal(truncate(find_file("lost", "Tile_1_L1-*-0.glb"), 10), 0);
    assert_int_equal(remove(find_file("lost", "Tile_2-*-0.json")), 0);
    assert_true(attempt(context, "resumed", "lost", local, &report, NULL));
    assert_int_equal(report.converted, 4 * 6);
    assert_same_files("resumed-out", "lost");

    assert_int_equal(truncate(find_file("lost", "Tile_3_L1-*-0.glb"), 10), 0);
    assert_true(attempt(context, "resumed", "lost", local, NULL, NULL));
    assert_same_files("resumed-out", "lost");
    lr_context_destroy(context);
}

static void only_stale_files_of_its_own_are_removed(void **state)
{
    static const char *const stale[] = {"T-0123456789ab/T_L1-ba9876543210-0.glb", "T-0123456789ab-0.json",
                                        "overview/overview-0-1-0.glb", "unfinished/0123456789abcdef.json"};
    static const char *const foreign[] = {"notes.txt",
                                          "T-0123456789ab/mine.glb",
                                          "backup/T-0123456789ab-0.json",
                                          "unfinished/files/mine.json",
                                          "../../linked/T-0123456789ab-0.glb",
                                          "../tileset.incomplete.json"};
    save_pyramids(*state, "swept", 2, 2, 2);
    for (size_t i = 0; i < 4; i++) write_temporary_text(formatted("swept-out/tileset-files/%s", stale[i]), "{}");
    for (size_t i = 0; i < 6; i++) write_temporary_text(formatted("swept-out/tileset-files/%s", foreign[i]), "{}");
    assert_int_equal(symlink("../../linked", temporary_path("swept-out/tileset-files/U-0123456789ab")), 0);
    convert(*state, "swept", &local);
    assert_int_equal(finest_of(*state, "swept-out"), 16);
    for (size_t i = 0; i < 4; i++) assert_false(exists(formatted("swept-out/tileset-files/%s", stale[i])));
    for (size_t i = 0; i < 6; i++) assert_true(exists(formatted("swept-out/tileset-files/%s", foreign[i])));
}

// Overviews are made from contents that are read back.
static void its_own_contents_are_not_protected_as_inputs(void **state)
{
    lr_context *context = lr_context_create(&(lr_context_desc){.protect_inputs = true});
    save_pyramids(*state, "again", 18, 5, 1);
    convert(*state, "again", &local);
    for (int run = 0; run < 2; run++) assert_true(attempt(context, "again", "twice", local, NULL, NULL));
    assert_same_files("again-out", "twice");
    lr_context_destroy(context);
}

static void a_read_only_tileset_is_not_replaced(void **state)
{
    save_pyramids(*state, "locked", 1, 1, 2);
    convert(*state, "locked", &local);
    assert_int_equal(chmod(temporary_path("locked-out/tileset.json"), 0444), 0);
    lr_error error;
    assert_false(attempt(*state, "locked", "locked-out", (lr_tiles_desc){.height_offset = 1}, NULL, &error));
    assert_contains(error.message, "read-only");
    assert_true(finest_of(*state, "locked-out") == 8 && !exists("locked-out/tileset-files/unfinished"));
}

static void an_incomplete_tileset_that_was_renamed_counts_as_published(void **state)
{
    save_pyramids(*state, "mended", 3, 3, 2);
    write_temporary_text("mended/Data/Tile_2/Tile_2.osgb", "");
    assert_false(attempt(*state, "mended", "renamed", local, NULL, NULL));
    assert_int_equal(rename(temporary_path("renamed/tileset.incomplete.json"), temporary_path("renamed/tileset.json")),
                     0);
    assert_false(attempt(*state, "mended", "renamed", (lr_tiles_desc){.height_offset = 9}, NULL, NULL));
    assert_int_equal(finest_of(*state, "renamed"), 16);
    save_pyramids(*state, "mended", 3, 3, 2);
    assert_true(attempt(*state, "mended", "renamed", local, NULL, NULL));
    convert(*state, "mended", &local);
    assert_same_files("mended-out", "renamed");
}

static void a_tileset_that_is_kept_under_another_name_stays_whole(void **state)
{
    save_pyramids(*state, "spring", 2, 2, 2);
    save_pyramids(*state, "autumn", 1, 1, 2);
    assert_true(attempt(*state, "spring", "seasons", local, NULL, NULL));
    assert_int_equal(rename(temporary_path("seasons/tileset.json"), temporary_path("seasons/spring.json")), 0);
    assert_true(attempt(*state, "autumn", "seasons", local, NULL, NULL));
    assert_true(examine(*state, "seasons/spring.json").finest == 16 && finest_of(*state, "seasons") == 8);
    assert_int_equal(remove(temporary_path("seasons/spring.json")), 0);
    assert_true(attempt(*state, "autumn", "seasons", local, NULL, NULL));
    convert(*state, "autumn", &local);
    assert_same_files("autumn-out", "seasons");
}

static int draw_map(const char *input, const char *piece, const char *output)
{
    return run_program(WORDS(build_path("larch"), "render", input, "--gsd", "10", "--piece", piece, "-o", output))
        .status;
}

static void an_orthophoto_leaves_no_stale_pieces(void **state)
{
    save_pyramids(*state, "site", 36, 6, 1);
    write_temporary_text("site/metadata.xml", UTM_METADATA);
    const char *const foreign[] = {"a-2024-001.png", "a-007-007.png", "a-007-007.pgw", "ab-009-009.png"};
    for (size_t i = 0; i < 4; i++) {
        write_temporary_text(formatted("maps/%s", foreign[i]), "10.0\n0.0\n0.0\n-10.0\n0\n0\n");
        write_temporary_text(formatted("fresh/%s", foreign[i]), "10.0\n0.0\n0.0\n-10.0\n0\n0\n");
    }
    assert_true(draw_map("site", "64", "maps/a.png") == 0 && draw_map("site", "16", "maps/a.png") == 0);
    assert_true(exists("maps/a-003-003.png") && !exists("maps/a.png"));
    assert_true(draw_map("site", "32", "maps/a.png") == 0 && draw_map("site", "32", "fresh/a.png") == 0);
    assert_same_files("maps", "fresh");

    assert_int_equal(chmod(temporary_path("maps/a-001-001.pgw"), 0444), 0);
    assert_int_equal(draw_map("site", "16", "maps/a.png"), 1);
    assert_same_files("maps", "fresh");
    assert_true(draw_map("site", "64", "maps/a-2026-101.png") == 0 && draw_map("site", "64", "maps/a.png") == 0);
    assert_true(exists("maps/a-2026-101.png"));
    assert_true(exists("maps/a.png.aux.xml") && exists("maps/a-001-001.png") && !exists("maps/a-000-000.png"));
    assert_int_equal(draw_map("site/Data/Tile_0/Tile_0.osgb", "64", "maps/a.png"), 0);
    assert_false(exists("maps/a.png.aux.xml"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(an_old_tileset_outlasts_damage_and_shards),
        CONTEXT_TEST(an_old_tileset_outlasts_a_full_disk_and_a_kill),
        cmocka_unit_test(a_resumed_job_makes_lost_files_again),
        CONTEXT_TEST(only_stale_files_of_its_own_are_removed),
        CONTEXT_TEST(its_own_contents_are_not_protected_as_inputs),
        CONTEXT_TEST(a_read_only_tileset_is_not_replaced),
        CONTEXT_TEST(an_incomplete_tileset_that_was_renamed_counts_as_published),
        CONTEXT_TEST(a_tileset_that_is_kept_under_another_name_stays_whole),
        CONTEXT_TEST(an_orthophoto_leaves_no_stale_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
